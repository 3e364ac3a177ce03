"""Gives a generated station its services, parts and stock, and any generated trader its market."""

from math import fsum

from components.cargo import Stacks
from components.civilizations import Citizen, Restocking
from components.items import HULL_PLATE, MEDKIT, PDC_ROUND, ItemCategory, in_order
from components.noise import blend
from components.rng import Rng
from components.ship import Cargo, Hull
from components.stations import Station
from content.catalog import Catalog
from content.defs.economy import ClusterType
from content.defs.stations import Service
from content.recipes import recipe_of
from systems.cargo.prices import open_market
from systems.lifecycle.salvage import TILL_SHARE
from systems.sectors.civilizations import Civilization, customs_of
from systems.sectors.grid import HOME, sector_of
from systems.sectors.sites import Site
from systems.sim import Sim

HOLD_G = 160_000_000
LOCKER_G = (1_000_000.0, 4_000_000.0)
PURSE_CR = (120_000.0, 200_000.0)
"""Each pair is at the least and at the most advancement."""
REFINES_FROM = 0.25
KNOWN_SHARE = 0.5
HULLS_FOR_SALE = 3
STAPLES = {PDC_ROUND: 2000, HULL_PLATE: 30, MEDKIT: 10}
STACK_CR, DEEP_STACK_CR = 1500, 12_000
"""What the stock of one item is worth, and of one whose category is cheap or dear there."""
HEAVIEST_STACK_G = 5_000_000
DERELICT_SHARE = 0.05


def _builds(catalog: Catalog, seed: int, site: Site) -> list[str]:
    """A station of the home sector knows every part within its level, and any other half of those."""

    def knows(id: str, level: float) -> bool:
        if level > site.advancement:
            return False
        lucky = Rng.stream(seed, f"{site.civilization.id} {id}").uniform() < KNOWN_SHARE
        return lucky or not level or sector_of(site.position) == HOME

    return [id for id in sorted(catalog.sections) if knows(id, catalog.sections[id].base.advancement)]


def _stock(catalog: Catalog, rng: Rng, site: Site, builds: list[str], lawful: bool) -> Stacks:
    """The staples, the parts of all that it builds, and half the items of each category."""
    least = dict(STAPLES)
    for section in (catalog.sections[id] for id in builds):
        for id, count in recipe_of(section.base, section.kind).parts.items():
            least[id] = max(least.get(id, 0), count)
    for category in ItemCategory:
        items = (
            item for item in catalog.items.values() if item.category is category and item.id not in least
        )
        others = [id for _, id in sorted((item.ask_cr, item.id) for item in items)]
        if not (lawful and category is ItemCategory.CONTRABAND):
            # One of each pair by price, so that no station has only the cheap ones.
            picks = [first + rng.below(2) for first in range(0, len(others), 2)]
            least |= {others[pick]: 1 for pick in picks if pick < len(others)}
    stock, room_g = {}, HOLD_G // 2
    for id, count in least.items():
        item = catalog.items[id]
        is_deep = catalog.price_table.cluster_factor(site.market, item.category).ask != 1.0
        affordable = (DEEP_STACK_CR if is_deep else STACK_CR) * item.price_lot // max(item.ask_cr, 1)
        wanted = max(count, min(affordable, HEAVIEST_STACK_G // item.mass_g))
        stock[id] = min(wanted, room_g // item.mass_g)
        room_g -= stock[id] * item.mass_g
    return in_order(stock)


def _hulls(catalog: Catalog, seed: int, site: Site) -> list[str]:
    """A run of the start roles' hulls. Each of a civilization's stations has the next run."""
    hulls = list(dict.fromkeys(role.hull for role in catalog.start_roles.values()))
    if not hulls:
        return []
    first = Rng.stream(seed, site.civilization.id).below(len(hulls))
    first += HULLS_FOR_SALE * int(site.id.rpartition("_")[2])
    return [hulls[(first + n) % len(hulls)] for n in range(min(HULLS_FOR_SALE, len(hulls)))]


def outfit_station(sim: Sim, seed: int, serial: int, site: Site) -> None:
    catalog, cargo, station = sim.catalog, sim.of(serial, Cargo), sim.of(serial, Station)
    builds, lawful = _builds(catalog, seed, site), customs_of(seed, site.civilization.node).lawful
    cargo.capacity_g, cargo.credits = HOLD_G, round(blend(*PURSE_CR, site.advancement))
    cargo.items = _stock(catalog, Rng.stream(seed, site.id), site, builds, lawful)
    if site.civilization.side is None:
        cargo.items = in_order({id: int(count * DERELICT_SHARE) for id, count in cargo.items.items()})
        cargo.credits = round(cargo.credits * TILL_SHARE)
        return
    lacking = (Service.ROSTER, Service.REFINE) if site.advancement < REFINES_FROM else (Service.ROSTER,)
    station.services = [service.value for service in Service if service not in lacking]
    station.builds, station.locker_g = builds, round(blend(*LOCKER_G, site.advancement) / 1000.0) * 1000
    station.hulls, station.for_sale = _hulls(catalog, seed, site), True


def enfranchise(sim: Sim, seed: int, serial: int, owner: Civilization, market: ClusterType | None) -> None:
    """Makes a living ship or station a citizen, which restocks. With no market it deals at catalog prices."""
    sim.add(serial, Citizen(owner.node, fsum(sim.of(serial, Hull).hp)))
    sim.add(serial, Restocking(sim.of(serial, Cargo).credits, sim.now))
    if market:
        customs = customs_of(seed, owner.node)
        lawful = customs.lawful and sim.get(serial, Station) is not None
        open_market(sim, serial, cluster=market.value, roles=dict(customs.roles), lawful=lawful)
