"""Hull sections that no skin covers: a flat one is a solar panel, and any other a truss."""

from itertools import product

from components import vec
from components.vec import Vec
from engine.render.art.kit import Kit, Paint
from engine.render.art.styles import GUNMETAL, STEEL, Livery
from engine.render.art.textures import Tile
from systems.hulls.parts import Part

FLAT_SHARE = 0.25
"""A section is flat if it is at most this thick for its width."""
CELLS = Paint((0.015, 0.04, 0.2), Tile.PANEL)
SIDES = (-1.0, 1.0)


def fit_framework(kit: Kit, part: Part, livery: Livery) -> None:
    x, y, z = part.half
    if y <= FLAT_SHARE * min(x, z):
        _panel(kit, part.half)
    else:
        _truss(kit, part, livery)


def _panel(kit: Kit, half: Vec) -> None:
    x, y, z = half
    kit.box(vec.ZERO, (x, y, 0.06 * z), STEEL)
    for across, along in product((-2 / 3, 0.0, 2 / 3), (-0.76, -0.3, 0.3, 0.76)):
        kit.box((across * x, 0.0, along * z), (0.31 * x, 0.4 * y, 0.215 * z), CELLS)
    for side in SIDES:
        kit.box((0.0, 0.0, 0.5 * side * z), (0.98 * x, 0.25 * y, 0.5 * z), STEEL.shaded(1.4))


def _truss(kit: Kit, part: Part, livery: Livery) -> None:
    bar_m = 0.09 * min(part.half)
    x, y, z = (half - bar_m for half in part.half)
    for a, b in product(SIDES, SIDES):
        _bar(kit, part, (a * x, b * y, -z - bar_m), (a * x, b * y, z + bar_m), bar_m, livery.hull)
        _bar(kit, part, (-x, a * y, b * z), (x, a * y, b * z), 0.8 * bar_m, livery.deck)
        _bar(kit, part, (a * x, -y, b * z), (a * x, y, b * z), 0.8 * bar_m, livery.deck)
        _bar(kit, part, (a * x, -b * y, -z), (a * x, b * y, z), 0.5 * bar_m, STEEL)
        _bar(kit, part, (-b * x, a * y, -z), (b * x, a * y, z), 0.5 * bar_m, STEEL)
    _bar(kit, part, (0.0, 0.0, -z - bar_m), (0.0, 0.0, z + bar_m), 2.0 * bar_m, GUNMETAL)


def _bar(kit: Kit, part: Part, start: Vec, end: Vec, half_m: float, paint: Paint) -> None:
    """From one point of the section's own frame to another."""
    way, middle = vec.sub(end, start), vec.scale(vec.add(start, end), 0.5)
    turn = vec.compose(part.rotation, vec.arc(vec.FORWARD, vec.unit(way)))
    kit.place(vec.add(part.centre, vec.rotate(part.rotation, middle)), turn)
    kit.box(vec.ZERO, (half_m, half_m, vec.length(way) / 2.0), paint)
