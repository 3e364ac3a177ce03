"""Plays a game in front of the builder and the renderer, with no HUD in the way."""

from dataclasses import replace

import numpy as np

from components.body import Body
from components.ship import Hull
from engine.render.builder import SceneBuilder
from engine.render.scene import Pebbles
from systems.hulls.measure import to_world
from tests.support import Play, part_of

SIZE = (480, 270)
WHITE_SKY = 200.0
"""Against this, even the darkest hull shows."""
VISIBLE = 12
"""A change in a channel that an eye would notice."""


def fixed_camera(eye, at, blend=""):
    return f"SetCamera((position: {eye}, look_at: {at}, {blend}))"


def changed(before, after):
    return np.abs(after - before).max(axis=2) > VISIBLE


def middle(mask):
    """The x and y of the middle of the box around a mask."""
    rows, columns = np.nonzero(mask)
    return ((columns.min() + columns.max() + 1) / 2, (rows.min() + rows.max() + 1) / 2)


def around(image, pixel, reach=2):
    x, y = (int(axis) for axis in pixel)
    patch = image[y - reach : y + reach + 1, x - reach : x + reach + 1]
    assert patch.shape[:2] == (2 * reach + 1,) * 2, f"{pixel} is not in the picture"
    return patch


class Shoot(Play):
    def __init__(self, game, draw, piloted=False):
        super().__init__(game)
        self.builder, self.draw = SceneBuilder(0, piloted=piloted), draw
        self.cameras = []

    def run(self, ticks=1):
        for _ in range(ticks):
            super().run()
            self.builder.advance(self.sim)
            self.cameras.append(self.builder.camera(self.sim, SIZE))
        return self

    def scene(self, blend=1.0):
        return self.builder.scene(self.sim, SIZE, blend)

    def image(self, **changes):
        return self.draw(replace(self.scene(), **changes))

    def drawn(self, *fields):
        """The pixels that some fields of the scene account for, such as `props`."""
        scene = self.scene()
        without = replace(scene, **{field: getattr(scene, field)[:0] for field in fields})
        if "props" in fields:
            without.pebbles = Pebbles()
        gains = [1.0] if "sprites" in fields else [1.0, WHITE_SKY]
        masks = [
            changed(*(self.draw(replace(each, sky_gain=gain)) for each in (scene, without))) for gain in gains
        ]
        return np.any(masks, axis=0)

    def pixel(self, id, section=None):
        body = self.of(id, Body)
        if section is None:
            return self.cameras[-1].project(body.position)
        hull = self.of(id, Hull)
        part = self.sim.blueprint(hull.design).parts[part_of(self, id, section)]
        return self.cameras[-1].project(to_world(body, hull, part.centre))
