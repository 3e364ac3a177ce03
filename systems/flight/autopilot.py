"""Flies each engaged course with the ship's real steering, thrusters and RCS."""

from components.body import Body, Free
from components.flight import Autopilot, Handling, Helm, Manoeuvre, Phase
from components.ship import Capability, Ship
from components.vec import FORWARD, ZERO, along, clamp, dot, length, rotate, sub, unit
from systems.flight.courses import disengage, engage_orbit
from systems.flight.goto import approach
from systems.flight.orbit import circle
from systems.flight.piloting import (
    LIGHTS_WITHIN,
    RCS_MOST_PULL_MPS2,
    Craft,
    burn_off,
    come_to_rest,
    nudge,
    point,
)
from systems.sim import Sim, System

MATCH_ON_JETS_MPS = (4.0, 45.0)
MATCH_ON_ENGINES_MPS = (8.0, 20.0)
"""A correction ends below the first error. The nose leaves its target for one above the second."""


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


def _goto(sim: Sim, craft: Craft) -> None:
    course, serial = craft.course, craft.serial
    drift = approach(sim, craft)
    if drift is None:
        return
    if course.action is Manoeuvre.GOTO and engage_orbit(sim, serial, course.target) is None:
        return
    if come_to_rest(craft, drift):
        disengage(sim, serial, arrived=True)
        if course.action is Manoeuvre.GOTO and serial == sim.player:
            sim.signal_about("OnGotoComplete", course.target, serial)


class Autopilots(System):
    """Sets the helm for each course, and lets go when the ship can no longer steer or burn."""

    def process(self, sim: Sim) -> None:
        for serial, body, autopilot, helm, handling in sim.query(Body, Autopilot, Helm, Handling):
            course = autopilot.course
            if course is None:
                continue
            if not (handling.steerable and handling.thrusters):
                disengage(sim, serial)
                continue
            pull = sim.of(body.carrier or serial, Free).pull
            granted = Capability.RCS not in sim.of(serial, Ship).withheld
            jets = granted and not helm.rcs_spent and length(pull) < RCS_MOST_PULL_MPS2
            craft = Craft(serial, body, sim.mover(body), helm, handling, course, pull, jets)
            helm.throttle, helm.rcs = 0.0, ZERO
            holding = False
            if course.action is Manoeuvre.ORBIT:
                holding = circle(sim, craft)
            elif course.action is Manoeuvre.MATCH_VELOCITY:
                _match_velocity(sim, craft)
            elif course.action is not Manoeuvre.STOP:
                _goto(sim, craft)
            elif come_to_rest(craft, craft.mover.velocity):
                disengage(sim, serial, arrived=True)
                if serial == sim.player:
                    sim.signal_about("OnStopComplete", serial)
            course.phase = Phase.HOLD if holding else Phase.BURN if helm.throttle else Phase.ALIGN
