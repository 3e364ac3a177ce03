"""A ship's sections in the snapshot."""

from dataclasses import dataclass

import msgspec

from components.sensors import Radar
from components.ship import Hull, Pilot, Ship
from components.trig import DEGREE
from components.weapons import BayMount, Mount, RailgunMount, TurretMount, Weapons
from engine.core.snapshot.units import Record, health, number, numbers, ref, vector
from systems.hulls.blueprint import Blueprint
from systems.sim import Sim

AIMING_KEYS = (
    "aim_error_deg",
    "on_target_gate_deg",
    "on_target",
    "target",
    "aim_point",
    "defense_target",
    "authority",
)
WEAPON_KINDS = {TurretMount: "turret", BayMount: "torpedo_bay", RailgunMount: "railgun"}


@dataclass(slots=True)
class Intact:
    """What a design's sections print while nothing has happened to them, which is most of a snapshot."""

    order: list[int]
    encoded: list[msgspec.Raw]


def _aiming(sim: Sim, serial: int, mount: Mount) -> Record:
    if not isinstance(mount, TurretMount) or mount.target is None:
        return dict.fromkeys(AIMING_KEYS)
    if mount.defense_target or sim.of(serial, Ship).pilot is not Pilot.PLAYER:
        authority = "FlightComputer"
    else:
        authority = "PlayerLock" if sim.of(serial, Radar).combat else "PlayerManual"
    angles = (
        number(mount.error_rad / DEGREE),
        number(mount.gate_rad / DEGREE),
        mount.error_rad <= mount.gate_rad,
    )
    values = (
        *angles,
        vector(mount.target),
        vector(mount.aim_point),
        ref(sim, mount.defense_target),
        authority,
    )
    return dict(zip(AIMING_KEYS, values, strict=True))


def _weapon(sim: Sim, serial: int, mount: Mount) -> Record:
    magazine = mount.magazine if mount.magazine and not mount.magazine.suspended else None
    reload = None
    if magazine and magazine.batch:
        reload = {
            "elapsed": number(magazine.reloading_s),
            "delay": number(magazine.delay_s),
            "amount": magazine.batch,
        }
    charge_s = mount.charge_s if isinstance(mount, RailgunMount) else None
    return {
        "kind": WEAPON_KINDS[type(mount)],
        "firing": mount.firing,
        "ammo": magazine and {"rounds": magazine.rounds, "capacity": magazine.capacity},
        "reload": reload,
        "charge": None if charge_s is None else number(charge_s),
        **_aiming(sim, serial, mount),
    }


def _place(blueprint: Blueprint, part: int, hp: float) -> Record:
    shape = blueprint.parts[part]
    pose = {"position": vector(shape.centre), "rotation": numbers(shape.rotation)}
    return {**pose, "health": health(hp, shape.full_hp), "alive": True}


def _section(blueprint: Blueprint, part: int, hp: float) -> Record:
    section = blueprint.design.sections[part]
    return {
        "id": section.id,
        "prototype": section.prototype,
        "name": section.base.name or None,
        "class": type(section.kind).__name__,
        **_place(blueprint, part, hp),
        "disabled": False,
        "fixtures": [],
        "weapon": None,
    }


def _intact(sim: Sim, blueprint: Blueprint) -> Intact:
    known: Intact | None = sim.cache.get((Intact, blueprint.key))
    if known is None:
        parts = range(blueprint.section_count)
        encoded = [
            msgspec.Raw(msgspec.json.encode(_section(blueprint, n, blueprint.parts[n].full_hp)))
            for n in parts
        ]
        order = sorted(parts, key=lambda part: blueprint.design.sections[part].id)
        known = sim.cache[Intact, blueprint.key] = Intact(order, encoded)
    return known


def sections(
    sim: Sim, serial: int, hull: Hull, blueprint: Blueprint, lean: bool
) -> list[Record | msgspec.Raw]:
    intact, disabled = _intact(sim, blueprint), hull.collapse_tick is not None
    mounts = {mount.part: mount for mount in sim.of(serial, Weapons).mounts}
    records: list[Record | msgspec.Raw] = []
    for part in intact.order:
        hp = hull.hp[part]
        if lean and hp == blueprint.parts[part].full_hp and part not in mounts and not disabled:
            records.append(intact.encoded[part])
        elif hp > 0.0:
            record = _section(blueprint, part, hp)
            record["disabled"] = disabled
            if part in mounts:
                record["weapon"] = _weapon(sim, serial, mounts[part])
            for plate in () if lean else blueprint.plates[part]:
                if hull.hp[plate] > 0.0:
                    names = {"kind": "skin_plate", "name": f"skin_{plate}", "attached_to": record["id"]}
                    record["fixtures"].append(names | _place(blueprint, plate, hull.hp[plate]))
            records.append(record)
    return records
