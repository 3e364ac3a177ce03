"""Rendezvous: dock with tumbling hulks in other orbits, on a budget of fuel."""

from math import pi, sqrt
from typing import NamedTuple

from bench.client import order
from bench.pilots import rendezvous
from bench.pilots.pilot import Pilot
from bench.pilots.space import Vec as HullVec
from bench.pilots.space import toward
from bench.tasks.gates import AUTOPILOTS, any_side
from bench.tasks.hulls import GIG, GIG_PORT_M, design, gig, plating, section
from bench.tasks.scene import Scene, about, holds, setting, ship, spawning, vector
from bench.tasks.space import Draws, leaned
from bench.tasks.task import Task
from components.vec import FORWARD, Vec, add, along, arc, cross, distance, length, scale, unit
from engine.protocol.units import TICKS_PER_S

SURFACE_M, PULL_MPS2 = 1500, 30
MU = float(PULL_MPS2 * SURFACE_M * SURFACE_M)
MIDDLE_M = 2900.0
"""The orbits lie above and below this radius in turn."""
BOUNDS_M = (1900.0, 4300.0)
"""Every orbit stays between these radii, clear of the ground and of the well's fading edge."""
NAMES = ("Tamarisk", "Long Acre", "Slow Thaw")
HULK_PORT_M = 35.0
STAY_S = (22.0, 32.0)
"""From reaching one orbit to the moment for leaving it."""
SWEEP_DEG = (115.0, 150.0)
SPARE_S = 20.0
STEP_S = 0.1
NEAR_POINTS, DOCK_POINTS, THRIFT_POINTS = 25, 50, 50
NEAR_M, NEAR_S, NOTICED_M = 150, 10, 1000


class Orbit(NamedTuple):
    """A place and a velocity, from the planet's centre."""

    place: Vec
    velocity: Vec

    def after(self, seconds: float) -> "Orbit":
        """By leapfrog steps, which round alike on every machine. It also goes back in time."""
        (place, velocity), steps = self, max(round(abs(seconds) / STEP_S), 1)
        step_s = seconds / steps
        for _ in range(steps):
            place = along(place, velocity, step_s / 2.0)
            range_m = length(place)
            velocity = along(velocity, place, -MU * step_s / (range_m * range_m * range_m))
            place = along(place, velocity, step_s / 2.0)
        return Orbit(place, velocity)

    @property
    def is_in_bounds(self) -> bool:
        momentum, speed_mps = length(cross(*self)), length(self.velocity)
        axis_m = 1.0 / (2.0 / length(self.place) - speed_mps * speed_mps / MU)
        swing_m = axis_m * sqrt(max(1.0 - momentum * momentum / (MU * axis_m), 0.0))
        return BOUNDS_M[0] < axis_m - swing_m and axis_m + swing_m < BOUNDS_M[1]

    def burnt(self, speed_mps: float, tilt_deg: float) -> "Orbit":
        """The same place, flown level at this speed, in a plane that is tilted from this one."""
        normal = unit(cross(*self))
        return Orbit(self.place, scale(leaned(unit(cross(normal, self.place)), normal, tilt_deg), speed_mps))


def _hulk() -> str:
    spine: list[Vec] = [(0, 0, z) for z in range(-2, 4)]
    sections = [section("collar", "docking_port", (0, 0, -3)), *plating([*spine, (-1, 0, 0), (1, 0, 0)])]
    return design("task_hulk", "Hulk", sections)


