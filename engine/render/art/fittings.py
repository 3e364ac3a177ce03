"""The sections that do something. Each adds its fixed shape to the hull and returns the models that move."""

from math import cos, pi, sin

from components import vec
from components.cargo import CANISTER_DESIGN
from components.vec import ZERO, Vec
from content.defs import sections as kinds
from engine.render.art.cargo import THROAT_SHARE, fit_canister, fit_emitter, fit_intake
from engine.render.art.framework import fit_framework
from engine.render.art.kit import UPRIGHT, Kit, Paint, lamp
from engine.render.art.styles import COPPER, GUNMETAL, HAZARD, SOOT, STEEL, Livery
from engine.render.art.textures import Tile
from engine.render.scene import Model, Rgb
from systems.hulls.blueprint import Blueprint
from systems.hulls.parts import Part, Shape
from systems.hulls.rigs import TurretRig

DRIVE_BLUE: Rgb = (0.12, 0.42, 1.0)
COIL_VIOLET: Rgb = (0.4, 0.35, 1.0)
CLUSTER_FROM_M = 10.0
"""A drive of this half width or more has four nozzles."""
SLEEVE_M = 5.0


class Fitter:
    def __init__(self, kit: Kit, livery: Livery) -> None:
        self._kit, self._livery = kit, livery

    def fit(self, blueprint: Blueprint, number: int) -> dict[str, Model]:
        """The moving models by name, in the section's own frame unless their maker says otherwise."""
        part, kind = blueprint.parts[number], blueprint.design.sections[number].kind
        self._kit.place(part.centre, part.rotation).owner = number
        moving: dict[str, Kit] = {}
        match kind:
            case kinds.Thruster():
                moving = self._drive(part.half, drive_colour(kind))
            case kinds.Turret():
                moving = self._turret(part, blueprint.turrets[number])
            case kinds.Torpedo():
                moving = self._bay(part.half)
            case kinds.Railgun():
                moving = self._railgun(part.half)
            case kinds.Docking():
                moving = self._collar(part.half)
            case kinds.CargoIntake():
                self._casing(part.half, (THROAT_SHARE - 1.0) * part.half[2])
                moving = fit_intake(self._kit, part.half, (kind.aperture_width / 2, kind.aperture_height / 2))
            case kinds.Mining():
                self._casing(part.half, 0.4 - part.half[2], Tile.MACHINERY)
                moving = fit_emitter(self._kit, part.half)
            case _ if blueprint.key == CANISTER_DESIGN:
                fit_canister(self._kit, part.half)
            case _ if part.shape is Shape.BOX:
                fit_framework(self._kit, part, self._livery)
            case _:
                self._round(part)
        return {name: kit.model(self._livery.accent, self._livery.gloss) for name, kit in moving.items()}

    def _casing(self, half: Vec, front_z: float, tile: Tile = Tile.SPLIT) -> None:
        """The armoured box behind a working face."""
        x, y, z = half
        cut = 0.2 * min(half)
        stations = [(front_z, x - cut, y - cut), (front_z + cut, x, y), (z, x, y)]
        self._kit.prism(stations, self._livery.hull.tiled(tile), 1.5 * cut)

    def _drive(self, half: Vec, colour: Rgb) -> dict[str, Kit]:
        kit, (x, y, z), livery = self._kit, half, self._livery
        r, glow = min(x, y), Kit()
        kit.prism([(-z, x, y), (-0.7 * z, x, y)], GUNMETAL.tiled(Tile.SLATS), 0.3 * r, capped=(True, False))
        kit.prism([(-0.7 * z, x, y), (-0.58 * z, x, y)], Paint(livery.accent), 0.3 * r, capped=(False, False))
        stations = [(-0.58 * z, x, y), (0.05 * z, x, y), (0.3 * z, 0.9 * x, 0.9 * y)]
        kit.prism(stations, livery.hull.tiled(Tile.SPLIT), 0.3 * r, capped=(False, True))
        mouths = nozzles(half)
        for across, up, mouth in mouths:
            bell = [
                (0.3 * z, 0.9 * mouth, COPPER),
                (0.46 * z, 0.88 * mouth, STEEL.shaded(0.45).tiled(Tile.SLATS)),
                (0.88 * z, 1.08 * mouth, STEEL),
                (z, 1.07 * mouth, GUNMETAL),
                (z, mouth, SOOT),
                (0.78 * z, 0.86 * mouth, SOOT),
            ]
            kit.lathe(bell, 16, (across, up))
            throat = (
                (0.78, 0.86, 0.12),
                (0.66, 0.72, 0.9),
                (0.64, 0.6, 0.25),
                (0.6, 0.34, 2.0),
                (0.68, 0.0, 0.0),
            )
            glow.lathe([(a * z, b * mouth, lamp(colour, c)) for a, b, c in throat], 16, (across, up))
        if len(mouths) > 1:
            # Armour cowls on all four sides, which also break up so large a block.
            for wide, tall, at in ((0.4 * x, 0.07 * r, (0.0, y)), (0.07 * r, 0.4 * y, (x, 0.0))):
                for side in (-0.98, 0.98):
                    cowl = [
                        (-0.9 * z, 0.8 * wide, 0.8 * tall),
                        (-0.5 * z, wide, tall),
                        (0.35 * z, wide, tall),
                    ]
                    tip = (0.8 * z, 0.6 * wide, 0.6 * tall)
                    kit.prism(
                        [*cowl, tip], livery.deck.tiled(Tile.VENT), 0.04 * r, (side * at[0], side * at[1])
                    )
        return {"glow": glow}

    def _turret(self, part: Part, rig: TurretRig) -> dict[str, Kit]:
        """`yoke` and `gun` are about the pivot."""
        livery, (x, y, z) = self._livery, part.half
        r = 1.6 * min(x, z)
        self._kit.place(part.centre, vec.compose(part.rotation, UPRIGHT))
        well = [(-y - 1.3, 1.3 * r, GUNMETAL), (-0.3 * y, 1.16 * r, livery.hull), (0.3 * y, 1.06 * r, STEEL)]
        self._kit.lathe([*well, (0.3 * y, 0.88 * r, SOOT), (0.0, 0.86 * r, SOOT), (0.0, 0.0, SOOT)], 8)
        lid, yoke, gun = Kit().place(ZERO, UPRIGHT), Kit().place(ZERO, UPRIGHT), Kit()
        ring = Paint(livery.accent)
        lid.lathe(
            [
                (0.0, 0.9 * r, livery.deck),
                (0.25 * r, 0.62 * r, ring),
                (0.27 * r, 0.5 * r, livery.deck),
                (0.3 * r, 0.0, STEEL),
            ],
            8,
        )
        drop = max(rig.pivot[1], 0.6 * r)
        yoke.lathe(
            [
                (-drop - y, 0.6 * r, GUNMETAL),
                (-0.55 * r, 0.6 * r, STEEL),
                (-0.4 * r, 0.78 * r, ring),
                (-0.3 * r, 0.72 * r, STEEL),
                (-0.3 * r, 0.0, STEEL),
            ],
            8,
        )
        yoke.place()
        for side in (-1.0, 1.0):
            yoke.box((side * 0.56 * r, 0.0, 0.05 * r), (0.14 * r, 0.36 * r, 0.42 * r), livery.hull, 0.08 * r)
        head = [
            (-0.62 * r, 0.3 * r, 0.2 * r),
            (-0.25 * r, 0.42 * r, 0.36 * r),
            (0.5 * r, 0.42 * r, 0.36 * r),
            (0.7 * r, 0.32 * r, 0.24 * r),
        ]
        gun.prism(head, livery.deck.shaded(1.25).tiled(Tile.STRIPE), 0.13 * r)
        bore = r * (0.15 if len(rig.barrels) == 1 else 0.11)
        for barrel in rig.barrels:
            across, up, tip = barrel.offset
            tube = [
                (tip, 0.0, SOOT),
                (tip, 1.3 * bore, STEEL),
                (tip * 0.85, 1.3 * bore, STEEL),
                (tip * 0.85, bore, GUNMETAL),
            ]
            gun.lathe([*tube, (0.0, 1.15 * bore, GUNMETAL)], 6, (across, up))
        return {"lid": lid, "yoke": yoke, "gun": gun}

    def _bay(self, half: Vec) -> dict[str, Kit]:
        """`door` is about its hinge, at the top of the mouth."""
        r, front = min(half[:2]), -half[2]
        self._casing(half, front + 0.8, Tile.CHEVRON)
        tube = [
            (front + 0.7, 0.0, lamp((1.0, 0.25, 0.05), 0.8)),
            (front + 0.7, 0.3 * r, SOOT),
            (front + 0.7, 0.6 * r, SOOT),
        ]
        self._kit.lathe(
            [*tube, (front, 0.62 * r, HAZARD), (front, 0.76 * r, STEEL), (front + 0.8, 0.8 * r, STEEL)]
        )
        door = Kit()
        door.lathe(
            [(-0.5, 0.0, STEEL), (-0.3, 0.3 * r, self._livery.deck), (0.0, 0.63 * r, SOOT), (0.0, 0.0, SOOT)],
            at=(0.0, -0.65 * r),
        )
        return {"door": door}

    def _railgun(self, half: Vec) -> dict[str, Kit]:
        kit, (x, y, z) = self._kit, half
        self._casing(half, 0.3 * z, Tile.VENT)
        for side in (-1.0, 1.0):
            rail = [(-z, 0.14 * x, 0.22 * y), (-0.8 * z, 0.22 * x, 0.42 * y), (0.35 * z, 0.28 * x, 0.6 * y)]
            kit.prism(rail, self._livery.deck.tiled(Tile.STRIPE), 0.1 * x, (side * 0.48 * x, 0.0))
        coils = Kit()
        coils.rod(-0.92 * z, 0.3 * z, 0.17 * x, lamp(COIL_VIOLET, 1.0))
        for share in (-0.62, -0.34, -0.06):
            size = 0.84 + 0.15 * share
            kit.box((0.0, 0.0, share * z), (size * x, size * 0.8 * y, 0.04 * z), GUNMETAL, 0.03 * z)
            coils.box(
                (0.0, 0.0, (share + 0.055) * z),
                (size * 0.95 * x, size * 0.72 * y, 0.016 * z),
                lamp(COIL_VIOLET, 1.0),
            )
        return {"glow": coils}

    def _collar(self, half: Vec) -> dict[str, Kit]:
        """`sleeve` is fully in."""
        r, front = min(half[:2]), -half[2]
        self._casing(half, front + 0.3 * r, Tile.HATCH)
        hatch = [
            (front + 0.2 * r, 0.0, STEEL),
            (front + 0.2 * r, 0.3 * r, GUNMETAL),
            (front + 0.2 * r, 0.5 * r, lamp((0.2, 1.0, 0.55), 1.6)),
        ]
        ring = [
            (front + 0.1 * r, 0.62 * r, STEEL),
            (front, 0.68 * r, HAZARD),
            (front, 0.92 * r, STEEL),
        ]
        self._kit.lathe([*hatch, *ring, (front + 0.5 * r, 0.98 * r, STEEL)], 16)
        sleeve, folds = Kit(), 8
        bellows = [
            (front + 0.25 * r + SLEEVE_M * n / folds, r * (0.66 if n % 2 else 0.58), Paint((0.6, 0.58, 0.52)))
            for n in range(folds + 1)
        ]
        sleeve.lathe(
            [
                (front + 0.05, 0.0, SOOT),
                (front + 0.05, 0.7 * r, Paint(self._livery.accent)),
                (front + 0.2 * r, 0.7 * r, STEEL),
                *bellows,
            ]
        )
        return {"sleeve": sleeve}

    def _round(self, part: Part) -> None:
        """A bare hull or controller that is a ball, a capsule or a cylinder."""
        r, y, _ = part.half
        cap = r if part.shape is not Shape.CYLINDER else 0.15 * min(r, y)
        arc = [(y - cap + cap * cos(pi * n / 8), r - cap + cap * sin(pi * n / 8)) for n in range(5)]
        profile = [(-y, 0.0), *((-z, out) for z, out in arc), *arc[::-1], (y, 0.0)]
        self._kit.place(part.centre, vec.compose(part.rotation, UPRIGHT))
        self._kit.lathe(
            [(z, out, self._livery.hull.tiled(Tile.RIVETED)) for z, out in dict.fromkeys(profile)], 16
        )


def nozzles(half: Vec) -> list[Vec]:
    """The x, y and radius of each mouth on a drive's aft face."""
    r = min(half[:2])
    if r < CLUSTER_FROM_M:
        return [(0.0, 0.0, 0.74 * r)]
    return [(a * half[0], b * half[1], 0.37 * r) for a in (-0.43, 0.43) for b in (-0.43, 0.43)]


def drive_colour(drive: kinds.Thruster) -> Rgb:
    if drive.exhaust is None:
        return DRIVE_BLUE
    given = drive.exhaust.shape.emissive_color
    red, green, blue = (max(channel, 0.0) for channel in (given.red, given.green, given.blue))
    return vec.scale((red, green, blue), 1.0 / max(red, green, blue, 1.0))
