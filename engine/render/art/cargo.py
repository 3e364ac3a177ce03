"""Canisters, and the moving parts of intakes and mining beams."""

from components.vec import ZERO, Vec
from engine.render.art.kit import Kit, Paint, lamp
from engine.render.art.styles import COPPER, GUNMETAL, HAZARD, SOOT, STEEL
from engine.render.art.textures import Tile
from engine.render.scene import Rgb

BEAM_AMBER: Rgb = (1.0, 0.42, 0.06)
INTAKE_CYAN: Rgb = (0.1, 0.8, 1.0)

SLATS = 6
THROAT_SHARE = 0.6
"""Of an intake's half depth: how far its floor lies behind its face."""
HATCH_SHARE = 0.68
"""Of an emitter's half size: the half size of the hatch in its face."""
TIP_SHARE = 0.9
"""Of an emitter's half depth: how far its tip comes out."""


def fit_canister(kit: Kit, half: Vec) -> None:
    """A drum in two end frames, along X. Its bands are reflective, so that it shows in a rock's shadow."""
    x, y, z = half
    kit.box(ZERO, (0.94 * x, 0.9 * y, 0.9 * z), Paint((0.62, 0.27, 0.03), Tile.RIBBED), 0.25 * y)
    for side in (-1.0, 1.0):
        kit.box((side * 0.86 * x, 0.0, 0.0), (0.14 * x, y, z), STEEL, 0.12 * y)
        kit.box((side * 0.5 * x, 0.0, 0.0), (0.06 * x, 0.93 * y, 0.93 * z), Paint((0.9, 0.88, 0.8)), 0.03 * y)


def slat_half(opening: tuple[float, float]) -> Vec:
    return (opening[0], opening[1] / SLATS, 0.02 * opening[1])


def fit_intake(kit: Kit, half: Vec, opening: tuple[float, float]) -> dict[str, Kit]:
    """A well in the face, of that half size. The shut door is one model, and an open one is single slats."""
    (x, y, z), (wide, tall) = half, opening
    depth = THROAT_SHARE * z / 2.0
    for side in (-1.0, 1.0):
        kit.box((side * (x + wide) / 2, 0.0, depth - z), ((x - wide) / 2, y, depth), HAZARD)
        kit.box((0.0, side * (y + tall) / 2, depth - z), (wide, (y - tall) / 2, depth), GUNMETAL)
        kit.box((0.0, side * (y + tall) / 2, -z), (0.8 * wide, 0.025 * y, 0.15), lamp(INTAKE_CYAN, 1.2))
    throat, slat, shut, floor = Kit(), Kit(), Kit(), 2.0 * depth - z
    throat.box((0.0, 0.0, floor), (wide, tall, 0.05), SOOT)
    for row in (-0.5, 0.0, 0.5):
        throat.box((0.0, row * tall, floor), (0.86 * wide, 0.05 * tall, 0.15), lamp(INTAKE_CYAN, 1.6))
    size = slat_half(opening)
    slat.box(ZERO, size, STEEL)
    for n in range(SLATS):
        shut.box((0.0, (2 * n + 1 - SLATS) * size[1], size[1] - z), (size[0], 0.94 * size[1], size[2]), STEEL)
    return {"throat": throat, "slat": slat, "shut": shut}


def fit_emitter(kit: Kit, half: Vec) -> dict[str, Kit]:
    """Builds a mining emitter.

    The tip is built stowed. A leaf hangs from a hinge at its origin down to the middle of the hatch.
    """
    r, z = HATCH_SHARE * min(half[:2]), half[2]
    kit.box((0.0, 0.0, 0.4 - z), (r, r, 0.15), SOOT)
    tip, leaf = Kit(), Kit()
    hot = lamp(BEAM_AMBER, 1.5)
    lens = [(-0.9, 0.0, hot), (-0.82, 0.3, COPPER), (-0.55, 0.42, hot), (-0.48, 0.44, GUNMETAL)]
    barrel = [(-0.4, 0.62, STEEL.tiled(Tile.SLATS)), (0.1, 0.7, STEEL)]
    tip.lathe([(along * z, out * r, paint) for along, out, paint in lens + barrel])
    leaf.box((0.0, -0.5 * r, 0.0), (r, 0.49 * r, 0.15), HAZARD)
    return {"tip": tip, "leaf": leaf}
