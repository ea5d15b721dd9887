"""Searches on a function."""
import threading
import weakref
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ._calls import Array, Settings, checked_count, setting_lines, warn
from ._native import core
from ._problems import Problem

Function: TypeAlias = Callable[..., Any]

_MESSAGES = {"evaluations": "The budget of evaluations is spent.",
             "generations": "The budget of generations is spent.",
             "patience": "The best value has stopped improving.",
             "seconds": "The time is up.",
             "converged": "The optimizer has converged.",
             "interrupted": "The search has not run to its end.",
             "nothing-to-search": "The bounds leave nothing to search."}


@dataclass(frozen=True, eq=False)
class Minimum:
    """The best point, with SciPy's names. For several objectives, x, fun and constraints have a row for each point of
    the Pareto front. `success` says that x is feasible; otherwise it is the point that broke the constraints least."""
    x: Array
    fun: Any
    constraints: Array
    success: bool
    nfev: int
    message: str

    def __getitem__(self, name: str) -> Any:
        return vars(self)[name]

    def to_frame(self) -> Any:
        """A pandas frame with the columns x1.., f1.. and g1.."""
        import pandas as pd
        parts = {"x": self.x, "f": self.fun, "g": self.constraints}
        return pd.DataFrame({f"{letter}{number}": column for letter, part in parts.items()
                             for number, column in enumerate(np.atleast_2d(part).T, 1)})


class _Space:
    """The box, and how many values a point has."""

    def __init__(self, bounds: Any, integrality: ArrayLike | None, x0: ArrayLike | None, objectives: int) -> None:
        pairs = np.column_stack([bounds.lb, bounds.ub]) if hasattr(bounds, "lb") else np.asarray(bounds, dtype=float)
        if pairs.ndim != 2 or pairs.shape[1] != 2:
            raise ValueError("bounds must have a pair (low, high) for each coordinate, such as [(0, 1), (-5, 5)]")
        self.lower, self.upper = pairs.T
        whole = np.asarray(False if integrality is None else integrality, dtype=bool)
        if whole.ndim > 1 or whole.size not in (1, len(pairs)):
            raise ValueError(f"integrality has {whole.size} values for {len(pairs)} coordinates")
        self.whole = np.broadcast_to(whole, len(pairs))
        self.start = np.asarray([] if x0 is None else x0, dtype=float).ravel()
        self.objectives, self.constraints = checked_count("objectives", objectives, 1), 0

    def some_point(self) -> Array:
        """A point at which to count the constraints. It avoids the middle, which is often 0 and a singularity."""
        point = self.lower + 0.618 * (self.upper - self.lower)
        return np.where(self.whole, np.clip(np.round(point), np.ceil(self.lower), np.floor(self.upper)), point)

    def task(self, optimizer: str | Function | None, evaluations: int | None, seed: int | None,
             settings: Settings | None) -> core.Task:
        lines = setting_lines(settings,
                              {"seed": seed, "search.optimizer": optimizer, "search.evaluations": evaluations})
        return core.Task(self.lower.tolist(), self.upper.tolist(), self.whole.tolist(), self.start.tolist(),
                         self.objectives, self.constraints, lines)

    def minimum(self, found: "core.Found") -> Minimum:
        points, values, constraints, feasible, evaluations, stopped_by = found
        count = len(values) // self.objectives
        message = _MESSAGES[stopped_by] + ("" if feasible else " No feasible point was found.")
        if self.objectives > 1:
            return Minimum(points.reshape(count, len(self.lower)), values.reshape(count, self.objectives),
                           constraints.reshape(count, self.constraints), feasible, evaluations, message)
        if count == 0:
            points, values = np.full(len(self.lower), np.nan), np.array([np.inf])
        return Minimum(points, float(values[0]), constraints, feasible, evaluations, message)


def _violations(constraint: Any, x: Array) -> Array:
    """Values that are at most 0 where it holds: a row for each, if x has a column for each point."""
    def rows(values: Any) -> Array:
        if values is None:
            raise TypeError("a constraint returned None, and not numbers")
        return np.atleast_1d(np.asarray(values, dtype=float)) if x.ndim == 1 else np.atleast_2d(values)

    if isinstance(constraint, (list, tuple)):
        return np.concatenate([_violations(each, x) for each in constraint])
    if callable(constraint):
        return rows(constraint(x))
    if isinstance(constraint, Mapping):
        values = rows(constraint["fun"](x, *constraint.get("args", ())))
        limits = 0, {"ineq": np.inf, "eq": 0}[constraint["type"]]
    elif not hasattr(constraint, "lb"):
        raise ValueError(f"a constraint must be a function or one of SciPy's constraints, and not {constraint!r}")
    else:
        values = rows(constraint.A @ x if hasattr(constraint, "A") else constraint.fun(x))
        limits = constraint.lb, constraint.ub
    low, high = (np.broadcast_to(limit, len(values)) for limit in limits)
    if np.any(low == high):
        raise ValueError("a search hardly ever meets an equality. Allow it a tolerance, as in abs(h(x)) - 1e-4.")
    return np.concatenate([(low - values.T).T[np.isfinite(low)], (values.T - high).T[np.isfinite(high)]])


def _with_arguments(fun: Function, args: Sequence[Any], x: Array) -> Any:
    return fun(x, *args)


