"""Damage to rocks: craters, the chunks that they cut free, and the end of a rock.

Each point of damage removes one voxel, the solid one nearest its crater's centre. Hits are gathered and
carved a few times a second, and the rock is surveyed for loose pieces less often than that.
"""

from math import ceil, floor, pi, sqrt

import numpy as np

from components.body import Body, Free, Identity, Lifetime, Solid
from components.events import BrokeUp
from components.run import ticks_in
from components.scenery import Crater, Crumbling, Rock, Voxel
from components.sensors import Signature
from components.trig import cube_root
from components.vec import Vec, add, along, cross, distance, length, rotate, unit
from systems.hulls.measure import column, squared_lengths
from systems.physics.pieces import label_pieces
from systems.physics.rocks import (
    BRICK,
    VOXEL_M,
    VOXEL_M3,
    Ints,
    lattice,
    set_voxels,
    span_for,
    weigh_rock,
    window,
)
from systems.sim import Sim, System
from systems.workload import work_through

JOIN_M = 10.0
"""A turret round this near a crater enlarges it."""
MOST_CRATERS = 64
WIDEST_CRATER_M = 320.0
"""A crater grows no further, which bounds the work of one hit on a rock of any size."""
CARVE_TICKS = 10
SURVEY_TICKS = 45
SMALLEST_PIECE = 8
"""In voxels: 1000 m³. Less than this is dust."""
CHUNK_S = 30.0
CHUNK_DRIFT_MPS = 2.0
SURVEY_MARGIN = 32
"""Voxels around the fresh craters within which loose pieces are looked for."""
WHOLE_SPAN = 3
"""A rock of up to this many bricks from centre to side is always surveyed whole."""
WIDEST_SURVEY = 256
"""In voxels. A rock that fits is surveyed whole once a crater is half as wide as itself."""
MOST_VOXELS_SEARCHED = 4_000_000
"""In a tick, over all rocks. A crater or a survey that has begun is finished."""


def rock_signature_m(radius_m: float) -> float:
    return 100.0 + radius_m / 2.0


def _metres(voxel: Voxel) -> Vec:
    return (voxel[0] * VOXEL_M, voxel[1] * VOXEL_M, voxel[2] * VOXEL_M)


def _disturb(sim: Sim, serial: int) -> None:
    if sim.get(serial, Crumbling) is None:
        sim.add(serial, Crumbling(sim.now, sim.now + SURVEY_TICKS))


def _new_crater(rock: Rock, point: Vec) -> Crater:
    settled = [crater for crater in rock.craters if crater.owed < 1.0 and not crater.fresh]
    if len(rock.craters) >= MOST_CRATERS and settled:
        rock.craters.remove(min(settled, key=lambda crater: crater.radius_m))
    i, j, k = (floor(axis / VOXEL_M + 0.5) for axis in point)
    rock.craters.append(Crater((i, j, k)))
    return rock.craters[-1]


def strike_rock(
    sim: Sim, serial: int, point: Vec, damage: float, *, joins: bool, most_m: float | None = None
) -> None:
    """Does damage at a point of the rock's own frame. A hit that `joins` enlarges a crater near it."""
    rock = sim.of(serial, Rock)
    if rock.invulnerable or damage <= 0.0:
        return
    _disturb(sim, serial)
    if joins:
        for crater in rock.craters:
            near = distance(point, _metres(crater.centre)) <= crater.radius_m + JOIN_M
            if near and crater.radius_m < WIDEST_CRATER_M:
                crater.owed += damage
                crater.most_m = None
                return
    crater = _new_crater(rock, point)
    crater.owed, crater.most_m = damage, most_m


def scoop_rock(sim: Sim, serial: int, point: Vec, radius_m: float) -> int:
    """Removes a ball of rock about a point of its own frame at once, and says how many voxels that took."""
    rock = sim.of(serial, Rock)
    _disturb(sim, serial)
    crater = _new_crater(rock, point)
    crater.radius_m, crater.fresh = radius_m, True
    low, high = _box_around(rock, [crater], 1)
    voxels = np.array(np.nonzero(window(rock, low, high))) + np.array(low).reshape(3, 1)
    voxels = voxels[:, squared_lengths(voxels * VOXEL_M - column(point)) <= radius_m * radius_m]
    count = int(voxels.shape[1])
    if count:
        set_voxels(rock, voxels, False)
        rock.voxels = max(rock.voxels - count, 1)
    return count


