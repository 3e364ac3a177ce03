"""The three sets of actions, and the gestures that an action stands for.

A button says what is wanted, and the view says what is so. Only the difference is sent, so nothing is
remembered between steps, and an action means the same whatever came before it.
"""

from collections.abc import Iterator
from math import isnan

import numpy as np

from bench.client import Gesture, aim, pointer_press, pointer_release, pointer_to, press, release, wheel
from bench.requests.gestures import MAX_AIM_TICKS
from bench.tasks.situation import Situation
from components.text import clip
from engine.protocol.arguments import check_whole
from engine.protocol.report import Json

DEFAULT_TICKS_PER_STEP = 6
AIM_PX_PER_TICK = 26.2
"""One degree."""
RCS_PX_PER_TICK = 33.4
RCS_NOTCHES_PER_TICK = 1.34
"""Each is a full push."""
HELD_WIRES = {
    "drive": "flight.main_drive",
    "rcs": "flight.rcs_modifier",
    "stance": "targeting.combat_stance",
    "radar": "targeting.radar_hold",
}
AUTOPILOTS = ("stop", "goto", "orbit")
ACTIONS = (
    *("yaw", "pitch", "rcs.starboard", "rcs.up", "rcs.ahead"),
    *HELD_WIRES,
    *AUTOPILOTS,
    *("dock", "fire", "beam", "sell"),
)
MOST_QUOTED_CHARS = 400

Wishes = dict[str, float]
"""A value from -1 to 1 for each of `ACTIONS`."""

NO_WISHES: Wishes = dict.fromkeys(ACTIONS, 0.0)
FINE_TURN, NUDGE = 0.15, 0.5
TURNS = {"starboard": ("yaw", 1.0), "port": ("yaw", -1.0), "up": ("pitch", 1.0), "down": ("pitch", -1.0)}
PUSHES = {"starboard": "port", "up": "down", "ahead": "astern"}
MOVES: dict[str, Wishes] = {
    "coast": {},
    **{f"turn.{way}": {axis: sign} for way, (axis, sign) in TURNS.items()},
    **{f"trim.{way}": {axis: sign * FINE_TURN} for way, (axis, sign) in TURNS.items()},
    **{
        f"push.{way}": {"rcs": 1.0, f"rcs.{axis}": push}
        for axis, opposite in PUSHES.items()
        for way, push in ((axis, NUDGE), (opposite, -NUDGE))
    },
    **{name: {name: 1.0} for name in ("drive", "radar", *AUTOPILOTS, "dock", "beam")},
    "target": {"stance": 1.0, "radar": 1.0},
    "fire": {"stance": 1.0, "fire": 1.0},
    "sell": {"dock": 1.0, "sell": 1.0},
}
ACTION_SETS = {
    "full": ACTIONS,
    "flight": tuple(name for name in ACTIONS if name not in ("stance", "fire", "beam", "sell")),
    "discrete": tuple(MOVES),
}
"""The names of a set's entries, or of its choices."""


def check_ticks_per_step(ticks: object) -> int:
    return check_whole("ticks_per_step", ticks, 1, MAX_AIM_TICKS)


def read_action(action: object, action_set: str = "full") -> Wishes:
    """Each of `ACTIONS` by name, clipped. Raises `ValueError` for what is no action of that set."""
    names, is_choice = ACTION_SETS[action_set], action_set == "discrete"

    def refusal(fault: str) -> ValueError:
        quoted = clip(" ".join(repr(action).split()), MOST_QUOTED_CHARS)
        wanted = f"a whole number from 0 to {len(names) - 1}" if is_choice else f"{len(names)} numbers"
        return ValueError(f"an action of the set {action_set!r} is {wanted}, but this one {fault}: {quoted}")

    try:
        array = np.asarray(action)
    except (TypeError, ValueError, RuntimeError):
        raise refusal("is no array") from None
    if array.dtype.kind not in "biuf":
        raise refusal("holds something else")
    if array.shape != (() if is_choice else (len(names),)):
        raise refusal(f"has the shape {array.shape}")
    if is_choice:
        if array.dtype.kind not in "iu" or not 0 <= array < len(names):
            raise refusal("is not")
        return NO_WISHES | MOVES[names[int(array)]]
    values = array.tolist()
    if any(map(isnan, values)):
        raise refusal("holds NaN")
    if min(values) < -1.0 or max(values) > 1.0:
        values = [max(-1.0, min(value, 1.0)) for value in values]
    return NO_WISHES | dict(zip(names, values, strict=True))


