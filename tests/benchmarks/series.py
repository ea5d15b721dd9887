"""Day-ahead load: the error and processor time of `fit`, `backtest` and `forecast`, beside LightGBM.

    series.py [--days N] [--release PROGRAM] [--efforts quick standard]

For everywhere.py, it also times `backtest` and `forecast` beside NumPy, and checks that they agree.
"""
import argparse
import io
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from scipy.linalg import cho_factor, cho_solve

from harness import (PROGRAM, PROJECT, Array, call, fresh, gaussian, options, pipeline_for, print_row, save, seconds,
                     study)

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


FORECAST_SCRIPT = f"""
import sys
import numpy as np
model, values, steps = np.load(sys.argv[1]), list(np.loadtxt(sys.argv[2], skiprows=1)), int(sys.argv[3])
centres, alpha, bias = model["centres"], model["alpha"], model["bias"]
norms = (centres * centres).sum(1)
for _ in range(steps):
    x = np.array(values[-{LAGS}:])
    values.append(np.exp((2 * (centres @ x) - norms - x @ x) / {2 * SIGMA ** 2}) @ alpha + bias)
print("time,predicted", *(f"{{time}},{{value}}" for time, value in list(enumerate(values, 1))[-steps:]), sep="\\n")
"""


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


def time_forecast(rows: int, steps: int) -> tuple[float, float, float]:
    """Our seconds, those of NumPy with its model in memory, and those of a script that goes from files to CSV too."""
    values = two_seasons(LAGS + rows)
    history, model = trained(values)
    centres = sliding_window_view(values[:-1], LAGS).copy()
    alpha, bias = solve(gaussian(centres, centres, SIGMA), values[LAGS:])
    ours = seconds(lambda: call("forecast", model, history, "--steps", steps), 3)
    peer = seconds(lambda: forecast_with_numpy(history, centres, alpha, bias, steps), 3)
    np.savez(arrays := fresh(".npz"), centres=centres, alpha=alpha, bias=bias)
    script = [sys.executable, "-c", FORECAST_SCRIPT, str(arrays), str(history)]
    whole = seconds(lambda: subprocess.run([*script, str(steps)], check=True, stdout=subprocess.DEVNULL), 3)
    for command in [str(PROGRAM), "forecast", str(model), str(history), "--steps"], script:
        printed = pd.read_csv(io.StringIO(subprocess.check_output([*command, "24"], text=True))).predicted
        assert np.allclose(printed, forecast_with_numpy(history, centres, alpha, bias, 24))
    return ours, peer, whole


def hourly_load(days: int, seed: int = 0) -> pd.DataFrame:
    """Daily shapes that differ on days off, heating and cooling that lag the weather, growth, and lingering noise."""
    random = np.random.default_rng(seed)
    times = pd.date_range("2021-01-01", periods=24 * days, freq="60min")
    hour, year = times.hour.to_numpy(), 2 * np.pi * times.dayofyear.to_numpy() / 365

    def lingering(hours: float) -> Array:
        values: Array = pd.Series(random.normal(size=len(times) + 999)).ewm(span=hours).mean().to_numpy()[999:]
        return np.asarray(values / values.std())

    def peak(at: float, width: float) -> Array:
        return np.asarray(np.exp(-((hour - at) / width) ** 2))

    weather = 12 - 10 * np.cos(year - 0.3) + 4 * np.cos(2 * np.pi * (hour - 15) / 24) + 3.5 * lingering(150)
    felt = pd.Series(weather).ewm(span=12).mean().to_numpy()
    holiday = np.repeat(random.random(days) < 0.03, 24)
    works = ~holiday & (times.dayofweek.to_numpy() < 5)
    shape = np.where(works, 0.22 * peak(9, 2.5) + 0.25 * peak(14, 4), 0.18 * peak(12, 4))
    shape += (0.2 + 0.07 * np.cos(year)) * peak(19.5, 2.5)
    climate = 0.012 * np.maximum(14 - felt, 0) + 0.004 * np.maximum(felt - 19, 0) ** 1.7 * (1 + peak(15, 5))
    noise = 0.015 * lingering(40) + 0.007 * random.normal(size=len(times))
    load = 1000 * (0.7 + shape + climate) * (1 + np.arange(len(times)) / 8760 * 0.03 + noise)
    return pd.DataFrame({"time": times, "temperature": (weather + 0.8 * lingering(12)).round(1),
                         "holiday": holiday.astype(int), "load": load.round(1)})