def _box_around(rock: Rock, craters: list[Crater], margin: int) -> tuple[Voxel, Voxel]:
    lowest, highest = lattice(rock)
    reaches = [(crater.centre, ceil(crater.radius_m / VOXEL_M) + margin) for crater in craters]
    a, b, c = (min(max(min(at[n] - r for at, r in reaches), lowest[n]), highest[n] - 1) for n in range(3))
    d, e, f = (max(min(max(at[n] + r + 1 for at, r in reaches), highest[n]), lowest[n] + 1) for n in range(3))
    return (a, b, c), (d, e, f)


def _carve(rock: Rock, crater: Crater, farthest_m: float) -> int:
    """Removes the voxels that a crater's damage has paid for, none beyond `farthest_m` from its centre.

    Returns how many it has searched among.
    """
    wanted = floor(crater.owed)
    crater.owed -= wanted
    crater.fresh = True
    most_m = min(crater.most_m or WIDEST_CRATER_M, WIDEST_CRATER_M, farthest_m)
    old_m = crater.radius_m
    growth_m = cube_root(old_m * old_m * old_m + wanted * VOXEL_M3 * 1.5 / pi) - old_m + VOXEL_M
    while True:
        crater.radius_m = min(old_m + growth_m, most_m)
        low, high = _box_around(rock, [crater], 0)
        x, y, z = (np.arange(low[n], high[n], dtype=np.int32) - crater.centre[n] for n in range(3))
        squares = ((x * x)[:, None] + y * y)[:, :, None] + z * z
        reach = crater.radius_m / VOXEL_M
        found = np.flatnonzero(window(rock, low, high) & (squares <= floor(reach * reach)))
        if len(found) >= wanted or crater.radius_m >= most_m:
            break
        growth_m *= 2.0
    taken = found[np.argsort(squares.ravel()[found], kind="stable")[:wanted]]
    if len(taken) == wanted:
        crater.radius_m = sqrt(int(squares.ravel()[taken[-1]])) * VOXEL_M
    if len(taken):
        set_voxels(
            rock, np.array(np.unravel_index(taken, squares.shape)) + np.array(low).reshape(3, 1), False
        )
        rock.voxels = max(rock.voxels - len(taken), 1)
    return int(squares.size)


def _fit(body: Body, rock: Rock, voxels: Ints) -> None:
    """Sizes a rock by all of its solid voxels."""
    squares = voxels[0] * voxels[0] + voxels[1] * voxels[1] + voxels[2] * voxels[2]
    i, j, k = voxels[:, squares.argmin()].tolist()
    rock.voxels, rock.heart = voxels.shape[1], _metres((i, j, k))
    body.radius_m = min(body.radius_m, (sqrt(int(squares.max())) + 1.0) * VOXEL_M)


