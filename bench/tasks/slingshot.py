"""Slingshot: pass close and fast round a planet, and let it turn the ship toward a gate."""

from typing import NamedTuple

from bench.pilots import naive, trials
from bench.pilots.pilot import Pilot
from bench.support.budget import Budget
from bench.tasks.costs import mean
from bench.tasks.scene import Scene, completing, holds, nearing, radio, setting
from bench.tasks.situation import RANGE, SPEED, Situation
from bench.tasks.space import leaned
from bench.tasks.task import DIFFICULTIES, Task
from components.vec import ZERO, along, distance, length, scale

SURFACE_M = (400, 500)
PULL_MPS2 = (80, 100)
LEG_M = (3700, 4100)
"""From the planet's centre to the start, and to the gate."""
BEND_DEG = (38, 52)
"""Between the two legs. The straight line to the gate then stays well above the pass."""
PASS_MPS = 170
"""More than a fall from rest gives at the easiest pass, and more than any orbit there."""
KEEP_MPS = 80
BOUNDS_M = 8000
LANE_M = 2200.0


class Level(NamedTuple):
    budget: Budget
    spread_deg: tuple[int, int]
    """The most azimuth and elevation."""
    pass_m: int
    gate_m: int
    dead_m: int = 0
    """Under this height the controls are cut, so that only gravity can make the turn."""


LEVELS = {
    "easy": Level(Budget(6000), (45, 10), 600, 700),
    "normal": Level(Budget(7200), (180, 50), 450, 400, 900),
    "hard": Level(Budget(7200), (180, 50), 200, 150, 1200),
}


class Slingshot(Task):
    summary = "Swing round a planet to a gate."
    target = "planet"
    levels = DIFFICULTIES

    def lay_out(self, scene: Scene) -> None:
        level, draws = LEVELS[self.difficulty], scene.draws
        scene.allow(level.budget.ticks, level.budget.turns)
        surface_m, pull_mps2 = draws.whole(*SURFACE_M, 10), draws.whole(*PULL_MPS2)
        way = draws.bearing(*level.spread_deg)
        centre = scale(way, draws.between(*LEG_M))
        gate = along(centre, leaned(way, draws.side_of(way), draws.between(*BEND_DEG)), draws.between(*LEG_M))
        # An autopilot that was engaged beforehand would fly on while the controls are cut.
        scene.player("wren_trainer", withheld=["goto", "orbit"] if level.dead_m else ["orbit"])
        scene.planet("planet", "Capstan", centre, surface_m, pull_mps2)
        scene.beacon("gate", gate, LANE_M)
        scene.reserve(ZERO, LANE_M)
        scene.scenery(3, ZERO, gate, 2.0 * LANE_M)

        words = (
            f"Pass within {level.pass_m} m of the surface of `planet`, at over {PASS_MPS} m/s. "
            f"Its pull at the surface is {pull_mps2} m/s2."
        )
        figures = {"within_m": level.pass_m, "over_mps": PASS_MPS, "pull_mps2": pull_mps2}
        if level.dead_m:
            figures["hands_off_m"] = level.dead_m
            words += (
                f" Your controls are cut while you are under {level.dead_m} m above it, and Goto is withheld."
            )
            _cut_controls(scene, surface_m + level.dead_m)
        progress = {"height_m": f"distance(player, planet) - {surface_m}", "speed_mps": "speed(player)"}
        scene.objective("pass", words, "planet", figures, progress)
        scene.objective(
            "gate",
            f"After that pass, fly to within {level.gate_m} m of the beacon `gate`.",
            "gate",
            {"within_m": level.gate_m, "keep_mps": KEEP_MPS},
            {"range_m": "distance(player, gate)"},
        )
        scene.at_start(setting("passed", "false"))
        scene.when(
            f"distance(player, planet) < {surface_m + level.pass_m} and speed(player) > {PASS_MPS}",
            setting("passed", "true"),
            completing("pass"),
        )
        scene.lose_unless_unscathed()
        scene.lose_when(
            f"passed and speed(player) < {KEEP_MPS}",
            f"you slow to under {KEEP_MPS} m/s after the pass",
            "You have thrown away the speed of the pass.",
        )
        scene.lose_beyond("planet", BOUNDS_M)
        scene.win_when(f"passed and distance(player, gate) < {level.gate_m}", "Through the gate.", "gate")
        near = nearing("planet", length(centre), surface_m + level.pass_m)
        onward = nearing("gate", distance(centre, gate), level.gate_m)
        scene.partial_credit(f"0.4 * {near} + if(passed, 0.2 + 0.4 * {onward}, 0)")

    def potential(self, now: Situation) -> float:
        if now.body is None or now.beacon is None:
            return -1.0
        if now.objectives_done:
            return -mean(0.0, RANGE(now.beacon["distance_m"]))
        return -mean(1.0, mean(RANGE(now.body["surface_m"]), 1.0 - SPEED(now.me["speed_mps"])))

    def reference(self, pilot: Pilot) -> str:
        return trials.slingshot(pilot, self.target)

    def naive(self, pilot: Pilot) -> str:
        return naive.slingshot(pilot, self.target)


def _cut_controls(scene: Scene, within_m: int) -> None:
    scene.at_start(setting("cut", "false"))
    scene.on(
        "OnUpdate",
        [holds(f"not cut and distance(player, planet) < {within_m}")],
        setting("cut", "true"),
        "SuspendPlayerControl(())",
        radio("Examiner", "Your controls are cut. Gravity has the ship."),
    )
    scene.on(
        "OnUpdate",
        [holds(f"cut and distance(player, planet) > {within_m}")],
        setting("cut", "false"),
        "ResumePlayerControl(())",
        radio("Examiner", "You have the controls again."),
    )
