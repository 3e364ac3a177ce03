"""Docks with a ship: gets in front of its port, squares up, and closes on RCS."""

from functools import partial

from bench.client import tap
from bench.pilots.pilot import GaveUp, Pilot
from bench.pilots.space import NOSE, STARBOARD, UP, Vec, toward
from bench.pilots.travel import close_in, fly_to, goto, steer
from bench.shapes import Approach
from components.dock_path import DockingApproach, Leg
from engine.protocol.guidance import TOP_MPS

GOTO_BEYOND_M = 900.0
HULLS_M = 230.0
"""The view gives no ship's radius. This is enough for any two."""
WAYS = [NOSE, STARBOARD, -STARBOARD, UP, -UP, -NOSE]


def pair(pilot: Pilot) -> Approach:
    if approach := pilot.me["docking"]["pair"]:
        return approach
    raise GaveUp("there is no pair of free ports between this ship and its travel lock")


def inward(pilot: Pilot) -> Vec:
    """The way into their port."""
    return toward(pair(pilot)["align_bearing_deg"])


def gap(pilot: Pilot) -> Vec:
    return Vec(*pair(pilot)["their_face_offset_m"])


def my_port(pilot: Pilot) -> Vec:
    """The view does not say which way our port faces, but it is `facing_deg` from the way into theirs."""
    return min(WAYS, key=lambda way: abs(way.degrees_from(inward(pilot)) - pair(pilot)["facing_deg"]))


def approach(pilot: Pilot, id: str) -> DockingApproach:
    return DockingApproach(gap(pilot), inward(pilot), pair(pilot)["facing_deg"], pilot.where(id), HULLS_M)


def mark(pilot: Pilot, id: str, leg: Leg) -> Vec:
    return Vec(*approach(pilot, id).mark(leg))


def go_round(pilot: Pilot, id: str, leg: Leg) -> None:
    """It flies nose first, so it first backs off to where it can turn."""
    pilot.say("Their port is turned away. Going round, with room to turn.")
    if abs(pilot.where(id)) < HULLS_M:
        close_in(pilot, lambda: pilot.where(id) - pilot.where(id).unit() * (HULLS_M + 50.0), 30.0, 40.0)
    fly_to(pilot, partial(mark, pilot, id, leg), 50.0)


def fly(pilot: Pilot, target: str | None = None) -> str:
    pilot.need("Dock")
    hosts = [ship for ship in pilot.view["contacts"] if ship["allegiance"] != "Enemy" or ship["neutralized"]]
    if target is None and not hosts:
        raise GaveUp("there is no ship that would take a dock")
    id = target or min(hosts, key=lambda ship: ship["distance_m"])["id"]
    if abs(pilot.where(id)) > GOTO_BEYOND_M:
        goto(pilot, id)
    pilot.lock(id)
    pilot.say(f"Locked {pilot.name(id)}. The ports are {pair(pilot)['gap_m']:.0f} m apart.")
    while not pair(pilot)["eligible"]:
        now = pair(pilot)
        if now["gap_ok"] and now["facing_ok"] and now["motion_ok"]:
            raise GaveUp(f"every gate holds, but {pilot.name(id)} will not take the dock")
        leg = approach(pilot, id).leg
        if leg is Leg.SQUARE_UP:
            pilot.say(f"Squaring up: {now['facing_deg']:.0f} degrees out.")
            pilot.turn(inward(pilot), my_port(pilot))
        elif leg is Leg.CLOSE:
            pilot.say("Square. Closing on RCS.")
            velocity = -pilot.drift(lambda: gap(pilot))
            if not pair(pilot)["eligible"]:
                steer(pilot, velocity, mark(pilot, id, leg), TOP_MPS)
        else:
            go_round(pilot, id, leg)
    pilot.say(f"Gap {pair(pilot)['gap_m']} m at {pair(pilot)['relative_mps']} m/s. Docking.")
    pilot.act(tap("flight.dock"), ticks=90)
    if not pilot.me["docking"]["docked"]:
        raise GaveUp("the clamp did not take")
    return f"Docked with {pilot.name(id)}."
