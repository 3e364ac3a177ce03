"""The cost of whole commands, from start to exit, and of parsing."""

import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from content.bundles import open_bundle
from tools.perf.growth import peak_bytes

KIB_PER_MB = 1e6 / 1024
METER = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=sys.stderr, check=True)
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
"""A child's peak memory starts at its parent's, so a small process stands between."""


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    """The peak of the largest process."""
    frames: int


def python(*arguments: str, startup: str = "") -> Cost:
    """Runs Python in an empty folder, and counts the frames of the movie that it says it made.

    Every Python process under it first runs the code in `startup`.
    """
    with TemporaryDirectory() as folder, Path(folder, "log").open("w+") as log:
        environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
        if startup:
            Path(folder, "sitecustomize.py").write_text(startup)
            environment["PYTHONPATH"] += os.pathsep + folder
        meter = [sys.executable, "-S", "-c", METER, sys.executable, *arguments]
        done = subprocess.run(meter, cwd=folder, stdout=subprocess.PIPE, stderr=log, env=environment)
        if done.returncode:
            raise SystemExit(f"{' '.join(arguments)} failed:\n{Path(log.name).read_text()}")
        seconds, kib = map(float, done.stdout.split())
        movie = re.search(r"^movie .* \((\d+) frames", Path(log.name).read_text(), re.MULTILINE)
        return Cost(seconds, kib / KIB_PER_MB, int(movie[1]) if movie else 0)


def play(file: Path, *flags: str, startup: str = "") -> Cost:
    return python("-m", "engine", "bench", "play", str(file), "--seed", "7", *flags, startup=startup)


def parse_growth(file: Path, times: int) -> tuple[float, float]:
    """How many times the time and the memory a file takes to read when it is `times` as long."""
    text = file.read_text()
    items = text[re.search(r"^\[", text, re.MULTILINE).end() : text.rindex("]")].rstrip().rstrip(",")  # type: ignore[union-attr]
    with TemporaryDirectory() as folder:
        for copies in (1, times):
            renamed = (items.replace('id: "', f'id: "copy{n}_', 1) for n in range(copies))
            Path(folder, f"{copies}.content.ron").write_text("[" + ",".join(renamed) + "]")

        def parse_s(copies: int) -> float:
            began = perf_counter()
            assert len(open_bundle(Path(folder, f"{copies}.content.ron")).items) == copies
            return perf_counter() - began

        # The two sizes take turns, so that the machine treats them alike.
        time_growth = median(parse_s(times) / parse_s(1) for _ in range(9))
        return time_growth, peak_bytes(parse_s, times) / peak_bytes(parse_s, 1)
