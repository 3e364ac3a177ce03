"""Which parts a moving point meets, and in what order. Everything is in the design's frame."""

from math import inf

import numpy as np

from components.vec import Vec, sphere_span, sub, unrotate
from systems.hulls.blueprint import Blueprint, Floats
from systems.hulls.parts import Part, Shape

Span = tuple[float, float]
NEVER_ZERO = 1e-100
"""Added to a step before dividing by it. It is too small to change any step but zero."""
MOST_PAIRS = 50_000
"""The most pairs of a path and a part that are tested at once."""


def box_span(low: Vec, high: Vec, start: Vec, step: Vec) -> Span | None:
    """The multiples of `step` at which a line enters and leaves a box."""
    enter, leave = -inf, inf
    for lowest, highest, origin, run in zip(low, high, start, step, strict=True):
        if run != 0.0:
            near, far = (lowest - origin) / run, (highest - origin) / run
            enter, leave = max(enter, min(near, far)), min(leave, max(near, far))
        elif not lowest <= origin <= highest:
            return None
    return (enter, leave) if enter <= leave else None


def _cylinder_span(radius: float, half_height: float, start: Vec, step: Vec) -> Span | None:
    side = sphere_span((start[0], 0.0, start[2]), (step[0], 0.0, step[2]), radius)
    ends = box_span((-inf, -half_height, -inf), (inf, half_height, inf), start, step)
    if side is None or ends is None:
        return None
    enter, leave = max(side[0], ends[0]), min(side[1], ends[1])
    return (enter, leave) if enter <= leave else None


def _shaped_span(part: Part, start: Vec, step: Vec, margin: float) -> Span | None:
    start, step = unrotate(part.rotation, sub(start, part.centre)), unrotate(part.rotation, step)
    x, y, z = part.half[0] + margin, part.half[1] + margin, part.half[2] + margin
    if part.shape is Shape.BOX:
        return box_span((-x, -y, -z), (x, y, z), start, step)
    if part.shape is Shape.CYLINDER:
        return _cylinder_span(x, y, start, step)
    # A sphere is a capsule with no straight part.
    pieces = [sphere_span(sub(start, (0.0, end, 0.0)), step, x) for end in (x - y, y - x)]
    spans = [span for span in (*pieces, _cylinder_span(x, y - x, start, step)) if span]
    return (min(span[0] for span in spans), max(span[1] for span in spans)) if spans else None


def parts_on_path(
    blueprint: Blueprint, hp: list[float], start: Vec, step: Vec, margin: float
) -> list[tuple[float, int]]:
    """`(share of the step, part)` for each live part that a ball of radius `margin` meets, in order."""
    x, y, z = start
    dx, dy, dz = step
    x0, x1 = (x, x + dx) if dx >= 0.0 else (x + dx, x)
    y0, y1 = (y, y + dy) if dy >= 0.0 else (y + dy, y)
    z0, z1 = (z, z + dz) if dz >= 0.0 else (z + dz, z)
    low, high = (x0 - margin, y0 - margin, z0 - margin), (x1 + margin, y1 + margin, z1 + margin)
    hits = []
    for number in blueprint.index.within(low, high):
        if hp[number] <= 0.0:
            continue
        part = blueprint.parts[number]
        enter, leave = 0.0, 1.0
        if part.square:
            # The index has already settled any axis along which the path does not move.
            (cx, cy, cz), (ex, ey, ez) = part.centre, part.extent
            if dx:
                middle, reach = (cx - x) / dx, abs((ex + margin) / dx)
                enter, leave = max(enter, middle - reach), min(leave, middle + reach)
            if dy:
                middle, reach = (cy - y) / dy, abs((ey + margin) / dy)
                enter, leave = max(enter, middle - reach), min(leave, middle + reach)
            if dz:
                middle, reach = (cz - z) / dz, abs((ez + margin) / dz)
                enter, leave = max(enter, middle - reach), min(leave, middle + reach)
        elif span := _shaped_span(part, start, step, margin):
            enter, leave = max(enter, span[0]), min(leave, span[1])
        else:
            continue
        if enter <= leave:
            hits.append((enter, number))
    hits.sort()
    return hits


def parts_on_paths(
    blueprint: Blueprint, hp: list[float], paths: Floats, margin: float
) -> dict[int, list[tuple[float, int]]]:
    """`parts_on_path` for many paths, each a column of start and step. Keyed by the columns that hit."""
    x0, y0, z0, i0, j0, k0 = paths.min(axis=1).tolist()
    x1, y1, z1, i1, j1, k1 = paths.max(axis=1).tolist()
    low = (x0 + min(i0, 0.0) - margin, y0 + min(j0, 0.0) - margin, z0 + min(k0, 0.0) - margin)
    high = (x1 + max(i1, 0.0) + margin, y1 + max(j1, 0.0) + margin, z1 + max(k1, 0.0) + margin)
    near = [part for part in blueprint.index.within(low, high) if hp[part] > 0.0]
    hits: dict[int, list[tuple[float, int]]] = {}
    batch = MOST_PAIRS // paths.shape[1] + 1
    for first in range(0, len(near), batch):
        boxes = blueprint.boxes.take(near[first : first + batch], axis=1)[:, :, None]
        paces = 1.0 / (paths[3:, None] + NEVER_ZERO)
        middle, reach = (boxes[:3] - paths[:3, None]) * paces, np.abs((boxes[3:] + margin) * paces)
        enter = (middle - reach).max(axis=0, initial=0.0).ravel()
        met = (enter <= (middle + reach).min(axis=0, initial=1.0).ravel()).nonzero()[0]
        for pair, share in zip(met.tolist(), enter[met].tolist(), strict=True):
            row, path = divmod(pair, paths.shape[1])
            number = near[first + row]
            if not (part := blueprint.parts[number]).square:
                span = _shaped_span(part, paths[:3, path].tolist(), paths[3:6, path].tolist(), margin)
                if span is None or span[0] > 1.0 or span[1] < 0.0:
                    continue
                share = max(span[0], 0.0)
            hits.setdefault(path, []).append((share, number))
    for found in hits.values():
        found.sort()
    return hits
