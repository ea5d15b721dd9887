"""Series through the program: run, forecast, predict, update and backtest."""
import csv
import datetime
import io
import itertools
import math
import random
import subprocess

import pytest

FIXED = {"search": {"kernel": "rbf"}, "parameters": {"gamma": 30.0, "sigma": 4.0}}


def load(days, trend=0.0, seed=0):
    """A weekly pattern, a dip on holidays, and noise that lingers."""
    draw, rows, noise = random.Random(seed), [], 0.0
    for day in range(days):
        noise = 0.6 * noise + draw.gauss(0, 1)
        holiday = int(draw.random() < 0.15)
        rows.append({"date": str(datetime.date(2020, 1, 1) + datetime.timedelta(day)), "holiday": holiday,
                     "load": 100 + trend * day + 8 * math.sin(2 * math.pi * day / 7) - 10 * holiday + noise})
    return rows


def without_holidays(rows):
    return [{"date": row["date"], "load": row["load"] + 10 * row["holiday"]} for row in rows]


def printed(done):
    return list(csv.DictReader(io.StringIO(done.stdout)))


def numbers(rows, name="predicted"):
    return [float(row[name]) for row in rows]


def forecasts_of(results):
    return [row for row in results.rows("predictions") if row["part"] == "test"]


def unscaled(flockfit, rows, test_fraction=0, command="run", **series):
    """Nothing is learned but the LS-SVM itself, so a refit has to equal an update."""
    data = {"test_fraction": test_fraction, "scale": "none"}
    series = {"lags": 3, "form": "change", **series}
    return flockfit.run(flockfit.pipeline(rows, data=data, series=series, **FIXED), command=command)


@pytest.mark.parametrize("form", ["level", "change"])
def test_forecast_and_predict_agree_with_the_run(flockfit, form):
    rows = load(200)
    run = flockfit.run(flockfit.pipeline(rows, series={"horizon": 3, "known": ["holiday"], "form": form}, **FIXED))
    tested = forecasts_of(run)
    history = flockfit.table(rows[:180] + [{**row, "load": ""} for row in rows[180:183]])
    ahead = printed(flockfit("forecast", run.model, history))
    assert [row["time"] for row in ahead] == [row["date"] for row in rows[180:183]]
    assert numbers(ahead) == numbers(row for row in tested if row["origin"] == rows[179]["date"])

    each = numbers(printed(flockfit("predict", run.model, history)))
    assert len(each) == 183 and math.isnan(each[0]) and each[180:] == numbers(ahead)
    one_step = numbers(row for row in tested if row["step"] == "1")
    assert numbers(printed(flockfit("predict", run.model, flockfit.table(rows[:159:-1])))) == one_step[::-1]
    assert "'holiday' for 2020-07-02" in flockfit.refusal("forecast", run.model, history, "--steps", 4)


def test_a_trend_does_not_flatten_the_forecast(flockfit):
    rows = without_holidays(load(330, trend=1.0))
    run = flockfit.run(flockfit.pipeline(rows[:300], search={"evaluations": 60}))
    result = run.json()
    assert result["test"]["rmse"] < 1.5 < result["baselines"]["seasonal_naive"]["rmse"] / 3
    ahead = printed(flockfit("forecast", run.model, flockfit.table(rows[:300]), "--steps", 30))
    assert numbers(ahead) == pytest.approx(numbers(rows[300:], "load"), abs=8)
    assert flockfit.run(run.folder / "pipeline.toml").json()["best"] == result["best"]


def test_intervals_of_a_random_walk_grow_with_the_root_of_the_step(flockfit):
    draw = random.Random(2)
    steps = [draw.gauss(0, 1) for _ in range(600)]
    rows = [{"y": sum(steps[:count])} for count in range(600)]
    run = flockfit.run(flockfit.pipeline(rows, search={}, parameters={"gamma": 0.01, "sigma": 10.0}))
    ahead = printed(flockfit("forecast", run.model, flockfit.table(rows), "--steps", 25, "--interval", 0.9))
    widths = [float(row["upper"]) - float(row["predicted"]) for row in ahead]
    assert ahead[0]["time"] == "601"
    assert widths == pytest.approx([1.645 * math.sqrt(step) for step in range(1, 26)], rel=0.25)


