"""Duel: defeat one armed ship that comes for you."""

from typing import NamedTuple

from bench.pilots import fight
from bench.pilots.pilot import Pilot
from bench.support.budget import Budget
from bench.tasks.scene import Scene, about, setting, ship, spawning, vector, weaker_guns
from bench.tasks.space import aiming
from bench.tasks.task import DIFFICULTIES, Task
from components.vec import FORWARD, ZERO, scale

NAMES = ("Bad Penny", "Last Word", "Short Change", "Cold Comfort", "Second Notice")
RANGE_M = (3000, 4200)
HALF_DRIVE = '"main_drive": (config: (kind: Thruster((magnitude: 4.5))))'
"""Two equal ships that each try to circle the other only fly apart."""
BOUNDS_M = 12_000
LANE_M = 2500.0


class Level(NamedTuple):
    budget: Budget
    design: str
    arms: str
    """What the objective says that it carries."""
    spread_deg: tuple[int, int]
    """The most azimuth and elevation."""
    speed_mps: tuple[int, int]
    delay_s: int
    """Before it attacks."""
    gun_share: float
    """Of a stock turret's damage."""
    patches: tuple[str, ...] = ()


LEVELS = {
    "easy": Level(Budget(3600), "block_picket", "one light turret", (75, 25), (0, 0), 8, 0.5),
    "normal": Level(Budget(4200), "scrap_skiff", "two turrets", (180, 50), (20, 60), 3, 1.0),
    "hard": Level(
        Budget(5400),
        "block_gunship",
        "a hull like yours, and six light turrets",
        (180, 50),
        (40, 100),
        0,
        0.35,
        (HALF_DRIVE,),
    ),
}


class Duel(Task):
    summary = "Defeat one armed ship."
    target = "raider"
    levels = DIFFICULTIES

    def lay_out(self, scene: Scene) -> None:
        level, draws = LEVELS[self.difficulty], scene.draws
        scene.allow(level.budget.ticks, level.budget.turns)
        way = draws.bearing(*level.spread_deg)
        at = scale(way, draws.between(*RANGE_M))
        course = draws.bearing()
        raider = ship(
            level.design,
            f"AI((engage_range: {BOUNDS_M}, engage_delay: {level.delay_s}))",
            "inventory: {PdcRound: 8000}",
            f"initial_velocity: {vector(scale(course, draws.between(*level.speed_mps)))}",
            patches=weaker_guns(level.design, level.gun_share) + level.patches,
        )
        scene.player("block_gunship", "inventory: {PdcRound: 8000}")
        scene.at_start(
            spawning("raider", draws.one_of(NAMES), at, raider, aiming(FORWARD, course)),
            setting("beaten", "false"),
        )
        scene.reserve(ZERO, LANE_M)
        scene.reserve(at, LANE_M)
        scene.scenery(3, ZERO, at, LANE_M)
        scene.objective(
            "duel",
            f"Defeat the hostile ship `raider`, which has {level.arms}: "
            "shoot away all its weapons or its flight computer, or break it up.",
            "raider",
        )
        scene.lose_beyond("raider", BOUNDS_M, guard="not beaten and ")
        scene.on("OnDefeated", [about("raider")], setting("beaten", "true"))
        scene.win_when("beaten", "The raider is out of the fight.", "duel")
        scene.partial_credit("0")

    def reference(self, pilot: Pilot) -> str:
        return fight.fly(pilot, self.target)
