"""Multisampling for the props alone, in only those tiles of the picture that they touch.

The sky, planets and sprites have smooth edges already, and on a software renderer a multisampled pixel costs
three times a plain one.
"""

import numpy as np

from engine.render.gpu import Mesh, Program, Size, Target, Texture, gl
from engine.render.passes.common import SCREEN_VERTEX, fill_boxes, sphere_boxes
from engine.render.scene import Floats, Scene

TILE_PX = 16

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


def _touched_boxes(scene: Scene) -> Floats:
    """Runs of tiles that cover every prop, and no pixel twice."""
    centres = np.array([prop.position for prop in scene.props])
    radii = np.array([prop.radius_m for prop in scene.props])
    tiles = np.tile(scene.camera.size, 2) / TILE_PX
    boxes = sphere_boxes(scene.camera, centres, radii) * tiles
    touched = np.zeros((int(tiles[1]) + 1, int(tiles[0]) + 3), np.int8)
    for left, bottom, right, top in boxes.astype(int).tolist():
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
