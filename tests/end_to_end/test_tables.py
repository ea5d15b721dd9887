"""Workbooks and MATLAB files, each made here with the oddities of real ones."""
import datetime
import json
import zipfile

import numpy as np
import openpyxl
import pytest
import scipy.io
import xlwt

DAY = datetime.datetime(2020, 3, 4)


def inspect(flockfit, path, *settings):
    """The number of rows, the columns by name, and the notes."""
    done = flockfit("inspect", path, "--json", *(word for setting in settings for word in ("--set", setting)))
    seen = json.loads(done.stdout)
    return seen["rows"], {column["name"]: column for column in seen["columns"]}, done.stderr


def means(columns):
    return {name: column.get("mean") for name, column in columns.items()}


def workbook(flockfit, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    path = flockfit.fresh(".xlsx")
    book.save(path)
    return path


def repacked(flockfit, path, change):
    """The workbook with the XML of its first sheet changed."""
    result = flockfit.fresh(".xlsx")
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(result, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name.endswith("sheet1.xml") else old.read(name))
    return result


def matlab(flockfit, variables, **options):
    path = flockfit.fresh(".mat")
    scipy.io.savemat(path, variables, do_compression=True, **options)
    return path


def test_formatted_empty_margins_are_no_cells(flockfit):
    path = workbook(flockfit, data=[[], [None, "X1", "Y1"], [None, 1, 2], [None, 3, 6]])
    book = openpyxl.load_workbook(path)
    book.active["L1297"].number_format = "0.00"
    book.save(path)
    rows, columns, _ = inspect(flockfit, path)
    assert (rows, means(columns)) == (2, {"X1": 2, "Y1": 4})


def test_either_header_row_names_a_column(flockfit):
    rows = [["温度", "浓度"], ["Temperature (K) ", "Concentration"], *([x, x * x] for x in range(30))]
    path = workbook(flockfit, Sheet1=rows, Sheet2=[])
    assert means(inspect(flockfit, path)[1]) == {"温度": 14.5, "浓度": pytest.approx(8555 / 30)}
    fitted = flockfit.run(path, "--target", "temperature (k)", command="fit")
    assert fitted.json()["data"]["target"] == "温度"


def test_a_day_by_hour_block_under_a_title(flockfit):
    days = [[day + 1, DAY + datetime.timedelta(day), *(100 + (7 * hour + day) % 24 for hour in range(24))]
            for day in range(6)]
    path = workbook(flockfit, load=[["Reality", None, "Hour"], [None, "Day", *range(1, 25)], *days, days[-1][:2]])
    rows, columns, _ = inspect(flockfit, path)
    assert rows == 7 and list(columns)[1:] == ["Day", *map(str, range(1, 25))]
    assert (columns["Day"]["type"], columns["Day"]["min"]) == ("time", "2020-03-04")
    rows, columns, _ = inspect(flockfit, path, "data.range=C3:Z8")
    assert (rows, np.mean(list(means(columns).values()))) == (6, pytest.approx(111.5))


def test_a_single_column_without_a_header(flockfit):
    path = workbook(flockfit, Sheet1=[[-5.25], [1], [7.25]]).rename(flockfit.folder / "单 列.XLSX")
    assert means(inspect(flockfit, path)[1]) == {"column_1": 1}


def test_the_sheet_with_the_table_is_found_or_chosen(flockfit):
    path = workbook(flockfit, cover=[["Made on", DAY]], first=[["a", "b"], [1, 2], [3, 4]], 第二=[["c"], [9]])
    _, columns, notes = inspect(flockfit, path)
    assert list(columns) == ["a", "b"] and "data.sheet" in notes
    for sheet in "第二", 3:
        assert list(inspect(flockfit, path, f"data.sheet={sheet}")[1]) == ["c"]
    assert "Did you mean 'first'" in flockfit.refusal("inspect", path, "--set", "data.sheet=frist")


def test_cells_of_every_kind(flockfit):
    path = workbook(flockfit, data=[["when", "clock", "flag", "typed", "y"],
                                    [DAY.replace(hour=18), datetime.time(6, 30), True, " 1,200.5", "#DIV/0!"],
                                    [DAY, datetime.time(7), False, 1, 4],
                                    ["2020/3/3", "8:00", True, "25%", "=E3"],
                                    [DAY, "9:00", True, 2, 6]])
    _, columns, notes = inspect(flockfit, path)
    assert (columns["when"]["min"], columns["when"]["max"]) == ("2020-03-03 00:00:00", "2020-03-04 18:00:00")
    assert (columns["clock"]["min"], columns["clock"]["missing"]) == ("06:30:00", 0)
    assert (columns["flag"]["mean"], columns["typed"]["mean"], columns["y"]["mean"]) == (0.75, 1203.75 / 4, 5)
    assert "'#DIV/0!' in row 2" in notes and "1 formula, starting in E4" in notes


def test_binary_excel_with_stray_spaces_dates_and_formulas(flockfit):
    book = xlwt.Workbook()
    sheet = book.add_sheet("数据")
    for column, name in enumerate(["Day ", "Water  (kg, per m^3)", "Twice"]):
        sheet.write(0, column, name)
    for row in (1, 2):
        sheet.write(row, 0, DAY + datetime.timedelta(row), xlwt.easyxf(num_format_str="yyyy-mm-dd"))
        sheet.write(row, 1, row + 0.25)
        sheet.write(row, 2, xlwt.Formula(f"2*B{row + 1}"))
    path = flockfit.fresh(".xls")
    book.save(path)
    _, columns, notes = inspect(flockfit, path, "data.sheet=数据")
    assert (columns["Day"]["max"], columns["Water (kg, per m^3)"]["mean"]) == ("2020-03-06", 1.75)
    assert columns["Twice"]["missing"] == 2 and "formulas" in notes
    assert "formulas" in flockfit.refusal("fit", path)
    assert "formulas" not in inspect(flockfit, path, "data.range=A:B")[2]


def test_matlab_variables_stand_side_by_side(flockfit):
    x = np.array([[1, 9], [5, 3], [3, 0]])
    path = matlab(flockfit, {"y": np.array([[1, np.nan, 2]]), "X": x.astype(np.int16), "count": 3})
    assert means(inspect(flockfit, path)[1]) == {"X_1": 3, "X_2": 4, "y": 1.5}

    path = matlab(flockfit, {"P": x.T, "T": x[:, 0], "set": {"inputs": x}, "title": "text"})
    assert "P (2 x 3)" in flockfit.refusal("inspect", path)
    assert means(inspect(flockfit, path, 'data.variables=["P", "T"]')[1]) == {"P_1": 3, "P_2": 4, "T": 3}
    assert list(inspect(flockfit, path, "data.variables=set.inputs")[1]) == ["set.inputs_1", "set.inputs_2"]
    assert inspect(flockfit, path, "data.variables=P", "data.transpose=true")[0] == 3
    assert "no real matrix" in flockfit.refusal("inspect", path, "--set", "data.variables=title")


def test_matlab_cell_arrays_and_version_4(flockfit):
    raw = np.array([["地点", "y"], ["a", 1.0], ["b", 2.0]], dtype=object)
    assert means(inspect(flockfit, matlab(flockfit, {"raw": raw}))[1]) == {"地点": None, "y": 1.5}
    assert means(inspect(flockfit, matlab(flockfit, {"v": np.array([1.0, 4.0])}, format="4"))[1]) == {"v": 2.5}


@pytest.mark.parametrize("keys", [
    {"variables": ["trnX", "trnY"], "test_variables": ["tstX", "tstY"]},
    {"features": ["trnX"], "target": "trnY", "test_variables": ["tstX", "tstY"]}])
def test_a_model_from_matlab_variables(flockfit, keys):
    table = np.array([list(row.values()) for row in flockfit.friedman(50)])
    parts = {"trnX": table[:40, :5], "trnY": table[:40, 5:], "tstX": table[40:, :5], "tstY": table[40:, 5:]}
    run = flockfit.run(flockfit.pipeline(data={"path": matlab(flockfit, parts), **keys}, search={"evaluations": 20}))
    data = run.json()["data"]
    assert (data["train_rows"], data["test_rows"], data["target"], len(data["features"])) == (40, 10, "trnY", 5)
    predicted = flockfit("predict", run.model, matlab(flockfit, {"new": parts["tstX"]})).stdout.split()[1:]
    tested = [float(row["predicted"]) for row in run.rows("predictions") if row["part"] == "test"]
    assert list(map(float, predicted)) == pytest.approx(tested)


def test_another_sheet_can_be_the_test_set(flockfit):
    rows = [list(row.values()) for row in flockfit.friedman(40)]
    path = workbook(flockfit, train=rows[:30], test=rows[30:])
    run = flockfit.run(flockfit.pipeline(data={"path": path, "test_sheet": "test"}, search={"evaluations": 20}))
    assert [float(row["actual"]) for row in run.rows("predictions") if row["part"] == "test"] == pytest.approx(
        [row[-1] for row in rows[30:]])


def test_a_small_file_that_unpacks_to_a_huge_one_is_refused(flockfit):
    small = workbook(flockfit, data=[["x"], [1]])
    padded = repacked(flockfit, small, lambda xml: xml.replace(b"<sheetData>", b"<sheetData>" + b" " * (40 << 20)))
    assert "times the packed size" in flockfit.refusal("inspect", padded)

    stated = zipfile.ZipFile(padded).getinfo("xl/worksheets/sheet1.xml").file_size
    padded.write_bytes(padded.read_bytes().replace(stated.to_bytes(4, "little"), (1000).to_bytes(4, "little")))
    assert "damaged" in flockfit.refusal("inspect", padded)

    entities = repacked(flockfit, small, lambda xml: b'<!DOCTYPE a [<!ENTITY b "c">]>' + xml[xml.index(b"<worksheet"):])
    assert "document type" in flockfit.refusal("inspect", entities)
    assert "packed size" in flockfit.refusal("inspect", matlab(flockfit, {"x": np.zeros((40 << 20, 1), np.uint8)}))


def test_damaged_files_are_refused(flockfit):
    book = xlwt.Workbook()
    book.add_sheet("s").write(0, 0, 1)
    book.save(flockfit.folder / "old.xls")
    noise = np.random.default_rng(0).random((50, 3))
    for path in workbook(flockfit, data=[[1]]), flockfit.folder / "old.xls", matlab(flockfit, {"x": noise}):
        path.write_bytes(path.read_bytes()[:600])
        assert "damaged" in flockfit.refusal("inspect", path)


def test_a_wrong_byte_in_a_matlab_file_is_noticed(flockfit):
    path = matlab(flockfit, {"x": np.random.default_rng(0).random((50, 3))})
    content = bytearray(path.read_bytes())
    content[700] ^= 1
    path.write_bytes(content)
    assert "damaged" in flockfit.refusal("inspect", path)


def test_inspect_shows_each_column(flockfit):
    shown = flockfit("inspect", "-", input="day,site,load\n2020-03-04,b,1\n2020-03-05,a,\n2020-03-06,a,4\n").stdout
    assert "3 rows, 3 columns" in shown
    assert all(text in shown for text in ("2020-03-04 to 2020-03-06", "a, b", "1 to 4, mean 2.5"))
