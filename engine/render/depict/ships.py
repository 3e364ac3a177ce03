"""Ships and wrecks: the hull as damaged, its moving parts, its plumes, jets and lamps."""

from dataclasses import dataclass, field
from itertools import product
from math import tau

import numpy as np

from components import vec
from components.body import Body, Joint
from components.cargo import CargoGear
from components.flight import Handling, Helm
from components.run import TICK_S
from components.ship import CELL_M, Hull, Ship
from components.stations import Station
from components.vec import IDENTITY, STARBOARD, UP, ZERO, Quat, Vec
from components.weapons import TurretMount, Weapons
from content.defs import sections as kinds
from engine.render.art.cargo import HATCH_SHARE, SLATS, TIP_SHARE, slat_half
from engine.render.art.distant import clustered, without_slivers
from engine.render.art.fittings import COIL_VIOLET, SLEEVE_M, drive_colour, nozzles
from engine.render.art.hulls import HullArt, hull_art, wear_at
from engine.render.depict.draft import Draft, shown
from engine.render.imported.figures import PITCH, YAW, Levels
from engine.render.imported.replacements import figures_of
from engine.render.scene import Bulb, Model, Piece, Prop, Rgb, Shape, Surface, turn
from systems.hulls.measure import to_world
from systems.sim import Sim

AFT: Vec = (0.0, 0.0, 1.0)
SEAM_PX_PER_M, SLIVER_M2 = 0.7, 2.0
"""Seen at a smaller scale than this, a hull is drawn without its triangles of less than that area."""
CLUSTER_M = 1.0
"""A mod's model, which may be all slivers, has its vertices merged on such a grid instead."""
DETAIL_PX = 14.0
"""A hull with a smaller radius than this has no moving parts."""
FAR_PX, FAR_LIGHT = 45.0, 2.2
"""A hull smaller than this is lit ever more brightly, or it would be lost against the nebula."""
PLUME_REACH_M = 150.0
COOLING_S = 7.0
"""How long burns glow after the last hit."""
SLEEVE_OUT_S, SLEEVE_IN_S = 1.2, 0.8
LID_SHARE = 0.4
"""The share of a turret's rise that its lid takes to open."""
BAY_DOOR_RAD = 1.9
SLAT_RAD = 1.4
WEATHERED_SHARES = (0.1, 0.35, 0.2, 0.5, 0.05, 0.3, 0.15)
JET_WHITE: Rgb = (0.62, 0.72, 0.9)
NAVIGATION_LAMPS: tuple[tuple[Vec, Rgb], ...] = (
    ((-1.0, 0.0, 0.0), (1.0, 0.12, 0.08)),
    (STARBOARD, (0.1, 1.0, 0.35)),
)


@dataclass(slots=True)
class _Memory:
    """What the picture remembers of one hull."""

    hp: list[float]
    models: list[Model] | None
    """None until the damage in `hp` is next seen."""
    distant: list[Model] | None = None
    embers: float = 0.0
    sleeves: dict[int, float] = field(default_factory=dict)


def _weathered(hp: list[float]) -> list[float]:
    """A dead station is drawn scorched, in patches, however sound its sections are."""
    return [each * WEATHERED_SHARES[part % len(WEATHERED_SHARES)] for part, each in enumerate(hp)]


def _distant(model: Model) -> Model:
    is_modelled = model.surface is Surface.MODELLED
    return clustered(model, CLUSTER_M) if is_modelled else without_slivers(model, SLIVER_M2)


def plume(
    draft: Draft,
    mouth: Vec,
    out: Vec,
    velocity: Vec,
    colour: Rgb,
    radius_m: float,
    length_m: float,
    level: float,
) -> None:
    """A drive's flame. The beads keep it whole from behind, where a flat flame is only a dot."""
    pulse = 1.0 + 0.07 * draft.flicker(radius_m)
    length_m *= (0.3 + 0.7 * level) * pulse
    draft.light(
        Shape.FLAME,
        mouth,
        velocity,
        colour,
        1.25 * radius_m,
        tail=vec.scale(out, length_m),
        gain=0.72 * level,
    )
    draft.light(Shape.HAZE, mouth, velocity, colour, radius_m * 2.1, gain=0.2 * level * pulse, least_px=4.0)
    if draft.camera.span_px(mouth, radius_m) > 1.5:
        for share, size, gain in (
            (0.06, 0.7, 0.22),
            (0.19, 0.56, 0.3),
            (0.32, 0.45, 0.28),
            (0.45, 0.35, 0.22),
        ):
            bead, streak = vec.along(mouth, out, share * length_m), vec.scale(out, 0.07 * length_m)
            draft.light(Shape.GLOW, bead, velocity, colour, radius_m * size, tail=streak, gain=gain * level)


