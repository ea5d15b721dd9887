"""The package is a good guest in its process, and the guide's examples run."""
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[2]
START = """
import multiprocessing, os, signal, sys, threading
import numpy as np
import flockfit
x = np.random.default_rng(0).random((60, 3))
y = np.sin(4 * x[:, 0])
def fitted(_=None):
    return flockfit.LSSVR(kernel="rbf", n_jobs=2).fit(x, y).predict(x).tolist()
"""


def passes(script: str) -> bool:
    return subprocess.run([sys.executable, "-B", "-c", script], timeout=600).returncode == 0


def test_importing_leaves_the_heavy_packages_alone() -> None:
    assert passes("import flockfit, sys; flockfit.minimize(sum, [(0, 1)]);"
                  "assert not {'sklearn', 'scipy', 'pandas'} & set(sys.modules)")


def test_numpy_is_loaded_before_the_compiled_part() -> None:
    assert passes("from flockfit import Report; import sys; names = list(sys.modules);"
                  "assert names.index('numpy') < names.index('flockfit._native.core')")


def test_a_generator_with_a_set_in_its_code_is_resumed_by_another_process() -> None:
    """The order of a set's items changes with the process's hash seed."""
    script = """
import flockfit
@flockfit.optimizer
def sampler(search, way="a"):
    while way in {"a", "b", "c", "d", "e"}:
        yield search.first_population(10)
flockfit.run({"problem.name": "sphere", "search": {"optimizer": "sampler", "evaluations": 20}}, out="out", resume=True)
"""
    for seed in "12":
        subprocess.run([sys.executable, "-B", "-c", script], env={**os.environ, "PYTHONHASHSEED": seed}, check=True)


def test_ctrl_c_ends_an_endless_call_and_not_the_next() -> None:
    """The timer's thread can send its signal only if the call has released the GIL."""
    assert passes(START + """
signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background job starts with it ignored.
before = fitted()
endless = {"optimizer": "gwo", "evaluations": 10_000_000}
for call in (lambda: flockfit.LSSVR(**endless).fit(x, y),
             lambda: flockfit.minimize(flockfit.Problem("rastrigin", 1000), **endless),
             lambda: flockfit.compare({"problem": {"name": "rastrigin", "dimensions": 1000}, "search": endless})):
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    try:
        call()
        sys.exit(1)
    except KeyboardInterrupt:
        assert fitted() == before
""")


def test_a_forked_child_fits_alike_and_an_unfinished_search_lets_python_end() -> None:
    assert passes(START + """
before = fitted()
with multiprocessing.get_context("fork").Pool(2) as pool:
    assert pool.map(fitted, range(2)) == [before] * 2
def sampler(search):
    while True:
        yield search.first_population(3)
unfinished = flockfit.Minimizer([(0, 1)], optimizer=sampler)
""")


def test_python_code_keeps_its_denormals() -> None:
    assert passes(START + """
def checked(value):
    assert sys.float_info.min / 4 * 2 > 0
    return value
def sampler(search):
    while True:
        yield checked(search.first_population(3))
flockfit.minimize(lambda x: checked(x[0]), [(0, 1)], callback=lambda _: checked(False))
flockfit.compare({"problem.name": "sphere", "compare.optimizers": [sampler], "search.evaluations": 9}, n_jobs=2)
checked(fitted())
""")


@pytest.mark.parametrize("page", ["docs/python.md", "README.md", "README.zh.md"])
def test_the_examples_run(page: str) -> None:
    Path("examples").symlink_to(PROJECT / "examples")
    text = (PROJECT / page).read_text(encoding="utf-8")
    examples = re.findall(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    if not examples:
        pytest.skip("it shows no Python")
    assert passes("".join(examples))
