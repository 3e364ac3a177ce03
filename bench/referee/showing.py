"""Shows a seat the world in the form that it was given: whole, brief, or as a picture."""

from base64 import b64encode
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from bench.referee.brief import brief
from bench.referee.place import Shown
from bench.runs.audit import ViewKind
from bench.runs.rundir import PICTURES_DIR
from bench.runs.score import game_seconds
from engine.protocol.report import Json
from engine.protocol.view import open_groups

MEDIA_TYPE = "image/png"

_encode = msgspec.json.encode


class Reply(NamedTuple):
    """What a reply has under `ok`, as JSON."""

    sent: bytes
    audited: bytes
    """The same, but that a picture is the name of its file."""

    def joined(self, more: Json) -> "Reply":
        return Reply(*(joined(each, _encode(more)) for each in self))


def joined(first: bytes, second: bytes) -> bytes:
    """Two JSON objects as one. Only the first may be empty."""
    return second if first == b"{}" else b"%b,%b" % (first[:-1], second[1:])


def plain(text: bytes) -> Reply:
    return Reply(text, text)


class Showing:
    def __init__(self, kind: ViewKind, run_dir: Path, seat: int | None, draw: Callable[[], bytes]) -> None:
        """`draw` gives the seat's picture as a PNG, or nothing if its world has gone."""
        self.kind = kind
        self._run_dir, self._draw = run_dir, draw
        self._stem = "" if seat is None else f"seat{seat}-"
        self._told: Json | None = None
        """The view that the seat's latest reply was made from."""
        self._picture: tuple[int, bytes] = (0, b"")
        """The latest, and its tick."""

    def whole(
        self, shown: Shown, status: Json, goal: str, expand: Sequence[str] = (), image: bool = False
    ) -> Reply:
        """The answer to `observe`. `status` has `over`, `ended_by` and `budget_left`."""
        lead = {"tick": shown.tick, "game_seconds": game_seconds(shown.tick), **status}
        if self.kind == "pixels":
            errors = {"game_errors": shown.game_errors} if shown.game_errors else {}
            return self._with_picture(_encode(lead | errors | {"goal": goal}), shown.tick)
        view = shown.report.view
        lead["game_errors"] = shown.game_errors
        if expand:
            bodies = open_groups(view["bodies"], shown.report.grouped_bodies(), expand)
            text = _encode(lead | view | {"bodies": bodies})
        else:
            text = joined(_encode(lead), shown.view_json)
        reply = self._with_picture(text, shown.tick) if image else plain(text)
        self._told = view
        return reply

    def after_act(self, shown: Shown, status: Json, goal: str) -> Reply:
        """A seat that has been told nothing yet, as when it is resumed, gets the whole view."""
        if self.kind != "brief" or self._told is None:
            return self.whole(shown, status, goal)
        lead = {"brief": True, "tick": shown.tick, **status}
        if not lead["over"]:
            del lead["ended_by"]
        before, self._told = self._told, shown.report.view
        if before is self._told:
            return plain(_encode(lead))
        if shown.game_errors:
            lead["game_errors"] = shown.game_errors
        return plain(_encode(lead | brief(before, self._told)))

    def _with_picture(self, text: bytes, tick: int) -> Reply:
        """Each tick's is drawn once, and kept in the run's directory."""
        name = f"{PICTURES_DIR}/{self._stem}{tick:06d}.png"
        if self._picture[0] != tick:
            self._picture = tick, self._draw()
            if self._picture[1]:
                (self._run_dir / PICTURES_DIR).mkdir(exist_ok=True)
                (self._run_dir / name).write_bytes(self._picture[1])
        if not (png := self._picture[1]):
            return plain(text)
        images = {"data": b64encode(png).decode()}, {"file": name}
        return Reply(
            *(joined(text, _encode({"image": {"media_type": MEDIA_TYPE} | each})) for each in images)
        )