class Hulls:
    def __init__(self) -> None:
        self._arts: dict[str, HullArt] = {}
        self._memories: dict[int, _Memory] = {}

    def art(self, sim: Sim, design: str) -> HullArt:
        if design not in self._arts:
            blueprint = sim.blueprint(design)
            figures = figures_of(sim, blueprint)
            self._arts[design] = HullArt(blueprint, figures) if figures else hull_art(blueprint)
        return self._arts[design]

    def advance(self, sim: Sim, step_s: float = TICK_S) -> None:
        clamped = {(berth.ship, berth.port) for _, joint in sim.query(Joint) for berth in joint.berths}
        memories = {}
        for serial, hull in sim.query(Hull):
            memory = memories[serial] = self._memories.get(serial) or _Memory([], None)
            if memory.hp != hull.hp:
                fresh = memory.hp or (sim.get(serial, Ship) is None and min(hull.hp) <= 0.0)
                memory.hp, memory.embers = list(hull.hp), 1.0 if fresh else 0.0
                memory.models = memory.distant = None
            memory.embers = max(memory.embers - step_s / COOLING_S, 0.0)
            for port, _ in sim.blueprint(hull.design).ports:
                step = step_s / SLEEVE_OUT_S if (serial, port) in clamped else -step_s / SLEEVE_IN_S
                memory.sleeves[port] = vec.clamp(memory.sleeves.get(port, 0.0) + step, 0.0, 1.0)
        self._memories = memories

    def depict(self, sim: Sim, draft: Draft) -> None:
        for serial, body, hull in sim.query(Body, Hull):
            span_px = draft.visible_px(body.position, body.radius_m, PLUME_REACH_M)
            if span_px and serial not in draft.unseen and serial in self._memories:
                art = self.art(sim, hull.design)
                HullPortrait(sim, draft, serial, art, self._memories[serial]).draw(span_px)


