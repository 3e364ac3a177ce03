"""How each civilization stands to the seats, who share one standing, and what changes that."""

from math import fsum

from components.ai import Mind, Mode
from components.body import Body
from components.civilizations import Citizen, Downed, Standing, Standings
from components.jobs import Career
from components.noise import Node
from components.run import ticks_in
from components.seat import Crew
from components.sectors import OpenWorld
from components.ship import LONG_AGO, Hull, Ship, Side
from components.stations import Station
from components.vec import distance
from components.world import NOBODY
from content.defs.economy_actions import Stance
from content.defs.events import Event
from systems.seats import seats
from systems.sectors.civilizations import Civilization, Tie, civilization_of, ties_of
from systems.sectors.radio import radio
from systems.ship.sides import set_side
from systems.sim import Sim, System

SIDES = {Stance.ENEMY: Side.ENEMY, Stance.NEUTRAL: Side.NEUTRAL, Stance.ALLY: Side.PLAYER}
"""From the lowest stance to the highest."""
KILLS_A_STEP = JOBS_A_STEP = 3
KILL_TICKS = ticks_in(3600.0)
HARM_HP, HARM_TICKS = 30.0, ticks_in(10.0)
ANGER_TICKS = ticks_in(900.0)
FORGET_TICKS = ticks_in(7200.0)
REVIEW_TICKS = 60


def civilization_at(sim: Sim, node: Node) -> Civilization:
    return civilization_of(sim.one(OpenWorld).seed or 0, node)


def standing_of(sim: Sim, civilization: Civilization) -> Standing:
    """A living civilization's. Unless it is stored, changing it changes nothing."""
    if stored := sim.one(Standings).by_id.get(civilization.id):
        return stored
    seeded = next(stance for stance, side in SIDES.items() if side.value == civilization.side)
    return Standing(civilization.node, seeded.value)


def _stored(sim: Sim, civilization: Civilization) -> Standing:
    return sim.one(Standings).by_id.setdefault(civilization.id, standing_of(sim, civilization))


def acting_stance(sim: Sim, civilization: Civilization) -> Stance:
    """Its stance, or Enemy while it is angry."""
    standing = standing_of(sim, civilization)
    return Stance.ENEMY if standing.angry_until_tick else Stance(standing.stance)


def take_side(sim: Sim, serial: int) -> None:
    """Puts a citizen on its civilization's side. A beaten hull and a bought station keep theirs."""
    ship, station = sim.of(serial, Ship), sim.get(serial, Station)
    if ship.neutralized or (station and station.owner is not None):
        return
    side = SIDES[acting_stance(sim, civilization_at(sim, sim.of(serial, Citizen).civilization))].value
    if ship.side != side and (mind := sim.get(serial, Mind)):
        mind.mode, mind.target = Mode.ROUTINE, NOBODY
    set_side(sim, serial, side)


def _broadcast(sim: Sim, civilization: Civilization, text: str) -> None:
    for seat in seats(sim):
        radio(seat, civilization.name, text)


def _rally(sim: Sim, civilization: Civilization) -> None:
    for serial, citizen in sim.query(Citizen):
        if citizen.civilization == civilization.node:
            take_side(sim, serial)


def set_stance(sim: Sim, civilization: Civilization, stance: Stance) -> None:
    """Also clears its tallies and its anger. No neighbour moves."""
    before, is_enemy = standing_of(sim, civilization), stance is Stance.ENEMY
    sim.one(Standings).by_id[civilization.id] = Standing(
        civilization.node,
        stance.value,
        provoked=is_enemy and (before.provoked or before.stance != stance),
        offence_tick=sim.now if is_enemy else LONG_AGO,
    )
    _rally(sim, civilization)
    if before.stance != stance:
        change = {"from": before.stance, "to": stance.value}
        sim.signal(Event.STANCE_CHANGED, civilization=civilization.id, **change)
        _broadcast(sim, civilization, f"Our stance towards you is now {stance}.")


