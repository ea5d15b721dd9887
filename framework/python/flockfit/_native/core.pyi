from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

_Array: TypeAlias = NDArray[np.float64]

version: str


class Column:
    @staticmethod
    def of_numbers(name: str, cells: ArrayLike, is_time: bool, is_category: bool, /) -> Column: ...
    @staticmethod
    def of_texts(name: str, cells: list[str], is_category: bool, /) -> Column: ...


Features: TypeAlias = list[Column] | tuple[ArrayLike, list[str]]
# The front's points, values and constraints, whether it is feasible, the evaluations, and why the search ended.
Found: TypeAlias = tuple[_Array, _Array, _Array, bool, int, str]


class Model:
    @staticmethod
    def parse(text: str, name: str, /) -> Model: ...
    @staticmethod
    def load(path: str, /) -> Model: ...
    def save(self, path: str, /) -> None: ...
    def columns(self) -> list[str]: ...
    def features(self) -> list[str]: ...
    def classes(self) -> list[str]: ...
    # The warnings come first. Then follow the values, or the intervals' ends, or the classes, probabilities and sets.
    def predict(self, features: Features, level: float | None, threads: int, /) -> tuple[Any, ...]: ...


class FrontModel:
    model: Model
    score: float


class Fit:
    model: Model
    members: list[dict[str, Any]]
    front: list[FrontModel]
    kernel: str
    parameters: dict[str, float]
    importance: dict[str, float]
    validation_error: float
    notes: list[str]
    warnings: list[str]


class Report:
    def summary(self) -> str: ...
    # The JSON document comes first, and then the page.
    def names(self) -> list[str]: ...
    def text(self, name: str, /) -> str: ...


class Task:
    def __init__(self, lower: list[float], upper: list[float], whole: list[bool], start: list[float], objectives: int,
                 constraints: int, settings: list[str], /) -> None: ...


class Minimizer:
    def __init__(self, task: Task, /) -> None: ...
    def ask(self) -> _Array: ...
    def tell(self, values: ArrayLike, /) -> None: ...
    def result(self) -> Found: ...


class Problem:
    def __init__(self, settings: list[str], /) -> None: ...
    def describe(self) -> dict[str, Any]: ...
    def evaluate(self, points: ArrayLike, /) -> _Array: ...


class Search:
    def describe(self) -> dict[str, Any]: ...
    def progress(self) -> float: ...
    def best(self) -> tuple[_Array, float]: ...
    def first_population(self, size: int, /) -> _Array: ...


class Request:
    maximize: list[str]
    minimize: list[str]
    levels: dict[str, list[str]]
    whole: list[str]
    continuous: list[str]
    constraints: list[str]
    extrapolate: bool
    propose: int
    points: int
    level: float


def categories(model: Model, /) -> list[str]: ...


def optimize(models: list[Model], request: Request, ranges: dict[str, tuple[float, float]], settings: list[str],
             threads: int, /) -> tuple[list[tuple[str, Any]], list[str], list[str]]: ...


def fit(features: Features, target: str, y: ArrayLike, labels: list[str], weights: ArrayLike, groups: list[int],
        settings: list[str], threads: int, /) -> tuple[Fit, Report]: ...


def study(command: str, file: str | None, settings: list[str], out: str | None, force: bool, resume: bool, threads: int,
          /) -> tuple[list[Report], list[str], list[str]]: ...


def minimize(task: Task, function: Callable[..., Any], constraints: Callable[..., Any] | None, batched: bool,
             callback: Callable[[Found], bool] | None, /) -> Found: ...


def define_optimizer(name: str, version: str, summary: str, pareto: bool, presets: dict[str, Any],
                     start: Callable[..., Any], /) -> None: ...