def _score_columns(fun: Function, constraints: Function | None, space: _Space, points: Array) -> Array:
    parts = []
    for function, count in ((fun, space.objectives), (constraints, space.constraints)):
        if function is None:
            continue
        values = np.atleast_2d(function(points.T.copy()))
        if values.shape != (count, len(points)):
            raise ValueError(f"a vectorized function is given a column for each point. For {len(points)} of them it "
                             f"must return the shape {(count, len(points))}, but returned {values.shape}.")
        parts.append(values)
    return np.vstack(parts).T


def _goes_on(callback: Callable[[Minimum], Any], space: _Space, found: "core.Found") -> bool:
    try:
        return not callback(space.minimum(found))
    except StopIteration:
        return False


def minimize(fun: Function, bounds: Any = None, *, args: Sequence[Any] = (), optimizer: str | Function | None = None,
             evaluations: int | None = None, seed: int | None = None, integrality: ArrayLike | None = None,
             constraints: Any = None, objectives: int = 1, vectorized: bool = False, x0: ArrayLike | None = None,
             callback: Callable[[Minimum], Any] | None = None, settings: Settings | None = None) -> Minimum:
    """Finds the lowest fun(x, *args) within the bounds. NaN marks a point at which it fails.

    bounds        (low, high) for each coordinate, or SciPy's Bounds; a `Problem` has its own
    optimizer     a name, or names joined by +; by default "gwo+nelder-mead", or "nsga2" for several objectives
    seed          by default 0, so a call repeats
    integrality   which coordinates are whole numbers
    constraints   a function whose values must be at most 0, one of SciPy's constraints, or a list of those;
                  they are called once more than fun, to count their values
    objectives    how many values fun returns
    vectorized    whether fun and the constraints take a column for each of many points, as in SciPy
    x0            a point that is scored first, and from which the search begins
    callback      is given the result so far after each batch; returning True or raising StopIteration ends the search
    settings      other pipeline keys, such as {"search.seconds": 60, "optimizer.de.population": 50}
    """
    function = fun
    if len(args) > 0:
        function = partial(_with_arguments, fun, args)
    has_constraints = constraints is not None and not (isinstance(constraints, (list, tuple)) and not constraints)
    if isinstance(fun, Problem):
        bounds = fun.bounds if bounds is None else bounds
        integrality = fun.integrality if integrality is None else integrality
        objectives = fun.objectives
        if has_constraints:
            constraints = [fun.constraints, constraints]
    space = _Space(bounds, integrality, x0, objectives)
    violations = partial(_violations, constraints) if has_constraints else None
    if violations is not None:
        space.constraints = len(violations(space.some_point()[:, None] if vectorized else space.some_point()))
    if isinstance(fun, Problem) and violations is None:
        function, vectorized, space.constraints = fun._native.evaluate, True, fun.constraint_count
    elif vectorized:
        function = partial(_score_columns, function, violations, space)
    watch = None if callback is None else partial(_goes_on, callback, space)
    task = space.task(optimizer, evaluations, seed, settings)
    found = space.minimum(core.minimize(task, function, violations, vectorized, watch))
    if not found.success:
        warn([found.message])
    return found


class Minimizer:
    """The search that `minimize` makes, for points that are scored elsewhere.

        while not minimizer.done:
            minimizer.tell([measure(x) for x in minimizer.ask()])

    `constraints` is their number. A pickle carries the search on, by telling a new one the same values.
    """

    def __init__(self, bounds: Any, *, optimizer: str | Function | None = None, evaluations: int | None = None,
                 seed: int | None = None, integrality: ArrayLike | None = None, constraints: int = 0,
                 objectives: int = 1, x0: ArrayLike | None = None, settings: Settings | None = None) -> None:
        self._space = _Space(bounds, integrality, x0, objectives)
        self._space.constraints = checked_count("constraints", constraints, 0)
        self._arguments = optimizer, evaluations, seed, settings
        self._begin()

    def _begin(self) -> None:
        self._told: list[Array] = []
        self._lock = threading.RLock()
        self._native = [core.Minimizer(self._space.task(*self._arguments))]
        # The search's thread has to end while the interpreter can still run a Python optimizer's last step.
        weakref.finalize(self, self._native.clear)

    def __getstate__(self) -> tuple[Any, ...]:
        return self._space, self._arguments, self._told

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._space, self._arguments, told = state
        self._begin()
        for values in told:
            self._native[0].tell(values)
            self._told.append(values)

    @property
    def done(self) -> bool:
        return len(self.ask()) == 0

    def ask(self) -> Array:
        """A row for each point that waits for its values. Until `tell`, they stay the same."""
        with self._lock:
            return self._native[0].ask().reshape(-1, len(self._space.lower))

    def tell(self, values: ArrayLike, constraints: ArrayLike | None = None) -> None:
        """Takes a value for each of those points, or a row of several."""
        with self._lock:
            count, parts = len(self.ask()), []
            if count == 0:
                raise ValueError("the search has ended, so no point waits for values")
            for name, given, width in (("values", values, self._space.objectives),
                                       ("constraints", constraints, self._space.constraints)):
                part = np.empty((count, 0)) if given is None else np.asarray(given, dtype=float)
                if part.shape != (count, width) and not (width == 1 and part.shape == (count,)):
                    raise ValueError(f"the {name} must have the shape {(count, width)}, and have {part.shape}")
                parts.append(part)
            told = np.column_stack(parts)
            self._native[0].tell(told)
            self._told.append(told)

    def result(self) -> Minimum:
        """The best so far."""
        with self._lock:
            return self._space.minimum(self._native[0].result())
