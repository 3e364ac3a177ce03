"""Random things for a pilot to do, as the channel and the referee spell them."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from msgspec import inspect

from engine.core.inputs import TAPPABLE_KEYS
from engine.core.wires import WIRES
from engine.protocol.until import WORDS as ENDINGS
from engine.protocol.view import SeatView
from engine.screens.shell import dispatch as dispatch  # Registers every command.
from engine.screens.shell.registry import COMMANDS
from systems.orders import board, cargo, stations
from systems.orders.registry import ORDERS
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
IDS = ("player", "raider", "bridge", "pdc_aft_port", "#1", "#2", "#3", "#4", "")
CONDITIONS = (*ENDINGS, "raider<500", "#2 >= 2.5 m")
DEALS = tuple(
    name
    for name, kind in ORDERS.items()
    if kind.__module__ in (cargo.__name__, stations.__name__, board.__name__)
)
"""The orders of the economy."""
Names = Mapping[str, Sequence[str]]
"""By an order's field: the ids that mean something there."""
NO_NAMES: Names = {}
WORDS = (
    *ORDERS,
    *IDS,
    "do",
    "ship",
    "target",
    *BUTTONS,
    *AXES,
    *TAPPABLE_KEYS,
    *TARGETS,
    "left",
    "right",
    "start",
    "stop",
)


def command(rng: Random) -> str:
    if rng.random() < 0.15:
        return "cheats enable"
    name, spec = rng.choice(list(COMMANDS.items()))
    return " ".join([name, *rng.choices(ARGUMENTS, k=rng.randint(0, len(spec.arguments)))])


def pixel(rng: Random) -> list[float]:
    return rng.choices(PIXELS, k=2) if rng.random() < 0.3 else [rng.randrange(1280), rng.randrange(720)]


def _value(kind: inspect.Type, rng: Random, ids: Sequence[str]) -> object:
    match kind:
        case inspect.UnionType():
            return _value(rng.choice(kind.types), rng, ids)
        case inspect.LiteralType():
            return rng.choice(kind.values)
        case inspect.EnumType():
            return rng.choice(list(kind.cls)).value
        case inspect.TupleType():
            return [_value(each, rng, ids) for each in kind.item_types]
        case inspect.ListType():
            return [_value(kind.item_type, rng, ids)]
        case inspect.IntType():
            return rng.choice((1, 2, 30, kind.le))
        case inspect.FloatType():
            return rng.choice((0.0, kind.ge, kind.le, round(rng.uniform(-180.0, 180.0), 1)))
        case inspect.BoolType():
            return rng.random() < 0.7
        case inspect.StrType():
            return rng.choice(ids)
        case _:
            return None


def names_in(view: SeatView) -> Names:
    """Of a seat that has a ship."""
    seen: Any = view
    me, station, jobs = seen["me"], seen.get("station", {}), seen.get("jobs", {})
    offers = [each for work in ("rebuild", "swap", "add") for each in station.get(work, ())]
    posted = [job["id"] for job in (*(jobs.get("board") or ()), *jobs.get("held", ()))]
    sections = [each["id"] for each in me["sections"]]
    sections += [id for offer in offers for id in offer.get("sections", ())]
    held = [stack["item"] for stack in me["cargo"]["items"]] + [*station.get("locker", {}).get("items", ())]
    return {
        "ship": [each["id"] for each in (me, *seen["fleet"])],
        "target": [each["id"] for each in (*seen["contacts"], *seen["beacons"], *seen["bodies"]["near"])],
        **dict.fromkeys(("section", "mounts", "at"), sections),
        "item": [
            *held * 6,
            *station.get("prices", ()),
            *(each["item"] for each in station.get("refine", ())),
        ],
        "part": [offer["part"] for offer in offers if offer["part"]],
        "hull": [each["hull"] for each in station.get("hulls", ())],
        "job": posted,
        "to": [*posted, *(each["id"] for each in seen.get("chart", ()))],
        "civilization": [each["id"] for each in seen.get("stances", ())],
    }


def order(rng: Random, names: Names = NO_NAMES, kinds: Sequence[str] = (*ORDERS,)) -> dict[str, Any]:
    """One of these orders, whose fields are of the right types."""
    name = rng.choice(kinds)
    info = inspect.type_info(ORDERS[name])
    assert isinstance(info, inspect.StructType)
    chosen = [field for field in info.fields if field.required or rng.random() < 0.4]
    fields = {field.name: _value(field.type, rng, names.get(field.name) or IDS) for field in chosen}
    return {"order": {"do": name, **fields}}


def at_the_desk(rng: Random) -> list[dict[str, Any]]:
    """One order, or move of the keyboard or mouse. These lanes are the same in a line and in a gesture."""
    click = [{"pointer": {"press": "left"}}, {"pointer": {"release": "left"}}]
    moves: list[list[dict[str, Any]]] = [
        *([order(rng)] for _ in range(4)),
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
