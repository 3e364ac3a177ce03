"""Reads suites. A suite is a text file that lists tasks, one a line, as they are typed on the command line.

# Anything after a hash is a comment.
task:dock:hard
task:race:7
"""

import os
import re
from pathlib import Path
from typing import NamedTuple

from bench import tasks
from bench.support.errors import BenchError
from components.text import clip

PREFIX = "suite:"
SUFFIX = ".suite"
STOCK = {path.stem: path for path in sorted(Path(__file__).parent.glob(f"*{SUFFIX}"))}
MAX_FILE_BYTES = 64 << 10


class Suite(NamedTuple):
    name: str
    tasks: tuple[str, ...]
    """Each as it is typed, such as `task:race:7`."""


def is_suite(typed: str) -> bool:
    return typed.startswith(PREFIX)


def load_suite(typed: str) -> Suite:
    """The suite that `suite:NAME` or `suite:PATH` names. The prefix may be left out."""
    name = typed.removeprefix(PREFIX)
    path = STOCK.get(name) or Path(name).expanduser()
    if not path.is_file():
        raise BenchError(f"unknown suite {name!r}: use {', '.join(STOCK)} or the path of a file of tasks")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise BenchError(f"{path} is too large for a suite, which holds at most {MAX_FILE_BYTES >> 10} KiB")
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except UnicodeError:
        raise BenchError(f"{path} is not UTF-8 text: save it as UTF-8") from None
    listed = []
    for number, line in enumerate(lines, start=1):
        if entry := re.sub(r"(^|\s)#.*", "", line).strip():
            try:
                listed.append(_task(entry, path.parent))
            except BenchError as error:
                raise BenchError(f"{path}, line {number}: {error}") from None
    if not listed:
        raise BenchError(f"{path} lists no task: write one a line, such as task:dock:hard")
    return Suite(path.stem, tuple(listed))


def _task(entry: str, folder: Path) -> str:
    """The entry, with a file that lies beside the suite named from the working folder."""
    if not tasks.is_task(entry):
        raise BenchError(f"{clip(entry, 80)!r} is no task: write one a line, such as task:dock:hard")
    name, colon, rest = entry.removeprefix(tasks.PREFIX).partition(":")
    beside = [path for path in (folder / name, folder / f"{name}.py") if os.path.lexists(path)]
    if beside and name and name not in tasks.TASKS and folder.resolve() != Path.cwd():
        entry = f"{tasks.PREFIX}{beside[0]}{colon}{rest}"
    tasks.find_task(entry)
    return entry
