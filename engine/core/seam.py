"""What the core asks of the screens, which lie above it.

They are plugged in by name, and loaded when first needed, so a flight that opens none never pays for them.
"""

from collections.abc import Callable, Collection
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Protocol

from components.controls import Controls, Pause
from components.mission import Mission
from systems.sim import Sim

if TYPE_CHECKING:
    from engine.core.game import Game
    from engine.core.inputs import Answer
    from engine.core.snapshot.units import Record

PLUGGED_IN = ("engine.screens.desk", "ScreenDesk")
OPENS_SHELL = ":"


class Desk(Protocol):
    """The screens of one game. It keeps no state of its own."""

    def point(self, to: str | tuple[float, float]) -> None:
        """Raises `InputError` for a name that is not visible."""

    def press(self, key: str) -> bool:
        """True if a screen used the key, so that it works no wire."""

    def release(self, key: str) -> None: ...

    def type(self, text: str) -> None: ...

    def wheel(self, lines: float) -> None: ...

    def work(self, wire: str) -> None:
        """A press of one of the Tab interface's wires."""

    def hold(self, keys: Collection[str]) -> None:
        """One tick of the Tab interface with these keys down."""

    def command(self, line: str, *, discreet: bool) -> "Answer": ...

    def describe(self) -> "Record":
        """The snapshot's `computer`, `targets` and `glass`."""


@cache
def desk_maker() -> Callable[["Game"], Desk]:
    maker: Callable[[Game], Desk] = getattr(import_module(PLUGGED_IN[0]), PLUGGED_IN[1])
    return maker


def in_flight(sim: Sim) -> bool:
    """No screen can be showing."""
    return sim.one(Controls).pause is Pause.UNPAUSED and bool(sim.player) and not sim.one(Mission).outcome
