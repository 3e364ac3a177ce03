"""Sections that are no longer joined to their ship drift off as wrecks."""

from copy import copy
from math import fsum

from components.body import Body, Free, Identity, Solid
from components.run import ticks_in
from components.sensors import Signature
from components.ship import Hull
from components.vec import along, sub, unit
from components.world import NOBODY
from systems.combat.sight import FAINT_SIGNATURE_M
from systems.hulls.blueprint import Blueprint
from systems.hulls.measure import health, live_sections, weigh
from systems.seats import tally_of
from systems.sim import Sim

DRIFT_CLEAR_TICKS = ticks_in(2.0)
DRIFT_CLEAR_MPS = 4.0


def pieces_of(hull: Hull, blueprint: Blueprint) -> list[list[int]]:
    """The joined groups of live sections. The first, with most controllers and then health, is the ship."""
    unvisited = dict.fromkeys(live_sections(hull, blueprint), True)
    pieces = []
    while unvisited:
        piece = [unvisited.popitem()[0]]
        for section in piece:
            piece += [mate for mate in blueprint.links[section] if unvisited.pop(mate, False)]
        pieces.append(piece)
    controllers = [part for part, _ in blueprint.controllers]

    def claim(piece: list[int]) -> tuple[int, float, int]:
        full_hp = fsum(blueprint.parts[part].full_hp for part in piece)
        return (-len([part for part in controllers if part in piece]), -full_hp, min(piece))

    return sorted(pieces, key=claim) if len(pieces) > 1 else pieces


def sever(sim: Sim, serial: int, body: Body, hull: Hull, blueprint: Blueprint, piece: list[int]) -> Body:
    """Moves a piece's parts into a wreck of its own, which keeps their motion."""
    wreck, loose = Hull(hull.design, [0.0] * len(hull.hp), hull.centre), copy(body)
    for section in piece:
        for part in (section, *blueprint.plates[section]):
            wreck.hp[part], hull.hp[part] = hull.hp[part], 0.0
    if tally := tally_of(sim, serial):
        tally.sections_lost += len(piece)
        tally.damage_taken += health(wreck, blueprint)
    loose.carrier = NOBODY
    weigh(loose, wreck, blueprint)
    solid = Solid(sim.of(serial, Solid).family or serial, sim.now + DRIFT_CLEAR_TICKS)
    sim.spawn(Identity("", "", "wreck"), loose, wreck, solid, Free(), Signature(FAINT_SIGNATURE_M))
    return loose


def drift_apart(a: Body, b: Body) -> None:
    """Equal and opposite, along the line of centres, so that both momenta are kept."""
    way, share = unit(sub(b.position, a.position)), b.mass / (a.mass + b.mass)
    a.velocity = along(a.velocity, way, -DRIFT_CLEAR_MPS * share)
    b.velocity = along(b.velocity, way, DRIFT_CLEAR_MPS * (1.0 - share))
