"""A save's body, sealed with a good checksum. If it loads, the game must go on from it, in both fronts."""

from contextlib import suppress
from functools import cache
from random import Random
from typing import Any

import msgspec
from msgspec import msgpack

from components.registry import COMPONENTS
from engine.core.saves.envelope import SaveError, seal, unseal
from engine.core.saves.slots import saves_folder
from engine.core.snapshot import snapshot
from engine.fronts.text.console import Console
from tools.fuzz import gestures
from tools.fuzz.mutation import FLOATS, mutate_tree
from tools.fuzz.oracle import check_finite, check_message, new_game, own_profile
from tools.fuzz.verbs import OPENINGS, STATION, answer, game_in

LOCK = "weapons up|radar on|wait 75|radar off"
MOMENTS = {
    "hunt": f"{LOCK}|burn on|fire|wait 20|left 5|rcs up 2",
    "arsenal": f"{LOCK}|fire|wait 130",
    "docking": "face 2|radar on|wait 60|radar off|goto|wait 5|jettison PdcRound 1",
    "docking_warship_tender": "jettison PdcRound 5|mine on|wait 90",
    "slingshot": "burn on|wait 5|stop|wait 5",
    "overdue": "wait 30",
    STATION: f"{OPENINGS[STATION]}|wait 1",
}
ONWARD = ("wait 4", "fire all", "burn on", "wait 4")
WORDS = (
    *COMPONENTS,
    *gestures.BUTTONS,
    "hunt",
    "block_picket",
    "Player",
    "AI",
    "Interface",
    "Commands",
    "<i4",
)
ANY_FLOAT = (*FLOATS, float("nan"), float("inf"))


@cache
def seeds() -> list[bytes]:
    bodies = []
    for scenario, lines in MOMENTS.items():
        with own_profile():
            console = Console(game_in(scenario), lambda _: None)
            for line in (*lines.split("|"), "save"):
                console.answer(line)
            bodies.append(unseal((saves_folder() / "quick.save").read_bytes())[0])
    return bodies


def _mutated(packed: bytes, rng: Random) -> bytes:
    return msgpack.encode(mutate_tree(msgpack.decode(packed), rng, WORDS, ANY_FLOAT))


def changed(data: bytes, rng: Random) -> bytes | None:
    """The state and the notes are msgpack within msgpack. None if the body is no longer of that form."""
    roll = rng.random()
    with suppress(msgspec.MsgspecError, LookupError, TypeError, ValueError, OverflowError):
        body: Any = msgpack.decode(data)
        if roll < 0.8:
            return msgpack.encode(body | {"state": _mutated(body["state"], rng)})
        if roll < 0.9 and body["notes"]:
            return msgpack.encode(body | {"notes": {"text": _mutated(body["notes"]["text"], rng)}})
        return _mutated(data, rng)
    return None


def mutate(data: bytes, rng: Random) -> bytes:
    return changed(data, rng) or rng.choice(seeds())


def run(data: bytes) -> bool:
    game, block = new_game("docking"), list[str]()
    console, before = Console(game, block.append), game.state_hash
    with own_profile():
        saves_folder().mkdir(parents=True)
        (saves_folder() / "quick.save").write_bytes(seal(data))
        try:
            console.load("quick")
        except SaveError as error:
            check_message(str(error))
            assert game.state_hash == before, "a refused load changed the game"
            return False
    check_finite(game)
    for line in ONWARD:
        answer(console, block, line)
    snapshot(game, lean=False)
    check_finite(game)
    return True
