"""Keeps a camera on this side of rocks and planets."""

from components import vec
from components.body import Body
from components.scenery import Globe, Rock
from components.vec import ZERO, Vec
from systems.physics.rocks import first_solid_on
from systems.sim import Sim

BODY_CLEARANCE = 0.85
NEAREST_RADII = 1.1
"""A rock or planet never pushes the camera nearer to the ship than this."""
SURVEY_TICKS, SURVEY_MARGIN_M = 60, 600.0


def clear_of_planets(sim: Sim, start: Vec, boom: Vec) -> float:
    """The share of a boom that stops short of every planet."""
    share, boom = 1.0, vec.scale(boom, 1.0 / BODY_CLEARANCE)
    for _, body, _ in sim.query(Body, Globe):
        span = vec.sphere_span(vec.sub(start, body.position), boom, body.radius_m)
        if span and span[0] > 0.0:
            share = min(share, span[0])
    return share


class Obstacles:
    """Looks through all the rocks only now and then, and in between at those that were near."""

    def __init__(self) -> None:
        self._near: list[int] = []
        self._centre, self._reach_m = ZERO, 0.0
        self._surveyed = (0, 0)
        """The stretch of ticks, and how many rocks there were."""
        self._share = 1.0

    def clear_share(self, sim: Sim, ship: Vec, radius_m: float, boom: Vec) -> float:
        """How much of the way from a ship to its camera is free."""
        share, longer = clear_of_planets(sim, ship, boom), vec.scale(boom, 1.0 / BODY_CLEARANCE)
        for body, rock in self._rocks_within(sim, ship, vec.length(longer)):
            start, step = (vec.unrotate(body.rotation, v) for v in (vec.sub(ship, body.position), longer))
            share = min(share, first_solid_on(rock, body.radius_m, start, step) or 1.0)
        return max(share, min(NEAREST_RADII * radius_m / vec.length(boom), 1.0))

    def eased_share(self, sim: Sim, ship: Vec, radius_m: float, boom: Vec, *, cut: bool = False) -> float:
        """The same, but it closes in quickly and backs out slowly. Call it once in a tick."""
        clear = self.clear_share(sim, ship, radius_m, boom)
        self._share += (clear - self._share) * (1.0 if cut else 0.2 if clear < self._share else 0.03)
        return self._share

    def _rocks_within(self, sim: Sim, centre: Vec, reach_m: float) -> list[tuple[Body, Rock]]:
        rocks = sim.query(Body, Rock)
        surveyed = (sim.now // SURVEY_TICKS, len(rocks))
        strayed = vec.distance(centre, self._centre) + reach_m > self._reach_m - SURVEY_MARGIN_M / 2
        if strayed or surveyed != self._surveyed:
            self._centre, self._reach_m, self._surveyed = centre, reach_m + SURVEY_MARGIN_M, surveyed
            self._near = [row[0] for row in rocks if _gap_m(row[1], centre) < self._reach_m]
        bodies = ((serial, sim.get(serial, Body)) for serial in self._near)
        return [
            (body, sim.of(serial, Rock)) for serial, body in bodies if body and _gap_m(body, centre) < reach_m
        ]


def _gap_m(body: Body, point: Vec) -> float:
    return vec.distance(body.position, point) - body.radius_m