@pytest.mark.parametrize("horizon", [1, 4])
@pytest.mark.parametrize("dated", [True, False])
def test_updates_equal_a_refit(flockfit, horizon, dated):
    rows = [row if dated else {"load": row["load"]} for row in without_holidays(load(120))]
    history = flockfit.table(rows)
    model = unscaled(flockfit, rows[:100], horizon=horizon).model
    for new in (rows[100:101], rows[:105], rows[80:110], rows[110:]):
        flockfit("update", model, flockfit.table(new), "--out", model)
    refit = unscaled(flockfit, rows, horizon=horizon).model
    updated, expected = (numbers(printed(flockfit("forecast", file, history, "--steps", 6))) for file in (model, refit))
    assert updated == pytest.approx(expected, rel=1e-9)


def test_a_run_of_zeros_is_not_taken_for_rows_that_the_model_has(flockfit):
    day = [{"sun": value} for value in [0, 1, 4, 6, 3, 1] + [0] * 18]
    model = unscaled(flockfit, day * 4).model
    assert "Learned 24 samples" in flockfit("update", model, flockfit.table(day), "--out", model).stdout
    assert "Learned 24 samples" in flockfit("update", model, flockfit.table(day * 6), "--out", model).stdout


def test_an_update_of_a_plain_model_equals_a_refit(flockfit):
    rows = flockfit.friedman(80)
    first, whole = (flockfit.run(flockfit.pipeline(part, data={"test_fraction": 0, "scale": "none"}, **FIXED))
                    for part in (rows[:60], rows))
    out, new = flockfit.fresh(".json"), flockfit.table(rows[60:])
    assert "Learned 20 samples and dropped 0" in flockfit("update", first.model, new, "--out", out).stdout
    updated, expected = (numbers(printed(flockfit("predict", file, new))) for file in (out, whole.model))
    assert updated == pytest.approx(expected, rel=1e-9)
    assert "--force" in flockfit.refusal("update", first.model, new, "--out", out)
    assert "count twice" in flockfit("update", out, new, "--out", out).stderr
    assert "not of a series" in flockfit.refusal("forecast", out, new)


def test_a_refitted_series_goes_on_from_its_last_row(flockfit):
    rows = without_holidays(load(101))
    run = flockfit.run(flockfit.pipeline(rows[:100], model={"refit": True}, **FIXED))
    done = flockfit("update", run.model, flockfit.table(rows[100:]), "--out", run.model)
    assert "Learned 1 sample" in done.stdout and "warning" not in done.stderr


def test_a_backtest_equals_refits_of_each_window(flockfit):
    rows = without_holidays(load(400))
    backtest = unscaled(flockfit, rows, 0.5, "backtest", window=60, retune_every=150)
    forecasts = forecasts_of(backtest)
    assert [row["time"] for row in forecasts] == [row["date"] for row in rows[200:]]
    assert [search["origin"] for search in backtest.json()["searches"]] == [rows[199]["date"], rows[349]["date"]]
    for row in (200, 201, 327, 328, 399):
        refit = unscaled(flockfit, rows[row - 63:row + 1], 1 / 64)
        assert numbers(forecasts_of(refit)) == pytest.approx(numbers([forecasts[row - 200]]), rel=1e-9)

    model = unscaled(flockfit, rows[:200], window=60).model
    assert "holds 60" in flockfit("update", model, flockfit.table(rows), "--out", model).stdout
    by_update, by_backtest = (numbers(printed(flockfit("forecast", file, flockfit.table(rows))))
                              for file in (model, backtest.model))
    assert by_update == pytest.approx(by_backtest, rel=1e-9)


def test_the_ridge_baseline_of_a_backtest_learns_from_the_test_period_too(flockfit):
    rows = load(400)
    for row in rows[100:]:
        row["load"] += 20 * row["holiday"]
    file = flockfit.pipeline(rows, data={"test_fraction": 0.75}, series={"lags": 7, "known": ["holiday"]}, **FIXED)
    once, sliding = (flockfit.run(file, command=command).json()["baselines"]["ridge"]["rmse"]
                     for command in ("run", "backtest"))
    assert sliding < 0.8 * once


