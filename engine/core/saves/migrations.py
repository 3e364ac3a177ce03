"""Brings a save of an earlier format up to the present one, through a chain of small steps over raw tables.

A step knows only the stored names and values. It imports no component, so it stays right whatever becomes of
the classes. To change what is stored, add a step to the end of the newest chain in `STEPS`, and run
`python -m tests.saves.shape`. A new field that has a default needs no step.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from math import hypot, remainder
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
    story = {name: mission.pop(name) for name in ("objectives", "comms", "log")}
    save.tables["story"] = {-1: story | {"markers": save.one("staging").pop("markers")}}


def _note_that_play_has_ended(save: RawSave) -> None:
    save.tables["fleet"][-1]["ended"] = save.one("mission")["outcome"] is not None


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


def _leave_detours_to_the_autopilot(save: RawSave) -> None:
    for mind in save.tables.get("mind", {}).values():
        del mind["detour"]


def _queued_lines(queue: Record) -> list[str]:
    """The lines that would queue again what text mode had queued as keys, swings and errands."""
    held = {
        "flight.main_drive": ("burn", "on", "off"),
        "camera.free_look": ("freelook", "on", "off"),
        "targeting.combat_stance": ("weapons", "up", "down"),
        "targeting.radar_hold": ("radar", "on", "off"),
    }
    # These may have waited for several ticks, so the lines typed since the last one are not all of them.
    lasting = ("fire", "face", "left", "right", "up", "down", "rcs")
    lines = [line for line in queue["typed"] if line.partition(" ")[0] not in lasting]
    for wire, (verb, down, up) in held.items():
        if (moves := queue["moves"].get(wire)) and not any(line.startswith(f"{verb} ") for line in lines):
            lines.insert(0, f"{verb} {down if moves[-1] == 'down' else 'clear' if 'flick' in moves else up}")
    lines += [f"fire {mount}" for mount in queue["triggers"]]
    if queue["facing"]:
        lines.append(f"face {queue['facing']}")
    swung = hypot(*queue["swing_deg"])
    for degrees, ways in zip(queue["swing_deg"], (("right", "left"), ("up", "down")), strict=True):
        if degrees := round(degrees and degrees * remainder(swung, 360.0) / swung, 4):
            lines.append(f"{ways[degrees < 0.0]} {abs(degrees):g}")
    return lines + [f"rcs {direction} {ticks}" for direction, ticks in queue["jets"]]


def _queue_text_as_lines(save: RawSave) -> None:
    notes = save.body["notes"]
    if "text" in notes:
        text = msgpack.decode(notes["text"], type=Record)
        text["unread"], text["log"] = _queued_lines(text.pop("queue")), text.pop("memory")
        notes["text"] = msgpack.encode(text)


def _remember_the_surroundings(save: RawSave) -> None:
    """Format 1 had no stations. It noted no changes, so all that is loaded may have been changed."""
    world = save.one("open_world")
    world["entered"] = world["centres"]
    blocks = (product(*(range(axis - 2, axis + 3) for axis in centre)) for centre in world["centres"])
    world["unsettled"] = [
        list(each) for block in blocks for each in block if list(each) not in world["arriving"]
    ]
    for native in save.tables.get("native", {}).values():
        native["changed"] = True


STEPS: dict[int, tuple[Callable[[RawSave], None], ...]] = {
    1: (
        _tag_components,
        _add_summary,
        _rename_berths,
        _seat_the_player,
        _give_the_seat_its_story,
        _note_that_play_has_ended,
        _centre_the_world_on_the_seat,
        _name_taps_by_wire,
        _leave_detours_to_the_autopilot,
        _queue_text_as_lines,
        _remember_the_surroundings,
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
