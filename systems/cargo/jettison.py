"""Packing items into the canisters that wait at an intake or a rock."""

from components.cargo import CANISTER_CAPACITY_G, CargoGear, Intake, Stacks
from content.defs.items import Items, mass_g
from systems.sim import Sim


def working_intake(sim: Sim, ship: int) -> Intake | None:
    """The intake through which the ship jettisons."""
    gear = sim.get(ship, CargoGear)
    return gear.intakes[0] if gear and gear.intakes else None


def pack(items: Items, queue: list[Stacks], item: str, count: int) -> None:
    """Tops up the last canister of the queue, and then fills new ones. An overweight item travels alone."""
    unit_g = items[item].mass_g
    while count:
        fits = (CANISTER_CAPACITY_G - mass_g(items, queue[-1])) // unit_g if queue else 0
        if fits <= 0:
            queue.append({})
            fits = max(CANISTER_CAPACITY_G // unit_g, 1)
        packed = min(fits, count)
        queue[-1][item] = queue[-1].get(item, 0) + packed
        count -= packed
