"""Plays one run and prints nothing, for a caller that reads what the run leaves."""

from pathlib import Path

import msgspec

from bench.commands.play import Entrant, play_seats
from bench.display.console import SilentConsole
from bench.referee.process import Launch
from bench.runs.rundir import SCORE
from bench.support.errors import BenchError
from engine.protocol.report import Json


def play_unseen(launch: Launch, entrant: Entrant, goal: str, out: Path) -> Json:
    """Plays in `out`, and returns the score. Raises `BenchError` if the run is left unfinished."""
    console = SilentConsole()
    play_seats(launch, [entrant], goal, out, console)
    if not (out / SCORE).is_file():
        raise BenchError("\n".join(console.told))
    score: Json = msgspec.json.decode((out / SCORE).read_bytes())
    if score["unfinished"]:
        raise BenchError(f"the run in {out} is unfinished: {score['unfinished']['message']}")
    return score
