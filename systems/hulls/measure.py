"""What the live parts of a hull add up to, and where they are."""

from math import fsum, sqrt
from struct import pack

import numpy as np

from components.body import Body
from components.ship import Hull
from components.vec import TINY, Mat, Vec, add, cross, invert, rotate, sub, unrotate
from systems.hulls.blueprint import Blueprint, Floats


def to_world(body: Body, hull: Hull, point: Vec) -> Vec:
    """Takes a point from the design's frame to the world's."""
    (x, y, z), (cx, cy, cz), (px, py, pz) = point, hull.centre, body.position
    x, y, z = rotate(body.rotation, (x - cx, y - cy, z - cz))
    return (px + x, py + y, pz + z)


def to_design(body: Body, hull: Hull, point: Vec) -> Vec:
    return add(hull.centre, unrotate(body.rotation, sub(point, body.position)))


def health(hull: Hull, blueprint: Blueprint) -> float:
    return fsum(hull.hp[: blueprint.section_count])


def is_low(hull: Hull, blueprint: Blueprint) -> bool:
    """Whether its health is below the share at which the alarm sounds."""
    return health(hull, blueprint) / blueprint.built_health < blueprint.design.presentation.warn_hull_fraction


def live_sections(hull: Hull, blueprint: Blueprint) -> list[int]:
    hp = hull.hp
    return [part for part in range(blueprint.section_count) if hp[part] > 0.0]


def squared_lengths(rows: Floats) -> Floats:
    """The squared length of each column of three rows."""
    squares = rows * rows
    total: Floats = squares[0] + squares[1] + squares[2]
    return total


def column(vector: Vec) -> Floats:
    return np.array(vector).reshape(3, 1)


def as_rows(figures: list[float], count: int) -> Floats:
    """So many rows, which cannot be written to. This is twice as quick as numpy's own reading of a list."""
    return np.ndarray((count, len(figures) // count), np.float64, pack(f"{len(figures)}d", *figures))


def transform(turn: Mat, shift: Vec, points: Floats) -> Floats:
    """Turns and then shifts the points in three rows."""
    (a, b, c), (d, e, f), (g, h, i) = turn
    columns = np.array((a, d, g, b, e, h, c, f, i, *shift)).reshape(4, 3, 1)
    terms = columns[:3] * points[:, None]
    moved: Floats = terms[0] + terms[1] + terms[2] + columns[3]
    return moved


def squared_gaps(hull: Hull, blueprint: Blueprint, point: Vec) -> Floats:
    """The squared distance from a point of the design's frame to each part's box; infinite if it is gone."""
    outside = np.maximum(np.abs(blueprint.centres - column(point)) - blueprint.extents, 0.0)
    return np.where(np.array(hull.hp) > 0.0, squared_lengths(outside), np.inf)


def gap_m(body: Body, hull: Hull, blueprint: Blueprint, point: Vec) -> float:
    """The distance from a point in the world to the nearest live part."""
    return sqrt(float(squared_gaps(hull, blueprint, to_design(body, hull, point)).min()))


def weigh(body: Body, hull: Hull, blueprint: Blueprint) -> None:
    """Sets mass, inertia, centre and size from the live parts, each of which keeps its place and motion."""
    alive = np.array(hull.hp).nonzero()[0]
    m, mx, my, mz, xx, yy, zz, xy, xz, yz = blueprint.moments.take(alive, axis=0).cumsum(axis=0)[-1].tolist()
    x, y, z = centre = (mx / m, my / m, mz / m)
    xy, xz, yz = xy + m * x * y, xz + m * x * z, yz + m * y * z
    inertia: Mat = (
        (xx - m * (y * y + z * z), xy, xz),
        (xy, yy - m * (x * x + z * z), yz),
        (xz, yz, zz - m * (x * x + y * y)),
    )
    shift = rotate(body.rotation, sub(centre, hull.centre))
    body.position = add(body.position, shift)
    body.velocity = add(body.velocity, cross(body.spin, shift))
    body.mass, body.inertia, body.inverse_inertia = m, inertia, invert(inertia)
    hull.centre = centre

    boxes = blueprint.boxes.take(alive, axis=1)
    offsets, extents = np.abs(boxes[:3] - column(centre)), boxes[3:]
    body.radius_m = sqrt(squared_lengths(offsets + extents).max())
    # A section's outer face is as far as its box reaches along the line from the centre of mass.
    ranges, reach = np.sqrt(squared_lengths(offsets)), offsets * extents
    outer = ranges + (reach[0] + reach[1] + reach[2]) / (ranges + TINY)
    sections = int(alive.searchsorted(blueprint.section_count))
    hull.arm_m = max(float(outer[:sections].max()), min(blueprint.parts[alive[0]].extent))
