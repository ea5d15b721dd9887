"""seeds.py FORMAT FOLDER writes the first inputs for the xls, xlsx or mat fuzzer."""
import sys
import zipfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "end_to_end"))
import binary_files as made  # noqa: E402

ROWS = [["day", "时长", "site", "y"], [(43894.5, "yyyy-mm-dd h:mm"), (1.25, "h:mm"), "a_x000D_", "=B2"],
        [(43895, "d/m/yy"), (0.5, "[hh]:mm"), None, "#N/A"], [True, (0.1, '0.0" m"'), 1e300, 7]]
MARKS = {"merged": [(1, 2, 2, 2), (3, 0, 3, 1)], "hidden_rows": [2], "hidden_columns": [1]}


def xls(folder: Path) -> None:
    made.write_xls(folder / "compound", ROWS, **MARKS)
    (folder / "biff8").write_bytes(made.biff(made.EVERY_RECORD, made.CONTINUED_STRINGS))
    (folder / "biff5").write_bytes(made.biff5("温度", 936, "gbk"))


def xlsx(folder: Path) -> None:
    path = made.write_xlsx(folder / "parts", ROWS, **MARKS)
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if not any(word in name for word in ("theme", "docProps", "["))]
        parts = b"".join(name.encode() + b"\0" + archive.read(name) + b"\0" for name in names)
    path.write_bytes(parts)
    for old, new in (b"43895", b"2020-03-04T06:29:59.9999"), (b"1.25", b"PT36H15M"):
        parts = parts.replace(b"><v>" + old, b' t="d"><v>' + new)
    (folder / "strict").write_bytes(parts.replace(b"<f>", b'<f t="array" ref="D2:D4">'))


def mat(folder: Path) -> None:
    for version in "4", "5", "7", "7.3":
        made.write_mat(folder / version, {"X": [[1.0, 2], [3, 4], [5, 7]], "y": [[1.0], [2], [4]]}, version)
    made.write_mat(folder / "nested", {"set": {"raw": made.cells([["a", "y"], ["b", 1.0]]), "z": [1j, 2]}}, "5")
    made.add_object(made.write_mat(folder / "object", {"y": [1.0, 2]}, "5"), "T", "table")


{"xls": xls, "xlsx": xlsx, "mat": mat}[sys.argv[1]](Path(sys.argv[2]))
