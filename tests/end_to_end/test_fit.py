"""The default of `fit`, the race of trials, and L-BFGS."""
import math
import random
import re
import subprocess

import pytest


def fit(flockfit, rows, *settings, threads=2):
    options = [word for setting in settings for word in ("--set", setting)]
    return flockfit.run(flockfit.table(rows), "--threads", threads, *options, command="fit")


def generated(count, features, target, seed=0):
    draw = random.Random(seed)
    rows = [[draw.gauss(0, 1) for _ in range(features)] for _ in range(count)]
    return [{**{f"x{j}": value for j, value in enumerate(x)}, "y": target(x, draw)} for x in rows]


def test_fit_beats_a_tuned_rbf_and_ranks_the_features(flockfit):
    rows = flockfit.friedman(200, 10)
    result = fit(flockfit, rows).json()
    plain = flockfit.run(flockfit.pipeline(rows, search={"evaluations": 100})).json()
    assert result["test"]["rmse"] < 0.85 * plain["test"]["rmse"]
    importance = result["importance"]
    assert sum(importance.values()) == pytest.approx(1)
    assert max(importance[f"x{j}"] for j in range(5, 10)) < 0.02 < min(importance[f"x{j}"] for j in range(5))


def test_the_default_is_a_pipeline_that_no_test_row_or_thread_changes(flockfit):
    rows, test = flockfit.friedman(490), flockfit.friedman(20, seed=1)
    first = fit(flockfit, rows, f"data.test_path={flockfit.table(test)}")
    assert {row["rows"] for row in first.rows("evaluations")} == {"367", "368"}
    shifted = flockfit.table([{name: 7 * value + 100 for name, value in row.items()} for row in test])
    for other in (flockfit.run(first.folder / "pipeline.toml"),
                  fit(flockfit, rows, f"data.test_path={shifted}", threads=1),
                  flockfit.run(flockfit.pipeline(rows, data={"test_fraction": 0}))):
        assert other.json()["best"] == first.json()["best"]


def test_very_few_rows_get_few_parameters(flockfit):
    rows = generated(9, 2, lambda x, draw: sum(x) + draw.gauss(0, 0.5))
    assert len(fit(flockfit, rows).json()["best"]["parameters"]) <= 2


@pytest.mark.parametrize("count, features", [(40, 150), (120, 12)])
def test_a_line_in_few_rows_or_many_features_is_learned_as_ridge_regression_learns_it(flockfit, count, features):
    rows = generated(count + 300, features, lambda x, draw: sum(x) + draw.gauss(0, 0.5))
    result = fit(flockfit, rows[:count], f"data.test_path={flockfit.table(rows[count:])}").json()
    assert result["test"]["rmse"] < 1.1 * result["baselines"]["ridge"]["rmse"]


def test_copies_of_rows_are_remembered_without_hiding_the_noise(flockfit):
    rows = generated(260, 3, lambda x, draw: math.sin(x[0]) + draw.gauss(0, 0.3))
    run = fit(flockfit, rows[:160] + rows[:40], f"data.test_path={flockfit.table(rows[40:50] + rows[160:])}")
    errors = [float(row["predicted"]) - float(row["actual"]) for row in run.rows("predictions")
              if row["part"] == "test"]
    assert max(map(abs, errors[:10])) < 1e-3
    assert math.sqrt(sum(error ** 2 for error in errors[10:]) / 100) < 0.36
    assert run.json()["importance"]["x0"] > 0.9


def test_repeats_that_agree_by_chance_all_count(flockfit):
    draw = random.Random(0)
    cells = [(draw.randrange(8), draw.randrange(8)) for _ in range(250)]
    run = fit(flockfit, [{"a": a, "b": b, "y": int(draw.random() < a / 7)} for a, b in cells])
    assert "distinct = true" not in (run.folder / "pipeline.toml").read_text()
    assert run.json()["test"]["rmse"] < 0.47


def test_a_category_has_one_width_and_one_importance(flockfit):
    rows = generated(150, 4, lambda x, draw: math.sin(2 * x[0]) + draw.gauss(0, 0.05))
    for number, row in enumerate(rows):
        row["y"] *= number % 3 - 1
    result = fit(flockfit, [{"kind": "abc"[number % 3], **row} for number, row in enumerate(rows)]).json()
    assert sum(name.endswith("sigma[kind]") for name in result["best"]["parameters"]) in (1, 2)
    assert result["importance"]["kind"] + result["importance"]["x0"] > 0.95


def test_rows_that_depend_on_each_other_are_judged_by_their_folds(flockfit):
    rows = [{"batch": f"b{number // 6}", **row} for number, row in enumerate(flockfit.friedman(90))]
    grouped = fit(flockfit, rows, "validation.group=batch")
    assert 'objectives = ["mse"]' in (grouped.folder / "pipeline.toml").read_text()
    assert fit(flockfit, rows, "data.ordered=true").json()["validation"]["method"] == "rolling"
    raced = fit(flockfit, rows, "data.ordered=true", "search.kernel=[linear,rbf]")
    assert "RMSE when trained on 72 rows" in raced.stderr


