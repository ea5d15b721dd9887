"""The files and the summary of a run."""
import collections
import math
import random

import pytest

SEARCH = {"optimizer": "pso+nelder-mead", "kernel": "rbf", "evaluations": 60}


def test_the_files_agree_with_each_other(flockfit):
    rows = flockfit.friedman(50)
    run = flockfit.run(flockfit.pipeline(rows, search=SEARCH))
    result, tried, predictions = run.json(), run.rows("evaluations"), run.rows("predictions")
    assert list(tried[0]) == ["evaluation", "stage", "generation", "rows", "gamma", "sigma", "score"]
    assert [int(row["evaluation"]) for row in tried] == list(range(1, result["evaluations"] + 1))
    best = min(tried, key=lambda row: float(row["score"]))
    assert result["best"]["score"] == float(best["score"])
    assert result["best"]["parameters"] == {name: float(best[name]) for name in ("gamma", "sigma")}
    assert all(float(row["actual"]) == rows[int(row["row"]) - 1]["y"] for row in predictions)
    assert collections.Counter(row["fold"] for row in predictions) == {"": 10, **dict.fromkeys("12345", 8)}
    for part in ("train", "test"):
        errors = [float(row["actual"]) - float(row["predicted"]) for row in predictions if row["part"] == part]
        assert result[part]["rmse"] == pytest.approx(math.hypot(*errors) / math.sqrt(len(errors)))
    for words in ("gamma = ", "exp(", "LS-SVMlab", "untuned", "the mean", f"{result['test']['rmse']:.4g}"):
        assert words in run.stdout


@pytest.mark.parametrize("test_fraction", [0.2, 0])
def test_a_model_of_noise_says_so(flockfit, test_fraction):
    draw = random.Random(0)
    rows = [{f"c{column}": draw.random() for column in range(30)} for _ in range(60)]
    run = flockfit.run(flockfit.pipeline(rows, data={"test_fraction": test_fraction}, search=SEARCH))
    for text in (run.stdout, " ".join(run.json()["warnings"]), (run.folder / "report.html").read_text("utf-8")):
        assert "no better than the mean" in text
    assert (run.json()["test"] is None) == (test_fraction == 0)


def test_the_summary_stays_short_with_hundreds_of_parameters(flockfit):
    run, plain = (flockfit.run(flockfit.pipeline(flockfit.friedman(30, 200), search={**SEARCH, "optimizer": "pso"},
                                                 **{"kernel.rbf": {"per_feature": each}})) for each in (True, False))
    assert len(run.json()["best"]["parameters"]) == 201
    assert len(run.stdout.splitlines()) <= len(plain.stdout.splitlines()) < 32
