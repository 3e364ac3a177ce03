"""Orbit: take a ring round a planet and hold it, with the autopilot or without."""

from math import sqrt
from typing import NamedTuple

from bench.pilots import naive, trials
from bench.pilots.pilot import Pilot
from bench.support.budget import Budget
from bench.tasks.costs import mean
from bench.tasks.scene import HELD_S, Scene, about, nearing, setting, well_m
from bench.tasks.situation import RANGE, SPEED, Situation
from bench.tasks.space import leaned
from bench.tasks.task import DIFFICULTIES, Task
from components.vec import ZERO, length, scale

SURFACE_M = (450, 600)
PULL_MPS2 = (45, 70)
OUTSIDE_WELL_M = (300, 900)
BAND_HEIGHT_RADII = (1.6, 1.9)
"""Above the ring that Goto hands over to, and under the highest that Orbit will fly."""
SPEED_SLACK = 0.2
"""By hand, the speed must be this near the circular one, so that hovering in the band does not count."""
MOON_M, MOON_PULL_MPS2, MOON_RANGE_M = 250, 40, (4200, 5000)
BOUNDS_M = 10_000
LANE_M = 800.0


class Level(NamedTuple):
    budget: Budget
    spread_deg: tuple[int, int]
    """The most azimuth and elevation."""
    drift_mps: tuple[int, int]
    hold_s: int
    half_band_m: int = 0
    """With none, any ring will do."""
    by_hand: bool = False


LEVELS = {
    "easy": Level(Budget(3600), (75, 25), (0, 0), 5),
    "normal": Level(Budget(6000), (180, 60), (10, 40), 10, 100),
    "hard": Level(Budget(7800), (180, 60), (10, 40), 30, 75, by_hand=True),
}


class Orbit(Task):
    summary = "Hold an orbit round a planet."
    target = "planet"
    levels = DIFFICULTIES

    def lay_out(self, scene: Scene) -> None:
        level, draws = LEVELS[self.difficulty], scene.draws
        scene.allow(level.budget.ticks, level.budget.turns)
        surface_m, pull_mps2 = draws.whole(*SURFACE_M, 10), draws.whole(*PULL_MPS2)
        way = draws.bearing(*level.spread_deg)
        centre = scale(way, well_m(surface_m, pull_mps2) + draws.between(*OUTSIDE_WELL_M))
        drift = scale(draws.bearing(), draws.between(*level.drift_mps))
        scene.player("wren_trainer", velocity=drift, withheld=["orbit"] if level.by_hand else [])
        scene.planet("planet", "Bellwether", centre, surface_m, pull_mps2)
        wanted, words = [], "Orbit the body `planet`"
        figures = {"hold_s": level.hold_s}
        if level.half_band_m:
            aside = leaned(way, draws.side_of(way), draws.between(90.0, 170.0))
            scene.planet(
                "moon", "Straggler", scale(aside, draws.between(*MOON_RANGE_M)), MOON_M, MOON_PULL_MPS2
            )
            scene.scenery(3, ZERO, centre, LANE_M)
            height_m = 10 * round(surface_m * draws.between(*BAND_HEIGHT_RADII) / 10)
            low_m, high_m = height_m - level.half_band_m, height_m + level.half_band_m
            wanted += [
                f"distance(player, planet) < {surface_m + high_m}",
                f"distance(player, planet) > {surface_m + low_m}",
            ]
            words += f", between {low_m} and {high_m} m above its surface"
            figures |= {"lowest_m": low_m, "highest_m": high_m}
        if level.by_hand:
            circular_mps = surface_m * sqrt(pull_mps2 / (surface_m + height_m))
            slow_mps, fast_mps = (
                round(circular_mps * (1.0 + slack)) for slack in (-SPEED_SLACK, SPEED_SLACK)
            )
            wanted += [f"speed(player) > {slow_mps}", f"speed(player) < {fast_mps}"]
            words += f", at {slow_mps} to {fast_mps} m/s, for {level.hold_s} s without a break. "
            words += "The Orbit autopilot is withheld."
            figures |= {"slowest_mps": slow_mps, "fastest_mps": fast_mps}
        else:
            wanted.insert(0, "on_ring")
            words += (
                f": keep the Orbit autopilot in its Hold phase there for {level.hold_s} s without a break."
            )
            scene.at_start(setting("on_ring", "false"))
            for event, holding in (
                ("OnOrbitStable", "true"),
                ("OnOrbitUnstable", "false"),
                ("OnOrbitEnd", "false"),
            ):
                scene.on(event, [about("planet", "player")], setting("on_ring", holding))
        height = f"distance(player, planet) - {surface_m}"
        progress = {"height_m": height, "speed_mps": "speed(player)", "held_s": HELD_S}
        scene.objective("orbit", words, "planet", figures, progress)
        scene.lose_unless_unscathed()
        scene.lose_beyond("planet", BOUNDS_M)
        scene.win_when(scene.held_for(" and ".join(wanted), level.hold_s), "In orbit.", "orbit")
        near = nearing("planet", length(centre), surface_m * (1.0 + BAND_HEIGHT_RADII[1]))
        scene.partial_credit(f"0.4 * {near} + 0.6 * {HELD_S} / {level.hold_s}")

    def potential(self, now: Situation) -> float:
        if (planet := now.body) is None:
            return -1.0
        if now.height_m:
            away = RANGE(abs(planet["surface_m"] - now.height_m))
        else:
            away = 0.0 if now.me["gravity_well"] == planet["id"] else RANGE(planet["surface_m"])
        if now.speed_mps:
            return -mean(away, SPEED(abs(now.me["speed_mps"] - now.speed_mps) + abs(planet["closing_mps"])))
        helm = now.me["autopilot"]["engaged"] or {}
        orbiting = helm.get("action") == "Orbit"
        return -mean(away, 1.0 - mean(orbiting, orbiting and helm["phase"] == "Hold"))

    def reference(self, pilot: Pilot) -> str:
        return trials.take_orbit(pilot, self.target)

    def naive(self, pilot: Pilot) -> str:
        return naive.orbit(pilot, self.target)
