"""Reading a table with `flockfit inspect`, which also sums up each column, beside pandas."""
from pathlib import Path
from typing import Callable

import numpy as np
import pandas as pd

from harness import call, fresh, friedman, print_row, save, seconds

ROWS = 1_000_000


def compare(name: str, path: Path, peer: Callable[[], object]) -> None:
    ours, theirs = seconds(lambda: call("inspect", path), 2), seconds(peer, 2)
    print_row([name, f"{path.stat().st_size / 1e6:.0f}", ours, theirs, theirs / ours])


def main() -> None:
    print_row(["Table", "MB", "flockfit (s)", "pandas (s)", "Times as fast"], header=True)
    numbers = friedman(ROWS, 7)
    rounded = numbers.round(3)
    for name, frame in ("17 digits", numbers), ("3 decimals", rounded):
        path = save(frame)
        compare(f"1,000,000 x 8, {name}", path, lambda: pd.read_csv(path))

    sites = np.random.default_rng(0).choice(["north", "south", "东", "西"], ROWS)
    mixed = rounded.iloc[:, -4:].assign(time=pd.date_range("2020-01-01", periods=ROWS, freq="min"), site=sites)
    path = fresh(".csv")
    mixed.to_csv(path, index=False, sep=";", decimal=",")
    compare("1,000,000 x 6, dates, words, decimal commas", path,
            lambda: pd.read_csv(path, sep=";", decimal=",", parse_dates=["time"]))

    path = save(friedman(2000, 999).round(3))
    compare("2,000 x 1,000", path, lambda: pd.read_csv(path))

    path = fresh(".xlsx")
    rounded[:20_000].to_excel(path, index=False)
    compare("20,000 x 8, .xlsx", path, lambda: pd.read_excel(path))


if __name__ == "__main__":
    main()
