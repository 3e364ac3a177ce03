"""Radar: what can be seen, the search in progress and the locks it has made."""

from dataclasses import dataclass
from enum import StrEnum

from components.registry import component


class Slot(StrEnum):
    TRAVEL = "Travel"
    COMBAT = "Combat"


@component("signature")
class Signature:
    size_m: float
    authored: bool = False


@dataclass(slots=True)
class Lock:
    target: int
    range_m: float
    """The target's lock range when the lock was made."""
    since_tick: int
    hostile: bool = False
    """Whether the target has been hostile while locked."""


@dataclass(slots=True)
class Search:
    """The radar key is down."""

    ticks: int = 0
    slot: Slot | None = None
    candidate: int = 0
    dwell_s: float = 0.0
    needed_s: float = 0.0
    """Zero when no dwell is running."""


@component("radar")
class Radar:
    range_m: float
    search: Search | None = None
    travel: Lock | None = None
    combat: Lock | None = None
    fine_part: int | None = None
    """The section of the combat lock that the turrets aim at."""
    pinned_until_tick: int = 0
