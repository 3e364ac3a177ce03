"""Duel: defeat one armed ship that keeps its distance."""

from typing import NamedTuple

from bench.pilots import fight, naive, trials
from bench.pilots.pilot import Pilot
from bench.support.budget import Budget
from bench.tasks.costs import beating, damage, mean
from bench.tasks.scene import Scene, about, raiding, setting, spawning, vector
from bench.tasks.situation import Situation
from bench.tasks.space import aiming
from bench.tasks.task import DIFFICULTIES, Task
from components.vec import FORWARD, ZERO, scale

NAMES = ("Bad Penny", "Last Word", "Short Change", "Cold Comfort", "Second Notice")
RANGE_M = (3000, 4200)
FAR_RANGE_M = (4300, 7500)
FARTHEST_OFF_M = 3600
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
    keeps_off_m: int = 0
    """With this, it fights from at least so far, which is outside the reach of the player's turrets."""


FIRST_LEVELS = {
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
"""Those of version 1, in which the raider comes within reach of a ship that never moves."""
LEVELS = {
    "easy": FIRST_LEVELS["easy"],
    "normal": FIRST_LEVELS["normal"]._replace(budget=Budget(7200), gun_share=0.35, keeps_off_m=2600),
    "hard": FIRST_LEVELS["hard"]._replace(budget=Budget(7200), gun_share=0.3, keeps_off_m=2600),
}


class Duel(Task):
    version = 2
    kept_versions = (1,)
    summary = "Defeat one armed ship."
    target = "raider"
    levels = DIFFICULTIES

    @property
    def _level(self) -> Level:
        return (LEVELS if self.version > 1 else FIRST_LEVELS)[self.difficulty]

    def lay_out(self, scene: Scene) -> None:
        level, draws = self._level, scene.draws
        scene.allow(level.budget.ticks, level.budget.turns)
        way = draws.bearing(*level.spread_deg)
        at = scale(way, draws.between(*(FAR_RANGE_M if level.keeps_off_m else RANGE_M)))
        course = draws.bearing()
        keeps_off_m = level.keeps_off_m and draws.whole(level.keeps_off_m, FARTHEST_OFF_M, 50)
        velocity = f"initial_velocity: {vector(scale(course, draws.between(*level.speed_mps)))}"
        raider = raiding(
            level.design,
            BOUNDS_M,
            keeps_off_m,
            level.gun_share,
            velocity,
            delay_s=level.delay_s,
            patches=level.patches,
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
            "shoot away all its weapons or its flight computer, or break it up."
            + (" Its guns outreach yours, and it keeps its distance." if level.keeps_off_m else ""),
            "raider",
        )
        scene.lose_beyond("raider", BOUNDS_M, guard="not beaten and ")
        scene.on("OnDefeated", [about("raider")], setting("beaten", "true"))
        scene.win_when("beaten", "The raider is out of the fight.", "duel")
        if self.version > 1:
            scene.note_health("raider")
            scene.partial_credit("1 - otherwise(health(raider), 0) / raider_whole")

    def potential(self, now: Situation) -> float:
        foe = beating(now, now.hostile) if now.hostile else 0.0
        return -mean(foe, foe, foe, damage(now.me))

    def reference(self, pilot: Pilot) -> str:
        return (trials.run_down if self._level.keeps_off_m else fight.fly)(pilot, self.target)

    def naive(self, pilot: Pilot) -> str:
        return naive.fight(pilot)
