"""Bloom: the brightest parts of the picture, blurred at several scales and added back."""

from itertools import pairwise

from engine.render.gpu import Mesh, Program, Size, Target, Texture, gl, quad_indices
from engine.render.passes.common import CORNERS, SCREEN_VERTEX

LEVELS = 5
THRESHOLD = 0.72
STRENGTH = 0.2

_BLUR = """
in vec2 uv;
uniform sampler2D source;
uniform vec2 texel;
uniform float threshold, gain;
out vec4 colour;
vec3 tap(float x, float y) {
    vec3 light = texture(source, uv + texel * vec2(x, y)).rgb;
    return threshold > 0.0 ? light * smoothstep(threshold, 1.0, max(light.r, max(light.g, light.b))) : light;
}
void main() {
    vec3 total = 2.0 * tap(0.0, 0.0) + tap(1.0, 1.0) + tap(1.0, -1.0) + tap(-1.0, 1.0) + tap(-1.0, -1.0);
    colour = vec4(total * gain / 6.0, 0.0);
}
"""


def bloom_targets(size: Size) -> list[Target]:
    sizes = [(max(size[0] >> level, 1), max(size[1] >> level, 1)) for level in range(1, LEVELS + 1)]
    return [Target(Texture(each, gl.GL_RGBA16F)) for each in sizes]


class BloomPass:
    def __init__(self) -> None:
        self._program = Program(SCREEN_VERTEX, _BLUR)
        self._quad = Mesh([2]).fill(CORNERS, quad_indices(1))

    def draw(self, picture: Target, levels: list[Target]) -> None:
        steps = list(pairwise([picture, *levels]))
        gl.glDisable(gl.GL_BLEND)
        for large, small in steps:
            self._blur(large, small, THRESHOLD if large is picture else 0.0, 1.0)
        gl.glEnable(gl.GL_BLEND)
        for large, small in reversed(steps):
            self._blur(small, large, 0.0, STRENGTH if large is picture else 0.9)

    def _blur(self, source: Target, into: Target, threshold: float, gain: float) -> None:
        into.bind()
        texel = (1.0 / source.size[0], 1.0 / source.size[1])
        self._program.use(source=source.texture, texel=texel, threshold=threshold, gain=gain)
        self._quad.draw()

    def release(self) -> None:
        self._program.release()
        self._quad.release()
