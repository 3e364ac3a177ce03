"""A picture for a library's caller, who may draw from any thread and may never close it."""

import weakref
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from engine.core.game import CoreGame
from engine.render.context import borrow_headless, release_soon, warn_of_fallback
from engine.render.onlooker import Onlooker

if TYPE_CHECKING:
    from engine.render.picture import Picture


class Offscreen:
    """Takes memory in OpenGL at its first draw, and gives it back when it is collected.

    A copy has the onlooker and none of that memory.
    """

    def __init__(self, graphics: str | None, onlooker: Onlooker) -> None:
        self.graphics = graphics
        self.onlooker = onlooker
        self._picture: Picture | None = None

    def __reduce__(self) -> tuple[object, ...]:
        return Offscreen, (self.graphics, self.onlooker)

    def start_again(self, game: CoreGame) -> None:
        """Follows the same seat of another game, with nothing remembered and the same renderer."""
        self.onlooker = Onlooker(self.onlooker.seat, camera=self.onlooker.camera)
        self.onlooker.advance(game)
        if self._picture is not None:
            self._picture.watch(self.onlooker)

    def draw(self, game: CoreGame, size: tuple[int, int]) -> NDArray[np.uint8]:
        with borrow_headless():
            # Only now: importing it loads OpenGL, whose absence the line above explains.
            from engine.render.picture import Picture

            if self._picture is None:
                warn_of_fallback()
                self._picture = Picture(size, self.graphics, onlooker=self.onlooker, holds_inset=False)
                weakref.finalize(self, release_soon, self._picture.release).atexit = False
            self._picture.resize(size)
            self._picture.draw(game)
            return self._picture.read()
