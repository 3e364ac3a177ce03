"""A match's global state: where every seat's ships really are, as float32 entries in [-1, 1]."""

import numpy as np

from bench.gym.episode import Episode
from bench.gym.observation import Observation, scaled
from bench.tasks.situation import RANGE, SPEED
from components.body import Body
from components.ship import Hull, Ship
from systems.hulls import measure
from systems.sim import Sim

SHIP_ENTRIES = (
    "alive",
    *(f"{vector}.{axis}" for vector in ("position", "velocity") for axis in "xyz"),
    *(f"rotation.{axis}" for axis in "xyzw"),
    "health",
)


def _ship(sim: Sim, serial: int | None) -> list[float]:
    """Zeros for one that is beaten or gone."""
    if serial is None or (ship := sim.get(serial, Ship)) is None or ship.defeated:
        return [0.0] * len(SHIP_ENTRIES)
    body, hull = sim.of(serial, Body), sim.of(serial, Hull)
    blueprint = sim.blueprint(hull.design)
    health = measure.health(hull, blueprint) / blueprint.built_health
    return [1.0, *scaled(body.position, RANGE), *scaled(body.velocity, SPEED), *body.rotation, health]


class Truth:
    """Each seat has a place for each ship that it starts with in the sample. A ship keeps its place."""

    def __init__(self, sample: Episode) -> None:
        self._places = [
            (seat, place)
            for seat in range(sample.seats)
            for place in range(len(sample.core.seat(seat).ships))
        ]
        self.names = (
            "elapsed",
            *(f"seat_{seat}.ship_{place}.{entry}" for seat, place in self._places for entry in SHIP_ENTRIES),
        )
        self._serials: list[int | None] = []

    def follow(self, episode: Episode) -> None:
        """Gives the places to the ships of an episode that has just begun."""
        ships = [dict(enumerate(episode.core.seat(seat).ships)) for seat in range(episode.seats)]
        self._serials = [ships[seat].get(place) for seat, place in self._places]

    def encode(self, episode: Episode) -> Observation:
        values = [episode.tick / episode.plan.ticks]
        for serial in self._serials:
            values += _ship(episode.core.sim, serial)
        return np.array(values, np.float32).clip(-1.0, 1.0)
