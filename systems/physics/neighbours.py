"""The broad phase for solid bodies: which pairs may touch in this tick, and what lies along a line."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import sqrt
from typing import TypeVarTuple

import numpy as np

from components.body import Body, Solid
from components.run import TICK_S
from components.vec import Vec, length, scale, sphere_entry, sub
from systems.hulls.blueprint import Floats
from systems.hulls.measure import squared_lengths
from systems.sim import Sim

SLACK_M = 100.0
"""A body keeps its neighbours until it strays this far, along any axis, from where they were found."""
SLACK_MPS = 300.0
"""Or until it is this much faster."""
SKIN_M = 5.0
MOST_STRAYS = 8
"""With more at once, one sweep of everything is cheaper than a search for each."""
SWEEP_AXIS = (0.48, 0.6, 0.64)
"""A unit vector along which no wall or row of bodies is likely to stand square."""

Entry = tuple[int, Body, Solid]
Rest = TypeVarTuple("Rest")


@dataclass(slots=True)
class Mooring:
    """Where a body was when its neighbours were found, and the limits within which they stay so."""

    number: int
    body: Body
    position: Vec
    velocity: Vec
    radius_m: float
    most_mps: float

    @classmethod
    def of(cls, number: int, body: Body) -> "Mooring":
        return cls(
            number, body, body.position, body.velocity, body.radius_m, length(body.velocity) + SLACK_MPS
        )

    def ball(self) -> tuple[float, float, float, float]:
        """All that the body can touch."""
        return (*self.position, self.radius_m + sqrt(3.0) * SLACK_M + self.most_mps * TICK_S + SKIN_M)


def _overlaps(balls: Floats) -> list[tuple[int, int]]:
    """Sorts the balls along one axis, and tests each against those that begin before it ends."""
    middles = balls[0] * SWEEP_AXIS[0] + balls[1] * SWEEP_AXIS[1] + balls[2] * SWEEP_AXIS[2]
    order = (middles - balls[3]).argsort(kind="stable")
    balls, middles = balls[:, order], middles[order]
    ranks = np.arange(len(order))
    counts = (middles - balls[3]).searchsorted(middles + balls[3], side="right") - ranks - 1
    firsts = ranks.repeat(counts)
    seconds = firsts + 1 + np.arange(len(firsts)) - (counts.cumsum() - counts).repeat(counts)
    a, b = balls.take(firsts, axis=1), balls.take(seconds, axis=1)
    meet = squared_lengths(a[:3] - b[:3]) <= (a[3] + b[3]) * (a[3] + b[3])
    i, j = order[firsts[meet]], order[seconds[meet]]
    return list(zip(np.minimum(i, j).tolist(), np.maximum(i, j).tolist(), strict=True))


class Neighbours:
    """Every pair of solids that could meet while each stays at its mooring."""

    def __init__(self, solids: list[Entry]) -> None:
        self.solids = solids
        self._moorings = [Mooring.of(number, body) for number, (_, body, _) in enumerate(solids)]
        self._balls = np.array([mooring.ball() for mooring in self._moorings]).T.copy()
        self._keep(_overlaps(self._balls))

    def _keep(self, overlaps: list[tuple[int, int]]) -> None:
        self._overlaps = sorted(overlaps)
        self.pairs = [(self.solids[i], self.solids[j]) for i, j in self._overlaps]

    def _strays(self) -> list[Mooring]:
        """What has not moved still holds the very same tuples, so it costs three comparisons."""
        strays = []
        for mooring in self._moorings:
            body = mooring.body
            if body.radius_m > mooring.radius_m or (
                body.velocity is not mooring.velocity and length(body.velocity) > mooring.most_mps
            ):
                strays.append(mooring)
            elif body.position is not mooring.position:
                (x, y, z), (i, j, k) = body.position, mooring.position
                if not (
                    -SLACK_M < x - i < SLACK_M and -SLACK_M < y - j < SLACK_M and -SLACK_M < z - k < SLACK_M
                ):
                    strays.append(mooring)
        return strays

    def follow(self) -> None:
        """Moors again whatever has strayed."""
        strays = self._strays()
        if not strays:
            return
        balls, moved = self._balls, {stray.number: stray.body for stray in strays}
        for number, body in moved.items():
            mooring = self._moorings[number] = Mooring.of(number, body)
            balls[:, number] = mooring.ball()
        if len(moved) > MOST_STRAYS:
            self._keep(_overlaps(balls))
            return
        overlaps = [pair for pair in self._overlaps if pair[0] not in moved and pair[1] not in moved]
        for number in moved:
            reaches = balls[3] + balls[3, number]
            near = np.flatnonzero(squared_lengths(balls[:3] - balls[:3, number, None]) <= reaches * reaches)
            overlaps += [
                (min(number, other), max(number, other))
                for other in near.tolist()
                if other not in moved or other > number
            ]
        self._keep(overlaps)


def meeting_pairs(sim: Sim) -> list[tuple[Entry, Entry]]:
    """The pairs whose bounding spheres meet in this tick, by serial. The cache changes only the cost."""
    solids = sim.query(Body, Solid)
    if len(solids) < 2:
        return []
    known: Neighbours | None = sim.cache.get(Neighbours)
    if known is None or known.solids is not solids:
        known = sim.cache[Neighbours] = Neighbours(solids)
    else:
        known.follow()
    meeting = []
    for pair in known.pairs:
        a, b = pair[0][1], pair[1][1]
        if a.mass or b.mass:
            step = scale(sub(a.velocity, b.velocity), TICK_S)
            if sphere_entry(sub(a.position, b.position), step, a.radius_m + b.radius_m + SKIN_M) is not None:
                meeting.append(pair)
    return meeting


def beside_line(
    rows: Iterable[tuple[int, Body, *Rest]], start: Vec, end: Vec, margin_m: float = 0.0
) -> list[tuple[int, Body, *Rest]]:
    """A quick first cut of a query: the rows whose bodies come within a margin of the box round a line."""
    margin_m += SKIN_M
    (x0, x1), (y0, y1), (z0, z1) = (
        (min(a, b) - margin_m, max(a, b) + margin_m) for a, b in zip(start, end, strict=True)
    )
    near = []
    for row in rows:
        body = row[1]
        x, y, z = body.position
        r = body.radius_m
        if x0 - r < x < x1 + r and y0 - r < y < y1 + r and z0 - r < z < z1 + r:
            near.append(row)
    return near
