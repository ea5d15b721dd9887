"""Using a saved model: predict, export and inspect."""
import csv
import io
import json
import math
import random
import subprocess
from pathlib import Path

import pytest

FIXED = {"search": {"kernel": "rbf"}, "parameters": {"gamma": 100, "sigma": 3}}
AWKWARD = "a */ #error\\ ??/ /* 温度\u202e"
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Werror"]


def predictions(flockfit, model, data, *options):
    return list(csv.DictReader(io.StringIO(flockfit("predict", model, data, *options).stdout)))


def predicted(flockfit, model, data, *options):
    return [float(row["predicted"]) for row in predictions(flockfit, model, data, *options)]


def mixed_rows(count, seed=0):
    """A skewed number, a number with gaps, and a category."""
    draw = random.Random(seed)
    rows = []
    for index in range(count):
        a, b, kind = draw.lognormvariate(0, 1) - 1, draw.uniform(-5, 5), index % 3
        rows.append({AWKWARD: a, "b": "" if index % 7 == 3 else b, "kind": ["*/red", "green", "blue"][kind],
                     "y": math.atan(a) + b / 3 + kind + draw.gauss(0, 0.1)})
    return rows


def test_columns_are_matched_by_name_and_give_the_run_s_own_predictions(flockfit):
    rows = flockfit.friedman(60)
    run = flockfit.run(flockfit.pipeline(rows, **FIXED))
    shuffled = [{"note": "free text", **{name.upper(): row[name] for name in reversed(row) if name != "y"}}
                for row in rows]
    saved = sorted(run.rows("predictions"), key=lambda row: int(row["row"]))
    assert predicted(flockfit, run.model, flockfit.table(shuffled)) == [float(row["predicted"]) for row in saved]
    assert "x3" in flockfit.refusal("predict", run.model, flockfit.file("x0,x1,x2,x4\n1,2,3,4\n"))


def test_every_row_gets_a_row_and_strange_rows_a_warning(flockfit):
    run = flockfit.run(flockfit.pipeline(mixed_rows(60), **FIXED))
    rows = mixed_rows(5, seed=1)
    assert flockfit("predict", run.model, flockfit.table(rows)).stderr == ""
    rows[1]["kind"], rows[2]["b"], rows[3][AWKWARD], rows[4]["b"] = "violet", 70, "", -70
    done = flockfit("predict", run.model, flockfit.table(rows))
    assert len(done.stdout.splitlines()) == 6
    for words in ("violet", "row 3 is far outside", "'b' is 70", "2 of 5 rows"):
        assert words in done.stderr


def test_a_long_file_is_answered_in_order_across_its_pieces(flockfit):
    run = flockfit.run(flockfit.pipeline(flockfit.friedman(20), **FIXED))
    rows = "".join(",".join([f"{value:.15f}"] * 5) + "\n" for value in (0.2, 0.7)) + ",,,,\n"
    done = flockfit("predict", run.model, flockfit.file("x0,x1,x2,x3,x4\n" + rows * 15_000 + "9,0,0,0,0\n"))
    lines = done.stdout.splitlines()
    assert len(set(lines[1:4])) == 3 and lines[1:-1] == lines[1:4] * 15_000
    assert "row 45001 is far outside" in done.stderr


def test_a_pipe_is_answered_before_it_ends(flockfit):
    run = flockfit.run(flockfit.pipeline(flockfit.friedman(40), **FIXED))
    with subprocess.Popen(["timeout", "60", flockfit.program, "predict", run.model, "-"], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, text=True, bufsize=1) as process:
        process.stdin.write("x0,x1,x2,x3,x4\n.1,.2,.3,.4,.5\n")
        assert process.stdout.readline() == "predicted\n"
        first = process.stdout.readline()
        process.stdin.write(".1,.2,.3,.4,.5\n")
        assert process.stdout.readline() == first
    assert process.returncode == 0


def test_intervals_cover_their_share_of_new_rows(flockfit):
    run = flockfit.run(flockfit.pipeline(flockfit.friedman(600), data={"test_fraction": 0}, **FIXED))
    rows = flockfit.friedman(2000, seed=1)
    table = flockfit.table(rows)
    for level in (0.5, 0.9):
        bounds = predictions(flockfit, run.model, table, "--interval", level)
        inside = sum(float(got["lower"]) <= row["y"] <= float(got["upper"]) for got, row in zip(bounds, rows))
        assert inside / len(rows) == pytest.approx(level, abs=0.05)
    assert "0.9 for 90%" in flockfit.refusal("predict", run.model, table, "--interval", 90)
    assert "--interval" in flockfit.refusal("predict", run.model, table, "--interval", 0)
    assert "600 held-out errors" in flockfit.refusal("predict", run.model, table, "--interval", 0.9999)


