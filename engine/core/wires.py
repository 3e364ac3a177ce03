"""The input registry: every wire, the context in which it is live, its keys and what it does."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache

from components.controls import Controls, Pause
from components.flight import Intent
from components.mission import Mission
from components.orders import Control
from components.screens import Bindings, Screens
from components.sectors import OpenWorld
from components.stations import Station
from engine.core.session import at_menu, show
from systems.flight.docking import partner_of
from systems.orders.order import Key, Order
from systems.orders.registry import KEYS
from systems.script.runner import confirm, skip
from systems.seats import Seat

PANES = ("map", "ship", "inventory", "station", "jobs")
ALWAYS, FLIGHT, VIEWER = "always", "flight", "viewer"
SECTION_PREFIX = "section."
KEY_LABELS = {
    "MouseLeft": "LMB",
    "MouseRight": "RMB",
    "MouseMiddle": "MMB",
    "ControlLeft": "Ctrl",
    "ShiftLeft": "Shift",
    "AltLeft": "Alt",
    "BracketLeft": "[",
    "BracketRight": "]",
}


@dataclass(frozen=True, slots=True, eq=False)
class Wire:
    name: str
    context: str
    keys: tuple[str, ...] = ()
    """Its own, until it is bound to another. A press of the wire presses the first. An axis has none."""
    holds: str | None = None
    """The field of `Intent` that is true while the key is down, or that an axis adds to."""
    on_press: Callable[[Seat], None] | None = None
    """A wire of the Tab interface that has none is left to the pane."""
    follows: str | None = None
    """The wire whose key it shares."""
    flies: bool = True
    """A scene that suspends the player's control blocks it."""
    takes: tuple[Control, ...] = ()
    """What working it takes back from orders."""
    yields: bool = False
    """Its key gives way to sections and other wires. So that it still works, its name is its last key."""

    @property
    def is_axis(self) -> bool:
        return not self.keys

    @property
    def action(self) -> str:
        return self.name.partition(".")[2]


def bound_keys(bindings: Mapping[str, str], wire: Wire) -> tuple[str, ...]:
    key = bindings.get(wire.follows or wire.name)
    if not wire.yields:
        return wire.keys if key is None else (key,)
    if key is not None:
        return (key, wire.name)
    taken = [
        each for name, each in bindings.items() if name in WIRES and WIRES[name].context in (ALWAYS, FLIGHT)
    ]
    return tuple(each for each in wire.keys if each not in taken)


def keys_of(seat: Seat, wire: Wire) -> tuple[str, ...]:
    keys = bound_keys(seat.one(Bindings).keys, wire)
    if wire.yields:
        return tuple(key for key in keys if not any(key in bound for bound in seat.keys.values()))
    return keys


@cache
def key_label(key: str) -> str | None:
    """What is printed on a key. None for what has only a wire."""
    if key.startswith(SECTION_PREFIX) or key in WIRES:
        return None
    return KEY_LABELS.get(key) or key.removeprefix("Key").removeprefix("Digit").removeprefix("Gamepad")


def _order_wire(kind: type[Order], key: Key) -> Wire:
    def tap(seat: Seat) -> None:
        seat.sim.of(seat.ship, Intent).taps.append(key.wire)

    # The autopilot is left to the key itself, which may toggle it or be refused.
    takes = [c for c in Control if (c in kind.takes and c is not Control.COURSE) or c == key.holds]
    if Control.COURSE in kind.takes and not takes and key.keys:
        takes = [Control.SECTIONS]  # Only a standing order uses them, so this ends one and nothing else.
    on_press = tap if key.is_tapped else None
    keys = (*key.keys, key.wire) if key.yields else key.keys
    return Wire(
        key.wire, FLIGHT, keys, key.holds, on_press, key.follows, takes=tuple(takes), yields=key.yields
    )


def _toggle_interface(seat: Seat) -> None:
    controls = seat.one(Controls)
    if controls.pause is Pause.INTERFACE:
        show(seat, Pause.UNPAUSED)
    elif controls.pause is Pause.UNPAUSED and seat.ship:
        show(seat, Pause.INTERFACE)


def _toggle_hud(seat: Seat) -> None:
    seat.one(Controls).hud_hidden ^= True


