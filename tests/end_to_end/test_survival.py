"""Kills, full disks, Ctrl-C and several ranks."""
import os
import random
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

SEARCH = {"optimizer": "pso+nelder-mead", "evaluations": 1500}
STUDIES = {"run": {"search": SEARCH, "islands": {"count": 3, "exchange_every": 2}},
           "compare": {"search": {"evaluations": 200}, "compare": {"optimizers": ["gwo", "pso"], "repeats": 3}}}


def start(flockfit, *arguments):
    return subprocess.Popen([flockfit.program, *map(str, arguments)], stdout=subprocess.DEVNULL,
                            stderr=subprocess.DEVNULL)


def await_journal(process, folder):
    while process.poll() is None and not (folder / "journal").exists():
        time.sleep(0.005)


def outcome(results):
    """All that a study found, without its times."""
    if (results.folder / "runs.csv").exists():
        return [{**row, "seconds": None} for row in results.rows("runs")]
    return results.rows("evaluations"), results.model.read_bytes()


def whole_budget(results):
    if (results.folder / "runs.csv").exists():
        return sum(int(row["evaluations"]) for row in results.rows("runs"))
    return len(results.rows("evaluations"))


def endless(flockfit):
    return flockfit.pipeline(flockfit.friedman(150), search={"optimizer": "random", "evaluations": 10 ** 8})


@pytest.mark.parametrize("command", STUDIES)
def test_a_study_killed_at_random_points_ends_as_an_undisturbed_one(flockfit, command):
    file = flockfit.pipeline(flockfit.friedman(300), **STUDIES[command])
    began = time.perf_counter()
    whole = flockfit.run(file, command=command)
    length, out, draw = time.perf_counter() - began, flockfit.fresh(), random.Random(1)
    for _ in range(5):
        process = start(flockfit, command, file, "--out", out, "--resume", "--threads", 1)
        time.sleep(length * draw.uniform(0, 0.8))
        process.kill()
        process.wait()
    flockfit(command, file, "--out", out, "--resume")
    assert outcome(flockfit.results(out)) == outcome(whole)
    assert flockfit.reused_scores(flockfit(command, file, "--out", out, "--resume")) >= whole_budget(whole) // 2


@pytest.mark.parametrize("folds, reused", [(5, 60), (4, 0)])
def test_a_journal_of_the_first_release_gives_the_scores_that_still_hold(flockfit, folds, reused):
    """The stored journal is of this pipeline, with five folds."""
    file = flockfit.project / "examples/gwo.toml"
    options = file, "--set", "search.evaluations=60", "--set", f"validation.folds={folds}"
    out = shutil.copytree(flockfit.project / "tests/end_to_end/journal_v1", flockfit.fresh())
    assert flockfit.reused_scores(flockfit("run", *options, "--out", out, "--resume")) == reused
    resumed, fresh = ([float(row["score"]) for row in run.rows("evaluations")]
                      for run in (flockfit.results(out), flockfit.run(*options)))
    assert resumed == pytest.approx(fresh, rel=1e-6)


def test_repeats_that_widen_their_ranges_differently_resume_with_their_own_scores(flockfit):
    search = {"optimizer": "gwo", "evaluations": 40, "repeats": 40, "expand_bounds": True}
    file = flockfit.pipeline(flockfit.friedman(60), search=search, parameters={"gamma": [1, 2], "sigma": 3},
                             **{"optimizer.gwo": {"population": 4}})
    run = flockfit.run(file)
    first = outcome(run)
    flockfit("run", file, "--out", run.folder, "--resume")
    assert outcome(run) == first


