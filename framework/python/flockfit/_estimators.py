"""The regressor and the classifier."""
import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import check_array, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from . import _tables
from ._calls import Array, Settings, setting_lines, thread_count, warn
from ._native import core
from ._reports import Report

LearnerT = TypeVar("LearnerT", bound="Learner")

_PARAMETERS = """
    Each parameter is a pipeline key, and None leaves it to the data, as `flockfit fit` does.

    kernel         a name such as "rbf", or a list to choose from; by default an ensemble is tuned
    optimizer      a name, or names joined by +
    effort         "quick", "standard" or "thorough"
    evaluations    the budget of the search
    parameters     values or ranges, such as {"gamma": 100, "sigma": (0.1, 10)}
    settings       any other keys, such as {"data.scale": "minmax", "validation.folds": 10}
    random_state   the seed, by default 0
    n_jobs         the number of threads, by default every core; no result depends on it
    """


class Tuner(BaseEstimator):
    """What all estimators share: their parameters, their tags and their look in a notebook."""

    def __init__(self, *, kernel: str | Sequence[str] | None = None, optimizer: str | Callable[..., Any] | None = None,
                 effort: str | None = None, evaluations: int | None = None, parameters: Mapping[str, Any] | None = None,
                 settings: Settings | None = None, random_state: int | np.random.RandomState | None = None,
                 n_jobs: int | None = None) -> None:
        self.kernel = kernel
        self.optimizer = optimizer
        self.effort = effort
        self.evaluations = evaluations
        self.parameters = parameters
        self.settings = settings
        self.random_state = random_state
        self.n_jobs = n_jobs

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.target_tags.required = True
        return tags

    def _more_tags(self) -> dict[str, Any]:
        """The same, before scikit-learn 1.6."""
        return {"allow_nan": True, "requires_y": True}

    @property
    def _repr_html_(self) -> Callable[[], str]:
        return self.report_._repr_html_ if hasattr(self, "report_") else super()._repr_html_

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        if not hasattr(self, "report_"):
            return super()._repr_mimebundle_(**options)
        return {"text/plain": repr(self), "text/html": self._repr_html_()}

    def _forget(self) -> None:
        for name in [name for name in vars(self) if name.endswith("_") and not name.startswith("_")]:
            delattr(self, name)

    def _target(self, y: Any) -> NDArray[Any]:
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None")
        return check_array(column_or_1d(np.asarray(y), warn=True), ensure_2d=False, dtype=None, input_name="y")


