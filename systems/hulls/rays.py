"""Which parts a moving point meets, and in what order. Everything is in the design's frame."""

from bisect import insort
from math import inf
from struct import pack

import numpy as np

from components.vec import Vec, sphere_span, sub, unrotate
from systems.hulls.blueprint import Blueprint, Floats
from systems.hulls.parts import Part, Shape
from systems.hulls.sieve import Indices, Words, set_bits

Span = tuple[float, float]
NEVER_ZERO = 1e-100
"""Added to a step before dividing by it. It is too small to change any step but zero."""
MOST_PAIRS = 500_000
"""The most pairs of a path and a part that are sifted at once."""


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


def _live_bits(hps: list[list[float]], bits: int) -> Words:
    """A row for each hull, with a bit for each of its live parts."""
    layout = f"{len(hps[0])}?{bits - len(hps[0])}x"
    flags = np.frombuffer(b"".join([pack(layout, *hp) for hp in hps]), np.uint8)
    return np.packbits(flags).view(np.uint64).reshape(len(hps), -1)


def parts_on_paths(
    blueprint: Blueprint, hps: list[list[float]], hulls: Indices, paths: Floats, margin: float
) -> dict[int, list[tuple[float, int]]]:
    """`parts_on_path` for many paths through the hulls of one design, keyed by the columns that hit.

    Each path is a column of start and step, and `hulls` says which of `hps` it goes through.
    """
    hits: dict[int, list[tuple[float, int]]] = {}
    sieve, parts = blueprint.sieve, blueprint.parts
    live, batch = _live_bits(hps, sieve.bits), MOST_PAIRS // sieve.bits + 1
    for first in range(0, len(hulls), batch):
        some = paths[:, first : first + batch]
        starts = some[:3]
        ends = starts + some[3:]
        words = sieve.in_boxes(np.array((np.minimum(starts, ends), np.maximum(starts, ends))))
        words &= live.take(hulls[first : first + batch], axis=0) if len(hps) > 1 else live
        if not np.count_nonzero(words):
            continue
        columns, numbers = set_bits(words)
        boxes, some = blueprint.boxes.take(numbers, axis=1), some.take(columns, axis=1)
        paces = 1.0 / (some[3:] + NEVER_ZERO)
        middle, reach = (boxes[:3] - some[:3]) * paces, np.abs((boxes[3:] + margin) * paces)
        enters = (middle - reach).max(0, initial=0.0).tolist()
        leaves = (middle + reach).min(0, initial=1.0).tolist()
        for column, number, share, leave in zip(
            columns.tolist(), numbers.tolist(), enters, leaves, strict=True
        ):
            if share > leave:
                continue
            path = first + column
            if not parts[number].square:
                span = _shaped_span(parts[number], paths[:3, path].tolist(), paths[3:, path].tolist(), margin)
                if span is None or span[0] > 1.0 or span[1] < 0.0:
                    continue
                share = max(span[0], 0.0)
            if path in hits:
                insort(hits[path], (share, number))
            else:
                hits[path] = [(share, number)]
    return hits
