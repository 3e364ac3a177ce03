"""A sweep's seeds: as they are typed, drawn in secret, and spelled again."""

import re
import secrets

from bench.runs.audit import MAX_SEED
from bench.support.errors import BenchError

MAX_RUNS = 50_000
SECRET = "secret:"
LEAST_INEXACT = 2**53
"""From here on, a tool that reads a JSON number as a double may change it."""


def parse_seeds(typed: str) -> list[int]:
    """Reads a list of seeds, such as `0-9`, `7` or `1,5,20-29`."""
    seeds: set[int] = set()
    for part in typed.split(","):
        if not (match := re.fullmatch(r"\s*([0-9]{1,20})(?:\s*-\s*([0-9]{1,20}))?\s*", part)):
            raise BenchError(f"--seeds {typed!r}: write seeds as 0-9, 7, 1,5,20-29 or {SECRET}20")
        first, last = int(match[1]), int(match[2] or match[1])
        if not first <= last <= MAX_SEED:
            raise BenchError(f"--seeds {typed!r}: a range runs upwards, within 0 to {MAX_SEED}")
        if len(seeds) + last - first >= MAX_RUNS:
            raise BenchError(f"--seeds {typed!r}: a sweep holds at most {MAX_RUNS:,} runs")
        if twice := seeds.intersection(range(first, last + 1)):
            raise BenchError(f"--seeds {typed!r} has seed {min(twice)} twice: give each once")
        seeds.update(range(first, last + 1))
    return sorted(seeds)


def secret_seeds(typed: str, drawn: list[int]) -> list[int]:
    """The seeds of `secret:N`: those that were drawn before, and then new ones from the system."""
    match = re.fullmatch(r"\s*([0-9]{1,9})\s*", typed.removeprefix(SECRET))
    if not match or not 0 < (count := int(match[1])) <= MAX_RUNS:
        raise BenchError(f"--seeds {typed!r}: say how many to draw, from 1 to {MAX_RUNS:,}, as in {SECRET}20")
    seeds = dict.fromkeys(drawn[:count])
    while len(seeds) < count:
        seeds[LEAST_INEXACT + secrets.randbelow(MAX_SEED + 1 - LEAST_INEXACT)] = None
    return [*seeds]


def spell_seeds(seeds: list[int]) -> str:
    have = set(seeds)
    firsts = sorted(seed for seed in have if seed - 1 not in have)
    lasts = sorted(seed for seed in have if seed + 1 not in have)
    return ",".join(f"{a}" if a == b else f"{a}-{b}" for a, b in zip(firsts, lasts, strict=True))


def stored_seed(seed: int) -> int | str:
    """A seed as JSON has it: a string if a double cannot hold it."""
    return seed if seed < LEAST_INEXACT else str(seed)
