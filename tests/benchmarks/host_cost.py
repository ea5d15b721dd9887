"""What an evaluation costs on a problem so cheap that all the rest counts, beside SciPy's differential evolution.

The time is that of a whole `compare` on one thread, divided by its evaluations. So it holds the optimizer and the
problem too, and the host alone costs less.
"""
import numpy as np
from scipy.optimize import differential_evolution

from harness import call, fresh, print_row, seconds

EVALUATIONS = 100_000
REPEATS = 10


def flockfit_nanoseconds(optimizer: str, dimensions: int, threads: int) -> float:
    file, out = fresh(".toml"), fresh()
    file.write_text(f"""
        [problem]
        name = "sphere"
        dimensions = {dimensions}
        [problem.sphere]
        rotate = false
        [search]
        optimizer = "{optimizer}"
        evaluations = {EVALUATIONS}
        [compare]
        repeats = {REPEATS}""")
    whole = seconds(lambda: call("compare", file, "--out", out, "--force", "--threads", threads), 3)
    return whole / (EVALUATIONS * REPEATS) * 1e9


def scipy_nanoseconds(dimensions: int) -> float:
    """Vectorized, with the same strategy and population."""
    generations = 200

    def search() -> None:
        start = np.random.default_rng(0).uniform(-100, 100, (20, dimensions))
        result = differential_evolution(lambda x: ((x - 30) ** 2).sum(axis=0), [(-100, 100)] * dimensions,
                                        strategy="rand1bin", maxiter=generations, init=start, tol=0, atol=-1,
                                        polish=False, seed=0, vectorized=True, updating="deferred")
        assert result.nit == generations

    return seconds(search, 3) / (20 * (generations + 1)) * 1e9


def main() -> None:
    optimizers = ["random", "de", "pso", "gwo", "nelder-mead"]
    print_row(["Dimensions", *optimizers, "de, two threads", "SciPy's de"], header=True)
    for dimensions in (2, 10):
        times = [flockfit_nanoseconds(optimizer, dimensions, 1) for optimizer in optimizers]
        times += [flockfit_nanoseconds("de", dimensions, 2), scipy_nanoseconds(dimensions)]
        print_row([dimensions, *(f"{time:,.0f} ns" for time in times)])


if __name__ == "__main__":
    main()
