"""Hulls, rocks and everything else made of triangles: their light, their shadows and their meshes on the GPU.

Only the brightest sun is worked out for each pixel. The other lights are smooth enough to do by the vertex,
which on a software renderer is most of the saving.
"""

from math import cos, sin

import numpy as np

from components import vec
from components.vec import Quat, Vec
from engine.render.art.textures import plating_atlas
from engine.render.gpu import Mesh, Program, Target, Texture, gl
from engine.render.passes.common import TONE, Uniforms
from engine.render.scene import Floats, Model, Prop, Scene, Surface, facing

FILL_SUNS = 3
BULBS = 4
UNUSED_DRAWS = 8
"""A mesh is freed when this many pictures have been drawn without it."""
# The camera carries a soft lamp above and to its left, so that a hull against the sun still has form.
CAMERA_LAMP_TOWARDS = (-0.45 * cos(0.7), sin(0.7), 0.68)
CAMERA_LAMP = (0.24, 0.3, 0.42)

_VERTEX = f"""
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 paint;
layout(location = 3) in vec4 marks;
uniform mat4 projection, to_shadow, placing;
uniform vec3 fill_towards[{FILL_SUNS}], fill_colour[{FILL_SUNS}], bulb_colour[{BULBS}], sun;
uniform vec4 bulb[{BULBS}], finish;
uniform float shadow_lift_m, spotlight;
out vec3 facing, halfway, albedo, soft, shadow_at;
out vec4 detail;
#ifdef STONE
out vec3 grain_at, own_normal;
#else
out vec2 burn_at;
#endif
void main() {{
    vec3 at = (placing * vec4(position, 1.0)).xyz, look = normalize(at);
    facing = normalize(mat3(placing) * normal);
    soft = mix(vec3(0.085, 0.075, 0.11), vec3(0.09, 0.115, 0.17), facing.y * 0.5 + 0.5);
    for (int i = 0; i < {FILL_SUNS}; i++) soft += fill_colour[i] * max(dot(facing, fill_towards[i]), 0.0);
    for (int i = 0; i < {BULBS}; i++) {{
        vec3 to = bulb[i].xyz - at;
        float near = max(1.0 - length(to) / bulb[i].w, 0.0);
        soft += bulb_colour[i] * near * near * max(dot(facing, normalize(to)) * 0.85 + 0.15, 0.0);
    }}
    soft += spotlight * (0.3 + 0.7 * max(-dot(facing, look), 0.0));
    float edge = 1.0 - abs(dot(facing, look));
    soft += vec3(0.16, 0.24, 0.38) * edge * edge * edge * finish.y;
    halfway = normalize(sun - look);
    albedo = paint;
    detail = vec4(marks.xy, marks.z * finish.x, marks.w);
    shadow_at = (to_shadow * vec4(at + facing * shadow_lift_m, 1.0)).xyz;
#ifdef STONE
    grain_at = position * marks.x;
    own_normal = normal;
#else
    burn_at = (position.xy + position.z * vec2(0.71, 0.53) + position.yx * vec2(0.3, -0.4)) * finish.z / 90.0;
#endif
    gl_Position = projection * vec4(at, 1.0);
}}
"""

