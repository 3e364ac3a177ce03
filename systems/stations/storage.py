"""A seat's locker at a station."""

from components.cargo import Stacks
from components.items import in_order
from components.refusals import Reason, Refusal
from components.ship import Cargo
from components.stations import Station
from content.defs.events import Event
from content.defs.stations import Service
from systems.cargo.access import service_refusal
from systems.flight.docking import partner_of
from systems.ship.hold import item_refusal, room_refusal, stow, take
from systems.sim import Sim
from systems.stations.holdings import holdings_of


def locker_of(sim: Sim, ship: int) -> Stacks:
    """What a docked ship's seat has stored at its station. It is not to be changed."""
    holdings, id = holdings_of(sim, ship)
    return holdings.lockers.get(id, {})


def _ends(sim: Sim, ship: int, storing: bool) -> tuple[Cargo, Cargo]:
    """The giver and the taker. One is a copy of the locker."""
    locker = Cargo(sim.of(partner_of(sim, ship), Station).locker_g, dict(locker_of(sim, ship)))
    return (sim.of(ship, Cargo), locker) if storing else (locker, sim.of(ship, Cargo))


def move_refusal(sim: Sim, ship: int, item: str, count: int, *, storing: bool) -> Refusal | None:
    """Why so many cannot go into the locker, or come out of it."""
    if refusal := service_refusal(sim, ship, Service.STORAGE) or item_refusal(sim.items, item):
        return refusal
    giver, taker = _ends(sim, ship, storing)
    givers, takers = ("hold", "locker") if storing else ("locker", "hold")
    if (stock := giver.items.get(item, 0)) < count:
        return Refusal(Reason.NO_STOCK, f"your {givers} has only {stock}")
    lack = room_refusal(sim.items, taker, {item: count})
    return Refusal(Reason.NO_ROOM, f"your {takers} {lack}") if lack else None


def move(sim: Sim, ship: int, item: str, count: int, *, storing: bool) -> None:
    giver, taker = _ends(sim, ship, storing)
    take(giver, item, count)
    stow(taker, item, count)
    holdings, id = holdings_of(sim, ship)
    holdings.lockers[id] = in_order((taker if storing else giver).items)
    if not holdings.lockers[id]:
        del holdings.lockers[id]
    event = Event.STORED if storing else Event.WITHDRAWN
    sim.signal_about(event, partner_of(sim, ship), ship, item=item, count=count)
