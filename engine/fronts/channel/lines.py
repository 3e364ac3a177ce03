"""Reads one line of the channel into an input, or says what is wrong with it."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import starmap
from typing import Annotated, Any, Literal

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from content.errors import quote, suggest
from engine.core.errors import InputError
from engine.core.game import FromSeat
from engine.core.inputs import Aim, Button, Command, Give, Input, Key, KeyTap, PointerMove, Text, Wheel
from engine.protocol.report import Ask
from engine.protocol.until import Until, read_condition

MOST_LINE_BYTES = 65_536
MOST_PIXELS = 1e6

Pixels = Annotated[float, Meta(ge=-MOST_PIXELS, le=MOST_PIXELS)]
Whole = Annotated[int, Meta(ge=0)] | Annotated[float, Meta(ge=0, multiple_of=1)]
MouseButton = Literal["left", "right", "middle"]


class AimPayload(Struct, forbid_unknown_fields=True):
    name: str
    delta: tuple[Pixels, Pixels]


class PointerPayload(Struct, forbid_unknown_fields=True):
    to: str | tuple[Pixels, Pixels] | UnsetType = UNSET
    press: MouseButton | UnsetType = UNSET
    release: MouseButton | UnsetType = UNSET
    wheel: Pixels | UnsetType = UNSET


class Fields(Struct, forbid_unknown_fields=True):
    """Every key that a line may have. Those in `LANES` are payloads, of which it has at most one."""

    tick: Whole | UnsetType = UNSET
    seat: Whole | UnsetType = UNSET
    phase: Literal["start", "stop"] | UnsetType = UNSET
    report: Ask | UnsetType = UNSET
    until: Until | UnsetType = UNSET
    input: str | UnsetType = UNSET
    aim: AimPayload | UnsetType = UNSET
    text: str | UnsetType = UNSET
    key: str | UnsetType = UNSET
    pointer: PointerPayload | UnsetType = UNSET
    command: str | UnsetType = UNSET
    order: Any = UNSET
    """The game checks it, and answers."""


@dataclass(slots=True)
class Line:
    number: int
    size_bytes: int
    tick: int | None
    input: Input | None = None
    echo: tuple[str, str] = ("", "")
    """Its `input` and `phase` in `applied`."""
    late: bool = False
    seat: int | None = None
    """None if the line names none, and so is seat 0's."""
    ask: Ask | None = None
    """On a line with no payload: the report that is wanted in place of a snapshot."""
    until: Until | None = None
    """In place of an input: what stops the step early."""

    @property
    def is_bare(self) -> bool:
        return self.input is None and self.until is None

    @property
    def sent(self) -> FromSeat:
        assert self.input is not None
        return FromSeat(self.seat or 0, self.input)


Payload = tuple[Input, str, str]
"""An input, and its `input` and `phase` in `applied`."""


def _pointer(pointer: PointerPayload) -> Payload:
    if [pointer.to, pointer.press, pointer.release, pointer.wheel].count(UNSET) != 3:
        raise InputError("pointer takes exactly one of to, press, release and wheel")
    if pointer.to is not UNSET:
        return PointerMove(pointer.to), "pointer", "move"
    if pointer.wheel is not UNSET:
        return Wheel(pointer.wheel), "pointer", "wheel"
    phase = "release" if pointer.press is UNSET else "press"
    return Key(f"Mouse{getattr(pointer, phase).title()}", phase == "press"), "pointer", phase


LANES: dict[str, Callable[[Any, str], Payload]] = {
    "input": lambda wire, phase: (Button(wire, phase == "start"), wire, phase),
    "aim": lambda aim, _: (Aim(aim.name, aim.delta), aim.name, "delta"),
    "text": lambda text, _: (Text(text), "text", "type"),
    "key": lambda key, _: (KeyTap(key), f"key.{key}", "tap"),
    "pointer": lambda pointer, _: _pointer(pointer),
    "command": lambda command, _: (Command(command), "command", ""),
    "order": lambda order, _: (Give(order), "order", ""),
}
"""By a payload's key: what makes an input of its checked value and the line's phase."""

BAD_PHASE = 'phase goes with input, and is "start" or "stop"'


def _fault(key: str, value: object) -> str | None:
    """What is wrong with one key of a line, in words, or None."""
    if key == "action":
        return "action is not a wire lane: send an input, or a command for the shell"
    if key not in Fields.__struct_fields__:
        return f"unknown key {quote(key)}; {suggest(key, Fields.__struct_fields__)}"
    try:
        msgspec.convert({key: value}, Fields)
    except msgspec.ValidationError as error:
        if key in ("tick", "seat"):
            return f"{key} must be a whole number, not {quote(msgspec.json.encode(value).decode())}"
        return BAD_PHASE if key == "phase" else f"bad {key}: {error}"
    return None


def read_line(line: dict[str, Any], number: int = 0, size_bytes: int = 0) -> Line:
    """Checks a decoded line. Raises `InputError` with the cause if it is wrong."""
    try:
        fields = msgspec.convert(line, Fields)
    except msgspec.ValidationError:
        raise InputError(next(filter(None, starmap(_fault, line.items())))) from None
    lanes = [key for key in line if key in LANES or key == "until"]
    if len(lanes) > 1:
        raise InputError(f"a line takes one payload, not {' and '.join(lanes)}")
    if "phase" in line and lanes != ["input"]:
        raise InputError(BAD_PHASE)
    tick = None if fields.tick is UNSET else int(fields.tick)
    if not lanes:
        if "seat" in line:
            raise InputError("seat goes with a payload: a bare tick moves the world for every seat")
        return Line(number, size_bytes, tick, ask=None if fields.report is UNSET else fields.report)
    if "report" in line:
        raise InputError("report goes on a line with no payload")
    seat = None if fields.seat is UNSET else int(fields.seat)
    if fields.until is not UNSET:
        try:
            for condition in fields.until.any:
                read_condition(condition)
        except ValueError as error:
            raise InputError(str(error)) from None
        return Line(number, size_bytes, tick, seat=seat, until=fields.until)
    sent, name, phase = LANES[lanes[0]](getattr(fields, lanes[0]), line.get("phase", "start"))
    return Line(number, size_bytes, tick, sent, (name, phase), seat=seat)


def parse_line(number: int, text: bytes) -> Line:
    """Decodes and checks a line. Raises `InputError` with the cause if it is wrong."""
    if len(text) > MOST_LINE_BYTES:
        raise InputError(f"a line may be at most {MOST_LINE_BYTES} bytes long")
    try:
        line = msgspec.json.decode(text, type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"a line must be one JSON object: {error}") from None
    return read_line(line, number, len(text))
