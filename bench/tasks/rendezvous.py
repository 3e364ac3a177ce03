"""Rendezvous: dock with as many tumbling hulks in other orbits as one tank and the time allow."""

from itertools import cycle
from math import fsum, sqrt
from typing import NamedTuple

from bench.client import order
from bench.pilots import rendezvous
from bench.pilots.pilot import Pilot
from bench.pilots.space import Vec as HullVec
from bench.pilots.space import toward
from bench.tasks.gates import AUTOPILOTS, any_side
from bench.tasks.hulls import GIG, GIG_PORT_M, design, gig, plating, section
from bench.tasks.scene import Scene, about, holds, setting, ship, spawning, vector, well_m
from bench.tasks.space import Draws
from bench.tasks.task import Task
from components.pull import FADE_FROM
from components.vec import FORWARD, Vec, add, along, arc, cross, distance, length, scale
from engine.protocol.units import TICKS_PER_S

SURFACE_M, PULL_MPS2 = (1500, 600), (30, 100)
"""The planet at the first level and the last. A pair that follows is also for those two levels."""
MIDDLE_M = (2900, 1250)
"""The radius of the first orbit, past which the hulks drift."""
LOWEST_M, HIGHEST_M = (1900, 780), (4300, 2400)
"""Every orbit stays between these radii, clear of the ground and of the well's fading edge."""
TUMBLE_DPS = (0.0, 24.0)
TANK = (1.05, 0.58)
"""The fuel, as a share of the tour's burns. Those go any way, so better transfers and tours cost less."""
HULK_PORT_M = 35.0
RUN_S, SPARE_S = 240, 10
STOPS, OTHERS = (3, 11), (0, 14)
"""The hulks on the tour from which the fuel is reckoned, and off it."""
STAY_S = (5, 7)
"""From reaching one orbit to leaving it."""
BURNS_MPS = ((10.0, 32.0), (8.0, 36.0))
"""The two burns of a hop."""
LURE = 0.85
"""What a hop off the tour costs, as a share of one on it."""
LURE_TRIES = 8
STEP_S = 0.1
APART_M = 130.0
"""At each whole second, no hulk is nearer to another, or to a ship that stays in the first orbit."""
NEAR_SHARE, NEAR_M, NEAR_S, NOTICED_M = 0.5, 150, 10, 1000
JUDGED_S = 0.5
"""How often nearness is judged."""


class Orbit(NamedTuple):
    """A place and a velocity, from the centre of a planet that pulls at `mu` / r²."""

    place: Vec
    velocity: Vec
    mu: float

    def after(self, seconds: float) -> "Orbit":
        """By leapfrog steps, which round alike on every machine. It also goes back in time."""
        (place, velocity, mu), steps = self, max(round(abs(seconds) / STEP_S), 1)
        step_s = seconds / steps
        for _ in range(steps):
            place = along(place, velocity, step_s / 2.0)
            range_m = length(place)
            velocity = along(velocity, place, -mu * step_s / (range_m * range_m * range_m))
            place = along(place, velocity, step_s / 2.0)
        return Orbit(place, velocity, mu)

    @property
    def launch(self) -> Vec:
        """The velocity that sets a body on it. The game pulls before it moves, so this is half a tick old."""
        range_m = length(self.place)
        return along(self.velocity, self.place, self.mu / (2.0 * TICKS_PER_S * range_m * range_m * range_m))

    def is_between(self, lowest_m: float, highest_m: float) -> bool:
        momentum, speed_mps = length(cross(self.place, self.velocity)), length(self.velocity)
        axis_m = 1.0 / (2.0 / length(self.place) - speed_mps * speed_mps / self.mu)
        swing_m = axis_m * sqrt(max(1.0 - momentum * momentum / (self.mu * axis_m), 0.0))
        return lowest_m < axis_m - swing_m and axis_m + swing_m < highest_m

    def burnt(self, way: Vec, change_mps: float) -> "Orbit":
        return Orbit(self.place, along(self.velocity, way, change_mps), self.mu)

    def path(self) -> list["Orbit"]:
        """At each second of the run."""
        path = [self]
        for _ in range(RUN_S):
            path.append(path[-1].after(1.0))
        return path


