"""Where a sound is heard from: its level by distance, and its place between left and right."""

from dataclasses import dataclass
from math import cos, log, pi, sin, sqrt

from components.vec import IDENTITY, ZERO, Quat, Vec, distance, length, sub, unrotate
from engine.audio.mixer import MUTE, Gains

FULL_WITHIN_M = 200.0
SILENT_FROM_M = 3200.0
WIDEST_PAN = 0.8
"""Something square to one side is still faintly heard on the other, as it would be in a room."""
CENTRED_WITHIN_M = 20.0
"""What passes through the listener does not jump from one ear to the other."""
FULL: Gains = (1.0, 1.0)


@dataclass(frozen=True, slots=True)
class Ear:
    """The listener, whose +X is its right. It is the camera, so sound comes from where it is seen."""

    position: Vec = ZERO
    rotation: Quat = IDENTITY

    def gains(self, source: Vec, ship: Vec | None = None) -> Gains:
        """How loud a source is in each ear.

        The range is from the flown ship where that is nearer, so a camera far back mutes nothing.
        """
        offset = sub(source, self.position)
        apart_m = length(offset)
        range_m = apart_m if ship is None else min(apart_m, distance(source, ship))
        if not range_m < SILENT_FROM_M:
            return MUTE
        level = min(log(SILENT_FROM_M / max(range_m, 1.0)) / log(SILENT_FROM_M / FULL_WITHIN_M), 1.0)
        pan = WIDEST_PAN * unrotate(self.rotation, offset)[0] / max(apart_m, CENTRED_WITHIN_M)
        angle = (1.0 + pan) * pi / 4
        return (level * min(sqrt(2.0) * cos(angle), 1.0), level * min(sqrt(2.0) * sin(angle), 1.0))