@pytest.mark.parametrize("horizon", [1, 3])
def test_a_series_follows_its_trend(flockfit, horizon):
    draw = random.Random(0)
    rows = [{"y": step / 2 + 5 * math.sin(step / 3) + draw.gauss(0, 0.3)} for step in range(120)]
    assert fit(flockfit, rows, f"series.horizon={horizon}").json()["test"]["rmse"] < 0.7


def test_what_the_user_sets_is_kept(flockfit):
    rows = flockfit.friedman(80)
    fixed = flockfit.run(flockfit.pipeline(rows, parameters={"gamma": 10.0, "sigma": 2.0})).json()
    assert (fixed["best"]["parameters"], fixed["evaluations"]) == ({"gamma": 10, "sigma": 2}, 1)
    assert fit(flockfit, rows, "parameters.gamma=30").json()["best"]["parameters"]["gamma"] == 30
    for budget in (1, 20, 100):
        assert fit(flockfit, rows, f"search.evaluations={budget}").json()["evaluations"] <= budget
    for kernel in ("matern", "polynomial"):
        assert fit(flockfit, rows, f"search.kernel={kernel}").json()["best"]["kernel"] == kernel


@pytest.mark.parametrize("budget", [3, 23, 24, 37, 120])
def test_rounds_keep_within_the_budget_and_end_on_the_most_rows(flockfit, budget):
    search = {"kernel": ["linear", "rbf", "matern"], "evaluations": budget, "rows": [30, 60]}
    run = flockfit.run(flockfit.pipeline(flockfit.friedman(100), search=search))
    tried = run.rows("evaluations")
    assert budget // 2 <= len(tried) <= budget
    assert [row["rows"] for row in tried] == sorted(row["rows"] for row in tried)
    assert run.json()["best"]["score"] == min(float(row["score"]) for row in tried if row["rows"] == "60")
    assert run.json()["data"]["train_rows"] == 80


def test_deciding_rows_overrule_a_search_on_few(flockfit):
    """Eight rows cannot pay for a width, and two hundred can."""
    rows = generated(250, 1, lambda x, draw: x[0] + 0.3 * x[0] ** 2 + draw.gauss(0, 0.2))
    search = {"kernel": ["linear", "rbf"], "evaluations": 60, "rows": [8], "parameter_penalty": 20.0}
    few, many = (flockfit.run(flockfit.pipeline(rows, search={**search, **more}))
                 for more in ({}, {"deciding_rows": 200}))
    assert (few.json()["best"]["kernel"], many.json()["best"]["kernel"]) == ("linear", "rbf")
    assert "RMSE when trained on 200 rows" in many.stderr


def test_rounds_must_grow(flockfit):
    assert "search.rows" in flockfit.refusal("run", flockfit.pipeline(flockfit.friedman(40), search={"rows": [30, 20]}))


@pytest.mark.parametrize("problem, budget, reached", [("sphere", 10, 1e-12), ("rosenbrock", 150, 1e-6)])
def test_lbfgs_needs_few_evaluations(flockfit, problem, budget, reached):
    file = flockfit.pipeline(problem={"name": problem, "dimensions": 3},
                             search={"optimizer": "lbfgs", "evaluations": budget})
    assert flockfit.run(file).json()["best"]["score"] < reached


def test_lbfgs_finishes_a_chain_on_a_bound(flockfit):
    rows = flockfit.friedman(80)
    best = {optimizer: flockfit.run(flockfit.pipeline(rows, search={"optimizer": optimizer, "evaluations": budget},
                                                      parameters={"gamma": [0.01, 2.0]})).json()["best"]
            for optimizer, budget in (("gwo+lbfgs", 60), ("gwo+nelder-mead", 400))}
    assert best["gwo+lbfgs"]["parameters"]["gamma"] == pytest.approx(2)
    assert best["gwo+lbfgs"]["score"] <= best["gwo+nelder-mead"]["score"] * (1 + 1e-6)


def test_the_validation_error_says_how_it_was_made(flockfit):
    run = fit(flockfit, flockfit.friedman(100))
    assert {key: run.json()["validation"][key] for key in ("method", "rows", "calibrated")} == {
        "method": "loo", "rows": 80, "calibrated": True}
    assert {row["fold"] for row in run.rows("predictions")} == {""}


def test_the_library_example_builds_against_an_installed_tree(flockfit):
    prefix, build = flockfit.fresh(), flockfit.fresh()
    cache = (flockfit.build / "CMakeCache.txt").read_text()
    sanitizers = re.search(r"^FLOCKFIT_SANITIZE:STRING=(.*)$", cache, re.MULTILINE)[1]
    flags = [f"-DCMAKE_CXX_FLAGS=-fsanitize={sanitizers}"] if sanitizers else []
    configure = ["-S", flockfit.project / "examples/library", "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}", *flags]
    for arguments in (["--install", flockfit.build, "--prefix", prefix], configure, ["--build", build]):
        subprocess.run(["cmake", *arguments], check=True, capture_output=True)
    printed = subprocess.check_output([build / "library-example"], text=True)
    heat, time = map(float, re.search(r"heat (\S+) and time (\S+)", printed).groups())
    assert (heat, time) == pytest.approx((0.7, 0.3), abs=0.03)