@pytest.mark.parametrize("limit", [100, 20000, 100000])
def test_a_full_disk_leaves_nothing_that_looks_whole_and_is_resumed(flockfit, limit):
    file, out = flockfit.pipeline(flockfit.friedman(60), search=SEARCH), flockfit.fresh()
    done = flockfit("run", file, "--out", out, status=1,
                    preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
    assert "cannot write" in done.stderr and set(os.listdir(out)) == {".lock", ".flockfit-files", "journal"}
    flockfit("run", file, "--out", out, "--resume")
    assert outcome(flockfit.results(out)) == outcome(flockfit.run(file))


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_saves_the_best_model_so_far_and_the_folder_is_locked_until_then(flockfit, sent):
    file, out = endless(flockfit), flockfit.fresh()
    process = start(flockfit, "run", file, "--out", out)
    try:
        await_journal(process, out)
        assert "another run" in flockfit.refusal("run", file, "--out", out, "--force")
        process.send_signal(sent)
        # A shell leaves its loop only if the command died by the signal.
        assert process.wait(60) == -sent
    finally:
        process.kill()
    results = flockfit.results(out)
    assert results.json()["stopped_by"] == "interrupted" and results.json()["test"]["r2"] > 0
    assert len(flockfit("predict", results.model, flockfit.table(flockfit.friedman(3))).stdout.split()) == 4


def test_resuming_is_refused_if_the_data_the_pipeline_or_a_plugin_changed(flockfit):
    rows, plugins = flockfit.friedman(40), flockfit.fresh()
    plugins.mkdir()
    library = shutil.copy(flockfit.build / "lib/flockfit/plugins/pso.so", plugins)
    file = flockfit.pipeline(rows, search={"optimizer": "pso", "evaluations": 40})
    out = flockfit.run(file, "--plugin-dir", plugins).folder
    again = ["run", file, "--plugin-dir", plugins, "--resume", "--out", out]
    flockfit(*again, "--set", f"data.path={flockfit.table(rows)}")
    rows[3]["x1"] += 1e-9
    assert "the data changed" in flockfit.refusal(*again, "--set", f"data.path={flockfit.table(rows)}")
    assert "the pipeline changed" in flockfit.refusal(*again, "--set", "optimizer.pso.population=9")
    with open(library, "ab") as rebuilt:
        rebuilt.write(b"\0")
    assert "the plugins changed" in flockfit.refusal(*again)


def test_resuming_on_another_instruction_set_is_refused(flockfit):
    if not {"avx2", "fma", "bmi2"} <= set(Path("/proc/cpuinfo").read_text().split()):
        pytest.skip("this processor runs only the baseline build")
    file = flockfit.pipeline(flockfit.friedman(40), search={"optimizer": "pso", "evaluations": 40})
    baseline = {**os.environ, "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2,-AVX512F"}
    done = flockfit("run", file, "--out", flockfit.run(file).folder, "--resume", env=baseline, status=2)
    assert "the instruction set changed" in done.stderr


def on_two_ranks(flockfit, *programs):
    """Each of `programs` is one rank's arguments."""
    as_root = ["--allow-run-as-root"] if os.geteuid() == 0 else []
    loopback = ["--oversubscribe", "--mca", "btl", "self,vader", "--mca", "oob_tcp_if_include", "lo"]
    ranks = [word for arguments in programs for word in (":", "-n", 1, flockfit.program, *arguments)][1:]
    # Open MPI's own start-up leaks, and takes its locks in either order.
    quiet = {"ASAN_OPTIONS": "detect_leaks=0", "TSAN_OPTIONS": "report_bugs=0"}
    return subprocess.run(["mpirun", *as_root, *loopback, *map(str, ranks)], capture_output=True, text=True,
                          timeout=300, env={**os.environ, **quiet})


@pytest.mark.parametrize("command", STUDIES)
def test_two_ranks_give_the_result_of_one(flockfit, command):
    file, out = flockfit.pipeline(flockfit.friedman(100), **STUDIES[command]), flockfit.fresh()
    done = on_two_ranks(flockfit, *[[command, file, "--out", out]] * 2)
    assert done.returncode == 0 and done.stdout.count("Results:") == 1, done.stderr
    assert outcome(flockfit.results(out)) == outcome(flockfit.run(file, command=command))
    assert (out / "journal-1").stat().st_size > 1000


def test_an_error_on_one_rank_ends_all_with_its_message(flockfit):
    arguments = ["run", endless(flockfit), "--out", flockfit.fresh()]
    done = on_two_ranks(flockfit, arguments, [*arguments, "--set", "data.path=absent.csv"])
    assert done.returncode == 2 and "absent.csv" in done.stderr


@pytest.mark.parametrize("command", STUDIES)
def test_ranks_that_hold_different_data_are_refused_before_the_folder_is_touched(flockfit, command):
    rows, out = flockfit.friedman(40), flockfit.fresh()
    arguments = [command, flockfit.pipeline(rows, **STUDIES[command]), "--out", out]
    rows[3]["y"] += 1e-9
    done = on_two_ranks(flockfit, arguments, [*arguments, "--set", f"data.path={flockfit.table(rows)}"])
    assert done.returncode == 2 and "ranks 0 and 1 differ in their data" in done.stderr and not out.exists()
