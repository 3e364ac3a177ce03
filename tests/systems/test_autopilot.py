from math import pi, sqrt

import pytest
from pytest import approx

from components.flight import Autopilot, BreakOff, Phase
from components.ship import Hull
from components.vec import ZERO, distance, length
from tests.support import (
    DRIVE,
    RADAR,
    Play,
    beacon,
    destroy,
    game_from_file,
    planet,
    player,
    rock,
    scene,
    ship,
)

STOP, GOTO, ORBIT = (f"flight.autopilot_{action}" for action in ("stop", "goto", "orbit"))
NO_RCS = "capabilities: (rcs_enabled: false),"


def course(play):
    return play.of("player", Autopilot).course


def fly_out(play, most_ticks):
    assert course(play)
    return play.until(lambda: course(play) is None, most_ticks)


def holding(play):
    return course(play).phase is Phase.HOLD


def gap_m(play, id):
    arms = play.of("player", Hull).arm_m + play.of(id, Hull).arm_m
    return distance(play.of("player").position, play.of(id).position) - arms


def unharmed(play):
    return play.snapshot()["tally"]["damage_taken"] == 0


@pytest.mark.parametrize(("speed", "most_ticks", "most_m"), [(80, 300, 500), (240, 600, 3000)])
def test_checks_6_and_7_stop(speed, most_ticks, most_m):
    play = scene(player(extra=f"initial_velocity: (0, 0, -{speed})")).tap(STOP)
    fly_out(play, most_ticks - 2)
    assert length(play.run(60).of("player").velocity) < 0.1
    assert length(play.of("player").position) < most_m
    assert play.seen()["autopilot"] == {"engaged": None, "completed": "Stop"}
    assert play.heard("OnStopComplete") == ["player"]


def test_stop_without_rcs_turns_and_burns():
    play = scene(player(extra=NO_RCS + "initial_velocity: (50, 20, -80)")).tap(STOP)
    fly_out(play, 700)
    assert length(play.run(60).of("player").velocity) <= 7.5


def test_check_8_goto_the_derelict(corpus):
    play = Play(game_from_file(corpus / "range.content.ron")).lock("derelict").tap(GOTO)
    fly_out(play, 1800)
    assert gap_m(play, "derelict") == approx(500, abs=75)
    assert length(play.of("player").velocity) <= 2
    assert play.heard("OnGotoComplete") == ["derelict"]


@pytest.mark.parametrize("design", ["block_gunship", "block_line_warship", "block_frame_tender"])
@pytest.mark.parametrize("extra", ["", NO_RCS])
@pytest.mark.parametrize("at", [(200, 0, -800), (9000, 2000, 5000)])
def test_goto_parks_clear_from_near_and_far(design, extra, at):
    play = scene(player(design, extra=extra), ship("mark", "block_hauler", at)).lock("mark").tap(GOTO)
    fly_out(play, 6000)
    assert gap_m(play, "mark") == approx(500, abs=75)
    assert length(play.run(60).of("player").velocity) <= (7.5 if extra else 2)


@pytest.mark.parametrize("velocity", [(120, 0, 0), (0, 30, -200), (20, 0, 150)])
def test_goto_arrives_at_a_moving_target(velocity):
    runner = ship("runner", "block_hauler", (0, 0, -5000), extra=f"initial_velocity: {velocity}")
    play = scene(player(), runner).lock("runner").tap(GOTO)
    fly_out(play, 3000)
    assert gap_m(play, "runner") == approx(500, abs=75)
    assert distance(play.of("player").velocity, velocity) <= 2


def test_goto_arrives_with_a_drive_lost_on_one_side():
    play = scene(player("block_cutter"), ship("mark", "block_hauler", (3000, 500, -3000))).lock("mark")
    fly_out(destroy(play.tap(GOTO).run(200), "player", "drive_port"), 4000)
    assert gap_m(play, "mark") == approx(500, abs=75)
    assert play.seen()["autopilot"]["completed"] == "Goto"


def test_goto_never_backs_out():
    play = scene(player(), ship("mark", "block_hauler", (0, 0, -300))).lock("mark").tap(GOTO).run(30)
    assert play.of("player").velocity == ZERO
    assert play.seen()["autopilot"] == {"engaged": None, "completed": "Goto"}


def test_goto_a_well_becomes_an_orbit():
    play = scene(player(), planet("world", 600, (0, 0, -7000))).lock("world").tap(GOTO)
    play.until(lambda: holding(play), 4000)
    assert play.seen()["autopilot"]["engaged"] == {"action": "Orbit", "target": "world", "phase": "Hold"}
    assert unharmed(play)
    names = [name for name, payload in play.signals if payload.get("id") == "world"]
    assert names[-3:] == ["OnGotoComplete", "OnOrbitStart", "OnOrbitStable"]


