"""Actions on ships: their state, their helm orders and their AI."""

from __future__ import annotations

from content.defs.node import Key, Node, NonNegative, ObjectId, Point, Positive, Wrapped
from content.defs.ships import Allegiance, Well


class ShipSwitch(Wrapped, frozen=True):
    """The fields of an action that turns something on or off for one ship."""

    id: ObjectId
    enabled: bool


class SetShipCapabilityStop(ShipSwitch, frozen=True):
    """Grants or withholds STOP."""


class SetShipCapabilityGoto(ShipSwitch, frozen=True):
    """Grants or withholds GOTO."""


class SetShipCapabilityOrbit(ShipSwitch, frozen=True):
    """Grants or withholds ORBIT."""


class SetShipCapabilityLock(ShipSwitch, frozen=True):
    """Grants or withholds radar locks."""


class SetShipCapabilityRcs(ShipSwitch, frozen=True):
    """Grants or withholds RCS."""


class SetShipCapabilityPointDefense(ShipSwitch, frozen=True):
    """Grants or withholds automatic point defence."""


class SetInfiniteAmmo(ShipSwitch, frozen=True):
    """Suspends all of a ship's magazines, or brings them back full."""


class SetAllegiance(Wrapped, frozen=True):
    """Moves a ship to another side."""

    id: ObjectId
    allegiance: Allegiance


class SetTeam(Wrapped, frozen=True):
    """Moves a ship to a team."""

    id: ObjectId
    team: Key


class ZeroShipMotion(Wrapped, frozen=True):
    """Stops a ship's motion and spin at once. It cancels no order and fires no event."""

    id: ObjectId


class RefillAmmo(Wrapped, frozen=True):
    """Fills magazines without drawing on the hold."""

    id: ObjectId
    section: str | None = None  # Only this weapon.


class SetFuel(Wrapped, frozen=True):
    """Sets a ship's `fuel`."""

    id: ObjectId
    fuel: NonNegative | None = None  # In m/s. Left out, it has no limit.


class HelmOrder(Wrapped, frozen=True):
    """The fields of every helm order. A ship holds one at a time, and the player's takes none."""

    order: Key  # What `ShipOrder` filters call it.
    ship: ObjectId  # An AI or unpiloted ship. A new order cancels its old one.


class MoveShipTo(HelmOrder, frozen=True):
    """Flies to a point, round any rock or planet that is in the way."""

    position: Point
    arrival_standoff: NonNegative | None = None  # Metres from hull to point. By default the ship's own.


class StopShip(HelmOrder, frozen=True):
    """Brings a ship to rest."""


class PatrolShip(HelmOrder, frozen=True):
    """Visits each waypoint, returns to the first, and completes."""

    waypoints: tuple[Point, ...]


class ForceAlign(HelmOrder, frozen=True):
    """Turns to face a point, completes once steady, and goes on facing it."""

    look_at: Point
    tolerance_degrees: NonNegative


class OrbitShip(HelmOrder, frozen=True):
    """Takes a ring around a well, completes once on it, and stays there."""

    well: Well


class ClearShipOrder(Wrapped, frozen=True):
    """Frees the helm. An AI ship goes back to its routine, and an unpiloted one coasts."""

    ship: ObjectId


class ForceRailgunFire(Wrapped, frozen=True):
    """Fires an unpiloted ship's railgun once, as soon as it is loaded and charged."""

    ship: ObjectId
    section: str


class ForceTorpedoFire(Wrapped, frozen=True):
    """Launches one torpedo from an unpiloted ship's bay."""

    ship: ObjectId
    section: str
    target: ObjectId  # A ship. If it is gone, nothing is launched.


class Leash(Node, frozen=True):
    """The sphere outside which an AI ship breaks off a fight."""

    center: Point
    radius: Positive  # In metres.


class SetAILeash(Wrapped, frozen=True):
    """Tethers an AI ship."""

    ship: ObjectId
    leash: Leash | None = None  # Left out, the tether is removed.


class SetAIEngageRange(Wrapped, frozen=True):
    """Sets how near a hostile must come to start a fight. The present target is kept."""

    ship: ObjectId
    range: Positive | None = None  # In metres. Left out, 4000.


class SetAIPointDefenseRange(Wrapped, frozen=True):
    """Sets how near a torpedo must come to be fired on."""

    ship: ObjectId
    range: Positive | None = None  # In metres. Left out, 1500.


ShipAction = (
    SetShipCapabilityStop
    | SetShipCapabilityGoto
    | SetShipCapabilityOrbit
    | SetShipCapabilityLock
    | SetShipCapabilityRcs
    | SetShipCapabilityPointDefense
    | SetAllegiance
    | SetTeam
    | ZeroShipMotion
    | SetInfiniteAmmo
    | RefillAmmo
    | SetFuel
    | MoveShipTo
    | StopShip
    | PatrolShip
    | ForceAlign
    | OrbitShip
    | ClearShipOrder
    | ForceRailgunFire
    | ForceTorpedoFire
    | SetAILeash
    | SetAIEngageRange
    | SetAIPointDefenseRange
)
