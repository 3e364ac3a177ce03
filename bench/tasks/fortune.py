"""Fortune: an hour in a generated world, scored by the gain in net worth."""

from typing import NamedTuple

from bench.support.budget import Budget
from bench.tasks.scene import Scene
from engine.protocol.units import TICKS_PER_S

HOUR_S = 3600
BUDGET = Budget(HOUR_S * TICKS_PER_S, 400, 7200)
WORLD_SEEDS = (0, 2**32 - 1)


class Level(NamedTuple):
    budget: Budget
    credits: int


LEVELS = {"easy": Level(BUDGET, 5000), "normal": Level(BUDGET, 500), "hard": Level(BUDGET, 0)}


def lay_out(scene: Scene, difficulty: str) -> None:
    # The world is as endless with a reach of 1, and its far rocks cost a run much less.
    scene.world = f"Generated((seed: Some({scene.draws.whole(*WORLD_SEEDS)}), reach: 1))"
    scene.player(
        "mining_tug", f"credits: {LEVELS[difficulty].credits}", keys=['"mining_beam": [Keyboard(KeyV)]']
    )
    scene.objective(
        "grow",
        "Raise the net worth of `player` as far as you can before the ticks or the turns run out. "
        "Your points are what it has gained by then, and there is no Victory. "
        "Read the manual's page `fortune`.",
        "player",
        progress={"net_worth": "net_worth(player)"},
    )
