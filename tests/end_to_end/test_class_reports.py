"""What a fit of classes, an ensemble or a transformed target tells its user."""
import collections
import csv
import json
import math
import random
import re

import pytest

from conftest import Flockfit

LABELS = ["Worn, badly", "ok", "裂纹"]


def faults(count, labels=LABELS, seed=0):
    draw = random.Random(seed)
    return [{"a": draw.gauss(1.5 * (k % len(labels)), 1), "b": draw.gauss(0, 1), "state": labels[k % len(labels)]}
            for k in range(count)]


def words(run):
    """All that the run shows a reader, without the page's scripts."""
    page = (run.folder / "report.html").read_text("utf-8")
    return run.stdout + re.search("<main>(.*)</main>", page, re.S)[1]


@pytest.fixture(scope="module")
def fitted(tmp_path_factory):
    flockfit = Flockfit(tmp_path_factory.mktemp("classes"))
    test = faults(45, seed=1) + [{"a": 0, "b": 0, "state": "new"}]
    return flockfit.run(flockfit.table(faults(90)), "--set", f"data.test_path={flockfit.table(test)}", command="fit")


def test_predictions_have_the_labels_as_spelled_and_each_probability(fitted):
    rows = fitted.rows("predictions")
    assert [row["actual"] for row in rows] == LABELS * 45 + ["new"]
    for row in rows:
        assert sum(float(row[f"p[{label}]"]) for label in LABELS) == pytest.approx(1)
        assert row["predicted"] == max(LABELS, key=lambda label: float(row[f"p[{label}]"]))


def test_the_confusion_matrix_counts_the_test_rows(fitted):
    result = fitted.json()
    pairs = collections.Counter((row["actual"], row["predicted"]) for row in fitted.rows("predictions")
                                if row["part"] == "test")
    labels = result["confusion"]["labels"]
    assert sorted(labels[:3]) == sorted(LABELS) and labels[3:] == ["new"]
    assert result["confusion"]["counts"] == [[pairs[actual, predicted] for predicted in labels] for actual in labels]
    assert result["test"]["accuracy"] == pytest.approx(sum(pairs[label, label] for label in labels) / 46)
    assert result["classes"]["ok"] == pytest.approx({
        "rows": 15, "recall": pairs["ok", "ok"] / 15,
        "precision": pairs["ok", "ok"] / sum(pairs[label, "ok"] for label in labels)})
    assert f"the error rate is {100 * (1 - result['test']['accuracy']):.1f}%" in result["verdict"]


def test_the_report_of_classes_speaks_of_classes_alone(fitted):
    text = words(fitted)
    assert not re.search("RMSE|MAE|R²|±|ridge regression", text)
    for shown in ("the majority class", "a linear classifier", "Confusion matrix", "ROC curves", "Calibration"):
        assert shown in text


def test_the_area_under_the_drawn_curve_is_the_auc(flockfit):
    run = flockfit.run(flockfit.table(faults(200, ["no", "yes"])), "--effort", "quick", command="fit")
    with open(run.folder / "figures/roc-curves.csv", encoding="utf-8") as file:
        curve = [(float(x) / 100, float(y) / 100) for _, x, y in list(csv.reader(file))[1:]]
    area = sum((x1 - x0) * (y0 + y1) / 2 for (x0, y0), (x1, y1) in zip(curve, curve[1:]))
    assert area == pytest.approx(run.json()["test"]["auc"])


@pytest.mark.parametrize("fraction, part", [(0.2, "test"), (0, "validation")])
def test_classes_that_are_noise_get_a_poor_verdict(flockfit, fraction, part):
    rows = [{"b": row["b"], "state": row["state"]} for row in faults(120)]
    run = flockfit.run(flockfit.table(rows), "--effort", "quick", "--set", f"data.test_fraction={fraction}",
                       command="fit")
    assert run.json()["verdict"].startswith("The model is no better than the majority class")
    assert run.json()["confusion"]["part"] == part and "RMSE" not in words(run)


def test_compare_reports_and_resumes_error_rates(flockfit):
    pipeline = flockfit.pipeline(faults(90), search={"evaluations": 20},
                                 compare={"optimizers": ["pso", "random"], "repeats": 2})
    run = flockfit.run(pipeline, command="compare")
    assert "test error rate" in run.stdout and "RMSE" not in words(run)
    first = run.json("comparison")["optimizers"][0]
    errors = [float(row["test_error"]) for row in run.rows("runs") if row["optimizer"] == first["name"]]
    assert 1 - first["test"]["accuracy"] == pytest.approx(sum(errors) / 2)
    flockfit("compare", pipeline, "--out", run.folder, "--resume")
    assert run.json("comparison")["optimizers"][0]["test"] == first["test"]


def test_an_ensemble_is_a_table_of_members(flockfit, fitted):
    for member in fitted.json()["members"]:
        assert re.search(rf"\n  {member['name']} .* {100 * member['weight']:.0f}% +"
                         rf"{100 * member['validation_error']:.1f}%\n", fitted.stdout)
    described = flockfit("inspect", fitted.model).stdout
    assert "Formula" not in words(fitted) and "K(x, z) =" not in described and "±" not in described
    assert all(label in described for label in LABELS)
    document = json.loads(flockfit("inspect", fitted.model, "--json").stdout)
    assert sorted(document["classes"]) == sorted(LABELS) and len(document["terms"][0]["bias"]) == 3


def test_inspect_shows_a_transform_bounds_and_recombined_columns(flockfit):
    draw = random.Random(0)
    rows = []
    for _ in range(50):
        peak, base = draw.uniform(1, 2), draw.uniform(0, 5)
        rows.append({**{f"w{j}": base + peak * math.exp(-(j - 10) ** 2 / 30) for j in range(20)}, "y": math.exp(peak)})
    run = flockfit.run(flockfit.pipeline(rows, data={"scale": "derivative"}, search={"evaluations": 20},
                                         model={"transform": "log", "bounds": [0, 50]}))
    described = flockfit("inspect", run.model).stdout
    assert re.match(r"y = [\d.]+ \* exp\(sum of alpha_i", described) and "w19 -= w18" in described
    assert "below 0 or above 50" in described and "below 0 or above 50" in run.stdout
