"""A run replaces and removes only the files that a run wrote."""
import os
import shutil
import stat

import pytest

QUICK = {"optimizer": "pso", "evaluations": 20}
FRONT = {"encodings": ["log-parameter", "feature-weight"], "objectives": ["mse", "feature-count"], "evaluations": 60,
         "repeats": 2}
RECORD = ".flockfit-files"


def files(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("[!.]*") if path.is_file()}


def add_files(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("mine")
    return dict.fromkeys(names, b"mine")


@pytest.mark.parametrize("recorded", [True, False], ids=["recorded", "as 0.1.0 left it"])
@pytest.mark.parametrize("first", ["front", "compare", "problem"])
def test_force_removes_all_of_the_earlier_run_and_nothing_else(flockfit, first, recorded):
    rows = flockfit.friedman(40)
    plain = flockfit.pipeline(rows, search=QUICK, compare={"repeats": 2})
    file = {"front": flockfit.pipeline(rows, search=FRONT), "compare": plain,
            "problem": flockfit.pipeline(problem={"name": "rastrigin"}, search=QUICK)}[first]
    out = flockfit.run(file, command="compare" if first == "compare" else "run").folder
    if not recorded:
        (out / RECORD).unlink()
        shutil.rmtree(out / "figures")
    unwritten = "stability.csv" if first == "compare" else "runs.csv"
    mine = add_files(out, "front/raw/data.csv", "front/model-99.json", "journal-2024", unwritten)
    assert "--force" in flockfit.refusal("run", plain, "--out", out)
    flockfit("run", plain, "--out", out, "--force")
    flockfit("run", plain, "--out", out, "--resume")
    assert files(out).keys() == files(flockfit.run(plain).folder).keys() | mine.keys()
    assert files(out).items() >= mine.items()


def test_a_copy_of_a_journal_is_the_users(flockfit):
    file = flockfit.pipeline(flockfit.friedman(30), search=QUICK)
    out = flockfit.run(file).folder
    shutil.copy(out / "journal", out / "journal-2024")
    flockfit("run", file, "--out", out, "--force")
    assert (out / "journal-2024").exists()


@pytest.mark.parametrize("name", ["model.json", "result.json", "pipeline.toml", "journal", "report.html/notes"])
def test_a_users_file_with_the_name_of_a_result_is_refused(flockfit, name):
    file, out = flockfit.pipeline(flockfit.friedman(30), search=QUICK), flockfit.fresh()
    mine = add_files(out, name)
    in_the_way = out / name.split("/")[0]
    for option in "--force", "--resume":
        assert f"{in_the_way}, which no run recorded" in flockfit.refusal("run", file, "--out", out, option)
        assert files(out).items() >= mine.items() and files(out).keys() <= {name, "journal"}
    in_the_way.rename(out / "moved")
    flockfit("run", file, "--out", out, "--resume")
    assert flockfit.results(out).json()["evaluations"] == 20


def test_a_record_cannot_reach_outside_its_folder(flockfit):
    file, outside = flockfit.pipeline(flockfit.friedman(30), search=QUICK), flockfit.file("mine")
    out = flockfit.run(file).folder
    (out / "up").symlink_to("..")
    with open(out / RECORD, "a") as record:
        record.write(f"../{outside.name}\n{outside}\nup/{outside.name}\n")
    flockfit("run", file, "--out", out, "--force")
    assert outside.read_text() == "mine"


def test_results_never_replace_an_input(flockfit):
    table = flockfit.table(flockfit.friedman(30))
    out = flockfit.run(flockfit.pipeline(flockfit.friedman(30), search=QUICK)).folder
    path, link = shutil.copy(table, out / "predictions.csv"), flockfit.fresh(".csv")
    link.symlink_to(path)
    before = files(out)
    for words in [link], [path, "--set", "data.target=[x0, y]"], [table, "--set", f"data.test_path={path}"], ["-"]:
        with open(path) as stdin:
            done = flockfit("fit", *words, "--out", out, "--force", stdin=stdin, status=2)
        assert "which this run reads" in done.stderr
    assert files(out) == before


def test_update_never_replaces_its_data(flockfit):
    model = flockfit.run(flockfit.pipeline(flockfit.friedman(30), search=QUICK)).model
    table, link = flockfit.table(flockfit.friedman(5, seed=1)), flockfit.fresh()
    link.symlink_to(table)
    content = table.read_bytes()
    for data, out in (table, table), (table, link), ("-", table):
        with open(table) as stdin:
            done = flockfit("update", model, data, "--out", out, "--force", stdin=stdin, status=2)
        assert "which this update reads" in done.stderr
    assert table.read_bytes() == content


@pytest.mark.parametrize("name", ["model.json", "result.json"])
def test_a_replaced_result_keeps_its_mode_and_its_link(flockfit, name):
    file = flockfit.pipeline(flockfit.friedman(30), search=QUICK)
    out = flockfit.run(file).folder
    real = (out / name).rename(flockfit.fresh())
    (out / name).symlink_to(real)
    private, before = [real, out / "predictions.csv"], real.read_bytes()
    for path in private:
        os.chmod(path, 0o600)
    flockfit("run", file, "--out", out, "--force", "--set", "seed=1")
    assert (out / name).is_symlink() and real.read_bytes() != before
    assert [stat.S_IMODE(path.stat().st_mode) for path in private] == [0o600, 0o600]
