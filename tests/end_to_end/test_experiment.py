"""`compare` over several problems, tables and values of an option, with SciPy as the judge of its statistics."""
import collections
import math
import re
import shutil
import statistics
import subprocess

import numpy as np
import pytest
from scipy import stats


def experiment(flockfit, *options, evaluations=100, **tables):
    tables["compare"] = {"optimizers": ["de", "gwo", "random"], "repeats": 4, **tables.get("compare", {})}
    return flockfit.run(flockfit.pipeline(search={"evaluations": evaluations}, **tables), *options, command="compare")


def by_case(results, column="score"):
    cases = collections.defaultdict(lambda: collections.defaultdict(list))
    for row in results.rows("runs"):
        case = row.get("table") or (row["problem"], int(row["dimensions"]))
        cases[case][row["optimizer"]].append(float(row[column]))
    return cases


def without_times(results):
    return [{**row, "seconds": None} for row in results.rows("runs")]


@pytest.mark.parametrize("test, repeats", [("rank-sum", 6), ("rank-sum", 12), ("signed-rank", 9)])
def test_statistics_equal_scipy(flockfit, test, repeats):
    results = experiment(flockfit, problem={"name": ["sphere", "rastrigin", "ackley"], "dimensions": [3, 6]},
                         compare={"control": "gwo", "test": test, "repeats": repeats})
    cases, reported = by_case(results), results.json("comparison")
    means = np.array([[statistics.mean(scores) for scores in case.values()] for case in cases.values()])
    ranks = dict(zip(["de", "gwo", "random"], stats.rankdata(means, axis=1).mean(axis=0)))
    assert len(cases) == 6 and reported["mean_ranks"] == pytest.approx(ranks)
    assert reported["friedman_p"] == pytest.approx(stats.friedmanchisquare(*means.T).pvalue)
    error = math.sqrt(3 * 4 / (6 * 6))
    assert reported["critical_difference"] == pytest.approx(
        stats.studentized_range.ppf(0.95, 3, np.inf) / math.sqrt(2) * error, rel=1e-6)
    low, high = sorted(2 * stats.norm.sf(abs(ranks[name] - ranks["gwo"]) / error) for name in ("de", "random"))
    assert sorted(reported["holm_p"].values()) == pytest.approx([min(1, 2 * low), min(1, max(2 * low, high))])

    tallies = {name: {"wins": 0, "ties": 0, "losses": 0} for name in ("de", "random")}
    for case, comparison in zip(cases.values(), reported["comparisons"]):
        for row in (row for row in comparison["optimizers"] if row["name"] != "gwo"):
            own, control = case[row["name"]], case["gwo"]
            unpaired = stats.mannwhitneyu(control, own)
            p = unpaired.pvalue if test == "rank-sum" else stats.wilcoxon(own, control).pvalue
            effect = unpaired.statistic / repeats ** 2
            assert [row["against_control"][key] for key in ("p", "effect")] == pytest.approx([p, effect])
            tallies[row["name"]]["ties" if p >= 0.05 else "wins" if effect > 0.5 else "losses"] += 1
    assert reported["tallies"] == tallies and tallies["random"]["losses"] > 0


def test_the_rank_sum_test_allows_for_ties(flockfit):
    grids = {f"optimizer.grid{side}": {"plugin": "grid", "points": side} for side in (3, 5)}
    results = experiment(flockfit, evaluations=3, problem={"name": "sphere", "dimensions": 2},
                         compare={"optimizers": ["grid3", "grid5"], "repeats": 30}, **grids)
    [scores] = by_case(results).values()
    assert len(set(scores["grid3"])) < 10
    assert results.json("comparison")["optimizers"][1]["against_control"]["p"] == \
        pytest.approx(stats.mannwhitneyu(*scores.values()).pvalue)


