"""Seeded autopilot flights near a planet, and the manual escape that judges those which are broken off."""

import random
from dataclasses import dataclass
from math import cos, sin, sqrt

from components.flight import Autopilot, Course, Helm, Manoeuvre, Phase
from components.vec import (
    FORWARD,
    ZERO,
    along,
    arc,
    dot,
    perpendicular,
    rotate,
    scale,
    square_to,
    unit,
)
from systems.flight.courses import engage, engage_orbit, engage_stop
from systems.seats import Seat
from tests.support import DRIVE, beacon, planet, player, rock, scene, ship

WELLS = [(150, 2000), (300, 9000), (500, 9000), (600, 40000), (600, 20000), (1000, 100000), (1500, 90000)]
"""Radius and mass."""
ERRANDS = ["planet", "orbit", "beyond", "satellite", "stop"]
MOST_TICKS = 36000


@dataclass
class Descent:
    design: str
    errand: str
    rcs: bool
    radius_m: int
    mass: int
    range_m: float
    velocity: tuple
    nose: tuple
    mark: tuple
    """Where the beacon or the satellite starts."""
    rocks: tuple = ()
    """The radius and place of each."""


def _direction(rng):
    return unit((rng.gauss(0, 1), rng.gauss(0, 1), rng.gauss(0, 1)))


def draw(seed, design, errand):
    rng = random.Random(f"{seed} {design} {errand}")
    radius_m, mass = rng.choice(WELLS)
    low_m, reach_m = 1.06 * radius_m + 250, sqrt(400 * mass)
    range_m = rng.uniform(low_m, reach_m * (0.98 if errand in ("orbit", "stop") else rng.choice([1, 2.5])))
    off = rng.choice([0.0, rng.uniform(0, 0.5), rng.uniform(0, 3.1)])
    velocity = scale((sin(off), 0.0, -cos(off)), rng.choice([0, 0, 60, 150, 320, 450]))
    if errand == "satellite":
        mark = scale(_direction(rng), rng.uniform(1.6 * radius_m + 100, 0.8 * reach_m))
    else:
        mark = scale(unit(along(FORWARD, _direction(rng), 0.9)), rng.uniform(low_m + 200, 2 * reach_m))
    nose = rng.choice([FORWARD, _direction(rng)])
    return Descent(design, errand, rng.random() < 0.7, radius_m, mass, range_m, velocity, nose, mark)


def draw_field(seed, design):
    """A flight to a beacon through a field of rocks, two of them on the line, far from any planet."""
    rng = random.Random(f"{seed} {design} field")
    start, mark = (0.0, 0.0, 50000.0), (0.0, 0.0, 50000.0 - rng.uniform(4000, 6000))
    rocks = tuple(
        (
            rng.randint(15, 60),
            along((0.0, 0.0, start[2] - rng.uniform(1500, 4500)), _direction(rng), rng.uniform(0, spread_m)),
        )
        for spread_m in [100] * 2 + [1100] * 10
    )
    velocity, nose = scale(_direction(rng), rng.choice([0, 60, 120])), _direction(rng)
    return Descent(design, "beyond", rng.random() < 0.7, *WELLS[0], start[2], velocity, nose, mark, rocks)


def begin(case):
    """The scene, with the manoeuvre engaged."""
    extra = f"capabilities: (rcs_enabled: {str(case.rcs).lower()}), initial_velocity: {case.velocity}"
    cast = [
        player(case.design, (0, 0, case.range_m), arc(FORWARD, case.nose), extra),
        planet("planet", case.radius_m, ZERO, case.mass),
        *(rock(f"rock_{n}", *each) for n, each in enumerate(case.rocks)),
    ]
    if case.errand == "satellite":
        circular = scale(
            perpendicular(unit(case.mark)), sqrt(1000 * case.mass / sqrt(dot(case.mark, case.mark)))
        )
        cast.append(ship("satellite", "block_cutter", case.mark, extra=f"initial_velocity: {circular}"))
    elif case.errand == "beyond":
        cast.append(beacon("beyond", case.mark))
    play = scene(*cast).run()
    sim = play.sim
    if case.errand == "orbit":
        engage_orbit(sim, Seat(sim, 0).ship, sim.find("planet"))
    elif case.errand == "stop":
        engage_stop(sim, Seat(sim, 0).ship)
    else:
        engage(sim, Seat(sim, 0).ship, Course(Manoeuvre.GOTO, sim.find(case.errand), radius_m=500.0))
    return play


def damage(play):
    return play.snapshot()["tally"]["damage_taken"]


def fly(play):
    """Flies the course, and says how it ends: `arrived`, `refused`, `broken off`, `harmed`, `endless`."""
    autopilot, game, before = play.of("player", Autopilot), play.game, damage(play)
    for tick in range(MOST_TICKS):
        game.step()
        course = autopilot.course
        over = course is None or course.phase is Phase.HOLD
        if (over or tick % 120 == 0) and damage(play) > before:
            return "harmed"
        if over:
            return "arrived" if course or autopilot.arrived else "broken off" if tick else "refused"
    return "endless"


def escapes(play, ticks=2400):
    """Whether the main drive, aimed along the horizon and a little above it, keeps the ship unharmed."""
    body, helm = play.of("player"), play.of("player", Helm)
    for _ in range(ticks // 10):
        up = unit(body.position)
        wanted = unit(along(square_to(body.velocity, up), up, 0.5))
        helm.aim = arc(FORWARD, wanted)
        bears = dot(rotate(body.rotation, FORWARD), wanted) > 0.9
        (play.press if bears else play.release)(DRIVE).run(10)
    return damage(play) == 0
