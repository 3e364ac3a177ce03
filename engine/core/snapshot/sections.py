"""A ship's sections in the snapshot."""

from typing import NamedTuple

from msgspec import Raw, Struct
from msgspec.json import encode

from components.sensors import Radar
from components.ship import Hull, Pilot, Ship
from components.trig import DEGREE
from components.vec import Vec
from components.weapons import BayMount, Mount, RailgunMount, TurretMount, Weapons
from engine.core.snapshot.units import Record, health, number, numbers, ref, vector
from systems.hulls.blueprint import Blueprint
from systems.sim import Sim

WEAPON_KINDS = {TurretMount: "turret", BayMount: "torpedo_bay", RailgunMount: "railgun"}
# JSON never holds this byte.
GAP = b"\0"

Standing = tuple[list[float], bool, list[int]]
"""Each section's hit points, whether the hull is collapsing, and the part of each mount."""


class Stencil(NamedTuple):
    """One ship's sections as printed, with a gap for each weapon."""

    standing: Standing
    pieces: list[bytes]
    gaps: list[int]
    """Which of the ship's mounts goes between each piece and the next."""


class Weapon(Struct):
    kind: str
    firing: bool
    ammo: Record | None = None
    reload: Record | None = None
    charge: float | None = None
    aim_error_deg: float | None = None
    on_target_gate_deg: float | None = None
    on_target: bool | None = None
    target: Vec | None = None
    aim_point: Vec | None = None
    defense_target: str | None = None
    authority: str | None = None


def _authority(sim: Sim, serial: int, turret: TurretMount) -> str:
    if turret.defense_target or sim.of(serial, Ship).pilot is not Pilot.PLAYER:
        return "FlightComputer"
    return "PlayerLock" if sim.of(serial, Radar).combat else "PlayerManual"


def _weapon(sim: Sim, serial: int, mount: Mount) -> Weapon:
    weapon = Weapon(WEAPON_KINDS[type(mount)], mount.firing)
    if (magazine := mount.magazine) and not magazine.suspended:
        weapon.ammo = {"rounds": magazine.rounds, "capacity": magazine.capacity}
        if magazine.batch:
            elapsed_s, delay_s = number(magazine.reloading_s), number(magazine.delay_s)
            weapon.reload = {"elapsed": elapsed_s, "delay": delay_s, "amount": magazine.batch}
    if isinstance(mount, RailgunMount) and mount.charge_s is not None:
        weapon.charge = number(mount.charge_s)
    if isinstance(mount, TurretMount) and mount.target is not None:
        weapon.aim_error_deg = number(mount.error_rad / DEGREE)
        weapon.on_target_gate_deg = number(max(mount.gate_rad, 0.0) / DEGREE)
        weapon.on_target = mount.error_rad <= mount.gate_rad
        weapon.target, weapon.aim_point = vector(mount.target), vector(mount.aim_point)
        weapon.defense_target = ref(sim, mount.defense_target)
        weapon.authority = _authority(sim, serial, mount)
    return weapon


def _place(blueprint: Blueprint, part: int, hp: float) -> Record:
    shape = blueprint.parts[part]
    pose = {"position": vector(shape.centre), "rotation": numbers(shape.rotation)}
    return {**pose, "health": health(hp, shape.full_hp), "alive": True}


def _section(blueprint: Blueprint, part: int, hp: float, disabled: bool) -> Record:
    section = blueprint.design.sections[part]
    return {
        "id": section.id,
        "prototype": section.prototype,
        "name": section.base.name or None,
        "class": type(section.kind).__name__,
        **_place(blueprint, part, hp),
        "disabled": disabled,
        "fixtures": [],
        "weapon": None,
    }


class _IntactTexts(dict[str, dict[int, bytes]]):
    """The results of `_intact`, by design."""


class _Stencils(dict[int, Stencil]):
    """Each hull's latest stencil, by serial."""


def _intact(sim: Sim, blueprint: Blueprint) -> dict[int, bytes]:
    """What each of a design's sections prints while nothing has happened to it, in the order of their ids."""
    texts = sim.cached(_IntactTexts)
    known = texts.get(blueprint.key)
    if known is None:
        order = sorted(range(blueprint.section_count), key=lambda part: blueprint.design.sections[part].id)
        known = texts[blueprint.key] = {
            part: encode(_section(blueprint, part, blueprint.parts[part].full_hp, False)) for part in order
        }
    return known


def full_sections(sim: Sim, serial: int, hull: Hull, blueprint: Blueprint) -> list[Record]:
    mounts = {mount.part: mount for mount in sim.of(serial, Weapons).mounts}
    records = []
    for part in _intact(sim, blueprint):
        if hull.hp[part] > 0.0:
            record = _section(blueprint, part, hull.hp[part], hull.breaking_up)
            if part in mounts:
                record["weapon"] = _weapon(sim, serial, mounts[part])
            for plate in blueprint.plates[part]:
                if hull.hp[plate] > 0.0:
                    names = {"kind": "skin_plate", "name": f"skin_{plate}", "attached_to": record["id"]}
                    record["fixtures"].append(names | _place(blueprint, plate, hull.hp[plate]))
            records.append(record)
    return records


def _stencil(sim: Sim, blueprint: Blueprint, standing: Standing) -> Stencil:
    hps, disabled, armed = standing
    texts = []
    gaps = []
    for part, text in _intact(sim, blueprint).items():
        if hps[part] > 0.0:
            if disabled or hps[part] != blueprint.parts[part].full_hp:
                text = encode(_section(blueprint, part, hps[part], disabled))
            if part in armed:
                text = text.removesuffix(b"null}") + GAP + b"}"
                gaps.append(armed.index(part))
            texts.append(text)
    return Stencil(standing, (b"[%b]" % b",".join(texts)).split(GAP), gaps)


def lean_sections(sim: Sim, serial: int, hull: Hull, blueprint: Blueprint) -> Raw:
    """Without their plates. They are most of a snapshot, and only their weapons change from tick to tick."""
    mounts = sim.of(serial, Weapons).mounts
    standing = hull.hp[: blueprint.section_count], hull.breaking_up, [each.part for each in mounts]
    stencils = sim.cached(_Stencils)
    stencil = stencils.get(serial)
    if stencil is None:
        for gone in [other for other in stencils if not sim.exists(other)]:
            del stencils[gone]
    if stencil is None or stencil.standing != standing:
        stencil = stencils[serial] = _stencil(sim, blueprint, standing)
    pieces = stencil.pieces[:1]
    for mount, piece in zip(stencil.gaps, stencil.pieces[1:], strict=True):
        pieces += encode(_weapon(sim, serial, mounts[mount])), piece
    return Raw(b"".join(pieces))
