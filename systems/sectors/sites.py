"""Where a seed puts stations. Finding them draws no sector's contents, so a chart can list distant ones."""

from dataclasses import dataclass
from functools import lru_cache
from math import floor

from components.noise import Node, node_stream
from components.rng import Rng
from components.sectors import Sector
from components.vec import Vec, along, distance
from content.defs.economy import ClusterType
from systems.sectors.civilizations import LATTICE_M, Civilization, civilization_of, neighbours_of
from systems.sectors.draws import count_between, one_of, proper_name, weighted
from systems.sectors.fields import fields_at
from systems.sectors.grid import HOME, SECTOR_M, block_round, cluster_site, middle_of, nearest_node, sector_of

DESIGNS = {"ring_station": "Ring", "spire_station": "Spire", "yard_station": "Yard"}
"""Each with the word that ends its name."""
RIM_M = {
    ClusterType.ASTEROID_RICH: 9500.0,
    ClusterType.PLANET_HEAVY: 9500.0,
    ClusterType.ROCK_ONLY: 5500.0,
    ClusterType.DERELICT_FIELD: 6500.0,
}
"""This far from its cluster's centre, a station is clear of every rock, well and patrol."""
INSIDE_M = SECTOR_M / 2.0 - 1000.0
TRIES = 60
HOME_SHIFT_M = 1500.0
HOME_STATIONS: tuple[tuple[Vec, ClusterType, str, float], ...] = (
    ((0.0, 0.0, 9000.0), ClusterType.ASTEROID_RICH, "ring_station", 0.1),
    ((-12_000.0, 3000.0, -12_000.0), ClusterType.PLANET_HEAVY, "spire_station", 0.25),
    ((12_000.0, -3000.0, -11_000.0), ClusterType.DERELICT_FIELD, "yard_station", 0.3),
    ((-13_000.0, -8000.0, 12_000.0), ClusterType.ROCK_ONLY, "ring_station", 0.6),
)
"""Roughly where each is, its market, its design and its advancement. The first is the start station."""


@dataclass(frozen=True, slots=True)
class Site:
    id: str
    name: str
    position: Vec
    civilization: Civilization
    market: ClusterType
    design: str
    advancement: float


def _site(
    rng: Rng, number: int, at: Vec, owner: Civilization, market: ClusterType, design: str, advancement: float
) -> Site:
    id = "_".join(map(str, ("station", *sector_of(at), number)))
    name = f"{proper_name(rng)} {DESIGNS[design]}{'' if owner.side else ', derelict'}"
    return Site(id, name, at, owner, market, design, advancement)


def _home_sites(seed: int) -> list[Site]:
    """Four markets within minutes of the start. The last is a peaceful neighbour's, if there is one."""
    rng, home = node_stream(seed, "stations", HOME), civilization_of(seed, HOME)
    guest = next((each for each in neighbours_of(seed, home) if each.is_peaceful), home)
    owners = [home] * (len(HOME_STATIONS) - 1) + [guest]
    return [
        _site(rng, number, along(near, rng.direction(), HOME_SHIFT_M), owners[number], market, design, level)
        for number, (near, market, design, level) in enumerate(HOME_STATIONS)
    ]


def _beside_cluster(seed: int, rng: Rng, sector: Sector) -> tuple[Vec, ClusterType] | None:
    """A spot on the rim of the sector's cluster, if it has one."""
    centre = cluster_site(seed, sector)
    # The first draw of the sector's own stream, as `sector_contents` makes it.
    cluster = centre and weighted(
        node_stream(seed, "sector", sector), fields_at(seed, centre).cluster_weights()
    )
    if not centre or not cluster:
        return None
    spots = (along(centre, rng.direction(), RIM_M[cluster]) for _ in range(TRIES))
    middle = middle_of(sector)
    inside = (at for at in spots if all(abs(a - b) < INSIDE_M for a, b in zip(at, middle, strict=True)))
    return next(((at, cluster) for at in inside), None)


@lru_cache(maxsize=512)
def sites_of(seed: int, node: Node) -> tuple[Site, ...]:
    """The stations in the cell of one node of the civilizations' lattice."""
    if node == HOME:
        return tuple(_home_sites(seed))
    rng, owner = node_stream(seed, "stations", node), civilization_of(seed, node)
    design, wanted = one_of(rng, list(DESIGNS)), 1 + floor(2.0 * owner.advancement) if owner.side else 1
    sites: dict[Sector, Site] = {}
    for _ in range(TRIES):
        x, y, z = (axis + count_between(rng, -2, 2) for axis in sector_of(owner.seat))
        is_free = (x, y, z) not in sites and nearest_node(middle_of((x, y, z)), LATTICE_M) == node
        if is_free and (found := _beside_cluster(seed, rng, (x, y, z))):
            sites[x, y, z] = _site(rng, 0, found[0], owner, found[1], design, owner.advancement)
            if len(sites) == wanted:
                break
    return tuple(sites.values())


def sites_in(seed: int, sector: Sector) -> list[Site]:
    sites = sites_of(seed, nearest_node(middle_of(sector), LATTICE_M))
    return [site for site in sites if sector_of(site.position) == sector]


def start_site(seed: int) -> Site:
    return sites_of(seed, HOME)[0]


@lru_cache(maxsize=8)
def _sites_round(seed: int, node: Node) -> tuple[Site, ...]:
    return tuple(site for each in block_round(node, 1) for site in sites_of(seed, each))


def charted(seed: int, point: Vec) -> list[Site]:
    """The stations of the 27 civilizations round a point, nearest first. Every pilot knows where they are."""
    sites = _sites_round(seed, nearest_node(point, LATTICE_M))
    return sorted(sites, key=lambda site: distance(site.position, point))
