"""From arrays and data frames to what the compiled part reads."""
import inspect
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.utils import check_array

from ._native import core

# scikit-learn 1.6 renamed this argument.
_FINITE = next(name for name in inspect.signature(check_array).parameters if name.endswith("_all_finite"))


def is_frame(x: Any) -> bool:
    return hasattr(x, "iloc") and hasattr(x, "columns")


def names_of(x: Any) -> list[str] | None:
    """As in scikit-learn, columns have names only if all are text."""
    names = list(getattr(x, "columns", ()))
    return names if names and all(isinstance(name, str) for name in names) else None


def checked(x: Any, estimator: Any, fewest_rows: int = 1) -> Any:
    """A pandas frame as it is, and anything else as a matrix."""
    if is_frame(x) and len(x) >= fewest_rows and x.shape[1] > 0:
        return x
    return check_array(x, dtype=None, ensure_min_samples=fewest_rows, estimator=estimator, **{_FINITE: False})


def _is_missing(cell: Any) -> bool:
    return cell is None or cell is getattr(sys.modules.get("pandas"), "NA", None) or cell != cell


def _column_of_array(name: str, cells: Any, is_category: bool = False) -> core.Column:
    kind = cells.dtype.kind
    if kind in "mM":
        seconds = (cells - np.zeros((), cells.dtype)) / np.timedelta64(1, "s")
        return core.Column.of_numbers(name, seconds, kind == "M", False)
    if kind in "iuf":
        return core.Column.of_numbers(name, cells, False, is_category)
    if kind == "c":
        raise ValueError(f"'{name}' holds complex numbers, which are not supported")
    items = [None if _is_missing(cell) else cell for cell in (cells.astype(str) if kind == "S" else cells).tolist()]
    if is_category or any(isinstance(item, (str, bool, np.bool_)) or hasattr(item, "isoformat") for item in items):
        return core.Column.of_texts(name, ["" if item is None else str(item) for item in items], is_category)
    return core.Column.of_numbers(name, np.array(items, dtype=float), False, False)


def _column_of_series(name: str, series: Any) -> core.Column:
    if series.dtype.kind in "iuf":
        return _column_of_array(name, series.to_numpy(dtype=float, na_value=np.nan))
    return _column_of_array(name, series.to_numpy(), series.dtype.name == "category")


def features_of(x: Any, names: list[str], wanted: Sequence[str], has_categories: bool = False) -> "core.Features":
    """`x` is checked, and its columns have these names. Only the wanted ones need be readable.

    A matrix of numbers is passed whole, unless the model has categories, of which some numbers may be the levels.
    """
    if not is_frame(x) and x.dtype.kind in "biuf" and not has_categories:
        return x, names
    if len(set(names)) < len(names):
        raise ValueError(f"two features are named '{next(name for name in names if names.count(name) > 1)}'")
    chosen = set(wanted)
    if missing := chosen.difference(names):
        raise ValueError(f"X has no column '{min(missing)}', which the model needs")
    if is_frame(x):
        return [_column_of_series(name, series) for name, (_, series) in zip(names, x.items()) if name in chosen]
    return [_column_of_array(name, cells) for name, cells in zip(names, x.T) if name in chosen]
