"""Actions on the camera, the sky, sound and the player's controls."""

from __future__ import annotations

from enum import StrEnum

from content.defs.node import (
    Fraction,
    Node,
    NonNegative,
    ObjectId,
    Opt,
    Point,
    Positional,
    Ref,
    SeatNumber,
    Wrapped,
)


class SuspendPlayerControl(Wrapped, frozen=True):
    """Blocks flight, look, radar, stance and weapon input, and lets go of whatever is held."""

    seat: SeatNumber | None = None  # For this seat alone. By default, for all.


class ResumePlayerControl(Wrapped, frozen=True):
    """Gives the controls back."""

    seat: SeatNumber | None = None  # For this seat alone. By default, for all.


class Easing(StrEnum):
    """How a camera move starts and ends."""

    SMOOTH = "Smooth"
    LINEAR = "Linear"


class Blend(Node, frozen=True):
    """A camera move, in place of a cut."""

    seconds: NonNegative
    easing: Easing = Easing.SMOOTH


class SetCamera(Wrapped, frozen=True):
    """Fixes the camera in the world, with +Y up."""

    position: Point
    look_at: Point
    blend: Blend | None = None


class CameraFrame(StrEnum):
    """Whether a riding camera's offset turns with its object (`Local`) or not (`World`)."""

    LOCAL = "Local"
    WORLD = "World"


class LookAtAnchor(Positional, frozen=True, tag="Anchor"):
    """The object that the camera rides."""


class LookAtPoint(Positional, frozen=True, tag="Point"):
    """A fixed point."""

    position: Point


class LookAtObject(Positional, frozen=True, tag="Object"):
    """Another object, or the anchor once that is gone."""

    id: ObjectId


LookAt = LookAtAnchor | LookAtPoint | LookAtObject


class SetCameraAnchor(Wrapped, frozen=True):
    """Makes the camera ride an object."""

    anchor: ObjectId
    offset: Point  # In metres.
    frame: CameraFrame = CameraFrame.LOCAL
    look_at: LookAt = LookAtAnchor()
    blend: Blend | None = None


class ReleaseCamera(Wrapped, frozen=True):
    """Returns to the chase camera. It does not give the controls back."""


class SetSkybox(Wrapped, frozen=True):
    """Changes the sky."""

    cubemap: Ref
    brightness: NonNegative | None = None


class SoundRoute(StrEnum):
    """Whether a sound belongs to the interface or comes through the hull."""

    INTERFACE = "Interface"
    HULL = "Hull"


class PlaySound(Wrapped, frozen=True):
    """Plays a sound that comes from no direction."""

    sound: Ref
    route: SoundRoute
    volume: Opt[Fraction] = 1.0


class Screenshot(Wrapped, frozen=True):
    """Saves the frame as a PNG, in a run that draws frames."""

    path: str  # Relative to the run's folder, which it may not leave.


ViewAction = (
    SuspendPlayerControl
    | ResumePlayerControl
    | SetCamera
    | SetCameraAnchor
    | ReleaseCamera
    | SetSkybox
    | PlaySound
    | Screenshot
)
