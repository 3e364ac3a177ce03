"""The numbered rows of `actions`. A row is a line to type, and is disabled when that would fail."""

from typing import NamedTuple

from components.mission import Mission
from engine.fronts.text.anchors import OBJECTIVE, SECTION, anchor_of
from engine.fronts.text.hands import FREE_LOOK, is_beaming, is_down
from engine.fronts.text.page import safe
from engine.fronts.text.seat import Anchor
from engine.fronts.text.verbs.registry import plan_line
from engine.fronts.text.view import Refused, View
from engine.perception.facts import Contact, Kind

FREE, AMMUNITION = "no cost", "ammunition"


class Row(NamedTuple):
    line: str
    cost: str = FREE
    control: bool = False
    active: bool = False
    elsewhere: str | None = None
    """Why the line, though it may be legal, would not act on the thing that the rows are for."""


def refusal_of(view: View, row: Row) -> str | None:
    try:
        plan_line(view, row.line)
    except Refused as refusal:
        return str(refusal)
    return row.elsewhere


def row_text(view: View, number: int, row: Row) -> str:
    refusal = refusal_of(view, row)
    marks = (
        ["active"] * row.active + ["CONTROL"] * row.control + ([f"DISABLED: {refusal}"] if refusal else [])
    )
    return " | ".join([f"actions: {number}. {safe(row.line)}", row.cost, *map(safe, marks)])


def _setting(on: str, off: str, active: bool, cost: str = FREE, elsewhere: str | None = None) -> list[Row]:
    return [Row(on, cost, True, active, elsewhere), Row(off, FREE, True)]


def _general(view: View) -> list[Row]:
    """The key hints."""
    return [
        *_setting("radar on", "radar off", view.action("RADAR").active),
        Row("radar clear"),
        *_setting("weapons up", "weapons down", view.action("WEAPONS").active),
        *_setting("burn on", "burn off", view.action("DRIVE").active),
        *_setting("freelook on", "freelook off", is_down(view.sim, FREE_LOOK)),
        Row("stop", active=view.action("STOP").active),
        Row("orbit", active=view.action("ORBIT").active),
        Row("manual"),
    ]


def _trade(view: View, contact: Contact) -> list[Row]:
    stall = view.vessel.stall
    if stall is None or stall.number != contact.number:
        return []
    own, rows = view.vessel.freight.contents, [Row("helm", control=True, active=view.action("HELM").active)]
    if stall.trades:
        rows += [Row(f"buy {item.value}", f"{item.ask} credits") for item, _ in stall.contents]
        return rows + [
            Row(f"sell {item.value}", f"1 {item.value}, for {item.bid} credits") for item, _ in own
        ]
    rows += [Row("take credits"), *(Row(f"take {item.value} all") for item, _ in stall.contents)]
    return rows + [Row(f"give {item.value}", f"1 {item.value}") for item, _ in own]


def _contact(view: View, contact: Contact) -> list[Row]:
    vessel, number, stall = view.vessel, contact.number, view.vessel.stall
    no_travel = None if contact is view.travel_lock else "it is not the travel lock"
    no_combat = None if contact is view.combat_lock else "it is not the combat lock"
    flying = view.action("GOTO").active and vessel.course is not None
    rows = [
        Row(f"face {number}"),
        Row(
            f"goto {number}",
            active=flying and bool(vessel.course and vessel.course.destination == contact.label),
        ),
    ]
    if contact.kind in (Kind.SHIP, Kind.TORPEDO, Kind.WRECK, Kind.ASTEROID):
        firing = any(mount.firing for mount in vessel.armament.mounts)
        rows += _setting("fire", "cease", firing, AMMUNITION, no_combat)
    if contact.kind is Kind.SHIP:
        rows += [Row(f"component {way}", elsewhere=no_combat) for way in ("next", "prev")]
        other = None if stall and stall.number == number else "you are docked with another ship"
        rows += [Row("face port", elsewhere=no_travel)]
        rows += [Row("dock", active=stall is not None and not other, elsewhere=other if stall else no_travel)]
    if contact.kind is Kind.ASTEROID:
        beams, beaming = vessel.freight.beams, is_beaming(view.sim, vessel)
        rows += _setting(
            "mine on", "mine off", beaming, FREE, no_travel or next((b.refusal for b in beams), None)
        )
    if contact.kind is Kind.CANISTER:
        rows.append(Row("face intake"))
    return [*rows, *_general(view), *_trade(view, contact)]


def _section(view: View, id: str) -> list[Row]:
    rows = [Row(f"repair {id}", "1 HullPlate")]
    for mount in view.vessel.armament.mounts:
        if mount.id == id:
            rows += _setting(f"fire {id}", f"cease {id}", mount.firing, AMMUNITION)
            rows.append(Row(f"select toggle {id}", control=True, active=mount in view.selection))
    return rows


def rows_for(view: View, anchor: Anchor | None) -> list[Row] | None:
    """None for a thing that is gone. With no anchor, the rows that need no target."""
    prompt = view.readout.mission.prompt
    scene = [Row("skip" if prompt.verb == "SKIP" else "continue")] if prompt else []
    if anchor is None:
        return [*(_general(view) if view.readout.vessel else []), *scene]
    kind, name = anchor
    if kind == OBJECTIVE:
        names = view.seat.memory.objectives
        is_open = any(names.get(id) == name for id in view.sim.one(Mission).objectives)
        return [Row("objective"), *_general(view), *scene] if is_open else None
    contacts = view.vessel.contacts
    if kind == SECTION:
        return _section(view, name) if any(part.id == name for part in view.vessel.parts) else None
    contact = next((each for each in contacts if anchor_of(each) == anchor), None)
    return None if contact is None else [*_contact(view, contact), *scene]
