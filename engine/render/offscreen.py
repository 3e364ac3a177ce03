"""A picture for a library's caller, who may draw from any thread and may never close it."""

import warnings
import weakref
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from engine.core.game import CoreGame
from engine.render.context import (
    borrow_headless,
    close_headless,
    fallback_warning,
    owns_headless,
    release_soon,
)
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

    def draw(self, game: CoreGame, size: tuple[int, int]) -> NDArray[np.uint8]:
        with borrow_headless():
            # Only now: importing it loads OpenGL, whose absence the line above explains.
            from engine.render.picture import Picture

            if self._picture is None:
                if warning := fallback_warning():
                    warnings.warn(warning, RuntimeWarning, stacklevel=1)
                self._picture = Picture(size, self.graphics, onlooker=self.onlooker, holds_inset=False)
                weakref.finalize(self, release_soon, self._picture.release).atexit = False
            self._picture.resize(size)
            self._picture.draw(game)
            return self._picture.read()


def close_unused_context() -> None:
    """Destroys the process's context, unless a picture still needs it."""
    if owns_headless():
        from engine.render.picture import Picture

        if not Picture.unreleased:
            close_headless()
