"""The sky: a nebula baked once into six faces, and stars drawn as points, which are sharp at any size."""

from dataclasses import replace
from math import acos, atan, cos, hypot

import numpy as np

from components import vec
from components.vec import Vec
from engine.render.gpu import Mesh, Program, Size, Target, Texture, gl
from engine.render.passes.common import Uniforms, bake, baker, camera_uniforms, cube_mesh, flat
from engine.render.scene import Camera, Floats, Scene, Sky

STEP_PX, STEP_TEXELS = 0.7, 0.25
"""The faces turn with the camera in steps no larger than either of these, which no eye can tell from none."""
STARS = 16_000
STAR_RAD, STAR_SLACK_RAD = 0.02, 0.04
"""More than any star's radius, and how far the camera turns before they are sifted again."""
BAND_SHARE = 0.45
"""Of the stars, those that crowd towards the galaxy's plane."""
GALACTIC_POLE = np.array([-0.48, 0.86, -0.17])
# The nebula's outer gas, inner gas and bright heart, in display values. A sky's seed picks one.
PALETTES = (
    ((0.04, 0.19, 0.36), (0.24, 0.11, 0.31), (0.9, 0.5, 0.22)),
    ((0.20, 0.08, 0.22), (0.36, 0.15, 0.09), (0.62, 0.48, 0.26)),
    ((0.04, 0.12, 0.26), (0.05, 0.28, 0.25), (0.40, 0.55, 0.42)),
)

_NEBULA = """
uniform vec3 shift, pole, palette[3];
void main() {
    vec3 d = normalize(direction), p = d * 2.1 + shift;
    vec3 warp = vec3(fractal(p + 11.0, 3, 0.5), fractal(p + 37.0, 3, 0.5), noise(p * 1.3 + 71.0) * 0.5);
    float height = dot(d, pole) + 0.2 * warp.z;
    float band = exp(-height * height * 7.0), lane = exp(-height * height * 30.0);
    float gas = fractal(p * 1.5 + warp * 0.6, 8, 0.62);
    float dust = fractal(p * 2.6 - warp * 0.9 + 5.0, 7, 0.66);
    float ahead = smoothstep(0.45, 1.0, dot(d, vec3(0.55, -0.12, -0.826)));
    float swell = 0.42 + 0.5 * ahead + 0.55 * warp.x + 0.25 * smoothstep(0.3, 1.0, d.z);
    float body = max(band * (swell + 1.05 * gas) + 0.1 * gas + 0.04, 0.0);
    vec3 light = mix(palette[0], palette[1], smoothstep(-0.22, 0.3, warp.y + 0.45 * gas)) * body * 0.9;
    float stray = dot(d, vec3(0.3, 0.5, 0.812)) + 0.35 * warp.x - 0.1;
    light += palette[0] * exp(-stray * stray * 6.0) * (1.0 - band) * max(0.42 + gas - 0.7 * dust, 0.0) * 0.8;
    light += palette[2] * pow(body, 3.0) * 0.24;
    light += vec3(0.055, 0.055, 0.065) * lane * (0.7 + gas);
    light *= 1.0 - 0.8 * smoothstep(-0.08, 0.36, dust) * min(band * 1.2, 1.0);
    colour = vec4(vec3(0.01, 0.016, 0.036) + 0.85 * light / (1.0 + 1.15 * light), 1.0);
}
"""

_DOME_VERTEX = """
layout(location = 0) in vec3 corner;
layout(location = 1) in vec3 place;
uniform mat4 projection;
uniform float side_px;
out vec2 uv;
void main() {
    vec2 inside = (place.xy * (side_px - 1.0) + 0.5) / side_px;
    uv = vec2(inside.x, (inside.y + place.z) / 6.0);
    gl_Position = projection * vec4(corner * 100.0, 1.0);
}
"""
_DOME_FRAGMENT = """
in vec2 uv;
uniform sampler2D faces;
uniform float gain;
out vec4 colour;
void main() { colour = vec4(texture(faces, uv).rgb * gain, 1.0); }
"""

_STAR_VERTEX = """
layout(location = 0) in vec3 direction;
layout(location = 1) in vec4 star;
uniform mat4 projection;
uniform vec2 picture_px;
uniform float pixel_scale, gain;
flat out vec3 tint, disc;
void main() {
    gl_Position = projection * vec4(direction * 100.0, 1.0);
    float radius = max(star.w * pixel_scale, 1.3), shrunk = star.w * pixel_scale / radius;
    tint = star.rgb * gain * shrunk;
    disc = vec3((gl_Position.xy / gl_Position.w * 0.5 + 0.5) * picture_px, radius);
    gl_PointSize = 2.0 * radius;
}
"""
_STAR_FRAGMENT = """
flat in vec3 tint, disc;
out vec4 colour;
void main() {
    vec2 off = (gl_FragCoord.xy - disc.xy) / disc.z;
    float edge = max(1.0 - dot(off, off), 0.0);
    colour = vec4(tint * edge * edge / (1.0 + dot(off, off) * disc.z * 1.6), 0.0);
}
"""


