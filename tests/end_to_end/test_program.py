"""A user's program as the objective."""
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

VARIABLES = {"variables.width": {"low": -5, "high": 5}, "variables.teeth": {"low": 1, "high": 20, "integer": True}}
ANSWER = "print((teeth - 7.4) ** 2 + width ** 2, 2 - width, flush=True)"


def program(flockfit, body=ANSWER):
    """It notes each point in the file `asked`, with its own process and its worker's number."""
    script = flockfit.folder / "simulate.py"
    script.write_text("import os, subprocess, sys, time\n"
                      "for number, line in enumerate(sys.stdin, 1):\n"
                      "    width, teeth = float(line.split()[0]), int(line.split()[1])\n"
                      "    with open('asked', 'a') as log:\n"
                      "        log.write(f'{os.getpid()} {os.environ[\"FLOCKFIT_WORKER\"]} {line}')\n"
                      f"    {body}\n")
    return ["--", sys.executable, "-S", script]


def asked(flockfit):
    log = flockfit.folder / "asked"
    return [line.split() for line in log.read_text().splitlines()] if log.exists() else []


def design(flockfit, evaluations=200, optimizer="de", **tables):
    return flockfit.pipeline(**{"problem": {"constraints": 1}, **VARIABLES, **tables},
                             search={"optimizer": optimizer, "evaluations": evaluations})


def wait_until(condition):
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.01)
    pytest.fail("it never happened")


