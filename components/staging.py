"""What a scenario asks only to be seen or heard: the camera, titles, readouts and the sky.

No rule reads any of it. Every `*_tick` is a game tick, so that a pause holds it all still.
"""

from dataclasses import dataclass, field

from components.registry import scene_state
from components.vec import ZERO, Vec


@dataclass(slots=True)
class Shot:
    """One scripted camera pose, with +Y up. Points are in metres, in world space."""

    since_tick: int
    blend_ticks: int
    """How long it takes to come in from the pose before it; zero for a cut."""
    smooth: bool
    eye: Vec
    look_at: Vec
    anchor: int = 0
    """The object that the eye rides. Once that is gone, the eye stays where it was."""
    offset: Vec = ZERO
    """From the anchor to the eye."""
    local: bool = False
    """The offset turns with the anchor."""
    subject: int = 0
    """The object that `look_at` follows, giving way to the anchor once it is gone."""


@dataclass(slots=True)
class Title:
    corner: str
    """`TopLeft`, `TopRight`, `BottomLeft` or `BottomRight`."""
    location: str
    date: str
    note: str
    since_tick: int
    until_tick: int
    """It is not shown from this tick on."""


@dataclass(slots=True)
class Gauge:
    """A variable shown live."""

    variable: str
    format: str
    """`Number`, `Integer` or `Time`."""
    label: str | None


@scene_state("staging", hashed=("backdrop_done",))
class Staging:
    shots: list[Shot] = field(default_factory=list)
    """Each blends in from the one before, and the first from the chase camera. Empty for the chase camera."""
    title: Title | None = None
    gauges: dict[str, Gauge] = field(default_factory=dict)
    """By slot, in the order they were first shown."""
    emphasis: list[str] = field(default_factory=list)
    """The key hints to highlight, such as `GOTO`."""
    sky: str = ""
    """The cubemap's asset reference; empty for the default."""
    sky_brightness: float = 1000.0
    backdrop_done: bool = False
    """The menu may show its next backdrop."""