def gestures(wishes: Wishes, now: Situation | None, ticks: int) -> list[Gesture]:
    """The one act that carries out an action for `ticks` ticks."""
    if now is None:
        return []
    me, held = now.me, now.view["inputs"]["held"]
    made = [
        release(wire) if wire in held else press(wire)
        for name, wire in HELD_WIRES.items()
        if (wishes[name] > 0.0) != (wire in held)
    ]
    made += _thrust(wishes, ticks) if wishes["rcs"] > 0.0 else _turn(wishes, ticks)
    made += _autopilot(wishes, me)
    made += _triggers(wishes, me, held)
    docking = me["docking"]
    if (wishes["dock"] > 0.0) != docking["docked"]:
        if docking["docked"] or (docking["pair"] and docking["pair"]["eligible"]):
            made += _strike("flight.dock")
    elif docking["docked"] and wishes["sell"] > 0.0 and now.ore_aboard:
        made += _sale(now.ore)
    return made


def _strike(wire: str) -> list[Gesture]:
    """Within one tick. A `tap` takes two, and would lengthen a step of one."""
    return [press(wire), release(wire)]


def _turn(wishes: Wishes, ticks: int) -> Iterator[Gesture]:
    x, y = round(wishes["yaw"] * AIM_PX_PER_TICK, 2), round(-wishes["pitch"] * AIM_PX_PER_TICK, 2)
    if x or y:
        yield aim("camera.camera_rotate", x, y, ticks)


def _thrust(wishes: Wishes, ticks: int) -> Iterator[Gesture]:
    x = round(wishes["rcs.starboard"] * RCS_PX_PER_TICK, 2)
    y = round(-wishes["rcs.ahead"] * RCS_PX_PER_TICK, 2)
    if x or y:
        yield aim("flight.rcs_aim", x, y, ticks)
    if notches := round(wishes["rcs.up"] * RCS_NOTCHES_PER_TICK, 3):
        yield wheel(notches, ticks)


def _autopilot(wishes: Wishes, me: Json) -> list[Gesture]:
    """The drive and RCS would cancel one at once, and its own key would cancel one that is engaged."""
    name = max(AUTOPILOTS, key=wishes.__getitem__)
    engaged = (me["autopilot"]["engaged"] or {}).get("action")
    if wishes[name] <= 0.0 or wishes["drive"] > 0.0 or wishes["rcs"] > 0.0 or engaged == name.title():
        return []
    return _strike(f"flight.autopilot_{name}")


def _triggers(wishes: Wishes, me: Json, held: list[str]) -> list[Gesture]:
    """Only a press while the weapons are hot counts, so a trigger waits for that, and is pressed anew."""
    firing, mining = wishes["fire"] > 0.0 and me["weapons_hot"], wishes["beam"] > 0.0
    wanted, slack = [], False
    for section in me["sections"]:
        weapon = section.get("weapon")
        if firing if weapon else mining and section["class"] == "Mining":
            wanted.append(f"section.{section['id']}")
            slack |= bool(weapon) and not weapon["firing"]
    wanted.sort()
    down = [wire for wire in held if wire.startswith("section.")]
    if down == wanted and not slack:
        return []
    # Sections share keys, and letting one go lets go of them all.
    return [*map(release, down), *map(press, wanted)]


def _sale(ore: str) -> list[Gesture]:
    """The clicks that sell a whole stack from the Inventory."""
    targets = ("InterfaceTabInventory", f"InventoryRowOwn{ore}")
    targets_in_draft = ("InventoryDraftSell", "InventoryDraftAll", "InventoryDraftConfirm")
    clicks = [
        each
        for name in targets + targets_in_draft
        for each in (pointer_to(name), pointer_press(), pointer_release())
    ]
    return [*_strike("system.interface_toggle"), *clicks, *_strike("system.interface_toggle")]
