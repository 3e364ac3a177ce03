"""Generates a lopsided hull with no flight computer, which its thrusters alone can still turn and drive."""

from itertools import combinations
from math import fsum
from typing import NamedTuple

from bench.tasks.hulls import CELL_M, PUSH_PER_MAGNITUDE, design, plating, section
from bench.tasks.space import Draws
from components.trig import DEGREE, turn
from components.vec import (
    FORWARD,
    ZERO,
    Mat,
    Quat,
    Vec,
    add,
    apply,
    arc,
    compose,
    cross,
    dot,
    invert,
    length,
    rotate,
    scale,
    sub,
    transpose,
    unit,
)

PLATES = 9
FACES: list[Vec] = [(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1)]
STRENGTHS = (0.6, 1.4)
WEAKEST_TURN_DPS2 = (13.0, 22.0)
"""What the thrusters can give about the axis where they can give least."""
MOST_TURN_DPS2 = 55.0
"""Of one thruster."""
TRUE_SHARE = 0.3
"""A thruster hardly turns the hull if it gives less than this share of the weakest turn."""
OFF_THE_NOSE = 0.85
"""No thruster is nearer to forward than this cosine, or it would be the main drive, which the view rates."""


class Jet(NamedTuple):
    cell: Vec
    way: Vec
    strength: float


def _total(vectors: list[Vec], shares: list[float]) -> Vec:
    x, y, z = (
        fsum(each[axis] * share for each, share in zip(vectors, shares, strict=True)) for axis in range(3)
    )
    return x, y, z


def _grow(draws: Draws, thrusters: int) -> tuple[list[Vec], list[Jet]]:
    """Plates and thrusters about their centre of mass, in cells."""
    cells, jets = [ZERO], []
    while len(cells) < PLATES + thrusters:
        face = draws.one_of(FACES)
        if (cell := add(draws.one_of(cells[:PLATES]), face)) not in cells:
            cells.append(cell)
            if len(cells) > PLATES:
                jets.append(Jet(cell, scale(face, -1.0), draws.between(*STRENGTHS)))
    centre = _total(cells, [1.0 / len(cells)] * len(cells))
    return [sub(cell, centre) for cell in cells[:PLATES]], [
        jet._replace(cell=sub(jet.cell, centre)) for jet in jets
    ]


def _twists(plates: list[Vec], jets: list[Jet]) -> list[Vec]:
    """Each thruster's angular acceleration in degrees a second², if a strength of 1 gives 1 m/s²."""
    cells = plates + [jet.cell for jet in jets]

    def row(i: int) -> Vec:
        x, y, z = (fsum((dot(c, c) + 1 / 6) * (i == j) - c[i] * c[j] for c in cells) for j in range(3))
        return x, y, z

    yielding, factor = invert((row(0), row(1), row(2))), len(cells) / CELL_M / DEGREE
    return [scale(apply(yielding, cross(jet.cell, jet.way)), jet.strength * factor) for jet in jets]


def _weakest_turn(twists: list[Vec]) -> float:
    """The least is about an axis that is square to two of the twists."""
    axes = [
        scale(unit(cross(a, b), FORWARD), side) for a, b in combinations(twists, 2) for side in (-1.0, 1.0)
    ]
    return min(fsum(max(dot(twist, axis), 0.0) for twist in twists) for axis in axes)


def _straight_push(pushes: list[Vec], twists: list[Vec]) -> float:
    """The best mix has all but three thrusters full on or off, and those three cancel the twist."""
    best = 0.0
    for a, b, c in combinations(range(len(twists)), 3):
        trio: Mat = (twists[a], twists[b], twists[c])
        if abs(dot(trio[0], cross(trio[1], trio[2]))) < 1e-6:
            continue
        solving, sums = invert(transpose(trio)), [(ZERO, ZERO)]
        for other in sorted({*range(len(twists))} - {a, b, c}):
            cancelling = apply(solving, twists[other])
            sums += [(sub(shares, cancelling), add(push, pushes[other])) for shares, push in sums]
        for shares, push in sums:
            if min(shares) >= 0.0 and max(shares) <= 1.0:
                best = max(best, length(add(push, _total([pushes[a], pushes[b], pushes[c]], [*shares]))))
    return best


def _tilt(draws: Draws, jets: list[Jet]) -> Quat:
    while True:
        tilt = turn(scale(draws.bearing(), draws.between(0.0, 180.0) * DEGREE))
        if all(dot(rotate(tilt, jet.way), FORWARD) < OFF_THE_NOSE for jet in jets):
            return tilt


def wreck(draws: Draws, id: str, thrusters: list[str], straight_mps2: float, one_true: bool) -> str:
    """A catalog ship with thrusters of these ids. With `one_true`, one of them hardly turns it.

    `straight_mps2` is the most that any mix of them gives without turning the hull.
    """
    while True:
        plates, jets = _grow(draws, len(thrusters))
        twists = _twists(plates, jets)
        weakest, sizes = _weakest_turn(twists), [length(twist) for twist in twists]
        if weakest * MOST_TURN_DPS2 <= max(sizes) * WEAKEST_TURN_DPS2[0] or (
            one_true and min(sizes) > TRUE_SHARE * weakest
        ):
            continue
        gain = straight_mps2 / max(
            _straight_push([scale(jet.way, jet.strength) for jet in jets], twists), 1e-6
        )
        if (
            WEAKEST_TURN_DPS2[0] <= gain * weakest <= WEAKEST_TURN_DPS2[1]
            and gain * max(sizes) <= MOST_TURN_DPS2
        ):
            break
    tilt, magnitude = _tilt(draws, jets), gain * (PLATES + len(jets)) / PUSH_PER_MAGNITUDE
    sections = plating([rotate(tilt, cell) for cell in plates], tilt)
    for name, (cell, way, strength) in zip(thrusters, jets, strict=True):
        facing = (0.0, 1.0, 0.0, 0.0) if way[2] > 0.0 else arc(FORWARD, way)
        sections.append(
            section(name, "basic_thruster", rotate(tilt, cell), compose(tilt, facing), magnitude * strength)
        )
    return design(id, "Wreck", sections)
