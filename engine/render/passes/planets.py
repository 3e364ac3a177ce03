"""Planets: exact spheres traced per pixel, with surfaces baked from their seed, and a rim of air."""

from dataclasses import dataclass

import numpy as np

from components import vec
from engine.render.gpu import Mesh, Program, Target, Texture, gl
from engine.render.passes.common import (
    FACE_PLACE,
    SCREEN_VERTEX,
    TONE,
    Uniforms,
    bake,
    baker,
    fill_boxes,
    sphere_boxes,
)
from engine.render.scene import AIR_DEPTH, NEAR_M, Planet, Rgb, Scene, Terrain

SMALL_MAP_PX = 96
MAPS_KEPT = 12


@dataclass(frozen=True, slots=True)
class _Look:
    air: Rgb
    sea_level: float
    craters: float
    paint: str
    """GLSL that sets `ground`, and may set `cloud`, `glow` and `wet`, from `h`, `depth`, `mottle` and `polar`."""


_LOOKS = {
    "BarrenRock": _Look(
        (0.0, 0.0, 0.0),
        0.0,
        1.0,
        """ground = mix(vec3(0.13, 0.13, 0.14), vec3(0.36, 0.345, 0.32), smoothstep(0.34, 0.6, h + 0.2 * mottle));
        ground *= 1.0 + 0.5 * mottle;""",
    ),
    "DustWorld": _Look(
        (0.5, 0.24, 0.12),
        0.0,
        0.55,
        """ground = mix(vec3(0.15, 0.06, 0.04), vec3(0.47, 0.19, 0.075), smoothstep(0.3, 0.52, h + 0.3 * mottle));
        ground = mix(ground, vec3(0.6, 0.36, 0.19), smoothstep(0.55, 0.8, h - 0.3 * mottle));
        ground = mix(ground, vec3(0.8, 0.77, 0.74), smoothstep(0.93, 0.95, polar));""",
    ),
    "IceWorld": _Look(
        (0.2, 0.42, 0.75),
        0.42,
        0.25,
        """ground = mix(vec3(0.33, 0.5, 0.66), vec3(0.74, 0.8, 0.86), smoothstep(0.0, 0.14, 0.1 * mottle - depth));
        ground = mix(ground, vec3(0.12, 0.3, 0.5), 0.6 * smoothstep(0.035, 0.0, abs(veins(d))));
        wet = smoothstep(0.0, 0.008, depth) * smoothstep(0.85, 0.8, polar);
        ground = mix(ground, mix(vec3(0.1, 0.33, 0.5), vec3(0.02, 0.1, 0.26), smoothstep(0.0, 0.1, depth)), wet);""",
    ),
    "Volcanic": _Look(
        (0.16, 0.035, 0.01),
        0.0,
        0.3,
        """ground = mix(vec3(0.016, 0.015, 0.016), vec3(0.06, 0.052, 0.05), smoothstep(0.3, 0.8, h + 0.4 * mottle));
        float crack = abs(veins(d)) / (0.012 + 0.06 * smoothstep(0.6, 0.3, h));
        glow = max(exp(-crack * 1.6) * smoothstep(0.75, 0.45, h), smoothstep(0.27, 0.2, h) * (0.7 + mottle));""",
    ),
    "Greenhouse": _Look(
        (0.65, 0.52, 0.26),
        1.0,
        0.0,
        """float belt = fractal(vec3(d.xz * 1.3, d.y * 7.0 + 1.8 * fractal(d * 2.6 + shift, 4, 0.5)) + shift, 5, 0.55);
        ground = mix(vec3(0.5, 0.36, 0.17), vec3(0.78, 0.71, 0.52), smoothstep(-0.4, 0.3, belt));""",
    ),
    "Temperate": _Look(
        (0.14, 0.36, 0.9),
        0.52,
        0.0,
        """float dry = smoothstep(-0.05, 0.3, mottle + 0.3 * (0.4 - polar));
        ground = mix(vec3(0.045, 0.15, 0.04), vec3(0.36, 0.28, 0.13), dry);
        ground = mix(ground, vec3(0.26, 0.22, 0.18), smoothstep(0.12, 0.26, -depth));
        wet = smoothstep(0.0, 0.006, depth);
        ground = mix(ground, mix(vec3(0.03, 0.22, 0.32), vec3(0.008, 0.045, 0.17), smoothstep(0.0, 0.07, depth)), wet);
        float snow = max(smoothstep(0.87, 0.89, polar), smoothstep(0.3, 0.34, -depth));
        ground = mix(ground, vec3(0.8), snow);
        wet *= 1.0 - snow;
        vec3 wind = d * vec3(3.0, 5.0, 3.0) + shift.zxy + 1.1 * noise(d * 4.0 + shift);
        cloud = smoothstep(0.06, 0.36, fractal(wind, 6, 0.6));""",
    ),
}

