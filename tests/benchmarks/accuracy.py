"""`flockfit fit` beside LightGBM and a tuned two-parameter RBF model: mean test RMSE, and seconds for one split.

Usage: accuracy.py FOLDER [NAME...]

FOLDER holds NAME.csv, with the target last, and splits/NAME.txt, with the 0-based test rows of one split on each
line. A table without that file gets random splits. Large tables use 5 splits, and the others 20.
"""
import json
import sys
import time
from pathlib import Path
from typing import Iterator

import numpy as np
import pandas as pd
from lightgbm import LGBMRegressor

from harness import pipeline_for, print_row, save, study

Split = tuple[pd.DataFrame, pd.DataFrame]


def splits(folder: Path, name: str) -> Iterator[Split]:
    frame = pd.read_csv(folder / f"{name}.csv", na_values="?")
    listed = folder / "splits" / f"{name}.txt"
    for number in range(5 if len(frame) > 3000 else 20):
        if listed.exists():
            rows = [int(word) for word in listed.read_text().splitlines()[number].split()]
        else:
            rows = list(np.random.default_rng(number).permutation(len(frame))[:len(frame) // 5])
        yield frame.drop(index=rows), frame.loc[rows]


def with_flockfit(split: Split, tuned_rbf: bool = False) -> tuple[float, float]:
    train, test = map(save, split)
    settings = [f"data.test_path={test}"]
    if tuned_rbf:
        seconds, out = study("run", pipeline_for(train), [*settings, "search.optimizer=lbfgs", "search.rows=[2000]"])
    else:
        seconds, out = study("fit", train, settings)
    return json.loads((out / "result.json").read_text())["test"]["rmse"], seconds


def with_lightgbm(split: Split) -> tuple[float, float]:
    train, test = split
    whole = pd.concat(split).iloc[:, :-1]
    x = pd.get_dummies(whole.loc[:, (whole.nunique() < 50) | whole.columns.isin(whole.select_dtypes("number"))])
    values = x.to_numpy(float)
    start = time.perf_counter()
    model = LGBMRegressor(n_estimators=600, learning_rate=0.1, min_child_samples=5, verbose=-1)
    predicted = model.fit(values[:len(train)], train.iloc[:, -1]).predict(values[len(train):])
    return float(np.sqrt(np.mean((predicted - test.iloc[:, -1]) ** 2))), time.perf_counter() - start


def main(folder: Path, names: list[str]) -> None:
    print_row(["Table", "fit", "LightGBM", "Tuned rbf", "Seconds: fit", "LightGBM"], header=True)
    for name in names or sorted(path.stem for path in (folder / "splits").glob("*.txt")):
        figures = np.mean([(with_flockfit(split), with_lightgbm(split), with_flockfit(split, tuned_rbf=True))
                           for split in splits(folder, name)], axis=0)
        print_row([name, *figures[:, 0], *figures[:2, 1]])


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2:])
