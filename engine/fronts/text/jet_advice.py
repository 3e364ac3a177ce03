"""Words the steps of `engine.protocol.guidance` as verbs. Each piece of advice corrects the last."""

from math import ceil
from typing import NamedTuple

from components.dock_path import DockingApproach, Leg
from components.run import TICK_S, ticks_in
from components.vec import FORWARD, ZERO, Vec, across, add, along, dot, length, rotate, sub, unit, unrotate
from engine.fronts.text.anchors import named
from engine.fronts.text.bearings import AXES, degrees_apart
from engine.fronts.text.blocks import is_turning
from engine.perception.facts import Contact, Flight, Kind, Load, Ports
from engine.perception.vessel import Vessel
from engine.protocol.guidance import ARRIVAL_S, CREEP_MPS, SLOWEST_MPS, beam_mark, scoop, slide_to
from systems.flight.motors import RCS_MPS2

TICK_MPS = RCS_MPS2 * TICK_S
"""What one tick of the jets gives."""
TURN_TICKS, ABOUT_TURN_TICKS, CUT_TICKS = 240, 360, 240
ABOUT_TURN_DEG, ON_ROCK_DEG = 120.0, 3.0
TURN_TO_LOAD_M = 120.0


class Advice(NamedTuple):
    steps: list[str]
    why: str
    keeps_drive: bool = False
    keeps_radar: bool = False
    """Any other advice first puts out a lit drive, and switches off a radar that has done its work."""


def _pushes(flight: Flight, change: Vec) -> tuple[list[str], int]:
    """The jets that change the velocity by this much, and how many ticks they take."""
    bursts = [
        (names[size < 0.0], round(abs(size) / TICK_MPS))
        for size, names in zip(unrotate(flight.rotation, change), AXES, strict=True)
    ]
    return [f"rcs {way} {ticks}" for way, ticks in bursts if ticks], sum(ticks for _, ticks in bursts)


def _fly(flight: Flight, velocity: Vec, seconds: float, why: str) -> Advice:
    steps, ticks = _pushes(flight, sub(velocity, flight.velocity))
    return Advice([*steps, f"wait {10 * ceil(max(ticks_in(seconds), ticks + 1) / 10)}"], why)


def slide(flight: Flight, offset: Vec, frame_velocity: Vec, why: str) -> Advice:
    velocity, seconds = slide_to(offset)
    return _fly(flight, add(frame_velocity, velocity), seconds, why)


def _turn(flight: Flight, velocity: Vec, face: str, why: str, ticks: int = TURN_TICKS) -> Advice:
    """A turn takes seconds, so any drift is stopped before it."""
    if length(sub(velocity, flight.velocity)) > SLOWEST_MPS:
        return _fly(flight, velocity, 0.0, "to stop drifting")
    return Advice([f"face {face}", f"wait {ticks}"], why)


def _settle() -> Advice:
    return Advice([f"wait {TURN_TICKS // 2}"], "for the turn to end")


def docking(vessel: Vessel, ports: Ports, host: Contact) -> Advice:
    flight = vessel.flight
    if ports.refusal is None:
        return Advice(["dock", "wait 1"], f"to dock with {named(host)}")
    if all(gate.holds for gate in (ports.gap_m, ports.facing_deg, ports.speed_mps, ports.spin_dps)):
        return Advice(["contacts"], f"for another ship: {ports.refusal}")
    if is_turning(vessel):
        return _settle()
    gap, inward = sub(ports.their_face, ports.my_face), sub(ZERO, ports.their_axis)
    offset, hulls_m = sub(host.position, flight.position), flight.radius_m + host.radius_m
    approach = DockingApproach(gap, inward, ports.facing_deg.value, offset, hulls_m)
    if (leg := approach.leg) is Leg.SQUARE_UP:
        ticks = ABOUT_TURN_TICKS if approach.facing_deg > ABOUT_TURN_DEG else TURN_TICKS
        return _turn(flight, host.velocity, "port", "to square up with their docking port", ticks)
    mark = approach.mark(leg)
    braking = length(sub(flight.velocity, host.velocity)) > length(slide_to(mark).velocity) + SLOWEST_MPS
    purpose = "get in front of" if leg is not Leg.CLOSE else "brake for" if braking else "close on"
    return slide(flight, mark, host.velocity, f"to {purpose} their port")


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
    mark = beam_mark(offset, rock.radius_m + flight.radius_m)
    if dot(mark, unit(offset)) > CREEP_MPS * ARRIVAL_S:
        return slide(flight, mark, rock.velocity, "to close on the rock")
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
    beside = (sub(rock.position, flight.position), rock.velocity) if rock else None
    velocity, seconds = scoop(offset, axis, load.velocity, beside)
    return _fly(flight, velocity, seconds, f"to take canister #{load.number} in at the intake")
