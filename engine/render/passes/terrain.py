"""The surfaces of the six planet types, baked from a seed into a map of colour and a map of slopes."""

from dataclasses import dataclass

import numpy as np

from engine.render.gpu import Program, Target, gl
from engine.render.passes.common import bake, baker
from engine.render.scene import Rgb, Terrain

STEEPEST_RELIEF = 0.12


@dataclass(frozen=True, slots=True)
class Look:
    air: Rgb
    sea_level: float
    """0 for a dry world, and 1 for one whose ground is all under cloud."""
    craters: float


LOOKS = {
    "BarrenRock": Look(air=(0.0, 0.0, 0.0), sea_level=0.0, craters=1.0),
    "DustWorld": Look(air=(0.5, 0.24, 0.12), sea_level=0.0, craters=0.55),
    "IceWorld": Look(air=(0.2, 0.42, 0.75), sea_level=0.45, craters=0.25),
    "Volcanic": Look(air=(0.16, 0.035, 0.01), sea_level=0.0, craters=0.3),
    "Greenhouse": Look(air=(0.65, 0.52, 0.26), sea_level=1.0, craters=0.0),
    "Temperate": Look(air=(0.14, 0.36, 0.9), sea_level=0.52, craters=0.0),
}

_SURFACE = """
uniform vec3 shift;
uniform float sea_level, craters, relief, step_rad;
// GLSL leaves a smoothstep that runs downhill undefined.
float below(float high, float low, float x) { return 1.0 - smoothstep(low, high, x); }
float crater_field(vec3 p) {
    vec3 dice = scramble(ivec3(floor(p)));
    float size = 0.12 + 0.2 * dice.x * dice.x;
    float r = length(fract(p) - 0.5 - (dice.yzx - 0.5) * (1.0 - 3.0 * size)) / size;
    return size * (min(r * r - 1.0, 0.0) + 0.4 * pow(below(0.5, 0.0, abs(r - 1.0)), 2.0));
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
#if defined(BarrenRock)
    ground = mix(vec3(0.13, 0.13, 0.14), vec3(0.36, 0.345, 0.32), smoothstep(0.34, 0.6, h + 0.2 * mottle));
    ground *= 1.0 + 0.5 * mottle;
#elif defined(DustWorld)
    ground = mix(vec3(0.15, 0.06, 0.04), vec3(0.47, 0.19, 0.075), smoothstep(0.3, 0.52, h + 0.3 * mottle));
    ground = mix(ground, vec3(0.6, 0.36, 0.19), smoothstep(0.55, 0.8, h - 0.3 * mottle));
    ground = mix(ground, vec3(0.8, 0.77, 0.74), smoothstep(0.93, 0.95, polar));
#elif defined(IceWorld)
    ground = mix(vec3(0.33, 0.5, 0.66), vec3(0.74, 0.8, 0.86), smoothstep(0.0, 0.14, 0.1 * mottle - depth));
    ground = mix(ground, vec3(0.12, 0.3, 0.5), 0.6 * below(0.035, 0.0, abs(veins(d))));
    wet = smoothstep(0.0, 0.008, depth) * below(0.85, 0.8, polar);
    vec3 sea = mix(vec3(0.1, 0.33, 0.5), vec3(0.02, 0.1, 0.26), smoothstep(0.0, 0.1, depth));
    ground = mix(ground, sea, wet);
#elif defined(Volcanic)
    ground = mix(vec3(0.016, 0.015, 0.016), vec3(0.06, 0.052, 0.05), smoothstep(0.3, 0.8, h + 0.4 * mottle));
    float crack = abs(veins(d)) / (0.012 + 0.06 * below(0.6, 0.3, h));
    glow = max(exp(-crack * 1.6) * below(0.75, 0.45, h), below(0.27, 0.2, h) * (0.7 + mottle));
#elif defined(Greenhouse)
    vec3 belts = vec3(d.xz * 1.3, d.y * 7.0 + 1.8 * fractal(d * 2.6 + shift, 4, 0.5)) + shift;
    float pale = smoothstep(-0.4, 0.3, fractal(belts, 5, 0.55));
    ground = mix(vec3(0.5, 0.36, 0.17), vec3(0.78, 0.71, 0.52), pale);
#elif defined(Temperate)
    float dry = smoothstep(-0.05, 0.3, mottle + 0.3 * (0.4 - polar));
    float snow = max(smoothstep(0.87, 0.89, polar), smoothstep(0.3, 0.34, -depth));
    vec3 sea = mix(vec3(0.03, 0.22, 0.32), vec3(0.008, 0.045, 0.17), smoothstep(0.0, 0.07, depth));
    vec3 wind = d * vec3(3.0, 5.0, 3.0) + shift.zxy + 1.1 * noise(d * 4.0 + shift);
    wet = smoothstep(0.0, 0.006, depth) * (1.0 - snow);
    ground = mix(vec3(0.045, 0.15, 0.04), vec3(0.36, 0.28, 0.13), dry);
    ground = mix(ground, vec3(0.26, 0.22, 0.18), smoothstep(0.12, 0.26, -depth));
    ground = mix(mix(ground, sea, wet), vec3(0.8), snow);
    cloud = smoothstep(0.06, 0.36, fractal(wind, 6, 0.6));
#endif
#ifdef NORMALS
    vec3 east = normalize(cross(d, vec3(0.01, 1.0, 0.02))), north = cross(east, d);
    vec2 slope = (vec2(height(d + east * step_rad), height(d + north * step_rad)) - h) / step_rad;
    slope *= relief * 3.4 * below(0.0, -0.03, depth) * (1.0 - cloud);
    colour = vec4(normalize(d - east * slope.x - north * slope.y) * 0.5 + 0.5, wet * (1.0 - cloud));
#else
    colour = vec4(sqrt(mix(ground, vec3(0.85), cloud)), glow);
#endif
}
"""


class TerrainBaker:
    def __init__(self) -> None:
        self._programs: dict[tuple[str, bool], Program] = {}

    def maps(self, terrain: Terrain, side_px: int) -> list[Target]:
        """Colour and lava; then normal and water."""
        return [self._bake(terrain, side_px, normals) for normals in (False, True)]

    def _bake(self, terrain: Terrain, side_px: int, normals: bool) -> Target:
        look, key = LOOKS[terrain.planet_type], (terrain.planet_type, normals)
        if key not in self._programs:
            switches = [terrain.planet_type, f"CRATER_SIZES {5 if look.craters else 0}"] + [
                "NORMALS"
            ] * normals
            self._programs[key] = baker("".join(f"#define {each}\n" for each in switches) + _SURFACE)
        has_sea = 0.0 < look.sea_level < 1.0
        self._programs[key].use(
            shift=tuple(np.random.default_rng(abs(terrain.seed)).uniform(0.0, 60.0, 3)),
            sea_level=terrain.sea_level if has_sea and terrain.sea_level is not None else look.sea_level,
            craters=look.craters,
            relief=min(terrain.relief, STEEPEST_RELIEF),
            step_rad=1.5 / side_px,
        )
        target = bake(side_px)
        target.texture.make_mipmaps()
        target.texture.set(gl.GL_LINEAR_MIPMAP_NEAREST, gl.GL_TEXTURE_MIN_FILTER)
        return target

    def release(self) -> None:
        for program in self._programs.values():
            program.release()
