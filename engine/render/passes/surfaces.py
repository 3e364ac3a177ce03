"""The shaders of plating, modelled parts, stone and pebbles.

Plating is flat, so all its light is worked out by the vertex and a pixel only adds paint and shadow. On a
software renderer that halves its cost. Stone is bumpy, and takes the brightest sun by the pixel. A pebble's
triangles are a few pixels each, so its vertices work out everything.

Multisampling costs a software renderer more than all the rest of a field of rocks. With `FEATHERED`, boulders
and pebbles do without it, and fade out over the last pixel before their outline.
"""

from engine.render.gpu import Program
from engine.render.passes.common import TONE
from engine.render.scene import Look, Surface

FILL_SUNS = 3
BULBS = 4

_PIECE = """vec4 piece[5];
vec3 placed(vec4 point) { return point * mat3x4(piece[0], piece[1], piece[2]); }
"""
"""All that differs from one piece to the next, so that one call sets it. A matrix's three rows come first."""
PLACING = "uniform " + _PIECE

_COMMON = """
uniform vec3 sun, sunlight;
// The piece's heat, gloss, scale and embers.
#define finish piece[3]
#define accent piece[4].rgb
#define spotlight piece[4].a
// How much of the sun is scattered, and how much is mirrored.
vec2 sunshine(vec3 normal, vec3 halfway) {
    float shine = max(dot(normal, halfway), 0.0);
    shine *= shine; shine *= shine; shine *= shine;
    float glint = shine * shine;
    return max(dot(normal, sun), 0.0) * vec2(1.0, finish.y * (0.04 * shine + 0.22 * glint * glint));
}
"""

_PEBBLE_SHAPE = """
layout(location = 0) in vec4 place;
layout(location = 1) in vec4 turn;
layout(location = 2) in vec2 row_and_gloss;
uniform sampler2D shapes;
vec3 position, normal, paint;
vec4 marks;
vec3 unturned(vec3 v) { return v + 2.0 * cross(turn.xyz, cross(turn.xyz, v) - turn.w * v); }
void fetch() {
    ivec2 at = ivec2(3 * gl_VertexID, int(row_and_gloss.x));
    vec4 first = texelFetch(shapes, at, 0);
    position = first.xyz;
    vec4 second = texelFetch(shapes, at + ivec2(1, 0), 0), third = texelFetch(shapes, at + ivec2(2, 0), 0);
    normal = second.xyz;
    paint = third.xyz;
    marks.yzw = vec3(first.w, second.w, third.w);
    piece[0] = vec4(unturned(vec3(place.w, 0.0, 0.0)), place.x);
    piece[1] = vec4(unturned(vec3(0.0, place.w, 0.0)), place.y);
    piece[2] = vec4(unturned(vec3(0.0, 0.0, place.w)), place.z);
    piece[3] = vec4(0.0, row_and_gloss.y, place.w, 0.0);
    piece[4] = vec4(0.0);
}
"""
_MESH_SHAPE = """
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 paint;
layout(location = 3) in vec4 marks;
void fetch() {}
"""

