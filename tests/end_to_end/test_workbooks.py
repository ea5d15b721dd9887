"""What the formats of workbooks and MATLAB files can hold besides plain numbers."""
import random
import zipfile

import numpy as np
import pytest
import scipy.sparse
import xlsxwriter

import binary_files as made
from test_tables import inspect, means

MARCH_4 = 43894


def twins(flockfit, rows, *settings, **marks):
    """What `inspect` says of these cells, which must be the same in both formats."""
    old, new = (inspect(flockfit, write(flockfit.folder / "book", rows, **marks), *settings)
                for write in (made.write_xls, made.write_xlsx))
    assert old == new
    return new


def column_of(flockfit, values, code, **marks):
    return twins(flockfit, [["a", "y"], *([(value, code), row] for row, value in enumerate(values))], **marks)[1]["a"]


def span(column):
    return column["type"], column["min"], column["max"]


def edited(path, *replacements, rename=lambda name: name):
    with zipfile.ZipFile(path) as old:
        parts = {name: old.read(name).decode() for name in old.namelist()}
    for before, after in replacements:
        assert any(before in text for text in parts.values())
        parts = {name: text.replace(before, after) for name, text in parts.items()}
    with zipfile.ZipFile(path, "w") as new:
        for name, text in parts.items():
            new.writestr(rename(name), text)
    return path


def xls(flockfit, stream, name="Workbook"):
    return made.write_compound(flockfit.fresh(".xls"), stream, name)


@pytest.mark.parametrize("code", ['0.0" mmHg"', r"0.0\ \m\/\s", '"day "0', "[Magenta]0.0", 'General" h"', "0.00E+00",
                                  "[h]:mm:ss", "[HH]:MM", "[mm]:ss", "[$-409][ss]", "h:mm", "mm:ss.0", "h:mm AM/PM"])
def test_units_and_durations_are_numbers(flockfit, code):
    assert span(column_of(flockfit, [0.25, 0.5, 1, 2.75], code)) == ("number", 0.25, 2.75)


@pytest.mark.parametrize("code", ["M/D/YY", 'yyyy"年"m"月"d"日"', "[$-804]aaaa", "[$-F800]dddd", "mmm", "h:mm", "d h:00"])
def test_dates_in_any_format(flockfit, code):
    assert span(column_of(flockfit, [MARCH_4, MARCH_4 + 1], code)) == ("time", "2020-03-04", "2020-03-05")


def test_times_of_day_stay_times_up_to_midnight(flockfit):
    assert span(column_of(flockfit, [0.25, 0.75], "h:mm")) == ("time", "06:00:00", "18:00:00")
    column = column_of(flockfit, [0.25, 0.75, 1], "h:mm")
    assert (column["type"], column["missing"]) == ("time", 0) and column["min"].endswith("06:00:00")


def test_new_durations_may_all_be_shorter_than_a_day(flockfit):
    rows = [["took", "y"], *([(hours / 24, "h:mm"), 2 * hours] for hours in range(1, 41))]
    model = flockfit.run(made.write_xls(flockfit.fresh(".xls"), rows), command="fit").model
    predicted = flockfit("predict", model, made.write_xlsx(flockfit.fresh(".xlsx"), [rows[0], *rows[6:10]])).stdout
    assert [float(line.split(",")[0]) for line in predicted.split()[1:]] == pytest.approx([12, 14, 16, 18], abs=0.5)


@pytest.mark.parametrize("built_in", [14, 22, 27, 31, 57, 58, 81])
def test_built_in_date_formats_need_no_definition(flockfit, built_in):
    style = made.record(0xE0, "HH16x", 0, built_in)
    path = xls(flockfit, made.biff(made.label(0, 0, "a") + made.number(1, 0, MARCH_4), style))
    assert inspect(flockfit, path)[1]["a"]["min"] == "2020-03-04"


def test_dates_from_1904(flockfit):
    assert column_of(flockfit, [MARCH_4 - 1462] * 2, "d/m/yy", from_1904=True)["min"] == "2020-03-04"
    path = made.write_xlsx(flockfit.fresh(".xlsx"), [["a"], [(MARCH_4 - 1462, "d/m/yy")]], from_1904=True)
    extension = '<extLst><ext xmlns:x15="x"><x15:workbookPr chartTrackingRefBase="1"/></ext></extLst></workbook>'
    assert inspect(flockfit, edited(path, ("</workbook>", extension)))[1]["a"]["min"] == "2020-03-04"


