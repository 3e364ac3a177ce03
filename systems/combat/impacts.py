"""What a round does to what it meets: hulls part by part, torpedoes, rocks and planets."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from components.body import Body
from components.events import Struck
from components.run import TICK_S
from components.scenery import Rock
from components.ship import CELL_M, Hull
from components.vec import (
    ZERO,
    Vec,
    add,
    along,
    apply,
    clamp,
    cross,
    dot,
    length,
    matrix,
    sphere_span,
    transpose,
    unit,
)
from components.weapons import Damage, Missile, Rounds, Row
from systems.combat.damage import provoke, wound
from systems.hulls.blueprint import Blueprint, Floats
from systems.hulls.measure import column, squared_lengths
from systems.hulls.rays import box_span, parts_on_path
from systems.physics.contacts import transform
from systems.sim import Sim
from systems.world.carving import strike_rock
from systems.world.rocks import first_solid

ROUND_RADIUS_M = 0.5
RATED_MPS = 1000.0
KINETIC_FACTORS = (0.25, 2.0)
PIERCE_FACTORS = (0.5, 3.0)
SPENT = 0.001
_SIDE = CELL_M / 2.0 + ROUND_RADIUS_M
TORPEDO_CELLS = (
    ((-_SIDE, -_SIDE, -CELL_M - ROUND_RADIUS_M), (_SIDE, _SIDE, 0.0)),
    ((-_SIDE, -_SIDE, 0.0), (_SIDE, _SIDE, CELL_M + ROUND_RADIUS_M)),
)


@dataclass(slots=True, order=True)
class Meeting:
    """A round's path meets a body in this tick. Meetings sort into the order in which they are resolved."""

    column: int
    share: float
    serial: int
    parts: list[tuple[float, int]] = field(compare=False)
    """The share of the tick at which it meets each part or cell."""
    start: Vec = field(compare=False)
    step: Vec = field(compare=False)
    """Its path in the body's own frame."""


def torpedo_cells_on_path(start: Vec, step: Vec) -> list[tuple[float, int]]:
    spans = [(box_span(low, high, start, step), cell) for cell, (low, high) in enumerate(TORPEDO_CELLS)]
    return sorted(
        (max(span[0], 0.0), cell) for span, cell in spans if span and span[0] <= 1.0 and span[1] >= 0.0
    )


def _rock_meetings(
    serial: int, body: Body, rock: Rock, table: Floats, found: NDArray[np.intp]
) -> list[Meeting]:
    back, paths = transpose(matrix(body.rotation)), table[:6].take(found, axis=1)
    starts = transform(back, ZERO, paths[:3] - column(along(body.position, body.velocity, -TICK_S)))
    steps = transform(back, ZERO, (paths[3:] - column(body.velocity)) * TICK_S)
    # Slugs are marched apart, or every bullet would take as many samples as the longest path.
    shares = np.full(len(found), np.inf)
    slugs = table[Row.RAKE_M][found] >= 0.0
    for group in (slugs, ~slugs):
        if group.any():
            shares[group] = first_solid(rock, starts[:, group], steps[:, group])
    hit = np.flatnonzero(shares <= 1.0)
    rows = zip(
        found[hit].tolist(), shares[hit].tolist(), starts.T[hit].tolist(), steps.T[hit].tolist(), strict=True
    )
    return [Meeting(at, share, serial, [], tuple(start), tuple(step)) for at, share, start, step in rows]


def meetings_with(sim: Sim, serial: int, body: Body, table: Floats, found: NDArray[np.intp]) -> list[Meeting]:
    """The body has already moved; the rounds have not."""
    if rock := sim.get(serial, Rock):
        return _rock_meetings(serial, body, rock, table, found)
    hull, missile = sim.get(serial, Hull), sim.get(serial, Missile)
    blueprint = sim.blueprint(hull.design) if hull else None
    if missile:
        found = found[table[Row.OWNER][found] != missile.owner]
    back, origin = transpose(matrix(body.rotation)), hull.centre if hull else ZERO
    (px, py, pz), (vx, vy, vz) = along(body.position, body.velocity, -TICK_S), body.velocity
    meetings = []
    for at, (x, y, z, dx, dy, dz) in zip(
        found.tolist(), table[:6].take(found, axis=1).T.tolist(), strict=True
    ):
        start, step = (x - px, y - py, z - pz), ((dx - vx) * TICK_S, (dy - vy) * TICK_S, (dz - vz) * TICK_S)
        if body.spin != ZERO:
            # The path starts from where the body was turned a tick ago, which is where the last one ended.
            swing = cross(body.spin, start)
            start, step = along(start, swing, TICK_S), along(step, swing, -TICK_S)
        start, step = add(apply(back, start), origin), apply(back, step)
        if hull and blueprint:
            parts = parts_on_path(blueprint, hull.hp, start, step, ROUND_RADIUS_M)
        elif missile:
            parts = torpedo_cells_on_path(start, step)
        else:
            span = sphere_span(start, step, body.radius_m)
            parts = [(max(span[0], 0.0), 0)] if span and span[0] <= 1.0 and span[1] >= 0.0 else []
        if parts:
            meetings.append(Meeting(at, parts[0][0], serial, parts, start, step))
    return meetings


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


