"""Everything that one frame shows, as plain data. The renderer knows nothing else of the game.

Places are in world space, in metres and double precision; the renderer subtracts the camera's position before
anything becomes a 32-bit float. Colours are linear RGB unless a name says otherwise.
"""

from dataclasses import dataclass, field, replace
from enum import Enum, IntEnum, auto
from functools import cached_property
from math import atan2, cos, hypot, radians, sin, tan

import numpy as np
from numpy.typing import NDArray

from components import vec
from components.vec import IDENTITY, UP, ZERO, Quat, Vec

Rgb = tuple[float, float, float]
Floats = NDArray[np.float64]
NEAR_M = 1.0
"""Nothing nearer to the camera is drawn. There is no far limit."""


def turn(axis: Vec, angle_rad: float) -> Quat:
    """The rotation about a unit axis."""
    return (*vec.scale(axis, sin(angle_rad / 2)), cos(angle_rad / 2))


def mix_rotations(start: Quat, end: Quat, share: float) -> Quat:
    """Part of the way from one rotation to another, by the short way round."""
    (a, b, c, d), (x, y, z, w) = start, end
    kept, taken = 1.0 - share, share if a * x + b * y + c * z + d * w >= 0.0 else -share
    return vec.normalized(
        (a * kept + x * taken, b * kept + y * taken, c * kept + z * taken, d * kept + w * taken)
    )


def facing(forward: Vec, up: Vec = UP) -> Quat:
    """The rotation whose -Z is `forward` and whose +Y is as near to `up` as that allows."""
    forward = vec.unit(forward, vec.FORWARD)
    swing = vec.arc(vec.FORWARD, forward)
    level = vec.unrotate(swing, vec.unit(vec.across(up, forward), vec.perpendicular(forward)))
    return vec.compose(swing, turn((0.0, 0.0, 1.0), atan2(-level[0], level[1])))


@dataclass(frozen=True, slots=True)
class Camera:
    """Looks along its own -Z. Pixels are counted from the top left of a picture of `size`."""

    position: Vec = ZERO
    rotation: Quat = IDENTITY
    size: tuple[int, int] = (1280, 720)
    fov_rad: float = radians(54.0)
    """From the top of the picture to the bottom."""

    @property
    def focal_px(self) -> float:
        """A thing one metre across and d metres ahead covers `focal_px / d` pixels."""
        return self.size[1] / 2 / tan(self.fov_rad / 2)

    def local(self, point: Vec) -> Vec:
        """A world point in the camera's frame: +X right, +Y up, -Z ahead."""
        return vec.unrotate(self.rotation, vec.sub(point, self.position))

    def project(self, point: Vec) -> tuple[float, float] | None:
        """The pixel of a world point, which may lie outside the picture. None if it is behind the camera."""
        x, y, z = self.local(point)
        if z > -NEAR_M:
            return None
        scale = self.focal_px / -z
        return (self.size[0] / 2 + x * scale, self.size[1] / 2 - y * scale)

    def span_px(self, point: Vec, length_m: float) -> float:
        """About how many pixels a length covers at that point."""
        return length_m * self.focal_px / max(vec.distance(point, self.position), NEAR_M)

    def sees(self, centre: Vec, radius_m: float) -> bool:
        """Whether a sphere may be in the picture. It is False only if no part of it is."""
        x, y, z = self.local(centre)
        rise = tan(self.fov_rad / 2)
        run = rise * self.size[0] / self.size[1]
        return abs(x) + z * run <= radius_m * hypot(1.0, run) and abs(y) + z * rise <= radius_m * hypot(
            1.0, rise
        )

    def spans_px(self, centres: Floats, radii_m: Floats) -> Floats:
        """`span_px` of many spheres' radii, and zero for each that it does not see."""
        local = (centres - self.position) @ np.array(vec.matrix(self.rotation))
        slopes = np.array(self.size) / 2 / self.focal_px
        within = np.abs(local[:, :2]) + local[:, 2:] * slopes <= radii_m[:, None] * np.hypot(1.0, slopes)
        ranges_m = np.maximum(np.sqrt(np.einsum("ij,ij->i", local, local)), NEAR_M)
        spans: Floats = radii_m * self.focal_px / ranges_m * (within[:, 0] & within[:, 1])
        return spans

    def towards(self, other: "Camera", share: float) -> "Camera":
        return Camera(
            vec.along(self.position, vec.sub(other.position, self.position), share),
            mix_rotations(self.rotation, other.rotation, share),
            other.size,
            self.fov_rad + (other.fov_rad - self.fov_rad) * share,
        )


