"""Decides how a run's next try begins: from the audit of an earlier one or, if that is lost, from nothing."""

from pathlib import Path
from typing import NamedTuple

from bench.runs.rundir import AUDIT
from bench.runs.target import CONTENT_DIR
from bench.sweep.index import Run
from bench.sweep.job import Files, read_files


class Beginning(NamedTuple):
    restarts: int
    files: Files
    """What the run directory starts with. With an audit in it, the run is resumed."""


def beginning(sweep_dir: Path, failures: list[Run]) -> Beginning:
    """What a run's next try starts from.

    `failures` are the run's own, oldest first. An older audit never stands in for a lost one.
    """
    restarts = max((run.restarts for run in failures), default=0)
    since = [run for run in failures if run.restarts == restarts]
    if any(run.failure and run.failure.kind == "lost" for run in since):
        return Beginning(restarts + 1, {})
    if not (audited := [run for run in since if run.audited_tick]):
        return Beginning(restarts, {})
    left = read_files(sweep_dir / audited[-1].dir)
    if not left.get(AUDIT):
        return Beginning(restarts + 1, {})
    needed = (name for name in left if name == AUDIT or name.startswith(f"{CONTENT_DIR}/"))
    return Beginning(restarts, {name: left[name] for name in needed})
