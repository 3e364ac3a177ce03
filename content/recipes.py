"""What a section costs to build, and what stripping it yields."""

from math import floor

from components.items import in_order
from content.defs import sections as kinds
from content.defs.items import Items
from content.defs.sections import Build, Section, SectionBase, SectionKind
from content.shelf import stock_table

_MODELS: dict[type, str] = {
    kinds.Hull: "light_hull_section",
    kinds.Thruster: "basic_thruster_section",
    kinds.Controller: "basic_controller_section",
    kinds.Turret: "pdc_kinetic_turret_section",
    kinds.Torpedo: "torpedo_section",
    kinds.Railgun: "railgun_lance_section",
    kinds.Docking: "docking_port_section",
    kinds.CargoIntake: "cargo_intake_section",
    kinds.Mining: "mining_beam_section",
}


def recipe_of(base: SectionBase, kind: SectionKind) -> Build:
    """What a section is built from: its own `build`, or else that of a stock section.

    That is the one with its id, or failing that the plainest one of its kind.
    """
    if base.build is not None:
        return base.build
    stock = stock_table(Section)
    build = stock[base.id if base.id in stock else _MODELS[type(kind)]].base.build
    assert build is not None
    return build


def recipe_cost_cr(items: Items, build: Build) -> int:
    """What a recipe costs: its credits, and its parts at the ask."""
    return build.credits + sum(items[id].cost_cr(count) for id, count in build.parts.items())


def strip_parts(build: Build, health_share: float = 1.0) -> dict[str, int]:
    """The parts that come out of a section with this share of its health left."""
    share = build.strip_yield * health_share
    # The nudge keeps a product such as 100 x 0.29 from rounding down past its whole number.
    return in_order({id: floor(count * share + 1e-9) for id, count in build.parts.items()})
