"""Packing items into the canisters that wait at an intake or a rock."""

from components.cargo import CANISTER_CAPACITY_G, CargoGear, Intake, Stacks
from components.items import Item
from systems.ship.hold import mass_g
from systems.sim import Sim


def working_intake(sim: Sim, ship: int) -> Intake | None:
    """The intake through which the ship jettisons."""
    gear = sim.get(ship, CargoGear)
    return gear.intakes[0] if gear and gear.intakes else None


def pack(queue: list[Stacks], item: Item, count: int) -> None:
    """Tops up the last canister of the queue, and then fills new ones."""
    while count:
        fits = (CANISTER_CAPACITY_G - mass_g(queue[-1])) // item.mass_g if queue else 0
        if not fits:
            queue.append({})
            continue
        packed = min(fits, count)
        queue[-1][item] = queue[-1].get(item, 0) + packed
        count -= packed
