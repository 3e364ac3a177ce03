"""Items, the things that a hold carries."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Annotated

from components.items import ItemCategory
from content.defs.node import NAMED_BY_ID, Bounds, Count, ItemId, Key, Node, Wrapped

HEAVIEST_ITEM_G = 1_000_000


class Refine(Node, frozen=True):
    """How a station's refinery makes one of an item. It must cost at least what the item sells for."""

    inputs: tuple[tuple[ItemId, int], ...]  # Each item, and how many of it one batch takes.
    fee_cr: int  # Paid to the station for each batch.


class Item(Wrapped, frozen=True):
    """One kind of cargo. A mod may redefine one only if it depends on the mod that first defined it."""

    IMPLIED = (NAMED_BY_ID,)

    id: Key
    name: Key  # Shown to the player.
    about: Key  # Shown to the player.
    category: ItemCategory
    mass_g: Annotated[int, Bounds(1, HEAVIEST_ITEM_G)]  # Of one unit.
    ask_cr: int  # What the player pays for one lot.
    bid_cr: int  # What the player is paid for one lot. At most `ask_cr`.
    price_lot: Count = 1  # How many units those two prices cover.
    refine: Refine | None = None

    def cost_cr(self, count: int, price_cr: int | None = None) -> int:
        """What buying so many costs, rounded up. A lot is at `price_cr`, or else at the ask."""
        return -(-count * (self.ask_cr if price_cr is None else price_cr) // self.price_lot)

    def worth_cr(self, count: int, price_cr: int | None = None) -> int:
        """What selling so many earns, rounded down. A lot is at `price_cr`, or else at the bid."""
        return count * (self.bid_cr if price_cr is None else price_cr) // self.price_lot


Items = Mapping[str, Item]


def mass_g(items: Items, stacks: Mapping[str, int]) -> int:
    return sum(items[id].mass_g * count for id, count in stacks.items())
