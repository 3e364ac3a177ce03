"""The verbs of flight and salvage that do more than spell an order's fields."""

import re
from functools import partial
from math import hypot, remainder
from typing import Literal

from content.errors import quote
from engine.fronts.text.anchors import named
from engine.fronts.text.arguments import DECIMAL, keyword, last_known, own_ship, place, target
from engine.fronts.text.cockpit import Cockpit, Refused
from engine.fronts.text.verbs.fields import plan_order
from engine.fronts.text.verbs.queueing import queue, queued
from engine.fronts.text.verbs.registry import MANY, Deed, Words, gate, in_turn, saying, verb
from systems.orders.aiming import Face, Roll, Turn
from systems.orders.cargo import Take, TakeCredits
from systems.orders.courses import Goto
from systems.orders.docking import Dock, TakeHelm, Undock
from systems.orders.giving import order_refusal
from systems.orders.registry import read_order
from systems.orders.standing import Fly

DEFAULT_DEG, MOST_DEG = 5.0, 180.0
SWINGS = {"left": (-1.0, 0.0), "right": (1.0, 0.0), "up": (0.0, 1.0), "down": (0.0, -1.0)}
DIRECTIONS: tuple[Literal["port", "intake", "prograde", "retrograde"], ...]
DIRECTIONS = ("port", "intake", "prograde", "retrograde")


@verb(
    "face TARGET",
    "Aim at it. `face port` to dock; `face intake` to scoop",
    gives=(Face,),
    works={"camera.camera_rotate": "TARGET"},
    most=MANY,
)
def face(cockpit: Cockpit, words: Words) -> Deed:
    for direction in DIRECTIONS:
        if " ".join(words).lower() == direction:
            return queue(cockpit, Face(direction=direction))
    lost = last_known(cockpit, words)
    return queue(cockpit, Face(point=lost.position) if lost else Face(target=target(cockpit, words).ref))


def _degrees(words: Words) -> float:
    if words and not (
        re.fullmatch(r"[0-9]{1,3}(\.[0-9]{1,9})?|\.[0-9]{1,9}", words[0]) and float(words[0]) <= MOST_DEG
    ):
        raise Refused(f"DEG is a number from 0 to {MOST_DEG:g}, not {quote(words[0])}")
    return float(words[0]) if words else DEFAULT_DEG


def _swing(way: tuple[float, float], cockpit: Cockpit, words: Words) -> Deed:
    """Swings that are typed one after another add up to one, as a bearing's two figures do."""
    degrees = _degrees(words)
    turn = Turn(right_deg=way[0] * degrees, up_deg=way[1] * degrees)
    apart, last = queue(cockpit, turn), (queued(cockpit, Face, Turn) or [{}])[-1]
    if isinstance(before := read_order(last), Turn):
        right, up = before.right_deg + turn.right_deg, before.up_deg + turn.up_deg
        if (swung := hypot(right, up)) > MOST_DEG:
            right, up = (each / swung * remainder(swung, 360.0) for each in (right, up))
        return lambda _: last.update(right_deg=right, up_deg=up)
    return apart


for _name, _way in SWINGS.items():
    verb(f"{_name} [DEG]", f"Swing the aim {_name}, by {DEFAULT_DEG:g} degrees unless told", gives=(Turn,))(
        partial(_swing, _way)
    )


@verb(
    "roll left|right [DEG]",
    f"Roll about the nose, by {DEFAULT_DEG:g} degrees unless told",
    gives=(Roll,),
    works={"flight.roll_left": "left", "flight.roll_right": "right"},
)
def roll(cockpit: Cockpit, words: Words) -> Deed:
    way = SWINGS[keyword(words[0], ("left", "right"))][0]
    return queue(cockpit, Roll(way * _degrees(words[1:])))


@verb(
    "goto [TARGET]",
    "Autopilot: fly to it, to X Y Z or else to the travel lock, and park",
    gives=(Goto,),
    works={"flight.autopilot_goto": "", "map.map_goto": "TARGET"},
    most=MANY,
)
def goto(cockpit: Cockpit, words: Words) -> Deed:
    if words[2:] and all(map(DECIMAL.fullmatch, words)):
        return queue(cockpit, Goto(point=place(cockpit, words)))
    chosen, lock = target(cockpit, words) if words else None, cockpit.travel_lock
    if chosen and chosen is not lock:
        return queue(cockpit, Goto(target=chosen.ref))
    return in_turn(queue(cockpit, Goto()), saying(f"To the travel lock, {named(lock)}." if lock else ""))


@verb("dock", "Clamp on to the travel lock; when docked, let go", gives=(Dock,), works={"flight.dock": ""})
def dock(cockpit: Cockpit, words: Words) -> Deed:
    if queued(cockpit, Dock, Undock):
        return in_turn()
    return queue(cockpit, Undock() if cockpit.vessel.docked else Dock())


@verb("helm", TakeHelm.summary(), gives=(TakeHelm,), works={"flight.dock_helm": ""})
def helm(cockpit: Cockpit, words: Words) -> Deed:
    return queue(cockpit, TakeHelm(on=not cockpit.is_active(TakeHelm)))


@verb(
    "take ITEM [COUNT]", "Take from a docked wreck; also `take credits`", gives=(Take, TakeCredits), most=MANY
)
def take(cockpit: Cockpit, words: Words) -> Deed:
    if [word.lower() for word in words] == ["credits"]:
        return queue(cockpit, TakeCredits())
    return plan_order(Take, cockpit, words)


@verb("fly SHIP", "Switch, at once, to another of your ships", gives=(Fly,), most=MANY, queues=False)
def fly(cockpit: Cockpit, words: Words) -> Deed:
    order = Fly(ship=cockpit.aboard(own_ship(cockpit, words)).ref)
    gate(order_refusal(cockpit.seat, order))
    return lambda run: run.give(order)
