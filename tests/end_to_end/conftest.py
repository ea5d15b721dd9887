"""Drives the built program as a user would. FLOCKFIT names it; the default is build/bin/flockfit."""
import csv
import itertools
import json
import math
import os
import random
import re
import subprocess
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("FLOCKFIT", PROJECT / "build/bin/flockfit")).resolve()
BUILD = PROGRAM.parents[1]


class Results:
    """A finished command, and the folder that it wrote."""

    def __init__(self, folder, done=None):
        self.folder = folder
        self.model = folder / "model.json"
        self.stdout, self.stderr = (done.stdout, done.stderr) if done else ("", "")

    def json(self, name="result"):
        return json.loads((self.folder / f"{name}.json").read_text(encoding="utf-8"))

    def rows(self, name):
        with open(self.folder / f"{name}.csv", encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))


class Flockfit:
    """The program, in a folder of the test's own."""

    program = PROGRAM
    project = PROJECT
    build = BUILD

    def __init__(self, folder):
        self.folder = folder
        self.numbers = itertools.count()

    def __call__(self, *arguments, status=0, **options):
        options.setdefault("cwd", self.folder)
        done = subprocess.run([PROGRAM, *map(str, arguments)], capture_output=True, encoding="utf-8", timeout=600,
                              **options)
        assert status is None or done.returncode == status, done.stderr
        return done

    def refusal(self, *arguments):
        """The message with which the program refuses its input."""
        return self(*arguments, status=2).stderr

    def fresh(self, suffix=""):
        return self.folder / f"t{next(self.numbers)}{suffix}"

    def file(self, text, suffix=".csv"):
        path = self.fresh(suffix)
        path.write_text(text, encoding="utf-8")
        return path

    def table(self, rows):
        """Saves a list of dictionaries as CSV."""
        path = self.fresh(".csv")
        with open(path, "w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)
        return path

    def pipeline(self, rows=None, seed=0, **tables):
        """Saves a pipeline, and its rows if there are any. A table's name may hold dots: **{"kernel.rbf": {...}}."""
        if rows is not None:
            tables["data"] = {"path": self.table(rows).name, **tables.get("data", {})}
        lines = [f"seed = {seed}"]
        for table, keys in tables.items():
            lines += [f"[{table}]", *(f"{key} = {json.dumps(value, default=str)}" for key, value in keys.items())]
        return self.file("\n".join(lines) + "\n", ".toml")

    def run(self, file, *options, command="run"):
        out = self.fresh()
        return Results(out, self(command, file, "--out", out, *options))

    results = Results

    @staticmethod
    def reused_scores(done):
        if "nothing to resume" in done.stderr:
            return 0
        return int(re.search(r"Resumed with ([\d,]+) score", done.stderr)[1].replace(",", ""))

    @staticmethod
    def friedman(count, features=5, seed=0, noise=1.0):
        """Rows of Friedman's first function: y depends on x0 to x4."""
        draw = random.Random(seed)
        rows = []
        for _ in range(count):
            x = [draw.random() for _ in range(features)]
            y = 10 * math.sin(math.pi * x[0] * x[1]) + 20 * (x[2] - 0.5) ** 2 + 10 * x[3] + 5 * x[4]
            rows.append({**{f"x{j}": value for j, value in enumerate(x)}, "y": y + draw.gauss(0, noise)})
        return rows


@pytest.fixture
def flockfit(tmp_path):
    return Flockfit(tmp_path)


def pytest_configure(config):
    config.addinivalue_line("markers", "optimized: runs full-size examples, so sanitized builds leave it out")
