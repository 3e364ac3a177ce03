"""Retells an audit as short rows in lanes, for the movie's rail and the terminal's log alike."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from bench.requests.gestures import Act, Aim, Command, Gesture, Order, Pointer, Text
from bench.requests.parsing import Arguments, Finish, Observe, Page, parse_request
from bench.support.errors import RequestError
from engine.protocol.report import Json

CHEAT_ROW = "CHEATS ARMED: this run is marked"
WAIT_ROW = re.compile(r"wait (\d+) ticks?")
LANE_COLOURS = {
    "goal": (0xD8, 0xC7, 0x8F),
    "think": (0x9A, 0xA0, 0xAA),
    "say": (0xE6, 0xE9, 0xEF),
    "look": (0x8F, 0xB8, 0xD8),
    "act": (0x7C, 0xFF, 0x9B),
    "nova": (0x6F, 0xE3, 0xE1),
    "cheat": (0xFF, 0xC6, 0x5C),
    "err": (0xFF, 0x6B, 0x6B),
}


class Row(NamedTuple):
    tick: int
    lane: str
    text: str


def joined_waits(earlier: Row, later: Row) -> Row | None:
    """If both rows are waits, the one row that stands for both, so that waiting scrolls nothing away."""
    waits = [WAIT_ROW.fullmatch(row.text) for row in (earlier, later) if row.lane == "act"]
    ticks = [int(wait[1]) for wait in waits if wait]
    return later._replace(text=f"wait {sum(ticks)} ticks") if len(ticks) == 2 else None


class Narrator:
    """Turns an audit's events, fed in order, into rows. An act that was not run has none."""

    def __init__(self) -> None:
        self.tick = 1
        self.turn_ticks: list[int] = []
        """The tick at which each act was made."""
        self.cheated_tick: int | None = None
        self._request: Arguments | None = None
        self._game_errors: set[str] = set()
        self._finished = False
        self._refusal_told = False

    def rows(self, event: Json) -> list[Row]:
        return [Row(self.tick, lane, text) for lane, text in self._tell(event)]

    def _tell(self, event: Json) -> Iterator[tuple[str, str]]:
        match event["event"], event:
            case "channel_out", _ if isinstance(self._request, Act):
                self.turn_ticks.append(self.tick)
                yield from _act_rows(self._request)
                self._request = None
            case "channel_in", {"tick": int(tick)}:
                self.tick = tick
                self._game_errors.clear()
                seen = event.get("observation")
                if self.cheated_tick is None and isinstance(seen, dict) and seen.get("cheats_marked"):
                    self.cheated_tick = tick
                    yield "cheat", CHEAT_ROW
            case "agent_request", {"request": request}:
                self._request = _understood(request)
            case "agent_reply", {"reply": reply}:
                yield from self._reply_rows(reply)
                self._request = None
            case "refusal", {"detail": {"game": str(message)}} if message not in self._game_errors:
                self._game_errors.add(message)
                yield "err", message
            case "agent_tool", {"result": str(result), "is_error": failed}:
                # A call that does not fit its tool's schema is turned back before the referee hears of it.
                if failed and not self._refusal_told:
                    yield "err", " ".join(result.partition("\n\n")[0].split())
                self._refusal_told = False
            case "agent_thinking", {"text": str(text)}:
                lines = (line.strip() for line in text.replace("*", "").splitlines())
                yield from (("think", line) for line in lines if line)
            case "agent_text", {"text": str(text)} if text.strip():
                yield "say", " ".join(text.split())
            case "run_start", {"goal": str(goal)} if goal.strip():
                yield "goal", " ".join(goal.split())
            case "run_end", {"reason": reason}:
                yield "act", f"run ended: {reason}"

    def _reply_rows(self, reply: object) -> Iterator[tuple[str, str]]:
        if isinstance(reply, msgspec.Raw):
            # A live reply is still encoded, and a view is not worth decoding only to see that it is no error.
            reply = msgspec.json.decode(reply) if bytes(memoryview(reply)[:8]) == b'{"error"' else {}
        match reply, self._request:
            case {"error": message}, _:
                self._refusal_told = True
                yield "err", str(message)
            case _, Observe(expand=[_, *_] as keys):
                yield "look", f"observe [{', '.join(keys)}]"
            case _, Observe():
                yield "look", "observe"
            case _, Page(name=name):
                yield "look", f"page {name}"
            case _, Finish(status=status) if not self._finished:
                self._finished = True
                yield "act", f"finish {status}"


def _understood(request: object) -> Arguments | None:
    try:
        return parse_request(request).arguments
    except RequestError:
        return None


def _act_rows(act: Act) -> Iterator[tuple[str, str]]:
    if act.made:
        yield from map(_gesture_row, act.made)
    else:
        yield "act", "wait 1 tick" if act.ticks == 1 else f"wait {act.ticks} ticks"


def _gesture_row(gesture: Gesture) -> tuple[str, str]:
    match gesture:
        case Command(command=command):
            return "nova", command
        case Aim(aim=wire, delta=delta, ticks=ticks):
            return "act", f"aim {wire} {_words(delta)}{_times(ticks)}"
        case Pointer(pointer=move, ticks=ticks):
            return "act", f"pointer {_words(move)}{_times(ticks)}"
        case Order(order=order):
            fields = {key: value for key, value in order.items() if key != "do"}
            return "act", f"order {_words(order.get('do', '?'))} {_words(fields)}".rstrip()
        case Text(text=text):
            return "act", f'text "{text}"'
        case _:
            return "act", _words(msgspec.to_builtins(gesture))


def _times(ticks: int) -> str:
    return "" if ticks == 1 else f" x{ticks}"


def _words(value: object) -> str:
    match value:
        case dict():
            return " ".join(f"{key} {_words(item)}" for key, item in value.items())
        case list():
            return f"[{', '.join(map(_words, value))}]"
        case bool():
            return str(value).lower()
        case float():
            return f"{round(value, 2) + 0.0:g}"
        case _:
            return str(value)
