"""How long a modder waits: for the editor's diagnostics and completion, and for a new preview."""

import asyncio
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import AsyncExitStack, contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from tools.perf.editor import editor

Measure = Callable[[], float]


@contextmanager
def editing(file: Path) -> Iterator[tuple[Measure, Measure]]:
    """The time from an edit to its diagnostics, and from asking after one to the list of all actions."""
    file, text, edits = file.resolve(), file.read_text(encoding="utf-8"), count(1)
    cursor = list(re.finditer(r"actions: *\[", text))[-1].end()

    async def diagnostics_s() -> float:
        began = perf_counter()
        await client.write(file, re.sub(r'(name: *")', rf"\g<1>{next(edits)}", text))
        return perf_counter() - began

    async def completion_s() -> float:
        await client.write(file, f"{text}// {next(edits)}")
        began = perf_counter()
        assert await client.offers(file, cursor)
        return perf_counter() - began

    with asyncio.Runner() as runner:
        stack = AsyncExitStack()
        client = runner.run(stack.enter_async_context(editor()))
        try:
            runner.run(completion_s())
            yield lambda: runner.run(diagnostics_s()), lambda: runner.run(completion_s())
        finally:
            runner.run(stack.aclose())


@contextmanager
def previewing(file: Path) -> Iterator[Measure]:
    """The time from saving a copy of the file until `content preview --watch` has written its picture."""
    with TemporaryDirectory() as folder:
        copy = Path(shutil.copyfile(file, Path(folder, file.name)))
        watch = ("content", "preview", str(copy), "--watch", "--out", f"{folder}/out.png")
        command = [sys.executable, "-m", "engine", *watch]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:

            def save_s() -> float:
                assert process.stdout is not None
                began = perf_counter()
                copy.write_bytes(copy.read_bytes() + b"\n")
                assert process.stdout.readline()
                return perf_counter() - began

            try:
                assert process.stdout is not None and process.stdout.readline()
                yield save_s
            finally:
                process.terminate()
