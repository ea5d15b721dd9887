"""The settings at which fitted models predict the best outcome."""
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from ._calls import Settings, checked_count, setting_lines, thread_count, warn
from ._estimators import Learner
from ._native import core


def _texts(given: Any) -> list[str]:
    return [str(item) for item in (given if isinstance(given, (list, tuple, set)) else [given])]


def _number(name: str, value: Any) -> float:
    if hasattr(value, "isoformat") or isinstance(value, np.datetime64):
        return pd.Timestamp(value).timestamp()
    try:
        return float(value)
    except (TypeError, ValueError):
        raise ValueError(f"'{name}' is no category of the models, so give it a number and not {value!r}") from None


def optimize(*models: Learner, maximize: str | Sequence[str] = (), minimize: str | Sequence[str] = (),
             fix: Mapping[str, Any] | None = None, ranges: Mapping[str, tuple[Any, Any]] | None = None,
             constraints: str | Sequence[str] = (), whole: str | Sequence[str] = (),
             continuous: str | Sequence[str] = (), extrapolate: bool = False, propose: int | None = None,
             points: int | None = None, level: float | None = None, optimizer: str | Callable[..., Any] | None = None,
             evaluations: int | None = None, seed: int | None = None, settings: Settings | None = None,
             n_jobs: int | None = None) -> pd.DataFrame:
    """Does what `flockfit optimize` does, and returns its answers with the best first.

    A target has the name of the series that the model was fitted to, or else "y". If an input has that name too, the
    target's gets a "_" at its end. The arguments are the command's options: `fix` gives an input its value, or a
    category a list of levels, and `ranges` gives an input or a target (low, high), of which either may be None. The
    frame's attrs["notes"] has the command's notes.
    """
    if not models or not all(isinstance(model, Learner) for model in models):
        raise ValueError("optimize takes one or more models, each an LSSVR or an LSSVC. For a file, there is load.")
    for model in models:
        check_is_fitted(model)
    request = core.Request()
    request.maximize, request.minimize, request.constraints = _texts(maximize), _texts(minimize), _texts(constraints)
    request.whole, request.continuous, request.extrapolate = _texts(whole), _texts(continuous), extrapolate
    request.propose = checked_count("propose", propose or 0, 0)
    if points is not None:
        request.points = checked_count("points", points, 1)
    if level is not None:
        request.level = level
    categories = {name for model in models for name in model._categories}
    fix = fix or {}
    request.levels = {name: _texts(value) for name, value in fix.items() if name in categories}
    ends = {name: (_number(name, value), _number(name, value)) for name, value in fix.items() if name not in categories}
    for name, (low, high) in (ranges or {}).items():
        if name in fix:
            raise ValueError(f"'{name}' is both fixed and ranged; keep one")
        ends[name] = -np.inf if low is None else _number(name, low), np.inf if high is None else _number(name, high)
    lines = setting_lines(settings, {"seed": seed, "search.optimizer": optimizer, "search.evaluations": evaluations})
    columns, notes, warnings = core.optimize([model._model for model in models], request, ends, lines,
                                             thread_count(n_jobs))
    warn(warnings)
    answers = pd.concat([pd.Series(values, name=name) for name, values in columns], axis=1)
    answers.attrs["notes"] = notes
    return answers
