"""Mining beams: a faint line while one finds no ore, and a beam that throbs with each pulse while it cuts."""

from components import vec
from components.body import Body
from components.cargo import CargoGear
from components.ship import Hull
from content.defs.sections import Mining
from engine.render.art.cargo import BEAM_AMBER, TIP_SHARE
from engine.render.depict.draft import Draft, shown
from engine.render.scene import Bulb, Shape
from systems.cargo.mining import sight_beam
from systems.sim import Sim

PULSE_S = 0.45
"""How long a pulse takes to fade."""


def _beam(sim: Sim, draft: Draft, ship: int, part: int, cooldown_s: float) -> None:
    blueprint, velocity = sim.blueprint(sim.of(ship, Hull).design), sim.of(ship, Body).velocity
    beam, (face, _, range_m, refusal) = blueprint.kind(part, Mining), sight_beam(sim, ship, part)
    tip = vec.along(face.centre, face.outward, (TIP_SHARE - 0.1) * blueprint.parts[part].half[2])
    end, colour = vec.along(face.centre, face.outward, range_m or beam.reach), shown(BEAM_AMBER)
    tail = vec.sub(end, tip)
    if refusal:
        draft.light(Shape.BEAM, tip, velocity, colour, 0.25, tail=tail, gain=0.3, least_px=1.0)
        return
    pulse = max(1.0 - (beam.pulse_interval_seconds - cooldown_s) / PULSE_S, 0.0)
    level = (0.45 + pulse) * (1.0 + 0.1 * draft.flicker(part))
    draft.light(
        Shape.BEAM, tip, velocity, colour, 0.7 + 1.1 * pulse, tail=tail, gain=0.6 + level, least_px=2.0
    )
    draft.light(Shape.HAZE, tip, velocity, BEAM_AMBER, 2.5 + 3.0 * pulse, tail=tail, gain=0.35 * level)
    draft.light(Shape.FLARE, tip, velocity, colour, 9.0 * level, gain=0.9)
    draft.light(Shape.GLOW, end, velocity, colour, 5.0 + 7.0 * level, gain=level, least_px=4.0)
    draft.bulbs.append(Bulb(vec.along(end, face.outward, -14.0), vec.scale(BEAM_AMBER, 3.0 * level), 70.0))


def depict_beams(sim: Sim, draft: Draft) -> None:
    for ship, gear in sim.query(CargoGear):
        for emitter in gear.emitters:
            if emitter.deployed == 1.0 and ship not in draft.unseen:
                _beam(sim, draft, ship, emitter.part, emitter.cooldown_s)
