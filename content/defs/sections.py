"""Sections, the parts that ships are built from."""

from __future__ import annotations

import math
from enum import StrEnum
from typing import Annotated

from content.defs.node import (
    IDENTITY,
    ONES,
    SMALLEST,
    V3,
    ZERO,
    Bounds,
    Cells,
    Color,
    Count,
    Fielded,
    Fraction,
    ItemId,
    Key,
    LinearRgba,
    Node,
    NonNegative,
    Opt,
    Positional,
    Positive,
    Q,
    Ref,
    Speed,
    Srgba,
    Wrapped,
)

_SIZES = Bounds(0.01, 32.0)
Size = Annotated[float, _SIZES]
Rate = Annotated[float, Bounds(SMALLEST, 1000.0)]
Lifetime = Annotated[float, Bounds(SMALLEST, 3600.0)]
BlastRadius = Annotated[float, Bounds(SMALLEST, 10_000.0)]
Reach = Annotated[float, Bounds(0.0, 10_000.0)]


class Cuboid(Fielded, frozen=True):
    """A box."""

    size: Annotated[V3, _SIZES]  # Full edge lengths, in cells.

    @property
    def box(self) -> V3:
        return self.size

    @property
    def volume(self) -> float:
        return self.size[0] * self.size[1] * self.size[2]


class Sphere(Fielded, frozen=True):
    """A ball."""

    radius: Size  # In cells.

    @property
    def box(self) -> V3:
        return (2.0 * self.radius, 2.0 * self.radius, 2.0 * self.radius)

    @property
    def volume(self) -> float:
        return 4.0 / 3.0 * math.pi * self.radius * self.radius * self.radius


class Capsule(Fielded, frozen=True):
    """A cylinder along Y with rounded ends."""

    radius: Size  # In cells.
    length: Size  # Of the straight part, in cells.

    @property
    def box(self) -> V3:
        return (2.0 * self.radius, self.length + 2.0 * self.radius, 2.0 * self.radius)

    @property
    def volume(self) -> float:
        return math.pi * self.radius * self.radius * (self.length + 4.0 / 3.0 * self.radius)


class Cylinder(Fielded, frozen=True):
    """A cylinder along Y."""

    radius: Size  # In cells.
    height: Size  # In cells.

    @property
    def box(self) -> V3:
        return (2.0 * self.radius, self.height, 2.0 * self.radius)

    @property
    def volume(self) -> float:
        return math.pi * self.radius * self.radius * self.height


# Each has `box`, the full size of the box around it, and `volume`, which is also its mass.
Collider = Cuboid | Sphere | Capsule | Cylinder
UNIT_CUBE = Cuboid(ONES)


class Skin(StrEnum):
    """Whether a ship's skin covers a link point that nothing is joined to."""

    CLAD = "Clad"
    BARE = "Bare"


class LinkPoint(Node, frozen=True):
    """A place where a section can be joined. Two points mate when they coincide and face each other."""

    id: str  # Unique within the section. Mates need not share it.
    position: Cells  # From the section's centre, in cells.
    normal: V3  # Points outward, with length 1.
    skin: Skin = Skin.CLAD


class DamageEffect(StrEnum):
    """How a damaged section looks."""

    CRACKS = "Cracks"
    SPARKS = "Sparks"
    PLUME = "Plume"


class Cue(StrEnum):
    """What drives an animation track. At 1 a door is open, a gun charged, a sleeve out, a mount stowed."""

    MUZZLE_DOOR = "MuzzleDoor"
    CHARGE = "Charge"
    DOCK_TUBE = "DockTube"
    INTAKE_DOOR = "IntakeDoor"
    STOW_LIFT = "StowLift"
    STOW_DOORS = "StowDoors"


class RotateX(Fielded, frozen=True):
    """Swings about X."""

    degrees: float  # At the end of the track.


class Translate(Fielded, frozen=True):
    """Slides."""

    offset: V3  # At the end of the track, in cells.


class Fold(Fielded, frozen=True):
    """Folds like a concertina door."""

    degrees: float  # Of each slat at the end of the track.
    slat_width: float  # In cells.
    slat_thickness: float  # In cells.


