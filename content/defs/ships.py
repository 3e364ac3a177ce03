"""Ship designs, the patches that vary them, and who flies a ship."""

from __future__ import annotations

from enum import StrEnum

from msgspec import UNSET, UnsetType, field
from msgspec.structs import force_setattr

from content.defs.node import (
    UNTURNED,
    ZERO,
    Cells,
    Fielded,
    Identifier,
    ItemId,
    Key,
    Node,
    NonNegative,
    ObjectId,
    Opt,
    Point,
    Positional,
    Positive,
    Q,
    Ref,
    SeatNumber,
    Speed,
    Spin,
    Velocity,
    Wrapped,
)
from content.defs.sections import (
    Ammunition,
    BlastRadius,
    BulletKind,
    Lifetime,
    Rate,
    Reach,
    Reload,
    SectionBase,
    SectionKind,
)


class HullPatch(Wrapped, frozen=True, tag="Hull"):
    """Changes nothing: a hull has no figures but its health."""


class ThrusterPatch(Wrapped, frozen=True, tag="Thruster"):
    """Overrides a drive's figures."""

    magnitude: Positive | None = None


class ControllerPatch(Wrapped, frozen=True, tag="Controller"):
    """Overrides a flight computer's figures."""

    steering_lag: Positive | None = None
    max_torque: Positive | None = None


class MuzzlePatch(Node, frozen=True):
    """Overrides one barrel's figures."""

    fire_rate: Rate | None = None


class TurretPatch(Wrapped, frozen=True, tag="Turret"):
    """Overrides a turret's figures."""

    muzzle_speed: Speed | None = None
    projectile_lifetime: Lifetime | None = None
    bullet_damage: NonNegative | None = None
    bullet_kind: BulletKind | None = None
    ammunition: Ammunition | None = None
    reload: Reload | None = None
    muzzles: dict[str, MuzzlePatch] = field(default_factory=dict)  # By muzzle id.


class TorpedoPatch(Wrapped, frozen=True, tag="Torpedo"):
    """Overrides a torpedo bay's figures."""

    fire_rate: Rate | None = None
    spawner_speed: Speed | None = None
    projectile_lifetime: Lifetime | None = None
    arm_time: NonNegative | None = None
    arm_distance: NonNegative | None = None
    nav_constant: NonNegative | None = None
    blast_radius: BlastRadius | None = None
    blast_damage: NonNegative | None = None
    ammunition: Ammunition | None = None
    reload: Reload | None = None


class RailgunPatch(Wrapped, frozen=True, tag="Railgun"):
    """Overrides a railgun's figures."""

    charge_seconds: NonNegative | None = None
    slug_speed: Speed | None = None
    slug_damage: NonNegative | None = None
    slug_power: NonNegative | None = None
    slug_lifetime: Lifetime | None = None
    recoil_impulse: NonNegative | None = None
    ammunition: Ammunition | None = None
    reload: Reload | None = None
    rake_radius: Reach | UnsetType | None = UNSET  # `Some(Some(5.0))` sets it and `Some(None)` removes it.


KindPatch = HullPatch | ThrusterPatch | ControllerPatch | TurretPatch | TorpedoPatch | RailgunPatch


class Patch(Node, frozen=True):
    """Changes to a section. Whatever is left out stays as it was."""

    health: Positive | None = None
    kind: KindPatch | None = None  # Must be of the section's own kind.


class SectionPatch(Node, frozen=True):
    """Changes to one section of a catalog ship, for one spawn."""

    position: Cells | None = None
    rotation: Q | None = None
    config: Patch = Patch()


class SectionPrototype(Fielded, frozen=True, tag="Prototype"):
    """A section from the catalog."""

    id: str  # The prototype's `base.id`.
    patch: Patch = Patch()


class InlineSection(Wrapped, frozen=True, tag="Inline"):
    """A section defined on the spot."""

    base: SectionBase
    kind: SectionKind


SectionSource = SectionPrototype | InlineSection


class PlacedSection(Node, frozen=True):
    """One section of a design."""

    IMPLIED = (UNTURNED,)

    id: Key  # Unique within the ship.
    position: Cells  # Of its centre, in cells. May be fractional.
    rotation: Q  # Turns its collider, link points and working direction.
    source: SectionSource


class Integrity(Node, frozen=True):
    """When a ship comes apart."""

    collapse_threshold: Opt[float] = 0.05  # It breaks up below this share of its built health, from 0 to 1.

    def __post_init__(self) -> None:
        force_setattr(self, "collapse_threshold", min(max(self.collapse_threshold, 0.0), 1.0))


STOCK_STYLES = ("industrial", "armoured", "civilian", "salvage", "station")


class Presentation(Node, frozen=True):
    """A ship's skin and its cockpit sounds."""

    IGNORED = ("torpedo_closing_sound", "kill_confirm_sound")

    skin: bool = False  # Plates each exposed face of a hull or controller, which adds armour and mass.
    style: str | None = None  # The skin's look: `industrial`, `armoured`, `civilian`, `salvage` or `station`.
    warn_hull_fraction: float = 0.3  # The alarm sounds below this share of health.
    collapse_sound: Ref | None = None
    lock_on_sound: Ref | None = None
    lock_off_sound: Ref | None = None
    radar_deny_sound: Ref | None = None
    radar_retarget_sound: Ref | None = None
    safety_on_sound: Ref | None = None
    warn_lock_sound: Ref | None = None
    ammo_dry_sound: Ref | None = None
    warn_hull_sound: Ref | None = None
    rcs_loop_sound: Ref | None = None


