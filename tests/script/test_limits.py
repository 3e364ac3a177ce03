"""A script that feeds itself neither hangs the game nor grows without bound."""

from components.mission import MOST_LINES_KEPT, Signals
from components.staging import Staging
from systems.script import limits
from systems.script.camera import MOST_SHOTS
from tests.script.scene import Scene, count, on, put, ship, start, timer

BLINK = 'Cinematic((key: "c", skippable: true, steps: [(after: 9)])), CancelCinematic((key: "c"))'


def test_handlers_that_raise_each_others_events_are_cut_short(capsys):
    scene = Scene(start(put("n", "0"), BLINK), on("OnCinematicFinished", count("n"), BLINK, BLINK)).run(3)
    assert scene["n"] == limits.MOST_ECHOES_PER_TICK
    assert "raised over 256 events" in capsys.readouterr().err


def test_events_that_multiply_from_tick_to_tick_stop_at_the_action_limit(capsys):
    order = 'StopShip((order: "o", ship: "boat"))'
    scene = Scene(start(ship("boat"), order, order), on("OnShipOrderCanceled", *[order] * 30)).run(4)
    assert len(scene.sim.one(Signals).queue) <= limits.MOST_ACTIONS_PER_TICK
    assert "limit of 10000 actions" in capsys.readouterr().err


def test_a_string_that_doubles_stops_at_its_limit(capsys):
    scene = Scene(start(put("s", "'x'")), on("OnUpdate", put("s", "s + s"))).run(40)
    assert len(scene["s"]) == 8192 and "10000 characters" in capsys.readouterr().err


def test_a_number_that_squares_stays_finite():
    assert Scene(start(put("n", "10")), on("OnUpdate", put("n", "n * n"))).run(20)["n"] < 1e257


def test_the_radio_the_log_and_the_camera_keep_only_their_newest():
    chatter = (
        'NarrativeCue((speaker: "A", text: "B")), Objective((id: "o", message: "m")),'
        'ObjectiveComplete((id: "o")),'
        "SetCamera((position: (0, 0, 9), look_at: (0, 0, 0), blend: (seconds: 1e9)))"
    )
    scene = Scene(on("OnUpdate", *[chatter] * 50)).run(25)
    assert len(scene.story.comms) == len(scene.story.log) == MOST_LINES_KEPT
    assert scene.story.comms[-1].since_tick == 25 and len(scene.sim.one(Staging).shots) == MOST_SHOTS


def test_a_scenario_that_restarts_itself_at_once_takes_a_tick_each_time():
    scene = Scene(start('NextScenario((scenario_id: "test", linger: false))')).run(5)
    assert scene.snapshot()["tally"]["attempts"] == 6


def test_absurd_waits_can_be_saved():
    scene = Scene(
        start(timer("t", "1e8 / 1e-300"), 'Sequence((key: "s", steps: [(after: 1e12)]))'),
        start('NextScenario((scenario_id: "test", linger: false, delay: 1e12))'),
    ).run(1)
    assert scene.decoded().hash == scene.hash and scene.mission.switch.ticks_left == 17_999
