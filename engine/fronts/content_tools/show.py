"""`content show`: the figures of one item. A ship's are read off a real one, built by the simulation."""

from collections.abc import Iterator
from math import degrees, sqrt
from pathlib import Path

from components.body import Body
from components.flight import Handling
from components.ship import Hull
from components.text import printable
from content.catalog import Catalog
from content.defs import sections as kinds
from content.defs.actions import Objective, ScatterObjects, SpawnScenarioObject
from content.defs.items import Item
from content.defs.node import IDENTITY, ZERO, Mark
from content.defs.objects import TYPE_NAMES, ObjectBase, ObjectKind
from content.defs.scenario import Scenario
from content.defs.shapes import fields_of
from content.defs.ships import DesignPrototype, DesignSource, Ship, Spaceship, Unpiloted
from content.defs.stations import Station, StationDesign, StationObject, StationPrototype
from content.design import joints
from engine.fronts.content_tools.spelling import value_text
from engine.fronts.content_tools.targets import find_target, origin, print_rows
from systems.lifecycle.spawn import spawn_object
from systems.sim import Sim

Row = tuple[str, ...]


def show(word: str, mods: list[Path]) -> None:
    catalog, target = find_target(word, mods)
    name = target.base.name if isinstance(target, kinds.Section) else target.name
    print(
        printable(
            f"{target.spelling()} {target.id}, from {origin(catalog, target)}" + f": {name}" * bool(name)
        )
    )
    if isinstance(target, Ship):
        _show_design(catalog, DesignPrototype(target.id), "")
    elif isinstance(target, Station):
        print(printable(target.about))
        print_rows("Services", _service_rows(target.design))
        print_rows("Stock", ((item, str(count)) for item, count in target.design.stock.items()))
        _show_design(catalog, target.design.hull, "", flies=False)
    elif isinstance(target, Item):
        print(printable(target.about))
        print_rows("Figures", _item_rows(target))
    elif isinstance(target, Scenario):
        _show_scenario(catalog, target)
    elif isinstance(target, kinds.Section):
        print_rows(target.kind.spelling(), _section_rows(target))
    else:
        print_rows("Chapters", ((str(number), id) for number, id in enumerate(target.scenarios, 1)))


def _show_design(catalog: Catalog, source: DesignSource, whose: str, *, flies: bool = True) -> None:
    sim = Sim(catalog)
    serial = spawn_object(sim, ObjectBase("ship", "", ZERO, IDENTITY), Spaceship(source, Unpiloted()))
    body, hull, handling = sim.of(serial, Body), sim.of(serial, Hull), sim.of(serial, Handling)
    blueprint = sim.blueprint(hull.design)
    design = blueprint.design
    bare = blueprint.parts[: blueprint.section_count]
    size = " x ".join(f"{max(p.high[a] for p in bare) - min(p.low[a] for p in bare):.4g}" for a in range(3))
    skin = body.mass - sum(part.mass for part in bare)
    turning = (
        f"{degrees(handling.turn_rate):.0f} deg/s at the helm, spinning at most"
        f" {degrees(sqrt(handling.structural_limit)):.0f} deg/s"
    )
    drive = handling.groups[0].acceleration
    flight = [
        ("acceleration", f"{drive:.1f} m/s2" if drive else "none: no drive pushes it forward"),
        ("turn rate", turning if handling.steerable else "none: it has no controller"),
        ("arm", f"{hull.arm_m:.1f} m"),
    ]
    figures = [
        ("size", f"{size} m (width, height, length)" + ", without the skin" * design.presentation.skin),
        ("sections", f"{len(bare)}, with {blueprint.built_health:g} HP"),
        (
            "mass",
            f"{body.mass:.2f} cells" + (f", of which the skin is {skin:.2f}" * design.presentation.skin),
        ),
        *(flight if flies else ()),
        ("hold", f"{design.hold_g // 1000} kg"),
    ]
    print_rows(f"Figures{whose}", figures)
    print_rows(
        f"Weapons{whose}",
        ((s.id, _weapon(s.kind)) for s in design.sections if isinstance(s.kind, kinds.Weapon)),
    )
    others = (s for s in design.sections if not isinstance(s.kind, kinds.Weapon | kinds.Hull))
    print_rows(f"Other working sections{whose}", ((s.id, s.prototype or s.kind.spelling()) for s in others))


def _service_rows(station: StationDesign) -> Iterator[Row]:
    yield "offers", ", ".join(station.services)
    yield "purse", f"{station.credits} credits"
    if station.storage_cap_g:
        yield "locker", f"{station.storage_cap_g / 1000:.10g} kg"
    yield from (("" if row else "builds", part) for row, part in enumerate(station.builds))