Motion = RotateX | Translate | Fold


class Animation(Node, frozen=True):
    """A track from 0 to 1. Its times are part of play: a turret cannot fire until it has risen."""

    cue: Cue  # What drives it.
    node_prefix: str  # The model parts that move.
    motion: Motion  # How they move.
    open_seconds: float  # From 0 to 1. Zero or less is instant.
    close_seconds: float  # From 1 to 0. Zero or less is instant.


class Build(Node, frozen=True):
    """A section's recipe. Stripping it must yield less than building it costs."""

    credits: Count
    parts: dict[ItemId, int]  # Items of the category `Parts`.
    strip_yield: Annotated[float, Bounds(SMALLEST, 1.0)]  # The share of each part that stripping gives back.


class SectionBase(Node, frozen=True):
    """What every section has, whatever its kind."""

    id: Key  # What designs call it.
    health: Positive  # Hit points.
    name: str = ""  # Shown to the player.
    description: str = ""  # Shown to the player.
    collider: Opt[Collider] = UNIT_CUBE  # Its solid shape. The volume, in cubic cells, is its mass.
    link_points: tuple[LinkPoint, ...] = ()  # Where it joins others. Touching alone joins nothing.
    destroy_sound: Ref | None = None
    hide_in_editor: bool = False  # Keeps it out of part lists.
    damage_effects: tuple[DamageEffect, ...] = (DamageEffect.CRACKS,)  # Written `([Cracks, Sparks])`.
    animations: tuple[Animation, ...] = ()  # Doors, lifts and sleeves.
    build: Build | None = None  # Left out, it has the stock recipe of its id, or else of its kind.
    advancement: Fraction = 0.0  # The lowest level of civilization that can build it.
    draw_weight: Positive = 1.0  # Its odds among the parts of its kind in a generated design.

    def track(self, cue: Cue) -> Animation | None:
        """The first animation that this cue drives."""
        return next((track for track in self.animations if track.cue is cue), None)


class MeshTransform(Node, frozen=True):
    """Places a model on its section."""

    position: V3 = ZERO  # In cells.
    rotation: Q = IDENTITY
    scale: V3 = ONES


class Unlimited(Positional, frozen=True):
    """Never runs out."""


class Limited(Positional, frozen=True):
    """A magazine of this many rounds, which starts full."""

    rounds: int


class Disabled(Positional, frozen=True):
    """Never reloads."""


class Batch(Wrapped, frozen=True):
    """Moves rounds from the hold to the magazine whenever the weapon has been quiet for a while."""

    delay: Positive  # Seconds without a shot.
    amount: Annotated[int, Bounds(1, 1e9)]  # The most rounds moved at a time.


Ammunition = Unlimited | Limited
Reload = Disabled | Batch
UNLIMITED = Unlimited()
NO_RELOAD = Disabled()


class Hull(Wrapped, frozen=True):
    """Plain structure. Each one adds 100 kg to the hold."""

    render_mesh: Ref | None = None
    render_mesh_transform: MeshTransform | None = None
    holds_cargo: bool = True  # False for one that adds nothing to the hold, such as a solar panel.


class ExhaustGeometry(StrEnum):
    """The cross-section of a drive's flame."""

    CONE = "Cone"
    RECT = "Rect"


class ExhaustShape(Node, frozen=True):
    """The size and colour of a drive's flame. Lengths are in cells."""

    geometry: ExhaustGeometry = ExhaustGeometry.CONE
    width: float = 0.8  # Of a `Rect` nozzle.
    height: float = 0.8  # Of a `Rect` nozzle.
    exhaust_height: float = 0.1  # Length when idle.
    exhaust_radius: float = 0.4  # At the nozzle.
    exhaust_max: float = 1.0  # Length at full throttle.
    exhaust_inner_height: float = 0.05  # The same for the bright core.
    exhaust_inner_radius: float = 0.1
    exhaust_inner_max: float = 0.5
    emissive_color: LinearRgba = LinearRgba(0.2, 0.5, 1.0, 1.0)  # Written without a variant name.
    emissive_inner_color: LinearRgba = LinearRgba(0.8, 0.9, 1.0, 1.0)  # Written without a variant name.


