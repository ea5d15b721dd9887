"""Times every command as a whole process, across kernels, validation methods and sizes, each beside a peer.

A peer that would take long does a few candidates, steps or rows, and its time is scaled up. `growth` compares each
command's time and memory with those at a tenth of the size.
"""
import argparse
import subprocess
import time
import warnings
from pathlib import Path
from typing import Any, Callable, Iterable, Iterator

import numpy as np
import pandas as pd
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.model_selection import KFold, ShuffleSplit, TimeSeriesSplit
from sklearn.preprocessing import scale

import fit
import host_cost
import predict
import series
from harness import (PROGRAM, Array, call, fresh, friedman, gaussian, options, pipeline_for, print_row, save, seconds,
                     study)

# The case, our seconds, the peer, and its seconds.
Timing = tuple[str, float, str, float]
KERNELS = ("rbf", "matern", "laplace", "polynomial", "linear", "mixed")


class DistanceRidge:
    """KernelRidge has no quick form of these kernels, so NumPy computes them."""

    def __init__(self, kernel: str) -> None:
        self.kernel, self.ridge = kernel, KernelRidge(kernel="precomputed")

    def gram(self, x: Array) -> Array:
        if self.kernel == "mixed":
            return gaussian(x, self.centres, 3) + (x @ self.centres.T + 1) ** 2
        reach = euclidean_distances(x, self.centres)
        return (1 + reach) * np.exp(-reach)

    def fit(self, x: Array, y: Array) -> "DistanceRidge":
        self.centres = x
        self.ridge.fit(self.gram(x), y)
        return self

    def predict(self, x: Array) -> Array:
        return self.ridge.predict(self.gram(x))


def peer_model(kernel: str) -> Any:
    if kernel in ("matern", "mixed"):
        return DistanceRidge(kernel)
    return Ridge() if kernel == "linear" else KernelRidge(kernel=kernel.replace("laplace", "laplacian"), degree=2)


