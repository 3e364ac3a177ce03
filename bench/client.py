"""A small typed client for agents written in Python. It needs only the standard library.

    from bench.client import Client, press

    with Client() as ship:
        view = ship.act(press("flight.main_drive"), ticks=60)
        ship.finish(report=f"Reached tick {view['tick']}.")

The types of the view's parts are in `bench.shapes`.
"""

import json
import os
import socket
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Literal, Self, cast

from bench import SOCKET_VARIABLE
from bench.shapes import View

__all__ = [
    "Client",
    "Gesture",
    "Refused",
    "View",
    "aim",
    "command",
    "key",
    "order",
    "pointer_press",
    "pointer_release",
    "pointer_to",
    "press",
    "release",
    "tap",
    "text",
    "well_formed",
    "wheel",
]

Gesture = dict[str, Any]
Button = Literal["left", "right", "middle"]
MAX_PROSE_CHARS = 100_000


class Refused(Exception):
    """The referee refused a request. Nothing happened, no turn was spent, and the client can go on."""


class Client:
    """One connection to the referee, kept for the whole run."""

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        path = path or os.environ.get(SOCKET_VARIABLE)
        if not path:
            raise ConnectionError(
                f"{SOCKET_VARIABLE} is not set. The referee starts an agent: "
                "voidhelm bench play hunt --agent 'cmd:python my_agent.py'"
            )
        with socket.socket(socket.AF_UNIX) as connection:
            connection.connect(os.fspath(path))
            self._wire = connection.makefile("rwb")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._wire.close()

    def observe(self, *expand: str, image: bool = False) -> View:
        """The view now, with these groups of far bodies opened (`"all"` for every one). Costs nothing."""
        asked = {"expand": expand, "image": image}
        return cast(View, self.ask("observe", {name: value for name, value in asked.items() if value}))

    def act(self, *gestures: Gesture, ticks: int | None = None, until: str | Sequence[str] = ()) -> View:
        """Makes the gestures, lets time pass at 60 ticks a second, and returns the view. Costs one turn.

        It lasts 30 ticks by default. With `until` it ends when any of those holds, or else after 600.
        """
        asked = {"gestures": gestures, "ticks": ticks} | ({"until": until} if until else {})
        return cast(View, self.ask("act", asked))

    def page(self, name: str) -> str:
        """A page of the pilot's manual, or `"goal"`."""
        return str(self.ask("page", {"name": name})["text"])

    @contextmanager
    def calling(self) -> Iterator[None]:
        """Wrap a call to a model's provider in this, so that a stall is not held against the model.

        A call that raises stays open: a retry is part of it, and its time can still be given back.
        """
        self.ask("note", {"calling": True})
        yield
        self.ask("note", {"calling": False})

    def note(self, say: str = "", *, think: str = "", usage: Mapping[str, Any] | None = None) -> None:
        """Puts prose on the movie's rail, and adds one model call's tokens and cost to the score.

        Long prose is cut short. A call whose tokens are unknown is counted with `usage={}`.
        """
        given = {"say": say[:MAX_PROSE_CHARS], "think": think[:MAX_PROSE_CHARS]}
        spent = {} if usage is None else {"usage": dict(usage)}
        self.ask("note", {name: value for name, value in given.items() if value} | spent)

    def finish(self, status: Literal["done", "gave_up"] = "done", report: str = "") -> str:
        """Ends the run if it is still open, and returns what ended it."""
        return str(self.ask("finish", {"status": status, "report": report})["ended_by"])

    def ask(self, verb: str, arguments: dict[str, Any]) -> Any:
        """Any request, such as a model's tool call. Returns what the reply has under `ok`."""
        self._wire.write(_as_json({verb: arguments}).encode() + b"\n")
        self._wire.flush()
        line = self._wire.readline()
        if not line:
            raise ConnectionError("the referee has closed the connection")
        reply = json.loads(line)
        if "error" in reply:
            raise Refused(reply["error"])
        return reply["ok"]


def well_formed(data: Any) -> Any:
    """The same JSON data with U+FFFD for each lone surrogate: models write them, and UTF-8 has none."""
    return json.loads(_as_json(data))


def _as_json(data: object) -> str:
    text = json.dumps(data, ensure_ascii=False)
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def order(do: str, ship: str | None = None, **fields: Any) -> Gesture:
    """An order for a ship, by default the flown one. Its answer is in the next view's `orders`."""
    return {"order": {"do": do, **({} if ship is None else {"ship": ship}), **fields}}


def press(wire: str) -> Gesture:
    """Holds a button down, across acts, until it is released."""
    return {"press": wire}


def release(wire: str) -> Gesture:
    return {"release": wire}


def tap(wire: str) -> Gesture:
    """Down on the next tick, up on the one after."""
    return {"tap": wire}


def aim(wire: str, x: float, y: float, ticks: int = 1) -> Gesture:
    """Moves an axis by (x, y) mouse pixels on each of the next `ticks` ticks."""
    return {"aim": wire, "delta": [float(x), float(y)], "ticks": ticks}


def command(line: str) -> Gesture:
    """One line for the command shell. Its answer is in the next view's `commands`."""
    return {"command": line}


def text(characters: str) -> Gesture:
    """Types into whatever has focus."""
    return {"text": characters}


def key(name: str) -> Gesture:
    """Taps a named key, such as `Enter` or `Escape`."""
    return {"key": name}


def pointer_to(target: str | tuple[float, float]) -> Gesture:
    """Moves the pointer to a named UI target, or to pixels on the 1280x720 screen."""
    return {"pointer": {"to": target}}


def pointer_press(button: Button = "left") -> Gesture:
    return {"pointer": {"press": button}}


def pointer_release(button: Button = "left") -> Gesture:
    return {"pointer": {"release": button}}


def wheel(lines: float, ticks: int = 1) -> Gesture:
    """Scrolls on each of the next `ticks` ticks; positive is up."""
    gesture: Gesture = {"pointer": {"wheel": lines}}
    return gesture if ticks == 1 else gesture | {"ticks": ticks}
