"""Rocks: the near ones each as a prop, and the far ones all together as pebbles."""

from functools import cache
from itertools import chain
from math import log2

import numpy as np

from components.body import Body
from components.scenery import Rock
from engine.render.art.rocks import CRAG_M, GRAIN_FROM_LEVEL, CarvedRock, uncarved_model
from engine.render.depict.draft import SMALLEST_PX, Draft
from engine.render.imported.replacements import in_texture
from engine.render.scene import Model, Pebble, Pebbles, Piece, Prop
from systems.physics.rocks import VOXEL_M
from systems.sim import Sim

ROCK_LEVELS_PX = (4.0, 14.0, 32.0, 110.0, 600.0)
"""The radii at which an uncarved rock's model gets four times finer."""
FACET_PX = 9.0
"""A carved rock is made coarser for as long as its facets stay under this size."""
SPARE_MODELS = 64
STOCK_TEXTURES = "dep://base/"
SPECK_SHAPES, SPECK_M = 8, 10.0


@cache
def _speck(kind: str, shape: int) -> Model:
    """At the first level a rock is too small to show a shape of its own, so it borrows one."""
    return uncarved_model(Rock(kind, shape, SPECK_M, 0, 0), 0)


class Rocks:
    def __init__(self) -> None:
        self._uncarved: dict[tuple[int, int], Model] = {}
        """By serial and level, least recently seen first."""
        self._carved: dict[int, CarvedRock] = {}

    def depict(self, sim: Sim, draft: Draft) -> None:
        self._carved = {serial: each for serial, each in self._carved.items() if sim.exists(serial)}
        rocks = sim.query(Body, Rock)
        if draft.unseen:
            rocks = [row for row in rocks if row[0] not in draft.unseen]
        if not rocks:
            return
        centres = np.fromiter(chain.from_iterable([row[1].position for row in rocks]), float).reshape(-1, 3)
        spans_px = draft.camera.spans_px(centres, np.array([row[1].radius_m for row in rocks]))
        shown = np.flatnonzero(spans_px >= SMALLEST_PX)
        levels = np.searchsorted(ROCK_LEVELS_PX, spans_px[shown], side="right")
        models, rows = [], []
        for number, level in zip(shown.tolist(), levels.tolist(), strict=True):
            serial, body, rock = rocks[number]
            radius_m, scale = body.radius_m + 2.0 * CRAG_M, 1.0
            if rock.slots.size:
                model = self._carved_model(serial, body, rock, float(spans_px[number]))
            elif level:
                key, known = (serial, level), self._uncarved
                model = known[key] = known.pop(key) if key in known else uncarved_model(rock, level)
            else:
                model, scale = _speck(rock.kind, rock.seed % SPECK_SHAPES), rock.nominal_m / SPECK_M
            if not rock.texture.startswith(STOCK_TEXTURES):
                model = in_texture(sim, model, rock.texture)
            if rock.slots.size or level >= GRAIN_FROM_LEVEL:
                prop = Prop([Piece(model)], body.position, body.rotation, radius_m, body.velocity, body.spin)
                draft.props.append(prop)
            else:
                models.append(model)
                rows.append((*body.position, scale, *body.rotation, *body.velocity, radius_m))
        draft.pebbles = Pebbles(
            models, np.fromiter(chain.from_iterable(rows), float).reshape(-1, Pebble.COLUMNS)
        )
        # The target inset sees few rocks, and must not cost the main picture its models.
        while len(self._uncarved) > len(rocks) + SPARE_MODELS:
            del self._uncarved[next(iter(self._uncarved))]

    def _carved_model(self, serial: int, body: Body, rock: Rock, span_px: float) -> Model:
        if serial not in self._carved:
            self._carved[serial] = CarvedRock()
        facet_m = min(FACET_PX / span_px, 0.2) * body.radius_m
        return self._carved[serial].model(rock, body.radius_m, max(int(log2(facet_m / VOXEL_M)), 0))
