"""Race: gates among wells and rocks, against the clock, on the main drive alone."""

from itertools import pairwise

from bench.client import order
from bench.pilots import race
from bench.pilots.pilot import Pilot
from bench.pilots.space import NOSE, Vec, bearing_of
from bench.tasks.gates import AUTOPILOTS, EASING, Rules, any_side, set_course, wind
from bench.tasks.hulls import GIG, gig
from bench.tasks.scene import Scene, well_m
from bench.tasks.space import direction, leaned
from bench.tasks.task import Task
from components import vec

GATES = 40
LEG_M = 1200.0
DRIVE_MPS2 = 40.0
PLANET_M, PULL_MPS2 = 150, 30
ROCK_M = (18, 26)
FIRST_PLANET_LEVEL = 4


class Race(Task):
    summary = "Race through gates among wells and rocks."
    target = "gate"
    default_level = "12"
    winnable = False

    def lay_out(self, scene: Scene) -> None:
        draws = scene.draws
        scene.allow(ticks=8400, turns=100)
        scene.items.append(gig(DRIVE_MPS2))
        scene.player(GIG, withheld=(*AUTOPILOTS, "rcs"))
        first = leaned(vec.FORWARD, any_side(draws, vec.FORWARD), draws.between(30.0, 50.0))
        places = wind(draws, GATES, first, LEG_M, self.ramp(45.0, 90.0))
        self._obstruct(scene, places)
        gate_s = 8.8 + 25.0 * EASING ** (self.level - 1)
        words = (
            f"There is no autopilot or RCS. A planet pulls {PULL_MPS2} m/s² at its surface. "
            "Read the page `race`."
        )
        rules = Rules(round(self.ramp(150.0, 40.0)), 8.0 + gate_s, gate_s)
        set_course(scene, places, rules, words, {"pull_mps2": PULL_MPS2})

    def _obstruct(self, scene: Scene, places: list[vec.Vec]) -> None:
        """Puts a rock, or on every third leg a planet, near the middle of each leg but the first."""
        draws = scene.draws
        wells: list[vec.Vec] = []
        rocks = []
        for leg, (start, end) in enumerate(pairwise(places[1:])):
            way = direction(start, end)
            middle = vec.along(start, way, draws.between(0.45, 0.55) * vec.distance(start, end))
            at = vec.along(
                middle, any_side(draws, way), max(self.ramp(420.0, -300.0), draws.between(0.0, 80.0))
            )
            if leg % 3 == 1 and self.level >= FIRST_PLANET_LEVEL:
                wells.append(at)
                scene.planet(f"planet_{len(wells)}", "Planetoid", at, PLANET_M, PULL_MPS2)
            else:
                rocks.append(at)
        for at in rocks:
            # A rock in a well would fall.
            if all(vec.distance(at, well) > well_m(PLANET_M, PULL_MPS2) + 10.0 for well in wells):
                scene.rock(at, draws.whole(*ROCK_M))

    def reference(self, pilot: Pilot) -> str:
        return race.fly(pilot)

    def naive(self, pilot: Pilot) -> str:
        """Thrusts toward the velocity that leads to the next gate, or past the side of what is in the way."""
        while True:
            way, velocity = pilot.where("gate"), Vec(*pilot.me["velocity_mps"])
            for body in pilot.view["bodies"]["near"]:
                centre = pilot.where(body["id"])
                miss = centre.across(way)
                if 0.0 < centre.dot(way.unit()) < abs(way) and abs(miss) < body["radius_m"] + 100.0:
                    way = centre - miss.unit() * (body["radius_m"] + 150.0)
            change = way.unit() * min(200.0, 60.0 + abs(pilot.where("gate")) / 7.0) - velocity
            change = change + change.across(way) * 0.7
            ticks = round(min(abs(change) / DRIVE_MPS2 * 60.0, 60.0))
            burn = [order("burn", ticks=ticks)] if ticks and change.degrees_from(NOSE) < 60.0 else []
            pilot.act(order("face", bearing_deg=bearing_of(change)), *burn, ticks=60)
