"""What a hold carries, in whole grams, and the only two ways in which its stacks change."""

from components.cargo import Stacks
from components.items import in_order
from components.refusals import Reason, Refusal
from components.ship import Cargo
from content.defs.items import Items, mass_g
from content.errors import quote, suggest


def free_g(items: Items, cargo: Cargo) -> int:
    return cargo.capacity_g - mass_g(items, cargo.items)


def kilograms(grams: int) -> str:
    return f"{grams // 1000} kg" if grams % 1000 == 0 else f"{grams / 1000:.1f} kg"


def stacks_text(stacks: Stacks) -> str:
    return ", ".join(f"{count} {item}" for item, count in stacks.items())


def item_refusal(items: Items, id: str) -> Refusal | None:
    """Why this is no item's id, or None if it is one."""
    if id in items:
        return None
    hint = suggest(id, items)
    return Refusal(Reason.BAD_ORDER, f"unknown item {quote(id)}" + (f": {hint}" if hint else ""))


def room_refusal(items: Items, cargo: Cargo, stacks: Stacks) -> str | None:
    """Why all of this does not fit, or None if it does."""
    needed_g, room_g = mass_g(items, stacks), max(free_g(items, cargo), 0)
    return None if needed_g <= room_g else f"needs {kilograms(needed_g)} free, has {kilograms(room_g)}"


def stow(cargo: Cargo, item: str, count: int) -> None:
    """Adds items for which there is room. The stacks stay in the game's item order."""
    cargo.items = in_order(cargo.items | {item: cargo.items.get(item, 0) + count})


def take(cargo: Cargo, item: str, count: int) -> None:
    """Removes items that are there."""
    cargo.items[item] -= count
    if not cargo.items[item]:
        del cargo.items[item]