_SURFACE = """
uniform vec3 shift;
uniform float sea_level, craters, relief, step_rad;
float crater_field(vec3 p) {
    vec3 dice = scramble(ivec3(floor(p)));
    float size = 0.12 + 0.2 * dice.x * dice.x;
    float r = length(fract(p) - 0.5 - (dice.yzx - 0.5) * (1.0 - 3.0 * size)) / size;
    return size * (min(r * r - 1.0, 0.0) + 0.4 * pow(smoothstep(0.5, 0.0, abs(r - 1.0)), 2.0));
}
float height(vec3 d) {
    float h = 0.5 + 0.62 * fractal(d * 1.9 + shift, 7, 0.53);
    vec3 p = d * 2.3 + shift;
    float weight = 0.5 * craters;
    for (int i = 0; i < CRATER_SIZES; i++) {
        h += weight * crater_field(p);
        p = OCTAVE * p * 0.85;
        weight *= 0.66;
    }
    return h;
}
float veins(vec3 d) { return fractal(d * 4.5 + shift.yzx, 5, 0.52); }
void main() {
    vec3 d = normalize(direction), ground;
    float h = height(d), depth = sea_level - h, mottle = fractal(d * 5.0 + shift.zyx, 5, 0.62);
    float polar = abs(d.y) + 0.16 * mottle, cloud = 0.0, glow = 0.0, wet = 0.0;
    PAINT
#ifdef NORMALS
    vec3 east = normalize(cross(d, vec3(0.01, 1.0, 0.02))), north = cross(east, d);
    vec2 slope = (vec2(height(d + east * step_rad), height(d + north * step_rad)) - h) / step_rad;
    slope *= relief * 3.4 * smoothstep(0.0, -0.03, depth) * (1.0 - cloud);
    colour = vec4(normalize(d - east * slope.x - north * slope.y) * 0.5 + 0.5, wet * (1.0 - cloud));
#else
    colour = vec4(sqrt(mix(ground, vec3(0.85), cloud)), glow);
#endif
}
"""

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
        + fill_light * (0.2 + max(dot(normal, fill), 0.0));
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
NIGHT_LIGHT, NIGHT_LIGHT_TOWARDS = (0.16, 0.22, 0.36), vec.unit((-0.75, -0.1, 0.65))
"""Falls on the side that faces the camera, so that a planet at night is still a ball."""


