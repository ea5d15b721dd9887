"""What a fit says beyond its mean errors: doubtful rows, uncertainty, coverage, and a summary of several targets."""
import csv
import io


def quick(flockfit, rows, *options):
    return flockfit.run(flockfit.table(rows), "--effort", "quick", *options, command="fit")


def test_a_typing_mistake_is_the_worst_row_by_its_number_in_the_file(flockfit):
    rows = flockfit.friedman(120)
    rows[3]["y"] = ""
    rows[76]["y"] += 100
    worst = quick(flockfit, rows).json()["worst_rows"]
    assert (worst[0]["row"], worst[0]["actual"]) == (77, rows[76]["y"])
    errors = [abs(row["actual"] - row["predicted"]) for row in worst]
    assert len(errors) == 10 and errors == sorted(errors, reverse=True)


def test_only_few_test_rows_leave_the_headline_in_doubt(flockfit):
    few, many = (quick(flockfit, flockfit.friedman(100), "--set",
                       f"data.test_path={flockfit.table(flockfit.friedman(count, seed=1))}") for count in (15, 2000))
    assert "90% confidence" in few.stdout.replace("\n", " ") and "confidence" not in many.stdout
    for figure, (low, high) in few.json()["test_uncertainty"].items():
        assert low < few.json()["test"][figure] < high


def test_the_coverage_is_that_of_the_saved_model_s_intervals(flockfit):
    test = flockfit.friedman(200, seed=1)
    table = flockfit.table(test)
    run = quick(flockfit, flockfit.friedman(100), "--set", f"data.test_path={table}")
    predicted = csv.DictReader(io.StringIO(flockfit("predict", run.model, table, "--interval", 0.9).stdout))
    inside = sum(float(row["lower"]) <= actual["y"] <= float(row["upper"]) for row, actual in zip(predicted, test))
    assert run.json()["interval"] == {"level": 0.9, "coverage": inside / 200}
    assert f"held {inside / 2:.0f}% of the test values" in run.stdout


def test_several_targets_get_one_summary_and_can_be_resumed(flockfit):
    rows = [{**row, "noise": other["x0"]} for row, other in zip(flockfit.friedman(80), flockfit.friedman(80, seed=1))]
    command = ["fit", flockfit.table(rows), "--effort", "quick", "--target", "y", "--target", "noise", "--out", "both"]
    for options in ([], ["--resume"], ["--force"]):
        assert "No useful model was found for noise." in flockfit(*command, *options).stdout
        folder = flockfit.folder / "both"
        targets = flockfit.results(folder).json("summary")["targets"]
        assert [(entry["folder"], entry["useful"]) for entry in targets] == [("y", True), ("noise", False)]
        assert "All targets" in (folder / "report.html").read_text("utf-8")


def test_a_leak_is_the_first_warning(flockfit):
    rows = [{"x0": row["x0"], "copy": k % 4 + row["x1"] / 1e4, "y": k % 4}
            for k, row in enumerate(flockfit.friedman(200))]
    warnings = quick(flockfit, rows).json()["warnings"]
    assert len(warnings) > 1 and "all but equals the target" in warnings[0]
