"""A section's models as one fixed body and the limbs that move, all in metres in the section's frame."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from math import cos, radians, sin
from typing import NamedTuple

import numpy as np

from components import vec
from components.ship import CELL_M
from components.vec import IDENTITY, STARBOARD, UP, ZERO, Quat, Vec
from content.defs import sections as kinds
from engine.render.imported.gltf import Finish, Node, Patch
from engine.render.scene import Floats, Model, Surface, Vertex, facing, turn

YAW, PITCH = "yaw", "pitch"
Levels = dict[kinds.Cue | str, float]
"""How far each cue's track has run, and a turret's two angles."""
Pose = tuple[Quat, Vec]
"""A rotation about the section's origin, and then a shift."""
AT_REST: Pose = (IDENTITY, ZERO)
SLAT = re.compile(r"([lr])([0-9]{1,6})$")
MOST_LIMBS = 64
WEAR_STEPS = 10


class Mover(NamedTuple):
    """One way in which a limb moves from its modelled pose."""

    driver: kinds.Cue | str
    step: Callable[[float], Pose]
    """From a level to a pose in the node's own frame, in its parent's units."""
    origin: Vec
    frame: Quat
    unit_m: float

    def pose(self, levels: Levels) -> Pose:
        rotation, shift = self.step(levels.get(self.driver, 0.0))
        rotation = vec.compose(self.frame, vec.compose(rotation, vec.inverse(self.frame)))
        moved = vec.along(self.origin, vec.rotate(self.frame, shift), self.unit_m)
        return rotation, vec.sub(moved, vec.rotate(rotation, self.origin))


@dataclass(slots=True)
class Limb:
    parent: "Limb | None" = None
    movers: list[Mover] = field(default_factory=list)
    patches: list[Patch] = field(default_factory=list)
    _models: dict[float, list[Model]] = field(default_factory=dict)

    def models(self, wear: float) -> list[Model]:
        """Scorched by about that much."""
        wear = round(wear * WEAR_STEPS) / WEAR_STEPS
        if wear not in self._models:
            self._models[wear] = models_of(self.patches)
            for model in self._models[wear]:
                model.vertices[:, Vertex.WEAR] = wear
        return self._models[wear]

    def pose(self, levels: Levels) -> Pose:
        rotation, shift = self.parent.pose(levels) if self.parent else AT_REST
        for mover in self.movers:
            own_rotation, own_shift = mover.pose(levels)
            rotation, shift = (
                vec.compose(rotation, own_rotation),
                vec.add(shift, vec.rotate(rotation, own_shift)),
            )
        return rotation, shift


class Figure:
    def __init__(self, tracks: tuple[kinds.Animation, ...] = ()) -> None:
        self._tracks = [track for track in tracks if track.node_prefix]
        self.body = Limb()
        self.limbs: list[Limb] = []

    @property
    def triangles(self) -> int:
        return sum(len(patch.triangles) for limb in (self.body, *self.limbs) for patch in limb.patches)

    @cached_property
    def reach_m(self) -> float:
        """From the section's centre, however its limbs move."""
        reaches = [0.0]
        for limb in (self.body, *self.limbs):
            reach_m = max((model.reach_m for model in limb.models(0.0)), default=0.0)
            moving: Limb | None = limb
            while moving:
                reach_m += sum(
                    2.0 * vec.length(each.origin) + each.unit_m * vec.length(each.step(1.0)[1])
                    for each in moving.movers
                )
                moving = moving.parent
            reaches.append(reach_m)
        return max(reaches)

    def add_joint(self, joint: kinds.Joint, model_of: Callable[[str | None], Node | None]) -> None:
        """A turret's, with all that it carries."""
        pending = [(joint, self.body, ZERO)]
        while pending:
            joint, limb, at = pending.pop()
            at = vec.along(at, joint.offset, CELL_M)
            movers = [
                Mover(cue, step, at, IDENTITY, CELL_M) for cue, step in self._steps(joint.name or "", {})
            ]
            if joint.axis is not None:
                driver, axis = (YAW, UP) if abs(joint.axis[1]) > abs(joint.axis[0]) else (PITCH, STARBOARD)
                movers.append(Mover(driver, _Swing(axis, 1.0), at, IDENTITY, CELL_M))
            limb = self._limb(limb, movers)
            if model := model_of(joint.render_mesh):
                self.add_model(model, joint.render_mesh_transform, limb, at)
            pending += [(child, limb, at) for child in joint.children]

    def add_model(
        self, root: Node, placing: kinds.MeshTransform | None, limb: Limb | None = None, at: Vec = ZERO
    ) -> None:
        placing = placing or kinds.MeshTransform()
        start = placed(vec.along(at, placing.position, CELL_M), vec.normalized(placing.rotation))
        slats = _slat_ranks(root)
        pending = [(root, limb or self.body, start @ np.diag([*vec.scale(placing.scale, CELL_M), 1.0]))]
        while pending:
            node, limb, above = pending.pop()
            matrix = above @ node.matrix
            if steps := [*self._steps(node.name, slats)]:
                _, up, back, origin = (tuple(column) for column in matrix[:3].T.tolist())
                frame, unit_m = (
                    facing(vec.scale(back, -1.0), up),
                    abs(np.linalg.det(above[:3, :3])) ** (1 / 3),
                )
                limb = self._limb(limb, [Mover(cue, step, origin, frame, unit_m) for cue, step in steps])
            limb.patches += [moved(patch, matrix) for patch in node.patches]
            pending += [(child, limb, matrix) for child in node.children]

    def _limb(self, parent: Limb, movers: list[Mover]) -> Limb:
        """Past the limit, a node stays as it was modelled."""
        if not movers or len(self.limbs) >= MOST_LIMBS:
            return parent
        self.limbs.append(Limb(parent, movers))
        return self.limbs[-1]

    def _steps(self, name: str, slats: dict[str, int]) -> Iterator[tuple[kinds.Cue, Callable[[float], Pose]]]:
        for track in self._tracks:
            if not name.startswith(track.node_prefix):
                continue
            match track.motion:
                case kinds.RotateX(degrees):
                    yield track.cue, _Swing(STARBOARD, radians(degrees))
                case kinds.Translate(offset):
                    yield track.cue, _Slide(offset)
                case kinds.Fold() as fold if slat := name in slats and SLAT.search(name):
                    yield track.cue, _Fold(fold, 1.0 if slat[1] == "l" else -1.0, slats[name])


