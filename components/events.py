"""What happened in one tick, for the picture, the sound and the log. Events are not state.

Positions and velocities are in world space. `ship`, `body` and `other` are serials, which may be gone by the
time an event is read; `design` and `part` name a part of a blueprint.
"""

from dataclasses import dataclass
from enum import Enum, auto

from components.vec import Quat, Vec
from components.weapons import Damage


@dataclass(slots=True)
class Fired:
    """A turret, bay or railgun fired: one event for all of a mount's rounds in the tick."""

    ship: int
    design: str
    part: int
    position: Vec
    direction: Vec


@dataclass(slots=True)
class Struck:
    """A round hit something, or two bodies collided."""

    body: int
    position: Vec
    velocity: Vec
    """Of the body that was struck."""
    kind: Damage
    amount: float
    on_rock: bool


@dataclass(slots=True)
class Detonated:
    design: str
    part: int
    """The bay that launched the torpedo."""
    position: Vec
    velocity: Vec
    radius_m: float
    """Zero when it was shot down or failed, with no blast."""


@dataclass(slots=True)
class PartLost:
    """A section or a plate was destroyed."""

    body: int
    design: str
    part: int
    position: Vec
    rotation: Quat
    """Of the hull that it left."""
    velocity: Vec


@dataclass(slots=True)
class BrokeUp:
    """A hull began to come apart, or a rock was carved away."""

    body: int
    position: Vec
    velocity: Vec
    radius_m: float
    design: str | None
    """None for a rock."""
    sound: str | None


@dataclass(slots=True)
class Cut:
    """A mining beam's pulse met its rock."""

    ship: int
    part: int
    position: Vec
    velocity: Vec
    outward: Vec
    """Back along the beam."""


class Cue(Enum):
    LOCK_ON = auto()
    LOCK_OFF = auto()
    RADAR_DENIED = auto()
    RETARGET = auto()
    SAFETY_ON = auto()
    DRY_TRIGGER = auto()
    MAGAZINE_EMPTY = auto()
    RELOADED = auto()
    HOSTILE_LOCK = auto()
    HULL_LOW = auto()
    TURRET_RISE = auto()
    TURRET_STOW = auto()
    BAY_DOOR = auto()
    RAILGUN_CHARGE = auto()
    DOCKED = auto()
    UNDOCKED = auto()
    DEFEATED = auto()
    BEAM_DEPLOY = auto()
    BEAM_STOW = auto()
    BEAM_PULSE = auto()
    INTAKE_DOOR = auto()
    CANISTER_TAKEN = auto()
    CANISTER_EJECTED = auto()


@dataclass(slots=True)
class Notice:
    """Something changed aboard a ship."""

    cue: Cue
    ship: int
    part: int | None = None
    other: int = 0


@dataclass(slots=True)
class KeyRefused:
    """A pilot tapped a key whose order was refused."""

    ship: int
    hint: str
    words: str


@dataclass(slots=True)
class Left:
    """A ship left the world. It names the ship for the tick's other events."""

    ship: int
    id: str
    seat: int | None


@dataclass(slots=True)
class Played:
    """A scenario asked for a sound, which has no position."""

    sound: str
    route: str
    """`Interface` or `Hull`."""
    volume: float


Event = Fired | Struck | Detonated | PartLost | BrokeUp | Cut | Notice | KeyRefused | Left | Played
