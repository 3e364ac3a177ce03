"""What a seat senses and what it has lost, as measured from one of its ships."""

from operator import attrgetter

from components.body import Body
from components.mission import Story
from components.run import TICK_S
from components.scenery import Mark
from components.sensors import Kind, Radar, Relation, Signature, Tracks
from components.ship import Hull, Ship
from components.vec import TINY, distance, dot, length, sub
from components.weapons import Missile, Weapons
from engine.perception.facts import Condition, Contact, Health, LastKnown
from systems.combat.sight import target_radius_m
from systems.hulls.measure import health
from systems.seats import Seat
from systems.sensing.coverage import held, is_terrain, sensed, senses
from systems.sensing.ids import id_for, number_for
from systems.sensing.naming import is_known, kind_of, names_of, relation_of
from systems.sim import Sim

NEAREST_FIRST = attrgetter("range_m", "number")


def read_health(sim: Sim, serial: int) -> Health:
    ship, hull = sim.of(serial, Ship), sim.of(serial, Hull)
    blueprint = sim.blueprint(hull.design)
    condition = Condition.NEUTRALIZED if ship.neutralized else Condition.WORKING
    if hull.breaking_up:
        condition = Condition.BREAKING_UP
    return Health(health(hull, blueprint), blueprint.built_health, condition, ship.hull_low)


def has_lock_on(radar: Radar, ship: int) -> bool:
    return radar.combat is not None and radar.combat.target == ship


def is_charging(sim: Sim, ship: int) -> bool:
    return any(gun.charge_s is not None for gun in sim.of(ship, Weapons).railguns)


def _label(name: str | None, kind: Kind, relation: Relation, number: int) -> str:
    """Its name, or else such as `hostile #2` or `asteroid #7`."""
    return name or f"{relation if kind is Kind.SHIP else kind} #{number}"


class Sweeps(dict[bool, list[int]]):
    """What a seat senses at one moment, with terrain and without. All its ships share them."""

    def __init__(self, seat: Seat) -> None:
        self.seat = seat

    def __missing__(self, terrain: bool) -> list[int]:
        return self.setdefault(terrain, sensed(self.seat, terrain=terrain))


class Contacts:
    """Describes each thing once, when it is first asked for."""

    def __init__(self, sweeps: Sweeps, ship: int, fog: bool, full: bool) -> None:
        self.fog, seat = fog, sweeps.seat
        self._seat, self._sweeps, self._ship, self._full = seat, sweeps, ship, full
        self._own = seat.sim.of(ship, Body)
        self._sensed: dict[int, Contact] = {}

    def get(self, serial: int) -> Contact | None:
        """The contact with that serial, or None unless the seat senses it."""
        if not serial or serial == self._ship:
            return None
        if serial not in self._sensed:
            if not (self._seat.sim.exists(serial) if self._full else senses(self._seat, serial)):
                return None
            self._sensed[serial] = self._describe(serial)
        return self._sensed[serial]

    def recall(self, serial: int) -> Contact | None:
        """What the ship steers by or is docked to. Without fog it may be named, on the radar or off it."""
        return self.get(serial) or (self._describe(serial) if serial and not self.fog else None)

    def nearest_first(self, *, terrain: bool) -> tuple[Contact, ...]:
        known = self._sensed
        serials = self._everything(terrain) if self._full else self._sweeps[terrain]
        found = {
            serial: known.get(serial) or self._describe(serial) for serial in serials if serial != self._ship
        }
        known.update(found)
        return tuple(sorted(found.values(), key=NEAREST_FIRST))

    def _everything(self, terrain: bool) -> list[int]:
        sim = self._seat.sim
        rows = sim.query(Body, Signature)
        return held(self._seat) + [row[0] for row in rows if terrain or not is_terrain(sim, row[0])]

    def _describe(self, serial: int) -> Contact:
        seat, sim, own = self._seat, self._seat.sim, self._own
        body, kind = sim.of(serial, Body), kind_of(sim, serial)
        earned = self._full or (kind is not Kind.SHIP and not self.fog) or is_known(seat, serial)
        id, name = names_of(sim, serial, kind, earned=earned)
        relation, radius_m, state, colour, locking = Relation.NEUTRAL, body.radius_m, None, None, False
        if kind is Kind.SHIP:
            relation, radius_m = relation_of(seat, self._ship, serial), target_radius_m(sim, serial)
            locking = has_lock_on(sim.of(serial, Radar), self._ship)
            state = read_health(sim, serial) if earned else None
        elif kind is Kind.TORPEDO:
            relation = relation_of(seat, self._ship, serial)
            locking = sim.of(serial, Missile).target == self._ship
        elif kind is Kind.BEACON:
            colour = sim.of(serial, Mark).colour
        number = number_for(seat, serial) if self.fog else serial
        offset = sub(body.position, own.position)
        range_m = length(offset)
        return Contact(
            serial=serial,
            number=number,
            ref=id_for(seat, serial) if self.fog else id or f"#{number}",
            kind=kind,
            relation=relation,
            own=kind is Kind.SHIP and serial in seat.ships,
            label=_label(name, kind, relation, number),
            id=id,
            name=name,
            health=state,
            position=body.position,
            velocity=body.velocity,
            radius_m=radius_m,
            range_m=range_m,
            closing_mps=dot(sub(own.velocity, body.velocity), offset) / max(range_m, TINY),
            marker=seat.one(Story).markers.get(serial),
            colour=colour,
            locking=locking,
            charging=state is not None and is_charging(sim, serial),
        )


def read_lost(seat: Seat, ship: int) -> tuple[LastKnown, ...]:
    sim, tracks, lost = seat.sim, seat.one(Tracks), []
    for serial, last in tracks.lost.items():
        number = tracks.numbers[serial]
        lost.append(
            LastKnown(
                number=number,
                ref=f"#{number}",
                kind=last.kind,
                relation=last.relation,
                label=_label(last.name, last.kind, last.relation, number),
                id=last.id,
                name=last.name,
                position=last.position,
                velocity=last.velocity,
                radius_m=last.radius_m,
                range_m=distance(sim.of(ship, Body).position, last.position),
                age_s=(sim.now - last.tick) * TICK_S,
            )
        )
    return tuple(sorted(lost, key=NEAREST_FIRST))
