"""Includes run one way, and the library keeps to itself."""
import re
import subprocess

LIBRARY = ["base", "numerics", "host", "search", "data", "solve", "model", "tune"]
LAYERS = [*LIBRARY, "io", "library", "experiments", "report", "devtools", "cli", "python"]


def includes(folder):
    for path in folder.rglob("*.[ch]pp"):
        for layer in re.findall(r'^#include "(\w+)/', path.read_text(encoding="utf-8"), re.MULTILINE):
            yield path, layer


def test_a_layer_includes_only_those_before_it(flockfit):
    framework = flockfit.project / "framework"
    assert {path.name for path in framework.iterdir() if path.is_dir()} == set(LAYERS)
    for position, layer in enumerate(LAYERS):
        allowed = set(LAYERS[:position + 1]) - ({"search"} if layer in ("data", "solve", "model") else set())
        found = list(includes(framework / layer))
        assert found and [(path, other) for path, other in found if other not in allowed] == []


def test_plugins_see_nothing_of_the_framework(flockfit):
    for folder in ("plugins", "sdk"):
        assert [path for path, layer in includes(flockfit.project / folder) if layer in LAYERS] == []


def test_the_library_exports_its_api_alone_and_neither_prints_nor_handles_signals(flockfit):
    def symbols(which):
        listed = subprocess.check_output(["nm", "-DCj", which, flockfit.build / "lib/libflockfit.so"], text=True)
        return {line.split("@")[0] for line in listed.splitlines()}

    assert all(name.startswith("flockfit::library::") for name in symbols("--defined-only"))
    forbidden = {"signal", "sigaction", "stdout", "stderr", "std::cout", "std::cerr", "exit", "csv_parse"}
    assert symbols("--undefined-only") & forbidden == set()


def test_no_built_file_looks_for_libraries_in_the_working_directory(flockfit):
    for file in flockfit.program, *(flockfit.build / "lib").rglob("*.so"):
        for paths in re.findall(r"PATH\).*\[(.*)\]", subprocess.check_output(["readelf", "-d", file], text=True)):
            assert all(path.startswith(("/", "$ORIGIN")) for path in paths.split(":")), file


def test_only_the_program_names_its_flags_in_messages(flockfit):
    for layer in [*LIBRARY, "library"]:
        for path in (flockfit.project / "framework" / layer).rglob("*.[ch]pp"):
            assert not re.search(r'"[^"\n]*--[a-z][^"\n]*"', path.read_text(encoding="utf-8")), path
    assert "--plugin-dir" in flockfit.refusal("plugin", "bench", "absent")
