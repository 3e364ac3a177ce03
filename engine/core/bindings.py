"""Which key may stand in for a wire's own, or drive a section."""

from collections.abc import Mapping

from content.defs.ships import Keyboard, Mouse
from content.errors import quote
from content.lint.ships import BUTTON_NAMES
from engine.core.wires import ALWAYS, FLIGHT, WIRES, Wire, bound_keys

KEYS = (*BUTTON_NAMES[Keyboard], *(f"Mouse{name}" for name in BUTTON_NAMES[Mouse]))


def key_named(typed: str) -> str | None:
    """The key that was typed, in its full spelling. `KeyW` may be typed `w`, and `Digit1` `1`."""
    spellings = (typed.lower(), f"key{typed.lower()}", f"digit{typed}")
    return next((key for key in KEYS if key.lower() in spellings), None)


def _overlap(a: str, b: str) -> bool:
    return ALWAYS in (a, b) or a.startswith(b) or b.startswith(a)


def key_refusal(bindings: Mapping[str, str], key: str, context: str, user: Wire | None = None) -> str | None:
    """Why the key cannot be given to `user`, or to a section, in that context."""
    if key not in KEYS:
        return f"there is no key {quote(key)}"
    if key == "Escape" or (key == "MouseLeft" and context != FLIGHT):
        return f"{key} works the menus"
    for wire in WIRES.values():
        rival = wire is not user and not wire.follows and _overlap(wire.context, context)
        gives_way = wire.yields and wire.name not in bindings
        if rival and not gives_way and key in bound_keys(bindings, wire):
            return f"{key} is taken by {wire.action}"
    return None


def binding_refusal(bindings: Mapping[str, str], wire: Wire, key: str | None) -> str | None:
    """Why a wire cannot be bound to this key, if it cannot.

    With no key, the question is whether the wire can have its own keys back.
    """
    if wire.is_axis:
        return f"{wire.action} is the mouse's motion, and takes no key"
    if wire.follows:
        return f"{wire.action} follows {WIRES[wire.follows].action}; bind that instead"
    wanted = [key] if key else [each for each in wire.keys if each in KEYS]
    return next(filter(None, (key_refusal(bindings, each, wire.context, wire) for each in wanted)), None)
