"""Builds models out of flat faces, bevelled prisms and turned shapes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress, pairwise
from math import cos, sin, tau

import numpy as np

from components import vec
from components.vec import IDENTITY, ZERO, Quat, Vec
from engine.render.art.textures import Tile, tile_uv
from engine.render.scene import Model, Rgb, Vertex

Flat = tuple[float, float]
NO_PART = -1
SQUARE: tuple[Flat, ...] = ((0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0))
UPRIGHT: Quat = (-(0.5**0.5), 0.0, 0.0, 0.5**0.5)
"""Turns a shape that was built along +Z to stand along +Y."""
LAMP_ALBEDO = 0.06


@dataclass(frozen=True, slots=True)
class Paint:
    colour: Rgb
    tile: Tile = Tile.PLAIN
    glow: float = 0.0

    def shaded(self, factor: float) -> "Paint":
        return replace(self, colour=vec.scale(self.colour, factor))

    def tiled(self, tile: Tile) -> "Paint":
        return replace(self, tile=tile)


def lamp(colour: Rgb, strength: float = 2.0) -> Paint:
    """Dark glass while it is off."""
    return Paint(vec.scale(colour, LAMP_ALBEDO), glow=strength / LAMP_ALBEDO)


class Kit:
    """Faces are added in the frame set by `place`, and belong to the part set in `owner`."""

    def __init__(self) -> None:
        self.owner = 0
        self._offset, self._matrix = ZERO, vec.matrix(IDENTITY)
        self._rows: list[tuple[float, ...]] = []
        self._tags: list[tuple[int, int, int]] = []
        self._triangles: list[tuple[int, int, int]] = []

    def place(self, offset: Vec = ZERO, rotation: Quat = IDENTITY) -> "Kit":
        self._offset, self._matrix = offset, vec.matrix(rotation)
        return self

    def face(
        self,
        points: Sequence[Vec],
        paint: Paint,
        uv: Sequence[Flat] | None = None,
        normals: Sequence[Vec] | None = None,
        cover: int = NO_PART,
    ) -> None:
        """A convex polygon, anticlockwise from outside. It is left out while the part `cover` is alive."""
        count, first = len(points), len(self._rows)
        if normals is None:
            diagonals = vec.sub(points[count // 2], points[0]), vec.sub(points[-1], points[count // 4])
            normals = [vec.unit(vec.cross(*diagonals), vec.UP)] * count
        for point, normal, at in zip(points, normals, uv or (SQUARE * count)[:count], strict=True):
            position = vec.add(self._offset, vec.apply(self._matrix, point))
            self._rows.append(
                (*position, *vec.apply(self._matrix, normal), *paint.colour, *at, paint.glow, 0.0)
            )
        self._tags += [(paint.tile, self.owner, cover)] * count
        self._triangles += [(first, first + n, first + n + 1) for n in range(1, count - 1)]

    def prism(
        self,
        stations: Sequence[tuple[float, float, float]],
        paint: Paint,
        bevel: float = 0.0,
        at: Flat = (0.0, 0.0),
        capped: tuple[bool, bool] = (True, True),
    ) -> None:
        """A shape along Z through (z, half width, half height), with its long edges bevelled.

        An end that another shape hides needs no cap, and a software renderer would shade all of it.
        """
        rings = []
        for z, x, y in stations:
            cut = min(bevel, 0.6 * min(x, y))
            half = [(x, cut - y), (x, y - cut), (x - cut, y), (cut - x, y)] if bevel else [(x, -y), (x, y)]
            rings.append([(at[0] + side * a, at[1] + side * b, z) for side in (1, -1) for a, b in half])
        plain, longest = paint.tiled(Tile.PLAIN), max(b[0] - a[0] for a, b in pairwise(stations))
        for near, far in pairwise(rings):
            for n in range(len(near)):
                broad = far[0][2] - near[0][2] >= longest and (n % 2 or not bevel)
                self.face([near[n - 1], near[n], far[n], far[n - 1]], paint if broad else plain)
        for ring, (_, x, y) in compress([(rings[0][::-1], stations[0]), (rings[-1], stations[-1])], capped):
            uv = [(0.5 + (a - at[0]) / (2 * x), 0.5 + (b - at[1]) / (2 * y)) for a, b, _ in ring]
            self.face(ring, plain, uv)

    def box(self, centre: Vec, half: Vec, paint: Paint, bevel: float = 0.0) -> None:
        """Adds nothing for a box with no width or height, such as the rim of a door that fills its face."""
        (x, y, z), middle = half, centre[2]
        if not (x and y):
            return
        stations = [(middle - z + bevel, x, y), (middle + z - bevel, x, y)]
        if bevel:
            stations = [(middle - z, x - bevel, y - bevel), *stations, (middle + z, x - bevel, y - bevel)]
        self.prism(stations, paint, bevel, centre[:2])

    def lathe(
        self, profile: Sequence[tuple[float, float, Paint]], sides: int = 12, at: Flat = (0.0, 0.0)
    ) -> None:
        """Turns (z, radius, the paint from there on) about Z. Where z runs backwards, it faces inwards."""
        spokes = [(cos(tau * (n + 0.5) / sides), sin(tau * (n + 0.5) / sides)) for n in range(sides)]
        for (z0, r0, paint), (z1, r1, _) in pairwise(profile):
            out, back, _ = vec.unit((z1 - z0, r0 - r1, 0.0))
            for n in range(sides):
                corners = [
                    (spokes[n - 1], r0, z0),
                    (spokes[n], r0, z0),
                    (spokes[n], r1, z1),
                    (spokes[n - 1], r1, z1),
                ]
                points = [(at[0] + x * r, at[1] + y * r, z) for (x, y), r, z in corners]
                normals = [(x * out, y * out, back) for (x, y), _, _ in corners] if sides > 8 else None
                self.face(points, paint, normals=normals)

    def rod(self, start_z: float, end_z: float, radius: float, paint: Paint, at: Flat = (0.0, 0.0)) -> None:
        ends = ((start_z, 0.0), (start_z, radius), (end_z, radius), (end_z, 0.0))
        self.lathe([(z, r, paint) for z, r in ends], 6, at)

    def model(self, accent: Rgb = (1.0, 1.0, 1.0), gloss: float = 0.7) -> Model:
        vertices = np.array(self._rows, np.float32).reshape(-1, Vertex.COLUMNS)
        vertices[:, Vertex.UV] = tile_uv(self.tags()[:, 0], vertices[:, Vertex.UV])
        return Model(
            vertices, np.array(self._triangles, np.uint32).reshape(-1, 3), accent=accent, gloss=gloss
        )

    def tags(self) -> np.typing.NDArray[np.int64]:
        """Each vertex's tile, owner and cover."""
        return np.array(self._tags, np.int64).reshape(-1, 3)
