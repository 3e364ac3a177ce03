"""What the core asks of the screens, which lie above it."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Protocol

from components.controls import Controls, Pause
from systems.seats import Seat

OPENS_SHELL = ":"


@dataclass(frozen=True, slots=True)
class Answer:
    """The shell's reply to a command."""

    command: str
    kind: str | None
    state: str
    detail: str
    rows: tuple[str, ...] = ()


class ScreenController(Protocol):
    """Takes one seat's inputs to its screens. It keeps no state of its own."""

    def point(self, to: str | tuple[float, float]) -> None:
        """Moves the pointer. Raises `InputError` for a name that is not visible."""

    def press(self, key: str) -> bool:
        """True if a screen used the key, so that it works no wire."""

    def release(self, key: str) -> None: ...

    def type(self, text: str) -> None: ...

    def wheel(self, lines: float) -> None: ...

    def work(self, wire: str) -> None:
        """Takes a press of one of the Tab interface's wires."""

    def hold(self, keys: Collection[str]) -> None:
        """Runs one tick of the Tab interface with these keys down."""

    def command(self, line: str, *, discreet: bool) -> Answer: ...

    def describe(self) -> dict[str, Any]:
        """The snapshot's `computer`, `targets` and `glass`."""


def in_flight(seat: Seat) -> bool:
    """Whether the seat is flying, so that no screen of its can be showing."""
    return seat.one(Controls).pause is Pause.UNPAUSED and bool(seat.ship) and not seat.outcome
