"""The verdict is about the strongest simple rival."""
import datetime
import math
import random

import pytest


def test_ridge_regression_is_the_rival_on_a_linear_table(flockfit):
    draw = random.Random(0)
    rows = [{f"x{column}": draw.gauss(0, 1) for column in range(12)} for _ in range(200)]
    rows = [{**row, "y": sum(row.values()) + draw.gauss(0, 0.5)} for row in rows]
    run = flockfit.run(flockfit.pipeline(rows, search={"evaluations": 30}))
    result = run.json()
    assert set(result["baselines"]) == {"ridge", "mean", "untuned"} and result["strongest_baseline"] == "ridge"
    assert result["baselines"]["ridge"]["rmse"] < 0.7
    assert "ridge regression" in result["verdict"] and "untuned" not in result["verdict"]
    assert result["verdict"] in (run.folder / "report.html").read_text(encoding="utf-8")


def test_a_model_that_trails_ridge_regression_has_the_colour_of_a_warning(flockfit):
    draw = random.Random(0)
    rows = [{"a": draw.random(), "b": draw.random()} for _ in range(100)]
    rows = [{**row, "y": 3 * row["a"] + row["b"] + draw.gauss(0, 0.01)} for row in rows]
    run = flockfit.run(flockfit.pipeline(rows, search={"kernel": "rbf"}, parameters={"gamma": 1, "sigma": 1}))
    assert "above that of ridge regression" in run.json()["verdict"]
    assert '<div class="verdict trailing">' in (run.folder / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("command", ["run", "backtest"])
def test_last_week_is_the_rival_where_it_beats_yesterday(flockfit, command):
    draw = random.Random(0)
    week = [draw.gauss(0, 3) + math.sin(hour / 4) for hour in range(168)]
    start = datetime.datetime(2024, 1, 1)
    rows = [{"time": str(start + datetime.timedelta(hours=hour)), "y": week[hour % 168] + draw.gauss(0, 0.1)}
            for hour in range(400)]
    file = flockfit.pipeline(rows, series={"lags": 3}, search={"evaluations": 5})
    result = flockfit.run(file, command=command).json()
    assert {"ridge", "mean", "naive", "seasonal_naive"} < set(result["baselines"])
    assert result["strongest_baseline"] == "seasonal_naive_168" and "seasonal_naive_8736" not in result["baselines"]
    assert result["baselines"]["seasonal_naive_168"]["rmse"] < 0.2
    assert "no better than the 168-step seasonal naive forecast" in result["verdict"]
