"""The aim, the drive, the jets and the helm's keys."""

import re
from collections.abc import Sized
from functools import partial

from content.errors import quote
from engine.core.wires import RADAR_HOLD
from engine.fronts.text.anchors import named
from engine.fronts.text.bearings import INTAKE, PORT, wanted_load
from engine.fronts.text.errands import GOTO, errand_refusal
from engine.fronts.text.hands import DRIVE, FREE_LOOK, NO_SWING, PUSHES, STANCE, hold, will_be_down
from engine.fronts.text.seat import Errand
from engine.fronts.text.targets import keyword, target, whole
from engine.fronts.text.verbs.registry import MANY, Deed, Words, gate, in_turn, verb
from engine.fronts.text.view import Refused, View
from engine.perception.actions import controls_refusal
from systems.seats import Seat as WorldSeat

DEFAULT_DEG, MOST_DEG = 5.0, 180.0
MOST_JET_TICKS, MOST_QUEUED = 3600, 100
SWITCH = ("on", "off")
CANCEL = "flight.autopilot_off"
SWINGS = {"left": (-1.0, 0.0), "right": (1.0, 0.0), "up": (0.0, 1.0), "down": (0.0, -1.0)}
DIRECTIONS = {"ahead": "forward", "aft": "back", "backward": "back", "port": "left", "starboard": "right"}
HINTS = {
    "no travel lock": "`face TARGET`, `radar on` and `wait 90` with the weapons down make one",
    "the other ship has the helm": "`helm` takes it, and `dock` undocks",
    "no fine lock": "it settles after 90 ticks of a combat lock on a ship",
    "no travel lock on a ship with a free port": "`face TARGET`, `radar on` and `wait 90` make one",
    "the ports are too far apart": "the frame's `dock` rows say how far, and `rcs` closes",
    "the ports do not face each other": "`face port` squares up",
    "the ships are moving too fast": "`rcs` slows you",
    "not docked": "`dock` joins the ship that you have a travel lock on",
}


def allowed(refusal: str | None) -> None:
    """Raises a gate's refusal, with the verbs that would mend it."""
    withheld = "the scenario has it switched off for now" if refusal and refusal.endswith("withheld") else ""
    gate(refusal, HINTS.get(refusal or "", withheld))


def room_in(queued: Sized) -> None:
    if len(queued) >= MOST_QUEUED:
        raise Refused(f"{MOST_QUEUED} of those are queued already; `wait` carries them out")


def _aim_gate(view: View) -> None:
    sim, queue, vessel = view.sim, view.queue, view.vessel
    gate(controls_refusal(WorldSeat(sim, 0)))
    if will_be_down(sim, queue, STANCE) or will_be_down(sim, queue, FREE_LOOK):
        return
    leaving = CANCEL in queue.taps or queue.jets or will_be_down(sim, queue, DRIVE)
    if vessel.course and not leaving:
        gate("the autopilot is steering", "`manual` takes over, and `freelook on` turns only the radar")
    if vessel.docked and not vessel.docked.at_helm and view.action("DOCK", "UNDOCK").wire not in queue.taps:
        gate("the other ship has the helm", "`helm` takes it, and `freelook on` turns only the radar")


@verb(
    "face TARGET",
    "Aim at it. `face port` to dock; `face intake` to scoop",
    works={"camera.camera_rotate": "TARGET"},
    most=MANY,
)
def face(view: View, words: Words) -> Deed:
    facing, queue = " ".join(words).lower(), view.queue
    if facing == PORT:
        allowed(None if view.vessel.ports else "no travel lock on a ship with a free port")
    elif facing == INTAKE:
        gate(None if wanted_load(view.vessel) else "no canister that fits the hold is near a working intake")
    else:
        facing = str(target(view, words).number)
    _aim_gate(view)

    def deed(_: object) -> None:
        queue.facing, queue.swing_deg = facing, NO_SWING

    return deed


def _swing(way: tuple[float, float], view: View, words: Words) -> Deed:
    if words and not (
        re.fullmatch(r"[0-9]{1,3}(\.[0-9]{1,9})?|\.[0-9]{1,9}", words[0]) and float(words[0]) <= MOST_DEG
    ):
        raise Refused(f"DEG is a number from 0 to {MOST_DEG:g}, not {quote(words[0])}")
    degrees, queue = float(words[0]) if words else DEFAULT_DEG, view.queue
    _aim_gate(view)

    def deed(_: object) -> None:
        queue.swing_deg = queue.swing_deg[0] + way[0] * degrees, queue.swing_deg[1] + way[1] * degrees

    return deed


for _name, _way in SWINGS.items():
    verb(f"{_name} [DEG]", f"Swing the aim {_name}, by {DEFAULT_DEG:g} degrees unless told")(
        partial(_swing, _way)
    )


