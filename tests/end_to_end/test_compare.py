"""`compare`, with SciPy as the judge of its statistics."""
import collections
import signal
import statistics
import subprocess
import time

import pytest
from scipy import stats


def compare(flockfit, optimizers, *options, repeats=8, rows=None, search=(), **tables):
    if rows is None:
        tables.setdefault("problem", {"name": "rastrigin", "dimensions": 3})
    file = flockfit.pipeline(rows, search={"evaluations": 60, **dict(search)},
                             compare={"optimizers": optimizers, "repeats": repeats}, **tables)
    return flockfit.run(file, *options, command="compare")


def scores_of(results):
    scores = {}
    for row in results.rows("runs"):
        scores.setdefault(row["optimizer"], []).append(float(row["score"]))
    return scores


def without_times(results):
    return [{**row, "seconds": None} for row in results.rows("runs")]


def exact_wilcoxon(a, b):
    """Counts every choice of signs. SciPy's exact test does not allow for ties."""
    differences = [x - y for x, y in zip(a, b) if x != y]
    ranks = stats.rankdata([abs(difference) for difference in differences])
    ways = collections.Counter([0])
    for rank in ranks:
        ways += collections.Counter({total + rank: count for total, count in ways.items()})
    seen = sum(rank for rank, difference in zip(ranks, differences) if difference > 0)
    middle = sum(ranks) / 2
    p = sum(count for total, count in ways.items() if abs(total - middle) >= abs(seen - middle)) / 2 ** len(ranks)
    if len(set(ranks)) == len(a) <= 25:
        assert p == pytest.approx(stats.wilcoxon(a, b, method="exact").pvalue)
    return p


def assert_tests_equal_scipy(results):
    scores, reported = scores_of(results), results.json("comparison")
    assert reported["friedman_p"] == pytest.approx(stats.friedmanchisquare(*scores.values()).pvalue, rel=1e-9, abs=0)
    pairs = sorted(reported["pairs"], key=lambda pair: pair["wilcoxon_p"])
    assert len(pairs) == len(scores) * (len(scores) - 1) // 2
    holm = 0
    for rank, pair in enumerate(pairs):
        a, b = scores[pair["a"]], scores[pair["b"]]
        holm = min(1, max(holm, (len(pairs) - rank) * pair["wilcoxon_p"]))
        expected = [stats.ttest_rel(a, b).pvalue, exact_wilcoxon(a, b), holm]
        assert [pair["t_p"], pair["wilcoxon_p"], pair["holm_p"]] == pytest.approx(expected, rel=1e-8, abs=0)
        assert pair["a_wins"] == sum(x < y for x, y in zip(a, b))
        assert pair["better"] == (None if holm >= 0.05 else pair["a" if pair["a_wins"] > pair["b_wins"] else "b"])
    ranks = stats.rankdata(list(scores.values()), axis=0).mean(axis=1)
    for row, values, rank in zip(reported["optimizers"], scores.values(), ranks):
        expected = [statistics.mean(values), statistics.stdev(values), statistics.median(values), min(values), rank]
        assert [row[key] for key in ("mean", "sd", "median", "best", "mean_rank")] == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("repeats", [2, 9, 51])
def test_statistics_equal_scipy(flockfit, repeats):
    assert_tests_equal_scipy(compare(flockfit, ["nelder-mead", "gwo", "cmaes", "random"], repeats=repeats))


def test_statistics_equal_scipy_with_ties(flockfit):
    """Random nodes of coarse grids give few different scores."""
    grids = {f"optimizer.grid{side}": {"plugin": "grid", "points": side} for side in (2, 3, 5)}
    results = compare(flockfit, ["grid2", "grid3", "grid5"], repeats=30, search={"evaluations": 3},
                      problem={"name": "sphere", "dimensions": 2}, **grids)
    scores = scores_of(results)
    assert len(set(scores["grid3"])) < 10 and any(a == b for a, b in zip(scores["grid3"], scores["grid5"]))
    assert_tests_equal_scipy(results)


def test_rounding_noise_decides_nothing(flockfit):
    results = compare(flockfit, ["cmaes", "de"], search={"evaluations": 6000},
                      problem={"name": "sphere", "dimensions": 2})
    scores, reported = scores_of(results), results.json("comparison")
    assert scores["cmaes"] != scores["de"] and max(scores["cmaes"] + scores["de"]) < 1e-13
    assert [reported["pairs"][0][key] for key in ("a_wins", "b_wins", "wilcoxon_p", "better")] == [0, 0, 1, None]
    assert all((row["mean_rank"], row["reached"], row["stable"]) == (1.5, 8, True) for row in reported["optimizers"])


