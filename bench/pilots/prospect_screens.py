"""The prospector's work with the pointer: making a world at the main menu, and selling from the Inventory."""

import re

from bench.client import key, pointer_press, pointer_release, pointer_to, tap, text
from bench.pilots.pilot import GaveUp, Pilot
from bench.shapes import UiTarget

READING_TICKS = 30
"""A screen is left up this long, so that it can be read in a movie."""
LONGEST_FIELD = 10


def listed(pilot: Pilot, name: str) -> UiTarget | None:
    return next((each for each in pilot.view["ui"].get("targets", []) if each["name"] == name), None)


def click(pilot: Pilot, name: str, *, right_edge: bool = False) -> None:
    target = listed(pilot, name)
    if target is None:
        raise GaveUp(f"the screen has no {name}")
    left, top, width, height = target["rect"]
    pilot.act(pointer_to((left + width - 2, top + height / 2) if right_edge else name), ticks=6)
    pilot.act(pointer_press(), ticks=4)
    pilot.act(pointer_release(), ticks=READING_TICKS)


def retype(pilot: Pilot, field: str, characters: str) -> None:
    """Replaces a field's text. Nothing selects all, so it is deleted from the end."""
    click(pilot, field, right_edge=True)
    pilot.act(*[key("Backspace")] * LONGEST_FIELD, text(characters), ticks=READING_TICKS)


def seed_asked_for(pilot: Pilot) -> str:
    found = re.search(r"seed\D{0,20}(\d+)", pilot.client.page("goal"), re.IGNORECASE)
    if found is None:
        raise GaveUp("the goal names no world seed: give one as the argument")
    return found[1]


def make_world(pilot: Pilot, seed: str) -> None:
    pilot.say(f"New Game, with the world seed {seed}.")
    pilot.act(ticks=READING_TICKS)
    click(pilot, "New Game Button")
    retype(pilot, "World Seed Field", seed)
    click(pilot, "Create World Button")
    if pilot.view["game_state"] != "Playing":
        raise GaveUp(f"the seed {seed!r} made no world")


def toggle_interface(pilot: Pilot) -> None:
    pilot.act(tap("system.interface_toggle"), ticks=READING_TICKS)


def sell(pilot: Pilot, item: str, count: int) -> None:
    """Sells items. The ship must be docked to a trader that has the room and the credits."""
    toggle_interface(pilot)
    click(pilot, "InterfaceTabInventory")
    click(pilot, f"InventoryRowOwn{item}")
    if listed(pilot, "InventoryDraftSell"):
        click(pilot, "InventoryDraftSell")
        retype(pilot, "InventoryDraftQuantity", str(count))
        click(pilot, "InventoryDraftConfirm")
    toggle_interface(pilot)