def is_running(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def test_workers_persist_and_no_point_is_asked_twice(flockfit):
    run = flockfit.run(design(flockfit, 1500, "de+nelder-mead"), "--threads", 3, *program(flockfit), "--help")
    best, rows = run.json()["best"], run.rows("evaluations")
    assert best["parameters"] == {"width": pytest.approx(2, abs=1e-4), "teeth": 7} and best["feasible"]
    assert best["constraints"] == [2 - best["parameters"]["width"]]
    assert all(float(row["g1"]) == 2 - float(row["width"]) for row in rows)
    points = [tuple(map(float, words[2:])) for words in asked(flockfit)]
    assert sorted(points) == sorted({(float(row["width"]), float(row["teeth"])) for row in rows})
    assert len(points) < len(rows) == 1500
    assert len({words[0] for words in asked(flockfit)}) == len({words[1] for words in asked(flockfit)}) <= 3
    assert flockfit.run(run.folder / "pipeline.toml", "--threads", 1, *program(flockfit)).rows("evaluations") == rows


def test_workers_run_side_by_side(flockfit):
    """Each waits until both have been asked."""
    body = "while len(open('asked').readlines()) < 2: time.sleep(0.01)\n    " + ANSWER
    flockfit.run(design(flockfit, 20, problem={"constraints": 1, "timeout": 60}), "--threads", 2,
                 *program(flockfit, body))
    assert {words[1] for words in asked(flockfit)} == {"1", "2"}


def test_a_program_may_answer_one_point_and_end(flockfit):
    file = design(flockfit, 10, problem={})
    run = flockfit.run(file, "--", "sh", "-c", 'read width teeth; printf "%s" "$teeth"')
    assert [row["score"] for row in run.rows("evaluations")] == [row["teeth"] for row in run.rows("evaluations")]


def test_nan_marks_a_point_that_failed_and_a_start_comes_first(flockfit):
    run = flockfit.run(design(flockfit), "--set", "variables.width.start=3",
                       *program(flockfit, "print('nan', flush=True) if teeth < 9 else " + ANSWER))
    first = run.rows("evaluations")[0]
    assert run.json()["best"]["parameters"]["teeth"] == 9 and (first["stage"], first["width"]) == ("start", "3")


def test_no_feasible_point_is_said_plainly(flockfit):
    run = flockfit.run(design(flockfit), *program(flockfit, "print(width, 10 - width, flush=True)"))
    assert not run.json()["best"]["feasible"] and run.json()["best"]["parameters"]["width"] == 5
    assert "No point was feasible" in run.stderr


def test_several_objectives_compare_and_evaluate(flockfit):
    command = program(flockfit, "print(width ** 2, (width - 4) ** 2 + teeth, 2 - width, flush=True)")
    file = design(flockfit, 400, "nsga2", problem={"objectives": 2, "constraints": 1})
    run = flockfit.run(file, *command)
    assert len(run.rows("front")) > 5 and all(float(row["g1"]) <= 0 for row in run.rows("front"))
    assert "hypervolume" not in run.json() and "problem.reference" in run.stderr
    assert list(run.rows("evaluations")[0])[-3:] == ["score", "f2", "g1"]
    for options, score in ([], "1 - hypervolume"), (["--set", "problem.reference=[30, 30]"], "negative hypervolume"):
        reported = flockfit.run(file, "--set", "compare.optimizers=[nsga2, random]", "--set", "compare.repeats=3",
                                *options, *command, command="compare").json("comparison")
        assert reported["objective"] == score and reported["optimizers"][0]["rank_of_mean"] == 1
    assert flockfit("evaluate", file, flockfit.file("teeth,width\n2,1\n"), *command).stdout == "f1,f2,g1\n1,11,1\n"
    assert "whole number" in flockfit.refusal("evaluate", file, flockfit.file("teeth,width\n2.5,1\n"), *command)


@pytest.mark.parametrize("fault, words", [
    ("sys.exit(3)", "ended with status 3"),
    ("os.kill(os.getpid(), 9)", "signal"),
    ("time.sleep(600)", "no answer in 3 s"),
    ("print('meshing', flush=True); continue", '"meshing"'),
    ("print(1, 2, 3, flush=True); continue", "must be 2 numbers"),
    ("os.write(1, b'1 1\\n2 2\\n'); continue", "one line for each point"),
    ("print('1' * 2_000_000, end='', flush=True); continue", "endless line")])
def test_a_fault_is_named_and_nothing_is_lost(flockfit, fault, words):
    file, out = design(flockfit, 60), flockfit.fresh()
    done = flockfit("run", file, "--out", out, "--threads", 1, "--set", "problem.timeout=3",
                    *program(flockfit, f"if number == 31: {fault}\n    {ANSWER}"), status=1)
    process, _, width, teeth = asked(flockfit)[-1]
    assert words in done.stderr and "simulate.py" in done.stderr and f"width = {width}, teeth = {teeth}" in done.stderr
    assert not is_running(process)
    flockfit("run", file, "--out", out, "--resume", *program(flockfit))
    points = [tuple(line[2:]) for line in asked(flockfit)]
    assert len(points) == len(set(points)) + 1
    assert "command changed" in flockfit.refusal("run", file, "--out", out, "--resume", "--", "cat")
    whole = flockfit.run(file, *program(flockfit))
    assert flockfit.results(out).rows("evaluations") == whole.rows("evaluations")


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.parametrize("answers", [0, 5])
def test_no_child_outlives_the_run(flockfit, ending, answers):
    file, out, helper = design(flockfit, 20), flockfit.fresh(), flockfit.folder / "helper"
    body = f"if number > {answers}: subprocess.run('echo $$ > helper; exec sleep 600', shell=True)\n    {ANSWER}"
    run = subprocess.Popen([flockfit.program, "run", file, "--out", out, "--threads", "1", *program(flockfit, body)],
                           cwd=flockfit.folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    wait_until(lambda: helper.exists() and helper.read_text())
    run.send_signal(ending)
    assert run.wait() == -ending
    wait_until(lambda: not is_running(int(helper.read_text())) and not is_running(asked(flockfit)[0][0]))
    assert (out / "result.json").exists() == (ending == signal.SIGINT and answers > 0)
    assert flockfit.reused_scores(flockfit("run", file, "--out", out, "--resume", *program(flockfit))) == answers


@pytest.mark.parametrize("arguments, words", [
    ([], "needs the program"),
    (["--", "./absent"], "cannot start the program `./absent`"),
    (["--set", "variables.width.low=9", "--", "cat"], "above high"),
    (["--set", "variables.depth.low=0", "--", "cat"], "needs the keys low and high"),
    (["--set", "variables.width.hihg=1", "--", "cat"], "'high'"),
    (["--set", "variables.teeth={low=1.2, high=1.8, integer=true}", "--", "cat"], "whole number"),
    (["--set", "variables.score={low=0, high=1}", "--", "cat"], "column of the results"),
    (["--set", "problem.name=sphere", "--", "cat"], "cannot go with [variables]")])
def test_a_mistake_is_named(flockfit, arguments, words):
    out = flockfit.fresh()
    assert words in flockfit.refusal("run", design(flockfit), "--out", out, *arguments) and not out.exists()


def test_a_program_needs_variables(flockfit):
    assert "no [variables" in flockfit.refusal("run", flockfit.pipeline(problem={"name": "sphere"}), "--", "cat")
