"""Checks that a run which says it is of a task was played on that task."""

from collections.abc import Iterator
from pathlib import Path

import msgspec

from bench.runs.audit import RunStart
from bench.support.budget import overrides


def mislabellings(start: RunStart, played: Path | None) -> Iterator[str]:
    """Where a task's label disagrees with the file that was `played`, as far as any release can tell."""
    if start.task is None:
        if start.scenario.startswith("task:"):
            yield f"the audit is of {start.scenario}, and names no task"
        return
    from bench.tasks import heading

    name, difficulty, version = msgspec.structs.astuple(start.task)
    label = heading(name, difficulty, version, start.seed or 0)
    is_named = start.scenario in (f"task:{name}", f"task:{name}:{difficulty}")
    if not is_named or start.content.mods or start.world_seed is not None:
        yield f"the audit is of {start.scenario}, and its task is {label}"
    elif played is None or not played.is_file() or not _text(played).startswith(f"// {label}\n"):
        yield f"the file that was played is not {label}"


def departures_from_task(start: RunStart, played: Path, same_rules: bool) -> Iterator[str]:
    """Where a soundly labelled run is not the task that this release makes under that label."""
    from bench.tasks import TASKS, make_task
    from bench.tasks.scene import without_terms

    assert start.task is not None
    name, difficulty, version = msgspec.structs.astuple(start.task)
    if not name.isidentifier():  # A user's class or mod, which is never loaded on an audit's word.
        return
    if name not in TASKS or difficulty not in TASKS[name].levels or TASKS[name].version != version:
        if same_rules:
            yield f"this release has no version {version} of task:{name}:{difficulty}"
        return
    task = make_task(name, difficulty, start.seed or 0)
    if start.scenario == f"task:{name}" and difficulty != (usual := make_task(name).difficulty):
        yield f"the audit is of {start.scenario}, whose level is {usual}, and its task is {task.typed}"
    # In the release that wrote audits of format 1, an objective had only its words.
    if _text(played) != (task.text if start.format > 1 else without_terms(task.text)):
        yield f"the file that was played is not the layout of task:{name}:{difficulty} for seed {start.seed}"
    if start.format > 1 and start.overrides != overrides(start.goal, start.budget, task.goal, task.budget):
        yield "the goal and budget are not those that the run was given"


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace")
