"""Checks of the environments' options. Each refusal says what would do."""

from collections.abc import Collection, Iterable, Sequence
from os import PathLike
from pathlib import Path

import numpy as np

from engine.protocol.arguments import check_whole

SIDES_PX = range(16, 4097)
MOST_TICKS = 10**9
AnyPath = str | PathLike[str]


def one_of(what: str, value: object, valid: Collection[object]) -> None:
    if not isinstance(value, str | bool | None) or value not in valid:
        raise ValueError(f"unknown {what} {value!r}: use {', '.join(map(repr, valid))}")


def check_ticks(ticks: object) -> int | None:
    """The budget that stands in for the scenario's own, if any does."""
    return None if ticks is None else check_whole("ticks", ticks, 2, MOST_TICKS)


def picture_size(size: Sequence[int]) -> tuple[int, int]:
    sides = list(size) if isinstance(size, tuple | list) else []
    if len(sides) != 2 or not all(isinstance(side, int | np.integer) and side in SIDES_PX for side in sides):
        raise ValueError(f"size is (width, height), each from {SIDES_PX[0]} to {SIDES_PX[-1]}, not {size!r}")
    return int(sides[0]), int(sides[1])


def paths_in(mods: AnyPath | Iterable[AnyPath]) -> list[Path]:
    return [Path(mod).absolute() for mod in ([mods] if isinstance(mods, str | PathLike) else mods)]
