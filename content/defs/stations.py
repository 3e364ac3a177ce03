"""Stations: their designs, and the object that places one."""

from __future__ import annotations

from enum import StrEnum

from msgspec import field

from content.defs.node import NAMED_BY_ID, ZERO, ItemId, Key, Positional, Velocity, Wrapped
from content.defs.ships import Allegiance, Design


class Service(StrEnum):
    """What a station does for a docked ship."""

    TRADE = "Trade"  # Buys and sells from its own hold and purse.
    STORAGE = "Storage"  # Keeps a locker for the player.
    REBUILD = "Rebuild"  # Restores lost sections.
    REFIT = "Refit"  # Swaps, adds and removes sections.
    JOBS = "Jobs"  # Posts jobs, in a generated world.
    ROSTER = "Roster"  # Does nothing.
    REFINE = "Refine"  # Makes the items that have a `refine`.


class StationDesign(Wrapped, frozen=True, tag="Inline"):
    """A station's structure, services and opening stock."""

    hull: Design  # With a docking port, a controller, no drive, and an `integrity.collapse_threshold`.
    services: tuple[Service, ...]  # At least one.
    storage_cap_g: int = 0  # The size of the player's locker. Above 0 exactly when `Storage` is offered.
    stock: dict[ItemId, int] = field(default_factory=dict)  # Its hold: 100 kg for each `Hull` section.
    credits: int = 0
    builds: tuple[str, ...] = ()  # The only section prototypes that it fits, for `Rebuild` and `Refit`.


class StationPrototype(Positional, frozen=True, tag="Prototype"):
    """A station from the catalog."""

    id: str


StationSource = StationPrototype | StationDesign


class Station(Wrapped, frozen=True):
    """A catalog station, which scenarios name by its id."""

    IMPLIED = (NAMED_BY_ID,)

    id: Key
    name: str
    about: str
    design: StationDesign


class StationObject(Wrapped, frozen=True, tag="Station"):
    """A station. It keeps its place, or its orbit."""

    design: StationSource
    allegiance: Allegiance = Allegiance.NEUTRAL
    derelict: bool = False  # Starts dead: it has no services, and may be looted.
    initial_velocity: Velocity = ZERO  # Zero outside every well, and that of a circular orbit inside one.
