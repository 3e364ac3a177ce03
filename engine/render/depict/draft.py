"""A scene while it is being filled."""

from dataclasses import dataclass, field
from math import sin

import numpy as np

from components.scenery import Colour
from components.vec import ZERO, Vec
from engine.render.scene import Bulb, Camera, Floats, Pebbles, Planet, Prop, Rgb, Shape, Sprite

SMALLEST_PX = 0.5
"""A prop whose radius is less than this is not drawn."""


def linear(colour: Colour) -> Rgb:
    """The picture's gamma is 2."""
    red, green, blue = (min(max(channel, 0.0), 1.0) ** 2 for channel in colour[:3])
    return (red, green, blue)


def shown(colour: Rgb) -> Rgb:
    """A linear colour in display values, as a sprite takes it."""
    return (colour[0] ** 0.5, colour[1] ** 0.5, colour[2] ** 0.5)


@dataclass(slots=True)
class Draft:
    camera: Camera
    time_s: float
    """The clock of what flickers and blinks. A pause stops it; an outcome does not."""
    unseen: frozenset[int] = frozenset()
    """The serials that are left out."""
    props: list[Prop] = field(default_factory=list)
    pebbles: Pebbles = field(default_factory=Pebbles)
    planets: list[Planet] = field(default_factory=list)
    bulbs: list[Bulb] = field(default_factory=list)
    tables: list[Floats] = field(default_factory=list)
    """Sprites that were made many at a time."""
    _rows: list[tuple[float, ...]] = field(default_factory=list)

    def visible_px(self, centre: Vec, radius_m: float, reach_m: float = 0.0) -> float:
        """A sphere's radius in pixels. Zero if it is too small, or out of the picture even with its reach."""
        span_px = self.camera.span_px(centre, radius_m)
        return span_px if span_px >= SMALLEST_PX and self.camera.sees(centre, radius_m + reach_m) else 0.0

    def flicker(self, phase: float) -> float:
        """From -1 to 1, never twice alike."""
        return 0.6 * sin(self.time_s * 91.0 + phase * 1.7) + 0.4 * sin(self.time_s * 143.0 + phase * 5.3)

    def light(
        self,
        shape: Shape,
        head: Vec,
        velocity: Vec,
        colour: Rgb,
        radius_m: float,
        *,
        gain: float = 1.0,
        tail: Vec = ZERO,
        least_px: float = 0.0,
    ) -> None:
        """One sprite that only adds light."""
        red, green, blue = colour
        light = (red * gain, green * gain, blue * gain, 0.0)
        self._rows.append((*head, *tail, *velocity, *light, radius_m, least_px, shape, 0.0))

    def sprites(self) -> Floats:
        return np.vstack([np.array(self._rows).reshape(-1, Sprite.COLUMNS), *self.tables])
