"""What a hold carries, in whole grams, and the only two ways in which its stacks change."""

from math import fsum

from components.cargo import Stacks
from components.items import Item
from components.ship import Cargo


def mass_g(stacks: Stacks) -> int:
    return int(fsum(item.mass_g * count for item, count in stacks.items()))


def free_g(cargo: Cargo) -> int:
    return cargo.capacity_g - mass_g(cargo.items)


def kilograms(grams: int) -> str:
    return f"{grams // 1000} kg" if grams % 1000 == 0 else f"{grams / 1000:.1f} kg"


def room_refusal(cargo: Cargo, stacks: Stacks) -> str | None:
    """Why all of this does not fit, or None if it does."""
    needed_g, room_g = mass_g(stacks), max(free_g(cargo), 0)
    return None if needed_g <= room_g else f"needs {kilograms(needed_g)} free, has {kilograms(room_g)}"


def stow(cargo: Cargo, item: Item, count: int) -> None:
    """Adds items for which there is room. The stacks stay in the game's item order."""
    held = cargo.items | {item: cargo.items.get(item, 0) + count}
    cargo.items = {each: held[each] for each in Item if held.get(each)}


def take(cargo: Cargo, item: Item, count: int) -> None:
    """Removes items that are there."""
    cargo.items[item] -= count
    if not cargo.items[item]:
        del cargo.items[item]