_VERTEX = f"""
uniform mat4 projection, to_shadow;
uniform vec3 fill_towards[{FILL_SUNS}], fill_colour[{FILL_SUNS}], bulb_colour[{BULBS}];
uniform vec4 bulb[{BULBS}];
uniform float shadow_lift_m, focal_px;
#ifdef FEATHERED
out float inside_px;
#endif
#if defined(PEBBLE)
vec3 soft, shadow_at;
out vec3 shown;
#elif defined(STONE) || defined(BOULDER)
out vec3 soft, shadow_at, albedo, grain_at, own_normal, halfway;
#else
out vec3 soft, shadow_at;
ALBEDO out vec4 albedo;
out vec4 uv_and_sun;
out vec3 burn;
#endif
void main() {{
    fetch();
    vec3 at = placed(vec4(position, 1.0)), look = normalize(at);
    vec3 facing = normalize(placed(vec4(normal, 0.0)));
    soft = mix(vec3(0.085, 0.075, 0.11), vec3(0.09, 0.115, 0.17), facing.y * 0.5 + 0.5);
    for (int i = 0; i < {FILL_SUNS}; i++) soft += fill_colour[i] * max(dot(facing, fill_towards[i]), 0.0);
    for (int i = 0; i < {BULBS}; i++) {{
        vec3 to = bulb[i].xyz - at;
        float near = max(1.0 - length(to) / bulb[i].w, 0.0);
        soft += bulb_colour[i] * near * near * max(dot(facing, normalize(to)) * 0.85 + 0.15, 0.0);
    }}
    float edge = 1.0 - abs(dot(facing, look));
    soft += spotlight * (1.0 - 0.7 * edge) + vec3(0.16, 0.24, 0.38) * edge * edge * edge * finish.y;
    shadow_at = (to_shadow * vec4(at + facing * shadow_lift_m, 1.0)).xyz;
#ifdef FEATHERED
    // On a ball, the distance to the outline is half the radius times this squared.
    float slant = max(-dot(normalize(placed(vec4(marks.yzw, 0.0))), look), 0.0);
    inside_px = slant * slant * (1.0 + 0.6 * length(position) * finish.z * focal_px / length(at));
#endif
#if defined(PEBBLE)
    vec2 direct = sunshine(facing, normalize(sun - look));
    shown = display(paint * (soft + sunlight * direct.x) + sunlight * direct.y);
#elif defined(STONE) || defined(BOULDER)
    albedo = paint;
#ifndef BOULDER
    albedo *= mix(vec3(1.0), accent, marks.w);
#endif
    grain_at = position * marks.x;
    own_normal = normal;
    halfway = normalize(sun - look);
#else
    albedo = vec4(paint, marks.z * finish.x);
    uv_and_sun = vec4(marks.xy, sunshine(facing, normalize(sun - look)));
    // Burns are laid on at a slant, so that no face of a hull stretches them into lines.
    vec2 slanted = position.xy + position.z * vec2(0.71, 0.53) + position.yx * vec2(0.3, -0.4);
    burn = vec3(slanted * finish.z / 90.0, marks.w);
#endif
    gl_Position = projection * vec4(at, 1.0);
}}
"""

_COVER = """
out vec4 colour;
#ifdef FEATHERED
in float inside_px;
float cover() { return clamp(inside_px - 0.1, 0.0, 1.0); }
#else
float cover() { return 1.0; }
#endif
"""

_SHADING = """
in vec3 soft, shadow_at;
uniform sampler2D map, colours, glows;
vec3 painted(sampler2D picture, vec2 at) {
    vec3 shown = texture(picture, at).rgb;
    return shown * shown;
}
uniform sampler2DShadow shadow_map;
uniform float shadow_texel;
float sunlit() {
#if SHADOW_TAPS == 1
    return texture(shadow_map, shadow_at);
#elif SHADOW_TAPS == 4
    vec3 a = vec3(shadow_texel, 0.4 * shadow_texel, 0.0), b = vec3(-a.y, a.x, 0.0);
    return 0.25 * (texture(shadow_map, shadow_at + a) + texture(shadow_map, shadow_at - a)
        + texture(shadow_map, shadow_at + b) + texture(shadow_map, shadow_at - b));
#else
    return 1.0;
#endif
}
"""

