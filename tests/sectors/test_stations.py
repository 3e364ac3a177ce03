from itertools import combinations
from math import dist

import pytest

from components.civilizations import Citizen, Restocking
from components.ship import Cargo, Ship
from components.stations import Market, Station
from components.vec import ZERO
from content.defs.objects import Asteroid, Planet
from content.defs.ships import AI, Spaceship
from engine import Game
from engine.core.saves import decode_save, encode_save
from systems.cargo.prices import bid_cr
from systems.lifecycle.spawn import extent_m
from systems.sectors.contents import cluster_members
from systems.sectors.grid import HOME, sector_of
from systems.sectors.layout import WELL_RADII
from systems.sectors.sites import charted, sites_of
from tests.saves.keep import opened, sample
from tests.sectors.worlds import WorldPlay, catalog, dock_at, generated, jump, natives, skip_ahead, world
from tests.support import Play, player

START, SPIRE = "station_0_0_0_0", "station_0_0_0_1"
AWAY = (0.0, 15_900.0, 160_000.0)


def test_every_seed_has_four_peaceful_markets_in_its_home_sector():
    for seed in range(40):
        sites = charted(seed, ZERO)[:4]
        assert {sector_of(site.position) for site in sites} == {HOME} and sites[0].id == START
        assert len({site.market for site in sites}) == 4
        assert all(site.civilization.is_peaceful for site in sites)
        assert all(12_000 < dist(a.position, b.position) < 40_000 for a, b in combinations(sites, 2))


def test_a_station_is_clear_of_its_sectors_rocks_wells_and_patrols_and_has_its_clusters_market():
    counts = set()
    for seed in range(10):
        for node in (HOME, (1, 0, 0), (0, -3, 0), (5, 1, 0)):
            sites = sites_of(seed, node)
            counts |= {(bool(site.civilization.side), len(sites)) for site in sites}
            for site in sites:
                members = cluster_members(catalog(), seed, sector_of(site.position))
                assert node == HOME or {each.market for each in members} == {site.market}
                for each in members:
                    reach_m = extent_m(each.base, each.kind) * (
                        WELL_RADII if isinstance(each.kind, Planet) else 1
                    )
                    flies = isinstance(each.kind, Spaceship) and isinstance(each.kind.controller, AI)
                    points = (each.base.position, *(each.kind.controller.patrol if flies else ()))
                    assert min(dist(point, site.position) for point in points) > reach_m + 620
    assert counts == {(False, 1), (True, 1), (True, 2), (True, 3), (True, 4)}


def test_stations_move_nothing_that_release_0_1_put_in_a_world():
    members = cluster_members(catalog(), 42, HOME)
    rock = [each for each in members if isinstance(each.kind, Asteroid)][-1]
    assert (len(members), rock.base.id, [round(axis) for axis in rock.base.position]) == (
        13,
        "rock_0_0_0_12",
        [-267, 262, -3464],
    )


def test_ore_fetches_more_at_the_spire_than_at_the_start_and_the_stations_differ_in_what_they_do():
    play = world(5)
    sim, stations = play.sim, [play.of(f"station_0_0_0_{n}", Station) for n in range(4)]
    assert bid_cr(sim, sim.find(SPIRE), "IronOre", 10) > 2 * bid_cr(sim, sim.find(START), "IronOre", 10)
    assert ["Refine" in each.services for each in stations] == [False, True, True, True]
    assert ["long_mining_beam_section" in each.builds for each in stations] == [False, False, True, True]
    assert {hull for each in stations for hull in each.hulls} == {
        r.hull for r in catalog().start_roles.values()
    }


def test_an_extinct_civilizations_station_is_dead_and_may_be_looted():
    site = next(site for site in charted(1, ZERO) if site.civilization.side is None)
    play = jump(world(1), (site.position[0], site.position[1] + 500, site.position[2]))
    assert play.of(site.id, Ship).neutralized and not play.sim.get(play.sim.find(site.id), Citizen)
    assert not dock_at(play, site.id).order({"do": "take_credits"}).refused


@pytest.mark.parametrize("away", [False, True])
def test_stock_and_purse_recover_with_time_alone(away):
    play = world(5)
    cargo, targets = play.of(START, Cargo), play.of(START, Market).targets
    purse, plates, rounds = cargo.credits, targets["HullPlate"], targets["PdcRound"]
    cargo.credits, cargo.items = 0, {"PdcRound": 3 * rounds, "UnmarkedCores": 1}
    del targets["Medkit"]
    targets.pop("UnmarkedCores", None)
    skip_ahead(jump(play, AWAY) if away else play, 300)
    cargo = jump(play, ZERO).of(START, Cargo)
    restocked = play.of(START, Restocking).tick
    share = restocked / 60 / 600
    assert 0.5 <= share < 0.53 and play.sim.now - restocked < 600
    assert cargo.credits == pytest.approx(purse * share, abs=1)
    assert cargo.items["HullPlate"] == pytest.approx(plates * share, abs=1)
    assert cargo.items["PdcRound"] == pytest.approx(rounds * (3 - share), rel=0.01)
    assert cargo.items["UnmarkedCores"] == 1 and "Medkit" not in cargo.items
    assert skip_ahead(play, 7200).of(START, Cargo).items == targets | {"UnmarkedCores": 1}
    assert cargo.credits == purse


def test_a_world_with_stations_frozen_and_loaded_survives_a_save():
    play = jump(dock_at(world(5), START).do({"do": "undock"}), AWAY)
    loaded = Play(decode_save(encode_save(play.game), catalog())[0])
    assert jump(loaded, ZERO).game.state_hash == jump(play, ZERO).game.state_hash


def test_a_format_1_save_keeps_its_surroundings_and_gains_its_stations():
    play = WorldPlay(opened(sample("open_world", "save", 1)).core)
    before = set(natives(play))
    assert not any(id.startswith("station") for id in before)
    added = set(natives(play.run())) - before
    assert before <= set(natives(play)) and START in added
    assert all(id.startswith(("station_", "wreck_")) for id in added)


def test_any_scenario_may_have_a_world_of_a_fixed_seed_with_bounds():
    out = '(name: OnExit, filters: [Entity((id: "bounds", other_id: "player"))], '
    out += "actions: [Outcome((outcome: Defeat))])"
    play = generated("seed: 9, bounds: (position: (0, 0, 0), radius: 900)", player(), events=out)
    assert set(natives(play)) == set(natives(world(9)))
    assert play.run(2).game.seat(0).outcome is None
    play.of("player").position = (0.0, 1000.0, 0.0)
    assert play.run(2).game.seat(0).outcome.kind == "Defeat"


def test_a_scenario_that_is_given_no_world_seed_draws_one():
    assert START in natives(generated("seed: None", player()))


@pytest.mark.parametrize("role", catalog().start_roles)
def test_each_start_role_begins_docked_at_the_start_station_with_its_kit_and_a_board(role):
    view, kit = Game(world_seed=11, role=role).view(), catalog().start_roles[role].kit
    assert view["station"]["id"] == START and len(view["jobs"]["board"]) == 3
    assert view["me"]["cargo"]["credits"] == kit.credits and view["jobs"]["goal"]["count"] == 0
