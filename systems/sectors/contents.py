"""What a sector holds: a function of the world seed and the sector's coordinates, and of nothing else."""

from dataclasses import dataclass, field, replace

from components.noise import node_stream
from components.pull import MU_PER_MASS
from components.rng import Rng
from components.sectors import Sector
from components.vec import FORWARD, IDENTITY, ZERO, Vec, along, scale, square_to
from content.catalog import Catalog
from content.defs.economy import ClusterType
from content.defs.objects import RELIEF_FRACTION, Asteroid, ObjectBase, ObjectKind, Planet, PlanetType
from content.defs.ships import Allegiance
from content.defs.stations import StationObject, StationPrototype
from systems.physics.rocks import FARTHEST_RADIUS
from systems.sectors.civilizations import Civilization, civilization_near, civilization_of
from systems.sectors.draws import attitude, count_between, one_of, proper_name, weighted
from systems.sectors.fields import Fields, fields_at
from systems.sectors.grid import CLUSTER_RADIUS_M, HOME, SECTOR_M, cluster_site, middle_of
from systems.sectors.layout import SPREAD_M, Layout, well_mu
from systems.sectors.ships import UNARMED, Trade, draw_ship, draw_trade, ship_name
from systems.sectors.sites import Site, sites_in

ROCK_COUNTS = {
    ClusterType.ASTEROID_RICH: (12, 24),
    ClusterType.ROCK_ONLY: (10, 20),
    ClusterType.PLANET_HEAVY: (4, 10),
    ClusterType.DERELICT_FIELD: (6, 12),
}
HEAVY_PLANETS = (2, 4)
FIELD_SHIPS = (2, 3)
LOOSE_ROCKS = (1, 5)
SMALLEST_ROCK_M = 25.0
ROCK_RANGE_M = 95.0
ROCK_NAMES = {
    "rock": "Stone asteroid",
    "metal": "Iron asteroid",
    "ice": "Ice asteroid",
    "carbon": "Carbon asteroid",
}
ROCK_TEXTURE = "dep://base/textures/asteroid.png"
PLANET_RADIUS_M = (500.0, 1600.0)
BELT_SHARE = 0.4
"""Of the rocks of a cluster that has planets."""
SHIP_BERTH_M = 300.0
"""The room that a ship takes at its post: enough to set off from it in any direction."""
MOST_DRIFT_MPS = 2.0
DRIFTING_SHARE = 0.3
"""Of the clusters with no planet and no patrol, into which a drifting rock could blunder."""
HOME_AHEAD_M = 4000.0
HOME_ASIDE_M = 1000.0
HOME_SPREAD_M = 2500.0
YARD_WRECKS = 3
YARD_SPREAD_M = 2500.0
SEEDS = 1 << 32


@dataclass(frozen=True, slots=True)
class Member:
    base: ObjectBase
    kind: ObjectKind
    owner: Civilization | None = None
    market: ClusterType | None = None
    """The rules by which it sets its prices."""
    site: Site | None = None
    """Of a station."""


@dataclass(slots=True)
class _Draft:
    """A sector that is being filled. Planets come first, so that a belt is never loaded without its well."""

    catalog: Catalog
    sector: Sector
    rng: Rng
    fields: Fields
    members: list[Member] = field(default_factory=list)
    cluster: ClusterType | None = None

    def add(
        self, prefix: str, name: str, position: Vec, kind: ObjectKind, owner: Civilization | None = None
    ) -> None:
        key = "_".join(map(str, (prefix, *self.sector, len(self.members))))
        base = ObjectBase(key, name, position, attitude(self.rng))
        self.members.append(Member(base, kind, owner, self.cluster))

    def add_planets(self, layout: Layout, count: int) -> None:
        planets = []
        for _ in range(count):
            radius_m, look = self.rng.uniform(*PLANET_RADIUS_M), one_of(self.rng, list(PlanetType))
            mass = well_mu(radius_m * (1.0 + RELIEF_FRACTION[look])) / MU_PER_MASS
            planets.append(Planet(radius_m, look, self.rng.below(SEEDS), mass))
        places = layout.place_planets([planet.surface_radius_m for planet in planets])
        for planet, at in zip(planets, places, strict=True):
            self.add("planet", proper_name(self.rng), at, planet)

    def add_rock(self, nominal_m: float, position: Vec, velocity: Vec) -> None:
        kind = weighted(self.rng, self.fields.rock_weights())
        rock = Asteroid(nominal_m, kind, ROCK_TEXTURE, velocity, self.rng.below(SEEDS))
        self.add("rock", ROCK_NAMES[kind], position, rock)

    def add_rocks(self, layout: Layout, count: int) -> None:
        draws = [self.rng.uniform() for _ in range(count)]
        sizes_m = [SMALLEST_ROCK_M + ROCK_RANGE_M * u * u * u for u in draws]
        reaches_m = [FARTHEST_RADIUS[1] * size_m for size_m in sizes_m]
        belt = layout.place_belt(reaches_m[: round(BELT_SHARE * count)]) if layout.planets else []
        for size_m, (position, velocity) in zip(sizes_m, belt, strict=False):
            self.add_rock(size_m, position, velocity)
        for size_m, reach_m in sorted(zip(sizes_m[len(belt) :], reaches_m[len(belt) :], strict=True))[::-1]:
            if at := layout.place(reach_m):
                self.add_rock(size_m, at, layout.drift_at(at))

    def add_ships(
        self, layout: Layout, civilization: Civilization, trades: list[Trade], prefix: str = "ship"
    ) -> None:
        for trade in trades:
            if at := layout.place(SHIP_BERTH_M):
                patrol = layout.plan_patrol(at) if civilization.side else []
                ship = draw_ship(self.rng, self.catalog, civilization, trade, patrol, layout.drift_at(at))
                self.add(prefix, ship_name(civilization, trade), at, ship, civilization)


