"""Where everything was during a run. It is stored, so that a run's map opens under any rules."""

import math
from bisect import bisect_right
from contextlib import suppress
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from components.vec import Vec
from engine.protocol.files import write_atomically
from engine.protocol.report import Report, ShipFix, Survey
from engine.protocol.units import TICKS_PER_S

TRACK = "track.json"
MAX_PLAYER_POINTS = 160
MAX_OTHER_POINTS = 60
MAX_TRACKS = 16
MAX_BODIES = 60
MAX_BEACONS = 30
LEAST_GAP_TICKS = 15


class Track(Struct, omit_defaults=True):
    id: str
    side: str
    """`player` for seat 0, `enemy` or `other`."""
    points: list[Vec]
    defeated: bool
    ticks: tuple[int, int] | None = None
    """Of the first point and the last, between which the others are evenly spaced. 0.1.0 stored none."""
    out_tick: int | None = None
    """When it was first seen to be defeated, or gone."""
    seat: int | None = None


class Place(Struct):
    id: str
    at: Vec
    radius_m: float


class Chart(Struct):
    """A map of what moved where in one run, in metres, in world space."""

    tracks: list[Track] = []
    bodies: list[Place] = []
    beacons: list[Place] = []


class Fix(NamedTuple):
    tick: int
    position: Vec
    velocity: Vec | None = None


