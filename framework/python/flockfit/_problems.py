"""The problem plugins, as functions."""
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._calls import Array, setting_lines, warn
from ._native import core


class Problem:
    """A problem plugin, such as Problem("rastrigin", 10) or Problem("engineering", function="spring").

    Call it with a point, or with a column for each of several. `minimize` takes its bounds, integers and constraints
    from it. `seed` determines any shifts and rotations, and `options` are the plugin's.
    """

    def __init__(self, name: str, dimensions: int | None = None, *, seed: int = 0, **options: Any) -> None:
        self._copy = partial(Problem, name, dimensions, seed=seed, **options)
        self._native = core.Problem(setting_lines(
            {"seed": seed, "problem.name": name, "problem.dimensions": dimensions, f"problem.{name}": options or None}))
        facts = self._native.describe()
        warn(facts["warnings"])
        self.bounds: Array = np.column_stack([facts["lower"], facts["upper"]])
        self.integrality = np.array(facts["whole"])
        self.objectives: int = facts["objectives"]
        self.constraint_count: int = facts["constraints"]
        self.optimum: float | None = facts["optimum"]

    def __reduce__(self) -> tuple[Any, ...]:
        return self._copy, ()

    def __call__(self, x: ArrayLike) -> Any:
        values = self._values(x)
        return values[0] if self.objectives == 1 else values[:self.objectives]

    def constraints(self, x: ArrayLike) -> Array:
        """Each holds where it is at most 0."""
        return self._values(x)[self.objectives:]

    def _values(self, x: ArrayLike) -> Array:
        points = np.asarray(x, dtype=float)
        return self._native.evaluate(points[None])[0] if points.ndim == 1 else self._native.evaluate(points.T).T
