"""Small things: torpedoes, beacons, crates and shards of plating."""

from functools import lru_cache
from math import cos, pi, sin, tau
from random import Random

from components.vec import ZERO
from engine.render.art.kit import UPRIGHT, Kit, Paint, lamp
from engine.render.art.styles import GUNMETAL, SOOT, STEEL, Livery
from engine.render.art.textures import Tile
from engine.render.scene import Model, Rgb, Vertex, turn

TORPEDO_HALF_M = 10.0
ROLL_AXIS = (0.0, 0.0, 1.0)


@lru_cache(maxsize=32)
def torpedo(tint: Rgb) -> Model:
    kit, shell, band = Kit(), Paint((0.55, 0.56, 0.58)), Paint(tint)
    nose = [
        (-10.0, 0.0, GUNMETAL),
        (-8.8, 1.1, band),
        (-6.5, 1.9, band),
        (-5.0, 2.0, shell.tiled(Tile.RIVETED)),
    ]
    tail = [(4.0, 2.0, band), (5.0, 2.0, GUNMETAL), (8.5, 1.3, STEEL), (10.0, 1.8, SOOT), (9.0, 0.0, SOOT)]
    kit.lathe(nose + tail, 10)
    for n in range(4):
        kit.place(ZERO, turn(ROLL_AXIS, tau * (n + 0.5) / 4))
        kit.prism([(3.5, 0.1, 0.12), (7.0, 1.9, 0.16), (9.0, 1.9, 0.16)], shell, at=(1.9, 0.0))
    return kit.model()


@lru_cache(maxsize=32)
def beacon(colour: Rgb) -> Model:
    """A beacon of radius 1: a lantern on a spindle, inside a ring."""
    kit, light = Kit().place(ZERO, UPRIGHT), lamp(colour, 2.2)
    below = [(-1.0, 0.0, STEEL), (-0.55, 0.07, GUNMETAL), (-0.36, 0.26, STEEL), (-0.24, 0.3, light)]
    above = [
        (0.0, 0.36, light),
        (0.24, 0.3, STEEL),
        (0.36, 0.26, GUNMETAL),
        (0.55, 0.07, STEEL),
        (1.0, 0.0, STEEL),
    ]
    kit.lathe(below + above, 8)
    kit.lathe(
        [
            (-0.05, 0.8, STEEL),
            (-0.05, 0.92, light),
            (0.05, 0.92, STEEL),
            (0.05, 0.8, GUNMETAL),
            (-0.05, 0.8, STEEL),
        ],
        24,
    )
    for n in range(3):
        kit.place(ZERO, turn((0.0, 1.0, 0.0), tau * n / 3)).rod(0.3, 0.82, 0.03, STEEL)
    return kit.model()


@lru_cache(maxsize=1)
def crate() -> Model:
    """A crate of side 1."""
    kit = Kit()
    kit.box(ZERO, (0.47, 0.47, 0.47), Paint((0.34, 0.13, 0.015), Tile.RIBBED), 0.05)
    for end in (-0.36, 0.36):
        kit.box((0.0, 0.0, end), (0.5, 0.5, 0.06), GUNMETAL, 0.03)
    kit.box(ZERO, (0.485, 0.485, 0.015), lamp((1.0, 0.6, 0.15)))
    return kit.model()


def shard(livery: Livery, seed: int) -> Model:
    """A torn scrap of plating of about radius 1, burnt at its edge."""
    dice, kit, corners = Random(seed), Kit(), 5
    angles = [tau * n / corners + dice.uniform(-pi, pi) / 8 for n in range(corners)]
    outline = [(cos(angle) * dice.uniform(0.6, 1.0), sin(angle) * dice.uniform(0.4, 0.8)) for angle in angles]
    top, bottom = ([(x, y, z) for x, y in outline] for z in (0.1, -0.1))
    uv = [(0.5 + x / 2, 0.5 + y / 2) for x, y in outline]
    kit.face(top, livery.hull.tiled(dice.choice(livery.tiles)), uv)
    kit.face(bottom[::-1], GUNMETAL.shaded(1.6).tiled(Tile.FRAME), uv[::-1])
    for n in range(corners):
        kit.face([bottom[n - 1], bottom[n], top[n], top[n - 1]], GUNMETAL)
    model = kit.model(livery.accent, livery.gloss)
    model.vertices[:, Vertex.WEAR] = 0.5 + 0.6 * model.vertices[:, 0]
    return model