@dataclass
class Trail:
    """One ship's fixes, no closer together than `LEAST_GAP_TICKS` but for the last."""

    fixes: list[Fix] = field(default_factory=list)
    defeated: bool = False
    out_tick: int | None = None

    def add(self, fix: Fix) -> None:
        fixes = self.fixes
        if fixes and fix.tick <= fixes[-1].tick:
            return
        if len(fixes) > 1 and fixes[-1].tick - fixes[-2].tick < LEAST_GAP_TICKS:
            fixes.pop()
        fixes.append(fix)

    def track(self, id: str, side: str, seat: int | None) -> Track:
        first, last = self.fixes[0].tick, self.fixes[-1].tick
        most = MAX_OTHER_POINTS if seat is None else MAX_PLAYER_POINTS
        steps = min(most, -((first - last) // LEAST_GAP_TICKS))
        points = [_rounded(self._at(first + (last - first) * n / max(steps, 1))) for n in range(steps + 1)]
        points = points if len(set(points)) > 1 else points[:1]
        return Track(id, side, points, self.defeated, (first, last), self.out_tick, seat)

    def _at(self, tick: float) -> Vec:
        """On the cubic that meets the fixes before and after at their velocities."""
        after = bisect_right(self.fixes, tick, key=attrgetter("tick"))
        if after == len(self.fixes):
            return self.fixes[-1].position
        start, end = self.fixes[after - 1 : after + 1]
        t, seconds = (tick - start.tick) / (end.tick - start.tick), (end.tick - start.tick) / TICKS_PER_S
        mean = [(q - p) / seconds for p, q in zip(start.position, end.position, strict=True)]
        x, y, z = (
            p + (q - p) * t * t * (3 - 2 * t) + seconds * t * (1 - t) * (v * (1 - t) - w * t)
            for p, q, v, w in zip(
                start.position, end.position, start.velocity or mean, end.velocity or mean, strict=True
            )
        )
        return x, y, z


class TrackKeeper:
    """Follows the reports of a run, for its `TRACK` file.

    The audit cannot give a map: it holds only what the seats sensed.
    """

    def __init__(self) -> None:
        self._begin(None)

    def _begin(self, scene: tuple[str | None, int] | None) -> None:
        self._scene, self._surveyed_tick = scene, 0
        self._trails: dict[str, Trail] = {}
        self._ships: dict[str, ShipFix] = {}
        self._present: set[str] = set()
        self._kills: set[str] = set()
        self._places: dict[tuple[bool, str], tuple[Vec, float]] = {}

    def is_due(self, tick: int) -> bool:
        """Whether a report of this tick should have a survey."""
        return tick - self._surveyed_tick >= LEAST_GAP_TICKS

    def take(self, report: Report) -> None:
        if not report.seats:
            return
        first = report.seats[0]
        if (scene := (first.view["scenario"], first.tally.attempts)) != self._scene:
            self._begin(scene)
        # An outcome freezes the world, unless other seats play on.
        tick = (report.seat_count == 1 and first.tally.outcome_tick) or report.frame
        if report.survey:
            self._take_survey(report.survey, tick)
        # A ship that is destroyed outright is in no survey as defeated.
        for seat in report.seats:
            events = seat.view.get("events", ())
            downed = {
                each["ship"]: each["tick"] for each in events if each["what"] in ("defeated", "destroyed")
            }
            downed |= {id: downed.get(id, tick) for id in seat.tally.kills if id not in self._kills}
            self._kills.update(seat.tally.kills)
            for id in downed.keys() & self._trails.keys():
                trail = self._trails[id]
                trail.defeated, trail.out_tick = True, min(downed[id], trail.out_tick or tick)

    def _take_survey(self, survey: Survey, tick: int) -> None:
        before, self._present, self._surveyed_tick = self._present, {ship.id for ship in survey.ships}, tick
        for ship in survey.ships:
            self._ships[ship.id] = ship
            trail = self._trails.get(ship.id) or self._trails.setdefault(ship.id, Trail())
            trail.add(Fix(tick, ship.position_m, ship.velocity_mps))
            trail.defeated = ship.defeated
            trail.out_tick = (trail.out_tick or tick) if ship.defeated else None
        for id in before - self._present:
            trail = self._trails[id]
            trail.defeated |= self._ships[id].seat is not None
            trail.out_tick = trail.out_tick or tick
        for is_beacon, landmarks in ((False, survey.bodies), (True, survey.beacons)):
            for each in landmarks:
                self._places[is_beacon, each.id] = each.position_m, each.radius_m

    def save(self, run_dir: Path) -> None:
        """Writes the track into the run's directory.

        Call it once the agents are gone, since it sees through fog. A full disk fails nothing.
        """
        if self._trails:
            with suppress(OSError):
                write_atomically(run_dir / TRACK, msgspec.json.encode(self.chart()), sync=False)

    def chart(self) -> Chart:
        """The seats' tracks, and whatever came nearest to the first."""
        ships = sorted(self._ships.values(), key=lambda ship: (ship.seat is None, ship.seat))
        if not ships:
            return Chart()
        path = self._track(ships[0]).points
        own = [*path[::8], path[-1]]

        def gap_m(at: Vec) -> float:
            return min(math.dist(at, point) for point in own)

        def nearest(beacons: bool, most: int) -> list[Place]:
            places = [(id, *place) for (is_beacon, id), place in self._places.items() if is_beacon == beacons]
            places.sort(key=lambda place: gap_m(place[1]) - place[2])
            return [Place(id, _rounded(at), round(radius, 1)) for id, at, radius in places[:most]]

        ships[1:] = sorted(ships[1:], key=lambda ship: (ship.seat is None, gap_m(ship.position_m)))
        tracks = list(map(self._track, ships[:MAX_TRACKS]))
        return Chart(tracks, nearest(False, MAX_BODIES), nearest(True, MAX_BEACONS))

    def _track(self, ship: ShipFix) -> Track:
        side = "player" if ship.seat == 0 else "enemy" if ship.allegiance == "Enemy" else "other"
        return self._trails[ship.id].track(ship.id, side, ship.seat)


def decode_chart(data: bytes) -> Chart:
    """An empty one, if the bytes are not those of a `TRACK` file."""
    try:
        return msgspec.json.decode(data, type=Chart)
    except (msgspec.DecodeError, UnicodeError):
        return Chart()


def _rounded(position: Vec) -> Vec:
    x, y, z = (round(axis, 1) for axis in position)
    return x, y, z
