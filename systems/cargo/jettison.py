"""Packing items into the canisters that wait at an intake."""

from components.cargo import CANISTER_CAPACITY_G, Intake, Intakes, Stacks
from components.items import Item
from systems.cargo.hold import mass_g
from systems.sim import Sim


def working_intake(sim: Sim, ship: int) -> Intake | None:
    """The intake through which the ship jettisons."""
    intakes = sim.get(ship, Intakes)
    return intakes.doors[0] if intakes and intakes.doors else None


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