def switch(view: View, wire: str, on: bool, refusal: str | None) -> Deed:
    """A key can always be let go."""
    _ = view.vessel
    allowed(refusal if on else None)
    room_in(view.queue.moves.get(wire, []))
    return lambda _: hold(view.sim, view.queue, wire, on)


@verb(
    "freelook on|off", "While on, the aim turns the radar but not the ship", works={"camera.free_look": "on"}
)
def freelook(view: View, words: Words) -> Deed:
    return switch(view, FREE_LOOK, keyword(words[0], SWITCH) == "on", controls_refusal(view.game.seat(0)))


@verb("burn on|off", "The main drive. It stays on, and nothing slows you", works={"flight.main_drive": "on"})
def burn(view: View, words: Words) -> Deed:
    return switch(view, DRIVE, keyword(words[0], SWITCH) == "on", view.action("DRIVE").refusal)


@verb(
    "rcs DIRECTION TICKS",
    "Jets: forward back left right up down; 0.8 m/s a tick",
    works={"flight.rcs_modifier": "DIRECTION TICKS", "flight.rcs_aim": "DIRECTION TICKS"},
)
def rcs(view: View, words: Words) -> Deed:
    direction = keyword(DIRECTIONS.get(words[0].lower(), words[0]), PUSHES)
    ticks = whole(words[1], "TICKS", 1, MOST_JET_TICKS)
    allowed(view.action("RCS").refusal)
    room_in(view.queue.jets)
    return lambda _: view.queue.jets.append((direction, ticks))


def _hands_off(view: View) -> None:
    """The drive or the jets would cancel the autopilot in the tick that engaged it."""
    view.queue.jets = []
    view.queue.moves.pop(DRIVE, None)
    hold(view.sim, view.queue, DRIVE, False)
    # Left on after it has locked, the radar would take whatever the nose swept across at the flip.
    search = view.vessel.targeting.search
    if search and search.dwell_share is None and RADAR_HOLD not in view.queue.moves:
        hold(view.sim, view.queue, RADAR_HOLD, False)


def _engage(name: str, view: View, words: Words) -> Deed:
    action, queue = view.action(name), view.queue
    allowed(action.refusal)
    allowed("no travel lock" if name == "GOTO" and view.travel_lock is None else None)
    room_in(queue.taps)

    def deed(_: object) -> None:
        _hands_off(view)
        # The key of the action that is engaged would cancel it, so whatever is engaged is cancelled first.
        queue.taps += [CANCEL] * bool(action.active or action.wire in queue.taps) + [action.wire]
        view.seat.memory.course_asked = True

    if name == "GOTO" and (lock := view.travel_lock):
        return in_turn(deed, lambda console: console.say(f"To the travel lock, {named(lock)}."))
    return deed


verb("stop", "Autopilot: turn round and brake to rest", works={"flight.autopilot_stop": ""})(
    partial(_engage, "STOP")
)


@verb(
    "goto [TARGET]",
    "Autopilot: fly to the travel lock, or TARGET, and park",
    works={"flight.autopilot_goto": "", "map.map_goto": "TARGET"},
    most=MANY,
)
def goto(view: View, words: Words) -> Deed:
    chosen = target(view, words) if words else None
    if chosen is None or chosen is view.travel_lock:
        return _engage("GOTO", view, words)
    errand = Errand(GOTO, subject=chosen.number)
    allowed(errand_refusal(view.sim, errand))
    room_in(view.queue.errands)

    def deed(_: object) -> None:
        _hands_off(view)
        view.queue.errands.append(errand)
        view.seat.memory.course_asked = True

    return deed


verb("orbit", "Autopilot: circle the gravity well that you are in", works={"flight.autopilot_orbit": ""})(
    partial(_engage, "ORBIT")
)


def tap(view: View, wire: str, refusal: str | None, *, once: bool = True) -> Deed:
    """`once` is for a key that toggles, which a second press in the same tick would undo."""
    allowed(refusal)
    room_in(view.queue.taps)
    return lambda _: None if once and wire in view.queue.taps else view.queue.taps.append(wire)


@verb("manual", "Switch the autopilot off", works={"flight.autopilot_off": ""})
def manual(view: View, words: Words) -> Deed:
    engaging = view.queue.taps or view.queue.errands
    press = tap(view, CANCEL, None if engaging else view.action("CANCEL").refusal, once=False)

    def deed(_: object) -> None:
        view.queue.errands = [errand for errand in view.queue.errands if errand.kind != GOTO]

    return in_turn(deed, press)


@verb("dock", "Clamp on to the travel lock; when docked, let go", works={"flight.dock": ""})
def dock(view: View, words: Words) -> Deed:
    action = view.action("DOCK", "UNDOCK")
    return tap(view, action.wire, action.refusal)


@verb("helm", "Take the helm of a docked pair, or give it back", works={"flight.dock_helm": ""})
def helm(view: View, words: Words) -> Deed:
    action = view.action("HELM")
    return tap(view, action.wire, action.refusal)
