"""The seeded tasks. A name, a level and a seed give one scenario, the same on every machine.

    task = make_task("dock", "easy", seed=3)
    Path(task.file_name).write_text(task.text)

A new stock task is a module here with a subclass of `Task`, and a line in `STOCK`.
"""

import os
from collections.abc import Iterator, Mapping
from importlib import import_module

from bench.support.errors import BenchError
from bench.tasks.scene import Scene
from bench.tasks.task import DEFAULT_DIFFICULTY, DIFFICULTIES, NUMBERED, PREFIX, Task, heading

__all__ = [
    "BASICS",
    "DEFAULT_DIFFICULTY",
    "DIFFICULTIES",
    "EVALUATION_SEEDS",
    "NUMBERED",
    "PREFIX",
    "TASKS",
    "Scene",
    "Task",
    "find_task",
    "heading",
    "is_task",
    "make_task",
]

EVALUATION_SEEDS = range(50)
BASICS = ("park", "orbit", "slingshot", "dock", "duel", "escort", "prospect")
STOCK = (
    *BASICS,
    "fortune",
    "race",
    "rendezvous",
    "cripple",
    "search",
    "siege",
    "command",
)
"""The task `park` is the class `Park` in the module `park`."""


class _Stock(Mapping[str, type[Task]]):
    """The stock tasks' classes by name. Each is imported, with its pilots, only when it is asked for."""

    def __getitem__(self, name: str) -> type[Task]:
        if name not in STOCK:
            raise KeyError(name)
        kind: type[Task] = getattr(import_module(f"{__name__}.{name}"), name.title())
        return kind

    def __iter__(self) -> Iterator[str]:
        return iter(STOCK)

    def __len__(self) -> int:
        return len(STOCK)


TASKS = _Stock()


def is_task(typed: str) -> bool:
    return typed.startswith(PREFIX)


def make_task(name: str, difficulty: str | int | None = None, seed: int = 0) -> Task:
    """One level and seed of a stock task, of a user's `MODULE:CLASS`, or of the scenario at a path.

    A user's task is loaded and linted by each call. For further seeds of one, use its `at`.
    """
    if name in STOCK:
        return TASKS[name](difficulty, seed, name)
    if not name.isprintable():
        raise BenchError(f"the task {name!r} has a character in its name that cannot be printed")
    # Both of these load the content tools, which no stock task pays for.
    if ":" in name:
        from bench.tasks.imported import imported_task

        return imported_task(name, difficulty, seed)
    if name.isidentifier() and os.path.exists(name):  # noqa: PTH110 (Path.exists raises on too long a name)
        name = f"./{name}"  # Only a stock task has a bare name.
    if name and not name.isidentifier():
        from bench.tasks.written import WrittenTask

        return WrittenTask(difficulty, seed, name)
    raise BenchError(f"unknown task {name!r}: use {', '.join(STOCK)}, a mod's path or MODULE:CLASS")


def find_task(typed: str, seed: int = 0) -> Task:
    """The task in `task:NAME[:LEVEL]`, `task:MODULE:CLASS[:LEVEL]` or `task:PATH[:LEVEL]`."""
    parts = typed.removeprefix(PREFIX).split(":")
    is_class = parts[0] not in STOCK and len(parts) > 1 and parts[1].isidentifier()
    named = 2 if is_class and parts[1] not in DIFFICULTIES else 1
    return make_task(":".join(parts[:named]), ":".join(parts[named:]) if parts[named:] else None, seed)