class Learner(Tuner):
    """An estimator that holds a model."""

    def fit(self: LearnerT, X: Any, y: Any, sample_weight: ArrayLike | None = None,
            groups: ArrayLike | None = None) -> LearnerT:
        """Tunes a model and trains it on every row. Rows of one group are held out together in validation."""
        self._forget()
        x = _tables.checked(X, self, fewest_rows=2)
        target = self._target(y)
        given_names = _tables.names_of(X)
        names = given_names or [f"x{j}" for j in range(x.shape[1])]
        weights, codes = np.empty(0), []
        for name, values in (("y", target), ("sample_weight", sample_weight), ("groups", groups)):
            if values is not None and np.asarray(values).shape != (len(x),):
                raise ValueError(f"{name} has the shape {np.asarray(values).shape}, and X has {len(x)} rows")
        if sample_weight is not None:
            weights = np.asarray(sample_weight, dtype=float)
        if groups is not None:
            codes = np.unique(np.asarray(groups).astype(str), return_inverse=True)[1].tolist()
        target_name = y.name if isinstance(getattr(y, "name", None), str) and y.name else "y"
        numbers, labels = self._encode(target, weights)
        fit, report = core.fit(_tables.features_of(x, names, names), target_name, numbers, labels, weights, codes,
                               self._setting_lines(), thread_count(self.n_jobs))
        self._adopt(fit.model, given_names is not None)
        self.kernel_, self.parameters_, self.members_ = fit.kernel, fit.parameters, fit.members
        self.validation_error_ = fit.validation_error
        shares = fit.importance
        self.feature_importances_ = np.array([shares.get(name, 0.0) for name in names])
        self.front_ = [{"features": point.model.features(), "score": point.score} for point in fit.front]
        self.report_ = Report(report, report.names()[:2], fit.notes)
        warn(fit.warnings)
        return self

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a model.json, which `load` and the program read."""
        check_is_fitted(self)
        self._model.save(os.fspath(path))

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "n_features_in_")

    def _encode(self, target: NDArray[Any], weights: Array) -> tuple[Array, list[str]]:
        """The target as (numbers, labels). A regressor fills the first, and a classifier the second."""
        raise NotImplementedError

    def _setting_lines(self) -> list[str]:
        state = self.random_state
        seed = state.randint(2 ** 31) if isinstance(state, np.random.RandomState) else state
        return setting_lines({"data.test_fraction": 0}, self.settings,
                             {"seed": seed, "search.kernel": self.kernel, "search.optimizer": self.optimizer,
                              "search.effort": self.effort, "search.evaluations": self.evaluations,
                              "parameters": self.parameters or None})

    def _adopt(self, model: core.Model, has_names: bool) -> None:
        self._model, self._columns, self._features = model, model.columns(), model.features()
        self._categories = core.categories(model)
        self.n_features_in_ = len(self._columns)
        self.support_ = np.isin(self._columns, self._features)
        if has_names:
            self.feature_names_in_ = np.array(self._columns, dtype=object)

    def _predict(self, X: Any, level: float | None = None) -> list[Any]:
        if not self.__sklearn_is_fitted__():
            check_is_fitted(self)
        features: "core.Features" = X, self._columns
        # scikit-learn's checks would take longer than the prediction of one row.
        is_plain = type(X) is np.ndarray and X.dtype == np.float64 and X.shape[1:] == (self.n_features_in_,) and len(X)
        if self._categories or not is_plain:
            x = _tables.checked(X, self)
            names = _tables.names_of(X)
            if names is None or not hasattr(self, "feature_names_in_"):
                if x.shape[1] != self.n_features_in_:
                    raise ValueError(f"X has {x.shape[1]} features, but {type(self).__name__} is expecting "
                                     f"{self.n_features_in_} features as input.")
                names = self._columns
            features = _tables.features_of(x, names, self._features, bool(self._categories))
            X = x
        warnings, *parts = self._model.predict(features, level, 1 if len(X) == 1 else thread_count(self.n_jobs))
        if warnings:
            warn(warnings)
        return parts


class LSSVR(RegressorMixin, Learner):
    __doc__ = "A least-squares support vector regressor that tunes itself.\n" + _PARAMETERS

    def predict(self, X: Any) -> Array:
        return self._predict(X)[0]

    def predict_interval(self, X: Any, level: float = 0.9) -> Array:
        """For each row, a lower and an upper end between which its target lies with this probability."""
        return np.column_stack(self._predict(X, level))

    def _encode(self, target: NDArray[Any], weights: Array) -> tuple[Array, list[str]]:
        try:
            return target.astype(float), []
        except ValueError as error:
            raise ValueError(f"y must hold numbers, and for classes there is LSSVC: {error}") from None


class LSSVC(ClassifierMixin, Learner):
    __doc__ = "A least-squares support vector classifier that tunes itself.\n" + _PARAMETERS

    def predict(self, X: Any) -> NDArray[Any]:
        decided = self._predict(X)[0]
        return self.classes_[self._places[decided]]

    def predict_proba(self, X: Any) -> Array:
        """A column for each of `classes_`."""
        learned = self._predict(X)[1]
        probabilities = np.zeros((len(learned), len(self.classes_)))
        probabilities[:, self._places] = learned
        return probabilities

    def predict_set(self, X: Any, level: float = 0.9) -> list[NDArray[Any]]:
        """For each row, a set of classes that holds the true one with this probability, the predicted one first."""
        return [self.classes_[self._places[members]] for members in self._predict(X, level)[2]]

    def _encode(self, target: NDArray[Any], weights: Array) -> tuple[Array, list[str]]:
        check_classification_targets(target)
        self.classes_, codes = np.unique(target, return_inverse=True)
        if len(set(codes[weights != 0] if len(weights) else codes)) == 1:
            raise ValueError("y has one class in the rows that count, so there is nothing to learn")
        labels = list(map(str, self.classes_))
        return np.empty(0), [labels[code] for code in codes]

    def _adopt(self, model: core.Model, has_names: bool) -> None:
        super()._adopt(model, has_names)
        labels = model.classes()
        if not hasattr(self, "classes_"):
            self.classes_ = np.sort(_values_of(labels))
        places = {str(label): place for place, label in enumerate(self.classes_)}
        self._places = np.array([places[label] for label in labels])


def _values_of(labels: list[str]) -> NDArray[Any]:
    """A file has only the classes' spellings. They become numbers or bools if that is how Python spells those."""
    kinds: list[Callable[[str], Any]] = [int, float, "True".__eq__]
    for kind in kinds:
        try:
            values = np.array([kind(label) for label in labels])
        except ValueError:
            continue
        if list(map(str, values)) == labels:
            return values
    return np.array(labels, dtype=object)


def estimator_of(model: core.Model) -> LSSVR | LSSVC:
    estimator = LSSVC() if model.classes() else LSSVR()
    estimator._adopt(model, True)
    return estimator


def load(path: str | os.PathLike[str]) -> LSSVR | LSSVC:
    """The fitted estimator of a model.json, which `save` or the program wrote."""
    return estimator_of(core.Model.load(os.fspath(path)))
