"""Draws a sensor's `Shot`. The colour's alpha is the segment, and the depth buffer holds the scaled range."""

from collections.abc import Collection
from math import log1p

import numpy as np
from numpy.typing import NDArray

from components import vec
from engine.render.context import holders
from engine.render.depict.heavens import DEFAULT_SUNS
from engine.render.gpu import Mesh, Program, Size, Target, Texture, gl
from engine.render.scene import NEAR_M, Model
from engine.render.sensor.shot import Segment, Shot

KNEE_M, FULL_M = 10.0, 20_000.0
"""Depth is `255 * log(1 + range / KNEE_M) / log(1 + FULL_M / KNEE_M)`, and at most 255."""
HEADROOM = 4.0
"""The buffer goes this many times as far up the scale, so that things past `FULL_M` hide each other."""
MOST_MESHES = 256
GROUNDS = {
    "BarrenRock": (0.3, 0.28, 0.26),
    "DustWorld": (0.5, 0.3, 0.14),
    "IceWorld": (0.5, 0.62, 0.72),
    "Volcanic": (0.24, 0.1, 0.07),
}
OTHER_GROUND = (0.14, 0.3, 0.24)

# Every place is from the camera, in the world's axes.
_LENS = f"""
uniform mat3 to_camera;
uniform vec2 focus;
vec4 projected(vec3 place) {{
    vec3 local = to_camera * place;
    return vec4(local.xy * focus, {NEAR_M}, -local.z);
}}
"""
_FILM = f"""
out vec4 pixel;
vec3 lit(vec3 colour, vec3 normal) {{
    return colour * (0.55 + 1.6 * max(dot(normal, vec3{DEFAULT_SUNS[0].towards}), 0.0) + 0.2 * normal.z);
}}
void expose(vec3 light, float segment, float range) {{
    pixel = vec4(sqrt(light), segment / 255.0);
    gl_FragDepth = min(log(1.0 + range / {KNEE_M}) / {HEADROOM * log1p(FULL_M / KNEE_M)}, 1.0);
}}
"""
_SOLID = """
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 colour;
layout(location = 4) in float glow;
uniform mat3 turn;
uniform vec4 offset_and_scale;
out vec3 place, facing;
out vec4 paint;
void main() {
    place = turn * position * offset_and_scale.w + offset_and_scale.xyz;
    facing = turn * normal, paint = vec4(colour, glow), gl_Position = projected(place);
}
"""
_SOLID_PIXEL = f"""
in vec3 place, facing;
in vec4 paint;
uniform float segment;
void main() {{
    float glow = segment == {Segment.ROCK:.1f} ? 0.0 : paint.a;  // A rock has other data in that column.
    expose(lit(paint.rgb, facing) + paint.rgb * glow, segment, length(place));
}}
"""
_SPECK = """
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 colour_and_segment;
out vec4 paint;
out float range;
void main() { paint = colour_and_segment, range = length(position), gl_Position = projected(position); }
"""
_SPECK_PIXEL = """
in vec4 paint;
in float range;
void main() { expose(paint.rgb, paint.a, range); }
"""
_RAYS = """
layout(location = 0) in vec2 corner;
out vec3 ray;
void main() { ray = vec3(corner / focus, -1.0) * to_camera, gl_Position = vec4(corner, 0.5, 1.0); }
"""
# The sky is faintly tinted by direction, so that a turn shows where there is nothing else to see.
_SKY_PIXEL = """
in vec3 ray;
void main() { expose(0.008 + 0.007 * normalize(ray), 0.0, 1e30); }
"""
_PLANET_PIXEL = f"""
in vec3 ray;
uniform vec4 ball;
uniform vec3 ground;
void main() {{
    vec3 way = normalize(ray);
    float abeam = dot(ball.xyz, way);
    vec3 miss = way * abeam - ball.xyz;
    float inside = ball.w * ball.w - dot(miss, miss), range = abeam - sqrt(max(inside, 0.0));
    if (inside < 0.0 || range < 0.0) discard;
    vec3 normal = (way * range - ball.xyz) / ball.w, waves = sin(14.0 * normal);
    expose(lit(ground * (1.0 + 0.5 * waves.x * waves.y * waves.z), normal), {Segment.PLANET:.1f}, range);
}}
"""


