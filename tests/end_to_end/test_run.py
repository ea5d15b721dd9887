"""`run` on tables: its choices, its files and its refusals."""
import os
import pty
import subprocess

import pytest

SEARCH = {"optimizer": "pso+nelder-mead", "evaluations": 60}


def test_a_run_writes_its_files_and_repeats_from_its_saved_pipeline(flockfit):
    first = flockfit.run(flockfit.pipeline(flockfit.friedman(100), search=SEARCH))
    result, tried = first.json(), first.rows("evaluations")
    assert (result["data"]["train_rows"], result["data"]["test_rows"]) == (80, 20)
    assert result["evaluations"] == len(tried) == 60 and result["stopped_by"] == "evaluations"
    assert result["best"]["score"] == min(float(row["score"]) for row in tried)
    assert [row["stage"] for row in tried] == ["pso"] * 48 + ["nelder-mead"] * 12
    assert str(first.folder / "report.html") in first.stdout
    assert flockfit.run(first.folder / "pipeline.toml").json()["best"] == result["best"]


def test_neither_threads_nor_test_rows_change_a_choice(flockfit):
    train, test = flockfit.friedman(80), flockfit.friedman(20, seed=1)
    other = [{name: 7 * value + 100 for name, value in row.items()} for row in test]
    runs = [flockfit.run(flockfit.pipeline(train, search=SEARCH, data={"test_path": flockfit.table(rows)}),
                         "--threads", threads) for rows, threads in ((test, 1), (other, 3))]
    assert runs[0].model.read_bytes() == runs[1].model.read_bytes()
    assert runs[0].json()["warnings"] == [] and "times that of validation" in runs[1].stderr


def test_kernels_share_the_budget_and_validation_chooses(flockfit):
    rows = [{**row, "y": 2 * row["x0"] - row["x1"]} for row in flockfit.friedman(60)]
    run = flockfit.run(flockfit.pipeline(rows, search={"kernel": ["laplace", "linear"], "evaluations": 81}))
    assert run.json()["best"]["kernel"] == "linear" and run.json()["evaluations"] <= 81


def test_fixed_parameters_are_only_validated(flockfit):
    run = flockfit.run(flockfit.pipeline(flockfit.friedman(60), search={}, parameters={"gamma": 1, "sigma": 1}))
    result = run.json()
    assert result["evaluations"] == 1 and result["stopped_by"] == "nothing-to-search"
    assert result["test"]["rmse"] == pytest.approx(result["baselines"]["untuned"]["rmse"])


def test_a_bound_that_limits_the_score_is_named_or_widened(flockfit):
    file = flockfit.pipeline(flockfit.friedman(80), search={"evaluations": 300}, parameters={"gamma": [0.01, 0.1]})
    narrow, widened = flockfit.run(file), flockfit.run(file, "--set", "search.expand_bounds=true")
    assert "gamma is on its upper bound" in narrow.stderr
    assert widened.json()["best"]["parameters"]["gamma"] > 1 and widened.json()["evaluations"] <= 300
    assert widened.json()["best"]["score"] < narrow.json()["best"]["score"] / 2


def test_a_refit_learns_the_test_rows_after_the_test(flockfit):
    file = flockfit.pipeline(flockfit.friedman(60), search=SEARCH)
    plain, refitted = flockfit.run(file), flockfit.run(file, "--set", "model.refit=true")
    assert refitted.json()["test"] == plain.json()["test"]
    fixed = [f"--set=parameters.{name}={value!r}" for name, value in plain.json()["best"]["parameters"].items()]
    whole = flockfit.run(file, "--set", "data.test_fraction=0", *fixed)
    new = flockfit.table(flockfit.friedman(5, seed=3))
    got, expected = ([float(line) for line in flockfit("predict", run.model, new).stdout.split()[1:]]
                     for run in (refitted, whole))
    assert got == pytest.approx(expected)


