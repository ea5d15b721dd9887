"""The estimators keep scikit-learn's rules, and agree with the program."""
import inspect
import io
import pickle
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import flockfit

pytestmark = pytest.mark.filterwarnings("ignore::flockfit.FlockfitWarning")


def wave(rows: int = 80, features: int = 3) -> tuple[Any, Any]:
    random = np.random.default_rng(1)
    x = random.random((rows, features))
    return x, np.sin(4 * x[:, 0]) + x[:, 2] + random.normal(0, 0.03, rows)


@pytest.mark.parametrize("name, options", [("LSSVR", {"effort": "quick"}), ("LSSVC", {"effort": "quick"}),
                                           ("ParetoSelector", {"evaluations": 40})])
def test_scikit_learns_checks_pass(name: str, options: dict[str, Any]) -> None:
    known = {}
    if "expected_failed_checks" in inspect.signature(check_estimator).parameters:
        known["expected_failed_checks"] = {
            "check_sample_weight_equivalence_on_dense_data": "a weight is not a number of copies, and folds differ"}
    check_estimator(getattr(flockfit, name)(**options), **known)


@pytest.mark.parametrize("classifies", [False, True])
def test_a_frame_gives_the_programs_model(houses: pd.DataFrame, program: Callable[..., str], classifies: bool) -> None:
    if classifies:
        houses["price"] = pd.cut(houses.price, 3, labels=["low", "fair", "high"])
    houses.to_csv("houses.csv", index=False)
    program("fit", "houses.csv", "--set", "data.test_fraction=0", "--set", "seed=3", "--out", "run")
    x = pd.read_csv("houses.csv", float_precision="round_trip").drop(columns="price")
    model = (flockfit.LSSVC if classifies else flockfit.LSSVR)(random_state=3).fit(x, houses.price)
    model.save("model.json")
    theirs, through_file = (pd.read_csv(io.StringIO(program("predict", path, "houses.csv", "--interval", "0.8")))
                            for path in ("run/model.json", "model.json"))
    pd.testing.assert_frame_equal(theirs, through_file)
    assert list(x.columns[model.support_]) == ["area", "age", "garden", "side"]
    for each in (model, pickle.loads(pickle.dumps(model)), flockfit.load("run/model.json")):
        if classifies:
            assert list(each.predict(x)) == list(theirs.predicted)
            assert np.allclose(each.predict_proba(x), theirs[[f"p[{label}]" for label in each.classes_]])
            assert ["|".join(labels) for labels in each.predict_set(x, 0.8)] == list(theirs["set"])
        else:
            assert np.allclose(each.predict(x.iloc[:, :0:-1]), theirs.predicted)
            assert np.allclose(each.predict_interval(x, 0.8), theirs[["lower", "upper"]])


def test_every_form_of_a_column_gives_one_model(houses: pd.DataFrame) -> None:
    x, y = houses.drop(columns=["id", "price"]), houses.price
    model = flockfit.LSSVR(kernel="rbf").fit(x, y)
    for form in (x.convert_dtypes(), x.astype({"side": "category"}), x.astype(object), x.to_numpy()):
        assert np.array_equal(flockfit.LSSVR(kernel="rbf").fit(form, y).predict(form), model.predict(x))
    assert model.predict(x.iloc[:1]) == model.predict(x)[0]


def test_a_loaded_model_takes_the_arrays_of_training_and_keeps_numbered_classes() -> None:
    x, y = wave()
    x[:, 1] = 7
    model = flockfit.LSSVC(kernel="rbf").fit(x, np.where(y > 1, 10, 2))
    model.save("model.json")
    assert set(model.predict(x)) == {2, 10}
    assert np.array_equal(flockfit.load("model.json").predict(x), model.predict(x))


def test_weights_decide_which_rows_count() -> None:
    x, y = wave()
    spoiled = y + 5 * (np.arange(len(y)) % 2)
    clean = flockfit.LSSVR(kernel="rbf").fit(x[::2], y[::2]).predict(x)
    assert np.array_equal(flockfit.LSSVR(kernel="rbf").fit(x, spoiled, [3, 0] * 40).predict(x), clean)
    for kernel in ("rbf", None):
        assert flockfit.LSSVR(kernel=kernel).fit(x, spoiled, [1, 1e-5] * 40).score(x, y) > 0.9
        refitted = flockfit.LSSVR(kernel=kernel, settings={"data.test_fraction": 0.2, "model.refit": True})
        assert refitted.fit(x, spoiled, [1, 1e-5] * 40).score(x, y) > 0.9


def test_rows_of_a_group_do_not_vouch_for_each_other() -> None:
    random = np.random.default_rng(0)
    groups = random.permutation(np.repeat(np.arange(25), 4))
    x, y = random.random((25, 3))[groups] + random.normal(0, 1e-3, (100, 3)), random.normal(size=25)[groups]
    assert flockfit.LSSVR(kernel="rbf").fit(x, y).validation_error_ < 0.5
    assert flockfit.LSSVR(kernel="rbf").fit(x, y, groups=[f"g{k}" for k in groups]).validation_error_ > 0.7


