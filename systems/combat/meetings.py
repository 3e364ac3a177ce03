"""Which rounds meet which bodies in a tick, and where. Each path is followed in its body's own frame."""

import numpy as np

from components.body import Body
from components.run import TICK_S
from components.scenery import Rock
from components.ship import CELL_M, Hull
from components.trig import turn
from components.vec import IDENTITY, ZERO, Vec, along, matrix, scale, sphere_entry, transpose
from components.weapons import Missile, Row
from systems.combat.reach import Near, within_reach
from systems.hulls.blueprint import Floats
from systems.hulls.measure import as_rows, squared_lengths
from systems.hulls.rays import box_span, parts_on_paths
from systems.hulls.sieve import Indices
from systems.physics.rocks import Bools, first_solid, first_solid_on
from systems.sim import Sim

ROUND_RADIUS_M = 0.5
LONG_STEP_M = 500.0
"""Of a longer step, only the stretch that is near a rock is marched."""
NO_TURN = matrix(IDENTITY)
_SIDE = CELL_M / 2.0 + ROUND_RADIUS_M
TORPEDO_CELLS = (
    ((-_SIDE, -_SIDE, -CELL_M - ROUND_RADIUS_M), (_SIDE, _SIDE, 0.0)),
    ((-_SIDE, -_SIDE, 0.0), (_SIDE, _SIDE, CELL_M + ROUND_RADIUS_M)),
)


Parts = list[tuple[float, int]]
"""The share of the tick at which a round meets each part or cell."""
Meeting = tuple[int, float, int, Parts, Floats, int]
"""A round meets a body. It is a plain tuple for speed, and sorts into the order in which it is resolved:

    column   the round's, in the table
    share    of the tick, at which they meet
    serial   the body's
    parts    what the round meets of it
    paths    the paths of several rounds, in the body's frame
    path     this round's column in `paths`
"""

# A body's frame is 27 rows of numbers:
MOTION = slice(0, 6)  # Its position a tick ago, and its velocity.
AXES = slice(6, 15)  # Its right, up and back, in the world.
CENTRE = slice(15, 18)  # Its centre of mass, along those axes.
SWING = slice(18, 27)  # Its turn in this tick, as a transposed matrix.


def _frame(body: Body, hull: Hull | None) -> tuple[float, ...]:
    """A body's frame, in the rows that are listed above."""
    right, up, back = matrix(body.rotation)
    was_at, centre = along(body.position, body.velocity, -TICK_S), hull.centre if hull else ZERO
    swung = NO_TURN if body.spin == ZERO else transpose(matrix(turn(scale(body.spin, TICK_S))))
    return was_at + body.velocity + right + up + back + centre + swung[0] + swung[1] + swung[2]


def _paths(motion: Floats, frames: Floats, spinning: bool) -> Floats:
    """Each round's start and step as six rows, in the frame of a body that has already moved."""
    motion -= frames[MOTION]
    starts, steps = motion[:3], motion[3:]
    steps *= TICK_S
    if spinning:
        # The path starts from where the body was turned a tick ago, which is where the last one ended.
        terms = frames[SWING].reshape(3, 3, -1) * starts[:, None]
        swing = terms[0] + terms[1] + terms[2] - starts
        starts += swing
        steps -= swing
    terms = motion.reshape(2, 3, 1, -1) * frames[AXES].reshape(3, 3, -1)
    paths: Floats = (terms[:, 0] + terms[:, 1] + terms[:, 2]).reshape(6, -1)
    paths[:3] += frames[CENTRE]
    return paths


def torpedo_cells_on_path(start: Vec, step: Vec) -> list[tuple[float, int]]:
    spans = [(box_span(low, high, start, step), cell) for cell, (low, high) in enumerate(TORPEDO_CELLS)]
    return sorted(
        (max(span[0], 0.0), cell) for span, cell in spans if span and span[0] <= 1.0 and span[1] >= 0.0
    )


def _rock_shares(rock: Rock, radius_m: float, starts: Floats, steps: Floats, slugs: Bools) -> Floats:
    if squared_lengths(steps).max() > LONG_STEP_M * LONG_STEP_M:
        paths = zip(starts.T.tolist(), steps.T.tolist(), strict=True)
        met = [first_solid_on(rock, radius_m, start, step) for start, step in paths]
        return np.array([np.inf if share is None else share for share in met])
    if not slugs.any() or slugs.all():
        return first_solid(rock, starts, steps)
    # Slugs are marched apart, or every bullet would take as many samples as the longest path.
    shares = np.empty(len(slugs))
    for group in (slugs, ~slugs):
        shares[group] = first_solid(rock, starts[:, group], steps[:, group])
    return shares


def _met(sim: Sim, serial: int, body: Body, found: Indices, table: Floats, paths: Floats) -> dict[int, Parts]:
    """Which paths meet a body that has no hull (a rock, a torpedo or a planet), and where."""
    starts, steps = paths[:3], paths[3:6]
    if rock := sim.get(serial, Rock):
        shares = _rock_shares(rock, body.radius_m, starts, steps, table[Row.RAKE_M][found] >= 0.0).tolist()
        return {path: [(share, 0)] for path, share in enumerate(shares) if share <= 1.0}
    hits, missile = {}, sim.get(serial, Missile)
    for path, (start, step) in enumerate(zip(starts.T.tolist(), steps.T.tolist(), strict=True)):
        if missile:
            hits[path] = torpedo_cells_on_path(start, step)
        elif (share := sphere_entry(start, step, body.radius_m)) is not None:
            hits[path] = [(share, 0)]
    return hits


def find_meetings(sim: Sim, table: Floats) -> list[Meeting]:
    """Every meeting of a round and a body in this tick: oldest round first, then along its path."""
    groups: dict[str | int, list[Near]] = {}
    hulls: dict[int, Hull] = {}
    for each in within_reach(sim, table):
        if hull := sim.get(each[0], Hull):
            hulls[each[0]] = hull
        # The hulls of one design are searched together, and any other body by itself.
        groups.setdefault(hull.design if hull else each[0], []).append(each)
    if not groups:
        return []
    near = [each for group in groups.values() for each in group]
    figures: list[float] = []
    spinning = False
    for serial, body, _ in near:
        figures += _frame(body, hulls.get(serial))
        spinning |= body.spin != ZERO
    frames, columns = as_rows(figures, len(near)).T, near[0][2]
    bodies = np.arange(len(near)).repeat([found.size for _, _, found in near])
    if len(near) > 1:
        frames, columns = frames.take(bodies, axis=1), np.concatenate([found for _, _, found in near])
    paths = _paths(table[:6].take(columns, axis=1), frames, spinning)

    meetings: list[Meeting] = []
    first = done = 0
    for key, group in groups.items():
        last = first
        for _, _, found in group:
            last += found.size
        some, which = paths[:, first:last], bodies[first:last] - done if done else bodies[:last]
        if isinstance(key, str):
            hps = [hulls[serial].hp for serial, _, _ in group]
            hits = parts_on_paths(sim.blueprint(key), hps, which, some, ROUND_RADIUS_M)
        else:
            hits = _met(sim, *group[0], table, some)
        for path, met in hits.items():
            if met:
                serial = group[which.item(path)][0]
                meetings.append((columns.item(first + path), met[0][0], serial, met, some, path))
        first, done = last, done + len(group)
    meetings.sort()
    return meetings
