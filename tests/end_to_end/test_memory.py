"""The most memory that the program holds."""
import subprocess
import sys

import pytest

pytestmark = pytest.mark.optimized


def peak_megabytes(flockfit, *arguments):
    """A child's peak starts at its parent's, so a small process starts the program."""
    script = ("import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
              "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)")
    command = [sys.executable, "-c", script, flockfit.program, *map(str, arguments), "--quiet"]
    return int(subprocess.check_output(command)) / 1024


@pytest.mark.parametrize("count", [1500, 3000])
def test_the_searches_of_a_comparison_share_the_budget(flockfit, count):
    file = flockfit.pipeline(flockfit.friedman(count), model={"memory_gb": 0.1}, search={"evaluations": 4},
                             compare={"optimizers": ["random", "de"], "repeats": 8})
    runs = []
    for threads in (1, 16):
        out = flockfit.fresh()
        assert peak_megabytes(flockfit, "compare", file, "--out", out, "--threads", threads) < 102 + 20
        runs.append([{**row, "seconds": None} for row in flockfit.results(out).rows("runs")])
    assert runs[0] == runs[1]


def test_a_problem_holds_each_point_once(flockfit):
    """The points take 76 MB."""
    file = flockfit.pipeline(problem={"name": "sphere", "dimensions": 100},
                             search={"optimizer": "random", "evaluations": 100_000})
    out = flockfit.fresh()
    assert peak_megabytes(flockfit, "run", file, "--out", out, "--threads", 2) < 76 + 60
    with open(out / "evaluations.csv", encoding="utf-8") as lines:
        assert [line.partition(",")[0] for line in lines][1:] == [str(number + 1) for number in range(100_000)]
    (out / "evaluations.csv").unlink()


def test_the_windows_of_a_backtest_share_the_budget(flockfit):
    rows = [{"y": row["y"]} for row in flockfit.friedman(3600)]
    file = flockfit.pipeline(rows, data={"test_fraction": 0.5}, model={"memory_gb": 0.05}, series={"lags": 3},
                             search={"kernel": "rbf"}, parameters={"gamma": 1, "sigma": 1})
    assert peak_megabytes(flockfit, "backtest", file, "--out", flockfit.fresh(), "--threads", 8) < 51 + 20


def test_a_comparison_keeps_no_log_of_its_evaluations(flockfit):
    """The points of each search would take 76 MB."""
    file = flockfit.pipeline(problem={"name": "sphere", "dimensions": 20}, search={"evaluations": 500_000},
                             compare={"optimizers": ["pso"], "repeats": 4}, **{"problem.sphere": {"rotate": False}})
    assert peak_megabytes(flockfit, "compare", file, "--out", flockfit.fresh(), "--threads", 2) < 30