def candidate_seconds(frame: pd.DataFrame, kernel: str, method: str) -> float:
    """Leave-one-out needs one inverse. Of equal folds, one is timed."""
    x, y = scale(frame.drop(columns="y")), frame.y.to_numpy()
    repeats = 3 if len(y) <= 1000 else 1
    if method == "loo":
        return seconds(lambda: np.linalg.inv(gaussian(x, x, 3) + np.eye(len(y))), repeats)
    # Our rolling folds hold out the later half of the rows, a tenth at a time.
    splitter = {"kfold": KFold(5), "holdout": ShuffleSplit(1, test_size=0.2, random_state=0),
                "rolling": TimeSeriesSplit(5, test_size=len(y) // 10)}[method]
    splits = list(splitter.split(x))
    timed = splits[:1] if method == "kfold" else splits
    return len(splits) / len(timed) * seconds(
        lambda: [peer_model(kernel).fit(x[train], y[train]).predict(x[held]) for train, held in timed], repeats)


def search_settings(kernel: str, method: str, evaluations: int) -> list[str]:
    """Like the peer, it scores every row. By default a long table is searched on a sample."""
    return ["data.test_fraction=0", f"search.kernel={kernel}", f"validation.method={method}",
            f"search.evaluations={evaluations}", "search.rows=[20000]"]


def time_search(rows: int, features: int, kernel: str = "rbf", method: str = "kfold", budget: int = 300,
                calibrate: bool = True) -> Timing:
    """Calibration scores further candidates, which the peer is spared and the count leaves out."""
    frame = friedman(rows, features)
    settings = [*search_settings(kernel, method, budget), f"validation.calibrate={str(calibrate).lower()}"]
    ours, out = study("run", pipeline_for(save(frame)), settings, 1 + (rows <= 1000))
    evaluations = len(pd.read_csv(out / "evaluations.csv"))
    return (f"{rows:,} × {features:,}, {kernel}, {method}, {evaluations} candidates"
            + ("" if calibrate else ", no calibration"), ours,
            "NumPy" if method == "loo" else "scikit-learn", evaluations * candidate_seconds(frame, kernel, method))


def runs() -> Iterator[Timing]:
    yield from (time_search(*size) for size in ((50, 1), (200, 1000), (1000, 1), (1000, 100)))
    yield from (time_search(1000, 8, kernel) for kernel in KERNELS)
    yield from (time_search(1000, 8, method=method) for method in ("loo", "holdout", "rolling"))
    for features, method in (8, "kfold"), (100, "kfold"), (8, "holdout"), (8, "rolling"):
        yield time_search(1000, features, method=method, calibrate=False)
    yield time_search(5000, 8, budget=40)
    yield from (time_search(rows, 8, "linear") for rows in (12_000, 20_000))


def fits() -> Iterator[Timing]:
    for rows, features in (50, 1), (100, 100), (500, 8):
        yield (f"{rows:,} × {features:,}", *fit.beside_peer(rows, features))


def comparisons() -> Iterator[Timing]:
    for rows in 100, 500:
        frame = friedman(rows, 8)
        ours, out = study("compare", pipeline_for(save(frame)), [
            'compare.optimizers=["gwo", "pso", "random"]', "compare.repeats=5", "search.evaluations=200"])
        evaluations = pd.read_csv(out / "runs.csv").evaluations.sum()
        yield (f"{rows} × 8, {evaluations:,} candidates", ours, "scikit-learn",
               evaluations * candidate_seconds(frame[:rows * 4 // 5], "rbf", "kfold"))


def backtests() -> Iterator[Timing]:
    for window, peer_steps in (50, 1000), (365, 300), (2000, 10):
        ours, theirs = series.time_backtest(window, 1000, peer_steps)
        yield f"window {window:,}, 1,000 steps", ours, "SciPy", theirs


def predictions() -> Iterator[Timing]:
    for kernel, centres, features in *((kernel, 800, 8) for kernel in KERNELS), ("rbf", 50, 1), ("rbf", 200, 1000):
        rows = min(100_000, 2_000_000 // features)
        train, table = friedman(centres, features), save(friedman(rows, features, seed=1).drop(columns="y"))
        model = study("run", pipeline_for(save(train)), search_settings(kernel, "kfold", 20))[1] / "model.json"
        peer = peer_model(kernel).fit(train.drop(columns="y").to_numpy(), train.y)
        ours = seconds(lambda: call("predict", model, table), 3)
        theirs = seconds(lambda: predict.with_pandas(peer, table))
        yield f"{rows:,} × {features:,}, {kernel}, {centres} centres", ours, "pandas, scikit-learn", theirs


def forecasts() -> Iterator[Timing]:
    for rows, steps in (200, 8760), (2000, 168), (2000, 8760):
        ours, in_memory, whole = series.time_forecast(rows, steps)
        yield f"{rows:,} rows, {steps:,} steps", ours, "NumPy", in_memory
        yield f"{rows:,} rows, {steps:,} steps", ours, "NumPy, as a whole process too", whole


def inspections() -> Iterator[Timing]:
    for rows, features in (50, 1), (20_000, 8), (1000, 1000):
        table = save(friedman(rows, features))
        yield (f"{rows:,} × {features:,}", seconds(lambda: call("inspect", table), 3), "pandas",
               seconds(lambda: pd.read_csv(table).agg(["mean", "min", "max", "count"]), 2))


def benches() -> Iterator[Timing]:
    """The peer minimizes a sphere, which costs less than any of the test functions."""
    functions, evaluations, repeats = 11, 5000, 10
    for dimensions in 10, 100:
        ours = seconds(lambda: call("plugin", "bench", "de", "--dimensions", dimensions, "--evaluations", evaluations,
                                    "--repeats", repeats))
        total = functions * evaluations * repeats
        yield (f"de, {dimensions} dimensions, {total:,} evaluations", ours, "SciPy",
               total * host_cost.scipy_nanoseconds(dimensions) / 1e9)


def cost(arguments: Iterable[object]) -> Array:
    """Seconds, and the peak of memory in MB."""
    peak, start = fresh(), time.perf_counter()
    subprocess.run(["/usr/bin/time", "-f", "%M", "-o", peak, PROGRAM, *map(str, arguments), "--quiet"], check=True,
                   stdout=subprocess.DEVNULL)
    return np.array([time.perf_counter() - start, int(peak.read_text()) / 1024])


def growth() -> None:
    def studying(command: str, file: Path, settings: Iterable[str] = ()) -> list[object]:
        return [command, file, "--out", fresh(), *options(settings)]

    def searching(rows: int, features: int) -> list[object]:
        return studying("run", pipeline_for(save(friedman(rows, features))), search_settings("rbf", "kfold", 40))

    model = predict.trained(friedman(800, 8))
    history, series_model = series.trained(series.two_seasons(2000))
    cases: list[tuple[str, int, int, Callable[[int], list[object]]]] = [
        ("`run`, rows", 500, 1000, lambda rows: searching(rows, 8)),
        ("`run`, features", 100, 10, lambda features: searching(500, features)),
        ("`fit`, rows", 2000, 100, lambda rows: studying("fit", save(friedman(rows, 8)))),
        ("`backtest`, window", 200, 100, lambda window: studying("backtest", *series.backtest_of(window, 1000))),
        ("`predict`, rows", 50_000, 10, lambda rows: ["predict", model, save(friedman(rows, 8).round(4))]),
        ("`forecast`, steps", 8760, 10, lambda steps: ["forecast", series_model, history, "--steps", steps]),
        ("`inspect`, rows", 50_000, 10, lambda rows: ["inspect", save(friedman(rows, 8).round(4))])]
    print_row(["Ten times", "From", "Seconds", "Time grows", "The arithmetic grows", "MB", "Memory grows"], header=True)
    for name, size, arithmetic, arguments in cases:
        usual, large = cost(arguments(size)), cost(arguments(10 * size))
        longer, larger = large / usual
        print_row([name, f"{size:,}", large[0], longer, arithmetic, f"{large[1]:.0f}", larger])


COMMANDS = {"run": runs, "fit": fits, "compare": comparisons, "backtest": backtests, "predict": predictions,
            "forecast": forecasts, "inspect": inspections, "bench": benches}


def main() -> None:
    names = [*COMMANDS, "growth"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(names)} (default: all)")
    parts = parser.parse_args().parts or names
    if unknown := set(parts) - set(names):
        parser.error(f"there is no part called {unknown.pop()}")
    warnings.simplefilter("ignore")
    commands = [part for part in parts if part in COMMANDS]
    if commands:
        print_row(["Command", "Case", "Seconds", "Peer", "Its seconds", "Ratio"], header=True)
    for command in commands:
        for case, ours, peer, theirs in COMMANDS[command]():
            print_row([f"`{command}`", case, ours, peer, theirs, theirs / ours])
    if "growth" in parts:
        print()
        growth()


if __name__ == "__main__":
    main()
