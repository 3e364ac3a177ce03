"""A camera fixed to a seat's hull, for a program's eyes: colour, depth and segmentation, with no HUD.

Its pictures are a function of the state alone. Importing it loads no OpenGL.
"""

import weakref
from collections.abc import Collection
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from engine.core.game import CoreGame
from engine.render.context import borrow_headless, release_soon, warn_of_fallback
from engine.render.presets import SENSOR_BYTES
from engine.render.sensor.shot import Framer

if TYPE_CHECKING:
    from engine.render.sensor.painter import Painter


class SensorCamera:
    """Takes memory in OpenGL at its first picture, and gives it back when collected. A copy has none."""

    def __init__(self, size: tuple[int, int]) -> None:
        self.size = size
        self._framer = Framer()
        self._painter: Painter | None = None

    def __reduce__(self) -> tuple[object, ...]:
        return SensorCamera, (self.size,)

    def take(self, game: CoreGame, seat: int, channels: Collection[str]) -> dict[str, NDArray[np.uint8]]:
        """Each channel, shaped (rows, columns, bytes), top row first. With no ship they are all zeros."""
        shot = self._framer.frame(game.seat(seat), self.size)
        if shot is None:
            return {name: np.zeros((*self.size[::-1], SENSOR_BYTES[name]), np.uint8) for name in channels}
        with borrow_headless():
            if self._painter is None:
                # Only now: importing it loads OpenGL, whose absence the line above explains.
                from engine.render.sensor.painter import Painter

                warn_of_fallback()
                self._painter = Painter(self.size)
                weakref.finalize(self, release_soon, self._painter.release).atexit = False
            self._painter.paint(shot)
            return self._painter.read(channels)
