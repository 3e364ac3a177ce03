"""The ids of the items that the rules name, and the order in which a hold lists items."""

from collections.abc import Mapping
from enum import StrEnum


class ItemCategory(StrEnum):
    """The heading under which an item is listed. It also selects price rules and the goods of jobs."""

    REPAIR = "Repair"
    AMMO = "Ammo"
    RAW = "Raw"
    FOOD = "Food"
    PARTS = "Parts"
    CONTRABAND = "Contraband"


HULL_PLATE = "HullPlate"
PDC_ROUND = "PdcRound"
RAIL_SLUG = "RailSlug"
TORPEDO = "Torpedo"
STONE_ORE = "StoneOre"
IRON_ORE = "IronOre"
WATER_ICE = "WaterIce"
CARBON_ORE = "CarbonOre"
RATIONS = "Rations"
SALVAGED_PARTS = "SalvagedParts"
MEDKIT = "Medkit"

CORE_ITEMS = {
    HULL_PLATE: ItemCategory.REPAIR,
    PDC_ROUND: ItemCategory.AMMO,
    RAIL_SLUG: ItemCategory.AMMO,
    TORPEDO: ItemCategory.AMMO,
    STONE_ORE: ItemCategory.RAW,
    IRON_ORE: ItemCategory.RAW,
    WATER_ICE: ItemCategory.RAW,
    CARBON_ORE: ItemCategory.RAW,
    RATIONS: ItemCategory.FOOD,
    SALVAGED_PARTS: ItemCategory.PARTS,
    MEDKIT: ItemCategory.REPAIR,
}
"""A mod may reprice these, but each keeps its category."""
_RANKS = {id: rank for rank, id in enumerate(CORE_ITEMS)}

HOLD_PER_HULL_SECTION_G = 100_000


def item_rank(id: str) -> tuple[int, str]:
    """Sorts the core items first, and the rest by id."""
    return _RANKS.get(id, len(_RANKS)), id


def in_order(stacks: Mapping[str, int]) -> dict[str, int]:
    """The stacks that are not empty, in the order in which a hold keeps them."""
    return {id: stacks[id] for id in sorted(stacks, key=item_rank) if stacks[id]}
