"""A civilization's ships: their trades and designs, their orders, and what they carry."""

from dataclasses import dataclass

from components.items import (
    CARBON_ORE,
    HULL_PLATE,
    IRON_ORE,
    PDC_ROUND,
    RAIL_SLUG,
    RATIONS,
    SALVAGED_PARTS,
    STONE_ORE,
    TORPEDO,
    WATER_ICE,
)
from components.noise import blend
from components.rng import Rng
from components.vec import Vec
from content.catalog import Catalog
from content.defs.items import Items
from content.defs.ships import AI, DesignPrototype, Spaceship, Unpiloted
from systems.sectors.civilizations import Civilization
from systems.sectors.draws import count_between, weighted

MOST_STACKS = 3
# Each pair of spans is at the least and at the most advancement.
HOLD_SHARES = ((0.05, 0.15), (0.20, 0.40))
CREDITS = ((50.0, 200.0), (500.0, 2000.0))
DERELICT_STOCK_SHARE = 0.5
DERELICT_CREDIT_SHARES = (0.10, 0.25)
STOP_S = (30.0, 60.0)
LEASH_M = 5000.0
WAYPOINT_STANDOFF_M = 100.0
WAYPOINT_SLACK_M = 150.0


@dataclass(frozen=True, slots=True)
class Trade:
    name: str
    design: str
    staples: tuple[str, ...]
    """It always carries one of these."""
    extras: tuple[str, ...]


ORES = (STONE_ORE, IRON_ORE, WATER_ICE, CARBON_ORE)
SPARES = (HULL_PLATE, SALVAGED_PARTS)
CIVILIAN = Trade("civilian", "passenger_packet", (RATIONS,), (SALVAGED_PARTS,))
INDUSTRIAL = Trade("industrial", "ore_barge", ORES, (*ORES, SALVAGED_PARTS))
SCAVENGER = Trade("scavenger", "scrap_skiff", (PDC_ROUND,), SPARES)
ARMORED = Trade("armored", "escort_corvette", (PDC_ROUND,), (RAIL_SLUG, TORPEDO, *SPARES))
UNARMED = (CIVILIAN, INDUSTRIAL)
TRADES = (*UNARMED, SCAVENGER, ARMORED)


def draw_trade(rng: Rng, advancement: float) -> Trade:
    """Half of all ships are armed. The more advanced their makers, the more of those are warships."""
    armored = blend(0.5, 1.5, advancement)
    return weighted(rng, {CIVILIAN: 1.0, INDUSTRIAL: 1.0, SCAVENGER: 2.0 - armored, ARMORED: armored})


def ship_name(civilization: Civilization, trade: Trade) -> str:
    state = "" if civilization.side else "derelict, former "
    return f"{civilization.name} {state}{trade.name}"


def _by_advancement(rng: Rng, spans: tuple[tuple[float, float], ...], advancement: float) -> float:
    share = rng.uniform()
    return blend(blend(*spans[0], share), blend(*spans[1], share), advancement)


def _stock(rng: Rng, items: Items, trade: Trade, load_g: int) -> dict[str, int]:
    """Extras take up to an even share of the load each, in whole items, and the staple takes the rest."""
    staple = trade.staples[rng.below(len(trade.staples))]
    offered = [item for item in trade.extras if item != staple]
    extras = min(count_between(rng, 0, MOST_STACKS - 1), len(offered))
    share_g = load_g // (extras + 1)
    stock = {}
    for _ in range(extras):
        item = offered.pop(rng.below(len(offered)))
        stock[item] = share_g // items[item].mass_g
        load_g -= stock[item] * items[item].mass_g
    stock[staple] = load_g // items[staple].mass_g
    return {item: count for item, count in stock.items() if count}


def draw_ship(
    rng: Rng, catalog: Catalog, civilization: Civilization, trade: Trade, patrol: list[Vec], drift: Vec
) -> Spaceship:
    """A living ship flies the patrol, and a derelict has the drift."""
    design = DesignPrototype(trade.design)
    load_g = catalog.ship_design(trade.design).hold_g * _by_advancement(
        rng, HOLD_SHARES, civilization.advancement
    )
    credits = _by_advancement(rng, CREDITS, civilization.advancement)
    if civilization.side is None:
        return Spaceship(
            design,
            Unpiloted(),
            initial_velocity=drift,
            inventory=_stock(rng, catalog.items, trade, round(load_g * DERELICT_STOCK_SHARE)),
            lootable=True,
            credits=round(credits * rng.uniform(*DERELICT_CREDIT_SHARES)),
        )
    orders = AI(
        patrol=tuple(patrol),
        patrol_stops=tuple(rng.uniform(*STOP_S) for _ in patrol),
        leash=LEASH_M,
        arrival_standoff=WAYPOINT_STANDOFF_M,
        waypoint_slack=WAYPOINT_SLACK_M,
    )
    stock = _stock(rng, catalog.items, trade, round(load_g))
    return Spaceship(design, orders, civilization.side, inventory=stock, credits=round(credits))
