"""Actions on a ship's state, its weapons and its AI pilot."""

from collections.abc import Sequence
from typing import TypeVar

from components.ai import Mind
from components.flight import Helm
from components.ship import Capability, Pilot, Ship
from components.weapons import Mount, Weapons
from content.defs.ship_actions import (
    ForceRailgunFire,
    ForceTorpedoFire,
    RefillAmmo,
    SetAIEngageRange,
    SetAILeash,
    SetAIPointDefenseRange,
    SetAllegiance,
    SetFuel,
    SetInfiniteAmmo,
    SetShipCapabilityGoto,
    SetShipCapabilityLock,
    SetShipCapabilityOrbit,
    SetShipCapabilityPointDefense,
    SetShipCapabilityRcs,
    SetShipCapabilityStop,
    SetTeam,
    ShipSwitch,
    ZeroShipMotion,
)
from content.defs.ships import DEFAULT_ENGAGE_RANGE_M, DEFAULT_PD_RANGE_M
from systems.combat.magazines import fill
from systems.physics.bodies import halt
from systems.script.dispatch import Dispatch, action
from systems.script.queries import ScriptError, find_ship
from systems.ship.sides import set_side
from systems.sim import Sim

AnyMount = TypeVar("AnyMount", bound=Mount)

CAPABILITIES: dict[type, Capability] = {
    SetShipCapabilityStop: Capability.STOP,
    SetShipCapabilityGoto: Capability.GOTO,
    SetShipCapabilityOrbit: Capability.ORBIT,
    SetShipCapabilityLock: Capability.LOCK,
    SetShipCapabilityRcs: Capability.RCS,
    SetShipCapabilityPointDefense: Capability.POINT_DEFENSE,
}


def _flown_by(sim: Sim, id: str, pilot: Pilot) -> int:
    serial = find_ship(sim, id)
    if sim.of(serial, Ship).pilot is not pilot:
        raise ScriptError(f"it takes only a ship whose controller is {pilot}, which {id!r} is not")
    return serial


def _mount(sim: Sim, ship: int, mounts: Sequence[AnyMount], section: str, kind: str) -> AnyMount:
    sections = sim.blueprint_of(ship).design.sections
    for mount in mounts:
        if sections[mount.part].id == section:
            return mount
    raise ScriptError(f"the ship has no working {kind} {section!r}")


@action(*CAPABILITIES, deferred=True)
def set_capability(run: Dispatch, switch: ShipSwitch) -> None:
    ship, capability = run.sim.of(find_ship(run.sim, switch.id), Ship), CAPABILITIES[type(switch)]
    ship.withheld = [each for each in ship.withheld if each is not capability]
    if not switch.enabled:
        ship.withheld.append(capability)


@action(SetAllegiance, deferred=True)
def change_side(run: Dispatch, change: SetAllegiance) -> None:
    set_side(run.sim, find_ship(run.sim, change.id), change.allegiance.value)


@action(SetTeam, deferred=True)
def change_team(run: Dispatch, change: SetTeam) -> None:
    set_side(run.sim, find_ship(run.sim, change.id), change.team)


@action(ZeroShipMotion, deferred=True)
def zero_motion(run: Dispatch, zero: ZeroShipMotion) -> None:
    halt(run.sim, find_ship(run.sim, zero.id))


@action(SetInfiniteAmmo, deferred=True)
def suspend_magazines(run: Dispatch, switch: SetInfiniteAmmo) -> None:
    for mount in run.sim.of(find_ship(run.sim, switch.id), Weapons).mounts:
        if mount.magazine is not None and mount.magazine.suspended != switch.enabled:
            mount.magazine.suspended = switch.enabled
            fill(mount.magazine)


@action(RefillAmmo, deferred=True)
def refill(run: Dispatch, refill: RefillAmmo) -> None:
    ship = find_ship(run.sim, refill.id)
    mounts = run.sim.of(ship, Weapons).mounts
    if refill.section is not None:
        mounts = [_mount(run.sim, ship, mounts, refill.section, "weapon")]
    for mount in mounts:
        if mount.magazine is not None:
            fill(mount.magazine)


@action(SetFuel, deferred=True)
def set_fuel(run: Dispatch, change: SetFuel) -> None:
    run.sim.of(find_ship(run.sim, change.id), Helm).fuel_mps = change.fuel


@action(ForceRailgunFire, deferred=True)
def fire_railgun(run: Dispatch, fire: ForceRailgunFire) -> None:
    ship = _flown_by(run.sim, fire.ship, Pilot.NONE)
    _mount(run.sim, ship, run.sim.of(ship, Weapons).railguns, fire.section, "railgun").ordered = True


@action(ForceTorpedoFire, deferred=True)
def fire_torpedo(run: Dispatch, fire: ForceTorpedoFire) -> None:
    ship, target = _flown_by(run.sim, fire.ship, Pilot.NONE), find_ship(run.sim, fire.target)
    bay = _mount(run.sim, ship, run.sim.of(ship, Weapons).bays, fire.section, "torpedo bay")
    bay.ordered, bay.ordered_target = True, target


@action(SetAILeash, deferred=True)
def set_leash(run: Dispatch, tether: SetAILeash) -> None:
    mind = run.sim.of(_flown_by(run.sim, tether.ship, Pilot.AI), Mind)
    if tether.leash is None:
        mind.leash_m, mind.leashed = None, False
    else:
        mind.home, mind.leash_m = tether.leash.center, tether.leash.radius


@action(SetAIEngageRange, deferred=True)
def set_engage_range(run: Dispatch, change: SetAIEngageRange) -> None:
    mind = run.sim.of(_flown_by(run.sim, change.ship, Pilot.AI), Mind)
    mind.engage_range_m = change.range or DEFAULT_ENGAGE_RANGE_M


@action(SetAIPointDefenseRange, deferred=True)
def set_defense_range(run: Dispatch, change: SetAIPointDefenseRange) -> None:
    weapons = run.sim.of(_flown_by(run.sim, change.ship, Pilot.AI), Weapons)
    weapons.defense_range_m = change.range or DEFAULT_PD_RANGE_M
