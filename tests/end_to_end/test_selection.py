import csv
import io
import itertools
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
def test_the_front_reports_the_values_used_and_uncalibrated_chooses_by_its_scores(flockfit, options):
    rows = flockfit.friedman(70, 8, noise=3)
    tables = {**options.get("tables", {}), "validation": {"calibrate": False}}
    run = select(flockfit, rows, **{**options, "tables": tables})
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
    assert run.json()["validation"]["r2"] < 0 and run.json()["selection"]["outcome"] == "nothing_helps"
    assert np.ptp([float(row["predicted"]) for row in run.rows("predictions")]) < 1e-3
    assert run.json().get("outer", {"r2": 0})["r2"] > -0.3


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


def test_all_features_are_the_baseline_and_the_verdict_compares_with_them(flockfit):
    rows = flockfit.friedman(150, 25, noise=0.5)
    run = select(flockfit, rows)
    outcome, subset, every = run.json()["selection"].values()
    plain = flockfit.run(flockfit.pipeline(rows, search={"evaluations": 200})).json()
    assert len(every["features"]) == 25 and every["score"] == pytest.approx(plain["best"]["score"], rel=0.02)
    assert outcome == "pays" and subset["validation_rmse"] == run.json()["validation"]["rmse"]
    assert "(all features)" in run.stdout and "Selection pays" in run.stdout
    chart = (run.folder / "figures/pareto-front.svg").read_text(encoding="utf-8")
    assert all(f">{name}<" in chart for name in ("Validation", "Test", "Test, all features", "RMSE"))


@pytest.mark.parametrize("most, sizes", [(0, [60]), (5, range(1, 6))])
def test_where_every_feature_adds_a_little_all_are_kept_if_that_is_allowed(flockfit, most, sizes):
    rows = [{**row, "y": sum(row.values())} for row in noise(100, 59, seed=3)]
    run = select(flockfit, rows, weights={"max_features": most, "start": "sparse"}, evaluations=150)
    assert run.json()["selection"]["outcome"] == "all_are_better"
    assert any("Selection does not pay" in warning for warning in run.json()["warnings"])
    chosen, = (point for point in run.json()["front"] if point["chosen"])
    assert chosen["features"] == run.json()["best"]["features"] and len(chosen["features"]) in sizes


@pytest.mark.parametrize("seed, is_close", [(6, True), (13, False)])
def test_a_subset_that_scores_better_than_all_features_is_starred_if_its_estimate_is_close(flockfit, seed, is_close):
    rows = [{**row, "x6": row["x6"] + sum(row[f"x{j}"] / (1 + j) for j in range(6))} for row in noise(100, 6, seed)]
    result = select(flockfit, rows).json()
    every, subset = result["selection"]["all_features"], result["front"][4]
    assert subset["score"] < every["score"] and subset["estimate"] > every["estimate"]
    assert (subset["estimate"] < every["estimate"] + every["estimate_error"]) == is_close
    assert len(result["best"]["features"]) == (5 if is_close else 6)


def test_all_features_are_starred_by_their_estimate_although_subsets_have_luckier_scores(flockfit):
    rows = [{**row, "y": sum(row.values())} for row in noise(70, 60, seed=6)]
    rows = [{name: value for name, value in row.items() if name != "x60"} for row in rows]
    *lighter, every = select(flockfit, rows, evaluations=1000).json()["front"]
    assert every["chosen"] and len(every["features"]) == 60
    assert min(point["score"] for point in lighter) < every["score"]
    assert min(point["estimate"] for point in lighter) > every["estimate"]


@pytest.mark.parametrize("objective", ["error", "balanced-error", "log-loss"])
def test_the_features_that_decide_a_class_are_chosen(flockfit, objective):
    rows = [{**row, "kind": "a" if row["x1"] > 0.6 else "b" if row["x4"] * row["x9"] > 0 else "c"}
            for row in noise(250, 19, seed=0)]
    run = select(flockfit, rows, objectives=[objective, "feature-count"])
    assert set(run.json()["best"]["features"]) == {"x1", "x4", "x9"}
    chosen, = (point for point in run.json()["front"] if point["chosen"])
    assert chosen["test_error"] == pytest.approx(1 - run.json()["test"]["accuracy"])


def test_a_search_leaves_a_plateau_of_the_error_and_reports_plain_errors(flockfit):
    """Around the start, every model says "usual"."""
    rows = [{**row, "kind": "rare" if row["x0"] > 0.7 else "usual"} for row in noise(200, 1, 0)]
    search = {"objectives": ["error"], "optimizer": "nelder-mead", "evaluations": 80}
    run = flockfit.run(flockfit.pipeline(rows, data={"test_fraction": 0}, search=search,
                                         parameters={"gamma": [1e-2, 1e4], "sigma": [30, 3000]}))
    wrong = [200 * float(row["score"]) for row in run.rows("evaluations")]
    assert wrong == pytest.approx(np.round(wrong), abs=1e-9)
    assert len(set(wrong[:4])) == 1 and min(wrong) < wrong[0] - 5