def lightgbm_day_ahead(frame: pd.DataFrame) -> tuple[float, float]:
    """RMSE over every step from every origin of the last fifth, and processor seconds."""
    import lightgbm

    load, known, times = frame.load.to_numpy(), frame[["temperature", "holiday"]].to_numpy(), pd.to_datetime(frame.time)
    calendar = np.c_[times.dt.hour, times.dt.dayofweek, times.dt.dayofyear]

    def features(at: Array, steps: Array) -> Array:
        target, origin = at.astype(int), (at - steps).astype(int)
        lags = [load[origin - back] for back in (0, 1, 2, 24, 168)] + [load[target - back] for back in (24, 168)]
        return np.column_stack([*lags, steps, calendar[target], known[target], known[origin]])

    start, cut = time.process_time(), len(frame) - round(len(frame) / 5)
    train = np.repeat(np.arange(193, cut), 4)
    steps = np.random.default_rng(0).integers(1, 25, len(train))
    model = lightgbm.LGBMRegressor(n_estimators=500, learning_rate=0.05, n_jobs=1, verbose=-1)
    model.fit(features(train, steps), load[train])
    cases = [(at, step) for at in range(cut, len(frame)) for step in range(1, 25) if at - step >= cut - 1]
    test, ahead = np.array(cases).T
    error = np.sqrt(np.mean((model.predict(features(test, ahead)) - load[test]) ** 2))
    return float(error), time.process_time() - start


def processor_seconds(program: Path, *arguments: object) -> float:
    before = os.times()
    subprocess.run([str(program), *map(str, arguments), "--quiet", "--threads", "1"], check=True, capture_output=True)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def day_ahead(program: Path, table: Path, *settings: str) -> list[float]:
    """RMSE, coverage and seconds of the automatic fit, then of its backtest, and the seconds of a week's forecast."""
    pipeline, history = fresh(".toml"), pd.read_csv(table).dropna()
    pipeline.write_text(f'[data]\npath = "{table}"\ntarget = "load"\n'
                        '[series]\ntime = "time"\nhorizon = 24\nknown = ["temperature", "holiday"]\n')
    cells, folders = [], {"run": fresh(), "backtest": fresh()}
    for command, out in folders.items():
        spent = processor_seconds(program, command, pipeline, "--out", out, *options(settings))
        result = json.loads((out / "result.json").read_text())
        cells += [result["test"]["rmse"], result.get("interval", {}).get("coverage", np.nan), spent]
    history.loc[len(history) - 168:, "load"] = np.nan
    return [*cells, processor_seconds(program, "forecast", folders["run"] / "model.json", save(history), "--steps", 168,
                                      "--interval", 0.9)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=int, default=365)
    parser.add_argument("--release", type=Path, help="another flockfit to compare with")
    parser.add_argument("--efforts", nargs="*", default=["quick", "standard"])
    asked = parser.parse_args()
    print_row(["Series", "Model", "RMSE", "Coverage", "Seconds", "Backtest RMSE", "Coverage", "Seconds",
               "Forecast seconds"], header=True)
    tables = {"load.csv": PROJECT / "examples/data/load.csv", f"{asked.days} days": save(hourly_load(asked.days))}
    for name, table in tables.items():
        error, spent = lightgbm_day_ahead(pd.read_csv(table).dropna())
        print_row([name, "LightGBM", error, "", spent, "", "", "", ""])
        if asked.release:
            print_row([name, "release", *day_ahead(asked.release, table)])
        for effort in asked.efforts:
            print_row([name, effort, *day_ahead(PROGRAM, table, f"search.effort={effort}")])


if __name__ == "__main__":
    main()
