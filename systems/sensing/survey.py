"""Under fog, each seat's record of what it senses, and its memory of what it has lost."""

from components.body import Body
from components.flight import Autopilot, Course, Manoeuvre
from components.sensors import Kind, Sighting, Tracks
from components.vec import ZERO, Vec, distance
from systems.combat.sight import target_radius_m
from systems.flight.courses import disengage, engage
from systems.seats import Seat, seats
from systems.sensing.coverage import sweep, under_fog
from systems.sensing.naming import is_known, kind_of, names_of, relation_of
from systems.sim import Sim, System

MOST_LOST = 100
"""How many lost contacts a seat remembers."""


def _number_newcomers(seat: Seat, tracks: Tracks, serials: list[int]) -> None:
    """The seat's own ships first, then by range: the order of serials would tell which was spawned first."""
    sim, ships = seat.sim, seat.ships
    new = [serial for serial in serials if serial not in tracks.numbers]
    eye = sim.of(ships[0], Body).position if ships else ZERO
    new.sort(key=lambda serial: -1.0 if serial in ships else distance(eye, sim.of(serial, Body).position))
    for serial in new:
        tracks.last_number += 1
        tracks.numbers[serial] = tracks.last_number


def _sighting(seat: Seat, serial: int, position: Vec, velocity: Vec) -> Sighting:
    sim = seat.sim
    kind = kind_of(sim, serial)
    id, name = names_of(sim, serial, kind, earned=is_known(seat, serial))
    relation, radius_m = relation_of(seat, seat.ship, serial), target_radius_m(sim, serial)
    return Sighting(kind, relation, id, name, position, velocity, radius_m, sim.now - 1)


def _fly_to_last_known(seat: Seat, serial: int, sighting: Sighting) -> None:
    """A course that kept after a lost contact would show where it has gone."""
    for ship in seat.ships:
        course = seat.sim.of(ship, Autopilot).course
        if course is None or course.target != serial:
            continue
        if course.action in (Manoeuvre.MATCH_TARGET, Manoeuvre.APPROACH):
            disengage(seat.sim, ship)
        elif course.action is Manoeuvre.GOTO:
            clearance_m = course.radius_m + sighting.radius_m
            engage(
                seat.sim,
                ship,
                Course(Manoeuvre.GOTO_POSITION, vector=sighting.position, radius_m=clearance_m),
            )


def _forget_oldest(sim: Sim, tracks: Tracks) -> None:
    """Ships are forgotten last. What is forgotten keeps its number for as long as it exists."""
    lost = tracks.lost
    for serial in sorted(lost, key=lambda serial: lost[serial].kind is Kind.SHIP)[:-MOST_LOST]:
        del lost[serial]
    tracks.numbers = {
        serial: number
        for serial, number in tracks.numbers.items()
        if sim.exists(serial) or serial in lost or serial in tracks.vanished
    }


def _survey_for(seat: Seat) -> None:
    sim, tracks, serials = seat.sim, seat.one(Tracks), sweep(seat)
    for serial in tracks.vanished:
        tracks.numbers.pop(serial, None)
    _number_newcomers(seat, tracks, serials)
    before, tracks.sensed, tracks.vanished = tracks.sensed, {}, []
    for serial in sorted(serials, key=tracks.numbers.__getitem__):
        body = sim.of(serial, Body)
        tracks.sensed[serial] = body.position, body.velocity
        tracks.lost.pop(serial, None)
    for serial, motion in before.items():
        if serial in tracks.sensed:
            continue
        if sim.exists(serial):
            tracks.lost[serial] = _sighting(seat, serial, *motion)
            _fly_to_last_known(seat, serial, tracks.lost[serial])
        else:
            tracks.vanished.append(serial)
    if len(tracks.lost) > MOST_LOST:
        _forget_oldest(sim, tracks)


def survey(sim: Sim) -> None:
    """Brings every seat's `Tracks` up to date, if the scenario has fog."""
    if under_fog(sim):
        for seat in seats(sim):
            _survey_for(seat)


class Survey(System):
    """Runs last, so that it finds the world as every reader will."""

    def process(self, sim: Sim) -> None:
        survey(sim)
