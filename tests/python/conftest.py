"""Finds the package beside the program that FLOCKFIT names. With FLOCKFIT_INSTALLED set, it tests an installed one."""
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

PROJECT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("FLOCKFIT", PROJECT / "build/bin/flockfit")).resolve().parents[1]
if "FLOCKFIT_INSTALLED" not in os.environ:
    sys.path.insert(0, str(BUILD / "python"))
    os.environ["PYTHONPATH"] = str(BUILD / "python")


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def program() -> Callable[..., str]:
    """Runs the command that the package carries, and returns its output."""
    return lambda *words: subprocess.check_output([sys.executable, "-m", "flockfit", *words], text=True)


@pytest.fixture
def houses() -> pd.DataFrame:
    """With an identifier, a constant, categories in two spellings, bools and missing cells."""
    random = np.random.default_rng(0)
    rows = 90
    frame = pd.DataFrame({"id": np.arange(rows), "area": random.uniform(40, 200, rows), "floors": 1,
                          "age": random.uniform(0, 50, rows), "garden": random.random(rows) < 0.5,
                          "side": random.choice(["North", "north", "South", "West"], rows)})
    frame["price"] = 2 * frame.area - frame.age + 30 * frame.garden + 60 * (frame.side == "South")
    frame["price"] += random.normal(0, 3, rows)
    frame.loc[::9, "age"] = np.nan
    frame.loc[::20, "side"] = None
    return frame
