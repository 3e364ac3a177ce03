"""Where two solids touch within one tick's relative movement.

Hull meets hull box against box, each part counting as the box around it in its own hull's frame. Anything
meets a rock or a planet by feeling for it with points 5 m apart. Turning within the tick is not swept: an
overlap that it causes is found in the next.
"""

from dataclasses import dataclass
from math import ceil

import numpy as np

from components.body import Body
from components.scenery import Rock
from components.ship import Hull
from components.vec import (
    TINY,
    UP,
    Mat,
    Vec,
    add,
    along,
    apply,
    compose,
    cross,
    dot,
    inverse,
    length,
    matrix,
    rotate,
    scale,
    sphere_span,
    sub,
    transpose,
    unit,
    unrotate,
)
from systems.hulls.blueprint import Blueprint, Floats
from systems.hulls.measure import column, squared_lengths, to_design, to_world, transform
from systems.physics import rocks
from systems.sim import Sim

NEARLY_M = 0.25
"""Points this near to touching at the first touch share the contact."""
DEEP_M = 3.0
FLAT = 0.9995
"""Faces whose normals agree to this cosine lie flat on one another."""
ROCK_DEPTH_M = 0.15
"""The depth that is assumed for a point found inside a rock, since voxels do not give one."""
MOST_ROCK_PROBES = 1500
AXES: Mat = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))


@dataclass(slots=True)
class Contact:
    share: float
    """The share of the tick at which they touch."""
    normal: Vec
    """From the second body toward the first."""
    points: list[Vec]
    """In world space, where the second body is at the start of the tick."""
    depth_m: float
    parts: tuple[list[int], list[int]]
    """Those that touch, of each body that is a hull."""


def _outermost(points: Floats) -> Floats:
    """Of many points, the few that reach farthest along the diagonals."""
    x, y, z = points
    reaches = np.array([x + y + z, x + y - z, x - y + z, x - y - z])
    return points[:, np.unique(np.concatenate([reaches.argmin(axis=1), reaches.argmax(axis=1)]))]


def _unsigned(turn: Mat) -> Mat:
    a, b, c = ((abs(x), abs(y), abs(z)) for x, y, z in turn)
    return (a, b, c)


def _swept_box(centre: Vec, extent: Vec, step: Vec) -> tuple[Vec, Vec]:
    middle = along(centre, step, 0.5)
    x, y, z = (extent[n] + 0.5 * abs(step[n]) for n in range(3))
    return sub(middle, (x, y, z)), add(middle, (x, y, z))


def _near_pairs(
    a: Blueprint, a_hp: list[float], b: Blueprint, b_hp: list[float], turn: Mat, shift: Vec, step: Vec
) -> list[tuple[int, int]]:
    """The live parts of `a` and `b` that may meet. `turn` and `shift` take `a` into the frame of `b`."""
    back, spread = transpose(turn), _unsigned(turn)
    centre, extent = scale(add(b.low, b.high), 0.5), scale(sub(b.high, b.low), 0.5)
    all_of_b = _swept_box(
        apply(back, sub(centre, shift)), apply(transpose(spread), extent), apply(back, scale(step, -1.0))
    )
    pairs = []
    for i in a.index.within(*all_of_b):
        if a_hp[i] > 0.0:
            part = a.parts[i]
            path = _swept_box(add(apply(turn, part.centre), shift), apply(spread, part.extent), step)
            pairs += [(i, j) for j in b.index.within(*path) if b_hp[j] > 0.0]
    return pairs


