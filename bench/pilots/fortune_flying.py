"""Flying a Mining Tug by orders, in few turns: to a station, and at a rock until the hold is full."""

from collections.abc import Callable
from math import sqrt

from bench.client import Gesture, order
from bench.pilots.pilot import RCS_MPS_PER_TICK, Pilot
from bench.pilots.space import place_of
from bench.shapes import Canister
from components.constants import SPOIL_MPS
from components.vec import Vec, along, distance, sub, unit
from engine.protocol.units import TICKS_PER_S

DRIVE_MPS2 = 45.0
"""About what the tug makes of a whole flight."""
PARKING_S, BERTHING_S, DOCKING_S = 8.0, 14.0, 24.0
"""Beyond the flight: the least that parking and docking take, and what docking usually does."""
LEAST_POLL_S = 2.0
POLL_SHARE = 0.5
"""Of the time that there is for each turn that is left, so that the turns outlast the ticks."""
PATIENCE_S = 120.0

SLIDE_M = 27.0
"""Ahead, once it has pitched, which puts the door where the beam's lines meet."""
PARK_M, CREEP_FROM_M = 350.0, 150.0
"""Over a rock's farthest point, which the beam reaches from the second."""
WORK_M = 102.0
"""To the first canister, which would drift to the bow in 20 s."""
DEEPEST_SHARE = 0.5
"""Of a rock's radius: no surface lies deeper."""
CLOSE_TICKS, CREEP_TICKS, SLIDE_TICKS = 80, 12, 6
"""Of RCS, to set off toward the rock, to creep at it, and to slide."""
CREEP_S, BORE_S, TURN_S = 3.0, 5.5, 6.0
BORES = ((0.0, -10.0), (10.0, 0.0), (0.0, -8.0))
"""Degrees to the right and up. The bow never comes back to a line on which canisters are drifting."""
PITCH_DEG = -82.0
"""After the last bore. It turns the door to the middle of the fan."""
STREAM_M, DOOR_UP_M = 200.0, 15.0
CANISTER_G, CANISTER_S = 200_000, 6.25


def act(pilot: Pilot, *orders: Gesture, seconds: float = 0.0) -> None:
    pilot.act(*orders, ticks=max(round(seconds * TICKS_PER_S), 1))


def seconds_left(pilot: Pilot) -> float:
    return pilot.view["budget_left"]["ticks"] / TICKS_PER_S


def flight_s(distance_m: float) -> float:
    """From rest to rest."""
    return 2.0 * sqrt(distance_m / DRIVE_MPS2)


def _poll(pilot: Pilot, done: Callable[[], object]) -> None:
    last_s = seconds_left(pilot) - PATIENCE_S
    while not done() and seconds_left(pilot) > last_s:
        share_s = POLL_SHARE * seconds_left(pilot) / pilot.view["budget_left"]["turns"]
        act(pilot, seconds=max(share_s, LEAST_POLL_S))


def _fly(pilot: Pilot, *courses: Gesture, seconds: float) -> None:
    casting_off = [order("undock")] if pilot.me["docking"]["docked"] else []
    act(pilot, *casting_off, *courses, seconds=seconds)
    _poll(pilot, lambda: not pilot.me["autopilot"]["engaged"])


def dock_at(pilot: Pilot, id: str) -> bool:
    """Flies to a charted station, and says whether it has docked. By one too far to sense, it only parks."""
    distance_m = next(each["distance_m"] for each in pilot.view["chart"] if each["id"] == id)
    _fly(
        pilot, order("travel", to=id), order("approach", target=id), seconds=flight_s(distance_m) + BERTHING_S
    )
    return "station" in pilot.view


def _jets(direction: str, ticks: int) -> Gesture:
    return order("rcs", direction=direction, ticks=ticks)


def _cut(pilot: Pilot, rock: str) -> bool:
    """Creeps in until the beam bites, since the view gives only a rock's farthest point, and bores a fan."""
    old = {each["id"] for each in pilot.view["canisters"]}

    def fresh() -> list[Canister]:
        return [each for each in pilot.view["canisters"] if each["id"] not in old]

    close_mps, creep_mps = CLOSE_TICKS * RCS_MPS_PER_TICK, CREEP_TICKS * RCS_MPS_PER_TICK
    act(
        pilot,
        _jets("forward", CLOSE_TICKS),
        seconds=(pilot.body(rock)["surface_m"] - CREEP_FROM_M) / close_mps,
    )
    act(pilot, _jets("back", CLOSE_TICKS - CREEP_TICKS), order("mine"), seconds=CREEP_S)
    floor_m = DEEPEST_SHARE * pilot.body(rock)["radius_m"] + WORK_M
    while not fresh() and pilot.body(rock)["distance_m"] > floor_m:
        act(pilot, seconds=CREEP_S)
    if fresh() and (ahead_m := min(place_of(each).ahead for each in fresh()) - WORK_M) > 0.0:
        act(pilot, seconds=ahead_m / (creep_mps + SPOIL_MPS))
    stop = [_jets("back", CREEP_TICKS)]
    if not fresh():
        act(pilot, *stop, order("mine", on=False), seconds=1.0)
        return False
    for right_deg, up_deg in BORES:
        act(pilot, *stop, order("turn", right_deg=right_deg, up_deg=up_deg), seconds=BORE_S)
        stop = []
    return True


def _scoop(pilot: Pilot) -> None:
    """Every bore's canisters drift back to the centre of mass, so the door need only wait there."""
    act(pilot, order("mine", on=False), order("turn", up_deg=PITCH_DEG), seconds=TURN_S)
    act(pilot, _jets("forward", SLIDE_TICKS), seconds=SLIDE_M / (SLIDE_TICKS * RCS_MPS_PER_TICK))
    stop = [_jets("back", SLIDE_TICKS)]
    while (room := pilot.me["cargo"]["free_g"] // CANISTER_G) and (
        coming := [
            place
            for place in map(place_of, pilot.view["canisters"])
            if abs(place) < STREAM_M and place.up > DOOR_UP_M
        ]
    ):
        free_g, last_s = pilot.me["cargo"]["free_g"], max(place.up for place in coming) / SPOIL_MPS
        act(pilot, *stop, seconds=last_s if stop else min(last_s, (room + 0.5) * CANISTER_S))
        stop = []
        if pilot.me["cargo"]["free_g"] == free_g:
            break


def mine(pilot: Pilot, rock: str, centre: Vec) -> None:
    """Flies to a rock and takes one load from it. It goes by its place: a far one cannot be a target."""
    pilot.say(f"To {pilot.name(rock)}, for a load of ore.")
    x, y, z = pilot.me["position_m"]
    point = along(centre, unit(sub((x, y, z), centre)), pilot.body(rock)["radius_m"] + PARK_M)
    _fly(pilot, order("goto", point=point), seconds=flight_s(distance((x, y, z), point)) + PARKING_S)
    act(pilot, order("lock", target=rock, slot="travel"), order("face", target=rock), seconds=TURN_S)
    _poll(pilot, lambda: not pilot.view["orders"]["under_way"])
    if pilot.locked() == rock and _cut(pilot, rock):
        _scoop(pilot)
