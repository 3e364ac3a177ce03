"""Commands that print and change the user's settings and bindings."""

import re

from components.controls import Controls
from components.screens import Bindings
from components.text import counted
from content.errors import quote
from engine.core.bindings import KEYS, key_named
from engine.core.preferences import BUSES, GRAPHICS, WINDOWS
from engine.core.wires import WIRES, Wire, key_label, keys_of, live_wires
from engine.screens.keys import bind_wire
from engine.screens.preferences import preferences_of, preferences_refusal
from engine.screens.shell.registry import (
    READONLY,
    SETTING,
    Argument,
    Call,
    Failure,
    Preference,
    Refused,
    Reply,
    command,
    one_of,
    unknown,
)

BY_ACTION = {wire.action: wire for wire in WIRES.values()}
ACTION = Argument("action", lambda *_: BY_ACTION)


def _show(call: Call, *settings: str) -> Reply:
    rows = [Preference(f"volume {name} " if name in BUSES else f"{name} ", name) for name in settings]
    return Reply(
        ", ".join(row.text + preferences_of(call.game, call.seat).shown(row.setting) for row in rows), rows
    )


def _set(call: Call, setting: str, value: object) -> Reply:
    if refusal := preferences_refusal(call.seat):
        raise Refused(refusal)
    call.game.preferences.change(setting, value)
    detail = _show(call, setting).detail
    return Reply(detail, [detail])


def _wire(name: str) -> Wire:
    if wire := WIRES.get(name) or BY_ACTION.get(name):
        return wire
    raise unknown("action", name, WIRES if "." in name else BY_ACTION)


def _keys(call: Call, wire: Wire) -> str:
    keys = ", ".join(filter(key_label, keys_of(call.seat, wire)))
    return "mouse motion" if wire.is_axis else keys or "no key"


@command("settings", READONLY, "Every setting")
def list_settings(call: Call) -> Reply:
    detail, rows = _show(call, "graphics", "window", *BUSES)
    bound = call.seat.one(Bindings).keys
    return Reply(detail, [*rows, *(f"bind {WIRES[name].action} {key}" for name, key in bound.items())])


@command(
    "bindings",
    READONLY,
    "Every wire's keys, or one wire's",
    Argument("wire", lambda *_: WIRES, optional=True),
)
def bindings(call: Call, name: str = "") -> Reply:
    if not name:
        rows = [f"{name:<32} {_keys(call, wire)}" for name, wire in sorted(WIRES.items())]
        return Reply(counted(len(rows), "action"), rows)
    seat, wire = call.seat, _wire(name)
    held = any(key in call.seat.one(Controls).down for key in keys_of(seat, wire))
    rows = [
        f"{wire.name}: {_keys(call, wire)}",
        f"context {wire.context}: {'live' if wire in live_wires(seat) else 'not live'}",
        f"state {'held' if held else 'released'}",
    ]
    if wire.follows:
        rows.append(f"follows {wire.follows}")
    return Reply(rows[0], rows)


@command("graphics", SETTING, "Print or set the graphics preset", Argument.among(GRAPHICS, optional=True))
def graphics(call: Call, preset: str = "") -> Reply:
    return _set(call, "graphics", one_of("preset", preset, GRAPHICS)) if preset else _show(call, "graphics")


@command("window", SETTING, "Print or set the window's mode", Argument.among(WINDOWS, optional=True))
def window(call: Call, mode: str = "") -> Reply:
    return _set(call, "window", one_of("mode", mode, WINDOWS)) if mode else _show(call, "window")


@command(
    "volume",
    SETTING,
    "Print or set a volume",
    Argument.among(BUSES, optional=True),
    Argument("0..1", optional=True),
)
def volume(call: Call, bus: str = "", level: str = "") -> Reply:
    if not level:
        return _show(call, *([one_of("volume", bus, BUSES)] if bus else BUSES))
    bus = one_of("volume", bus, BUSES)
    if not re.fullmatch(r"[0-9]+\.?[0-9]*|\.[0-9]+", level) or float(level) > 1.0:
        raise Failure(f"a volume is a number from 0 to 1, such as 0.5, not {quote(level)}")
    return _set(call, bus, float(level))


def _bind(call: Call, wire: Wire, key: str | None) -> Reply:
    if refusal := bind_wire(call.game, call.seat, wire, key):
        raise Refused(refusal)
    return Reply(f"{wire.action}: {_keys(call, wire)}")


@command("bind", SETTING, "Give an action another key", ACTION, Argument("key", lambda *_: KEYS))
def bind(call: Call, action: str, typed: str) -> Reply:
    wire, key = _wire(action), key_named(typed)
    if key is None:
        raise unknown("key", typed, KEYS)
    return _bind(call, wire, key)


@command("bind reset", SETTING, "Give an action its own keys back", ACTION)
def reset(call: Call, action: str) -> Reply:
    return _bind(call, _wire(action), None)
