"""report.html, in headless Chromium at the width of a phone."""
import collections
import csv
import datetime
import html
import io
import json
import math
import os
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from conftest import Flockfit

BROWSER = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
TARGET = "</script><img src=x><!--<script> 温度 &amp;"
LONG = "二号反应釜出口冷却水温度的每小时平均值" * 2 + "_and_an_unbroken_english_suffix_of_some_length"
FEATURE = "=<b>风速"
SEARCH = {"optimizer": "pso+nelder-mead", "kernel": "rbf", "evaluations": 100}

pytestmark = pytest.mark.skipif(BROWSER is None, reason="Chromium is not on the PATH")


def studies(flockfit):
    rows = [dict(zip([FEATURE, "x1", "x2", "x3", "x4", TARGET], row.values())) for row in flockfit.friedman(60)]
    days = [{"date": datetime.date(2020, 1, 1) + datetime.timedelta(day), "load": day % 7 + math.sin(day * day) / 3}
            for day in range(150)]
    series = flockfit.pipeline(days, search=SEARCH, series={"time": "date", "horizon": 3, "retune_every": 15})
    selection = {"encodings": ["log-parameter", "feature-weight"], "objectives": ["mse", "feature-count"],
                 "evaluations": 200, "repeats": 2}
    compare = {"optimizers": ["pso", "gwo", "random"], "repeats": 6}
    start = datetime.datetime(2020, 1, 1)
    hours = [{"time": start + datetime.timedelta(hours=hour), "load": math.sin(hour / 3.82) + math.sin(hour ** 2) / 5}
             for hour in range(900)]
    named = [{LONG: row["x3"], "kind": "abc"[k % 3], LONG + "2": row["x4"],
              "y": LONG + "ABC"[k % 2 + (row["x3"] > 0.5)]}
             for k, row in enumerate(rows)]
    noise = [{"a": row["x1"], "y": math.sin(k * k)} for k, row in enumerate(rows)]
    return {"hours": flockfit.run(flockfit.pipeline(hours, search={**SEARCH, "evaluations": 20},
                                                    data={"test_fraction": 0.7}, series={"time": "time"})),
            "classes": flockfit.run(flockfit.table(named), command="fit"),
            "dark": flockfit.run(flockfit.pipeline(noise, search=SEARCH, data={"test_fraction": 0})),
            "run": flockfit.run(flockfit.pipeline(rows, search=SEARCH)),
            "grid": flockfit.run(flockfit.pipeline(rows, search=SEARCH, report={"grid": 5})),
            "fit": flockfit.run(flockfit.table(rows), command="fit"),
            "selection": flockfit.run(flockfit.pipeline(rows, search=selection)),
            "series": flockfit.run(series),
            "backtest": flockfit.run(series, command="backtest"),
            "problem": flockfit.run(flockfit.pipeline(problem={"name": "rastrigin", "dimensions": 2},
                                                      search={"optimizer": "pso", "evaluations": 100})),
            "experiment": flockfit.run(flockfit.pipeline(problem={"name": ["sphere", "ackley"], "dimensions": 2},
                                                         search={"evaluations": 40}, compare=compare),
                                       command="compare"),
            "compare": flockfit.run(flockfit.pipeline(rows, search={"evaluations": 40}, compare=compare),
                                    command="compare")}


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    return studies(Flockfit(tmp_path_factory.mktemp("runs")))


@pytest.fixture(scope="module")
def seen(runs, tmp_path_factory):
    """What the probe saw in each page. They share one browser, a frame each."""
    folder = tmp_path_factory.mktemp("browser")
    probe = f"<script>{Path(__file__).with_name('page_probe.js').read_text()}</script>"
    frames = "".join(f'<iframe name="{name}" width="375" height="9000" '
                     f'style="color-scheme: {"dark" if name == "dark" else "light"}" '
                     f'srcdoc="{html.escape((run.folder / "report.html").read_text("utf-8") + probe)}"></iframe>'
                     for name, run in runs.items())
    collect = "var seen = {}; onload = () => document.body.textContent = JSON.stringify(seen)"
    (folder / "all.html").write_text(f'<meta charset="utf-8"><script>{collect}</script><body>{frames}', "utf-8")
    done = subprocess.run([BROWSER, *FLAGS, f"--user-data-dir={folder / 'profile'}", "--enable-logging=stderr",
                           "--dump-dom", (folder / "all.html").as_uri()],
                          capture_output=True, encoding="utf-8", timeout=300, check=True)
    assert [line for line in done.stderr.splitlines() if "CONSOLE" in line and "willReadFrequently" not in line] == []
    return json.loads(html.unescape(re.search("<body>(.*)</body>", done.stdout, re.S)[1]))


