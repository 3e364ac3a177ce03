"""Actions on what is seen and heard, and on the player's controls."""

import pytest

from components.body import Body
from components.events import Played
from components.seat import Knowledge
from components.staging import Staging
from components.vec import length, sub
from systems.script.camera import camera_pose
from systems.script.gauges import gauge_rows
from tests.script.scene import Scene, beacon, on, put, ship, start, timer

CHASE = (0.0, 0.0, 0.0), (0.0, 0.0, -100.0)


def staging(scene):
    return scene.sim.one(Staging)


def test_a_marker_is_relabelled_makes_its_target_known_and_goes_with_it():
    scene = Scene(
        start(beacon("a"), beacon("b"), beacon("c")),
        start(*(f'ObjectiveMarkerAttach((target_id: "{id}", label: "{n}"))' for n, id in enumerate("abca"))),
        on(
            "OnUpdate", 'ObjectiveMarkerDetach((target_id: "b")), DespawnScenarioObject((id: "c"))', once=True
        ),
    )
    a, b, c = map(scene.sim.find, "abc")
    assert scene.story.markers == {a: "3", b: "1", c: "2"} and scene.sim.of_seat(0, Knowledge).known == [
        a,
        b,
        c,
    ]
    assert scene.run(1).story.markers == {a: "3"}


@pytest.mark.parametrize(
    ("value", "format", "text"),
    [
        ("12.34", "Number", "12.3"),
        ("-0.01", "Number", "0.0"),
        ("12.6", "Integer", "13"),
        ("83.26", "Time", "01:23.3"),
        ("59.97", "Time", "01:00.0"),
        ("-4", "Time", "00:00.0"),
        ("'word'", "Number", "0.0"),
        ("true", "Integer", "0"),
    ],
)
def test_a_readout_shows_its_variable_live_until_it_is_cleared(value, format, text):
    scene = Scene(
        start(f'HudReadout((slot: "s", variable: "v", format: {format}, label: "V"))', put("v", value)),
        on("OnUpdate", 'HudReadout((slot: "s", variable: "v", visible: false))'),
    )
    assert gauge_rows(scene.sim) == [("V", text)]
    assert gauge_rows(scene.run(1).sim) == []


def test_hints_are_emphasised_and_cleared_and_an_unknown_one_warns(capsys):
    emphasised = (f'HintEmphasisSet((verb: "{verb}"))' for verb in ("STOP", "GOTO", "GOTO", "WARP"))
    assert staging(Scene(start(*emphasised, 'HintEmphasisClear((verb: "STOP"))'))).emphasis == ["GOTO"]
    assert "'WARP' is not one of STOP" in capsys.readouterr().err


def test_a_title_replaces_the_one_before_and_has_its_own_end():
    card = 'CinematicTitle((corner: TopRight, location: "{}", date: "D", note: "N", seconds: 2))'
    title = staging(
        Scene(start(card.format("one")), on("OnUpdate", card.format("two"), once=True)).run(9)
    ).title
    assert (title.corner, title.location, title.since_tick, title.until_tick) == ("TopRight", "two", 1, 121)


def test_a_backdrop_says_when_it_is_done():
    scene = Scene(on("OnUpdate", "BackdropDone(())"))
    assert not staging(scene).backdrop_done and staging(scene.run(1)).backdrop_done


def test_the_sky_is_the_scenarios_until_it_is_swapped():
    scene = Scene(
        start(timer("t", 0.03)),
        on("OnUpdate", 'SetSkybox((cubemap: "base/b.png"))', once=True),
        on("OnTimerEnd", 'SetSkybox((cubemap: "base/c.png", brightness: 50))'),
    )
    skies = [(staging(scene.run(ticks)).sky, staging(scene).sky_brightness) for ticks in (0, 1, 1)]
    assert skies == [("base/textures/cubemap.png", 1000.0), ("base/b.png", 1000.0), ("base/c.png", 50.0)]


def test_a_sound_is_one_event():
    scene = Scene(
        on("OnUpdate", 'PlaySound((sound: "base/sounds/impact.wav", route: Hull, volume: 0.5))', once=True)
    )
    assert scene.run(1).sim.events == [Played("base/sounds/impact.wav", "Hull", 0.5)]
    assert scene.run(1).sim.events == []


def test_a_sound_or_screenshot_at_the_start_comes_with_the_first_tick():
    scene = Scene(
        start('PlaySound((sound: "base/a.wav", route: Interface)), Screenshot((path: "a.png"))')
    ).run(1)
    assert (scene.sim.events, scene.sim.screenshots) == ([Played("base/a.wav", "Interface", 1.0)], ["a.png"])
    assert (scene.run(1).sim.events, scene.sim.screenshots) == ([], [])


