"""The paint schemes that a design's `style` names."""

from dataclasses import dataclass

from engine.render.art.kit import Paint
from engine.render.art.textures import Tile
from engine.render.scene import Rgb

STEEL = Paint((0.27, 0.28, 0.3))
GUNMETAL = Paint((0.085, 0.09, 0.105))
SOOT = Paint((0.018, 0.018, 0.022))
HAZARD = Paint((0.6, 0.3, 0.012), Tile.HAZARD)
COPPER = Paint((0.42, 0.2, 0.09))


@dataclass(frozen=True, slots=True)
class Livery:
    hull: Paint
    deck: Paint
    """The second colour, for upper works and fittings."""
    accent: Rgb
    gloss: float
    tiles: tuple[Tile, ...]
    """Drawn at random for each plate."""
    spine: Tile | None = None
    """Along the middle of the top."""
    flank: Tile | None = None
    """Along the sides, at the level of the origin."""
    trim: Paint | None = None
    """On the long upper edges."""
    mottle: float = 0.08
    """How much plates differ in shade."""
    pipes: float = 0.0
    """The share of rows of plates that carry pipework."""
    blisters: float = 0.15
    """The share of plates that carry a housing."""


PLAIN = Livery(
    hull=Paint((0.2, 0.21, 0.225)),
    deck=Paint((0.13, 0.14, 0.16)),
    accent=(0.62, 0.62, 0.6),
    gloss=0.6,
    tiles=(Tile.PANEL, Tile.SPLIT, Tile.SPLIT, Tile.RIVETED, Tile.HATCH, Tile.VENT),
    blisters=0.1,
)
LIVERIES = {
    "armoured": Livery(
        hull=Paint((0.085, 0.115, 0.17)),
        deck=Paint((0.2, 0.235, 0.29)),
        accent=(0.7, 0.15, 0.015),
        gloss=1.0,
        tiles=(Tile.PLAIN, Tile.PANEL, Tile.SPLIT, Tile.SPLIT, Tile.PANEL, Tile.HATCH, Tile.VENT),
        spine=Tile.STRIPE,
        flank=Tile.BAND,
        mottle=0.16,
        blisters=0.25,
    ),
    "industrial": Livery(
        hull=Paint((0.19, 0.172, 0.15)),
        deck=Paint((0.11, 0.105, 0.1)),
        accent=(0.6, 0.3, 0.012),
        gloss=0.45,
        tiles=(Tile.RIVETED, Tile.RIBBED, Tile.SPLIT, Tile.HATCH, Tile.VENT, Tile.PANEL, Tile.MACHINERY),
        trim=Paint((0.56, 0.27, 0.012)),
        mottle=0.22,
        pipes=0.4,
        blisters=0.2,
    ),
    "civilian": Livery(
        hull=Paint((0.5, 0.49, 0.46)),
        deck=Paint((0.36, 0.39, 0.44)),
        accent=(0.03, 0.16, 0.55),
        gloss=1.0,
        tiles=(Tile.PLAIN, Tile.PANEL, Tile.PLAIN, Tile.SPLIT),
        spine=Tile.STRIPE,
        flank=Tile.WINDOWS,
        trim=Paint((0.03, 0.16, 0.55)),
        mottle=0.03,
        blisters=0.05,
    ),
    "station": Livery(
        hull=Paint((0.33, 0.35, 0.37)),
        deck=Paint((0.15, 0.19, 0.21)),
        accent=(0.02, 0.36, 0.33),
        gloss=0.7,
        tiles=(Tile.PANEL, Tile.WINDOWS, Tile.SPLIT, Tile.PANEL, Tile.HATCH, Tile.VENT),
        flank=Tile.WINDOWS,
        trim=Paint((0.02, 0.36, 0.33)),
        pipes=0.15,
        blisters=0.15,
    ),
    "salvage": Livery(
        hull=Paint((0.19, 0.11, 0.065)),
        deck=Paint((0.2, 0.19, 0.16)),
        accent=(0.4, 0.09, 0.035),
        gloss=0.3,
        tiles=(Tile.PATCHED, Tile.PATCHED, Tile.RIVETED, Tile.RIBBED, Tile.FRAME, Tile.SPLIT),
        mottle=0.4,
        pipes=0.2,
        blisters=0.3,
    ),
}