class Exhaust(Node, frozen=True):
    """A drive's flame."""

    offset: V3 = ZERO  # In cells.
    rotation: Q = IDENTITY
    shape: ExhaustShape = ExhaustShape()


class Thruster(Wrapped, frozen=True):
    """A drive. It pushes the ship toward its own -Z."""

    magnitude: Positive  # Gives 640 x magnitude / ship mass, in m/s².
    loop_sound: Ref | None = None
    exhaust: Exhaust | None = None
    render_mesh: Ref | None = None
    render_mesh_transform: MeshTransform | None = None


class Controller(Wrapped, frozen=True):
    """A flight computer. A ship with none alive cannot steer."""

    steering_lag: Positive  # Seconds by which the hull trails the helm.
    max_torque: Positive  # In mass x cell² / s². A ship's controllers add up.
    render_mesh: Ref | None = None
    render_mesh_transform: MeshTransform | None = None


class BulletKind(StrEnum):
    """How a round does its damage."""

    KINETIC = "Kinetic"
    PIERCE = "Pierce"
    EXPLOSIVE = "Explosive"


class Muzzle(Node, frozen=True):
    """A barrel, which fires along its joint's -Z."""

    id: Key  # Unique within the turret.
    fire_rate: Rate  # Rounds a second.
    muzzle_effect: Ref | None = None


class Joint(Node, frozen=True):
    """One link of a turret. On the way to a muzzle there may be one hinge about Y and one about X."""

    offset: Cells  # From the parent joint, in the parent's turned frame, in cells.
    axis: V3 | None = None  # Makes it a hinge. Must lie along X or Y.
    speed: Positive = math.pi  # In rad/s.
    min: float | None = None  # Lowest angle, in radians.
    max: float | None = None  # Highest angle, in radians.
    muzzle: Muzzle | None = None
    children: tuple[Joint, ...] = ()  # The joints that this one carries.
    name: str | None = None  # What an animation's `node_prefix` matches.
    render_mesh: Ref | None = None
    render_mesh_transform: MeshTransform | None = None


class Turret(Wrapped, frozen=True):
    """A gun mount that stands on its -Y side. All its muzzles share one magazine."""

    root: Joint  # The tree of hinges and muzzles.
    muzzle_speed: Speed  # In m/s.
    projectile_lifetime: Lifetime  # In seconds.
    bullet_damage: NonNegative  # Hit points a round.
    bullet_kind: BulletKind
    ammunition: Ammunition = UNLIMITED
    reload: Reload = NO_RELOAD  # Spends `PdcRound`.
    projectile_render_mesh: Ref | None = None
    fire_sound: Ref | None = None
    dry_fire_sound: Ref | None = None
    stow_open_sound: Ref | None = None
    stow_close_sound: Ref | None = None


class TorpedoType(Node, frozen=True):
    """How a torpedo flies. The defaults are the Serpent's."""

    name: str = "Serpent"
    tint: Color = Srgba(1.0, 0.55, 0.2, 1.0)
    max_speed: Speed = 320.0  # Cruise, in m/s.
    weave_angle: NonNegative = 0.44  # How far the nose circles off course, in radians.
    weave_rate: NonNegative = 1.4  # In rad/s.