def test_the_widths_of_intervals_do_not_learn_each_group_s_own_error(flockfit):
    def learns_widths(seed, **validation):
        draw = random.Random(seed)
        sites = [{"site": f"s{k}", "height": draw.random(), "shift": draw.gauss(0, 4)} for k in range(8)]
        rows = [{**site, "x": draw.random()} for _ in range(25) for site in sites]
        for row in rows:
            row["y"] = 30 * row["x"] + row.pop("shift") + draw.gauss(0, 0.3)
        file = flockfit.pipeline(rows, data={"test_fraction": 0, "features": ["height", "x"]}, validation=validation,
                                 search={"kernel": "linear"}, parameters={"gamma": 100},
                                 model={"adaptive_intervals": True})
        return bool(flockfit.run(file).json("model")["intervals"]["scale"]["curves"])

    assert sum(learns_widths(seed, auto_group=False) for seed in range(6)) >= 5
    assert sum(learns_widths(seed, group="site") for seed in range(6)) <= 1


def test_a_model_survives_json_tools_but_not_a_changed_number(flockfit):
    rows = mixed_rows(30)
    run, table = flockfit.run(flockfit.pipeline(rows, **FIXED)), flockfit.table(rows)
    model = run.json("model")
    respelled = flockfit.file(json.dumps(model, sort_keys=True, indent=4).replace("\n", "\r\n"), ".json")
    assert predicted(flockfit, respelled, table) == predicted(flockfit, run.model, table)
    model["terms"][0]["bias"][0] += 1
    assert "checksum" in flockfit.refusal("predict", flockfit.file(json.dumps(model), ".json"), table)


@pytest.mark.parametrize("folder", sorted(Path(__file__).parent.glob("models_v*/*")),
                         ids=lambda folder: f"{folder.parent.name}-{folder.name}")
def test_a_stored_model_predicts_what_it_always_did(flockfit, folder):
    """These files stand for the models that users have saved. Never write them again."""
    command = ["forecast", "--steps", 3] if folder.name == "series" else ["predict"]
    done = flockfit(command[0], folder / "model.json", folder / "input.csv", *command[1:], "--interval", 0.9)
    expected = (folder / "expected.csv").read_text().splitlines()
    for now, then in zip(csv.DictReader(io.StringIO(done.stdout)), csv.DictReader(expected), strict=True):
        assert now.pop("time", None) == then.pop("time", None)
        assert list(map(float, now.values())) == pytest.approx(list(map(float, then.values())), rel=1e-9)


def test_exported_headers_predict_as_the_program_does(flockfit):
    """All in one program, which also shows that their names do not clash."""
    each = {"per_feature": True}
    kernels = {"rbf": {}, "linear": {}, "polynomial": {}, "matern": {"kernel.matern": each},
               "laplace": {"kernel.laplace": each},
               "mixed": {"kernel.rbf": each, "kernel.mixed": {"parts": ["rbf", "polynomial", "delta"]}}}
    rows = mixed_rows(8, seed=1) + mixed_rows(3)
    rows[0][AWKWARD], rows[1][AWKWARD] = -9, 90
    rows[5]["kind"] = ""
    source, body, expected = "#include <stdio.h>\n", "", []
    for number, (kernel, tables) in enumerate(kernels.items()):
        scale = ["power", "standard", "minmax"][number % 3]
        run = flockfit.run(flockfit.pipeline(mixed_rows(40), data={"scale": scale},
                                             search={"kernel": kernel, "evaluations": 25}, **tables))
        header = flockfit.file(flockfit("export", run.model, "--format", "c", "--prefix", kernel).stdout, ".h")
        levels = run.json("model")["schema"]["features"][2]["levels"]
        source += f'#include "{header}"\n' * 2
        for row in rows:
            cells = [row[AWKWARD], row["b"] or "NAN", levels.index(row["kind"]) if row["kind"] else "NAN"]
            body += (f"{{ const double x[{kernel}_feature_count] = {{{', '.join(map(str, cells))}}}; "
                     f'printf("%.17g ", {kernel}_predict(x)); }}\n')
        expected += predicted(flockfit, run.model, flockfit.table(rows))
    main, program = flockfit.file(f"{source}int main(void) {{\n{body}return 0; }}\n", ".c"), flockfit.fresh()
    subprocess.run(["cc", "-std=c99", *STRICT, main, "-o", program, "-lm"], check=True)
    subprocess.run(["c++", "-x", "c++", "-std=c++11", "-fsyntax-only", *STRICT, main], check=True)
    assert list(map(float, subprocess.check_output(program).split())) == pytest.approx(expected, rel=1e-7, abs=1e-7)
    assert "--prefix" in flockfit.refusal("export", run.model, "--prefix", "2 words")
    assert "--format" in flockfit.refusal("export", run.model, "--format", "onnx")


