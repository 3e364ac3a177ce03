"""What a seat may do with a job: accept it, hand it in, drop it, or pay to have its offer replaced."""

from components.body import Identity
from components.items import ItemCategory
from components.jobs import Board, BoardSlot, Career, Errand, Posting
from components.refusals import Reason, Refusal
from components.sectors import OpenWorld
from components.ship import Cargo
from components.stations import Station
from components.vec import Vec
from components.world import NOBODY
from content.defs.events import Event
from content.defs.stations import Service
from content.errors import quote
from systems.cargo.access import charge, purse_refusal, service_refusal
from systems.flight.docking import partner_of
from systems.jobs.offers import offers_on, renew
from systems.jobs.targets import bring_targets, dismiss_targets
from systems.seats import Seat, seats
from systems.sectors.stance import civilization_at, credit_job
from systems.ship.hold import take
from systems.ship.purse import Cause, pay
from systems.sim import Sim

DISCARD_CR = 100
MOST_HELD = 12
NO_WORLD = Refusal(Reason.UNWILLING, "only a generated world has jobs")


def announce(sim: Sim, event: Event, posting: Posting, **more: str) -> None:
    terms = {"kind": posting.kind.value, "station": posting.station, "post_key": posting.key}
    sim.signal(event, id=posting.id, reward_cr=posting.reward_cr, **terms, **more)


def has_board(sim: Sim, station: int) -> bool:
    """Whether it is a station that posts jobs while it lives."""
    services = found.services if (found := sim.get(station, Station)) else []
    return Service.JOBS in services and sim.one(OpenWorld).seed is not None


def board_refusal(sim: Sim, ship: int) -> Refusal | None:
    """Why the ship is at no board that it may use."""
    return NO_WORLD if sim.one(OpenWorld).seed is None else service_refusal(sim, ship, Service.JOBS)


def _named(postings: list[Posting], name: str, what: str) -> Posting | Refusal:
    """A job goes by its id, or by what follows the `#` if no other has that."""
    found = [each for each in postings if name in (each.id, each.id.rpartition("#")[2])]
    if len(found) == 1:
        return found[0]
    ids = ", ".join(each.id for each in found or postings) or "none"
    fault = "is more than one job" if found else f"is no job {what}"
    return Refusal(Reason.NO_JOB, f"{quote(name)} {fault}; {'give one of' if found else 'those are'}: {ids}")


def find_offer(sim: Sim, ship: int, name: str) -> Posting | Refusal:
    return board_refusal(sim, ship) or _named(
        offers_on(sim.get(partner_of(sim, ship), Board)), name, "on offer here"
    )


def find_held(seat: Seat, name: str, station: int = NOBODY) -> Posting | Refusal:
    """Of two that go by the name, the one that `station` posted."""
    held, id = seat.one(Career).held, seat.sim.of(station, Identity).id if station else ""
    posted_there = next((each for each in held if each.id == f"{id}#{name}"), None)
    return posted_there or _named(held, name, "that you hold")


def next_place(posting: Posting) -> Vec:
    """Where a held job goes next."""
    return posting.station_position if posting.done else posting.place


def _slot_of(board: Board, posting: Posting) -> BoardSlot | None:
    return next((slot for slot in board.slots if slot.offer is posting or slot.held == posting.id), None)


def accept_refusal(seat: Seat) -> Refusal | None:
    is_free = len(seat.one(Career).held) < MOST_HELD
    return Refusal(Reason.TOO_MANY, f"you hold {MOST_HELD} jobs, which is the most").unless(is_free)


def accept(seat: Seat, station: int, posting: Posting) -> None:
    board = seat.sim.of(station, Board)
    if slot := _slot_of(board, posting):
        slot.offer, slot.held = None, posting.id
    else:
        board.posted.remove(posting)
    seat.one(Career).held.append(posting)
    bring_targets(seat, posting)
    announce(seat.sim, Event.JOB_ACCEPTED, posting)


def discard_refusal(sim: Sim, ship: int, posting: Posting) -> Refusal | None:
    if posting.key:
        return Refusal(Reason.UNWILLING, "that job stays until it is taken")
    return purse_refusal(sim, ship, DISCARD_CR)


def discard(seat: Seat, ship: int, posting: Posting) -> None:
    sim, station = seat.sim, partner_of(seat.sim, ship)
    slot = _slot_of(sim.of(station, Board), posting)
    assert slot is not None
    charge(sim, ship, DISCARD_CR, Cause.SETTLE)
    renew(seat, station, slot, may_procure=False)


def hand_in_refusal(sim: Sim, ship: int, posting: Posting) -> Refusal | None:
    station = partner_of(sim, ship)
    if not station or sim.of(station, Identity).id != posting.station:
        return Refusal(Reason.NOT_DOCKED, f"it is handed in docked at {posting.station_name}")
    if refusal := board_refusal(sim, ship):
        return refusal
    if not (posting.done or posting.kind is Errand.PROCURE):
        return Refusal(Reason.NOT_DONE, "the job is not done")
    aboard, credits = sim.of(ship, Cargo).items.get(posting.item or "", 0), sim.of(station, Cargo).credits
    if posting.kind.delivers and aboard < posting.count:
        return Refusal(Reason.NO_STOCK, f"it needs {posting.count} {posting.item}; your hold has {aboard}")
    lack = Refusal(Reason.NO_CREDITS, f"the station's purse needs {posting.reward_cr} credits, has {credits}")
    return lack.unless(credits >= posting.reward_cr)


def _tally(sim: Sim, career: Career, posting: Posting) -> None:
    career.handed_in[posting.kind.value] = career.handed_in.get(posting.kind.value, 0) + 1
    if posting.kind is Errand.PROCURE and posting.item:
        career.ore_deliveries += sim.items[posting.item].category is ItemCategory.RAW
    if posting.kind in (Errand.PROCURE, Errand.ESCORT) and posting.station not in career.paid_by:
        career.paid_by.append(posting.station)


def hand_in(seat: Seat, ship: int, posting: Posting) -> None:
    """The goods are used up. No Procure follows another, or a full hold would earn without undocking."""
    sim, career, station = seat.sim, seat.one(Career), partner_of(seat.sim, ship)
    career.held.remove(posting)
    if posting.kind.delivers and posting.item:
        take(sim.of(ship, Cargo), posting.item, posting.count)
    pay(sim, station, ship, posting.reward_cr, Cause.JOB_REWARD)
    announce(sim, Event.JOB_HANDED_IN, posting)
    _tally(sim, career, posting)
    dismiss_targets(seat, posting)
    if slot := _slot_of(sim.of(station, Board), posting):
        renew(seat, station, slot, may_procure=posting.kind is not Errand.PROCURE)
    if posting.civilization is not None:
        credit_job(sim, civilization_at(sim, posting.civilization))


def end_unpaid(seat: Seat, posting: Posting, cause: str) -> None:
    """`cause` is `Abandoned` or `Lost`."""
    seat.one(Career).held.remove(posting)
    dismiss_targets(seat, posting)
    announce(seat.sim, Event.JOB_DROPPED, posting, cause=cause)


def free_slots(sim: Sim, board: Board) -> None:
    """A slot whose job has ended unpaid, perhaps far away, waits out its time."""
    held = [posting.id for seat in seats(sim) for posting in seat.one(Career).held]
    for slot in board.slots:
        if slot.held not in held:
            slot.held = ""