class Torpedo(Wrapped, frozen=True):
    """A torpedo bay."""

    IGNORED = ("ignition_sound", "dud_sound", "intercept_sound", "reload_sound")

    spawn_offset: Cells  # Where a torpedo leaves, in cells.
    spawn_rotation: Q  # The launch is along this rotation's +Y.
    fire_rate: Rate  # Launches a second.
    spawner_speed: Speed  # Ejection speed, in m/s.
    projectile_lifetime: Lifetime  # In seconds.
    arm_time: NonNegative  # Seconds until it arms.
    arm_distance: NonNegative  # Or metres, whichever comes first.
    nav_constant: NonNegative  # Gain of its proportional navigation.
    linear_damping: NonNegative  # Drag, per second.
    blast_radius: BlastRadius  # In metres.
    blast_damage: NonNegative  # Hit points at the centre.
    spawn_recess: NonNegative = 0.0  # Starts this many cells behind `spawn_offset`.
    ignition_delay: NonNegative = 0.6  # Seconds of coasting before the motor lights.
    projectile_health: Positive = 10.0  # Hit points.
    torpedo_type: TorpedoType = TorpedoType()
    ammunition: Ammunition = UNLIMITED
    reload: Reload = NO_RELOAD  # Spends `Torpedo`.
    projectile_render_mesh: Ref | None = None
    blast_effect: Ref | None = None
    launch_effect: Ref | None = None
    launch_sound: Ref | None = None
    detonation_sound: Ref | None = None
    door_sound: Ref | None = None
    render_mesh: Ref | None = None
    render_mesh_transform: MeshTransform | None = None


class Railgun(Wrapped, frozen=True):
    """A fixed gun that fires along its -Z."""

    IGNORED = ("impact_sound",)

    muzzle_offset: Cells  # In cells.
    charge_seconds: NonNegative  # From trigger to shot.
    slug_speed: Speed  # In m/s.
    slug_lifetime: Lifetime  # In seconds.
    slug_damage: NonNegative  # Hit points to each section crossed.
    slug_power: NonNegative  # The budget that crossing sections uses up.
    recoil_impulse: NonNegative  # The ship loses 10 x this / its mass, in m/s.
    rake_radius: Reach | None = None  # Also hits sections within this many metres of its path.
    ammunition: Ammunition = UNLIMITED
    reload: Reload = NO_RELOAD  # Spends `RailSlug`.
    fire_sound: Ref | None = None
    charge_sound: Ref | None = None
    reload_sound: Ref | None = None
    render_mesh: Ref | None = None
    render_mesh_transform: MeshTransform | None = None


class Docking(Wrapped, frozen=True):
    """A docking port that faces its -Z. Of two ports, the stricter sets each limit."""

    IGNORED = ("clamp_sound", "release_sound")

    capture_distance: Positive  # Widest gap between the faces, in metres.
    capture_angle: NonNegative  # Furthest from square, in degrees.
    maximum_relative_speed: Positive  # In m/s.
    maximum_relative_angular_speed: Positive  # In degrees a second.
    render_mesh: Ref | None = None
    render_mesh_transform: MeshTransform | None = None


class CargoIntake(Wrapped, frozen=True):
    """A door for canisters in its -Z face. It needs a `Cuboid` collider and an `IntakeDoor` track."""

    IGNORED = ("maximum_capture_speed",)

    detection_range: Positive  # The door opens for a canister within this many metres.
    capture_gap: Positive  # Depth of the pickup zone, in metres.
    aperture_width: Positive  # In metres.
    aperture_height: Positive  # In metres.
    eject_speed: Speed  # In m/s.
    render_mesh: Ref
    canister_mesh: Ref
    door_sound: Ref
    eject_sound: Ref
    take_sound: Ref
    render_mesh_transform: MeshTransform | None = None


class Mining(Wrapped, frozen=True):
    """A beam from its -Z face. It needs a `Cuboid` collider, and `StowLift` and `StowDoors` tracks."""

    IGNORED = ("refusal_sound",)

    reach: Annotated[float, Bounds(SMALLEST, 10_000.0)]  # In metres.
    pulse_interval_seconds: Positive
    carve_radius_cells: Size  # In the rock's own 5 m cells.
    render_mesh: Ref
    pulse_sound: Ref
    door_open_sound: Ref
    door_close_sound: Ref
    render_mesh_transform: MeshTransform | None = None


Weapon = Turret | Torpedo | Railgun
SectionKind = Hull | Thruster | Controller | Turret | Torpedo | Railgun | Docking | CargoIntake | Mining


class Section(Wrapped, frozen=True):
    """A section prototype, which designs name by its `base.id`."""

    base: SectionBase
    kind: SectionKind

    @property
    def id(self) -> str:
        return self.base.id