def _flat(matrix: vec.Mat) -> tuple[float, ...]:
    return (*matrix[0], *matrix[1], *matrix[2])


class Painter:
    def __init__(self, size: Size) -> None:
        self._target = Target(Texture(size), Texture(size, gl.GL_DEPTH_COMPONENT32F))
        self._solid, self._speck, self._sky, self._planet = self._programs = [
            Program(_LENS + vertex, _FILM + pixel)
            for vertex, pixel in (
                (_SOLID, _SOLID_PIXEL),
                (_SPECK, _SPECK_PIXEL),
                (_RAYS, _SKY_PIXEL),
                (_RAYS, _PLANET_PIXEL),
            )
        ]
        self._screen = Mesh([2]).fill([(-1.0, -1.0), (3.0, -1.0), (-1.0, 3.0)])
        self._specks = Mesh([3, 4])
        self._meshes: dict[Model, Mesh] = {}
        """The least recently drawn first."""
        holders.add(self)

    def paint(self, shot: Shot) -> None:
        """Draws a shot. It sets all the state that it needs, since a film may draw in the same context."""
        camera, (width, height) = shot.camera, self._target.size
        to_camera = _flat(vec.transpose(vec.matrix(camera.rotation)))
        focus = (2.0 * camera.focal_px / width, 2.0 * camera.focal_px / height)
        self._target.bind()
        for switch in (gl.GL_SCISSOR_TEST, gl.GL_BLEND):
            gl.glDisable(switch)
        for switch in (gl.GL_DEPTH_TEST, gl.GL_CULL_FACE):
            gl.glEnable(switch)
        gl.glDepthMask(True)
        gl.glDepthFunc(gl.GL_ALWAYS)
        self._sky.use(to_camera=to_camera, focus=focus)
        self._screen.draw()
        gl.glDepthFunc(gl.GL_LESS)
        for body, globe in shot.planets:
            ball = (*vec.sub(body.position, camera.position), body.radius_m)
            ground = GROUNDS.get(globe.planet_type, OTHER_GROUND)
            self._planet.use(to_camera=to_camera, focus=focus, ball=ball, ground=ground)
            self._screen.draw()
        for model, position, rotation, scale, segment in shot.solids:
            self._solid.use(
                to_camera=to_camera,
                focus=focus,
                turn=_flat(vec.matrix(rotation)),
                offset_and_scale=(*vec.sub(position, camera.position), scale),
                segment=float(segment),
            )
            self._mesh(model).draw()
        if len(shot.specks):
            self._speck.use(to_camera=to_camera, focus=focus)
            self._specks.fill(shot.specks).draw(gl.GL_POINTS)
        while len(self._meshes) > MOST_MESHES + len(shot.solids):
            self._meshes.pop(next(iter(self._meshes))).release()

    def _mesh(self, model: Model) -> Mesh:
        mesh = self._meshes.pop(model, None) or Mesh([3, 3, 3, 2, 1, 1]).fill(model.vertices, model.triangles)
        self._meshes[model] = mesh
        return mesh

    def read(self, channels: Collection[str]) -> dict[str, NDArray[np.uint8]]:
        pixels, (width, height) = self._target.read()[::-1], self._target.size
        images = {"colour": pixels[:, :, :3], "segmentation": pixels[:, :, 3:]}
        if "depth" in channels:
            depths = np.empty((height, width, 1), np.float32)
            gl.glReadPixels(0, 0, width, height, gl.GL_DEPTH_COMPONENT, gl.GL_FLOAT, depths.ctypes.data)
            images["depth"] = np.minimum(depths[::-1] * (255.0 * HEADROOM) + 0.5, 255.0).astype(np.uint8)
        return {name: np.ascontiguousarray(images[name]) for name in channels}

    def release(self) -> None:
        holders.discard(self)
        self._target.release()
        for program in self._programs:
            program.release()
        for mesh in (self._screen, self._specks, *self._meshes.values()):
            mesh.release()
