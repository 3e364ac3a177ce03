"""Prospect: mine one kind of ore, and sell it to a trader."""

from functools import cache
from typing import NamedTuple

from bench.pilots import naive, trials
from bench.pilots.pilot import Pilot
from bench.support.budget import Budget
from bench.tasks.costs import docking, mean, off_the_nose
from bench.tasks.scene import ROCK_REACH, Scene, completing, nearing, ship, spawning
from bench.tasks.situation import RANGE, Situation
from bench.tasks.space import TO_PORT, aiming, direction, leaned
from bench.tasks.task import DIFFICULTIES, Task
from components.vec import ZERO, along, length, scale


class Ore(NamedTuple):
    item: str
    rock_kind: str
    rock_name: str


ORES = (
    Ore("StoneOre", "rock", "Stone asteroid"),
    Ore("IronOre", "metal", "Iron asteroid"),
    Ore("WaterIce", "ice", "Ice asteroid"),
    Ore("CarbonOre", "carbon", "Carbon asteroid"),
)
ROCK_RADIUS_M = (18, 24)
MARKET_M = (1200, 1600)
"""From the rock to the trader."""
TRADER_ROOM_M = 700.0
OTHER_ROCKS_LANE_M = 900.0
BEAM_RANGE_M = 300
BOUNDS_M = 10_000
KEYS = tuple(
    f'"{section}": [Keyboard(Digit{digit})]'
    for digit, section in enumerate(("spinal_lance", "torpedo_port", "torpedo_starboard", "mining_beam"), 1)
)


class Level(NamedTuple):
    budget: Budget
    quota: int
    range_m: tuple[int, int]
    """To the rock."""
    spread_deg: tuple[int, int]
    """The most azimuth and elevation of the rock."""
    collar_deg: tuple[int, int]
    """How far the trader's collar is turned away from the rock."""
    other_rocks: int = 0
    """Each of another ore."""
    unscathed: bool = False


LEVELS = {
    "easy": Level(Budget(14400), 3, (450, 650), (30, 5), (0, 10)),
    "normal": Level(Budget(18000), 10, (800, 1400), (180, 40), (0, 40), 2),
    "hard": Level(Budget(27000, 500), 30, (1500, 2200), (180, 50), (50, 130), 3, unscathed=True),
}


@cache
def _bid_cr(item: str) -> int:
    """What a trader pays for one, by the base content. No other task pays for loading that."""
    from content.catalog import load_catalog

    return load_catalog(installed=False).items[item].bid_cr


class Prospect(Task):
    summary = "Mine ore, and sell it."
    target = "seam"
    levels = DIFFICULTIES

    def lay_out(self, scene: Scene) -> None:
        level, draws = LEVELS[self.difficulty], scene.draws
        scene.allow(level.budget.ticks, level.budget.turns)
        ores = sorted(ORES, key=lambda _: draws.between(0.0, 1.0))[: 1 + level.other_rocks]
        wanted = ores[0]
        way = draws.bearing(*level.spread_deg)
        seam = scale(way, draws.between(*level.range_m))
        # On the near side of the rock, which is where the mining ends, and well off the path to it.
        market = along(
            seam, leaned(way, draws.side_of(way), draws.between(100.0, 120.0)), draws.between(*MARKET_M)
        )
        to_rock = direction(market, seam)
        collar = leaned(to_rock, draws.side_of(to_rock), draws.between(*level.collar_deg))
        # Neither hold has anything in it, so every credit and every unit of ore has come out of a rock.
        trader = ship("ore_barge", "None", "allegiance: Neutral", "credits: 5000")
        scene.player("block_line_warship", keys=KEYS)
        scene.at_start(spawning("trader", "Assay Office", market, trader, aiming(TO_PORT, collar)))
        scene.reserve(market, TRADER_ROOM_M)
        scene.reserve(seam, TRADER_ROOM_M)
        scene.reserve(ZERO, TRADER_ROOM_M)
        scene.rock(seam, draws.whole(*ROCK_RADIUS_M), wanted.rock_kind, wanted.rock_name, "seam")
        for ore in ores[1:]:
            radius_m = draws.whole(*ROCK_RADIUS_M)
            at = scene.place_beside((ZERO, seam, market), OTHER_ROCKS_LANE_M, ROCK_REACH * radius_m)
            scene.rock(at, radius_m, ore.rock_kind, ore.rock_name)

        item = f"'{wanted.item}'"
        scene.objective(
            "mine",
            f"Mine {wanted.item} from the {wanted.rock_name} `seam` with your beam, "
            "and catch the canisters in your cargo intake.",
            "seam",
            {"item": item},
            {"held": f"cargo(player, {wanted.item})"},
        )
        scene.objective(
            "sell",
            f"Dock with the ship `trader` and sell it at least {level.quota} {wanted.item} "
            "from the Inventory. The sale counts once the interface is closed.",
            "trader",
            {"item": item, "quota": level.quota},
            {"sold": f"cargo(trader, {wanted.item})"},
        )
        if level.unscathed:
            scene.lose_unless_unscathed()
        scene.lose_ship("trader", "`trader` is disabled or destroyed", "There is nobody left to sell to.")
        scene.lose_beyond("trader", BOUNDS_M)
        scene.when(f"cargo(player, {wanted.item}) > 0", completing("mine"))
        takings_cr = level.quota * _bid_cr(wanted.item)
        sold = f"cargo(trader, {wanted.item}) >= {level.quota} and credits(player) >= {takings_cr}"
        scene.win_when(sold, "Sold.", "sell")
        held, paid = (
            f"otherwise(cargo({id}, {wanted.item}), 0) / {level.quota}" for id in ("player", "trader")
        )
        near = nearing("seam", length(seam), BEAM_RANGE_M)
        scene.partial_credit(f"0.2 * {near} + 0.4 * min({held} + {paid}, 1) + 0.4 * min({paid}, 1)")

    def potential(self, now: Situation) -> float:
        """Three stages: reach the rock, gather the quota, and dock. Ore in a near canister counts in part."""
        quota, gathered = now.figure("quota"), now.ore_aboard + (now.progress.get("sold") or 0.0)
        if gathered >= quota:
            return -mean(0.0, 0.0, docking(now))
        if now.canisters:
            nearest = now.canisters[0]
            wanted = min(now.ore_in(nearest["stacks"]), quota - gathered)
            gathered += wanted * (1.0 - RANGE(nearest["distance_m"])) / 2.0
        if gathered or (rock := now.body) is None:
            return -mean(0.0, 1.0 - gathered / quota, 1.0)
        unlocked = now.me["travel_lock"] != rock["id"]
        return -mean(mean(unlocked, RANGE(rock["surface_m"]), off_the_nose(rock)), 1.0, 1.0)

    def reference(self, pilot: Pilot) -> str:
        return trials.sell_ore(pilot, self.target)

    def naive(self, pilot: Pilot) -> str:
        return naive.prospect(pilot, self.target)
