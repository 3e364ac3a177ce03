"""The plating of a hull. Plates that meet at an outer edge share a bevel, so stacked cubes read as one.

A design without skin gets the same plating flush with its sections, which then own it.
"""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from itertools import product
from random import Random

from components import vec
from components.cargo import CANISTER_DESIGN
from components.ship import CELL_M
from components.vec import Vec
from content.defs import sections as kinds
from engine.render.art.kit import NO_PART, SQUARE, Kit, Paint, lamp
from engine.render.art.styles import COPPER, GUNMETAL, STEEL, Livery
from engine.render.art.textures import Tile
from engine.render.scene import facing
from systems.hulls.blueprint import PLATE_M, Blueprint, is_bare
from systems.hulls.parts import Part, Shape

AXES: tuple[Vec, ...] = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))
SEAM_M = 0.2
LIP_M = 0.9
CORE_SINK_M = 1.2
"""How far the frame lies inside a section's exposed faces, clear of the bevels."""
FREIGHT = ((0.36, 0.09, 0.04), (0.05, 0.15, 0.27), (0.42, 0.27, 0.05), (0.08, 0.2, 0.13))
TANK = Paint((0.55, 0.55, 0.52), Tile.BAND)
BRIDGE_GLASS = lamp((0.35, 0.75, 1.0), 1.3)


class Edge(Enum):
    OUTER = auto()
    """Another plate goes on round the corner."""
    LEVEL = auto()
    OPEN = auto()


@dataclass(slots=True, eq=False)
class Facet:
    """One cell of a section's surface, with `across`, `lengthwise` and `normal` right-handed."""

    owner: int
    section: int
    centre: Vec
    normal: Vec
    across: Vec
    lengthwise: Vec
    half: tuple[float, float]
    height_m: float

    def sides(self) -> list[tuple[Vec, float]]:
        """The outward direction and distance of each edge, anticlockwise."""
        (u, v), (a, b) = (self.across, self.lengthwise), self.half
        return [(vec.scale(v, -1.0), b), (u, a), (v, b), (vec.scale(u, -1.0), a)]


def _key(centre: Vec, normal: Vec) -> tuple[int, ...]:
    return tuple(round(axis * 4) for axis in (*centre, *normal))


def _facet(owner: int, section: int, part: Part, centre: Vec, normal: Vec, height_m: float) -> Facet:
    axes = [(vec.rotate(part.rotation, axis), half) for axis, half in zip(AXES, part.half, strict=True)]
    flat = [each for each in axes if abs(vec.dot(each[0], normal)) < 0.5]
    (_, half_across), (lengthwise, half_along) = sorted(
        flat, key=lambda each: 2 * abs(each[0][2]) + abs(each[0][1])
    )
    lengthwise = vec.scale(lengthwise, 1.0 if 2 * lengthwise[2] + lengthwise[1] > 0.0 else -1.0)
    across = vec.cross(lengthwise, normal)
    return Facet(owner, section, centre, normal, across, lengthwise, (half_across, half_along), height_m)


def is_plated(blueprint: Blueprint, number: int) -> bool:
    kind = blueprint.design.sections[number].kind
    if blueprint.key == CANISTER_DESIGN or not isinstance(kind, kinds.Hull | kinds.Controller):
        return False
    if is_bare(blueprint.design.sections[number].base):
        return False
    return blueprint.design.presentation.skin or blueprint.parts[number].shape is Shape.BOX


