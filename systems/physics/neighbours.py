"""The broad phase for solid bodies: which pairs may touch in this tick, and what lies along a line."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVarTuple

import numpy as np
from numpy.typing import NDArray

from components.body import Body, Solid
from components.run import TICK_S
from components.vec import Vec, length, scale, sphere_entry, sub
from systems.hulls.blueprint import Floats
from systems.hulls.measure import squared_lengths
from systems.sim import Sim

SLACK_M = 200.0
"""A body keeps its neighbours until it strays this far from where they were found."""
SLACK_SQUARED = SLACK_M * SLACK_M
SLACK_MPS = 300.0
"""A body also loses its neighbours once it is this much faster than when they were found."""
SKIN_M = 5.0
MOST_STRAYS = 24
"""With more at once, one sweep of everything is cheaper than a search for each."""
SWEEP_BATCH = 64
SWEEP_AXIS = (0.48, 0.6, 0.64)
"""A unit vector along which no wall or row of bodies is likely to stand square."""

Entry = tuple[int, Body, Solid]
Rest = TypeVarTuple("Rest")


@dataclass(slots=True)
class BroadPhaseProxy:
    """Where a body was when its neighbours were found, and the limits within which they stay so."""

    serial: int
    body: Body
    position: Vec
    x: float
    y: float
    z: float
    velocity: Vec
    radius_m: float
    most_mps: float

    @classmethod
    def of(cls, serial: int, body: Body) -> "BroadPhaseProxy":
        most_mps = length(body.velocity) + SLACK_MPS
        return cls(serial, body, body.position, *body.position, body.velocity, body.radius_m, most_mps)

    def ball(self) -> tuple[float, float, float, float]:
        """The centre and radius of a sphere that holds all that the body can touch within those limits."""
        return (*self.position, self.radius_m + SLACK_M + self.most_mps * TICK_S + SKIN_M)


def _touch(a: Floats, b: Floats) -> NDArray[np.bool_]:
    reaches: Floats = a[3] + b[3]
    return squared_lengths(a[:3] - b[:3]) <= reaches * reaches


def _overlaps(balls: Floats) -> Iterator[tuple[int, int]]:
    """Sorts the balls along one axis, and tests each against those that begin before it ends."""
    middles = balls[0] * SWEEP_AXIS[0] + balls[1] * SWEEP_AXIS[1] + balls[2] * SWEEP_AXIS[2]
    order = (middles - balls[3]).argsort(kind="stable")
    balls, middles = balls[:, order], middles[order]
    ends = (middles - balls[3]).searchsorted(middles + balls[3], side="right")
    for first in range(0, len(order), SWEEP_BATCH):
        batch = slice(first, first + SWEEP_BATCH)
        i, j = _touch(balls[:, batch, None], balls[:, None, first : ends[batch].max()]).nonzero()
        yield from zip(order[first + i[i < j]].tolist(), order[first + j[i < j]].tolist(), strict=True)


class Neighbours:
    """Every pair of solids that could meet while each stays within its proxy."""

    def __init__(self) -> None:
        self.pairs: list[tuple[Entry, Entry]] = []
        self._solids: list[Entry] = []
        self._proxies: list[BroadPhaseProxy] = []
        self._balls = np.zeros((4, 0))
        self._numbers: dict[int, int] = {}
        """Each serial's place in the three above."""

    def follow(self, solids: list[Entry]) -> None:
        """Re-indexes each body that is new or has left its proxy, and updates `pairs`."""
        moved = self._strays()
        if solids is not self._solids:
            moved += self._take_in(solids)
        elif not moved:
            return
        numbers = {self._numbers[serial]: None for serial in moved if serial in self._numbers}
        for number in numbers:
            self._proxies[number] = BroadPhaseProxy.of(*solids[number][:2])
            self._balls[:, number] = self._proxies[number].ball()
        found = _overlaps(self._balls) if len(numbers) > MOST_STRAYS else self._overlaps_since(numbers)
        self.pairs = [(solids[i], solids[j]) for i, j in sorted({(min(ij), max(ij)) for ij in found})]

    def _strays(self) -> list[int]:
        """The bodies that have left their proxies. One that has not moved costs only identity tests."""
        strays = []
        for proxy in self._proxies:
            body = proxy.body
            if body.radius_m > proxy.radius_m or (
                body.velocity is not proxy.velocity and length(body.velocity) > proxy.most_mps
            ):
                strays.append(proxy.serial)
            elif body.position is not proxy.position:
                x, y, z = body.position
                x, y, z = x - proxy.x, y - proxy.y, z - proxy.z
                if x * x + y * y + z * z > SLACK_SQUARED:
                    strays.append(proxy.serial)
        return strays

    def _take_in(self, solids: list[Entry]) -> list[int]:
        """Takes a new list of solids, keeps the proxies of those that remain, and returns who is new."""
        proxies, balls = self._proxies, self._balls
        before = {proxy.body: number for number, proxy in enumerate(proxies)}
        places = [before.get(body, -1) for _, body, _ in solids]
        self._solids, self._numbers = solids, {row[0]: number for number, row in enumerate(solids)}
        self._proxies = [
            proxies[place] if place >= 0 else BroadPhaseProxy.of(*row[:2])
            for place, row in zip(places, solids, strict=True)
        ]
        self._balls = balls.take(places, axis=1) if proxies else np.zeros((4, len(solids)))
        return [row[0] for place, row in zip(places, solids, strict=True) if place < 0]

    def _overlaps_since(self, moved: dict[int, None]) -> Iterator[tuple[int, int]]:
        for first, second in self.pairs:
            i, j = self._numbers.get(first[0]), self._numbers.get(second[0])
            if i is not None and j is not None and i not in moved and j not in moved:
                yield i, j
        for i in moved:
            near = np.flatnonzero(_touch(self._balls, self._balls[:, i, None]))
            yield from ((i, j) for j in near.tolist() if j != i)


def meeting_pairs(sim: Sim) -> list[tuple[Entry, Entry]]:
    """The pairs whose bounding spheres meet in this tick, by serial. The cache changes only the cost."""
    solids = sim.query(Body, Solid)
    if len(solids) < 2:
        return []
    known = sim.cached(Neighbours)
    known.follow(solids)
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
