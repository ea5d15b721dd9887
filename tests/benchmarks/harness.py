"""What the benchmarks share: the program as a whole process, generated tables, and a table of ratios."""
import itertools
import os
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Callable, Iterable, Sequence, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]
PROJECT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("FLOCKFIT", PROJECT / "build/bin/flockfit")).resolve()

_scratch = tempfile.TemporaryDirectory()
_numbers = itertools.count()


def fresh(suffix: str = "") -> Path:
    """A new path that is removed when the benchmark ends."""
    return Path(_scratch.name) / f"t{next(_numbers)}{suffix}"


def save(frame: pd.DataFrame) -> Path:
    path = fresh(".csv")
    frame.to_csv(path, index=False)
    return path


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The shortest of some runs, which is the one that other processes disturbed least."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def call(*arguments: object) -> None:
    subprocess.run([str(PROGRAM), *map(str, arguments), "--quiet"], check=True, stdout=subprocess.DEVNULL)


def options(settings: Iterable[str]) -> list[str]:
    """Each setting is KEY=VALUE."""
    return [word for setting in settings for word in ("--set", setting)]


def study(command: str, file: Path, settings: Iterable[str] = (), repeats: int = 1) -> tuple[float, Path]:
    """Times a command that writes a folder, and returns that too."""
    out = fresh()
    return seconds(lambda: call(command, file, "--out", out, "--force", *options(settings)), repeats), out


def pipeline_for(table: Path) -> Path:
    """A pipeline with the plain default search, to be changed by settings."""
    path = fresh(".toml")
    path.write_text(f'[data]\npath = "{table}"\n[search]\n')
    return path


def friedman(rows: int, features: int, seed: int = 0, noise: float = 1.0) -> pd.DataFrame:
    """Friedman's first function: y depends on the first five features, which repeat if there are fewer."""
    random = np.random.default_rng(seed)
    x = random.random((rows, features))
    a, b, c, d, e = (x[:, j % features] for j in range(5))
    y = 10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e
    return pd.DataFrame(x).add_prefix("x").assign(y=y + noise * random.normal(size=rows))


def gaussian(a: Array, b: Array, sigma: float) -> Array:
    squares = (a * a).sum(1)[:, None] + (b * b).sum(1) - 2 * a @ b.T
    return np.exp(squares / (-2 * sigma ** 2))


def print_row(cells: Sequence[object], header: bool = False) -> None:
    """One row of a Markdown table."""
    texts = [f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells]
    print("| " + " | ".join(texts) + " |", flush=True)
    if header:
        print("|" + "---|" * len(cells))
