"""The stock arenas' rules, and what a mod needs to add one."""

import re
from pathlib import Path

import pytest

from components.body import Body
from components.script import Script
from components.ship import Cargo, Hull
from components.vec import ZERO
from content.arenas import arena_names, find_arena
from content.catalog import load_catalog
from content.defs.ships import DesignPrototype
from content.errors import ContentError
from engine import Game
from engine.core.errors import UserError
from engine.render.art.hulls import hull_art
from systems.physics.damage import wound
from tests.pilots.pages import text

GUIDE = Path(__file__).parents[2] / "docs" / "arena.md"


def at_rest(name, seats=2, **places):
    """An arena whose named ships stand still at these points."""
    game = Game(f"arena_{name}", seed=1, seats=seats)
    for id, place in places.items():
        body = part_of(game, id, Body)
        body.position, body.velocity = tuple(map(float, place)), ZERO
    return game


def part_of(game, id, kind):
    return game.core.sim.of(game.core.sim.find(id), kind)


def beat(game, *ids):
    sim = game.core.sim
    for id in ids:
        hull = part_of(game, id, Hull)
        for part, hp in enumerate(hull.hp):
            wound(sim, sim.find(id), hull, part, hp)


def outcomes(game, ticks):
    game.step(ticks)
    return [game.outcome_of(seat) for seat in range(game.seats)]


def hurry(game, left_s):
    """Brings the time limit forward."""
    game.core.sim.one(Script).timers["end"] = left_s


def test_an_unknown_arena_is_refused_with_the_names_of_the_others():
    catalog = load_catalog(installed=False)
    assert arena_names(catalog) == ["duel", "fleet", "convoy", "claim"]
    with pytest.raises(ContentError, match="unknown arena `hunt`: the arenas are duel, fleet"):
        find_arena(catalog, "hunt")


def test_a_hider_loses_on_points():
    game = at_rest("duel", red=(0, 9000, 0), blue=(0, 850, 0))
    assert outcomes(game, 590) == [None, None]
    assert game.view(0)["objectives"][0]["progress"]["rival_points"] == 9
    assert outcomes(game, 20) == ["Defeat", "Victory"]


def test_of_two_hiders_the_nearer_wins_at_the_limit():
    game = at_rest("duel", red=(0, 8000, 0), blue=(0, -9000, 0))
    hurry(game, 1.5)
    assert outcomes(game, 100) == ["Victory", "Defeat"]


def test_two_that_fall_in_one_tick_are_parted_by_the_mark_and_not_by_their_seats():
    for heights, expected in ((500, 600), ["Victory", "Defeat"]), ((600, 500), ["Defeat", "Victory"]):
        game = at_rest("duel", red=(0, heights[0], 0), blue=(0, -heights[1], 0))
        game.step(70)
        beat(game, "red", "blue")
        assert outcomes(game, 5) == expected


def test_a_fleet_scores_by_having_more_ships_at_the_mark_and_wins_by_beating_all_three():
    game = at_rest("fleet", red_lancer=(0, 500, 0), red_archer=(0, 700, 0), blue_warden=(0, -500, 0))
    game.step(70)
    assert game.view(0)["objectives"][0]["progress"]["points"] == 1
    beat(game, "red_lancer", "red_archer")
    assert outcomes(game, 60) == [None, None]
    assert game.view(0)["objectives"][0]["progress"]["rival_points"] == 1
    beat(game, "red_warden")
    assert outcomes(game, 5) == ["Defeat", "Victory"]


def test_a_convoy_is_won_at_the_gate_and_lost_by_hiding_or_by_the_freighter():
    assert outcomes(at_rest("convoy", freighter=(0, 0, -1700)), 3) == ["Victory", "Defeat"]
    hidden, sunk = at_rest("convoy", freighter=(0, 9000, 0)), at_rest("convoy")
    hurry(hidden, 0.02)
    beat(sunk, "freighter")
    assert outcomes(hidden, 5) == outcomes(sunk, 5) == ["Defeat", "Victory"]


def test_the_richest_miner_that_is_not_beaten_wins_a_claim(capsys):
    game = at_rest("claim", seats=3)
    for id, credits in ("red", 900), ("blue", 12), ("green", 24):
        part_of(game, id, Cargo).credits = credits
    beat(game, "red")
    assert outcomes(game, 3) == ["Defeat", None, None]
    game = Game.from_save(game.save())
    part_of(game, "buyer", Cargo).credits = 11
    assert outcomes(game, 5) == ["Defeat", "Defeat", "Victory"]
    assert capsys.readouterr().err == ""


def test_a_railguns_charge_shows_only_to_one_who_has_locked_the_ship():
    game = at_rest("duel", red=(0, 3000, 0), blue=(0, 3000, 1500))
    game.order("stance", seat=1)
    game.order("fire", seat=1, mounts=["railgun"])
    game.step(5)
    (foe,) = game.view(0)["contacts"]
    assert "railgun_charging" not in foe
    game.order("lock", target=foe["id"], slot="combat")
    game.step(60)
    assert game.view(0)["contacts"][0]["railgun_charging"]
    game.step(20)
    assert "railgun_charging" not in game.view(0)["contacts"][0]


def guides_arena():
    return re.search(r"## Your own arena.*?```ron\n(.*?)```", GUIDE.read_text(encoding="utf-8"), re.DOTALL)[1]


def test_the_guides_arena_is_found_by_name_and_can_be_won(tmp_path):
    (file := tmp_path / "sprint.content.ron").write_text(guides_arena())
    assert find_arena(load_catalog(file, installed=False), "sprint").budget.ticks == 1860
    game = Game(file=file, seed=2)
    part_of(game, "blue", Body).position = ZERO
    assert game.warnings == [] and outcomes(game, 3) == ["Defeat", "Victory"]


@pytest.mark.parametrize(
    ("written", "mistake", "told"),
    [
        ('id: "arena_sprint"', 'id: "sprint"', "id begins with `arena_`"),
        ("goal:", "// goal:", "needs a `goal`"),
        ("role: Arena,", "role: Arena, fewest_seats: 1,", "at least two seats"),
        ("role: Arena,", "role: Arena, fewest_seats: 3,", "more than the 2 that have ships"),
        ("side: 1", "side: 2", "names seat 2"),
    ],
)
def test_lint_refuses_an_arena_that_cannot_be_played(written, mistake, told):
    with pytest.raises(UserError, match=told):
        Game(ron=guides_arena().replace(written, mistake))


def test_every_arena_ship_has_the_health_that_the_manual_gives_and_can_be_drawn():
    sim = Game("arena_duel").core.sim
    pages = {"fencer": "duel", "freighter": "convoy", "miner": "claim"}
    for name in "fencer", "lancer", "archer", "warden", "freighter", "miner":
        blueprint = sim.blueprint(sim.catalog.design_key(DesignPrototype(f"arena_{name}")))
        assert f"{blueprint.built_health:,.0f}" in text(pages.get(name, "fleet"))
        assert hull_art(blueprint).moving
