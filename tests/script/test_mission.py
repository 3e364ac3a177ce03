"""Objectives, the radio, outcomes and the way from one scenario to the next."""

import pytest

from components.seat import Fleet, Tally
from components.staging import Staging
from tests.script.scene import Scene, beacon, count, on, put, scenario, ship, start, timer

PLAYER = ship("me", pilot="Player(())")
SEQUEL = scenario("sequel", start(beacon("new")))
WIN = 'Outcome((outcome: Victory, message: "Won"))'


def test_an_objective_is_posted_reworded_in_place_and_completed(capsys):
    scene = Scene(
        start('Objective((id: "a", message: "A")), Objective((id: "b", message: "B"))'),
        start('Objective((id: "a", message: "A2"))'),
        on("OnUpdate", 'ObjectiveComplete((id: "a"))'),
    )
    assert scene.snapshot()["mission"]["objectives"] == [
        {"id": "a", "message": "A2"},
        {"id": "b", "message": "B"},
    ]
    mission = scene.run(2).snapshot()["mission"]
    assert mission["objectives"] == [{"id": "b", "message": "B"}]
    entries = [(entry["kind"], entry["message"]) for entry in mission["log"]]
    assert entries == [("posted", "A"), ("posted", "B"), ("completed", "A2")]
    assert "'a' is not posted" in capsys.readouterr().err


@pytest.mark.parametrize(("dwell", "ticks"), [("None", 480), ("5", 300), ("0.1", 180), ("99", 1800)])
def test_a_radio_line_reaches_the_agent_and_shows_for_its_dwell(dwell, ticks):
    accent = "Srgba((red: 1, green: 0.5, blue: 0, alpha: 1))"
    scene = Scene(start(f'NarrativeCue((speaker: "Base", text: "Hello", dwell: {dwell}, accent: {accent}))'))
    assert scene.snapshot()["mission"]["comms"] == [{"speaker": "Base", "text": "Hello"}]
    (line,) = scene.story.comms
    assert (line.until_tick - line.since_tick, line.accent) == (ticks, (1.0, 0.5, 0.0, 1.0))


def test_a_radio_line_keeps_its_figures_as_they_were_when_it_was_said(capsys):
    cue = 'NarrativeCue((speaker: "Post", text: "{m} m, {near}, {other}", figures: %s))'
    scene = Scene(
        start(put("n", "12.34"), cue % '{"m": "n", "near": "n < 20"}', cue % '{"m": "unset"}'),
        on("OnUpdate", count("n")),
    )
    line = {"speaker": "Post", "text": "12.3 m, yes, {other}", "figures": {"m": 12.34, "near": True}}
    assert scene.run(3).decoded().snapshot()["mission"]["comms"] == [line]
    assert "'unset' is not set" in capsys.readouterr().err


def test_a_debug_message_is_logged_each_time_as_plain_text(capsys):
    Scene(on("OnUpdate", r'DebugMessage((message: "here\u{1b}[2J"))')).run(2)
    lines = capsys.readouterr().err.splitlines()
    assert len(lines) == 2 and all(line.endswith(r"here\x1b[2J") for line in lines)


def test_an_outcome_freezes_the_script_and_the_later_of_two_stands():
    scene = Scene(
        start(put("n", "0"), timer("t", 0.5)),
        on("OnTimerEnd", "Outcome((outcome: Defeat))"),
        on("OnTimerEnd", WIN),
        on("OnUpdate", count("n")),
    ).run(100)
    snapshot = scene.snapshot()
    assert snapshot["mission"]["outcome"] == {"kind": "Victory", "message": "Won"}
    assert (snapshot["tally"]["outcome_tick"], scene["n"]) == (30, 30)


def test_a_switch_comes_at_the_end_of_the_tick_and_keeps_nothing():
    scene = Scene(
        start(
            PLAYER,
            put("n", "1"),
            timer("t", 9),
            'Objective((id: "a", message: "A")), SuspendPlayerControl(())',
        ),
        start("SetCamera((position: (0, 9, 0), look_at: (0, 0, -9)))"),
        on("OnUpdate", 'NextScenario((scenario_id: "test", linger: true))'),
        on("OnUpdate", 'NextScenario((scenario_id: "sequel", linger: false))'),
        others=SEQUEL,
    ).run(1)
    assert (scene.mission.scenario, scene.mission.elapsed_ticks, scene.story.objectives) == (
        "sequel",
        0,
        {},
    )
    assert scene.exists("new") and not scene.exists("me") and scene.variables == {}
    assert not scene.sim.of_seat(0, Fleet).suspended and not scene.sim.one(Staging).shots
    assert scene.sim.of_seat(0, Tally).attempts == 1


@pytest.mark.parametrize("beside", ["", WIN])
def test_a_delayed_switch_waits_and_confirm_skips_the_wait(beside):
    script = start(PLAYER, 'NextScenario((scenario_id: "sequel", linger: false, delay: 1))', beside)
    scene = Scene(script, others=SEQUEL)
    assert scene.run(59).mission.scenario == "test" and scene.run(1).mission.scenario == "sequel"
    assert Scene(script, others=SEQUEL).tap("scenario.scenario_advance").mission.scenario == "sequel"


@pytest.mark.parametrize(("to", "attempts"), [("sequel", 1), ("test", 2)])
def test_a_lingering_switch_waits_for_confirm_and_only_a_retry_is_a_new_attempt(to, attempts):
    scene = Scene(
        start(PLAYER, timer("t", 0.5)),
        on("OnTimerEnd", WIN, f'NextScenario((scenario_id: "{to}", linger: true))'),
        others=SEQUEL,
    ).run(200)
    assert scene.mission.outcome is not None
    scene.tap("scenario.scenario_advance")
    assert (scene.mission.scenario, scene.mission.outcome, scene.sim.of_seat(0, Tally).attempts) == (
        to,
        None,
        attempts,
    )


def test_an_outcome_takes_its_lingering_switch_unprompted():
    outcome = "Outcome((outcome: Victory, auto_advance_secs: 1))"
    scene = Scene(start(outcome, 'NextScenario((scenario_id: "sequel", linger: true))'), others=SEQUEL)
    assert scene.run(59).mission.scenario == "test" and scene.run(1).mission.scenario == "sequel"


def test_an_outcome_with_no_switch_stays():
    scene = Scene(start(PLAYER, "Outcome((outcome: Victory, auto_advance_secs: 1))")).run(90)
    assert scene.tap("scenario.scenario_advance").mission.outcome.kind == "Victory"


def test_a_switch_to_a_scenario_that_lint_refuses_names_its_errors_and_play_goes_on(capsys):
    broken = scenario("broken", start('DespawnScenarioObject((id: "ghost")), ZeroShipMotion((id: "wraith"))'))
    scene = Scene(on("OnUpdate", 'NextScenario((scenario_id: "broken", linger: false))'), others=broken).run(
        3
    )
    assert (scene.mission.scenario, scene.mission.elapsed_ticks) == ("test", 3)
    first, second = capsys.readouterr().err.splitlines()
    assert "'broken' cannot start" in first and "`ghost`" in first and "`wraith`" in second