Path = list[Orbit]


def _hulk() -> str:
    spine: list[Vec] = [(0, 0, z) for z in range(-2, 4)]
    sections = [section("collar", "docking_port", (0, 0, -3)), *plating([*spine, (-1, 0, 0), (1, 0, 0)])]
    return design("task_hulk", "Hulk", sections)


class Rendezvous(Task):
    summary = "Dock with as many tumbling hulks in other orbits as the fuel and the time allow."
    target = "hulk_1"
    default_level = "20"
    winnable = False

    def _hop(self, draws: Draws, paths: list[Path], origin: int, share: float) -> tuple[Path, float] | None:
        """A hulk that two burns reach from this stop, and their m/s. None if there is no room for it."""
        leg_s = (RUN_S - SPARE_S) // round(self.ramp(*STOPS))
        leave_s, arrive_s = origin * leg_s + draws.whole(*STAY_S), (origin + 1) * leg_s - draws.whole(0, 2)
        first, last = (share * self.ramp(*each) * draws.between(0.8, 1.2) for each in BURNS_MPS)
        leaving = paths[origin][leave_s].burnt(draws.bearing(), first)
        end = leaving.after(arrive_s - leave_s).burnt(draws.bearing(), last)
        if not all(each.is_between(self.ramp(*LOWEST_M), self.ramp(*HIGHEST_M)) for each in (leaving, end)):
            return None
        path = end.after(-arrive_s).path()
        pairs = (pair for other in paths for pair in zip(path, other, strict=True))
        return (path, first + last) if all(distance(a.place, b.place) > APART_M for a, b in pairs) else None

    def _orbits(self, draws: Draws, own: Orbit) -> tuple[list[Orbit], float]:
        """The hulks at the start, nearest first, and the m/s of one tour.

        Each stop of the tour is a hop from the one before. The other hulks are cheaper hops that lead off it.
        """
        stops, others = round(self.ramp(*STOPS)), round(self.ramp(*OTHERS))
        paths, burns = [own.path()], list[float]()
        while len(burns) < stops:
            if hop := self._hop(draws, paths, len(burns), 1.0):
                paths.append(hop[0])
                burns.append(hop[1])
            elif burns and draws.whole(1, 20) == 1:
                del paths[-1], burns[-1]  # There may be no way on from it.
        for origin in cycle(range(stops)):
            if len(paths) > stops + others:
                break
            hops = (self._hop(draws, paths, origin, LURE) for _ in range(LURE_TRIES))
            if hop := next(filter(None, hops), None):
                paths.append(hop[0])
        firsts = sorted((path[0] for path in paths[1:]), key=lambda first: distance(first.place, own.place))
        return firsts, fsum(burns)

    def lay_out(self, scene: Scene) -> None:
        draws, tumble_dps = scene.draws, self.ramp(*TUMBLE_DPS)
        surface_m, pull_mps2, middle_m = (
            round(self.ramp(*each)) for each in (SURFACE_M, PULL_MPS2, MIDDLE_M)
        )
        up, mu = draws.bearing(), float(pull_mps2 * surface_m * surface_m)
        own = Orbit(scale(up, middle_m), scale(any_side(draws, up), sqrt(mu / middle_m)), mu)
        firsts, burns_mps = self._orbits(draws, own)
        centre, ids = scale(own.place, -1.0), [f"hulk_{n + 1}" for n in range(len(firsts))]
        scene.items += [gig(10.0), _hulk()]
        scene.planet("planet", "Bellwether", centre, surface_m, pull_mps2)
        for id, first in zip(ids, firsts, strict=True):
            port = draws.bearing(170.0)
            tumble = scale(any_side(draws, port), tumble_dps)
            motion = f"initial_velocity: {vector(first.launch, 3)}, initial_spin: {vector(tumble, 2)}"
            hulk = ship("task_hulk", "None", "allegiance: Neutral", motion)
            name = id.replace("_", " ").title()
            scene.at_start(spawning(id, name, add(centre, first.place), hulk, arc(FORWARD, port)))
        tank = round(self.ramp(*TANK) * burns_mps + 900.0 * 0.75 ** (self.level - 1))
        berth_m = round(HULK_PORT_M + GIG_PORT_M)
        scene.allow(ticks=TICKS_PER_S * RUN_S, turns=100)
        scene.player(GIG, f"fuel: {tank}", velocity=own.launch, withheld=AUTOPILOTS)
        scene.objective(
            "dock",
            f"Dock with as many as you can of the {len(ids)} hulks that tumble in other orbits of `planet`, "
            f"in any order. A dock takes that hulk away. You have {RUN_S} s and {tank} m/s of fuel for "
            "them all, and no autopilot. Read the page `rendezvous`.",
            "planet",
            {
                "mu_m3ps2": mu,
                "well_m": int(FADE_FROM * well_m(surface_m, pull_mps2)),
                "berth_m": berth_m,
                "tumble_dps": round(tumble_dps, 2),
            },
            {"docked": "docked"},
        )
        self._rules(scene, ids, berth_m)

    def _rules(self, scene: Scene, ids: list[str], berth_m: int) -> None:
        scene.at_start(setting("docked", "0"), setting("near", "0"))
        judging = scene.timer(JUDGED_S, "judging")
        scene.on("OnTimerEnd", [judging], f'TimerStart((key: "judging", seconds: "{JUDGED_S}"))')
        for id in ids:
            range_m = f"distance(player, {id})"
            gap_m = f"max({range_m} - {berth_m}, 0) + {NEAR_S} * relative_speed(player, {id})"
            scene.at_start(setting(f"{id}_adrift", "true"))
            scene.on(
                "OnTimerEnd",
                [judging, holds(f"{id}_adrift and {range_m} < {NOTICED_M}")],
                setting("gap", f"({gap_m}) / {NEAR_M}"),
                setting("near", "max(near, 1 / (1 + gap * gap))"),
            )
            scene.on(
                "OnDocked",
                [about(id, "player")],
                setting("docked", "docked + 1"),
                setting("near", "0"),
                setting(f"{id}_adrift", "false"),
                f'DespawnScenarioObject((id: "{id}"))',
            )
        scene.points(
            f"(docked + 1) * (docked * (2 * docked + 1) / 6 + {NEAR_SHARE} * near * (docked + 1))",
            "The Nth dock earns N times N points. Coming near another hulk, and near its "
            "velocity, earns up to half of the next. You keep your points however the run ends.",
        )
        scene.win_when(f"docked == {len(ids)}", "They are all salvaged.", "dock")

    def reference(self, pilot: Pilot) -> str:
        return rendezvous.fly(pilot)

    def naive(self, pilot: Pilot) -> str:
        """Once the nearest hulk is close or draws away, it makes for it as if there were no planet."""
        has_begun, id = False, ""
        while pilot.me["fuel_mps"]:
            hulk = pilot.contact(id) or min(pilot.view["contacts"], key=lambda each: each["distance_m"])
            id, pair = hulk["id"], pilot.me["docking"]["pair"]
            has_begun |= hulk["closing_mps"] < 0.0 or hulk["distance_m"] < 600.0
            if pair is None or not has_begun:
                pilot.act(order("lock", target=id, slot="travel"), ticks=240)
            elif pair["eligible"]:
                pilot.act(order("dock"), ticks=2)
                has_begun = False
            else:
                gap = HullVec(*pair["their_face_offset_m"])
                mark = gap - toward(pair["align_bearing_deg"]) * (5.0 + min(abs(gap) / 3.0, 80.0))
                drift = HullVec(*pilot.me["velocity_mps"]) - HullVec(*hulk["velocity_mps"])
                change = mark.unit() * min(abs(mark) / 6.0, 25.0) - drift
                pilot.act(
                    order("face", direction="port", track=True), *rendezvous.jets(pilot, change), ticks=150
                )
        return "The fuel is spent."
