"""Actions on the world, the mission and chains, and the union of all actions."""

from __future__ import annotations

from enum import StrEnum
from typing import Annotated

from msgspec import field

from content.defs.economy_actions import EconomyAction
from content.defs.events import Event, Filter
from content.defs.expressions import Expr
from content.defs.node import (
    NAMED_BY_ID,
    UNTURNED,
    Bindable,
    Bounds,
    Color,
    Key,
    Node,
    NonNegative,
    ObjectId,
    Point,
    Positive,
    Q,
    Ref,
    SeatNumber,
    Seed,
    Srgba,
    Wrapped,
)
from content.defs.objects import AsteroidRadius, ObjectBase, ObjectKind, ObjectTemplate, Region
from content.defs.ship_actions import ShipAction
from content.defs.view_actions import ViewAction

MOST_SCATTERED = 4096
HINT_VERBS = ("STOP", "GOTO", "ORBIT", "CANCEL", "RADAR", "COMPONENT", "RCS", "DOCK", "HELM")


class SpawnScenarioObject(Wrapped, frozen=True):
    """Places an object in the world."""

    base: ObjectBase
    kind: ObjectKind
    offset: tuple[Expr, Expr, Expr] | None = None  # Metres added to its position: `(0, 0, "-range_m")`.
    within: Region | None = None  # A point of this, drawn from the run's seed, is added as well.
    side: SeatNumber | None = None  # Then turns it to this seat's side of the world's Y axis.

    @property
    def is_fixed(self) -> bool:
        """Whether it appears just where `base` says."""
        return self.offset is None and self.within is None and self.side is None


class DespawnScenarioObject(Wrapped, frozen=True):
    """Removes an object or area, and its marker. No event fires."""

    id: ObjectId


class CreateScenarioArea(Wrapped, frozen=True):
    """Makes an invisible sphere that fires `OnEnter` and `OnExit`."""

    IMPLIED = (NAMED_BY_ID, UNTURNED)

    id: Key
    name: str
    position: Point
    rotation: Q
    radius: Positive  # In metres.


class ScatterObjects(Wrapped, frozen=True):
    """Places copies of an object at random. A copy that finds no room in 64 tries is left out."""

    id_prefix: Key  # Copies are called this followed by 0, 1, 2 and so on.
    count: Annotated[int, Bounds(0, MOST_SCATTERED)]
    seed: Seed  # One seed gives one layout.
    region: Region
    template: ObjectTemplate
    asteroid_radius: tuple[AsteroidRadius, AsteroidRadius] | None = None  # The range of nominal radii.
    asteroid_kinds: tuple[tuple[str, float], ...] = ()  # Kinds and their weights. Asteroids need it.
    min_separation: NonNegative | None = None  # Least metres between scattered centres.
    varied: bool = False  # The run's seed picks the layout too.
    mirrored: bool = False  # Shares `count` among the seats' sides, all alike. A remainder is left out.


class Objective(Wrapped, frozen=True):
    """Posts an objective, or changes the text of one that is posted."""

    id: Key
    message: str
    seat: SeatNumber | None = None  # For this seat alone. By default, for all.
    target: ObjectId | None = None  # The body that it is about.
    figures: dict[str, Expr] = field(default_factory=dict)  # What it asks, for programs: `{"within_m": 300}`.
    progress: dict[str, Expr] = field(default_factory=dict)  # Where it stands: `{"kills": "downed"}`.


class ObjectiveComplete(Wrapped, frozen=True):
    """Completes an objective and takes it down."""

    id: Key
    seat: SeatNumber | None = None  # For this seat alone. By default, for all.


class ObjectiveChipHold(Wrapped, frozen=True):
    """Changes nothing: a posted objective stays on the HUD until it is completed."""

    id: Key  # An objective's.


class ObjectiveMarkerAttach(Wrapped, frozen=True):
    """Marks an object on the HUD with a label and its distance."""

    BINDS = "target_id"

    target_id: Bindable
    label: str
    seat: SeatNumber | None = None  # For this seat alone. By default, for all.


class ObjectiveMarkerDetach(Wrapped, frozen=True):
    """Removes an object's marker."""

    BINDS = "target_id"

    target_id: Bindable
    seat: SeatNumber | None = None  # For this seat alone. By default, for all.


class NarrativeCue(Wrapped, frozen=True):
    """Shows a radio line, which agents read too. Three show at a time."""

    speaker: str
    text: str
    dwell: float | None = None  # Seconds on screen, held within 3 to 30. By default 8.
    icon: Ref | None = None
    accent: Color = Srgba(0.35, 0.65, 1.0, 1.0)
    seat: SeatNumber | None = None  # For this seat alone. By default, for all.
    figures: dict[str, Expr] = field(default_factory=dict)  # For programs. `{name}` in `text` shows one.


