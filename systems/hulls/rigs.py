"""A turret's tree of joints, reduced to the two hinges and the muzzles that aiming needs."""

from dataclasses import dataclass
from math import inf

from components.ship import CELL_M
from components.vec import ZERO, Vec, add, rotate, scale
from content.defs.sections import Cue, Joint, SectionBase, Turret
from systems.hulls.parts import Part


@dataclass(frozen=True, slots=True)
class Hinge:
    low: float = 0.0
    high: float = 0.0
    speed: float = 0.0


@dataclass(frozen=True, slots=True)
class Barrel:
    offset: Vec
    """From the pivot, in metres, turning with both hinges."""
    interval_s: float


@dataclass(frozen=True, slots=True)
class TurretRig:
    gun: Turret
    pivot: Vec
    """The last hinge, in metres in the section's frame."""
    design_pivot: Vec
    """The same in the design's frame."""
    yaw: Hinge
    pitch: Hinge
    barrels: tuple[Barrel, ...]
    rise_s: float
    stow_s: float
    stows: bool


def _hinge(joint: Joint, sign: float) -> Hinge:
    low, high = -inf if joint.min is None else joint.min, inf if joint.max is None else joint.max
    return Hinge(low, high, joint.speed) if sign > 0.0 else Hinge(-high, -low, joint.speed)


def _paths(joint: Joint, above: tuple[Joint, ...] = ()) -> list[tuple[Joint, ...]]:
    """The joints from the root to each muzzle."""
    path = (*above, joint)
    return [path] * (joint.muzzle is not None) + [each for c in joint.children for each in _paths(c, path)]


def compile_rig(base: SectionBase, gun: Turret, part: Part) -> TurretRig:
    """Reduces a turret's joints to a rig. The hinges on the way to the first muzzle turn all muzzles."""
    paths = _paths(gun.root)
    yaw = pitch = Hinge()
    place = pivot = ZERO
    for joint in paths[0]:
        place = add(place, scale(joint.offset, CELL_M))
        if joint.axis is not None:
            pivot = place
            x, y, _ = joint.axis
            if abs(y) > abs(x):
                yaw = _hinge(joint, y)
            else:
                pitch = _hinge(joint, x)
    barrels = []
    for path in paths:
        offset = scale(pivot, -1.0)
        for joint in path:
            offset = add(offset, scale(joint.offset, CELL_M))
        assert path[-1].muzzle is not None
        barrels.append(Barrel(offset, 1.0 / path[-1].muzzle.fire_rate))
    rise_s = stow_s = 0.0
    for cue in (Cue.STOW_LIFT, Cue.STOW_DOORS):
        if track := base.track(cue):
            rise_s += max(track.close_seconds, 0.0)
            stow_s += max(track.open_seconds, 0.0)
    stows = base.track(Cue.STOW_LIFT) is not None
    design_pivot = add(part.centre, rotate(part.rotation, pivot))
    return TurretRig(gun, pivot, design_pivot, yaw, pitch, tuple(barrels), rise_s, stow_s, stows)
