"""Follows each held job until it is done or lost, and keeps a docked station's board up to date."""

from components.body import Body, Identity, Joint
from components.flight import Autopilot, Course, Manoeuvre
from components.jobs import Career, Errand, Posting
from components.ship import Cargo, Hull, Ship
from components.vec import distance, length, scale, sub, unit
from content.defs.events import Event
from systems.flight.courses import engage, engage_stop
from systems.flight.docking import partner_of
from systems.jobs.board import announce, board_refusal, end_unpaid, free_slots
from systems.jobs.offers import board_of, renew_expired
from systems.jobs.roles import note_goal
from systems.jobs.targets import unmark
from systems.seats import Seat, seat_of, seats
from systems.sectors.radio import radio
from systems.ship.hold import take
from systems.sim import Sim, System

REVIEW_TICKS = 15
JOIN_M, COMPANY_M, ARRIVED_M = 1000.0, 3000.0, 300.0
HAULER_MPS = 100.0
EASING_S = 10.0
"""The hauler slows so as to stay this long from its destination."""


def _is_beaten(sim: Sim, serial: int) -> bool:
    return sim.of(serial, Ship).neutralized or sim.of(serial, Hull).breaking_up


def _is_near(seat: Seat, body: Body, within_m: float) -> bool:
    """Whether an undocked ship of the seat is this near."""
    mine = (seat.sim.of(ship, Body) for ship in seat.ships)
    return any(not each.carrier and distance(each.position, body.position) <= within_m for each in mine)


def _escort(seat: Seat, posting: Posting, hauler: int) -> bool:
    """Flies the hauler. True once it has arrived, with its escort."""
    sim, body = seat.sim, seat.sim.of(hauler, Body)
    posting.under_way |= _is_near(seat, body, JOIN_M)
    course, leg = sim.of(hauler, Autopilot).course, sub(posting.destination or body.position, body.position)
    if length(leg) <= ARRIVED_M:
        if course and course.action is not Manoeuvre.STOP:
            engage_stop(sim, hauler)
        return _is_near(seat, body, COMPANY_M)
    if posting.under_way and not body.carrier:
        velocity = scale(unit(leg), min(HAULER_MPS, length(leg) / EASING_S))
        if course and course.action is Manoeuvre.MATCH_VELOCITY:
            course.vector = velocity
        else:
            engage(sim, hauler, Course(Manoeuvre.MATCH_VELOCITY, vector=velocity))
    return False


def _relieve(seat: Seat, posting: Posting, caller: int) -> bool:
    """Spends the medkit of a ship that is docked with the caller."""
    ship, item = partner_of(seat.sim, caller), posting.item or ""
    if ship not in seat.ships or item not in (cargo := seat.sim.of(ship, Cargo)).items:
        return False
    take(cargo, item, posting.count)
    return True


def _is_recovered(sim: Sim, posting: Posting, wreck: int) -> bool:
    return posting.item not in sim.of(wreck, Cargo).items and not sim.of(wreck, Body).carrier


def _finish(seat: Seat, posting: Posting) -> None:
    posting.done = True
    unmark(seat, posting)
    announce(seat.sim, Event.JOB_DONE, posting)
    radio(seat, posting.station_name, f"The {posting.kind} job is done. Dock here to hand it in.")


def _lose(seat: Seat, posting: Posting) -> None:
    end_unpaid(seat, posting, "Lost")
    radio(seat, posting.station_name, f"The {posting.kind} job is lost.")


def _review(seat: Seat, posting: Posting) -> None:
    sim = seat.sim
    station, target = sim.find(posting.station), sim.find(posting.ships[0]) if posting.ships else 0
    if station and _is_beaten(sim, station):
        _lose(seat, posting)
        return
    if posting.done or not target:
        return
    posting.place = sim.of(target, Body).position
    if posting.kind is Errand.RECOVER:
        done = _is_recovered(sim, posting, target)
    elif posting.kind is Errand.NEUTRALIZE:
        done = _is_beaten(sim, target)
    elif _is_beaten(sim, target):
        _lose(seat, posting)
        return
    else:
        done = (_escort if posting.kind is Errand.ESCORT else _relieve)(seat, posting, target)
    if done:
        _finish(seat, posting)


def note_destroyed(sim: Sim, gone: int) -> None:
    """Settles the jobs that needed a ship or station which is about to leave the world in pieces."""
    hull = sim.get(gone, Hull)
    if not (hull and sim.get(gone, Ship)):
        return
    if not hull.breaking_up and any(hull.hp[: sim.blueprint(hull.design).section_count]):
        return
    id = sim.of(gone, Identity).id
    for seat in seats(sim):
        for posting in list(seat.one(Career).held):
            is_target = id in posting.ships[:1] and not posting.done
            emptied = posting.kind is Errand.RECOVER and posting.item not in sim.of(gone, Cargo).items
            if is_target and (posting.kind is Errand.NEUTRALIZE or (emptied and not hull.breaking_up)):
                _finish(seat, posting)
            elif is_target or id == posting.station:
                # It is already leaving, and must not be dismissed with the others.
                posting.ships = [each for each in posting.ships if each != id]
                _lose(seat, posting)


def show_board(seat: Seat, ship: int) -> None:
    """Brings the board of the station at which a ship is docked up to date."""
    if not board_refusal(seat.sim, ship):
        station = partner_of(seat.sim, ship)
        free_slots(seat.sim, board_of(seat.sim, station))
        renew_expired(seat, station)


class Jobs(System):
    """Reviews held jobs four times a second, and a board as soon as a seat has docked at it."""

    def process(self, sim: Sim) -> None:
        is_due = sim.now % REVIEW_TICKS == 0
        for _, joint in sim.query(Joint) if is_due or sim.events else ():
            for berth in joint.berths:
                if seat := seat_of(sim, berth.ship):
                    show_board(seat, berth.ship)
        for seat in seats(sim) if is_due else ():
            for posting in list(seat.one(Career).held):
                _review(seat, posting)
            note_goal(seat)
