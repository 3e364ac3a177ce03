"""Where a cluster's members go, so that left alone none of them ever strikes another.

Planets stand still. Rocks in a well share one circular orbit, a belt. All else lies outside the wells, at
rest or drifting straight away from the centre at a speed in proportion to its distance.
"""

from dataclasses import dataclass, field
from math import sqrt, tau

from components.pull import EDGE_PULL
from components.rng import Rng
from components.trig import cube_root, sin_cos
from components.vec import (
    ZERO,
    Vec,
    add,
    along,
    cross,
    distance,
    length,
    nearest_on_segment,
    perpendicular,
    rotate,
    scale,
    sub,
    unit,
)
from systems.flight.courses import HIGHEST_RING
from systems.sectors.draws import attitude
from systems.sectors.grid import CLUSTER_RADIUS_M

CLEAR_M = 500.0
START_CLEAR_M = 1000.0
SPREAD_M = (2000.0, 4000.0)
SHELL_M = (1000.0, 1700.0)
WELL_RADII = 3.5
WELL_CLEAR_M = 100.0
PLANETS_APART_M = (3900.0, 4300.0)
TETRAHEDRON: tuple[Vec, ...] = ((1.0, 1.0, 1.0), (1.0, -1.0, -1.0), (-1.0, 1.0, -1.0), (-1.0, -1.0, 1.0))
TETRAHEDRON_EDGE = sqrt(8.0)
TRIES = 200
WIDENING_M = 40.0
"""Each spot that is refused lets the next lie this much farther out."""
PATROL_M = 1500.0
MOST_WAYPOINTS = 4
WAYPOINT_TRIES = 40
WAYPOINTS_APART_M = 1000.0
LANE_M = 350.0
"""A patrol's legs pass at least this far from anything else."""

Ball = tuple[Vec, float]


def well_mu(surface_m: float) -> float:
    reach_m = WELL_RADII * surface_m
    return EDGE_PULL * reach_m * reach_m


def _passes_clear(start: Vec, end: Vec, balls: list[Ball], margin_m: float) -> bool:
    step = sub(end, start)
    return all(
        distance(along(start, step, nearest_on_segment(start, step, centre)), centre) >= radius_m + margin_m
        for centre, radius_m in balls
    )


@dataclass(slots=True)
class Layout:
    rng: Rng
    centre: Vec
    spread_m: float
    swell: float = 0.0
    """The drift for each metre from the centre, in m/s."""
    planets: list[Ball] = field(default_factory=list)
    taken: list[Ball] = field(default_factory=list)
    """What a new member keeps `CLEAR_M` from. The first entry keeps the player's start free."""

    def __post_init__(self) -> None:
        self.taken.append((ZERO, START_CLEAR_M - CLEAR_M))

    def place_planets(self, surfaces_m: list[float]) -> list[Vec]:
        """On the corners of a tetrahedron, which puts any two equally far apart."""
        turn, size = attitude(self.rng), self.rng.uniform(*PLANETS_APART_M) / TETRAHEDRON_EDGE
        corners = [scale(rotate(turn, corner), size) for corner in TETRAHEDRON[: len(surfaces_m)]]
        middle = ZERO
        for corner in corners:
            middle = along(middle, corner, 1.0 / len(corners))
        places = [add(self.centre, sub(corner, middle)) for corner in corners]
        self.planets = list(zip(places, surfaces_m, strict=True))
        self.taken += [(at, WELL_RADII * radius_m + WELL_CLEAR_M - CLEAR_M) for at, radius_m in self.planets]
        return places

    def place_belt(self, radii_m: list[float]) -> list[tuple[Vec, Vec]]:
        """Positions and velocities round the largest planet, for as many of these rocks as fit.

        The belt is square to the line toward the other planets, so that none of them ever pulls harder.
        """
        host, surface_m = max(self.planets, key=lambda planet: planet[1])
        highest_m = min(SHELL_M[1], (HIGHEST_RING * WELL_RADII - 1.0) * surface_m)
        if highest_m < SHELL_M[0] or not radii_m:
            return []
        ring_m = surface_m + self.rng.uniform(SHELL_M[0], highest_m)
        normal = unit(sub(host, self.centre), self.rng.direction())
        east = perpendicular(normal)
        north, speed_mps = cross(normal, east), sqrt(well_mu(surface_m) / ring_m)
        placed: list[tuple[Vec, Vec]] = []
        balls: list[Ball] = []
        for radius_m in radii_m:
            for _ in range(TRIES):
                s, c = sin_cos(self.rng.uniform(0.0, tau))
                outward = along(scale(east, c), north, s)
                at = along(host, outward, ring_m)
                if all(distance(at, other) >= radius_m + size_m + CLEAR_M for other, size_m in balls):
                    break
            else:
                break
            if ring_m - surface_m - radius_m < CLEAR_M:
                break
            balls.append((at, radius_m))
            placed.append((at, scale(cross(normal, outward), speed_mps)))
        self.taken.append((host, ring_m + max(radii_m)))
        return placed

    def place(self, radius_m: float) -> Vec | None:
        """A free spot outside every well, or None if the cluster is full."""
        hull_m = max((distance(at, self.centre) + size_m for at, size_m in self.planets), default=0.0)
        for refused in range(TRIES):
            if self.planets:
                out_m = hull_m + self.rng.uniform(*SHELL_M) + refused * WIDENING_M
            else:
                out_m = min(self.spread_m + refused * WIDENING_M, SPREAD_M[1])
                out_m *= cube_root(1.0 - self.rng.uniform())
            at = along(self.centre, self.rng.direction(), min(out_m, CLUSTER_RADIUS_M - radius_m))
            if all(distance(at, other) >= radius_m + size_m + CLEAR_M for other, size_m in self.taken):
                self.taken.append((at, radius_m))
                return at
        return None

    def drift_at(self, point: Vec) -> Vec:
        return scale(sub(point, self.centre), self.swell) if self.swell else ZERO

    def plan_patrol(self, post: Vec) -> list[Vec]:
        """A loop round the post of the member that was placed there. Later members keep clear of its legs."""
        others = [ball for ball in self.taken if ball[0] != post]
        others += [(at, WELL_RADII * radius_m) for at, radius_m in self.planets]
        loop: list[Vec] = []
        for _ in range(WAYPOINT_TRIES):
            point = along(post, self.rng.direction(), PATROL_M)
            ends = (loop[-1], loop[0]) if loop else (post,)
            if all(distance(point, other) >= WAYPOINTS_APART_M for other in loop) and all(
                _passes_clear(end, point, others, LANE_M) for end in ends
            ):
                loop.append(point)
                if len(loop) == MOST_WAYPOINTS:
                    break
        for start, end in [*zip([post, *loop], loop, strict=False), *zip(loop[-1:], loop, strict=False)]:
            step = sub(end, start)
            beads = int(length(step) / LANE_M) + 1
            self.taken += [(along(start, step, (n + 1) / beads), 0.0) for n in range(beads)]
        return loop