_FRAGMENT = f"""
in vec3 facing, halfway, albedo, soft, shadow_at;
in vec4 detail;
uniform sampler2D map;
uniform sampler2DShadow shadow_map;
uniform vec3 sun, sunlight, accent;
uniform vec4 finish;
uniform float shadow_texel;
out vec4 colour;
{TONE}
#ifdef STONE
in vec3 grain_at, own_normal;
uniform mat4 placing;
#else
in vec2 burn_at;
#endif
float sunlit() {{
#if SHADOW_TAPS == 1
    return texture(shadow_map, shadow_at);
#elif SHADOW_TAPS == 4
    vec3 a = vec3(shadow_texel, 0.4 * shadow_texel, 0.0), b = vec3(-a.y, a.x, 0.0);
    return 0.25 * (texture(shadow_map, shadow_at + a) + texture(shadow_map, shadow_at - a)
        + texture(shadow_map, shadow_at + b) + texture(shadow_map, shadow_at - b));
#else
    return 1.0;
#endif
}}
void main() {{
    vec3 normal = normalize(facing), base, own;
    float gloss = finish.y;
#ifdef STONE
    vec3 share = own_normal * own_normal;
    share *= share;
    share /= share.x + share.y + share.z;
    vec3 x = texture(map, grain_at.yz).rgb - 0.5, y = texture(map, grain_at.zx).rgb - 0.5;
    vec3 z = texture(map, grain_at.xy).rgb - 0.5;
    vec3 bump = vec3(0.0, x.rg) * share.x + vec3(y.g, 0.0, y.r) * share.y + vec3(z.rg, 0.0) * share.z;
    normal = normalize(normal - mat3(placing) * bump * (1.7 / finish.z));
    float tone = dot(vec3(x.b, y.b, z.b), share);
    base = albedo * (1.0 + 1.1 * tone) * mix(vec3(1.0), accent, detail.w);
    own = vec3(0.0);
    vec3 ambient = soft * (1.0 + 1.5 * dot(bump, vec3(-0.5, -0.7, -0.4)));
#else
    vec4 tile = texture(map, detail.xy, -0.6);
    float late = textureLod(map, burn_at, 0.0).a, burnt = smoothstep(0.0, 0.45, detail.w * 1.3 - late * 0.9);
    base = mix(albedo, accent, tile.g) * tile.r * tile.r * 2.0;
    base = mix(base, vec3(0.016, 0.013, 0.012), burnt * 0.92);
    gloss *= (1.0 - burnt) * tile.r * 1.4;
    own = albedo * detail.z + vec3(1.5, 1.15, 0.65) * tile.b * finish.x * (1.0 - burnt);
    float ember = max(detail.w * 0.6 - 0.14 - late, 0.0);
    own += vec3(40.0, 6.0, 0.5) * ember * ember * finish.w;
    vec3 ambient = soft;
#endif
    vec3 direct = sunlight * max(dot(normal, sun), 0.0) * sunlit();
    float shine = max(dot(normal, normalize(halfway)), 0.0);
    shine *= shine; shine *= shine; shine *= shine;
    float glint = shine * shine;
    glint *= glint;
    vec3 light = base * (ambient + direct) + direct * gloss * (0.04 * shine + 0.22 * glint) + own;
    colour = vec4(display(light), 1.0);
}}
"""

_SHADOW_VERTEX = """
layout(location = 0) in vec3 position;
uniform mat4 projection, placing;
void main() { gl_Position = projection * placing * vec4(position, 1.0); }
"""


def _placing(offset: Vec, rotation: Quat, scale: float) -> tuple[tuple[float, ...], ...]:
    rows = zip(vec.matrix(rotation), offset, strict=True)
    return (*((a * scale, b * scale, c * scale, shift) for (a, b, c), shift in rows), (0.0, 0.0, 0.0, 1.0))


def _padded(rows: list[tuple[float, ...]], count: int, filler: tuple[float, ...]) -> list[tuple[float, ...]]:
    return (rows + [filler] * count)[:count]


