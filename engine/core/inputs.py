"""What a front can send the game, and how that becomes the intent of a seat's flown ship.

A wire presses its key, and a key works every live wire and every section that is bound to it.
"""

from bisect import insort
from collections.abc import Callable, Collection
from functools import lru_cache

from msgspec import Struct

from components.controls import Controls, Pause
from components.flight import Intent
from components.orders import Control, Job, Orders, Receipt
from components.screens import Bindings
from components.seat import Crew, Fleet
from components.ship import Hull
from content.errors import quote, suggest
from engine.core.bindings import KEYS as PHYSICAL_KEYS
from engine.core.errors import InputError
from engine.core.screen_controller import OPENS_SHELL, Answer, ScreenController, in_flight
from engine.core.wires import (
    ADVANCE,
    SECTION_PREFIX,
    VIEWER,
    WIRES,
    Wire,
    bound_keys,
    keys_of,
    live_wires,
    wires_on,
)
from systems.orders.courses import CourseOrder, Manual
from systems.orders.giving import give_order
from systems.orders.jobs import BY_KEY, take_controls
from systems.orders.order import Recipient
from systems.orders.registry import KEYS
from systems.seats import Seat

KEY_PREFIX = "key."
TAPPABLE_KEYS = (
    *("Enter", "Tab", "Backspace", "Delete", "Escape", "Space", "PageUp", "PageDown"),
    *("ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"),
)
HELD_WIRES = [(wire.holds, wire) for wire in WIRES.values() if wire.holds and wire.keys]
AXIS_FIELDS = {wire.name: wire.holds for wire in WIRES.values() if wire.holds and wire.is_axis}


class Button(Struct, frozen=True):
    """A wire, `section.<id>` or `key.<name>` goes down or up."""

    wire: str
    down: bool = True


class Aim(Struct, frozen=True):
    wire: str
    delta: tuple[float, float]


class Key(Struct, frozen=True):
    """A physical key or mouse button, such as `KeyW` or `MouseLeft`, goes down or up."""

    name: str
    down: bool = True


class KeyTap(Struct, frozen=True):
    name: str


class Text(Struct, frozen=True):
    text: str


class PointerMove(Struct, frozen=True):
    to: str | tuple[float, float]


class Wheel(Struct, frozen=True):
    lines: float


class Command(Struct, frozen=True):
    line: str
    discreet: bool = False
    """The answer names no ship that was never locked or marked."""


class Give(Struct, frozen=True):
    """An `Order`, or one as JSON has it. Its reply is a `Receipt`."""

    order: object


Input = Give | Button | Aim | Key | KeyTap | Text | PointerMove | Wheel | Command


def _wire(name: str) -> Wire:
    if name not in WIRES:
        raise InputError(f"unknown wire {quote(name)}; {suggest(name, WIRES)}")
    return WIRES[name]


def _physical_key(name: str) -> str:
    if name not in PHYSICAL_KEYS:
        raise InputError(f"unknown key {quote(name)}; {suggest(name, PHYSICAL_KEYS)}")
    return name


@lru_cache(maxsize=256)
def _holds(
    down: tuple[str, ...], bindings: tuple[tuple[str, str], ...]
) -> tuple[list[tuple[str, bool]], list[tuple[str, Wire]]]:
    """Whether these keys hold each field of an intent, and the held wires whose key a section may take."""
    held = [each for each in HELD_WIRES if any(key in down for key in bound_keys(dict(bindings), each[1]))]
    return [(each[0], each in held) for each in HELD_WIRES], [each for each in held if each[1].yields]


