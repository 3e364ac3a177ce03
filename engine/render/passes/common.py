"""What the passes share: the camera as uniforms, the six-faced map layout, and GLSL for noise and tone."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from components import vec
from engine.render.gpu import Mesh, Program, Target, Texture, gl, quad_indices
from engine.render.scene import NEAR_M, Camera, Floats

Uniforms = dict[str, Any]
REFERENCE_LINES = 720
"""Sizes in pixels are for a picture this tall, and grow with it."""

NOISE = """
vec3 scramble(ivec3 cell) {
    uvec3 v = uvec3(cell) * 1664525u + 1013904223u;
    v.x += v.y * v.z; v.y += v.z * v.x; v.z += v.x * v.y;
    v ^= v >> 16u;
    v.x += v.y * v.z; v.y += v.z * v.x; v.z += v.x * v.y;
    return vec3(ivec3(v >> 8u)) / 16777216.0;
}
vec4 scramble4(ivec4 n) {
    n = (n ^ (n >> 13)) * 1274126177;
    return vec4((n ^ (n >> 16)) & 65535) / 32767.5 - 1.0;
}
float noise(vec3 p) {
    vec3 f = fract(p);
    ivec3 cell = ivec3(floor(p)) * ivec3(374761393, 668265263, 1440662683);
    f = f * f * (3.0 - 2.0 * f);
    ivec4 n = cell.x + cell.y + cell.z + ivec4(0, 374761393, 668265263, 1043026656);
    vec4 a = mix(scramble4(n), scramble4(n + 1440662683), f.z);
    return mix(mix(a.x, a.y, f.x), mix(a.z, a.w, f.x), f.y);
}
// Each octave is turned, so that the lattice does not show.
const mat3 OCTAVE = 2.03 * mat3(0.0, 0.8, 0.6, -0.8, 0.36, -0.48, -0.6, -0.48, 0.64);
float fractal(vec3 p, int octaves, float gain) {
    float total = 0.0, weight = 0.5;
    for (int i = 0; i < octaves; i++) {
        p = OCTAVE * p;
        total += weight * noise(p * 0.5);
        weight *= gain;
    }
    return total;
}
"""

TONE = """
// A film-like shoulder, then gamma 2.
vec3 display(vec3 light) {
    return sqrt(clamp(light * (2.0 * light + 0.16) / (light * (1.9 * light + 1.0) + 0.42), 0.0, 1.0));
}
"""

SCREEN_VERTEX = """
layout(location = 0) in vec2 corner;
out vec2 uv;
void main() {
    uv = corner;
    gl_Position = vec4(corner * 2.0 - 1.0, 0.0, 1.0);
}
"""

# For `Mesh.fill_quads`, when a quad's four vertices are alike: which of `CORNERS` this one is.
QUAD_CORNER = "vec2 quad_corner() { return vec2((gl_VertexID + 1) >> 1 & 1, gl_VertexID >> 1 & 1); }"

_BAKE_VERTEX = """
layout(location = 0) in vec3 corner;
layout(location = 1) in vec3 place;
out vec3 direction;
void main() {
    direction = corner;
    gl_Position = vec4(vec2(place.x, (place.y + place.z) / 6.0) * 2.0 - 1.0, 0.0, 1.0);
}
"""

# The centre, right and down of each face of a cube map, as seen from inside.
_FACES = np.array(
    [
        [(1, 0, 0), (0, 0, 1), (0, -1, 0)],
        [(-1, 0, 0), (0, 0, -1), (0, -1, 0)],
        [(0, 1, 0), (1, 0, 0), (0, 0, -1)],
        [(0, -1, 0), (1, 0, 0), (0, 0, 1)],
        [(0, 0, -1), (1, 0, 0), (0, -1, 0)],
        [(0, 0, 1), (-1, 0, 0), (0, -1, 0)],
    ]
)
# The inverse of `_FACES`: a direction's (u, v, face).
FACE_PLACE = """
vec3 face_place(vec3 d) {
    vec3 a = abs(d), s = sign(d);
    vec4 f = a.x >= a.y && a.x >= a.z ? vec4(s.x * d.z, -d.y, a.x, 0.5 - 0.5 * s.x)
        : a.y >= a.z ? vec4(d.x, -s.y * d.z, a.y, 2.5 - 0.5 * s.y)
        : vec4(-s.z * d.x, -d.y, a.z, 4.5 + 0.5 * s.z);
    return vec3(f.xy / f.z * 0.5 + 0.5, f.w);
}
"""
CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)


def flat(rows: Iterable[Iterable[float]]) -> tuple[float, ...]:
    """An array or a matrix, as a uniform takes it."""
    return tuple(chain.from_iterable(rows))


def cube_mesh() -> Mesh:
    """Each corner's direction, then its (u, v, face)."""
    rows = [
        (*(centre + right * (2 * u - 1) + down * (2 * v - 1)), u, v, face)
        for face, (centre, right, down) in enumerate(_FACES)
        for u, v in CORNERS
    ]
    return Mesh([3, 3]).fill(rows, quad_indices(6))