def hull_contacts(sim: Sim, a: Body, a_hull: Hull, b: Body, b_hull: Hull, step: Vec) -> list[Contact]:
    """Two hulls' starting overlap, if any, then their first new touch. `step` is a's move relative to b."""
    a_plan, b_plan = sim.blueprint(a_hull.design), sim.blueprint(b_hull.design)
    turn = matrix(compose(inverse(b.rotation), a.rotation))
    shift = sub(to_design(b, b_hull, a.position), apply(turn, a_hull.centre))
    step = unrotate(b.rotation, step)
    pairs = _near_pairs(a_plan, a_hull.hp, b_plan, b_hull.hp, turn, shift, step)
    if not pairs:
        return []
    # All boxes of a hull are aligned alike, so every pair has the same separating axes: at most fifteen.
    a_axes = transpose(turn)
    edges = [edge for mine in a_axes for theirs in AXES if length(edge := cross(mine, theirs)) > 0.05]
    axes = [*AXES, *a_axes, *map(unit, edges)]
    i, j = np.array(pairs).T
    a_centres, b_centres = transform(turn, shift, a_plan.centres[:, i]), b_plan.centres[:, j]
    a_extents, b_extents = a_plan.extents[:, i], b_plan.extents[:, j]

    def project(directions: Floats, vectors: Floats) -> Floats:
        lengths: Floats = directions[:, :1] * vectors[0] + directions[:, 1:2] * vectors[1]
        lengths += directions[:, 2:] * vectors[2]
        return lengths

    apart = project(np.array(axes), a_centres - b_centres)
    reach = project(np.abs(np.array([apply(a_axes, axis) for axis in axes])), a_extents)
    reach += project(np.abs(np.array(axes)), b_extents)
    speeds = np.array([speed if abs(speed := dot(axis, step)) > TINY else TINY for axis in axes])[:, None]
    signed_reach = np.where(speeds > 0.0, reach, -reach)
    enters = (-signed_reach - apart) / speeds
    enter, leave = enters.max(axis=0), ((signed_reach - apart) / speeds).min(axis=0)
    meets = (enter <= leave) & (enter <= 1.0) & (leave > 0.0)

    def contact(chosen: rocks.Bools, share: float, normal: Vec, depth_m: float) -> Contact:
        mine = a_centres[:, chosen] + column(scale(step, share))
        spread = transform(_unsigned(turn), (0.0, 0.0, 0.0), a_extents[:, chosen])
        low = np.maximum(mine - spread, b_centres[:, chosen] - b_extents[:, chosen])
        high = np.minimum(mine + spread, b_centres[:, chosen] + b_extents[:, chosen])
        spots = 0.5 * (low + high)
        facing = max(range(3), key=lambda n: abs(normal[n]))
        if min(abs(normal[facing]), max(map(abs, apply(a_axes, normal)))) > FLAT:
            # Face lies on face, so the corners of each patch bear the load.
            first, second = (np.arange(3)[:, None] == (facing + n) % 3 for n in (1, 2))
            corners = [
                np.where(first, u, np.where(second, v, spots)) for u in (low, high) for v in (low, high)
            ]
            spots = np.concatenate(corners, axis=1)
        points = [to_world(b, b_hull, (x, y, z)) for x, y, z in _outermost(spots).T.tolist()]
        parts = (np.unique(i[chosen]).tolist(), np.unique(j[chosen]).tolist())
        return Contact(share, rotate(b.rotation, normal), points, depth_m, parts)

    found = []
    if (sunk := meets & (enter < 0.0)).any():
        # The shortest push that clears every overlap. Deep in, only pushes that part the centres count.
        outward = unrotate(b.rotation, sub(a.position, b.position))
        ways = [*axes, *(scale(axis, -1.0) for axis in axes)]
        depths = [
            *(reach - apart)[:, sunk].max(axis=1).tolist(),
            *(reach + apart)[:, sunk].max(axis=1).tolist(),
        ]
        depth_m, normal = min(zip(depths, ways, strict=True))
        if depth_m > DEEP_M:
            normal = unit(outward, normal)
        found.append(contact(sunk, 0.0, normal, depth_m))
    if (coming := meets & ~sunk).any():
        first = int(np.where(coming, enter, np.inf).argmin())
        axis = int(enters[:, first].argmax())
        share, speed = float(enter[first]), float(speeds[axis, 0])
        near = coming & ((enter - share) * abs(speed) <= NEARLY_M)
        found.append(contact(near, share, scale(axes[axis], -1.0 if speed > 0.0 else 1.0), 0.0))
    return found


class _RockProbes(dict[int, tuple[int, Floats]]):
    """By serial: the revision of a rock, and its probes at that revision."""


