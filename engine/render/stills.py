"""The pilot's picture for an agent: one moment, with a HUD that is large enough for a model to read."""

from engine.core.game import CoreGame
from engine.media.png import encode_png
from engine.render.context import open_headless
from engine.render.onlooker import Onlooker

SIZE = (768, 576)
HUD_UNITS = (880.0, 660.0)
"""The HUD is laid out on a smaller screen than a film's, so that all of it is drawn larger."""
PRESET = "low"


class Stills:
    """A still depends on its tick alone, so that no tick pays for a picture that nobody asks for."""

    def __init__(self, seat: int) -> None:
        open_headless()
        # Only now: importing it loads OpenGL, whose absence `open_headless` explains.
        from engine.render.picture import Picture

        self._onlooker = Onlooker(seat, piloted=True)
        self._picture = Picture(SIZE, PRESET, onlooker=self._onlooker, holds_inset=False, hud_units=HUD_UNITS)

    def take(self, game: CoreGame) -> bytes:
        """A PNG."""
        self._onlooker.cut_to(game)
        self._picture.draw(game)
        return encode_png(self._picture.read())