def test_a_backtest_never_looks_ahead_and_ignores_threads(flockfit):
    rows = load(260)
    altered = rows[:235] + [{**row, "load": 500} for row in rows[235:]]
    tables = {"series": {"horizon": 3, "known": ["holiday"], "window": 70, "retune_every": 20},
              "search": {"evaluations": 12}}
    first, second = (flockfit.run(flockfit.pipeline(data, **tables), "--threads", threads, command="backtest")
                     for data, threads in ((rows, 1), (altered, 3)))
    early = [[(row["predicted"], row["upper"]) for row in forecasts_of(results) if row["origin"] < rows[235]["date"]]
             for results in (first, second)]
    assert len(early[0]) == 28 * 3 and early[0] == early[1]
    assert len(first.json()["by_step"]) == 3 and "seasonal naive" in first.stdout


def test_refusals_name_their_cause(flockfit):
    rows = without_holidays(load(100))
    run = flockfit.run(flockfit.pipeline(rows, series={"lags": 7}, **FIXED))
    assert "need 7" in flockfit.refusal("forecast", run.model, flockfit.table(rows[:3]))
    for steps in (0, 10 ** 9):
        assert "steps" in flockfit.refusal("forecast", run.model, flockfit.table(rows), "--steps", steps)
    assert "--out" in flockfit.refusal("update", run.model, flockfit.table(rows))
    assert "[series]" in flockfit.refusal("backtest", flockfit.pipeline(flockfit.friedman(30), **FIXED))
    assert "test_fraction" in flockfit.refusal("backtest", flockfit.pipeline(rows, data={"test_fraction": 0}, **FIXED))
    assert "series.window" in flockfit.refusal("backtest", flockfit.pipeline(rows, series={"window": 3}, **FIXED))


def test_the_load_example_beats_the_seasonal_naive_forecast(flockfit):
    examples = flockfit.project / "examples"
    run = flockfit.run(examples / "load.toml", "--set", "search.evaluations=30", "--set", "search.rows=[800]")
    assert run.json()["test"]["rmse"] < 0.75 * run.json()["baselines"]["seasonal_naive"]["rmse"]
    assert len(printed(flockfit("forecast", run.model, examples / "data/load.csv"))) == 24


def test_a_backtest_without_noise_slides_a_model_that_can_be_solved(flockfit):
    rows = [{"y": math.sin(step / 7) + step / 100} for step in range(300)]
    search = {"kernel": ["linear", "polynomial"], "evaluations": 400, "expand_bounds": True}
    file = flockfit.pipeline(rows, series={"lags": 4, "retune_every": 30}, search=search)
    assert flockfit.run(file, command="backtest").json()["test"]["rmse"] < 1e-3


def test_a_backtest_says_when_its_windows_are_too_short_for_intervals(flockfit):
    rows = [{"y": row["y"]} for row in flockfit.friedman(80)]
    file = flockfit.pipeline(rows, series={"lags": 2, "window": 12, "retune_every": 10}, search={"evaluations": 20})
    assert "16 of the 16 forecasts have no interval" in flockfit.run(file, command="backtest").stderr


def column_rows(count, measured_every=1):
    """The purity follows the feed of three minutes ago and the heat of now."""
    draw, start = random.Random(0), datetime.datetime(2024, 1, 1)
    feed, heat = ([draw.random() for _ in range(count)] for _ in range(2))
    return [{"time": str(start + datetime.timedelta(minutes=k)), "feed": feed[k], "heat": heat[k],
             "purity": 5 * feed[k - 3] + heat[k] if k % measured_every == 0 else ""} for k in range(count)]


def soft_sensor(flockfit, rows, command="run", **series):
    series = {"lags": 0, "input_lags": 4, "known": ["heat"], **series}
    return flockfit.run(flockfit.pipeline(rows, series=series, search={"kernel": "linear"}, parameters={"gamma": 1e6},
                                          data={"target": "purity"}), command=command)


