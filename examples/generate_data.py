#!/usr/bin/env python3
"""Writes the examples' tables to examples/data. They are made up, and the same on every run."""
import csv
import datetime
import math
import random
from pathlib import Path
from typing import Iterable, Sequence

FOLDER = Path(__file__).resolve().parent / "data"


def save(name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    FOLDER.mkdir(exist_ok=True)
    with open(FOLDER / name, "w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(header)
        writer.writerows(rows)


def reactor() -> None:
    """The yield of B in the reactions A -> B -> C, by Arrhenius' law, measured with noise. Humidity does nothing."""
    draw = random.Random(1)
    rows = []
    for _ in range(400):
        temperature, minutes = draw.uniform(60, 120), draw.uniform(10, 90)
        catalyst, stirring, humidity = draw.uniform(0.5, 3), draw.uniform(100, 800), draw.uniform(20, 80)
        warmth = 1 / 363 - 1 / (273 + temperature)
        forming = 0.03 * catalyst * stirring / (200 + stirring) * math.exp(4500 * warmth)
        decaying = 0.004 * math.exp(8000 * warmth)
        share = forming / (decaying - forming) * (math.exp(-forming * minutes) - math.exp(-decaying * minutes))
        rows.append([round(temperature, 1), round(minutes, 1), round(catalyst, 2), round(stirring), round(humidity),
                     round(100 * share + draw.gauss(0, 1), 2)])
    save("reactor.csv", ["temperature", "minutes", "catalyst", "stirring", "humidity", "yield"], rows)


def turbine() -> None:
    """A gas turbine's NOx. Load, intake air, humidity and the fuel matter. The exhaust probes only echo the load."""
    draw = random.Random(2)
    fuels = {"gas": 0, "biogas": -4, "diesel": 9}
    rows = []
    for _ in range(300):
        load, intake, humidity = draw.uniform(40, 100), draw.uniform(-5, 35), draw.uniform(20, 95)
        fuel = draw.choice(list(fuels))
        exhaust = [round(380 + 1.8 * load + draw.gauss(0, 12)) for _ in range(8)]
        vibration = [round(draw.lognormvariate(0, 0.3), 2) for _ in range(28)]
        nox = 45 + 0.02 * (load - 70) ** 2 + 0.5 * intake * load / 70 - 0.12 * humidity + fuels[fuel]
        rows.append([round(load, 1), round(intake, 1), round(humidity), fuel, *exhaust, *vibration,
                     round(nox + draw.gauss(0, 1), 1)])
    save("turbine.csv", ["load", "intake", "humidity", "fuel", *(f"exhaust{k}" for k in range(1, 9)),
                         *(f"vibration{k}" for k in range(1, 29)), "nox"], rows)


def load() -> None:
    """A town's hourly load in MW: two daily peaks, quiet weekends and holidays, cooling on hot days, and growth.

    The last day has its weather forecast but no load yet.
    """
    draw = random.Random(2)
    start, days, holidays = datetime.datetime(2024, 5, 6), 99, {14, 35, 59, 77, 91}
    weather = noise = 0.0
    rows = []
    for count in range(24 * days):
        day, hour = divmod(count, 24)
        time = start + datetime.timedelta(hours=count)
        weather, noise = 0.985 * weather + draw.gauss(0, 0.6), 0.8 * noise + draw.gauss(0, 2.5)
        temperature = 21 + 5 * math.cos(math.pi * (hour - 15) / 12) + weather
        activity = 0.55 if time.weekday() >= 5 or day in holidays else 1
        peaks = 110 * activity * math.exp(-((hour - 11) / 4) ** 2) + 80 * math.exp(-((hour - 19) / 2.5) ** 2)
        megawatts = 300 + 0.4 * day + peaks + 7 * max(0, temperature - 22) + noise
        rows.append([f"{time:%Y-%m-%d %H:%M}", round(temperature + draw.gauss(0, 0.5), 1), int(day in holidays),
                     round(megawatts, 1) if day < days - 1 else ""])
    save("load.csv", ["time", "temperature", "holiday", "load"], rows)


def pumps() -> None:
    """Readings of pumps, most of which are sound. Worn bearings shake and warm, and cavitation is loud."""
    draw = random.Random(4)
    rows = []
    for _ in range(300):
        state = draw.choices(["sound", "worn bearing", "cavitation"], [14, 4, 2])[0]
        worn, starved = draw.uniform(0.3, 1) * (state == "worn bearing"), draw.uniform(0.3, 1) * (state == "cavitation")
        speed = draw.uniform(900, 2900)
        vibration = speed / 1000 * (1 + worn + 0.4 * starved) * draw.lognormvariate(0, 0.15)
        temperature = 35 + speed / 150 + 12 * worn + draw.gauss(0, 4)
        suction = 1.6 - speed / 5000 - 0.5 * starved + draw.gauss(0, 0.15)
        noise = 60 + speed / 200 + 8 * starved + draw.gauss(0, 2.5)
        rows.append([round(speed), round(vibration, 2), round(temperature, 1), round(suction, 2), round(noise), state])
    save("pumps.csv", ["speed", "vibration", "temperature", "suction", "noise", "state"], rows)


if __name__ == "__main__":
    reactor()
    turbine()
    load()
    pumps()
