"""What a pilot wants, and the state of the helm, drives and autopilot that carry it out."""

from dataclasses import dataclass, field
from enum import StrEnum

from components.registry import component
from components.vec import IDENTITY, ZERO, Quat, Vec

RCS_BUDGET_MPS = 300.0
AVOID_M = 200.0
"""The gap that a Goto keeps from what it goes round, unless its AI pilot has another."""


@component("intent")
class Intent:
    """The controls of one ship in this tick. A seat's keys, its orders and the AI fill it alike."""

    drive: bool = False
    stance: bool = False
    radar: bool = False
    free_look: bool = False
    rcs: bool = False
    roll_left: bool = False
    roll_right: bool = False
    held: list[int] = field(default_factory=list)
    """The sections whose button is down, by part."""
    # The rest last for one tick.
    pressed: list[int] = field(default_factory=list)
    taps: list[str] = field(default_factory=list)
    """By wire."""
    aim_px: tuple[float, float] = (0.0, 0.0)
    rcs_px: tuple[float, float] = (0.0, 0.0)
    rcs_notches: float = 0.0


@component("helm")
class Helm:
    aim: Quat = IDENTITY
    """The attitude that is wanted."""
    command: Quat = IDENTITY
    """Approaches the aim at the turn rate; the hull trails it."""
    look: Quat | None = None
    """Where the pilot looks, while that is apart from the aim."""
    group: int = 0
    throttle: float = 0.0
    """The throttle of the engine group `group`."""
    rcs: Vec = ZERO
    """The jets' command in the hull's frame, at most 1 long."""
    rcs_push: Vec = ZERO
    """The share of that command which the budget allowed."""
    rcs_budget_mps: float = RCS_BUDGET_MPS
    rcs_idle_s: float = 0.0
    rcs_spent: bool = False
    """The budget ran out and is not yet back to half."""
    fuel_mps: float | None = None
    """The change of velocity that the thrusters and jets can still give. None has no limit."""


@dataclass(slots=True)
class Thruster:
    part: int
    push: Vec
    """The acceleration it gives at full throttle, in the hull's frame."""
    twist: Vec
    """The angular acceleration that it gives at full throttle."""
    level: float = 0.0
    """How far it has spooled up."""


@dataclass(slots=True)
class EngineGroup:
    """Thrusters that push the same way."""

    direction: Vec
    acceleration: float
    shares: list[float]
    """Each of the ship's thrusters' throttle when the group is at full, trimmed for balance."""


@component("handling")
class Handling:
    """What the live sections can do for the body they move. Remade whenever either changes."""

    thrusters: list[Thruster] = field(default_factory=list)
    groups: list[EngineGroup] = field(default_factory=list)
    """The first is the main drive, even when it has no thruster."""
    burning: bool = False
    steerable: bool = False
    at_helm: bool = True
    """False while a docked partner flies the pair."""
    torque_limit: float = 0.0
    """The angular acceleration that the controllers can give, in rad/s²."""
    structural_limit: float = 0.0
    turn_rate: float = 0.0
    lag_s: float = 0.0

    @property
    def angular_limit(self) -> float:
        return self.structural_limit if self.structural_limit < self.torque_limit else self.torque_limit


class Manoeuvre(StrEnum):
    STOP = "Stop"
    GOTO = "Goto"
    ORBIT = "Orbit"
    GOTO_POSITION = "GotoPos"
    MATCH_VELOCITY = "MatchVelocity"
    MATCH_TARGET = "MatchTarget"
    APPROACH = "Approach"


class Phase(StrEnum):
    ALIGN = "Align"
    BURN = "Burn"
    HOLD = "Hold"


class BreakOff(StrEnum):
    """Why the autopilot refused a course or gave it up."""

    IN_THE_WAY = "InTheWay"
    TOO_LOW = "TooLow"
    TOO_WEAK = "TooWeak"
    TOO_LATE = "TooLate"
    RCS_EMPTY = "RcsEmpty"
    NO_RCS = "NoRcs"
    TURNED_AWAY = "TurnedAway"
    OUT_OF_REACH = "OutOfReach"

    @property
    def words(self) -> str:
        return BREAK_OFF_WORDS[self]


BREAK_OFF_WORDS = {
    BreakOff.IN_THE_WAY: "there is no way round what is in the way",
    BreakOff.TOO_LOW: "the course keeps leading into the ground",
    BreakOff.TOO_WEAK: "the engines are too weak for this gravity",
    BreakOff.TOO_LATE: "the ship cannot pull clear of the ground",
    BreakOff.RCS_EMPTY: "the RCS budget is spent",
    BreakOff.NO_RCS: "rcs is withheld",
    BreakOff.TURNED_AWAY: "no port will take the ship",
    BreakOff.OUT_OF_REACH: "the port cannot be reached",
}


@dataclass(slots=True)
class Course:
    """An engaged autopilot action."""

    action: Manoeuvre
    target: int = 0
    """What it flies to, circles or matches, or what a MatchVelocity keeps its nose on."""
    vector: Vec = ZERO
    """A GotoPos's point, a MatchVelocity's velocity or an Orbit's normal."""
    radius_m: float = 0.0
    """A Goto's clearance or an Orbit's ring."""
    lead: Vec = ZERO
    """The acceleration that a MatchVelocity expects to need."""
    phase: Phase = Phase.ALIGN
    lit: bool = False
    braking: bool = False
    """A Goto has turned to brake."""
    trimming: bool = False
    """A small error is being worked off."""
    lap_rad: float | None = None
    """The angle gone round since the ring was reached."""
    off_ring_s: float = 0.0
    look_in_ticks: int = 0
    """The ticks until the course is next checked against the ground."""
    escape: Vec | None = None
    """The way to burn, while a swerve away from `ground` overrules the course."""
    ground: int = 0
    swerves: int = 0
    swerved_tick: int = 0
    """When the last swerve that was counted began."""
    least_left: float | None = None
    """The distance or speed that was left to work off when the course last made progress."""
    stalled_s: float = 0.0
    lost: BreakOff | None = None
    """Why the course will be broken off as soon as the ship can safely coast."""
    proven_mps2: float | None = None
    """The engines with which a Stop has been rehearsed, and found to end above the ground."""
    plan_in_ticks: int = 0
    """The ticks until a Goto's way is next planned."""
    corner: Vec | None = None
    """Where it makes for first, to go round something."""
    corners: int = 0
    shift: Vec = ZERO
    """How far its goal has been moved to bring it out of a body."""
    hazards: list[int] = field(default_factory=list)
    """The obstacles near its drift. Some may have left the world since."""
    beside: int = 0
    """An obstacle that is too near for the hull to turn."""
    berthing_s: float = 0.0
    """For how long an Approach has been on its last stretch, on RCS."""


@component("autopilot")
class Autopilot:
    course: Course | None = None
    completed: Manoeuvre | None = None
    """The last action that finished."""
    arrived: bool = False
    """Whether the last course ended by finishing, rather than by being cancelled or failing."""
    standoff_m: float = 500.0
    broke_off: BreakOff | None = None
    """Why the last course was refused or given up, if it was."""
    broke_off_tick: int = 0
