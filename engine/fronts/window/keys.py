"""The names that content gives to pyglet's keys and mouse buttons."""

from string import ascii_uppercase, digits
from typing import Any

from pyglet.window import Window, key, mouse

_SIDED = {"Shift": "SHIFT", "Control": "CTRL", "Alt": "ALT"}
_SAME = (
    *("Space", "Enter", "Tab", "Escape", "Backspace", "CapsLock", "Insert", "Delete", "Home", "End"),
    *("PageUp", "PageDown", "Backslash", "Comma", "Equal", "Minus", "Period", "Semicolon", "Slash"),
    *("BracketLeft", "BracketRight", *(f"F{number}" for number in range(1, 25))),
)
_NUMPAD = (*digits, "Add", "Subtract", "Multiply", "Divide", "Decimal", "Enter")
_UNLOCKED_DIGITS = ("INSERT", "END", "DOWN", "PAGE_DOWN", "LEFT", "BEGIN", "RIGHT", "HOME", "UP", "PAGE_UP")
_BY_PYGLET_NAME = {
    **{name.upper(): name for name in _SAME},
    **{letter: f"Key{letter}" for letter in ascii_uppercase},
    **{f"_{digit}": f"Digit{digit}" for digit in digits},
    **{f"NUM_{name.upper()}": f"Numpad{name}" for name in _NUMPAD},
    **{f"NUM_{name}": f"Numpad{digit}" for digit, name in enumerate(_UNLOCKED_DIGITS)},
    **{way.upper(): f"Arrow{way}" for way in ("Left", "Right", "Up", "Down")},
    **{
        f"{side[0]}{theirs}": f"{ours}{side}" for ours, theirs in _SIDED.items() for side in ("Left", "Right")
    },
    **{f"{side[0]}{name}": f"Super{side}" for name in ("WINDOWS", "COMMAND") for side in ("Left", "Right")},
    **{f"{side[0]}OPTION": f"Alt{side}" for side in ("Left", "Right")},
    "NUM_DELETE": "NumpadDecimal",
    "GRAVE": "Backquote",
    "APOSTROPHE": "Quote",
}
KEY_NAMES: dict[int, str] = {getattr(key, theirs): ours for theirs, ours in _BY_PYGLET_NAME.items()}
BUTTON_NAMES = {
    mouse.LEFT: "MouseLeft",
    mouse.RIGHT: "MouseRight",
    mouse.MIDDLE: "MouseMiddle",
    mouse.MOUSE4: "MouseBack",
    mouse.MOUSE5: "MouseForward",
}

_US_ROWS = {10: "1234567890-=", 24: "qwertyuiop[]", 38: "asdfghjkl;'`", 51: "\\zxcvbnm,./"}
_US_SYMBOLS = {code: ord(char) for first, row in _US_ROWS.items() for code, char in enumerate(row, first)}
"""By X11 key code."""


class LabelledKeysWindow(Window):  # type: ignore[misc,valid-type,unused-ignore]
    """A window that names each key by its label.

    On X11, pyglet names a key by what it would type, so with Shift down `]` comes up as `}` and sticks.
    """

    def _event_text_symbol(self, event: Any) -> tuple[str | None, int]:
        """A key is known by its plain label; or, where a US keyboard has no such label, by its place."""
        from pyglet.libs.x11 import xlib

        code = event.xkey.keycode
        text, _ = super()._event_text_symbol(event)
        symbol = xlib.XKeycodeToKeysym(self._x_display, code, 0)
        return text, symbol if symbol in KEY_NAMES else _US_SYMBOLS.get(code, 0)

    def on_deactivate(self) -> None:
        # These keys will come up in another window, and pyglet would take their next press for a repeat.
        getattr(self, "pressed_keys", set()).clear()

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        """pyglet's own handler closes the window on Escape."""

    def on_close(self) -> None:
        self.has_exit = True
