"""Related rows do not pass for skill, and results say how rows were split."""
import itertools
import math
import random

import pytest


def fit(flockfit, rows, *options):
    return flockfit.run(flockfit.table(rows), *options, command="fit")


def related_rows(kind):
    draw = random.Random(1)
    if kind == "ordered":
        walks = [itertools.accumulate(draw.gauss(0, 1) for _ in range(200)) for _ in range(3)]
        return [dict(zip("aby", values)) for values in zip(*walks)]
    cases = [{name: draw.gauss(0, 1) for name in "aby"} for _ in range(40)]
    rows = [{**case, "y": case["y"] + draw.gauss(0, 0.02)} for case in cases for _ in range(4)]
    if kind == "grouped":
        return [{"patient": number // 4, **row, "a": draw.random()} for number, row in enumerate(rows)]
    return rows


@pytest.mark.parametrize("kind", ["ordered", "grouped", "random"])
def test_related_rows_show_no_skill_and_the_saved_pipeline_repeats_the_split(flockfit, kind):
    run = fit(flockfit, related_rows(kind))
    result = run.json()
    assert result["data"]["split"] == kind
    assert result["test"]["r2"] < 0.5
    assert result["data"]["split_reason"] in " ".join(run.stdout.split())
    assert "Rows are split" in (run.folder / "report.html").read_text(encoding="utf-8")
    again = flockfit.run(run.folder / "pipeline.toml").json()
    assert [again[key] for key in ("data", "best", "test")] == [result[key] for key in ("data", "best", "test")]


@pytest.mark.parametrize("replicated, objective", [(8, "evidence"), (100, "mse")])
def test_replicates_do_not_hide_the_noise(flockfit, replicated, objective):
    draw = random.Random(0)
    rows = [{"a": a, "y": math.sin(a) + draw.gauss(0, 0.3)} for a in (draw.uniform(-3, 3) for _ in range(100))]
    rows += [{**row, "y": row["y"] + draw.gauss(0, 1e-4)} for row in rows[:replicated]]
    result = fit(flockfit, rows, "--set", "data.test_fraction=0").json()
    assert (result["objective"], result["data"]["split"]) == (objective, "none")
    assert result["train"]["rmse"] > 0.2


def test_a_few_replicates_that_differ_all_count(flockfit):
    rows = flockfit.friedman(100)
    rows += [{**row, "y": row["y"] + 3} for row in rows[:6]]
    run = fit(flockfit, rows, "--set", "data.test_fraction=0")
    assert run.json()["objective"] == "evidence"
    # Each search goes without a quarter of the 106.
    assert {row["rows"] for row in run.rows("evaluations")} == {"79", "80"}


def test_leave_one_out_stays_quick_beside_a_few_copies(flockfit):
    rows = flockfit.friedman(60)
    search = {"evaluations": 20}
    run = flockfit.run(flockfit.pipeline(rows + rows[:5], search=search, validation={"method": "loo"},
                                         data={"test_fraction": 0}))
    assert "leave-one-out" in run.stdout
    assert {row["rows"] for row in run.rows("evaluations")} == {"60"}


def test_target_can_repeat(flockfit):
    run = fit(flockfit, flockfit.friedman(30), "--target", "y", "--target", "x0")
    for target in ("y", "x0"):
        data = flockfit.results(run.folder / target).json()["data"]
        assert (data["target"], data["features"]) == (target, ["x1", "x2", "x3", "x4"])


def test_predict_names_a_column_that_is_wholly_empty(flockfit):
    rows = flockfit.friedman(30)
    model = fit(flockfit, rows).model
    emptied = [{**row, "x3": ""} for row in rows]
    assert "'x3', but no row has a value" in flockfit("predict", model, flockfit.table(emptied)).stderr
    assert "no row has" not in flockfit("predict", model, flockfit.table(emptied + rows[:1])).stderr
