"""One part of a hull, and an index that finds the parts in a box."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from components.vec import ZERO, Quat, Vec, add, matrix, sub

SQUARE_ENOUGH = 1e-3
"""A quarter turn typed to four decimals still counts as one."""


class Shape(Enum):
    BOX = auto()
    SPHERE = auto()
    CAPSULE = auto()
    CYLINDER = auto()


@dataclass(frozen=True, slots=True)
class Part:
    """A section or a skin plate, in metres in its design's frame."""

    centre: Vec
    rotation: Quat
    half: Vec
    """Half its size along its own axes."""
    shape: Shape
    full_hp: float
    mass: float
    extent: Vec
    """Half the size of the box around it, along the design's axes."""
    low: Vec
    high: Vec
    square: bool
    """It fills that box."""
    parent: int | None = None
    """The section that a plate covers."""
    normal: Vec = ZERO
    """The way a plate faces, which is its own +Z or -Z, +X or -X, +Y or -Y."""


def make_part(
    centre: Vec,
    rotation: Quat,
    half: Vec,
    shape: Shape,
    full_hp: float,
    mass: float,
    parent: int | None = None,
    normal: Vec = ZERO,
) -> Part:
    rows = [[abs(cell) for cell in row] for row in matrix(rotation)]
    aligned = all(cell < SQUARE_ENOUGH or cell > 1.0 - SQUARE_ENOUGH for row in rows for cell in row)
    if aligned:
        rows = [[float(round(cell)) for cell in row] for row in rows]
    x, y, z = (row[0] * half[0] + row[1] * half[1] + row[2] * half[2] for row in rows)
    extent = half if shape is Shape.SPHERE else (x, y, z)
    low, high, square = sub(centre, extent), add(centre, extent), aligned and shape is Shape.BOX
    return Part(centre, rotation, half, shape, full_hp, mass, extent, low, high, square, parent, normal)


def _running_masks(values: list[float]) -> tuple[list[float], list[int]]:
    """The distinct values in order, and for each count of them the bits of the parts that have one."""
    bits: dict[float, int] = {}
    for index, value in enumerate(values):
        bits[value] = bits.get(value, 0) | 1 << index
    ordered = sorted(bits)
    masks = [0]
    for value in ordered:
        masks.append(masks[-1] | bits[value])
    return ordered, masks


class _SetBits(dict[int, list[int]]):
    """The parts that one byte of a mask stands for, worked out the first time that they are asked for."""

    def __init__(self, first: int) -> None:
        self._first = first

    def __missing__(self, byte: int) -> list[int]:
        parts = self[byte] = [self._first + bit for bit in range(8) if byte >> bit & 1]
        return parts


class PartIndex:
    """Finds the parts in a box with six bisections and five ANDs, whatever their places and sizes."""

    def __init__(self, parts: Sequence[Part]) -> None:
        self._axes = [
            (*_running_masks([p.low[axis] for p in parts]), *_running_masks([p.high[axis] for p in parts]))
            for axis in range(3)
        ]
        self._all = (1 << len(parts)) - 1
        self._parts_by_byte = [_SetBits(first) for first in range(0, len(parts), 8)]

    def within(self, low: Vec, high: Vec) -> list[int]:
        """The parts, alive or not, whose boxes touch this one, in order."""
        mask = self._all
        for (starts, started, ends, ended), lowest, highest in zip(self._axes, low, high, strict=True):
            mask &= started[bisect_right(starts, highest)] & ~ended[bisect_left(ends, lowest)]
            if not mask:
                return []
        found: list[int] = []
        for place, byte in enumerate(mask.to_bytes((mask.bit_length() + 7) // 8, "little")):
            if byte:
                found += self._parts_by_byte[place][byte]
        return found
