from collections import Counter
from itertools import combinations, product
from math import dist, sqrt
from statistics import mean, pstdev

import pytest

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
from components.rng import Rng
from components.vec import ZERO, length
from content.defs.economy import ClusterType
from content.defs.items import mass_g
from content.defs.objects import Asteroid, Planet
from content.defs.sections import Docking, Weapon
from content.defs.ships import AI, Allegiance, Spaceship
from systems.lifecycle.spawn import extent_m
from systems.physics.gravity import well_for
from systems.sectors.civilizations import Civilization, civilization_near, civilization_of
from systems.sectors.contents import cluster_members
from systems.sectors.fields import Fields, fields_at
from systems.sectors.grid import HOME, block_round, cluster_site, middle_of, sector_of
from systems.sectors.ships import TRADES, draw_ship
from tests.sectors.worlds import catalog, of_kind, survey


def radius_m(member):
    return extent_m(member.base, member.kind) or 70.0


def everything(kind):
    return [member for members in survey().values() for member in of_kind(members, kind)]


def wells(members):
    return [
        (planet.base.position, well_for(planet.kind.mass, planet.kind.surface_radius_m)[0])
        for planet in of_kind(members, Planet)
    ]


def test_a_sector_follows_from_its_seed_and_coordinates_in_any_order():
    known = [(key, members) for key, members in survey().items() if key[0] < 2]
    assert all(cluster_members(catalog(), *key) == members for key, members in reversed(known))


def test_no_two_seeds_or_sectors_share_a_rock():
    rocks = everything(Asteroid)
    assert len({rock.base.position for rock in rocks}) == len(rocks) > 5000


def test_fields_are_smooth_independent_and_span_their_range():
    points = [(x * 97e3, y * 89e3, 5e3) for x, y in product(range(-10, 10), repeat=2)]
    samples = [fields_at(3, point) for point in points]
    columns = [[getattr(each, name) for each in samples] for name in ("material", "volatiles", "traffic")]
    for values in columns:
        assert 0.0 <= min(values) < 0.15 and 0.85 < max(values) <= 1.0
    for a, b in combinations(columns, 2):
        covariance = mean(x * y for x, y in zip(a, b, strict=True)) - mean(a) * mean(b)
        assert abs(covariance) < 0.2 * pstdev(a) * pstdev(b)
    for (x, y, z), here in zip(points, samples, strict=True):
        assert fields_at(3, (x + 1000.0, y, z)).material == pytest.approx(here.material, abs=0.03)


def test_the_odds_at_a_known_point():
    fields = Fields(material=0.65, volatiles=0.25, traffic=0.6)
    assert fields.cluster_weights() == pytest.approx(
        {
            ClusterType.ASTEROID_RICH: 0.585,
            ClusterType.ROCK_ONLY: 0.13,
            ClusterType.PLANET_HEAVY: 0.1218,
            ClusterType.DERELICT_FIELD: 0.23625,
            None: 0.396,
        }
    )
    assert fields.rock_weights() == pytest.approx(
        {"rock": 0.495, "metal": 0.34375, "ice": 0.13, "carbon": 0.1975}
    )
    assert fields.rich_planet_weights() == pytest.approx({0: 0.857, 1: 0.091, 2: 0.052})
    assert (fields.rich_ship_chance, fields.loose_rock_chance) == pytest.approx((0.24, 0.13195))


def test_every_node_of_the_lattice_offers_one_site_within_10_km():
    sites = [site for sector in block_round(HOME, 5) if (site := cluster_site(4, sector))]
    nodes = Counter(tuple(round(axis / 50e3) for axis in site) for site in sites)
    assert nodes == dict.fromkeys(block_round(HOME, 3), 1)
    assert all(abs(axis - round(axis / 50e3) * 50e3) <= 10e3 for site in sites for axis in site)


def test_each_sector_is_one_kind_of_cluster_or_a_few_loose_rocks():
    shapes = {
        "rich": (range(12, 25), range(3), range(2)),
        "rock only": (range(10, 21), [0], [0]),
        "planet heavy": (range(4, 11), range(2, 5), [0]),
        "derelict field": (range(6, 13), [0], range(2, 4)),
        "loose": (range(1, 6), [0], [0]),
    }
    seen = Counter()
    for key, members in survey().items():
        counts = [len(of_kind(members, kind)) for kind in (Asteroid, Planet, Spaceship)]
        fits = [name for name, spans in shapes.items() if all(map(lambda n, span: n in span, counts, spans))]
        assert fits, (key, counts)
        seen[fits[0]] += 1
        if fits != ["loose"] and key[1] != HOME:
            assert all(dist(m.base.position, cluster_site(*key)) + radius_m(m) <= 8000 for m in members)
    assert all(seen[name] >= 5 for name in shapes), seen


def test_bodies_keep_clear_of_each_other_and_inside_their_sector():
    for (_, sector), members in survey().items():
        balls = [(member.base.position, radius_m(member)) for member in members]
        for at, size_m in balls:
            assert max(abs(a - b) for a, b in zip(at, middle_of(sector), strict=True)) + size_m <= 16_000
        assert all(dist(a, b) - r - s >= 500 for (a, r), (b, s) in combinations(balls, 2))


def test_rocks_are_mostly_small_and_of_four_ores():
    rocks = [member.kind for member in everything(Asteroid)]
    radii = [rock.radius for rock in rocks]
    assert min(radii) >= 25 and 115 < max(radii) <= 120
    assert mean(radii) == pytest.approx(25 + 95 / 4, abs=1.5)
    assert {rock.kind for rock in rocks} == {"rock", "metal", "ice", "carbon"}


