"""Things that have a place: their names, their rigid motion and what makes them solid."""

from dataclasses import dataclass

from components.registry import component
from components.vec import IDENTITY, NO_MATRIX, ZERO, Mat, Quat, Vec


@component("identity")
class Identity:
    id: str
    """The scenario's id; empty for what no scenario spawned, such as a torpedo or a wreck."""
    name: str
    type_name: str

    @property
    def ref(self) -> str | None:
        return self.id or self.name or None


class _MayCoast:
    """Room for what `components.coasting` keeps with a body. It is no part of the state."""

    __slots__ = ("_coasting",)


@component("body")
class Body(_MayCoast):
    """A rigid body's pose, motion and mass, in world space. Units are metres, seconds and cell masses."""

    position: Vec
    """Of the centre of mass."""
    rotation: Quat = IDENTITY
    velocity: Vec = ZERO
    spin: Vec = ZERO
    radius_m: float = 0.0
    """Nothing of it lies farther from `position`."""
    mass: float = 0.0
    """Zero for what nothing can move."""
    inertia: Mat = NO_MATRIX
    """About the centre of mass, in the body's own frame."""
    inverse_inertia: Mat = NO_MATRIX
    carrier: int = 0
    """While docked, the joined body that moves this one."""


@component("free")
class Free:
    """The body moves by itself and falls."""

    well: int = 0
    """The dominant well."""
    pull: Vec = ZERO
    calm_ticks: int = 0
    """For how long it has lain nearly still on the ground."""
    bed: int = 0
    """The ground on which it lies asleep, neither falling nor colliding until something disturbs it."""


@component("solid")
class Solid:
    """The body stops rounds and other solids."""

    family: int = 0
    """The serial of what it broke from, if anything."""
    clear_tick: int = 0
    """Until this game tick it passes through its family, so that it can drift clear."""


@dataclass(slots=True)
class Berth:
    """A docked hull's pose in the frame of the joined body."""

    ship: int
    port: int
    offset: Vec = ZERO
    rotation: Quat = IDENTITY


@component("joint")
class Joint:
    """Docked hulls as one rigid body: two ships, or a station and its guests."""

    berths: list[Berth]
    """Two for each clamp: the ship that asked, and then its host."""
    helm_holder: int

    @property
    def clamps(self) -> list[tuple[Berth, Berth]]:
        return list(zip(self.berths[::2], self.berths[1::2], strict=True))

    @property
    def ships(self) -> list[int]:
        return list(dict.fromkeys(berth.ship for berth in self.berths))

    def clamp_of(self, ship: int) -> tuple[Berth, Berth]:
        """A ship's own berth and its partner's. For a station, that is its first guest's."""
        at = [berth.ship for berth in self.berths].index(ship)
        return self.berths[at], self.berths[at ^ 1]


@component("lifetime")
class Lifetime:
    ends_tick: int
