"""Who builds the ships and stations of each part of space: their customs, and their ties to each other."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from components.noise import Node, node_stream
from components.rng import Rng
from components.sectors import FIRST_SECRET_SEED
from components.vec import Vec, distance, length
from content.defs.economy import ShipRole
from content.defs.ships import Allegiance
from systems.sectors.draws import one_of, proper_name, weighted
from systems.sectors.grid import HOME, block_round, nearest_node

LATTICE_M = 240_000.0
SHIFT_M = 40_000.0
REACH_M = 320_000.0
LIVING_SHARE = 0.7
ADVANCED_AT_M = 1_000_000.0
NEIGHBOUR_M = 340_000.0
LAWFUL_SHARE = 0.5
FRIENDLY = (Allegiance.PLAYER, Allegiance.NEUTRAL)


@dataclass(frozen=True, slots=True)
class Civilization:
    id: str
    node: Node
    name: str
    seat: Vec
    side: Allegiance | None
    """As the seed has it. None when it is extinct."""

    @property
    def advancement(self) -> float:
        return min(length(self.seat) / ADVANCED_AT_M, 1.0)

    @property
    def is_peaceful(self) -> bool:
        return self.side in FRIENDLY


@dataclass(frozen=True, slots=True)
class Customs:
    lawful: bool
    """Its stations neither buy nor sell contraband."""
    roles: tuple[tuple[str, float], ...]
    """How much it favours each role of ship, which bears on its prices."""


class Tie(Enum):
    ALLIED = auto()
    NEUTRAL = auto()
    HOSTILE = auto()


TIE_WEIGHTS = {Tie.ALLIED: 0.25, Tie.NEUTRAL: 0.5, Tie.HOSTILE: 0.25}


@lru_cache(maxsize=1024)
def civilization_of(seed: int, node: Node) -> Civilization:
    """The one at the origin is always alive and at peace, so that a new player has someone to trade with."""
    rng = node_stream(seed, "civilization", node)
    x, y, z = (axis * LATTICE_M + rng.uniform(-SHIFT_M, SHIFT_M) for axis in node)
    side: Allegiance | None
    if node == HOME:
        side = one_of(rng, FRIENDLY)
    else:
        side = one_of(rng, (*FRIENDLY, Allegiance.ENEMY)) if rng.uniform() < LIVING_SHARE else None
    id = "civ_{}_{}_{}".format(*node).replace("-", "n")
    return Civilization(
        f"{id}@{seed}" if seed < FIRST_SECRET_SEED else id, node, proper_name(rng), (x, y, z), side
    )


@lru_cache(maxsize=256)
def customs_of(seed: int, node: Node) -> Customs:
    rng = node_stream(seed, "customs", node)
    lawful, draws = rng.uniform() < LAWFUL_SHARE, [rng.uniform(0.1, 1.0) for _ in ShipRole]
    return Customs(lawful, tuple((role.value, u * u * u) for role, u in zip(ShipRole, draws, strict=True)))


@lru_cache(maxsize=64)
def neighbours_of(seed: int, civilization: Civilization) -> tuple[Civilization, ...]:
    """The living ones, nearest first."""
    others = (
        civilization_of(seed, node) for node in block_round(civilization.node, 1) if node != civilization.node
    )
    near = [each for each in others if each.side and distance(each.seat, civilization.seat) < NEIGHBOUR_M]
    return tuple(sorted(near, key=lambda each: distance(each.seat, civilization.seat)))


def ties_of(seed: int, civilization: Civilization) -> list[tuple[Civilization, Tie]]:
    """How each neighbour regards it. If the seed gives it no rival, the farthest is one."""
    ties = [
        (each, weighted(Rng.stream(seed, " ".join(sorted((each.id, civilization.id)))), TIE_WEIGHTS))
        for each in neighbours_of(seed, civilization)
    ]
    if ties and all(tie is not Tie.HOSTILE for _, tie in ties):
        ties[-1] = (ties[-1][0], Tie.HOSTILE)
    return ties


def civilization_near(seed: int, point: Vec, rng: Rng) -> Civilization:
    """One of those in reach, a nearer one more often. The nearest node's is always in reach."""
    weights = {}
    for node in block_round(nearest_node(point, LATTICE_M), 1):
        civilization = civilization_of(seed, node)
        nearness = 1.0 - distance(point, civilization.seat) / REACH_M
        if nearness > 0.0:
            weights[civilization] = nearness * nearness
    return weighted(rng, weights)