class ReadoutFormat(StrEnum):
    """`Number` has one decimal, and `Time` reads `mm:ss.s`."""

    NUMBER = "Number"
    INTEGER = "Integer"
    TIME = "Time"


class HudReadout(Wrapped, frozen=True):
    """Keeps a variable's value on the HUD."""

    slot: Key  # Using a slot again replaces what it shows.
    variable: Key
    format: ReadoutFormat = ReadoutFormat.NUMBER
    label: str | None = None
    visible: bool = True  # `false` clears the slot.


class HintEmphasisSet(Wrapped, frozen=True):
    """Highlights a key hint. It grants nothing."""

    verb: str  # `STOP`, `GOTO`, `ORBIT`, `CANCEL`, `RADAR`, `COMPONENT`, `RCS`, `DOCK` or `HELM`.


class HintEmphasisClear(Wrapped, frozen=True):
    """Ends a key hint's highlight."""

    verb: str


class OutcomeKind(StrEnum):
    """How a scenario ends."""

    VICTORY = "Victory"
    DEFEAT = "Defeat"


class Outcome(Wrapped, frozen=True):
    """Ends the scenario and freezes the world. Of two in one tick, the later stands."""

    outcome: OutcomeKind
    message: str | None = None
    auto_advance_secs: float | None = None  # Takes a lingering `NextScenario` after this long, 300 at most.
    seat: SeatNumber | None = None  # Ends this seat's play alone. The world freezes once all have ended.


class NextScenario(Wrapped, frozen=True):
    """Switches scenario, keeping nothing of this one. The latest request wins."""

    scenario_id: Key
    linger: bool  # Waits for the player to confirm.
    delay: float | None = None  # Seconds before a switch that does not linger, 300 at most.


class BackdropDone(Wrapped, frozen=True):
    """Tells the menu to show its next backdrop."""


class VariableSet(Wrapped, frozen=True):
    """Evaluates an expression now and stores the result."""

    key: Key
    expression: Expr


class VariableDraw(Wrapped, frozen=True):
    """Stores a number drawn evenly from a range. The run's seed settles it."""

    key: Key
    low: Expr
    high: Expr
    whole: bool = False  # Draws among the whole numbers, both ends included.


class TimerStart(Wrapped, frozen=True):
    """Starts a timer, or starts it again."""

    key: Key
    seconds: Expr  # Must come to more than zero.


class TimerCancel(Wrapped, frozen=True):
    """Stops a timer, if it is running."""

    key: Key


class DebugMessage(Wrapped, frozen=True):
    """Writes a line to the log."""

    message: str


class Gate(Node, frozen=True):
    """The event that a step waits for. Only events after the step became current count."""

    name: Event
    filters: tuple[Filter, ...] = ()


class Step(Node, frozen=True):
    """One link of a chain. Its times count from when it becomes current."""

    after: NonNegative | None = None  # Seconds to wait.
    until: Gate | None = None  # An event to wait for as well. Needs a `deadline`.
    deadline: NonNegative | None = None  # Seconds after which a gate still shut ends the whole chain.
    actions: tuple[Action, ...] = ()


class Sequence(Wrapped, frozen=True):
    """Runs steps in order, from the next tick on."""

    key: Key  # Only one chain runs under a key at a time.
    steps: tuple[Step, ...]


class Cinematic(Wrapped, frozen=True):
    """A sequence that reports its end. It takes neither the camera nor the controls by itself."""

    key: Key
    skippable: bool  # The player may drop the remaining steps, from 0.75 s in.
    steps: tuple[Step, ...]


class CancelCinematic(Wrapped, frozen=True):
    """Ends a scene, if it is running, with `OnCinematicFinished` alone."""

    key: Key


class Corner(StrEnum):
    """A corner of the screen."""

    TOP_LEFT = "TopLeft"
    TOP_RIGHT = "TopRight"
    BOTTOM_LEFT = "BottomLeft"
    BOTTOM_RIGHT = "BottomRight"


class CinematicTitle(Wrapped, frozen=True):
    """Shows a title card, in place of any other."""

    corner: Corner
    location: str
    date: str
    note: str
    seconds: Positive


WorldAction = SpawnScenarioObject | DespawnScenarioObject | CreateScenarioArea | ScatterObjects
MissionAction = (
    Objective
    | ObjectiveComplete
    | ObjectiveChipHold
    | ObjectiveMarkerAttach
    | ObjectiveMarkerDetach
    | NarrativeCue
    | HudReadout
    | HintEmphasisSet
    | HintEmphasisClear
    | Outcome
    | NextScenario
    | BackdropDone
    | VariableSet
    | VariableDraw
    | TimerStart
    | TimerCancel
    | DebugMessage
)
ChainAction = Sequence | Cinematic | CancelCinematic | CinematicTitle
Action = WorldAction | MissionAction | ChainAction | ShipAction | EconomyAction | ViewAction
