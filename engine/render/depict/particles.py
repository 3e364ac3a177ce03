"""Short-lived sprites, as rows of one table: sparks, fire, smoke and trails."""

from dataclasses import dataclass
from math import tau

import numpy as np

from components.run import TICK_S
from components.vec import ZERO, Vec
from engine.render.scene import Floats, Rgb, Shape, Sprite

MOST_PARTICLES = 2500
Span = tuple[float, float]

# A particle is the sprite that it was born as, and then these. Its sprite's velocity is that of its source.
_OWN_VELOCITY = slice(Sprite.COLUMNS, Sprite.COLUMNS + 3)
_LAST_COLOUR = slice(Sprite.COLUMNS + 3, Sprite.COLUMNS + 6)
_AGE_S, _LIFE_S, _LAST_RADIUS_M, _DRAG, _STREAK_S, _SWELL, _COLUMNS = range(
    Sprite.COLUMNS + 6, Sprite.COLUMNS + 13
)


@dataclass(frozen=True, slots=True)
class Puff:
    """A recipe. Lengths and speeds are multiplied by the size that it is emitted at."""

    shape: Shape
    count: int
    life_s: Span
    """The shortest and the longest."""
    radius: Span
    """At birth and at death."""
    colour: Rgb
    last_colour: Rgb | None = None
    cover: float = 0.0
    speed: Span = (0.0, 0.0)
    drag: float = 0.0
    """The share of its own speed that it loses in a second."""
    streak_s: float = 0.0
    delay_s: float = 0.0
    """The longest that one waits to appear."""
    swell: float = 0.0
    """The share of its life for which it is fading in."""
    least_px: float = 0.0


class Particles:
    def __init__(self, rng: np.random.Generator) -> None:
        self._rng = rng
        self._table: Floats = np.zeros((0, _COLUMNS))
        self._born: list[Floats] = []
        self._sprites: Floats | None = None

    def emit(
        self, puff: Puff, at: Vec, drift: Vec, size: float = 1.0, *, bias: Vec = ZERO, tail: Vec = ZERO
    ) -> None:
        """Adds a puff's particles.

        They fly every way from a source that moves at `drift`, but more the way of `bias`.
        """
        sprite = (
            *at,
            *tail,
            *drift,
            *puff.colour,
            puff.cover,
            puff.radius[0] * size,
            puff.least_px,
            puff.shape,
            0.0,
        )
        rest = (0.0, puff.life_s[0], puff.radius[1] * size, puff.drag, puff.streak_s, puff.swell)
        rows = np.array([(*sprite, *ZERO, *(puff.last_colour or puff.colour), *rest)] * puff.count)
        dice = self._rng.random((4, puff.count))
        rows[:, Sprite.TWIST] = dice[0] * tau
        rows[:, _LIFE_S] += dice[1] * (puff.life_s[1] - puff.life_s[0])
        rows[:, _AGE_S] = -dice[2] * puff.delay_s
        if puff.speed[1]:
            ways = self._rng.normal(size=(puff.count, 3)) + bias
            speeds = (puff.speed[0] + dice[3] * (puff.speed[1] - puff.speed[0])) * size
            rows[:, _OWN_VELOCITY] = ways * (speeds / np.linalg.norm(ways, axis=1))[:, None]
        self._born.append(rows)

    def step(self, carried: bool) -> None:
        """Ages them by a tick. While the world stands still they are not `carried` with their sources."""
        table = self._table
        if len(table):
            table[:, Sprite.HEAD] += (table[:, _OWN_VELOCITY] + table[:, Sprite.VELOCITY] * carried) * TICK_S
            table[:, _OWN_VELOCITY] *= 1.0 - table[:, _DRAG, None] * TICK_S
            table[:, _AGE_S] += TICK_S
            table = table[table[:, _AGE_S] < table[:, _LIFE_S]]
        self._table = np.vstack([table, *self._born])[-MOST_PARTICLES:] if self._born else table
        self._born, self._sprites = [], None

    def sprites(self) -> Floats:
        if self._sprites is None:
            self._sprites = self._aged() if len(self._table) else self._table[:, : Sprite.COLUMNS]
        return self._sprites

    def _aged(self) -> Floats:
        table = self._table[self._table[:, _AGE_S] >= 0.0]
        age = table[:, _AGE_S] / table[:, _LIFE_S]
        left = 1.0 - age
        sprites = table[:, : Sprite.COLUMNS].copy()
        strength = (
            left * left * (3.0 - 2.0 * left) * np.minimum((age + 1e-6) / (table[:, _SWELL] + 1e-6), 1.0)
        )
        cooled = (1.0 - left * left)[:, None]
        sprites[:, Sprite.COLOUR] += (table[:, _LAST_COLOUR] - table[:, Sprite.COLOUR]) * cooled
        sprites[:, Sprite.COLOUR.start : Sprite.COVER + 1] *= strength[:, None]
        sprites[:, Sprite.RADIUS_M] += (table[:, _LAST_RADIUS_M] - table[:, Sprite.RADIUS_M]) * (
            1.0 - left**3
        )
        sprites[:, Sprite.TAIL] -= table[:, _OWN_VELOCITY] * table[:, _STREAK_S, None]
        sprites[:, Sprite.VELOCITY] += table[:, _OWN_VELOCITY]
        return sprites
