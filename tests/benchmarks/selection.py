"""Feature selection beside pymoo's NSGA-II with scikit-learn's KernelRidge, on the same rows and folds.

Usage: selection.py [TABLE.csv...] [--keep-peer DIR] [--optimizers NAME...]

A table holds numbers, with the target last.

A front is judged by its hypervolume: the share that it dominates of the box from no error and no features to the
target's variance and every feature. Times are processor seconds, of all threads together.
"""
import argparse
import json
import resource
import time
from pathlib import Path
from typing import Any, Optional

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.indicators.hv import HV
from pymoo.optimize import minimize
from pymoo.problems.functional import FunctionalProblem
from sklearn.kernel_ridge import KernelRidge
from threadpoolctl import threadpool_limits

import harness
from harness import Array

EVALUATIONS = 3000
BUDGETS = (50, 100, 200, 400, 800, 1500, EVALUATIONS)


def spectrum(rows: int = 120, columns: int = 700, seed: int = 0) -> pd.DataFrame:
    """Mixtures of eight substances with overlapping bands, on a sloping baseline. y is the amount of the first."""
    random = np.random.default_rng(seed)
    grid = np.linspace(0, 1, columns)
    centres, widths = random.random((8, 4, 1)), random.uniform(0.02, 0.1, (8, 4, 1))
    bands = np.exp(-0.5 * ((grid - centres) / widths) ** 2).sum(axis=1)
    amounts = random.random((rows, 8))
    baseline = random.normal(0, 0.2, (rows, 1)) + random.normal(0, 0.2, (rows, 1)) * grid
    x = np.log1p(amounts @ bands) + baseline + random.normal(0, 0.005, (rows, columns))
    return pd.DataFrame(x).add_prefix("nm").assign(y=amounts[:, 0] + random.normal(0, 0.01, rows))


def generated_tables() -> dict[str, pd.DataFrame]:
    tables = {f"friedman-{features}": harness.friedman(400, features) for features in (30, 100, 1000)}
    return {**tables, "spectrum": spectrum()}


def select(table: Path, evaluations: int, *settings: str) -> tuple[float, Path]:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    _, out = harness.study("run", harness.pipeline_for(table), [
        'search.encodings=["log-parameter", "feature-weight"]', 'search.objectives=["mse", "feature-count"]',
        f"search.evaluations={evaluations}", "validation.calibrate=false", *settings])
    return used() - before, out


def run_peer(x: Array, y: Array, folds: Array) -> dict[str, Any]:
    """A point is a weight for each feature, then the ridge and the kernel's coefficient, both as powers of ten."""
    parts = []
    for fold in np.unique(folds):
        train = folds != fold
        spread = x[train].std(axis=0)
        scaled = (x - x[train].mean(axis=0)) / np.where(spread > 0, spread, 1)
        centred = y - y[train].mean()
        parts.append((scaled[train], centred[train], scaled[~train], centred[~train]))

    def kept(point: Array) -> NDArray[np.intp]:
        return np.flatnonzero(point[:-2] >= min(0.5, point[:-2].max()))

    def error(point: Array) -> float:
        columns = kept(point)
        model = KernelRidge(kernel="rbf", alpha=10 ** point[-2], gamma=10 ** point[-1] / len(columns))
        return float(np.mean([np.mean((model.fit(a[:, columns], b).predict(c[:, columns]) - d) ** 2)
                              for a, b, c, d in parts]))

    features = x.shape[1]
    problem = FunctionalProblem(features + 2, [error, lambda point: len(kept(point))],
                                xl=np.r_[np.zeros(features), -6, -4], xu=np.r_[np.ones(features), 3, 1])
    start = time.process_time()
    with threadpool_limits(1):  # On systems this small, more threads only add to its time.
        front = minimize(problem, NSGA2(pop_size=50), ("n_eval", EVALUATIONS), seed=0).F
    return {"seconds": time.process_time() - start, "front": front.tolist()}


def compare(name: str, frame: pd.DataFrame, kept_results: Optional[Path]) -> None:
    table = harness.save(frame)
    train = pd.read_csv(select(table, 1)[1] / "predictions.csv").query("part == 'train'")
    cells = frame.to_numpy(float)[train.row.to_numpy() - 1]
    x, y = cells[:, :-1], cells[:, -1]
    saved = kept_results / f"{name}.json" if kept_results else harness.fresh()
    if not saved.exists():
        saved.write_text(json.dumps(run_peer(x, y, train.fold.to_numpy(float))))
    peer = json.loads(saved.read_text())

    def volume(front: Array) -> float:
        return float(HV(ref_point=np.ones(2))(front / [y.var(), x.shape[1]]))

    target = volume(np.array(peer["front"]))
    runs = []
    for budget in BUDGETS:
        seconds, out = select(table, budget)
        runs.append((budget, seconds, volume(pd.read_csv(out / "front.csv")[["score", "feature_count"]].to_numpy())))
    reached = [[budget, seconds, round(peer["seconds"] / seconds)] for budget, seconds, hv in runs if hv >= target]
    harness.print_row([name, f"{len(frame)} x {x.shape[1]}", f"{target:.4f}", peer["seconds"],
                       *(reached[0] if reached else ["never"] * 3), f"{runs[-1][2]:.4f}", runs[-1][1]])


def rank_optimizers(name: str, frame: pd.DataFrame, optimizers: list[str], evaluations: int) -> None:
    """How far each one's error is above the best that any found, over subsets of up to 1 to 12 features and 5 seeds."""
    table = harness.save(frame)

    def errors(optimizer: str, seed: int) -> list[float]:
        _, out = select(table, evaluations, f"search.optimizer={optimizer}", f"seed={seed}")
        front = pd.read_csv(out / "front.csv")
        return [front.score[front.feature_count <= size].min() for size in range(1, 13)]

    found = np.log([[errors(optimizer, seed) for seed in range(5)] for optimizer in optimizers])
    excess = np.expm1(np.mean(found - found.min(axis=0), axis=(1, 2)))
    harness.print_row([name, *(f"{share:.1%}" for share in excess)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", type=Path)
    parser.add_argument("--keep-peer", type=Path, help="a folder that keeps the peer's results for the next time")
    parser.add_argument("--optimizers", nargs="+", help="compare these with each other, and not with the peer")
    parser.add_argument("--evaluations", type=int, default=1000, help="for --optimizers")
    arguments = parser.parse_args()
    tables = {**{path.stem: pd.read_csv(path) for path in arguments.tables}, **generated_tables()}
    if arguments.optimizers:
        harness.print_row(["Table", *arguments.optimizers], header=True)
        for name, frame in tables.items():
            rank_optimizers(name, frame, arguments.optimizers, arguments.evaluations)
        return
    if arguments.keep_peer:
        arguments.keep_peer.mkdir(parents=True, exist_ok=True)
    harness.print_row(["Table", "Size", "Peer: hypervolume", "Peer: s", "Evaluations to reach it", "s", "Ratio",
                       "Hypervolume at 3,000", "s"], header=True)
    for name, frame in tables.items():
        compare(name, frame, arguments.keep_peer)


if __name__ == "__main__":
    main()
