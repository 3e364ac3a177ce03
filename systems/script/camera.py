"""The scripted camera: keeps its shots on their objects, and blends them into one pose for the picture."""

from components.body import Body
from components.staging import Shot, Staging
from components.vec import Vec, add, along, rotate, scale
from systems.sim import Sim

MOST_SHOTS = 8
"""Blends that overlap. The oldest gives way past this."""


def cut_to(sim: Sim, shot: Shot) -> None:
    shots = sim.one(Staging).shots
    shots.append(shot)
    del shots[:-MOST_SHOTS]
    follow_anchors(sim, shots)


def follow_anchors(sim: Sim, shots: list[Shot]) -> None:
    while len(shots) > 1 and any(_share(shot, sim.now) == 1.0 for shot in shots[1:]):
        del shots[0]
    for shot in shots:
        anchor = sim.get(shot.anchor, Body)
        if anchor is not None:
            shot.eye = add(
                anchor.position, rotate(anchor.rotation, shot.offset) if shot.local else shot.offset
            )
        if shot.subject and (subject := sim.get(shot.subject, Body) or anchor) is not None:
            shot.look_at = subject.position


def _share(shot: Shot, now: int) -> float:
    """How far the shot has come in, from 0 to 1."""
    if now - shot.since_tick >= shot.blend_ticks:
        return 1.0
    t = (now - shot.since_tick) / shot.blend_ticks
    return t * t * (3.0 - 2.0 * t) if shot.smooth else t


def _mix(old: Vec, new: Vec, share: float) -> Vec:
    return along(scale(old, 1.0 - share), new, share)


def camera_pose(sim: Sim, chase_eye: Vec, chase_target: Vec) -> tuple[Vec, Vec] | None:
    """The eye and the point that it looks at, with +Y up; None while the chase camera has the picture."""
    shots = sim.one(Staging).shots
    if not shots:
        return None
    eye, target = chase_eye, chase_target
    for shot in shots:
        share = _share(shot, sim.now)
        eye, target = _mix(eye, shot.eye, share), _mix(target, shot.look_at, share)
    return eye, target
