import numpy as np
import pytest

from engine.render.context import open_headless
from tests.support import Play

SMALL = (640, 360)


class Film(Play):
    """A game whose every tick goes to a picture."""

    def __init__(self, game, picture):
        super().__init__(game)
        self.picture = picture

    def run(self, ticks=1):
        for _ in range(ticks):
            super().run()
            self.picture.advance(self.game)
        return self

    def image(self):
        self.scene = self.picture.draw(self.game)
        return self.picture.read().astype(int)

    def bare_image(self):
        """The same moment with no HUD."""
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(self.picture, "_draw_overlay", lambda game, scene: None)
            patch.setattr(self.picture._pages, "draw", lambda *_: None)
            return self.image()

    def hud_pixels(self):
        """Where the HUD changes the picture."""
        return np.any(self.image() != self.bare_image(), axis=2)


@pytest.fixture(scope="session")
def small_picture():
    open_headless()
    from engine.render.picture import Picture

    picture = Picture(SMALL, "low")
    yield picture
    picture.release()


@pytest.fixture
def film(small_picture):
    def start(play, size=SMALL):
        open_headless()
        small_picture.resize(size)
        return Film(play.game, small_picture).run()

    return start
