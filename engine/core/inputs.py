"""What a front can send the game, and how that becomes the player's intent.

A wire presses its key, and a key works every live wire and every section that is bound to it.
"""

from bisect import insort
from dataclasses import dataclass, field

from components.controls import Controls
from components.flight import Intent
from components.mission import Mission
from components.ship import Cockpit, Hull
from content.errors import quote, suggest
from engine.core.errors import InputError
from engine.core.wires import ADVANCE, FLIGHT, WIRES, Wire, contexts, escape, live_wires
from systems.sim import Sim

SECTION_PREFIX = "section."
TAPPABLE_KEYS = (
    *("Enter", "Tab", "Backspace", "Delete", "Escape", "Space", "PageUp", "PageDown"),
    *("ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"),
)
HELD_WIRES = [(wire.holds, wire.keys) for wire in WIRES.values() if wire.holds and wire.keys]


@dataclass(frozen=True, slots=True)
class Button:
    """A wire, or `section.<id>`, goes down or up."""

    wire: str
    down: bool = True


@dataclass(frozen=True, slots=True)
class Aim:
    wire: str
    delta: tuple[float, float]


@dataclass(frozen=True, slots=True)
class Key:
    """A physical key or mouse button, such as `KeyW` or `MouseLeft`, goes down or up."""

    name: str
    down: bool = True


@dataclass(frozen=True, slots=True)
class KeyTap:
    name: str


@dataclass(frozen=True, slots=True)
class Text:
    text: str


@dataclass(frozen=True, slots=True)
class PointerMove:
    to: str | tuple[float, float]


@dataclass(frozen=True, slots=True)
class Wheel:
    lines: float


@dataclass(frozen=True, slots=True)
class Command:
    line: str


Input = Button | Aim | Key | KeyTap | Text | PointerMove | Wheel | Command


@dataclass(frozen=True, slots=True)
class Answer:
    """The shell's reply to a command."""

    command: str
    kind: str | None
    state: str
    detail: str
    rows: tuple[str, ...] = ()


def _wire(name: str) -> Wire:
    if name not in WIRES:
        raise InputError(f"unknown wire {quote(name)}; {suggest(name, WIRES)}")
    return WIRES[name]


@dataclass(slots=True)
class InputTick:
    """Applies the inputs of one tick."""

    sim: Sim
    hold_outcome: bool
    struck: list[str] = field(default_factory=list)
    """Keys that went down in this tick. They count as held for it, even if they have come up again."""

    def apply(self, sent: Input) -> Answer | None:
        """Raises `InputError`, having changed nothing, for an input that names nothing."""
        match sent:
            case Button(name, down):
                self._button(name, down)
            case Aim(name, delta):
                self._aim(name, delta)
            case Key(name, down):
                self._key(name, down)
            case KeyTap(name):
                if name not in TAPPABLE_KEYS:
                    raise InputError(f"unknown key {quote(name)}; the keys are {', '.join(TAPPABLE_KEYS)}")
                self._strike(name)
            case PointerMove(str() as name):
                raise InputError(f"no target named {quote(name)} is visible")
            case PointerMove(tuple() as pixel):
                self.sim.one(Controls).pointer = pixel
            case Wheel(lines):
                self._wheel(lines)
            case Command(line):
                word = next(iter(line.split()), "")
                return Answer(
                    word, None, "error", f"unknown command {quote(word)}: there is no command shell"
                )
        return None

    def _flying(self) -> Intent | None:
        """The player's intent, while the controls reach it."""
        sim = self.sim
        if sim.one(Cockpit).suspended or sim.one(Mission).outcome or FLIGHT not in contexts(sim):
            return None
        return sim.of(sim.player, Intent)

    def _is_live(self, wire: Wire) -> bool:
        if self.hold_outcome and wire.name == ADVANCE and self.sim.one(Mission).outcome:
            return False
        return wire in live_wires(self.sim) and not (wire.flies and self._flying() is None)

    def _section_key(self, name: str, down: bool) -> str | None:
        sim, section_id = self.sim, name.removeprefix(SECTION_PREFIX)
        hull, keys = sim.get(sim.player, Hull), sim.one(Cockpit).keys
        if hull is None:
            return None
        ids = [section.id for section in sim.blueprint(hull.design).design.sections]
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
        elif (wire := _wire(name)).is_axis:
            raise InputError(f"{name} is an axis: send it as an aim")
        else:
            key, live = wire.keys[0], self._is_live(wire)
        if key is not None and (live or not down):
            self._key(key, down)

    def _aim(self, name: str, delta: tuple[float, float]) -> None:
        axis = None if name.startswith(SECTION_PREFIX) else _wire(name)
        if axis is None or not axis.is_axis or axis.holds is None:
            raise InputError(f"{quote(name)} is a button: send it as an input")
        if intent := self._flying():
            x, y = getattr(intent, axis.holds)
            setattr(intent, axis.holds, (x + delta[0], y + delta[1]))

    def _wheel(self, lines: float) -> None:
        intent, down = self._flying(), self.sim.one(Controls).down
        if intent and any(key in down for key in WIRES["flight.rcs_modifier"].keys):
            intent.rcs_notches += lines
        elif lines:
            self._strike("WheelUp" if lines > 0.0 else "WheelDown")

    def _key(self, key: str, down: bool) -> None:
        held = self.sim.one(Controls).down
        if down and key not in held:
            insort(held, key)
            self._strike(key)
        elif not down and key in held:
            held.remove(key)

    def _strike(self, key: str) -> None:
        sim = self.sim
        self.struck.append(key)
        if key == "Escape":
            escape(sim)
        if intent := self._flying():
            intent.pressed += [part for part, keys in sim.one(Cockpit).keys.items() if key in keys]
        for wire in [wire for wire in WIRES.values() if key in wire.keys and self._is_live(wire)]:
            if wire.on_press and (sim.player or not wire.flies):
                wire.on_press(sim)

    def fill_intent(self) -> None:
        """Sets what is held. A scene that has taken the controls drops it all."""
        cockpit, controls = self.sim.one(Cockpit), self.sim.one(Controls)
        intent = self.sim.get(cockpit.ship, Intent)
        if intent is None:
            return
        if cockpit.suspended:
            controls.down, self.struck = [], []
        down = {*controls.down, *self.struck}
        for name, keys in HELD_WIRES:
            setattr(intent, name, not down.isdisjoint(keys))
        intent.held = (
            [part for part, keys in cockpit.keys.items() if not down.isdisjoint(keys)] if down else []
        )
