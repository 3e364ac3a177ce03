"""The cost of whole commands, from start to exit, and of parsing."""

import os
import re
import subprocess
import sys
import tracemalloc
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from content.bundles import open_bundle

KIB_PER_MB = 1e6 / 1024


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    """The peak of the largest process."""
    frames: int


def python(*arguments: str) -> Cost:
    """Runs Python in an empty folder, and counts the frames that it leaves in `frames/`."""
    with TemporaryDirectory() as folder, Path(folder, "log").open("w+") as log:
        environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
        began = perf_counter()
        child = subprocess.Popen(
            [sys.executable, *arguments], cwd=folder, stdout=log, stderr=log, env=environment
        )
        _, status, usage = os.wait4(child.pid, 0)
        seconds = perf_counter() - began
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode:
            raise SystemExit(f"{' '.join(arguments)} failed:\n{Path(log.name).read_text()}")
        return Cost(seconds, usage.ru_maxrss / KIB_PER_MB, len(list(Path(folder, "frames").glob("*.png"))))


def play(file: Path, *flags: str) -> Cost:
    return python("-m", "engine", "bench", "play", str(file), "--seed", "7", *flags)


def parse_growth(file: Path, times: int) -> tuple[float, float]:
    """How many times the time and the memory a file takes to read when it is `times` as long."""
    text = file.read_text()
    items = text[re.search(r"^\[", text, re.MULTILINE).end() : text.rindex("]")].rstrip().rstrip(",")  # type: ignore[union-attr]
    costs = []
    with TemporaryDirectory() as folder:
        for copies in (1, times):
            path = Path(folder, f"{copies}.content.ron")
            renamed = (items.replace('id: "', f'id: "copy{n}_', 1) for n in range(copies))
            path.write_text("[" + ",".join(renamed) + "]")
            seconds = []
            for _ in range(7):
                began = perf_counter()
                assert len(open_bundle(path).items) == copies
                seconds.append(perf_counter() - began)
            tracemalloc.start()
            open_bundle(path)
            costs.append((sorted(seconds)[3], tracemalloc.get_traced_memory()[1]))
            tracemalloc.stop()
    return costs[1][0] / costs[0][0], costs[1][1] / costs[0][1]
