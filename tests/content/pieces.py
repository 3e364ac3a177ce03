"""Builds content text from short pieces, and runs it through the real loader."""

from content.catalog import gather, load_catalog
from content.lint import check_bundle

LEVEL = "(0, 0, 0, 1)"
RED = "Srgba((red: 1, green: 0, blue: 0, alpha: 1))"
CUBE_LINKS = "link_points: [{}]".format(
    ", ".join(
        f'(id: "{axis}{side}", position: {tuple(side * 0.5 * (a == axis) for a in range(3))},'
        f" normal: {tuple(side * (a == axis) for a in range(3))})"
        for axis in range(3)
        for side in (-1, 1)
    )
)


def scenario(*handlers, extra="", id="test", sky="dep://base/sky.png"):
    events = ",\n".join(handlers)
    head = f'id: "{id}", name: "T", description: "", cubemap: "{sky}"'
    return f"Scenario(({head}, {extra} events: [\n{events}\n]))"


def on(event, *actions, filters=""):
    return f"(name: {event}, filters: [{filters}], actions: [{', '.join(actions)}])"


def start(*actions, **options):
    return scenario(on("OnStart", *actions), **options)


def template(id, kind, at="(0, 0, 0)"):
    return f'(base: (id: "{id}", name: "N", position: {at}, rotation: {LEVEL}), kind: {kind})'


def spawn(id, kind, at="(0, 0, 0)"):
    return f"SpawnScenarioObject({template(id, kind, at)})"


def ship(design="block_cutter", pilot="None", extra="", patches=""):
    source = design if "(" in design else f'Prototype(id: "{design}", section_patches: {{{patches}}})'
    return f"Spaceship((design: {source}, controller: {pilot}, {extra}))"


def rock(extra='kind: "rock"'):
    return f'Asteroid((radius: 10, texture: "dep://base/t.png", {extra}))'


def planet(extra="", radius=100):
    return f"Planet((radius: {radius}, planet_type: Volcanic, seed: 1, {extra}))"


def scatter(kind, extra="", count=3, region="Box(min: (0, 0, 0), max: (9, 9, 9))"):
    fields = f'id_prefix: "s_", count: {count}, seed: 1, region: {region}, template: {template("t", kind)}'
    return f"ScatterObjects(({fields}, {extra}))"


def placed(id, at, prototype="reinforced_hull_section", turn=LEVEL, patch="()"):
    source = prototype if "(" in prototype else f'Prototype(id: "{prototype}", patch: {patch})'
    return f'(id: "{id}", position: {at}, rotation: {turn}, source: {source})'


def catalog_ship(*sections, extra="", id="mine"):
    return f'Ship((id: "{id}", design: (sections: [{", ".join(sections)}], {extra})))'


def station():
    """Three cells in a row, along Z."""
    sections = (
        placed("dock", "(0, 0, -1)", "docking_port_section"),
        placed("core", "(0, 0, 0)", "basic_controller_section"),
        placed("store", "(0, 0, 1)"),
    )
    hull = f"hull: (integrity: (collapse_threshold: 0.5), sections: [{', '.join(sections)}])"
    offers = "services: [Trade, Storage], storage_cap_g: 2500000, stock: {Rations: 7}, credits: 900"
    return f'Station((id: "post", about: "A post.", design: ({hull}, {offers})))'


def section(kind="Hull(())", base="", id="part", health=10):
    return f'Section((base: (id: "{id}", health: {health}, {base}), kind: {kind}))'


def write(folder, *items, name="test.content.ron"):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text("[" + ",\n".join(items) + "]", encoding="utf-8")
    return folder / name


def write_mod(parent, id, *items, manifest="", needs=()):
    write(parent / id, *items)
    meta = "meta: (dependencies: [{}])".format(", ".join(f'"{name}"' for name in needs))
    (parent / id / f"{id}.bundle.ron").write_text(f'(content: ["test.content.ron"], {meta}, {manifest})')
    return parent / id


def load(folder, *items):
    return load_catalog(write(folder, *items))


def first_action(folder, text):
    return load(folder, start(text)).default_scenario.events[0].actions[0]


def findings(path, mods=()):
    catalog, bundle = gather(path, mods, installed=False)
    return [*bundle.faults, *check_bundle(catalog, bundle)]
