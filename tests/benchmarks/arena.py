"""`flockfit fit` beside CatBoost's defaults on a folder of tables: the test error, and processor time on one thread.

Usage: arena.py FOLDER [EFFORT...]

FOLDER holds NAME.csv.gz, with a column `target` and a column `test` that is 1 for the test rows. The error is the RMSE,
or the log loss if the target is words. Both columns of each effort are ratios to CatBoost's.
"""
import json
import resource
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from catboost import CatBoostClassifier, CatBoostRegressor
from sklearn.metrics import log_loss

from harness import call, fresh, options, print_row, save


def with_catboost(train: pd.DataFrame, test: pd.DataFrame) -> tuple[float, float]:
    words = list(train.drop(columns="target").select_dtypes(exclude="number"))
    x, new = (part.drop(columns="target").fillna(dict.fromkeys(words, "")) for part in (train, test))
    is_number = pd.api.types.is_numeric_dtype(train.target)
    start = time.process_time()
    kind = CatBoostRegressor if is_number else CatBoostClassifier
    model = kind(verbose=0, thread_count=1, cat_features=words, allow_writing_files=False).fit(x, train.target)
    if is_number:
        error = np.sqrt(np.mean((model.predict(new) - test.target) ** 2))
    else:
        error = log_loss(test.target, model.predict_proba(new), labels=model.classes_)
    return float(error), time.process_time() - start


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def with_flockfit(train: pd.DataFrame, test: pd.DataFrame, effort: str) -> tuple[float, float]:
    out, start = fresh(), children_seconds()
    call("fit", save(train), "--target", "target", "--effort", effort, "--threads", 1, "--out", out,
         *options([f"data.test_path={save(test)}"]))
    errors = json.loads((out / "result.json").read_text())["test"]
    return errors.get("log_loss", errors.get("rmse")), children_seconds() - start


def main(folder: Path, efforts: list[str]) -> None:
    print_row(["Table", "Training rows", "CatBoost", "Its seconds",
               *(f"{effort}: {figure}" for effort in efforts for figure in ("error", "time"))], header=True)
    for path in sorted(folder.glob("*.csv.gz")):
        frame = pd.read_csv(path, keep_default_na=False, na_values=[""])
        train, test = (frame[frame.test == part].drop(columns="test") for part in (0, 1))
        peer = with_catboost(train, test)
        ratios = [ours / its for effort in efforts for ours, its in zip(with_flockfit(train, test, effort), peer)]
        print_row([path.name.removesuffix(".csv.gz"), len(train), *peer, *ratios])


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2:] or ["quick", "standard"])
