"""Buying a hull, boarding one that is parked, and buying the station."""

from collections import Counter
from functools import lru_cache
from math import ceil, fsum

from components.body import Body, Identity
from components.cargo import Stacks
from components.refusals import Reason, Refusal
from components.ship import Cargo, Hull
from components.stations import Parked, Station
from components.weapons import Weapons
from content.defs.events import Event
from content.defs.ships import DesignPrototype
from content.defs.stations import Service
from content.errors import quote
from content.recipes import recipe_of
from systems.cargo.access import charge, purse_refusal, service_refusal, station_refusal
from systems.flight.docking import joint_of, partner_of, rest_helms
from systems.flight.mooring import find_mooring, lay_alongside
from systems.hulls.blueprint import Blueprint
from systems.hulls.measure import weigh
from systems.seats import seat_of
from systems.ship.purse import Cause, change_credits
from systems.ship.refit import refit
from systems.ship.sides import allied
from systems.sim import Sim
from systems.stations.holdings import holdings_of, hulls_of
from systems.stations.refinery import top_value_cr
from systems.stations.reshaping import put_hull, unloaded_weapons
from systems.stations.worth import book_station
from systems.stations.yard import waiting_canisters_refusal

STATION_MARKUP = 2


@lru_cache(maxsize=16)
def _materials(blueprint: Blueprint) -> tuple[int, Stacks]:
    """The credits and the parts of all of a design's recipes."""
    credits, parts = 0, Counter[str]()
    for recipe in (recipe_of(section.base, section.kind) for section in blueprint.design.sections):
        credits += recipe.credits
        parts.update(recipe.parts)
    return credits, parts


def recipes_cr(sim: Sim, station: int, blueprint: Blueprint) -> int:
    """All of a design's recipes at ask. No part counts for less than the station would pay for it."""

    def unit_cr(item: str) -> float:
        return max(sim.items[item].ask_cr / sim.items[item].price_lot, top_value_cr(sim, station, item))

    credits, parts = _materials(blueprint)
    return credits + ceil(fsum(count * unit_cr(item) for item, count in parts.items()))


def hull_price_cr(sim: Sim, station: int, hull: str) -> int:
    return recipes_cr(sim, station, sim.blueprint(design_of_hull(sim, hull)))


def design_of_hull(sim: Sim, hull: str) -> str:
    return sim.catalog.design_key(DesignPrototype(hull))


def _new_ship(sim: Sim, hull: str) -> Parked:
    blueprint = sim.blueprint(design_of_hull(sim, hull))
    hp = [part.full_hp for part in blueprint.parts]
    return Parked(sim.catalog.ships[hull].name or hull, blueprint.key, hp, {}, unloaded_weapons(blueprint))


def _boarding_refusal(sim: Sim, ship: int, other: Parked) -> Refusal | None:
    if sim.of(ship, Hull).breaking_up:
        return Refusal(Reason.DESTROYED, "the ship is breaking up")
    mooring = find_mooring(sim, ship, sim.blueprint(other.design), other.hp, partner_of(sim, ship))
    return waiting_canisters_refusal(sim, ship) or Refusal(
        Reason.NO_PORT, "that hull fits at no free port"
    ).unless(mooring)


def _change_ship(sim: Sim, ship: int, other: Parked) -> Parked:
    """The pilot and the purse move to another hull, under the same id. Returns the one that they left."""
    identity, hull, cargo, own = (
        sim.of(ship, Identity),
        sim.of(ship, Hull),
        sim.of(ship, Cargo),
        sim.of(ship, Weapons),
    )
    left = Parked(
        identity.name, hull.design, hull.hp, cargo.items, Weapons(own.turrets, own.bays, own.railguns)
    )
    host, joint, blueprint = partner_of(sim, ship), joint_of(sim, ship), sim.blueprint(other.design)
    mooring = find_mooring(sim, ship, blueprint, other.hp, host)
    assert joint is not None and mooring is not None
    put_hull(sim, ship, other.design, other.hp, other.weapons)
    identity.name, cargo.items = other.name, other.items
    weigh(sim.of(ship, Body), hull, blueprint)
    lay_alongside(sim, ship, host, mooring)
    mine, theirs = joint.clamp_of(ship)
    mine.port, theirs.port = mooring.port, mooring.host_port
    refit(sim, ship)
    rest_helms(sim, [ship])
    return left