@pytest.mark.parametrize("measured_every", [1, 5])
def test_a_soft_sensor_needs_no_value_of_its_target(flockfit, measured_every):
    truth = numbers(column_rows(300), "purity")
    rows = column_rows(300, measured_every)
    run = soft_sensor(flockfit, rows[:250])
    assert run.json()["test"]["rmse"] < 1e-3 and "naive" not in run.stdout and "gap" not in run.stderr
    assert flockfit.run(run.folder / "pipeline.toml").json()["test"] == run.json()["test"]

    inputs = [{name: row[name] for name in ("time", "feed", "heat")} for row in rows[270:]]
    estimates = numbers(printed(flockfit("predict", run.model, flockfit.table(inputs))))
    assert all(map(math.isnan, estimates[:4])) and estimates[4:] == pytest.approx(truth[274:], abs=1e-3)
    inputs[-1]["feed"] = ""
    [ahead] = printed(flockfit("forecast", run.model, flockfit.table(inputs)))
    assert float(ahead["predicted"]) == pytest.approx(truth[-1], abs=1e-3)

    assert "Learned" in flockfit("update", run.model, flockfit.table(rows), "--out", run.model).stdout
    estimates = numbers(printed(flockfit("predict", run.model, flockfit.table(rows))))
    assert estimates[4:] == pytest.approx(truth[4:], abs=1e-3)
    backtest = soft_sensor(flockfit, rows, "backtest")
    assert backtest.json()["test"]["rmse"] < 1e-3 and len(forecasts_of(backtest)) == 60 // measured_every


def test_a_column_of_marks_does_not_make_a_soft_sensor_s_future_rows_look_measured(flockfit):
    rows = [{**row, "alarm": "" if place % 7 else "yes"} for place, row in enumerate(column_rows(300))]
    run = soft_sensor(flockfit, rows[:250])
    history = [*rows[:-1], {**rows[-1], "feed": "", "alarm": "", "purity": ""}]
    [ahead] = printed(flockfit("forecast", run.model, flockfit.table(history)))
    assert float(ahead["predicted"]) == pytest.approx(rows[-1]["purity"], abs=1e-3)


def test_input_lags_count_from_the_origin_even_if_the_target_arrives_late(flockfit):
    run = soft_sensor(flockfit, column_rows(200), lags=[10], input_lags=[3], form="level")
    assert run.json()["best"]["features"] == ["purity lag 10", "feed lag 3", "heat", "heat lag 3"]
    assert run.json()["test"]["rmse"] < 1e-3


@pytest.mark.parametrize("series, message", [
    ({"lags": 0, "form": "change"}, "series.form"), ({"input_lags": 90}, "series.input_lags"),
    ({"input_lags": [0, 1]}, "series.input_lags"), ({"origin_hour": 25}, "series.origin_hour"),
    ({"origin_hour": 9}, "less than a day apart")])
def test_impossible_lags_and_hours_are_refused(flockfit, series, message):
    assert message in flockfit.refusal("backtest", flockfit.pipeline(load(100), series=series, **FIXED))


def test_a_daily_backtest_is_the_hourly_one_at_that_hour(flockfit):
    draw, start = random.Random(0), datetime.datetime(2024, 1, 1)
    rows = [{"time": str(start + datetime.timedelta(hours=k)), "y": math.sin(k * math.pi / 12) + draw.gauss(0, 0.1)}
            for k in range(480)]
    file = flockfit.pipeline(rows, series={"horizon": 30, "lags": 3, "window": 80}, **FIXED)
    hourly, daily = (flockfit.run(file, *more, command="backtest")
                     for more in ([], ["--set", "series.origin_hour=9.5"]))
    at_nine = [row for row in forecasts_of(hourly) if " 09:00" in row["origin"]]
    assert len({row["origin"] for row in at_nine}) == 4
    assert [(row["origin"], row["time"]) for row in forecasts_of(daily)] == [(r["origin"], r["time"]) for r in at_nine]
    assert numbers(forecasts_of(daily)) == pytest.approx(numbers(at_nine))
    by_hourly, by_daily = (numbers(printed(flockfit("forecast", run.model, flockfit.table(rows))))
                           for run in (hourly, daily))
    assert by_daily == pytest.approx(by_hourly)


def predicted_in_c(flockfit, model, cases):
    """Each case is a time, as C, and the value of the first feature."""
    header = flockfit.file(flockfit("export", model).stdout, ".h")
    calls = "".join(f'x[0] = {last}; printf("%.17g\\n", model_predict_at({time}, x));\n' for time, last in cases)
    main = flockfit.file(f'#include <stdio.h>\n#include "{header}"\n'
                         f"int main(void) {{ double x[model_feature_count] = {{0}};\n{calls} }}\n", ".c")
    program = flockfit.fresh()
    subprocess.run(["cc", "-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Werror", main,
                    "-o", program, "-lm"], check=True)
    return list(map(float, subprocess.check_output(program).split()))


