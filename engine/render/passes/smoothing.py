"""Multisampling for the props alone, in only those tiles of the picture that they touch.

The sky, planets and sprites have smooth edges already, and on a software renderer a multisampled pixel costs
three times a plain one.
"""

from itertools import product

import numpy as np

from components import vec
from engine.render.gpu import Mesh, Program, Size, Target, Texture, gl
from engine.render.passes.common import SCREEN_VERTEX, fill_boxes, sphere_boxes
from engine.render.scene import NEAR_M, Camera, Floats, Prop, Scene

TILE_PX = 16
SNUG_FROM = 0.1
"""A prop whose sphere is taller than this share of the picture is worth a closer fit."""
BOX_CORNERS = np.array(list(product((False, True), repeat=3)))

_WIPE = "out vec4 colour;\nvoid main() { colour = vec4(0.0); }"
_RESOLVE = """
uniform sampler2DMS colours, depths;
out vec4 colour;
void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 total = vec4(0.0);
    float nearest = 0.0;
    for (int i = 0; i < SAMPLES; i++) {
        total += texelFetch(colours, pixel, i);
        nearest = max(nearest, texelFetch(depths, pixel, i).r);
    }
    colour = total / float(SAMPLES);
    gl_FragDepth = nearest;
}
"""


class Layer:
    """The multisampled picture of the props."""

    def __init__(self, size: Size, samples: int) -> None:
        self.depth = Texture(size, gl.GL_DEPTH_COMPONENT32F, samples)
        self.target = Target(Texture(size, samples=samples), self.depth)


def _snug_box(camera: Camera, prop: Prop) -> Floats:
    """Like `sphere_boxes`, from the box that holds the prop's pieces."""
    ends = [
        piece.offset
        + piece.scale
        * (
            piece.model.bounds
            if piece.rotation == vec.IDENTITY
            else np.array([[-1.0], [1.0]]) * piece.model.reach_m
        )
        for piece in prop.pieces
    ]
    corners = np.where(BOX_CORNERS, np.max(ends, axis=(0, 1)), np.min(ends, axis=(0, 1)))
    to_camera = np.array(vec.matrix(vec.compose(vec.inverse(camera.rotation), prop.rotation)))
    local = corners @ to_camera.T + camera.local(prop.position)
    if local[:, 2].max() > -NEAR_M:
        return np.array([0.0, 0.0, 1.0, 1.0])
    places = np.clip(0.5 - local[:, :2] / local[:, 2:] * camera.focal_px / camera.size, 0.0, 1.0)
    return np.concatenate([places.min(axis=0), places.max(axis=0)])


def _touched_boxes(scene: Scene) -> Floats:
    """Runs of tiles that cover every prop, and no pixel twice."""
    centres = np.array([prop.position for prop in scene.props])
    radii = np.array([prop.radius_m for prop in scene.props])
    tiles = np.tile(scene.camera.size, 2) / TILE_PX
    boxes = sphere_boxes(scene.camera, centres, radii)
    for n in np.flatnonzero(boxes[:, 3] - boxes[:, 1] > SNUG_FROM):
        snug = _snug_box(scene.camera, scene.props[n])
        boxes[n] = (*np.maximum(boxes[n], snug)[:2], *np.minimum(boxes[n], snug)[2:])
    touched = np.zeros((int(tiles[1]) + 1, int(tiles[0]) + 3), np.int8)
    for left, bottom, right, top in (boxes * tiles).astype(int).tolist():
        touched[bottom : top + 1, left + 1 : right + 2] = 1
    rows, edges = np.nonzero(np.diff(touched, axis=1))
    runs: Floats = np.column_stack([edges[::2], rows[::2], edges[1::2], rows[::2] + 1]) / tiles
    return runs


class SmoothingPass:
    def __init__(self, samples: int) -> None:
        self._wipe = Program(SCREEN_VERTEX, _WIPE)
        self._resolve = Program(SCREEN_VERTEX, f"#define SAMPLES {samples}\n{_RESOLVE}")
        self._tiles = Mesh([2])

    def begin(self, scene: Scene, layer: Layer) -> None:
        """Binds the layer, wiped wherever a prop may fall."""
        fill_boxes(self._tiles, _touched_boxes(scene))
        layer.target.bind()
        gl.glDepthFunc(gl.GL_ALWAYS)
        self._wipe.use()
        self._tiles.draw()
        gl.glDepthFunc(gl.GL_GEQUAL)

    def finish(self, layer: Layer) -> None:
        """Lays it over the bound target."""
        self._resolve.use(colours=layer.target.texture, depths=layer.depth)
        self._tiles.draw()

    def release(self) -> None:
        for each in (self._wipe, self._resolve, self._tiles):
            each.release()
