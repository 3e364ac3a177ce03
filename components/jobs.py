"""The jobs that stations post, those that a seat holds, and its progress towards its start role's goal."""

from dataclasses import dataclass, field
from enum import StrEnum

from components.noise import Node
from components.registry import component, seat_scene_state
from components.vec import Vec


class Errand(StrEnum):
    """A kind of job."""

    PROCURE = "Procure"
    RECOVER = "Recover"
    ESCORT = "Escort"
    DISTRESS = "Distress"
    NEUTRALIZE = "Neutralize"

    @property
    def delivers(self) -> bool:
        """Whether handing it in takes its goods."""
        return self in (Errand.PROCURE, Errand.RECOVER)


@dataclass(slots=True)
class Posting:
    """A job, on a board or held."""

    id: str
    kind: Errand
    reward_cr: int
    station: str
    station_name: str
    station_position: Vec
    place: Vec
    """Where its target will be, or was last known to be. For a Procure, the station."""
    item: str | None = None
    count: int = 0
    destination: Vec | None = None
    """Where an Escort's hauler is bound."""
    hostiles: int = 0
    key: str = ""
    """That of the `PostJob` which posted it."""
    civilization: Node | None = None
    ships: list[str] = field(default_factory=list)
    """The ids of those that were spawned when it was accepted, its target first."""
    under_way: bool = False
    """An Escort's hauler has set off."""
    done: bool = False


@dataclass(slots=True)
class BoardSlot:
    postings: int = 0
    """How many jobs it has offered."""
    offer: Posting | None = None
    until_tick: int = 0
    """When it next posts, unless its job is held."""
    held: str = ""
    """The id of its job that a seat holds."""


@component("board")
class Board:
    """A station gets one when it is first asked for jobs."""

    slots: list[BoardSlot]
    posted: list[Posting] = field(default_factory=list)
    """The script's jobs that are on offer."""
    keys: list[str] = field(default_factory=list)
    """Every key that the script has used here."""


@seat_scene_state("career")
class Career:
    held: list[Posting] = field(default_factory=list)
    handed_in: dict[str, int] = field(default_factory=dict)
    """How many jobs of each kind."""
    ore_deliveries: int = 0
    paid_by: list[str] = field(default_factory=list)
    """The stations that have paid it for a Procure or an Escort."""
    outlaw_kills: int = 0
    goal_tick: int | None = None
    """The ticks of play after which it reached its role's goal."""