class Skin:
    def __init__(self, kit: Kit, blueprint: Blueprint, livery: Livery, plated: set[int]) -> None:
        self._kit, self._blueprint, self._livery, self._plated = kit, blueprint, livery, plated
        self._facets: dict[tuple[int, ...], Facet] = {}
        self._edges = cache(self._find_edges)

    def build(self) -> None:
        self._kit.place()
        for number in sorted(self._plated):
            self._core(number)
        for facet in self._facets.values():
            self._kit.owner = facet.owner
            self._plate(facet)
            self._dress(facet)

    def _core(self, number: int) -> None:
        """Finds a section's facets, and builds the frame that shows where they or its neighbours are lost."""
        blueprint, part = self._blueprint, self._blueprint.parts[number]
        found = [
            _facet(
                n, number, plate, vec.along(plate.centre, plate.normal, -PLATE_M / 2), plate.normal, PLATE_M
            )
            for n in blueprint.plates[number]
            for plate in [blueprint.parts[n]]
        ]
        reach, covers = {}, {}
        for axis, side in product(range(3), (-1.0, 1.0)):
            normal = vec.rotate(part.rotation, vec.scale(AXES[axis], side))
            centre = vec.along(part.centre, normal, part.half[axis])
            probe = vec.along(centre, normal, PLATE_M / 2)
            others = [n for n in blueprint.index.within(probe, probe) if n != number]
            whole = [n for n in others if self._hides(n, number)]
            if not blueprint.design.presentation.skin and not whole:
                found.append(_facet(number, number, part, centre, normal, 0.0))
                whole = [number]
            plated = any(vec.dot(facet.normal, normal) > 0.9 for facet in found)
            reach[axis, side] = side * (part.half[axis] - min(CORE_SINK_M, part.half[axis] / 3) * plated)
            covers[axis, side] = whole[0] if whole else NO_PART
        self._facets.update({_key(facet.centre, facet.normal): facet for facet in found})
        self._kit.place(part.centre, part.rotation).owner = number
        for axis, side in reach:
            u, v = (axis + 1) % 3, (axis + 2) % 3
            corners = []
            for a, b in SQUARE[:: int(side)]:
                at = {axis: reach[axis, side], u: reach[u, 2 * a - 1], v: reach[v, 2 * b - 1]}
                corners.append((at[0], at[1], at[2]))
            self._kit.face(corners, GUNMETAL.shaded(1.5).tiled(Tile.FRAME), cover=covers[axis, side])
        self._kit.place()

    def _hides(self, other: int, number: int) -> bool:
        """Whether a part that lies against a face of this section covers all of it."""
        mine, theirs = self._blueprint.parts[number], self._blueprint.parts[other]
        if theirs.parent is not None:
            return theirs.parent == number and max(mine.half) <= CELL_M / 2
        offsets = [abs(a - b) for a, b in zip(mine.centre, theirs.centre, strict=True)]
        spans = sum(
            gap + a <= b + 0.01 for gap, a, b in zip(offsets, mine.extent, theirs.extent, strict=True)
        )
        return spans == 2 and theirs.square and other in self._plated

    def _find_edges(self, facet: Facet) -> list[tuple[Edge, Facet | None]]:
        found: list[tuple[Edge, Facet | None]] = []
        for out, reach_m in facet.sides():
            rim = vec.along(facet.centre, out, reach_m)
            outer = self._facets.get(_key(vec.along(rim, facet.normal, -CELL_M / 2), out))
            level = self._facets.get(_key(vec.along(rim, out, reach_m), facet.normal))
            inner = self._facets.get(_key(vec.along(rim, facet.normal, CELL_M / 2), vec.scale(out, -1.0)))
            found.append(
                (Edge.OUTER, outer) if outer else (Edge.LEVEL if level or inner else Edge.OPEN, level)
            )
        return found

    @staticmethod
    def _bevel_m(out: Vec, height_m: float) -> float:
        """How far from an outer edge the bevel starts. Bows are raked the most."""
        share = 1.0 if height_m else 0.7
        return share * (4.2 if out[2] < -0.7 else 1.2 if out[2] > 0.7 else 0.9)

    def _plate(self, facet: Facet) -> None:
        kit, normal, height_m = self._kit, facet.normal, facet.height_m
        sides, edges = facet.sides(), self._edges(facet)
        insets, slopes = [], []
        for (out, reach_m), (edge, _) in zip(sides, edges, strict=True):
            if edge is Edge.OUTER:
                inset = self._bevel_m(out, height_m)
                run, drop = (height_m + inset) / 2, (height_m + self._bevel_m(normal, height_m)) / 2
            else:
                inset = run = drop = min(SEAM_M if edge is Edge.LEVEL else LIP_M, reach_m / 4)
            insets.append(inset)
            slopes.append((vec.scale(out, run), drop))
        # Corner n is where edge n - 1 ends and edge n begins.
        tops, rims, bases = [], [], []
        for n in range(4):
            top = vec.along(facet.centre, normal, height_m)
            base = vec.along(facet.centre, normal, -CORE_SINK_M)
            for m in (n - 1, n):
                top = vec.along(top, sides[m][0], sides[m][1] - insets[m])
                base = vec.along(base, sides[m][0], sides[m][1] - CORE_SINK_M * (edges[m][0] is Edge.OUTER))
            before, after = (vec.along(slopes[m][0], normal, -slopes[m][1]) for m in (n - 1, n))
            if edges[n - 1][0] is edges[n][0] is Edge.OUTER:
                tip = vec.along(top, vec.add(before, after), 2 / 3)
                rims.append((vec.add(top, before), tip, vec.add(top, after)))
            else:
                tip = vec.add(top, vec.add(slopes[n - 1][0], slopes[n][0]))
                tip = vec.along(tip, normal, -max(slopes[n - 1][1], slopes[n][1]))
                rims.append((tip, tip, tip))
            tops.append(top)
            bases.append(base)

        paint = self._paint(facet)
        mirrored = facet.across[0] * facet.centre[0] + facet.across[1] < 0.0
        kit.face(tops, paint, [(1.0 - u, v) for u, v in SQUARE] if mirrored else SQUARE)
        plain = paint.tiled(Tile.PLAIN)
        for n, (edge, neighbour) in enumerate(edges):
            m = (n + 1) % 4
            bevel = plain.shaded(0.2) if edge is Edge.LEVEL else self._edge_paint(facet, sides[n][0], plain)
            kit.face([tops[m], tops[n], rims[n][2], rims[m][0]], bevel, ((0, 0), (1, 0), (1, 0.3), (0, 0.3)))
            if rims[n][0] != rims[n][2]:
                kit.face([tops[n], *rims[n]], plain.shaded(1.15))
            wall = list(dict.fromkeys([bases[n], bases[m], rims[m][1], rims[m][0], rims[n][2], rims[n][1]]))
            kit.face(
                wall,
                GUNMETAL,
                cover=neighbour.owner if neighbour and self._sealed(facet, n, neighbour) else NO_PART,
            )

    def _sealed(self, facet: Facet, side: int, neighbour: Facet) -> bool:
        """Whether a neighbour hides all of the wall between them."""
        if vec.dot(neighbour.normal, facet.normal) < 0.9:
            return True
        mine, theirs = self._edges(facet), self._edges(neighbour)
        return all(mine[n][0] is theirs[n][0] for n in ((side + 1) % 4, side - 1))

    def _dice(self, centre: Vec) -> Random:
        """The same to port and to starboard, except on a hull that is patched together."""
        x, y, z = (round(axis) for axis in centre)
        return Random((x if self._livery.mottle > 0.3 else abs(x)) * 1_000_003 + y * 1009 + z)

    def _paint(self, facet: Facet) -> Paint:
        livery, section = self._livery, self._blueprint.design.sections[facet.section]
        dice, (x, y, _) = self._dice(facet.centre), facet.centre
        if section.base.id == "cargo_hull_section":
            return Paint(self._dice(self._blueprint.parts[facet.section].centre).choice(FREIGHT), Tile.RIBBED)
        if section.base.id == "tank_hull_section":
            return TANK
        tile = dice.choice(livery.tiles)
        if abs(facet.normal[1]) > 0.9 and abs(x) < 1.0:
            tile = livery.spine or tile
        elif abs(facet.normal[0]) > 0.9 and abs(y) < 1.0:
            tile = livery.flank or tile
        elif abs(facet.normal[0]) > 0.9 and dice.random() < 0.35:
            tile = Tile.WINDOWS
        middle = self._blueprint.parts[facet.section].centre
        upper = isinstance(section.kind, kinds.Controller) or (abs(middle[0]) < 1.0 and middle[1] >= -1.0)
        paint = livery.deck if upper and livery.spine else livery.hull
        return paint.shaded(1.0 + livery.mottle * dice.uniform(-1.0, 1.0)).tiled(tile)

    def _edge_paint(self, facet: Facet, out: Vec, plain: Paint) -> Paint:
        slope = vec.add(facet.normal, out)
        trimmed = slope[1] > 0.7 and abs(slope[2]) < 0.1 and abs(facet.centre[0]) > CELL_M - 1.0
        return self._livery.trim if trimmed and self._livery.trim else plain.shaded(1.15)

    def _dress(self, facet: Facet) -> None:
        """Stands a bridge, pipes or a housing on a plate. Each runs along Z, with +Y out of the plate."""
        if min(facet.half) < CELL_M / 2 - 0.1:
            return
        kit, livery = self._kit, self._livery
        top = vec.along(facet.centre, facet.normal, facet.height_m)
        kit.place(top, facing(vec.scale(facet.lengthwise, -1.0), facet.normal))
        dice = self._dice(vec.add(facet.centre, (0.0, 0.0, 777.0)))
        level = [edge is Edge.LEVEL for edge, _ in self._edges(facet)]
        bridge = isinstance(self._blueprint.design.sections[facet.section].kind, kinds.Controller)
        if bridge and facet.normal[1] > 0.9:
            kit.prism([(-1.2, 1.6, 0.2), (0.8, 2.6, 1.9), (3.0, 2.6, 1.9)], livery.deck, 0.6)
            kit.prism([(-0.9, 1.5, 0.5), (0.6, 2.2, 1.76)], BRIDGE_GLASS, 0.3)
            kit.box((1.5, 4.0, 2.4), (0.12, 2.4, 0.12), STEEL)
        elif bridge and facet.normal[1] > -0.9:
            wide = (2.6, 0.15, 0.6) if abs(facet.normal[2]) > 0.9 else (0.6, 0.15, 1.0)
            kit.box(vec.ZERO, wide, BRIDGE_GLASS)
        elif abs(facet.normal[2]) > 0.9 or not (level[0] or level[2]):
            pass
        elif self._dice((facet.centre[0], facet.centre[1], 0.0)).random() < livery.pipes:
            start, end = -5.0 if level[0] else -1.0, 5.0 if level[2] else 2.0
            kit.rod(start, end, 0.6, STEEL, (-0.8, 0.5))
            kit.rod(start, end, 0.42, COPPER, (0.7, 0.4))
            kit.box((0.0, 0.4, 0.5), (1.8, 0.85, 0.4), GUNMETAL)
        elif dice.random() < livery.blisters and abs(facet.centre[0]) > 1.0:
            width, height = dice.uniform(1.4, 2.5), dice.uniform(0.6, 1.2)
            stations = [(-1.0, width * 0.7, 0.1), (0.2, width, height), (2.7, width, height)]
            kit.prism(stations, livery.deck.tiled(Tile.VENT), 0.35)
        kit.place()
