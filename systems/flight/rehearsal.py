"""Flies a copy of one ship ahead, tick by tick, where a forecast is too coarse to say whether it clears."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace

import numpy as np

from components.body import Body
from components.run import TICK_S, ticks_in
from components.scenery import Well
from components.ship import Hull
from components.trig import turned
from components.vec import ZERO, add, along, length, scale, sub, unrotate
from systems.flight.motors import push_on_jets, steer, thrust
from systems.flight.piloting import Craft, jets_serve
from systems.hulls.measure import squared_lengths
from systems.physics.gravity import strength
from systems.sim import Sim

MOST_TICKS = ticks_in(30.0)
SKIM_M = 1.0


def _touches(sim: Sim, craft: Craft, ground: Body) -> bool:
    hull, body = sim.of(craft.serial, Hull), craft.body
    centre = add(unrotate(body.rotation, sub(ground.position, body.position)), hull.centre)
    points, _ = sim.blueprint(hull.design).probes
    reach_m = ground.radius_m + SKIM_M
    return bool(squared_lengths(points - np.array(centre)[:, None]).min() < reach_m * reach_m)


def rehearse(sim: Sim, craft: Craft, ground: Body, well: Well, pilot: Callable[[Craft, int], bool]) -> bool:
    """Whether the hull stays off the ground until `pilot`, which steers it in each tick, says it is done."""
    body, helm, handling, course = deepcopy((craft.body, craft.helm, craft.handling, craft.course))
    double = replace(craft, body=body, mover=body, helm=helm, handling=handling, course=course)
    for tick in range(MOST_TICKS):
        double.jets, helm.throttle, helm.rcs = jets_serve(craft.has_rcs, helm, double.pull), 0.0, ZERO
        if pilot(double, tick):
            return True
        steer(body, body, helm, handling)
        thrust(body, body, helm, handling, [])
        if helm.rcs != ZERO:
            push_on_jets(body, body, helm)
        down = sub(ground.position, body.position)
        range_m = max(length(down), 1.0)
        double.pull = scale(down, strength(well, range_m) / range_m)
        body.velocity = along(body.velocity, double.pull, TICK_S)
        body.position = along(body.position, sub(body.velocity, ground.velocity), TICK_S)
        body.rotation = turned(body.rotation, scale(body.spin, TICK_S))
        if range_m < ground.radius_m + 2.0 * body.radius_m and _touches(sim, double, ground):
            break
    return False
