"""The broad phase for solid bodies: which pairs may touch in this tick, and what lies along a line."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVarTuple

import numpy as np
from numpy.typing import NDArray

from components.body import Body, Solid
from components.coasting import LEASH_M, Coasters
from components.run import TICK_S
from components.vec import ZERO, Vec, length, scale, sphere_entry, sub
from systems.hulls.blueprint import Floats
from systems.hulls.measure import column, squared_lengths
from systems.sim import Sim

SLACK_M = 200.0
"""A body keeps its neighbours until it strays this far from where they were found."""
SLACK_MPS = 300.0
"""A body also loses its neighbours once it is this much faster than when they were found."""
EARLY_SHARE = 0.6
SKIN_M = 5.0
MOST_STRAYS = 24
"""With more at once, one sweep of everything is cheaper than a search for each."""
FEW_SOLIDS = 40
"""Up to this many, looking at each is cheaper than a search of the index."""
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
    position: Vec = ZERO
    velocity: Vec = ZERO
    radius_m: float = 0.0
    most_mps: float = 0.0
    reach_m: float = 0.0
    """How far from its centre it can touch anything in one tick."""

    def renew(self) -> tuple[float, float, float, float]:
        """Starts from the body as it is. Returns a sphere that holds all it can touch within the limits."""
        body = self.body
        self.position, self.velocity, self.radius_m = body.position, body.velocity, body.radius_m
        self.most_mps = length(body.velocity) + SLACK_MPS
        self.reach_m = self.radius_m + self.most_mps * TICK_S + SKIN_M
        return (*self.position, self.reach_m + SLACK_M)


def _strays(proxies: list[BroadPhaseProxy], slack_m: float) -> list[int]:
    """The bodies that have left their proxies. One that has not moved costs only identity tests."""
    strays, most = [], slack_m * slack_m
    for proxy in proxies:
        body = proxy.body
        if body.radius_m > proxy.radius_m:
            strays.append(proxy.serial)
        elif body.position is not proxy.position:
            (x, y, z), (i, j, k) = body.position, proxy.position
            x, y, z = x - i, y - j, z - k
            if x * x + y * y + z * z > most:
                strays.append(proxy.serial)
        if body.velocity is not proxy.velocity:
            x, y, z = body.velocity
            if x * x + y * y + z * z > proxy.most_mps * proxy.most_mps:
                strays.append(proxy.serial)
    return strays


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
        self.pairs: list[tuple[Entry, Entry, float]] = []
        """Each with the squared distance beyond which the two cannot meet in one tick."""
        self._solids: list[Entry] = []
        self._proxies: list[BroadPhaseProxy] = []
        self._balls = np.zeros((4, 0))
        self._numbers: dict[int, int] = {}
        """Each serial's place in the three above."""
        self._awake: list[BroadPhaseProxy] = []
        self._reviews = self._changes = -1

    def follow(self, solids: list[Entry], coasters: Coasters) -> None:
        """Re-indexes each body that is new or has left its proxy, and updates `pairs`."""
        new = self._take_in(solids) if solids is not self._solids else None
        if new is not None or coasters.changes != self._changes:
            self._changes = coasters.changes
            self._awake = [proxy for proxy in self._proxies if type(proxy.body) is Body]
        moved = _strays(self._awake, SLACK_M)
        if coasters.reviews != self._reviews:
            self._reviews = coasters.reviews
            coasting = [proxy for proxy in self._proxies if type(proxy.body) is not Body]
            moved += _strays(coasting, SLACK_M - LEASH_M)
        if moved or new is not None:
            # Those that would soon stray go along, since much of the cost is the same for any number.
            self._reindex([*moved, *(new or ()), *_strays(self._awake, SLACK_M * EARLY_SHARE)])

    def _reindex(self, moved: list[int]) -> None:
        numbers, proxies = {self._numbers[serial]: None for serial in moved}, self._proxies
        for number in numbers:
            self._balls[:, number] = proxies[number].renew()
        found = _overlaps(self._balls) if len(numbers) > MOST_STRAYS else self._overlaps_since(numbers)
        self.pairs = [
            (self._solids[i], self._solids[j], reach_m * reach_m)
            for i, j in sorted({(min(ij), max(ij)) for ij in found})
            for reach_m in [proxies[i].reach_m + proxies[j].reach_m]
        ]

    def near_box(self, low: Vec, high: Vec) -> list[Entry]:
        """At least all the solids that reach into a box."""
        places, radii = self._balls[:3], self._balls[3]
        outside = np.maximum(column(low) - places, places - column(high)).max(axis=0)
        return [self._solids[number] for number in (outside < radii).nonzero()[0].tolist()]

    def _take_in(self, solids: list[Entry]) -> list[int]:
        """Takes a new list of solids, keeps the proxies of those that remain, and returns who is new."""
        proxies, balls = self._proxies, self._balls
        before = {proxy.body: number for number, proxy in enumerate(proxies)}
        places = [before.get(body, -1) for _, body, _ in solids]
        self._solids, self._numbers = solids, {row[0]: number for number, row in enumerate(solids)}
        self._proxies = [
            proxies[place] if place >= 0 else BroadPhaseProxy(*row[:2])
            for place, row in zip(places, solids, strict=True)
        ]
        self._balls = balls.take(places, axis=1) if proxies else np.zeros((4, len(solids)))
        return [row[0] for place, row in zip(places, solids, strict=True) if place < 0]

    def _overlaps_since(self, moved: dict[int, None]) -> Iterator[tuple[int, int]]:
        for first, second, _ in self.pairs:
            i, j = self._numbers.get(first[0]), self._numbers.get(second[0])
            if i is not None and j is not None and i not in moved and j not in moved:
                yield i, j
        numbers = list(moved)
        rows, near = _touch(self._balls[:, numbers, None], self._balls[:, None]).nonzero()
        yield from (
            (numbers[row], j)
            for row, j in zip(rows.tolist(), near.tolist(), strict=True)
            if j != numbers[row]
        )


