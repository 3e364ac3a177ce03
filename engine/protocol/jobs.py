"""The view's `jobs`, `chart` and `stances`, which a generated world has."""

from typing import Literal, TypedDict


class Job(TypedDict):
    id: str
    kind: Literal["Procure", "Recover", "Escort", "Distress", "Neutralize"]
    state: Literal["offered", "open", "under_way", "done"]
    """A Procure is `done` while its goods are aboard."""
    task: str
    """What to do next, in words."""
    reward_cr: int
    station: str
    """The id of the one that posted it, and pays."""
    item: str | None
    count: int
    hostiles: int
    target: str | None
    """The id of its wreck, hauler, caller or outlaw, which is sensed at any range while it is loaded."""
    position: list[float]
    """Where it goes next, and where `travel` flies."""
    distance_m: float
    expires_in_s: float | None


class Goal(TypedDict):
    title: str
    what: str
    count: int
    needed: int
    stations_owned: int
    """The goal needs one."""
    reached_s: float | None


class Jobs(TypedDict):
    board: list[Job] | None
    """The docked station's offers. None away from a board."""
    held: list[Job]
    goal: Goal | None
    """That of the start role."""


class ChartedStation(TypedDict):
    id: str
    name: str
    position: list[float]
    distance_m: float
    market: str
    """The type of cluster whose price rules it has."""
    advancement: float
    civilization: str
    stance: Literal["Ally", "Neutral", "Enemy"] | None
    """None for the dead station of an extinct civilization."""


class Stance(TypedDict):
    id: str
    name: str
    stance: Literal["Ally", "Neutral", "Enemy"]
    angry_for_s: float
    """For this long it acts as an enemy, whatever its stance."""
    jobs: int
    kills: int
    """Three jobs are a step up, and three kills within an hour a step down."""
    lawful: bool
    fine_cr: int | None
    """What the docked station takes to make peace with it, if it does."""
