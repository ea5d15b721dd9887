"""Cuts the plugins' own reference into a page for each kind. After a change to a plugin's description, run:

flockfit plugin list --markdown | python3 tests/end_to_end/plugin_pages.py
"""
import re
import sys
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[2] / "docs/reference"
PREFACE = ("This page is generated from the plugins' own descriptions. "
           "[Plugins](../plugins.md) explains its terms, and how to set an option.")


def pages_of(reference: str) -> dict[Path, str]:
    pages = {}
    for section in re.split(r"^## ", reference, flags=re.MULTILINE)[1:]:
        kind, entries = section.rstrip().split("\n", 1)
        entries = re.sub(r"^###", "##", entries, flags=re.MULTILINE)
        pages[FOLDER / f"{kind.lower()}.md"] = f"# {kind}\n\n{PREFACE}\n{entries}\n"
    return pages


if __name__ == "__main__":
    for page, text in pages_of(sys.stdin.read()).items():
        page.write_text(text, encoding="utf-8")
