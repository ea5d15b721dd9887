"""The plugin commands, the installed SDK and the tutorial."""
import os
import re
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import plugin_pages
import pytest

FAULTS = [
    ("optimizer", "bounds", "bounds", "whose bounds are"),
    ("optimizer", "nan", "bounds", "NaN"),
    ("optimizer", "idle", "budget", "without proposing any point"),
    ("optimizer", "endless-generation", "budget", "generations are not over"),
    ("optimizer", "own-random", "determinism", "two different searches"),
    ("optimizer", "static-state", "determinism", "when another runs"),
    ("optimizer", "failed-scores", "failures", "NaN"),
    ("optimizer", "one-dimension", "dimensions", "that many dimensions"),
    ("optimizer", "many-dimensions", "dimensions", "that many dimensions"),
    ("optimizer", "blind", "beats-random", "and should on 13"),
    ("optimizer", "crash", "bounds", "crashed: Killed, in a search with dimensions = 4, objectives = 1, eval"),
    ("optimizer", "exit", "bounds", "ended the process"),
    ("kernel", "nan", "symmetry", "NaN"),
    ("kernel", "asymmetric", "symmetry", "is not K"),
    ("kernel", "indefinite", "semidefinite", "negative eigenvalue"),
    ("kernel", "ignores-stride", "tiles", "differs from the whole"),
    ("kernel", "spills", "tiles", "spills over"),
    ("kernel", "static-state", "threads", "disturb each other"),
    ("kernel", "distances", "shortcuts", "from distances"),
    ("kernel", "gradient", "gradient", "by width .* is 1.01 times"),
    ("kernel", "overwrites-sums", "gradient", "is 0.5 times"),
    ("encoding", "nan", "range", "NaN"),
    ("encoding", "range", "range", "whose range is"),
    ("encoding", "fraction", "range", "whole number"),
    ("encoding", "round-trip", "round-trip", "changes"),
    ("encoding", "static-state", "threads", "disturb each other"),
    ("encoding", "gradient", "gradient", "is -1 times"),
    ("problem", "box", "values", "runs from 1 to -1"),
    ("problem", "nan", "values", "NaN or infinity at all"),
    ("problem", "drifts", "determinism", "changes with time"),
    ("problem", "static-state", "threads", "disturb each other"),
    ("problem", "gradient", "gradient", "coordinate 2 is 0.5 times"),
]


def check(flockfit, name, *options, fault="", status=0):
    # Under ThreadSanitizer, the faults' deliberate races are for the check to find.
    environment = {**os.environ, "FLOCKFIT_TEST_FAULT": fault, "TSAN_OPTIONS": "report_bugs=0"} if fault else None
    library = flockfit.build / f"test-plugins/{name}.so"
    return flockfit("plugin", "check", library, *options, status=status, env=environment)


