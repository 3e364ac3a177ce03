"""Lays out the copies of a `ScatterObjects`. One seed gives one layout."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, product
from math import floor, frexp, ldexp

from msgspec.structs import replace

from components.body import Body
from components.rng import Rng
from components.run import Dice
from components.script import Scattered
from components.vec import Vec, distance
from content.defs.actions import ScatterObjects
from content.defs.objects import Asteroid, ObjectBase, ObjectKind
from systems.lifecycle.spawn import extent_m
from systems.script.placing import on_side, point_in
from systems.sim import Sim

TRIES = 64
SHAPE_SEEDS = 1 << 32
Cell = tuple[int, int, int]


class Clearings:
    """The bodies scattered so far, in grids that find those near a point.

    There is one grid for each size of cell, so that a planet does not coarsen a field of pebbles.
    """

    def __init__(self, separation_m: float, largest_m: float) -> None:
        """`largest_m` is the greatest reach that will be asked about."""
        self._separation_m = separation_m
        self._largest_m = largest_m
        self._grids: dict[float, dict[Cell, list[tuple[Vec, float]]]] = {}

    def add(self, position: Vec, reach_m: float) -> None:
        keeps_clear_m = max(self._separation_m, reach_m + self._largest_m)
        if keeps_clear_m > 0.0:
            # At least twice that, so that whatever is too near a point lies in one of eight cells.
            cell_m = ldexp(2.0, frexp(max(keeps_clear_m, 1e-3))[1])
            cell = (floor(position[0] / cell_m), floor(position[1] / cell_m), floor(position[2] / cell_m))
            self._grids.setdefault(cell_m, {}).setdefault(cell, []).append((position, reach_m))

    def has_room(self, position: Vec, reach_m: float) -> bool:
        for cell_m, grid in self._grids.items():
            x, y, z = (floor(along / cell_m - 0.5) for along in position)
            for cell in product((x, x + 1), (y, y + 1), (z, z + 1)):
                for other, other_reach_m in grid.get(cell, ()):
                    if distance(position, other) < max(self._separation_m, reach_m + other_reach_m):
                        return False
        return True


def _kinds(field: ScatterObjects) -> list[ObjectKind]:
    """What each copy is. Every property has its own stream, so that editing one changes no other."""
    template = field.template.kind
    if not isinstance(template, Asteroid):
        return [template] * field.count
    radii, mix, shapes = (Rng.stream(field.seed, name) for name in ("radius", "kind", "shape"))
    weighted = field.asteroid_kinds or ((template.kind, 1.0),)
    bounds = list(accumulate(weight for _, weight in weighted))
    kinds: list[ObjectKind] = []
    for _ in range(field.count):
        draw = mix.uniform(0.0, bounds[-1])
        kinds.append(
            replace(
                template,
                radius=radii.uniform(*field.asteroid_radius) if field.asteroid_radius else template.radius,
                kind=weighted[min(bisect_right(bounds, draw), len(bounds) - 1)][0],
                seed=shapes.below(SHAPE_SEEDS) if template.seed is None else template.seed,
            )
        )
    return kinds


def scatter(sim: Sim, field: ScatterObjects) -> Iterator[tuple[ObjectBase, ObjectKind, float]]:
    """Each copy that finds room, with its reach. A copy whose id is still live is left as it is."""
    sides = len(sim.seat_numbers) if field.mirrored else 1
    seed = field.seed ^ sim.one(Dice).rng.bits() if field.varied else field.seed
    field = replace(field, seed=seed, count=field.count // sides)
    places = Rng.stream(seed, "position")
    copies = []
    for number, kind in enumerate(_kinds(field)):
        bases = [
            replace(field.template.base, id=f"{field.id_prefix}{number * sides + n}") for n in range(sides)
        ]
        # A stream for each copy: one that has to try again does not move those after it.
        rng = Rng(places.bits())
        if any(sim.find(base.id) for base in bases):
            sim.warn(f"{field.at}: ScatterObjects left out the copies whose ids are still in use")
        else:
            copies.append((bases, kind, extent_m(bases[0], kind), rng))
    clearings = Clearings(field.min_separation or 0.0, max((copy[2] for copy in copies), default=0.0))
    for _, earlier, body in sim.query(Scattered, Body):
        clearings.add(body.position, earlier.reach_m)
    for bases, kind, reach_m, rng in copies:
        apart_m = max(field.min_separation or 0.0, 2.0 * reach_m)
        for _ in range(TRIES):
            position = point_in(field.region, rng)
            images = [
                on_side(replace(base, position=position), kind, n, sides) for n, base in enumerate(bases)
            ]
            if all(clearings.has_room(base.position, reach_m) for base, _ in images) and all(
                distance(position, base.position) >= apart_m for base, _ in images[1:]
            ):
                for base, turned in images:
                    clearings.add(base.position, reach_m)
                    yield base, turned, reach_m
                break
