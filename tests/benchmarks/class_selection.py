"""Feature selection for classes beside pymoo's NSGA-II around scikit-learn's k-NN and SVC, on the same rows and folds.

Usage: class_selection.py [TABLE.csv...] [--evaluations N]

A table holds numbers, with the class last. A third of its rows are held out.

A front is judged by its hypervolume: the share that it dominates of the box from no error and no features to the
majority's error and every feature. It is taken once of the errors that the search saw, and once of the held-out rows'.
"Chosen" is the peer's subset with the lowest error in its search, and flockfit's starred one. "To reach" is the time of
the smallest budget at which flockfit's search has the peer's hypervolume. Times are processor seconds.
"""
import argparse
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.indicators.hv import HV
from pymoo.operators.crossover.pntx import TwoPointCrossover
from pymoo.operators.mutation.bitflip import BitflipMutation
from pymoo.operators.sampling.rnd import BinaryRandomSampling
from pymoo.optimize import minimize
from pymoo.problems.functional import FunctionalProblem
from sklearn.datasets import load_breast_cancer
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

import harness
from harness import Array
from selection import select

PEERS = {"k-NN": KNeighborsClassifier, "SVC": SVC}
BUDGETS = (25, 50, 100, 200, 400, 800, 1600)


def generated_tables() -> dict[str, pd.DataFrame]:
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(450, 40))).add_prefix("x")
    frame["kind"] = np.select([frame.x0 > 0.5, frame.x1 * frame.x2 > 0], ["a", "b"], "c")
    return {"breast cancer": load_breast_cancer(as_frame=True).frame, "3 of 40": frame}


def run_peer(classifier: Any, frame: pd.DataFrame, rows: pd.DataFrame, evaluations: int) -> tuple[float, pd.DataFrame]:
    """`rows` is flockfit's predictions.csv, which names each row's part and fold."""
    ordered = frame.iloc[rows.row - 1]
    x, y = ordered.iloc[:, :-1].to_numpy(float), pd.factorize(ordered.iloc[:, -1])[0]
    train = (rows.part == "train").to_numpy()

    def split(fit: Any, held: Any) -> tuple[Array, Array, Array, Array]:
        spread = x[fit].std(axis=0)
        scaled = (x - x[fit].mean(axis=0)) / np.where(spread > 0, spread, 1)
        return scaled[fit], y[fit], scaled[held], y[held]

    def error(kept: Any, parts: list[tuple[Array, Array, Array, Array]]) -> float:
        if not kept.any():
            return 1
        return float(np.mean([np.mean(classifier().fit(a[:, kept], b).predict(c[:, kept]) != d)
                              for a, b, c, d in parts]))

    folds = [split(train & (rows.fold != k), train & (rows.fold == k)) for k in rows.fold[train].unique()]
    problem = FunctionalProblem(x.shape[1], [lambda kept: error(kept, folds), lambda kept: max(1, kept.sum())],
                                xl=0, xu=1)
    search = NSGA2(pop_size=30, sampling=BinaryRandomSampling(), crossover=TwoPointCrossover(),
                   mutation=BitflipMutation())
    start = time.process_time()
    with threadpool_limits(1):
        found = minimize(problem, search, ("n_eval", evaluations), seed=0)
    seconds = time.process_time() - start
    front = pd.DataFrame(found.F, columns=["score", "feature_count"])
    front["test_error"] = [error(kept, [split(train, ~train)]) for kept in found.X]
    return seconds, front.assign(chosen=front.index == front.score.idxmin())


def compare(name: str, frame: pd.DataFrame, evaluations: int) -> None:
    table = harness.save(frame)
    settings = ['search.objectives=["error", "feature-count"]', "data.task=classification", "data.test_fraction=0.333",
                "data.ordered=false", f"data.target={frame.columns[-1]}"]
    corner = [1 - frame.iloc[:, -1].value_counts(normalize=True).max(), frame.shape[1] - 1]

    def volume(front: pd.DataFrame, errors: str) -> float:
        return float(HV(ref_point=np.ones(2))(front[[errors, "feature_count"]].to_numpy(float) / corner))

    def print_front(method: str, seconds: float, front: pd.DataFrame, *rest: object) -> None:
        chosen = front[front.chosen == 1].iloc[0]
        harness.print_row([name, method, seconds, volume(front, "score"), volume(front, "test_error"),
                           int(chosen.feature_count), f"{chosen.test_error:.1%}", *rest])

    seconds, out = select(table, evaluations, *settings, "validation.calibrate=true")
    print_front("flockfit", seconds, pd.read_csv(out / "front.csv"), "", "", "")
    for label, classifier in PEERS.items():
        peer_seconds, peer = run_peer(classifier, frame, pd.read_csv(out / "predictions.csv"), evaluations)
        reached: list[object] = ["never"] * 3
        for budget in BUDGETS:
            seconds, short = select(table, budget, *settings)
            front = pd.read_csv(short / "front.csv")
            if volume(front, "score") >= volume(peer, "score"):
                reached = [seconds, round(peer_seconds / seconds), volume(front, "test_error")]
                break
        print_front(f"NSGA-II, {label}", peer_seconds, peer, *reached)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", type=Path)
    parser.add_argument("--evaluations", type=int, default=3000, help="for each search")
    arguments = parser.parse_args()
    harness.print_row(["Table", "Method", "s", "Hypervolume", "Held out", "Chosen: features", "Held-out error",
                       "To reach: s", "Ratio", "Held out then"], header=True)
    for name, frame in {**{path.stem: pd.read_csv(path) for path in arguments.tables}, **generated_tables()}.items():
        compare(name, frame, arguments.evaluations)


if __name__ == "__main__":
    main()
