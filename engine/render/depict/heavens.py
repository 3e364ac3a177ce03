"""The scenario's sky and lights, and what stands in for them where it has none."""

from functools import cache

import numpy as np

from components import vec
from components.body import Body
from components.scenery import Lamp
from components.staging import Staging
from content.bundles import BASE_ID
from content.catalog import split_ref
from engine.render.depict.draft import Draft, linear, shown
from engine.render.imported.loading import fetch, open_sky
from engine.render.scene import Bulb, Shape, Sky, Sun
from systems.sim import Sim

STOCK_SKIES = ("textures/cubemap.png", "textures/cubemap_alt.png")
DEFAULT_SKY = Sky()
NORMAL_SKY_BRIGHTNESS = 1000.0
DAYLIGHT_LUX = 11_000.0
DAYLIGHT = 2.3
"""The picture's light for that many lux."""
DEFAULT_SUNS = (
    Sun(vec.unit((0.72, 0.68, -0.02)), vec.scale((1.0, 0.9, 0.76), DAYLIGHT)),
    Sun(vec.unit((-0.7, -0.3, -0.5)), (0.16, 0.12, 0.24)),
)
NO_SUN = Sun(vec.UP, vec.ZERO)
BRIGHTEST = 2.5
"""In daylights. The eye adapts to anything more."""
SUN_DISTANCE_M = 1e8


@cache
def _stock_sky(seed: int) -> Sky:
    """The same object for every game, since a picture bakes its sky anew for another."""
    return Sky(seed)


class Skies:
    def __init__(self) -> None:
        self._ref, self._sky = "", DEFAULT_SKY

    def current(self, sim: Sim) -> tuple[Sky, float]:
        """The sky, and how much brighter than normal it is shown."""
        staging = sim.one(Staging)
        if staging.sky != self._ref:
            self._ref, self._sky = staging.sky, self._load(sim, staging.sky)
        return self._sky, min(staging.sky_brightness / NORMAL_SKY_BRIGHTNESS, 16.0) ** 0.5

    @staticmethod
    def _load(sim: Sim, ref: str) -> Sky:
        bundle, relative = split_ref(ref)
        if not ref or (bundle, relative) == (BASE_ID, STOCK_SKIES[0]):
            return DEFAULT_SKY
        if bundle == BASE_ID:
            return _stock_sky(STOCK_SKIES.index(relative) if relative in STOCK_SKIES else len(STOCK_SKIES))
        faces = fetch(sim, open_sky, ref, "sky")
        return Sky(faces=faces.pixels) if faces else DEFAULT_SKY


def depict_lights(sim: Sim, draft: Draft) -> list[Sun]:
    """Adds the lamps and the sun's disc, and returns the suns, brightest first."""
    suns, lamps = [], sim.query(Body, Lamp)
    for _, body, lamp in lamps:
        if lamp.directional:
            colour = vec.scale(linear(lamp.colour), DAYLIGHT * lamp.strength / DAYLIGHT_LUX)
            suns.append(Sun(vec.rotate(body.rotation, (0.0, 0.0, 1.0)), colour))
        elif lamp.range_m > 0.0:
            # Its lux a tenth of the way out, where a hull that it is meant to light would be.
            lux = lamp.strength / (4.0 * np.pi * (0.1 * lamp.range_m) ** 2)
            strength = DAYLIGHT * min((lux / DAYLIGHT_LUX) ** 0.25, BRIGHTEST)
            draft.bulbs.append(Bulb(body.position, vec.scale(linear(lamp.colour), strength), lamp.range_m))
    suns.sort(key=lambda sun: -sum(sun.colour))
    suns = suns or ([NO_SUN] if lamps else list(DEFAULT_SUNS))
    peak = max(suns[0].colour)
    if peak > DAYLIGHT * BRIGHTEST:
        suns = [Sun(sun.towards, vec.scale(sun.colour, DAYLIGHT * BRIGHTEST / peak)) for sun in suns]
    if peak > 0.0:
        place = vec.along(draft.camera.position, suns[0].towards, SUN_DISTANCE_M)
        tint = shown(vec.scale(suns[0].colour, 1.0 / max(*suns[0].colour, DAYLIGHT)))
        draft.light(Shape.GLOW, place, vec.ZERO, tint, 0.05 * SUN_DISTANCE_M, gain=1.3)
        draft.light(Shape.FLARE, place, vec.ZERO, tint, 0.2 * SUN_DISTANCE_M, gain=0.7)
    return suns
