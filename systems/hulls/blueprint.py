"""A design compiled once into a table of parts. Its hulls share the table, which is not state."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import ceil, fsum
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from components.ship import CELL_M
from components.vec import Vec, add, along, rotate, scale, turned_tensor
from content.defs import sections as kinds
from content.design import ResolvedDesign, ResolvedSection
from systems.hulls.parts import Part, PartIndex, Shape, make_part
from systems.hulls.rigs import TurretRig, compile_rig
from systems.hulls.sieve import BoxSieve
from systems.hulls.sieve import Floats as Floats

PLATE_M = 3.08
"""The thickness at which the stock gunship's skin has a mass of 7."""
PLATE_MASS_PER_CELL = 0.25
PLATE_HP_PER_CELL = 80.0
PROBE_SPACING_M = 5.0
SIEVE_MARGIN_M = 0.6
"""More than the radius of a round."""
SHAPES = {
    kinds.Cuboid: Shape.BOX,
    kinds.Sphere: Shape.SPHERE,
    kinds.Capsule: Shape.CAPSULE,
    kinds.Cylinder: Shape.CYLINDER,
}

K = TypeVar("K")


@dataclass(eq=False)
class Blueprint:
    key: str
    design: ResolvedDesign
    parts: list[Part]
    """Sections in the design's order, then plates."""
    section_count: int
    index: PartIndex
    links: list[list[int]]
    """Each section's mates."""
    plates: list[list[int]]
    """Each section's plates."""
    turrets: dict[int, TurretRig]
    built_health: float
    boxes: Floats
    """A column for each part: its centre, then its extent."""
    moments: Floats
    """For each part: its mass, its first moments (3) and its inertia about the origin (6)."""
    low: Vec
    high: Vec

    @cached_property
    def centres(self) -> Floats:
        return self.boxes[:3]

    @cached_property
    def extents(self) -> Floats:
        return self.boxes[3:]

    @cached_property
    def sieve(self) -> BoxSieve:
        """Finds the parts near each of many paths."""
        reach = self.extents + SIEVE_MARGIN_M
        return BoxSieve(self.centres - reach, self.centres + reach)

    def kind(self, part: int, expected: type[K]) -> K:
        kind = self.design.sections[part].kind
        assert isinstance(kind, expected)
        return kind

    def sections_of(self, kind: type[K]) -> list[tuple[int, K]]:
        return [(i, s.kind) for i, s in enumerate(self.design.sections) if isinstance(s.kind, kind)]

    @cached_property
    def controllers(self) -> list[tuple[int, kinds.Controller]]:
        return self.sections_of(kinds.Controller)

    @cached_property
    def thrusters(self) -> list[tuple[int, kinds.Thruster]]:
        return self.sections_of(kinds.Thruster)

    @cached_property
    def ports(self) -> list[tuple[int, kinds.Docking]]:
        return self.sections_of(kinds.Docking)

    @cached_property
    def weapons(self) -> list[int]:
        return [i for i, section in enumerate(self.design.sections) if isinstance(section.kind, kinds.Weapon)]

    @cached_property
    def hull_cells(self) -> int:
        return len(self.sections_of(kinds.Hull))

    @cached_property
    def probes(self) -> tuple[Floats, NDArray[np.intp]]:
        """Points over every part's box, to test against rocks and planets; and the part of each."""
        points: list[Vec] = []
        owners: list[int] = []
        for number, part in enumerate(self.parts):
            steps = [ceil(2.0 * half / PROBE_SPACING_M - 1e-6) for half in part.extent]
            for at in product(*(range(count + 1) for count in steps)):
                if any(i in (0, count) for i, count in zip(at, steps, strict=True)):
                    x, y, z = (part.low[a] + 2.0 * part.extent[a] * at[a] / steps[a] for a in range(3))
                    points.append((x, y, z))
                    owners.append(number)
        return np.array(points).T.copy(), np.array(owners)


def _section_part(section: ResolvedSection) -> Part:
    collider = section.base.collider
    centre, half = scale(section.position, CELL_M), scale(collider.box, CELL_M / 2.0)
    return make_part(
        centre, section.rotation, half, SHAPES[type(collider)], section.base.health, collider.volume
    )


