"""Series through the program: run, forecast, predict, update and backtest."""
import csv
import datetime
import io
import math
import random

import pytest

FIXED = {"search": {"kernel": "rbf"}, "parameters": {"gamma": 30.0, "sigma": 4.0}}


def load(days, trend=0.0, seed=0):
    """A weekly pattern, a dip on holidays, and noise that lingers."""
    draw, rows, noise = random.Random(seed), [], 0.0
    for day in range(days):
        noise = 0.6 * noise + draw.gauss(0, 1)
        holiday = int(draw.random() < 0.15)
        rows.append({"date": str(datetime.date(2020, 1, 1) + datetime.timedelta(day)), "holiday": holiday,
                     "load": 100 + trend * day + 8 * math.sin(2 * math.pi * day / 7) - 10 * holiday + noise})
    return rows


def without_holidays(rows):
    return [{"date": row["date"], "load": row["load"] + 10 * row["holiday"]} for row in rows]


def printed(done):
    return list(csv.DictReader(io.StringIO(done.stdout)))


def numbers(rows, name="predicted"):
    return [float(row[name]) for row in rows]


def forecasts_of(results):
    return [row for row in results.rows("predictions") if row["part"] == "test"]


def unscaled(flockfit, rows, test_fraction=0, command="run", **series):
    """Nothing is learned but the LS-SVM itself, so a refit has to equal an update."""
    data = {"test_fraction": test_fraction, "scale": "none"}
    series = {"lags": 3, "form": "change", **series}
    return flockfit.run(flockfit.pipeline(rows, data=data, series=series, **FIXED), command=command)


@pytest.mark.parametrize("form", ["level", "change"])
def test_forecast_and_predict_agree_with_the_run(flockfit, form):
    rows = load(200)
    run = flockfit.run(flockfit.pipeline(rows, series={"horizon": 3, "known": ["holiday"], "form": form}, **FIXED))
    tested = forecasts_of(run)
    history = flockfit.table(rows[:180] + [{**row, "load": ""} for row in rows[180:183]])
    ahead = printed(flockfit("forecast", run.model, history))
    assert [row["time"] for row in ahead] == [row["date"] for row in rows[180:183]]
    assert numbers(ahead) == numbers(row for row in tested if row["origin"] == rows[179]["date"])

    each = numbers(printed(flockfit("predict", run.model, history)))
    assert len(each) == 183 and math.isnan(each[0]) and each[180:] == numbers(ahead)
    one_step = numbers(row for row in tested if row["step"] == "1")
    assert numbers(printed(flockfit("predict", run.model, flockfit.table(rows[:159:-1])))) == one_step[::-1]
    assert "'holiday' for 2020-07-02" in flockfit.refusal("forecast", run.model, history, "--steps", 4)


def test_a_trend_does_not_flatten_the_forecast(flockfit):
    rows = without_holidays(load(330, trend=1.0))
    run = flockfit.run(flockfit.pipeline(rows[:300], search={"evaluations": 60}))
    result = run.json()
    assert result["test"]["rmse"] < 1.5 < result["baselines"]["seasonal_naive"]["rmse"] / 3
    ahead = printed(flockfit("forecast", run.model, flockfit.table(rows[:300]), "--steps", 30))
    assert numbers(ahead) == pytest.approx(numbers(rows[300:], "load"), abs=8)
    assert flockfit.run(run.folder / "pipeline.toml").json()["best"] == result["best"]


def test_intervals_of_a_random_walk_grow_with_the_root_of_the_step(flockfit):
    draw = random.Random(2)
    steps = [draw.gauss(0, 1) for _ in range(600)]
    rows = [{"y": sum(steps[:count])} for count in range(600)]
    run = flockfit.run(flockfit.pipeline(rows, search={}, parameters={"gamma": 0.01, "sigma": 10.0}))
    ahead = printed(flockfit("forecast", run.model, flockfit.table(rows), "--steps", 25, "--interval", 0.9))
    widths = [float(row["upper"]) - float(row["predicted"]) for row in ahead]
    assert ahead[0]["time"] == "601"
    assert widths == pytest.approx([1.645 * math.sqrt(step) for step in range(1, 26)], rel=0.25)


@pytest.mark.parametrize("horizon", [1, 4])
@pytest.mark.parametrize("dated", [True, False])
def test_updates_equal_a_refit(flockfit, horizon, dated):
    rows = [row if dated else {"load": row["load"]} for row in without_holidays(load(120))]
    history = flockfit.table(rows)
    model = unscaled(flockfit, rows[:100], horizon=horizon).model
    for new in (rows[100:101], rows[:105], rows[80:110], rows[110:]):
        flockfit("update", model, flockfit.table(new), "--out", model)
    refit = unscaled(flockfit, rows, horizon=horizon).model
    updated, expected = (numbers(printed(flockfit("forecast", file, history, "--steps", 6))) for file in (model, refit))
    assert updated == pytest.approx(expected, rel=1e-9)


def test_a_run_of_zeros_is_not_taken_for_rows_that_the_model_has(flockfit):
    day = [{"sun": value} for value in [0, 1, 4, 6, 3, 1] + [0] * 18]
    model = unscaled(flockfit, day * 4).model
    assert "Learned 24 samples" in flockfit("update", model, flockfit.table(day), "--out", model).stdout
    assert "Learned 24 samples" in flockfit("update", model, flockfit.table(day * 6), "--out", model).stdout


