"""Slips that would cost a file or flatter a result, and tables that cannot be learned."""
import datetime
import json

import pytest

QUICK = {"optimizer": "pso", "evaluations": 20}


def days(count, start=0):
    first = datetime.date(2020, 1, 1)
    return [{"date": first + datetime.timedelta(day), "x": day * 7 % 11, "y": day % 7 + day * 5 % 13 / 10}
            for day in range(start, start + count)]


def test_only_a_saved_pipeline_is_run_in_place(flockfit):
    own = flockfit.pipeline(flockfit.friedman(30), search=QUICK).rename(flockfit.folder / "pipeline.toml")
    assert "would replace ./pipeline.toml" in flockfit.refusal("run", own, "--out", ".", "--force")
    first = flockfit.run(own)
    flockfit("run", first.folder / "pipeline.toml", "--out", first.folder, "--force")
    assert "flockfit run" in flockfit.refusal("fit", own)


def test_several_targets_leave_no_earlier_model_beside_theirs(flockfit):
    file = flockfit.pipeline(flockfit.friedman(30), search=QUICK)
    folder = flockfit.run(file).folder
    flockfit("run", file, "--set", "data.target=[x0, y]", "--out", folder, "--force")
    assert sorted(path.name for path in folder.glob("[!.]*")) == ["report.html", "summary.json", "x0", "y"]


def test_a_test_range_must_lie_outside_the_training_range(flockfit):
    file = flockfit.pipeline(flockfit.friedman(40), search=QUICK, data={"test_range": "A32:F41"})
    assert "Set data.range" in flockfit.refusal("run", file)
    assert "Set data.range" in flockfit.refusal("run", file, "--set", "data.range=A1:F32")
    data = flockfit.run(file, "--set", "data.range=A1:F31").json()["data"]
    assert (data["train_rows"], data["test_rows"]) == (30, 10)


def test_a_test_file_that_was_not_set_aside_is_noticed(flockfit):
    def warnings(test):
        file = flockfit.pipeline(days(40, 20), data={"test_path": flockfit.table(test)})
        return " ".join(json.loads(flockfit("inspect", file, "--json").stdout)["warnings"])

    assert warnings(days(10, 60)) == ""
    assert "8 of the 10 test rows are training rows too" in warnings(days(10, 52))
    assert "seen their future" in warnings(days(10))


def test_a_table_pasted_three_times_is_noticed(flockfit):
    rows = 3 * flockfit.friedman(30)
    assert "stay together, in 30 groups" in flockfit("inspect", flockfit.pipeline(rows)).stdout
    parted = flockfit.pipeline(rows, validation={"auto_group": False})
    assert "are training rows too" in flockfit("inspect", parted).stdout


def test_shuffled_row_numbers_without_a_heading_are_no_feature(flockfit):
    rows = [{"": place * 7 % 30, **row} for place, row in enumerate(flockfit.friedman(30))]
    plan = json.loads(flockfit("inspect", flockfit.pipeline(rows), "--json").stdout)
    assert plan["data"]["features"] == ["x0", "x1", "x2", "x3", "x4"]


def test_a_row_a_year_is_a_series_and_years_in_any_order_are_not(flockfit):
    rows = [{"年份": 1990 + year, "GDP": 100 + 5 * year + year * 7 % 3} for year in range(30)]
    table = flockfit.table(rows)
    run = flockfit.run(table, command="fit")
    assert [row["time"] for row in run.rows("predictions") if row["part"] == "test"] == list(
        map(str, range(2014, 2020)))
    assert flockfit("forecast", run.model, table).stdout.split()[1].startswith("2020,")
    assert not flockfit.run(flockfit.table(rows[::2] + rows[1::2]), command="fit").json()["data"]["ordered"]


def test_inspect_counts_a_series_rows_as_its_run_does(flockfit):
    file = flockfit.pipeline(days(100), search=QUICK, series={"lags": 2, "horizon": 4})
    planned, done = json.loads(flockfit("inspect", file, "--json").stdout)["data"], flockfit.run(file).json()["data"]
    assert (planned["train_rows"], planned["test_rows"]) == (done["train_rows"], 20)
    assert f"Rows: {done['train_rows']} for training, 20 for the test" in flockfit("inspect", file).stdout


def test_update_asks_for_earlier_rows_only_if_the_file_lacks_them(flockfit):
    model = flockfit.run(flockfit.pipeline(days(60), search=QUICK, series={"lags": 2}, data={"test_fraction": 0})).model

    def advice(rows):
        return flockfit("update", model, flockfit.table(rows), "--out", flockfit.fresh(".json")).stderr

    assert "Give the rows in between" in advice(days(10, 62))
    assert "Give the rows in between" not in advice(days(60) + days(10, 62))


@pytest.mark.parametrize("column", ["x0", "y"])
@pytest.mark.parametrize("factor, cause", [(1e160, "too large"), (1e-160, "too small")])
def test_magnitudes_whose_squares_are_lost_are_refused(flockfit, column, factor, cause):
    rows = [{**row, column: row[column] * factor} for row in flockfit.friedman(30)]
    message = flockfit.refusal("fit", flockfit.table(rows))
    assert f"'{column}'" in message and cause in message


def test_two_rows_are_called_too_few(flockfit):
    assert "one training row is too few" in flockfit.refusal("fit", flockfit.file("a,y\n1,2\n3,5\n"))


@pytest.mark.parametrize("mark", ["yes", "1"])
def test_a_column_of_marks_and_empty_cells_is_learned(flockfit, mark):
    rows = [{"x": place * 7 % 11, "treated": "" if place % 3 else mark, "y": place * 7 % 11 + 5 * (place % 3 == 0)}
            for place in range(33)]
    model = flockfit.run(flockfit.table(rows), "--effort", "quick", command="fit").model
    for cell, expected in (mark, 9), ("", 4):
        done = flockfit("predict", model, flockfit.table([{"x": 4, "treated": cell}]))
        assert float(done.stdout.split()[1]) == pytest.approx(expected, abs=0.1) and done.stderr == ""
    best = flockfit("optimize", model, "--maximize", "y", "--fix", "x=+4", "--evaluations", 100).stdout
    assert best.splitlines()[1].split(",")[:2] == ["4", mark]


@pytest.mark.parametrize("settings, message", [
    ("parameters.alpha=[0.01,0.5]", "gamma = [2, 100], which is 1 / alpha"),
    ("search.optimizer=gwo+", "'gwo+' needs an optimizer on both sides of each +"),
    ("search.rows=3 validation.folds=4", "search.rows: a sample of 3 of the 32 training rows"),
    ("validation.folds=33", "32 training rows are too few for 33 folds")])
def test_a_wrong_setting_is_named_with_its_remedy(flockfit, settings, message):
    options = [word for setting in settings.split() for word in ("--set", setting)]
    assert message in flockfit.refusal("run", flockfit.pipeline(flockfit.friedman(40), search=QUICK), *options)


def test_resuming_in_a_new_folder_says_that_it_starts_afresh(flockfit):
    said = flockfit.run(flockfit.pipeline(flockfit.friedman(30), search=QUICK), "--resume").stderr
    assert "nothing to resume" in said and "Resumed" not in said


def test_a_run_on_a_suite_names_its_function(flockfit):
    run = flockfit.run(flockfit.project / "examples/suite.toml", "--set", "search.evaluations=60")
    assert run.json()["problem"] == "classic/5" and "classic/5" in run.stdout
