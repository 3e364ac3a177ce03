"""Gives a ship another design in play, and carries over to it all that names the ship's parts."""

from collections.abc import Collection

from components.cargo import CargoGear
from components.flight import Handling, Intent
from components.seat import Crew
from components.sensors import Radar
from components.ship import Cargo, Hull, Ship
from components.weapons import Mount, Weapons
from content.defs import sections as kinds
from systems.flight.docking import joint_of
from systems.hulls.blueprint import Blueprint
from systems.hulls.measure import is_low
from systems.lifecycle.integrity import is_helpless
from systems.lifecycle.shipyard import fit_gear, new_weapons
from systems.ship.refit import refit
from systems.sim import Sim

USUAL_KEYS: dict[type, str] = {
    kinds.Turret: "MouseLeft",
    kinds.Railgun: "KeyR",
    kinds.Torpedo: "KeyF",
    kinds.Mining: "KeyV",
}


def unloaded_weapons(blueprint: Blueprint) -> Weapons:
    """A yard makes no ammunition, so a magazine that reloads from the hold starts empty."""
    weapons = new_weapons(blueprint)
    for mount in weapons.mounts:
        if mount.magazine and mount.magazine.batch:
            mount.magazine.rounds = 0
    weapons.reloading = True
    return weapons


def _rekey(crew: Crew, old: Blueprint, new: Blueprint) -> None:
    """A section keeps the keys of its id. A new one shares those of its kind, or takes the usual one."""
    by_id = {
        old.design.sections[part].id: (type(old.design.sections[part].kind), keys)
        for part, keys in crew.keys.items()
    }
    by_kind = {kind: keys for kind, keys in reversed(by_id.values()) if not keys[0].startswith("section.")}
    crew.keys = {}
    for part, section in enumerate(new.design.sections):
        kind = type(section.kind)
        if section.id in by_id and by_id[section.id][0] is kind:
            crew.keys[part] = by_id[section.id][1]
        elif kind in USUAL_KEYS:
            crew.keys[part] = list(by_kind.get(kind, [USUAL_KEYS[kind]]))


def put_hull(sim: Sim, ship: int, design: str, hp: list[float], weapons: Weapons) -> None:
    """Replaces the hull and its mounts. The caller then sets its berth's port, and calls `refit`."""
    hull, state, new = sim.of(ship, Hull), sim.of(ship, Ship), sim.blueprint(design)
    _rekey(sim.of(ship, Crew), sim.blueprint(hull.design), new)
    hull.design, hull.hp, hull.lost = design, hp, []
    sim.of(ship, Cargo).capacity_g = new.design.hold_g
    own, intent = sim.of(ship, Weapons), sim.of(ship, Intent)
    own.turrets = [mount for mount in weapons.turrets if hp[mount.part]]
    own.bays = [mount for mount in weapons.bays if hp[mount.part]]
    own.railguns = [mount for mount in weapons.railguns if hp[mount.part]]
    own.reloading = own.turrets_awake = True
    intent.held, intent.pressed, sim.of(ship, Handling).thrusters = [], [], []
    waiting = (
        [stacks for intake in gear.intakes for stacks in intake.queue]
        if (gear := sim.get(ship, CargoGear))
        else []
    )
    fit_gear(sim, ship)
    if waiting:
        sim.of(ship, CargoGear).intakes[0].queue = waiting
    for _, radar in sim.query(Radar):
        if radar.combat and radar.combat.target == ship:
            radar.fine_part = None
    state.hull_low = is_low(hull, new)
    state.neutralized = state.defeated = is_helpless(sim, ship)


def _carried_hp(hull: Hull, old: Blueprint, new: Blueprint, was: dict[int, int]) -> list[float]:
    """What was there keeps its health. A new section is whole, and so is the skin over a newly bared face."""
    hp = [part.full_hp for part in new.parts]
    for section, before in was.items():
        hp[section] = hull.hp[before]
        plates = {old.parts[plate].centre: hull.hp[plate] for plate in old.plates[before]}
        for plate in new.plates[section]:
            hp[plate] = plates.get(new.parts[plate].centre, hp[plate]) if hp[section] else 0.0
    return hp


def _carry_rounds(mount: Mount, before: Mount | None) -> None:
    if before and before.magazine and mount.magazine and before.magazine.item == mount.magazine.item:
        mount.magazine.rounds = min(before.magazine.rounds, mount.magazine.capacity)
        mount.magazine.suspended = before.magazine.suspended


def reshape(sim: Sim, ship: int, design: str, renewed: Collection[str] = ()) -> None:
    """Changes a docked ship to a design that differs by a section. The `renewed` ids are built anew."""
    hull, new = sim.of(ship, Hull), sim.blueprint(design)
    old, joint = sim.blueprint(hull.design), joint_of(sim, ship)
    index = {section.id: part for part, section in enumerate(old.design.sections)}
    before = {
        part: index[section.id] for part, section in enumerate(new.design.sections) if section.id in index
    }
    kept = {part: was for part, was in before.items() if new.design.sections[part].id not in renewed}
    weapons, mounts = unloaded_weapons(new), {mount.part: mount for mount in sim.of(ship, Weapons).mounts}
    for mount in weapons.mounts:
        _carry_rounds(mount, mounts.get(before.get(mount.part, -1)))
    assert joint is not None
    berth = joint.clamp_of(ship)[0]
    berth.port = next(part for part, was in before.items() if was == berth.port)
    put_hull(sim, ship, design, _carried_hp(hull, old, new, kept), weapons)
    refit(sim, ship)
