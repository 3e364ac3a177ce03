"""Tells the endings that are results from the failures that leave a run unfinished, to be resumed."""

import signal
from typing import Literal, NamedTuple

from bench.blame import PROVIDER_FAILED
from bench.support.interrupts import SIGNALLED
from engine.protocol.report import Json

Kind = Literal["agent", "game", "bench", "interrupted"]

SIGKILL = 9
"""By number, since this file is imported on Windows too."""
BEFORE_THE_WORLD = "setup_incomplete: "
FAILURES: dict[str, Kind] = {
    "agent_error": "agent",
    "game_error": "game",
    "bench_error": "bench",
    "interrupted": "interrupted",
}
# The exit statuses that are not the agent's own doing.
EXCUSES = {PROVIDER_FAILED: "its provider failed"} | {
    status: "it was ended from outside"
    for number in (SIGKILL, signal.SIGTERM)
    for status in (-number, SIGNALLED + number)
}


class Unfinished(NamedTuple):
    kind: Kind
    message: str


def why_unfinished(score: Json | None) -> Unfinished | None:
    """Why the run with this `score.json`, or with none, is still to be played out. None if it is a result."""
    if score is None:
        return Unfinished("bench", "the play left no score")
    if score.get("unfinished"):
        return Unfinished(score["unfinished"]["kind"], score["unfinished"]["message"])
    return failure_in(score["ended_by"])


def failure_in(ended_by: str) -> Unfinished | None:
    """The failure that an ending names. `agent_exit` names none: see `failure_at_exit`."""
    ending, _, detail = ended_by.removeprefix(BEFORE_THE_WORLD).partition(": ")
    return Unfinished(FAILURES[ending], detail or "stopped before its end") if ending in FAILURES else None


def failure_at_exit(status: int, how: str, turns: int) -> Unfinished | None:
    """Judges an agent that left an open run. A crash after the run's first act is its own loss."""
    if status in EXCUSES:
        return Unfinished("agent", f"{how}: {EXCUSES[status]}")
    if status != 0 and turns == 0:
        return Unfinished("agent", f"{how} before its first act")
    return None
