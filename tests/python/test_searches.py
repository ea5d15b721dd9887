"""minimize, optimizers in Python, and whole pipelines."""
import json
import os
import pickle
from collections.abc import Callable, Generator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import Bounds, LinearConstraint, NonlinearConstraint

import flockfit

BOX = [(-5, 5)] * 2


def bowl(x: Any) -> Any:
    return (x[0] - 1) ** 2 + (x[1] + 2) ** 2


def shrink(search: Any, population: int = 10, rate: float = 0.5) -> Generator[Any, Any, None]:
    yield search.first_population(population)
    while True:
        spread = rate * (1 - search.progress) ** 3 * (search.upper - search.lower)
        scores = yield search.random.normal(search.best[0], spread, (population, len(spread)))
        assert scores.shape == (population,) and (search.points >= search.lower).all()


def test_all_forms_make_the_same_search() -> None:
    options: dict[str, Any] = {"optimizer": "de", "evaluations": 900, "seed": 4, "integrality": [True, False]}
    plain = flockfit.minimize(bowl, BOX, constraints=lambda x: [-1 - x[1]], **options)
    assert plain.x[0] == 1 and -1 <= plain.x[1] < -0.99 and plain.success and plain["nfev"] == 900
    for limit in (LinearConstraint([[0, 1]], -1, np.inf), [NonlinearConstraint(lambda x: -x[1], -np.inf, 1)],
                  {"type": "ineq", "fun": lambda x: x[1] + 1}):
        for vectorized in (False, True):
            other = flockfit.minimize(bowl, Bounds([-5, -5], [5, 5]), constraints=limit, vectorized=vectorized,
                                      **options)
            assert np.array_equal(other.x, plain.x)
    minimizer = flockfit.Minimizer(BOX, constraints=1, **options)
    while not minimizer.done:
        points = minimizer.ask()
        minimizer.tell(bowl(points.T), -1 - points[:, 1])
        if minimizer.result().nfev < 100:
            minimizer = pickle.loads(pickle.dumps(minimizer))
    assert np.array_equal(minimizer.result().x, plain.x)


def test_a_start_comes_first_and_a_callback_stops_the_search() -> None:
    seen = []

    def kept(x: Any, shift: float) -> float:
        seen.append(x)
        return bowl(x) + shift

    found = flockfit.minimize(kept, BOX, args=(3,), x0=[1, -2], callback=lambda so_far: so_far.nfev > 50)
    assert list(seen[0]) == [1, -2] and found.fun == 3 and 50 < found.nfev == len(seen) < 120


def test_several_objectives_give_a_front() -> None:
    front = flockfit.minimize(lambda x: (x[0] ** 2, (x[0] - 2) ** 2), [(-5, 5)], objectives=2).to_frame()
    assert list(front) == ["x1", "f1", "f2"] and len(front) > 20 and front.x1.between(-0.1, 2.1).all()


def test_a_shipped_problem_is_a_function() -> None:
    problem = pickle.loads(pickle.dumps(flockfit.Problem("engineering", function="spring")))
    found = flockfit.minimize(problem, optimizer="de", evaluations=6000)
    assert problem(found.x) == found.fun == pytest.approx(problem.optimum, rel=0.05)
    assert problem.constraints(found.x).max() <= 0 and problem(problem.bounds).shape == (2,)


