"""What a round does to what it meets: hulls part by part, torpedoes, rocks and planets."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from components.body import Body
from components.events import Struck
from components.run import TICK_S
from components.scenery import Rock
from components.ship import CELL_M, Hull
from components.trig import turn
from components.vec import (
    ZERO,
    Vec,
    along,
    clamp,
    dot,
    length,
    matrix,
    scale,
    sphere_entry,
    unit,
)
from components.weapons import Damage, Missile, Rounds, Row
from components.world import NOBODY
from systems.combat.damage import provoke, wound
from systems.hulls.blueprint import Blueprint, Floats
from systems.hulls.measure import column, squared_lengths, transform
from systems.hulls.rays import box_span, parts_on_paths
from systems.sim import Sim
from systems.world.carving import strike_rock
from systems.world.rocks import Bools, first_solid

ROUND_RADIUS_M = 0.5
RATED_MPS = 1000.0
KINETIC_FACTORS = (0.25, 2.0)
PIERCE_FACTORS = (0.5, 3.0)
SPENT = 0.001
KINETIC, PIERCE, EXPLOSIVE = DAMAGES = tuple(Damage)
_SIDE = CELL_M / 2.0 + ROUND_RADIUS_M
TORPEDO_CELLS = (
    ((-_SIDE, -_SIDE, -CELL_M - ROUND_RADIUS_M), (_SIDE, _SIDE, 0.0)),
    ((-_SIDE, -_SIDE, 0.0), (_SIDE, _SIDE, CELL_M + ROUND_RADIUS_M)),
)


class Meeting(NamedTuple):
    """A round's path meets a body in this tick. Meetings sort into the order in which they are resolved."""

    column: int
    share: float
    serial: int
    parts: list[tuple[float, int]]
    """The share of the tick at which it meets each part or cell."""
    path: Floats
    """Its start and its step, in the body's own frame."""


def torpedo_cells_on_path(start: Vec, step: Vec) -> list[tuple[float, int]]:
    spans = [(box_span(low, high, start, step), cell) for cell, (low, high) in enumerate(TORPEDO_CELLS)]
    return sorted(
        (max(span[0], 0.0), cell) for span, cell in spans if span and span[0] <= 1.0 and span[1] >= 0.0
    )


def _paths_past(body: Body, origin: Vec, motion: Floats) -> Floats:
    """Where rounds start and how they step, as six rows in the frame of a body that has already moved."""
    right, up, back = matrix(body.rotation)
    figures = np.array(
        (*along(body.position, body.velocity, -TICK_S), *body.velocity, *right, *up, *back, *origin)
    )
    relative = motion - figures[:6, None]
    starts, steps = relative[:3], relative[3:]
    steps *= TICK_S
    if body.spin != ZERO:
        # The path starts from where the body was turned a tick ago, which is where the last one ended.
        swing = transform(matrix(turn(scale(body.spin, TICK_S))), ZERO, starts) - starts
        starts += swing
        steps -= swing
    terms = relative.reshape(2, 3, 1, -1) * figures[6:15].reshape(3, 3, 1)
    paths: Floats = (terms[:, 0] + terms[:, 1] + terms[:, 2]).reshape(6, -1)
    paths[:3] += figures[15:, None]
    return paths


def _rock_shares(rock: Rock, starts: Floats, steps: Floats, slugs: Bools) -> Floats:
    if not slugs.any() or slugs.all():
        return first_solid(rock, starts, steps)
    # Slugs are marched apart, or every bullet would take as many samples as the longest path.
    shares = np.empty(len(slugs))
    for group in (slugs, ~slugs):
        shares[group] = first_solid(rock, starts[:, group], steps[:, group])
    return shares


def meetings_with(sim: Sim, serial: int, body: Body, table: Floats, found: NDArray[np.intp]) -> list[Meeting]:
    hull, missile = sim.get(serial, Hull), sim.get(serial, Missile)
    paths = _paths_past(body, hull.centre if hull else ZERO, table[:6].take(found, axis=1))
    starts, steps = paths[:3], paths[3:]
    if hull:
        hits = parts_on_paths(sim.blueprint(hull.design), hull.hp, starts, steps, ROUND_RADIUS_M)
    elif rock := sim.get(serial, Rock):
        shares = _rock_shares(rock, starts, steps, table[Row.RAKE_M][found] >= 0.0).tolist()
        hits = {path: [(share, 0)] for path, share in enumerate(shares) if share <= 1.0}
    else:
        hits = {}
        for path, (start, step) in enumerate(zip(starts.T.tolist(), steps.T.tolist(), strict=True)):
            if missile:
                hits[path] = torpedo_cells_on_path(start, step)
            elif (share := sphere_entry(start, step, body.radius_m)) is not None:
                hits[path] = [(share, 0)]
    return [
        Meeting(found.item(n), parts[0][0], serial, parts, paths[:, n]) for n, parts in hits.items() if parts
    ]


