"""What must not win, and what must lose."""

import re

import pytest

from bench.tasks import BASICS, TASKS, make_task
from components.ship import Cargo, Hull
from components.vec import length, scale, sub, unit
from systems.physics.damage import wound
from systems.script.points import points_of
from systems.ship.hold import stow
from tests.support import destroy, part_of
from tests.tasks.flights import outcome, put, start


def surface_m(play):
    return next(body for body in play.snapshot()["bodies"] if body["id"] == "planet")["radius"] * 10


def test_flying_through_the_mark_is_not_parking():
    play = put(start("park", "easy"), "mark", (-70.0, 0.0, 0.0), (13.0, 0.0, 0.0))
    assert outcome(play.run(400)) is None
    assert outcome(put(play, "mark").run(35)) == "Victory"


def test_the_time_on_the_mark_starts_again_after_a_break():
    play = put(start("park"), "mark").run(100)
    put(play, "mark", (110.0, 0.0, 0.0)).run(2)
    assert outcome(put(play, "mark").run(100)) is None
    assert outcome(play.run(25)) == "Victory"


@pytest.mark.parametrize("name", BASICS)
def test_straying_loses(name):
    play = start(name)
    assert outcome(put(play, TASKS[name].target, (0.0, 30_000.0, 0.0)).run(2)) == "Defeat"


def test_a_ship_lost_on_the_tick_of_the_win_loses():
    play = start("duel")
    hull = play.of("raider", Hull)
    wound(play.sim, play.sim.find("raider"), hull, part_of(play, "raider", "bridge"), 1000.0)
    destroy(play, "player", "bridge", "control_aft").run(2)
    assert (play.seen("raider")["defeated"], outcome(play)) == (True, "Defeat")


def test_damage_loses_a_hard_park_and_not_a_normal_one():
    verdicts = [
        outcome(destroy(start("park", level).run(), "player", "gun_top").run(2))
        for level in ("normal", "hard")
    ]
    assert verdicts == [None, "Defeat"]


def test_hovering_in_the_band_is_no_orbit():
    play = start("orbit", "hard")
    low_m, high_m = map(int, re.search(r"between (\d+) and (\d+)", make_task("orbit", "hard").goal).groups())
    above = (0.0, surface_m(play) + (low_m + high_m) / 2, 0.0)
    for _ in range(32):
        put(play, "planet", above).run(60)
    assert outcome(play) is None


def test_the_gate_counts_only_after_a_close_fast_pass():
    play, fast = start("slingshot", "easy"), (250.0, 0.0, 0.0)
    for height_m, velocity, verdict in (
        (650, fast, None),
        (300, (150.0, 0.0, 0.0), None),
        (300, fast, "Victory"),
    ):
        put(play, "planet", (0.0, surface_m(play) + height_m, 0.0), velocity).run(2)
        assert outcome(put(play, "gate", velocity=fast).run(2)) == verdict


def test_stopping_after_the_pass_loses():
    play = start("slingshot", "easy")
    put(play, "planet", (0.0, surface_m(play) + 300, 0.0), (250.0, 0.0, 0.0)).run(2)
    assert outcome(put(play, "gate", (2000.0, 0.0, 0.0)).run(2)) == "Defeat"


@pytest.mark.parametrize(("height_m", "answers"), [(800, False), (1100, True)])
def test_the_drive_is_dead_near_the_planet(height_m, answers):
    play = start("slingshot")
    put(play, "planet", (0.0, surface_m(play) + 800, 0.0)).run(2)
    put(play, "planet", (0.0, surface_m(play) + height_m, 0.0)).run(2).press("flight.main_drive").run(60)
    assert (-play.of("player").velocity[2] > 30) == answers


@pytest.mark.parametrize("name", ["dock", "prospect"])
def test_wrecking_the_partner_loses(name):
    play = start(name)
    id = "host" if name == "dock" else "trader"
    drives = [part["id"] for part in play.seen(id)["sections"] if part["id"].startswith("drive")]
    assert outcome(destroy(play, id, *drives).run(2)) == "Defeat"


def test_the_prospector_starts_with_nothing_to_sell_and_credits_alone_do_not_win():
    play = start("prospect")
    mine, theirs = play.of("player", Cargo), play.of("trader", Cargo)
    assert (mine.items, mine.credits, theirs.items) == ({}, 0, {})
    wanted = re.search(r"Mine (\w+)", make_task("prospect").goal)[1]
    mine.credits = 1000
    stow(theirs, next(ore for ore in ("IronOre", "WaterIce") if ore != wanted), 50)
    stow(theirs, wanted, 9)
    assert outcome(play.run(2)) is None
    stow(theirs, wanted, 1)
    assert outcome(play.run(2)) == "Victory"


@pytest.mark.parametrize("difficulty", ["normal", "hard"])
def test_the_duels_raider_hurts_a_ship_that_waits_for_it_from_beyond_its_turrets(difficulty):
    play = start("duel", difficulty)
    whole = sum(play.of("player", Hull).hp)
    play.until(lambda: sum(play.of("player", Hull).hp) < whole - 500, 3600)
    assert length(sub(play.of("raider").position, play.of("player").position)) > 2200


def test_an_unguarded_ward_is_lost():
    play = start("escort")
    away = unit(sub(play.of("ward").position, play.of("haven").position))
    put(play, "ward", scale(away, 9000.0))
    play.until(lambda: outcome(play), make_task("escort").budget.ticks)
    assert (outcome(play), play.seen()["defeated"]) == ("Defeat", False)


@pytest.mark.parametrize("name", ["park", "orbit", "slingshot", "dock", "prospect"])
def test_coming_nearer_earns_points_that_stay(name):
    play, target = start(name), TASKS[name].target
    far = play.of("player").position
    assert points_of(play.sim) < 1
    halfway = scale(sub(far, play.of(target).position), 0.6)
    earned = points_of(put(play, target, halfway).run().sim)
    play.of("player").position = far
    assert 3 < earned == points_of(play.run().sim) < 50


def test_hurting_the_raider_earns_points_and_beating_it_earns_100():
    play = start("duel")
    assert points_of(play.sim) == 0
    assert 0 < points_of(destroy(play, "raider", "pdc_dorsal").run(2).sim) < 50
    assert points_of(destroy(play, "raider", "pdc_ventral").run(5).sim) == 100
