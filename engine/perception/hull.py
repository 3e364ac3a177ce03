"""A ship's own sections, as the Ship pane lists them."""

from components.ship import Hull
from content.defs import sections as kinds
from engine.perception.facts import Part
from systems.hulls.measure import live_sections
from systems.sim import Sim


def read_parts(sim: Sim, ship: int) -> tuple[Part, ...]:
    hull = sim.of(ship, Hull)
    blueprint = sim.blueprint(hull.design)
    sections = blueprint.design.sections
    return tuple(
        Part(
            index=part,
            id=sections[part].id,
            name=sections[part].base.name,
            hp=hull.hp[part],
            full_hp=blueprint.parts[part].full_hp,
            vital=not isinstance(sections[part].kind, kinds.Hull),
        )
        for part in live_sections(hull, blueprint)
    )