def raked_parts(blueprint: Blueprint, hp: list[float], start: Vec, way: Vec, rake_m: float) -> list[int]:
    """The live parts within `rake_m` of a whole line: nearest depth first, then outward from the line."""
    direction, centres = column(way), blueprint.centres - column(start)

    def depth_of(points: Floats) -> Floats:
        depths: Floats = points[0] * way[0] + points[1] * way[1] + points[2] * way[2]
        return depths

    depths = depth_of(centres)
    on_line = direction * depths
    outward = squared_lengths(centres - on_line)
    low, high = centres - blueprint.extents, centres + blueprint.extents
    for _ in range(6):
        nearest = np.minimum(np.maximum(on_line, low), high)
        on_line = direction * depth_of(nearest)
    within = squared_lengths(nearest - on_line) <= (rake_m + ROUND_RADIUS_M) * (rake_m + ROUND_RADIUS_M)
    # Depths are compared by the metre, so that a layer struck almost squarely is still one layer.
    ranked = zip(
        np.floor(depths - depths.min() + 0.5).tolist(),
        outward.tolist(),
        range(len(hp)),
        within.tolist(),
        strict=True,
    )
    return [part for _, _, part, near in sorted(ranked) if near and hp[part] > 0.0]


def _damage_factor(kind: float, closing_mps: float) -> float:
    return clamp(closing_mps / RATED_MPS, *KINETIC_FACTORS) if kind == KINETIC else 1.0


def pierce_cost(full_hp: float, closing_mps: float) -> float:
    return full_hp / clamp(closing_mps / RATED_MPS, *PIERCE_FACTORS)


def _penetrate(
    sim: Sim, rounds: Rounds, meeting: Meeting, hull: Hull | None, figures: list[float], closing_mps: float
) -> bool:
    """Takes a round through the parts on its path. True if it stops; `figures` keeps what is left of it."""
    serial, kind, number = meeting.serial, figures[Row.KIND], int(figures[Row.NUMBER])
    crossed = rounds.crossed.get(number, [])
    parts = [part for _, part in meeting.parts]
    hp = hull.hp if hull else sim.of(serial, Missile).hp
    if hull and figures[Row.RAKE_M] > 0.0 and any(hp[part] > 0.0 for part in parts):
        x, y, z, dx, dy, dz = meeting.path.tolist()
        parts = raked_parts(
            sim.blueprint(hull.design), hp, (x, y, z), unit((dx, dy, dz)), figures[Row.RAKE_M]
        )
    factor = _damage_factor(kind, closing_mps)
    for part in parts:
        had = hp[part]
        if had <= 0.0 or (serial, part) in crossed:
            continue
        damage = figures[Row.AMOUNT] * factor
        if hull:
            wound(sim, serial, hull, part, damage)
        else:
            hp[part] = max(had - damage, 0.0)
        if kind == PIERCE:
            full_hp = sim.blueprint(hull.design).parts[part].full_hp if hull else had
            figures[Row.POWER] -= pierce_cost(full_hp, closing_mps)
            crossed = rounds.crossed[number] = [*crossed, (serial, part)]
            if figures[Row.POWER] < SPENT:
                return True
        else:
            figures[Row.AMOUNT] -= had / factor
            if figures[Row.AMOUNT] < SPENT or kind == EXPLOSIVE:
                return True
    return False


def resolve(sim: Sim, rounds: Rounds, meetings: list[Meeting]) -> None:
    """Oldest round first, and each round's bodies in the order of its path."""
    table, stopped = rounds.table, -1
    serial = shooter = NOBODY
    for meeting in meetings:
        at = meeting.column
        if at == stopped:
            continue
        if meeting.serial != serial:
            serial, shooter = meeting.serial, -1
            body, hull, rock = sim.of(serial, Body), sim.get(serial, Hull), sim.get(serial, Rock)
            ground = hull is None and sim.get(serial, Missile) is None
        figures = table[:, at].tolist()
        x, y, z, vx, vy, vz, owner, _, _, kind, amount, _, rake_m, _, _ = figures
        velocity = (vx, vy, vz)
        speed = length(velocity)
        closing_mps = speed - dot(body.velocity, velocity) / speed if speed else 0.0
        point = along((x, y, z), velocity, meeting.share * TICK_S)
        sim.events.append(Struck(serial, point, body.velocity, DAMAGES[int(kind)], amount, ground))
        if rock:
            x, y, z, dx, dy, dz = meeting.path.tolist()
            place = along((x, y, z), (dx, dy, dz), meeting.share)
            strike_rock(sim, serial, place, amount * _damage_factor(kind, closing_mps), joins=rake_m < 0.0)
        elif hull and owner != shooter:
            shooter = int(owner)
            provoke(sim, serial, shooter)
        if ground or _penetrate(sim, rounds, meeting, hull, figures, closing_mps):
            table[Row.TICKS_LEFT, at], stopped = 0.0, at
        else:
            table[:, at] = figures