@pytest.mark.parametrize("text, code, expected", [
    ("2020-03-04T06:29:59.99999979045242400", "d/m/yy h:mm", "2020-03-04 06:30:00"),
    ("1850-03-04", "General", "1850-03-04"),
    ("06:29:59.99999979045242400", "h:mm", "06:30:00"),
    ("1899-12-30T06:30:00Z", "h:mm", "06:30:00"),
    ("1900-01-01T12:00:00", "[h]:mm", 1.5),
    ("PT36H", "[h]:mm", 1.5)])
def test_times_in_a_strict_workbook(flockfit, text, code, expected):
    path = made.write_xlsx(flockfit.fresh(".xlsx"), [["a"], [(123, code)]])
    assert inspect(flockfit, edited(path, ("><v>123<", f' t="d"><v>{text}<')))[1]["a"]["min"] == expected


def test_errors_are_no_numbers(flockfit):
    _, columns, notes = twins(flockfit, [["a", "y"], [4, 1], ["#N/A", 5], ["#DIV/0!", 2], [True, 7], [7, 3]])
    assert (columns["a"]["missing"], columns["a"]["mean"]) == (2, 4) and "'#DIV/0!' in row 4" in notes


def test_formulas_that_were_never_calculated_are_missing(flockfit):
    _, columns, notes = twins(flockfit, [["a", "b", "y"], [0, "=A2", 1], [2, "=A3", "=A3"], [4, "=A4", 0]])
    assert [column["missing"] for column in columns.values()] == [0, 3, 1]
    assert "4 formulas, starting in B2" in notes


def test_a_saved_zero_is_real_beside_other_results(flockfit):
    with xlsxwriter.Workbook(path := flockfit.fresh(".xlsx")) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["real", "unknown"])
        sheet.write_array_formula("B2:B3", "{=A2:A3}")
        for row in 1, 2:
            sheet.write_formula(row, 0, "=1", None, 4 * row - 4)
    cells = [made.label(0, 0, "real"), made.label(0, 1, "unknown"),
             *(made.formula(*cell, flags=2) for cell in [(1, 0, 0), (1, 1, 0), (2, 0, 4), (2, 1, 0)])]
    for book in path, xls(flockfit, made.biff(b"".join(cells))):
        assert means(inspect(flockfit, book)[1]) == {"real": 2, "unknown": None}
    assert means(inspect(flockfit, edited(path, (' fullCalcOnLoad="1"', "")))[1]) == {"real": 2, "unknown": 0}


def test_merged_data_repeats_but_titles_and_groups_do_not(flockfit):
    rows = [["Trial 7"], ["site", "heat", "flow"], [None, None, "in", "out"],
            ["north", 100, 1, 2], [None, None, 3], ["south", 200, 5, 9], [None, 400, 2, 6], ["Total", None, 11, 20]]
    merged = [(0, 0, 0, 3), (1, 0, 2, 0), (1, 1, 2, 1), (1, 2, 1, 3), (3, 0, 4, 0), (3, 1, 4, 1), (4, 2, 4, 3),
              (5, 0, 6, 0), (7, 0, 7, 1)]
    count, columns, _ = twins(flockfit, rows, merged=merged)
    assert (count, means(columns)) == (4, {"site": None, "heat": 200, "in": 2.75, "out": 5})
    assert not any(column["missing"] for column in columns.values())


def test_a_merged_label_does_not_make_a_subtotal_a_sample(flockfit):
    rows = [["site", "run", "y"], ["north", 1, 4], [None, 2, 8], [None, "Average", 6], ["south", 1, 2], [None, 2, 1],
            [None, 3, 5]]
    count, columns, _ = twins(flockfit, rows, merged=[(1, 0, 3, 0), (4, 0, 6, 0)])
    assert (count, columns["y"]["mean"], columns["site"]["missing"]) == (5, 4, 0)


def test_a_name_merged_over_two_header_rows_is_one_name(flockfit):
    rows = [["x", "y", "z"], [None, None, "kg"], *([x, x * x, x % 3] for x in range(20))]
    path = made.write_xls(flockfit.fresh(".xls"), rows, merged=[(0, 0, 1, 0), (0, 1, 1, 1)])
    data = flockfit.run(path, "--target", "y", command="fit").json()["data"]
    assert (data["target"], data["features"]) == ("y", ["x", "z"])


def test_merges_that_only_enlarge_cells_add_no_rows_or_columns(flockfit):
    rows = [["x", "y"], [1, 5], [], [2, 9], []]
    count, columns, _ = twins(flockfit, rows, merged=[(0, 1, 0, 2), (1, 0, 2, 0), (1, 1, 2, 2), (3, 1, 4, 2)])
    assert (count, means(columns)) == (2, {"x": 1.5, "y": 7})