def test_a_best_value_on_its_bound_is_reported_once(flockfit):
    results = compare(flockfit, ["nelder-mead", "grid"], rows=flockfit.friedman(60), repeats=2,
                      parameters={"gamma": [0.001, 0.1]})
    [warning] = [text for text in results.json("comparison")["warnings"] if "gamma is on its upper bound" in text]
    assert "4 of 4 searches" in warning and warning in results.stderr


def test_twins_get_the_same_seeds_and_do_not_differ(flockfit):
    results = compare(flockfit, ["de", "twin"], **{"optimizer.twin": {"plugin": "de"}})
    scores, reported = scores_of(results), results.json("comparison")
    assert scores["de"] == scores["twin"] and len(set(scores["de"])) == 8
    assert [reported["pairs"][0][key] for key in ("t_p", "wilcoxon_p", "holm_p", "better")] == [1, 1, 1, None]
    assert reported["friedman_p"] is None


def test_a_table_gives_what_run_gives(flockfit):
    rows = flockfit.friedman(60)
    results = compare(flockfit, ["gwo+nelder-mead", "grid"], "--threads", 3, rows=rows, repeats=3)
    run = flockfit.run(flockfit.pipeline(rows, search={"optimizer": "gwo+nelder-mead", "evaluations": 60}))
    first, best = results.rows("runs")[0], run.json()["best"]
    assert {row["evaluations"] for row in results.rows("runs")} == {"60"}
    assert [float(first[key]) for key in ("score", "test_rmse", "gamma", "sigma")] == \
        [best["score"], run.json()["test"]["rmse"], best["parameters"]["gamma"], best["parameters"]["sigma"]]

    fixed = flockfit.pipeline(rows, search={"kernel": "rbf"}, parameters={"gamma": 1, "sigma": 1})
    untuned = flockfit.run(fixed).json()
    baseline = results.json("comparison")["untuned"]
    assert baseline["score"] == pytest.approx(untuned["best"]["score"])
    assert baseline["test"] == pytest.approx(untuned["test"])
    assert results.json("comparison")["baselines"] == run.json()["baselines"]
    assert "for ridge regression, the strongest baseline" in " ".join(results.stdout.split())
    again = flockfit.run(results.folder / "pipeline.toml", "--threads", 1, command="compare")
    assert without_times(again) == without_times(results)


def test_one_optimizer_is_judged_on_stability(flockfit):
    rows, search = flockfit.friedman(60), {"optimizer": "nelder-mead"}
    steady = compare(flockfit, [], rows=rows, repeats=3, search=search)
    assert "nelder-mead is stable across seeds" in steady.stdout and steady.json("comparison")["pairs"] == []
    assert "random is not stable" in compare(flockfit, ["random"], search={"patience": 2}).stdout
    assert "at least 7" in compare(flockfit, ["random", "de", "ga"], repeats=6).stdout

    tried = flockfit.run(flockfit.pipeline(rows, search={**search, "evaluations": 60})).rows("evaluations")
    reported = steady.json("comparison")["optimizers"][0]
    needed = next(int(row["evaluation"]) for row in tried if float(row["score"]) <= 1.001 * reported["best"])
    assert (reported["reached"], reported["reached_after"]) == (3, needed)


def test_a_significant_but_tiny_gain_is_called_tiny(flockfit):
    results = compare(flockfit, ["nelder-mead", "rough"], rows=flockfit.friedman(40), search={"evaluations": 80},
                      parameters={"gamma": 100}, **{"optimizer.rough": {"plugin": "nelder-mead", "tolerance": 1e-4}})
    assert "It scores lower than rough" in results.stdout and "gain over rough is under 0.1%" in results.stdout


def test_fronts_are_compared_by_hypervolume(flockfit):
    results = compare(flockfit, ["nsga2", "random"], search={"evaluations": 1500},
                      problem={"name": "zdt1", "dimensions": 8})
    reported = results.json("comparison")
    assert reported["objective"] == "1 - hypervolume" and reported["pairs"][0]["better"] == "nsga2"
    for row in results.rows("runs"):
        assert float(row["score"]) == pytest.approx(1 - float(row["hypervolume"]) / 1.1 ** 2)
    alone = compare(flockfit, ["nsga2"], search={"evaluations": 1500}, problem={"name": "zdt1", "dimensions": 8})
    assert scores_of(alone)["nsga2"] == scores_of(results)["nsga2"]


