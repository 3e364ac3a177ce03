"""Stations, the terms on which a trader deals, and what a seat keeps at stations and knows of them."""

from dataclasses import dataclass, field

from components.cargo import Stacks
from components.registry import component, seat_scene_state
from components.vec import Quat, Vec
from components.weapons import Weapons

RESERVE_ROUNDS = 10_000.0


@component("station")
class Station:
    """The ship is a station. It is living until it is neutralized."""

    services: list[str]
    builds: list[str]
    """The section prototypes that it will rebuild, swap in or add."""
    locker_g: int
    """The size of each seat's locker."""
    home: Vec
    """The place that it keeps, or a point of its orbit."""
    attitude: Quat
    orbit_normal: Vec | None = None
    settled: bool = False
    """It has looked whether it is in a well, and so set `orbit_normal` or not."""
    hulls: list[str] = field(default_factory=list)
    """The catalog ships that it has for sale, one of each entry."""
    for_sale: bool = False
    owner: int | None = None
    """The seat that has bought it."""
    reserve_rounds: float = RESERVE_ROUNDS
    """What its turrets reload from. It is no part of the hold."""


@component("market")
class Market:
    """A generated trader's prices follow its stock, its place and its civilization."""

    cluster: str | None
    roles: dict[str, float]
    """The civilization's preference for each role of ship. They sum to 1."""
    targets: Stacks
    """The stock at which each item is neither scarce nor in glut."""
    lawful: bool = False
    """It neither buys nor sells contraband."""


@component("scrap")
class Scrap:
    """The parts of a ship's destroyed sections, which spill when it is beaten."""

    stacks: Stacks = field(default_factory=dict)


@dataclass(slots=True)
class Parked:
    """A ship that waits at a station, out of the world."""

    name: str
    design: str
    hp: list[float]
    items: Stacks
    weapons: Weapons


@dataclass(slots=True)
class Price:
    """What one more lot costs and fetches. None where the trader will not deal that way."""

    ask_cr: int | None
    bid_cr: int | None
    stock: int


@dataclass(slots=True)
class Visit:
    """A station as it was when the seat last docked there or left."""

    name: str
    position: Vec
    game_tick: int
    services: list[str]
    credits: int
    prices: dict[str, Price]


@seat_scene_state("holdings")
class Holdings:
    """Each is by the station's id, and so outlasts the station's sector."""

    lockers: dict[str, Stacks] = field(default_factory=dict)
    parked: dict[str, list[Parked]] = field(default_factory=dict)
    owned_cr: dict[str, int] = field(default_factory=dict)
    """The stations that it owns, and what each was worth when it was last in the world."""
    visits: dict[str, Visit] = field(default_factory=dict)
    """Oldest first."""
