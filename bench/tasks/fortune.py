"""Fortune: an hour in a generated world, scored by the gain in net worth."""

from bench.pilots import fortune, naive
from bench.pilots.pilot import Pilot
from bench.tasks.scene import Scene, setting
from bench.tasks.task import DIFFICULTIES, NUMBERED, TOP_LEVEL, Task
from engine.protocol.units import TICKS_PER_S

HOUR_S = 3600
TURNS = 400
CREDITS = {"easy": 5000, "normal": 500, "hard": 0}
FIRST_CREDITS, TOP_TURNS = 20_000, 115
"""At level 1, and at level 20, which has no credits."""


class Fortune(Task):
    summary = "Grow rich in an hour."
    levels = (*DIFFICULTIES, *NUMBERED)
    winnable = False

    def lay_out(self, scene: Scene) -> None:
        credits, turns = CREDITS.get(self.difficulty), TURNS
        if credits is None:
            ease = (TOP_LEVEL - self.level) / (TOP_LEVEL - 1)
            credits = 10 * round(FIRST_CREDITS * ease * ease * ease / 10)
            turns = round(self.ramp(TURNS, TOP_TURNS))
        scene.allow(HOUR_S * TICKS_PER_S, turns)
        scene.generate_world()
        scene.player("mining_tug", f"credits: {credits}", keys=['"mining_beam": [Keyboard(KeyV)]'])
        scene.objective(
            "grow",
            "Raise the net worth of `player` as far as you can before the ticks or the turns run out. "
            "Your points are what it has gained by then, and there is no Victory. "
            "Read the manual's page `fortune`.",
            "player",
            progress={"net_worth": "net_worth(player)"},
        )
        scene.on("OnUpdate", [], setting("stake", "net_worth()"), once=True)
        scene.points("net_worth() - stake")

    def reference(self, pilot: Pilot) -> str:
        return fortune.fly(pilot, None)

    def naive(self, pilot: Pilot) -> str:
        return naive.fortune(pilot)
