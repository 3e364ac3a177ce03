"""A seat's picture: the one object that the recorder, the window and the library's `render` all draw with.

    open_headless()               # or make a window's context current
    picture = Picture((1280, 720), graphics=None)
    picture.advance(game)         # after every tick, whether or not it is drawn
    picture.draw(game)            # then picture.read(), or picture.present() for a window

It only reads the game.
"""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from components.mission import Mission
from components.screens import Screens
from engine.core.game import CoreGame
from engine.core.screen_controller import in_flight
from engine.render.context import holders
from engine.render.gpu import Rect, Size, gl, renderer_name
from engine.render.hud import Hud
from engine.render.hud.frame import UI_SIZE
from engine.render.onlooker import Onlooker
from engine.render.presets import choose_preset, is_software
from engine.render.readback import Reader
from engine.render.renderer import Renderer, Viewport
from engine.render.scene import Camera, Scene
from engine.render.screens import PagePainter, camera_for
from engine.screens.compose import compose
from engine.screens.page import Page


def upright_rgb(pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """What `Target.read` gave, as packed RGB with the top row first."""
    image = np.empty((*pixels.shape[:2], 3), np.uint8)
    # Channel by channel, because numpy copies three bytes at a time five times more slowly.
    for channel in range(3):
        image[:, :, channel] = pixels[::-1, :, channel]
    return image


class Picture:
    def __init__(
        self,
        size: Size,
        graphics: str | None = None,
        *,
        seat: int = 0,
        camera: str = "chase",
        piloted: bool = False,
        onlooker: Onlooker | None = None,
        holds_inset: bool = True,
        hud_units: tuple[float, float] = UI_SIZE,
    ) -> None:
        """`piloted` keeps the camera behind the aim. `onlooker` is one that already follows a seat.

        A frame depends on the run alone, but for one thing: a picture that `holds_inset` may show the inset
        of a frame up to `preset.inset_ticks - 1` ticks old, so draw those ticks too before a stretch.
        """
        self._holds_inset = holds_inset
        self.renderer_name = renderer_name()
        self.preset = choose_preset(graphics, self.renderer_name)
        self._software = is_software(self.renderer_name)
        self._renderer = Renderer(self.preset, software=self._software)
        self._onlooker = onlooker or Onlooker(seat, camera=camera, piloted=piloted)
        self._view = Viewport(size, self.preset)
        self._inset: Viewport | None = None
        self._inset_shows: tuple[Mission, int, int] | None = None
        """The scenario, the subject and the run of ticks."""
        self._hud = Hud(
            rail=not self._onlooker.piloted, helm=self._onlooker.camera != "cinematic", units=hud_units
        )
        self._pages = PagePainter()
        self._reader = Reader(buffered=not self._software)
        holders.add(self)

    @property
    def size(self) -> Size:
        return self._view.size

    def resize(self, size: Size) -> None:
        if size != self.size:
            self._view.release()
            self._view = Viewport(size, self.preset)

    def watch(self, onlooker: Onlooker) -> None:
        """Draws what another onlooker sees from now on."""
        self._onlooker, self._inset_shows = onlooker, None
        self._hud.helm = onlooker.camera != "cinematic"

    def advance(self, game: CoreGame, *, over: bool = False) -> None:
        """Takes in the tick that has just run: its events, and the camera's next step."""
        self._onlooker.advance(game, over=over)

    def camera(self, game: CoreGame) -> Camera:
        """This tick's camera, whether or not the tick is drawn."""
        return self._onlooker.builder.camera(game.sim, self.size)

    def draw(
        self, game: CoreGame, blend: float = 1.0, notice: str = "", camera: Camera | None = None
    ) -> Scene:
        """Draws the moment that is `blend` of the way from the tick before to the latest one.

        A `notice` is the front's own word to the person, and lies over all else.
        A `camera` takes the place of the onlooker's.
        """
        self._follow_setting(game)
        seen = self._onlooker.perception(game)
        seat = seen.seat
        page = Page() if seen.spectating or in_flight(seat) else compose(game, seat)
        camera = camera_for(page.shot, self.size) if page.shot else camera
        scene = self._onlooker.builder.scene(game.sim, self.size, blend, camera)
        self._renderer.draw(scene, self._view)
        if not page.hides_hud:
            self._draw_overlay(game, scene)
        if notice:
            page.notice(notice)
        if page.nodes:
            self._pages.draw(page, seat.one(Screens), game.tick, self.size)
        return scene

    def _follow_setting(self, game: CoreGame) -> None:
        """The preset that the picture was made with stands until the setting changes."""
        preset = choose_preset(game.preferences.preset, self.renderer_name)
        if "graphics" not in game.preferences.changed or preset is self.preset:
            return
        for each in (self._view, self._inset, self._renderer):
            if each is not None:
                each.release()
        self.preset = preset
        self._renderer = Renderer(preset, software=self._software)
        self._view = Viewport(self.size, preset)
        self._inset = self._inset_shows = None

    def _draw_overlay(self, game: CoreGame, scene: Scene) -> None:
        """The picture is bound here, with no depth test or culling, and premultiplied blending."""
        seen, memory = self._onlooker.perception(game), self._onlooker.hud_memory
        self._hud.draw(seen, memory, scene.camera, scene.lag_s, partial(self.draw_inset, game, scene))

    def draw_inset(self, game: CoreGame, scene: Scene, camera: Camera, rect: Rect, subject: int) -> None:
        """Fills a rectangle of the picture with the same moment seen by another camera, of the same size.

        While `subject` stays the same, it may be a tick or two old. OpenGL is left as the overlay found it.
        """
        left, top, width, height = rect
        if self._inset is None or self._inset.size != (width, height):
            if self._inset is not None:
                self._inset.release()
            self._inset, self._inset_shows = Viewport((width, height), self.preset), None
        shows, held = (
            (game.sim.one(Mission), subject, game.tick // self.preset.inset_ticks),
            self._inset_shows,
        )
        if not (held and held[0] is shows[0] and held[1:] == shows[1:]):
            self._renderer.draw(self._onlooker.builder.seen_from(game.sim, scene, camera), self._inset)
            self._inset_shows = shows if self._holds_inset and self.preset.inset_ticks > 1 else None
        self._inset.target.copy_to(self._view.target, left, self.size[1] - top - height)
        self._view.target.bind()

    def read_raw(self) -> NDArray[np.uint8]:
        """What was last drawn, as OpenGL holds it: RGBA, bottom row first."""
        return self._view.target.read()

    def start_read(self) -> None:
        """Asks for what was last drawn, and does not wait for it."""
        self._reader.start(self._view.target)

    def finish_read(self) -> NDArray[np.uint8]:
        """The oldest picture that `start_read` asked for, as `read_raw` gives it. It is the caller's own."""
        return self._reader.finish()

    def read(self) -> NDArray[np.uint8]:
        """What was last drawn: RGB, shaped (rows, columns, 3), top row first."""
        return upright_rgb(self.read_raw())

    def present(self) -> None:
        """Copies what was last drawn to the window, which must not be multisampled."""
        gl.glDisable(gl.GL_SCISSOR_TEST)
        self._view.target.copy_to(None)

    def release(self) -> None:
        """Frees its share of the context, which outlives it."""
        holders.discard(self)
        for each in (self._view, self._inset, self._renderer, self._hud, self._pages, self._reader):
            if each is not None:
                each.release()
