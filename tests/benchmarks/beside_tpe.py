"""`bayes` beside Optuna's TPE, with 100 evaluations. It needs python3-optuna.

None of these functions had a part in choosing the defaults of `bayes`. Both optimizers get the same instance of each,
and the table shows the median distance from its minimum.
"""
import io
import subprocess
from pathlib import Path

import numpy as np
import optuna
import pandas as pd
from scipy.stats import mannwhitneyu

from harness import PROGRAM, Array, fresh, print_row, study

EVALUATIONS = 100
REPEATS = 10
# Suite, function, dimensions, bounds and minimum.
PROBLEMS = [("classic", 14, 2, (-65.536, 65.536), 0.998004), ("classic", 18, 2, (-2, 2), 3),
            ("classic", 15, 4, (-5, 5), 0.000307), ("classic", 21, 4, (0, 10), -10.1532),
            ("classic", 8, 5, (-500, 500), -2094.914), ("classic", 20, 6, (0, 1), -3.32200),
            ("cec2022", 3, 10, (-100, 100), 600), ("cec2022", 6, 10, (-100, 100), 1800),
            ("cec2022", 10, 10, (-100, 100), 2400), ("cec2022", 5, 20, (-100, 100), 900)]


def values_at(pipeline: Path, points: list[list[float]]) -> Array:
    table = pd.DataFrame(points).rename(columns=lambda j: f"x{j + 1}").to_csv(index=False)
    done = subprocess.run([str(PROGRAM), "evaluate", str(pipeline), "-"], input=table, text=True, check=True,
                          capture_output=True)
    return pd.read_csv(io.StringIO(done.stdout)).f1.to_numpy()


def tpe_scores(pipeline: Path, dimensions: int, bounds: tuple[float, float]) -> Array:
    """The repeats move in step, so that one process scores a point of each."""
    searches = [optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed)) for seed in range(REPEATS)]
    for _ in range(EVALUATIONS):
        trials = [search.ask() for search in searches]
        points = [[trial.suggest_float(f"x{j}", *bounds) for j in range(dimensions)] for trial in trials]
        for search, trial, value in zip(searches, trials, values_at(pipeline, points)):
            search.tell(trial, value)
    return np.array([search.best_value for search in searches])


def main() -> None:
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    print_row(["Function", "Dimensions", "bayes", "TPE", "Rank-sum p"], header=True)
    for suite, function, dimensions, bounds, minimum in PROBLEMS:
        pipeline = fresh(".toml")
        pipeline.write_text(f'[problem]\nname = "{suite}"\ndimensions = {dimensions}\n'
                            f"[problem.{suite}]\nfunction = {function}\n")
        settings = ["search.optimizer=bayes", f"search.evaluations={EVALUATIONS}", f"compare.repeats={REPEATS}"]
        ours = pd.read_csv(study("compare", pipeline, settings)[1] / "runs.csv").score.to_numpy()
        theirs = tpe_scores(pipeline, dimensions, bounds)
        errors = [float(np.median(scores)) - minimum for scores in (ours, theirs)]
        print_row([f"{suite} F{function}", dimensions, *errors, float(mannwhitneyu(ours, theirs).pvalue)])


if __name__ == "__main__":
    main()
