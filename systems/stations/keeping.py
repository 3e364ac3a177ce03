"""What a living station does by itself: it holds its attitude, and its place or its orbit."""

from math import sqrt

from components.ai import Mind
from components.body import Body, Free
from components.flight import Helm
from components.run import TICK_S
from components.scenery import Well
from components.ship import Ship
from components.stations import RESERVE_ROUNDS, Station
from components.trig import turn_between
from components.vec import ZERO, Vec, across, add, along, cross, distance, length, limit, scale, sub, unit
from systems.physics.gravity import pull_at, strength
from systems.sim import Sim, System

KEEP_TICKS = 6
STEP_S = KEEP_TICKS * TICK_S
HELD_RAD = 0.01
RESTS_WITHIN_M = 5.0
RETURN_MPS = 5.0
BRAKING_MPS2 = 1.0
RESERVE_REFILL_S = 1800.0


def _take_up_post(sim: Sim, body: Body, station: Station) -> None:
    """A new station that is in a well keeps the ring that it is on. The well may be spawned after it."""
    station.settled = True
    well, _ = pull_at(sim.query(Body, Well), body.position)
    if well and length(normal := cross(sub(body.position, sim.of(well, Body).position), body.velocity)):
        station.orbit_normal = unit(normal)


def _post(sim: Sim, serial: int, body: Body, station: Station) -> tuple[Vec, Vec]:
    """Where it should be, and how it should be moving there."""
    well = sim.of(body.carrier or serial, Free).well
    if station.orbit_normal is None or not sim.exists(well):
        return (station.home if station.orbit_normal is None else body.position), ZERO
    centre = sim.of(well, Body).position
    radius_m, outward = (
        distance(station.home, centre),
        unit(across(sub(body.position, centre), station.orbit_normal)),
    )
    speed_mps = sqrt(strength(sim.of(well, Well), radius_m) * radius_m)
    return along(centre, outward, radius_m), scale(cross(station.orbit_normal, outward), speed_mps)


def _hold_place(sim: Sim, serial: int, body: Body, station: Station) -> None:
    place, wanted = _post(sim, serial, body, station)
    gap_m, mover = distance(place, body.position), sim.mover(body)
    if gap_m > RESTS_WITHIN_M:
        speed_mps = min(RETURN_MPS, sqrt(2.0 * BRAKING_MPS2 * (gap_m - RESTS_WITHIN_M / 2.0)))
        wanted = along(wanted, sub(place, body.position), speed_mps / gap_m)
    if wanted != mover.velocity:
        change = sub(wanted, mover.velocity)
        most_mps = BRAKING_MPS2 * STEP_S
        mover.velocity = (
            wanted if length(change) <= most_mps else add(mover.velocity, limit(change, most_mps))
        )


class StationKeeping(System):
    """Trims each living station ten times a second. Its turrets hold fire while it has a guest."""

    needs = Station

    def process(self, sim: Sim) -> None:
        for serial, station in sim.query(Station):
            if (sim.now + serial) % KEEP_TICKS or sim.of(serial, Ship).neutralized:
                continue
            body = sim.of(serial, Body)
            if not station.settled:
                _take_up_post(sim, body, station)
            _hold_place(sim, serial, body, station)
            if (
                body.rotation != station.attitude
                and length(turn_between(body.rotation, station.attitude)) > HELD_RAD
            ):
                sim.of(serial, Helm).aim = station.attitude
            if mind := sim.get(serial, Mind):
                mind.non_combatant, mind.ordered = bool(body.carrier), True
                refill = RESERVE_ROUNDS * STEP_S / RESERVE_REFILL_S
                station.reserve_rounds = min(station.reserve_rounds + refill, RESERVE_ROUNDS)
