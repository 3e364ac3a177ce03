"""A design's model, built once, and the version of it that shows one hull's damage."""

from collections import deque
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from components.vec import ZERO, Vec, add, length, scale
from engine.render.art.fittings import Fitter
from engine.render.art.kit import NO_PART, Kit
from engine.render.art.objects import shard
from engine.render.art.skin import AXES, Skin, is_plated
from engine.render.art.styles import LIVERIES, PLAIN
from engine.render.imported.figures import Figure, by_finish, joined, moved, placed
from engine.render.scene import Floats, Model, Vertex
from systems.hulls.blueprint import Blueprint

SCORCH_M = 16.0
"""How far from a lost part the plating is blackened."""
SCORCH = 0.95
MOST_SCORCHES = 200
SHARD_SHAPES = 5
ARTS_KEPT = 16
JET_LEAN = 0.9
MAST_M = 8.0
WAYS = [scale(axis, side) for axis in AXES for side in (-1.0, 1.0)]


class _FixedMesh(NamedTuple):
    """What does not move, with each vertex's part and the part that hides it."""

    whole: Model
    owners: NDArray[np.int64]
    covers: NDArray[np.int64]


class HullArt:
    def __init__(self, blueprint: Blueprint, figures: dict[int, Figure]) -> None:
        """`figures` has the sections that are drawn from a mod's models."""
        self.blueprint, self.figures = blueprint, figures
        self.livery = LIVERIES.get(blueprint.design.presentation.style or "", PLAIN)
        kit, stock = Kit(), [number for number in range(blueprint.section_count) if number not in figures]
        plated = {number for number in stock if is_plated(blueprint, number)}
        Skin(kit, blueprint, self.livery, plated).build()
        fitter = Fitter(kit, self.livery)
        self.moving = {number: fitter.fit(blueprint, number) for number in stock if number not in plated}
        rigs = [(rig, self.moving[n]) for n, rig in blueprint.turrets.items() if n in self.moving]
        guns = [length(rig.pivot) + moving["gun"].reach_m for rig, moving in rigs]
        doors = [
            2.0 * min(blueprint.parts[n].half[:2]) for n, moving in self.moving.items() if "door" in moving
        ]
        self.dressing_m = max([MAST_M, *guns, *doors, *(figure.reach_m for figure in figures.values())])
        """How far guns, doors, masts and models may stand out of the hull's radius."""
        _, owners, covers = kit.tags().T
        self._stock = _FixedMesh(kit.model(self.livery.accent, self.livery.gloss), owners, covers)
        self._modelled = _modelled_bodies(blueprint, figures)
        self.full_hp = [part.full_hp for part in blueprint.parts]
        self.intact = self.damaged(self.full_hp)

    def damaged(self, hp: list[float]) -> Model:
        """The stock art without the parts that are gone, and scorched by what the rest have taken."""
        return self._damaged(self._stock, hp)

    def body(self, hp: list[float]) -> list[Model]:
        """The same with the mod's models. There is always one, though it may be empty."""
        if hp == self.full_hp:
            models = [self.intact, *(body.whole for body in self._modelled)]
        else:
            models = [self._damaged(body, hp) for body in (self._stock, *self._modelled)]
        return [model for model in models if len(model.triangles)] or models[:1]

    def _damaged(self, body: _FixedMesh, hp: list[float]) -> Model:
        whole, health = body.whole, np.array(hp) / self.full_hp
        # One more entry, for `NO_PART` to index: nothing is covered by it.
        alive = np.append(health > 0.0, False)
        kept = alive[body.owners] & ~alive[body.covers]
        vertices = whole.vertices[kept]
        wear = wear_at(health)[body.owners[kept]]
        holes = self.blueprint.centres.T[health <= 0.0][:MOST_SCORCHES].astype(np.float32)
        if len(holes):
            points = vertices[:, Vertex.POSITION]
            squares = (holes * holes).sum(axis=1)[:, None] - 2.0 * holes @ points.T
            nearest_m = np.sqrt(np.maximum(squares.min(axis=0) + (points * points).sum(axis=1), 0.0))
            wear = np.maximum(wear, SCORCH * (1.0 - nearest_m / SCORCH_M))
        vertices[:, Vertex.WEAR] = wear
        triangles = (np.cumsum(kept) - 1).astype(np.uint32)[whole.triangles[kept[whole.triangles[:, 0]]]]
        return replace(whole, vertices=vertices, triangles=triangles)

    @cached_property
    def shards(self) -> list[Model]:
        return [shard(self.livery, seed) for seed in range(SHARD_SHAPES)]

    @cached_property
    def tips(self) -> dict[Vec, tuple[int, Vec]]:
        """For each way along an axis, the part that reaches farthest and the middle of its face there."""
        return {way: self._outermost(way, ZERO) for way in WAYS}

    @cached_property
    def jets(self) -> dict[Vec, list[tuple[int, Vec]]]:
        """Likewise two places well apart, from which gas may leave."""
        apart = {way: (1.0, 0.0, 0.0) if way[2] else (0.0, 0.0, 1.0) for way in WAYS}
        return {
            way: [self._outermost(way, scale(apart[way], lean)) for lean in (-JET_LEAN, JET_LEAN)]
            for way in WAYS
        }

    def _outermost(self, way: Vec, lean: Vec) -> tuple[int, Vec]:
        centres, extents = self.blueprint.centres, self.blueprint.extents
        reaches = np.dot(add(way, lean), centres) + np.dot(np.abs(way), extents)
        number = int(np.argmax(reaches - 1e-3 * np.linalg.norm(centres, axis=0)))
        x, y, z = (centres[:, number] + extents[:, number] * way).tolist()
        return number, (x, y, z)


def wear_at(health: Floats) -> Floats:
    """How scorched a part is that has this share of its hit points."""
    wear: Floats = np.sqrt(np.clip(1.0 - health, 0.0, 1.0)) * 0.7
    return wear


def _modelled_bodies(blueprint: Blueprint, figures: dict[int, Figure]) -> list[_FixedMesh]:
    """One for each finish, however many sections share it."""
    owners, patches = [], []
    for number, figure in figures.items():
        part = blueprint.parts[number]
        patches += [moved(patch, placed(part.centre, part.rotation)) for patch in figure.body.patches]
        owners += [number] * len(figure.body.patches)
    bodies = []
    for numbers in by_finish(patches).values():
        of_vertices = np.repeat([owners[n] for n in numbers], [len(patches[n].vertices) for n in numbers])
        bodies.append(
            _FixedMesh(joined([patches[n] for n in numbers]), of_vertices, np.full_like(of_vertices, NO_PART))
        )
    return bodies


_recent: deque[HullArt] = deque(maxlen=ARTS_KEPT)


def hull_art(blueprint: Blueprint) -> HullArt:
    """The stock art. It is shared between games, since building one costs several frames."""
    for art in _recent:
        if (art.blueprint.key, art.blueprint.design) == (blueprint.key, blueprint.design):
            return art
    _recent.appendleft(HullArt(blueprint, {}))
    return _recent[0]
