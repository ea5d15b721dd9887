import csv
import io
import random

import numpy as np
import pytest

ENCODINGS = ["log-parameter", "feature-weight"]
PLANTED = {f"x{j}" for j in range(5)}


def select(flockfit, rows, *options, seed=0, weights=None, tables=None, **search):
    search = {"encodings": ENCODINGS, "objectives": ["mse", "feature-count"], "evaluations": 300, **search}
    tables = {"search": search, "encoding.feature-weight": weights or {}, **(tables or {})}
    return flockfit.run(flockfit.pipeline(rows, seed, **tables), *options)


def subsets(run):
    return [set(point["features"].split(";")) for point in run.rows("front")]


def stages(run):
    return {row["stage"] for row in run.rows("evaluations")} - {"starts"}


def fold_errors(rows, run, point):
    """Each fold's squared error, from the bordered system and the values in a row of front.csv."""
    train = [row for row in run.rows("predictions") if row["part"] == "train"]
    names = point["features"].split(";")
    x = np.array([[rows[int(row["row"]) - 1][name] for name in names] for row in train])
    y, folds = (np.array([float(row[key]) for row in train]) for key in ("actual", "fold"))
    factors = [float(point.get(f"weight[{name}]", 1)) / float(point.get("sigma") or point[f"sigma[{name}]"])
               for name in names]
    errors = []
    for fold in np.unique(folds):
        fit = folds != fold
        z = x / x[fit].std(axis=0) * factors
        kernel = np.exp(-0.5 * ((z[:, None] - z[fit]) ** 2).sum(axis=2))
        ones = np.ones((fit.sum(), 1))
        system = np.block([[0, ones.T], [ones, kernel[fit] + np.eye(fit.sum()) / float(point["gamma"])]])
        solution = np.linalg.solve(system, np.r_[0, y[fit]])
        errors.append(np.mean((kernel[~fit] @ solution[1:] + solution[0] - y[~fit]) ** 2))
    return np.array(errors)


def noise(count, features, seed):
    draw = random.Random(seed)
    return [{f"x{j}": draw.gauss(0, 1) for j in range(features + 1)} for _ in range(count)]


def test_the_planted_features_are_chosen_and_each_point_has_its_model(flockfit):
    rows = flockfit.friedman(200, 30, noise=0.5)
    run = select(flockfit, rows, evaluations=500)
    assert set(run.json()["best"]["features"]) == PLANTED
    tested = [row for row in run.rows("predictions") if row["part"] == "test"]
    for point in run.rows("front"):
        only_its_columns = [{name: rows[int(row["row"]) - 1][name] for name in point["features"].split(";")}
                            for row in tested]
        output = flockfit("predict", run.folder / point["model"], flockfit.table(only_its_columns)).stdout
        misses = [float(new["predicted"]) - float(row["actual"])
                  for new, row in zip(csv.DictReader(io.StringIO(output)), tested)]
        assert np.sqrt(np.mean(np.square(misses))) == pytest.approx(float(point["test_rmse"]))


@pytest.mark.parametrize("options", [{}, {"weights": {"scale_features": True}},
                                     {"tables": {"kernel.rbf": {"per_feature": True}}, "refine": "lbfgs"}])
def test_the_front_reports_the_values_used_and_chooses_by_one_standard_error(flockfit, options):
    rows = flockfit.friedman(70, 8, noise=3)
    run = select(flockfit, rows, **options)
    front = run.rows("front")
    errors = [fold_errors(rows, run, point) for point in front]
    assert [float(point["score"]) for point in front] == pytest.approx([each.mean() for each in errors], rel=1e-5)
    limit = errors[-1].mean() + errors[-1].std(ddof=1) / np.sqrt(5)
    smallest = next(index for index, each in enumerate(errors) if each.mean() <= limit)
    assert [point["chosen"] for point in front] == [str(int(index == smallest)) for index in range(len(front))]
    assert run.json()["best"]["score"] == float(front[smallest]["score"])
    for row in run.rows("evaluations"):
        assert any(int(point["feature_count"]) <= int(row["feature_count"])
                   and float(point["score"]) <= float(row["score"] or "inf") for point in front)


@pytest.mark.parametrize("optimizer", ["nsga2", "mopso", "mogwo", "gwo", "boa+lbfgs", "nelder-mead", "grid"])
def test_every_optimizer_yields_a_front_without_the_finishing_stages(flockfit, optimizer):
    run = select(flockfit, flockfit.friedman(50, 6), optimizer=optimizer, moves="none", refine="none")
    assert len(run.rows("front")) > 1
    assert stages(run) == set(optimizer.split("+"))


@pytest.mark.parametrize("evaluations", [1, 2, 5, 37])
def test_the_budget_covers_every_stage(flockfit, evaluations):
    run = select(flockfit, flockfit.friedman(40, 8), optimizer="pso", evaluations=evaluations)
    assert len(run.rows("evaluations")) == run.json()["evaluations"] == evaluations


def test_required_features_and_the_largest_count_hold_everywhere(flockfit):
    run = select(flockfit, flockfit.friedman(60, 10), weights={"keep": ["x9"], "max_features": 3}, optimizer="gwo")
    assert subsets(run)[0] == {"x9"} and all("x9" in subset for subset in subsets(run))
    assert max(int(row["feature_count"]) for row in run.rows("evaluations")) == 3


