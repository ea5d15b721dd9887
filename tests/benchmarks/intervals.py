"""How many test values the default 90% intervals hold where errors are related: in groups, and in monthly series."""
import json
from functools import partial
from typing import Callable

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from harness import fresh, friedman, print_row, save, study

SEEDS = 40
Split = tuple[pd.DataFrame, pd.DataFrame]


def sites(count: int, spread: float, seed: int) -> Split:
    """Each site shifts its 15 rows by an amount that no feature explains. The test rows are of 100 other sites."""
    random, site = np.random.default_rng(seed), np.repeat(np.arange(count + 100), 15)
    frame = friedman(len(site), 5, seed).assign(site=site, height=random.normal(size=count + 100)[site])
    frame["y"] += spread * random.normal(size=count + 100)[site]
    return frame[site < count].sample(frac=1, random_state=seed), frame[site >= count]


def months(count: int, kind: str, seed: int) -> Split:
    """The test values are the next two years."""
    random, steps = np.random.default_rng(seed), np.arange(count + 24)
    season = np.sin(2 * np.pi * (steps / 12 + random.random())) + 0.3 * random.normal(size=12)[steps % 12]
    noise = lfilter([1], [1, -random.uniform(0.2, 0.8)], random.normal(size=len(steps)))
    kinds = {"steady": 50 + 4 * season + noise, "trend": 50 + 0.2 * steps + 4 * season + noise,
             "growth": 100 * np.exp(0.008 * steps + 0.15 * season + 0.03 * noise),
             "random walk": 100 + 2 * season + random.normal(size=len(steps)).cumsum()}
    frame = pd.DataFrame({"month": pd.date_range("2000-01-01", periods=len(steps), freq="MS"), "y": kinds[kind]})
    return frame[:count], frame[count:]


def coverage(draw: Callable[[int], Split], setting: str) -> str:
    """The mean over the seeds, with its standard error."""
    shares = []
    for seed in range(SEEDS):
        train, test = map(save, draw(seed))
        pipeline = fresh(".toml")
        pipeline.write_text(f'[data]\npath = "{train}"\ntest_path = "{test}"\ntarget = "y"\n')
        result = json.loads((study("run", pipeline, [setting])[1] / "result.json").read_text())
        shares.append(100 * result["interval"]["coverage"])
    return f"{np.mean(shares):.0f} ± {np.std(shares) / np.sqrt(SEEDS):.1f}"


def main() -> None:
    print_row(["Spread between sites", "8 sites", "16", "32"], header=True)
    for spread in 0, 4:
        draws = [partial(sites, count, spread) for count in (8, 16, 32)]
        print_row([spread, *(coverage(draw, "validation.group=site") for draw in draws)])
    print_row(["Series", "48 months", "96", "192"], header=True)
    for kind in "steady", "trend", "growth", "random walk":
        draws = [partial(months, count, kind) for count in (48, 96, 192)]
        print_row([kind, *(coverage(draw, "series.horizon=12") for draw in draws)])


if __name__ == "__main__":
    main()