class PlanetPass:
    def __init__(self, side_px: int, grain: Texture) -> None:
        self._side_px = side_px
        self._grain = grain
        self._program = Program(SCREEN_VERTEX, _GLOBE)
        self._quad = Mesh([2])
        self._bakers: dict[tuple[str, bool], Program] = {}
        self._maps: dict[Terrain, list[Target]] = {}
        """Least recently seen first."""

    def prepare(self, scene: Scene) -> None:
        for planet in scene.planets:
            near = scene.camera.span_px(planet.position, planet.radius_m) > SMALL_MAP_PX * 0.7
            side_px = self._side_px if near else SMALL_MAP_PX
            maps = self._maps.pop(planet.terrain, [])
            if not maps or maps[0].size[0] < side_px:
                for old in maps:
                    old.release()
                maps = [self._bake(planet.terrain, side_px, normals) for normals in (False, True)]
            self._maps[planet.terrain] = maps
        while len(self._maps) > max(MAPS_KEPT, len(scene.planets)):
            for old in self._maps.pop(next(iter(self._maps))):
                old.release()

    def _bake(self, terrain: Terrain, side_px: int, normals: bool) -> Target:
        look = _LOOKS[terrain.planet_type]
        key = (terrain.planet_type, normals)
        if key not in self._bakers:
            switches = f"#define CRATER_SIZES {5 if look.craters else 0}\n" + "#define NORMALS\n" * normals
            self._bakers[key] = baker(switches + _SURFACE.replace("PAINT", look.paint))
        has_sea = 0.0 < look.sea_level < 1.0
        self._bakers[key].use(
            shift=np.random.default_rng(abs(terrain.seed)).uniform(0.0, 60.0, 3),
            sea_level=terrain.sea_level if has_sea and terrain.sea_level is not None else look.sea_level,
            craters=look.craters,
            relief=min(terrain.relief, 0.12),
            step_rad=1.5 / side_px,
        )
        target = bake(side_px)
        target.texture.make_mipmaps()
        target.texture.set(gl.GL_LINEAR_MIPMAP_NEAREST, gl.GL_TEXTURE_MIN_FILTER)
        return target

    def draw(self, scene: Scene, view: Uniforms) -> None:
        """Farthest first, since a planet's air has no depth of its own."""
        eye = scene.camera.position
        gl.glDepthFunc(gl.GL_ALWAYS)
        for planet in sorted(scene.planets, key=lambda each: -vec.distance(each.position, eye)):
            self._draw_one(planet, scene, view)
        gl.glDepthFunc(gl.GL_GEQUAL)

    def _draw_one(self, planet: Planet, scene: Scene, view: Uniforms) -> None:
        camera, look = scene.camera, _LOOKS[planet.terrain.planet_type]
        ground, normals = self._maps[planet.terrain]
        eye = vec.scale(
            vec.unrotate(planet.rotation, vec.sub(camera.position, planet.position)), 1 / planet.radius_m
        )
        if vec.length(eye) <= 1.0:
            return
        texels_per_px = ground.size[0] / 2 * (vec.length(eye) - 1.0) / camera.focal_px
        sun = vec.unrotate(planet.rotation, scene.suns[0].towards)
        self._program.use(
            **view,
            ground_map=ground.texture,
            normal_map=normals.texture,
            grain_map=self._grain,
            to_planet=vec.matrix(vec.compose(vec.inverse(planet.rotation), camera.rotation)),
            eye=eye,
            sun=sun,
            sunlight=vec.scale(scene.suns[0].colour, 0.7),
            fill=vec.unrotate(planet.rotation, vec.rotate(camera.rotation, NIGHT_LIGHT_TOWARDS)),
            fill_light=vec.scale(NIGHT_LIGHT, 0.65 - 0.4 * vec.dot(vec.unit(eye), sun)),
            air=look.air,
            radius_m=planet.radius_m,
            side_px=ground.size[0],
            level=float(np.clip(np.log2(max(texels_per_px, 1.0)), 0.0, 4.0)),
            grain=float(np.clip(0.9 - 1.2 * texels_per_px, 0.0, 0.7)) * (look.sea_level < 1.0),
        )
        reach = np.array([planet.radius_m * (1.0 + AIR_DEPTH) * 1.01])
        fill_boxes(self._quad, sphere_boxes(camera, np.array([planet.position]), reach))
        self._quad.draw()

    def release(self) -> None:
        for each in (self._program, self._quad, *self._bakers.values()):
            each.release()
        for maps in self._maps.values():
            for target in maps:
                target.release()