def _rock_probes(sim: Sim, serial: int, rock: Rock) -> Floats:
    """Points just under the seeded surface where that is left, and a sample of the carved bricks."""
    known = sim.cached(_RockProbes)
    if serial not in known or known[serial][0] != rock.revision:
        directions = rocks.survey_directions()
        points = directions * np.maximum(rocks.seeded_radii(rock.seed, rock.nominal_m, directions) - 2.5, 0.0)
        points = points[:, rocks.solid_points(rock, points)]
        if rock.slots.size:
            corners = (np.array(np.nonzero(rock.slots >= 0)) - rock.span) * rocks.BRICK
            brick, *within = np.nonzero(rock.bricks[rock.slots[rock.slots >= 0]])
            sample = slice(None, None, len(brick) // MOST_ROCK_PROBES + 1)
            voxels = corners[:, brick[sample]] + np.array([axis[sample] for axis in within])
            points = np.concatenate([points, voxels * rocks.VOXEL_M], axis=1)
        for gone in [other for other in known if not sim.exists(other)]:
            del known[gone]
        known[serial] = rock.revision, points
    return known[serial][1]


def _rock_normal(rock: Rock, points: Floats, fallback: Vec) -> Vec:
    """The direction away from the solid voxels around some points."""
    offsets = np.indices((5, 5, 5)).reshape(3, 1, -1) - 2
    around = rocks.voxels_at(points[:, :: points.shape[1] // 8 + 1])[:, :, None] + offsets
    solid = rocks.solid_voxels(rock, around.reshape(3, -1)).reshape(-1, 125)
    x, y, z = (offsets * solid).reshape(3, -1).cumsum(axis=1)[:, -1].tolist()
    return unit((float(-x), float(-y), float(-z)), fallback)


Touch = tuple[float, rocks.Bools, float]
"""A share of the tick, the points that touch then, and how deep they are."""


def _touch_sphere(points: Floats, step: Vec, radius_m: float) -> list[Touch]:
    squares = squared_lengths(points) - radius_m * radius_m
    if (sunk := squares < 0.0).any():
        return [(0.0, sunk, radius_m - float(np.sqrt(squared_lengths(points).min())))]
    pace = dot(step, step)
    closing = points[0] * step[0] + points[1] * step[1] + points[2] * step[2]
    roots = closing * closing - pace * squares
    if pace < TINY or not (meets := (roots >= 0.0) & (closing < 0.0)).any():
        return []
    shares = np.where(meets, (-closing - np.sqrt(np.maximum(roots, 0.0))) / pace, np.inf)
    share = float(shares.min())
    return [(share, (shares - share) * length(step) <= NEARLY_M, 0.0)] if share <= 1.0 else []


def _touch_rock(points: Floats, step: Vec, rock: Rock, span: tuple[float, float]) -> list[Touch]:
    sunk = rocks.solid_points(rock, points)
    found: list[Touch] = [(0.0, sunk, ROCK_DEPTH_M)] if sunk.any() else []
    enter, leave = max(span[0], 0.0), min(span[1], 1.0)
    marches = ceil(length(step) * (leave - enter) / rocks.MARCH_M)
    for march in range(marches):
        share = enter + (leave - enter) * (march + 1) / marches
        if (met := rocks.solid_points(rock, points + column(scale(step, share))) & ~sunk).any():
            return [*found, (enter + (leave - enter) * march / marches, met, 0.0)]
    return found


def ground_contacts(sim: Sim, serial: int, a: Body, ground: int, b: Body, step: Vec) -> list[Contact]:
    """As `hull_contacts`, for a hull or a rock against a rock or a planet."""
    turn = matrix(compose(inverse(b.rotation), a.rotation))
    place, step = unrotate(b.rotation, sub(a.position, b.position)), unrotate(b.rotation, step)
    if hull := sim.get(serial, Hull):
        points, owners = sim.blueprint(hull.design).probes
        points = transform(turn, sub(place, apply(turn, hull.centre)), points)
        alive = np.array(hull.hp)[owners] > 0.0
    else:
        points = transform(turn, place, _rock_probes(sim, serial, sim.of(serial, Rock)))
        owners, alive = np.zeros(0, np.intp), np.ones(points.shape[1], np.bool_)
    reach_m = b.radius_m + rocks.VOXEL_M
    range_m = reach_m + length(step)
    near = np.flatnonzero(alive & (squared_lengths(points) <= range_m * range_m))
    span = sphere_span(place, step, a.radius_m + reach_m)
    if not near.size or span is None:
        return []
    points, rock = points[:, near], sim.get(ground, Rock)
    found = []
    for share, met, depth_m in (
        _touch_rock(points, step, rock, span) if rock else _touch_sphere(points, step, b.radius_m)
    ):
        touching = points[:, met] + column(scale(step, share))
        x, y, z = touching.cumsum(axis=1)[:, -1].tolist()
        normal = unit((x, y, z), unit(place, UP))
        if rock:
            normal = _rock_normal(rock, touching, unit(place, UP))
        spots = [
            add(b.position, rotate(b.rotation, (x, y, z))) for x, y, z in _outermost(touching).T.tolist()
        ]
        parts = np.unique(owners[near[met]]).tolist() if hull else []
        found.append(Contact(share, rotate(b.rotation, normal), spots, depth_m, (parts, [])))
    return found
