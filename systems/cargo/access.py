"""The gate that all of a station's services share, and the paying for one."""

from components.refusals import Reason, Refusal
from components.ship import Cargo, Hull, Ship
from components.stations import Station
from content.defs.stations import Service
from systems.cargo.prices import owns
from systems.flight.docking import partner_of
from systems.ship.purse import Cause, change_credits, pay
from systems.ship.sides import shuns
from systems.sim import Sim

NO_STATION = Refusal(Reason.NOT_DOCKED, "not docked at a station")


def station_refusal(sim: Sim, ship: int) -> Refusal | None:
    """Why the ship is not the guest of a station that will deal with it."""
    host = partner_of(sim, ship)
    if sim.get(host, Station) is None:
        return NO_STATION
    if sim.of(host, Ship).neutralized or sim.of(host, Hull).breaking_up:
        return Refusal(Reason.NO_SERVICE, "the station is dead")
    if shuns(sim, host, ship) and not owns(sim, ship, host):
        return Refusal(Reason.UNWILLING, "the station will not deal with you")
    return None


def service_refusal(sim: Sim, ship: int, service: Service) -> Refusal | None:
    """Why the ship cannot have this service now."""
    if refusal := station_refusal(sim, ship):
        return refusal
    offered = sim.of(partner_of(sim, ship), Station).services
    return Refusal(Reason.NO_SERVICE, f"the station does not offer {service.value}").unless(
        service in offered
    )


def purse_refusal(sim: Sim, ship: int, price_cr: int) -> Refusal | None:
    credits = sim.of(ship, Cargo).credits
    return Refusal(Reason.NO_CREDITS, f"your purse needs {price_cr} credits, has {credits}").unless(
        price_cr <= credits
    )


def charge(sim: Sim, ship: int, price_cr: int, cause: Cause) -> None:
    """Pays the station for its work. At the seat's own station that is wages, which leave the world."""
    host = partner_of(sim, ship)
    if owns(sim, ship, host):
        change_credits(sim, ship, -price_cr, cause)
    else:
        pay(sim, ship, host, price_cr, cause)