class Rendezvous(Task):
    summary = "Dock with tumbling hulks in other orbits, on a budget of fuel."
    target = "hulk_1"
    default_level = "10"

    def _transfer(self, draws: Draws, start: Orbit, radius_m: float) -> tuple[Orbit, float, float]:
        """An orbit near this radius that two burns reach, with the seconds between them and their m/s."""
        while True:
            from_m, to_m = length(start.place), radius_m * draws.between(0.97, 1.03)
            axis_m = (from_m + to_m) / 2.0
            leaving = start.burnt(
                sqrt(MU * (2.0 / from_m - 1.0 / axis_m)), draws.either_way(0.0, self.ramp(0, 4))
            )
            coast_s = draws.between(*SWEEP_DEG) / 180.0 * pi * axis_m * sqrt(axis_m / MU)
            arriving = leaving.after(coast_s)
            speed_mps = sqrt(MU / length(arriving.place)) * (
                1.0 + draws.either_way(0.0, self.ramp(0.0, 0.06))
            )
            end = arriving.burnt(speed_mps, draws.either_way(0.8, 1.2) * self.ramp(0.5, 20.0))
            if end.is_in_bounds and leaving.is_in_bounds:
                burns = distance(start.velocity, leaving.velocity) + distance(arriving.velocity, end.velocity)
                return end, coast_s, burns

    def lay_out(self, scene: Scene) -> None:
        draws, apart = scene.draws, 1.0 + 0.06 * sqrt(self.level) - 0.035
        up = draws.bearing()
        low_m = MIDDLE_M / apart
        orbit = Orbit(scale(up, low_m), scale(any_side(draws, up), sqrt(MU / low_m)))
        centre, velocity = scale(orbit.place, -1.0), orbit.velocity
        scene.items += [gig(10.0), _hulk()]
        scene.planet("planet", "Bellwether", centre, SURFACE_M, PULL_MPS2)
        now_s, tanks = 0.0, []
        for index, name in enumerate(NAMES):
            stay_s = draws.between(*STAY_S) / (1.0 if index else 2.0)
            orbit, coast_s, burns_mps = self._transfer(
                draws, orbit.after(stay_s), low_m if index % 2 else MIDDLE_M * apart
            )
            now_s += stay_s + coast_s
            tanks.append(round(1.1 * burns_mps + 4.0 + 300.0 * 0.8 ** (self.level - 1)))
            first, port = orbit.after(-now_s), draws.bearing(170.0)
            tumble = scale(any_side(draws, port), self.ramp(0.0, 16.0))
            motion = f"initial_velocity: {vector(first.velocity, 2)}, initial_spin: {vector(tumble, 2)}"
            hulk = ship("task_hulk", "None", "allegiance: Neutral", motion)
            scene.at_start(
                spawning(f"hulk_{index + 1}", name, add(centre, first.place), hulk, arc(FORWARD, port))
            )
        scene.allow(ticks=TICKS_PER_S * round(now_s + SPARE_S), turns=100)
        scene.player(GIG, f"fuel: {tanks[0]}", velocity=velocity, withheld=AUTOPILOTS)
        self._rules(scene, tanks)

    def _rules(self, scene: Scene, tanks: list[int]) -> None:
        scene.at_start(*(setting(variable, "0") for variable in ("docked", "earned", "near")))
        berth_m = round(HULK_PORT_M + GIG_PORT_M)
        for done, tank in enumerate(tanks):
            id, range_m = f"hulk_{done + 1}", f"distance(player, hulk_{done + 1})"
            scene.on(
                "OnUpdate",
                [holds(f"docked == {done} and {range_m} < {NOTICED_M}")],
                setting(
                    "gap",
                    f"(max({range_m} - {berth_m}, 0) + {NEAR_S} * relative_speed(player, {id})) / {NEAR_M}",
                ),
                setting("near", "max(near, 1 / (1 + gap * gap))"),
            )
            scene.on(
                "OnDocked",
                [about(id, "player"), holds(f"docked == {done}")],
                setting("earned", f"earned + {DOCK_POINTS} + {THRIFT_POINTS} * fuel(player) / {tank}"),
                setting("near", "0"),
                setting("docked", str(done + 1)),
                f'DespawnScenarioObject((id: "{id}"))',
                *(f'SetFuel((id: "player", fuel: {refill}))' for refill in tanks[done + 1 : done + 2]),
            )
        scene.objective(
            "dock",
            "Dock with `hulk_1`, then `hulk_2`, then `hulk_3`, which tumble in other orbits of `planet`. "
            f"There is no autopilot. You have {tanks[0]} m/s of fuel. A dock takes that hulk away and sets "
            f"your fuel anew: to {tanks[1]} m/s, and then to {tanks[2]}. Read the page `rendezvous`.",
            "planet",
            {"mu_m3ps2": MU, "berth_m": berth_m, "tumble_dps": round(self.ramp(0.0, 16.0), 2)},
            {"docked": "docked"},
        )
        scene.points(
            f"earned + {NEAR_POINTS} * near",
            f"A dock earns {DOCK_POINTS} points, and {THRIFT_POINTS} times the share of fuel left. "
            f"Coming near the next hulk, and near its velocity, earns up to {NEAR_POINTS}.",
        )
        scene.win_when(f"docked == {len(tanks)}", "All three are salvaged.", "dock")

    def reference(self, pilot: Pilot) -> str:
        return rendezvous.fly(pilot)

    def naive(self, pilot: Pilot) -> str:
        """Once the hulk is near or draws away, it closes on the collar as if there were no planet."""
        has_begun = False
        while pilot.me["fuel_mps"]:
            hulk, pair = pilot.view["contacts"][0], pilot.me["docking"]["pair"]
            has_begun |= hulk["closing_mps"] < 0.0 or hulk["distance_m"] < 600.0
            if pair is None or not has_begun:
                pilot.act(order("lock", target=hulk["id"], slot="travel"), ticks=240)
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
