"""Times a whole search against NumPy and scikit-learn, which score a sample of the same candidates on the same folds.

    scoring.py [TABLE.csv...]     the last column is the target; default: generated tables
    scoring.py --sweep            milliseconds a candidate for each kernel, validation method and size
"""
import argparse
from pathlib import Path
from typing import Callable

import numpy as np
import pandas as pd
from sklearn.kernel_ridge import KernelRidge

from harness import Array, friedman, gaussian, pipeline_for, print_row, save, seconds, study

Peer = Callable[[Array, Array, Array, float, float], Array]


def with_numpy(x: Array, y: Array, new: Array, gamma: float, sigma: float) -> Array:
    system = gaussian(x, x, sigma)
    system[np.diag_indices(len(y))] += 1 / gamma
    ones, targets = np.linalg.solve(system, np.c_[np.ones(len(y)), y]).T
    bias = targets.sum() / ones.sum()
    return gaussian(new, x, sigma) @ (targets - bias * ones) + bias


def with_scikit_learn(x: Array, y: Array, new: Array, gamma: float, sigma: float) -> Array:
    """The nearest model that it has, which lacks the bias."""
    return KernelRidge(kernel="rbf", alpha=1 / gamma, gamma=0.5 / sigma ** 2).fit(x, y).predict(new)


def score(peer: Peer, table: Array, folds: Array, gamma: float, sigma: float) -> float:
    x, y = table[:, :-1], table[:, -1]
    errors = []
    for held in (folds == fold for fold in np.unique(folds)):
        scaled = (x - x[~held].mean(0)) / x[~held].std(0)
        errors.append(np.mean((peer(scaled[~held], y[~held], scaled[held], gamma, sigma) - y[held]) ** 2))
    return float(np.mean(errors))


def race(name: str, frame: pd.DataFrame) -> None:
    evaluations = 1500 if len(frame) < 500 else 1000 if len(frame) < 1200 else 500
    ours, out = study("run", pipeline_for(save(frame)), repeats=2, settings=[
        "data.test_fraction=0", "search.optimizer=pso", f"search.evaluations={evaluations}",
        "parameters.gamma=[1e-3, 1e6]", "parameters.sigma=[1e-2, 1e3]"])
    tried = pd.read_csv(out / "evaluations.csv", float_precision="round_trip")
    sample = tried[::evaluations // 15]
    folds = pd.read_csv(out / "predictions.csv").sort_values("row").fold.to_numpy()
    table = frame.to_numpy(float)
    scores = {}

    def time_each(peer: Peer) -> float:
        def work() -> None:
            scores[peer] = [score(peer, table, folds, row.gamma, row.sigma) for row in sample.itertuples()]
        return 1e3 * seconds(work) / len(sample)

    numpy, scikit_learn, each = time_each(with_numpy), time_each(with_scikit_learn), 1e3 * ours / len(tried)
    print_row([name, f"{len(frame)} × {frame.shape[1] - 1}", each, numpy, scikit_learn, min(numpy, scikit_learn) / each,
               f"{np.abs(sample.score / scores[with_numpy] - 1).max():.0e}"])


def sweep() -> None:
    sizes = [(50, 1), (200, 8), (200, 1000), (1000, 1), (1000, 8), (1000, 100), (3000, 8)]
    print_row(["Kernel", "Validation", *(f"{rows} × {columns}" for rows, columns in sizes)], header=True)
    files = [pipeline_for(save(friedman(*size))) for size in sizes]
    cases = [("rbf", method) for method in ("kfold", "loo", "holdout", "rolling")]
    for kernel, method in cases + [(kernel, "kfold") for kernel in ("matern", "laplace", "polynomial", "linear")]:
        cells = []
        for (rows, _), file in zip(sizes, files):
            budget = max(20, 60_000 // rows)
            elapsed, out = study("run", file, [
                "data.test_fraction=0", "search.optimizer=pso", f"search.kernel={kernel}",
                f"search.evaluations={budget}", f"validation.method={method}"])
            cells.append(1e3 * elapsed / len(pd.read_csv(out / "evaluations.csv")))
        print_row([kernel, method, *cells])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tables", nargs="*", type=Path)
    parser.add_argument("--sweep", action="store_true")
    arguments = parser.parse_args()
    if arguments.sweep:
        return sweep()
    print_row(["Table", "Size", "flockfit, ms", "NumPy", "scikit-learn", "Ratio", "Largest difference"], header=True)
    tables = [(path.stem, pd.read_csv(path)) for path in arguments.tables]
    for name, frame in tables or [("Friedman", friedman(rows, 10, seed=3)) for rows in (250, 800, 1600)]:
        race(name, frame)


if __name__ == "__main__":
    main()
