"""Fortune: an hour in a generated world, scored by the gain in net worth."""

from typing import NamedTuple

from bench.pilots import fortune
from bench.pilots.pilot import Pilot
from bench.tasks.scene import Scene, setting
from bench.tasks.task import DIFFICULTIES, Task
from engine.protocol.units import TICKS_PER_S

HOUR_S = 3600
TURNS = 400
WORLD_SEEDS = (0, 2**32 - 1)


class Level(NamedTuple):
    credits: int


LEVELS = {"easy": Level(5000), "normal": Level(500), "hard": Level(0)}


class Fortune(Task):
    summary = "Grow rich in an hour."
    winnable = False
    levels = DIFFICULTIES

    def lay_out(self, scene: Scene) -> None:
        scene.allow(HOUR_S * TICKS_PER_S, TURNS)
        # The world is as endless with a reach of 1, and its far rocks cost a run much less.
        scene.world = f"Generated((seed: Some({scene.draws.whole(*WORLD_SEEDS)}), reach: 1))"
        scene.player(
            "mining_tug",
            f"credits: {LEVELS[self.difficulty].credits}",
            keys=['"mining_beam": [Keyboard(KeyV)]'],
        )
        scene.objective(
            "grow",
            "Raise the net worth of `player` as far as you can before the ticks or the turns run out. "
            "Your points are what it has gained by then, and there is no Victory. "
            "Read the manual's page `fortune`.",
            "player",
            progress={"net_worth": "net_worth(player)"},
        )
        scene.at_start(setting("stake", "0"))
        scene.when("stake == 0", setting("stake", "net_worth()"))
        scene.points("net_worth() - stake")

    def reference(self, pilot: Pilot) -> str:
        return fortune.fly(pilot, self.target)