def test_a_category_is_one_feature(flockfit):
    rows = [{"colour": ["red", "green", "blue"][index % 3], **row, "y": row["y"] + [0, 60, 20][index % 3]}
            for index, row in enumerate(flockfit.friedman(60))]
    first = select(flockfit, rows).rows("front")[0]
    assert (first["features"], first["feature_count"]) == ("colour", "1")


def test_fixed_parameters_stay_fixed(flockfit):
    run = select(flockfit, flockfit.friedman(40, 6), tables={"parameters": {"gamma": 10, "sigma": 2}})
    assert {(row["gamma"], row["sigma"]) for row in run.rows("evaluations")} == {("10", "2")}
    assert stages(run) == {"add-drop-swap"}


def test_the_penalty_does_not_depend_on_the_targets_units(flockfit):
    rows = flockfit.friedman(100, 10, noise=0.3)

    def kept(factor, penalty):
        scaled = [{**row, "y": factor * row["y"]} for row in rows]
        return set(select(flockfit, scaled, objectives=["mse"], feature_penalty=penalty).json()["best"]["features"])

    assert kept(1e-6, 0.005) == kept(1e6, 0.005) == PLANTED
    assert len(kept(1e6, 0.6)) == 1


def test_test_rows_decide_nothing_and_threads_change_nothing(flockfit):
    rows = flockfit.friedman(60, 12)

    def front(seed, threads):
        data = {"test_path": flockfit.table(flockfit.friedman(20, 12, seed)).name}
        run = select(flockfit, rows, "--threads", threads, tables={"data": data})
        return [{**point, "test_rmse": None} for point in run.rows("front")]

    assert front(1, 1) == front(2, 3)


def test_repeats_tell_how_often_each_feature_is_chosen(flockfit):
    rows = flockfit.friedman(100, 12, noise=0.5)
    run = select(flockfit, rows, repeats=3)
    shares = {row["feature"]: float(row["frequency"]) for row in run.rows("stability")}
    assert len(shares) == 12 and {name for name, share in shares.items() if share > 0.5} == PLANTED
    assert run.rows("front") == select(flockfit, rows).rows("front")


@pytest.mark.parametrize("tables", [{}, {"data": {"test_fraction": 0}},
                                    {"data": {"test_fraction": 0}, "validation": {"outer_folds": 3}}])
def test_a_selection_from_noise_is_no_better_than_the_mean(flockfit, tables):
    run = select(flockfit, noise(60, 200, seed=1), tables=tables)
    assert any("no better than the mean" in warning for warning in run.json()["warnings"])
    assert run.json()["validation"]["r2"] < 0


def test_outer_folds_and_calibration_undo_the_flattery_of_the_tuning_rows(flockfit):
    rows = noise(60, 200, seed=2)
    result = select(flockfit, rows, tables={"validation": {"outer_folds": 4, "calibrate": False}}).json()
    assert len(result["outer"]["folds"]) == 4
    assert result["validation"]["r2"] > 0.3 and result["outer"]["r2"] < 0
    assert select(flockfit, rows).json()["validation"]["r2"] < 0


def test_outer_folds_serve_a_search_without_selection(flockfit):
    rows = flockfit.friedman(120)
    result = flockfit.run(flockfit.pipeline(rows, search={"evaluations": 60}, validation={"outer_folds": 3})).json()
    assert result["train"]["rmse"] < result["outer"]["rmse"] < 3


def test_a_problem_with_two_objectives_has_a_front(flockfit):
    run = flockfit.run(flockfit.pipeline(problem={"name": "zdt1", "dimensions": 3}, search={"evaluations": 2000}))
    gaps = [float(point["f2"]) - 1 + float(point["f1"]) ** 0.5 for point in run.rows("front")]
    assert len(gaps) > 30 and np.median(gaps) < 0.01 and run.json()["hypervolume"]["value"] > 0.8


@pytest.mark.parametrize("tables, words", [
    ({"search": {"feature_penalty": 0.1}}, "is for feature selection"),
    ({"search": {"encodings": ENCODINGS, "objectives": ["mse", "feature-count"], "feature_penalty": 0.1}}, "no effect"),
    ({"search": {"encodings": ENCODINGS, "refine": "nelder"}}, "nelder-mead"),
    ({"search": {"encodings": ENCODINGS}, "encoding.feature-weight": {"keep": ["X3"]}}, "Did you mean 'x3'?"),
    ({"search": {}, "validation": {"outer_folds": 50}}, "validation.outer_folds = 50"),
])
def test_mistakes_are_named(flockfit, tables, words):
    assert words in flockfit.refusal("run", flockfit.pipeline(flockfit.friedman(30), **tables))


def test_scaled_weights_are_refined_alike_whether_kernels_run_side_by_side_or_in_turn(flockfit):
    """With so little memory, many threads take the kernels in turn."""
    rows, tables = flockfit.friedman(60), {"model": {"memory_gb": 0.01}}
    few, many = (select(flockfit, rows, "--threads", threads, weights={"scale_features": True}, tables=tables,
                        kernel=["rbf", "laplace"]).rows("evaluations") for threads in (1, 32))
    assert few == many
