"""The manual and the examples say what the program does."""
import os
import re
import shutil
import subprocess

import pytest
from conftest import PROGRAM, PROJECT

PAGES = [*PROJECT.glob("README*.md"), *(PROJECT / "docs").rglob("*.md")]
# The tutorial has a test of its own, and benchmarks are no tests.
NOT_RUN = {"writing-plugins.md", "performance.md"}


def text_of(page):
    return page.read_text(encoding="utf-8")


def commands_of(page):
    return "".join(re.findall(r"^```sh\n(.*?)^```", text_of(page), re.MULTILINE | re.DOTALL))


def anchors_of(page):
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-")
            for title in re.findall(r"^#+ (.*)", text_of(page), re.MULTILINE)}


@pytest.mark.optimized
@pytest.mark.parametrize("page", [page for page in sorted(PAGES) if page.name not in NOT_RUN and commands_of(page)],
                         ids=lambda page: str(page.relative_to(PROJECT)))
def test_every_command_shown_runs(tmp_path, page):
    shutil.copytree(PROJECT / "examples", tmp_path / "examples")
    done = subprocess.run(["sh", "-e"], input=commands_of(page), cwd=tmp_path, capture_output=True, encoding="utf-8",
                          env={**os.environ, "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"})
    assert done.returncode == 0, done.stderr


@pytest.mark.optimized
@pytest.mark.parametrize("name", ["gwo", "pso", "boa", "aoa", "hybrid", "mixed", "islands"])
def test_an_example_finds_a_good_model(flockfit, name):
    result = flockfit.run(PROJECT / "examples" / f"{name}.toml").json()
    assert result["test"]["r2"] > 0.98


def test_every_link_leads_somewhere():
    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page)):
            target = page.parent / file if file else page
            assert target.exists() and (not anchor or anchor in anchors_of(target)), f"{page}: {file}#{anchor}"


def test_every_pipeline_key_is_listed():
    keys = {key for header in (PROJECT / "framework").rglob("*.hpp")
            for key in re.findall(r'keys\("(\w+)"', text_of(header))}
    listed = set(re.findall(r"`(\w+)`", text_of(PROJECT / "docs/pipelines.md")))
    assert len(keys) > 50 and keys - listed == set()


def test_every_command_and_option_is_listed(flockfit):
    page, man = text_of(PROJECT / "docs/commands.md"), text_of(flockfit.build / "share/man/man1/flockfit.1")
    commands = re.findall(r"^  flockfit ([a-z]+(?: [a-z]+)?)", flockfit("--help").stdout, re.MULTILINE)
    assert len(commands) > 10
    for command in commands:
        assert f"`{command}" in page and f".SS flockfit {command}" in man
        for option in re.findall(r"^  (--[a-z-]+)", flockfit(*command.split(), "--help").stdout, re.MULTILINE):
            assert f"`{option}" in page, f"{command} {option}"


@pytest.mark.parametrize("line, offered", [("flockfit pre", "predict"), ("flockfit plugin ch", "check"),
                                           ("flockfit run x.toml --res", "--resume"), ("flockfit run ", "")])
def test_bash_completes_commands_and_options(flockfit, line, offered):
    words = line.split(" ")
    script = (f"source {flockfit.build}/share/bash-completion/completions/flockfit; "
              f"COMP_WORDS=({' '.join(map(repr, words))}); COMP_CWORD={len(words) - 1}; "
              "_flockfit; echo ${COMPREPLY[*]}")
    assert subprocess.check_output(["bash", "-c", script], text=True).strip() == offered
