"""A rock's model: its seeded shape as a stretched ball, and a finer surface from its voxels where it is cut.

The fine surface is a surface net, made brick by brick and remade only where voxels change. It covers the
carved bricks and their neighbours, and the ball is cut away inside that, so the two overlap where they meet.
"""

from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import combinations, product

import numpy as np
from numpy.typing import NDArray

from components.scenery import Rock, Voxel
from engine.render.art.distant import clustered
from engine.render.scene import Floats, Model, Rgb, Surface, Vertex
from systems.physics.rocks import BRICK, VOXEL_M, seeded_radii, solid_voxels

Ints = NDArray[np.int64]
Patch = tuple[Floats, Ints]
"""Rows of position, normal and how freshly cut; and triangles."""

BRICK_M = BRICK * VOXEL_M
PAD = 3
GRAIN_FROM_LEVEL = 2
NO_PATCH: Patch = (np.zeros((0, 7)), np.zeros((0, 3), np.int64))
CRAG_M = 3.0
"""The most that the drawn surface strays from the solid one, which is known only to a voxel."""
NEIGHBOURS = np.array(list(product((-1, 0, 1), repeat=3)))
CELL_CORNERS = np.array(list(product((0, 1), repeat=3)))
CELL_EDGES = np.array([(a, b) for a, b in combinations(range(8), 2) if (a ^ b).bit_count() == 1])


@dataclass(frozen=True, slots=True)
class _Stone:
    colours: tuple[Rgb, Rgb]
    cut: Rgb
    """Multiplies the colour inside a crater."""
    gloss: float


_STONES = {
    "rock": _Stone(((0.27, 0.2, 0.135), (0.15, 0.145, 0.14)), (0.62, 0.42, 0.32), 0.08),
    "metal": _Stone(((0.125, 0.15, 0.19), (0.07, 0.07, 0.075)), (1.5, 1.35, 1.15), 1.6),
    "ice": _Stone(((0.28, 0.42, 0.56), (0.11, 0.25, 0.44)), (0.45, 0.75, 1.05), 1.0),
    "carbon": _Stone(((0.06, 0.058, 0.058), (0.028, 0.028, 0.032)), (1.6, 1.3, 1.1), 0.12),
    "plain": _Stone(((0.34, 0.34, 0.34), (0.25, 0.25, 0.25)), (0.55, 0.55, 0.55), 0.08),
}


def _units(vectors: Floats) -> Floats:
    units: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return units


def _split(directions: Floats, triangles: Ints) -> tuple[Floats, Ints]:
    """Each triangle of a ball as four."""
    ends = np.sort(triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2), axis=1)
    edges, middles = np.unique(ends[:, 0] * len(directions) + ends[:, 1], return_inverse=True)
    first, second = np.divmod(edges, len(directions))
    six = np.hstack([triangles, middles.reshape(-1, 3) + len(directions)])
    finer = six[:, [0, 3, 5, 1, 4, 3, 2, 5, 4, 3, 4, 5]].reshape(-1, 3)
    return np.vstack([directions, _units(directions[first] + directions[second])]), finer


@cache
def _ball(level: int) -> tuple[Floats, Ints]:
    """An icosahedron, split `level` times."""
    if level:
        return _split(*_ball(level - 1))
    golden = (1 + 5**0.5) / 2
    points = _units(
        np.array([np.roll((0, a, b * golden), n) for n in range(3) for a in (-1, 1) for b in (-1, 1)])
    )
    faces = [
        f
        for f in combinations(range(12), 3)
        if all(points[a] @ points[b] > 0.4 for a, b in combinations(f, 2))
    ]
    return points, np.array([f if np.linalg.det(points[list(f)]) > 0 else f[::-1] for f in faces])


def _waves(points: Floats, seed: int, size_m: float) -> tuple[Floats, Floats]:
    """Smooth noise between about -1 and 1, and its gradient."""
    rng = np.random.default_rng(abs(seed))
    count = 14
    fineness = np.geomspace(1.0, 4.5, count)
    waves = _units(rng.normal(size=(count, 3))) * (fineness / size_m)[:, None]
    phases, weights = points @ waves.T + rng.uniform(0.0, 7.0, count), 0.42 / fineness**0.7
    return np.sin(phases) @ weights, (np.cos(phases) * weights) @ waves


def _seeded_points(rock: Rock, directions: Floats) -> Floats:
    directions = _units(directions)
    return directions * seeded_radii(rock.seed, rock.nominal_m, directions.T)[:, None]


def _seeded_surface(rock: Rock, directions: Floats) -> Floats:
    at = partial(_seeded_points, rock)
    east = _units(np.cross(directions, (0.013, 1.0, 0.027))) * 0.02
    north, points = np.cross(directions, east), at(directions)
    normals = _units(np.cross(at(directions + east) - points, at(directions + north) - points))
    return np.column_stack([points, normals, np.zeros(len(points))])