def combined(flockfit, models, weights):
    """A model with the terms of all these."""
    models = [json.loads(model.read_text()) for model in models]
    terms = [{**model["terms"][0], "weight": weight} for model, weight in zip(models, weights)]
    del models[0]["checksum"]
    return flockfit.file(json.dumps({**models[0], "terms": terms}), ".json")


def test_a_model_of_several_terms_is_their_weighted_sum_in_every_command(flockfit):
    rows, weights = flockfit.friedman(40), [0.5, 0.75, -0.25]
    # One label has other options in each term.
    parts = [flockfit.run(flockfit.pipeline(rows, data={"scale": scale}, search={"kernel": "part", "evaluations": 25},
                                            **{"kernel.part": {"plugin": plugin}})).model
             for scale, plugin in (("power", "rbf"), ("minmax", "linear"), ("standard", "laplace"))]
    model, new = combined(flockfit, parts, weights), flockfit.friedman(6, seed=1)
    table = flockfit.table(new)

    def weighted(models):
        columns = [predicted(flockfit, each, table) for each in models]
        return pytest.approx([sum(w * value for w, value in zip(weights, row)) for row in zip(*columns)], rel=1e-7)

    def updated(old):
        out = flockfit.fresh(".json")
        flockfit("update", old, flockfit.table(flockfit.friedman(9, seed=2)), "--out", out)
        return out

    assert predicted(flockfit, model, table) == weighted(parts)
    assert predicted(flockfit, updated(model), table) == weighted(map(updated, parts))

    calls = "".join(f'printf("%.17g ", model_predict((double[]){{{", ".join(str(row[f"x{k}"]) for k in range(5))}}}));'
                    for row in new)
    main = flockfit.file(f"{flockfit('export', model).stdout}#include <stdio.h>\nint main(void) {{{calls}}}\n", ".c")
    program = flockfit.fresh()
    subprocess.run(["cc", "-std=c99", *STRICT, main, "-o", program, "-lm"], check=True)
    assert list(map(float, subprocess.check_output(program).split())) == weighted(parts)

    assert [term["weight"] for term in json.loads(flockfit("inspect", model, "--json").stdout)["terms"]] == weights
    text = flockfit("inspect", model).stdout
    assert "the weighted sum of 3 LS-SVMs" in text and "0.75" in text


def test_power_scaling_is_tame_just_below_a_skewed_range_and_says_that_the_row_is_far(flockfit):
    draw = random.Random(0)
    rows = [{"a": a, "y": 3 * math.log(a)} for a in (draw.lognormvariate(4, 0.8) + 20 for _ in range(100))]
    run = flockfit.run(flockfit.pipeline(rows, data={"scale": "power"}, search={"kernel": "linear"}))
    done = flockfit("predict", run.model, flockfit.file("a\n1\n"))
    assert 0 < float(done.stdout.split()[1]) < min(row["y"] for row in rows)
    assert "row 1 is far outside" in done.stderr


def test_an_exported_series_model_gives_levels_even_if_it_learned_changes(flockfit):
    draw = random.Random(0)
    values = [3 * index + 5 * math.sin(index) + draw.random() for index in range(80)]
    run = flockfit.run(flockfit.pipeline([{"y": value} for value in values], series={"lags": 2}, **FIXED))
    assert run.json()["best"]["form"] == "change"
    header = flockfit.file(flockfit("export", run.model).stdout, ".h")
    assert 'features[1]  "y lag 1"' in header.read_text()
    main, program = flockfit.fresh(".c"), flockfit.fresh()
    main.write_text(f'#include <stdio.h>\n#include "{header}"\nint main(void) {{ const double x[] = '
                    f'{{{values[-3] - values[-2]}, {values[-2]}}}; printf("%.17g", model_predict(x)); }}\n')
    subprocess.run(["cc", main, "-o", program, "-lm"], check=True)
    assert float(subprocess.check_output(program)) == pytest.approx(float(run.rows("predictions")[-1]["predicted"]))


def test_a_linear_model_shows_slopes_in_the_data_s_units(flockfit):
    rows = [{"metres": index * 100, "kind": "ab"[index % 2], "y": 0.02 * index * 100 + 7 + 3 * (index % 2)}
            for index in range(30)]
    run = flockfit.run(flockfit.pipeline(rows, search={"kernel": "linear"}, parameters={"gamma": 1e6}))
    seen = json.loads(flockfit("inspect", run.model, "--json").stdout)
    assert seen["slopes"]["metres"] == pytest.approx(0.02)
    assert seen["intercept"] + seen["slopes"]["kind=a"] == pytest.approx(7, abs=1e-4)
    assert seen["intercept"] + seen["slopes"]["kind=b"] == pytest.approx(10, abs=1e-4)
    assert seen["equation"] in flockfit("inspect", run.model).stdout
