"""Training beyond model.exact_rows, which these tests lower."""
import json
import math
import random
import subprocess

import pytest


def ripples(count, frequency, seed=0):
    draw = random.Random(seed)
    points = [(draw.random(), draw.random()) for _ in range(count)]
    return [{"a": a, "b": b, "y": 50 + math.sin(frequency * a) * math.sin(frequency * b) + draw.gauss(0, 0.1)}
            for a, b in points]


def trained(flockfit, rows, sigma, model, *options):
    file = flockfit.pipeline(rows, search={"kernel": "matern", "rows": [100]}, model=model,
                             parameters={"gamma": 100.0, "sigma": sigma})
    return flockfit.run(file, *options)


def test_a_smooth_target_gets_a_low_rank_that_is_as_good_as_exact(flockfit):
    rows = ripples(2000, 5)
    exact, approximate = (trained(flockfit, rows, 4.0, {"exact_rows": limit}).json() for limit in (2000, 500))
    assert not exact.get("approximation")
    assert "384 centres" in approximate["approximation"] and "local" not in approximate["approximation"]
    assert approximate["test"]["rmse"] == pytest.approx(exact["test"]["rmse"], rel=0.005)
    assert approximate["validation"]["rmse"] == pytest.approx(0.1, rel=0.15)


def test_fine_detail_gets_local_corrections_that_are_saved_and_exported(flockfit):
    rows, new = ripples(3000, 45), ripples(30, 45, seed=1)
    small = {"memory_gb": 0.011}
    exact, run = (trained(flockfit, rows, 0.35, model) for model in ({}, small))
    assert "local cells" in run.json()["approximation"]
    assert run.json()["test"]["rmse"] < 1.05 * exact.json()["test"]["rmse"]
    assert trained(flockfit, rows, 0.35, small, "--threads", 1).model.read_bytes() == run.model.read_bytes()

    own = {int(row["row"]): row["predicted"] for row in run.rows("predictions")}
    assert flockfit("predict", run.model, flockfit.table(rows[:5])).stdout.split()[1:] == [own[n] for n in range(1, 6)]

    expected = list(map(float, flockfit("predict", run.model, flockfit.table(new)).stdout.split()[1:]))
    calls = "".join(f'printf("%.17g ", model_predict((const double[]){{{row["a"]}, {row["b"]}}}));' for row in new)
    header = flockfit("export", run.model, "--format", "c").stdout
    source = flockfit.file(f"{header}\n#include <stdio.h>\nint main(void) {{{calls}}}\n", ".c")
    program = flockfit.fresh()
    subprocess.run(["cc", "-std=c99", "-Wall", "-Wextra", "-Werror", source, "-o", program, "-lm"], check=True)
    assert list(map(float, subprocess.check_output(program).split())) == pytest.approx(expected, rel=1e-9)

    damaged = run.json("model")
    del damaged["checksum"]
    damaged["terms"][0]["cells"]["list"].pop()
    assert "cells" in flockfit.refusal("predict", flockfit.file(json.dumps(damaged), ".json"), flockfit.table(new))


def test_a_linear_model_loses_nothing_by_low_rank(flockfit):
    rows = flockfit.friedman(700)
    tests = [flockfit.run(flockfit.pipeline(rows, search={"kernel": "linear"}, parameters={"gamma": 10.0},
                                            model={"exact_rows": limit})).json()["test"] for limit in (700, 100)]
    assert tests[1] == pytest.approx(tests[0], rel=1e-6)