_FRAGMENTS = {
    Surface.PLATING: _SHADING
    + """
ALBEDO in vec4 albedo;
in vec4 uv_and_sun;
in vec3 burn;
void main() {
#ifdef MODELLED
    vec3 base = albedo.rgb, own = accent * finish.x;
#ifdef COLOURS
    base *= painted(colours, uv_and_sun.xy);
#endif
#ifdef GLOWS
    own *= painted(glows, uv_and_sun.xy);
#endif
    vec2 direct = uv_and_sun.zw * sunlit();
#else
    vec3 tile = texture(map, uv_and_sun.xy, -0.5).rgb;
    vec3 base = mix(albedo.rgb, accent, tile.g) * (tile.r * tile.r * 2.0);
    vec3 own = albedo.rgb * albedo.a + vec3(1.5, 1.15, 0.65) * (tile.b * finish.x);
    vec2 direct = uv_and_sun.zw * vec2(1.0, tile.r * 1.4) * sunlit();
#endif
#ifdef WORN
    float late = textureLod(map, burn.xy, 0.0).a, burnt = smoothstep(0.0, 0.45, burn.z * 1.3 - late * 0.9);
    float ember = max(burn.z * 0.6 - 0.14 - late, 0.0);
    base = mix(base, vec3(0.016, 0.013, 0.012), burnt * 0.92);
    own = own * (1.0 - burnt) + vec3(40.0, 6.0, 0.5) * (ember * ember * finish.w);
    direct.y *= 1.0 - burnt;
#endif
    colour = vec4(display(base * (soft + sunlight * direct.x) + sunlight * direct.y + own), 1.0);
}
""",
    Surface.STONE: _SHADING
    + """
in vec3 albedo, grain_at, own_normal, halfway;
uniform vec3 mean_colour;
void main() {
    vec3 share = own_normal * own_normal;
    share *= share;
    share /= share.x + share.y + share.z;
    vec3 x = texture(map, grain_at.yz).rgb - 0.5, y = texture(map, grain_at.zx).rgb - 0.5;
    vec3 z = texture(map, grain_at.xy).rgb - 0.5;
    vec3 bump = vec3(0.0, x.rg) * share.x + vec3(y.g, 0.0, y.r) * share.y + vec3(z.rg, 0.0) * share.z;
    vec2 direct = sunshine(normalize(placed(vec4(own_normal - 1.7 * bump, 0.0))), halfway) * sunlit();
    vec3 base = albedo * (1.0 + 1.1 * dot(vec3(x.b, y.b, z.b), share));
#ifdef COLOURS
    // The vertices have the picture's mean, and a crater's tint.
    vec3 at = 2.0 * grain_at;
    base = mat3(painted(colours, at.yz), painted(colours, at.zx), painted(colours, at.xy)) * share;
    base *= albedo / max(mean_colour, 1e-5);
#endif
    vec3 ambient = soft * (1.0 - dot(bump, vec3(0.75, 1.05, 0.6)));
    colour = vec4(display(base * (ambient + sunlight * direct.x) + sunlight * direct.y), 1.0) * cover();
}
""",
}


def surface_program(look: Look, shadow_taps: int, worn: bool, feathered: bool) -> Program:
    surface, has_colours, has_glows = look
    head = f"#define {surface.name}\n#define SHADOW_TAPS {shadow_taps}\n" + "#define WORN\n" * worn
    head += "#define COLOURS\n" * has_colours + "#define GLOWS\n" * has_glows
    head += f"#define ALBEDO {'smooth' if surface is Surface.MODELLED else 'flat'}\n"
    head += "#define FEATHERED\n" * feathered + PLACING + _COMMON + TONE
    fragment = _FRAGMENTS[Surface.STONE if surface in (Surface.STONE, Surface.BOULDER) else Surface.PLATING]
    return Program(head + _MESH_SHAPE + _VERTEX, head + _COVER + fragment)


def pebble_program(feathered: bool) -> Program:
    head = "#define PEBBLE\n" + "#define FEATHERED\n" * feathered
    fragment = "in vec3 shown;\nvoid main() { colour = vec4(shown, 1.0) * cover(); }"
    return Program(head + _PIECE + _COMMON + TONE + _PEBBLE_SHAPE + _VERTEX, head + _COVER + fragment)