@pytest.mark.parametrize("burdens", [["feature-cost"], ["feature-cost", "feature-count"]])
def test_two_cheap_sensors_replace_a_dear_one(flockfit, burdens):
    rows = [{**row, "dear": row["x0"] + row["x1"], "y": row["x0"] + row["x1"] + 0.1 * row["x8"], "x8": row["x7"] ** 2}
            for row in noise(120, 8, seed=4)]
    costs = {"search.feature_costs": {"dear": 50, "x0": 3, '"*"': 2}}
    run = select(flockfit, rows, objectives=["mse", *burdens], tables=costs)
    front = run.json()["front"]
    assert run.json()["best"]["features"] == ["x0", "x1"]
    for point in front:
        assert point["feature_cost"] == sum({"dear": 50, "x0": 3}.get(name, 2) for name in point["features"])
    values = [[point["score"], point["feature_cost"], len(point["features"])][:1 + len(burdens)] for point in front]
    assert not any(np.less_equal(a, b).all() for a, b in itertools.permutations(values, 2))
    assert len({point["model"] for point in front}) == len(list((run.folder / "front").iterdir())) == len(front)
    assert len(burdens) == 1 or ["dear"] in [point["features"] for point in front]


def test_a_bare_search_has_no_help(flockfit):
    run = select(flockfit, flockfit.friedman(40, 60), optimizer="random", bare=True, evaluations=100)
    assert {row["stage"] for row in run.rows("evaluations")} == {"random"}
    assert min(int(row["feature_count"]) for row in run.rows("evaluations")) > 12


def spectra(count, **others):
    """Peaks at 940, 1000 and 1060 nm, of which the second is y. The last channels are noisy."""
    draw = np.random.default_rng(0)
    grid = np.arange(900, 1100, 2)
    amounts = draw.random((count, 3))
    x = amounts @ np.exp(-0.5 * ((grid - np.array([[940], [1000], [1060]])) / 8) ** 2) + draw.random((count, 1))
    x += draw.normal(size=x.shape) * np.where(grid > 1090, 0.18, 0.01)
    return [{**{name: spread * draw.random() for name, spread in others.items()},
             **{f"nm{nm}": value for nm, value in zip(grid, row)}, "y": y + draw.normal(0, 0.05)}
            for row, y in zip(x, amounts[:, 1])]


def test_bands_are_selected_whole_and_drawn_on_the_spectrum(flockfit):
    search = {"encodings": ["bands"], "objectives": ["mse", "feature-count"], "evaluations": 200}
    run = flockfit.run(flockfit.pipeline(spectra(80), search=search, **{"encoding.bands": {"count": 10}}))
    kept = [int(name[2:]) for name in run.json()["best"]["features"]]
    assert set(kept) == {start + nm for start in kept if start % 20 == 0 for nm in range(0, 20, 2)}
    assert {998, 1000} & set(kept) and len(kept) <= 50
    drawn = (run.folder / "figures/chosen-parts-of-the-spectrum.csv").read_text(encoding="utf-8")
    assert [int(line.split(",")[1]) for line in drawn.splitlines() if line.startswith("Chosen")] == kept


@pytest.mark.parametrize("others, data, warns", [({}, {}, False), ({"protein": 20}, {}, True),
                                                 ({"protein": 20}, {"ignore": ["protein"]}, False)])
def test_a_lab_value_beside_a_spectrum_is_pointed_out(flockfit, others, data, warns):
    run = flockfit.run(flockfit.pipeline(spectra(80, **others), data=data, search={"evaluations": 5}))
    found = [warning for warning in run.json()["warnings"] if "Beside the spectrum" in warning]
    assert ["('nm900' to 'nm1098'), the model also takes 'protein'" in warning for warning in found] == [True] * warns


def test_a_problem_with_two_objectives_has_a_front(flockfit):
    run = flockfit.run(flockfit.pipeline(problem={"name": "zdt1", "dimensions": 3}, search={"evaluations": 2000}))
    gaps = [float(point["f2"]) - 1 + float(point["f1"]) ** 0.5 for point in run.rows("front")]
    assert len(gaps) > 30 and np.median(gaps) < 0.01 and run.json()["hypervolume"]["value"] > 0.8


def test_a_key_of_selection_is_refused_on_a_problem(flockfit):
    file = flockfit.pipeline(problem={"name": "rastrigin"}, search={"moves": "de"})
    assert "is for tables" in flockfit.refusal("run", file)


@pytest.mark.parametrize("tables, words", [
    ({"search": {"feature_penalty": 0.1}}, "is for feature selection"),
    ({"search": {"encodings": ENCODINGS, "objectives": ["mse", "feature-count"], "feature_penalty": 0.1}}, "no effect"),
    ({"search": {"encodings": ENCODINGS, "refine": "nelder"}}, "nelder-mead"),
    ({"search": {"encodings": ENCODINGS}, "encoding.feature-weight": {"keep": ["X3"]}}, "Did you mean 'x3'?"),
    ({"search": {"encodings": ENCODINGS, "moves": "gwo+pso"}}, "must be one optimizer"),
    ({"search": {"bare": True}}, "is for feature selection"),
    ({"search": {"encodings": ENCODINGS, "bare": True, "refine": "lbfgs"}}, "cannot go with search.bare"),
    ({"search": {"encodings": ENCODINGS, "objectives": ["mse", "feature-cost"]}}, "add search.feature_costs"),
    ({"search": {"encodings": ENCODINGS}, "search.feature_costs": {"x0": 1}}, "no cost for x1, x2"),
    ({"search": {"encodings": ENCODINGS}, "search.feature_costs": {"X0": 1}}, "'x0'"),
    ({"search": {"encodings": ENCODINGS}, "search.feature_costs": {"x0": -1}}, "a cost from 0"),
    ({"search": {"parameter_penalty": -1}}, "search.parameter_penalty = -1 must be from 0"),
    ({"search": {"deciding_rows": 1}}, "search.deciding_rows = 1 must be"),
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
