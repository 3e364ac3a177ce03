"""The station at which a ship is docked, and what the seat remembers of others.

The view shows these facts as they are, without the fields that are left at their defaults.
"""

from collections.abc import Sized

from msgspec import Struct

from components.body import Identity
from components.cargo import Stacks
from components.items import HOLD_PER_HULL_SECTION_G
from components.refusals import Refusal
from components.run import TICK_S
from components.sectors import OpenWorld
from components.ship import Cargo, Hull
from components.stations import Holdings, Parked, Price, Station
from components.vec import Vec
from content.defs import sections as kinds
from content.defs.items import mass_g
from content.defs.stations import Service
from content.refits import Change, placed
from systems.cargo.access import purse_refusal, station_refusal
from systems.cargo.prices import owns
from systems.cargo.trade import price_list
from systems.flight.docking import partner_of
from systems.seats import Seat
from systems.ship.hold import free_g, kilograms
from systems.sim import Sim
from systems.stations import sales, yard
from systems.stations.holdings import builds_of, hulls_of, services_of
from systems.stations.placing import Place, stands_in_for
from systems.stations.refinery import fee_cr, inputs_of
from systems.stations.storage import locker_of
from systems.stations.worth import NetWorth, net_worth


class Locker(Struct, frozen=True):
    capacity_g: int
    free_g: int
    items: Stacks


class Offer(Struct, frozen=True, omit_defaults=True):
    """A part that the yard would put in."""

    part: str | None
    gives: str
    price_cr: int
    """With the parts of its recipe that the hold lacks."""
    sections: tuple[str, ...] = ()
    """The one to rebuild, or those that it could be swapped for."""
    uses: Stacks = {}
    """From the hold."""
    why_not: str | None = None


class Batch(Struct, frozen=True):
    item: str
    inputs: Stacks
    fee_cr: int


class HullOffer(Struct, frozen=True, omit_defaults=True):
    hull: str
    name: str
    gives: str
    price_cr: int
    why_not: str | None = None


class Berthed(Struct, frozen=True):
    berth: int
    name: str
    gives: str
    items: Stacks


class Host(Struct, frozen=True, omit_defaults=True):
    """The station at which a ship is docked, and what it offers.

    Each list is empty where the station lacks that service.
    """

    name: str
    services: list[str]
    credits: int
    free_g: int
    prices: dict[str, Price] = {}
    locker: Locker | None = None
    rebuild: list[Offer] = []
    swap: list[Offer] = []
    add: list[Offer] = []
    refine: list[Batch] = []
    hulls: list[HullOffer] = []
    parked: list[Berthed] = []
    price_cr: int | None = None
    """Of the station itself, if it is on offer."""
    owned: bool = False
    why_not: str | None = None
    """Why it serves this ship in nothing."""


class KnownStation(Struct, frozen=True, omit_defaults=True):
    """A station that the seat remembers.

    As it was when the seat last docked there or left. What the seat keeps there is as it is now.
    """

    id: str
    name: str
    position_m: Vec
    age_s: int
    services: list[str]
    credits: int
    asks: dict[str, int]
    bids: dict[str, int]
    locker: Stacks = {}
    parked: list[str] = []
    owned: bool = False


def gives(base: kinds.SectionBase, kind: kinds.SectionKind) -> str:
    """What a section is good for, in a few words."""
    match kind:
        case kinds.Hull():
            use = f"hold {kilograms(HOLD_PER_HULL_SECTION_G)}" if kind.holds_cargo else "no hold"
        case kinds.Thruster():
            use = f"thrust {kind.magnitude:g}"
        case kinds.Controller():
            use = f"torque {kind.max_torque:g}"
        case kinds.Mining():
            use = f"beam to {kind.reach:g} m, pulse {kind.pulse_interval_seconds:g} s"
        case kinds.CargoIntake():
            use = f"intake, opens at {kind.detection_range:g} m"
        case kinds.Docking():
            use = f"port, clamps at {kind.capture_distance:g} m"
        case kinds.Turret():
            use = f"turret, {kind.bullet_damage:g} HP a round"
        case kinds.Torpedo():
            use = f"torpedoes at {kind.torpedo_type.max_speed:g} m/s"
        case kinds.Railgun():
            use = f"railgun, {kind.slug_damage:g} HP a slug"
    return f"{use}, {base.health:g} HP"


def _fittings(sim: Sim, design: str) -> str:
    blueprint = sim.blueprint(design)
    counts: dict[str, Sized] = {
        "drives": blueprint.thrusters,
        "weapons": blueprint.weapons,
        "beams": blueprint.sections_of(kinds.Mining),
        "intakes": blueprint.sections_of(kinds.CargoIntake),
    }
    fitted = (f"{name} {len(parts)}" for name, parts in counts.items() if parts)
    return ", ".join([f"hold {kilograms(blueprint.design.hold_g)}", *fitted])


def _words(refusal: Refusal | None) -> str | None:
    return refusal.words if refusal else None


