"""A rock's shape, and the one question that everything asks of it: is this point solid?

A rock is a lattice of 5 m voxels with voxel (0, 0, 0) at its body's position. A voxel is solid if its centre
lies within the seeded surface, unless its brick has been stored, which happens where the rock is carved.
Points and directions are three rows, in the rock's own frame.
"""

from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import product
from math import ceil, fsum, pi, sqrt

import numpy as np
from numpy.typing import NDArray

from components.body import Body
from components.rng import Rng
from components.scenery import Rock, Voxel
from components.trig import cube_root, sin_cos
from components.vec import TINY, Vec, along, scale, sphere_span
from systems.hulls.blueprint import Floats
from systems.hulls.measure import column, squared_lengths

VOXEL_M = 5.0
VOXEL_M3 = VOXEL_M * VOXEL_M * VOXEL_M
VOXEL_MASS = VOXEL_M3 / 1000.0
BRICK = 16
MARCH_M = VOXEL_M / 2.0

# Radii, in multiples of the nominal one.
MEAN_RADIUS = 4.0
FARTHEST_RADIUS = (4.6, 5.4)
NEAREST_RADIUS = 2.8
LUMPS = 14
SURVEY_DIRECTIONS = 400

Bools = NDArray[np.bool_]
Ints = NDArray[np.int64]


@dataclass(frozen=True, slots=True)
class Lumps:
    """A seed's surface: a sphere with bulges and dents."""

    directions: Floats
    heights: Floats
    base: float
    farthest: float
    volume: float
    """The volume of the rock whose nominal radius is 1."""


@cache
def survey_directions() -> Floats:
    """Unit vectors spread evenly over the sphere, along a Fibonacci spiral."""
    points = []
    for n in range(SURVEY_DIRECTIONS):
        y = 1.0 - (2 * n + 1) / SURVEY_DIRECTIONS
        s, c = sin_cos(n * pi * (3.0 - sqrt(5.0)))
        points.append((s * sqrt(1.0 - y * y), y, c * sqrt(1.0 - y * y)))
    return np.array(points).T.copy()


def _relief(lumps: Floats, heights: Floats, directions: Floats) -> Floats:
    near = np.maximum(lumps[0] * directions[0] + lumps[1] * directions[1] + lumps[2] * directions[2], 0.0)
    for _ in range(3):
        near *= near
    near *= heights
    total: Floats = near[0]
    for row in near[1:]:
        total += row
    return total


@lru_cache(maxsize=512)
def lumps_of(seed: int) -> Lumps:
    rng = Rng.stream(seed, "rock")
    directions = np.array([rng.direction() for _ in range(LUMPS)]).T.reshape(3, LUMPS, 1)
    heights = np.array([rng.uniform(-0.7, 1.0) for _ in range(LUMPS)]).reshape(LUMPS, 1)
    farthest = rng.uniform(*FARTHEST_RADIUS)
    relief = _relief(directions, heights, survey_directions())
    mean = fsum(relief.tolist()) / SURVEY_DIRECTIONS
    gain = (farthest - MEAN_RADIUS) / (float(relief.max()) - mean)
    base = MEAN_RADIUS - gain * mean
    radii = np.clip(base + gain * relief, NEAREST_RADIUS, farthest)
    volume = 4.0 / 3.0 * pi * fsum((radii * radii * radii).tolist()) / SURVEY_DIRECTIONS
    return Lumps(directions, heights * gain, base, farthest, volume)


def seeded_radii(seed: int, nominal_m: float, directions: Floats) -> Floats:
    """The distance to the uncarved surface along unit directions."""
    lumps = lumps_of(seed)
    radii = lumps.base + _relief(lumps.directions, lumps.heights, directions)
    return np.minimum(np.maximum(radii, NEAREST_RADIUS), lumps.farthest) * nominal_m


def _seeded_solid(seed: int, nominal_m: float, voxels: Ints) -> Bools:
    points = voxels.astype(np.float64) * VOXEL_M
    ranges = np.sqrt(squared_lengths(points))
    solid = ranges < NEAREST_RADIUS * nominal_m
    unsure = np.flatnonzero(~solid & (ranges < FARTHEST_RADIUS[1] * nominal_m))
    if unsure.size:
        ranges = ranges[unsure]
        solid[unsure] = ranges < seeded_radii(seed, nominal_m, points[:, unsure] / np.maximum(ranges, TINY))
    return solid


@lru_cache(maxsize=2048)
def _seeded_brick(seed: int, nominal_m: float, corner: Voxel) -> Bools:
    voxels = np.indices((BRICK, BRICK, BRICK)).reshape(3, -1) + np.array(corner).reshape(3, 1)
    return _seeded_solid(seed, nominal_m, voxels).reshape(BRICK, BRICK, BRICK)


def solid_voxels(rock: Rock, voxels: Ints) -> Bools:
    if not rock.slots.size:
        return _seeded_solid(rock.seed, rock.nominal_m, voxels)
    # The lattice's outermost voxels are always empty, so they can answer for everything beyond them.
    half = rock.span * BRICK
    at = np.minimum(np.maximum(voxels + half, 0), 2 * half - 1)
    brick, within = at >> 4, at & (BRICK - 1)
    slots = rock.slots[brick[0], brick[1], brick[2]]
    solid: Bools = rock.bricks[slots, within[0], within[1], within[2]]
    seeded = np.flatnonzero(slots < 0)
    if seeded.size:
        solid[seeded] = _seeded_solid(rock.seed, rock.nominal_m, voxels[:, seeded])
    return solid


