"""Light and smoke: every sprite of a scene in one draw."""

import numpy as np

from engine.render.art.textures import sprite_atlas
from engine.render.gpu import Mesh, Program, Texture, gl
from engine.render.passes.common import QUAD_CORNER, Uniforms
from engine.render.scene import NEAR_M, Scene, Shape, Sprite

CLEAR_RADII = (0.9, 2.0)
"""A sprite fades out as the camera comes within this many of its radii, instead of filling the picture."""

_VERTEX = f"""
layout(location = 0) in vec3 head;
layout(location = 1) in vec3 tail;
layout(location = 2) in vec4 light;
layout(location = 3) in vec4 form;
uniform mat4 projection;
uniform mat3 camera_axes;
uniform float focal_px, pixel_scale;
out vec2 uv;
flat out vec4 tint;
{QUAD_CORNER}
void main() {{
    vec2 corner = quad_corner();
    vec3 at = head + tail * corner.x, ray = normalize(at), side = cross(normalize(head), tail);
    vec3 twisted = vec3(cos(form.w), sin(form.w), 0.0) * camera_axes;
    side = normalize(dot(side, side) > 1e-6 ? side : cross(ray, twisted));
    // A sprite too thin for the pixels is drawn wider and fainter, so that it does not flicker.
    float metres_per_px = length(at) / focal_px;
    float wanted = max(form.x, form.y * pixel_scale * metres_per_px);
    float radius = max(wanted, 1.3 * metres_per_px);
    tint = light * wanted / radius;
    vec2 sway = corner * 2.0 - 1.0;
    at += (cross(side, ray) * sway.x + side * sway.y) * radius;
    uv = vec2(corner.x, (corner.y + form.z) / {len(Shape)}.0);
    gl_Position = projection * vec4(at, 1.0);
    // It counts as a little nearer than it is, so that the hull on which it sits does not cut it in half.
    gl_Position.z = {NEAR_M} / max(1.0 - 0.7 * form.x / length(at), 0.5);
}}
"""
_FRAGMENT = """
in vec2 uv;
flat in vec4 tint;
uniform sampler2D atlas;
out vec4 colour;
void main() {
    vec3 shape = texture(atlas, uv).rgb;
    float heart = shape.g * max(tint.r, max(tint.g, tint.b));
    colour = vec4(tint.rgb * shape.r + heart, tint.a * shape.b);
}
"""


class SpritePass:
    def __init__(self) -> None:
        self._program = Program(_VERTEX, _FRAGMENT)
        self._mesh = Mesh([3, 3, 4, 4])
        self._atlas = Texture.of(sprite_atlas())

    def draw(self, scene: Scene, view: Uniforms) -> None:
        sprites = scene.sprites
        heads = sprites[:, Sprite.HEAD] - scene.camera.position
        radii = sprites[:, Sprite.RADIUS_M]
        distances = np.sqrt(np.einsum("ij,ij->i", heads, heads))
        fade = np.interp(distances / np.maximum(radii, 1e-6), CLEAR_RADII, (0.0, 1.0))
        forward = np.array(view["ahead"])
        ahead = heads @ forward + np.maximum(sprites[:, Sprite.TAIL] @ forward, 0.0) + radii
        shown = np.flatnonzero((fade > 0.0) & (ahead > NEAR_M))
        if not len(shown):
            return
        # Smoke hides what was drawn before it, so the farthest goes first.
        shown = shown[np.argsort(-distances[shown], kind="stable")]
        sprites = sprites[shown]
        rows = np.empty((len(shown), 14), np.float32)
        rows[:, 0:3] = heads[shown]
        rows[:, 3:6] = sprites[:, Sprite.TAIL]
        rows[:, 6:10] = sprites[:, Sprite.COLOUR.start : Sprite.COVER + 1] * fade[shown, None]
        rows[:, 10:] = sprites[:, Sprite.RADIUS_M :]
        self._program.use(**view, atlas=self._atlas)
        gl.glDepthMask(False)
        self._mesh.fill_quads(rows.repeat(4, axis=0)).draw()
        gl.glDepthMask(True)

    def release(self) -> None:
        for each in (self._program, self._mesh, self._atlas):
            each.release()
