"""Getting about: the autopilot's keys, the main drive, station-keeping on RCS, and going round obstacles."""

from collections.abc import Callable
from math import ceil

from bench.client import tap
from bench.pilots.pilot import DRIVE, GaveUp, Pilot
from bench.pilots.space import STARBOARD, Vec, miss_of, place_of
from bench.shapes import Body
from engine.protocol.units import TICKS_PER_S

CLEARANCE_M = 150.0
"""A straight path has to miss every surface by this much."""
CLOSE_OVER_S = 3.0
"""On RCS the ship closes at the speed that would cover what is left in this time."""
CLIMB_MPS = 4.0
SIDESTEP_MPS = 100.0
CRUISE_MPS = 300.0


def course(pilot: Pilot) -> str | None:
    """The action that the autopilot is flying."""
    engaged = pilot.me["autopilot"]["engaged"]
    return engaged["action"] if engaged else None


def engage(pilot: Pilot, action: str) -> None:
    """Engages `Stop`, `Goto` or `Orbit`, unless it is engaged already: a second tap would cancel it."""
    pilot.need(action)
    if course(pilot) != action:
        pilot.act(tap(f"flight.autopilot_{action.lower()}"), ticks=2)


def stop(pilot: Pilot) -> None:
    if pilot.me["speed_mps"] > 0.0:
        engage(pilot, "Stop")
        pilot.wait_for(lambda: not course(pilot), "the ship to stop", 120, ticks=60)


def accelerate(pilot: Pilot, ahead_mps: float) -> None:
    """Burns the main drive until the ship is making this speed along its nose."""
    ticks = 30
    while (before_mps := pilot.velocity.ahead) < ahead_mps - 10.0:
        pilot.hold(DRIVE)
        pilot.act(ticks=ticks)
        gain_mps = (pilot.velocity.ahead - before_mps) / ticks
        if gain_mps <= 0.0:
            raise GaveUp("the main drive does not answer")
        ticks = min(max(ceil(0.7 * (ahead_mps - pilot.velocity.ahead) / gain_mps), 5), 300)
    pilot.hold(DRIVE, False)


def close_in(pilot: Pilot, offset: Callable[[], Vec], within_m: float, top_mps: float) -> None:
    """Works an offset down on RCS without turning, and comes to rest there. The place may be moving."""
    pilot.settle()
    while True:
        velocity = -pilot.drift(offset)
        if abs(offset()) <= within_m:
            pilot.nudge(-velocity)
            return
        steer(pilot, velocity, offset(), top_mps)


def steer(pilot: Pilot, velocity: Vec, offset: Vec, top_mps: float) -> None:
    """One RCS correction toward an offset, given the ship's velocity relative to it."""
    wanted = offset * (1.0 / CLOSE_OVER_S)
    wanted *= 1.0 / max(1.0, abs(wanted) / top_mps, abs(wanted.up) / CLIMB_MPS)
    if abs(wanted - velocity) > 0.15 * abs(wanted):
        pilot.nudge(wanted - velocity)


def fly_to(pilot: Pilot, offset: Callable[[], Vec], within_m: float, top_mps: float = 60.0) -> None:
    """As `close_in`, but nose first, since RCS is slow up and down."""
    if abs(offset()) > within_m:
        pilot.face(offset, 2.0)
        close_in(pilot, offset, within_m, top_mps)


def obstacle(pilot: Pilot, id: str) -> Body | None:
    """The nearest rock or planet that the straight path to a thing runs into."""
    path = pilot.where(id)

    def blocks(body: Body) -> bool:
        # No path can keep more clear of a body than its own two ends are.
        ends_m = min(body["distance_m"], abs(place_of(body) - path))
        room_m = min(CLEARANCE_M, (ends_m - body["radius_m"]) / 2.0)
        return abs(miss_of(place_of(body), path)) < min(body["radius_m"] + room_m, 0.99 * ends_m)

    blocking = [body for body in pilot.bodies() if body["id"] != id and blocks(body)]
    return min(blocking, key=lambda body: body["distance_m"], default=None)


def clear_path(pilot: Pilot, id: str) -> None:
    """Slides sideways until nothing is between the ship and a thing. Goto and the radar both need that."""
    way = None
    while body := obstacle(pilot, id):
        if way is None:
            pilot.say(f"{body['name'] or body['id']} is in the way. Going round it.")
            stop(pilot)
            pilot.face(lambda: pilot.where(id), 2.0)
            way = STARBOARD * (-1.0 if pilot.where(body["id"]).starboard > 0.0 else 1.0)
        if abs(way * SIDESTEP_MPS - pilot.velocity) > 20.0:
            pilot.nudge(way * SIDESTEP_MPS - pilot.velocity)
        pilot.act(ticks=2 * TICKS_PER_S)
    if way:
        stop(pilot)


def set_course(pilot: Pilot, id: str) -> None:
    """Engages Goto on a clear path. A thing beyond the radar's range is first flown at by hand."""
    pilot.need("Lock")
    clear_path(pilot, id)
    while not pilot.try_lock(id):
        if abs(pilot.where(id)) < 10.0 * CRUISE_MPS:
            pilot.lock(id)
        elif pilot.velocity.dot(pilot.where(id).unit()) < 0.9 * CRUISE_MPS:
            pilot.say(f"{pilot.name(id)} is beyond the radar. Cruising toward it.")
            pilot.face(lambda: pilot.where(id))
            accelerate(pilot, CRUISE_MPS)
        else:
            pilot.act(ticks=5 * TICKS_PER_S)
    pilot.say(f"Locked {pilot.name(id)}, {abs(pilot.where(id)):.0f} m away. Goto.")
    engage(pilot, "Goto")


def goto(pilot: Pilot, id: str) -> None:
    """Flies to a thing and ends 500 m clear of it: at rest, or entering orbit if it has a well."""
    set_course(pilot, id)
    pilot.wait_for(lambda: course(pilot) != "Goto", "Goto to arrive", 240, ticks=90)
    if broke_off := pilot.me["autopilot"].get("broke_off"):
        raise GaveUp(f"the autopilot broke off: {broke_off['message']}")
