"""Swings round the far side of a planet with the engines cold, so that gravity turns the ship to a beacon."""

from math import acos, atan2, cos, sin, sqrt, tau

from bench.pilots import park
from bench.pilots.orbit import nearest_planet
from bench.pilots.pilot import GaveUp, Pilot
from bench.pilots.space import STARBOARD, Vec
from bench.pilots.travel import accelerate, stop
from engine.protocol.units import TICKS_PER_S

PASS_M = 600.0
"""Above the surface."""
STRONGEST_PULL_MPS2 = 100.0
"""No surface pulls harder. The view gives no mass, so this stands in until the pull is measured."""
FULL_PULL_WITHIN = 0.85
"""Of a well's radius. Farther out the pull fades."""
SLOWEST_MPS = 150.0
TRIM_ABOVE_MPS = 3.0


def swing_velocity(
    planet: Vec, mark: Vec, side: Vec, lowest_m: float, mu: float, slowest_mps: float = SLOWEST_MPS
) -> Vec:
    """The velocity, here, of the hyperbola that passes on this side at `lowest_m` and runs on to the mark."""
    onward = mark - planet
    sweep = atan2(onward.dot(side), -onward.dot(planet.unit())) % tau

    def anomaly(range_m: float, eccentricity: float) -> float:
        return acos(min((lowest_m * (1.0 + eccentricity) / range_m - 1.0) / eccentricity, 1.0))

    # A faster pass bends less. Where the bend needs a crawl, Goto makes up the difference afterwards.
    low, high = 1.0 + slowest_mps**2 * lowest_m / mu, 10.0
    for _ in range(30):
        middle = (low + max(low, high)) / 2.0
        bends_too_far = anomaly(abs(planet), middle) + anomaly(abs(onward), middle) > sweep
        low, high = (middle, high) if bends_too_far else (low, middle)
    angle, scale = anomaly(abs(planet), low), sqrt(mu / (lowest_m * (1.0 + low)))
    return (planet.unit() * (low * sin(angle)) + side * (1.0 + low * cos(angle))) * scale


def fly(pilot: Pilot, target: str | None = None) -> str:
    beacons = {beacon["id"]: beacon["distance_m"] for beacon in pilot.view["beacons"]}
    if target is None and not beacons:
        raise GaveUp("there is no beacon to swing toward")
    mark, planet = target or max(beacons, key=beacons.__getitem__), nearest_planet(pilot)
    radius_m = pilot.body(planet)["radius_m"]
    mu = STRONGEST_PULL_MPS2 * radius_m**2

    def wanted() -> Vec:
        centre, end = pilot.where(planet), pilot.where(mark)
        # From rest, the side away from the mark. Once under way, the side already taken.
        side = (pilot.velocity if pilot.me["speed_mps"] > SLOWEST_MPS / 2.0 else -end).side_of(centre)
        return swing_velocity(centre, end, side, radius_m + PASS_M, mu)

    pilot.say(f"Aiming {PASS_M:.0f} m over the far side of {pilot.name(planet)}, for {pilot.name(mark)}.")
    stop(pilot)
    pilot.face(wanted, 0.5)
    # With the planet off a wing, every correction is one that RCS makes quickly.
    side = pilot.where(planet).side_of(wanted())
    if abs(side.up) > 0.02:
        pilot.turn(side, STARBOARD if side.starboard > 0.0 else -STARBOARD)
    accelerate(pilot, abs(wanted()))
    pilot.act()

    pilot.say("Engines cold. Trimming on RCS while the pull is measured.")
    well_m, start = 0.0, pilot.velocity
    while (range_m := abs(pilot.where(planet))) > 1.6 * (radius_m + PASS_M):
        speed_mps = pilot.me["speed_mps"]
        pilot.act(ticks=TICKS_PER_S if well_m else 2 * TICKS_PER_S)
        if range_m < FULL_PULL_WITHIN * well_m:
            gained = (pilot.me["speed_mps"] ** 2 - speed_mps**2) / 2.0
            mu = max(gained / (1.0 / abs(pilot.where(planet)) - 1.0 / range_m), 1.0)
        elif not well_m and pilot.me["gravity_well"] == planet:
            well_m = abs(pilot.where(planet))
        if abs(wanted() - pilot.velocity) > TRIM_ABOVE_MPS:
            pilot.nudge(wanted() - pilot.velocity)

    pilot.say("Hands off. Gravity does the turn.")
    lowest_m = pilot.body(planet)["surface_m"]
    while pilot.body(planet)["closing_mps"] > 0.0 or pilot.body(planet)["surface_m"] < 3.0 * PASS_M:
        pilot.act(ticks=TICKS_PER_S)
        lowest_m = min(lowest_m, pilot.body(planet)["surface_m"])
    summary = f"Passed {lowest_m:.0f} m up and was turned {pilot.velocity.degrees_from(start):.0f} degrees."
    pilot.say(summary)
    return f"{summary} {park.fly(pilot, mark)}"
