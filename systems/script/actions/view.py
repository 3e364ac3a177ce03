"""Actions on what is seen and heard, and on whether a seat has the controls."""

from pathlib import PurePosixPath

from components.events import Played
from components.mission import Story
from components.seat import Fleet
from components.staging import Gauge, Shot, Staging, Title
from components.vec import ZERO, Vec
from content.defs.actions import (
    HINT_VERBS,
    BackdropDone,
    CinematicTitle,
    HintEmphasisClear,
    HintEmphasisSet,
    HudReadout,
    ObjectiveMarkerAttach,
    ObjectiveMarkerDetach,
)
from content.defs.view_actions import (
    Blend,
    CameraFrame,
    Easing,
    LookAtObject,
    LookAtPoint,
    PlaySound,
    ReleaseCamera,
    ResumePlayerControl,
    Screenshot,
    SetCamera,
    SetCameraAnchor,
    SetSkybox,
    SuspendPlayerControl,
)
from systems.script.camera import cut_to
from systems.script.dispatch import Dispatch, action
from systems.script.limits import ticks_within
from systems.script.queries import ScriptError, find
from systems.seats import seats_named

CUT = Blend(0.0)


@action(ObjectiveMarkerAttach, deferred=True)
def attach_marker(run: Dispatch, marker: ObjectiveMarkerAttach) -> None:
    sim = run.sim
    target = find(sim, marker.target_id)
    for seat in seats_named(sim, marker.seat):
        story = seat.one(Story)
        story.markers = {serial: label for serial, label in story.markers.items() if sim.exists(serial)}
        story.markers[target] = marker.label
        seat.learn(target)


@action(ObjectiveMarkerDetach, deferred=True)
def detach_marker(run: Dispatch, marker: ObjectiveMarkerDetach) -> None:
    for seat in seats_named(run.sim, marker.seat):
        seat.one(Story).markers.pop(run.sim.find(marker.target_id), None)


@action(HudReadout)
def show_variable(run: Dispatch, readout: HudReadout) -> None:
    gauges = run.sim.one(Staging).gauges
    if readout.visible:
        gauges[readout.slot] = Gauge(readout.variable, readout.format.value, readout.label)
    else:
        gauges.pop(readout.slot, None)


@action(HintEmphasisSet, HintEmphasisClear)
def emphasise_hint(run: Dispatch, hint: HintEmphasisSet | HintEmphasisClear) -> None:
    if hint.verb not in HINT_VERBS:
        raise ScriptError(f"{hint.verb!r} is not one of {', '.join(HINT_VERBS)}")
    staging = run.sim.one(Staging)
    staging.emphasis = [verb for verb in staging.emphasis if verb != hint.verb]
    if isinstance(hint, HintEmphasisSet):
        staging.emphasis.append(hint.verb)


@action(BackdropDone)
def end_backdrop(run: Dispatch, _: BackdropDone) -> None:
    run.sim.one(Staging).backdrop_done = True


@action(CinematicTitle)
def show_title(run: Dispatch, card: CinematicTitle) -> None:
    now = run.sim.now
    until = now + ticks_within(card.seconds)
    run.sim.one(Staging).title = Title(card.corner.value, card.location, card.date, card.note, now, until)


@action(SuspendPlayerControl, ResumePlayerControl, deferred=True)
def hand_controls(run: Dispatch, change: SuspendPlayerControl | ResumePlayerControl) -> None:
    for seat in seats_named(run.sim, change.seat):
        fleet = seat.one(Fleet)
        fleet.suspended = fleet.ended or isinstance(change, SuspendPlayerControl)


def _shot(run: Dispatch, blend: Blend | None, eye: Vec, look_at: Vec) -> Shot:
    blend = blend or CUT
    return Shot(run.sim.now, ticks_within(blend.seconds), blend.easing is Easing.SMOOTH, eye, look_at)


@action(SetCamera, deferred=True)
def fix_camera(run: Dispatch, camera: SetCamera) -> None:
    cut_to(run.sim, _shot(run, camera.blend, camera.position, camera.look_at))


@action(SetCameraAnchor, deferred=True)
def anchor_camera(run: Dispatch, camera: SetCameraAnchor) -> None:
    shot = _shot(run, camera.blend, ZERO, ZERO)
    shot.anchor = shot.subject = find(run.sim, camera.anchor)
    shot.offset, shot.local = camera.offset, camera.frame is CameraFrame.LOCAL
    if isinstance(camera.look_at, LookAtPoint):
        shot.subject, shot.look_at = 0, camera.look_at.position
    elif isinstance(camera.look_at, LookAtObject):
        shot.subject = run.sim.find(camera.look_at.id) or shot.anchor
    cut_to(run.sim, shot)


@action(ReleaseCamera, deferred=True)
def release_camera(run: Dispatch, _: ReleaseCamera) -> None:
    run.sim.one(Staging).shots.clear()


@action(SetSkybox)
def change_sky(run: Dispatch, sky: SetSkybox) -> None:
    staging = run.sim.one(Staging)
    staging.sky = sky.cubemap
    if sky.brightness is not None:
        staging.sky_brightness = sky.brightness


def _has_frame(run: Dispatch, asked: PlaySound | Screenshot) -> bool:
    """Loading draws and plays nothing, so what `OnStart` asks for is put off until the first tick."""
    if not run.mission.elapsed_ticks:
        run.program.for_first_tick.append(asked)
    return run.mission.elapsed_ticks > 0


@action(PlaySound)
def play_sound(run: Dispatch, sound: PlaySound) -> None:
    if _has_frame(run, sound):
        run.sim.events.append(Played(sound.sound, sound.route.value, sound.volume))


@action(Screenshot)
def ask_for_screenshot(run: Dispatch, screenshot: Screenshot) -> None:
    path = PurePosixPath(screenshot.path)
    if path.is_absolute() or ".." in path.parts or not path.name:
        raise ScriptError(f"{screenshot.path!r} is not a file inside the run's folder")
    if _has_frame(run, screenshot) and screenshot.path not in run.sim.screenshots:
        run.sim.screenshots.append(screenshot.path)
