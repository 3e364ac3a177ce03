"""Sequences and cinematics."""

import pytest

from tests.script.scene import Scene, count, log, on, put, ship, start, timer, when

PLAYER = ship("me", pilot="Player(())")
ENDINGS = (on("OnCinematicSkipped", log("skipped")), on("OnCinematicFinished", log("finished")))


def step(*actions, waits=""):
    return f"({waits + ',' if waits else ''} actions: [{', '.join(actions)}])"


def sequence(*steps, key="s"):
    return f'Sequence((key: "{key}", steps: [{", ".join(steps)}]))'


def cinematic(*steps, key="scene", skippable=True):
    return f'Cinematic((key: "{key}", skippable: {str(skippable).lower()}, steps: [{", ".join(steps)}]))'


def gate(key, deadline=10):
    return f'until: (name: OnTimerEnd, filters: [Timer((key: "{key}"))]), deadline: {deadline}'


def test_steps_start_on_the_next_tick_and_run_together_until_one_must_wait():
    scene = Scene(start(sequence(step(log("a")), step(log("b")), step(log("c"), waits="after: 0.5"))))
    assert scene.logged == []
    assert scene.run(1).logged == scene.run(29).logged == ["a", "b"]
    assert scene.run(1).logged == ["a", "b", "c"]


def test_a_chain_that_a_step_starts_waits_for_the_next_tick():
    scene = Scene(start(sequence(step(sequence(step(log("inner")), key="inner")))))
    assert scene.run(1).logged == [] and scene.run(1).logged == ["inner"]


@pytest.mark.parametrize(("after_s", "event_s", "ticks"), [(0.5, 1.0, 61), (1.0, 0.5, 60)])
def test_a_step_waits_for_both_its_time_and_its_event(after_s, event_s, ticks):
    waits = f"after: {after_s}, {gate('t')}"
    scene = Scene(start(timer("t", event_s), timer("decoy", 0.1), sequence(step(log("ran"), waits=waits))))
    assert scene.run(ticks - 1).logged == [] and scene.run(1).logged == ["ran"]


def test_an_event_before_the_step_became_current_does_not_open_its_gate():
    scene = Scene(
        start(timer("t", 0.1), sequence(step(waits="after: 0.5"), step(log("ran"), waits=gate("t"))))
    )
    assert scene.run(120).logged == []


def test_the_event_that_starts_a_chain_does_not_open_its_gate():
    scene = Scene(start(timer("t", 0.1)), on("OnTimerEnd", sequence(step(log("ran"), waits=gate("t")))))
    assert scene.run(60).logged == []


def test_a_gate_sees_what_the_handlers_of_its_event_counted():
    waits = f"until: (name: OnTimerEnd, filters: [{when('n == 1')}]), deadline: 5"
    scene = Scene(
        start(put("n", "0"), timer("t", 0.1), sequence(step(log("ran"), waits=waits))),
        on("OnTimerEnd", count("n")),
    )
    assert scene.run(10).logged == ["ran"]


def test_a_gate_on_update_opens_with_no_update_handler():
    waits = f"until: (name: OnUpdate, filters: [{when('elapsed > 0.2')}]), deadline: 5"
    assert Scene(start(sequence(step(log("ran"), waits=waits)))).run(14).logged == ["ran"]


def test_a_gate_still_shut_at_its_deadline_ends_the_whole_chain(capsys):
    steps = step(log("gated"), waits=gate("t", deadline=0.5)), step(log("next"))
    scene = Scene(start(timer("t", 1), cinematic(*steps)), *ENDINGS)
    assert scene.run(29).logged == [] and scene.run(1).logged == scene.run(60).logged == ["finished"]
    assert "'scene' ended at its deadline" in capsys.readouterr().err


def test_a_gate_that_opened_in_time_outlives_its_deadline():
    waits = f"after: 1, {gate('t', deadline=0.5)}"
    assert Scene(start(timer("t", 0.1), sequence(step(log("ran"), waits=waits)))).run(60).logged == ["ran"]


