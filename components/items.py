"""The things a hold can carry, in the game's order, with their masses and prices."""

from enum import StrEnum


class ItemCategory(StrEnum):
    """The heading under which an item is listed."""

    REPAIR = "Repair"
    AMMO = "Ammo"
    RAW = "Raw"
    FOOD = "Food"
    PARTS = "Parts"


class Item(StrEnum):
    """One kind of cargo. The player buys one at `ask` credits and sells one at `bid`."""

    label: str
    category: ItemCategory
    mass_g: int
    ask: int
    bid: int

    def __new__(
        cls,
        name: str,
        label: str = "",
        category: ItemCategory = ItemCategory.RAW,
        mass_g: int = 0,
        ask: int = 0,
        bid: int = 0,
    ) -> "Item":
        # The defaults are never used: they let a type checker accept the look-up `Item("PdcRound")`.
        item = str.__new__(cls, name)
        item._value_ = name
        item.label, item.category, item.mass_g, item.ask, item.bid = label, category, mass_g, ask, bid
        return item

    HULL_PLATE = "HullPlate", "Hull plate", ItemCategory.REPAIR, 10_000, 40, 30
    PDC_ROUND = "PdcRound", "PDC round", ItemCategory.AMMO, 200, 4, 3
    RAIL_SLUG = "RailSlug", "Rail slug", ItemCategory.AMMO, 20_000, 40, 30
    TORPEDO = "Torpedo", "Torpedo", ItemCategory.AMMO, 150_000, 400, 300
    STONE_ORE = "StoneOre", "Stone ore", ItemCategory.RAW, 10_000, 4, 3
    IRON_ORE = "IronOre", "Iron ore", ItemCategory.RAW, 10_000, 16, 12
    WATER_ICE = "WaterIce", "Water ice", ItemCategory.RAW, 10_000, 12, 9
    CARBON_ORE = "CarbonOre", "Carbon ore", ItemCategory.RAW, 10_000, 8, 6
    RATIONS = "Rations", "Rations", ItemCategory.FOOD, 2_000, 8, 6
    SALVAGED_PARTS = "SalvagedParts", "Salvaged parts", ItemCategory.PARTS, 25_000, 120, 90


HOLD_PER_HULL_SECTION_G = 100_000
