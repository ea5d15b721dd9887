"""`optimize` finds known answers, keeps to the request, and stays where the data is."""
import csv
import io
import itertools
import math
import random

import pytest
from conftest import PROJECT, Flockfit

STORED = PROJECT / "tests/end_to_end/models_v1"


def fitted(flockfit, rows, *options):
    return flockfit.run(flockfit.table(rows), "--effort", "quick", *options, command="fit").model


def number_or_text(cell):
    try:
        return float(cell)
    except ValueError:
        return cell


def answers(flockfit, *arguments):
    lines = csv.DictReader(io.StringIO(flockfit("optimize", "--evaluations", 2500, *arguments).stdout))
    return [{name: number_or_text(cell) for name, cell in line.items()} for line in lines]


@pytest.fixture(scope="module")
def plant(tmp_path_factory):
    """Some runs, and models of their gain, waste and grade."""
    flockfit, draw, runs = Flockfit(tmp_path_factory.mktemp("plant")), random.Random(0), []
    for _ in range(150):
        heat, time, passes, tool = draw.random(), draw.random(), draw.randint(1, 6), draw.choice(["a", "b", "c=1"])
        gain = 10 - 20 * (heat - 0.7) ** 2 - 20 * (time - 0.3) ** 2 - 0.3 * (passes - 3.8) ** 2 + 2 * (tool == "b")
        runs.append({"heat": heat, "hold-time (h)": time, "passes": passes, "tool": tool,
                     "gain": gain + draw.gauss(0, 0.02), "waste": 10 * heat + draw.gauss(0, 0.02),
                     "grade": "good" if heat + draw.gauss(0, 0.05) < 0.4 else "poor"})
    inputs = list(runs[0])[:4]
    return runs, *(fitted(flockfit, [{name: run[name] for name in [*inputs, target]} for run in runs])
                   for target in ("gain", "waste", "grade"))


def test_the_peak_is_found_with_its_interval_and_a_real_row(flockfit, plant):
    runs, gain, *_ = plant
    [best] = answers(flockfit, gain, "--maximize", "gain")
    assert (best["heat"], best["hold-time (h)"]) == pytest.approx((0.7, 0.3), abs=0.05)
    assert (best["passes"], best["tool"]) == (4, "b")
    predicted = flockfit("predict", gain, flockfit.table([best]), "--interval", 0.9).stdout.split()[1].split(",")
    assert [best["gain"], best["gain lower"], best["gain upper"]] == pytest.approx(list(map(float, predicted)))
    real = min(runs, key=lambda run: abs(run["heat"] - best["nearest heat"]))
    assert all(best[f"nearest {name}"] == pytest.approx(real[name]) for name in list(real)[:5])


def test_inputs_are_fixed_ranged_and_constrained(flockfit, plant):
    [best] = answers(flockfit, plant[1], "--maximize", "gain", "--fix", "tool=c=1", "--range", "passes=:3.5",
                     "--continuous", "passes", "--constraint", "heat <= 2 * hold-time (h) - 0.2")
    assert best["tool"] == "c=1" and best["passes"] == pytest.approx(3.5, abs=0.02)
    assert best["heat"] <= 2 * best["hold-time (h)"] - 0.2 + 1e-12
    assert (best["heat"], best["hold-time (h)"]) == pytest.approx((0.64, 0.42), abs=0.04)


def test_one_target_is_bounded_while_another_is_optimized(flockfit, plant):
    [best] = answers(flockfit, *plant[1:3], "--maximize", "gain", "--range", "waste=:5", "--optimizer", "cmaes")
    assert 4.8 < best["waste"] <= 5 and best["nearest waste"] == pytest.approx(10 * best["nearest heat"], abs=0.1)


def test_two_goals_give_a_front_on_any_number_of_threads(flockfit, plant):
    request = [*plant[1:3], "--maximize", "gain", "--minimize", "waste", "--points", 6]
    front = answers(flockfit, *request, "--threads", 1)
    assert len(front) == 6 and front[0]["gain"] > 11.7 and front[-1]["waste"] < 0.5
    assert all(a["gain"] > b["gain"] and a["waste"] > b["waste"] for a, b in zip(front, front[1:]))
    assert front == answers(flockfit, *request, "--threads", 3)


def test_a_probability_is_a_target(flockfit, plant):
    [best] = answers(flockfit, plant[3], "--maximize", "heat", "--range", "p[good]=0.8:")
    assert best["grade"] == "good" and best["p[good]"] >= 0.8 and 0.25 < best["heat"] < 0.5


