"""Optimizers that are written as generators."""
import hashlib
import inspect
from collections.abc import Callable, Generator
from functools import partial
from types import CodeType
from typing import Any, TypeAlias, TypeVar, overload

import numpy as np

from ._calls import Array
from ._native import core

Algorithm: TypeAlias = Callable[..., Generator[Any, Any, Any]]
AlgorithmT = TypeVar("AlgorithmT", bound=Algorithm)

_defined: dict[str, Algorithm] = {}


class Search:
    """What an optimizer works with.

    lower, upper, integrality    the box
    random                       a NumPy generator; the seed repeats a run if all random numbers come from it
    objectives, evaluations      how many there are; evaluations is 0 if the budget is in generations
    guess                        where a local search should begin: the best point of any stage before
    points                       the last batch as it was scored: inside the box, and perhaps with a migrant
    """

    def __init__(self, native: core.Search) -> None:
        self._native = native
        facts = native.describe()
        self.lower: Array = facts["lower"]
        self.upper: Array = facts["upper"]
        self.integrality = np.array(facts["whole"])
        self.random = np.random.default_rng(facts["seed"])
        self.objectives: int = facts["objectives"]
        self.evaluations: int = facts["evaluations"]
        self.guess: Array = facts["guess"]
        self.points: Array = np.empty((0, len(self.lower)))

    @property
    def progress(self) -> float:
        """The share of the budget that is spent."""
        return self._native.progress()

    @property
    def best(self) -> tuple[Array, float]:
        """The best point that this optimizer has had scored, and its score."""
        return self._native.best()

    def first_population(self, size: int) -> Array:
        """The points that earlier stages handed on, filled up with random ones."""
        return self._native.first_population(size)


class _Steps:
    """One run of an algorithm. It is called with the last batch and its scores, and returns the next batch."""

    def __init__(self, algorithm: Algorithm, pareto: bool, native: core.Search, options: dict[str, Any]) -> None:
        self.search = Search(native)
        self.generator = algorithm(self.search, **options)
        self.name, self.pareto = algorithm.__name__, pareto
        self.shape: tuple[int, ...] | None = None

    def __call__(self, points: Array, scores: Array) -> Array | None:
        told = None
        if self.shape is not None:
            self.search.points = points.reshape(self.shape)
            told = scores.reshape(self.shape[:-1] + ((self.search.objectives,) if self.pareto else ()))[()]
        try:
            batch = np.asarray(self.generator.send(told), dtype=float)
        except StopIteration:
            return None
        dimensions = len(self.search.lower)
        if batch.ndim not in (1, 2) or batch.shape[-1] != dimensions or batch.size == 0:
            raise ValueError(f"{self.name} yielded an array of shape {batch.shape}. Yield one point of {dimensions} "
                             f"coordinates, or a row for each of several.")
        self.shape = batch.shape
        return batch


def _spelling(item: Any) -> str:
    """Text that stands for a code object or one of its constants, and is the same in every process."""
    if isinstance(item, CodeType):
        return repr((item.co_code, item.co_names, [*map(_spelling, item.co_consts)]))
    return repr(sorted(map(repr, item)) if isinstance(item, frozenset) else item)


def _presets(algorithm: Algorithm) -> dict[str, Any]:
    presets = {name: parameter.default for name, parameter in [*inspect.signature(algorithm).parameters.items()][1:]}
    for name, preset in presets.items():
        if name in ("boundary", "generator", "plugin"):
            raise ValueError(f"every optimizer has the option '{name}' already. Rename that of {algorithm.__name__}.")
        if not isinstance(preset, (bool, int, float, str)):
            raise ValueError(f"the option '{name}' of {algorithm.__name__} needs a default: a number, text or a bool")
    return presets


def name_of(algorithm: Algorithm) -> str:
    """The optimizer's name. It is registered first if this process lacks it, as a joblib worker does."""
    name, pareto = getattr(algorithm, "_flockfit", (getattr(algorithm, "__name__", ""), False))
    if _defined.get(name) is algorithm:
        return name
    if not inspect.isgeneratorfunction(algorithm):
        raise ValueError(f"{algorithm!r} is no optimizer. That is a function that yields the points to score.")
    # With the code as its version, a journal of an earlier draft is not resumed.
    version = hashlib.sha256(_spelling(algorithm.__code__).encode()).hexdigest()[:12]
    summary = (inspect.getdoc(algorithm) or "").partition("\n")[0]
    core.define_optimizer(name, version, summary, pareto, _presets(algorithm), partial(_Steps, algorithm, pareto))
    _defined[name] = algorithm
    return name


@overload
def optimizer(algorithm: AlgorithmT, /) -> AlgorithmT: ...


@overload
def optimizer(*, name: str | None = None, pareto: bool = False) -> Callable[[AlgorithmT], AlgorithmT]: ...


def optimizer(algorithm: Any = None, /, *, name: str | None = None, pareto: bool = False) -> Any:
    """Makes a generator usable by its name, wherever an optimizer plugin is.

    It takes a `Search`, yields rows of points, and is sent their scores, which are infinite for failures. For a single
    point it is sent one score. With `pareto`, a score is a row of objectives. Any further parameters are options, with
    their defaults. The generator is closed when the budget is spent, and may return before that.
    """
    if algorithm is None:
        return partial(optimizer, name=name, pareto=pareto)
    algorithm._flockfit = (name or algorithm.__name__, pareto)
    _defined.pop(algorithm._flockfit[0], None)
    name_of(algorithm)
    return algorithm