def test_they_work_in_scikit_learns_tools(houses: pd.DataFrame) -> None:
    x, y = wave(features=6)
    steps = make_pipeline(flockfit.ParetoSelector(evaluations=300), flockfit.LSSVR())
    search = GridSearchCV(steps, {"lssvr__kernel": ["linear", "rbf"]}, cv=2, n_jobs=2, error_score="raise").fit(x, y)
    assert search.best_params_ == {"lssvr__kernel": "rbf"}
    selector = search.best_estimator_[0]
    assert list(selector.get_feature_names_out()) == ["x0", "x2"]
    assert selector.front_[1]["features"] == ["x0", "x2"] and selector.front_[1]["score"] < selector.front_[0]["score"]
    assert cross_val_score(steps, houses.drop(columns="price"), houses.price, cv=2, error_score="raise").min() > 0.8


def test_pipeline_keys_are_reachable_and_threads_change_nothing() -> None:
    x, y = wave()
    options: Any = {"kernel": "rbf", "optimizer": "pack", "evaluations": 60, "parameters": {"gamma": (5, 6)},
                    "settings": {"optimizer": {"pack": {"plugin": "gwo", "population": 7}}, "data.ignore": ["x1"]}}
    one, three = (flockfit.LSSVR(n_jobs=jobs, **options).fit(x, y) for jobs in (1, 3))
    assert 5 <= one.parameters_["gamma"] <= 6 and list(one.support_) == [True, False, True]
    assert np.array_equal(one.predict(x), three.predict(x))


def test_a_fitted_model_shows_its_members_and_its_report() -> None:
    model = flockfit.LSSVR(effort="quick")
    assert "srcdoc" not in model._repr_mimebundle_()["text/html"]
    model = pickle.loads(pickle.dumps(model.fit(*wave())))
    assert "Model for" in model._repr_mimebundle_()["text/html"]
    assert sum(member["weight"] for member in model.members_) == pytest.approx(1)
    assert model.report_["data"]["split"] == "none" and model.feature_importances_.argmin() == 1


def test_optimize_gives_the_programs_answers(houses: pd.DataFrame, program: Callable[..., str]) -> None:
    model = flockfit.LSSVR(kernel="rbf").fit(houses.drop(columns="price"), houses.price)
    model.save("model.json")
    theirs = program("optimize", "model.json", "--maximize", "price", "--fix", "side=West", "--fix", "garden=1",
                     "--fix", "age=20", "--range", "area=:120", "--seed", "2")
    ours = flockfit.optimize(model, maximize="price", fix={"side": "West", "garden": True, "age": 20},
                             ranges={"area": (None, 120)}, seed=2)
    assert list(ours) == list(pd.read_csv(io.StringIO(theirs))) and ours.side[0] == "West"
    pd.testing.assert_series_equal(ours.price, pd.read_csv(io.StringIO(theirs)).price)
    with pytest.raises(ValueError, match="'price'"):
        flockfit.optimize(model, maximize="prize")


def test_mistakes_are_value_errors_and_doubts_are_warnings(houses: pd.DataFrame) -> None:
    x, y = houses.drop(columns="price"), houses.price
    mistakes: Any = [({"kernel": "rfb"}, "^search.kernel.*'rbf'"), ({"settings": {"series.lags": 2}}, "run"),
                     ({"settings": {"search.evalutions": 9}}, "evaluations"), ({"n_jobs": 0}, "n_jobs")]
    for options, message in mistakes:
        with pytest.raises(ValueError, match=message):
            flockfit.LSSVR(**options).fit(x, y)
    with pytest.raises(ValueError, match="negative"):
        flockfit.LSSVR().fit(x, y, -np.ones(len(y)))
    model = flockfit.LSSVR(kernel="rbf").fit(x, y)
    for new, message in ((x.drop(columns="age"), "no column 'age'"), (x.assign(age=np.inf), "infinite"),
                         (x.assign(age="old"), "should hold numbers")):
        with pytest.raises(ValueError, match=message):
            model.predict(new)
    for new, message in ((x.assign(side="East"), "East"), (x.assign(area=1e4), "far outside"),
                         (x.assign(age=None), "no row has a value")):
        with pytest.warns(flockfit.FlockfitWarning, match=message):
            model.predict(new)


def test_a_category_with_numbers_for_levels_is_read_from_a_matrix_too() -> None:
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"dose": random.random(60), "line": pd.Categorical(random.choice([3, 11, 7], 60))})
    model = flockfit.LSSVR(effort="quick").fit(frame, frame.dose + 2 * (frame.line == 7))
    assert np.array_equal(model.predict(frame.to_numpy(dtype=float)), model.predict(frame))
    with pytest.raises(ValueError, match="points is -1"):
        flockfit.optimize(model, maximize="y", points=-1)
