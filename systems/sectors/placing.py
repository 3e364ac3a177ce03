"""Turns a member of a sector into an entity."""

from components.ai import Mind
from components.civilizations import Citizen, Restocking
from components.rng import Rng
from components.run import ticks_in
from components.sectors import Memory, Native, Sector
from components.ship import Ship
from components.stations import Station
from content.defs.ships import Spaceship
from systems.lifecycle.spawn import spawn_object
from systems.seats import seats
from systems.sectors.contents import Member, cluster_members, station_member, station_members
from systems.sectors.derelicts import abandon
from systems.sectors.memory import thaw_one
from systems.sectors.outfitting import enfranchise, outfit_station
from systems.sectors.restocking import restock
from systems.sectors.ships import STOP_S
from systems.sectors.sites import start_site
from systems.sectors.stance import take_side
from systems.sim import Sim


def _naturalize(sim: Sim, seed: int, serial: int, member: Member) -> None:
    if member.owner and member.owner.side and not sim.of(serial, Ship).neutralized:
        enfranchise(sim, seed, serial, member.owner, member.market)
        take_side(sim, serial)


def _chart(sim: Sim, station: int) -> None:
    """A station is on the chart, so every seat may name it without a lock."""
    for seat in seats(sim):
        seat.learn(station)


def place(sim: Sim, seed: int, member: Member) -> None:
    """One that is still about from an earlier visit, or is remembered, is not made a second time."""
    if sim.find(member.base.id) or member.base.id in sim.one(Memory).taken:
        return
    if not (serial := spawn_object(sim, member.base, member.kind)):
        return
    sim.add(serial, Native())
    rng = Rng.stream(seed, member.base.id)
    if member.site:
        outfit_station(sim, seed, serial, member.site)
        _chart(sim, serial)
    elif mind := sim.get(serial, Mind):
        # It is found partway through a stop, so that a sector's patrols do not all set off together.
        mind.wait_until_tick = sim.now + ticks_in(rng.uniform(0.0, STOP_S[1]))
    elif isinstance(member.kind, Spaceship):
        abandon(sim, serial, rng)
    _naturalize(sim, seed, serial, member)


def bring_back(sim: Sim, sector: Sector) -> None:
    """Thaws one thing of a sector, if any is frozen, and catches it up on stance and stock."""
    serial = thaw_one(sim, sector)
    if sim.get(serial, Station):
        _chart(sim, serial)
    if sim.get(serial, Citizen):
        take_side(sim, serial)
    if sim.get(serial, Restocking):
        restock(sim, serial)


def place_start_station(sim: Sim, seed: int) -> int:
    """Places it ahead of its sector, if need be. Returns its serial, or `NOBODY` if it is gone."""
    site = start_site(seed)
    place(sim, seed, station_member(site))
    return sim.find(site.id)


def settle(sim: Sim, seed: int, sector: Sector) -> None:
    """Gives a sector that a format 1 save had loaded its stations, and its ships their civilizations."""
    for member in cluster_members(sim.catalog, seed, sector):
        if (serial := sim.find(member.base.id)) and not sim.get(serial, Citizen):
            _naturalize(sim, seed, serial, member)
    for member in station_members(sim.catalog, seed, sector):
        place(sim, seed, member)