@dataclass(frozen=True, slots=True)
class _Swing:
    axis: Vec
    full_rad: float

    def __call__(self, level: float) -> Pose:
        return turn(self.axis, self.full_rad * level), ZERO


@dataclass(frozen=True, slots=True)
class _Slide:
    offset: Vec

    def __call__(self, level: float) -> Pose:
        return IDENTITY, vec.scale(self.offset, level)


@dataclass(frozen=True, slots=True)
class _Fold:
    """A slat turns about its middle, the other way from its neighbours, and closes up towards its side."""

    fold: kinds.Fold
    side: float
    rank: int
    """0 for the slat at that side."""

    def __call__(self, level: float) -> Pose:
        angle_rad, width = radians(self.fold.degrees) * level, self.fold.slat_width
        saved = width - width * cos(angle_rad) - self.fold.slat_thickness * abs(sin(angle_rad))
        shift = (self.side * (self.rank + 0.5) * saved, 0.0, 0.0)
        return turn(UP, angle_rad * self.side * (-1) ** self.rank), shift


def _slat_ranks(root: Node) -> dict[str, int]:
    """Each slat's place among those of its name and side, whether they are numbered from 0 or from 1."""
    nodes, rows = [root], dict[str, list[tuple[int, str]]]()
    for node in nodes:
        nodes += node.children
        if slat := SLAT.search(node.name):
            rows.setdefault(node.name[: slat.start(2)], []).append((int(slat[2]), node.name))
    return {name: rank for row in rows.values() for rank, (_, name) in enumerate(sorted(row))}


def placed(offset: Vec, rotation: Quat) -> Floats:
    matrix = np.identity(4)
    matrix[:3, :3], matrix[:3, 3] = vec.matrix(rotation), offset
    return matrix


def moved(patch: Patch, matrix: Floats) -> Patch:
    """A mirrored patch has its triangles turned round, so that they still face outward."""
    linear, vertices = matrix[:3, :3], patch.vertices.copy()
    is_mirrored = np.linalg.det(linear) < 0.0
    vertices[:, Vertex.POSITION] = vertices[:, Vertex.POSITION] @ linear.T + matrix[:3, 3]
    # The cofactors turn normals as the inverse would, and exist for a flattened model too.
    cofactors = np.cross(np.roll(linear.T, -1, axis=0), np.roll(linear.T, -2, axis=0))
    normals = vertices[:, Vertex.NORMAL] @ cofactors * (-1.0 if is_mirrored else 1.0)
    vertices[:, Vertex.NORMAL] = normals / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30)
    return Patch(vertices, patch.triangles[:, ::-1] if is_mirrored else patch.triangles, patch.finish)


def by_finish(patches: list[Patch]) -> dict[Finish, list[int]]:
    """The numbers of those that can be drawn together."""
    groups: dict[Finish, list[int]] = {}
    for number, patch in enumerate(patches):
        groups.setdefault(patch.finish, []).append(number)
    return groups


def joined(patches: list[Patch]) -> Model:
    """One model of patches that have one finish."""
    starts, finish = np.cumsum([0] + [len(patch.vertices) for patch in patches]), patches[0].finish
    triangles = np.vstack([patch.triangles + start for patch, start in zip(patches, starts, strict=False)])
    vertices = np.vstack([patch.vertices for patch in patches])
    return Model(
        vertices,
        triangles.astype(np.uint32),
        Surface.MODELLED,
        finish.glow,
        0.5,
        finish.colours,
        finish.glows,
    )


def models_of(patches: list[Patch]) -> list[Model]:
    return [joined([patches[number] for number in numbers]) for numbers in by_finish(patches).values()]
