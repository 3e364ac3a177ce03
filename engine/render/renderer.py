"""Draws a `Scene` into a `Viewport`. This is the one place that orders the passes and owns OpenGL's state."""

from components import vec
from engine.render.art.textures import stone_texture
from engine.render.gpu import Size, Target, Texture, gl
from engine.render.passes.bloom import BloomPass, bloom_targets
from engine.render.passes.common import Uniforms, camera_uniforms
from engine.render.passes.planets import PlanetPass
from engine.render.passes.props import PropPass
from engine.render.passes.sky import Backdrop, SkyPass
from engine.render.passes.smoothing import Layer, SmoothingPass
from engine.render.passes.sprites import SpritePass
from engine.render.presets import Preset
from engine.render.scene import Pebbles, Scene, Surface


class Viewport:
    """The buffers for a picture of one size."""

    def __init__(self, size: Size, preset: Preset) -> None:
        self.size = size
        self.target = Target(Texture(size), Texture(size, gl.GL_DEPTH_COMPONENT32F))
        self.backdrop = Backdrop(size)
        self.layer = Layer(size, preset.samples) if preset.samples > 1 else None
        self.bloom = bloom_targets(size) if preset.bloom else []

    def release(self) -> None:
        layers = [self.layer.target] if self.layer else []
        for target in (self.target, *self.bloom, *layers):
            target.release()
        self.backdrop.release()


class Renderer:
    def __init__(self, preset: Preset, *, software: bool = True) -> None:
        """For `software` it spends some Python to save pixels. The picture is the same."""
        # Depth runs from 1 near the camera to 0 at infinity, where floats are densest. That holds a
        # millimetre at 10 km, but only where OpenGL can be told not to squeeze it into 0.5 to 1.
        exact = gl.gl_info.have_extension("GL_ARB_clip_control")
        if exact:
            gl.glClipControl(gl.GL_LOWER_LEFT, gl.GL_ZERO_TO_ONE)
        self._depth_floor = 0.0 if exact else 0.5
        self._stone = Texture.of(stone_texture(), mipmaps=True, repeat=True)
        self._stone.set(gl.GL_LINEAR_MIPMAP_NEAREST, gl.GL_TEXTURE_MIN_FILTER)
        self._sky = SkyPass(preset.map_px)
        self._planets = PlanetPass(preset.map_px, self._stone)
        self._props = PropPass(preset.shadow_px, self._stone, preset.feathered)
        self._feathered = preset.feathered
        self._smoothing = SmoothingPass(preset.samples, tiled=software)
        self._sprites = SpritePass()
        self._bloom = BloomPass()

    def draw(self, scene: Scene, viewport: Viewport) -> None:
        """Leaves the viewport's target bound, with no depth test or culling, and premultiplied blending."""
        view = camera_uniforms(scene.camera, self._depth_floor)
        for switch in (gl.GL_SCISSOR_TEST, gl.GL_DEPTH_TEST, gl.GL_CULL_FACE):
            gl.glDisable(switch)
        gl.glBlendFunc(gl.GL_ONE, gl.GL_ONE_MINUS_SRC_ALPHA)
        gl.glDepthFunc(gl.GL_GEQUAL)
        gl.glClearDepth(0.0)
        self._sky.prepare(scene.sky)
        self._planets.prepare(scene)
        # The sky goes first: its copy makes a software renderer finish all that was asked of it before.
        self._sky.draw(scene, view, viewport.backdrop, viewport.target)
        gl.glClear(gl.GL_DEPTH_BUFFER_BIT)

        self._set_solid(True)
        self._props.cast_shadows(scene, self._depth_floor)
        self._set_solid(False)
        viewport.target.bind()
        self._planets.draw(scene, view)
        self._draw_props(scene, view, viewport)
        self._sprites.draw(scene, view)
        gl.glDisable(gl.GL_DEPTH_TEST)
        if viewport.bloom:
            self._bloom.draw(viewport.target, viewport.bloom)

    def _draw_props(self, scene: Scene, view: Uniforms, viewport: Viewport) -> None:
        lights, eye = view | self._props.lights(scene), scene.camera.position
        nearest_first = sorted(scene.props, key=lambda prop: vec.distance(prop.position, eye))
        rocks = [prop for prop in nearest_first if prop.pieces[0].model.surface is Surface.BOULDER]
        others = [prop for prop in nearest_first if prop.pieces[0].model.surface is not Surface.BOULDER]
        if self._feathered:
            gl.glEnable(gl.GL_CULL_FACE)
            self._props.draw_rocks(rocks, scene, lights)
        solids, pebbles = (others, Pebbles()) if self._feathered else (nearest_first, scene.pebbles)
        layer = viewport.layer if solids or pebbles.models else None
        self._set_solid(True)
        if layer:
            self._smoothing.begin(scene.camera, solids, pebbles, layer)
        self._props.draw(others, scene, lights)
        if not self._feathered:
            self._props.draw_rocks(rocks, scene, lights)
        self._set_solid(False)
        if layer:
            viewport.target.bind()
            self._smoothing.finish(layer, view)
        self._props.free_unused()

    @staticmethod
    def _set_solid(solid: bool) -> None:
        gl.glEnable(gl.GL_DEPTH_TEST)
        (gl.glEnable if solid else gl.glDisable)(gl.GL_CULL_FACE)
        (gl.glDisable if solid else gl.glEnable)(gl.GL_BLEND)

    def release(self) -> None:
        passes = (self._sky, self._planets, self._props, self._smoothing, self._sprites, self._bloom)
        for each in (self._stone, *passes):
            each.release()
