import pytest
from pytest import approx

from components.body import Body, Joint
from components.trig import DEGREE, turn
from components.vec import ZERO, distance, length
from tests.support import ABOUT_FACE, DRIVE, destroy, inline, momentum, player, scene, section, ship

DOCK, HELM = "flight.dock", "flight.dock_helm"
PORTED = [section("port", "docking_port", (0, 0, -1)), section("core", "reinforced_hull", (0, 0, 0))]
SPAR = inline(*PORTED, section("tail", "reinforced_hull", (0, 1, 0)))
TUG = inline(
    *PORTED,
    section("bridge", "basic_controller", (0, 0, 1)),
    section("drive", "basic_thruster", (0, 0, 2)),
    section("pdc", "pdc_kinetic_turret", (0, 0.75, 0)),
)


def approach(gap_m=5, rotation=ABOUT_FACE, mine=TUG, theirs=SPAR, controller="None", extra="", my_extra=""):
    other = ship("other", theirs, (0, 0, -30 - gap_m), rotation, controller, extra)
    return scene(player(mine, extra=my_extra), other).lock("other")


def docking(play):
    return play.seen()["docking"]


def test_docking_joins_the_nearest_ports():
    play = approach()
    assert docking(play)["pair"]["gap"] == 0.5
    assert docking(play)["pair"]["eligible"]
    connection = {"ship": "other", "my_port": "port", "their_port": "port", "helm": "neutral"}
    assert docking(play.tap(DOCK)) == {
        "docked": True,
        "connection": connection | {"helm_holder": "other", "drives": False},
        "pair": None,
    }
    assert play.heard("OnDocked") == ["other"]
    assert not docking(play.tap(DOCK))["docked"]
    assert play.heard("OnUndocked") == ["other"]


@pytest.mark.parametrize(
    ("setting", "velocity", "spin", "failing"),
    [
        ({"gap_m": 10.5}, ZERO, ZERO, "gap_holds"),
        ({"rotation": turn((0.0, 164 * DEGREE, 0.0))}, ZERO, ZERO, "facing_holds"),
        ({}, (5.1, 0.0, 0.0), ZERO, "motion_holds"),
        ({}, ZERO, (0.0, 0.0, 5.1 * DEGREE), "motion_holds"),
        ({"extra": "allegiance: Some(Enemy)"}, ZERO, ZERO, None),
        ({"my_extra": "capabilities: (dock_enabled: false)"}, ZERO, ZERO, None),
    ],
)
def test_each_gate_refuses_alone(setting, velocity, spin, failing):
    play = approach(**setting)
    play.of("other").velocity, play.of("other").spin = velocity, spin
    pair = docking(play)["pair"]
    assert [gate for gate in pair if gate.endswith("_holds") and not pair[gate]] == [failing] * bool(failing)
    assert not pair["eligible"]
    assert not docking(play.tap(DOCK))["docked"]


def test_a_neutralized_enemy_can_be_boarded():
    play = destroy(approach(theirs=TUG, extra="allegiance: Some(Enemy)"), "other", "pdc")
    assert docking(play.tap(DOCK))["docked"]


def test_docking_and_release_conserve_momentum():
    play = approach(mine=SPAR)
    play.of("other").velocity, play.of("other").spin = (3.0, -2.0, 1.0), (0.03, 0.0, 0.05)
    for _ in range(2):
        linear, angular = momentum(play)
        play.press(DOCK).run().release(DOCK)
        assert momentum(play)[0] == approx(linear)
        assert distance(momentum(play)[1], angular) < 0.002 * length(angular)
        play.run(5)
    assert play.heard("OnUndocked") == ["other"]


def test_two_docked_ships_at_rest_stay_at_rest():
    play = approach(theirs=TUG, rotation=turn((0.0, 171 * DEGREE, 0.0))).tap(DOCK)
    before = [(play.of(id).position, play.of(id).rotation) for id in ("player", "other")]
    play.run(5000).tap(HELM).run(5000)
    assert docking(play)["connection"]["helm"] == "held"
    assert [(play.of(id).position, play.of(id).rotation) for id in ("player", "other")] == before


def test_only_the_holder_of_the_helm_flies_the_pair():
    play = approach().tap(DOCK)
    apart_m = distance(play.of("player").position, play.of("other").position)
    assert play.press(DRIVE).aim(300, 0).run(60).of("player").velocity == ZERO
    play.tap(HELM).run(58).release(DRIVE).run(60)
    assert play.of("other").velocity == approx((0, 0, -640 / 7.125 * 0.93), abs=1.5)
    assert play.tap("flight.autopilot_goto").seen()["autopilot"]["engaged"] is None
    play.aim(900, 200).run(300).tap("flight.autopilot_stop").run(200)
    assert length(play.of("other").velocity) < 0.5
    assert distance(play.of("player").position, play.of("other").position) == approx(apart_m)


@pytest.mark.parametrize("owner", ["player", "other"])
def test_a_dock_ends_cleanly_when_a_port_dies(owner):
    play = destroy(approach().tap(DOCK), owner, "port")
    assert docking(play) == {"docked": False, "connection": None, "pair": None}
    assert not play.sim.query(Body, Joint)
    assert play.heard("OnUndocked") == ["other"]
    assert length(play.press(DRIVE).run(10).of("player").velocity) > 5


def test_a_dock_outlasts_other_losses_and_ends_with_the_partner():
    play = destroy(approach().tap(DOCK), "other", "tail")
    assert docking(play)["docked"]
    play.sim.retire(play.sim.find("other"))
    assert not docking(play.run())["docked"]


def test_shooting_a_docked_neutral_casts_off():
    play = approach(theirs=TUG, controller="AI(())", extra="allegiance: Some(Neutral)").tap(DOCK)
    play.lock("other", combat=True).run(40).fire("pdc").run(30)
    assert not docking(play)["docked"]
    assert play.seen("other")["ai_target"] == "player"