def _fill_cluster(draft: _Draft, seed: int, site: Vec, cluster: ClusterType) -> None:
    rng, fields = draft.rng, draft.fields
    draft.cluster = cluster
    planets = ships = 0
    if cluster is ClusterType.ASTEROID_RICH:
        planets = weighted(rng, fields.rich_planet_weights())
        ships = int(rng.uniform() < fields.rich_ship_chance)
    elif cluster is ClusterType.PLANET_HEAVY:
        planets = count_between(rng, *HEAVY_PLANETS)
    elif cluster is ClusterType.DERELICT_FIELD:
        ships = count_between(rng, *FIELD_SHIPS)
    makers = civilization_near(seed, site, rng) if ships else None
    layout = Layout(rng, site, rng.uniform(*SPREAD_M))
    if planets:
        draft.add_planets(layout, planets)
    elif not (makers and makers.side) and rng.uniform() < DRIFTING_SHARE:
        layout.swell = rng.uniform(0.0, MOST_DRIFT_MPS) / SPREAD_M[1]
    if makers:
        draft.add_ships(layout, makers, [draw_trade(rng, makers.advancement) for _ in range(ships)])
    draft.add_rocks(layout, count_between(rng, *ROCK_COUNTS[cluster]))


def _fill_home(draft: _Draft, seed: int) -> None:
    """Whatever the odds, a new player faces a still field of rocks with a trader in it."""
    rng = draft.rng
    site = along(scale(FORWARD, HOME_AHEAD_M), square_to(rng.direction(), FORWARD), HOME_ASIDE_M)
    layout = Layout(rng, site, HOME_SPREAD_M)
    draft.add_ships(layout, civilization_of(seed, HOME), [one_of(rng, UNARMED)])
    draft.add_rocks(layout, count_between(rng, *ROCK_COUNTS[ClusterType.ASTEROID_RICH]))


def _fill_loosely(draft: _Draft) -> None:
    """A few rocks anywhere in the sector's middle, each coasting its own way."""
    rng = draft.rng
    layout = Layout(rng, middle_of(draft.sector), SPREAD_M[1])
    room_m = SECTOR_M / 2.0 - CLUSTER_RADIUS_M
    for _ in range(count_between(rng, *LOOSE_ROCKS)):
        layout.centre = along(middle_of(draft.sector), rng.direction(), room_m)
        layout.swell = rng.uniform(0.0, MOST_DRIFT_MPS) / SPREAD_M[1]
        draft.add_rocks(layout, 1)


def cluster_members(catalog: Catalog, seed: int, sector: Sector) -> list[Member]:
    site = cluster_site(seed, sector)
    fields = fields_at(seed, ZERO if sector == HOME else site or middle_of(sector))
    draft = _Draft(catalog, sector, node_stream(seed, "sector", sector), fields)
    if sector == HOME:
        _fill_home(draft, seed)
    elif site and (cluster := weighted(draft.rng, fields.cluster_weights())):
        _fill_cluster(draft, seed, site, cluster)
    elif draft.rng.uniform() < fields.loose_rock_chance:
        _fill_loosely(draft)
    return draft.members


def station_member(site: Site) -> Member:
    side = site.civilization.side
    station = StationObject(StationPrototype(site.design), side or Allegiance.NEUTRAL, derelict=side is None)
    base = ObjectBase(site.id, site.name, site.position, IDENTITY)
    return Member(base, station, site.civilization, site.market, site)


def _wrecks_round(catalog: Catalog, seed: int, site: Site) -> list[Member]:
    draft = _Draft(catalog, HOME, Rng.stream(seed, f"{site.id} wrecks"), fields_at(seed, site.position))
    layout = Layout(draft.rng, site.position, YARD_SPREAD_M, taken=[(site.position, SHIP_BERTH_M)])
    trades = [draw_trade(draft.rng, site.advancement) for _ in range(YARD_WRECKS)]
    draft.add_ships(layout, replace(site.civilization, side=None), trades, "wreck")
    return draft.members


def station_members(catalog: Catalog, seed: int, sector: Sector) -> list[Member]:
    """The stations. That of the home sector with a derelict field's market has the wrecks to go with it."""
    sites = sites_in(seed, sector)
    yards = [site for site in sites if sector == HOME and site.market is ClusterType.DERELICT_FIELD]
    return [
        *map(station_member, sites),
        *(each for site in yards for each in _wrecks_round(catalog, seed, site)),
    ]


def sector_contents(catalog: Catalog, seed: int, sector: Sector) -> list[Member]:
    return cluster_members(catalog, seed, sector) + station_members(catalog, seed, sector)