def _step(sim: Sim, civilization: Civilization, by: int) -> bool:
    """Moves a stance up or down, if there is room. Anger outlasts that."""
    before, stances = standing_of(sim, civilization), list(SIDES)
    at = stances.index(Stance(before.stance)) + by
    if not 0 <= at < len(stances):
        return False
    set_stance(sim, civilization, stances[at])
    _stored(sim, civilization).angry_until_tick = before.angry_until_tick
    _rally(sim, civilization)
    return True


def credit_job(sim: Sim, civilization: Civilization) -> None:
    standing = _stored(sim, civilization)
    standing.jobs += 1
    if standing.jobs >= JOBS_A_STEP and not _step(sim, civilization, 1):
        standing.jobs = 0


def _count_kill(sim: Sim, downed: Downed) -> None:
    civilization, now = civilization_at(sim, downed.civilization), sim.now
    standing = _stored(sim, civilization)
    sim.of_seat(downed.seat, Career).outlaw_kills += standing.outlawed
    standing.offence_tick = now
    standing.kill_ticks = [
        tick for tick in standing.kill_ticks[1 - KILLS_A_STEP :] if now - tick <= KILL_TICKS
    ]
    standing.kill_ticks.append(now)
    if len(standing.kill_ticks) == KILLS_A_STEP and _step(sim, civilization, -1):
        standing = _stored(sim, civilization)
        standing.outlawed = standing.provoked
        for neighbour, tie in ties_of(sim.one(OpenWorld).seed or 0, civilization):
            if tie is not Tie.NEUTRAL:
                _step(sim, neighbour, -1 if tie is Tie.ALLIED else 1)


def _is_seats_doing(sim: Sim, body: Body, ship: Ship) -> bool:
    """Whether a seat's weapon hit the ship in this tick, or a seat's ship is ramming it."""
    if ship.hit_tick == sim.now:
        return sim.get(ship.attacker, Crew) is not None
    return any(
        distance(body.position, other.position) <= body.radius_m + other.radius_m and not other.carrier
        for _, other, _ in sim.query(Body, Crew)
    )


class Grievances(System):
    """Harm done by a seat angers the victim's whole civilization for a time."""

    needs = Citizen

    def process(self, sim: Sim) -> None:
        for serial, hull, citizen in sim.query(Hull, Citizen):
            if hull.hurt:
                self._weigh(sim, serial, hull, citizen)

    def _weigh(self, sim: Sim, serial: int, hull: Hull, citizen: Citizen) -> None:
        before, citizen.hp = citizen.hp, fsum(hull.hp)
        ship, station, now = sim.of(serial, Ship), sim.get(serial, Station), sim.now
        is_theirs = not (ship.neutralized or hull.breaking_up or (station and station.owner is not None))
        if not (is_theirs and _is_seats_doing(sim, sim.of(serial, Body), ship)):
            return
        citizen.harm = citizen.harm if now - citizen.harm_tick <= HARM_TICKS else 0.0
        citizen.harm, citizen.harm_tick = citizen.harm + max(before - citizen.hp, 0.0), now
        if citizen.harm >= HARM_HP:
            civilization = civilization_at(sim, citizen.civilization)
            standing, was = _stored(sim, civilization), acting_stance(sim, civilization)
            standing.offence_tick = now
            if standing.stance != Stance.ENEMY:
                standing.angry_until_tick = now + ANGER_TICKS
            if was is not Stance.ENEMY:
                _rally(sim, civilization)
                _broadcast(sim, civilization, "You have attacked one of ours. All our guns will answer.")


class Stances(System):
    """Counts the seats' kills, and lets anger and old offences lapse."""

    def process(self, sim: Sim) -> None:
        standings = sim.one(Standings)
        while standings.downed:
            _count_kill(sim, standings.downed.pop(0))
        if not standings.by_id or sim.now % REVIEW_TICKS:
            return
        for standing in list(standings.by_id.values()):
            if standing.provoked and sim.now - standing.offence_tick >= FORGET_TICKS:
                set_stance(sim, civilization_at(sim, standing.civilization), Stance.NEUTRAL)
            elif 0 < standing.angry_until_tick <= sim.now:
                standing.angry_until_tick = 0
                _rally(sim, civilization_at(sim, standing.civilization))
