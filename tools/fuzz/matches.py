"""The requests of two seats, line about. Whatever they ask, the match has a result and its audit replays."""

import tempfile
from pathlib import Path
from random import Random

import msgspec

from bench.commands.replay import replay
from bench.display.console import Console
from bench.runs.rundir import AUDIT, SCORE
from bench.runs.story import tell
from tools.fuzz import requests
from tools.fuzz.staging import inner_games, play_match

ARENAS = (b"duel", b"claim", b"fleet", b"convoy")


def seeds() -> list[bytes]:
    return [b"%b\n%b" % pair for pair in zip(ARENAS * 4, requests.seeds(), strict=False)]


def mutate(data: bytes, rng: Random) -> bytes:
    arena, _, lines = data.partition(b"\n")
    return arena + b"\n" + requests.mutate(lines, rng)


def run(data: bytes) -> bool:
    arena, *lines = data.removesuffix(b"\n").split(b"\n")[: requests.MOST_REQUESTS]
    name = (arena if arena in ARENAS else ARENAS[0]).decode()
    with tempfile.TemporaryDirectory() as folder:
        replies = play_match(name, (lines[0::2], lines[1::2]), Path(folder))
        score = msgspec.json.decode(Path(folder, SCORE).read_bytes())
        assert score["unfinished"] is None, score["unfinished"]
        assert tell(Path(folder, AUDIT)).flaw is None
        with inner_games():
            assert replay(Path(folder, AUDIT), None, None, Console("quiet")) == 0, "it does not replay"
    return all("ok" in msgspec.json.decode(reply) for reply in replies)
