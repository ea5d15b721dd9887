"""Ensembles, transforms, bounds and classes, from `fit` to `predict`, `update` and the C export."""
import csv
import io
import math
import random
import subprocess

import pytest

STRICT = ["-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Werror"]
PRINT_NUMBER = r'printf("%.17g\n", model_predict(x));'


def fit(flockfit, rows, *settings):
    return flockfit.run(flockfit.table(rows), *(word for each in settings for word in ("--set", each)), command="fit")


def predict(flockfit, model, rows, *options):
    return list(csv.DictReader(io.StringIO(flockfit("predict", model, flockfit.table(rows), *options).stdout)))


def drawn(count, make, seed=0):
    draw = random.Random(seed)
    return [make(draw) for _ in range(count)]


def house(draw):
    """A skewed price, from a number whose absence matters, a town of 70, and a difference of near twins."""
    size, town, start, gap = draw.random(), draw.randrange(70), draw.uniform(0, 1000), draw.random()
    age = "" if draw.random() < 0.2 else draw.random()
    log = 2 * size + town % 7 / 6 + (age == "") + gap + draw.gauss(0, 0.1)
    return {"size": size, "age": age, "town": f"t{town:02}", "start": start, "end": start + gap, "y": math.exp(log)}


def spectrum(draw):
    """A weak band on a baseline that drifts."""
    amount, level, tilt, gain = draw.random(), draw.gauss(0, 3), draw.gauss(0, 1), draw.uniform(0.9, 1.1)
    band = [gain * (level + tilt * j / 40 + amount * math.exp(-(j - 20) ** 2 / 20) / 5) for j in range(40)]
    return {**{f"w{j}": value + draw.gauss(0, 1e-3) for j, value in enumerate(band)}, "target": amount}


def flower(draw, labels=("03", "1.50", "20")):
    kind = draw.choices(range(3), (6, 3, 1))[0]
    return {"a": draw.gauss(2 * kind, 1), "b": draw.gauss(2 * (kind == 1), 1), "kind": labels[kind]}


def named_flower(draw):
    return flower(draw, ("wild, tall", "温室", "=dwarf"))


def exported(flockfit, model, rows, statement):
    """What the statement prints for each row of features, which it finds in `x`."""
    header = flockfit.file(flockfit("export", model).stdout, ".h")
    cells = ",".join("{" + ",".join("NAN" if value == "" else repr(value) for value in row) + "}" for row in rows)
    source = flockfit.file(f'#include <stdio.h>\n#include "{header.name}"\n'
                           f"static const double rows[][model_feature_count] = {{{cells}}};\n"
                           f"int main(void) {{ for (int i = 0; i < {len(rows)}; ++i) {{"
                           f"const double *x = rows[i]; {statement} }} return 0; }}\n", ".c")
    program = flockfit.fresh()
    subprocess.run(["cc", *STRICT, source, "-o", program, "-lm"], check=True)
    return [float(word) for word in subprocess.run([program], capture_output=True, text=True).stdout.split()]


def test_a_skewed_table_with_gaps_and_many_towns_is_learned_saved_and_exported(flockfit):
    run = fit(flockfit, drawn(450, house), "search.evaluations=400", "ensemble.folds=2")
    assert run.json()["test"]["r2"] > 0.9
    new = drawn(8, house, 1)
    got = [float(row["predicted"]) for row in predict(flockfit, run.model, new)]
    towns = run.json("model")["schema"]["features"][2]["levels"]
    cells = [[row["size"], row["age"], towns.index(row["town"]), row["start"], row["end"]] for row in new]
    assert exported(flockfit, run.model, cells, PRINT_NUMBER) == pytest.approx(got, 1e-7)


@pytest.mark.parametrize("mark", ["yes", 1])
def test_the_exported_c_counts_a_missing_mark_as_not_marked(flockfit, mark):
    rows = [{"x": place % 11, "treated": "" if place % 3 else mark, "y": place % 11 + 5 * (place % 3 == 0)}
            for place in range(33)]
    model = fit(flockfit, rows, "search.kernel=linear").model
    assert exported(flockfit, model, [[4, 1], [4, ""]], PRINT_NUMBER) == pytest.approx([9, 4], abs=0.1)


@pytest.mark.parametrize("scale", ["snv", "derivative", "second-derivative"])
def test_maps_of_spectra_are_saved_and_exported(flockfit, scale):
    rows = drawn(60, spectrum)
    run = fit(flockfit, rows, "search.kernel=rbf", f"data.scale={scale}")
    saved = [float(row["predicted"]) for row in sorted(run.rows("predictions"), key=lambda row: int(row["row"]))]
    assert [float(row["predicted"]) for row in predict(flockfit, run.model, rows)] == saved
    cells = [list(row.values())[:-1] for row in rows[:5]]
    assert exported(flockfit, run.model, cells, PRINT_NUMBER) == pytest.approx(saved[:5], 1e-5)


