"""The Python package beside SciPy, pygmo (if it is installed) and KernelRidge, in processor time on one thread."""
import importlib.util
import os
import subprocess
import sys
import time
from typing import Any, Callable

from scipy.optimize import differential_evolution
from sklearn.kernel_ridge import KernelRidge
from threadpoolctl import threadpool_limits

from harness import PROGRAM, friedman, print_row

PACKAGE = str(PROGRAM.parents[1] / "python")
BOX = [(-5.0, 5.0)] * 30


def processor_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


class FirstCoordinate:
    def fitness(self, x: Any) -> list[float]:
        return [x[0]]

    def get_bounds(self) -> tuple[Any, ...]:
        return tuple(zip(*BOX))


def evaluation(flockfit: Any) -> None:
    """Differential evolution with 30 members, on a function that costs next to nothing."""
    ours = processor_seconds(lambda: flockfit.minimize(lambda x: x[0], BOX, optimizer="de", evaluations=60_000)) / 6e4
    scipy = processor_seconds(
        lambda: differential_evolution(lambda x: x[0], BOX, maxiter=99, popsize=1, tol=-1, polish=False)) / 3000
    print_row(["An evaluation, beside SciPy", ours * 1e6, scipy / ours])
    if importlib.util.find_spec("pygmo"):
        import pygmo
        algorithm = pygmo.algorithm(pygmo.de(gen=1999, ftol=0, xtol=0))
        theirs = processor_seconds(lambda: algorithm.evolve(pygmo.population(FirstCoordinate(), 30))) / 60_000
        print_row(["An evaluation, beside pygmo", ours * 1e6, theirs / ours])


def prediction(flockfit: Any, features: int) -> None:
    train, new = friedman(800, features).to_numpy(), friedman(50_000, features, seed=1).to_numpy()[:, :-1].copy()
    models = [model.fit(train[:, :-1], train[:, -1])
              for model in (flockfit.LSSVR(kernel="rbf", n_jobs=1), KernelRidge(kernel="rbf"))]
    for name, rows, calls in (("50,000 rows", new, 1), ("One row", new[:1], 1000)):
        ours, theirs = (processor_seconds(lambda: [model.predict(rows) for _ in range(calls)]) / calls
                        for model in models)
        print_row([f"{name} of {features} features, beside KernelRidge", ours * 1e6, theirs / ours])


def ensemble(flockfit: Any) -> None:
    train, new = friedman(800, 8).to_numpy(), friedman(50_000, 8, seed=1).to_numpy()[:, :-1].copy()
    model = flockfit.LSSVR(n_jobs=1).fit(train[:, :-1], train[:, -1])
    for name, rows, calls in (("50,000 rows", new, 1), ("One row", new[:1], 1000)):
        ours = processor_seconds(lambda: [model.predict(rows) for _ in range(calls)]) / calls
        print_row([f"{name} of 8 features, by the default ensemble", ours * 1e6, ""])


def import_time() -> None:
    script = ("import numpy, time; start = time.process_time(); from flockfit import minimize, run;"
              "print(time.process_time() - start)")
    times = [float(subprocess.check_output([sys.executable, "-c", script], env={**os.environ, "PYTHONPATH": PACKAGE}))
             for _ in range(3)]
    print_row(["Importing minimize and run, after NumPy", min(times) * 1e6, ""])


if __name__ == "__main__":
    sys.path.insert(0, PACKAGE)
    package = importlib.import_module("flockfit")
    print_row(["Job", "Microseconds", "Times as fast"], header=True)
    with threadpool_limits(1):
        evaluation(package)
        for width in (8, 50):
            prediction(package, width)
        ensemble(package)
    import_time()
