"""Whole pipelines."""
import os
from collections.abc import Mapping
from typing import Any, TypeAlias

from ._calls import Settings, setting_lines, thread_count, warn
from ._native import core
from ._reports import Report

Path: TypeAlias = str | os.PathLike[str]


def _study(command: str, pipeline: Path | Settings, settings: Settings | None, out: Path | None, force: bool,
           resume: bool, n_jobs: int | None) -> Any:
    if isinstance(pipeline, Mapping):
        file, lines = None, setting_lines(pipeline, settings)
    else:
        file, lines = os.fspath(pipeline), setting_lines(settings)
    if resume and out is None:
        raise ValueError("resume needs out, the folder of the study to carry on")
    natives, notes, warnings = core.study(command, file, lines, None if out is None else os.fspath(out), force, resume,
                                          thread_count(n_jobs))
    warn(warnings)
    reports = [Report(native, native.names(), notes) for native in natives]
    return reports[0] if len(reports) == 1 else reports


def run(pipeline: Path | Settings, settings: Settings | None = None, *, out: Path | None = None, force: bool = False,
        resume: bool = False, n_jobs: int | None = None) -> Report | Any:
    """Does what `flockfit run` does, with a pipeline file or a dict of the same keys. `settings` override those.

    It returns a `Report`, or for several targets a list of them. Nothing is written unless `out` names a folder.
    """
    return _study("run", pipeline, settings, out, force, resume, n_jobs)


def compare(pipeline: Path | Settings, settings: Settings | None = None, *, out: Path | None = None,
            force: bool = False, resume: bool = False, n_jobs: int | None = None) -> Report | Any:
    """Does what `flockfit compare` does. The arguments and the result are those of `run`."""
    return _study("compare", pipeline, settings, out, force, resume, n_jobs)