def meeting_pairs(sim: Sim) -> list[tuple[Entry, Entry]]:
    """The pairs whose bounding spheres meet in this tick, by serial. The cache changes only the cost."""
    solids = sim.query(Body, Solid)
    if len(solids) < 2:
        return []
    known = sim.cached(Neighbours)
    known.follow(solids, sim.coasters)
    meeting = []
    for first, second, most in known.pairs:
        a, b = first[1], second[1]
        (x, y, z), (i, j, k) = a.position, b.position
        x, y, z = x - i, y - j, z - k
        if x * x + y * y + z * z <= most and (a.mass or b.mass):
            step = scale(sub(a.velocity, b.velocity), TICK_S)
            if sphere_entry((x, y, z), step, a.radius_m + b.radius_m + SKIN_M) is not None:
                meeting.append((first, second))
    return meeting


def box_round(start: Vec, end: Vec, margin_m: float) -> tuple[Vec, Vec]:
    """The low and high corners of the box that holds a line with a margin, and a little more."""
    (x0, y0, z0), (x1, y1, z1), m = start, end, margin_m + SKIN_M
    if x1 < x0:
        x0, x1 = x1, x0
    if y1 < y0:
        y0, y1 = y1, y0
    if z1 < z0:
        z0, z1 = z1, z0
    return (x0 - m, y0 - m, z0 - m), (x1 + m, y1 + m, z1 + m)


def beside_line(
    rows: Iterable[tuple[int, Body, *Rest]], start: Vec, end: Vec, margin_m: float = 0.0
) -> list[tuple[int, Body, *Rest]]:
    """A quick first cut of a query: the rows whose bodies come within a margin of the box round a line."""
    (x0, y0, z0), (x1, y1, z1) = box_round(start, end, margin_m)
    near = []
    for row in rows:
        body = row[1]
        x, y, z = body.position
        r = body.radius_m
        if x0 - r < x < x1 + r and y0 - r < y < y1 + r and z0 - r < z < z1 + r:
            near.append(row)
    return near


def solids_near(sim: Sim, start: Vec, end: Vec, margin_m: float = 0.0) -> list[Entry]:
    """At least the solids that are `beside_line`, by serial, found without a look at each of many."""
    solids = sim.query(Body, Solid)
    if len(solids) <= FEW_SOLIDS:
        return solids
    known = sim.cached(Neighbours)
    known.follow(solids, sim.coasters)
    return known.near_box(*box_round(start, end, margin_m))
