"""What the report tells of one run beyond its score: a map of what moved where, and a transcript."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from bench.runs.audit import read_events
from bench.runs.rows import Narrator, Row
from components.vec import Vec
from engine.protocol.report import Report, ShipFix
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
    points: list[Vec]
    defeated: bool


class Place(Struct):
    id: str
    at: Vec
    radius_m: float


class Chart(Struct):
    """A map of what moved where in one run, in metres, in world space."""

    tracks: list[Track] = []
    bodies: list[Place] = []
    beacons: list[Place] = []


class Story(Struct):
    chart: Chart
    rows: list[Row] = []
    report: str | None = None


class _Fix(NamedTuple):
    tick: int
    position: Vec
    velocity: Vec


class ChartBuilder:
    """Builds a run's map as it is played.

    Fed each report. The audit cannot give a map: it holds bearings, but not which way the ship faced.
    """

    def __init__(self) -> None:
        self._scene: tuple[str | None, int] | None = None
        self._fixes: dict[str, list[_Fix]] = {}
        self._ships: dict[str, ShipFix] = {}
        self._places: dict[tuple[bool, str], tuple[Vec, float]] = {}

    def take(self, report: Report) -> None:
        survey, seat = report.survey, report.seats[0]
        if survey is None:
            return
        if (scene := (seat.view["scenario"], seat.tally.attempts)) != self._scene:
            self._scene, self._fixes, self._ships, self._places = scene, {}, {}, {}
        for ship in survey.ships:
            self._ships[ship.id] = ship
            fix = _Fix(seat.tally.outcome_tick or report.frame, ship.position_m, ship.velocity_mps)
            self._fixes.setdefault(ship.id, []).append(fix)
        for is_beacon, landmarks in ((False, survey.bodies), (True, survey.beacons)):
            for each in landmarks:
                self._places[is_beacon, each.id] = each.position_m, each.radius_m

    def chart(self) -> Chart:
        """The player's track, and whatever came nearest to it."""
        tracks = sorted(map(self._track, self._ships.values()), key=lambda track: track.side != "player")
        if not tracks:
            return Chart()
        own = _thinned(tracks[0].points, MAX_OTHER_POINTS)

        def gap_m(at: Vec) -> float:
            return min(math.dist(at, point) for point in own)

        def nearest(beacons: bool, most: int) -> list[Place]:
            places = [
                Place(id, _rounded(at), round(radius, 1))
                for (is_beacon, id), (at, radius) in self._places.items()
                if is_beacon == beacons
            ]
            return sorted(places, key=lambda place: gap_m(place.at) - place.radius_m)[:most]

        tracks[1:] = sorted(tracks[1:], key=lambda track: gap_m(track.points[-1]))
        return Chart(tracks[:MAX_TRACKS], nearest(False, MAX_BODIES), nearest(True, MAX_BEACONS))

    def _track(self, ship: ShipFix) -> Track:
        side = "player" if ship.seat == 0 else "enemy" if ship.allegiance == "Enemy" else "other"
        fixes = self._fixes[ship.id]
        path = [fixes[0].position, *(point for pair in pairwise(fixes) for point in _between(*pair))]
        points = _thinned(path, MAX_PLAYER_POINTS if side == "player" else MAX_OTHER_POINTS)
        return Track(ship.id, side, list(map(_rounded, points)), ship.defeated)


def transcript(audit: Path) -> list[Row]:
    """In a match, each row begins with its seat."""
    narrators: dict[int | None, Narrator] = defaultdict(Narrator)
    rows: list[Row] = []
    for event in read_events(audit):
        seat = event.get("seat")
        for row in narrators[seat].rows(event):
            tick = max(row.tick, rows[-1].tick) if rows else row.tick
            rows.append(Row(tick, row.lane, row.text if seat is None else f"seat {seat}: {row.text}"))
    return rows


def _rounded(position: Vec) -> Vec:
    x, y, z = (round(axis, 1) for axis in position)
    return x, y, z


def _between(start: _Fix, end: _Fix) -> Iterator[Vec]:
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


def _thinned(path: list[Vec], most: int) -> list[Vec]:
    """Both ends, and points about evenly spaced along the way."""
    spacing = sum(math.dist(*leg) for leg in pairwise(path)) / most
    kept = path[:1]
    for point in path[1:-1]:
        if math.dist(point, kept[-1]) > spacing:
            kept.append(point)
    return kept if path[-1] == kept[-1] else [*kept, path[-1]]
