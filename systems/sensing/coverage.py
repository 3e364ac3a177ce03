"""The one rule of what a seat senses: its ships, what they hold or have on radar, and what is marked."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from components.body import Body
from components.mission import Mission, Story
from components.scenery import Globe, Rock
from components.sensors import Radar, Signature, Tracks
from components.vec import TINY, Vec, distance, sub
from systems.combat.sight import covered, covers, lock_range_m
from systems.hulls.blueprint import Floats
from systems.hulls.measure import as_rows, column, squared_lengths
from systems.seats import Seat
from systems.sim import Sim

FEW_LINES = 3
"""For no more lines of sight than this, a table of what might cover them costs more than it saves."""
LINES_AT_ONCE = 16


class FogByScenario(dict[str | None, bool]):
    """Spares every tick a search of the catalog."""


def under_fog(sim: Sim) -> bool:
    """Whether the scenario says `fog: true`."""
    known, name = sim.cached(FogByScenario), sim.one(Mission).scenario
    if name not in known:
        scenario = sim.catalog.scenarios.get(name or "")
        known[name] = scenario is not None and scenario.fog
    return known[name]


def held(seat: Seat) -> list[int]:
    """What is sensed at any range. A lock outlasts the range at which it could be made."""
    sim = seat.sim
    serials = [*seat.ships, *seat.one(Story).markers]
    for ship in seat.ships:
        radar = sim.of(ship, Radar)
        serials += [lock.target for lock in (radar.travel, radar.combat) if lock]
        if radar.search:
            serials.append(radar.search.candidate)
    return [serial for serial in serials if sim.exists(serial)]


def is_terrain(sim: Sim, serial: int) -> bool:
    return sim.get(serial, Rock) is not None or sim.get(serial, Globe) is not None


class _Cover:
    """The planets and rocks as columns, so that a line is tested only against those that it grazes."""

    def __init__(self, sim: Sim) -> None:
        self._sim, self._rows = sim, [*sim.query(Body, Globe), *sim.query(Body, Rock)]

    @cached_property
    def _balls(self) -> Floats:
        figures = [figure for _, body, _ in self._rows for figure in (*body.position, body.radius_m + 1.0)]
        return as_rows(figures, len(self._rows)).T

    def hidden(self, eye: Vec, places: dict[int, Vec]) -> list[int]:
        if not self._rows:
            return []
        if len(places) <= FEW_LINES:
            return [serial for serial, place in places.items() if covered(self._sim, eye, place, serial)]
        serials, steps = list(places), [sub(place, eye) for place in places.values()]
        hidden: dict[int, None] = {}
        for line, row in self._grazes(eye, np.array(steps)):
            serial, (blocker, body, _) = serials[line], self._rows[row]
            if serial not in hidden and covers(self._sim, blocker, body, eye, steps[line], serial):
                hidden[serial] = None
        return list(hidden)

    def _grazes(self, eye: Vec, steps: Floats) -> Iterator[tuple[int, int]]:
        """Each line from the eye, with each ball that it enters."""
        x, y, z = offsets = self._balls[:3] - column(eye)
        clearances = squared_lengths(offsets) - self._balls[3] * self._balls[3]
        for first in range(0, len(steps), LINES_AT_ONCE):
            i, j, k = some = steps[first : first + LINES_AT_ONCE].T[:, :, None]
            spans, depths = squared_lengths(some) + TINY, x * i + y * j + z * k
            shares = (depths / spans).clip(0.0, 1.0)
            lines, rows = (clearances + shares * (shares * spans - 2.0 * depths) < 0.0).nonzero()
            yield from zip((lines + first).tolist(), rows.tolist(), strict=True)


class _Traffic:
    """What has a signature and is not terrain, sifted again only when such a thing has come or gone."""

    def __init__(self) -> None:
        self._all: list[tuple[int, Body, Signature]] = []
        self._rows = self._all

    def rows(self, sim: Sim) -> list[tuple[int, Body, Signature]]:
        if (rows := sim.query(Body, Signature)) is not self._all:
            self._all, self._rows = rows, [row for row in rows if not is_terrain(sim, row[0])]
        return self._rows


def sweep(seat: Seat, *, terrain: bool = True) -> list[int]:
    """Works out all that the seat senses at this instant."""
    sim, found = seat.sim, dict.fromkeys(held(seat))
    rows = sim.query(Body, Signature) if terrain else sim.cached(_Traffic).rows(sim)
    cover = _Cover(sim)
    for ship in seat.ships:
        eye, radar, coverable = sim.of(ship, Body).position, sim.of(ship, Radar), {}
        for serial, body, signature in rows:
            if serial not in found and distance(eye, body.position) < lock_range_m(radar, signature):
                if not is_terrain(sim, serial):
                    coverable[serial] = body.position
                found[serial] = None
        for serial in cover.hidden(eye, coverable):
            del found[serial]
    return list(found)


def sensed(seat: Seat, *, terrain: bool = True) -> list[int]:
    """All that the seat senses. Without `terrain`, a rock or planet is left out unless locked or marked.

    Under fog it is what the last tick's survey found, so that all of it has a number.
    """
    sim = seat.sim
    if not under_fog(sim):
        return sweep(seat, terrain=terrain)
    serials = [serial for serial in seat.one(Tracks).sensed if sim.exists(serial)]
    if terrain:
        return serials
    kept = held(seat)
    return [serial for serial in serials if serial in kept or not is_terrain(sim, serial)]


def senses_place(seat: Seat, place: Vec, signature: Signature, serial: int = 0) -> bool:
    """Whether some radar of the seat would show a thing of this signature there."""
    sim = seat.sim
    for ship in seat.ships:
        eye = sim.of(ship, Body).position
        in_range = distance(eye, place) < lock_range_m(sim.of(ship, Radar), signature)
        if in_range and (is_terrain(sim, serial) or not covered(sim, eye, place, serial)):
            return True
    return False


def senses(seat: Seat, serial: int) -> bool:
    """Whether this thing is among the `sensed`."""
    sim = seat.sim
    if not sim.exists(serial):
        return False
    if under_fog(sim):
        return serial in seat.one(Tracks).sensed or serial in seat.ships
    if serial in held(seat):
        return True
    signature = sim.get(serial, Signature)
    return signature is not None and senses_place(seat, sim.of(serial, Body).position, signature, serial)
