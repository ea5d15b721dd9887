"""Includes run one way."""
import re

LAYERS = ["base", "numerics", "host", "data", "solve", "model", "search", "pipeline", "report", "study", "cli"]


def includes(folder):
    for path in folder.rglob("*.[ch]pp"):
        for layer in re.findall(r'^#include "(\w+)/', path.read_text(encoding="utf-8"), re.MULTILINE):
            yield path, layer


def test_a_layer_includes_only_those_below_it(flockfit):
    for position, layer in enumerate(LAYERS):
        allowed = set(LAYERS[:position + 1]) - ({"model", "data"} if layer == "search" else set())
        found = list(includes(flockfit.project / "framework" / layer))
        assert found and [(path, other) for path, other in found if other not in allowed] == []


def test_plugins_see_nothing_of_the_framework(flockfit):
    for folder in ("plugins", "sdk"):
        assert [path for path, layer in includes(flockfit.project / folder) if layer in LAYERS] == []