def voxels_at(points: Floats) -> Ints:
    return np.floor(points / VOXEL_M + 0.5).astype(np.int64)


def solid_points(rock: Rock, points: Floats) -> Bools:
    return solid_voxels(rock, voxels_at(points))


def first_solid(rock: Rock, starts: Floats, steps: Floats) -> Floats:
    """For each path, the share of its step at which it first meets rock; infinite if it does not."""
    count = ceil(sqrt(float(squared_lengths(steps).max())) / MARCH_M) + 1
    shares = np.arange(count + 1) / count
    points = starts[:, :, None] + steps[:, :, None] * shares
    solid = solid_points(rock, points.reshape(3, -1)).reshape(-1, count + 1)
    return np.where(solid.any(axis=1), shares[solid.argmax(axis=1)], np.inf)


def first_solid_on(rock: Rock, radius_m: float, start: Vec, step: Vec) -> float | None:
    """`first_solid` for one path of any length. None if it meets no rock."""
    span = sphere_span(start, step, radius_m + VOXEL_M)
    if span is None or span[0] > 1.0 or span[1] < 0.0:
        return None
    enter, leave = max(span[0], 0.0), min(span[1], 1.0)
    share = float(first_solid(rock, column(along(start, step, enter)), column(scale(step, leave - enter)))[0])
    return enter + share * (leave - enter) if share <= 1.0 else None


def lattice(rock: Rock) -> tuple[Voxel, Voxel]:
    """The lowest voxel, and the one past the highest."""
    half = rock.span * BRICK
    return (-half, -half, -half), (half, half, half)


def span_for(radius_m: float) -> int:
    return ceil((radius_m / VOXEL_M + 2.0) / BRICK)


def _brick(rock: Rock, corner: Voxel) -> Bools:
    if rock.slots.size:
        slot = rock.slots[tuple(axis // BRICK + rock.span for axis in corner)]
        if slot >= 0:
            stored: Bools = rock.bricks[slot]
            return stored
    return _seeded_brick(rock.seed, rock.nominal_m, corner)


def window(rock: Rock, low: Voxel, high: Voxel) -> Bools:
    """The voxels from `low` up to `high`, which lie within the lattice, as one dense array."""
    dense = np.empty([b - a for a, b in zip(low, high, strict=True)], np.bool_)
    cuts = [
        [
            (corner, slice(first - a, last - a), slice(first - corner, last - corner))
            for corner in range(a - a % BRICK, b, BRICK)
            for first, last in [(max(a, corner), min(b, corner + BRICK))]
        ]
        for a, b in zip(low, high, strict=True)
    ]
    for (i, to_i, from_i), (j, to_j, from_j), (k, to_k, from_k) in product(*cuts):
        dense[to_i, to_j, to_k] = _brick(rock, (i, j, k))[from_i, from_j, from_k]
    return dense


def set_voxels(rock: Rock, voxels: Ints, solid: bool) -> None:
    """Changes voxels within the lattice, storing their bricks first."""
    if not rock.slots.size:
        rock.slots = np.full((2 * rock.span,) * 3, -1, np.int32)
    at = voxels + rock.span * BRICK
    brick, within = at >> 4, at & (BRICK - 1)
    flat = np.ravel_multi_index(tuple(brick), rock.slots.shape)
    fresh: list[Bools] = []
    for place in np.unique(flat[rock.slots.flat[flat] < 0]).tolist():
        i, j, k = ((int(axis) - rock.span) * BRICK for axis in np.unravel_index(place, rock.slots.shape))
        rock.slots.flat[place] = len(rock.bricks) + len(fresh)
        fresh.append(_seeded_brick(rock.seed, rock.nominal_m, (i, j, k)))
    if fresh:
        rock.bricks = np.concatenate([rock.bricks, np.array(fresh)])
    rock.bricks[rock.slots.flat[flat], within[0], within[1], within[2]] = solid
    rock.revision += 1


def new_rock(kind: str, seed: int, nominal_m: float) -> tuple[Rock, float]:
    """An uncarved rock, and the distance to its farthest point."""
    lumps = lumps_of(seed)
    radius_m = lumps.farthest * nominal_m
    voxels = max(1, round(lumps.volume * nominal_m * nominal_m * nominal_m / VOXEL_M3))
    return Rock(kind, seed, nominal_m, span_for(radius_m), voxels), radius_m


def weigh_rock(body: Body, rock: Rock) -> None:
    """Sets a rock's mass and inertia, as those of a ball of its volume."""
    body.mass = rock.voxels * VOXEL_MASS
    radius_m = cube_root(rock.voxels * VOXEL_M3 * 3.0 / (4.0 * pi))
    i = 0.4 * body.mass * radius_m * radius_m
    body.inertia = ((i, 0.0, 0.0), (0.0, i, 0.0), (0.0, 0.0, i))
    body.inverse_inertia = ((1.0 / i, 0.0, 0.0), (0.0, 1.0 / i, 0.0), (0.0, 0.0, 1.0 / i))
