"""An act: its gestures, the channel lines they stand for, and the guard on wires that share a key."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from bench import checks
from bench.errors import RequestError
from bench.snapshot import Json

VERBS = ("press", "release", "tap", "aim", "command", "text", "key", "pointer")
POINTER_MOVES = ("to", "press", "release", "wheel")

DEFAULT_ACT_TICKS = 30
MAX_ACT_TICKS = 1_000_000
MAX_GESTURES = 1000
MAX_AIM_TICKS = 3600
MAX_ACT_LINES = 10 * MAX_AIM_TICKS
MAX_PIXELS = 1_000_000
MAX_NAME_CHARS = 200
MAX_TEXT_CHARS = 4096


class Act(NamedTuple):
    payloads: list[tuple[int, Json]]
    """Channel payloads in gesture order, each with how many ticks from now it applies."""
    ticks: int
    gestures: int
    wires: frozenset[str]

    def lines(self, now: int, last_tick: int) -> list[Json]:
        """What the game is sent at tick `now`, ending in the bare tick. Nothing passes `last_tick`."""
        end = min(now + self.ticks, last_tick)
        lines = [{"tick": now + delay, **payload} for delay, payload in self.payloads if now + delay <= end]
        lines.append({"tick": end})
        return lines


def parse_act(arguments: object) -> Act:
    given = checks.fields(arguments, "act", ("gestures", "ticks"))
    ticks = checks.whole(given.get("ticks", DEFAULT_ACT_TICKS), "ticks", 0, MAX_ACT_TICKS)
    gestures = checks.array(given.get("gestures", []), "gestures", MAX_GESTURES)
    payloads: list[tuple[int, Json]] = []
    wires = set()
    for index, gesture in enumerate(gestures):
        try:
            wire, sent = _expand(gesture)
        except RequestError as error:
            raise RequestError(f"gesture {index}: {error}") from None
        if wire is not None:
            wires.add(wire)
        payloads += enumerate(sent, start=1)
        ticks = max(ticks, len(sent))
        if len(payloads) > MAX_ACT_LINES:
            raise RequestError(f"gesture {index}: one act may send at most {MAX_ACT_LINES} lines; split it")
    return Act(payloads, max(ticks, 1), len(gestures), frozenset(wires))


def _expand(gesture: object) -> tuple[str | None, list[Json]]:
    """The wire that a gesture names, and its payload on each of the coming ticks."""
    given = checks.without_nulls(gesture) if isinstance(gesture, dict) else {}
    verbs = [verb for verb in VERBS if verb in given]
    if len(verbs) != 1:
        raise RequestError(
            f"{checks.quote(gesture)} must be an object with exactly one of {', '.join(VERBS)}"
        )
    verb = verbs[0]
    value = given[verb]
    # The wheel is the third axis of RCS, so it can be kept up as the other two can.
    lasting = ("ticks",) if verb == "pointer" and isinstance(value, dict) and "wheel" in value else ()
    checks.fields(given, verb, (verb, "delta", "ticks") if verb == "aim" else (verb, *lasting))
    ticks = checks.whole(given.get("ticks", 1), "ticks", 1, MAX_AIM_TICKS)
    if verb == "pointer":
        return None, [{verb: _pointer(value)}] * ticks
    if verb in ("command", "text", "key"):
        return None, [{verb: checks.string(value, verb, MAX_TEXT_CHARS, may_be_empty=True)}]
    wire = checks.string(value, f"the wire of {verb}", MAX_NAME_CHARS)
    if verb == "aim":
        return wire, [{"aim": {"name": wire, "delta": _pixels(given.get("delta"), "delta")}}] * ticks
    phases = {"press": ("start",), "release": ("stop",), "tap": ("start", "stop")}[verb]
    return wire, [{"input": wire, "phase": phase} for phase in phases]


def _pixels(value: object, what: str) -> list[float]:
    if not isinstance(value, list) or len(value) != 2:
        raise RequestError(f"{what} must be [x, y], not {checks.quote(value)}")
    return [checks.number(axis, what, -MAX_PIXELS, MAX_PIXELS) for axis in value]


def _pointer(value: object) -> Json:
    moves = checks.fields(value, "pointer", POINTER_MOVES)
    if len(moves) != 1:
        raise RequestError(f"pointer takes exactly one of {', '.join(POINTER_MOVES)}")
    ((move, argument),) = moves.items()
    if move == "wheel":
        checks.number(argument, move, -MAX_PIXELS, MAX_PIXELS)
    elif move == "to" and not isinstance(argument, str):
        _pixels(argument, move)
    else:
        checks.string(argument, move, MAX_NAME_CHARS)
    return moves


def guard_shared_keys(act: Act, held: Collection[str], pairs: Iterable[Sequence[str]]) -> None:
    """Refuses an act whose effect would depend on two wires fighting over one physical key."""
    for pair in pairs:
        for named, other in (pair, reversed(pair)):
            if named in act.wires and other in act.wires:
                raise RequestError(f"{named} and {other} share one key: split them into separate acts")
            if named in act.wires and other in held:
                raise RequestError(
                    f"{named} shares one key with {other}, which is held: "
                    f"release {other} in an act of its own first"
                )


def held_after(held: Collection[str], lines: Iterable[Json]) -> set[str]:
    """The wires that are down once these lines have run, each on its own tick."""
    down = set(held)
    for line in sorted((line for line in lines if "input" in line), key=lambda line: line["tick"]):
        if line.get("phase") == "stop":
            down.discard(line["input"])
        else:
            down.add(line["input"])
    return down
