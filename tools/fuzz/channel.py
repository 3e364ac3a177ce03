"""Lines of the channel, sent to a game in flight or at the main menu. The first line names the scenario."""

from contextlib import suppress
from io import BytesIO
from random import Random
from typing import Any

import msgspec

from engine.core.game import CoreGame
from engine.fronts.channel import Channel
from tools.fuzz import gestures
from tools.fuzz.mutation import mutate_json, mutate_lines
from tools.fuzz.oracle import Enough, check_played, new_game, stop_after

MOST_TICKS = 40
SCENARIOS = {b"menu": None, b"hunt": "hunt", b"docking": "docking", b"fleet": "arena_fleet"}
WORDS = (
    *gestures.WORDS,
    "tick",
    "seat",
    "input",
    "phase",
    "aim",
    "text",
    "key",
    "pointer",
    "command",
    "order",
    "action",
)


def lines(rng: Random, tick: int) -> bytes:
    moves: list[list[dict[str, Any]]] = [
        [{"input": rng.choice(gestures.BUTTONS), "phase": rng.choice(("start", "start", "stop"))}],
        [{"aim": {"name": rng.choice(gestures.AXES), "delta": gestures.pixel(rng)}}],
        *[gestures.at_the_desk(rng)] * 3,
    ]
    head = {"tick": tick} | ({"seat": 1} if rng.random() < 0.1 else {})
    return b"\n".join(msgspec.json.encode(head | payload) for payload in rng.choice(moves))


def seeds() -> list[bytes]:
    rng = Random(0)
    return [
        b"\n".join([name, *(lines(rng, tick) for tick in range(1, 7)), b'{"tick":8}\n'])
        for name in SCENARIOS
        for _ in range(8)
    ]


def mutate(data: bytes, rng: Random) -> bytes:
    name, _, sent = data.partition(b"\n")
    changed = mutate_lines(
        sent, rng, lambda line: mutate_json(line, rng, WORDS), lambda: lines(rng, rng.randint(1, 8))
    )
    return name + b"\n" + changed


def _serve(name: bytes, sent: list[bytes]) -> tuple[CoreGame, list[dict[str, Any]]]:
    game, output = new_game(SCENARIOS.get(name, "hunt")), BytesIO()
    with suppress(Enough):
        channel = Channel(game, output, lean=True, after_tick=stop_after(MOST_TICKS))
        channel.serve_steps(BytesIO(b"\n".join(sent)))
    return game, [msgspec.json.decode(line) for line in output.getvalue().splitlines()]


def run(data: bytes) -> bool:
    name, *sent = data.split(b"\n")
    game, answers = _serve(name, sent)
    check_played(game)
    refused = [answer["line"] for answer in answers if "error" in answer]
    applied = [echo["line"] for answer in answers for echo in answer.get("applied", ())]
    assert len({*refused, *applied}) == len(refused + applied), "a line is answered twice"
    assert all(answer["error"] for answer in answers if "error" in answer)
    if refused:
        # A line that is refused only when its tick runs has still named that tick, and so moved the clock.
        without, _ = _serve(name, [b"" if n in refused else line for n, line in enumerate(sent, 1)])
        assert without.tick != game.tick or without.state_hash == game.state_hash, (
            "an error changed the state"
        )
    return not refused
