"""Writes workbooks and MATLAB files for the tests and the fuzzers, byte by byte where no library makes the case."""
import struct
import zlib

import h5py
import numpy as np
import scipy.io
import xlsxwriter
import xlwt
from xlwt.CompoundDoc import XlsDoc

ERRORS = {"#DIV/0!": 0x07, "#N/A": 0x2A}


def cells_of(rows):
    """A cell is a value, or a value and its number format."""
    for row, values in enumerate(rows):
        for column, cell in enumerate(values):
            if cell is not None:
                yield (row, column, *(cell if isinstance(cell, tuple) else (cell, "General")))


def write_xlsx(path, rows, merged=(), hidden_rows=(), hidden_columns=(), from_1904=False):
    """Merges are (top, left, bottom, right), from 0. A hidden sheet of numbers comes first."""
    with xlsxwriter.Workbook(path, {"date_1904": from_1904}) as book:
        scratch, sheet = book.add_worksheet("scratch"), book.add_worksheet("数据")
        sheet.activate()
        scratch.hide()
        scratch.write_column(0, 0, range(9))
        for merge in merged:
            sheet.merge_range(*merge, None)
        for row, column, value, code in cells_of(rows):
            if value in ERRORS:
                sheet.write_formula(row, column, "=NA()", None, value)
            else:
                sheet.write(row, column, value, book.add_format({"num_format": code}))
        for row in hidden_rows:
            sheet.set_row(row, options={"hidden": True})
        for column in hidden_columns:
            sheet.set_column(column, column, options={"hidden": True})
    return path


def write_xls(path, rows, merged=(), hidden_rows=(), hidden_columns=(), from_1904=False):
    """The twin of write_xlsx."""
    book = xlwt.Workbook()
    book.dates_1904 = from_1904
    scratch, sheet = book.add_sheet("scratch"), book.add_sheet("数据", cell_overwrite_ok=True)
    scratch.visibility = 1
    for row in range(9):
        scratch.write(row, 0, row)
    for top, left, bottom, right in merged:
        sheet.merge(top, bottom, left, right)
    for row, column, value, code in cells_of(rows):
        style = xlwt.XFStyle()
        style.num_format_str = code
        if value in ERRORS:
            sheet.row(row).set_cell_error(column, ERRORS[value])
        else:
            sheet.write(row, column, xlwt.Formula(value[1:]) if str(value).startswith("=") else value, style)
    for line in *map(sheet.row, hidden_rows), *map(sheet.col, hidden_columns):
        line.hidden = True
    book.save(path)
    return path


def record(kind, layout="", *fields, tail=b""):
    body = struct.pack("<" + layout, *fields) + tail
    return struct.pack("<HH", kind, len(body)) + body


def substream(kind, records, version=0x600):
    return record(0x809, "HH12x", version, kind) + records + record(0x0A)


def number(row, column, value, style=0):
    return record(0x203, "HHHd", row, column, style, value)


def label(row, column, text):
    return record(0x204, "HHHHB", row, column, 0, len(text), 1, tail=text.encode("utf-16le"))


def formula(row, column, result, flags=0):
    """The result is a number, or its type and value."""
    saved = struct.pack("<BxBxxxH", *result, 0xFFFF) if isinstance(result, tuple) else struct.pack("<d", result)
    return record(0x06, "HHH8sH6x", row, column, 0, saved, flags)


def biff(cells, shared=b"", version=0x600):
    """The records of a workbook with one sheet."""
    name = b"\1\0S" if version == 0x600 else b"\1S"

    def head(offset):
        return substream(5, shared + record(0x85, "IH", offset, 0, tail=name), version)

    return head(len(head(0))) + substream(0x10, cells, version)


def biff5(name, code_page, encoding):
    """A column of two dates under a name in rich text."""
    shared = record(0x42, "H", code_page) + record(0x41E, "HB", 164, 6, tail=b"d-m-yy") + record(0xE0, "HH12x", 0, 164)
    text = name.encode(encoding)
    cells = record(0xD6, "4H", 0, 0, 0, len(text), tail=text + b"\1\0\0") + number(1, 0, 43894) + number(2, 0, 43895)
    return biff(cells, shared, 0x500)


def write_compound(path, stream, name="Workbook"):
    XlsDoc().save(path, stream)
    old, new = (each.encode("utf-16le").ljust(64, b"\0") + struct.pack("<H", 2 * len(each) + 2)
                for each in ("Workbook", name))
    path.write_bytes(path.read_bytes().replace(old, new))
    return path