def test_a_suite_stands_for_all_its_members_in_the_dimensions_that_they_allow(flockfit):
    results = experiment(flockfit, "--threads", 3, problem={"name": ["classic", "cec2022"], "dimensions": [2, 10]},
                         compare={"optimizers": ["de"], "repeats": 2, "budgets": [20, 30]})
    cases = by_case(results, "evaluations")
    assert len(cases) == 13 * 2 + 10 + 9 + 12 and "cec2022/6, cec2022/7, cec2022/8" in results.stderr
    assert [cases[case]["de"][0] for case in [("classic/1", 2), ("classic/1", 10), ("classic/20", 6)]] == [20, 30, 20]
    assert by_case(results, "error")["cec2022/3", 10]["de"][0] == by_case(results)["cec2022/3", 10]["de"][0] - 600
    assert results.stderr.count("not the official") == 1
    again = flockfit.run(results.folder / "pipeline.toml", "--threads", 1, command="compare")
    assert without_times(again) == without_times(results)


def test_a_sweep_equals_a_label_for_each_combination(flockfit):
    problem = {"problem": {"name": "classic", "dimensions": 3}, "problem.classic": {"function": [1, 9]}}
    swept = experiment(flockfit, compare={"optimizers": ["de+nelder-mead"]}, **problem,
                       **{"optimizer.de": {"population": [5, 8], "weight": [0.5, 1]}})
    labelled = experiment(flockfit, compare={"optimizers": ["one+nelder-mead"]}, **problem,
                          **{"optimizer.one": {"plugin": "de", "population": 8, "weight": 0.5}})
    scores = by_case(swept)["classic/9", 3]
    assert len(by_case(swept)) == 2 and len({tuple(each) for each in scores.values()}) == 4
    assert scores["de(population=8,weight=0.5)+nelder-mead"] == by_case(labelled)["classic/9", 3]["one+nelder-mead"]
    assert without_times(flockfit.run(swept.folder / "pipeline.toml", command="compare")) == without_times(swept)


@pytest.mark.parametrize("command, settings, words", [
    ("run", ["optimizer.de.population=[5, 6]"], "optimizer.de.population is a list"),
    ("run", ["problem.dimensions=[2, 3]"], "problem.dimensions is a list"),
    ("run", ["problem.cec2022.function=[2, 3]"], "problem.cec2022.function is a list"),
    ("compare", ["optimizer.de.population=[5, 2]"], "population is 2, but must be"),
    ("compare", ["optimizer.de.population=[5, 5]"], "twice"),
    ("compare", ["optimizer.de.population=[5, 6]", "search.generations=5"], "unequal"),
    ("compare", ["problem.dimensions=[10, 7]"], "must be 2, 10 or 20"),
    ("compare", ["compare.control=ga"], "not among the optimizers"),
    ("compare", ["compare.budgets=[10, 20]"], "for each of problem.dimensions"),
    ("compare", ["problem.reference=[1, 1]"], "has 1 objective"),
    ("compare", ["problem.constraints=1"], "is for a program")])
def test_a_mistake_is_named(flockfit, command, settings, words):
    file = flockfit.pipeline(problem={"name": "cec2022"}, search={"optimizer": "de"})
    assert words in flockfit.refusal(command, file, *(f"--set={setting}" for setting in settings))


def test_an_optimizer_that_is_not_always_feasible_is_not_stable(flockfit):
    def attempt(evaluations):
        file = flockfit.pipeline(problem={"name": "engineering"}, compare={"repeats": 3},
                                 search={"optimizer": "random", "evaluations": evaluations},
                                 **{"problem.engineering": {"function": "spring"}})
        run = flockfit.run(file, command="compare")
        return run.json("comparison"), (run.folder / "report.html").read_text(encoding="utf-8")

    reported, _ = attempt(60)
    assert not reported["optimizers"][0]["stable"]
    assert reported["findings"] == [
        "random is not stable across seeds: only 1 of its 3 repeats found a feasible point."]
    reported, page = attempt(2)
    assert reported["findings"] == ["No repeat found a feasible point."] and '<div class="verdict poor">' in page