def test_fit_tries_derivatives_of_a_spectrum_by_itself(flockfit):
    result = fit(flockfit, drawn(80, spectrum)).json()
    assert {"snv", "derivative", "second-derivative"} <= {member["scale"] for member in result["members"]}
    assert result["test"]["r2"] > 0.97


def test_counts_stay_above_zero_in_fit_but_not_in_a_plain_search(flockfit):
    rows = drawn(120, lambda draw: {"x": (x := draw.uniform(-1, 3)), "y": max(0, round(5 * x + draw.gauss(0, 1)))})
    new = [{"x": x / 4} for x in range(-12, 4)]

    def lowest(run):
        return min(float(row["lower"]) for row in predict(flockfit, run.model, new, "--interval", 0.9))

    assert lowest(fit(flockfit, rows)) == 0
    assert lowest(fit(flockfit, rows, "model.bounds=[2, inf]")) == 2
    assert lowest(fit(flockfit, rows, "model.bounds=[-inf, inf]")) < 0
    assert lowest(flockfit.run(flockfit.pipeline(rows, search={"evaluations": 60}))) < 0


@pytest.mark.parametrize("transform", ["log", "sqrt"])
def test_a_transformed_target_comes_back_without_bias(flockfit, transform):
    rows = drawn(500, lambda draw: {"x": (x := draw.random()), "y": math.exp(x + draw.gauss(0, 0.7))})
    run = flockfit.run(flockfit.pipeline(rows, search={"evaluations": 30}, model={"transform": transform}))
    middle = float(predict(flockfit, run.model, [{"x": 0.5}])[0]["predicted"])
    assert middle == pytest.approx(math.exp(0.5 + 0.7 ** 2 / 2), 0.08)


@pytest.mark.parametrize("transform, lowest", [("log", 0), ("log", -1), ("sqrt", -1)])
def test_an_update_drops_a_transform_that_a_new_target_lacks(flockfit, transform, lowest):
    rows = drawn(60, lambda draw: {"x": (x := draw.random()), "y": math.exp(2 * x + draw.gauss(0, 0.1))})
    new = [{"x": -0.5, "y": lowest}]
    fixed = {"data": {"test_fraction": 0, "scale": "none"}, "search": {}, "parameters": {"gamma": 100, "sigma": 0.5}}
    run = flockfit.run(flockfit.pipeline(rows, model={"transform": transform}, **fixed))
    done = flockfit("update", run.model, flockfit.table(new), "--out", run.model)
    assert "without a logarithm or root" in done.stderr
    plain = flockfit.run(flockfit.pipeline(rows + new, **fixed))
    asked = [{"x": x} for x in (-0.5, 0, 0.7)]
    got, expected = ([float(row["predicted"]) for row in predict(flockfit, each.model, asked)] for each in (run, plain))
    assert got == pytest.approx(expected)
    assert exported(flockfit, run.model, [[row["x"]] for row in asked], PRINT_NUMBER) == pytest.approx(expected)


@pytest.mark.parametrize("settings", [(), ("model.bounds=[0, inf]",)])
def test_an_update_lifts_the_floor_that_fit_assumed_and_warns_of_the_user_s(flockfit, settings):
    rows = drawn(60, lambda draw: {"x": (x := draw.random()), "price": 10 * x + draw.random()})
    run = fit(flockfit, rows, *settings)
    new = [{"x": -0.1 * k, "price": -k} for k in range(1, 9)]
    assert float(predict(flockfit, run.model, new)[4]["predicted"]) == 0
    done = flockfit("update", run.model, flockfit.table(new), "--out", run.model)
    assert ("model.bounds" if settings else "falls below 0") in done.stderr
    assert float(predict(flockfit, run.model, new)[4]["predicted"]) == pytest.approx(0 if settings else -5, abs=1)


@pytest.mark.parametrize("settings", [(), ("model.exact_rows=100", "search.effort=quick")])
def test_an_update_of_an_ensemble_learns_the_new_rows(flockfit, settings):
    rows = flockfit.friedman(260, noise=0.1)
    old, new = ([row for row in rows if (row["x0"] > 0.6) == late] for late in (False, True))
    run = fit(flockfit, old, *settings)
    flockfit("update", run.model, flockfit.table(new[::2]), "--out", "updated.json")

    def error(model):
        return math.dist([float(row["predicted"]) for row in predict(flockfit, model, new[1::2])],
                         [row["y"] for row in new[1::2]])

    assert error("updated.json") < 0.6 * error(run.model)


@pytest.mark.parametrize("setting, words", [
    ("model.bounds=[3, 1]", "model.bounds"), ("model.bounds=[100, 200]", "most values"),
    ("search.effort=slow", "thorough"), ("search.objectives=error", "data.task"),
    ("model.class_weights.a=2", "holds numbers"), ("ensemble.members=[{name='a', kernel='rbg'}]", "rbf")])