# The shared strings "", "café温𠀀", "rich", "late" and "y". They are cut where one byte a character becomes two, within
# a surrogate pair, within formatting runs, before a string's first character, and between strings.
CONTINUED_STRINGS = (record(0xFC, "IIHBHB", 5, 5, 0, 0, 7, 0, tail="café".encode("latin-1"))
                     + record(0x3C, "BHH", 1, ord("温"), 0xD840)
                     + record(0x3C, "BHHBHI", 1, 0xDC00, 4, 12, 2, 3, tail=b"rich" + bytes(5))
                     + record(0x3C, "6xHB", 4, 1)
                     + record(0x3C, "B", 0, tail=b"late")
                     + record(0x3C, "HB", 1, 0, tail=b"y"))

# Under those names: [-3, 1.5, 0.07, 0.015], [10, 1, "#DIV/0!", "2.5"] and [8, "", 0, 4], out of order.
EVERY_RECORD = (b"".join(record(0xFD, "HHHI", 0, column, 0, column + 1) for column in range(4))
                + formula(2, 0, 10) + record(0x4BC, "10x") + formula(2, 1, (1, 1)) + formula(2, 2, (2, 7))
                + formula(2, 3, (0, 0)) + record(0x4BC, "10x") + record(0x207, "HB", 3, 0, tail=b"2.")
                + record(0x3C, "B", 0, tail=b"5")
                + record(0xBD, "HHHiHiHiHiH", 1, 0, 0, -3 << 2 | 2, 0, 0x3FF80000, 0, 7 << 2 | 3, 0, 0x3FF80001, 3)
                + substream(0x20, number(1, 0, 99))
                + number(3, 0, 99) + record(0x27E, "HHHi", 3, 0, 0, 8 << 2 | 2) + formula(3, 1, (3, 0))
                + record(0x205, "HHHBB", 3, 2, 0, 0, 0) + label(3, 3, "4"))


def cells(rows):
    return np.array(rows, dtype=object)


def write_mat(path, variables, version="7"):
    if version != "7.3":
        with open(path, "wb") as file:
            scipy.io.savemat(file, variables, format=min(version, "5"), do_compression=version == "7")
        return path
    with h5py.File(path, "w", userblock_size=512) as file:
        for name, value in variables.items():
            write_hdf5_variable(file, name, value)
    with open(path, "r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(116) + bytes(8) + b"\0\2IM")
    return path


def write_hdf5_variable(group, name, value):
    """A dictionary is a structure, and a tuple is an array and its class."""
    if isinstance(value, dict):
        node, kind = group.create_group(name), "struct"
        for field, inner in value.items():
            write_hdf5_variable(node, field, inner)
    else:
        array, kind = value if isinstance(value, tuple) else (value, "double")
        node = group.create_dataset(name, data=np.transpose(array))
    node.attrs["MATLAB_class"] = np.bytes_(kind)


def add_object(path, name, kind, compressed=False):
    """Puts an object, as MATLAB saves a table or a datetime, before the variables of a version 5 file.

    The name "s.t" makes it the first field of a structure, before the vector s.v.
    """
    def element(code, body):
        if 0 < len(body) <= 4:
            return struct.pack("<HH4s", code, len(body), body)
        return struct.pack("<II", code, len(body)) + body + bytes(-len(body) % 8)

    def array(code, rest):
        return element(14, element(6, struct.pack("<II", code, 0)) + rest)

    def column(code, rows, title, rest):
        return array(code, element(5, struct.pack("<ii", rows, 1)) + element(1, title.encode()) + rest)

    owner, _, field = name.partition(".")
    strings = b"".join(element(1, text.encode()) for text in ("" if field else name, "MCOS", kind))
    variable = array(17, strings + column(13, 6, "", element(6, bytes(24))))
    if field:
        names = element(5, struct.pack("<i", 8)) + element(1, struct.pack("8s8s", field.encode(), b"v"))
        variable = column(2, 1, owner, names + variable + column(6, 2, "", element(9, struct.pack("<2d", 5, 7))))
    if compressed:
        packed = zlib.compress(variable)
        variable = struct.pack("<II", 15, len(packed)) + packed
    content = path.read_bytes()
    path.write_bytes(content[:128] + variable + content[128:])
    return path