def shell(script, folder, **variables):
    done = subprocess.run(["sh", "-ec", script], cwd=folder, env={**os.environ, **variables}, capture_output=True,
                          encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_every_shipped_plugin_passes_its_checks(flockfit):
    names = [library.stem for library in (flockfit.build / "lib/flockfit/plugins").glob("*.so")]
    # Under a sanitizer, the Gaussian process of bayes needs more than the usual 30 seconds.
    with ThreadPoolExecutor(2) as pool:
        checked = pool.map(lambda name: flockfit("plugin", "check", name, "--seconds", 600, status=None), names)
        reports = dict(zip(names, checked))
    assert [done.stdout for done in reports.values() if done.returncode != 0] == []
    assert "favours the origin" in reports["gwo"].stdout and "favours the origin" not in reports["pso"].stdout


@pytest.mark.parametrize("source", ["v1", "template"])
@pytest.mark.parametrize("kind", ["optimizer", "kernel", "encoding", "problem"])
def test_templates_and_plugins_of_the_first_abi_pass(flockfit, source, kind):
    assert check(flockfit, f"{source}-{kind}").stdout.startswith(f"{kind} {source}-{kind}")


@pytest.mark.parametrize("kind, fault, failed, cause", FAULTS)
def test_a_broken_plugin_fails_the_check_for_its_fault(flockfit, kind, fault, failed, cause):
    report = check(flockfit, f"v1-{kind}", fault=fault, status=1).stdout
    assert re.search(f"FAILED +{failed} .*{cause}", report), report


def test_a_hang_is_a_finding(flockfit):
    done = check(flockfit, "v1-optimizer", "--seconds", 1, fault="hang", status=1)
    assert "it hangs" in done.stdout + done.stderr


def test_a_bias_is_reported_and_printing_is_harmless(flockfit):
    assert "favours the origin" in check(flockfit, "v1-optimizer", fault="origin").stdout
    assert "all is well" not in check(flockfit, "v1-optimizer", fault="chatty").stdout


def test_what_is_no_plugin_is_refused(flockfit):
    assert "ABI version 99" in check(flockfit, "v1-optimizer", fault="other-abi", status=2).stderr
    assert "cannot be loaded: it crashed" in check(flockfit, "v1-optimizer", fault="crash-on-load", status=1).stderr
    assert "absent.so" in flockfit.refusal("plugin", "check", "absent.so")
    assert "'gwo'" in flockfit.refusal("plugin", "check", "gwoo")
    listing = flockfit("plugin", "list", "--plugin-dir", flockfit.build / "test-plugins")
    assert "no-entry.so" in listing.stderr and "v1-kernel" in listing.stdout


def test_templates_work_together_in_a_run(flockfit):
    search = {"optimizer": "template-optimizer", "kernel": "template-kernel", "encodings": ["template-encoding"],
              "evaluations": 60}
    file = flockfit.pipeline(flockfit.friedman(80), search=search)
    assert flockfit.run(file, "--plugin-dir", flockfit.build / "test-plugins").json()["test"]["r2"] > 0.6


def test_shown_options_can_be_pasted_into_a_pipeline(flockfit):
    shown = flockfit("plugin", "show", "boa").stdout
    assert "Arora and Singh" in shown and 'variant = "balanced"' in shown
    table = shown[shown.index("[optimizer.boa]"):]
    file = flockfit.file(f'{table}[problem]\nname = "sphere"\n[search]\noptimizer = "boa"', ".toml")
    assert flockfit.run(file).json()["evaluations"] > 0


def test_the_reference_is_current(flockfit):
    pages = plugin_pages.pages_of(flockfit("plugin", "list", "--markdown").stdout)
    assert [page.stem for page in pages] == ["optimizers", "kernels", "encodings", "problems"]
    for page, text in pages.items():
        assert page.read_text(encoding="utf-8") == text, plugin_pages.__doc__


def test_new_keeps_existing_work_and_refuses_bad_names(flockfit):
    flockfit("plugin", "new", "optimizer", "mine")
    source = flockfit.folder / "mine/plugin.cpp"
    assert len(source.read_text().splitlines()) <= 60
    source.write_text("my work")
    assert "--force" in flockfit.refusal("plugin", "new", "kernel", "mine")
    assert source.read_text() == "my work"
    assert "'optimizer'" in flockfit.refusal("plugin", "new", "optimiser", "other")
    assert "'pareto'" in flockfit.refusal("plugin", "new", "paret", "other")
    assert "letters" in flockfit.refusal("plugin", "new", "kernel", "../other")
    assert "already" in flockfit.refusal("plugin", "new", "optimizer", "gwo")


def test_the_pareto_template_may_trust_its_objectives(flockfit):
    flockfit("plugin", "new", "pareto", "mine")
    source = flockfit.folder / "mine/plugin.cpp"
    trusting = """if (parents[0].objectives.size() != search.objectives()) std::abort();
                  if (std::getenv("NEEDS_TWO") != nullptr && search.objectives() < 2) std::abort();"""
    source.write_text(source.read_text().replace("Population trials", trusting + "Population trials"))
    shell(f"cmake -S mine -B mine/build -DCMAKE_PREFIX_PATH='{flockfit.build}' && cmake --build mine/build",
          flockfit.folder)
    flockfit("plugin", "check", "mine/build/mine.so")
    report = flockfit("plugin", "check", "mine/build/mine.so", status=1, env={**os.environ, "NEEDS_TWO": "1"}).stdout
    assert re.search("bounds .*crashed.*objectives = 1.*gets problems with one objective too", report), report
    front = flockfit.run(flockfit.folder / "mine/run.toml", "--plugin-dir", "mine/build").rows("front")
    assert len(front) > 40 and all(float(row["f2"]) < 1.1 - float(row["f1"]) ** 0.5 for row in front)


def test_bench_ranks_alike_on_any_number_of_threads(flockfit):
    arguments = "plugin bench random cmaes de+lbfgs --dimensions 3 --evaluations 300 --repeats 3".split()
    table = flockfit(*arguments, "--threads", 1).stdout
    assert table == flockfit(*arguments, "--threads", 3).stdout
    lines = table.splitlines()
    ranks = next(line for line in lines if line.startswith("  mean rank")).split()[2:]
    assert ranks[0] == max(ranks) and "Friedman" in table and "11 problems" in table
    assert not (flockfit.folder / "flockfit-runs").exists()
    flockfit(*arguments, "--out", "kept")
    assert flockfit.run(flockfit.folder / "kept/pipeline.toml", command="compare").stdout.startswith(table)
    assert "--force" in flockfit.refusal(*arguments, "--out", "kept")
    for option in ("--force", "--resume"):
        assert flockfit(*arguments, "--out", "kept", option).stdout.startswith(table)
    assert "--dimensions is 1" in flockfit.refusal("plugin", "bench", "de", "--dimensions", 1)


def test_a_moved_sdk_builds_the_c_example(flockfit):
    shell(f"cmake --install '{flockfit.build}/sdk' --prefix installed", flockfit.folder)
    moved = shutil.move(flockfit.folder / "installed", flockfit.folder / "moved")
    shutil.copytree(flockfit.project / "examples/c-plugin", flockfit.folder / "c")
    shell(f"""cmake -S c -B c/build -DCMAKE_PREFIX_PATH='{moved}'
              cmake --build c/build
              cc -std=c99 -pedantic -Wall -Werror -shared c/*.c -o one-plus-lambda.so \
                  $(pkg-config --cflags --libs flockfit)""",
          flockfit.folder, PKG_CONFIG_PATH=f"{moved}/lib/pkgconfig")
    for library in ("c/build/one-plus-lambda.so", "one-plus-lambda.so"):
        flockfit("plugin", "check", library)


def test_the_tutorial_works_as_written(flockfit):
    """Runs its commands, and saves each block of code under the name in its first line."""
    page = (flockfit.project / "docs/writing-plugins.md").read_text(encoding="utf-8")
    (flockfit.folder / "examples").symlink_to(flockfit.project / "examples")
    printed = ""
    for language, block in re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL):
        if language == "sh":
            printed += shell(block, flockfit.folder, PATH=f"{flockfit.program.parent}:{os.environ['PATH']}")
        elif language == "cpp":
            (flockfit.folder / block.split()[1]).write_text(block)
    assert "7 of 7 checks passed" in printed and "favours the origin" in printed
    assert len(flockfit.results(flockfit.folder / "tlbo/on-reactor").json("comparison")["pairs"]) == 3


@pytest.mark.parametrize("kernel", ["v1-kernel", "mixed"])
def test_a_crash_in_a_run_names_the_plugin(flockfit, kernel):
    file = flockfit.pipeline(flockfit.friedman(30), search={"kernel": kernel, "evaluations": 20},
                             **{"kernel.mixed": {"parts": ["linear", "v1-kernel"]}})
    done = flockfit("run", file, "--plugin-dir", flockfit.build / "test-plugins", status=-signal.SIGABRT,
                    env={**os.environ, "FLOCKFIT_TEST_FAULT": "abort"})
    assert done.stderr.count("crashed in") == 1 and re.search(r"'v1-kernel' from \S+/v1-kernel.so", done.stderr)
