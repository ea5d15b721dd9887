"""Times as people export them: offsets, opening hours, a pandas index, mistyped years. Also packed and tiny files."""
import datetime
import gzip
import json
import random

import pytest

from test_series import FIXED, forecasts_of, load, numbers, printed, unscaled, without_holidays

HOUR = datetime.timedelta(hours=1)


def zoned(start, count, change, before, after):
    """Hourly load that follows a local clock, whose offset changes at row `change`."""
    draw, rows = random.Random(0), []
    for row in range(count):
        zone = datetime.timezone((before if row < change else after) * HOUR)
        time = (start.replace(tzinfo=datetime.timezone.utc) + row * HOUR).astimezone(zone)
        rows.append({"time": str(time), "load": 100 + 50 * (8 <= time.hour < 17) + draw.gauss(0, 1)})
    return rows


def ahead(flockfit, model, rows, steps):
    return printed(flockfit("forecast", model, flockfit.table(rows), "--steps", steps))


def times(rows):
    return [row["time"] for row in rows]


@pytest.mark.parametrize("before, after", [(1, 2), (-4, -5)])
def test_a_clock_change_costs_no_accuracy_and_no_row(flockfit, before, after):
    rows = zoned(datetime.datetime(2021, 3, 1), 400, 337 - min(before, 0), before, after)
    run = flockfit.run(flockfit.pipeline(rows, series={"form": "level"}, **FIXED))
    assert run.json()["test"]["rmse"] < 2 and "gap" not in run.stderr and "repeated" not in run.stderr
    tested = forecasts_of(run)
    assert times(tested) == times(rows[320:])
    forecast = ahead(flockfit, run.model, rows[:350], 3)
    assert times(forecast) == times(rows[350:353]) and numbers(forecast)[0] == pytest.approx(numbers(tested)[30])

    without_offsets = [{**row, "time": row["time"][:-6]} for row in rows[345:]]
    assert ahead(flockfit, run.model, without_offsets, 2) == ahead(flockfit, run.model, rows[345:], 2)
    in_utc = zoned(datetime.datetime(2021, 3, 1), 400, 0, 0, 0)
    assert "time zone" in flockfit.refusal("forecast", run.model, flockfit.table(in_utc))


def test_local_midnights_stay_on_their_day(flockfit):
    rows = [{"time": f"{row['date']} 00:00:00+0{1 if day < 88 else 2}:00", "load": row["load"]}
            for day, row in enumerate(without_holidays(load(120)))]
    plain = [{**row, "time": row["time"][:10]} for row in rows]
    with_offsets, without = (flockfit.run(flockfit.pipeline(each, **FIXED)) for each in (rows, plain))
    assert numbers(forecasts_of(with_offsets)) == numbers(forecasts_of(without))
    assert times(ahead(flockfit, with_offsets.model, rows[:110], 2)) == times(rows[110:112])
    seen = json.loads(flockfit("inspect", flockfit.table(rows), "--json").stdout)
    assert seen["columns"][0]["min"] == rows[0]["time"]


def test_a_model_without_stored_offsets_keeps_to_utc(flockfit):
    rows = zoned(datetime.datetime(2021, 3, 1), 100, 0, 2, 2)
    in_utc = [{**row, "time": str(datetime.datetime(2021, 3, 1) + hour * HOUR)} for hour, row in enumerate(rows)]
    saved = flockfit.run(flockfit.pipeline(in_utc, **FIXED)).json("model")
    del saved["checksum"], saved["schema"]["series"]["offsets"]
    model = flockfit.file(json.dumps(saved), ".json")
    assert ahead(flockfit, model, rows, 3) == ahead(flockfit, model, in_utc, 3)


def test_hours_that_never_occur_are_not_forecast(flockfit):
    draw = random.Random(0)
    hours = (datetime.datetime(2021, 3, 1, 0, 30) + hour * HOUR for hour in range(35 * 24))
    rows = [{"time": str(time), "sales": time.hour % 5 * 10 + draw.gauss(0, 1)}
            for time in hours if 9 <= time.hour < 17 and time.weekday() < 6]
    run = flockfit.run(flockfit.pipeline(rows, **FIXED))
    assert "gap" not in run.stderr and run.json()["test"]["rmse"] < 3
    assert times(ahead(flockfit, run.model, rows[:190], 12)) == times(rows[190:202])
    done = flockfit("forecast", run.model, flockfit.table(rows + [{"time": "2021-04-03 23:30:00", "sales": 900}]))
    assert "never had" in done.stderr and printed(done) == ahead(flockfit, run.model, rows, 1)