def test_infeasible_repeats_rank_last_and_stay_out_of_the_scores(flockfit):
    results = experiment(flockfit, evaluations=300, problem={"name": "engineering"}, compare={"repeats": 8},
                         **{"problem.engineering": {"function": "speed-reducer"}})
    reported, rows = results.json("comparison"), results.rows("runs")
    assert {row["feasible"] for row in rows} == {"true", "false"} and "no feasible point" in results.stderr
    for summary in reported["optimizers"]:
        own = [row for row in rows if row["optimizer"] == summary["name"]]
        assert all((row["feasible"] == "true") == all(float(row[f"g{k}"]) <= 0 for k in range(1, 12)) for row in own)
        scores = [float(row["score"]) for row in own if row["feasible"] == "true"]
        assert summary["feasible"] == len(scores)
        assert summary["mean"] == (pytest.approx(statistics.mean(scores)) if scores else None)
    counts = [row["feasible"] for row in sorted(reported["optimizers"], key=lambda row: row["rank_of_mean"])]
    assert counts == sorted(counts, reverse=True)


def test_negligible_errors_count_as_none(flockfit):
    tables = {"problem": {"name": "sphere", "dimensions": 2}, "evaluations": 3000}
    optimizers = {"optimizers": ["cmaes", "de"]}
    dropped = experiment(flockfit, compare={**optimizers, "negligible": 1e-8}, **tables)
    assert {row["error"] for row in dropped.rows("runs")} == {"0"}
    exact = experiment(flockfit, compare={**optimizers, "negligible": 0}, **tables).json("comparison")
    assert sorted(row["rank_of_mean"] for row in exact["optimizers"]) == [1, 2]


def test_the_curves_are_those_of_the_searches(flockfit):
    tables = {"problem": {"name": "rastrigin", "dimensions": 4}}
    results = experiment(flockfit, evaluations=20_000, compare={"optimizers": ["pso"], "repeats": 2}, **tables)
    file = flockfit.pipeline(search={"optimizer": "pso", "evaluations": 20_000, "repeats": 2}, **tables)
    rows = flockfit.run(file).rows("evaluations")
    log = np.array([[float(row[key]) for key in ("score", "x1", "x2", "x3", "x4")] for row in rows]).reshape(2, -1, 5)
    best = np.minimum.accumulate(log[:, :, 0], axis=1).mean(axis=0)
    assert [float(row["Error"]) for row in results.rows("figures/convergence")] == pytest.approx(best[199::200])
    latest = log[:, 170:200, 1:] / 10.24
    spread = np.linalg.norm(latest - latest.mean(axis=1, keepdims=True), axis=2).mean() / 2
    assert float(results.rows("figures/diversity")[0]["Diversity"]) == pytest.approx(spread)


def test_fronts_have_fixed_measures_in_run_and_compare(flockfit):
    def run(optimizer, *options):
        file = flockfit.pipeline(problem={"name": "zdt1", "dimensions": 4},
                                 search={"optimizer": optimizer, "evaluations": 1000})
        return flockfit.run(file, *options)

    good, blind = run("nsga2"), run("random").json()
    result = good.json()
    assert result["hypervolume"]["reference"] == blind["hypervolume"]["reference"] == [1.1, 1.1]
    assert result["hypervolume"]["value"] > blind["hypervolume"]["value"]
    front = np.array([[float(row["f1"]), float(row["f2"])] for row in good.rows("front")])
    line = np.linspace(0, 1, 1000)
    gaps = np.hypot(line[:, None] - front[:, 0], (1 - np.sqrt(line))[:, None] - front[:, 1])
    assert result["igd"] == pytest.approx(gaps.min(axis=1).mean())
    assert run("nsga2", "--set", "problem.reference=[11, 11]").json()["hypervolume"]["value"] > 115
    compared = experiment(flockfit, evaluations=1000, problem={"name": "zdt1", "dimensions": 4},
                          compare={"optimizers": ["nsga2"], "indicator": "igd"})
    assert float(compared.rows("runs")[0]["score"]) == result["igd"]