def test_planets_have_their_size_reach_and_spacing():
    assert len(everything(Planet)) > 50
    for members in survey().values():
        assert all(500 <= planet.kind.radius <= 1600 for planet in of_kind(members, Planet))
        assert all(well.reach_m == pytest.approx(3.5 * well.surface_m) for _, well in wells(members))
        assert all(3900 <= dist(a, b) <= 4300 for (a, _), (b, _) in combinations(wells(members), 2))


def test_what_is_in_a_well_is_a_rock_in_orbit_and_the_rest_is_slow():
    orbiting = 0
    for members in survey().values():
        for member in of_kind(members, Asteroid | Spaceship):
            speed_mps = length(member.kind.initial_velocity)
            pulls = [
                (well.mu / range_m**2, sqrt(well.mu / range_m))
                for at, well in wells(members)
                if (range_m := dist(at, member.base.position)) < well.reach_m
            ]
            orbiting += bool(pulls)
            assert speed_mps == pytest.approx(max(pulls)[1]) if pulls else speed_mps <= 2.0
            assert isinstance(member.kind, Asteroid) or not pulls
    assert orbiting > 50


def test_every_seed_starts_in_lock_range_of_ore_and_a_trader_with_nothing_too_near():
    for seed in (*range(150), 2**32 - 1):
        members = cluster_members(catalog(), seed, HOME)
        assert min(length(member.base.position) - radius_m(member) for member in members) >= 1000
        assert min(length(rock.base.position) for rock in of_kind(members, Asteroid)) < 4500
        (trader,) = of_kind(members, Spaceship)
        assert length(trader.base.position) < 8500 and trader.kind.credits >= 50
        assert trader.kind.side in (Allegiance.PLAYER, Allegiance.NEUTRAL) and not trader.kind.lootable
        assert len(trader.kind.controller.patrol) >= 2


def test_civilizations_are_70_percent_living_on_even_sides_and_advance_with_distance():
    nodes = block_round(HOME, 5)
    found = [civilization_of(5, node) for node in nodes]
    sides = Counter(each.side for each in found)
    assert sides[None] / len(found) == pytest.approx(0.3, abs=0.04)
    assert all(sides[side] / len(found) == pytest.approx(0.7 / 3, abs=0.04) for side in Allegiance)
    assert len({each.name for each in found}) > 0.97 * len(found)
    for node, each in zip(nodes, found, strict=True):
        assert all(abs(axis - 240e3 * index) <= 40e3 for axis, index in zip(each.seat, node, strict=True))
        assert each.advancement == pytest.approx(min(length(each.seat) / 1e6, 1.0))


def test_ships_come_from_a_civilization_in_reach_and_the_nearest_most_often():
    point, rng = (70e3, 20e3, -30e3), Rng(1)
    drawn = Counter(civilization_near(5, point, rng) for _ in range(150))
    assert len(drawn) > 2 and all(dist(each.seat, point) < 320e3 for each in drawn)
    assert drawn.most_common()[0][0] == min(drawn, key=lambda each: dist(each.seat, point))


def test_every_design_has_ports_and_only_two_are_armed():
    for trade in TRADES:
        kinds = [section.kind for section in catalog().ship_design(trade.design).sections]
        assert any(isinstance(kind, Docking) for kind in kinds)
        assert any(isinstance(kind, Weapon) for kind in kinds) == (trade.name in ("scavenger", "armored"))


def test_the_living_patrol_and_the_extinct_are_lootable():
    names = set()
    for ship in everything(Spaceship):
        orders, living = ship.kind.controller, isinstance(ship.kind.controller, AI)
        names.add((living, ship.base.name.split(" ", 1)[1]))
        assert ship.kind.lootable != living
        if living:
            assert 1 <= len(orders.patrol) <= 4 and orders.leash == 5000
            assert all(dist(point, ship.base.position) == pytest.approx(1500) for point in orders.patrol)
            assert all(30 <= stop_s <= 60 for stop_s in orders.patrol_stops)
            assert {sector_of(point) for point in orders.patrol} == {sector_of(ship.base.position)}
    kinds = ("civilian", "industrial", "scavenger", "armored")
    assert names == {(True, kind) for kind in kinds} | {(False, f"derelict, former {kind}") for kind in kinds}


ARMED_STOCK = {PDC_ROUND, RAIL_SLUG, TORPEDO, HULL_PLATE}
STOCK = {
    "civilian": {RATIONS},
    "industrial": {STONE_ORE, IRON_ORE, WATER_ICE, CARBON_ORE},
    "scavenger": ARMED_STOCK,
    "armored": ARMED_STOCK,
}


@pytest.mark.parametrize(
    ("seat_m", "side", "shares", "credits"),
    [
        (0.0, Allegiance.NEUTRAL, (0.05, 0.15), (50, 200)),
        (1e6, Allegiance.ENEMY, (0.20, 0.40), (500, 2000)),
        (1e6, None, (0.10, 0.20), (50, 500)),
    ],
)
def test_stock_and_credits_follow_the_trade_and_the_advancement(seat_m, side, shares, credits):
    rng, makers = Rng(2), Civilization("civ", HOME, "Test", (seat_m, 0.0, 0.0), side)
    for trade in TRADES * 50:
        ship = draw_ship(rng, catalog(), makers, trade, [], ZERO)
        hold_g = catalog().ship_design(trade.design).hold_g
        load_g = mass_g(catalog().items, ship.inventory)
        assert shares[0] * hold_g - 10_000 <= load_g <= shares[1] * hold_g
        assert 1 <= len(ship.inventory) <= 3 and all(ship.inventory.values())
        assert set(ship.inventory) <= STOCK[trade.name] | {SALVAGED_PARTS}
        assert credits[0] <= ship.credits <= credits[1]