def baker(fragment: str) -> Program:
    """A program for `bake`. Its fragment shader is given `direction`, which is not of unit length."""
    return Program(_BAKE_VERTEX, NOISE + "in vec3 direction;\nout vec4 colour;\n" + fragment)


def bake(side_px: int) -> Target:
    """Runs the current `baker` over six faces, stacked in one texture."""
    target = Target(Texture((side_px, 6 * side_px)))
    for switch in (gl.GL_BLEND, gl.GL_DEPTH_TEST, gl.GL_CULL_FACE):
        gl.glDisable(switch)
    cube = cube_mesh()
    cube.draw()
    cube.release()
    return target


def camera_uniforms(camera: Camera, depth_floor: float) -> Uniforms:
    """The camera as uniforms.

    For positions relative to the camera. Depth is `NEAR_M / distance`, so it is 0 at infinity.
    """
    right, up, back = vec.transpose(vec.matrix(camera.rotation))
    (width, height), focal_px = camera.size, camera.focal_px
    zoom = (2 * focal_px / width, 2 * focal_px / height)
    across, upward, ahead = vec.scale(right, zoom[0]), vec.scale(up, zoom[1]), vec.scale(back, -1.0)
    return {
        "projection": (*across, 0.0, *upward, 0.0, *vec.ZERO, NEAR_M, *ahead, 0.0),
        "camera_axes": (*right, *up, *back),
        "ahead": ahead,
        "zoom": zoom,
        "picture_px": camera.size,
        "focal_px": focal_px,
        "pixel_scale": height / REFERENCE_LINES,
        "depth_floor": depth_floor,
    }


def sphere_boxes(camera: Camera, centres: Floats, radii: Floats) -> NDArray[np.float64]:
    """The left, bottom, right and top of each sphere's outline, from 0 to 1 across the picture."""
    local = (centres - camera.position) @ np.array(vec.matrix(camera.rotation))
    sideways, ahead = local[:, :2], -local[:, 2:]
    middle = np.arctan2(sideways, ahead)
    reach = radii[:, None] / np.maximum(np.hypot(sideways, ahead), 1e-9)
    half = np.where(reach < 1.0, np.arcsin(np.minimum(reach, 1.0)), 2 * np.pi)
    angles = np.concatenate([middle - half, middle + half], axis=1).clip(-1.57, 1.57)
    boxes: Floats = np.clip(0.5 + np.tan(angles) * camera.focal_px / (camera.size * 2), 0.0, 1.0)
    return boxes


def fill_boxes(mesh: Mesh, boxes: Floats) -> None:
    """Gives a mesh for `SCREEN_VERTEX` one quad for each left, bottom, right and top."""
    mesh.fill_quads(boxes[:, [0, 1, 2, 1, 2, 3, 0, 3]].reshape(-1, 2))