def _finish(rock: Rock, size_m: float, rows: Floats, triangles: Ints) -> Model:
    stone, points = _STONES[rock.kind], rows[:, :3]
    crags, slope = _waves(points, rock.seed, size_m / 5.5)
    blend = np.clip(0.5 + 0.8 * _waves(points, rock.seed + 1, size_m / 2.2)[0] - 0.25 * crags, 0.0, 1.0)[
        :, None
    ]
    vertices = np.zeros((len(rows), Vertex.COLUMNS), np.float32)
    vertices[:, Vertex.POSITION] = (
        points + rows[:, 3:6] * (np.clip(crags, -1, 1) * min(CRAG_M, size_m / 25))[:, None]
    )
    vertices[:, Vertex.NORMAL] = _units(rows[:, 3:6] - slope * size_m / 36)
    vertices[:, Vertex.COLOUR] = blend * stone.colours[1] + (1.0 - blend) * stone.colours[0]
    # Stone has no coordinates of its own: u holds how many times its texture repeats in a metre.
    vertices[:, Vertex.UV] = 0.8 / size_m
    vertices[:, Vertex.WEAR] = rows[:, 6]
    return Model(vertices, triangles.astype(np.uint32), Surface.STONE, stone.cut, stone.gloss)


def uncarved_model(rock: Rock, level: int) -> Model:
    """20 triangles at level 0, and four times as many at each further one."""
    directions, triangles = _ball(level)
    model = _finish(rock, 4.0 * rock.nominal_m, _seeded_surface(rock, directions), triangles)
    a, b, c = model.vertices[:, Vertex.POSITION][triangles.T]
    normals = np.cross(b - a, c - a).repeat(3, axis=0)
    sums = [np.bincount(triangles.ravel(), column) for column in normals.T]
    model.vertices[:, Vertex.OUTLINE] = _units(np.column_stack(sums))
    return replace(model, surface=Surface.BOULDER)


def _blur(field: Floats) -> Floats:
    """One voxel smaller on every side."""
    field = field[:-2] + 2.0 * field[1:-1] + field[2:]
    field = field[:, :-2] + 2.0 * field[:, 1:-1] + field[:, 2:]
    return (field[:, :, :-2] + 2.0 * field[:, :, 1:-1] + field[:, :, 2:]) / 64.0


def _net(field: Floats, cut: Floats) -> Patch:
    """Where the field, positive inside, crosses zero. It is a brick and two more voxels on each side."""
    slopes = np.moveaxis(np.array(np.gradient(field)), 0, -1)[1:-1, 1:-1, 1:-1]
    field, cut = field[1:-1, 1:-1, 1:-1], cut[1:-1, 1:-1, 1:-1]
    inside, side = field > 0.0, BRICK + 1
    corners_inside = sum(
        inside[i : i + side, j : j + side, k : k + side].astype(np.int8) for i, j, k in CELL_CORNERS
    )
    cells = np.argwhere((corners_inside > 0) & (corners_inside < 8))
    corners = tuple(np.moveaxis(cells[:, None] + CELL_CORNERS, -1, 0))
    first, second = np.moveaxis(field[corners][:, CELL_EDGES], -1, 0)
    crossed = (first > 0.0) != (second > 0.0)
    shares = (first / np.where(crossed, first - second, 1.0))[..., None]
    crossings = CELL_CORNERS[CELL_EDGES[:, 0]] * (1.0 - shares) + CELL_CORNERS[CELL_EDGES[:, 1]] * shares
    within = (crossings * crossed[..., None]).sum(axis=1) / crossed.sum(axis=1, keepdims=True)
    rows = np.column_stack(
        [cells + within - 1.0, _units(-slopes[corners].sum(axis=1)), cut[corners].mean(axis=1)]
    )
    numbers = np.zeros((side,) * 3, np.int64)
    numbers[tuple(cells.T)] = np.arange(len(cells))
    quads, own = [], inside[1:side, 1:side, 1:side]
    for axis in range(3):
        step, u, v = np.roll(np.identity(3, np.int64), -axis, axis=0)
        at = np.argwhere(own != inside[tuple(slice(1 + n, side + n) for n in step)]) + 1
        quad = np.column_stack([numbers[tuple((at - back).T)] for back in (u + v, v, 0, u)])
        quads.append(np.where(inside[tuple(at.T)][:, None], quad, quad[:, ::-1]))
    return rows, np.vstack(quads)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def _brick_patch(rock: Rock, brick: Voxel) -> Patch | None:
    side = BRICK + 2 * PAD
    voxels = np.indices((side,) * 3).reshape(3, -1) + np.array(brick)[:, None] * BRICK - PAD
    solid = solid_voxels(rock, voxels).reshape((side,) * 3)
    if solid.all() or not solid.any():
        return None
    inner = (slice(1, -1),) * 3
    fullness = _blur(solid.astype(float))
    field, cut = fullness - 0.5, np.ones_like(fullness)
    if rock.nominal_m:
        # Away from craters the seeded surface is known exactly, and is smoother than its voxels.
        ranges = np.linalg.norm(voxels, axis=0)
        radii = seeded_radii(rock.seed, rock.nominal_m, voxels / np.maximum(ranges, 1e-9)) / VOXEL_M
        depth = (radii - ranges).reshape((side,) * 3)
        cut = _blur(((depth > 0.0) & ~solid).astype(float))
        field = np.minimum(0.4 * depth[inner], 0.5 - cut / np.maximum(cut + fullness, 1e-9))
        cut = np.minimum(3.0 * cut, 1.0)
    # Blurring must not lose a thin wall or close a narrow hole.
    least = 0.001 + 0.1 * cut
    rows, triangles = _net(np.where(solid[inner], np.maximum(field, least), np.minimum(field, -least)), cut)
    rows[:, :3] = (rows[:, :3] + np.array(brick) * BRICK) * VOXEL_M
    return rows, triangles