def test_an_update_of_a_plain_model_equals_a_refit(flockfit):
    rows = flockfit.friedman(80)
    first, whole = (flockfit.run(flockfit.pipeline(part, data={"test_fraction": 0, "scale": "none"}, **FIXED))
                    for part in (rows[:60], rows))
    out, new = flockfit.fresh(".json"), flockfit.table(rows[60:])
    assert "Learned 20 samples and dropped 0" in flockfit("update", first.model, new, "--out", out).stdout
    updated, expected = (numbers(printed(flockfit("predict", file, new))) for file in (out, whole.model))
    assert updated == pytest.approx(expected, rel=1e-9)
    assert "--force" in flockfit.refusal("update", first.model, new, "--out", out)
    assert "count twice" in flockfit("update", out, new, "--out", out).stderr
    assert "not of a series" in flockfit.refusal("forecast", out, new)


def test_a_refitted_series_goes_on_from_its_last_row(flockfit):
    rows = without_holidays(load(101))
    run = flockfit.run(flockfit.pipeline(rows[:100], model={"refit": True}, **FIXED))
    done = flockfit("update", run.model, flockfit.table(rows[100:]), "--out", run.model)
    assert "Learned 1 sample" in done.stdout and "warning" not in done.stderr


def test_a_backtest_equals_refits_of_each_window(flockfit):
    rows = without_holidays(load(400))
    backtest = unscaled(flockfit, rows, 0.5, "backtest", window=60, retune_every=150)
    forecasts = forecasts_of(backtest)
    assert [row["time"] for row in forecasts] == [row["date"] for row in rows[200:]]
    assert [search["origin"] for search in backtest.json()["searches"]] == [rows[199]["date"], rows[349]["date"]]
    for row in (200, 201, 327, 328, 399):
        refit = unscaled(flockfit, rows[row - 63:row + 1], 1 / 64)
        assert numbers(forecasts_of(refit)) == pytest.approx(numbers([forecasts[row - 200]]), rel=1e-9)

    model = unscaled(flockfit, rows[:200], window=60).model
    assert "holds 60" in flockfit("update", model, flockfit.table(rows), "--out", model).stdout
    by_update, by_backtest = (numbers(printed(flockfit("forecast", file, flockfit.table(rows))))
                              for file in (model, backtest.model))
    assert by_update == pytest.approx(by_backtest, rel=1e-9)


def test_a_backtest_never_looks_ahead_and_ignores_threads(flockfit):
    rows = load(260)
    altered = rows[:235] + [{**row, "load": 500} for row in rows[235:]]
    tables = {"series": {"horizon": 3, "known": ["holiday"], "window": 70, "retune_every": 20},
              "search": {"evaluations": 12}}
    first, second = (flockfit.run(flockfit.pipeline(data, **tables), "--threads", threads, command="backtest")
                     for data, threads in ((rows, 1), (altered, 3)))
    early = [[(row["predicted"], row["upper"]) for row in forecasts_of(results) if row["origin"] < rows[235]["date"]]
             for results in (first, second)]
    assert len(early[0]) == 28 * 3 and early[0] == early[1]
    assert len(first.json()["by_step"]) == 3 and "seasonal naive" in first.stdout


def test_refusals_name_their_cause(flockfit):
    rows = without_holidays(load(100))
    run = flockfit.run(flockfit.pipeline(rows, series={"lags": 7}, **FIXED))
    assert "need 7" in flockfit.refusal("forecast", run.model, flockfit.table(rows[:3]))
    for steps in (0, 10 ** 9):
        assert "steps" in flockfit.refusal("forecast", run.model, flockfit.table(rows), "--steps", steps)
    assert "--out" in flockfit.refusal("update", run.model, flockfit.table(rows))
    assert "[series]" in flockfit.refusal("backtest", flockfit.pipeline(flockfit.friedman(30), **FIXED))
    assert "test_fraction" in flockfit.refusal("backtest", flockfit.pipeline(rows, data={"test_fraction": 0}, **FIXED))
    assert "series.window" in flockfit.refusal("backtest", flockfit.pipeline(rows, series={"window": 3}, **FIXED))


def test_the_load_example_beats_the_seasonal_naive_forecast(flockfit):
    examples = flockfit.project / "examples"
    run = flockfit.run(examples / "load.toml", "--set", "search.evaluations=30", "--set", "search.rows=[800]")
    assert run.json()["test"]["rmse"] < 0.75 * run.json()["baselines"]["seasonal_naive"]["rmse"]
    assert len(printed(flockfit("forecast", run.model, examples / "data/load.csv"))) == 24


def test_a_backtest_without_noise_slides_a_model_that_can_be_solved(flockfit):
    rows = [{"y": math.sin(step / 7) + step / 100} for step in range(300)]
    search = {"kernel": ["linear", "polynomial"], "evaluations": 400, "expand_bounds": True}
    file = flockfit.pipeline(rows, series={"lags": 4, "retune_every": 30}, search=search)
    assert flockfit.run(file, command="backtest").json()["test"]["rmse"] < 1e-3


def test_a_backtest_says_when_its_windows_are_too_short_for_intervals(flockfit):
    rows = [{"y": row["y"]} for row in flockfit.friedman(80)]
    file = flockfit.pipeline(rows, series={"lags": 2, "window": 12, "retune_every": 10}, search={"evaluations": 20})
    assert "16 of the 16 forecasts have no interval" in flockfit.run(file, command="backtest").stderr
