"""What a seat keeps at a station, and what it remembers of one."""

from components.body import Body, Identity
from components.ship import Cargo, Ship
from components.stations import Holdings, Station, Visit
from content.defs.stations import Service
from systems.cargo.trade import price_list
from systems.flight.docking import partner_of
from systems.seats import seat_of
from systems.sim import Sim

MOST_VISITS = 64


def holdings_of(sim: Sim, ship: int) -> tuple[Holdings, str]:
    """The holdings of a docked ship's seat, and the id under which they list its station."""
    seat = seat_of(sim, ship)
    assert seat is not None
    return seat.one(Holdings), sim.of(partner_of(sim, ship), Identity).id


def services_of(sim: Sim, station: int) -> list[str]:
    """Those that work now."""
    offered = [] if sim.of(station, Ship).neutralized else sim.of(station, Station).services
    return [each for each in offered if each != Service.ROSTER]


def builds_of(sim: Sim, station: int) -> list[str]:
    """Without those of a mod that has gone since the game was saved."""
    return [part for part in sim.of(station, Station).builds if part in sim.catalog.sections]


def hulls_of(sim: Sim, station: int) -> list[str]:
    """Those for sale, likewise."""
    return [hull for hull in dict.fromkeys(sim.of(station, Station).hulls) if hull in sim.catalog.ships]


def note_visit(sim: Sim, ship: int) -> None:
    """If the ship is docked at a station, its seat remembers that as it is now."""
    host = partner_of(sim, ship)
    if sim.get(host, Station) is None:
        return
    holdings, id = holdings_of(sim, ship)
    holdings.visits.pop(id, None)
    holdings.visits[id] = Visit(
        sim.of(host, Identity).name,
        sim.of(host, Body).position,
        sim.now,
        services_of(sim, host),
        sim.of(host, Cargo).credits,
        price_list(sim, host, ship),
    )
    kept = (holdings.lockers, holdings.parked, holdings.owned_cr)
    spare = [each for each in holdings.visits if not any(each in table for table in kept)]
    for each in spare[:-MOST_VISITS]:
        del holdings.visits[each]
