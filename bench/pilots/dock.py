"""Docks with a ship: gets in front of its port, squares up, and closes on RCS."""

from bench.client import tap
from bench.pilots.pilot import GaveUp, Pilot
from bench.pilots.space import NOSE, STARBOARD, UP, Vec, toward
from bench.pilots.travel import close_in, fly_to, goto, steer
from bench.shapes import Approach

GOTO_BEYOND_M = 900.0
ROOM_M = 350.0
"""From the other ship's centre, where any hull can turn round."""
SAFE_TURN_DEG = 45.0
SQUARE_DEG = 4.0
FINAL_GAP_M = 4.0
TOP_MPS = 25.0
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


def get_in_front(pilot: Pilot, id: str) -> None:
    pilot.say("Their port is turned away. Going round, with room to turn.")
    if abs(pilot.where(id)) < 0.7 * ROOM_M:
        close_in(pilot, lambda: pilot.where(id) - pilot.where(id).unit() * 0.8 * ROOM_M, 30.0, 40.0)
    if pilot.where(id).dot(inward(pilot)) < 0.0:
        fly_to(pilot, lambda: pilot.where(id) - pilot.where(id).side_of(inward(pilot)) * ROOM_M, 60.0)
    fly_to(pilot, lambda: pilot.where(id) - inward(pilot) * ROOM_M, 40.0)


def funnel(pilot: Pilot) -> Vec:
    """Where to make for: on their port's axis, and the farther out the farther we are off that axis."""
    off_axis_m = abs(gap(pilot).across(inward(pilot)))
    return gap(pilot) - inward(pilot) * (FINAL_GAP_M + min(off_axis_m, 40.0))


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
    if gap(pilot).degrees_from(inward(pilot)) > 60.0 or pair(pilot)["facing_deg"] > SAFE_TURN_DEG:
        get_in_front(pilot, id)
    while not pair(pilot)["eligible"]:
        now = pair(pilot)
        if now["gap_ok"] and now["facing_ok"] and now["motion_ok"]:
            raise GaveUp(f"every gate holds, but {pilot.name(id)} will not take the dock")
        if now["facing_deg"] > SQUARE_DEG:
            pilot.say(f"Squaring up: {now['facing_deg']:.0f} degrees out.")
            pilot.turn(inward(pilot), my_port(pilot))
            continue
        pilot.say("Square. Closing on RCS.")
        velocity = -pilot.drift(lambda: gap(pilot))
        if not pair(pilot)["eligible"]:
            steer(pilot, velocity, funnel(pilot), TOP_MPS)
    pilot.say(f"Gap {pair(pilot)['gap_m']} m at {pair(pilot)['relative_mps']} m/s. Docking.")
    pilot.act(tap("flight.dock"), ticks=90)
    if not pilot.me["docking"]["docked"]:
        raise GaveUp("the clamp did not take")
    return f"Docked with {pilot.name(id)}."
