"""Turns the window's events into the game's inputs, and keeps them until their tick."""

from collections import deque
from math import ceil

from pyglet.window import key

from engine.core.inputs import Aim, Input, Key, KeyTap, PointerMove, Text, Wheel
from engine.core.wires import WIRES
from engine.fronts.window.keys import BUTTON_NAMES, KEY_NAMES
from engine.render.screens.canvas import fitted

AXES = [wire.name for wire in WIRES.values() if wire.is_axis]
REPEATING = {
    key.MOTION_BACKSPACE: "Backspace",
    key.MOTION_DELETE: "Delete",
    key.MOTION_LEFT: "ArrowLeft",
    key.MOTION_RIGHT: "ArrowRight",
    key.MOTION_UP: "ArrowUp",
    key.MOTION_DOWN: "ArrowDown",
}


class Devices:
    """The methods named `on_` are pyglet's handlers."""

    def __init__(self) -> None:
        self.steering = False
        """The mouse is captured, and its motion flies the ship."""
        self.focused = True
        self.size = (1280, 720)
        """Of the window, in the units of its mouse events."""
        self._held: set[str] = set()
        self._repeating: set[str] = set()
        self._waiting: deque[list[Input]] = deque()

    def take(self, ticks_left: int) -> list[Input]:
        """The next tick's share of what has come, so that a slow frame spreads it as it happened."""
        count = ceil(len(self._waiting) / ticks_left)
        return [each for _ in range(count) for each in self._waiting.popleft()]

    def _set(self, name: str | None, down: bool) -> None:
        if name is not None and down != (name in self._held):
            self._held ^= {name}
            self._repeating.discard(name)
            self._waiting.append([Key(name, down)])

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        self._set(KEY_NAMES.get(symbol), True)

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        self._set(KEY_NAMES.get(symbol), False)

    def on_mouse_press(self, x: float, y: float, button: int, modifiers: int) -> None:
        self._point(x, y)
        self._set(BUTTON_NAMES.get(button), True)

    def on_mouse_release(self, x: float, y: float, button: int, modifiers: int) -> None:
        self._set(BUTTON_NAMES.get(button), False)

    def on_mouse_motion(self, x: float, y: float, dx: float, dy: float) -> None:
        if self.steering:
            self._waiting.append([Aim(axis, (float(dx), -float(dy))) for axis in AXES])
        self._point(x, y)

    def _point(self, x: float, y: float) -> None:
        """Of several moves in a row only the last is kept."""
        if self.steering:
            return
        if self._waiting and any(isinstance(each, PointerMove) for each in self._waiting[-1]):
            self._waiting.pop()
        scale, (left, top) = fitted((max(self.size[0], 1), max(self.size[1], 1)))
        self._waiting.append([PointerMove((x / scale - left, (self.size[1] - y) / scale - top))])

    def on_text(self, text: str) -> None:
        self._waiting.append([Text(text)])

    def on_text_motion(self, motion: int) -> None:
        """Repeats a held editing key.

        It comes once with the key's press, which has been sent already, and then for each repeat.
        """
        name = REPEATING.get(motion)
        if name in self._repeating and not self.steering:
            self._waiting.append([KeyTap(name)])
        elif name in self._held:
            self._repeating.add(name)

    def on_mouse_drag(self, x: float, y: float, dx: float, dy: float, buttons: int, modifiers: int) -> None:
        self.on_mouse_motion(x, y, dx, dy)

    def on_mouse_scroll(self, x: float, y: float, scroll_x: float, scroll_y: float) -> None:
        if scroll_y:
            self._waiting.append([Wheel(float(scroll_y))])

    def on_activate(self) -> None:
        self.focused = True

    def on_deactivate(self) -> None:
        self.focused = False
        self._waiting.append([Key(name, False) for name in sorted(self._held)])
        self._held.clear()
        self._repeating.clear()
