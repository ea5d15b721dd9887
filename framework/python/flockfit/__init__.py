"""LS-SVM models that tune themselves, and optimizers for any function.

LSSVR, LSSVC, ParetoSelector, load    scikit-learn estimators
minimize, Minimizer, Problem          searches on a function
optimize                              the best inputs of fitted models
optimizer                             makes a generator an optimizer
run, compare                          whole pipelines
"""
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ._calls import FlockfitWarning
    from ._estimators import LSSVC, LSSVR, load
    from ._minimize import Minimizer, Minimum, minimize
    from ._optimize import optimize
    from ._optimizers import Search, optimizer
    from ._problems import Problem
    from ._reports import Report
    from ._selector import ParetoSelector
    from ._studies import compare, run

__all__ = ["FlockfitWarning", "LSSVC", "LSSVR", "Minimizer", "Minimum", "ParetoSelector", "Problem", "Report", "Search",
           "compare", "load", "minimize", "optimize", "optimizer", "run"]

# A module is imported when one of its names is first used, since scikit-learn takes most of a second to import.
_MODULES = {"_calls": ["FlockfitWarning", "__version__"],
            "_estimators": ["LSSVC", "LSSVR", "load"],
            "_minimize": ["Minimizer", "Minimum", "minimize"],
            "_optimize": ["optimize"],
            "_optimizers": ["Search", "optimizer"],
            "_problems": ["Problem"],
            "_reports": ["Report"],
            "_selector": ["ParetoSelector"],
            "_studies": ["compare", "run"]}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            globals()[name] = getattr(import_module(f".{module}", __name__), name)
            return globals()[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
