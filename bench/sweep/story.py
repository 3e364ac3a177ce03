"""What the report tells of one run beyond its score: a map of what moved where, and a transcript."""

import math
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from bench.geometry import METRES_PER_UNIT, metres
from bench.runs.audit import read_events
from bench.runs.rows import Narrator, Row
from bench.snapshot import Ship, Snapshot, Vector
from engine.protocol.units import TICKS_PER_S

STORY = "story.json"
MAX_PLAYER_POINTS = 160
MAX_OTHER_POINTS = 40
MAX_TRACKS = 12
MAX_BODIES = 60
MAX_BEACONS = 30
# A step longer than this is drawn as a curve, from the velocities at its two ends.
STRAIGHT_TICKS = 30


class Track(Struct):
    id: str
    side: str
    """`player`, `enemy` or `other`."""
    points: list[Vector]
    defeated: bool


class Place(Struct):
    id: str
    at: Vector
    radius_m: float


class Chart(Struct):
    """In metres, in world space."""

    tracks: list[Track] = []
    bodies: list[Place] = []
    beacons: list[Place] = []


class Story(Struct):
    chart: Chart
    rows: list[Row] = []
    report: str | None = None


class _Fix(NamedTuple):
    tick: int
    position: Vector
    velocity: Vector


class ChartBuilder:
    """Fed each snapshot. The audit cannot give a map: it holds bearings, but not which way the ship faced."""

    def __init__(self) -> None:
        self._scene: tuple[str | None, int] | None = None
        self._fixes: dict[str, list[_Fix]] = {}
        self._ships: dict[str, Ship] = {}
        self._places: dict[tuple[bool, str], tuple[Vector, float]] = {}

    def take(self, tick: int, snapshot: Snapshot) -> None:
        if (scene := (snapshot.scenario, snapshot.tally.attempts)) != self._scene:
            self._scene, self._fixes, self._ships, self._places = scene, {}, {}, {}
        for ship in snapshot.ships:
            self._ships[ship.id] = ship
            fix = _Fix(snapshot.tally.outcome_tick or tick, ship.position, ship.linear_velocity)
            self._fixes.setdefault(ship.id, []).append(fix)
        for body in snapshot.bodies:
            self._places[False, body.id] = body.position, body.radius
        for beacon in snapshot.beacons:
            self._places[True, beacon.id] = beacon.position, 0.0

    def chart(self) -> Chart:
        """The player's track, and whatever came nearest to it."""
        tracks = sorted(map(self._track, self._ships.values()), key=lambda track: track.side != "player")
        if not tracks:
            return Chart()
        own = _thinned(tracks[0].points, MAX_OTHER_POINTS)

        def gap_m(at: Vector) -> float:
            return min(math.dist(at, point) for point in own)

        def nearest(beacons: bool, most: int) -> list[Place]:
            places = [
                Place(id, _in_metres(at), metres(radius))
                for (is_beacon, id), (at, radius) in self._places.items()
                if is_beacon == beacons
            ]
            return sorted(places, key=lambda place: gap_m(place.at) - place.radius_m)[:most]

        tracks[1:] = sorted(tracks[1:], key=lambda track: gap_m(track.points[-1]))
        return Chart(tracks[:MAX_TRACKS], nearest(False, MAX_BODIES), nearest(True, MAX_BEACONS))

    def _track(self, ship: Ship) -> Track:
        side = "player" if ship.controller == "Player" else "enemy" if ship.allegiance == "Enemy" else "other"
        fixes = self._fixes[ship.id]
        path = [fixes[0].position, *(point for pair in pairwise(fixes) for point in _between(*pair))]
        points = _thinned(path, MAX_PLAYER_POINTS if side == "player" else MAX_OTHER_POINTS)
        return Track(ship.id, side, list(map(_in_metres, points)), ship.defeated)


def transcript(audit: Path) -> list[Row]:
    narrator = Narrator()
    return [row for event in read_events(audit) for row in narrator.rows(event)]


def _in_metres(position: Vector) -> Vector:
    x, y, z = (round(axis * METRES_PER_UNIT, 1) for axis in position)
    return x, y, z


def _between(start: _Fix, end: _Fix) -> Iterator[Vector]:
    """Points along the cubic that meets both fixes at their velocities, ending with the second."""
    ticks = end.tick - start.tick
    pieces, seconds = min(ticks // STRAIGHT_TICKS, MAX_OTHER_POINTS), ticks / TICKS_PER_S
    for piece in range(1, pieces):
        t = piece / pieces
        x, y, z = (
            p + (q - p) * t * t * (3 - 2 * t) + seconds * t * (1 - t) * (v * (1 - t) - w * t)
            for p, q, v, w in zip(start.position, end.position, start.velocity, end.velocity, strict=True)
        )
        yield x, y, z
    yield end.position


def _thinned(path: list[Vector], most: int) -> list[Vector]:
    """Both ends, and points about evenly spaced along the way."""
    spacing = sum(math.dist(*leg) for leg in pairwise(path)) / most
    kept = path[:1]
    for point in path[1:-1]:
        if math.dist(point, kept[-1]) > spacing:
            kept.append(point)
    return kept if path[-1] == kept[-1] else [*kept, path[-1]]