@pytest.mark.parametrize("objectives", [["mse"], ["mse", "feature-count"]])
def test_selections_are_compared(flockfit, objectives):
    search = {"encodings": ["log-parameter", "feature-weight"], "objectives": objectives, "moves": "none",
              "refine": "none"}
    rows = compare(flockfit, ["gwo", "pso"], rows=flockfit.friedman(50, 8), repeats=2, search=search).rows("runs")
    assert all(1 <= float(row["feature_count"]) <= 8 and row["evaluations"] == "60" for row in rows)


def test_names_stay_text(flockfit):
    name = r"50% & $x_1$ | <b>\relax{}"
    rows = [{name if key == "y" else key: value for key, value in row.items()} for row in flockfit.friedman(30)]
    results = compare(flockfit, ["my_pack", "de"], rows=rows, repeats=2, search={"evaluations": 5},
                      **{"optimizer.my_pack": {"plugin": "gwo"}})
    latex, markdown = ((results.folder / f"comparison.{end}").read_text(encoding="utf-8") for end in ("tex", "md"))
    assert r"50\% \& \$x\_1\$ \textbar{} \textless{}b\textgreater{}\textbackslash{}relax\{\}" in latex
    assert r"my\_pack & " in latex and r"| my\_pack | " in markdown and r"\| \<b\>" in markdown


@pytest.mark.parametrize("key", ["search.generations", "search.patience", "search.seconds", "search.repeats"])
def test_unfair_limits_are_refused(flockfit, key):
    file = flockfit.pipeline(problem={"name": "sphere"}, compare={"optimizers": ["de", "gwo"]})
    assert key in flockfit.refusal("compare", file, "--set", f"{key}=5")


def test_a_missing_gradient_is_refused_before_any_search(flockfit):
    file = flockfit.pipeline(flockfit.friedman(30), search={"kernel": "template-kernel"},
                             compare={"optimizers": ["gwo", "lbfgs"]})
    out = flockfit.fresh()
    message = flockfit.refusal("compare", file, "--out", out, "--plugin-dir", flockfit.build / "test-plugins")
    assert "'lbfgs' needs gradients" in message and not out.exists()


def test_the_baseline_is_scored_on_the_rows_of_the_searches(flockfit):
    results = compare(flockfit, ["de"], rows=flockfit.friedman(90), repeats=2, search={"rows": [40]},
                      parameters={"gamma": 1, "sigma": 1})
    reported = results.json("comparison")
    assert reported["untuned"]["score"] == reported["optimizers"][0]["mean"] and "40 of the 72" in results.stderr


def test_an_interrupted_comparison_resumes_to_the_same_end(flockfit):
    file = flockfit.pipeline(flockfit.friedman(150), search={"evaluations": 60}, compare={"optimizers": ["de", "gwo"]})
    out = flockfit.fresh()
    process = subprocess.Popen([flockfit.program, "compare", file, "--out", out, "--threads", "1"],
                               stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None and sum(journal.stat().st_size for journal in out.glob("journal*")) < 5000:
        time.sleep(0.002)
    process.send_signal(signal.SIGINT)
    assert process.wait() == -signal.SIGINT
    assert flockfit.reused_scores(flockfit("compare", file, "--out", out, "--resume")) > 100
    assert without_times(flockfit.results(out)) == without_times(flockfit.run(file, command="compare"))


def test_a_greek_label_and_the_diversity_on_a_table_reach_every_file(flockfit):
    results = compare(flockfit, ["α-GWO", "random"], rows=flockfit.friedman(30), repeats=3, search={"evaluations": 300},
                      **{'optimizer."α-GWO"': {"plugin": "gwo", "population": 10}})
    assert "alpha" in (results.folder / "comparison.tex").read_text()
    assert scores_of(flockfit.run(results.folder / "pipeline.toml", command="compare")) == scores_of(results)
    last = {row["series"]: float(row["Diversity"]) for row in results.rows("figures/diversity")}
    assert last["α-GWO"] < 0.3 * last["random"]
