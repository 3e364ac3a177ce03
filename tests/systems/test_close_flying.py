"""Roll, MATCH and the Approach."""

import json

import pytest

from components.flight import Autopilot, BreakOff, Helm, Intent, Manoeuvre
from components.refusals import Reason
from components.screens import Bindings
from components.ship import Hull
from components.stations import Station
from components.vec import FORWARD, IDENTITY, UP, ZERO, distance, rotate, scale, unit
from engine.core.inputs import Give, Key
from engine.core.preferences import Preferences
from engine.perception import perceive
from tests.support import DRIVE, Play, base_game, beacon, player, scene, ship
from tests.systems.descents import damage, fly
from tests.text.typist import Typist

SHIFT, STOP = "flight.rcs_modifier", "flight.autopilot_stop"


def give(play, do, **fields):
    return play.game.step([Give({"do": do, **fields})])[0]


def lean(play):
    """Positive when the ship has rolled to the right."""
    return rotate(play.of("player").rotation, UP)[0]


def hints(play):
    return {each.verb: each.key for each in perceive(play.sim, 0).vessel.actions if not each.refusal}


@pytest.mark.parametrize(("key", "way"), [("KeyQ", -1), ("KeyE", 1)])
def test_a_held_key_rolls_about_the_nose(key, way):
    play = scene(player()).run()
    play.game.step([Key(key)])
    play.run(40).game.step([Key(key, down=False)])
    assert way * lean(play.run(120)) > 0.3
    assert rotate(play.of("player").rotation, FORWARD) == pytest.approx(FORWARD, abs=1e-6)
    assert play.of("player", Helm).rcs_budget_mps == 300


def test_a_key_that_works_a_section_does_not_roll_but_the_wire_does():
    play = Play(base_game("arsenal")).run()
    aim = play.of("player", Helm).aim
    play.game.step([Key("KeyQ")])
    play.run(30).game.step([Key("KeyQ", down=False)])
    assert play.of("player", Helm).aim == aim
    assert "ROLL L" not in hints(play)
    play.press("flight.roll_right").run(30)
    assert play.of("player", Helm).aim != aim
    assert not play.of("player", Intent).held


def test_settings_that_give_q_to_another_wire_open_and_keep_it(tmp_path, monkeypatch):
    monkeypatch.setenv("NOVA_CONFIG_ROOT", str(tmp_path))
    (tmp_path / "settings.json").write_text(json.dumps({"bindings": {DRIVE: "KeyQ"}}))
    preferences, play = Preferences.of_user(), scene(player()).run()
    assert preferences.trouble is None
    play.game.seat(0).one(Bindings).keys = preferences.now.bindings
    play.game.step([Key("KeyQ")])
    assert play.run(30).of("player").velocity[2] < -1
    assert play.of("player", Helm).aim == IDENTITY
    assert lean(play.press("flight.roll_left").run(60)) < -0.1


def passing(speed_mps=40, extra=""):
    return player(extra=extra), ship(
        "other", at=(0, 0, -1500), extra=f"initial_velocity: ({speed_mps}, 0, 0)"
    )


def test_stop_with_the_rcs_modifier_matches_the_lock_without_turning():
    play = scene(*passing()).lock("other")
    assert hints(play)["MATCH"] == "Shift+X"
    play.press(SHIFT).tap(STOP)
    play.aim(0, 30, 20, "flight.rcs_aim").run(60)
    assert play.seen()["autopilot"] == {"engaged": None, "completed": "MatchTarget"}
    assert distance(play.of("player").velocity, (40, 0, 0)) <= 0.5
    assert play.of("player").rotation == IDENTITY


def test_the_same_chord_ends_a_match_and_plain_stop_replaces_it():
    play = scene(*passing()).lock("other").press(SHIFT).tap(STOP).tap(STOP)
    assert play.of("player", Autopilot).course is None
    assert play.tap(STOP).release(SHIFT).tap(STOP).of("player", Autopilot).course.action is Manoeuvre.STOP


def test_a_match_ends_when_the_budget_does():
    play = scene(*passing(400)).run()
    give(play, "match", target="other")
    assert play.run(400).of("player", Autopilot).broke_off is BreakOff.RCS_EMPTY


@pytest.mark.parametrize("withheld", ["stop", "rcs"])
def test_a_match_needs_stop_and_rcs(withheld):
    play = scene(*passing(extra=f"capabilities: ({withheld}_enabled: false)")).run()
    assert give(play, "match", target="other").reason is Reason.WITHHELD


def test_a_match_is_no_goto():
    play = scene(player(extra="capabilities: (goto_enabled: false)"), beacon("mark", (0, 0, -900))).run()
    give(play, "match", target="mark")
    assert play.run(60).of("player").velocity == ZERO


def test_in_words():
    typist = Typist.at(*passing())
    typist.do("wait 1", f"match {typist.number('other')}", "wait 90", "roll right 90", "wait 300")
    assert any("match complete" in line for line in typist.told)
    assert lean(Play(typist.game)) == pytest.approx(1.0, abs=0.01)


def at_a_station(at, design="block_line_warship"):
    play = scene(player(design, at), ship("host", "block_frame_tender", extra="allegiance: Some(Neutral)"))
    play.sim.add(play.sim.find("host"), Station(["Trade"], [], 0, ZERO, IDENTITY))
    return play.run()


@pytest.mark.parametrize("at", [(400, 0, 0), (0, 150, 0), (-300, 900, -1500)])
def test_one_order_docks_from_any_side_and_a_goto_leaves_through_nothing(at):
    play = at_a_station(at)
    assert not give(play, "approach", target="host").refused
    assert fly(play) == "arrived"
    assert play.of("player").carrier
    give(play, "undock")
    give(play, "goto", point=scale(unit(play.of("player").position), -800.0))
    assert fly(play) == "arrived"
    assert not damage(play)


def test_an_approach_that_is_short_of_rcs_waits_for_enough_to_go_on():
    play = at_a_station((400, 0, 0), "block_workship")
    play.of("player", Helm).rcs_budget_mps = 69.0
    give(play, "approach", target="host")
    assert fly(play) == "arrived"


def test_an_approach_in_words():
    typist = Typist(at_a_station((-400, 0, 0), "block_workship").game)
    typist.do(f"approach {typist.number('host')}", "wait 2400")
    assert any("approach complete" in line for line in typist.told)
    assert "already docked" in typist.refused(f"approach {typist.number('host')}")


def test_an_approach_lets_go_of_a_host_that_has_lost_its_ports():
    play = at_a_station((400, 0, 0))
    give(play, "approach", target="host")
    for part, _ in play.sim.blueprint_of(play.sim.find("host")).ports:
        play.of("host", Hull).hp[part] = 0.0
    assert play.run(2).of("player", Autopilot).broke_off is BreakOff.TURNED_AWAY


def test_an_ordinary_scenario_offers_no_approach():
    play = scene(player("block_line_warship"), ship("host", "block_frame_tender", (0, 0, -600))).run()
    assert give(play, "approach", target="host").reason is Reason.WITHHELD