def test_wrong_keys_of_a_regression_are_explained(flockfit, setting, words):
    assert words in flockfit.refusal("fit", flockfit.table(flockfit.friedman(40)), "--set", setting)


def test_keys_of_a_race_are_noted_and_the_saved_pipeline_still_runs(flockfit):
    run = fit(flockfit, flockfit.friedman(40), "search.deciding_rows=30", "search.repeats=2")
    assert "search.repeats has no effect" in run.stderr and "search.deciding_rows has no effect" in run.stderr
    assert flockfit.run(run.folder / "pipeline.toml").json()["test"] == run.json()["test"]
    assert "ensemble" in flockfit.refusal("compare", run.folder / "pipeline.toml", "--set", "search.repeats=1")


def test_codes_are_classes_on_request_and_keep_their_spelling(flockfit):
    rows = drawn(90, flower)
    run = fit(flockfit, rows, "data.task=classification")
    assert list(predict(flockfit, run.model, rows)[0]) == ["predicted", "p[1.50]", "p[03]", "p[20]"]
    assert "data.task" in fit(flockfit, drawn(90, lambda draw: flower(draw, (0, 1, 2))), "search.effort=quick").stderr


@pytest.mark.parametrize("settings", [(), ("search.optimizer=pso", "search.evaluations=80"),
                                      ("search.objectives=error", "search.evaluations=80"), ("data.ordered=true",),
                                      ("model.exact_rows=100", "search.effort=quick")])
def test_probabilities_and_sets_hold_for_new_rows(flockfit, settings):
    run = fit(flockfit, drawn(400, flower), "data.task=classification", "data.test_fraction=0", *settings)
    new = drawn(1500, flower, 1)
    got = predict(flockfit, run.model, new, "--interval", 0.95)
    accuracy = sum(row["predicted"] == true["kind"] for row, true in zip(got, new)) / len(new)
    assert accuracy > 0.86
    assert sum(float(row[f"p[{row['predicted']}]"]) for row in got) / len(new) == pytest.approx(accuracy, abs=0.04)
    assert 0.92 < sum(true["kind"] in row["set"].split("|") for row, true in zip(got, new)) / len(new) < 0.99


def test_class_weights_find_more_of_a_rare_class_and_are_exported(flockfit):
    rows, new = drawn(300, named_flower), drawn(400, named_flower, 1)
    runs = [fit(flockfit, rows, "search.effort=quick", *more) for more in ((), ("model.balance_classes=true",))]
    plain, balanced = (predict(flockfit, run.model, new) for run in runs)
    assert sum("dwarf" in row["predicted"] for row in balanced) > sum("dwarf" in row["predicted"] for row in plain)
    printed = exported(flockfit, runs[1].model, [[row["a"], row["b"]] for row in new],
                       r'double p[model_class_count]; int k = model_predict(x, p); printf("%d %.17g\n", k, p[1]);')
    assert printed[1::2] == pytest.approx([float(row["p[wild, tall]"]) for row in balanced], 1e-7)
    assert [index == 2 for index in printed[::2]] == [row["predicted"] == "温室" for row in balanced]


def test_rare_and_unknown_classes_are_named(flockfit):
    rows = drawn(60, named_flower) + [{"a": 9, "b": 9, "kind": "lone"}]
    stranger = flockfit.table(drawn(9, named_flower, 1) + [{"a": 0, "b": 0, "kind": "stranger"}])
    run = fit(flockfit, rows, f"data.test_path={stranger}", "model.refit=true")
    assert "'lone'" in run.stderr and "'stranger'" in run.stderr
    assert run.json()["test"]["accuracy"] <= 0.9
    assert "data row 10" in flockfit.refusal("update", run.model, stranger, "--out", "more.json")
    flockfit("update", run.model, flockfit.table([{"a": -6, "b": -6, "kind": "lone"}] * 9), "--out", "more.json")
    assert predict(flockfit, "more.json", [{"a": -6, "b": -6}])[0]["predicted"] == "lone"


def test_a_table_sorted_by_class_is_split_at_random(flockfit):
    result = fit(flockfit, sorted(drawn(200, named_flower), key=lambda row: row["kind"]), "search.effort=quick").json()
    assert result["data"]["split"] == "random" and result["test"]["accuracy"] > 0.75


@pytest.mark.parametrize("setting, words", [
    ("data.task=regression", "holds words"), ("model.transform=log", "holds classes"), ("series.lags=2", "classes"),
    ("search.objectives=mae", "log-loss"), ("model.class_weights.dwarf=2", "=dwarf")])
def test_wrong_keys_of_a_classification_are_explained(flockfit, setting, words):
    assert words in flockfit.refusal("fit", flockfit.table(drawn(40, named_flower)), "--set", setting)
