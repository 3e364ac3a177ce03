"""Flight, the autopilot's forecast, docking, and the actions with their refusals."""

import pytest

from components.flight import Autopilot, Manoeuvre
from components.run import TICK_S
from components.scenery import Rock
from components.vec import distance, dot, length
from engine.core.inputs import KeyTap
from engine.core.wires import WIRES
from engine.perception.facts import Docked, Steering
from tests.perception.scenes import AHEAD, DOCK, GOTO, action, nose_to_nose, vessel
from tests.support import Play, base_game, beacon, planet, player, scene, ship


def test_the_jets_show_their_budget_and_colour_the_helm():
    play = scene(player())
    assert (vessel(play).flight.steering, vessel(play).flight.rcs_share) == (Steering.MANUAL, 1.0)
    flight = vessel(play.press("flight.rcs_modifier").aim(40, 0, 60, "flight.rcs_aim")).flight
    assert flight.steering is Steering.RCS and flight.speed_mps > 40.0
    assert flight.rcs_share == pytest.approx(1.0 - flight.speed_mps / 300.0, abs=0.01)


def test_a_goto_that_is_going_round_a_rock_promises_no_flip():
    play = Play(base_game("range")).lock("planetoid").tap(GOTO)
    assert play.of("player", Autopilot).course.corner
    assert vessel(play).course.leg.flip is None


@pytest.mark.parametrize("target", ["derelict", "planetoid"])
def test_a_goto_flips_and_arrives_about_where_and_when_it_says(target):
    play = Play(base_game("range")).lock(target)
    for serial, _ in list(play.sim.query(Rock)):
        if serial != play.sim.find(target):
            play.sim.despawn(serial)
    play.tap(GOTO)
    assert vessel(play).flight.steering is Steering.AUTOPILOT
    began, leg, autopilot = play.tick, vessel(play).course.leg, play.of("player", Autopilot)
    play.until(lambda: autopilot.course.braking, 2000)
    assert distance(play.of("player").position, leg.flip) < 0.05 * leg.gap_m
    assert vessel(play).course.leg.flip is None
    play.until(lambda: not autopilot.course or autopilot.course.action is not Manoeuvre.GOTO, 3000)
    assert (play.tick - began) * TICK_S == pytest.approx(leg.eta_s, rel=0.2)
    assert distance(play.of("player").position, leg.park) < 75.0


def test_an_orbit_shows_its_ring_and_the_pull():
    play = (
        scene(player(), planet("moon", 600, (0.0, 0.0, -2000.0))).run().tap("flight.autopilot_orbit").run(600)
    )
    now = vessel(play)
    ring, gravity = now.course.ring, now.flight.gravity
    assert (now.course.destination, gravity.source, ring.centre) == ("moon", "moon", (0.0, 0.0, -2000.0))
    assert ring.radius_m == pytest.approx(2000.0, abs=20.0)
    assert abs(dot(ring.normal, now.flight.velocity)) < 2.0 and now.flight.speed_mps > 100.0
    assert length(gravity.pull) == pytest.approx(10.0, rel=0.1)
    assert gravity.altitude_m == pytest.approx(2000.0 - 633.0, rel=0.1)


def test_the_docking_gates_are_those_that_the_key_obeys():
    apart = nose_to_nose(30.0)
    ports = vessel(apart).ports
    assert ports.gap_m.value == pytest.approx(30.0) and not ports.gap_m.holds and ports.facing_deg.holds
    assert action(apart, "DOCK").refusal == ports.refusal == "the ports are too far apart"
    assert vessel(apart.tap(DOCK)).docked is None

    close = nose_to_nose(5.0)
    assert action(close, "DOCK").refusal is None
    assert vessel(close.tap(DOCK)).docked == Docked("host", at_helm=False, to_strip=0)
    assert {action(close, verb).refusal for verb in ("DRIVE", "RCS", "STOP")} == {
        "the other ship has the helm"
    }
    assert action(close, "UNDOCK").refusal is None
    assert vessel(close.tap(action(close, "HELM").wire)).docked.at_helm
    assert action(close, "STOP").refusal is None and action(close, "GOTO").refusal == "docked to it"


def test_an_action_is_usable_exactly_when_its_key_works():
    play = scene(player(), beacon("buoy", AHEAD))
    assert (action(play, "GOTO").key, action(play, "GOTO").refusal) == ("G", "no travel lock")
    assert vessel(play.tap(GOTO)).course is None
    assert action(play, "ORBIT").refusal == "not in a gravity well"
    assert action(play.lock("buoy"), "GOTO").refusal is None
    assert vessel(play.tap(GOTO)).course.destination == "buoy" and action(play, "GOTO").active
    assert vessel(play.tap(action(play, "CANCEL").wire)).course is None
    assert action(play, "CANCEL").refusal
    assert all(each.wire in WIRES for each in vessel(play).actions)


def test_what_a_scenario_withholds_is_refused_and_what_it_stresses_is_marked():
    withheld = "capabilities: (stop_enabled: false, lock_enabled: false, rcs_enabled: false)"
    play = scene(player(extra=withheld), 'HintEmphasisSet((verb: "STOP"))')
    assert all("withheld" in action(play, verb).refusal for verb in ("STOP", "RADAR", "RCS"))
    assert [each.verb for each in vessel(play).actions if each.emphasised] == ["STOP"]
    assert vessel(play).flight.rcs_share is None


def test_nothing_is_usable_in_a_pause_or_while_a_scene_has_the_controls():
    paused = scene(player(), ship("other", at=AHEAD))
    paused.pending.append(KeyTap("Escape"))
    assert {each.refusal for each in vessel(paused.run()).actions} == {"the game is paused"}
    held = scene(player(), "SuspendPlayerControl(())")
    assert {each.refusal for each in vessel(held).actions} == {"a scene has the controls"}
