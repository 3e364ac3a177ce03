"""What destruction leaves behind: parts and cargo in canisters, and dead stations."""

from components.body import Body, Identity
from components.cargo import CargoGear, Outlet, Spoil, Stacks
from components.items import in_order
from components.sectors import OpenWorld
from components.ship import Cargo, Hull, Ship, Side
from components.stations import Holdings, Market, Scrap, Station
from components.vec import UP, along, rotate
from components.world import NOBODY
from content.recipes import recipe_of, strip_parts
from systems.cargo.jettison import pack
from systems.ship.hold import stow
from systems.ship.purse import Cause, change_credits
from systems.sim import Sim

LIVING_STATION, DEAD_STATION = "living_station", "derelict_station"
CLEAR_OF_HULL_M = 10.0
TILL_SHARE = 0.01
"""Of a generated station's purse, what is left to take when it is dead. More would outbid all honest work."""


def leaves_salvage(sim: Sim) -> bool:
    """Whether the scene has an economy: it is the open world, or has a station or a cargo intake."""
    has_intake = any(gear.intakes for _, gear in sim.query(CargoGear))
    return has_intake or sim.one(OpenWorld).seed is not None or bool(sim.query(Station))


def scrap_sections(sim: Sim, serial: int, hull: Hull, lost: list[int]) -> None:
    """Notes the parts that these destroyed sections leave."""
    if not lost or not leaves_salvage(sim):
        return
    if (scrap := sim.get(serial, Scrap)) is None:
        sim.add(serial, scrap := Scrap())
    for section in (sim.blueprint(hull.design).design.sections[part] for part in lost):
        for item, count in strip_parts(recipe_of(section.base, section.kind)).items():
            scrap.stacks[item] = scrap.stacks.get(item, 0) + count


def spill(sim: Sim, serial: int, *, hold: bool) -> None:
    """Lets out a hull's scrap, and its cargo too if `hold`, in canisters that leave one by one."""
    scrap, cargo, queue = sim.get(serial, Scrap), sim.get(serial, Cargo), list[Stacks]()
    heaps = [scrap.stacks] if scrap else []
    if hold and cargo and leaves_salvage(sim):
        heaps.append(cargo.items)
    for stacks in heaps:
        for item, count in in_order(stacks).items():
            pack(sim.items, queue, item, count)
    sim.remove(serial, Scrap)
    if queue:
        body = sim.of(serial, Body)
        outward = rotate(body.rotation, UP)
        spot = body.position if hold else along(body.position, outward, body.radius_m + CLEAR_OF_HULL_M)
        sim.spawn(Spoil(NOBODY, Outlet(spot, outward), Outlet(spot, outward, body.velocity), queue))


def close_station(sim: Sim, serial: int) -> None:
    """A station dies. The lockers fall into its hold, for anyone to take, and the parked ships are lost."""
    if (station := sim.get(serial, Station)) is None:
        return
    identity, ship, cargo = sim.of(serial, Identity), sim.of(serial, Ship), sim.of(serial, Cargo)
    if sim.get(serial, Market) and identity.type_name == LIVING_STATION:
        change_credits(sim, serial, int(cargo.credits * TILL_SHARE) - cargo.credits, Cause.SETTLE)
    identity.type_name, ship.side, ship.neutralized, cargo.lootable = (
        DEAD_STATION,
        Side.NEUTRAL.value,
        True,
        True,
    )
    station.owner, station.hulls = None, []
    for _, holdings in sim.query(Holdings):
        for item, count in holdings.lockers.pop(identity.id, {}).items():
            stow(cargo, item, count)
        holdings.parked.pop(identity.id, None)
        holdings.owned_cr.pop(identity.id, None)