@pytest.mark.parametrize("options", [[], ["--set", "search.kernel=rbf", "--set", "data.scale=power"]])
def test_the_support_is_judged_jointly(flockfit, options):
    draw = random.Random(1)
    ring = [(radius * math.cos(angle), radius * math.sin(angle))
            for angle, radius in ((draw.uniform(0, 7), draw.uniform(0.9, 1)) for _ in range(150))]
    model = fitted(flockfit, [{"a": a, "b": b, "y": a + b + draw.gauss(0, 0.01)} for a, b in ring], *options)
    [best] = answers(flockfit, model, "--maximize", "y")
    assert 0.95 < math.hypot(best["a"], best["b"]) < 1.1
    assert min(math.dist(point, (best["nearest a"], best["nearest b"])) for point in ring) < 1e-6
    in_hole = ["optimize", model, "--maximize", "y", "--fix", "a=0", "--fix", "b=0"]
    assert "near the training rows" in flockfit.refusal(*in_hole)
    assert "not to be trusted" in flockfit(*in_hole, "--extrapolate").stderr


def test_a_recipe_adds_up(flockfit):
    mixes = [(a, b, 100 - a - b) for a, b in itertools.product(range(0, 101, 10), repeat=2) if a + b <= 100]
    model = fitted(flockfit, [{"a": a, "b": b, "c": c, "y": 90 - ((a - 23) ** 2 + (b - 46) ** 2) / 100}
                              for a, b, c in mixes])
    for options in ([], ["--constraint", "a + b + c = 100"], ["--constraint", "a+b+c=100", "--continuous", "a"]):
        [best] = answers(flockfit, model, "--maximize", "y", *options)
        assert best["a"] + best["b"] + best["c"] == pytest.approx(100, abs=1e-8)
        assert (best["a"], best["b"]) == pytest.approx((23, 46), abs=2)


def test_proposals_differ_and_go_where_the_peak_may_be(flockfit):
    draw = random.Random(2)
    places = [x / 40 for x in range(41) if not 14 < x < 28]
    model = fitted(flockfit, [{"x": x, "y": math.sin(3 * x) + draw.gauss(0, 0.01)} for x in draw.sample(places, 28)],
                   "--set", "data.test_fraction=0")
    proposals = answers(flockfit, model, "--maximize", "y", "--propose", 3, "--extrapolate")
    assert len({row["x"] for row in proposals}) == 3 and all(0.36 < row["x"] < 0.69 for row in proposals)
    assert proposals[0]["expected improvement"] == pytest.approx(0.13, abs=0.05)
    assert proposals[1]["expected improvement"] < proposals[0]["expected improvement"] / 2


def test_proposals_keep_apart_around_a_known_peak_until_no_room_is_left(flockfit):
    draw = random.Random(1)
    rows = [{"x": x / 40, "y": draw.gauss(0, 0.01) - (x / 40 - 0.4) ** 2} for x in draw.sample(range(41), 41)]
    model = fitted(flockfit, rows, "--set", "data.test_fraction=0")
    places = [row["x"] for row in answers(flockfit, model, "--maximize", "y", "--propose", 25)]
    assert places[0] == pytest.approx(0.4, abs=0.05) and 10 <= len(places) <= 21
    places.sort()
    assert min(high - low for low, high in zip(places, places[1:])) > 0.0499


@pytest.mark.parametrize("name", ["every-kernel", "local-cells"])
def test_a_model_of_format_1_is_optimized(flockfit, name):
    model = STORED / name / "model.json"
    target = flockfit.results(model.parent).json("model")["schema"]["target"]
    [low], [high] = (answers(flockfit, model, goal, target) for goal in ("--minimize", "--maximize"))
    assert low[target] < high[target] and max(low["distance from data"], high["distance from data"]) <= 1


@pytest.mark.parametrize("options, message", [
    (["--maximize", "gian"], "'gain'"), (["--fix", "heet=1"], "'heat'"), (["--fix", "heat=hot"], "number"),
    (["--fix", "tool=z"], "no level"), (["--range", "heat=2:1"], "lower end"), (["--range", "heat=1"], "LOW:HIGH"),
    (["--range", "tool=0:1"], "category"), (["--constraint", "heat * passes < 1"], "not linear"),
    (["--constraint", "0 <= heat <= 1"], "around one <="),
    (["--constraint", "heat + passes"], "<="), (["--constraint", "gain = 3"], "range"),
    (["--range", "gain=99:", "--evaluations", "100"], "gain >= 99"), (["--interval", "90"], "between 0 and 1"),
    (["--minimize", "heat", "--propose", "2"], "one goal"), ([STORED / "series/model.json"], "series")])
def test_a_wrong_request_is_explained(flockfit, plant, options, message):
    assert message in flockfit.refusal("optimize", plant[1], "--maximize", "gain", *options)
