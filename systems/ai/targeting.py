"""Whether an AI pilot fights, and whom."""

from collections.abc import Callable

from components.ai import Mind, Mode
from components.body import Body
from components.run import ticks_in
from components.sensors import Radar
from components.ship import Hull, Ship
from components.vec import distance
from components.world import NOBODY
from systems.combat.sight import visible
from systems.ship.sides import at_odds, end_feuds
from systems.sim import Sim

STUNG_TICKS = ticks_in(3.0)
TARGET_WEIGHT = 0.8
ATTACKER_WEIGHT = 0.5
LEASH_RETURN = 0.8

Knows = Callable[[int], bool]
"""Whether a pilot may reckon with a thing. A scenario's AI knows of all that exists."""


def stung(sim: Sim, ship: Ship) -> bool:
    return sim.now - ship.hit_tick <= STUNG_TICKS


def nearest_hostile(sim: Sim, serial: int, body: Body, ship: Ship, mind: Mind) -> int:
    """The nearest that it can see, favouring its target and whoever hit it last."""
    radar, ranked = sim.of(serial, Radar), []
    for other, contact, hull, standing in sim.query(Body, Hull, Ship):
        if at_odds(serial, ship, other, standing) and not (standing.neutralized or hull.breaking_up):
            range_m = distance(body.position, contact.position)
            if range_m < radar.range_m:
                weight = TARGET_WEIGHT if other == mind.target else 1.0
                weight *= ATTACKER_WEIGHT if other == ship.attacker else 1.0
                ranked.append((range_m * weight, other))
    return next((other for _, other in sorted(ranked) if visible(sim, body, radar, other)), NOBODY)


def choose_target(sim: Sim, serial: int, body: Body, ship: Ship, mind: Mind) -> int:
    """`NOBODY` leaves the pilot to its routine."""
    eager, mind.eager = mind.eager, False
    if mind.non_combatant or sim.now < mind.wake_tick:
        return NOBODY
    if mind.leash_m is None:
        mind.leashed = False
    else:
        reach_m = mind.leash_m * (LEASH_RETURN if mind.leashed else 1.0)
        mind.leashed = distance(body.position, mind.home) > reach_m
    if mind.leashed and not stung(sim, ship):
        end_feuds(sim, serial)
        return NOBODY
    target = nearest_hostile(sim, serial, body, ship, mind)
    if ship.grudge and not target and not stung(sim, ship):
        ship.grudge = NOBODY
    if not target or eager or mind.mode is not Mode.ROUTINE or stung(sim, ship):
        return target
    return target if distance(body.position, sim.of(target, Body).position) <= mind.engage_range_m else NOBODY
