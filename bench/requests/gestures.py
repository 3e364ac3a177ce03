"""An act: its gestures, the channel lines they stand for, and the guard on wires that share a key.

A new gesture is a subclass of `Gesture` whose first field is its verb, and its name in `KINDS`.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import Annotated, Any, NamedTuple

from msgspec import Meta, field, json

from bench.requests.reading import Form, Reader, filled_in, from_text, json_excerpt
from bench.support.errors import RequestError
from engine.protocol.report import Json
from engine.protocol.until import MAX_CONDITIONS, read_condition

DEFAULT_ACT_TICKS = 30
DEFAULT_UNTIL_TICKS = 600
MAX_ACT_TICKS = 1_000_000
MAX_GESTURES = 1000
MAX_AIM_TICKS = 3600
MAX_ACT_LINES = 10 * MAX_AIM_TICKS
MAX_PIXELS = 1_000_000
MAX_NAME_CHARS = 200
MAX_TEXT_CHARS = 4096
MAX_ORDER_BYTES = 4096

Name = Annotated[str, Meta(min_length=1, max_length=MAX_NAME_CHARS)]
Typing = Annotated[str, Meta(max_length=MAX_TEXT_CHARS)]
Pixels = Annotated[float, Meta(ge=-MAX_PIXELS, le=MAX_PIXELS)]
# Not a tuple: msgspec 0.23 crashes on a union of a fixed tuple and a constrained string.
Point = Annotated[list[Pixels], Meta(min_length=2, max_length=2)]
Repeats = Annotated[int, Meta(ge=1, le=MAX_AIM_TICKS)]
# A pair of numbers in brackets is a position that was sent as text, and no name.
TargetName = Annotated[str, Meta(min_length=1, max_length=MAX_NAME_CHARS, pattern=r"^(?!\[[-\d., ]*\]$)")]


class Gesture(Form, frozen=True):
    @property
    def wire(self) -> str | None:
        """The wire that it names, if it names one."""
        return None

    def payloads(self) -> list[Json]:
        """What the channel is sent on each of the coming ticks."""
        verb = self.__struct_fields__[0]
        return [{verb: getattr(self, verb)}]


class Press(Gesture, frozen=True):
    press: Name

    @property
    def wire(self) -> str:
        return self.press

    def payloads(self) -> list[Json]:
        return [{"input": self.press, "phase": "start"}]


class Release(Gesture, frozen=True):
    release: Name

    @property
    def wire(self) -> str:
        return self.release

    def payloads(self) -> list[Json]:
        return [{"input": self.release, "phase": "stop"}]


class Tap(Gesture, frozen=True):
    tap: Name

    @property
    def wire(self) -> str:
        return self.tap

    def payloads(self) -> list[Json]:
        return [{"input": self.tap, "phase": "start"}, {"input": self.tap, "phase": "stop"}]


class Aim(Gesture, frozen=True):
    aim: Name
    delta: Point
    ticks: Repeats = 1

    @property
    def wire(self) -> str:
        return self.aim

    def payloads(self) -> list[Json]:
        return [{"aim": {"name": self.aim, "delta": self.delta}}] * self.ticks


class Command(Gesture, frozen=True):
    command: Typing


class Text(Gesture, frozen=True):
    text: Typing


class Key(Gesture, frozen=True):
    key: Typing


class PointerMoves(Form, frozen=True):
    to: TargetName | Point | None = None
    press: Name | None = None
    release: Name | None = None
    wheel: Pixels | None = None


class Pointer(Gesture, frozen=True):
    pointer: dict[str, Any]
    ticks: Repeats = 1
    """Only a wheel lasts: it is the third axis of RCS, so it can be kept up as the other two can."""

    def payloads(self) -> list[Json]:
        return [{"pointer": self.pointer}] * self.ticks


class Order(Gesture, frozen=True):
    order: dict[str, Any]
    """Only the game knows its fields, and checks them."""


KINDS: tuple[type[Gesture], ...] = (Press, Release, Tap, Aim, Command, Text, Key, Pointer, Order)
VERBS = {kind.__struct_fields__[0]: kind for kind in KINDS}
# Many models give every gesture the act's ticks. Any other field of another gesture shows a mistake.
# So does `seat`: an agent has the one that it was given.
GESTURE_KEYS = {"seat", *(key for kind in KINDS for key in kind.__struct_fields__)} - {"ticks"}


class ActForm(Form, frozen=True):
    gestures: Annotated[list[Any], Meta(max_length=MAX_GESTURES)] = field(default_factory=list)
    ticks: Annotated[int, Meta(ge=0, le=MAX_ACT_TICKS)] | None = None
    until: Annotated[list[Typing], Meta(max_length=MAX_CONDITIONS)] = field(default_factory=list)


ACT_KEYS = {*ActForm.__struct_fields__, *GESTURE_KEYS}


class Act(NamedTuple):
    payloads: list[tuple[int, Json]]
    """Channel payloads in gesture order, each with how many ticks from now it applies."""
    ticks: int
    made: list[Gesture]

    @property
    def gestures(self) -> int:
        return len(self.made)

    @property
    def wires(self) -> set[str]:
        return {gesture.wire for gesture in self.made if gesture.wire is not None}

    def lines(self, now: int, last_tick: int) -> list[Json]:
        """What the game is sent at tick `now`, ending in the bare tick. Nothing passes `last_tick`."""
        end = min(now + self.ticks, last_tick)
        lines = [{"tick": now + delay, **payload} for delay, payload in self.payloads if now + delay <= end]
        lines.append({"tick": end})
        return lines


def read_act(arguments: object, reader: Reader) -> Act:
    form = reader.read(ActForm, arguments, "act", GESTURE_KEYS)
    until = [typed for typed in form.until if typed.strip()]
    usual_ticks = DEFAULT_UNTIL_TICKS if until else DEFAULT_ACT_TICKS
    ticks = max(usual_ticks if form.ticks is None else form.ticks, 1)
    gestures: list[Gesture] = []
    payloads: list[tuple[int, Json]] = []
    for index, given in enumerate(form.gestures):
        try:
            gesture = _read_gesture(given, reader)
        except RequestError as error:
            raise RequestError(f"gesture {index}: {error}") from None
        if gesture is None:
            reader.ignore(f"gesture {index}, which is empty")
            continue
        gestures.append(gesture)
        sent = gesture.payloads()
        payloads += enumerate(sent, start=1)
        ticks = max(ticks, len(sent))
        if len(payloads) > MAX_ACT_LINES:
            raise RequestError(f"gesture {index}: one act may send at most {MAX_ACT_LINES} lines; split it")
    if until:
        payloads.append((1, _until_payload(until, max((delay for delay, _ in payloads), default=1))))
    return Act(payloads, ticks, gestures)


def _until_payload(conditions: list[str], gesture_ticks: int) -> Json:
    for typed in conditions:
        try:
            read_condition(typed)
        except ValueError as error:
            raise RequestError(f"{error}, not {json_excerpt(typed)}") from None
    return {"until": {"any": conditions, "after": gesture_ticks - 1}}


def _read_gesture(sent: object, reader: Reader) -> Gesture | None:
    """Reads one gesture.

    None for one that has every field and leaves them all empty, as a model that only waits may send.
    """
    given = from_text(sent)
    verbs = filled_in(given, VERBS) if isinstance(given, dict) else []
    if isinstance(given, dict) and not verbs and given.keys() >= VERBS.keys() - {"pointer", "order"}:
        return None
    if len(verbs) != 1:
        raise RequestError(f"{json_excerpt(sent)} must be an object with exactly one of {', '.join(VERBS)}")
    gesture = reader.read(VERBS[verbs[0]], given, verbs[0], GESTURE_KEYS)
    if isinstance(gesture, Order):
        return _without_empty_fields(gesture)
    return _with_one_move(gesture, reader) if isinstance(gesture, Pointer) else gesture


def _without_empty_fields(gesture: Order) -> Order:
    """Drops the empty strings of a model that must fill in every field. Zero and false have meanings."""
    if len(json.encode(gesture.order)) > MAX_ORDER_BYTES:
        raise RequestError(f"an order may be at most {MAX_ORDER_BYTES} bytes long")
    return Order({key: value for key, value in gesture.order.items() if value not in (None, "")})


def _with_one_move(gesture: Pointer, reader: Reader) -> Pointer:
    given, keys = gesture.pointer, PointerMoves.__struct_fields__
    moves = reader.read(PointerMoves, given, "pointer", ACT_KEYS)
    chosen = filled_in(given, keys)
    if len(chosen) != 1 or (value := getattr(moves, chosen[0])) is None:
        raise RequestError(f"pointer takes exactly one of {', '.join(keys)}")
    lasts = chosen == ["wheel"]
    if gesture.ticks > 1 and not lasts:
        reader.ignore('"ticks", which only a wheel takes of the pointer\'s moves')
    return Pointer({chosen[0]: value}, gesture.ticks if lasts else 1)


def guard_shared_keys(act: Act, held: Collection[str], pairs: Iterable[Sequence[str]]) -> None:
    """Refuses an act whose effect would depend on two wires fighting over one physical key."""
    wires = act.wires
    for pair in pairs:
        for named, other in (pair, reversed(pair)):
            if named in wires and other in wires:
                raise RequestError(f"{named} and {other} share one key: split them into separate acts")
            if named in wires and other in held:
                raise RequestError(
                    f"{named} shares one key with {other}, which is held: "
                    f"release {other} in an act of its own first"
                )
