"""model.robust, through the whole of run and fit."""
import random

import pytest


def spoiled(rows):
    """The same rows, with a gross error in every twentieth target."""
    draw = random.Random(1)
    errors = [draw.choice([-1, 1, 1]) * draw.uniform(15, 50) * (number % 20 == 7) for number in range(len(rows))]
    return [{**row, "y": row["y"] + error} for row, error in zip(rows, errors)]


def result(flockfit, rows, robust, **tables):
    data = {"test_path": flockfit.table(flockfit.friedman(400, seed=1)).name}
    return flockfit.run(flockfit.pipeline(rows, data=data, model={"robust": robust}, **tables)).json()


def hints(found):
    return any("heavy tails" in warning and "model.robust" in warning for warning in found["warnings"])


@pytest.mark.parametrize("tables", [{"search": {"evaluations": 80}}, {}], ids=["run", "fit"])
def test_gross_outliers_cost_a_robust_model_little(flockfit, tables):
    rows = flockfit.friedman(300)
    clean, plain = (result(flockfit, each, "none", **tables) for each in (rows, spoiled(rows)))
    assert hints(plain) and not hints(clean)
    assert plain["test"]["rmse"] > 1.5 * clean["test"]["rmse"]
    for rule in ("huber", "hampel"):
        robust = result(flockfit, spoiled(rows), rule, **tables)
        assert robust["test"]["rmse"] < 1.15 * clean["test"]["rmse"]
        assert any("15 of the 300 training rows" in warning for warning in robust["warnings"])


@pytest.mark.parametrize("method", ["loo", "holdout", "rolling"])
def test_a_sentinel_target_is_found_under_every_validation(flockfit, method):
    rows = flockfit.friedman(120)
    rows[99]["y"] = 1e9
    found = result(flockfit, rows, "huber", search={"evaluations": 80}, validation={"method": method})
    assert found["test"]["rmse"] < 3
    assert any("worst first: row 100" in warning for warning in found["warnings"])


def test_clean_rows_lose_nothing_to_robust_training(flockfit):
    plain, robust = (result(flockfit, flockfit.friedman(200), rule, search={"evaluations": 80})
                     for rule in ("none", "hampel"))
    assert robust["test"]["rmse"] < 1.03 * plain["test"]["rmse"]