def hull_refusal(sim: Sim, ship: int, hull: str) -> Refusal | None:
    if refusal := service_refusal(sim, ship, Service.REFIT):
        return refusal
    host = partner_of(sim, ship)
    if hull not in (offered := hulls_of(sim, host)):
        words = f"the station sells no hull {quote(hull)}; it has {', '.join(offered) or 'none'}"
        return Refusal(Reason.NO_STOCK, words)
    return purse_refusal(sim, ship, hull_price_cr(sim, host, hull)) or _boarding_refusal(
        sim, ship, _new_ship(sim, hull)
    )


def buy_hull(sim: Sim, ship: int, hull: str) -> int:
    """Boards the new hull, parks the old one with its cargo, and says what that cost."""
    host, (holdings, id), new = partner_of(sim, ship), holdings_of(sim, ship), _new_ship(sim, hull)
    charge(sim, ship, price_cr := hull_price_cr(sim, host, hull), Cause.SHIP_BUY)
    sim.of(host, Station).hulls.remove(hull)
    holdings.parked.setdefault(id, []).append(_change_ship(sim, ship, new))
    sim.signal_about(Event.SHIP_BOUGHT, ship, price_cr=price_cr, hull=new.name)
    return price_cr


def parked_here(sim: Sim, ship: int) -> list[Parked]:
    holdings, id = holdings_of(sim, ship)
    return holdings.parked.get(id, [])


def board_refusal(sim: Sim, ship: int, berth: int) -> Refusal | None:
    """`berth` counts the seat's parked ships from 1."""
    if refusal := station_refusal(sim, ship):
        return refusal
    if berth > len(parked := parked_here(sim, ship)):
        return Refusal(Reason.NO_SHIP, f"you have {len(parked) or 'no ship'} parked here")
    return _boarding_refusal(sim, ship, parked[berth - 1])


def board(sim: Sim, ship: int, berth: int) -> None:
    """The ship that is left takes the berth."""
    parked = parked_here(sim, ship)
    parked[berth - 1] = _change_ship(sim, ship, parked[berth - 1])


def station_price_cr(sim: Sim, station: int) -> int:
    cargo = sim.of(station, Cargo)
    hold_cr = fsum(sim.items[item].cost_cr(count) for item, count in cargo.items.items())
    return STATION_MARKUP * (
        recipes_cr(sim, station, sim.blueprint_of(station)) + int(hold_cr) + cargo.credits
    )


def sale_refusal(sim: Sim, ship: int) -> Refusal | None:
    """Why the station is not on offer to this ship, at any price."""
    if refusal := station_refusal(sim, ship):
        return refusal
    host = partner_of(sim, ship)
    station = sim.of(host, Station)
    if not station.for_sale or station.owner is not None:
        return Refusal(Reason.NO_SERVICE, "the station is not for sale")
    return Refusal(Reason.UNWILLING, "only an ally will sell a station").unless(allied(sim, ship, host))


def purchase_refusal(sim: Sim, ship: int) -> Refusal | None:
    return sale_refusal(sim, ship) or purse_refusal(sim, ship, station_price_cr(sim, partner_of(sim, ship)))


def buy_station(sim: Sim, ship: int) -> int:
    """Says what it cost. That goes to the sellers, and so leaves the world."""
    host, seat = partner_of(sim, ship), seat_of(sim, ship)
    assert seat is not None
    change_credits(sim, ship, -(price_cr := station_price_cr(sim, host)), Cause.STATION_BUY)
    sim.of(host, Station).owner = seat.number
    book_station(sim, host)
    sim.signal_about(Event.STATION_BOUGHT, ship, price_cr=price_cr, station=sim.of(host, Identity).id)
    return price_cr
