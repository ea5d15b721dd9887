"""A key that has no effect gets a note."""
import re

import pytest

QUICK = {"optimizer": "pso", "evaluations": 20}


def noted(done):
    return re.findall(r"(\S+) has no effect", done.stderr)


@pytest.mark.parametrize("settings, key", [
    ("optimizer.gwo.population=9", "[optimizer.gwo]"),
    ("kernel.matern.smoothness=0.5", "[kernel.matern]"),
    ("kernel.wide.plugin=rbf", "[kernel.wide]"),
    ("encoding.mine.plugin=feature-weight", "[encoding.mine]"),
    ("data.sheet=Sheet2", "data.sheet"),
    ("data.variables=X", "data.variables"),
    ("data.test_fraction=0.3 data.range=A1:F31 data.test_range=A32:F41", "data.test_fraction"),
    ("data.test_fraction=0 model.refit=true", "model.refit"),
    ("validation.holdout_fraction=0.3", "validation.holdout_fraction"),
    ("validation.method=holdout validation.folds=3", "validation.folds"),
    ("validation.method=loo validation.stratify=true", "validation.stratify"),
    ("search.effort=thorough", "search.effort"),
    ("search.prior=3", "search.prior"),
    ("compare.repeats=3", "[compare]"),
    ("islands.exchange_every=2", "islands.exchange_every"),
    ("islands.optimizers=[pso,gwo]", "islands.optimizers")])
def test_a_run_names_the_key_that_it_ignores(flockfit, settings, key):
    options = [word for setting in settings.split() for word in ("--set", setting)]
    assert noted(flockfit.run(flockfit.pipeline(flockfit.friedman(40), search=QUICK), *options)) == [key]


@pytest.mark.parametrize("setting", ["validation.folds=10", "validation.method=holdout", "validation.stratify=true",
                                     "validation.scale_per_fold=false", "search.rows=[20,3000]", "search.repeats=2",
                                     "validation.calibrate=false", "report.grid=5"])
def test_fit_names_the_key_that_its_own_choices_ignore(flockfit, setting):
    table = flockfit.table(flockfit.friedman(40))
    plain, run = (flockfit.run(table, "--effort", "quick", *more, command="fit") for more in ((), ("--set", setting)))
    assert noted(run) == [setting.split("=")[0]]
    assert run.json()["test"] == plain.json()["test"]


@pytest.mark.parametrize("settings", ["search.prior=3 kernel.rbf.per_feature=true",
                                      "search.objectives=evidence validation.method=rolling validation.folds=3"])
def test_the_same_keys_get_no_note_where_they_count(flockfit, settings):
    options = [word for setting in settings.split() for word in ("--set", setting)]
    assert noted(flockfit.run(flockfit.pipeline(flockfit.friedman(40), search=QUICK), *options)) == []


@pytest.mark.parametrize("command, keys", [
    ("run", ["series.retune_every"]), ("backtest", ["validation.outer_folds", "model.refit"])])
def test_the_command_decides_which_keys_count(flockfit, command, keys):
    rows = [{"y": step % 7 + step * 5 % 13 / 10} for step in range(120)]
    file = flockfit.pipeline(rows, search=QUICK, series={"lags": 2, "retune_every": 20}, model={"refit": True},
                             validation={"outer_folds": 2})
    assert noted(flockfit.run(file, command=command)) == keys


def test_compare_names_the_keys_of_a_single_run(flockfit):
    file = flockfit.pipeline(flockfit.friedman(30), search=QUICK, compare={"optimizers": ["de", "gwo"], "repeats": 2},
                             model={"refit": True}, report={"grid": 5}, **{"optimizer.gwo": {"population": 5}})
    assert noted(flockfit.run(file, command="compare")) == ["search.optimizer", "model.refit", "report.grid"]


def test_parts_stages_and_saved_defaults_get_no_note(flockfit):
    tables = {"kernel.sum": {"plugin": "mixed", "parts": ["linear", "inner"]}, "kernel.inner": {"plugin": "rbf"},
              "optimizer.last": {"plugin": "nelder-mead"}}
    rows = flockfit.friedman(40)
    file = flockfit.pipeline(rows, search={"optimizer": "pso + last", "kernel": "sum", "evaluations": 30}, **tables)
    for first in flockfit.run(file), flockfit.run(flockfit.table(rows), command="fit"):
        assert noted(first) == noted(flockfit.run(first.folder / "pipeline.toml")) == []