def numbers(chart):
    return list(csv.reader(io.StringIO(chart["csv"].lstrip("\ufeff"))))


@pytest.mark.parametrize("name, titles", {
    "run": ["Predicted against actual", "Residuals", "Convergence", "Score landscape (interpolated)"],
    "grid": ["Score landscape (exact grid)"],
    "fit": ["Predicted against actual", "Convergence", "Feature importance", "Effect of x3", "Strongest pair"],
    "classes": ["ROC curves", "Calibration", "Effect of " + LONG],
    "dark": ["Predicted against actual"],
    "hours": ["Forecast over time", "Effect of hour sine"],
    "selection": ["Pareto front", "How often each feature is chosen"],
    "series": ["Forecast over time", "Error by step"],
    "backtest": ["Forecast over time", "Error by step", "Residuals", "Convergence"],
    "problem": ["Convergence", "Score landscape (interpolated)"],
    "experiment": ["Critical difference", "sphere (D = 2): Convergence", "ackley (D = 2): Diversity"],
    "compare": ["Scores of the repeats", "Convergence"]}.items())
def test_each_page_draws_its_charts_and_saves_them(seen, name, titles):
    page = seen[name]
    assert set(titles) <= set(page["charts"])
    assert not page["overflows"] and page["injected"] == 0
    assert page["faultyTables"] == []
    assert page["onPaper"] == {"faultyTables": [], "chartWidths": [650], "ink": "#1c2430"}
    for title, chart in page["charts"].items():
        assert any(word[:20] == title[:20] for word in chart["svgWords"]), "a saved picture lacks its title"
        assert chart.get("marksAbovePlot", True), title
        assert chart["colouredPixels"] > 50 or title == "Critical difference"
        assert chart["svgIsValid"] and len(numbers(chart)) > 1, title
    assert [file.split(".")[1] for file, _ in page["downloads"]] == ["png", "svg", "csv"]
    assert page["downloads"][0][1] == "data:image/png"


def test_each_chart_is_also_a_file_with_the_page_s_numbers(seen, runs):
    def cells(rows):
        return [sorted((name, float(cell) if re.fullmatch(r"-?[\d.]+(e[-+]?\d+)?", cell) else cell)
                       for name, cell in zip(map(str, rows[0]), row) if cell) for row in rows[1:]]

    for name, run in runs.items():
        stems = collections.defaultdict(list)
        for title, chart in seen[name]["charts"].items():
            stems["-".join(re.findall(r"[^\W_]+", title.lower()))[:60]].append(chart)
        stems = {stem + (f"-{k + 1}" if k else ""): chart for stem in stems for k, chart in enumerate(stems[stem])}
        assert {path.stem for path in (run.folder / "figures").glob("*.svg")} == set(stems)
        for stem, chart in stems.items():
            picture = ElementTree.parse(run.folder / "figures" / f"{stem}.svg")
            paths = [path.get("d") for path in picture.iterfind(".//{*}path")]
            assert len(paths) > 3 and not re.search("nan|inf", "".join(paths)), stem
            with open(run.folder / "figures" / f"{stem}.csv", encoding="utf-8", newline="") as file:
                assert cells(list(csv.reader(file))) == cells(numbers(chart)), stem
    assert FEATURE in ElementTree.parse(runs["fit"].folder / "figures/feature-importance.svg").getroot().itertext()


def test_names_stay_text(seen):
    assert TARGET in seen["run"]["text"] and TARGET in seen["compare"]["text"]
    importance = seen["fit"]["charts"]["Feature importance"]
    assert FEATURE in importance["svgWords"]
    assert "'" + FEATURE in [row[2] for row in numbers(importance)]


def test_a_chart_s_numbers_are_the_run_s(seen, runs):
    saved = {(float(row["actual"]), float(row["predicted"])) for row in runs["run"].rows("predictions")}
    charts = seen["run"]["charts"]
    assert {(float(x), float(y)) for _, x, y in numbers(charts["Predicted against actual"])[1:]} == saved
    best = [float(y) for name, _, y in numbers(charts["Convergence"]) if name == "Best so far"]
    assert best == sorted(best, reverse=True) and best[-1] == runs["run"].json()["best"]["score"]
    assert charts["Convergence"]["marks"] == ["pso", "nelder-mead"]
    assert charts["Convergence"]["svgLongestLine"] >= len(best)


