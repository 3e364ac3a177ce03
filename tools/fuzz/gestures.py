"""Random things for a pilot to do, as the channel and the referee spell them."""

from random import Random
from typing import Any

from engine.core.inputs import TAPPABLE_KEYS
from engine.core.wires import WIRES
from engine.screens.shell import dispatch as dispatch  # Registers every command.
from engine.screens.shell.registry import COMMANDS
from tools.fuzz.mutation import STRINGS

BUTTONS = (
    *(name for name, wire in WIRES.items() if not wire.is_axis),
    "section.pdc_aft_port",
    "section.bridge",
)
AXES = tuple(name for name, wire in WIRES.items() if wire.is_axis)
TARGETS = (
    *("InterfaceTabMap", "InterfaceTabShip", "InterfaceTabInventory", "InventoryFilterAll"),
    *("InventoryRowOwnPdcRound", "InventoryDraftQuantity", "InventoryDraftConfirm"),
)
ARGUMENTS = (
    *("player", "raider", "bridge", "pdc_aft_port", "on", "off", "hunt", "low", "master", "PdcRound", "KeyW"),
    *("flight.main_drive", "0", "1", "-1", "0.5", "1e9", "nan", "inf", "999999999999", '"', *STRINGS),
)
PIXELS = (0, 1, -30, 360, 640.5, 1e6, -1e6)
WORDS = (*BUTTONS, *AXES, *TAPPABLE_KEYS, *TARGETS, "left", "right", "start", "stop")


def command(rng: Random) -> str:
    if rng.random() < 0.15:
        return "cheats enable"
    name, spec = rng.choice(list(COMMANDS.items()))
    return " ".join([name, *rng.choices(ARGUMENTS, k=rng.randint(0, len(spec.arguments)))])


def pixel(rng: Random) -> list[float]:
    return rng.choices(PIXELS, k=2) if rng.random() < 0.3 else [rng.randrange(1280), rng.randrange(720)]


def at_the_desk(rng: Random) -> list[dict[str, Any]]:
    """One move of the keyboard or mouse. These lanes are the same in a line and in a gesture."""
    click = [{"pointer": {"press": "left"}}, {"pointer": {"release": "left"}}]
    moves: list[list[dict[str, Any]]] = [
        [{"key": rng.choice(TAPPABLE_KEYS)}],
        [{"key": rng.choice(("Tab", "Escape", "Enter", "ArrowDown"))}],
        [{"text": rng.choice((":", "12", command(rng), *STRINGS))}],
        [{"text": f":{command(rng)}"}, {"key": rng.choice(("Enter", "Tab"))}],
        [{"command": command(rng)}],
        [{"pointer": {"to": rng.choice(TARGETS)}}, *click],
        [{"pointer": {"to": pixel(rng)}}, *click],
        [{"pointer": {rng.choice(("press", "release")): rng.choice(("left", "right", "middle"))}}],
        [{"pointer": {"wheel": rng.choice(PIXELS)}}],
    ]
    return rng.choice(moves)
