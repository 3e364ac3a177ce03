"""Keeps a block of sectors loaded round the ship that each seat flies, a little in each tick."""

from typing import NamedTuple

from components.body import Body, Identity, Joint, Solid
from components.scenery import Well
from components.seat import Crew, Fleet
from components.sectors import Native, OpenWorld, Sector
from components.vec import Vec, distance
from content.defs.events import Event
from content.defs.ships import DesignPrototype
from systems.seats import seats
from systems.sectors.contents import Member, sector_contents
from systems.sectors.grid import (
    HOME,
    SECTOR_M,
    block_round,
    middle_of,
    sector_id,
    sector_of,
    steps_between,
)
from systems.sectors.memory import has_changed, is_waiting, unload, visit
from systems.sectors.placing import bring_back, place, settle
from systems.sectors.ships import TRADES
from systems.sim import Sim, System

OVERSHOOT_M = 1000.0
"""A block follows its ship only once that is this far out of its middle sector."""
ARRIVALS_A_TICK = 4
DEPARTURES_A_TICK = 8
SWEEP_TICKS = 600
"""How often the block is searched for what has drifted out of it."""


def load_surroundings(sim: Sim, world_seed: int) -> None:
    """On return the world stands complete round every seat of a scenario that has just started."""
    for trade in TRADES:
        # Compiled now, or the first ship of each design would stall a tick.
        sim.blueprint(sim.catalog.design_key(DesignPrototype(trade.design)))
    world = sim.one(OpenWorld)
    world.centres = [
        sector_of(sim.of(seat.ship, Body).position) if seat.ship else HOME for seat in seats(sim)
    ]
    world.entered = list(world.centres)
    for centre in world.centres:
        visit(sim, centre)
    blocks = (_nearest_first(block_round(centre, world.reach), centre) for centre in world.centres)
    world.arriving = list(dict.fromkeys(sector for block in blocks for sector in block))
    while world.arriving:
        _load_some(sim, world, world_seed)


def _is_live(world: OpenWorld, sector: Sector) -> bool:
    return any(steps_between(sector, centre) <= world.reach for centre in world.centres)


def _nearest_first(sectors: list[Sector], centre: Sector) -> list[Sector]:
    middle = middle_of(centre)
    return sorted(sectors, key=lambda sector: (distance(middle_of(sector), middle), sector))


class _Arrivals(NamedTuple):
    """The contents of the sector that is being loaded."""

    sector: Sector
    members: list[Member]


def _load_some(sim: Sim, world: OpenWorld, seed: int) -> None:
    sector = world.arriving[0]
    drawn = sim.recall(_Arrivals)
    if drawn is None or drawn.sector != sector:
        drawn = sim.remember(_Arrivals(sector, sector_contents(sim.catalog, seed, sector)))
    for member in drawn.members[world.placed : world.placed + ARRIVALS_A_TICK]:
        place(sim, seed, member)
    world.placed += ARRIVALS_A_TICK
    # What was frozen comes last, so that it finds its planet there.
    for _ in range(min(world.placed - len(drawn.members), ARRIVALS_A_TICK)):
        bring_back(sim, sector)
    if world.placed >= len(drawn.members) and not is_waiting(sim, sector):
        world.arriving, world.placed = world.arriving[1:], 0


def _must_leave(sim: Sim, world: OpenWorld, serial: int, body: Body) -> bool:
    """What a scenario placed stays, as does a seat's ship."""
    return (
        not _is_live(world, sector_of(body.position))
        and (sim.get(serial, Native) is not None or not sim.of(serial, Identity).id)
        and sim.get(serial, Crew) is None
    )


def _sweep(sim: Sim, world: OpenWorld) -> None:
    """Things go by where they are now, not by where they came from."""
    leaving = [serial for serial, body, _ in sim.query(Body, Solid) if _must_leave(sim, world, serial, body)]
    for serial in leaving:
        if has_changed(sim, serial):
            visit(sim, sector_of(sim.of(serial, Body).position))
    # They go from the end, so that a planet outlasts its belt.
    world.leaving = sorted(leaving, key=lambda serial: sim.get(serial, Well) is None)


def _unload_some(sim: Sim, world: OpenWorld) -> None:
    for _ in range(min(DEPARTURES_A_TICK, len(world.leaving))):
        serial = world.leaving.pop()
        if (body := sim.get(serial, Body)) and _must_leave(sim, world, serial, body):
            unload(sim, serial)


def _move_block(sim: Sim, world: OpenWorld, seat: int, centre: Sector) -> None:
    # Whatever the last move left undone goes now, so that a sector which comes straight back is whole.
    while world.leaving:
        _unload_some(sim, world)
    begun = world.arriving[:1] if world.placed else []
    new = [sector for sector in block_round(centre, world.reach) if not _is_live(world, sector)]
    world.centres[seat] = centre
    waiting = new + [sector for sector in world.arriving[len(begun) :] if _is_live(world, sector)]
    if begun and not _is_live(world, begun[0]):
        begun, world.placed = [], 0
    world.arriving = begun + _nearest_first(waiting, centre)
    _sweep(sim, world)
    # A ship that outruns the loading still never meets a sector that is not whole.
    while any(steps_between(sector, centre) < world.reach for sector in world.arriving):
        assert world.seed is not None
        _load_some(sim, world, world.seed)


def _has_strayed(position: Vec, centre: Sector) -> bool:
    (x, y, z), (mx, my, mz) = position, middle_of(centre)
    return max(abs(x - mx), abs(y - my), abs(z - mz)) > SECTOR_M / 2.0 + OVERSHOOT_M


def _note_sector(sim: Sim, world: OpenWorld, seat: int, sector: Sector) -> None:
    before, world.entered[seat] = world.entered[seat], sector
    visit(sim, sector)
    (x, y, z), places = sector, {"sector": sector_id(sector), "from": sector_id(before)}
    sim.signal(Event.SECTOR_ENTERED, x=x, y=y, z=z, seat=seat, **places)


class Streaming(System):
    """Keeps the sectors round every seat loaded, a little in each tick."""

    def process(self, sim: Sim) -> None:
        world = sim.one(OpenWorld)
        if world.seed is None:
            return
        while world.unsettled:
            settle(sim, world.seed, world.unsettled.pop())
        for _, joint in sim.query(Joint):
            for berth in joint.berths:
                if native := sim.get(berth.ship, Native):
                    native.changed = True
        flying = moved = False
        for number, centre in enumerate(world.centres):
            if ship := sim.of_seat(number, Fleet).flown:
                flying, position = True, sim.of(ship, Body).position
                if (sector := sector_of(position)) != world.entered[number]:
                    _note_sector(sim, world, number, sector)
                if sector != centre and _has_strayed(position, centre):
                    _move_block(sim, world, number, sector)
                    moved = True
        if moved or not flying:
            return
        if world.leaving:
            _unload_some(sim, world)
        elif world.arriving:
            _load_some(sim, world, world.seed)
        elif sim.now % SWEEP_TICKS == 0:
            _sweep(sim, world)
