"""Makes one rigid body of a docked pair, with the pair's mass, inertia and momentum."""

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
    """Remakes the joined body from its hulls as they are now: at the clamp, and when either loses a part."""
    pair, joint = sim.of(carrier, Body), sim.of(carrier, Joint)
    first, second = bodies = [sim.of(berth.ship, Body) for berth in joint.berths]
    pair.mass = first.mass + second.mass
    share = second.mass / pair.mass
    pair.position = along(first.position, sub(second.position, first.position), share)
    pair.velocity = along(first.velocity, sub(second.velocity, first.velocity), share)
    pair.rotation, pair.radius_m = IDENTITY, 0.0
    inertia: Mat = NO_MATRIX
    momentum = ZERO
    for berth, body in zip(joint.berths, bodies, strict=True):
        berth.offset, berth.rotation = sub(body.position, pair.position), normalized(body.rotation)
        x, y, z = berth.offset
        apart = (
            (y * y + z * z, -x * y, -x * z),
            (-x * y, x * x + z * z, -y * z),
            (-x * z, -y * z, x * x + y * y),
        )
        own = turned_tensor(body.rotation, body.inertia)
        a, b, c = (add(inertia[row], along(own[row], apart[row], body.mass)) for row in range(3))
        inertia = (a, b, c)
        drift = scale(sub(body.velocity, pair.velocity), body.mass)
        momentum = add(momentum, add(angular_momentum(body), cross(berth.offset, drift)))
        pair.radius_m = max(pair.radius_m, length(berth.offset) + body.radius_m)
    pair.inertia, pair.inverse_inertia = inertia, invert(inertia)
    pair.spin = apply(pair.inverse_inertia, momentum)
    carry(sim, pair, joint)
    for berth in joint.berths:
        rate_handling(sim, berth.ship)