def is_bare(base: kinds.SectionBase) -> bool:
    """Whether a section is open framework, which no skin covers: all its link points are `Bare`."""
    return bool(base.link_points) and all(point.skin is kinds.Skin.BARE for point in base.link_points)


def _plates(number: int, part: Part, index: PartIndex, base: kinds.SectionBase) -> list[Part]:
    """One plate for each cell of a section's faces that no other section covers, but faces left `Bare`."""
    plates = []
    bare = [point.normal for point in base.link_points if point.skin is kinds.Skin.BARE]
    for axis, side in product(range(3), (-1.0, 1.0)):
        if any(normal[axis] * side > 0.9 for normal in bare):
            continue
        u, v = (axis + 1) % 3, (axis + 2) % 3
        across, up = (max(1, round(2.0 * part.half[a] / CELL_M)) for a in (u, v))
        half, outward = [0.0] * 3, [0.0] * 3
        half[axis], half[u], half[v] = PLATE_M / 2.0, part.half[u] / across, part.half[v] / up
        outward[axis] = side
        normal = rotate(part.rotation, (outward[0], outward[1], outward[2]))
        cells = 8.0 * half[0] * half[1] * half[2] / (CELL_M * CELL_M * CELL_M)
        for i, j in product(range(across), range(up)):
            at = [side * part.half[axis]] * 3
            at[u], at[v] = (2 * i + 1 - across) * half[u], (2 * j + 1 - up) * half[v]
            face = add(part.centre, rotate(part.rotation, (at[0], at[1], at[2])))
            centre = along(face, normal, PLATE_M / 2.0)
            if all(other == number for other in index.within(centre, centre)):
                size, hp, mass = (
                    (half[0], half[1], half[2]),
                    PLATE_HP_PER_CELL * cells,
                    PLATE_MASS_PER_CELL * cells,
                )
                plates.append(make_part(centre, part.rotation, size, Shape.BOX, hp, mass, number, normal))
    return plates


def _moments(part: Part) -> tuple[float, ...]:
    """A part's terms in the sums for its hull's mass and inertia. It counts as a solid box."""
    m, (x, y, z) = part.mass, part.centre
    a, b, c = (half * half * m / 3.0 for half in part.half)
    own = turned_tensor(part.rotation, ((b + c, 0.0, 0.0), (0.0, a + c, 0.0), (0.0, 0.0, a + b)))
    return (
        *(m, m * x, m * y, m * z),
        *(own[0][0] + m * (y * y + z * z), own[1][1] + m * (x * x + z * z), own[2][2] + m * (x * x + y * y)),
        *(own[0][1] - m * x * y, own[0][2] - m * x * z, own[1][2] - m * y * z),
    )


def compile_blueprint(key: str, design: ResolvedDesign) -> Blueprint:
    sections = design.sections
    parts = [_section_part(section) for section in sections]
    plates: list[list[int]] = [[] for _ in sections]
    if design.presentation.skin:
        bare = PartIndex(parts)
        for number, section in enumerate(sections):
            if isinstance(section.kind, kinds.Hull | kinds.Controller) and not is_bare(section.base):
                made = _plates(number, parts[number], bare, section.base)
                plates[number] = list(range(len(parts), len(parts) + len(made)))
                parts += made
    links: list[list[int]] = [[] for _ in sections]
    for a, b in design.mates:
        links[a].append(b)
        links[b].append(a)
    low_x, low_y, low_z = (min(part.low[axis] for part in parts) for axis in range(3))
    high_x, high_y, high_z = (max(part.high[axis] for part in parts) for axis in range(3))
    return Blueprint(
        key=key,
        design=design,
        parts=parts,
        section_count=len(sections),
        index=PartIndex(parts),
        links=links,
        plates=plates,
        turrets={
            i: compile_rig(s.base, s.kind, parts[i])
            for i, s in enumerate(sections)
            if isinstance(s.kind, kinds.Turret)
        },
        built_health=fsum(section.base.health for section in sections),
        boxes=np.array([(*part.centre, *part.extent) for part in parts]).T.copy(),
        moments=np.array([_moments(part) for part in parts]),
        low=(low_x, low_y, low_z),
        high=(high_x, high_y, high_z),
    )
