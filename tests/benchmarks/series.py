"""For everywhere.py: times `backtest` and `forecast` beside NumPy, and checks that they agree."""
import io
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from scipy.linalg import cho_factor, cho_solve

from harness import PROGRAM, Array, call, gaussian, pipeline_for, save, seconds, study

LAGS, GAMMA, SIGMA = 24, 50.0, 20.0
SETTINGS = [f"series.lags={LAGS}", "series.form=level", "data.scale=none", f"parameters.gamma={GAMMA}",
            f"parameters.sigma={SIGMA}"]


def two_seasons(count: int) -> Array:
    steps = np.arange(count)
    noise: Array = np.random.default_rng(0).normal(size=count)
    return noise + 5 * np.sin(2 * np.pi * steps / 24) + 2 * np.sin(2 * np.pi * steps / 168)


def solve(gram: Array, y: Array) -> tuple[Array, float]:
    factor = cho_factor(gram + np.eye(len(y)) / GAMMA, overwrite_a=True, check_finite=False)
    by_y, by_one = cho_solve(factor, np.c_[y, np.ones(len(y))], check_finite=False).T
    bias = by_y.sum() / by_one.sum()
    return by_y - bias * by_one, bias


def refit_each_window(values: Array, window: int, steps: int) -> Array:
    """The kernel is computed once, which leaves a Cholesky factorization for each step."""
    x, y = sliding_window_view(values[:window + steps + LAGS - 1], LAGS).copy(), values[LAGS:]
    gram, predicted = gaussian(x, x, SIGMA), np.empty(steps)
    for step in range(steps):
        rows = slice(step, step + window)
        alpha, bias = solve(gram[rows, rows], y[rows])
        predicted[step] = gram[step + window, rows] @ alpha + bias
    return predicted


def forecast_with_numpy(history: Path, centres: Array, alpha: Array, bias: float, steps: int) -> Array:
    values = list(pd.read_csv(history).y)
    norms = (centres * centres).sum(1)
    for _ in range(steps):
        x = np.array(values[-LAGS:])
        values.append(np.exp((2 * (centres @ x) - norms - x @ x) / (2 * SIGMA ** 2)) @ alpha + bias)
    return np.array(values[-steps:])


def backtest_of(window: int, steps: int) -> tuple[Path, list[str]]:
    """A pipeline and its settings."""
    values = two_seasons(LAGS + window + steps)
    return pipeline_for(save(pd.DataFrame({"y": values}))), [
        *SETTINGS, f"series.window={window}", f"data.test_fraction={steps / len(values)}"]


def trained(values: Array) -> tuple[Path, Path]:
    """The history and its model."""
    history = save(pd.DataFrame({"y": values}))
    return history, study("run", pipeline_for(history), [*SETTINGS, "data.test_fraction=0"])[1] / "model.json"


def time_backtest(window: int, steps: int, peer_steps: int) -> tuple[float, float]:
    """Our seconds and the peer's."""
    values = two_seasons(LAGS + window + steps)
    ours, out = study("backtest", *backtest_of(window, steps), 3)
    peer = seconds(lambda: refit_each_window(values, window, peer_steps)) * steps / peer_steps
    assert np.allclose(pd.read_csv(out / "predictions.csv").predicted[:5], refit_each_window(values, window, 5))
    return ours, peer


def time_forecast(rows: int, steps: int) -> tuple[float, float]:
    values = two_seasons(LAGS + rows)
    history, model = trained(values)
    centres = sliding_window_view(values[:-1], LAGS).copy()
    alpha, bias = solve(gaussian(centres, centres, SIGMA), values[LAGS:])
    ours = seconds(lambda: call("forecast", model, history, "--steps", steps), 3)
    peer = seconds(lambda: forecast_with_numpy(history, centres, alpha, bias, steps), 3)
    text = subprocess.check_output([str(PROGRAM), "forecast", str(model), str(history), "--steps", "24"], text=True)
    assert np.allclose(pd.read_csv(io.StringIO(text)).predicted, forecast_with_numpy(history, centres, alpha, bias, 24))
    return ours, peer
