"""The numbered rows of `actions`. A row is a line to type, and is disabled when that would fail."""

from functools import partial
from typing import NamedTuple

from components.mission import Story
from engine.fronts.text.anchors import OBJECTIVE, SECTION, anchor_of
from engine.fronts.text.cockpit import Cockpit, Refused
from engine.fronts.text.notes import Anchor
from engine.fronts.text.page import only, safe
from engine.fronts.text.stations import MOST_REBUILDS
from engine.fronts.text.verbs.fields import arguments_of
from engine.fronts.text.verbs.registry import VERBS, plan_line
from engine.perception.facts import Contact, Kind
from systems.cargo.trade import Deal, price
from systems.orders.aiming import FreeLook
from systems.orders.cargo import Mine
from systems.orders.standing import StandingOrder
from systems.orders.stations import Strip
from systems.sensing.ids import number_for

FREE, AMMUNITION = "no cost", "ammunition"
LAID_OUT = {
    *("burn", "stop", "goto", "orbit", "manual", "dock", "undock", "helm", "fly", "take", "repair", "mine"),
    *("radar", "weapons", "component", "fire", "cease", "face", "left", "right", "up", "down", "freelook"),
    *("rebuild", "delete", "board", "buy_station", "strip"),
}
"""The verbs that this module places by hand. Any other verb of an order gets its rows from `_derived`."""
MOST_SHIPS = 4
"""How many of the seat's other ships have rows of standing orders."""


class Row(NamedTuple):
    line: str
    cost: str = FREE
    control: bool = False
    active: bool = False
    elsewhere: str | None = None
    """Why the line, though it may be legal, would not act on the thing that the rows are for."""


def refusal_of(cockpit: Cockpit, row: Row) -> str | None:
    try:
        plan_line(cockpit, row.line)
    except Refused as refusal:
        return str(refusal)
    return row.elsewhere


def row_text(cockpit: Cockpit, number: int, row: Row) -> str:
    refusal = refusal_of(cockpit, row)
    marks = only({"active": row.active, "CONTROL": row.control, f"DISABLED: {refusal}": refusal})
    return " | ".join([f"actions: {number}. {safe(row.line)}", row.cost, *map(safe, marks)])


def _setting(on: str, off: str, active: bool, cost: str = FREE, elsewhere: str | None = None) -> list[Row]:
    return [Row(on, cost, True, active, elsewhere), Row(off, FREE, True)]


def _derived(cockpit: Cockpit, field: str = "", word: str = "") -> list[Row]:
    """The rows of the orders that need only this field, with the word for it, or else need none."""
    rows: list[Row] = []
    others = [number_for(cockpit.seat, ship) for ship in cockpit.seat.ships if ship != cockpit.seat.ship]
    for name, each in VERBS.items():
        if name in LAID_OUT or not each.gives:
            continue
        kind = each.gives[0]
        needs = [argument.field for argument in arguments_of(kind) if argument.required]
        if needs == ["on"] and not field:
            rows += _setting(f"{name} on", f"{name} off", cockpit.is_active(kind))
        elif needs == ([field] if field else []):
            line = f"{name} {word}".rstrip()
            if issubclass(kind, StandingOrder):
                rows += [Row(f"order {ship} {line}") for ship in others[:MOST_SHIPS] if str(ship) != word]
            else:
                rows.append(Row(line, active=cockpit.is_active(kind)))
    return rows


def _general(cockpit: Cockpit) -> list[Row]:
    """The key hints."""
    return [
        *_setting("radar on", "radar off", cockpit.action("RADAR").active),
        Row("radar clear"),
        *_setting("weapons up", "weapons down", cockpit.action("WEAPONS").active),
        *_setting("burn on", "burn off", cockpit.action("DRIVE").active),
        *_setting("freelook on", "freelook off", cockpit.is_active(FreeLook)),
        Row("stop", active=cockpit.action("STOP").active),
        Row("orbit", active=cockpit.action("ORBIT").active),
        Row("manual"),
    ]


