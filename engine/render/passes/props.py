"""Hulls, rocks and everything else made of triangles: their lights, their shadows and their meshes."""

from collections.abc import Iterator
from math import cos, sin

import numpy as np

from components import vec
from engine.render.art.textures import plating_atlas
from engine.render.gpu import Mesh, Program, Target, Texture, gl
from engine.render.passes.common import Uniforms, flat
from engine.render.passes.pebbles import PebblePass
from engine.render.passes.surfaces import BULBS, FILL_SUNS, PLACING, surface_program
from engine.render.scene import Look, Model, Prop, Scene, Surface, Texels, facing

SOFT_SHADOWS_FROM_PX = 1024
UNUSED_DRAWS = 8
"""A mesh is freed when this many pictures have been drawn without it."""
UNUSED_TEXTURE_DRAWS = 600
# The camera carries a soft lamp above and to its left, so that a hull against the sun still has form.
CAMERA_LAMP_TOWARDS = (-0.45 * cos(0.7), sin(0.7), 0.68)
CAMERA_LAMP = (0.29, 0.32, 0.39)

_SHADOW_VERTEX = f"""{PLACING}
layout(location = 0) in vec3 position;
uniform mat4 projection;
void main() {{ gl_Position = projection * vec4(placed(vec4(position, 1.0)), 1.0); }}
"""

Placed = tuple[Model, Mesh, tuple[float, ...]]
"""A piece, and its uniform."""


def _padded(rows: list[tuple[float, ...]], count: int, filler: tuple[float, ...]) -> tuple[float, ...]:
    return flat((rows + [filler] * count)[:count])