def test_each_target_has_a_folder_and_is_no_feature_of_another(flockfit):
    rows = [{**row, "../z": row["y"] + row["x0"]} for row in flockfit.friedman(60)]
    run = flockfit.run(flockfit.pipeline(rows, search=SEARCH, data={"target": ["y", "../z"]}))
    for name in ("y", "___z"):
        part = flockfit.results(run.folder / name)
        assert part.json()["data"]["features"] == [f"x{j}" for j in range(5)]
        assert flockfit.run(part.folder / "pipeline.toml").json()["best"] == part.json()["best"]


def test_without_out_each_run_gets_a_new_folder(flockfit):
    file = flockfit.pipeline(flockfit.friedman(40), search=SEARCH)
    for _ in range(2):
        flockfit("run", file)
    assert sorted(os.listdir(flockfit.folder / "flockfit-runs")) == [f"{file.stem}-1", f"{file.stem}-2"]


def test_results_are_replaced_only_with_force_and_only_by_whole_ones(flockfit):
    file = flockfit.pipeline(flockfit.friedman(40), search=SEARCH)
    run = flockfit.run(file)
    model = run.model.read_bytes()
    assert "--force" in flockfit.refusal("run", file, "--out", run.folder, "--set", "seed=1")
    assert "folds" in flockfit.refusal("run", file, "--out", run.folder, "--force", "--set", "validation.folds=500")
    assert run.model.read_bytes() == model
    flockfit("run", file, "--out", run.folder, "--force", "--set", "seed=1")
    assert run.model.read_bytes() != model


def test_a_refused_run_leaves_no_folder(flockfit):
    out = flockfit.fresh()
    file = flockfit.pipeline(flockfit.friedman(40), validation={"folds": 500}, search={})
    flockfit.refusal("run", file, "--out", out)
    assert not out.exists()


def test_if_no_candidate_can_be_solved_that_is_an_error(flockfit):
    singular = {"gamma": [1e200, 1e300], "sigma": 100}
    file = flockfit.pipeline(flockfit.friedman(60) * 2, search=SEARCH, parameters=singular)
    assert "none of the" in flockfit.refusal("run", file)


def test_a_problem_needs_no_table(flockfit):
    run = flockfit.run(flockfit.pipeline(problem={"name": "sphere", "dimensions": 2}))
    assert run.json()["best"]["score"] < 1e-4
    assert flockfit.run(run.folder / "pipeline.toml").json()["best"] == run.json()["best"]


def test_inspecting_a_pipeline_prints_one_that_runs(flockfit):
    file = flockfit.pipeline(flockfit.friedman(50), search=SEARCH)
    text = flockfit("inspect", file).stdout
    assert "40 for training, 10 for the test" in text and "[optimizer.pso]" in text
    assert not (flockfit.folder / "flockfit-runs").exists()
    assert flockfit.run(flockfit.file(text, ".toml")).json()["best"] == flockfit.run(file).json()["best"]


@pytest.mark.parametrize("arguments, cause", [
    ([], "flockfit fit DATA"), (["ran"], "Did you mean 'run'?"), (["run"], "PIPELINE is missing"),
    (["run", "a", "b"], "'b' is one argument too many"), (["run", "a", "--froce"], "Did you mean '--force'?"),
    (["run", "a", "--threads", "many"], "--threads many"), (["run", "a", "--out"], "--out"),
    (["run", "absent.toml"], "absent.toml"), (["plugin"], "plugin ")])
def test_wrong_arguments_are_named(flockfit, arguments, cause):
    assert cause in flockfit.refusal(*arguments)


def test_a_terminal_shows_a_bar(flockfit):
    file = flockfit.pipeline(flockfit.friedman(40), search=SEARCH)
    reader, terminal = pty.openpty()
    subprocess.run([flockfit.program, "run", file], cwd=flockfit.folder, stdout=subprocess.DEVNULL, stderr=terminal,
                   check=True)
    shown = os.read(reader, 1 << 16).decode()
    assert "] 20 of 60, best " in shown and " left" in shown
    assert "\r" not in flockfit("run", file).stderr
