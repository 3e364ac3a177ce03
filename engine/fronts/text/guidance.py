"""Advice for flying by the jets: to a docking port, up to a rock, and onto a canister.

It works from the readout alone, and only suggests verbs. Each piece of advice corrects the last.
"""

from math import ceil
from typing import NamedTuple

from components.run import TICK_S, ticks_in
from components.vec import (
    FORWARD,
    ZERO,
    Vec,
    across,
    add,
    along,
    clamp,
    dot,
    length,
    perpendicular,
    rotate,
    scale,
    sub,
    unit,
    unrotate,
)
from engine.fronts.text.anchors import named
from engine.fronts.text.bearings import AXES, degrees_apart
from engine.fronts.text.blocks import is_turning
from engine.perception.facts import Contact, Flight, Kind, Load, Ports
from engine.perception.vessel import Vessel
from systems.flight.motors import RCS_MPS2

TICK_MPS = RCS_MPS2 * TICK_S
"""What one tick of the jets gives."""
TOP_MPS, SLOWEST_MPS, CREEP_MPS = 25.0, 1.5, 8.0
ARRIVAL_S = 5.0
"""A slide is as fast as would arrive in this time."""
FLOWN_SHARE = 0.7
"""Of the way, before the next look."""
SHORTEST_S, LONGEST_S = 1.0, 20.0
TURN_TICKS, ABOUT_TURN_TICKS = 240, 360
ABOUT_TURN_DEG = 120.0
SQUARE_DEG = 8.0
FINAL_GAP_M, FUNNEL_M = 4.0, 40.0
CLEARANCE_M = 60.0
BEAM_WORK_M = 120.0
"""The rock may be in the beam's reach once its farthest point is this near the hull."""
ON_ROCK_DEG = 3.0
CUT_TICKS, DRIFT_TICKS = 240, 600
DOOR_HEIGHT_M, DOOR_SLACK_M = 25.0, 5.0
TURN_TO_LOAD_M = 120.0


class Advice(NamedTuple):
    steps: list[str]
    why: str


def _pushes(flight: Flight, change: Vec) -> tuple[list[str], int]:
    """The jets that change the velocity by this much, and how many ticks they take."""
    bursts = [
        (names[size < 0.0], round(abs(size) / TICK_MPS))
        for size, names in zip(unrotate(flight.rotation, change), AXES, strict=True)
    ]
    return [f"rcs {way} {ticks}" for way, ticks in bursts if ticks], sum(ticks for _, ticks in bursts)


def _closing(offset: Vec) -> tuple[Vec, float]:
    """A velocity toward a place, and how long to keep it."""
    range_m = length(offset)
    speed_mps = clamp(range_m / ARRIVAL_S, SLOWEST_MPS, TOP_MPS)
    return scale(unit(offset), speed_mps), clamp(FLOWN_SHARE * range_m / speed_mps, SHORTEST_S, LONGEST_S)


def _fly(flight: Flight, velocity: Vec, seconds: float, why: str) -> Advice:
    steps, ticks = _pushes(flight, sub(velocity, flight.velocity))
    return Advice([*steps, f"wait {10 * ceil(max(ticks_in(seconds), ticks + 1) / 10)}"], why)


def slide(flight: Flight, offset: Vec, frame_velocity: Vec, why: str) -> Advice:
    velocity, seconds = _closing(offset)
    return _fly(flight, add(frame_velocity, velocity), seconds, why)


def _turn(flight: Flight, velocity: Vec, face: str, why: str, ticks: int = TURN_TICKS) -> Advice:
    """A turn takes seconds, so any drift is stopped before it."""
    if length(sub(velocity, flight.velocity)) > SLOWEST_MPS:
        return _fly(flight, velocity, 0.0, "to stop drifting")
    return Advice([f"face {face}", f"wait {ticks}"], why)


def _settle() -> Advice:
    return Advice([f"wait {TURN_TICKS // 2}"], "for the turn to end")