def _star_rows(seed: int) -> Floats:
    """Direction, colour and radius in pixels."""
    rng = np.random.default_rng(seed)
    directions = rng.normal(size=(STARS, 3))
    flattening = np.where(rng.random(STARS) < BAND_SHARE, 0.85, 0.0)
    directions -= np.outer(directions @ GALACTIC_POLE * flattening, GALACTIC_POLE)
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    brightness = np.minimum(0.16 * (1.0 - rng.random(STARS)) ** -0.52, 2.4)
    warmth = rng.beta(2.0, 2.6, STARS)
    tints = [np.interp(warmth, (0, 0.5, 1), ends) for ends in ((0.55, 1, 1), (0.72, 0.97, 0.68), (1, 1, 0.4))]
    return np.column_stack([directions, *(tint * brightness for tint in tints), 1.2 + 1.1 * brightness])


def _stepped(camera: Camera, side_px: int) -> Camera:
    """The nearest of a grid of cameras at the origin."""
    focal_px = max(round(camera.focal_px / STEP_PX), 1) * STEP_PX
    step_rad = min(STEP_PX / focal_px, STEP_TEXELS * 2.0 / side_px)
    # A quaternion changes by half of the angle that it turns through.
    x, y, z, w = (round(2.0 * each / step_rad) * step_rad / 2.0 for each in camera.rotation)
    fov_rad = 2.0 * atan(camera.size[1] / 2 / focal_px)
    return replace(camera, position=vec.ZERO, rotation=vec.normalized((x, y, z, w)), fov_rad=fov_rad)


class Backdrop:
    """The faces as a viewport last saw them. Copying that costs a thirtieth of drawing it in software."""

    def __init__(self, size: Size) -> None:
        self.target = Target(Texture(size))
        self.shows: tuple[Sky, float, Camera] | None = None
        self.stars = Mesh([3, 4])
        self.stars_within: tuple[Sky, Vec, float] | None = None
        """The cone that they were sifted for: its axis and its angle."""

    def release(self) -> None:
        self.target.release()
        self.stars.release()


class SkyPass:
    def __init__(self, side_px: int) -> None:
        self._side_px = side_px
        self._dome = Program(_DOME_VERTEX, _DOME_FRAGMENT)
        self._star = Program(_STAR_VERTEX, _STAR_FRAGMENT)
        self._cube = cube_mesh()
        self._star_rows = np.zeros((0, 7), np.float32)
        self._sky: Sky | None = None
        self._faces = Target(Texture((1, 1)))

    def prepare(self, sky: Sky) -> None:
        if sky is self._sky:
            return
        self._sky = sky
        self._faces.release()
        if sky.faces is not None:
            self._faces = Target(Texture.of(sky.faces))
            return
        nebula = baker(_NEBULA)
        shift = np.random.default_rng(sky.seed).uniform(0.0, 50.0, 3)
        nebula.use(
            shift=tuple(shift), pole=tuple(GALACTIC_POLE), palette=flat(PALETTES[sky.seed % len(PALETTES)])
        )
        self._faces = bake(self._side_px)
        nebula.release()
        self._star_rows = _star_rows(sky.seed).astype(np.float32)

    def draw(self, scene: Scene, view: Uniforms, backdrop: Backdrop, target: Target) -> None:
        """Covers the target, and leaves it bound with blending on."""
        camera = _stepped(scene.camera, self._faces.size[0])
        if backdrop.shows != (scene.sky, scene.sky_gain, camera):
            backdrop.shows = (scene.sky, scene.sky_gain, camera)
            backdrop.target.bind()
            gl.glDisable(gl.GL_BLEND)
            self._dome.use(
                **camera_uniforms(camera, view["depth_floor"]),
                faces=self._faces.texture,
                side_px=self._faces.size[0],
                gain=scene.sky_gain,
            )
            self._cube.draw()
        backdrop.target.copy_to(target)
        target.bind()
        gl.glEnable(gl.GL_BLEND)
        if scene.sky.faces is None:
            self._draw_stars(scene, view, backdrop)

    def _draw_stars(self, scene: Scene, view: Uniforms, backdrop: Backdrop) -> None:
        """Only those in a cone that holds the picture. They stay on the card until it leaves that."""
        ahead, reach_rad = view["ahead"], atan(hypot(*(1.0 / zoom for zoom in view["zoom"]))) + STAR_RAD
        held = backdrop.stars_within
        spare_rad = (
            held[2] - reach_rad - acos(vec.clamp(vec.dot(ahead, held[1]), -1.0, 1.0)) if held else -1.0
        )
        if not (held and held[0] is scene.sky and 0.0 <= spare_rad < 2.0 * STAR_SLACK_RAD):
            backdrop.stars_within = (scene.sky, ahead, reach_rad + STAR_SLACK_RAD)
            within = self._star_rows[:, :3] @ np.array(ahead, np.float32) >= cos(reach_rad + STAR_SLACK_RAD)
            backdrop.stars.fill(self._star_rows.compress(within, axis=0))
        gl.glEnable(gl.GL_PROGRAM_POINT_SIZE)
        self._star.use(**view, gain=scene.sky_gain)
        backdrop.stars.draw(gl.GL_POINTS)

    def release(self) -> None:
        for each in (self._dome, self._star, self._cube, self._faces):
            each.release()
