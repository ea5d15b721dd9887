"""What all calls share: settings, threads and warnings."""
import json
import os
import re
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping
from types import FrameType
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._native import core

__version__ = core.version

Array: TypeAlias = NDArray[np.float64]
Settings: TypeAlias = Mapping[str, Any]


class FlockfitWarning(UserWarning):
    """What the program would print as a warning."""


def warn(messages: Iterable[str]) -> None:
    """Issues each message as a warning, attributed to the nearest caller outside this package."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    for message in messages:
        warnings.warn(message, FlockfitWarning, stacklevel=level)


def checked_count(name: str, value: Any, least: int) -> int:
    if not isinstance(value, (int, np.integer)) or value < least:
        raise ValueError(f"{name} is {value!r}, and must be a whole number of at least {least}")
    return int(value)


def thread_count(n_jobs: int | None) -> int:
    """0 stands for every core. joblib tells each of its workers its share through OMP_NUM_THREADS."""
    if n_jobs is None:
        limit = os.environ.get("OMP_NUM_THREADS", "")
        return int(limit) if limit.isdecimal() else 0
    if not isinstance(n_jobs, (int, np.integer)) or n_jobs == 0 or n_jobs > 1024:
        raise ValueError(f"n_jobs is {n_jobs!r}. Give a number of threads from 1 to 1024, or -1 for every core.")
    if n_jobs >= -1:
        return max(int(n_jobs), 0)
    return max(len(os.sched_getaffinity(0)) + 1 + int(n_jobs), 1)


def _toml(value: Any) -> str:
    if isinstance(value, (np.ndarray, np.generic)):
        value = value.tolist()
    if callable(value):
        from ._optimizers import name_of
        value = name_of(value)
    if isinstance(value, (str, os.PathLike)):
        # Each # is escaped, so that the reader cannot take it for the start of a comment.
        return json.dumps(os.fspath(value), ensure_ascii=False).replace("#", r"\u0023")
    if isinstance(value, (bool, int, float)):
        return str(value).lower()
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_toml(str(key))} = {_toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, (list, tuple, range)):
        return "[" + ", ".join(map(_toml, value)) + "]"
    raise ValueError(f"a pipeline cannot hold {value!r}. Give numbers, text, lists and dicts.")


def _flattened(key: str, value: Any) -> Iterator[str]:
    if isinstance(value, Mapping) and value and (
            key == "parameters" or all(re.fullmatch(r"[\w-]+", str(name)) for name in value)):
        for name, item in value.items():
            yield from _flattened(f"{key}.{name}", item)
    elif value is not None:
        yield f"{key}={_toml(value)}"


def setting_lines(*layers: Settings | None) -> list[str]:
    """KEY=VALUE for each key, dotted or nested, that is not None. A later layer overrides an earlier one."""
    for layer in layers:
        if layer is not None and not isinstance(layer, Mapping):
            raise ValueError(f"settings must be a dict such as {{'search.evaluations': 200}}, and not {layer!r}")
    return [line for layer in layers for key, value in (layer or {}).items() for line in _flattened(key, value)]
