"""The state of the keyboard and mouse, and the screen that they act on."""

from dataclasses import field
from enum import StrEnum

from components.registry import seat_state


class Pause(StrEnum):
    UNPAUSED = "Unpaused"
    PAUSED = "Paused"
    INTERFACE = "Interface"
    COMMANDS = "Commands"


@seat_state("controls", hashed=("down", "pause"))
class Controls:
    """The held keys fly the ship, and an open screen holds the world still. The rest is only shown."""

    down: list[str] = field(default_factory=list)
    """The buttons that are held, sorted."""
    pointer: tuple[float, float] = (0.0, 0.0)
    pause: Pause = Pause.UNPAUSED
    beneath: Pause = Pause.UNPAUSED
    """The screen that the shell lies on, while it is open."""
    pane: int = 0
    hud_hidden: bool = False
