"""An infix expression: parsed, and then evaluated in a running scenario."""

import re
from functools import cache
from math import isfinite
from random import Random

from content.decode.decoder import decode
from content.decode.reader import Reader
from content.defs.expressions import Expr
from content.errors import ContentError
from content.ron.parser import parse
from content.source import Source
from engine.core.game import CoreGame
from systems.script.expressions import Variables, evaluator
from systems.script.limits import LONGEST_STRING
from systems.script.queries import ScriptError
from tools.fuzz.authoring import ATOMS, OPERATORS, infix
from tools.fuzz.mutation import STRINGS
from tools.fuzz.oracle import check_message, new_game

VARIABLES: Variables = {"n": 1.7e308, "flag": False, "word": "w" * (LONGEST_STRING // 2)}
PIECES = (*ATOMS, *OPERATORS, *STRINGS, *"(),.'\"\\=!_", "not", "raider", "1e", "1.", "1__0", "&&", "(" * 70)
PIECE = re.compile(r"\w+|\s+|.", re.DOTALL)


@cache
def _game() -> CoreGame:
    return new_game("hunt")


def seeds() -> list[bytes]:
    rng = Random(0)
    return [infix(rng, depth).encode() for depth in (0, 1, 2, 3, 4) for _ in range(8)]


def mutate(data: bytes, rng: Random) -> bytes:
    pieces = PIECE.findall(data.decode(errors="replace"))
    at = rng.randint(0, len(pieces))
    if rng.random() < 0.3:
        return f"({''.join(pieces)}) {rng.choice(OPERATORS)} {infix(rng, 1)}".encode()
    pieces[at : at + rng.randint(0, 1)] = [rng.choice(PIECES) if rng.random() < 0.7 else infix(rng, 1)]
    return "".join(pieces).encode()


def run(data: bytes) -> bool:
    escaped = data.decode(errors="replace").replace("\\", "\\\\").replace('"', '\\"')
    reader = Reader(Source("fuzzed", f'"{escaped}"'))
    expression = decode(reader, parse(reader.source), Expr)
    assert (expression is None) == reader.failed
    if expression is None:
        check_message(str(ContentError(*reader.findings)))
        return False
    variables = dict(VARIABLES)
    try:
        value = evaluator(expression)(_game().sim, variables)
    except ScriptError as error:
        check_message(str(error))
    else:
        assert type(value) in (float, str, bool)
        assert not isinstance(value, float) or isfinite(value)
        assert not isinstance(value, str) or len(value) <= LONGEST_STRING
    assert variables == VARIABLES
    return True