@pytest.mark.parametrize("error, message, function, options", [
    (ValueError, "objectives=", lambda x: x, {}),
    (TypeError, "None", lambda x: None, {}),
    (ValueError, "NaN", lambda x: np.nan, {}),
    (ValueError, "'cmaes'", bowl, {"optimizer": "cmeas"}),
    (ValueError, "column for each point", lambda x: x.sum(axis=1), {"vectorized": True}),
    (ValueError, "objectives is 0", bowl, {"objectives": 0}),
    (ValueError, "integrality", bowl, {"integrality": [True] * 3}),
    (ValueError, "equality", bowl, {"constraints": {"type": "eq", "fun": bowl}}),
    (ZeroDivisionError, "zero", lambda x: 1 // 0, {}),
    (KeyError, "mine", bowl, {"callback": lambda so_far: {"other": 1}["mine"]})])
def test_errors_say_what_is_wrong(error: type[Exception], message: str, function: Any, options: Any) -> None:
    with pytest.raises(error, match=message):
        flockfit.minimize(function, BOX, **options)


@pytest.mark.parametrize("constraints", [-1, bowl])
def test_a_minimizer_takes_the_number_of_constraints(constraints: Any) -> None:
    with pytest.raises(ValueError, match="constraints is .* whole number"):
        flockfit.Minimizer(BOX, constraints=constraints)


def test_a_generator_goes_wherever_a_plugin_does() -> None:
    flockfit.optimizer(shrink)
    assert flockfit.minimize(bowl, BOX, optimizer="shrink+nelder-mead").fun < 1e-8
    x = np.random.default_rng(0).random((60, 4))
    y = np.sin(4 * x[:, 1])
    assert flockfit.LSSVR(optimizer=shrink, evaluations=100).fit(x, y).score(x, y) > 0.99
    assert list(flockfit.ParetoSelector(optimizer="shrink", evaluations=300).fit(x, y).get_support(True)) == [1]
    pipeline = {"problem": {"name": ["sphere", "rastrigin"], "dimensions": 3}, "search.evaluations": 300,
                "compare": {"optimizers": ["shrink", "de"], "repeats": 3}, "optimizer.shrink.population": [5, 20]}
    one, three = (flockfit.compare(pipeline, n_jobs=jobs) for jobs in (1, 3))
    assert set(one["mean_ranks"]) == {"shrink(population=5)", "shrink(population=20)", "de"}
    assert len(one.to_frame()) == 18 and one.to_frame().score.equals(three.to_frame().score)
    assert os.listdir() == []


def test_a_generator_may_take_rows_of_objectives_or_single_points_and_may_end() -> None:
    @flockfit.optimizer(name="two-steps", pareto=True)
    def steps(search: Any) -> Generator[Any, Any, None]:
        assert (yield [[0, 1], [1, 0]]).tolist() == [[0, 1], [1, 0]]
        assert (yield [9, -9]).tolist() == [5, -5]

    found = flockfit.minimize(lambda x: x, BOX, objectives=2, optimizer="two-steps")
    assert found.nfev == 3 and len(found.x) == 3


def test_a_generators_exception_arrives_as_itself() -> None:
    mine = LookupError("mine")

    @flockfit.optimizer
    def faulty(search: Any) -> Generator[Any, Any, None]:
        yield search.guess
        raise mine

    x = np.random.default_rng(0).random((40, 2))
    calls: list[Callable[[], Any]] = [
        lambda: flockfit.minimize(bowl, BOX, optimizer="faulty"),
        lambda: flockfit.Minimizer(BOX, optimizer="faulty").tell([1]),
        lambda: flockfit.LSSVR(optimizer="faulty", n_jobs=3).fit(x, bowl(x.T)),
        lambda: flockfit.compare({"problem.name": "sphere", "compare.optimizers": ["de", "faulty"]}, n_jobs=3)]
    for call in calls:
        with pytest.raises(LookupError) as caught:
            call()
        assert caught.value is mine
    with pytest.raises(ValueError, match="shape"):
        flockfit.minimize(bowl, BOX, optimizer=flockfit.optimizer(name="wide")(lambda search: (yield [1, 2, 3])))
    with pytest.raises(ValueError, match="letters"):
        flockfit.optimizer(name="no good")(lambda search: (yield))
    assert flockfit.minimize(bowl, BOX).fun < 1e-8


def test_run_gives_the_programs_results(houses: pd.DataFrame, program: Callable[..., str]) -> None:
    houses.to_csv("houses.csv", index=False)
    Path("pipeline.toml").write_text('[data]\npath = "houses.csv"\n[search]\nevaluations = 80\n')
    program("run", "pipeline.toml", "--out", "theirs")
    from_dict = flockfit.run({"data": {"path": "houses.csv"}, "search.evaluations": 80})
    for report in (flockfit.run(Path("pipeline.toml"), out="ours"), pickle.loads(pickle.dumps(from_dict)),
                   flockfit.run("pipeline.toml", out="ours", resume=True)):
        assert report["test"] == json.loads(Path("theirs/result.json").read_text())["test"]
        for name in ("evaluations.csv", "predictions.csv"):
            assert report.text(name) == Path("theirs", name).read_text() == Path("ours", name).read_text()
        assert len(report.to_frame("evaluations")) == 80 and report.model.score(houses, houses.price) > 0.9
    both: Any = flockfit.run("pipeline.toml", {"data.target": ["price", "area"]})
    assert len(both) == 2
