"""Park: come to rest on a beacon, and stay there."""

from typing import NamedTuple

from bench.pilots import naive, trials
from bench.pilots.pilot import Pilot
from bench.support.budget import Budget
from bench.tasks.costs import arriving
from bench.tasks.scene import HELD_S, Scene, nearing, number
from bench.tasks.situation import Situation
from bench.tasks.task import DIFFICULTIES, Task
from components.vec import ZERO, along, length, scale

LANE_M = 500.0
BLOCKER_RADIUS_M = (35, 50)


class Level(NamedTuple):
    budget: Budget
    range_m: tuple[int, int]
    spread_deg: tuple[int, int]
    """The most azimuth and elevation."""
    drift_mps: tuple[int, int]
    within_m: int
    under_mps: int
    hold_s: float
    bounds_m: int
    rocks: int = 0
    by_hand: bool = False
    """No Goto, a rock on the straight line, and no damage allowed."""


LEVELS = {
    "easy": Level(Budget(900, 150), (180, 320), (110, 8), (0, 0), 75, 12, 0.5, 1500),
    "normal": Level(Budget(5400), (2000, 3500), (180, 60), (10, 40), 100, 3, 2, 8000, 4),
    "hard": Level(Budget(7200), (2500, 3500), (180, 60), (20, 50), 40, 2, 3, 8000, 6, by_hand=True),
}


class Park(Task):
    summary = "Come to rest on a beacon."
    target = "mark"
    levels = DIFFICULTIES

    def lay_out(self, scene: Scene) -> None:
        level, draws = LEVELS[self.difficulty], scene.draws
        scene.allow(level.budget.ticks, level.budget.turns)
        mark = scale(draws.bearing(*level.spread_deg), draws.between(*level.range_m))
        drift = scale(draws.bearing(), draws.between(*level.drift_mps))
        scene.player("wren_trainer", velocity=drift, withheld=["goto"] if level.by_hand else [])
        scene.beacon("mark", mark, LANE_M)
        if level.by_hand:
            on_the_line = along(
                scale(mark, draws.between(0.4, 0.6)), draws.bearing(), draws.between(0.0, 60.0)
            )
            scene.rock(on_the_line, draws.whole(*BLOCKER_RADIUS_M))
            scene.lose_unless_unscathed()
        scene.scenery(level.rocks, ZERO, mark, 2.0 * LANE_M if level.by_hand else LANE_M)
        scene.objective(
            "park",
            f"Park on the beacon `mark`: stay within {level.within_m} m of it, "
            f"at under {level.under_mps} m/s, for {number(level.hold_s)} s without a break."
            + (" Goto is withheld, and a rock lies on the straight line." if level.by_hand else ""),
            "mark",
            {"within_m": level.within_m, "under_mps": level.under_mps, "hold_s": level.hold_s},
            {"range_m": "distance(player, mark)", "speed_mps": "speed(player)", "held_s": HELD_S},
        )
        scene.lose_beyond("mark", level.bounds_m)
        parked = f"distance(player, mark) < {level.within_m} and speed(player) < {level.under_mps}"
        scene.win_when(scene.held_for(parked, level.hold_s), "Parked.", "park")
        scene.partial_credit(nearing("mark", length(mark), level.within_m))

    def potential(self, now: Situation) -> float:
        return -arriving(now, now.beacon) if now.beacon else -1.0

    def reference(self, pilot: Pilot) -> str:
        return trials.park(pilot, self.target)

    def naive(self, pilot: Pilot) -> str:
        return naive.park(pilot, self.target)
