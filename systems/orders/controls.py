"""Turns a pilot's intent into the helm's settings, and gives the orders of the keys that were tapped."""

from components.body import Body
from components.events import KeyRefused
from components.flight import Autopilot, Handling, Helm, Intent, Manoeuvre
from components.orders import Job
from components.run import TICK_S
from components.ship import Capability, Ship
from components.trig import DEGREE, turn
from components.vec import ZERO, Quat, Vec, clamp, compose, length, limit, normalized, scale
from systems.flight.courses import disengage
from systems.orders.order import Recipient
from systems.orders.registry import CHORDS, KEYS
from systems.sim import Sim, System

RADIANS_PER_PIXEL = 1.0 / 1500.0
FASTEST_ROLL_RAD_S = 90.0 * DEGREE
RCS_PER_PIXEL = 0.03
RCS_PER_NOTCH = 0.75
RCS_FADE = 0.4
RCS_FLOOR = 0.01
NO_PIXELS = (0.0, 0.0)


def _swing(attitude: Quat, pixels: tuple[float, float], left_rad: float) -> Quat:
    by = (-pixels[1] * RADIANS_PER_PIXEL, -pixels[0] * RADIANS_PER_PIXEL, left_rad)
    return normalized(compose(attitude, turn(by)))


def _tap(to: Recipient, wire: str) -> None:
    """Nothing follows a key's order up. The refusal of one that the HUD hints at is an event."""
    kind, key = CHORDS.get(wire) or KEYS[wire]
    if key.modifier and not getattr(to.of(Intent), KEYS[key.modifier][1].holds or ""):
        kind, key = KEYS[wire]
    order = kind.for_key(to, key)
    if (refusal := order.refusal(to)) is None:
        order.begin(to)
    elif key.hint:
        to.sim.events.append(KeyRefused(to.ship, kind.hint(to, key), refusal.words))


def _nudged(rcs: Vec, intent: Intent) -> Vec:
    """The jets' next command. With no input it fades."""
    if intent.rcs_px == NO_PIXELS and not intent.rcs_notches:
        return scale(rcs, RCS_FADE) if length(rcs) * RCS_FADE >= RCS_FLOOR else ZERO
    x, y, z = (
        intent.rcs_px[0] * RCS_PER_PIXEL,
        intent.rcs_notches * RCS_PER_NOTCH,
        intent.rcs_px[1] * RCS_PER_PIXEL,
    )
    return limit((clamp(x, -1.0, 1.0), clamp(y, -1.0, 1.0), clamp(z, -1.0, 1.0)), 1.0)


class FlightControls(System):
    """A drive, a thruster or RCS takes the helm from the autopilot. In a stance, the aim only looks."""

    def process(self, sim: Sim) -> None:
        for serial, intent, helm, handling, autopilot in sim.query(Intent, Helm, Handling, Autopilot):
            for wire in intent.taps:
                _tap(Recipient(sim, serial, Job()), wire)
            jets = intent.rcs and Capability.RCS not in sim.of(serial, Ship).withheld
            if autopilot.course and (
                intent.drive
                or (jets and autopilot.course.action is not Manoeuvre.MATCH_TARGET)
                or any(thruster.part in intent.held for thruster in handling.thrusters)
            ):
                disengage(sim, serial)
            pixels = NO_PIXELS if jets else intent.aim_px
            roll_rad = 0.0
            if way := intent.roll_left - intent.roll_right:
                # No faster than the hull can follow, or the aim would lap it.
                roll_rad = way * min(handling.turn_rate, FASTEST_ROLL_RAD_S) * TICK_S
            swings = roll_rad or pixels != NO_PIXELS
            if intent.stance or intent.free_look:
                look = helm.look or helm.aim
                helm.look = _swing(look, pixels, roll_rad) if swings else look
            else:
                helm.look = None
                if not handling.at_helm or not handling.steerable:
                    helm.aim = helm.command = sim.of(serial, Body).rotation
                elif swings and autopilot.course is None:
                    helm.aim = _swing(helm.aim, pixels, roll_rad)
            if autopilot.course is None:
                helm.group, helm.throttle = 0, 1.0 if intent.drive else 0.0
                helm.rcs = _nudged(helm.rcs, intent) if jets else ZERO


class SpendIntent(System):
    """Ends the tick for the controls that last only one."""

    def process(self, sim: Sim) -> None:
        for _, intent in sim.query(Intent):
            if intent.taps or intent.pressed:
                intent.taps, intent.pressed = [], []
            intent.aim_px = intent.rcs_px = NO_PIXELS
            intent.rcs_notches = 0.0