@pytest.mark.parametrize("key", [GOTO, "flight.autopilot_off", DRIVE, "flight.rcs_modifier", RADAR])
def test_cancelling_goto_cuts_the_engines_and_completes_nothing(key):
    play = scene(player(), beacon("mark", (0, 0, -9000))).lock("mark").tap(GOTO).run(60).tap(key).run(60)
    assert play.seen()["autopilot"] == {"engaged": None, "completed": None}
    coasting = play.of("player").velocity
    assert play.run(30).of("player").velocity == coasting


def test_a_lock_lost_to_cover_does_not_end_goto():
    drifter = rock("drifter", 30, (-700, 0, -8000), "initial_velocity: (200, 0, 0)")
    play = scene(player(), beacon("mark", (0, 0, -9000)), drifter).lock("mark").tap(GOTO).run(200)
    assert play.seen()["travel_lock"] is None
    assert play.seen()["autopilot"]["engaged"]["target"] == "mark"


@pytest.mark.parametrize("key", [STOP, GOTO, ORBIT])
def test_a_withheld_action_does_nothing(key):
    withheld = "capabilities: (stop_enabled: false, goto_enabled: false, orbit_enabled: false)"
    play = scene(player(extra=withheld), planet("world", 600, (0, 0, -3500))).lock("world").tap(key)
    assert course(play) is None


@pytest.mark.parametrize("key", [GOTO, ORBIT, "flight.dock", "flight.dock_helm", "targeting.component_next"])
def test_an_input_whose_condition_is_not_met_changes_nothing(key):
    assert scene(player()).tap(key).game.state_hash == scene(player()).run(2).game.state_hash


def test_check_9_the_well_begins_at_4000(corpus):
    play = Play(game_from_file(corpus / "range.content.ron"))
    play.of("player").velocity = (0.0, 0.0, -320.0)
    play.until(lambda: play.seen()["gravity_well"] == "planetoid", 700)
    assert distance(play.of("player").position, (0, 0, -7000)) == approx(4000, rel=0.01)


def dive(speed, design="block_gunship", extra=""):
    diver = player(design, extra=f"{extra} initial_velocity: (0, 0, -{speed})")
    play = scene(diver, planet("world", 600, (0, 0, -4100)))
    play.until(lambda: play.seen()["gravity_well"], 200)
    return play.tap(ORBIT)


def altitude_m(play):
    return distance(play.of("player").position, play.of("world").position) - play.of("world").radius_m


@pytest.mark.parametrize("extra", ["", NO_RCS])
def test_check_10_orbit_from_320(extra):
    play = dive(320, extra=extra)
    # The original starts 7 km out, which takes 680 ticks longer.
    play.until(lambda: holding(play), 3000 - 700)
    assert 1500 <= altitude_m(play) <= 2500
    assert all(holding(play.run(30)) for _ in range(60))
    assert unharmed(play)


@pytest.mark.parametrize(("design", "most_ticks"), [("block_gunship", 5000), ("block_frame_tender", 20000)])
def test_check_11_from_572_a_ship_swerves_and_takes_a_ring(design, most_ticks):
    play = dive(572, design)
    play.until(lambda: holding(play), most_ticks)
    assert unharmed(play)


def test_check_11_from_572_a_weak_ship_without_rcs_is_refused_hits_the_surface_and_does_not_pass():
    play = dive(572, "block_frame_tender", NO_RCS)
    assert play.of("player", Autopilot).broke_off is BreakOff.TOO_LATE
    assert min(altitude_m(play.run()) for _ in range(600)) > 0
    assert play.of("player").position[2] > -4100
    assert not unharmed(play)


def test_an_orbit_reports_its_start_hold_laps_and_end():
    play = scene(player(at=(0, 0, 1000), extra="initial_velocity: (200, 0, 0)"), planet("world", 600, ZERO))
    play.run().tap(ORBIT).run(2100).tap(ORBIT)
    names = [name for name, payload in play.signals if payload.get("other_id") == "player"]
    assert names == ["OnOrbitStart", "OnOrbitStable", "OnOrbitLap", "OnOrbitEnd"]


def test_a_coasting_orbit_keeps_its_radius_for_50_laps():
    radius, speed = 300.0, sqrt(1000 * 2000 / 300.0)
    moon = rock("moon", 2, (0, 0, radius), f"initial_velocity: ({speed}, 0, 0)")
    game = scene(moon, planet("world", 150, ZERO, mass=2000)).game
    body = Play(game).of("moon")
    for _ in range(round(50 * 2 * pi * radius / speed * 60)):
        game.step()
        assert abs(length(body.position) - radius) < 0.01 * radius


def test_a_rival_well_takes_over_only_when_clearly_stronger():
    wells = planet("a", 600, (-2000, 0, 0)), planet("b", 600, (2000, 0, 0))
    play = scene(player(at=(-100, 0, 0), extra="initial_velocity: (100, 0, 0)"), *wells).run()
    play.until(lambda: play.seen()["gravity_well"] == "b", 200)
    assert play.of("player").position[0] == approx(2000 * (sqrt(1.1) - 1) / (sqrt(1.1) + 1), abs=4)
