"""Chooses what is drawn from a mod's files: a design's sections, a projectile, a rock."""

from dataclasses import replace
from weakref import WeakKeyDictionary

from components.cargo import CANISTER_DESIGN
from content.bundles import BASE_ID
from content.defs import sections as kinds
from engine.render.imported.figures import Figure, models_of
from engine.render.imported.gltf import Node
from engine.render.imported.loading import fetch, is_own, open_model, open_texture
from engine.render.scene import Model, Texels, Vertex
from systems.hulls.blueprint import Blueprint
from systems.sim import Sim

MOST_SHIP_TRIANGLES = 1_000_000
MOST_SHIP_LIMBS = 512

_whole_models: WeakKeyDictionary[Node, list[Model]] = WeakKeyDictionary()
_textured: WeakKeyDictionary[Model, dict[Texels, Model]] = WeakKeyDictionary()


def figures_of(sim: Sim, blueprint: Blueprint) -> dict[int, Figure]:
    """A figure for each section that has models of its own, all of them usable, by the section's number."""
    figures, alike = {}, dict[object, Figure | None]()
    triangles = limbs = 0
    for number, section in enumerate(blueprint.design.sections):
        kind = kinds.Hull(_canister_mesh(sim)) if blueprint.key == CANISTER_DESIGN else section.kind
        key = id(kind), id(section.base.animations)
        if key not in alike:
            alike[key] = _figure(sim, kind, section.base.animations)
        if figure := alike[key]:
            figures[number] = figure
            triangles, limbs = triangles + figure.triangles, limbs + len(figure.limbs)
        if triangles > MOST_SHIP_TRIANGLES or limbs > MOST_SHIP_LIMBS:
            sim.warn(
                f"a ship is drawn in the stock art: its models have more than {MOST_SHIP_TRIANGLES:,} "
                f"triangles or {MOST_SHIP_LIMBS} moving nodes together"
            )
            return {}
    return figures


def _figure(sim: Sim, kind: kinds.SectionKind, tracks: tuple[kinds.Animation, ...]) -> Figure | None:
    joints: list[object] = [each for each in kind.walk() if isinstance(each, kinds.Joint)]
    refs = [ref for each in joints or [kind] if is_own(ref := getattr(each, "render_mesh", None))]
    models = {ref: fetch(sim, open_model, ref, "model") for ref in refs}
    if not models or None in models.values():
        return None
    figure = Figure(tracks)
    if isinstance(kind, kinds.Turret):
        figure.add_joint(kind.root, models.get)
    elif root := models[kind.render_mesh]:
        figure.add_model(root, kind.render_mesh_transform)
    return figure


def _canister_mesh(sim: Sim) -> str | None:
    """A canister does not remember its intake, so all look like those of the first that has its own."""
    items = (item for bundle in sim.catalog.bundles if bundle.id != BASE_ID for item in bundle.items)
    refs = (
        each.canister_mesh for item in items for each in item.walk() if isinstance(each, kinds.CargoIntake)
    )
    return next(filter(is_own, refs), None)


def projectile_models(sim: Sim, ref: str | None) -> list[Model]:
    """The models of a mod's projectile. There are none where the stock art stands."""
    if (root := fetch(sim, open_model, ref, "model")) is None:
        return []
    if root not in _whole_models:
        figure = Figure()
        figure.add_model(root, None)
        _whole_models[root] = models_of(figure.body.patches)
    return _whole_models[root]


def in_texture(sim: Sim, rock: Model, ref: str) -> Model:
    """A rock's model with its vertices in the picture's mean colour, which is all that shows from afar."""
    if (texels := fetch(sim, open_texture, ref, "texture")) is None:
        return rock
    known = _textured.setdefault(rock, {})
    if texels not in known:
        vertices = rock.vertices.copy()
        vertices[:, Vertex.COLOUR] = texels.mean
        known[texels] = replace(rock, vertices=vertices, colours=texels)
    return known[texels]