def test_one_stray_row_does_not_open_an_hour(flockfit):
    draw = random.Random(0)
    hours = (datetime.datetime(2021, 3, 1) + hour * HOUR for hour in range(40 * 24))
    rows = [{"time": str(time), "sales": time.hour + draw.gauss(0, 1)} for time in hours if 9 <= time.hour < 17]
    stray = {"time": "2021-03-11 03:00:00", "sales": 1}
    run = flockfit.run(flockfit.pipeline([*rows[:80], stray, *rows[80:]], **FIXED))
    assert "Dropped 1 row" in run.stderr and "gap" not in run.stderr
    assert times(ahead(flockfit, run.model, rows[:200], 9)) == times(rows[200:209])


def test_a_sunday_is_not_averaged_into_the_friday_of_a_series_of_weekdays(flockfit):
    draw = random.Random(0)
    days = (datetime.date(2021, 3, 1) + datetime.timedelta(day) for day in range(140))
    rows = [{"time": str(day), "sales": 100 + draw.gauss(0, 1)} for day in days if day.weekday() < 5]
    run = flockfit.run(flockfit.pipeline(rows, **FIXED))
    done = flockfit("forecast", run.model, flockfit.table([*rows, {"time": "2021-07-18", "sales": 10}]))
    assert "never had" in done.stderr and printed(done) == ahead(flockfit, run.model, rows, 1)


def test_random_gaps_are_no_closing_hours(flockfit):
    draw = random.Random(0)
    rows = [{"time": str(datetime.datetime(2021, 3, 1) + step * HOUR / 4), "y": draw.random()}
            for step in range(7 * 96) if draw.random() < 0.55]
    assert "open" not in flockfit.run(flockfit.pipeline(rows, **FIXED)).json("model")["schema"]["series"]


@pytest.mark.parametrize("name, index", [("", lambda row: row), ("", lambda row: row % 50), ("index", lambda row: row)])
def test_a_row_index_does_not_hide_a_series(flockfit, name, index):
    rows = without_holidays(load(80))
    indexed = [{name: index(place), **row} for place, row in enumerate(rows)]
    plain, exported = (flockfit.run(flockfit.pipeline(each, **FIXED)) for each in (rows, indexed))
    assert forecasts_of(exported) == forecasts_of(plain)


def test_a_mistyped_date_does_not_stop_later_updates(flockfit):
    rows = without_holidays(load(110))
    model = unscaled(flockfit, rows[:100]).model
    next_year = [{**row, "date": row["date"].replace("2020", "2021")} for row in rows[100:106]]
    assert "2021-04-10" in flockfit.refusal("update", model, flockfit.table(next_year), "--out", model)
    flockfit("update", model, flockfit.table([rows[100], {"date": "2020-09-11", "load": 1}]), "--out", model)
    assert "Learned 9 samples" in flockfit("update", model, flockfit.table(rows[101:]), "--out", model).stdout
    refit = unscaled(flockfit, rows).model
    assert numbers(ahead(flockfit, model, rows, 3)) == pytest.approx(numbers(ahead(flockfit, refit, rows, 3)), rel=1e-9)


def test_a_mistyped_year_in_training_does_not_stop_updates(flockfit):
    rows = without_holidays(load(110))
    model = unscaled(flockfit, rows[:100] + [{"date": "2030-04-10", "load": 100}]).model
    assert "to 2020-04-19" in flockfit("update", model, flockfit.table(rows[100:]), "--out", model).stdout


def test_single_rows_after_a_true_gap_are_learned_once_they_have_lags(flockfit):
    rows = without_holidays(load(125))
    model = unscaled(flockfit, rows[:100]).model
    said = [flockfit("update", model, flockfit.table([row]), "--out", model).stdout for row in rows[120:]]
    assert "Learned 0 samples" in said[0] and "Learned 1 sample" in said[-1]


@pytest.mark.parametrize("options", [[], ["--set", "data.test_fraction=0"], ["--set", "data.ordered=true"]])
def test_four_rows_are_enough_to_fit(flockfit, options):
    table = flockfit.file("x,y\n10,500\n30,610\n70,790\n100,940\n")
    model = flockfit.run(table, *options, command="fit").model
    low, *_, high = numbers(printed(flockfit("predict", model, table)))
    assert low < high


def test_gzip_is_unpacked(flockfit):
    plain = flockfit.table(flockfit.friedman(30))
    text, packed = plain.read_bytes(), flockfit.fresh(".csv.gz")
    whole = gzip.compress(text[:500]) + gzip.compress(text[500:])
    packed.write_bytes(whole)
    seen, expected = (json.loads(flockfit("inspect", file, "--json").stdout)["columns"] for file in (packed, plain))
    assert seen == expected
    model = flockfit.run(flockfit.pipeline(data={"path": packed}, **FIXED)).model
    assert flockfit("predict", model, packed).stdout == flockfit("predict", model, plain).stdout
    packed.write_bytes(whole[:-20])
    assert "cut short" in flockfit.refusal("inspect", packed)
    packed.write_bytes(gzip.compress(b"x\n" + b"\n" * 40_000_000, 1))
    assert "limits" in flockfit.refusal("inspect", packed)