def test_tables_are_compared_and_repeats_can_draw_their_own_splits(flockfit):
    paths = [flockfit.table(flockfit.friedman(50, seed=seed)) for seed in (1, 2)]
    results = experiment(flockfit, evaluations=20, compare={"tables": paths, "targets": ["y", "x3"], "redraw": True},
                         **{"optimizer.de": {"population": [5, 6]}})
    errors = by_case(results, "test_rmse")
    assert list(errors) == [path.stem for path in paths] and len(errors[paths[0].stem]) == 4
    for case, comparison in zip(errors.values(), results.json("comparison")["comparisons"]):
        assert [row["test_rmse_sd"] for row in comparison["optimizers"]] == \
            pytest.approx([statistics.stdev(each) for each in case.values()])
    rows = [row for row in results.rows("runs") if row["table"] == paths[1].stem and row["optimizer"] == "gwo"]
    runs = [flockfit.run(flockfit.pipeline(seed=row["seed"], data={"path": paths[1], "target": "x3"},
                                           search={"optimizer": "gwo", "evaluations": 20})).json() for row in rows]
    assert [float(row["test_rmse"]) for row in rows] == [run["test"]["rmse"] for run in runs]
    assert results.json("comparison")["comparisons"][1]["baselines"]["ridge"]["rmse"] == \
        pytest.approx(statistics.mean(run["baselines"]["ridge"]["rmse"] for run in runs))
    assert without_times(flockfit.run(results.folder / "pipeline.toml", command="compare")) == without_times(results)


def test_a_resumed_experiment_recalls_whole_searches(flockfit):
    file = flockfit.pipeline(problem={"name": ["rastrigin", "ackley"], "dimensions": 2},
                             search={"optimizer": "gwo", "evaluations": 20_000}, compare={"repeats": 2})
    first = flockfit.run(file, command="compare")
    rows = first.rows("runs")
    assert flockfit.reused_scores(flockfit("compare", file, "--out", first.folder, "--resume")) == 80_000
    assert first.rows("runs") == rows


@pytest.mark.skipif(shutil.which("pdflatex") is None, reason="pdflatex is not on the PATH")
def test_the_latex_compiles_and_fits_the_page(flockfit):
    name = "σ_max Δp² [µm] Ę 温度 & 5% #1"
    rows = [{name if key == "y" else key: value for key, value in row.items()} for row in flockfit.friedman(30)]
    long = "my_improved-multi-strategy-whale-optimizer-WWW"
    many = {"optimizers": ["de", "gwo", "pso", "boa", "aoa", "woa", "hho", "ssa", long + "+nelder-mead"], "repeats": 2}
    label = {f"optimizer.{long}": {"plugin": "woa"}}
    table = flockfit.table(rows).rename(flockfit.folder / "[αβγ] ρ.csv")
    folders = [experiment(flockfit, evaluations=5, compare=compare, **tables, **label).folder for compare, tables in [
        (many, {"problem": {"name": ["classic", "engineering"]}}), (many, {"rows": rows}),
        ({**many, "tables": [table, flockfit.table(rows)]}, {})]]
    inputs = "".join(rf"\input{{{folder.name}/comparison}}" for folder in folders)
    (flockfit.folder / "paper.tex").write_text(rf"\documentclass{{article}}\begin{{document}}{inputs}\end{{document}}")
    done = subprocess.run(["pdflatex", "-interaction=nonstopmode", "-draftmode", "paper.tex"], cwd=flockfit.folder,
                          capture_output=True, errors="replace", timeout=120)
    assert done.returncode == 0 and re.findall("Overfull.*|Float too large.*", done.stdout) == [], done.stdout
    assert r"$\sigma$\_max $\Delta$p$^2$" in (folders[1] / "comparison.tex").read_text("utf-8")
    assert r"\textbf{" in (folders[0] / "comparison.tex").read_text("utf-8")
