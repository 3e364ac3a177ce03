"""Makes one rigid body of docked hulls, with their mass, inertia and momentum."""

from components.body import Body, Joint
from components.vec import (
    IDENTITY,
    NO_MATRIX,
    ZERO,
    Mat,
    add,
    along,
    apply,
    cross,
    invert,
    length,
    normalized,
    scale,
    sub,
    turned_tensor,
)
from systems.physics.bodies import angular_momentum, carry
from systems.ship.handling import rate_handling
from systems.sim import Sim


def weld(sim: Sim, carrier: int) -> None:
    """Remakes the joined body from its hulls as they are now: at the clamp, and when one loses a part."""
    pair, joint = sim.of(carrier, Body), sim.of(carrier, Joint)
    first, *others = bodies = [sim.of(ship, Body) for ship in joint.ships]
    pair.mass, pair.position, pair.velocity = first.mass, first.position, first.velocity
    for body in others:
        pair.mass += body.mass
        share = body.mass / pair.mass
        pair.position = along(pair.position, sub(body.position, pair.position), share)
        pair.velocity = along(pair.velocity, sub(body.velocity, pair.velocity), share)
    for berth in joint.berths:
        body = sim.of(berth.ship, Body)
        berth.offset, berth.rotation = sub(body.position, pair.position), normalized(body.rotation)
    pair.rotation, pair.radius_m = IDENTITY, 0.0
    inertia: Mat = NO_MATRIX
    momentum = ZERO
    for body in bodies:
        x, y, z = offset = sub(body.position, pair.position)
        apart = (
            (y * y + z * z, -x * y, -x * z),
            (-x * y, x * x + z * z, -y * z),
            (-x * z, -y * z, x * x + y * y),
        )
        own = turned_tensor(body.rotation, body.inertia)
        a, b, c = (add(inertia[row], along(own[row], apart[row], body.mass)) for row in range(3))
        inertia = (a, b, c)
        drift = scale(sub(body.velocity, pair.velocity), body.mass)
        momentum = add(momentum, add(angular_momentum(body), cross(offset, drift)))
        pair.radius_m = max(pair.radius_m, length(offset) + body.radius_m)
    pair.inertia, pair.inverse_inertia = inertia, invert(inertia)
    pair.spin = apply(pair.inverse_inertia, momentum)
    carry(sim, pair, joint)
    for ship in joint.ships:
        rate_handling(sim, ship)
