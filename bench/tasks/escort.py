"""Escort: keep a slow, unarmed ship alive on its way to a beacon, and defeat the raiders that come for it."""

from typing import NamedTuple

from bench.pilots import escort, naive
from bench.pilots.pilot import Pilot
from bench.support.budget import Budget
from bench.tasks.costs import beating, damage, mean
from bench.tasks.scene import (
    Scene,
    about,
    completing,
    radio,
    raiding,
    setting,
    ship,
    spawning,
    vector,
)
from bench.tasks.situation import RANGE, Situation
from bench.tasks.space import aiming, leaned
from bench.tasks.task import DIFFICULTIES, Task
from components.vec import FORWARD, Vec, along, scale

START_M = (350, 600)
"""The ward starts this far from the player, and flies on away."""
TRIP_M = (2000, 2600)
AMBUSH_M = (3200, 3800)
"""From the ward's route."""
WING_M = 500.0
FIRST_WAVE_S = (3, 8)
NEXT_WAVE_S = (22, 28)
WITH_WARD_M = 1500
BOUNDS_M = 12_000
LANE_M = 2000.0
WARD_PATCHES = (
    '"bridge": (config: (health: 2000))',
    '"main_drive": (config: (health: 2000, kind: Thruster((magnitude: 0.3))))',
)
"""Slow, and lost to sustained fire, not to one lucky burst."""
NAMES = ("Duty", "Tariff", "Levy", "Tithe", "Surcharge", "Excise")
PICKET, SKIFF = "block_picket", "scrap_skiff"


class Level(NamedTuple):
    budget: Budget
    waves: tuple[tuple[str, ...], ...]
    """The designs of the raiders that appear together."""
    gun_share: float = 0.25
    """Of a stock turret's damage, at which the ward lasts long enough for help to reach it."""
    pincer: bool = False
    """Every second raider of a wave comes from the other side."""


FIRST_LEVELS = {
    "easy": Level(Budget(4800), ((PICKET,),)),
    "normal": Level(Budget(6000), ((PICKET,), (SKIFF,))),
    "hard": Level(Budget(7200), ((PICKET, PICKET), (SKIFF, PICKET))),
}
"""Those of version 1, in which the raiders are fewer, and those of a wave come together."""
LEVELS = {
    "easy": FIRST_LEVELS["easy"],
    "normal": Level(Budget(7200), ((PICKET, PICKET), (SKIFF, PICKET)), pincer=True),
    "hard": Level(Budget(10800), ((PICKET, PICKET), (SKIFF, SKIFF), (SKIFF, PICKET)), pincer=True),
}


class Escort(Task):
    version = 2
    kept_versions = (1,)
    summary = "See a ship safely past raiders."
    target = "ward"
    levels = DIFFICULTIES

    def lay_out(self, scene: Scene) -> None:
        level, draws = (LEVELS if self.version > 1 else FIRST_LEVELS)[self.difficulty], scene.draws
        scene.allow(level.budget.ticks, level.budget.turns)
        course = draws.bearing(180.0, 30.0)
        start = scale(
            leaned(course, draws.side_of(course), draws.between(30.0, 80.0)), draws.between(*START_M)
        )
        trip_m = draws.between(*TRIP_M)
        haven = along(start, course, trip_m)
        ward = ship("block_hauler", "None", "allegiance: Player", patches=WARD_PATCHES)
        scene.player("block_gunship", "inventory: {PdcRound: 12000}")
        scene.beacon("haven", haven, LANE_M)
        scene.at_start(
            spawning("ward", "Evening Packet", start, ward, aiming(FORWARD, course)),
            f'MoveShipTo((order: "trip", ship: "ward", position: {vector(haven)}, arrival_standoff: 50))',
            setting("arrived", "false"),
            setting("beaten", "0"),
        )
        numbers = list(range(1, sum(map(len, level.waves)) + 1))
        if level.pincer:  # So that no script knows beforehand which comes first.
            numbers.sort(key=lambda _: draws.between(0.0, 1.0))
        raiders, due_s = 0, draws.between(*FIRST_WAVE_S)
        for wave, designs in enumerate(level.waves):
            abeam = along(start, course, trip_m * (wave + draws.between(0.2, 0.8)) / len(level.waves))
            _wave(scene, level, due_s, designs, numbers[raiders:], abeam, course)
            raiders += len(designs)
            due_s += draws.between(*NEXT_WAVE_S)
        scene.scenery(3, start, haven, LANE_M)

        coming = "the raider that" if raiders == 1 else f"all {raiders} raiders that"
        scene.objective(
            "raiders",
            f"Defeat {coming} will appear and attack the ship `ward`.",
            "ward",
            {"raiders": raiders},
            {"raiders": "beaten"},
        )
        scene.objective(
            "escort",
            f"`ward` is flying to the beacon `haven`. Once it has stopped there and no raider is left, "
            f"be within {WITH_WARD_M} m of it.",
            "ward",
            {"within_m": WITH_WARD_M},
            {"range_m": "distance(player, ward)"},
        )
        scene.lose_ship("ward", "`ward` is disabled or destroyed", "The ward is lost.")
        scene.lose_beyond("ward", BOUNDS_M)
        scene.on("OnShipOrderComplete", ['ShipOrder((order: "trip"))'], setting("arrived", "true"))
        scene.when(f"beaten == {raiders}", completing("raiders"))
        safe = f"arrived and beaten == {raiders} and distance(player, ward) < {WITH_WARD_M}"
        scene.win_when(safe, "The ward is safe in harbour.", "escort")
        scene.partial_credit(f"beaten / {raiders}")

    def potential(self, now: Situation) -> float:
        """A raider that has yet to come costs 1, so neither its coming nor another's defeat is a loss."""
        if (ward := now.friend) is None:
            return -1.0
        count = now.figure("raiders")
        to_come = max(count - now.progress.get("raiders", count) - len(now.hostiles), 0.0)
        raiders = (to_come + sum(beating(now, foe) for foe in now.hostiles)) / count
        return -mean(raiders, raiders, raiders, damage(now.me), damage(ward), RANGE(ward["distance_m"]))

    def reference(self, pilot: Pilot) -> str:
        return escort.guard(pilot, self.target)

    def naive(self, pilot: Pilot) -> str:
        return naive.fight(pilot, self.target)


def _wave(
    scene: Scene,
    level: Level,
    due_s: float,
    designs: tuple[str, ...],
    numbers: list[int],
    abeam: Vec,
    course: Vec,
) -> None:
    draws = scene.draws
    side = draws.side_of(course)
    ambush_m = draws.between(*AMBUSH_M)
    scene.reserve(along(abeam, side, ambush_m), LANE_M)
    spawns = []
    for place, design in enumerate(designs):
        id = f"raider_{numbers[place]}"
        raider = raiding(design, BOUNDS_M, 0, level.gun_share)
        way = scale(side, -1.0 if level.pincer and place % 2 else 1.0)
        at = along(along(abeam, way, ambush_m), course, place * WING_M)
        if level.pincer:
            scene.reserve(at, LANE_M)
        spawns.append(spawning(id, NAMES[numbers[place] - 1], at, raider, aiming(FORWARD, scale(way, -1.0))))
        scene.on("OnDefeated", [about(id)], setting("beaten", "beaten + 1"))
    seen = "A raider is" if len(designs) == 1 else f"{len(designs)} raiders are"
    scene.after(due_s, *spawns, radio("Evening Packet", f"{seen} closing on us."))
