import pytest
from pytest import approx

from components.sensors import Radar
from components.ship import Side
from systems.ship.sides import set_side
from tests.support import RADAR, STANCE, beacon, block, destroy, part_of, planet, player, rock, scene, ship

ENEMY = "allegiance: Some(Enemy)"


def with_target(at, *others, design="block_hauler"):
    return scene(player(), ship("target", design, at, extra=ENEMY), *others)


@pytest.mark.parametrize(("range_m", "dwell_s"), [(1000, 0.645), (2500, 0.7125)])
def test_check_12_dwell(range_m, dwell_s):
    play = with_target((0, 0, -range_m)).press(RADAR).run(20)
    assert play.seen()["radar"]["dwell_needed"] == approx(dwell_s, abs=0.005)
    assert 20 + play.until(lambda: play.seen()["travel_lock"], 100) == approx(15 + dwell_s * 60, abs=1.5)


@pytest.mark.parametrize(("range_m", "lock"), [(8500, "target"), (9500, None)])
def test_check_13_a_bare_cell_locks_from_9_km(range_m, lock):
    assert (
        with_target((0, 0, -range_m), design=block(1, 1, 1)).press(RADAR).run(120).seen()["travel_lock"]
        == lock
    )


def test_the_slot_is_fixed_at_the_quarter_second():
    play = with_target((0, 0, -1000)).press(RADAR, STANCE).run(20).release(STANCE).run(60)
    assert (play.seen()["combat_lock"], play.seen()["travel_lock"]) == ("target", None)
    assert play.heard("OnCombatLockStart") == ["target"]


def test_a_tap_clears_the_combat_lock_and_then_with_weapons_lowered_the_travel_lock():
    play = with_target((0, 0, -1000)).lock("target").lock("target", combat=True).tap(RADAR).tap(RADAR)
    assert (play.seen()["combat_lock"], play.seen()["travel_lock"]) == (None, "target")
    assert play.release(STANCE).tap("targeting.radar_clear").seen()["travel_lock"] is None


def test_nothing_outside_the_cone_is_a_candidate():
    play = scene(player(), beacon("wide", (700, 0, -2000))).press(RADAR).run(100)
    assert play.seen()["radar"]["candidate"] is None
    assert play.aim(80, 0).seen()["radar"]["candidate"] == "wide"


@pytest.mark.parametrize("cover", [rock("cover", 20, (0, 0, -1000)), planet("cover", 30, (0, 0, -1000), 1)])
def test_cover_blocks_a_lock(cover):
    assert with_target((0, 0, -2000), cover).press(RADAR).run(100).seen()["travel_lock"] == "cover"


def test_a_lock_is_lost_beyond_its_range_with_a_margin():
    play = scene(player(), beacon("mark", (0, 0, -11000))).lock("mark")
    play.of("player").velocity = (0.0, 0.0, 1000.0)
    play.until(lambda: play.seen()["travel_lock"] is None, 300)
    assert play.of("player").position[2] + 11000 == approx(1.15 * 12000, abs=40)


def test_peace_ends_a_combat_lock():
    play = with_target((0, 0, -1000)).lock("target", combat=True)
    set_side(play.sim, play.sim.find("target"), Side.NEUTRAL)
    assert play.run().seen()["combat_lock"] is None


def test_withheld_lock_finds_nothing():
    play = scene(player(extra="capabilities: (lock_enabled: false)"), beacon("mark", (0, 0, -1000)))
    assert play.press(RADAR).run(100).seen()["travel_lock"] is None


def test_the_fine_lock_follows_the_crosshair_and_a_pin_holds_two_seconds():
    play = with_target((0, 0, -1000), design=block(5, 1, 1)).lock("target", combat=True)
    radar = play.of("player", Radar)
    assert play.run(80) and radar.fine_part is None
    assert play.run(10) and radar.fine_part == part_of(play, "target", "2_0_0")
    assert play.aim(-30, 0).run(6) and radar.fine_part == part_of(play, "target", "0_0_0")
    assert play.tap("targeting.component_next").run(110) and radar.fine_part == part_of(
        play, "target", "1_0_0"
    )
    assert play.run(20) and radar.fine_part == part_of(play, "target", "0_0_0")
    assert destroy(play, "target", "0_0_0").run() and radar.fine_part == part_of(play, "target", "1_0_0")
