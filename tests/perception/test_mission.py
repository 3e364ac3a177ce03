"""Objectives, the radio, staging and the outcome."""

from content.catalog import load_catalog
from engine.core.game import CoreGame
from engine.core.inputs import KeyTap
from engine.perception import perceive
from engine.perception.facts import Outcome
from tests.support import Play, base_game, player, scene


def mission(play):
    return perceive(play.sim, 0).mission


def test_a_finished_objective_stays_three_seconds_marked_done():
    finish = '(name: OnTimerEnd, actions: [ObjectiveComplete((id: "a"))])'
    posts = (f'Objective((id: "{id}", message: "Do {id}"))' for id in "ab")
    play = scene(player(), *posts, 'TimerStart((key: "t", seconds: "1"))', events=finish)

    def cards():
        return [(each.message, each.done) for each in mission(play).objectives]

    assert cards() == [("Do a", False), ("Do b", False)]
    play.run(230)
    assert cards() == [("Do a", True), ("Do b", False)]
    play.run(20)
    assert cards() == [("Do b", False)]


def test_the_newest_three_radio_lines_show_for_their_time():
    lines = (f'NarrativeCue((speaker: "Base", text: "{n}", dwell: {n}))' for n in (9, 3, 4, 5))
    play = scene(player(), *lines)
    assert [line.text for line in mission(play).radio] == ["3", "4", "5"]
    assert [line.text for line in mission(play.run(200)).radio] == ["4", "5"]


def test_gauges_and_a_title_come_from_the_script():
    play = scene(
        player(),
        'VariableSet((key: "left", expression: "83.26"))',
        'HudReadout((slot: "clock", variable: "left", format: Time, label: Some("Air")))',
        'CinematicTitle((corner: TopRight, location: "Dock", date: "Dawn", note: "", seconds: 1))',
    )
    assert mission(play).gauges == (("Air", "01:23.3"),)
    assert (mission(play).title.corner, mission(play).title.location) == ("TopRight", "Dock")
    assert mission(play.run(61)).title is None


def test_the_skip_prompt_names_the_key_that_ends_the_scene():
    play = Play(base_game("overdue")).run(60)
    prompt = mission(play).prompt
    assert mission(play).cinematic and (prompt.verb, prompt.key) == ("SKIP", "Enter")
    play.pending.append(KeyTap(prompt.key))
    assert not mission(play.run(2)).cinematic and mission(play).prompt is None


def test_an_outcome_offers_a_retry_unless_it_is_held_even_with_no_ship():
    play = scene(
        'Outcome((outcome: Defeat, message: Some("Lost.")))',
        'NextScenario((scenario_id: "test", linger: true))',
    )
    readout = perceive(play.sim, 0)
    assert readout.vessel is None and readout.mission.outcome == Outcome(False, "Lost.")
    assert readout.mission.prompt.verb == "RETRY"
    assert perceive(play.sim, 0, hold_outcome=True).mission.prompt is None


def test_the_main_menu_has_an_empty_readout():
    readout = perceive(CoreGame(load_catalog(installed=False)).sim, 0)
    assert (readout.vessel, readout.mission.scenario, readout.mission.objectives) == (None, None, ())
