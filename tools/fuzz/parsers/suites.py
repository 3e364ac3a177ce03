"""A suite file. It may name only stock tasks here, since any other would be imported or opened."""

from random import Random
from typing import NoReturn
from unittest.mock import patch

from bench import tasks
from bench.support.errors import BenchError
from bench.tasks import imported, written
from bench.tasks.suites import STOCK, load_suite
from components.text import printable
from tools.fuzz.mutation import STRINGS, mutate_lines
from tools.fuzz.oracle import reused_file

PIECES = (
    *tasks.TASKS,
    *tasks.DIFFICULTIES,
    *STRINGS,
    "0",
    "7",
    "21",
    "07",
    "-1",
    "task",
    "#",
    " #",
    "\r",
    "a.b",
)


def _refuse(name: str, *_: object) -> NoReturn:
    raise BenchError(f"{name!r} is no stock task")


NO_IMPORT, NO_READING = (
    patch.object(imported, "imported_task", _refuse),
    patch.object(written, "read_written", _refuse),
)


def seeds() -> list[bytes]:
    lines = {line for path in STOCK.values() for line in path.read_bytes().splitlines(keepends=True)}
    return [b"task:park\n" + line for line in sorted(lines)]


def _changed(line: bytes, rng: Random) -> bytes:
    parts = line.split(b":")
    at = rng.randint(0, len(parts))
    parts[at : at + rng.randint(0, 1)] = [rng.choice(PIECES).encode()]
    return b":".join(parts)


def mutate(data: bytes, rng: Random) -> bytes:
    return mutate_lines(
        data, rng, lambda line: _changed(line, rng), lambda: b"task:" + rng.choice([*tasks.TASKS]).encode()
    )


def run(data: bytes) -> bool:
    with NO_IMPORT, NO_READING:
        try:
            suite = load_suite(str(reused_file("fuzzed.suite", data)))
        except BenchError as error:
            assert "fuzzed.suite" in str(error), "a refusal does not name the file"
            assert printable(str(error)) == str(error), "a terminal would act on a refusal"
            return False
    assert suite.tasks and all(each.encode() in data for each in suite.tasks)
    return True
