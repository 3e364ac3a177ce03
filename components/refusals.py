"""Why a gate says no, or why an order was broken off."""

from enum import StrEnum, auto
from typing import Self


class Reason(StrEnum):
    """What a program may test. The words that go with one vary, and are for people and models to read."""

    # The order itself.
    BAD_ORDER = auto()
    NO_SHIP = auto()
    NOT_SENSED = auto()
    WRONG_TARGET = auto()
    TOO_MANY = auto()
    # The seat.
    OVER = auto()
    PAUSED = auto()
    SUSPENDED = auto()
    FLOWN = auto()
    # The ship.
    WITHHELD = auto()
    NOT_FITTED = auto()
    DESTROYED = auto()
    NOT_AT_HELM = auto()
    AUTOPILOT_STEERING = auto()
    AUTOPILOT_OFF = auto()
    NOT_NEEDED = auto()
    NO_FUEL = auto()
    # Locks, and what is round the ship.
    NO_LOCK = auto()
    NO_TRAVEL_LOCK = auto()
    NO_FINE_LOCK = auto()
    OUT_OF_SIGHT = auto()
    NO_ORBIT = auto()
    NO_PORT = auto()
    TOO_FAR = auto()
    NOT_FACING = auto()
    TOO_FAST = auto()
    # Docking and trade.
    DOCKED = auto()
    NOT_DOCKED = auto()
    UNWILLING = auto()
    BAD_COUNT = auto()
    NO_STOCK = auto()
    NO_ROOM = auto()
    NO_CREDITS = auto()
    CONTRABAND = auto()
    # Stations.
    NO_SERVICE = auto()
    NO_PLACE = auto()
    UNSOUND = auto()
    NO_JOB = auto()
    NOT_DONE = auto()
    # Ends of what was under way.
    REPLACED = auto()
    TAKEN_OVER = auto()
    TARGET_LOST = auto()
    COURSE_FAILED = auto()


class Refusal(str):
    """A reason and its words. It prints as the words; code tests `reason`."""

    __slots__ = ("reason",)
    reason: Reason

    def __new__(cls, reason: Reason, words: str) -> Self:
        refusal = super().__new__(cls, words)
        refusal.reason = reason
        return refusal

    def __reduce__(self) -> tuple[type[Self], tuple[Reason, str]]:
        return type(self), (self.reason, self.words)

    @property
    def words(self) -> str:
        """As a plain string, which can be stored and encoded."""
        return str(self)

    def unless(self, holds: object) -> Self | None:
        return None if holds else self