def test_a_screenshot_is_asked_for_only_inside_the_runs_folder(capsys):
    paths = ("shots/a.png", "../a.png", "/a.png", "shots/../../a.png", "")
    scene = Scene(on("OnUpdate", *(f'Screenshot((path: "{path}"))' for path in paths))).run(1)
    assert scene.sim.screenshots == ["shots/a.png"]
    assert capsys.readouterr().err.count("inside the run's folder") == 4


def test_the_camera_cuts_and_is_released():
    scene = Scene(
        start("SetCamera((position: (1, 2, 3), look_at: (4, 5, 6)))"), on("OnUpdate", "ReleaseCamera(())")
    )
    assert camera_pose(scene.sim, *CHASE) == ((1, 2, 3), (4, 5, 6))
    assert camera_pose(scene.run(1).sim, *CHASE) is None


@pytest.mark.parametrize(("easing", "quarter"), [("Linear", 25.0), ("Smooth", 15.625)])
def test_the_camera_blends_in_from_the_chase_camera(easing, quarter):
    blend = f"blend: (seconds: 1, easing: {easing})"
    scene = Scene(start(f"SetCamera((position: (100, 0, 0), look_at: (0, 0, -100), {blend}))"))
    eyes = [camera_pose(scene.run(ticks).sim, *CHASE)[0][0] for ticks in (0, 15, 45, 30)]
    assert eyes == [0.0, quarter, 100.0, 100.0]


def test_a_blend_that_interrupts_another_starts_from_where_that_has_got_to():
    move = "SetCamera((position: ({}, 0, 0), look_at: (0, 0, -100), blend: (seconds: 1, easing: Linear)))"
    scene = Scene(start(move.format(100), timer("t", 0.5)), on("OnTimerEnd", move.format(-100)))
    assert camera_pose(scene.run(30).sim, *CHASE)[0][0] == 50.0
    assert camera_pose(scene.run(60).sim, *CHASE)[0][0] == -100.0 and len(staging(scene).shots) == 1


@pytest.mark.parametrize(("frame", "offset"), [("Local", (0, 10, -50)), ("World", (0, 10, 50))])
def test_the_camera_rides_its_anchor(frame, offset):
    boat = ship("boat", rotation=(0, 1, 0, 0), extra="initial_velocity: (60, 0, 0)")
    scene = Scene(start(boat, f'SetCameraAnchor((anchor: "boat", offset: (0, 10, 50), frame: {frame}))')).run(
        30
    )
    eye, target = camera_pose(scene.sim, *CHASE)
    assert target == scene.of("boat", Body).position and sub(eye, target) == pytest.approx(offset)


def test_the_camera_looks_at_an_object_then_its_anchor_and_stays_when_that_goes_too():
    scene = Scene(
        start(beacon("mast", (9, 0, 0)), beacon("star", (0, 9, 0)), timer("t", 0.03)),
        start('SetCameraAnchor((anchor: "mast", offset: (0, 0, 5), look_at: Object("star")))'),
        on("OnUpdate", 'DespawnScenarioObject((id: "star"))', once=True),
        on("OnTimerEnd", 'DespawnScenarioObject((id: "mast"))'),
    )
    poses = [camera_pose(scene.run(ticks).sim, *CHASE) for ticks in (0, 1, 5)]
    assert poses == [((9, 0, 5), (0, 9, 0)), ((9, 0, 5), (9, 0, 0)), ((9, 0, 5), (9, 0, 0))]


def test_the_camera_looks_at_a_point():
    shot = 'SetCameraAnchor((anchor: "mast", offset: (0, 0, 5), look_at: Point((1, 2, 3))))'
    assert camera_pose(Scene(start(beacon("mast"), shot)).run(2).sim, *CHASE) == ((0, 0, 5), (1, 2, 3))


def test_suspending_control_drops_held_inputs_and_blocks_new_ones_until_it_resumes():
    scene = Scene(
        start(ship("me", pilot="Player(())"), timer("take", 0.01), timer("give", 2)),
        on("OnTimerEnd", "SuspendPlayerControl(())", filters='Timer((key: "take"))'),
        on("OnTimerEnd", "ResumePlayerControl(())", filters='Timer((key: "give"))'),
    )
    body = scene.of("me", Body)
    scene.press("flight.main_drive").run(150)
    assert length(body.velocity) < 1.0
    scene.press("flight.main_drive").run(30)
    assert length(body.velocity) > 10.0