class HullPortrait:
    """One hull in one frame."""

    def __init__(self, sim: Sim, draft: Draft, serial: int, art: HullArt, memory: _Memory) -> None:
        self._sim, self._draft, self._serial, self._art, self._memory = sim, draft, serial, art, memory
        self._body, self._hull = sim.of(serial, Body), sim.of(serial, Hull)
        self._pieces: list[Piece] = []

    def draw(self, span_px: float) -> None:
        sim, body, hull, memory = self._sim, self._body, self._hull, self._memory
        ship, handling = sim.get(self._serial, Ship), sim.get(self._serial, Handling)
        powered = ship is not None and not ship.neutralized and hull.collapse_tick is None
        if memory.models is None:
            hp = _weathered(memory.hp) if sim.get(self._serial, Station) and not powered else memory.hp
            memory.models = self._art.body(hp)
        models, origin = memory.models, vec.scale(hull.centre, -1.0)
        if span_px < SEAM_PX_PER_M * body.radius_m:
            models = memory.distant = memory.distant or [*map(_distant, models)]
        self._pieces += [Piece(model, origin, heat=powered, embers=memory.embers) for model in models]
        levels = {thruster.part: thruster.level for thruster in handling.thrusters} if handling else {}
        for part, level in levels.items():
            if level > 0.02:
                self._plume(part, level)
        if span_px >= DETAIL_PX:
            self._moving_parts(levels, powered)
            if helm := sim.get(self._serial, Helm):
                self._jets(helm.rcs_push)
            if powered and self._art.blueprint.controllers:
                self._lamps()
        radius_m = body.radius_m + self._art.dressing_m
        prop = Prop(
            self._pieces, body.position, body.rotation, radius_m, body.velocity, body.spin, fixed=len(models)
        )
        prop.spotlight = FAR_LIGHT * max(1.0 - span_px / FAR_PX, 0.0) ** 2
        self._draft.props.append(prop)

    def _add(
        self,
        part: int,
        name: str,
        at: Vec = ZERO,
        rotation: Quat = IDENTITY,
        scale: float = 1.0,
        heat: float = 1.0,
    ) -> None:
        """Places one of a section's moving models, in that section's frame."""
        self._pieces.append(
            Piece(self._art.moving[part][name], *self._in_hull(part, at, rotation), scale, heat)
        )

    def _in_hull(self, part: int, at: Vec, rotation: Quat) -> tuple[Vec, Quat]:
        section = self._art.blueprint.parts[part]
        offset = vec.sub(vec.add(section.centre, vec.rotate(section.rotation, at)), self._hull.centre)
        return offset, vec.compose(section.rotation, rotation)

    def _limbs(self, part: int, turret: TurretMount | None, level: float, powered: bool) -> None:
        """Those of a mod's model. `level` is how far its door, sleeve, charge or mount has come."""
        level = turret.raised if turret else level
        levels: Levels = dict.fromkeys(kinds.Cue, level)
        levels[kinds.Cue.STOW_DOORS] = max(1.0 - level / LID_SHARE, 0.0)
        levels[kinds.Cue.STOW_LIFT] = min((1.0 - level) / (1.0 - LID_SHARE), 1.0)
        if turret:
            levels[YAW], levels[PITCH] = turret.yaw, turret.pitch
        share = self._hull.hp[part] / self._art.full_hp[part]
        wear = float(wear_at(np.array(share))) if share < 1.0 else 0.0
        for limb in self._art.figures[part].limbs:
            if models := limb.models(wear):
                rotation, at = limb.pose(levels)
                pose = self._in_hull(part, at, rotation)
                self._pieces += [
                    Piece(model, *pose, heat=powered, embers=self._memory.embers) for model in models
                ]

    def _moving_parts(self, levels: dict[int, float], powered: bool) -> None:
        blueprint, weapons = self._art.blueprint, self._sim.get(self._serial, Weapons) or Weapons()
        turrets = {turret.part: turret for turret in weapons.turrets}
        doors = {bay.part: bay.door for bay in weapons.bays}
        charges = {gun.part: gun.charge_s for gun in weapons.railguns}
        gear = self._sim.get(self._serial, CargoGear) or CargoGear([], [])
        doors |= {intake.part: intake.door for intake in gear.intakes}
        doors |= {emitter.part: emitter.deployed for emitter in gear.emitters}
        for part, figure in self._art.figures.items():
            if figure.limbs and self._hull.hp[part] > 0.0:
                match kind := blueprint.design.sections[part].kind:
                    case kinds.Railgun():
                        level = (charges.get(part) or 0.0) / max(kind.charge_seconds, TICK_S)
                    case _:
                        level = doors.get(
                            part, self._memory.sleeves.get(part, float(isinstance(kind, kinds.Turret)))
                        )
                self._limbs(part, turrets.get(part), min(level, 1.0), powered)
        for part in self._art.moving:
            if self._hull.hp[part] <= 0.0:
                continue
            half = blueprint.parts[part].half
            match kind := blueprint.design.sections[part].kind:
                case kinds.Thruster():
                    self._add(part, "glow", heat=0.35 * powered + 1.9 * levels.get(part, 0.0))
                case kinds.Turret():
                    self._turret(turrets.get(part) or TurretMount(part, None, raised=1.0))
                case kinds.Torpedo():
                    hinge = (0.0, 0.65 * min(half[:2]), -half[2])
                    self._add(part, "door", hinge, turn(STARBOARD, BAY_DOOR_RAD * doors.get(part, 0.0)))
                case kinds.Railgun():
                    charge = (charges.get(part) or 0.0) / max(kind.charge_seconds, TICK_S)
                    self._add(part, "glow", heat=0.3 * powered + 5.0 * charge)
                    if charge:
                        muzzle = self._world(part, vec.scale(kind.muzzle_offset, CELL_M))
                        glow = charge * (1.0 + 0.15 * self._draft.flicker(part))
                        self._draft.light(
                            Shape.FLARE,
                            muzzle,
                            self._body.velocity,
                            shown(COIL_VIOLET),
                            22.0 * glow,
                            gain=glow,
                        )
                case kinds.CargoIntake():
                    self._intake(part, kind, doors.get(part, 0.0))
                case kinds.Mining():
                    self._emitter(part, doors.get(part, 0.0))
                case kinds.Docking() if reach := self._memory.sleeves.get(part, 0.0):
                    self._add(part, "sleeve", (0.0, 0.0, -SLEEVE_M * reach))

    def _intake(self, part: int, kind: kinds.CargoIntake, door: float) -> None:
        """The slats turn on edge and gather at the two long sides."""
        if not door:
            self._add(part, "shut")
            return
        self._add(part, "throat", heat=door)
        _, slat_m, _ = slat_half((kind.aperture_width / 2, kind.aperture_height / 2))
        z = slat_m - self._art.blueprint.parts[part].half[2]
        for side, n in product((-1.0, 1.0), range(SLATS // 2)):
            y = side * slat_m * (SLATS - (2 * n + 1) * (1.0 - 0.75 * door))
            self._add(part, "slat", (0.0, y, z), turn(STARBOARD, SLAT_RAD * door * (-1) ** n))

    def _emitter(self, part: int, deployed: float) -> None:
        """Two leaves swing open, and then the tip comes out."""
        x, y, z = self._art.blueprint.parts[part].half
        swing = turn(STARBOARD, BAY_DOOR_RAD * min(2.0 * deployed, 1.0))
        for roll in (IDENTITY, turn(AFT, tau / 2)):
            hinge = vec.rotate(roll, (0.0, HATCH_SHARE * min(x, y), 0.1 - z))
            self._add(part, "leaf", hinge, vec.compose(roll, swing))
        if deployed > 0.5:
            self._add(part, "tip", (0.0, 0.0, -TIP_SHARE * z * (2.0 * deployed - 1.0)))

    def _turret(self, turret: TurretMount) -> None:
        blueprint, part = self._art.blueprint, turret.part
        pivot, half = blueprint.turrets[part].pivot, blueprint.parts[part].half
        if turret.raised < LID_SHARE:
            shut = 1.0 - turret.raised / LID_SHARE
            self._add(part, "lid", (0.0, 0.3 * half[1] * shut, 0.0), turn(UP, tau / 4 * shut), shut)
            return
        risen = (turret.raised - LID_SHARE) / (1.0 - LID_SHARE)
        at, size = (pivot[0], pivot[1] * risen - half[1] * 0.4 * (1.0 - risen), pivot[2]), 0.55 + 0.45 * risen
        heading = turn(UP, turret.yaw)
        self._add(part, "yoke", at, heading, size)
        self._add(part, "gun", at, vec.compose(heading, turn(STARBOARD, turret.pitch)), size)

    def _world(self, part: int, point: Vec) -> Vec:
        section = self._art.blueprint.parts[part]
        return to_world(self._body, self._hull, vec.add(section.centre, vec.rotate(section.rotation, point)))

    def _plume(self, part: int, level: float) -> None:
        section, drive = self._art.blueprint.parts[part], self._art.blueprint.kind(part, kinds.Thruster)
        out = vec.rotate(vec.compose(self._body.rotation, section.rotation), AFT)
        colour, width_m = drive_colour(drive), min(section.half[:2])
        length_m = CELL_M * drive.exhaust.shape.exhaust_max if drive.exhaust else 0.0
        length_m = vec.clamp(length_m, min(5.5 * width_m, PLUME_REACH_M / 2), PLUME_REACH_M)
        mouths = [((x, y, section.half[2]), radius_m) for x, y, radius_m in nozzles(section.half)]
        if drive.exhaust and part in self._art.figures:
            mouths = [(vec.scale(drive.exhaust.offset, CELL_M), CELL_M * drive.exhaust.shape.exhaust_radius)]
        for at, radius_m in mouths:
            mouth = self._world(part, at)
            plume(self._draft, mouth, out, self._body.velocity, shown(colour), radius_m, length_m, level)
        behind = self._world(part, (0.0, 0.0, section.half[2] + width_m))
        self._draft.bulbs.append(Bulb(behind, vec.scale(colour, 3.0 * level), width_m * 5.0))

    def _jets(self, push: Vec) -> None:
        """Cold gas leaves the side of the hull that is opposite to the push."""
        for axis, amount in zip((STARBOARD, UP, AFT), push, strict=True):
            if abs(amount) < 0.03:
                continue
            local = vec.scale(axis, -1.0 if amount > 0.0 else 1.0)
            out = vec.rotate(self._body.rotation, local)
            for part, point in self._art.jets[local]:
                if self._hull.hp[part] > 0.0:
                    force = abs(amount) ** 0.5 * (1.0 + 0.2 * self._draft.flicker(part))
                    at, tail = to_world(self._body, self._hull, point), vec.scale(out, 13.0 * force)
                    self._draft.light(
                        Shape.FLAME, at, self._body.velocity, JET_WHITE, 1.8, tail=tail, gain=force
                    )
                    self._draft.light(
                        Shape.HAZE, at, self._body.velocity, JET_WHITE, 3.2, tail=tail, gain=0.3 * force
                    )

    def _lamps(self) -> None:
        blink = max(1.0 - (self._draft.time_s + self._serial * 0.37) % 1.6 * 3.0, 0.0)
        for side, colour in NAVIGATION_LAMPS:
            part, point = self._art.tips[side]
            if self._hull.hp[part] > 0.0 and part not in self._art.figures:
                at = to_world(self._body, self._hull, vec.along(point, side, 0.4))
                self._draft.light(
                    Shape.GLOW, at, self._body.velocity, colour, 1.5 + 1.3 * blink, gain=0.8 + 0.4 * blink
                )
