"""Flies each engaged course with the ship's real steering, thrusters and RCS."""

from dataclasses import replace

from components.body import Body, Free
from components.flight import Autopilot, BreakOff, Handling, Helm, Manoeuvre, Phase
from components.scenery import Well
from components.ship import Capability, Ship
from components.vec import FORWARD, ZERO, along, clamp, dot, length, rotate, sub, unit
from systems.flight.berthing import berth, is_alongside
from systems.flight.courses import break_off, disengage, engage_orbit, orbit_refusal
from systems.flight.detours import back_off, plan
from systems.flight.goto import approach, is_outrun, target_pull
from systems.flight.lookout import keep_clear
from systems.flight.orbit import circle
from systems.flight.piloting import (
    LIGHTS_WITHIN,
    Craft,
    burn_off,
    come_to_rest,
    jets_serve,
    note_progress,
    nudge,
    point,
)
from systems.seats import seat_of
from systems.sim import Sim, System

MATCH_ON_JETS_MPS = (4.0, 45.0)
MATCH_ON_ENGINES_MPS = (8.0, 20.0)
"""Two errors of velocity: a correction ends below the first, and turns the ship above the second."""
MATCHED_MPS = 0.5
GOTOS = (Manoeuvre.GOTO, Manoeuvre.GOTO_POSITION, Manoeuvre.APPROACH)


def _match_velocity(sim: Sim, craft: Craft) -> None:
    """Keeps the nose on the course's target for as long as the main drive and RCS can hold the velocity."""
    course, body = craft.course, craft.body
    change, lead = sub(course.vector, craft.mover.velocity), sub(course.lead, craft.pull)
    ends_mps, turns_mps = MATCH_ON_JETS_MPS if craft.jets else MATCH_ON_ENGINES_MPS
    course.trimming = length(change) > (MATCH_ON_ENGINES_MPS[0] if course.trimming else turns_mps)
    if course.trimming:
        burn_off(craft, change, lead)
        return
    nose = rotate(body.rotation, FORWARD)
    toward = unit(sub(sim.of(course.target, Body).position, body.position), nose) if course.target else nose
    point(craft.helm, FORWARD, toward)
    drive = craft.handling.groups[0].acceleration
    course.lit = drive > 0.0 and dot(nose, toward) > LIGHTS_WITHIN
    if craft.jets and length(change) > ends_mps:
        nudge(craft, change)
    if course.lit:
        craft.helm.group, craft.helm.throttle = (
            0,
            clamp(dot(along(lead, change, 1.0), nose) / drive, 0.0, 1.0),
        )


def _match_target(sim: Sim, craft: Craft) -> None:
    """Takes up the target's velocity on RCS alone."""
    change = sub(sim.of(craft.course.target, Body).velocity, craft.mover.velocity)
    if length(change) <= MATCHED_MPS:
        disengage(sim, craft.serial, arrived=True)
    elif not craft.rcs_mps:
        break_off(sim, craft.serial, BreakOff.RCS_EMPTY if craft.has_rcs else BreakOff.NO_RCS)
    else:
        craft.helm.aim = craft.helm.command
        nudge(craft, change)


def _goto(sim: Sim, craft: Craft) -> None:
    course, serial = craft.course, craft.serial
    if back_off(sim, craft):
        return
    falling = target_pull(sim, course) if sim.query(Body, Well) and not course.corner else ZERO
    outrun = falling != ZERO and is_outrun(sim, craft, falling)
    if outrun:
        falling = ZERO
    elif falling != ZERO:
        # Only the difference between the two pulls moves the ship off a target that is falling too.
        pull = sub(craft.pull, falling)
        craft = replace(craft, pull=pull, jets=jets_serve(craft.has_rcs, craft.helm, pull))
    drift = approach(sim, craft, falling, outrun)
    if drift is None:
        return
    if course.action is Manoeuvre.APPROACH:
        come_to_rest(craft, drift)
        return
    at_body = course.action is Manoeuvre.GOTO
    orbits = at_body and orbit_refusal(sim, serial, course.target) is None
    if not (orbits or come_to_rest(craft, drift)):
        return
    if at_body and seat_of(sim, serial):
        sim.signal_about("OnGotoComplete", course.target, serial)
    if orbits:
        engage_orbit(sim, serial, course.target)
    else:
        disengage(sim, serial, arrived=True)


def _stop(sim: Sim, craft: Craft) -> None:
    note_progress(craft, length(craft.mover.velocity))
    if come_to_rest(craft, craft.mover.velocity):
        disengage(sim, craft.serial, arrived=True)
        if seat_of(sim, craft.serial):
            sim.signal_about("OnStopComplete", craft.serial)


def _fly(sim: Sim, craft: Craft) -> bool:
    """Flies one tick of the course. True while it holds an orbit."""
    action = craft.course.action
    craft.helm.throttle, craft.helm.rcs = 0.0, ZERO
    if action is Manoeuvre.ORBIT:
        return circle(sim, craft)
    if action is Manoeuvre.MATCH_VELOCITY:
        _match_velocity(sim, craft)
    elif action is Manoeuvre.STOP:
        _stop(sim, craft)
    elif action is Manoeuvre.MATCH_TARGET:
        _match_target(sim, craft)
    elif action is Manoeuvre.APPROACH and (craft.course.berthing_s or is_alongside(sim, craft)):
        craft.course.hazards = []
        berth(sim, craft)
    else:
        _goto(sim, craft)
    return False


class Autopilots(System):
    """Sets the helm for each course, and lets go when the ship can no longer steer or burn."""

    def process(self, sim: Sim) -> None:
        for serial, body, autopilot, helm, handling in sim.query(Body, Autopilot, Helm, Handling):
            course = autopilot.course
            if course is None:
                continue
            pushes = helm.fuel_mps != 0.0 and (handling.thrusters or course.action is Manoeuvre.MATCH_TARGET)
            if not (handling.steerable and pushes):
                disengage(sim, serial)
                continue
            pull = sim.of(body.carrier or serial, Free).pull
            granted = Capability.RCS not in sim.of(serial, Ship).withheld
            jets = jets_serve(granted, helm, pull)
            most_mps2 = max([group.acceleration for group in handling.groups])
            craft = Craft(
                serial, body, sim.mover(body), helm, handling, course, pull, jets, granted, most_mps2
            )
            if course.action in GOTOS and not course.berthing_s:
                plan(sim, craft)
            holding = not keep_clear(sim, craft) and _fly(sim, craft)
            course.phase = Phase.HOLD if holding else Phase.BURN if helm.throttle else Phase.ALIGN