class Design(Wrapped, frozen=True, tag="Inline"):
    """A ship's structure. Its sections must be joined into one piece by their link points."""

    sections: tuple[PlacedSection, ...] = ()
    integrity: Integrity = Integrity()
    presentation: Presentation = Presentation()


class DesignPrototype(Fielded, frozen=True, tag="Prototype"):
    """A ship from the catalog."""

    id: str  # The `Ship`'s id.
    section_patches: dict[str, SectionPatch] = field(default_factory=dict)  # By section id.


DesignSource = DesignPrototype | Design


class Ship(Wrapped, frozen=True):
    """A catalog ship, which scenarios name by its id."""

    id: Key
    design: Design
    name: str = ""  # Shown in lists.


class Keyboard(Positional, frozen=True):
    """A key, such as `KeyA`, `Digit1` or `Space`."""

    name: Identifier


class Mouse(Positional, frozen=True):
    """A mouse button, such as `Left`."""

    name: Identifier


class Gamepad(Positional, frozen=True):
    """A gamepad button, such as `RightTrigger2`."""

    name: Identifier


Button = Keyboard | Mouse | Gamepad


class Authored(Positional, frozen=True):
    """The well of this planet, anchor or rock. The plain string means the same."""

    id: ObjectId


class NearestToShip(Positional, frozen=True):
    """Of the wells with a stable ring, the one that pulls the ship now, or else the nearest."""


Well = Authored | NearestToShip


class OrderInterruption(StrEnum):
    """What makes an AI ship set a helm order aside, for as long as it lasts."""

    NEVER = "Never"
    ON_HOSTILE_CONTACT = "OnHostileContact"
    ON_DAMAGE = "OnDamage"


class Unpiloted(Positional, frozen=True, tag="None"):
    """Nobody. The ship coasts, and obeys helm orders and forced fire."""


class Player(Wrapped, frozen=True):
    """A person or an agent. The ships of one seat are its fleet, and it starts by flying the first."""

    STRICT = True

    input_mapping: dict[str, tuple[Button, ...]] = field(default_factory=dict)  # Buttons by section id.
    seat: SeatNumber = 0  # Who commands it. Seats are numbered from 0, with no gap.


DEFAULT_ENGAGE_RANGE_M = 4000.0
DEFAULT_PD_RANGE_M = 1500.0


class AI(Wrapped, frozen=True):
    """The computer. Distances are in metres."""

    patrol: tuple[Point, ...] = ()  # A loop of waypoints. With none it holds station.
    patrol_stops: tuple[NonNegative, ...] = ()  # Seconds to wait at each waypoint: none, or one for each.
    orbit: Well | None = None  # Idles in orbit, in place of patrolling.
    sensor_range: Opt[NonNegative] = 20_000.0  # How far it can see. Zero is blind.
    engage_range: Opt[Positive] = DEFAULT_ENGAGE_RANGE_M  # A hostile this near starts a fight.
    engage_delay: NonNegative | None = None  # Passive seconds after it spawns. A hit cuts them to 3.
    leash: Positive | None = None  # Breaks off this far from the middle of its patrol, or its spawn point.
    standoff_clearance: Opt[NonNegative] = 1000.0  # The gap between hulls that it keeps in a fight.
    pd_range: Opt[NonNegative] = DEFAULT_PD_RANGE_M  # Fires on torpedoes this near.
    arrival_standoff: Opt[NonNegative] = 500.0  # The gap between hull and goal at which a leg ends.
    waypoint_slack: Opt[NonNegative] = 250.0  # A waypoint counts as reached this much farther out.
    avoid_margin: Opt[NonNegative] = 200.0  # The gap it keeps from bodies on patrol.
    non_combatant: bool = False  # Never targets or fires, like any unarmed ship.
    order_interruption: Opt[OrderInterruption] = OrderInterruption.NEVER


Pilot = Unpiloted | Player | AI


class Allegiance(StrEnum):
    """A side. `Player` and `Enemy` are two teams; an armed `Neutral` answers whoever hits it."""

    PLAYER = "Player"
    ENEMY = "Enemy"
    NEUTRAL = "Neutral"


class Capabilities(Node, frozen=True):
    """What a ship is allowed to do. Damage does not change it."""

    stop_enabled: bool = True
    goto_enabled: bool = True
    orbit_enabled: bool = True
    lock_enabled: bool = True
    rcs_enabled: bool = True
    point_defense_enabled: bool = True
    dock_enabled: bool = True


class Spaceship(Wrapped, frozen=True):
    """A ship."""

    design: DesignSource
    controller: Pilot
    allegiance: Allegiance | None = None  # By default `Player` for the player, `Enemy` for AI, else no side.
    initial_velocity: Velocity = ZERO  # In m/s.
    capabilities: Capabilities = Capabilities()
    inventory: dict[ItemId, int] = field(default_factory=dict)  # The hold: 100 kg for each `Hull` section.
    lootable: bool = False  # A docked ship may take from it without neutralizing it.
    credits: int = 0  # What it trades with.
    team: Key | None = None  # In place of `allegiance`. It is at war with every ship of another team.
    lock_signature: Positive | None = None  # Sensed and locked from 30 times this. By default, by its build.
    initial_spin: Spin = ZERO  # In degrees a second about the world's axes. A controller stops it.
    fuel: NonNegative | None = None  # The m/s that its thrusters and RCS can give in all. Left out, no limit.

    @property
    def side(self) -> str | None:
        """Its team, or else its allegiance with the default applied."""
        if self.team is not None:
            return self.team
        if self.allegiance is not None or isinstance(self.controller, Unpiloted):
            return self.allegiance
        return Allegiance.PLAYER if isinstance(self.controller, Player) else Allegiance.ENEMY
