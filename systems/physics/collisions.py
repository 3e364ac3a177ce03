"""What a contact does: an impulse with no bounce, friction, and impact damage."""

from components.body import Body, Joint
from components.events import Struck
from components.run import TICK_S
from components.scenery import Globe, Rock
from components.ship import Hull
from components.vec import (
    TINY,
    ZERO,
    Vec,
    across,
    add,
    along,
    cross,
    distance,
    dot,
    length,
    limit,
    scale,
    sub,
    unit,
    unrotate,
)
from components.weapons import Damage
from systems.hulls.measure import to_design
from systems.physics.bodies import carry, push, spin_from
from systems.physics.carving import strike_rock
from systems.physics.contacts import Contact, ground_contacts, hull_contacts
from systems.physics.damage import crush
from systems.physics.neighbours import Entry, meeting_pairs
from systems.physics.resting import is_settled, note_contact
from systems.sim import Sim, System
from systems.workload import work_through

FRICTION = 0.5
RUB_SHARE = 0.5
"""The share of a point's sliding that friction removes in one pass."""
HARMLESS_MPS = 5.0
BRUISE_PER_MOMENTUM = 0.01
CRASH_PER_MASS_MPS2 = 0.000125
SHRUGGED_SHARE = 0.01
"""A crash's damage is reduced by this share of the full health of the toughest part that is hit."""
MOST_POINTS = 4
SOLVER_PASSES = 12
SETTLED_MPS = 1e-3
SLOP_M = 0.02
"""An overlap this shallow is left, so that a resting contact stays one."""
MOST_PARTING_M = 0.5
"""How far an overlap is undone in one tick."""
MOST_SLIDE_M = 2.0
"""After a hit, bodies that would move farther than this against each other wait out the tick."""
MOST_PARTS_TESTED = 50_000
"""In a tick, over all the pairs of bodies that are near enough to touch."""
PAIR_PARTS, ROCK_PARTS, CONTACT_PARTS = 20, 100, 200
"""What a pair, a rock's probes and a contact cost, counted as so many parts of a hull."""


def _spread(points: list[Vec]) -> list[Vec]:
    """A few of the points, as far from one another as may be."""
    if len(points) <= MOST_POINTS:
        return points
    chosen = [max(points, key=lambda point: distance(point, points[0]))]
    while len(chosen) < MOST_POINTS:
        chosen.append(max(points, key=lambda point: min(distance(point, other) for other in chosen)))
    return chosen


def _give(body: Body, arm: Vec, direction: Vec) -> float:
    """The speed that a unit impulse along `direction` gives the point that it acts on."""
    if not body.mass:
        return 0.0
    torque = cross(arm, direction)
    return 1.0 / body.mass + dot(torque, spin_from(body, torque))


def _slip(a: Body, b: Body, a_arm: Vec, b_arm: Vec) -> Vec:
    return sub(add(a.velocity, cross(a.spin, a_arm)), add(b.velocity, cross(b.spin, b_arm)))


def _stop(a: Body, b: Body, arms: list[tuple[Vec, Vec]], normal: Vec) -> None:
    """Applies sequential impulses: each point in turn stops closing, and sliding as far as friction can."""
    gives = [_give(a, a_arm, normal) + _give(b, b_arm, normal) for a_arm, b_arm in arms]
    pressed, rubbed = [0.0] * len(arms), [ZERO] * len(arms)
    for _ in range(SOLVER_PASSES):
        change_mps = 0.0
        for n, (a_arm, b_arm) in enumerate(arms):
            slip = _slip(a, b, a_arm, b_arm)
            press = max(pressed[n] - dot(slip, normal) / gives[n], 0.0)
            rub, slide = rubbed[n], across(slip, normal)
            if length(slide) > TINY:
                way = unit(slide)
                rub = along(rub, slide, -RUB_SHARE / (_give(a, a_arm, way) + _give(b, b_arm, way)))
            rub = limit(rub, FRICTION * press)
            impulse = along(sub(rub, rubbed[n]), normal, press - pressed[n])
            pressed[n], rubbed[n] = press, rub
            push(a, impulse, a_arm)
            push(b, scale(impulse, -1.0), b_arm)
            change_mps = max(change_mps, length(impulse) * gives[n])
        if change_mps < SETTLED_MPS:
            return


def _part(a: Body, b: Body, shift: Vec) -> None:
    """Moves `a` by `shift` against `b`, without moving their common centre of mass."""
    a_share = b.mass / (a.mass + b.mass) if a.mass and b.mass else 1.0 if a.mass else 0.0
    a.position, b.position = along(a.position, shift, a_share), along(b.position, shift, a_share - 1.0)