def test_a_running_key_is_refused_and_a_finished_one_is_free(capsys):
    scene = Scene(on("OnUpdate", sequence(step(log("ran"), waits="after: 0.5")))).run(70)
    assert scene.logged == ["ran", "ran"]
    assert "'s' is still running" in capsys.readouterr().err


def test_a_scene_reports_its_last_step_and_takes_no_controls():
    scene = Scene(start(PLAYER, cinematic(step(log("last"), waits="after: 0.5"))), *ENDINGS).run(29)
    assert scene.mission.cinematic == "scene" and "flight.main_drive" in scene.snapshot()["input"]["live"]
    assert scene.run(1).logged == ["last", "finished"] and scene.mission.cinematic is None


def test_skipping_works_from_three_quarters_of_a_second_and_spares_the_chains_it_started():
    side = sequence(step(log("side"), waits="after: 2"))
    scene = Scene(start(PLAYER, cinematic(step(side), step(log("rest"), waits="after: 1.5"))), *ENDINGS)
    scene.run(40).tap("scenario.cinematic_skip")
    assert scene.logged == [] and not scene.mission.skippable
    assert scene.run(5).mission.skippable
    assert scene.tap("scenario.cinematic_skip").logged == ["skipped", "finished"]
    assert scene.run(120).logged == ["skipped", "finished", "side"]


def test_a_scene_can_be_skipped_while_it_holds_the_controls():
    scene = Scene(start(PLAYER, "SuspendPlayerControl(())", cinematic(step(waits="after: 9"))), *ENDINGS)
    assert scene.run(50).tap("scenario.cinematic_skip").logged == ["skipped", "finished"]


def test_an_unskippable_scene_plays_on():
    scene = Scene(start(PLAYER, cinematic(step(waits="after: 9"), skippable=False)), *ENDINGS)
    assert scene.run(60).tap("scenario.cinematic_skip").logged == [] and scene.mission.cinematic == "scene"


def test_cancelling_ends_a_scene_with_finished_alone_and_is_silent_otherwise(capsys):
    cancel = 'CancelCinematic((key: "scene"))'
    scene = Scene(
        start(cancel, cinematic(step(cancel, cancel), step(log("rest")))),
        start(sequence(step(log("plain"), waits="after: 0.1")), 'CancelCinematic((key: "s"))'),
        *ENDINGS,
    )
    assert scene.run(20).logged == ["finished", "plain"] and capsys.readouterr().err == ""


def test_the_older_scene_is_playing_again_when_the_newer_ends():
    scene = Scene(
        start(cinematic(step(waits="after: 9"), key="old"), cinematic(step(waits="after: 0.1"), key="new"))
    )
    assert scene.mission.cinematic == "new" and scene.run(10).mission.cinematic == "old"


@pytest.mark.parametrize("saved_at", [0, 10, 35, 70])
def test_state_decoded_in_mid_script_goes_on_to_the_same_hashes(saved_at):
    inner = sequence(step(log("inner"), waits=gate("t")), step(count("n"), waits="after: 0.2"), key="inner")
    shot = 'SetCameraAnchor((anchor: "boat", offset: (0, 50, 90), blend: (seconds: 2)))'
    order = 'PatrolShip((order: "round", ship: "boat", waypoints: [(0, 0, -2000), (900, 0, 0)]))'
    scene = Scene(
        start(
            PLAYER, ship("boat", (900, 0, 0)), put("n", "0"), put("word", "'a'"), put("flag", "true"), order
        ),
        start(
            timer("t", 1),
            cinematic(step(inner, shot, waits="after: 0.3"), step(log("end"), waits="after: 1.2")),
        ),
        on("OnUpdate", log("first"), once=True),
        on("OnUpdate", log("counted"), filters=when("n == 1"), once=True),
        *ENDINGS,
        watches='(variable: "pace", query: "speed(boat)")',
    ).run(saved_at)
    copy = scene.decoded()
    for _ in range(10):
        assert scene.run(10).hash == copy.run(10).hash
    assert copy.logged == ["first", "inner", "counted", "end", "finished"]
