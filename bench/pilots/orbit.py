"""Takes an orbit round a planet, and holds it."""

from bench.pilots.pilot import GaveUp, Pilot
from bench.pilots.travel import course, engage, set_course
from engine.protocol.units import TICKS_PER_S

HOLD_S = 20


def nearest_planet(pilot: Pilot) -> str:
    planets = [body for body in pilot.bodies() if body["kind"] == "Planet"]
    if not planets:
        raise GaveUp("there is no planet")
    return min(planets, key=lambda body: body["distance_m"])["id"]


def holding(pilot: Pilot) -> bool:
    engaged = pilot.me["autopilot"]["engaged"]
    return engaged is not None and engaged["phase"] == "Hold"


def fly(pilot: Pilot, target: str | None = None) -> str:
    id = pilot.body(target or nearest_planet(pilot))["id"]
    if pilot.me["gravity_well"] == id:
        engage(pilot, "Orbit")
    else:
        # At a well, Goto hands over to Orbit by itself, having braked as hard as it needs to.
        set_course(pilot, id)
        pilot.wait_for(lambda: course(pilot) != "Goto", "Goto to arrive", 240, ticks=90)
    if course(pilot) != "Orbit":
        raise GaveUp(f"the autopilot finds no orbit round {pilot.name(id)}")
    pilot.say("Orbit has the helm. Closing on the ring.")
    pilot.wait_for(lambda: holding(pilot), "the orbit to settle", 120, ticks=60)
    pilot.say(f"On the ring at {pilot.me['speed_mps']:.0f} m/s. Holding for {HOLD_S} s.")
    pilot.act(ticks=HOLD_S * TICKS_PER_S)
    if not holding(pilot):
        raise GaveUp("the orbit did not hold")
    return f"Orbiting {pilot.name(id)}, {pilot.body(id)['surface_m']:.0f} m up."