def _hurt(sim: Sim, serial: int, parts: list[int], point: Vec, mass: float, excess_mps: float) -> None:
    body, hull, rock = sim.of(serial, Body), sim.get(serial, Hull), sim.get(serial, Rock)
    bruise = BRUISE_PER_MOMENTUM * mass * excess_mps
    crash = CRASH_PER_MASS_MPS2 * mass * excess_mps * excess_mps
    if hull is not None:
        blueprint = sim.blueprint(hull.design)
        crash = max(crash - SHRUGGED_SHARE * max(blueprint.parts[part].full_hp for part in parts), 0.0)
        crush(sim, serial, hull, parts, to_design(body, hull, point), bruise + crash)
    elif rock is not None:
        strike_rock(
            sim, serial, unrotate(body.rotation, sub(point, body.position)), bruise + crash, joins=True
        )
    sim.events.append(Struck(serial, point, body.velocity, Damage.KINETIC, bruise + crash, hull is None))


def _resolve(sim: Sim, first: Entry, second: Entry, contact: Contact) -> None:
    a, b = sim.mover(first[1]), sim.mover(second[1])
    a_before, b_before = a.velocity, b.velocity
    travel = scale(sub(a_before, b_before), contact.share * TICK_S)
    points = _spread(contact.points)
    arms = [(sub(sub(point, travel), a.position), sub(point, b.position)) for point in points]
    closing_mps, hardest = max((-dot(_slip(a, b, *pair), contact.normal), n) for n, pair in enumerate(arms))
    if closing_mps > HARMLESS_MPS:
        mass = a.mass * b.mass / (a.mass + b.mass) if a.mass and b.mass else a.mass + b.mass
        _hurt(sim, first[0], contact.parts[0], sub(points[hardest], travel), mass, closing_mps - HARMLESS_MPS)
        _hurt(sim, second[0], contact.parts[1], points[hardest], mass, closing_mps - HARMLESS_MPS)
    if closing_mps > 0.0:
        _stop(a, b, arms, contact.normal)
        # The integrator will move them for the whole tick at their new velocities, which hold only from now.
        a.position = along(a.position, sub(a_before, a.velocity), contact.share * TICK_S)
        b.position = along(b.position, sub(b_before, b.velocity), contact.share * TICK_S)
    rest = scale(sub(a.velocity, b.velocity), (1.0 - contact.share) * TICK_S)
    if length(rest) > MOST_SLIDE_M and (closing_mps > HARMLESS_MPS or dot(rest, contact.normal) < -SLOP_M):
        _part(a, b, scale(rest, -1.0))
    if contact.depth_m > SLOP_M:
        _part(a, b, scale(contact.normal, min(contact.depth_m - SLOP_M, MOST_PARTING_M)))
    for _, body, _ in (first, second):
        if body.carrier:
            carry(sim, sim.mover(body), sim.of(body.carrier, Joint))


def _pass_through(sim: Sim, first: Entry, second: Entry) -> bool:
    (a, a_body, a_solid), (b, b_body, b_solid) = first, second
    if a_body.carrier and a_body.carrier == b_body.carrier:
        return True
    kin = (a_solid.family or a) == (b_solid.family or b)
    return kin and sim.now < max(a_solid.clear_tick, b_solid.clear_tick)


def _groundedness(sim: Sim, entry: Entry) -> tuple[int, float]:
    """A sort key by which the second of two solids is the ground, which the first's probes are tested on."""
    serial, body, _ = entry
    return (0, 0.0) if sim.get(serial, Hull) else (2 if sim.get(serial, Globe) else 1, body.radius_m)


def _collide(sim: Sim, pair: tuple[Entry, Entry]) -> int:
    """Resolves the contacts of two solids, and returns how many parts that counts for."""
    first, second = pair
    if _pass_through(sim, first, second) or (is_settled(sim, first[0]) and is_settled(sim, second[0])):
        return 0
    if _groundedness(sim, first) > _groundedness(sim, second):
        first, second = second, first
    (serial, a, _), (other, b, _) = first, second
    step = scale(sub(a.velocity, b.velocity), TICK_S)
    a_hull = sim.get(serial, Hull)
    if b_hull := sim.get(other, Hull):
        contacts = hull_contacts(sim, a, sim.of(serial, Hull), b, b_hull, step)
    else:
        contacts = ground_contacts(sim, serial, a, other, b, step)
    for contact in contacts:
        _resolve(sim, first, second, contact)
    if contacts:
        note_contact(sim, serial, other)
        note_contact(sim, other, serial)
    return (len(a_hull.hp) if a_hull else ROCK_PARTS) + CONTACT_PARTS * len(contacts) + PAIR_PARTS


class Collisions(System):
    """Resolves contacts along the movement that is about to be made, so that no speed passes through."""

    def process(self, sim: Sim) -> None:
        if pairs := meeting_pairs(sim):
            work_through(sim, pairs, _collide, MOST_PARTS_TESTED, "bodies that touch")