def test_the_population_moves(seen):
    first, second = seen["run"]["charts"]["Score landscape (interpolated)"]["populations"]
    assert len(first) == len(second) > 1 and first != second


def test_a_click_or_a_key_marks_a_point_of_the_front_and_shows_its_features(seen, runs):
    chart, front = seen["selection"]["charts"]["Pareto front"], runs["selection"].json()["front"]
    assert chart["takesFocus"] and chart["keyed"] == chart["clicked"]
    assert len(chart["clicked"]) == len(front) > 1 and len({shown["picture"] for shown in chart["clicked"]}) > 1
    for shown, point in zip(chart["clicked"], front):
        assert f": {', '.join(point['features'])}\n" in shown["text"]


def test_a_trace_that_is_switched_off_is_not_saved(seen):
    chart = seen["run"]["charts"]["Convergence"]
    assert "Best so far" in chart["csv"] and "Best so far" in chart["svgWords"]
    for saved in chart["withoutFirstTrace"].values():
        assert "Best so far" not in saved and "Population mean" in saved
    assert 'stroke="#1f62c4"' not in chart["withoutFirstTrace"]["svg"]


def test_a_long_forecast_opens_on_a_week_and_zooms(seen):
    chart = seen["hours"]["charts"]["Forecast over time"]
    assert chart["views"] == pytest.approx([7, 3.5, 630 / 24], abs=0.1)
    assert [line.split(":")[0] for line in chart["tooltip"]] == ["Forecast", "Actual"]


def test_a_backtest_states_one_coverage(seen, runs):
    stated = re.findall(r"(?:holds|held|Inside the 90% interval)\s+(\d+)%", seen["backtest"]["text"])
    assert stated == [f"{100 * runs['backtest'].json()['interval']['coverage']:.0f}"] * 3


def test_a_dark_page_saves_light_pictures(seen):
    assert seen["dark"]["colours"] == ["rgb(17, 22, 29)", "#e6eaf0"] != seen["run"]["colours"]
    assert set(seen["dark"]["charts"]["Residuals"]["svgPaints"]) == {"#1c2430", "#5b6675"}
    assert "no better than the mean" in seen["dark"]["text"]


def test_the_step_that_decides_a_race_is_drawn(flockfit):
    search = {"optimizer": "lbfgs", "kernel": ["rbf", "laplace", "linear"], "rows": [40, 160]}
    run = flockfit.run(flockfit.pipeline(flockfit.friedman(200), search=search))
    points = {(row["series"], row["Evaluations"]) for row in run.rows("figures/convergence")}
    rescored = [row["evaluation"] for row in run.rows("evaluations") if row["stage"] == "rescored"]
    assert rescored and ("End of a search", rescored[0]) in points and "Chosen" in dict(points)
    assert "rescored; 160 rows" in (run.folder / "figures/convergence.svg").read_text("utf-8")


def test_an_ensemble_s_convergence_has_a_line_for_each_member(seen, runs):
    lines = numbers(seen["fit"]["charts"]["Convergence"])[1:]
    assert {member["name"] for member in runs["fit"].json()["members"]} <= {name for name, _, _ in lines}
    assert all(0 <= float(share) <= 100 + 1e-9 for _, _, share in lines if share)
    assert seen["fit"]["text"].index("Effect of") < seen["fit"]["text"].index("Convergence")


def test_a_forecast_shows_each_day_once_within_its_interval(seen):
    heading, *rows = numbers(seen["series"]["charts"]["Forecast over time"])
    forecasts = [row for row in rows if row[0] == "Forecast"]
    assert heading == ["series", "Time", "load", "lower", "upper"]
    days = [row[1] for row in forecasts]
    assert days == sorted(set(days)) and days[-1] == "2020-05-29"
    assert all(float(lower) < float(value) < float(upper) for _, _, value, lower, upper in forecasts)


def test_a_comparison_shows_its_tests(seen):
    assert "Wilcoxon" in seen["compare"]["text"] and "Friedman" in seen["compare"]["text"]
