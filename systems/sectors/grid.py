"""How space is cut into sectors, and where in one a cluster may lie."""

from itertools import product
from math import floor

from components.noise import Node, node_stream
from components.rng import Rng
from components.sectors import LIVE_REACH, Sector
from components.vec import Vec

SECTOR_M = 32_000.0
CLUSTER_LATTICE_M = 50_000.0
CLUSTER_SHIFT_M = 10_000.0
CLUSTER_RADIUS_M = 8_000.0
HOME: Sector = (0, 0, 0)


def _index(metres: float, spacing_m: float) -> int:
    return floor(metres / spacing_m + 0.5)


def nearest_node(point: Vec, spacing_m: float) -> Node:
    return (_index(point[0], spacing_m), _index(point[1], spacing_m), _index(point[2], spacing_m))


def sector_of(point: Vec) -> Sector:
    return nearest_node(point, SECTOR_M)


def sector_id(sector: Sector) -> str:
    """As scripts know it: `sector_n2_0_3`, with `n` for minus."""
    return "sector_{}_{}_{}".format(*sector).replace("-", "n")


def middle_of(sector: Sector) -> Vec:
    return (sector[0] * SECTOR_M, sector[1] * SECTOR_M, sector[2] * SECTOR_M)


def steps_between(a: Sector, b: Sector) -> int:
    """A step to any of the 26 neighbours counts as one."""
    return max(abs(a[0] - b[0]), abs(a[1] - b[1]), abs(a[2] - b[2]))


def block_round(centre: Node, reach: int = LIVE_REACH) -> list[Node]:
    return [(i, j, k) for i, j, k in product(*(range(axis - reach, axis + reach + 1) for axis in centre))]


def _shifted(rng: Rng, index: int) -> float:
    """Of the shifts along one axis, only those that leave the whole cluster in one sector are drawn."""
    while True:
        metres = index * CLUSTER_LATTICE_M + rng.uniform(-CLUSTER_SHIFT_M, CLUSTER_SHIFT_M)
        if abs(metres - _index(metres, SECTOR_M) * SECTOR_M) <= SECTOR_M / 2.0 - CLUSTER_RADIUS_M:
            return metres


def cluster_site(seed: int, sector: Sector) -> Vec | None:
    """Where the lattice offers this sector a cluster. Nodes are too far apart to offer it two."""
    node = nearest_node(middle_of(sector), CLUSTER_LATTICE_M)
    rng = node_stream(seed, "site", node)
    site = (_shifted(rng, node[0]), _shifted(rng, node[1]), _shifted(rng, node[2]))
    return site if sector_of(site) == sector else None