def _offer(
    sim: Sim,
    ship: int,
    part: str | None,
    made: kinds.Section,
    sections: tuple[str, ...],
    refusal: Refusal | None,
) -> Offer:
    bill = yard.bill_for(sim, ship, made.base, made.kind)
    why_not = _words(refusal or yard.bill_refusal(sim, ship, bill))
    return Offer(part, gives(made.base, made.kind), bill.price_cr, sections, bill.used, why_not)


def _rebuilds(sim: Sim, ship: int) -> list[Offer]:
    """Those that can be done come first."""
    hp, offers = sim.of(ship, Hull).hp, []
    for part, lost in enumerate(sim.blueprint_of(ship).design.sections):
        if not hp[part]:
            plan, made = yard.plan_rebuild(sim, ship, lost.id), kinds.Section(lost.base, lost.kind)
            offers.append(
                _offer(
                    sim, ship, lost.prototype, made, (lost.id,), plan if isinstance(plan, Refusal) else None
                )
            )
    return sorted(offers, key=lambda offer: offer.why_not is not None)


def _swaps(sim: Sim, ship: int, builds: list[str]) -> list[Offer]:
    live, offers = yard.live_sections_of(sim, ship), []
    for part in builds:
        new = placed(sim.catalog, Change("", part))
        if sections := tuple(each.id for each in live if each.prototype != part and stands_in_for(new, each)):
            offers.append(_offer(sim, ship, part, sim.catalog.sections[part], sections, None))
    return offers


def _addition(sim: Sim, ship: int, part: str) -> Offer:
    place = yard.find_place(sim, ship, part)
    refusal = yard.add_refusal(sim, ship, place) if isinstance(place, Place) else place
    return _offer(sim, ship, part, sim.catalog.sections[part], (), refusal)


def _hull_offer(sim: Sim, ship: int, host: int, hull: str) -> HullOffer:
    price_cr, name = sales.hull_price_cr(sim, host, hull), sim.catalog.ships[hull].name or hull
    return HullOffer(
        hull,
        name,
        _fittings(sim, sales.design_of_hull(sim, hull)),
        price_cr,
        _words(purse_refusal(sim, ship, price_cr)),
    )


def _berthed(sim: Sim, berth: int, parked: Parked) -> Berthed:
    return Berthed(berth, parked.name, _fittings(sim, parked.design), dict(parked.items))


def _locker(sim: Sim, ship: int, station: Station) -> Locker:
    items = dict(locker_of(sim, ship))
    return Locker(station.locker_g, station.locker_g - mass_g(sim.items, items), items)


def read_host(sim: Sim, ship: int) -> Host | None:
    host = partner_of(sim, ship)
    if (station := sim.get(host, Station)) is None:
        return None
    cargo, name, services = sim.of(host, Cargo), sim.of(host, Identity).name, services_of(sim, host)
    if refusal := station_refusal(sim, ship):
        return Host(name, services, cargo.credits, free_g(sim.items, cargo), why_not=refusal.words)
    builds, hulls = (builds_of(sim, host), hulls_of(sim, host)) if Service.REFIT in services else ([], [])
    refined = sim.items.values() if Service.REFINE in services else ()
    return Host(
        name,
        services,
        cargo.credits,
        free_g(sim.items, cargo),
        prices=price_list(sim, host, ship),
        locker=_locker(sim, ship, station) if Service.STORAGE in services else None,
        rebuild=_rebuilds(sim, ship) if Service.REBUILD in services else [],
        swap=_swaps(sim, ship, builds),
        add=[_addition(sim, ship, part) for part in builds],
        refine=[
            Batch(each.id, inputs_of(each.refine), fee_cr(sim, host, each.id))
            for each in refined
            if each.refine
        ],
        hulls=[_hull_offer(sim, ship, host, hull) for hull in hulls],
        parked=[_berthed(sim, berth, each) for berth, each in enumerate(sales.parked_here(sim, ship), 1)],
        price_cr=None if sales.sale_refusal(sim, ship) else sales.station_price_cr(sim, host),
        owned=owns(sim, ship, host),
    )


def read_known_stations(seat: Seat) -> list[KnownStation]:
    """The latest first, without the one at which the flown ship is docked."""
    sim, holdings = seat.sim, seat.one(Holdings)
    here = partner_of(sim, seat.ship) if seat.ship and holdings.visits else None
    return [
        KnownStation(
            id,
            visit.name,
            visit.position,
            round((sim.now - visit.game_tick) * TICK_S),
            list(visit.services),
            visit.credits,
            {item: price.ask_cr for item, price in visit.prices.items() if price.ask_cr is not None},
            {item: price.bid_cr for item, price in visit.prices.items() if price.bid_cr is not None},
            dict(holdings.lockers.get(id, {})),
            [each.name for each in holdings.parked.get(id, ())],
            id in holdings.owned_cr,
        )
        for id, visit in reversed(holdings.visits.items())
        if not here or sim.find(id) != here
    ]


def read_worth(seat: Seat) -> NetWorth | None:
    """The seat's net worth. None in a scene that has no stations and is not the open world."""
    has_economy = seat.sim.one(OpenWorld).seed is not None or seat.sim.query(Station)
    return net_worth(seat) if has_economy else None