def test_hidden_cells_are_read_and_noted(flockfit):
    rows = [["a", "b", "y"], [1, 2, 3], [3, 6, 1], [8, 1, 2]]
    marks = {"hidden_rows": [2, 9], "hidden_columns": [0, 7]}
    _, columns, notes = twins(flockfit, rows, **marks)
    assert means(columns) == {"a": 4, "b": 3, "y": 2}
    assert "1 hidden row (3)" in notes and "1 hidden column (A)" in notes
    assert "hidden" not in twins(flockfit, rows, "data.range=B1:C2", **marks)[2]
    assert twins(flockfit, rows, "data.sheet=scratch")[0] == 9


@pytest.mark.parametrize("write", [made.write_xls, made.write_xlsx])
def test_a_hidden_column_is_never_guessed_to_be_the_target(flockfit, write):
    rows = [["a", "b", "price", "scratch"], *(list(row.values())[:4] for row in flockfit.friedman(30))]
    path = write(flockfit.folder / "book", rows, hidden_columns=[3])
    assert "'scratch', is hidden" in flockfit.refusal("fit", path)
    assert "'scratch', is hidden" in flockfit.refusal("fit", path, "--set", "data.range=B1:D31")
    assert flockfit.run(path, "--target", "scratch", command="fit").json()["data"]["target"] == "scratch"


def test_escapes_and_backslashes_in_an_archive(flockfit):
    path = made.write_xlsx(flockfit.fresh(".xlsx"), [["A", "B", "max_x_val_x1"], [1, 2, 3]])
    edited(path, ("<t>A<", "<t>a_x000a_b_x0020__xD840__xDC00_<"), ("<t>B<", "<t>_x005F_x0041__xD840_!<"),
           ('"worksheets/', '"worksheets\\'), rename=lambda name: name.replace("/", "\\"))
    assert list(inspect(flockfit, path)[1]) == ["a b 𠀀", "_x0041_!", "max_x_val_x1"]


def test_every_kind_of_record(flockfit):
    count, columns, notes = inspect(flockfit, xls(flockfit, made.biff(made.EVERY_RECORD, made.CONTINUED_STRINGS)))
    assert (count, means(columns)) == (3, pytest.approx({"café温𠀀": 5, "rich": 1.25, "late": 0.035, "y": 6.515 / 3}))
    assert "'#DIV/0!' in row 3" in notes and "formula" not in notes


def test_shared_strings_over_many_records(flockfit):
    names = [f"{column} " + "xé温"[column % 3] * (700 + column) for column in range(60)]
    assert list(twins(flockfit, [names, range(60), [1] * 60])[1]) == names


@pytest.mark.parametrize("name, code_page, encoding", [
    ("温度", 936, "gbk"), ("Влага", 1251, "cp1251"), ("€ café", 1252, "cp1252"), ("café", 32768, "mac_roman")])
def test_excel_95_text_is_in_its_code_page(flockfit, name, code_page, encoding):
    columns = inspect(flockfit, xls(flockfit, made.biff5(name, code_page, encoding), "Book"))[1]
    assert span(columns[name]) == ("time", "2020-03-04", "2020-03-05")


def test_a_sheet_of_bare_records(flockfit):
    cells = made.record(0x204, "4H", 0, 0, 0, 1, tail=b"a") + made.number(1, 0, 2.5)
    (path := flockfit.fresh(".xls")).write_bytes(made.record(0x809, "4H", 0, 0x10, 0, 0) + cells + made.record(0x0A))
    assert means(inspect(flockfit, path)[1]) == {"a": 2.5}
    path.write_bytes(made.record(0x409, "3H", 0, 0x10, 0) + cells + made.record(0x0A))
    assert "Excel 2, 3 or 4" in flockfit.refusal("inspect", path)


@pytest.mark.parametrize("stream, name, reason", [
    (made.biff(b"", made.record(0x2F, "6x")), "Workbook", "password"),
    (b"secret", "EncryptedPackage", "password"),
    (b"letter", "WordDocument", "another kind of Office document"),
    (made.biff5("温度", 7, "gbk"), "Book", "code page 7"),
    (made.biff(made.number(0, 0, 1))[:-4], "Workbook", "damaged"),
    (made.biff(made.record(0xFD, "HHHI", 0, 0, 0, 5)), "Workbook", "damaged"),
    (made.biff(made.formula(0, 0, (0, 0))), "Workbook", "damaged")], ids=range(7))
def test_workbooks_that_cannot_be_read_say_why(flockfit, stream, name, reason):
    assert reason in flockfit.refusal("inspect", xls(flockfit, stream, name))