class PropPass:
    def __init__(self, shadow_px: int, stone: Texture, feathered: bool) -> None:
        self._feathered = feathered
        self._maps = {
            Surface.PLATING: Texture.of(plating_atlas(), mipmaps=True, repeat=True),
            Surface.STONE: stone,
            Surface.BOULDER: stone,
        }
        self._maps[Surface.MODELLED] = self._maps[Surface.PLATING]
        self._programs: dict[tuple[Look, bool, bool], Program] = {}
        self._textures: dict[Texels, tuple[Texture, int]] = {}
        self._meshes: dict[Model, tuple[Mesh, int]] = {}
        self._maps[Surface.PLATING].set(gl.GL_LINEAR_MIPMAP_NEAREST, gl.GL_TEXTURE_MIN_FILTER)
        self._pebbles = PebblePass(feathered)
        self._placed: dict[int, list[Placed]] = {}
        """For each prop of this picture, by its id: a shaded one is drawn twice."""
        self._draws = 0
        self._shadow_px = shadow_px
        self._caster = Program(_SHADOW_VERTEX, "void main() {}")
        self._shadows = Target(None, Texture((max(shadow_px, 1),) * 2, gl.GL_DEPTH_COMPONENT32F))
        self._shadows.texture.set(gl.GL_COMPARE_REF_TO_TEXTURE, gl.GL_TEXTURE_COMPARE_MODE)
        self._shadows.texture.set(gl.GL_GEQUAL, gl.GL_TEXTURE_COMPARE_FUNC)
        self._to_shadow = flat(np.identity(4).tolist())

    def _is_shaded(self, prop: Prop, scene: Scene) -> bool:
        if scene.shadowed is None or not self._shadow_px:
            return False
        centre, radius_m = scene.shadowed
        return vec.distance(prop.position, centre) + prop.radius_m <= radius_m

    def cast_shadows(self, scene: Scene, depth_floor: float) -> None:
        """Draws the far sides of the shaded props as the brightest sun sees them. It begins a picture."""
        self._placed = {}
        casters = [prop for prop in scene.props if self._is_shaded(prop, scene)]
        if scene.shadowed is None or not casters:
            return
        centre, radius_m = scene.shadowed
        # The map turns with the first caster, so that its texels do not crawl over that hull.
        up = vec.rotate(casters[0].rotation, vec.UP)
        axes = vec.transpose(vec.matrix(facing(vec.scale(scene.suns[0].towards, -1.0), up)))
        offset = vec.sub(centre, scene.camera.position)

        def onto(*spans: tuple[float, float]) -> tuple[float, ...]:
            """The matrix that takes the sphere to a span along each of those axes."""
            rows = []
            for axis, (low, high) in zip(axes, spans, strict=True):
                scaled = vec.scale(axis, (high - low) / 2 / radius_m)
                rows.append((*scaled, (low + high) / 2 - vec.dot(scaled, offset)))
            return (*flat(rows), 0.0, 0.0, 0.0, 1.0)

        self._to_shadow = onto((0.0, 1.0), (0.0, 1.0), (depth_floor, 1.0))
        self._shadows.bind()
        gl.glClear(gl.GL_DEPTH_BUFFER_BIT)
        self._caster.use(projection=onto((-1.0, 1.0), (-1.0, 1.0), (0.0, 1.0)))
        set_piece = self._caster.setter("piece")
        for prop in casters:
            for _, mesh, piece in self._pieces(prop, scene):
                set_piece(piece)
                mesh.draw()

    def draw_rocks(self, rocks: list[Prop], scene: Scene, lights: Uniforms) -> None:
        """Boulders and pebbles. Feathered ones are blended, so the farthest go first."""
        self._pebbles.draw(scene, lights)
        self.draw(rocks[::-1] if self._feathered else rocks, scene, lights)

    def draw(self, props: list[Prop], scene: Scene, lights: Uniforms) -> None:
        groups: dict[tuple[Look, bool, bool], list[Placed]] = {}
        for prop in props:
            shaded = self._is_shaded(prop, scene)
            for placed in self._pieces(prop, scene):
                groups.setdefault((placed[0].look, shaded, placed[0].worn), []).append(placed)
        for key, alike in groups.items():
            look, shaded, worn = key
            surface, is_painted = look[0], look[1] or look[2]
            if key not in self._programs:
                taps = 0 if not shaded else 4 if self._shadow_px > SOFT_SHADOWS_FROM_PX else 1
                feathered = self._feathered and surface is Surface.BOULDER
                self._programs[key] = surface_program(look, taps, worn, feathered)
            program = self._programs[key]
            maps = {"map": self._maps[surface], "shadow_map": self._shadows.texture}
            program.use(**lights, **maps)
            set_piece = program.setter("piece")
            for model, mesh, piece in alike:
                if is_painted:
                    program.use(**self._pictures(model), **maps)
                set_piece(piece)
                mesh.draw()

    def _pictures(self, model: Model) -> Uniforms:
        uniforms: Uniforms = {"mean_colour": model.colours.mean} if model.colours else {}
        for name, texels in (("colours", model.colours), ("glows", model.glows)):
            if texels is not None:
                kept = self._textures.get(texels)
                uniforms[name] = kept[0] if kept else Texture.of(texels.pixels, mipmaps=True, repeat=True)
                self._textures[texels] = uniforms[name], self._draws
        return uniforms

    def free_unused(self) -> None:
        """Frees the meshes and textures that have not been drawn for a while.

        Call it once for each picture.
        """
        self._draws += 1
        for model in [
            model for model, (_, last) in self._meshes.items() if self._draws - last > UNUSED_DRAWS
        ]:
            self._meshes.pop(model)[0].release()
        for texels, (texture, last) in [*self._textures.items()]:
            if self._draws - last > UNUSED_TEXTURE_DRAWS:
                texture.release()
                del self._textures[texels]

    def lights(self, scene: Scene) -> Uniforms:
        """The scene's lights and shadows as uniforms. Call it after `cast_shadows`."""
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

    def _pieces(self, prop: Prop, scene: Scene) -> list[Placed]:
        if id(prop) not in self._placed:
            self._placed[id(prop)] = list(self._place(prop, scene))
        return self._placed[id(prop)]

    def _place(self, prop: Prop, scene: Scene) -> Iterator[Placed]:
        origin = vec.sub(prop.position, scene.camera.position)
        # Turrets and doors first: they hide part of the hull, which then need not be shaded.
        for piece in reversed(prop.pieces):
            model = piece.model
            kept = self._meshes.get(model)
            mesh = kept[0] if kept else Mesh([3, 3, 3, 4]).fill(model.vertices, model.triangles)
            self._meshes[model] = (mesh, self._draws)
            x, y, z = vec.add(origin, vec.rotate(prop.rotation, piece.offset))
            (a, b, c), (d, e, f), (g, h, i) = vec.matrix(vec.compose(prop.rotation, piece.rotation))
            k = piece.scale
            placing = (a * k, b * k, c * k, x, d * k, e * k, f * k, y, g * k, h * k, i * k, z)
            yield (
                model,
                mesh,
                (*placing, piece.heat, model.gloss, k, piece.embers, *model.accent, prop.spotlight),
            )

    def release(self) -> None:
        self._maps[Surface.PLATING].release()
        self._shadows.release()
        self._pebbles.release()
        for program in (self._caster, *self._programs.values()):
            program.release()
        for mesh, _ in self._meshes.values():
            mesh.release()
        for texture, _ in self._textures.values():
            texture.release()
