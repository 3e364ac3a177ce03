"""Reads one line of the channel into an input, or says what is wrong with it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from content.errors import quote, suggest
from engine.core.errors import InputError
from engine.core.game import FromSeat
from engine.core.inputs import Aim, Button, Command, Give, Input, Key, KeyTap, PointerMove, Text, Wheel
from engine.protocol.report import Ask

MOST_LINE_BYTES = 65_536
MOST_PIXELS = 1e6
OTHER_KEYS = ("tick", "seat", "phase", "report")

Pixels = Annotated[float, Meta(ge=-MOST_PIXELS, le=MOST_PIXELS)]
MouseButton = Literal["left", "right", "middle"]


class AimPayload(Struct, forbid_unknown_fields=True):
    name: str
    delta: tuple[Pixels, Pixels]


class PointerPayload(Struct, forbid_unknown_fields=True):
    to: str | tuple[Pixels, Pixels] | UnsetType = UNSET
    press: MouseButton | UnsetType = UNSET
    release: MouseButton | UnsetType = UNSET
    wheel: Pixels | UnsetType = UNSET


@dataclass(slots=True)
class Line:
    number: int
    size_bytes: int
    tick: int | None
    input: Input | None = None
    """None for a bare tick."""
    echo: tuple[str, str] = ("", "")
    """Its `input` and `phase` in `applied`."""
    late: bool = False
    seat: int | None = None
    """None if the line names none, and so is seat 0's."""
    ask: Ask | None = None
    """On a line with no payload: the report that is wanted in place of a snapshot."""

    @property
    def sent(self) -> FromSeat:
        assert self.input is not None
        return FromSeat(self.seat or 0, self.input)


Payload = tuple[Input, str, str]


def _button(line: dict[str, Any]) -> Payload:
    wire, phase = msgspec.convert(line["input"], str), line.get("phase", "start")
    return Button(wire, phase == "start"), wire, phase


def _aim(line: dict[str, Any]) -> Payload:
    aim = msgspec.convert(line["aim"], AimPayload)
    return Aim(aim.name, aim.delta), aim.name, "delta"


def _pointer(line: dict[str, Any]) -> Payload:
    pointer = msgspec.convert(line["pointer"], PointerPayload)
    if len(line["pointer"]) != 1:
        raise InputError("pointer takes exactly one of to, press, release and wheel")
    if pointer.to is not UNSET:
        return PointerMove(pointer.to), "pointer", "move"
    if pointer.wheel is not UNSET:
        return Wheel(pointer.wheel), "pointer", "wheel"
    [(phase, button)] = line["pointer"].items()
    return Key(f"Mouse{button.title()}", phase == "press"), "pointer", phase


LANES: dict[str, Callable[[dict[str, Any]], Payload]] = {
    "input": _button,
    "aim": _aim,
    "text": lambda line: (Text(msgspec.convert(line["text"], str)), "text", "type"),
    "key": lambda line: (KeyTap(msgspec.convert(line["key"], str)), f"key.{line['key']}", "tap"),
    "pointer": _pointer,
    "command": lambda line: (Command(msgspec.convert(line["command"], str)), "command", ""),
    "order": lambda line: (Give(line["order"]), "order", ""),
}


def _whole(line: dict[str, Any], key: str) -> int | None:
    value = line.get(key)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if key in line and (type(value) is not int or value < 0):
        raise InputError(f"{key} must be a whole number, not {quote(msgspec.json.encode(value).decode())}")
    return value


def _ask(line: dict[str, Any]) -> Ask | None:
    try:
        return msgspec.convert(line["report"], Ask) if "report" in line else None
    except msgspec.ValidationError as error:
        raise InputError(f"bad report: {error}") from None


def parse_line(number: int, text: bytes) -> Line:
    if len(text) > MOST_LINE_BYTES:
        raise InputError(f"a line may be at most {MOST_LINE_BYTES} bytes long")
    try:
        line = msgspec.json.decode(text, type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"a line must be one JSON object: {error}") from None
    if "action" in line:
        raise InputError("action is not a wire lane: send an input, or a command for the shell")
    for key in line:
        if key not in LANES and key not in OTHER_KEYS:
            raise InputError(f"unknown key {quote(key)}; {suggest(key, [*OTHER_KEYS, *LANES])}")
    lanes = [key for key in line if key in LANES]
    if len(lanes) > 1:
        raise InputError(f"a line takes one payload, not {' and '.join(lanes)}")
    if "phase" in line and (lanes != ["input"] or line["phase"] not in ("start", "stop")):
        raise InputError('phase goes with input, and is "start" or "stop"')
    if "seat" in line and not lanes:
        raise InputError("seat goes with a payload: a bare tick moves the world for every seat")
    if "report" in line and lanes:
        raise InputError("report goes on a line with no payload")
    if not lanes:
        return Line(number, len(text), _whole(line, "tick"), ask=_ask(line))
    try:
        sent, name, phase = LANES[lanes[0]](line)
    except msgspec.ValidationError as error:
        raise InputError(f"bad {lanes[0]}: {error}") from None
    return Line(number, len(text), _whole(line, "tick"), sent, (name, phase), seat=_whole(line, "seat"))