@pytest.mark.parametrize("times, wave", [
    ([datetime.datetime(1968, 11, 1) + datetime.timedelta(hours=5 * k) for k in range(200)], "weekday sine"),
    ([datetime.datetime(2022, 1, 1) + datetime.timedelta(days=3 * k) for k in range(420)], "day of year sine"),
    ([datetime.datetime(1995 + k // 12, 1 + k % 12, 1) for k in range(90)], "day of year sine")])
def test_the_exported_c_makes_its_calendar_from_a_time(flockfit, times, wave):
    draw = random.Random(0)
    values = [draw.random() for _ in times]
    run = flockfit.run(flockfit.pipeline([{"time": str(time), "y": y} for time, y in zip(times, values)],
                                         series={"lags": 1, "form": "level"}, **FIXED))
    assert wave in run.json()["best"]["features"]
    forecasts = forecasts_of(run)
    cases = [(f"model_time{time.timetuple()[:5]}", last) for time, last in zip(times[1:], values)]
    assert predicted_in_c(flockfit, run.model, cases[-len(forecasts):]) == pytest.approx(numbers(forecasts))


def test_the_exported_c_takes_the_times_of_forecast_if_a_series_has_no_dates(flockfit):
    draw = random.Random(0)
    rows = [{f"h{hour}": math.sin(hour) + draw.random() for hour in range(5)} for _ in range(30)]
    run = flockfit.run(flockfit.pipeline(rows, series={"block": "h0:h4", "lags": 1, "form": "level"}, **FIXED))
    assert "hour sine" in run.json()["best"]["features"]
    ahead = printed(flockfit("forecast", run.model, flockfit.table(rows), "--steps", 7))
    cases = zip((row["time"] for row in ahead), [rows[-1]["h4"], *numbers(ahead)])
    assert predicted_in_c(flockfit, run.model, cases) == pytest.approx(numbers(ahead))


def test_the_exported_c_ignores_the_time_if_a_series_has_no_calendar(flockfit):
    rows = [{"y": math.sin(k)} for k in range(60)]
    run = flockfit.run(flockfit.pipeline(rows, series={"lags": 1, "form": "level"}, **FIXED))
    ahead = printed(flockfit("forecast", run.model, flockfit.table(rows)))
    cases = [(time, rows[-1]["y"]) for time in (ahead[0]["time"], 0)]
    assert predicted_in_c(flockfit, run.model, cases) == pytest.approx(2 * numbers(ahead))


def test_an_ensemble_s_intervals_only_widen_beyond_the_horizon(flockfit):
    table = flockfit.table(without_holidays(load(200, trend=0.2)))
    run = flockfit.run(table, command="fit")
    ahead = printed(flockfit("forecast", run.model, table, "--steps", 40, "--interval", 0.9))
    widths = [upper - lower for lower, upper in zip(numbers(ahead, "lower"), numbers(ahead, "upper"))]
    assert all(later > earlier - 1e-9 for earlier, later in zip(widths, widths[1:])) and widths[-1] > widths[0]


@pytest.mark.parametrize("count, horizon", [(40, 2), (120, 3), (400, 10)])
def test_an_ensemble_does_not_learn_noise_from_samples_that_share_a_value(flockfit, count, horizon):
    draw = random.Random(0)
    rows = [{"y": draw.gauss(0, 1)} for _ in range(count)]
    run = flockfit.run(flockfit.pipeline(rows, series={"horizon": horizon}, search={"effort": "standard"}))
    assert 'objectives = ["evidence"]' in (run.folder / "pipeline.toml").read_text()
    assert run.json()["train"]["rmse"] > 0.7 and run.json()["test"]["rmse"] < 1.4


def test_an_ensemble_learns_effects_that_multiply_and_then_an_outage(flockfit):
    draw = random.Random(0)
    rows = [{name: draw.uniform(1, 2) for name in ("reach", "appeal", "stock")} for _ in range(200)]
    for row in rows:
        row["sales"] = math.prod(row.values()) ** 2 * math.exp(draw.gauss(0, 0.01))
    series = {"known": ["reach", "appeal", "stock"]}
    chosen, untransformed = (flockfit.run(flockfit.pipeline(rows, series=series, search={"effort": "standard"}, **more))
                             for more in ({}, {"model": {"transform": "none"}}))
    assert 'transform = "sqrt"' in (chosen.folder / "pipeline.toml").read_text()
    assert chosen.json()["validation"]["rmse"] < untransformed.json()["validation"]["rmse"]
    outage = flockfit.table([*rows, {**rows[0], "sales": 0}])
    assert "Learned" in flockfit("update", chosen.model, outage, "--out", chosen.model).stdout


@pytest.mark.parametrize("seed", range(6))
def test_an_ensemble_carries_a_drift_far_beyond_its_horizon(flockfit, seed):
    draw = random.Random(seed)
    values = list(itertools.accumulate(draw.gauss(1, 3) for _ in range(250)))
    table = flockfit.table([{"y": value} for value in values])
    run = flockfit.run(table, command="fit")
    assert numbers(printed(flockfit("forecast", run.model, table, "--steps", 100)))[-1] > values[-1] + 40


def test_a_backtest_slides_an_ensemble_that_was_approximated(flockfit):
    file = flockfit.pipeline(load(300), series={"horizon": 1}, search={"effort": "standard"},
                             model={"exact_rows": 100, "centres": 96})
    result = flockfit.run(file, command="backtest").json()
    exact = flockfit.run(file, "--set", "model.exact_rows=1000", command="backtest").json()
    assert result["test"]["rmse"] == pytest.approx(exact["test"]["rmse"], rel=0.2)


def test_a_backtest_follows_a_falling_series_below_zero(flockfit):
    draw = random.Random(0)
    rows = [{"y": 200 - k + draw.gauss(0, 1)} for k in range(300)]
    file = flockfit.pipeline(rows, data={"test_fraction": 0.5}, series={"retune_every": 60},
                             search={"effort": "standard"})
    assert flockfit.run(file, command="backtest").json()["test"]["rmse"] < 1.5


def products_that_collapse():
    """Effects that multiply, so that a member learns the root, and from row 200 on a fall below zero."""
    draw = random.Random(0)
    rows = [{name: draw.uniform(1, 1.3) for name in ("a", "b")} for _ in range(250)]
    for k, row in enumerate(rows):
        row["y"] = math.prod(row.values()) ** 2.5 * math.exp(draw.gauss(0, 0.002)) - 0.1 * max(0, k - 200)
    return rows


@pytest.mark.parametrize("command, setting", [
    ("backtest", "series.retune_every=0"), ("backtest", "series.retune_every=40"), ("run", "model.refit=true")])
def test_an_ensemble_that_learned_a_root_goes_on_below_zero(flockfit, command, setting):
    rows = products_that_collapse()
    file = flockfit.pipeline(rows, series={"known": ["a", "b"], "form": "level"}, search={"effort": "standard"})
    done = flockfit.run(file, "--set", setting, command=command)
    assert 'transform = "sqrt"' in (done.folder / "pipeline.toml").read_text()
    history = flockfit.table([*rows, {**rows[-1], "y": ""}])
    assert numbers(printed(flockfit("forecast", done.model, history)))[0] == pytest.approx(rows[-1]["y"], abs=0.6)


@pytest.mark.parametrize("command, setting", [
    ("backtest", "series.retune_every=0"), ("backtest", "series.retune_every=20"), ("run", "model.refit=true")])
def test_a_price_that_turns_negative_is_forecast_below_zero_only_once_that_is_known(flockfit, command, setting):
    draw = random.Random(0)
    winds = [draw.uniform(0, 1 if k < 245 else 2) for k in range(300)]
    rows = [{"wind": wind, "y": max(10.2 - 10 * wind + draw.gauss(0, 0.5), 0.01 if k < 245 else -99)}
            for k, wind in enumerate(winds)]
    table = [{"wind": row["wind"], "price": row["y"]} for row in rows]
    file = flockfit.pipeline(table, data={"target": "price"}, series={"known": ["wind"], "form": "level"})
    done = flockfit.run(file, "--set", setting, command=command)
    assert "lift_floor = true" in (done.folder / "pipeline.toml").read_text()
    assert "model.bounds" not in str(done.json()["warnings"])
    history = flockfit.table([*table, {"wind": 1.5, "price": ""}])
    assert numbers(printed(flockfit("forecast", done.model, history)))[0] == pytest.approx(-4.8, abs=1)
    if command == "backtest":
        lowest = [float(row["lower"]) for row in forecasts_of(done)]
        unaware = next(k for k, row in enumerate(rows[240:]) if row["y"] < 0) + 1
        assert min(lowest[:unaware]) == 0 and min(lowest[unaware:]) < -5


def noise_that_changes(factor, count=600, since=480):
    draw = random.Random(0)
    return [{"date": str(datetime.date(2020, 1, 1) + datetime.timedelta(day)),
             "y": 5 * math.sin(2 * math.pi * day / 7) + draw.gauss(0, factor if day >= since else 1)}
            for day in range(count)]


def widths(done):
    return [float(row["upper"] or "nan") - float(row["lower"] or "nan") for row in printed(done)]


QUICK = {"series": {"form": "level"}, "search": {"effort": "quick"}}


@pytest.mark.parametrize("command", ["run", "backtest"])
@pytest.mark.parametrize("factor", [0.4, 2.5])
def test_intervals_stay_near_their_level_when_the_errors_change_size(flockfit, command, factor):
    file = flockfit.pipeline(noise_that_changes(factor, 960), data={"test_fraction": 0.5}, **QUICK)
    followed, fixed = (flockfit.run(file, "--set", f"model.adaptive_intervals={adapts}", command=command)
                       .json()["interval"]["coverage"] for adapts in ("true", "false"))
    assert 0.8 < followed < 0.97 and not 0.6 < fixed < 0.99


def test_forecast_predict_and_update_follow_the_errors_since_training(flockfit):
    rows = noise_that_changes(2.5)
    run = flockfit.run(flockfit.pipeline(rows, **QUICK))

    def width_after(model, history):
        return widths(flockfit("forecast", model, flockfit.table(history), "--interval", 0.9))[0]

    at_start = width_after(run.model, rows[:480])
    assert width_after(run.model, rows[:-1]) > 1.7 * at_start
    by_row = flockfit("predict", run.model, flockfit.table(rows), "--interval", 0.9)
    assert widths(by_row)[480] == pytest.approx(at_start)
    assert widths(by_row)[-1] == pytest.approx(width_after(run.model, rows[:-1]), rel=0.02)
    tested = zip(printed(by_row)[480:], rows[480:])
    inside = [float(got["lower"]) <= row["y"] <= float(got["upper"]) for got, row in tested]
    assert sum(inside) / 120 == pytest.approx(run.json()["interval"]["coverage"])

    mistyped = [*rows[:480], {**rows[480], "y": 1e6}, *noise_that_changes(1)[481:540]]
    assert width_after(run.model, mistyped) < 3 * at_start
    flockfit("update", run.model, flockfit.table(rows), "--out", run.model)
    assert width_after(run.model, rows[-20:]) > 1.7 * at_start


def test_intervals_beyond_the_horizon_follow_the_recent_errors_too(flockfit):
    steps = noise_that_changes(2.5)
    walk = [{**row, "y": y} for row, y in zip(steps, itertools.accumulate(row["y"] for row in steps))]
    run = flockfit.run(flockfit.pipeline(walk, series={"form": "change"}, search={"effort": "quick"}))
    before, after = (widths(flockfit("forecast", run.model, flockfit.table(history), "--interval", 0.9, "--steps", 30))
                     for history in (walk[:480], walk))
    assert before[-1] > 3 * before[0] and after[-1] > 1.25 * before[-1]


def test_an_interval_uses_no_error_that_arrives_late(flockfit):
    rows = noise_that_changes(1)
    run = flockfit.run(flockfit.pipeline(rows, series={"lags": [7], "form": "level"}, search={"effort": "quick"}))
    altered = [{**row, "y": 50} if day == 550 else row for day, row in enumerate(rows)]
    usual, wider = (widths(flockfit("predict", run.model, flockfit.table(each), "--interval", 0.9))
                    for each in (rows, altered))
    assert wider[500:557] == usual[500:557] and wider[558] > 1.1 * usual[558]