class InputTick:
    """Applies one seat's inputs of one tick."""

    __slots__ = ("_keys_moved", "_screens_of", "hold_outcome", "seat", "struck")

    def __init__(
        self, seat: Seat, hold_outcome: bool, screens_of: Callable[[Seat], ScreenController]
    ) -> None:
        self.seat, self.hold_outcome, self._screens_of = seat, hold_outcome, screens_of
        self.struck: list[str] = []
        """Keys that went down in this tick. They count as held for it, even if they have come up again."""
        self._keys_moved = False

    def screens(self) -> ScreenController:
        return self._screens_of(self.seat)

    def apply(self, sent: Input) -> Answer | Receipt | None:
        """Raises `InputError`, having changed nothing, for an input that names nothing."""
        match sent:
            case Aim():
                self._aim(sent.wire, sent.delta)
            case Wheel():
                self._wheel(sent.lines)
            case Button():
                self._button(sent.wire, sent.down)
            case Give(order):
                return self._give(order)
            case Key(name, down):
                self._key(name, down)
            case KeyTap(name):
                if name not in TAPPABLE_KEYS:
                    raise InputError(f"unknown key {quote(name)}; the keys are {', '.join(TAPPABLE_KEYS)}")
                self._tap(name)
            case Text(text) if OPENS_SHELL in text or not in_flight(self.seat):
                self.screens().type(text)
            case PointerMove(tuple() as pixel) if in_flight(self.seat):
                self.seat.one(Controls).pointer = pixel
            case PointerMove(to):
                self.screens().point(to)
            case Command(line, discreet):
                return self.screens().command(line, discreet=discreet)
        return None

    def _give(self, order: object) -> Receipt:
        seat, flown, was_down = self.seat, self.seat.ship, self.seat.one(Controls).down
        sections = seat.keys
        if self._keys_moved and self._flying():
            # The order must see the keys that came before it in this tick.
            self.fill_intent()
            Recipient(seat.sim, flown, Job()).add_holds()
        receipt = give_order(seat, order, self._let_go)
        if seat.ship != flown:
            self.struck = []
        if up := {*was_down} - {*seat.one(Controls).down}:
            ids = [section.id for section in seat.sim.blueprint_of(flown).design.sections]
            keys = {wire.name: keys_of(seat, wire) for _, wire in HELD_WIRES}
            keys |= {SECTION_PREFIX + ids[part]: tuple(bound) for part, bound in sections.items()}
            receipt.released = [name for name, bound in keys.items() if up.intersection(bound)]
        return receipt

    def _let_go(self, controls: Collection[Control], parts: Collection[int]) -> None:
        """Releases the keys that would fight an order."""
        seat, held = self.seat, self.seat.one(Controls)
        if held.down or self.struck:
            aims = Control.AIM in controls
            wires = [
                wire for name, wire in HELD_WIRES if name in controls or (aims and Control.AIM in wire.takes)
            ]
            keys = [key for wire in wires for key in keys_of(seat, wire)]
            keys += [key for part in parts for key in seat.keys.get(part, ())]
            held.down = [key for key in held.down if key not in keys]
            self.struck = [key for key in self.struck if key not in keys]
        if Control.COURSE in controls:
            intent = seat.sim.of(seat.ship, Intent)
            intent.taps = [tap for tap in intent.taps if not issubclass(KEYS[tap][0], CourseOrder | Manual)]

    def _take_over(self, controls: Collection[Control], parts: Collection[int] = ()) -> None:
        if self.seat.sim.holders[Orders]:
            take_controls(self.seat.sim, self.seat.ship, controls, parts, BY_KEY)

    def _flying(self) -> Intent | None:
        """The flown ship's intent, while the controls reach it."""
        sim, number = self.seat.sim, self.seat.number
        fleet = sim.of_seat(number, Fleet)
        if fleet.suspended or not fleet.flown or self.seat.outcome:
            return None
        return sim.of(fleet.flown, Intent) if sim.of_seat(number, Controls).pause is Pause.UNPAUSED else None

    def _is_live(self, wire: Wire) -> bool:
        if self.hold_outcome and wire.name == ADVANCE and self.seat.outcome:
            return False
        return bool(live_wires(self.seat, [wire])) and not (wire.flies and self._flying() is None)

    def _section_key(self, name: str, down: bool) -> str | None:
        seat, section_id = self.seat, name.removeprefix(SECTION_PREFIX)
        hull, keys = seat.sim.get(seat.ship, Hull), seat.keys
        if hull is None:
            return None
        ids = [section.id for section in seat.sim.blueprint(hull.design).design.sections]
        driven = {ids[part]: bound[0] for part, bound in keys.items()}
        # A button can still be let go after its section is shot away.
        if section_id in driven and (hull.hp[ids.index(section_id)] > 0.0 or not down):
            return driven[section_id]
        if section_id in driven:
            raise InputError(f"{quote(name)}: that section has been destroyed")
        if section_id in ids:
            raise InputError(f"{quote(name)}: no button drives that section")
        hint = suggest(section_id, driven, "see its sections in the snapshot")
        raise InputError(f"{quote(name)}: the player's ship has no such section; {hint}")

    def _button(self, name: str, down: bool) -> None:
        if name.startswith(SECTION_PREFIX):
            key, live = self._section_key(name, down), self._flying() is not None
        elif name.startswith(KEY_PREFIX):
            key, live = _physical_key(name.removeprefix(KEY_PREFIX)), True
        elif (wire := _wire(name)).is_axis:
            raise InputError(f"{name} is an axis: send it as an aim")
        else:
            key, live = keys_of(self.seat, wire)[-1 if wire.yields else 0], self._is_live(wire)
        if key is not None and (live or not down):
            self._key(key, down)

    def _aim(self, name: str, delta: tuple[float, float]) -> None:
        if (field := AXIS_FIELDS.get(name)) is None:
            if not name.startswith(SECTION_PREFIX):
                _wire(name)  # Refuses a name that is no wire at all.
            raise InputError(f"{quote(name)} is a button: send it as an input")
        if intent := self._flying():
            x, y = getattr(intent, field)
            setattr(intent, field, (x + delta[0], y + delta[1]))
            if any(delta):
                self._take_over(WIRES[name].takes)

    def _wheel(self, lines: float) -> None:
        intent, down = self._flying(), self.seat.one(Controls).down
        if not (intent or in_flight(self.seat)):
            self.screens().wheel(lines)
        elif intent and not {*down}.isdisjoint(keys_of(self.seat, WIRES["flight.rcs_modifier"])):
            intent.rcs_notches += lines
        elif lines:
            self._strike("WheelUp" if lines > 0.0 else "WheelDown")

    def _key(self, key: str, down: bool) -> None:
        held, self._keys_moved = self.seat.one(Controls).down, True
        if down and key not in held:
            insort(held, key)
            self._strike(key)
        elif not down and key in held:
            held.remove(key)
            if not in_flight(self.seat):
                self.screens().release(key)

    def _tap(self, key: str) -> None:
        self._strike(key)
        # A keyboard sends the character as well as the key.
        if key == "Space" and not in_flight(self.seat):
            self.screens().type(" ")

    def _strike(self, key: str) -> None:
        seat = self.seat
        if (key == "Escape" or not in_flight(seat)) and self.screens().press(key):
            return
        self.struck.append(key)
        if (intent := self._flying()) and (parts := [p for p, keys in seat.keys.items() if key in keys]):
            intent.pressed += parts
            self._take_over([Control.SECTIONS], parts)
        for wire in [wire for wire in wires_on(seat, key) if self._is_live(wire)]:
            if wire.takes:
                self._take_over(wire.takes)
            if wire.on_press and (seat.ship or not wire.flies):
                wire.on_press(seat)
            elif wire.context.startswith(VIEWER):
                self.screens().work(wire.name)

    def work_interface(self) -> None:
        """The keys that are held move the pane's camera."""
        controls = self.seat.one(Controls)
        if controls.pause is Pause.INTERFACE and (controls.down or self.struck):
            self.screens().hold([*controls.down, *self.struck])

    def fill_intent(self) -> None:
        """Sets what is held. A scene that has the controls drops it all, and a screen keeps its keys."""
        sim, number = self.seat.sim, self.seat.number
        fleet, controls = sim.of_seat(number, Fleet), sim.of_seat(number, Controls)
        intent = sim.get(fleet.flown, Intent)
        if intent is None:
            return
        if fleet.suspended:
            controls.down, self.struck = [], []
        down = (*controls.down, *self.struck) if controls.pause is Pause.UNPAUSED else ()
        bindings = sim.of_seat(number, Bindings).keys
        holds, yielding = _holds(down, tuple(bindings.items()) if bindings else ())
        for name, is_down in holds:
            setattr(intent, name, is_down)
        for name, wire in yielding:
            setattr(intent, name, any(key in down for key in keys_of(self.seat, wire)))
        held = intent.held = []
        for part, keys in sim.of(fleet.flown, Crew).keys.items() if down else ():
            for key in keys:
                if key in down:
                    held.append(part)
                    break
