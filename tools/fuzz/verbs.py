"""Lines typed at text mode. The first line names the scenario."""

from contextlib import suppress
from random import Random
from unicodedata import east_asian_width

import msgspec

from engine.core.game import CoreGame
from engine.fronts.text.console import Console
from engine.fronts.text.verbs.registry import VERBS
from tools.fuzz import economy, gestures
from tools.fuzz.mutation import STRINGS, mutate_lines
from tools.fuzz.oracle import Enough, check_played, new_game, own_profile, stop_after

MOST_TICKS, MOST_LINES = 200, 40
RULE = "=" * 70
STATION = "station"
OPENINGS = {
    STATION: "jobs|store IronOre 1|add light_hull_section|"
    "accept_job station_0_0_0_0#1.1|buy_hull interceptor|wait 1",
    "arena_fleet": "order 2 hold|wait 2|fly 2|burn on|wait 2",
    "hunt": "weapons up|radar on|wait 75|radar off|component next|fire|wait 5",
    "arsenal": "select list|select add 1|face quarry|weapons up|fire all|wait 9|cease|save|load",
    "docking": "face 2|radar on|wait 60|face port|rcs forward 3|dock|actions|act 1",
    "docking_warship_tender": "cargo|jettison PdcRound 5|mine on|wait 3|face intake|repair bridge",
    "overdue": "objective|wait 50|skip|wait 2|contacts|bodies|focus last|goto 2|wait 2",
    "slingshot": "burn on|left 20|wait 3|orbit|stop|manual|shell status|ship|help",
}
WORDS = (
    *(
        "on",
        "off",
        "up",
        "down",
        "all",
        "clear",
        "add",
        "toggle",
        "list",
        "last",
        "port",
        "intake",
        "credits",
    ),
    *("next", "prev", "forward", "left", "0", "1", "2", "3", "#3", "@ship(2)", "ship #2", "90", "180", "-1"),
    *(
        "1.5",
        "1e9",
        "nan",
        "9" * 19,
        "ore",
        "pdc",
        "PdcRound",
        "HullPlate",
        "bridge",
        "IronOre",
        "light_hull_section",
        "interceptor",
        "station_0_0_0_0#1.1",
        "max",
        "`",
        "--",
        "#",
        *STRINGS,
    ),
)


def line(rng: Random) -> bytes:
    verb = rng.choice([*VERBS.values(), *[VERBS["wait"], VERBS["shell"], VERBS["act"]] * 4])
    if verb.name == "shell":
        return f"shell {gestures.command(rng)}".encode()
    words = [
        rng.choice(wanted.strip("[]").split("|") if "|" in wanted else ("1", "2", "3", rng.choice(WORDS)))
        for wanted in verb.arguments.split()
        if not wanted.startswith("[") or rng.random() < 0.5
    ]
    return " ".join([verb.name, *words]).encode()


def reworded(typed: bytes, rng: Random) -> bytes:
    words = typed.split()
    at = rng.randint(min(1, len(words)), len(words))
    words[at : at + 1] = [rng.choice(WORDS).encode()]
    return b" ".join(words)


def game_in(name: str) -> CoreGame:
    return economy.docked() if name == STATION else new_game(name if name in OPENINGS else "hunt")


def seeds() -> list[bytes]:
    return [f"{name}|{lines}|".replace("|", "\n").encode() for name, lines in OPENINGS.items()]


def mutate(data: bytes, rng: Random) -> bytes:
    name, _, lines = data.partition(b"\n")
    return name + b"\n" + mutate_lines(lines, rng, lambda each: reworded(each, rng), lambda: line(rng))


def answer(console: Console, block: list[str], typed: str) -> bool:
    """Whether the line was taken. `block` is where the console writes."""
    block.clear()
    console.answer(typed)
    assert [each for each in block if each.startswith("-- ")] == block[-1:], "a block has one status line"
    assert all(each.isprintable() for each in block), "a terminal would act on a line"
    for each in block[block.index(RULE) : -1]:
        wide = 0 if each.isascii() else sum(east_asian_width(char) == "W" for char in each)
        assert len(each) + wide <= len(RULE), "a frame is too wide"
    return block[-1].startswith("-- ok ")


def run(data: bytes) -> bool:
    name, *lines = data.decode(errors="replace").removesuffix("\n").split("\n")
    game, block, accepted = game_in(name), list[str](), True
    console = Console(game, block.append, stop_after(MOST_TICKS))
    before = None
    with own_profile(), suppress(Enough):
        for typed in ("look", *lines[:MOST_LINES]):
            taken = answer(console, block, typed)
            after = game.state_hash, msgspec.msgpack.encode(console.notes)
            if not taken:
                assert after == before, "an error changed the state"
                accepted = False
            before = after
    check_played(game)
    return accepted
