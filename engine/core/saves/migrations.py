"""Brings a save of an earlier format up to the present one, through a chain of small steps over raw tables.

A step knows only the stored names and values. It imports no component, so it stays right whatever becomes of
the classes. To change what is stored, add a step to the end of the newest chain in `STEPS`, and run
`python -m tests.saves.shape`. A new field that has a default needs no step.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from msgspec import msgpack

from engine.core.saves.envelope import FORMAT

Record = dict[str, Any]
"""A dataclass or a struct as it is stored: its fields by name, with each enum as its value."""


@dataclass(slots=True)
class RawSave:
    body: Record
    """All but the state. `body["notes"]` holds each front's own bytes."""
    tables: dict[str, dict[int, Record]]
    """The components, by tag and then by serial. Serial 0 has the one-of-a-kind ones."""

    def one(self, tag: str) -> Record:
        return self.tables[tag][0]


def _tag_components(save: RawSave) -> None:
    """Format 1 keyed each table by a class name, such as `OpenWorld`. Its tag is `open_world`."""
    save.tables = {re.sub(r"\B(?=[A-Z])", "_", name).lower(): rows for name, rows in save.tables.items()}


def _add_summary(save: RawSave) -> None:
    mission = save.one("mission")
    (scenario,) = (item for item in save.body["footing"]["items"] if item["kind"] == "scenario")
    save.body["summary"] = {
        "scenario": scenario["id"],
        "scenario_digest": scenario["digest"],
        "world_seed": save.one("open_world")["seed"],
        "elapsed_ticks": mission["elapsed_ticks"],
        "has_ship": save.one("cockpit")["ship"] != 0,
    }


def _rename_berths(save: RawSave) -> None:
    for joint in save.tables.get("joint", {}).values():
        joint["berths"] = joint.pop("seats")


def _seat_the_player(save: RawSave) -> None:
    """The one player's state moves to seat 0, whose serial is -1."""
    tables = save.tables
    cockpit = tables.pop("cockpit")[0]
    for tag in ("tally", "controls", "bindings", "screens", "shell", "viewer", "inventory"):
        tables[tag] = {-1: tables[tag][0]}
    ship = cockpit["ship"]
    tables["fleet"] = {
        -1: {"ships": [ship] if ship else [], "flown": ship, "suspended": cockpit["suspended"]}
    }
    tables["knowledge"] = {-1: {"known": cockpit["known"]}}
    tables["crew"] = {ship: {"seat": 0, "keys": cockpit["keys"]}} if ship else {}


def _give_the_seat_its_story(save: RawSave) -> None:
    mission = save.one("mission")
    story = {name: mission[name] for name in ("objectives", "comms", "log")}
    save.tables["story"] = {-1: story | {"markers": save.one("staging")["markers"]}}
    save.tables["fleet"][-1]["ended"] = mission["outcome"] is not None


def _centre_the_world_on_the_seat(save: RawSave) -> None:
    world = save.one("open_world")
    centre = world.pop("centre")
    world["centres"] = [] if world["seed"] is None else [centre]


def _name_taps_by_wire(save: RawSave) -> None:
    wires = {
        "stop": "flight.autopilot_stop",
        "goto": "flight.autopilot_goto",
        "orbit": "flight.autopilot_orbit",
        "manual": "flight.autopilot_off",
        "dock": "flight.dock",
        "helm": "flight.dock_helm",
        "next_section": "targeting.component_next",
        "previous_section": "targeting.component_prev",
    }
    for intent in save.tables.get("intent", {}).values():
        intent["taps"] = [wires[tap] for tap in intent["taps"]]


STEPS: dict[int, tuple[Callable[[RawSave], None], ...]] = {
    1: (
        _tag_components,
        _add_summary,
        _rename_berths,
        _seat_the_player,
        _give_the_seat_its_story,
        _centre_the_world_on_the_seat,
        _name_taps_by_wire,
    ),
}
"""For each earlier format, the steps that lead to the next, in order. Each changes the save in place."""


def migrate(encoded: bytes, format: int) -> bytes:
    """The body of a save of this format, as the present format would hold it."""
    if format == FORMAT:
        return encoded
    body = msgpack.decode(encoded, type=Record)
    state = msgpack.decode(body.pop("state"), type=dict[str, list[tuple[int, Record]]])
    save = RawSave(body, {tag: dict(rows) for tag, rows in state.items()})
    for earlier in range(format, FORMAT):
        for step in STEPS[earlier]:
            step(save)
    tables = {tag: sorted(rows.items()) for tag, rows in sorted(save.tables.items()) if rows}
    return msgpack.encode(save.body | {"state": msgpack.encode(tables)})
