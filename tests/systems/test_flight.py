from math import degrees, sqrt

import pytest
from pytest import approx

from components.flight import Handling, Helm
from components.ship import Hull
from components.trig import angle_between, turned
from components.vec import FORWARD, ZERO, length, rotate
from engine.core.inputs import Wheel
from tests.support import DRIVE, STANCE, destroy, player, scene

RCS = "flight.rcs_modifier"


def speed(play):
    return length(play.of("player").velocity)


def heading_deg(play):
    nose = rotate(play.of("player").rotation, FORWARD)
    return degrees(angle_between(nose, FORWARD)) * (1 if nose[0] >= 0 else -1)


def test_the_clad_gunship_pulls_80():
    play = scene(player())
    assert play.of("player").mass == approx(64.75 + 7, abs=0.1)
    assert play.of("player", Handling).groups[0].acceleration == approx(80, abs=0.5)


def test_check_1_a_second_of_drive():
    assert speed(scene(player()).press(DRIVE).run(60).release(DRIVE).run(120)) == approx(80, abs=8)


def test_check_2_four_seconds_of_drive_fly_straight():
    play = scene(player()).press(DRIVE).run(240).release(DRIVE).run(120)
    assert play.of("player").velocity == approx((0, 0, -320), abs=20)
    assert play.of("player").velocity[:2] == (0, 0)


def test_check_3_arm_angular_limit_and_top_spin():
    play = scene(player())
    assert play.of("player", Hull).arm_m == approx(55.2, rel=0.05)
    play.of("player").spin = (0.0, 3.0, 0.0)
    assert (3.0 - length(play.run().of("player").spin)) * 60 == approx(1.42, rel=0.05)

    # With the command held far ahead of the hull, only the structure limits the spin.
    play, fastest = scene(player()), 0.0
    for _ in range(300):
        helm = play.of("player", Helm)
        helm.aim = helm.command = turned(play.of("player").rotation, (0.0, 2.0, 0.0))
        fastest = max(fastest, length(play.run().of("player").spin))
    assert degrees(fastest) == approx(68, rel=0.05)
    assert fastest <= sqrt(play.of("player", Handling).structural_limit) * 1.001


def test_check_4_aim_turns_the_hull_to_starboard():
    assert heading_deg(scene(player()).aim(80, 0, ticks=10).run(140)) == approx(30, abs=1.5)


def test_aim_down_lowers_the_nose_and_the_hull_comes_to_a_dead_stop():
    body = scene(player()).aim(0, 262).run(900).of("player")
    assert rotate(body.rotation, FORWARD)[1] == approx(-0.1738, abs=1e-3)
    assert body.spin == ZERO


@pytest.mark.parametrize("holding", [STANCE, "camera.free_look", RCS])
def test_the_helm_keeps_its_aim_while_the_mouse_does_something_else(holding):
    assert heading_deg(scene(player()).press(holding).aim(80, 0, 10).release(holding).run(120)) == 0


@pytest.mark.parametrize(("ticks", "expected", "within"), [(3, 2.5, 0.7), (10, 8, 1)])
def test_check_5_rcs(ticks, expected, within):
    play = scene(player()).press(RCS).aim(34, 0, ticks, wire="flight.rcs_aim").run(30)
    assert play.of("player").velocity == approx((expected, 0, 0), abs=within)


def test_rcs_runs_out_and_refills_after_two_seconds():
    play = scene(player()).press(RCS).aim(0, 34, 500, wire="flight.rcs_aim").release(RCS).run(115)
    assert play.of("player").velocity == approx((0, 0, 300))
    assert play.of("player", Helm).rcs_budget_mps == 0
    assert play.run(65).of("player", Helm).rcs_budget_mps == approx(100, abs=4)


def test_the_wheel_lifts_on_rcs():
    play = scene(player()).press(RCS).run()
    play.pending.append(Wheel(1.0))
    assert play.run().of("player").velocity == approx((0, 0.75 * 49.05 / 60, 0), abs=1e-3)


def test_withheld_rcs_does_nothing():
    play = scene(player(extra="capabilities: (rcs_enabled: false)"))
    assert speed(play.press(RCS).aim(34, 0, 10, wire="flight.rcs_aim")) == 0


def test_a_drive_lost_on_one_side_leaves_no_heading_error():
    play = destroy(scene(player("block_cutter")), "player", "drive_port").press(DRIVE).run(300)
    assert heading_deg(play) == approx(0, abs=0.01)
    assert speed(play) > 90


def test_with_no_controller_the_drive_works_and_nothing_steers():
    play = destroy(scene(player("block_cutter")), "player", "bridge").aim(500, 0).run(60)
    assert heading_deg(play) == 0
    assert play.tap("flight.autopilot_stop").seen()["autopilot"]["engaged"] is None
    assert speed(play.press(DRIVE).run(60)) > 30
