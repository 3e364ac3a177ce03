"""Whose a generated ship or station is, and how each civilization stands to the seats."""

from dataclasses import dataclass, field

from components.noise import Node
from components.registry import component, scene_state
from components.ship import LONG_AGO


@component("citizen")
class Citizen:
    """The ship or station belongs to a civilization, and takes its side."""

    civilization: Node
    hp: float
    """Its hit points when it was last hurt."""
    harm: float = 0.0
    """The hit points that seats have taken from it in quick succession."""
    harm_tick: int = LONG_AGO


@component("restocking")
class Restocking:
    """A generated trader, whose stock and purse recover with time."""

    credits: int
    """The purse that it started with."""
    tick: int
    """When it last recovered."""


@dataclass(slots=True)
class Standing:
    """What has passed between the seats and one civilization. Moments are game ticks."""

    civilization: Node
    stance: str
    provoked: bool = False
    """It is an enemy that the seed did not make, and will forget."""
    outlawed: bool = False
    """The seats' own kills made it an enemy."""
    offence_tick: int = LONG_AGO
    angry_until_tick: int = 0
    """Until then it acts as an enemy, whatever its stance."""
    kill_ticks: list[int] = field(default_factory=list)
    jobs: int = 0
    """Handed in since its stance last changed."""


@dataclass(slots=True)
class Downed:
    civilization: Node
    seat: int


@scene_state("standings")
class Standings:
    by_id: dict[str, Standing] = field(default_factory=dict)
    """Only those that the seats have had dealings with. Any other has the stance of its seed."""
    downed: list[Downed] = field(default_factory=list)
    """The citizens that seats have defeated in this tick."""