@pytest.mark.parametrize("compressed", [False, True])
def test_a_matlab_object_is_named(flockfit, compressed):
    def with_object(name):
        return made.add_object(made.write_mat(flockfit.fresh(".mat"), {"y": [1.0, 2]}), name, "table", compressed)

    for name in "X", "measurements":
        assert f"'{name}' is an object of class table" in flockfit.refusal("fit", with_object(name))
        assert means(inspect(flockfit, with_object(name), "data.variables=y")[1]) == {"y": 1.5}
    assert "'s.t' is an object" in flockfit.refusal("inspect", with_object("s.t"))
    assert means(inspect(flockfit, with_object("s.t"), 'data.variables=["s.v", "y"]')[1]) == {"s.v": 6, "y": 1.5}


@pytest.mark.parametrize("value, reason", [
    (scipy.sparse.eye(3), "a sparse matrix"), (np.ones((3, 2)) * 1j, "complex"),
    (np.ones((3, 2, 2)), "an array of more than two"), (np.array(["ab", "cd", "ef"]), "a character matrix"),
    (np.zeros(3, [("volts", object)]), "a structure array")])
def test_no_matlab_variable_vanishes(flockfit, value, reason):
    path = made.write_mat(flockfit.fresh(".mat"), {"X": value, "y": [1.0, 2, 6]})
    for choice in [], ["--set", 'data.variables=["X", "y"]']:
        assert f"'X' is {reason}" in flockfit.refusal("inspect", path, *choice)
    assert means(inspect(flockfit, path, "data.variables=y")[1]) == {"y": 3}


def test_octave_text_is_named(flockfit):
    path = flockfit.file("# Created by Octave 7.3.0\n# name: y\n# type: matrix\n# rows: 2\n# columns: 1\n 1\n 2\n")
    assert "Octave's own text format" in flockfit.refusal("inspect", path)


def test_missing_marks_match_in_single_precision(flockfit):
    values = [[-999.9, 99999999], [2, 1e8], [4, 6]]
    single, double = (made.write_mat(flockfit.fresh(".mat"), {"x": np.array(values, kind)}) for kind in "fd")
    assert means(inspect(flockfit, single, "data.missing=[-999.9, 99999999]")[1]) == {"x_1": 3, "x_2": 6}
    assert inspect(flockfit, double, "data.missing=[99999999]")[1]["x_2"]["max"] == 1e8


def test_matlab_version_7_3(flockfit):
    variables = {"set": {"X": [[1.0, 2], [3, 4], [5, 9]]}, "y": (np.int16([[1], [2], [6]]), "int16")}
    path = made.write_mat(flockfit.fresh(".mat"), variables, "7.3")
    assert means(inspect(flockfit, path)[1]) == {"set.X_1": 3, "set.X_2": 5, "y": 3}
    made.write_mat(path, {**variables, "T": (np.uint32([[0xDD000000, 2, 1, 1, 1, 1]]), "table")}, "7.3")
    assert "'T' is an object" in flockfit.refusal("inspect", path)


def test_a_damaged_version_7_3_file_never_crashes(flockfit):
    path = made.write_mat(flockfit.fresh(".mat"), {"X": np.eye(3), "y": np.ones((3, 1))}, "7.3")
    whole = path.read_bytes()
    draw = random.Random(0)
    places = [at for at in range(512, len(whole)) if whole[at]]
    # The first is the size of an attribute's type, which HDF5 1.10 follows out of its buffer.
    for at in whole.index(b"MATLAB_class") - 3, *draw.sample(places, 20):
        path.write_bytes(whole[:at] + b"\xf7" + whole[at + 1:])
        done = flockfit("inspect", path, status=None)
        assert done.returncode == 0 or (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    path.write_bytes(whole[:len(whole) // 2])
    assert "damaged" in flockfit.refusal("inspect", path)


@pytest.mark.parametrize("version, nested", [("4", False), ("5", False), ("5", True)])
def test_a_matrix_with_fewer_numbers_than_it_states_is_damaged(flockfit, version, nested):
    variables = {"x": np.ones((7, 3)), "z": np.ones((9, 9))}
    path = made.write_mat(flockfit.fresh(".mat"), {"s": variables} if nested else variables, version)
    for rows in 8, 70000:
        (damaged := flockfit.fresh(".mat")).write_bytes(
            path.read_bytes().replace(np.int32([7, 3]).tobytes(), np.int32([rows, 3]).tobytes()))
        assert "damaged" in flockfit.refusal("inspect", damaged, "--set", f"data.variables={'s.x' if nested else 'x'}")
