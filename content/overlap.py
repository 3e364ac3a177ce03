"""Whether sections pass through each other. Lengths are in cells."""

from collections.abc import Iterator
from typing import NamedTuple

from components.vec import Mat, Quat, Vec, cross, dot, matrix, scale, sub, transpose, unit
from content.design import ResolvedDesign, ResolvedSection

OVERLAP_WITHIN_CELLS = 0.001


class Box(NamedTuple):
    """A section's collider box: turned, and the upright bounds around that, less the tolerance."""

    low: Vec
    high: Vec
    section: int
    centre: Vec
    axes: Mat
    half: Vec

    def reach(self, direction: Vec) -> float:
        return _reach(self.axes, self.half, direction)


def _reach(axes: Mat, half: Vec, direction: Vec) -> float:
    x, y, z = axes
    return (
        half[0] * abs(dot(x, direction)) + half[1] * abs(dot(y, direction)) + half[2] * abs(dot(z, direction))
    )


def box_of(index: int, section: ResolvedSection) -> Box:
    return turned_box(index, section.position, section.rotation, scale(section.base.collider.box, 0.5))


def turned_box(index: int, centre: Vec, rotation: Quat, half: Vec) -> Box:
    rows = matrix(rotation)
    x, y, z = (dot(half, (abs(a), abs(b), abs(c))) - OVERLAP_WITHIN_CELLS / 2 for a, b, c in rows)
    low, high = sub(centre, (x, y, z)), sub(centre, (-x, -y, -z))
    return Box(low, high, index, centre, transpose(rows), half)


def overlaps(design: ResolvedDesign) -> Iterator[tuple[int, int]]:
    """Unmated pairs that interpenetrate, found in a sweep from bow to stern. Each section is blamed once."""
    mated = set(design.mates)
    crossing: list[Box] = []
    for box in sorted(map(box_of, range(len(design.sections)), design.sections), key=lambda box: box.low[2]):
        (x0, y0, z0), (x1, y1, _) = box.low, box.high
        crossing = [other for other in crossing if other.high[2] > z0]
        for other in crossing:
            if other.low[0] < x1 and x0 < other.high[0] and other.low[1] < y1 and y0 < other.high[1]:
                pair = (min(box.section, other.section), max(box.section, other.section))
                if pair not in mated and _interpenetrate(box, other):
                    yield pair
                    break
        crossing.append(box)


def meet(a: Box, b: Box) -> bool:
    """Whether two boxes overlap, with a quick answer for those that are far apart."""
    (x0, y0, z0), (x1, y1, z1), (i0, j0, k0), (i1, j1, k1) = a.low, a.high, b.low, b.high
    return x0 < i1 and i0 < x1 and y0 < j1 and j0 < y1 and z0 < k1 and k0 < z1 and _interpenetrate(a, b)


def _interpenetrate(a: Box, b: Box) -> bool:
    """Whether two boxes overlap.

    Two boxes are apart exactly when a face's normal or the cross of two edges separates them.
    """
    between = sub(b.centre, a.centre)
    for axis in (*a.axes, *b.axes, *(cross(p, q) for p in a.axes for q in b.axes)):
        if dot(axis, axis) > 1e-6:
            direction = unit(axis)
            if abs(dot(between, direction)) >= a.reach(direction) + b.reach(direction) - OVERLAP_WITHIN_CELLS:
                return False
    return True