class PropPass:
    def __init__(self, shadow_px: int, stone: Texture) -> None:
        self._maps = {
            Surface.PLATING: Texture.of(plating_atlas(), mipmaps=True, repeat=True),
            Surface.STONE: stone,
        }
        self._programs: dict[tuple[Surface, bool], Program] = {}
        self._meshes: dict[Model, tuple[Mesh, int]] = {}
        self._draws = 0
        self._shadow_px = shadow_px
        self._caster = Program(_SHADOW_VERTEX, "void main() {}")
        self._shadows = Target(None, Texture((max(shadow_px, 1),) * 2, gl.GL_DEPTH_COMPONENT32F))
        self._shadows.texture.set(gl.GL_COMPARE_REF_TO_TEXTURE, gl.GL_TEXTURE_COMPARE_MODE)
        self._shadows.texture.set(gl.GL_GEQUAL, gl.GL_TEXTURE_COMPARE_FUNC)
        self._to_shadow: Floats = np.identity(4)

    def _is_shaded(self, prop: Prop, scene: Scene) -> bool:
        if scene.shadowed is None or not self._shadow_px:
            return False
        centre, radius_m = scene.shadowed
        return vec.distance(prop.position, centre) + prop.radius_m <= radius_m

    def cast_shadows(self, scene: Scene, depth_floor: float) -> None:
        """Draws the far sides of the shaded props as the brightest sun sees them."""
        casters = [prop for prop in scene.props if self._is_shaded(prop, scene)]
        if scene.shadowed is None or not casters:
            return
        centre, radius_m = scene.shadowed
        # The map turns with the first caster, so that its texels do not crawl over that hull.
        up = vec.rotate(casters[0].rotation, vec.UP)
        axes = np.array(vec.matrix(facing(vec.scale(scene.suns[0].towards, -1.0), up))).T / radius_m
        to_sun = np.identity(4)
        to_sun[:3] = np.column_stack([axes, -axes @ vec.sub(centre, scene.camera.position)])
        to_sun[2] = (to_sun[2] + to_sun[3]) / 2
        to_map = np.diag([0.5, 0.5, 1.0 - depth_floor, 1.0])
        to_map[:3, 3] = (0.5, 0.5, depth_floor)
        self._to_shadow = to_map @ to_sun
        self._shadows.bind()
        gl.glClear(gl.GL_DEPTH_BUFFER_BIT)
        self._caster.use(projection=to_sun)
        for prop in casters:
            self._draw_pieces(prop, scene, self._caster)

    def draw(self, scene: Scene, view: Uniforms) -> None:
        lights = view | self._lights(scene)
        groups: dict[tuple[Surface, bool], list[Prop]] = {}
        for prop in scene.props:
            groups.setdefault((prop.pieces[0].model.surface, self._is_shaded(prop, scene)), []).append(prop)
        for key, props in groups.items():
            program = self._program(*key)
            program.use(**lights, map=self._maps[key[0]], shadow_map=self._shadows.texture)
            for prop in props:
                self._draw_pieces(prop, scene, program)
        self._draws += 1
        for model in [
            model for model, (_, last) in self._meshes.items() if self._draws - last > UNUSED_DRAWS
        ]:
            self._meshes.pop(model)[0].release()

    def _program(self, surface: Surface, shaded: bool) -> Program:
        if (surface, shaded) not in self._programs:
            taps = 0 if not shaded else 4 if self._shadow_px > 1024 else 1
            switches = f"#define {surface.name}\n#define SHADOW_TAPS {taps}\n"
            self._programs[surface, shaded] = Program(switches + _VERTEX, switches + _FRAGMENT)
        return self._programs[surface, shaded]

    def _lights(self, scene: Scene) -> Uniforms:
        camera = scene.camera
        backlit = max(0.3 + vec.dot(scene.suns[0].towards, vec.rotate(camera.rotation, vec.FORWARD)), 0.0)
        lamp = (vec.rotate(camera.rotation, CAMERA_LAMP_TOWARDS), vec.scale(CAMERA_LAMP, 1.0 + 1.5 * backlit))
        fills = [lamp, *((sun.towards, sun.colour) for sun in scene.suns[1:])]
        bulbs = sorted(
            scene.bulbs, key=lambda each: vec.distance(each.position, camera.position) / each.range_m
        )
        texel = 1.0 / max(self._shadow_px, 1)
        return {
            "sun": scene.suns[0].towards,
            "sunlight": scene.suns[0].colour,
            "fill_towards": _padded([towards for towards, _ in fills], FILL_SUNS, vec.ZERO),
            "fill_colour": _padded([colour for _, colour in fills], FILL_SUNS, vec.ZERO),
            "bulb": _padded(
                [(*vec.sub(each.position, camera.position), each.range_m) for each in bulbs],
                BULBS,
                (0, 0, 0, 1),
            ),
            "bulb_colour": _padded([each.colour for each in bulbs], BULBS, vec.ZERO),
            "to_shadow": self._to_shadow,
            "shadow_texel": texel,
            "shadow_lift_m": 0.0 if scene.shadowed is None else 4.0 * scene.shadowed[1] * texel,
        }

    def _draw_pieces(self, prop: Prop, scene: Scene, program: Program) -> None:
        origin = vec.sub(prop.position, scene.camera.position)
        program.use(spotlight=prop.spotlight)
        for piece in prop.pieces:
            model = piece.model
            kept = self._meshes.get(model)
            mesh = kept[0] if kept else Mesh([3, 3, 3, 4]).fill(model.vertices, model.triangles)
            self._meshes[model] = (mesh, self._draws)
            offset = vec.add(origin, vec.rotate(prop.rotation, piece.offset))
            program.use(
                placing=_placing(offset, vec.compose(prop.rotation, piece.rotation), piece.scale),
                accent=model.accent,
                finish=(piece.heat, model.gloss, piece.scale, piece.embers),
            )
            mesh.draw()

    def release(self) -> None:
        meshes = [mesh for mesh, _ in self._meshes.values()]
        for each in (
            self._maps[Surface.PLATING],
            self._caster,
            self._shadows,
            *self._programs.values(),
            *meshes,
        ):
            each.release()