class CarvedRock:
    """Keeps one carved rock's model up with its voxels."""

    def __init__(self) -> None:
        self._forget()

    def _forget(self) -> None:
        self._radius_m = 0.0
        self._bricks = np.zeros((0, BRICK, BRICK, BRICK), np.bool_)
        self._patches: dict[Voxel, Patch | None] = {}
        self._ball = NO_PATCH
        self._revision = -1
        self._models: dict[int, Model] = {}

    def model(self, rock: Rock, radius_m: float, coarseness: int) -> Model:
        """Each step of coarseness halves the detail. Earlier calls change only the cost."""
        if rock.revision < self._revision:  # A replay has gone back.
            self._forget()
        if (rock.revision, radius_m) != (self._revision, self._radius_m):
            before = len(self._bricks), len(self._patches), self._radius_m
            self._radius_m = radius_m
            self._remesh(rock)
            if rock.nominal_m and before != (len(self._bricks), len(self._patches), radius_m):
                self._ball = self._untouched(rock)
            patches = [
                *(patch for brick in sorted(self._patches) if (patch := self._patches[brick])),
                self._ball,
            ]
            starts = np.cumsum([0] + [len(rows) for rows, _ in patches])
            triangles = np.vstack([each + start for (_, each), start in zip(patches, starts, strict=False)])
            size_m = 4.0 * rock.nominal_m or max(self._radius_m, 40.0)
            self._models = {0: _finish(rock, size_m, np.vstack([rows for rows, _ in patches]), triangles)}
            self._revision = rock.revision
        if coarseness not in self._models:
            self._models[coarseness] = clustered(self._models[0], VOXEL_M * 2**coarseness)
        return self._models[coarseness]

    def _remesh(self, rock: Rock) -> None:
        stale: set[Voxel] = set()
        for place in np.argwhere(rock.slots >= 0):
            slot, reached = rock.slots[tuple(place)], NEIGHBOURS
            if slot < len(self._bricks):
                changed = np.argwhere(rock.bricks[slot] != self._bricks[slot])
                if not len(changed):
                    continue
                lowest, highest = (changed.min(axis=0) - PAD) // BRICK, (changed.max(axis=0) + PAD) // BRICK
                reached = NEIGHBOURS[((lowest <= NEIGHBOURS) & (highest >= NEIGHBOURS)).all(axis=1)]
            stale.update((i, j, k) for i, j, k in (place - rock.span + reached).tolist())
        self._bricks = rock.bricks.copy()
        for brick in sorted(stale):
            self._patches[brick] = _brick_patch(rock, brick)

    def _untouched(self, rock: Rock) -> Patch:
        """The ball, without what the patches cover."""
        directions, triangles = _ball(4)
        points = _seeded_points(rock, directions)
        covered = np.zeros(np.add(rock.slots.shape, 2), np.bool_)
        covered[tuple((np.array(list(self._patches)) + rock.span + 1).T)] = True
        centres = (np.argwhere(rock.slots >= 0) - rock.span + 0.5) * BRICK_M
        edge_m = 0.08 * self._radius_m
        # On a very large rock, one triangle could span a crater with all its corners outside the patches.
        while edge_m > BRICK_M / 2:
            squares = (centres * centres).sum(axis=1) - 2.0 * points @ centres.T
            near = squares.min(axis=1) + (points * points).sum(axis=1) < (BRICK_M + 2 * edge_m) ** 2
            coarse = near[triangles[:, 0]]
            directions, finer = _split(directions, triangles[coarse])
            triangles = np.vstack([triangles[~coarse], finer])
            points = np.vstack([points, _seeded_points(rock, directions[len(points) :])])
            edge_m /= 2
        rows = _seeded_surface(rock, directions)
        inside = np.ones(len(rows), np.bool_)
        for margin_m in (CELL_CORNERS * 2 - 1) * VOXEL_M:
            inside &= covered[
                tuple((np.floor((rows[:, :3] + margin_m) / BRICK_M).astype(int) + rock.span + 1).T)
            ]
        return rows, triangles[~inside[triangles].all(axis=1)]