class Surface(Enum):
    PLATING = auto()
    STONE = auto()
    BOULDER = auto()
    """Uncarved stone, which is round enough to smooth its own outline."""
    MODELLED = auto()
    """A mod's own model. Its `accent` is the light that it gives off."""


@dataclass(frozen=True, eq=False)
class Texels:
    """A mod's picture."""

    pixels: NDArray[np.uint8]
    """sRGB, shaped (rows, columns, 3), top row first."""

    @cached_property
    def mean(self) -> Rgb:
        red, green, blue = np.square(self.pixels[::4, ::4] / 255.0).mean(axis=(0, 1)).tolist()
        return red, green, blue


Look = tuple[Surface, bool, bool]
"""What chooses a model's shader: its surface, and whether it has `colours` and `glows`."""


class Vertex:
    """The columns of `Model.vertices`."""

    POSITION = slice(0, 3)
    NORMAL = slice(3, 6)
    COLOUR = slice(6, 9)
    UV = slice(9, 11)
    GLOW = 11
    """How much of its colour it gives off by itself."""
    WEAR = 12
    """From 0, as built, to 1, burnt through."""
    OUTLINE = slice(10, 13)
    """A boulder has this in place of the last three: the normal of its triangles, which finds its outline."""
    COLUMNS = 13


@dataclass(frozen=True, eq=False)
class Model:
    """Triangles in metres. It never changes, so the renderer uploads it once."""

    vertices: NDArray[np.float32]
    triangles: NDArray[np.uint32]
    """Shaped (n, 3), anticlockwise from outside."""
    surface: Surface = Surface.PLATING
    accent: Rgb = (1.0, 1.0, 1.0)
    """The colour of painted markings."""
    gloss: float = 0.5
    colours: Texels | None = None
    glows: Texels | None = None
    """These two multiply the vertices' colour and the light that it gives off."""

    @cached_property
    def look(self) -> Look:
        return self.surface, self.colours is not None, self.glows is not None

    @cached_property
    def worn(self) -> bool:
        return self.surface in (Surface.PLATING, Surface.MODELLED) and bool(
            self.vertices[:, Vertex.WEAR].any()
        )

    @cached_property
    def points(self) -> NDArray[np.float32]:
        """The vertices' positions, shaped (3, n)."""
        return np.ascontiguousarray(self.vertices[:, Vertex.POSITION].T)

    @cached_property
    def reach_m(self) -> float:
        return float(np.linalg.norm(self.vertices[:, Vertex.POSITION], axis=1).max(initial=0.0))


@dataclass(slots=True)
class Piece:
    """A model in the frame of its `Prop`."""

    model: Model
    offset: Vec = ZERO
    rotation: Quat = IDENTITY
    scale: float = 1.0
    heat: float = 1.0
    """Multiplies the model's glow and lamps."""
    embers: float = 0.0
    """How brightly its worst burns still glow."""


@dataclass(slots=True)
class Prop:
    """Something solid: a hull with its turrets, a rock, a torpedo, a shard."""

    pieces: list[Piece]
    position: Vec
    rotation: Quat
    radius_m: float
    velocity: Vec = ZERO
    spin: Vec = ZERO
    spotlight: float = 0.0
    """Light from the camera on this alone."""
    fixed: int = 1
    """How many of the pieces, from the first, are its body and share one frame."""


class Pebble:
    """The columns of `Pebbles.table`."""

    POSITION = slice(0, 3)
    SCALE = 3
    ROTATION = slice(4, 8)
    VELOCITY = slice(8, 11)
    RADIUS_M = 11
    COLUMNS = 12


