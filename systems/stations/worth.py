"""A seat's net worth, at book prices, which no deal or refit can raise above what it cost."""

from itertools import pairwise
from math import ceil, floor, fsum
from typing import NamedTuple

from components.body import Identity
from components.cargo import Stacks
from components.items import HULL_PLATE
from components.ship import Cargo, Hull, Ship
from components.stations import Holdings, Station
from content.recipes import recipe_of
from systems.cargo.prices import book_value_cr
from systems.cargo.repair import HP_PER_PLATE
from systems.seats import Seat
from systems.sim import Sim


class NetWorth(NamedTuple):
    """In credits."""

    credits: int
    goods: int
    """In the holds of its ships, parked ones too."""
    lockers: int
    ships: int
    stations: int

    @property
    def total(self) -> int:
        return self.credits + self.goods + self.lockers + self.ships + self.stations


class _WholeValues(dict[str, list[float]]):
    """The book value of each section of a design when it is whole, by the design's key."""


def goods_value_cr(sim: Sim, stacks: Stacks) -> float:
    return fsum(count * book_value_cr(sim, item) for item, count in stacks.items())


def hull_value_cr(sim: Sim, design: str, hp: list[float]) -> float:
    """Each live section counts for its recipe, less the plates that would mend it."""
    known, blueprint = sim.cached(_WholeValues), sim.blueprint(design)
    if design not in known:
        recipes = (recipe_of(section.base, section.kind) for section in blueprint.design.sections)
        known[design] = [recipe.credits + goods_value_cr(sim, recipe.parts) for recipe in recipes]
    plate_cr = book_value_cr(sim, HULL_PLATE)
    return fsum(
        whole_cr
        if left == part.full_hp
        else max(whole_cr - plate_cr * ceil((part.full_hp - left) / HP_PER_PLATE), 0.0)
        for whole_cr, part, left in zip(known[design], blueprint.parts, hp, strict=False)
        if left
    )


def _station_value_cr(sim: Sim, station: int) -> float:
    hull, cargo = sim.of(station, Hull), sim.of(station, Cargo)
    return hull_value_cr(sim, hull.design, hull.hp) + goods_value_cr(sim, cargo.items) + cargo.credits


def book_station(sim: Sim, serial: int) -> None:
    """Notes what an owned station is worth, for when it is no longer in the world."""
    station = sim.get(serial, Station)
    if station and station.owner in sim.seat_numbers and not sim.of(serial, Ship).neutralized:
        assert station.owner is not None
        owned_cr = sim.of_seat(station.owner, Holdings).owned_cr
        owned_cr[sim.of(serial, Identity).id] = floor(_station_value_cr(sim, serial))


def net_worth(seat: Seat) -> NetWorth:
    """All that a seat owns. The parts are rounded so that the total is the true sum, rounded down."""
    sim, holdings = seat.sim, seat.one(Holdings)
    parked = [each for ships in holdings.parked.values() for each in ships]
    holds, hulls = [sim.of(ship, Cargo) for ship in seat.ships], [sim.of(ship, Hull) for ship in seat.ships]
    stations = [(sim.find(id), value_cr) for id, value_cr in holdings.owned_cr.items()]
    parts = [
        fsum(cargo.credits for cargo in holds),
        fsum(
            goods_value_cr(sim, stacks)
            for stacks in [*(each.items for each in holds), *(each.items for each in parked)]
        ),
        fsum(goods_value_cr(sim, stacks) for stacks in holdings.lockers.values()),
        fsum(hull_value_cr(sim, each.design, each.hp) for each in hulls)
        + fsum(hull_value_cr(sim, each.design, each.hp) for each in parked),
        fsum(_station_value_cr(sim, at) if sim.get(at, Station) else value_cr for at, value_cr in stations),
    ]
    # A millionth covers the error of sums of hundredths.
    totals = [floor(fsum(parts[:count]) + 1e-6) for count in range(len(parts) + 1)]
    return NetWorth(*(after - before for before, after in pairwise(totals)))