def _item_rows(item: Item) -> Iterator[Row]:
    lot = f" for {item.price_lot}" * (item.price_lot > 1)
    yield "category", item.category
    yield "mass", f"{item.mass_g / 1000:g} kg"
    yield "ask", f"{item.ask_cr} credits{lot}"
    yield "bid", f"{item.bid_cr} credits{lot}"
    if item.refine:
        inputs = ", ".join(f"{count} {id}" for id, count in item.refine.inputs)
        yield "refined from", f"{inputs} and {item.refine.fee_cr} credits"


def _weapon(kind: kinds.Weapon) -> str:
    if isinstance(kind, kinds.Turret):
        rate = sum(joint.muzzle.fire_rate for joint in joints(kind.root) if joint.muzzle)
        reach_m = kind.muzzle_speed * kind.projectile_lifetime
        text = f"turret, {rate:g} rounds/s of {kind.bullet_damage:g} {kind.bullet_kind} to {reach_m:g} m"
    elif isinstance(kind, kinds.Railgun):
        text = f"railgun, {kind.slug_damage:g} Pierce to {kind.slug_speed * kind.slug_lifetime:g} m"
    else:
        text = f"{kind.torpedo_type.name} bay, a blast of {kind.blast_damage:g} over {kind.blast_radius:g} m"
    if not isinstance(kind.ammunition, kinds.Limited):
        return f"{text}; unlimited"
    reload = kind.reload
    refill = (
        f"reloads {reload.amount} in {reload.delay:g} s" if isinstance(reload, kinds.Batch) else "no reload"
    )
    return f"{text}; holds {kind.ammunition.rounds}, {refill}"


def _section_rows(section: kinds.Section) -> Iterator[Row]:
    base, kind = section.base, section.kind
    yield "health", f"{base.health:g}"
    yield "size", " x ".join(f"{edge:g}" for edge in base.collider.box) + " cells"
    yield "mass", f"{base.collider.volume:g}"
    faces = dict.fromkeys("({:g}, {:g}, {:g})".format(*point.normal) for point in base.link_points)
    yield "link points", f"{len(base.link_points)}" + f", facing {' '.join(faces)}" * bool(faces)
    if isinstance(kind, kinds.Turret):
        muzzles = [joint.muzzle for joint in joints(kind.root) if joint.muzzle]
        yield from ((f"muzzle {muzzle.id}", f"{muzzle.fire_rate:g} rounds/s") for muzzle in muzzles)
    for name, shape in fields_of(type(kind)).items():
        value = getattr(kind, name)
        if isinstance(value, kinds.TorpedoType):
            yield name, f"{value.name}, {value.max_speed:g} m/s, weaving {value.weave_angle:g} rad"
        elif Mark.ASSET not in shape.marks and not isinstance(value, kinds.Joint | kinds.Exhaust | None):
            yield name, value_text(value, shape)


def _show_scenario(catalog: Catalog, scenario: Scenario) -> None:
    print(printable(scenario.description))
    nodes = [(handler, node) for handler in scenario.events for node in handler.walk()]
    objects: list[Row] = []
    for handler, node in nodes:
        if isinstance(node, SpawnScenarioObject):
            at = "at ({:g}, {:g}, {:g})".format(*node.base.position)
            objects.append((node.base.id, _about(node.kind), at, handler.name))
        elif isinstance(node, ScatterObjects):
            objects.append(
                (f"{node.id_prefix}*", _about(node.template.kind), f"{node.count} scattered", handler.name)
            )
    print_rows("Objects", objects)
    print_rows("Objectives", ((node.id, node.message) for _, node in nodes if isinstance(node, Objective)))
    # A ship that is defined or changed here has no id of its own to ask for.
    for _, node in nodes:
        if isinstance(node, SpawnScenarioObject) and isinstance(node.kind, Spaceship):
            design = node.kind.design
            if not isinstance(design, DesignPrototype) or design.section_patches:
                _show_design(catalog, design, f" of {node.base.id}")


def _about(kind: ObjectKind) -> str:
    if isinstance(kind, StationObject):
        design = kind.design.id if isinstance(kind.design, StationPrototype) else "inline station"
        return f"{design}, " + ("derelict" if kind.derelict else f"side {kind.allegiance}")
    if not isinstance(kind, Spaceship):
        return TYPE_NAMES[type(kind)]
    design = kind.design.id if isinstance(kind.design, DesignPrototype) else "inline ship"
    return f"{design}, controller {kind.controller.spelling()}, side {kind.side or 'none'}"