def turn_pane(seat: Seat, pane: int) -> None:
    screens = seat.one(Screens)
    seat.one(Controls).pane, screens.message, screens.focus = pane, "", ""


def open_panes(seat: Seat) -> list[int]:
    """The Station pane is there only while the flown ship is docked at one, and Jobs in a generated world."""
    at_station = bool(seat.ship) and seat.sim.get(partner_of(seat.sim, seat.ship), Station) is not None
    is_open = {"station": at_station, "jobs": seat.sim.one(OpenWorld).seed is not None}
    return [index for index, name in enumerate(PANES) if is_open.get(name, True)]


def _next_pane(seat: Seat) -> None:
    turn_pane(seat, next((index for index in open_panes(seat) if index > seat.one(Controls).pane), 0))


ADVANCE = "scenario.scenario_advance"
SKIP = "scenario.cinematic_skip"
VIEWER_KEYS = {
    "orbit_left": "KeyQ",
    "orbit_right": "KeyE",
    "orbit_up": "KeyR",
    "orbit_down": "KeyF",
    "pan_forward": "KeyW",
    "pan_back": "KeyS",
    "pan_left": "KeyA",
    "pan_right": "KeyD",
    "reframe": "KeyT",
    "next": "BracketRight",
    "prev": "BracketLeft",
}

WIRES = {
    wire.name: wire
    for wire in (
        Wire("system.interface_toggle", ALWAYS, ("Tab",), on_press=_toggle_interface, flies=False),
        Wire("system.hud_cinematic", ALWAYS, ("Backquote",), on_press=_toggle_hud, flies=False),
        *(_order_wire(kind, key) for kind, key in KEYS.values()),
        Wire(ADVANCE, FLIGHT, ("Enter",), on_press=lambda seat: confirm(seat.sim), flies=False),
        Wire(
            SKIP,
            FLIGHT,
            ("Enter",),
            on_press=lambda seat: skip(seat.sim),
            follows=ADVANCE,
            flies=False,
        ),
        Wire("interface.interface_next_tab", VIEWER, ("KeyM",), on_press=_next_pane, flies=False),
        *(Wire(f"interface.viewer_{name}", VIEWER, (key,), flies=False) for name, key in VIEWER_KEYS.items()),
        Wire("map.map_goto", "viewer:map", ("KeyG",), flies=False),
        Wire("ship.ship_mates", "viewer:ship", ("KeyG",), flies=False),
        Wire("ship.ship_repair", "viewer:ship", ("KeyP",), flies=False),
        Wire("ship.ship_rebind", "viewer:ship", ("KeyB",), flies=False),
    )
}
_STOCK_WIRES_ON = {
    key: [wire for wire in WIRES.values() if key in wire.keys] for each in WIRES.values() for key in each.keys
}
SHARED = sorted([wire.follows, wire.name] for wire in WIRES.values() if wire.follows)


def contexts(seat: Seat) -> list[str]:
    controls = seat.one(Controls)
    if controls.pause is Pause.INTERFACE:
        return [ALWAYS, VIEWER, f"{VIEWER}:{PANES[controls.pane]}"]
    return [ALWAYS, FLIGHT] if controls.pause is Pause.UNPAUSED and seat.ship else [ALWAYS]


def wires_on(seat: Seat, key: str) -> list[Wire]:
    """Those that are bound to a key, live or not."""
    among = WIRES.values() if seat.one(Bindings).keys else _STOCK_WIRES_ON.get(key, [])
    return [wire for wire in among if key in keys_of(seat, wire)]


def live_wires(seat: Seat, among: Iterable[Wire] = WIRES.values()) -> list[Wire]:
    """The wires that respond now.

    A retry can be confirmed after the seat's ship, and with it the flight context, is gone.
    """
    up, mission = contexts(seat), seat.sim.one(Mission)
    retry = mission.switch is not None and seat.one(Controls).pause is Pause.UNPAUSED
    retry = retry and not at_menu(seat.sim)
    live = [wire for wire in among if wire.context in up or (retry and wire.name == ADVANCE)]
    if not seat.sim.shared:
        return live
    # No one seat may skip a scene for all, or move the scenario on while the others play.
    barred = (SKIP,) if mission.outcome else (SKIP, ADVANCE)
    return [wire for wire in live if wire.name not in barred]