def _cut_chunk(sim: Sim, serial: int, body: Body, rock: Rock, voxels: Ints) -> None:
    i, j, k = (int(total) // voxels.shape[1] for total in voxels.cumsum(axis=1)[:, -1])
    voxels = voxels - np.array([[i], [j], [k]])
    offset = rotate(body.rotation, _metres((i, j, k)))
    velocity = along(add(body.velocity, cross(body.spin, offset)), unit(offset), CHUNK_DRIFT_MPS)
    loose = Body(add(body.position, offset), body.rotation, velocity, body.spin, body.radius_m * 2.0)
    chunk = Rock(rock.kind, rock.seed, 0.0, 0, 0, rock.texture, rock.destroy_sound)
    _fit(loose, chunk, voxels)
    chunk.span = span_for(loose.radius_m)
    set_voxels(chunk, voxels, True)
    weigh_rock(loose, chunk)
    if body.mass:
        body.velocity = along(body.velocity, unit(offset), -CHUNK_DRIFT_MPS * loose.mass / body.mass)
    ends = sim.now + ticks_in(CHUNK_S)
    identity = Identity("", "", "chunk")
    solid = Solid(sim.of(serial, Solid).family or serial, ends)
    sim.spawn(
        identity, loose, chunk, Free(), solid, Lifetime(ends), Signature(rock_signature_m(loose.radius_m))
    )


def _take_survey_box(body: Body, rock: Rock) -> tuple[Voxel, Voxel] | None:
    """Where to look for what the fresh craters have cut loose. Those that it covers are fresh no more."""
    fresh = [crater for crater in rock.craters if crater.fresh]
    if not fresh:
        return None
    gutted = 2.0 * max(crater.radius_m for crater in fresh) >= body.radius_m
    low, high = _box_around(rock, fresh, SURVEY_MARGIN)
    if rock.span <= WHOLE_SPAN or (gutted and 2 * rock.span * BRICK <= WIDEST_SURVEY):
        low, high = lattice(rock)
    elif max(b - a for a, b in zip(low, high, strict=True)) > WIDEST_SURVEY:
        fresh = fresh[:1]
        low, high = _box_around(rock, fresh, SURVEY_MARGIN)
    for crater in fresh:
        crater.fresh = False
    return low, high


def _survey(sim: Sim, serial: int, body: Body, rock: Rock, low: Voxel, high: Voxel) -> None:
    """Frees the loose pieces in a box. Where that is the whole rock, it measures what is left."""
    whole = (low, high) == lattice(rock)
    solid = window(rock, low, high)
    flat, pieces = label_pieces(solid)
    voxels = np.array(np.unravel_index(flat, solid.shape)) + np.array(low).reshape(3, 1)
    sizes = np.bincount(pieces, minlength=1)
    attached = np.zeros(len(sizes), np.bool_)
    if not whole:
        # What reaches the edge of the window may be held from outside it.
        for n in range(3):
            attached[pieces[(voxels[n] == low[n]) | (voxels[n] == high[n] - 1)]] = True
    elif sizes.max() >= SMALLEST_PIECE:
        attached[sizes.argmax()] = True
    else:
        sim.events.append(
            BrokeUp(serial, body.position, body.velocity, body.radius_m, None, rock.destroy_sound)
        )
        if sim.of(serial, Identity).id:
            sim.signal_about("OnDestroyed", serial)
        sim.retire(serial)
        return
    stays = attached[pieces]
    if not stays.all():
        for piece in np.flatnonzero(~attached & (sizes >= SMALLEST_PIECE)).tolist():
            _cut_chunk(sim, serial, body, rock, voxels[:, pieces == piece])
        set_voxels(rock, voxels[:, ~stays], False)
        rock.voxels = max(rock.voxels - int(np.count_nonzero(~stays)), 1)
        voxels = voxels[:, stays]
    if whole:
        _fit(body, rock, voxels)
        signature = sim.of(serial, Signature)
        if not signature.authored:
            signature.size_m = rock_signature_m(body.radius_m)
    if body.mass:
        weigh_rock(body, rock)


def _wear(sim: Sim, row: tuple[int, Body, Rock, Crumbling]) -> int:
    """Carves and surveys a rock if that is due, and returns how many voxels it has looked at.

    What is left once those pass half the limit waits until the rock is next carved.
    """
    serial, body, rock, crumbling = row
    if sim.now < crumbling.carve_tick:
        return 0
    crumbling.carve_tick = sim.now + CARVE_TICKS
    looked_at = 0
    for crater in rock.craters:
        if crater.owed >= 1.0:
            looked_at += _carve(rock, crater, length(_metres(crater.centre)) + body.radius_m + VOXEL_M)
            if 2 * looked_at > MOST_VOXELS_SEARCHED:
                return looked_at
    if sim.now < crumbling.survey_tick:
        return looked_at
    box = _take_survey_box(body, rock)
    if not any(crater.fresh for crater in rock.craters):
        sim.remove(serial, Crumbling)
    if box is None:
        return looked_at
    _survey(sim, serial, body, rock, *box)
    x, y, z = (high - low for low, high in zip(*box, strict=True))
    return looked_at + x * y * z


class Carving(System):
    """Carves each hit rock a few times a second, and later checks it for loose pieces."""

    needs = Crumbling

    def process(self, sim: Sim) -> None:
        work_through(sim, sim.query(Body, Rock, Crumbling), _wear, MOST_VOXELS_SEARCHED, "rocks to carve")
