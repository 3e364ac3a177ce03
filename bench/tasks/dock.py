"""Dock: bring the bow collar to a collar on another ship's flank."""

from typing import NamedTuple

from bench.pilots import dock, naive
from bench.pilots.pilot import Pilot
from bench.support.budget import Budget
from bench.tasks.costs import docking
from bench.tasks.scene import Scene, about, nearing, setting, ship, spawning, vector
from bench.tasks.situation import Situation
from bench.tasks.space import TO_PORT, aiming, bearing
from bench.tasks.task import DIFFICULTIES, Task
from components.vec import ZERO, Vec, along, length, rotate, scale
from engine.protocol.units import TICKS_PER_S

HOSTS: dict[str, Vec] = {
    "passenger_packet": (-25.0, 0.0, 0.0),
    "ore_barge": (-25.0, 0.0, 0.0),
    "block_workship": (-25.0, 0.0, -20.0),
}
"""The face of each design's port collar."""
NAMES = ("Tamarisk", "Long Acre", "Fair Copy", "Halfpenny", "Slow Thaw")
LANE_M = 900.0
ALONGSIDE_M = 60
"""Between the centres of two docked ships, about."""


class Level(NamedTuple):
    budget: Budget
    range_m: tuple[int, int]
    """To the face of the host's collar."""
    spread_deg: tuple[int, int]
    """The most azimuth and elevation of that face."""
    skew_deg: tuple[int, int]
    """In azimuth, between the way into the collar and the line of sight, or the nose if it is `square`."""
    tilt_deg: int
    bounds_m: int
    square: bool = False
    drift_mps: tuple[int, int] = (0, 0)
    rocks: int = 0
    unscathed: bool = False


LEVELS = {
    "easy": Level(Budget(1800), (70, 130), (25, 2), (0, 8), 2, 1000, square=True),
    "normal": Level(Budget(6000), (250, 450), (120, 30), (15, 45), 15, 4000, rocks=3),
    "hard": Level(
        Budget(9000), (500, 800), (180, 45), (70, 180), 30, 5000, drift_mps=(2, 5), rocks=3, unscathed=True
    ),
}


class Dock(Task):
    summary = "Dock with another ship."
    target = "host"
    levels = DIFFICULTIES

    def lay_out(self, scene: Scene) -> None:
        level, draws = LEVELS[self.difficulty], scene.draws
        scene.allow(level.budget.ticks, level.budget.turns)
        azimuth_deg, elevation_deg = (draws.either_way(0.0, most) for most in level.spread_deg)
        collar = scale(bearing(azimuth_deg, elevation_deg), draws.between(*level.range_m))
        inward = bearing(
            (0.0 if level.square else azimuth_deg) + draws.either_way(*level.skew_deg),
            elevation_deg + draws.either_way(0.0, level.tilt_deg),
        )
        design = draws.one_of(list(HOSTS))
        turn = aiming(TO_PORT, scale(inward, -1.0))
        at = along(collar, rotate(turn, HOSTS[design]), -1.0)
        drift = scale(draws.bearing(180.0, 10.0), draws.between(*level.drift_mps))
        host = ship(design, "None", "allegiance: Neutral", f"initial_velocity: {vector(drift)}")

        scene.player("wren_trainer")
        scene.at_start(spawning("host", draws.one_of(NAMES), at, host, turn), setting("docked", "false"))
        # Room for wherever the host has drifted to by the end.
        scene.reserve(at, LANE_M + level.drift_mps[1] * scene.budget.ticks / TICKS_PER_S)
        scene.scenery(level.rocks, ZERO, at, LANE_M)
        scene.objective(
            "dock",
            "Dock with the ship `host`: take a travel lock on it, bring your bow collar slowly and squarely "
            "to a collar on its flank, and tap dock." + (" It is drifting." if level.drift_mps[1] else ""),
            "host",
        )
        if level.unscathed:
            scene.lose_unless_unscathed()
        scene.lose_ship("host", "`host` is disabled or destroyed", "You have wrecked your host.")
        scene.lose_beyond("host", level.bounds_m)
        scene.on("OnDocked", [about("host", "player")], setting("docked", "true"))
        scene.win_when("docked", "Docked.", "dock")
        scene.partial_credit(nearing("host", length(at), ALONGSIDE_M))

    def potential(self, now: Situation) -> float:
        return -docking(now)

    def reference(self, pilot: Pilot) -> str:
        return dock.fly(pilot, self.target)

    def naive(self, pilot: Pilot) -> str:
        return naive.dock(pilot, self.target)
