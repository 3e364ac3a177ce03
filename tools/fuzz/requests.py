"""An agent's requests to the referee. Whatever it asks, the run goes on and its audit replays."""

import tempfile
from pathlib import Path
from random import Random
from typing import Any, cast
from zlib import crc32

import msgspec

from bench.commands.replay import replay
from bench.display.console import Console
from bench.film.timeline import Story
from bench.requests.gestures import VERBS
from bench.runs.rundir import AUDIT
from tools.fuzz import gestures
from tools.fuzz.mutation import STRINGS, mutate_json, mutate_lines
from tools.fuzz.oracle import check_finite
from tools.fuzz.staging import InnerGame, inner_games, refereed

MOST_REQUESTS = 20
WORDS = (
    *(*VERBS, *gestures.WORDS, "act", "observe", "note", "page", "finish", "gestures", "ticks", "delta"),
    *("expand", "name", "goal", "say", "think", "usage", "cost", "total", "input", "status", "gave_up"),
    *("until", *gestures.CONDITIONS),
)


def _gestures(rng: Random) -> list[dict[str, Any]]:
    moves: list[list[dict[str, Any]]] = [
        [{rng.choice(("press", "release", "tap")): rng.choice(gestures.BUTTONS)}],
        [{"aim": rng.choice(gestures.AXES), "delta": gestures.pixel(rng), "ticks": rng.randint(1, 3)}],
        gestures.at_the_desk(rng),
    ]
    return rng.choice(moves)


def request(rng: Random) -> bytes:
    usage = {"input": 9, "output": 2, "cacheRead": 1, "cost": {"total": 0.25}}
    others: list[dict[str, Any]] = [
        {"observe": {"expand": rng.sample(("all", "near", "raider", *STRINGS), 2)}},
        {"observe": {}},
        {"note": {"say": rng.choice(STRINGS), "think": "*So.*\nThen.", "usage": usage}},
        {"page": {"name": rng.choice(("goal", "index", "flight"))}},
        {"act": {"ticks": 2}},
        {"act": {"ticks": 3, "until": rng.sample(gestures.CONDITIONS, 2)}},
        {
            "act": {"gestures": msgspec.json.encode(_gestures(rng)).decode(), "ticks": "2", "why": "so"},
            "id": 1,
        },
        {"act": {"gestures": [dict.fromkeys(VERBS, "") | each for each in _gestures(rng)], "ticks": 2.0}},
        {"finish": {"status": "done", "report": rng.choice(STRINGS)}},
    ]
    act = {"act": {"gestures": _gestures(rng) + _gestures(rng), "ticks": rng.randint(1, 4)}}
    return msgspec.json.encode(act if rng.random() < 0.55 else rng.choice(others))


def seeds() -> list[bytes]:
    rng = Random(0)
    return [b"".join(request(rng) + b"\n" for _ in range(4)) for _ in range(16)]


def mutate(data: bytes, rng: Random) -> bytes:
    return mutate_lines(data, rng, lambda line: mutate_json(line, rng, WORDS), lambda: request(rng))


def run(data: bytes) -> bool:
    accepted = True
    with tempfile.TemporaryDirectory() as folder:
        with refereed("hunt", Path(folder)) as referee:
            stage, place = referee.stage, referee.stage.places[0]
            game = cast(InnerGame, stage.game).inner
            for line in data.removesuffix(b"\n").split(b"\n")[:MOST_REQUESTS]:
                before = game.tick, stage.game.lines_sent, place.shown.report.view["inputs"], referee.ended_by
                [(kind, reply)] = msgspec.json.decode(referee.answer(line)).items()
                assert referee.failure is None, referee.failure
                if kind != "ok":
                    assert kind == "error" and reply
                    assert before == (
                        game.tick,
                        stage.game.lines_sent,
                        place.shown.report.view["inputs"],
                        referee.ended_by,
                    )
                    accepted = False
            check_finite(game)
        Story(Path(folder, AUDIT))
        if crc32(data) % 4 == 0:
            with inner_games():
                assert replay(Path(folder, AUDIT), None, None, Console("quiet")) == 0, "it does not replay"
    return accepted
