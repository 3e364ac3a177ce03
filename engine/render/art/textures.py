"""The three textures: plating tiles, stone, and the shapes of sprites."""

from enum import IntEnum
from functools import cache

import numpy as np
from numpy.typing import NDArray

from engine.render.scene import Floats, Shape

Pixels = NDArray[np.uint8]
TILE_PX = 128
TILES_ACROSS = 4
PLAIN_SHADE = 0.707
"""The shade at which a tile shows its paint unchanged."""
SPRITE_PX = 96
STONE_PX = 256
CRATER_REACH = 2.0
"""In radii. Beyond it, the rim has fallen to nothing."""


class Tile(IntEnum):
    """The patterns of the plating atlas. Stripes and rows of windows run along v."""

    PLAIN = 0
    PANEL = 1
    SPLIT = 2
    HATCH = 3
    VENT = 4
    STRIPE = 5
    HAZARD = 6
    WINDOWS = 7
    PATCHED = 8
    RIVETED = 9
    RIBBED = 10
    FRAME = 11
    CHEVRON = 12
    MACHINERY = 13
    SLATS = 14
    BAND = 15


def tile_uv(tiles: NDArray[np.int64], square: NDArray[np.float32]) -> Floats:
    """Points of the unit square as coordinates in the atlas."""
    corner = np.column_stack([tiles % TILES_ACROSS, tiles // TILES_ACROSS])
    inside: Floats = (corner + (0.5 + np.clip(square, 0.0, 1.0) * (TILE_PX - 1)) / TILE_PX) / TILES_ACROSS
    return inside


def _bytes(*channels: Floats) -> Pixels:
    return (np.clip(np.dstack(channels), 0.0, 1.0) * 255 + 0.5).astype(np.uint8)


def _noise(side: int, seed: int, falloff: float, lowest: float = 1.0) -> Floats:
    """Noise that tiles, with mean 0 and deviation 1. A larger `falloff` is smoother."""
    waves = np.hypot(*np.meshgrid(np.fft.rfftfreq(side, 1 / side), np.fft.fftfreq(side, 1 / side)))
    spectrum = np.fft.rfft2(np.random.default_rng(seed).normal(size=(side, side)))
    field: Floats = np.fft.irfft2(spectrum * (waves >= lowest) / np.maximum(waves, 1.0) ** falloff)
    return field / float(field.std())


class _Sheet:
    """One tile being painted. Places run from 0 to 1."""

    def __init__(self) -> None:
        self.u, self.v = np.meshgrid(*[(np.arange(TILE_PX) + 0.5) / TILE_PX] * 2)
        self.shade = np.ones((TILE_PX, TILE_PX))
        self.accent = np.zeros((TILE_PX, TILE_PX))
        self.lamp = np.zeros((TILE_PX, TILE_PX))

    def box(self, left: float, top: float, right: float, bottom: float) -> Floats:
        inside = np.minimum.reduce([self.u - left, right - self.u, self.v - top, bottom - self.v])
        cover: Floats = np.clip(inside * TILE_PX + 0.5, 0.0, 1.0)
        return cover

    def tint(self, cover: Floats, shade: float) -> None:
        self.shade *= 1.0 + cover * (shade - 1.0)

    def panel(self, left: float, top: float, right: float, bottom: float, shade: float = 1.0) -> None:
        """A plate with a dark seam round it."""
        seam = 0.022
        inner = self.box(left + seam, top + seam, right - seam, bottom - seam)
        self.tint(self.box(left, top, right, bottom) - inner, 0.5)
        self.tint(inner, shade)

    def bars(self, place: Floats, count: float, duty: float = 0.5) -> Floats:
        cover: Floats = np.clip((duty / 2 - abs(place * count % 1.0 - 0.5)) * TILE_PX / count + 0.5, 0.0, 1.0)
        return cover

    def rivets(self, inset: float, count: int) -> None:
        rim = self.box(inset - 0.014, inset - 0.014, 1.014 - inset, 1.014 - inset)
        rim -= self.box(inset + 0.014, inset + 0.014, 0.986 - inset, 0.986 - inset)
        self.tint(rim * self.bars(self.u, count, 0.3) * self.bars(self.v, count, 0.3), 0.55)


def _paint(tile: Tile) -> _Sheet:
    sheet = _Sheet()
    u, v = sheet.u, sheet.v
    match tile:
        case Tile.PANEL:
            sheet.panel(0.12, 0.1, 0.88, 0.9, 1.04)
            sheet.tint(sheet.box(0.2, 0.76, 0.42, 0.8), 0.7)
        case Tile.SPLIT:
            sheet.panel(-0.1, -0.1, 0.62, 0.4, 0.93)
            sheet.panel(0.604, -0.1, 1.1, 1.1, 1.04)
            sheet.tint(sheet.box(0.72, 0.66, 0.9, 0.9) * sheet.bars(v, 14), 0.6)
        case Tile.HATCH:
            sheet.panel(0.24, 0.2, 0.76, 0.8, 0.86)
            sheet.panel(0.36, 0.34, 0.64, 0.66, 1.12)
            sheet.accent += sheet.box(0.24, 0.1, 0.46, 0.15)
        case Tile.VENT:
            sheet.panel(0.2, 0.16, 0.8, 0.84, 0.88)
            sheet.tint(sheet.box(0.26, 0.22, 0.74, 0.78) * sheet.bars(v, 9, 0.55), 0.36)
        case Tile.STRIPE:
            sheet.accent += (
                sheet.box(0.36, -1, 0.64, 2) + sheet.box(0.25, -1, 0.29, 2) + sheet.box(0.71, -1, 0.75, 2)
            )
        case Tile.HAZARD:
            sheet.accent += 1.0
            sheet.tint(sheet.bars(u + v, 4), 0.22)
        case Tile.WINDOWS:
            row = sheet.bars(v, 4, 0.5)
            sheet.tint(sheet.box(0.4, -1, 0.6, 2), 0.5)
            sheet.lamp += sheet.box(0.445, 0, 0.555, 1) * row * np.where((v > 0.5) & (v < 0.75), 0.12, 0.8)
        case Tile.PATCHED:
            sheet.panel(0.08, 0.12, 0.58, 0.56, 1.25)
            sheet.panel(0.44, 0.48, 0.92, 0.88, 0.8)
            sheet.accent += 0.75 * sheet.box(0.46, 0.5, 0.9, 0.86)
        case Tile.RIVETED:
            sheet.panel(-0.1, -0.1, 1.1, 0.51, 0.94)
            sheet.rivets(0.05, 10)
        case Tile.RIBBED:
            sheet.tint(sheet.box(0.07, 0.07, 0.93, 0.93) * sheet.bars(v, 8, 0.4), 0.72)
            sheet.panel(0.06, 0.06, 0.94, 0.94)
        case Tile.FRAME:
            brace = np.clip((0.06 - np.minimum(abs(u - v), abs(u + v - 1))) * TILE_PX, 0.0, 1.0)
            sheet.tint(sheet.box(0.13, 0.13, 0.87, 0.87) * (1.0 - brace), 0.5)
            sheet.rivets(0.05, 10)
        case Tile.CHEVRON:
            sheet.accent += (
                sheet.box(0.18, 0, 0.82, 1)
                * sheet.bars(v - abs(u - 0.5) * 0.7, 4, 0.5)
                * (abs(v - abs(u - 0.5) * 0.7 - 0.5) < 0.25)
            )
        case Tile.MACHINERY:
            sheet.tint(sheet.box(0.1, 0.1, 0.9, 0.9), 0.7)
            for box in ((0.15, 0.15, 0.5, 0.45), (0.55, 0.15, 0.85, 0.7), (0.15, 0.52, 0.42, 0.85)):
                sheet.panel(*box, 1.35)
            sheet.lamp += 0.7 * sheet.box(0.56, 0.77, 0.84, 0.81) * sheet.bars(u, 10)
        case Tile.SLATS:
            sheet.tint(sheet.bars(v, 8, 0.2), 0.5)
        case Tile.BAND:
            sheet.accent += sheet.box(0.62, -1, 0.84, 2)
            sheet.panel(-0.1, 0.3, 0.5, 0.7, 0.95)
    return sheet


@cache
def plating_atlas() -> Pixels:
    """Shade, where the accent is painted, where lamps shine, and how late each spot burns."""
    side = TILE_PX * TILES_ACROSS
    layers = np.zeros((3, side, side))
    for tile in Tile:
        sheet = _paint(tile)
        row, column = (TILE_PX * index for index in divmod(tile, TILES_ACROSS))
        layers[:, row : row + TILE_PX, column : column + TILE_PX] = (sheet.shade, sheet.accent, sheet.lamp)
    grime = 1.0 + 0.022 * _noise(side, 1, 1.1, 4.0)
    burn = 0.5 + 0.19 * _noise(side, 2, 1.6, 7.0)
    return _bytes(layers[0] * grime * PLAIN_SHADE, layers[1], layers[2], burn)


@cache
def stone_texture() -> Pixels:
    """The slope along u and v, and the tone, each about a half. It tiles."""
    rng = np.random.default_rng(3)
    height = 0.8 * _noise(STONE_PX, 4, 1.9, 3.0) - 0.7 * abs(_noise(STONE_PX, 5, 2.0, 4.0))
    places = np.arange(STONE_PX)
    for radius in 3.0 + 17.0 * rng.random(46) ** 4:
        across, down = (
            (places - centre + STONE_PX / 2) % STONE_PX - STONE_PX / 2 for centre in rng.random(2) * STONE_PX
        )
        rows, columns = np.ix_(*(abs(each) < CRATER_REACH * radius for each in (down, across)))
        r = np.hypot(across[columns], down[rows]) / radius
        height[rows, columns] += (
            radius * 0.13 * (np.minimum(r * r - 1.0, 0.0) + 0.3 * np.exp(-(((r - 1.0) * 3.5) ** 2)))
        )
    slope_u, slope_v = (np.roll(height, -1, axis) - np.roll(height, 1, axis) for axis in (1, 0))
    tone = 0.06 * height + 0.07 * _noise(STONE_PX, 6, 1.0, 2.0)
    return _bytes(0.5 + 0.3 * slope_u, 0.5 + 0.3 * slope_v, 0.5 + tone - tone.mean())


@cache
def sprite_atlas() -> Pixels:
    """Each `Shape` below the last: its colour's strength, its white heart, and its cover."""
    x, y = np.meshgrid(*[np.linspace(-1.04, 1.04, SPRITE_PX)] * 2)
    r, none = np.hypot(x, y), np.zeros_like(x)
    edge = np.clip(1.0 - r * r, 0.0, 1.0) ** 2

    def bell(distance: Floats, width: float | Floats) -> Floats:
        curve: Floats = np.exp(-((distance / width) ** 2))
        return curve

    billows = _noise(SPRITE_PX, 7, 2.1, 3.0)
    cloud = np.clip((1.0 - r) * 1.7 + 0.22 * billows - 0.25, 0.0, 1.0) ** 1.5 * np.minimum(edge * 6, 1.0)
    rays = (
        bell(y, 0.035) * np.clip(1 - abs(x), 0, 1) ** 2 + 0.6 * bell(x, 0.03) * np.clip(1 - abs(y), 0, 1) ** 3
    )
    along = np.clip((x + 1.0) / 2, 0.0, 1.0)
    sides = np.clip(1.0 - y * y, 0.0, 1.0)
    flame = np.clip(along * 9, 0.0, 1.0) * (1.0 - along) ** 1.2 * sides
    shapes: dict[Shape, tuple[Floats, Floats, Floats]] = {
        Shape.GLOW: (edge / (1.0 + 5.0 * r * r), 0.8 * bell(r, 0.26), edge),
        Shape.HAZE: (edge * bell(r, 0.7), none, edge),
        Shape.CLOUD: (cloud * np.clip(0.72 + 0.16 * billows, 0, 1), 0.1 * cloud**4, cloud),
        Shape.RING: (
            np.where(r < 0.9, 0.6 * bell(r - 0.9, 0.025) + 0.4 * (r / 0.9) ** 9, bell(r - 0.9, 0.02)),
            none,
            none,
        ),
        Shape.FLARE: (0.8 * rays + edge / (1.0 + 60.0 * r * r), bell(r, 0.09) + 0.3 * rays, none),
        Shape.FLAME: (
            flame * bell(y, 0.75 - 0.5 * along),
            0.7 * flame**2 * bell(y, 0.36 - 0.3 * along),
            none,
        ),
        Shape.BEAM: (sides * bell(y, 0.55), 0.8 * bell(y, 0.2), none),
    }
    return np.concatenate([_bytes(*shapes[shape]) for shape in Shape])