@dataclass(frozen=True, slots=True)
class Pebbles:
    """The rocks that are too far off to show their grain: a model and a row for each."""

    models: list[Model] = field(default_factory=list)
    table: Floats = field(default_factory=lambda: np.zeros((0, Pebble.COLUMNS)))


@dataclass(frozen=True, slots=True)
class Terrain:
    """What a planet's surface is generated from."""

    planet_type: str
    seed: int
    relief: float
    """As a share of the radius."""
    sea_level: float | None


AIR_DEPTH = 0.07
"""How far a planet's air reaches, as a share of its radius."""


@dataclass(slots=True)
class Planet:
    terrain: Terrain
    position: Vec
    rotation: Quat
    radius_m: float


class Shape(IntEnum):
    """What a sprite looks like."""

    GLOW = 0
    """A soft light with a white heart."""
    HAZE = 1
    """The same with no heart."""
    CLOUD = 2
    RING = 3
    FLARE = 4
    """A star of rays."""
    FLAME = 5
    """A jet from the head, tapering to the tail."""
    BEAM = 6
    """As bright at its ends as in its middle."""


class Sprite:
    """The columns of `Scene.sprites`. A sprite faces the camera and stretches from head to tail."""

    HEAD = slice(0, 3)
    TAIL = slice(3, 6)
    """From the head."""
    VELOCITY = slice(6, 9)
    COLOUR = slice(9, 12)
    """The light that it adds, in display values."""
    COVER = 12
    """How much of what lies behind it is hidden."""
    RADIUS_M = 13
    LEAST_PX = 14
    """Its radius in a 720-line picture is never less, however far away it is."""
    SHAPE = 15
    TWIST = 16
    COLUMNS = 17


@dataclass(frozen=True, slots=True)
class Sun:
    towards: Vec
    """The unit direction to the light."""
    colour: Rgb


@dataclass(frozen=True, slots=True)
class Bulb:
    position: Vec
    colour: Rgb
    """The light that falls on something close by."""
    range_m: float


@dataclass(frozen=True, eq=False)
class Sky:
    seed: int = 0
    """Chooses the nebula and the stars."""
    faces: NDArray[np.uint8] | None = None
    """A picture to use instead: sRGB faces +X, -X, +Y, -Y, +Z, -Z, stacked from the top."""


@dataclass(slots=True)
class Scene:
    camera: Camera
    sky: Sky
    suns: list[Sun]
    """Brightest first. The first casts the shadows."""
    sky_gain: float = 1.0
    bulbs: list[Bulb] = field(default_factory=list)
    props: list[Prop] = field(default_factory=list)
    planets: list[Planet] = field(default_factory=list)
    sprites: Floats = field(default_factory=lambda: np.zeros((0, Sprite.COLUMNS)))
    pebbles: Pebbles = field(default_factory=Pebbles)
    shadowed: tuple[Vec, float] | None = None
    """The centre and radius of the space in which props shade each other."""
    lag_s: float = 0.0
    """How long before the latest tick this moment is: a body is at `position - velocity * lag_s`."""

    def earlier(self, lag_s: float) -> "Scene":
        """The same scene a fraction of a tick ago."""
        props = [
            replace(
                prop,
                position=vec.along(prop.position, prop.velocity, -lag_s),
                rotation=vec.compose(
                    turn(vec.unit(prop.spin), -vec.length(prop.spin) * lag_s), prop.rotation
                ),
            )
            for prop in self.props
        ]
        sprites = self.sprites.copy()
        sprites[:, Sprite.HEAD] -= sprites[:, Sprite.VELOCITY] * lag_s
        pebbles = Pebbles(self.pebbles.models, self.pebbles.table.copy())
        pebbles.table[:, Pebble.POSITION] -= pebbles.table[:, Pebble.VELOCITY] * lag_s
        return replace(self, props=props, sprites=sprites, pebbles=pebbles, lag_s=lag_s)