def pierce_cost(full_hp: float, closing_mps: float) -> float:
    return full_hp / clamp(closing_mps / RATED_MPS, *PIERCE_FACTORS)


def _penetrate(sim: Sim, rounds: Rounds, meeting: Meeting, figures: list[float], closing_mps: float) -> bool:
    """Takes a round through the parts on its path. True if it stops; `figures` keeps what is left of it."""
    serial, hull = meeting.serial, sim.get(meeting.serial, Hull)
    kind, number = figures[Row.KIND], int(figures[Row.NUMBER])
    crossed = rounds.crossed.get(number, [])
    parts = [part for _, part in meeting.parts]
    if hull:
        hp, blueprint = hull.hp, sim.blueprint(hull.design)
        if figures[Row.RAKE_M] > 0.0 and any(hp[part] > 0.0 for part in parts):
            parts = raked_parts(blueprint, hp, meeting.start, unit(meeting.step), figures[Row.RAKE_M])
    else:
        hp = sim.of(serial, Missile).hp
    factor = clamp(closing_mps / RATED_MPS, *KINETIC_FACTORS) if kind == Damage.KINETIC else 1.0
    for part in parts:
        had = hp[part]
        if had <= 0.0 or (serial, part) in crossed:
            continue
        damage = figures[Row.AMOUNT] * factor
        if hull:
            wound(sim, serial, hull, part, damage)
        else:
            hp[part] = max(had - damage, 0.0)
        if kind == Damage.PIERCE:
            figures[Row.POWER] -= pierce_cost(blueprint.parts[part].full_hp if hull else had, closing_mps)
            crossed = rounds.crossed[number] = [*crossed, (serial, part)]
            if figures[Row.POWER] < SPENT:
                return True
        else:
            figures[Row.AMOUNT] -= had / factor
            if kind == Damage.EXPLOSIVE or figures[Row.AMOUNT] < SPENT:
                return True
    return False


def resolve(sim: Sim, rounds: Rounds, meetings: list[Meeting]) -> None:
    """Oldest round first, and each round's bodies in the order of its path."""
    table, stopped = rounds.table, -1
    for meeting in meetings:
        at, serial = meeting.column, meeting.serial
        if at == stopped:
            continue
        figures, body = table[:, at].tolist(), sim.of(serial, Body)
        velocity = (figures[Row.VX], figures[Row.VY], figures[Row.VZ])
        speed = length(velocity)
        closing_mps = speed - dot(body.velocity, velocity) / speed if speed else 0.0
        kind, amount = Damage(int(figures[Row.KIND])), figures[Row.AMOUNT]
        point = along((figures[Row.X], figures[Row.Y], figures[Row.Z]), velocity, meeting.share * TICK_S)
        ground = not (sim.get(serial, Hull) or sim.get(serial, Missile))
        sim.events.append(Struck(serial, point, body.velocity, kind, amount, ground))
        if not ground:
            provoke(sim, serial, int(figures[Row.OWNER]))
        elif sim.get(serial, Rock):
            factor = clamp(closing_mps / RATED_MPS, *KINETIC_FACTORS) if kind is Damage.KINETIC else 1.0
            place = along(meeting.start, meeting.step, meeting.share)
            strike_rock(sim, serial, place, amount * factor, joins=figures[Row.RAKE_M] < 0.0)
        if ground or _penetrate(sim, rounds, meeting, figures, closing_mps):
            table[Row.TICKS_LEFT, at], stopped = 0.0, at
        else:
            table[:, at] = figures
