"""Planets: exact spheres traced per pixel, with surfaces baked from their seed, and a rim of air."""

from math import log2

import numpy as np

from components import vec
from engine.render.gpu import Mesh, Program, Target, Texture, gl
from engine.render.passes.common import (
    FACE_PLACE,
    SCREEN_VERTEX,
    TONE,
    Uniforms,
    fill_boxes,
    flat,
    sphere_boxes,
)
from engine.render.passes.terrain import LOOKS, TerrainBaker
from engine.render.scene import AIR_DEPTH, NEAR_M, Planet, Scene, Terrain

SMALL_MAP_PX = 96
MAPS_KEPT = 12


_GLOBE = f"""
in vec2 uv;
uniform sampler2D ground_map, normal_map, grain_map;
uniform mat3 to_planet;
uniform vec2 zoom;
uniform vec3 eye, sun, sunlight, fill, fill_light, air;
uniform float radius_m, focal_px, side_px, level, depth_floor, grain;
out vec4 colour;
{TONE}{FACE_PLACE}
void main() {{
    vec3 through = vec3((uv * 2.0 - 1.0) / zoom, -1.0), ray = to_planet * normalize(through);
    float nearest = max(-dot(eye, ray), 0.0);
    vec3 closest = eye + ray * nearest;
    float miss = length(closest), inside = sqrt(max(1.0 - miss * miss, 0.0));
    float cover = clamp((1.0 - miss) * focal_px / max(nearest, 1e-6) + 0.5, 0.0, 1.0);
    vec3 up = normalize(closest - ray * inside), place = face_place(up);
    vec2 at = (place.xy * (side_px - 1.0) + 0.5) / side_px;
    at.y = (at.y + place.z) / 6.0;
    vec4 ground = textureLod(ground_map, at, level), bumps = textureLod(normal_map, at, level);
    vec3 normal = normalize(bumps.xyz * 2.0 - 1.0);
    float day = dot(up, sun);
    float rough = 1.0 + grain * (1.0 - bumps.a) * (textureLod(grain_map, place.xy * 14.0, 0.0).b - 0.5);
    vec3 light = sunlight * max(dot(normal, sun), 0.0) * smoothstep(-0.12, 0.12, day)
        + fill_light * (0.12 + pow(max(dot(normal, fill), 0.0), 1.5));
    light *= ground.rgb * ground.rgb * rough;
    light += sunlight * bumps.a * 0.16 * pow(max(dot(up, normalize(sun - ray)), 0.0), 130.0) * step(0.0, day);
    light += vec3(2.4, 0.5, 0.05) * ground.a * ground.a;
    vec3 sky = air * sunlight * (0.025 + 0.6 * smoothstep(-0.3, 0.6, day));
    float slant = 1.0 - inside;
    light += sky * (0.05 + 0.95 * slant * slant * slant);
    float halo = clamp(1.0 - (miss - 1.0) / {AIR_DEPTH}, 0.0, 1.0);
    colour = vec4(mix(display(sky) * halo * halo * halo, display(light), cover), cover);
    float ahead_m = (nearest - inside) * radius_m / length(through);
    gl_FragDepth = cover > 0.5 ? mix(depth_floor, 1.0, {NEAR_M} / max(ahead_m, {NEAR_M})) : 0.0;
}}
"""
NIGHT_LIGHT, NIGHT_LIGHT_TOWARDS = (0.24, 0.3, 0.44), (-0.8, 0.6, 0.0)
"""Falls on the side that faces the camera, so that a planet at night is still a ball."""


class PlanetPass:
    def __init__(self, side_px: int, grain: Texture) -> None:
        self._side_px = side_px
        self._grain = grain
        self._program = Program(SCREEN_VERTEX, _GLOBE)
        self._quad = Mesh([2])
        self._baker = TerrainBaker()
        self._maps: dict[tuple[Terrain, int], list[Target]] = {}
        """By terrain and side, least recently seen first."""

    def _key(self, planet: Planet, scene: Scene) -> tuple[Terrain, int]:
        """A far planet never borrows the fine map of an earlier frame, which would make it look different."""
        near = scene.camera.span_px(planet.position, planet.radius_m) > SMALL_MAP_PX * 0.7
        return planet.terrain, self._side_px if near else SMALL_MAP_PX

    def prepare(self, scene: Scene) -> None:
        for planet in scene.planets:
            key = self._key(planet, scene)
            self._maps[key] = self._maps.pop(key, []) or self._baker.maps(*key)
        while len(self._maps) > max(MAPS_KEPT, len(scene.planets)):
            for old in self._maps.pop(next(iter(self._maps))):
                old.release()

    def draw(self, scene: Scene, view: Uniforms) -> None:
        """Farthest first, since a planet's air has no depth of its own."""
        eye = scene.camera.position
        gl.glDepthFunc(gl.GL_ALWAYS)
        for planet in sorted(scene.planets, key=lambda each: -vec.distance(each.position, eye)):
            self._draw_one(planet, scene, view)
        gl.glDepthFunc(gl.GL_GEQUAL)

    def _draw_one(self, planet: Planet, scene: Scene, view: Uniforms) -> None:
        camera, look = scene.camera, LOOKS[planet.terrain.planet_type]
        ground, normals = self._maps[self._key(planet, scene)]
        eye = vec.scale(
            vec.unrotate(planet.rotation, vec.sub(camera.position, planet.position)), 1 / planet.radius_m
        )
        if vec.length(eye) <= 1.0:
            return
        texels_per_px = ground.size[0] / 2 * (vec.length(eye) - 1.0) / camera.focal_px
        sun = vec.unrotate(planet.rotation, scene.suns[0].towards)
        aside = vec.unrotate(planet.rotation, vec.rotate(camera.rotation, NIGHT_LIGHT_TOWARDS))
        aside = vec.unit(vec.across(aside, vec.unit(eye)))
        self._program.use(
            **view,
            ground_map=ground.texture,
            normal_map=normals.texture,
            grain_map=self._grain,
            to_planet=flat(vec.matrix(vec.compose(vec.inverse(planet.rotation), camera.rotation))),
            eye=eye,
            sun=sun,
            sunlight=vec.scale(scene.suns[0].colour, 0.7),
            fill=vec.unit(vec.along(aside, vec.unit(eye), 0.6)),
            fill_light=vec.scale(NIGHT_LIGHT, 0.55 - 0.45 * vec.dot(vec.unit(eye), sun)),
            air=look.air,
            radius_m=planet.radius_m,
            side_px=ground.size[0],
            level=min(log2(max(texels_per_px, 1.0)), 4.0),
            grain=vec.clamp(0.9 - 1.2 * texels_per_px, 0.0, 0.7) * (look.sea_level < 1.0),
        )
        reach = np.array([planet.radius_m * (1.0 + AIR_DEPTH) * 1.01])
        fill_boxes(self._quad, sphere_boxes(camera, np.array([planet.position]), reach))
        self._quad.draw()

    def release(self) -> None:
        for each in (self._program, self._quad, self._baker):
            each.release()
        for maps in self._maps.values():
            for target in maps:
                target.release()
