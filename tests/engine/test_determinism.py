import ast
import gc
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy._core._multiarray_umath import __cpu_dispatch__

from components.weapons import Rounds
from engine.core.game import CoreGame
from engine.core.snapshot import snapshot
from engine.screens.entry import screens_of
from tests.engine.melee import hashes, melee
from tests.support import DRIVE, GUNSHIP_PDCS, Play, base_game, game_from_text

ROOT = Path(__file__).parents[2]
TICKS = 700
OLDEST_NUMPY = Path(sys.prefix, "oldest-numpy")


@pytest.fixture(scope="module")
def expected():
    return hashes(melee(), TICKS)


def elsewhere(*arguments, **environment):
    command = [sys.executable, "-m", "tests.engine.melee", str(TICKS), *map(str, arguments)]
    return subprocess.check_output(command, cwd=ROOT, env=os.environ | environment, text=True).split()


def test_another_hash_seed_and_no_simd_give_the_same_bits(expected):
    assert elsewhere(PYTHONHASHSEED="4242", NPY_DISABLE_CPU_FEATURES=" ".join(__cpu_dispatch__)) == expected


def test_the_oldest_numpy_gives_the_same_bits(expected):
    if not (OLDEST_NUMPY / "numpy").is_dir():
        pytest.skip("`make test` installs the oldest numpy, where it has a wheel for this Python")
    assert not list(OLDEST_NUMPY.glob(f"numpy-{np.__version__}.dist-info"))
    assert elsewhere(PYTHONPATH=str(OLDEST_NUMPY)) == expected


def test_a_state_encoded_in_mid_fight_goes_on_alike_in_a_new_process(expected, tmp_path):
    game = melee()
    before = hashes(game, 333)
    assert game.sim.one(Rounds).table.size
    (tmp_path / "state").write_bytes(game.encode())
    assert before + elsewhere(tmp_path / "state") == expected


def test_a_game_decoded_again_and_again_and_looked_at_goes_on_alike(expected):
    game, found = melee(), []
    while game.tick < TICKS:
        found += hashes(game, min(game.tick + 13, TICKS))
        copy = CoreGame.decode(game.sim.catalog, game.encode(), screens=screens_of)
        assert snapshot(copy, lean=True) == snapshot(game, lean=True)
        game = copy
    assert found == expected


def test_two_games_stepped_in_turn_give_the_hashes_that_each_gives_alone(expected):
    first, second, found = melee(), melee(seed=8), ([], [])
    for tick in range(1, 301):
        for game, mine in zip((first, second), found, strict=True):
            mine += hashes(game, tick)
    assert found == (expected[:6], hashes(melee(seed=8), 300))
    assert found[0][-1] != found[1][-1]


def test_one_input_moved_by_a_tick_changes_the_hash():
    early, late = (
        Play(base_game("hunt")).press(DRIVE).run(2),
        Play(base_game("hunt")).run().press(DRIVE).run(),
    )
    assert early.game.state_hash != late.game.state_hash


def test_the_hunt_is_won_1000_km_from_the_origin(corpus):
    text = (corpus / "hunt.content.ron").read_text()
    text = text.replace("position: (0.0, 0.0, -2600.0)", "position: (6e5, -3e5, 739020.0)")
    text = text.replace("position: (0.0, 0.0, 0.0),\n", "position: (6e5, -3e5, 741620.0),\n")
    play = Play(game_from_text(text))
    assert play.seen()["position"] == [6e4, -3e4, 74162]
    play.press(DRIVE).lock("raider", combat=True).fire(*GUNSHIP_PDCS).run(60).release(DRIVE)
    play.until(lambda: play.snapshot()["mission"]["outcome"], 900)
    assert play.snapshot()["mission"]["outcome"]["kind"] == "Victory"


EXACT_MATH = {
    "sqrt",
    "fsum",
    "floor",
    "ceil",
    "frexp",
    "ldexp",
    "isfinite",
    "isnan",
    "copysign",
    "pi",
    "inf",
    "tau",
}
INEXACT_METHODS = {"sum", "mean", "std", "var", "prod", "dot", "reduce", "argpartition"}
INEXACT_NUMPY = INEXACT_METHODS | {
    *("sin", "cos", "tan", "arcsin", "arccos", "arctan", "arctan2", "sinh", "cosh", "tanh", "hypot", "cbrt"),
    *("exp", "exp2", "expm1", "log", "log2", "log10", "log1p", "power", "float_power", "interp"),
    *("vdot", "inner", "matmul", "tensordot", "linalg", "einsum", "cross", "random"),
    *("average", "partition"),
}
UNREPEATABLE = {"random", "time", "datetime", "secrets", "statistics", "uuid"}


def faults(source):
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.ImportFrom("math", names):
                yield from (each.name for each in names if each.name not in EXACT_MATH)
            case ast.ImportFrom("numpy", names):
                yield from (each.name for each in names if each.name in INEXACT_NUMPY)
            case ast.ImportFrom(module) | ast.alias(module) if module in UNREPEATABLE:
                yield module
            case ast.Attribute(ast.Name("math"), name) if name not in EXACT_MATH:
                yield name
            case ast.Attribute(ast.Name("np"), name) if name in INEXACT_NUMPY:
                yield name
            case ast.Attribute(_, name) if name in INEXACT_METHODS:
                yield name
            case ast.BinOp(op=ast.Pow() | ast.MatMult()) | ast.AugAssign(op=ast.Pow() | ast.MatMult()):
                yield type(node.op).__name__
            case ast.Call(ast.Name("sum" | "pow" | "hash" as name)):
                yield name
            case ast.Call(ast.Attribute(_, "argsort"), _, keywords) if "'stable'" not in map(
                ast.unparse, (each.value for each in keywords)
            ):
                yield "argsort"


@pytest.mark.parametrize(
    "source",
    [
        "from math import sin",
        "math.exp(x)",
        "np.dot(a, b)",
        "a.sum()",
        "np.add.reduce(a)",
        "a @ b",
        "x ** 0.5",
        "sum(xs)",
        "import time",
        "a.argsort()",
    ],
)
def test_the_scan_finds_what_does_not_round_alike(source):
    assert list(faults(source))


def test_the_simulation_uses_only_what_rounds_alike_everywhere():
    files = [file for layer in ("components", "systems") for file in (ROOT / layer).rglob("*.py")]
    assert len(files) > 50
    assert {str(file): found for file in files if (found := list(faults(file.read_text())))} == {}


def test_a_tick_leaves_the_garbage_collector_as_it_was():
    game = melee()
    try:
        for switch, enabled in ((gc.disable, False), (gc.enable, True)):
            switch()
            game.step()
            assert gc.isenabled() is enabled
    finally:
        gc.enable()