def docking(vessel: Vessel, ports: Ports, host: Contact) -> Advice:
    flight, outward = vessel.flight, ports.their_axis
    if ports.refusal is None:
        return Advice(["dock", "wait 1"], f"to dock with {named(host)}")
    if all(gate.holds for gate in (ports.gap_m, ports.facing_deg, ports.speed_mps, ports.spin_dps)):
        return Advice(["contacts"], f"for another ship: {ports.refusal}")
    if is_turning(vessel):
        return _settle()
    gap, mine = sub(ports.their_face, ports.my_face), sub(flight.position, host.position)
    square = ports.facing_deg.value <= SQUARE_DEG
    off_axis_m = length(across(gap, outward))
    if square and -dot(gap, outward) >= min(off_axis_m / 2.0 - FINAL_GAP_M, FUNNEL_M):
        # Into a funnel: the farther off their port's axis, the farther out.
        mark = along(gap, outward, FINAL_GAP_M + min(off_axis_m, FUNNEL_M))
        braking = length(sub(flight.velocity, host.velocity)) > length(_closing(mark)[0]) + SLOWEST_MPS
        return slide(flight, mark, host.velocity, f"to {'brake for' if braking else 'close on'} their port")
    room_m = flight.radius_m + host.radius_m + CLEARANCE_M
    if not square and dot(unit(mine), outward) > 0.7 and host.range_m > room_m - CLEARANCE_M / 2.0:
        ticks = ABOUT_TURN_TICKS if ports.facing_deg.value > ABOUT_TURN_DEG else TURN_TICKS
        return _turn(flight, host.velocity, "port", "to square up with their docking port", ticks)
    # Round to the front of their port, a step at a time, with room to turn.
    aside = unit(across(mine, outward), perpendicular(outward))
    way = outward if dot(unit(mine), outward) > 0.3 else unit(along(aside, outward, 0.6))
    way = aside if dot(unit(mine), outward) < -0.4 else way
    return slide(
        flight, sub(scale(way, room_m + CLEARANCE_M), mine), host.velocity, "to get in front of their port"
    )


def mining(vessel: Vessel, rock: Contact) -> Advice:
    flight, beam = vessel.flight, vessel.freight.beams[0]
    offset = sub(rock.position, flight.position)
    if beam.range_m is not None and beam.refusal:
        return Advice(["bodies"], f"for another rock: {beam.refusal}")
    if beam.refusal is None:
        steps, _ = _pushes(flight, sub(rock.velocity, flight.velocity))
        return Advice([*steps, "mine on", f"wait {CUT_TICKS}"], f"to cut ore from {named(rock)}")
    if is_turning(vessel):
        return _settle()
    if degrees_apart(rotate(flight.rotation, FORWARD), offset) > ON_ROCK_DEG:
        return _turn(flight, rock.velocity, str(rock.number), "to point the beam at the rock")
    spare_m = rock.range_m - rock.radius_m - flight.radius_m - BEAM_WORK_M
    if spare_m > CREEP_MPS * ARRIVAL_S:
        return slide(flight, scale(unit(offset), spare_m), rock.velocity, "to close on the rock")
    creep = along(rock.velocity, unit(offset), CREEP_MPS)
    return _fly(flight, creep, 3.0, "to creep into the beam's reach")


def scooping(vessel: Vessel, load: Load) -> Advice:
    flight, axis = vessel.flight, load.door_axis
    offset = sub(load.position, load.door or flight.position)
    height_m, aside = dot(offset, axis), across(offset, axis)
    rocks = [each for each in vessel.contacts[:8] if each.kind is Kind.ASTEROID]
    rock = next((each for each in rocks if each.range_m < each.radius_m + 2.0 * flight.radius_m), None)
    if is_turning(vessel):
        return _settle()
    if load.door_m > TURN_TO_LOAD_M and height_m < length(aside):
        return _turn(flight, rock.velocity if rock else load.velocity, "intake", "to show it the intake")
    if length(aside) <= DOOR_SLACK_M and height_m > 0.0:
        mark = offset
    elif height_m < DOOR_HEIGHT_M / 2.0:
        mark = scale(axis, height_m - DOOR_HEIGHT_M)
    else:
        mark = along(aside, axis, max(height_m - DOOR_HEIGHT_M - length(aside), 0.0))
    closing, seconds = _closing(mark)
    velocity = add(load.velocity, closing)
    if rock:
        # Ore drifts clear of its rock by itself, so it is waited for, not chased.
        inward = unit(sub(rock.position, flight.position))
        excess_mps = dot(sub(velocity, rock.velocity), inward)
        if excess_mps > 0.0:
            lateral = across(aside, inward) if length(aside) > DOOR_SLACK_M / 2.0 else ZERO
            seconds = clamp(height_m / 8.0, SHORTEST_S, DRIFT_TICKS * TICK_S)
            velocity = along(rock.velocity, lateral, 1.0 / max(seconds, ARRIVAL_S))
            velocity = add(velocity, across(sub(load.velocity, rock.velocity), inward))
    return _fly(flight, velocity, seconds, f"to take canister #{load.number} in at the intake")
