"""A design's model, built once, and the version of it that shows one hull's damage."""

from collections import deque
from dataclasses import replace
from functools import cached_property

import numpy as np

from components.vec import ZERO, Vec, add, length, scale
from engine.render.art.fittings import Fitter
from engine.render.art.kit import Kit
from engine.render.art.objects import shard
from engine.render.art.skin import AXES, Skin, is_plated
from engine.render.art.styles import LIVERIES, PLAIN
from engine.render.scene import Model, Vertex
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


class HullArt:
    def __init__(self, blueprint: Blueprint) -> None:
        self.blueprint = blueprint
        self.livery = LIVERIES.get(blueprint.design.presentation.style or "", PLAIN)
        kit = Kit()
        Skin(kit, blueprint, self.livery).build()
        fitter = Fitter(kit, self.livery)
        unplated = [number for number in range(blueprint.section_count) if not is_plated(blueprint, number)]
        self.moving = {number: fitter.fit(blueprint, number) for number in unplated}
        guns = [length(rig.pivot) + self.moving[n]["gun"].reach_m for n, rig in blueprint.turrets.items()]
        doors = [
            2.0 * min(blueprint.parts[n].half[:2]) for n, moving in self.moving.items() if "door" in moving
        ]
        self.dressing_m = max([MAST_M, *guns, *doors])
        """How far guns, doors and masts may stand out of the hull's radius."""
        self._whole = kit.model(self.livery.accent, self.livery.gloss)
        _, self._owners, self._covers = kit.tags().T
        self.full_hp = [part.full_hp for part in blueprint.parts]
        self.intact = self.damaged(self.full_hp)

    def damaged(self, hp: list[float]) -> Model:
        """Without the parts that are gone, and scorched by what the rest have taken."""
        health = np.array(hp) / self.full_hp
        # One more entry, for `NO_PART` to index: nothing is covered by it.
        alive = np.append(health > 0.0, False)
        kept = alive[self._owners] & ~alive[self._covers]
        vertices = self._whole.vertices[kept]
        wear = np.sqrt(np.clip(1.0 - health, 0.0, 1.0))[self._owners[kept]] * 0.7
        holes = self.blueprint.centres.T[health <= 0.0][:MOST_SCORCHES].astype(np.float32)
        if len(holes):
            points = vertices[:, Vertex.POSITION]
            squares = (holes * holes).sum(axis=1)[:, None] - 2.0 * holes @ points.T
            nearest_m = np.sqrt(np.maximum(squares.min(axis=0) + (points * points).sum(axis=1), 0.0))
            wear = np.maximum(wear, SCORCH * (1.0 - nearest_m / SCORCH_M))
        vertices[:, Vertex.WEAR] = wear
        triangles = self._whole.triangles[kept[self._whole.triangles[:, 0]]]
        return replace(
            self._whole, vertices=vertices, triangles=(np.cumsum(kept) - 1).astype(np.uint32)[triangles]
        )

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


_recent: deque[HullArt] = deque(maxlen=ARTS_KEPT)


def hull_art(blueprint: Blueprint) -> HullArt:
    """Shared between games, since building one costs several frames and each reset would repeat it."""
    for art in _recent:
        if (art.blueprint.key, art.blueprint.design) == (blueprint.key, blueprint.design):
            return art
    _recent.appendleft(HullArt(blueprint))
    return _recent[0]
