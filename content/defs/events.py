"""Events, and the filters that choose among them."""

from __future__ import annotations

from enum import StrEnum
from typing import Annotated

from content.defs.expressions import Expr
from content.defs.node import Key, Mark, ObjectId, Positional, SeatNumber, Wrapped


class Event(StrEnum):
    """Something that happens. "Other" is the second party, matched by `other_id` and `other_type_name`."""

    START = "OnStart"  # Once, when the scenario has loaded.
    UPDATE = "OnUpdate"  # On every tick that is not paused.
    TIMER_END = "OnTimerEnd"  # A timer ran out. Match it with `Timer`.
    CINEMATIC_FINISHED = "OnCinematicFinished"  # A scene ended, for any reason. Match it with `Cinematic`.
    CINEMATIC_SKIPPED = "OnCinematicSkipped"  # The player skipped a scene. `OnCinematicFinished` follows.
    DEFEATED = "OnDefeated"  # Ship `id` was neutralized or destroyed. Once a ship, and before either event.
    NEUTRALIZED = "OnNeutralized"  # Ship `id` lost all its weapons or controllers; if unarmed, its drives.
    DESTROYED = "OnDestroyed"  # Ship `id` broke up, or nothing is left of asteroid `id`.
    ENTER = "OnEnter"  # Other touched area `id`.
    EXIT = "OnExit"  # Other left area `id`. Dying or despawning inside it does not count.
    GOTO_COMPLETE = "OnGotoComplete"  # The GOTO of the player (other) came to rest at `id`.
    STOP_COMPLETE = "OnStopComplete"  # The STOP of the player (`id`) came to rest.
    ORBIT_START = "OnOrbitStart"  # Other engaged ORBIT around well `id`.
    ORBIT_STABLE = "OnOrbitStable"  # Other settled on its ring around `id`, or regained it.
    ORBIT_UNSTABLE = "OnOrbitUnstable"  # Other, still in ORBIT, fell off its ring around `id`.
    ORBIT_LAP = "OnOrbitLap"  # Other went once more around `id`.
    ORBIT_END = "OnOrbitEnd"  # Other, still alive, stopped orbiting `id`.
    TRAVEL_LOCK_START = "OnTravelLockStart"  # The player (other) took a travel lock on `id`.
    TRAVEL_LOCK_END = "OnTravelLockEnd"  # The player (other) lost the travel lock on `id`.
    COMBAT_LOCK_START = "OnCombatLockStart"  # The player (other) took a combat lock on `id`.
    COMBAT_LOCK_END = "OnCombatLockEnd"  # The player (other) lost the combat lock on `id`.
    DOCKED = "OnDocked"  # Other, which asked to dock, clamped on to `id`.
    UNDOCKED = "OnUndocked"  # That dock ended, for any reason.
    SHIP_ORDER_COMPLETE = "OnShipOrderComplete"  # A helm order met its goal. Match it with `ShipOrder`.
    SHIP_ORDER_INTERRUPTED = "OnShipOrderInterrupted"  # An AI ship set its order aside to fight.
    SHIP_ORDER_RESUMED = "OnShipOrderResumed"  # It took the order up again.
    SHIP_ORDER_CANCELED = "OnShipOrderCanceled"  # An unfinished order was cleared or replaced.
    SHIP_ORDER_FAILED = "OnShipOrderFailed"  # The ship can no longer fly the order, or its well is unusable.
    RESUME = "OnResume"  # The player loaded a saved game. All is as it was saved.
    MINED = "OnMined"  # A pulse of other's beam cut ore from rock `id`.
    PICKED_UP = "OnPickedUp"  # An intake of ship `id` took a stack aboard.
    JETTISONED = "OnJettisoned"  # A stack left ship `id` in a canister.
    TRADED = "OnTraded"  # Other bought from `id` or sold to it. Two `OnCreditsChanged` follow.
    CREDITS_CHANGED = "OnCreditsChanged"  # The purse of `id` changed.
    STORED = "OnStored"  # Other put items in its locker at station `id`.
    WITHDRAWN = "OnWithdrawn"  # Other took items out of its locker at station `id`.
    REPAIRED = "OnRepaired"  # Ship `id` spent hull plates on a section.
    REBUILT = "OnRebuilt"  # A station restored a lost section of ship `id`.
    SWAPPED = "OnSwapped"  # A station replaced a section of ship `id`.
    ADDED = "OnAdded"  # A station added a section to ship `id`.
    STRIPPED = "OnStripped"  # Ship `id` took a section off a wreck, or had one of its own removed.
    SHIP_BOUGHT = "OnShipBought"  # The pilot of ship `id` bought a hull.
    ESCORT_HIRED = "OnEscortHired"  # Never: hired escorts are not played.
    STATION_BOUGHT = "OnStationBought"  # The pilot of ship `id` bought a station.
    JOB_ACCEPTED = "OnJobAccepted"  # The player took job `id`.
    JOB_DONE = "OnJobDone"  # The work of job `id` is finished. Never for a Procure job.
    JOB_HANDED_IN = "OnJobHandedIn"  # Job `id` was paid.
    JOB_DROPPED = "OnJobDropped"  # Job `id` ended unpaid.
    STANCE_CHANGED = "OnStanceChanged"  # A civilization's stance changed.
    SECTOR_ENTERED = "OnSectorEntered"  # The player crossed into another sector.
    ACTION_REFUSED = "OnActionRefused"  # An action on the purse, hold, jobs or stance of `id` could not run.


class OrderKind(StrEnum):
    """The kinds of helm order."""

    MOVE = "Move"
    ALIGN = "Align"
    STOP = "Stop"
    PATROL = "Patrol"
    ORBIT = "Orbit"


class EntityFilter(Wrapped, frozen=True, tag="Entity"):
    """Passes when each given field equals the event's. An event about no object never passes."""

    id: ObjectId | None = None  # A scatter's `id_prefix` stands for any of its copies.
    type_name: str | None = None  # Such as `spaceship`, `living_station`, `derelict_station` or `asteroid`.
    other_id: ObjectId | None = None
    other_type_name: str | None = None
    seat: SeatNumber | None = None  # `id` is a ship of this seat.
    other_seat: SeatNumber | None = None
    id_prefix: Key | None = None  # `id` starts with this, as do all the ships of a wave.
    other_id_prefix: Key | None = None


class TimerFilter(Wrapped, frozen=True, tag="Timer"):
    """Passes for the end of this timer."""

    key: Key


class CinematicFilter(Wrapped, frozen=True, tag="Cinematic"):
    """Passes for the end or the skipping of this scene."""

    key: Key


class ShipOrderFilter(Wrapped, frozen=True, tag="ShipOrder"):
    """Passes for an order event that matches each given field."""

    order: Key | None = None
    ship: ObjectId | None = None
    kind: OrderKind | None = None


class ExpressionFilter(Positional, frozen=True, tag="Expression"):
    """Passes when the condition is true. One that cannot be evaluated is false."""

    condition: Annotated[Expr, Mark.CONDITION]


class Not(Positional, frozen=True):
    """Passes when the filter does not."""

    filter: Filter


class And(Positional, frozen=True):
    """Passes when both do."""

    left: Filter
    right: Filter


class Or(Positional, frozen=True):
    """Passes when either does."""

    left: Filter
    right: Filter


Logic = Not | And | Or


class Conditional(Positional, frozen=True):
    """Combines other filters."""

    logic: Logic


Filter = EntityFilter | TimerFilter | CinematicFilter | ShipOrderFilter | ExpressionFilter | Conditional
