"""`flockfit predict` beside KernelRidge on 100,000 rows, and beside a C++ hello-world on one row.

It also times the ensemble that `fit` makes by default, beside a single model.
"""
import json
import os
import subprocess
from pathlib import Path

import pandas as pd
from sklearn.kernel_ridge import KernelRidge

from harness import PROGRAM, call, fresh, friedman, pipeline_for, print_row, save, seconds, study


def trained(train: pd.DataFrame) -> Path:
    settings = ["data.test_fraction=0", "parameters.gamma=100", "parameters.sigma=3"]
    return study("run", pipeline_for(save(train)), settings)[1] / "model.json"


def with_pandas(peer: KernelRidge, table: Path) -> None:
    pd.Series(peer.predict(pd.read_csv(table).to_numpy())).to_csv(os.devnull, index=False)


def many_rows(centres: int, features: int) -> None:
    """The peer does the same job, from CSV to CSV, and then only the arithmetic, on rows that are in memory."""
    train, new = friedman(centres, features), friedman(100_000, features, seed=1).drop(columns="y")
    model, table, x = trained(train), save(new), new.to_numpy()
    peer = KernelRidge(kernel="rbf", alpha=0.01, gamma=0.7).fit(train.drop(columns="y").to_numpy(), train.y)
    ours = seconds(lambda: call("predict", model, table), 5)
    whole = seconds(lambda: with_pandas(peer, table), 2)
    print_row([centres, features, ours, whole / ours, seconds(lambda: peer.predict(x), 2) / ours])


def ensemble() -> None:
    train, table = friedman(800, 8), save(friedman(100_000, 8, seed=1).drop(columns="y"))
    several, single = study("fit", save(train), ["data.test_fraction=0"])[1] / "model.json", trained(train)
    plain = seconds(lambda: call("predict", several, table), 3)
    bounded = seconds(lambda: call("predict", several, table, "--interval", 0.9), 3)
    ratio = plain / seconds(lambda: call("predict", single, table), 3)
    print(f"\nAn ensemble of {len(json.loads(several.read_text())['terms'])} terms of 800 centres takes {plain:.2f} s,",
          f"{ratio:.1f} times one rbf model, and {bounded:.2f} s with intervals.")


def one_row() -> None:
    source, hello = fresh(".cpp"), fresh()
    source.write_text('#include <iostream>\nint main() { std::cout << "Hello, world\\n"; }\n')
    subprocess.run(["c++", "-O2", source, "-o", hello], check=True)
    predict = [PROGRAM, "predict", trained(friedman(300, 8)), save(friedman(1, 8, seed=1))]
    ours = seconds(lambda: subprocess.run([*map(str, predict)], stdout=subprocess.DEVNULL, check=True), 200)
    theirs = seconds(lambda: subprocess.run([hello], stdout=subprocess.DEVNULL, check=True), 200)
    print(f"\nOne row takes {ours * 1e3:.1f} ms, {ours / theirs:.1f} times a C++ hello-world.")


if __name__ == "__main__":
    print_row(["Centres", "Features", "Seconds", "Times pandas and KernelRidge", "Times KernelRidge"], header=True)
    for size in ((250, 8), (800, 8), (3000, 8), (800, 50)):
        many_rows(*size)
    ensemble()
    one_row()