def _services(cockpit: Cockpit) -> list[Row]:
    if (host := cockpit.vessel.host) is None:
        return []
    rows = [
        Row(f"rebuild {each.sections[0]}", f"{each.price_cr} credits")
        for each in host.rebuild[:MOST_REBUILDS]
    ]
    rows += [Row(f"add {each.part}", f"{each.price_cr} credits") for each in host.add]
    rows += [Row(f"swap {each.sections[0]} {each.part}", f"{each.price_cr} credits") for each in host.swap]
    rows += [Row(f"refine {each.item}", f"{each.fee_cr} credits") for each in host.refine]
    rows += [Row(f"buy_hull {each.hull}", f"{each.price_cr} credits") for each in host.hulls]
    rows += [Row(f"board {each.berth}") for each in host.parked]
    if host.locker:
        rows += [Row(f"store {item.id} max") for item, _ in cockpit.vessel.freight.contents]
        rows += [Row(f"withdraw {item} max") for item in host.locker.items]
    return rows + ([] if host.price_cr is None else [Row("buy_station", f"{host.price_cr} credits")])


def _trade(cockpit: Cockpit, contact: Contact) -> list[Row]:
    stall = cockpit.vessel.stall
    if stall is None or stall.number != contact.number:
        return []
    own, rows = (
        cockpit.vessel.freight.contents,
        [Row("helm", control=True, active=cockpit.action("HELM").active)],
    )
    if stall.trades:
        quote = partial(price, cockpit.seat.sim, cockpit.vessel.serial)
        rows += [
            Row(f"buy {item.id}", f"{quote(Deal.BUY, item.id, 1)} credits") for item, _ in stall.contents
        ]
        rows += _services(cockpit)
        return rows + [
            Row(f"sell {item.id}", f"1 {item.id}, for {quote(Deal.SELL, item.id, 1)} credits")
            for item, _ in own
        ]
    rows += _setting("strip on", "strip off", cockpit.is_active(Strip))
    rows += [Row("take credits"), *(Row(f"take {item.id} all") for item, _ in stall.contents)]
    return rows + [Row(f"give {item.id}", f"1 {item.id}") for item, _ in own]


def _contact(cockpit: Cockpit, contact: Contact) -> list[Row]:
    vessel, number, stall = cockpit.vessel, contact.number, cockpit.vessel.stall
    no_travel = None if contact is cockpit.travel_lock else "it is not the travel lock"
    no_combat = None if contact is cockpit.combat_lock else "it is not the combat lock"
    flying = cockpit.action("GOTO").active and vessel.course is not None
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
        beams, beaming = vessel.freight.beams, cockpit.is_active(Mine)
        rows += _setting(
            "mine on", "mine off", beaming, FREE, no_travel or next((b.refusal for b in beams), None)
        )
    if contact.kind is Kind.CANISTER:
        rows.append(Row("face intake"))
    rows += [*_general(cockpit), *_trade(cockpit, contact)]
    if contact.own:
        rows.append(Row(f"fly {number}"))
    return [*rows, *_derived(cockpit, "target", str(number)), *_derived(cockpit)]


def _section(cockpit: Cockpit, id: str) -> list[Row]:
    rows = [Row(f"repair {id}", "1 HullPlate")]
    rows += [Row(f"delete {id}")] if cockpit.vessel.host else []
    for mount in cockpit.vessel.armament.mounts:
        if mount.id == id:
            rows += _setting(f"fire {id}", f"cease {id}", mount.firing, AMMUNITION)
            rows.append(Row(f"select toggle {id}", control=True, active=mount in cockpit.selection))
    return rows + _derived(cockpit, "section", id)


def rows_for(cockpit: Cockpit, anchor: Anchor | None) -> list[Row] | None:
    """The rows of what can be done with a thing.

    None for a thing that is gone. With no anchor, the rows that need no target.
    """
    prompt = cockpit.facts.mission.prompt
    scene = [Row("skip" if prompt.verb == "SKIP" else "continue")] if prompt else []
    if anchor is None:
        return [*_general(cockpit), *scene, *_derived(cockpit)] if cockpit.facts.vessel else scene
    kind, name = anchor
    if kind == OBJECTIVE:
        names = cockpit.notes.log.objectives
        is_open = any(names.get(id) == name for id in cockpit.seat.one(Story).objectives)
        return [Row("objective"), *_general(cockpit), *scene] if is_open else None
    contacts = cockpit.vessel.contacts
    if kind == SECTION:
        return _section(cockpit, name) if any(part.id == name for part in cockpit.vessel.parts) else None
    contact = next((each for each in contacts if anchor_of(each) == anchor), None)
    return None if contact is None else [*_contact(cockpit, contact), *scene]
