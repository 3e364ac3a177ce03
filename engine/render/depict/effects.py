"""What events leave behind: flashes, sparks, fire, smoke, trails and tumbling shards. None of it is state."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from components import vec
from components.body import Body
from components.events import BrokeUp, Cue, Cut, Detonated, Event, Fired, Notice, PartLost, Struck
from components.run import TICK_S
from components.ship import Hull
from components.vec import ZERO, Quat, Vec
from components.weapons import Damage, Missile, Row
from content.defs import sections as kinds
from engine.perception import Perception
from engine.render.art.objects import TORPEDO_HALF_M
from engine.render.depict.draft import Draft
from engine.render.depict.particles import Particles, Puff
from engine.render.depict.ships import Hulls
from engine.render.scene import Bulb, Model, Piece, Prop, Rgb, Shape, turn
from systems.hulls.measure import to_world
from systems.sim import Sim

HOT: Rgb = (1.0, 0.78, 0.42)
FLAME: Rgb = (1.0, 0.55, 0.16)
EMBER: Rgb = (0.55, 0.1, 0.02)
ARC: Rgb = (0.5, 0.6, 1.0)

FLASH = Puff(Shape.GLOW, 1, (0.2, 0.28), (1.2, 1.8), HOT, FLAME, least_px=5.0)
GLARE = Puff(Shape.FLARE, 1, (0.8, 0.8), (3.0, 4.5), HOT, FLAME, least_px=90.0)
FIRE = Puff(
    Shape.CLOUD, 4, (0.5, 1.1), (0.3, 0.95), (1.0, 0.66, 0.24), EMBER, 0.35, (0.4, 1.7), 2.2, delay_s=0.08
)
FIREBALL = Puff(
    Shape.CLOUD,
    20,
    (0.9, 2.2),
    (0.26, 0.55),
    (1.0, 0.66, 0.24),
    EMBER,
    0.45,
    (0.4, 2.0),
    2.4,
    delay_s=0.16,
    least_px=13.0,
)
SMOKE = Puff(
    Shape.CLOUD,
    2,
    (1.6, 3.0),
    (0.4, 1.4),
    (0.2, 0.12, 0.07),
    (0.09, 0.09, 0.1),
    0.4,
    (0.3, 1.0),
    1.0,
    swell=0.25,
)
PALL = Puff(
    Shape.CLOUD,
    7,
    (2.6, 4.0),
    (0.3, 0.8),
    (0.3, 0.13, 0.05),
    (0.07, 0.07, 0.085),
    0.4,
    (0.3, 0.9),
    1.0,
    swell=0.3,
)
SPARKS = Puff(Shape.GLOW, 3, (0.2, 0.6), (0.09, 0.05), HOT, FLAME, 0.0, (4.0, 16.0), 1.2, 0.05, least_px=1.2)
SHOWER = Puff(
    Shape.GLOW, 70, (0.7, 2.4), (0.014, 0.008), HOT, FLAME, 0.0, (0.8, 4.5), 1.1, 0.09, least_px=1.7
)
SHOCK = Puff(Shape.RING, 1, (0.6, 0.6), (0.3, 1.8), (0.55, 0.45, 0.32), (0.16, 0.18, 0.3))
GRIT = Puff(Shape.CLOUD, 1, (0.8, 1.8), (0.7, 3.2), (0.2, 0.17, 0.13), None, 0.3, (1.5, 6.0), 1.2, swell=0.08)
RUBBLE = Puff(
    Shape.CLOUD, 18, (2.0, 4.0), (0.3, 0.9), (0.24, 0.2, 0.16), None, 0.5, (0.3, 1.3), 1.0, swell=0.05
)
PIERCING = Puff(Shape.GLOW, 1, (0.12, 0.2), (1.2, 2.0), ARC, least_px=4.0)
VAPOUR = Puff(Shape.CLOUD, 6, (0.4, 0.9), (0.3, 1.3), (0.26, 0.28, 0.3), None, 0.15, (1.0, 5.0), 2.0)
TRAIL = Puff(Shape.HAZE, 1, (2.4, 2.4), (1.8, 6.0), (0.42, 0.29, 0.19), (0.1, 0.12, 0.17), 0.08, least_px=1.4)
SMOULDER = Puff(
    Shape.CLOUD,
    1,
    (0.8, 1.6),
    (0.25, 1.1),
    (0.6, 0.25, 0.06),
    (0.04, 0.04, 0.05),
    0.35,
    (1.0, 2.2),
    swell=0.1,
)
RAIL_LINE = Puff(Shape.BEAM, 1, (1.1, 1.1), (1.0, 2.6), (0.7, 0.8, 1.0), (0.3, 0.16, 0.8), least_px=2.6)
RAIL_GLARE = Puff(Shape.FLARE, 1, (0.3, 0.3), (4.0, 6.0), ARC)
RAIL_RING = Puff(Shape.RING, 1, (0.4, 0.4), (0.3, 2.4), (0.3, 0.35, 0.8))

# So that a tick costs no more in a storm of fire than in a brisk fight.
HITS_PER_TICK = 3
LOSSES_PER_TICK = 5
MOST_SHARDS = 70
MOST_FLASHES = 8
SHARD_S = 7.0
HEAVY_HIT = 60.0
"""Damage from which a hit is shown as a burst of fire."""
TRAIL_TICKS = 3
SMOULDER_TICKS = 5
SMOULDER_BELOW = 0.5
"""The share of its health under which a section smokes."""
SLUG_MISS_M = 40.0


@dataclass(slots=True)
class _Shard:
    model: Model
    size_m: float
    position: Vec
    rotation: Quat
    drift: Vec
    velocity: Vec
    spin: Vec
    age_s: float = 0.0


@dataclass(slots=True)
class _Flash:
    """The light that a burst throws on hulls."""

    position: Vec
    drift: Vec
    colour: Rgb
    range_m: float
    strength: float = 5.0


class Effects:
    def __init__(self, hulls: Hulls) -> None:
        self._hulls = hulls
        self._rng = np.random.default_rng(0)
        self._particles = Particles(self._rng)
        self._shards: deque[_Shard] = deque(maxlen=MOST_SHARDS)
        self._flashes: deque[_Flash] = deque(maxlen=MOST_FLASHES)
        self._slugs: list[tuple[Vec, Vec]] = []
        """Where each railgun slug was last seen, and the way it flew."""
        self._muzzles: list[tuple[Fired, Vec]] = []

    def advance(self, seen: Perception, running: bool) -> None:
        """Moves the effects on by one tick.

        `running` is false once an outcome has frozen the world, when what has begun still plays out.
        """
        for shard in self._shards:
            shard.position = vec.along(
                shard.position, vec.along(shard.velocity, shard.drift, running), TICK_S
            )
            shard.rotation = vec.compose(
                turn(vec.unit(shard.spin), vec.length(shard.spin) * TICK_S), shard.rotation
            )
            shard.age_s += TICK_S
        while self._shards and self._shards[0].age_s >= SHARD_S:
            self._shards.popleft()
        for flash in self._flashes:
            flash.position = vec.along(flash.position, flash.drift, TICK_S * running)
            flash.strength *= 0.9
        while self._flashes and self._flashes[0].strength < 0.02:
            self._flashes.popleft()
        self._muzzles = []
        if running:
            self._take_events(seen.seat.sim, seen.events)
            self._trail_slugs(seen)
            self._trail_torpedoes(seen.seat.sim, seen.unseen)
            self._smoulder(seen.seat.sim, seen.unseen)
        self._particles.step(running)

    def _take_events(self, sim: Sim, events: list[Event]) -> None:
        hits = [event for event in events if isinstance(event, Struck)]
        for hit in sorted(hits, key=lambda each: -each.amount)[:HITS_PER_TICK]:
            self._hit(sim, hit)
        losses = [event for event in events if isinstance(event, PartLost)]
        for loss in sorted(losses, key=lambda each: each.part)[:LOSSES_PER_TICK]:
            self._lose(sim, loss)
        for event in events:
            if isinstance(event, Fired):
                self._fire(sim, event)
            elif isinstance(event, Cut):
                out = vec.scale(event.outward, 2.5)
                for puff, size_m in ((GRIT, 5.0), (GRIT, 3.5), (FIRE, 7.0), (SPARKS, 5.0), (SPARKS, 7.0)):
                    self._particles.emit(puff, event.position, event.velocity, size_m, bias=out)
            elif isinstance(event, Detonated):
                self._explode(
                    event.position,
                    event.velocity if not event.radius_m else ZERO,
                    event.radius_m * 0.42 or 14.0,
                )
            elif isinstance(event, Notice) and event.cue is Cue.DEFEATED:
                self._cripple(sim, event.ship)
            elif isinstance(event, BrokeUp) and event.design is None:
                self._particles.emit(RUBBLE, event.position, event.velocity, max(event.radius_m, 15.0))
            elif isinstance(event, BrokeUp):
                self._explode(event.position, event.velocity, max(event.radius_m, 25.0) * 1.9)

    def _cripple(self, sim: Sim, ship: int) -> None:
        """A ship that is put out of the fight blows out, though its hull stays."""
        body, hull = sim.get(ship, Body), sim.get(ship, Hull)
        if body and hull and hull.collapse_tick is None:
            self._explode(body.position, body.velocity, max(body.radius_m, 25.0) * 1.4)

    def _explode(self, at: Vec, drift: Vec, size_m: float) -> None:
        for puff in (PALL, FIREBALL, FLASH, GLARE, SHOWER, SHOCK):
            self._particles.emit(puff, at, drift, size_m)
        self._flashes.append(_Flash(at, drift, FLAME, size_m * 9.0))

    def _fire(self, sim: Sim, shot: Fired) -> None:
        body, kind = sim.get(shot.ship, Body), sim.blueprint(shot.design).design.sections[shot.part].kind
        drift = body.velocity if body else ZERO
        if isinstance(kind, kinds.Turret):
            self._muzzles.append((shot, drift))
        elif isinstance(kind, kinds.Railgun):
            self._slugs.append((shot.position, shot.direction))
            for puff in (RAIL_GLARE, RAIL_RING):
                self._particles.emit(puff, shot.position, drift, 9.0)
            self._flashes.append(_Flash(shot.position, drift, ARC, 160.0))
        else:
            mouth = vec.along(shot.position, shot.direction, TORPEDO_HALF_M)
            self._particles.emit(VAPOUR, mouth, drift, 6.0, bias=vec.scale(shot.direction, 2.0))

    def _hit(self, sim: Sim, hit: Struck) -> None:
        body = sim.get(hit.body, Body)
        out = vec.scale(vec.unit(vec.sub(hit.position, body.position)), 1.5) if body else ZERO
        size_m = 2.2 + min(hit.amount, 400.0) ** 0.5 * 0.4
        emit = self._particles.emit
        if self._rng.random() < 0.6 or hit.amount >= HEAVY_HIT:
            emit(PIERCING if hit.kind is Damage.PIERCE else FLASH, hit.position, hit.velocity, size_m * 0.7)
            emit(SPARKS, hit.position, hit.velocity, size_m * 1.5, bias=out)
        if hit.on_rock and (self._rng.random() < 0.2 or hit.amount >= HEAVY_HIT):
            emit(GRIT, hit.position, hit.velocity, size_m * 1.5, bias=out)
        if hit.amount >= HEAVY_HIT:
            emit(FIRE, hit.position, hit.velocity, size_m * 1.2, bias=out)

    def _lose(self, sim: Sim, loss: PartLost) -> None:
        art = self._hulls.art(sim, loss.design)
        part, body = art.blueprint.parts[loss.part], sim.get(loss.body, Body)
        size_m = max(part.half)
        out = vec.unit(vec.sub(loss.position, body.position)) if body else ZERO
        if part.parent is None:
            for puff in (SMOKE, FIRE, FLASH, SPARKS):
                self._particles.emit(puff, loss.position, loss.velocity, size_m * 2.2, bias=out)
            self._flashes.append(_Flash(loss.position, loss.velocity, FLAME, size_m * 12.0))
        for _ in range(3 if part.parent is None else 1):
            x, y, z, a, b, c = self._rng.normal(size=6).tolist()
            model = art.shards[self._rng.integers(len(art.shards))]
            velocity = vec.along(vec.scale((x, y, z), 13.0), out, 22.0)
            scrap_m = min(size_m, 7.0) * self._rng.uniform(0.5, 1.0)
            spin = vec.scale((a, b, c), 1.8)
            self._shards.append(
                _Shard(model, scrap_m, loss.position, loss.rotation, loss.velocity, velocity, spin)
            )

    def _trail_slugs(self, seen: Perception) -> None:
        """Draws each slug's line on to where it is now, or to the last thing that it hit."""
        table = seen.rounds
        flying = [
            ((x, y, z), vec.unit((u, v, w)))
            for x, y, z, u, v, w in table[:6, table[Row.RAKE_M] >= 0.0].T.tolist()
        ]
        ends = [place for place, _ in flying]
        hits = [each.position for each in seen.events if isinstance(each, Struck)] if self._slugs else []
        for start, way in self._slugs:
            for candidates, choose in ((ends, min), (hits, max)):
                steps = [vec.sub(end, start) for end in candidates]
                steps = [
                    s for s in steps if vec.dot(s, way) > 0.0 and vec.length(vec.across(s, way)) < SLUG_MISS_M
                ]
                if steps:
                    self._particles.emit(RAIL_LINE, start, ZERO, tail=choose(steps, key=vec.length))
                    break
        self._slugs = flying

    def _trail_torpedoes(self, sim: Sim, unseen: frozenset[int]) -> None:
        for serial, body, missile in sim.query(Body, Missile):
            if missile.throttle > 0.0 and sim.now % TRAIL_TICKS == 0 and serial not in unseen:
                nozzle = vec.add(body.position, vec.rotate(body.rotation, (0.0, 0.0, TORPEDO_HALF_M * 1.5)))
                self._particles.emit(
                    TRAIL, nozzle, ZERO, tail=vec.scale(body.velocity, -2.5 * TRAIL_TICKS * TICK_S)
                )

    def _smoulder(self, sim: Sim, unseen: frozenset[int]) -> None:
        """Every few ticks, each hull smokes from one of its badly hurt sections."""
        for serial, body, hull in sim.query(Body, Hull):
            if (sim.now + serial) % SMOULDER_TICKS or serial in unseen:
                continue
            blueprint = sim.blueprint(hull.design)
            hurt = [
                n
                for n in range(blueprint.section_count)
                if 0.0 < hull.hp[n] < SMOULDER_BELOW * blueprint.parts[n].full_hp
            ]
            if hurt:
                number = hurt[self._rng.integers(len(hurt))]
                at = to_world(body, hull, blueprint.parts[number].centre)
                out = vec.scale(vec.unit(vec.sub(at, body.position)), 3.0)
                self._particles.emit(SMOULDER, at, body.velocity, 8.0, bias=out)
                if kinds.DamageEffect.SPARKS in blueprint.design.sections[number].base.damage_effects:
                    self._particles.emit(SPARKS, at, body.velocity, 3.0, bias=out)

    def depict(self, draft: Draft) -> None:
        draft.tables.append(self._particles.sprites())
        draft.bulbs += [
            Bulb(each.position, vec.scale(each.colour, each.strength), each.range_m) for each in self._flashes
        ]
        for shard in self._shards:
            size_m = shard.size_m * min((SHARD_S - shard.age_s) / 1.5, 1.0)
            if draft.visible_px(shard.position, size_m):
                piece = Piece(shard.model, scale=size_m, embers=max(1.0 - shard.age_s / 4.0, 0.0))
                velocity = vec.add(shard.drift, shard.velocity)
                draft.props.append(
                    Prop([piece], shard.position, shard.rotation, size_m * 1.1, velocity, shard.spin)
                )
        lit: set[int] = set()
        for shot, drift in self._muzzles:
            pulse = 1.0 + 0.45 * draft.flicker(shot.part)
            jet = vec.scale(shot.direction, 12.0 * pulse)
            draft.light(Shape.FLAME, shot.position, drift, HOT, 2.3 * pulse, tail=jet, gain=1.3)
            draft.light(Shape.GLOW, shot.position, drift, FLAME, 5.5 * pulse, gain=0.9, least_px=2.5)
            if shot.ship not in lit:
                lit.add(shot.ship)
                draft.bulbs.append(Bulb(vec.add(shot.position, jet), vec.scale(FLAME, 3.0 * pulse), 65.0))
