"""Multisampling for the props alone, in only those tiles of the picture that they touch.

The sky, planets and sprites have smooth edges already, and on a software renderer a multisampled pixel costs
three times a plain one.
"""

from itertools import zip_longest

import numpy as np
from numpy.typing import NDArray

from components import vec
from engine.render.gpu import Mesh, Program, Size, Target, Texture, gl
from engine.render.passes.common import SCREEN_VERTEX, Uniforms, fill_boxes, sphere_boxes
from engine.render.scene import NEAR_M, Camera, Floats, Pebble, Pebbles, Prop

TILE_PX = 8
TILED_FROM_PX = 40_000
"""In a smaller picture, such as the inset, finding the tiles costs more than it saves."""
WHOLE = np.array([(0.0, 0.0, 1.0, 1.0)])
SNUG_FROM_TILES = 150
"""A prop whose sphere's box has more tiles than this is worth a closer fit."""
WAYS = np.array([(np.cos(angle), np.sin(angle)) for angle in (np.arange(12) - 2.5) * np.pi / 6], np.float32)
"""The sides of that fit face these ways: the first half to the right, and none straight up or down."""
TILE_REACHES = np.abs(WAYS).sum(axis=1) * TILE_PX / 2
"""How far a tile reaches from its middle in each of them."""

_WIPE = "out vec4 colour;\nvoid main() { colour = vec4(0.0); }"
_RESOLVE = """
uniform sampler2DMS colours, depths;
uniform float depth_floor;
out vec4 colour;
void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 total = vec4(0.0);
    for (int i = 0; i < SAMPLES; i++) total += texelFetch(colours, pixel, i);
    colour = total / float(SAMPLES);
    // The depth of the first sample that is covered. Only at an edge is more than one fetched.
    int i = 0, empty = total.a > 0.0 ? SAMPLES - int(total.a) : 0;
    float depth;
    do depth = texelFetch(depths, pixel, i).r; while (++i <= empty && depth <= depth_floor);
    gl_FragDepth = depth;
}
"""


class Layer:
    """The multisampled picture of the props."""

    def __init__(self, size: Size, samples: int) -> None:
        self.depth = Texture(size, gl.GL_DEPTH_COMPONENT32F, samples)
        self.target = Target(Texture(size, samples=samples), self.depth)


def _reaches_px(camera: Camera, prop: Prop) -> NDArray[np.float32] | None:
    """How far the prop reaches from the picture's middle in each of `WAYS`. None if it passes the camera."""
    to_camera = vec.compose(vec.inverse(camera.rotation), prop.rotation)
    origin, main = camera.local(prop.position), prop.pieces[0]
    places = [vec.add(origin, vec.rotate(to_camera, piece.offset)) for piece in prop.pieces]
    turning = np.array(vec.matrix(vec.compose(to_camera, main.rotation)), np.float32) * main.scale
    points = (
        np.hstack([each.model.points for each in prop.pieces[: prop.fixed]])
        if prop.fixed > 1
        else main.model.points
    )
    local = turning @ points + np.array(places[0], np.float32)[:, None]
    if not local.size or local[2].max() > -NEAR_M:
        return None
    reaches: NDArray[np.float32] = (WAYS @ (local[:2] / -local[2])).max(axis=1)
    if len(prop.pieces) > prop.fixed:
        # The moving parts are small, and each counts as the box about its sphere.
        radii = np.array([piece.model.reach_m * piece.scale for piece in prop.pieces[prop.fixed :]])
        centres = np.array(places[prop.fixed :]).T
        if (centres[2] + radii).max() > -NEAR_M:
            return None
        out = WAYS @ centres[:2] + radii
        reaches = np.maximum(reaches, (out / (-centres[2] - np.copysign(radii, out))).max(axis=1))
    return reaches * camera.focal_px


def _touched_boxes(camera: Camera, props: list[Prop], pebbles: Pebbles) -> Floats:
    """Runs of tiles that cover every prop, and no pixel twice."""
    spheres = np.array([(*prop.position, prop.radius_m) for prop in props]).reshape(-1, 4)
    if pebbles.models:
        spheres = np.vstack([spheres, pebbles.table[:, [0, 1, 2, Pebble.RADIUS_M]]])
    centres, radii = spheres[:, :3], spheres[:, 3]
    tiles = np.array(camera.size * 2) / TILE_PX
    boxes = (sphere_boxes(camera, centres, radii) * tiles).astype(int) + np.array([0, 0, 1, 1])
    # An empty column on each side gives every run both its edges.
    padded = np.zeros((int(tiles[1]) + 1, int(tiles[0]) + 3), np.bool_)
    touched = padded[:, 1:-1]
    for (left, bottom, right, top), prop in zip_longest(boxes.tolist(), props):
        large = (right - left) * (top - bottom) > SNUG_FROM_TILES
        if prop is None or not large or (reaches := _reaches_px(camera, prop)) is None:
            touched[bottom:top, left:right] = True
            continue
        y = (np.arange(bottom, top) + 0.5) * TILE_PX - camera.size[1] / 2
        # Each side of the fit ends a row somewhere: on the right, or else on the left.
        ends = ((reaches + TILE_REACHES)[:, None] - WAYS[:, 1:] * y) / WAYS[:, :1]
        x = (np.arange(left, right) + 0.5) * TILE_PX - camera.size[0] / 2
        first, last = ends[len(WAYS) // 2 :].max(axis=0), ends[: len(WAYS) // 2].min(axis=0)
        touched[bottom:top, left:right] |= (first[:, None] <= x) & (x <= last[:, None])
    cells = padded.ravel()
    rows, edges = np.divmod(np.flatnonzero(cells[1:] != cells[:-1]), padded.shape[1])
    runs: Floats = np.column_stack([edges[::2], rows[::2], edges[1::2], rows[::2] + 1]) / tiles
    return runs


class SmoothingPass:
    def __init__(self, samples: int, tiled: bool) -> None:
        """A GPU is not `tiled`: it is through the whole picture before the tiles would be found."""
        self._tiled = tiled
        self._wipe = Program(SCREEN_VERTEX, _WIPE)
        self._resolve = Program(SCREEN_VERTEX, f"#define SAMPLES {samples}\n{_RESOLVE}")
        self._tiles = Mesh([2])

    def begin(self, camera: Camera, props: list[Prop], pebbles: Pebbles, layer: Layer) -> None:
        """Binds the layer, wiped wherever a prop may fall."""
        tiled = self._tiled and camera.size[0] * camera.size[1] > TILED_FROM_PX
        fill_boxes(self._tiles, _touched_boxes(camera, props, pebbles) if tiled else WHOLE)
        layer.target.bind()
        gl.glDepthFunc(gl.GL_ALWAYS)
        self._wipe.use()
        self._tiles.draw()
        gl.glDepthFunc(gl.GL_GEQUAL)

    def finish(self, layer: Layer, view: Uniforms) -> None:
        """Lays it over the bound target."""
        self._resolve.use(**view, colours=layer.target.texture, depths=layer.depth)
        self._tiles.draw()

    def release(self) -> None:
        for each in (self._wipe, self._resolve, self._tiles):
            each.release()
