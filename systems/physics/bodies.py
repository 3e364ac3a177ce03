"""Pushing and moving rigid bodies."""

from components.body import Body, Joint
from components.run import TICK_S
from components.trig import turned
from components.vec import ZERO, Vec, add, along, apply, compose, cross, rotate, unrotate
from systems.physics.fallers import Fallers
from systems.sim import Sim, System


def velocity_at(body: Body, point: Vec) -> Vec:
    (vx, vy, vz), (i, j, k), (x, y, z), (px, py, pz) = body.velocity, body.spin, point, body.position
    x, y, z = x - px, y - py, z - pz
    return (vx + (j * z - k * y), vy + (k * x - i * z), vz + (i * y - j * x))


def spin_from(body: Body, angular_impulse: Vec) -> Vec:
    return rotate(body.rotation, apply(body.inverse_inertia, unrotate(body.rotation, angular_impulse)))


def angular_momentum(body: Body) -> Vec:
    """A body's angular momentum about its own centre of mass."""
    return rotate(body.rotation, apply(body.inertia, unrotate(body.rotation, body.spin)))


def push(body: Body, impulse: Vec, arm: Vec) -> None:
    """Applies an impulse at `arm` from the centre of mass. An immovable body takes it without moving."""
    if body.mass:
        body.velocity = along(body.velocity, impulse, 1.0 / body.mass)
        body.spin = add(body.spin, spin_from(body, cross(arm, impulse)))


def carry(sim: Sim, carrier: Body, joint: Joint) -> None:
    """Gives the hulls of a docked pair their share of its pose and motion."""
    for berth in joint.berths:
        body = sim.of(berth.ship, Body)
        body.position = add(carrier.position, rotate(carrier.rotation, berth.offset))
        body.rotation = compose(carrier.rotation, berth.rotation)
        body.velocity, body.spin = velocity_at(carrier, body.position), carrier.spin


def halt(sim: Sim, serial: int) -> None:
    body = sim.of(serial, Body)
    mover = sim.mover(body)
    mover.velocity = mover.spin = ZERO
    if body.carrier:
        carry(sim, mover, sim.of(body.carrier, Joint))


class Motion(System):
    """The integrator: moves each body by its velocity after the forces, which keeps an orbit's energy.

    A body that nothing turns keeps its spin vector: it does not precess.
    """

    def process(self, sim: Sim) -> None:
        fallers = sim.cached(Fallers).list_awake(sim)
        sim.coasters.move()
        for faller in fallers:
            body = faller.body
            if body.velocity is not ZERO:
                i, j, k = body.velocity
                if i or j or k:
                    x, y, z = body.position
                    body.position = (x + i * TICK_S, y + j * TICK_S, z + k * TICK_S)
            if body.spin is not ZERO and body.spin != ZERO:
                x, y, z = body.spin
                body.rotation = turned(body.rotation, (x * TICK_S, y * TICK_S, z * TICK_S))


class Carrying(System):
    """Gives each docked hull its share of what has befallen the joined body."""

    needs = Joint

    def process(self, sim: Sim) -> None:
        for _, body, joint in sim.query(Body, Joint):
            carry(sim, body, joint)
