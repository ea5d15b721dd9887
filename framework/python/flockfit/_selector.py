"""Feature selection as a step of a scikit-learn pipeline."""
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted

from ._estimators import LSSVC, LSSVR, Tuner


class ParetoSelector(SelectorMixin, Tuner):
    """Finds the best subset of features of every size, and keeps the smallest that is as good as any.

    The parameters are those of `LSSVR`. Words, bools and pandas categories in y are classes, and numbers are regressed
    unless settings has {"data.task": "classification"}. After `fit`, `front_` has each subset's features and score,
    and `estimator_` is the model of the kept ones.
    """

    def fit(self, X: Any, y: Any, sample_weight: ArrayLike | None = None,
            groups: ArrayLike | None = None) -> "ParetoSelector":
        self._forget()
        target = self._target(y)
        settings = dict(self.settings or {})
        is_category = getattr(getattr(y, "dtype", None), "name", "") == "category"
        has_words = is_category or isinstance(target[0], (str, bool, np.bool_))
        task = settings.pop("data.task", "classification" if has_words else "regression")
        if task not in ("classification", "regression"):
            raise ValueError(f'data.task is {task!r}. Give "classification" or "regression".')
        classifies = task == "classification"
        search = {"search.encodings": ["log-parameter", "feature-weight"],
                  "search.objectives": ["log-loss" if classifies else "mse", "feature-count"]}
        estimator = (LSSVC if classifies else LSSVR)(**self.get_params(deep=False))
        estimator.settings = search | settings
        self.estimator_ = estimator.fit(X, y, sample_weight, groups)
        for name in ("n_features_in_", "feature_names_in_", "support_", "front_", "report_"):
            if hasattr(estimator, name):
                setattr(self, name, getattr(estimator, name))
        return self

    def _get_support_mask(self) -> NDArray[np.bool_]:
        check_is_fitted(self)
        return self.support_
