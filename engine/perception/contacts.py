"""What the radar shows and the scenario has marked."""

import numpy as np

from components.body import Body, Identity
from components.scenery import Globe, Mark, Rock
from components.sensors import Radar, Signature
from components.ship import Hull, Ship
from components.staging import Staging
from components.vec import TINY, Vec, distance, dot, length, sub
from components.weapons import Missile
from engine.core.naming import TERRAIN, Kind, Relation, is_known, kind_of, label_of, relation_of
from engine.perception.facts import Condition, Contact, Health
from systems.combat.sight import covered, lock_range_m, target_radius_m
from systems.hulls.measure import health
from systems.sim import Sim

Contacts = dict[int, Contact]
"""By number, which is the entity's serial."""


def read_health(sim: Sim, serial: int) -> Health:
    ship, hull = sim.of(serial, Ship), sim.of(serial, Hull)
    blueprint = sim.blueprint(hull.design)
    condition = Condition.NEUTRALIZED if ship.neutralized else Condition.WORKING
    if hull.breaking_up:
        condition = Condition.BREAKING_UP
    return Health(health(hull, blueprint), blueprint.built_health, condition, ship.hull_low)


def has_lock_on_player(sim: Sim, radar: Radar) -> bool:
    return radar.combat is not None and radar.combat.target == sim.player


def read_contact(sim: Sim, serial: int) -> Contact:
    """Whether or not the radar shows it now."""
    return _describe(sim, sim.of(sim.player, Body), serial, sim.of(serial, Body), kind_of(sim, serial))


def _describe(sim: Sim, own: Body, serial: int, body: Body, kind: Kind) -> Contact:
    id, relation, radius_m = sim.of(serial, Identity).id, Relation.NEUTRAL, body.radius_m
    state, colour, locking = None, None, False
    if kind is Kind.SHIP:
        relation, locking = relation_of(sim, serial), has_lock_on_player(sim, sim.of(serial, Radar))
        radius_m = target_radius_m(sim, serial)
        id, state = (id, read_health(sim, serial)) if is_known(sim, serial) else ("", None)
    elif kind is Kind.TORPEDO:
        relation, locking = relation_of(sim, serial), sim.of(serial, Missile).target == sim.player
    elif kind is Kind.BEACON:
        colour = sim.of(serial, Mark).colour
    offset = sub(body.position, own.position)
    range_m = length(offset)
    return Contact(
        number=serial,
        kind=kind,
        relation=relation,
        label=label_of(sim, serial, kind),
        id=id or None,
        health=state,
        position=body.position,
        velocity=body.velocity,
        radius_m=radius_m,
        range_m=range_m,
        closing_mps=dot(sub(own.velocity, body.velocity), offset) / max(range_m, TINY),
        marker=sim.one(Staging).markers.get(serial),
        colour=colour,
        locking=locking,
    )


def _behind_cover(sim: Sim, eye: Vec, places: dict[int, Vec]) -> list[int]:
    """Asks the radar's own rule, but only about lines that pass within some rock's or planet's radius."""
    blockers = [
        (*body.position, body.radius_m) for kind in (Globe, Rock) for _, body, _ in sim.query(Body, kind)
    ]
    if not (blockers and places):
        return []
    table = np.array(blockers)
    centres, reach = table[:, :3] - eye, table[:, 3] + 1.0
    clearances = (centres * centres).sum(axis=1) - reach * reach
    hidden = []
    for serial, place in places.items():
        step = sub(place, eye)
        span = max(dot(step, step), TINY)
        depths = (centres * step).sum(axis=1)
        shares = (depths / span).clip(0.0, 1.0)
        grazes = clearances + shares * (shares * span - 2.0 * depths) < 0.0
        if grazes.any() and covered(sim, eye, place, serial):
            hidden.append(serial)
    return hidden


def read_contacts(sim: Sim, *, terrain: bool = True) -> Contacts:
    """Without `terrain`, a rock or a planet is left out unless it is locked or marked."""
    player = sim.player
    own, radar = sim.of(player, Body), sim.of(player, Radar)
    # A lock outlasts the range at which it could be made, and a marker needs no radar.
    held = [*sim.one(Staging).markers, *(lock.target for lock in (radar.travel, radar.combat) if lock)]
    held += [radar.search.candidate] if radar.search else []
    contacts = {
        serial: read_contact(sim, serial) for serial in held if serial != player and sim.exists(serial)
    }
    coverable = {}
    for serial, body, signature in sim.query(Body, Signature):
        in_range = distance(own.position, body.position) < lock_range_m(radar, signature)
        if in_range and serial != player and serial not in contacts:
            kind = kind_of(sim, serial)
            if terrain or kind not in TERRAIN:
                contacts[serial] = _describe(sim, own, serial, body, kind)
            if kind not in TERRAIN:
                coverable[serial] = body.position
    for serial in _behind_cover(sim, own.position, coverable):
        del contacts[serial]
    return contacts
