"""Who builds the ships that are met in each part of space."""

from dataclasses import dataclass

from components.noise import Node, node_stream
from components.rng import Rng
from components.vec import Vec, distance, length
from content.defs.ships import Allegiance
from systems.sectors.draws import one_of, proper_name, weighted
from systems.sectors.grid import HOME, block_round, nearest_node

LATTICE_M = 240_000.0
SHIFT_M = 40_000.0
REACH_M = 320_000.0
LIVING_SHARE = 0.7
ADVANCED_AT_M = 1_000_000.0
FRIENDLY = (Allegiance.PLAYER, Allegiance.NEUTRAL)


@dataclass(frozen=True, slots=True)
class Civilization:
    name: str
    seat: Vec
    side: Allegiance | None
    """None when it is extinct."""

    @property
    def advancement(self) -> float:
        return min(length(self.seat) / ADVANCED_AT_M, 1.0)


def civilization_of(seed: int, node: Node) -> Civilization:
    """The one at the origin is always alive and at peace, so that a new player has someone to trade with."""
    rng = node_stream(seed, "civilization", node)
    x, y, z = (axis * LATTICE_M + rng.uniform(-SHIFT_M, SHIFT_M) for axis in node)
    side: Allegiance | None
    if node == HOME:
        side = one_of(rng, FRIENDLY)
    else:
        side = one_of(rng, (*FRIENDLY, Allegiance.ENEMY)) if rng.uniform() < LIVING_SHARE else None
    return Civilization(proper_name(rng), (x, y, z), side)


def civilization_near(seed: int, point: Vec, rng: Rng) -> Civilization:
    """One of those in reach, a nearer one more often. The nearest node's is always in reach."""
    weights = {}
    for node in block_round(nearest_node(point, LATTICE_M), 1):
        civilization = civilization_of(seed, node)
        nearness = 1.0 - distance(point, civilization.seat) / REACH_M
        if nearness > 0.0:
            weights[civilization] = nearness * nearness
    return weighted(rng, weights)
