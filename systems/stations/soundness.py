"""Whether the stations, markets and holdings in a loaded save can be played on."""

from components.body import Joint
from components.ship import Hull
from components.stations import Holdings, Market, Parked, Station
from content.defs import sections as kinds
from content.defs.economy import ClusterType, ShipRole
from systems.sim import Sim


def joint_is_sound(sim: Sim, joint: Joint) -> bool:
    """Each guest is clamped once, to one host, at a port. Only a station has several guests."""
    if not joint.berths or len(joint.berths) % 2 or not all(sim.get(ship, Hull) for ship in joint.ships):
        return False
    hosts, guests = {host.ship for _, host in joint.clamps}, len(joint.clamps)
    return (
        len(hosts) == 1
        and len(joint.ships) == guests + 1
        and (guests == 1 or sim.get(joint.berths[1].ship, Station) is not None)
        and all(berth.port in dict(sim.blueprint_of(berth.ship).ports) for berth in joint.berths)
    )


def _parked_is_sound(sim: Sim, parked: Parked) -> bool:
    blueprint, weapons = sim.blueprint(parked.design), parked.weapons
    rigs = blueprint.turrets
    return (
        len(parked.hp) == len(blueprint.parts)
        and all(
            each.part in rigs and len(each.cooldowns_s) == len(rigs[each.part].barrels)
            for each in weapons.turrets
        )
        and all(each.part in dict(blueprint.sections_of(kinds.Torpedo)) for each in weapons.bays)
        and all(each.part in dict(blueprint.sections_of(kinds.Railgun)) for each in weapons.railguns)
    )


def stations_are_sound(sim: Sim) -> bool:
    markets = [market for _, market in sim.query(Market)]
    parked = [each for _, kept in sim.query(Holdings) for row in kept.parked.values() for each in row]
    return all(
        each.cluster in (None, *ClusterType) and {*each.roles} <= {*ShipRole} for each in markets
    ) and all(_parked_is_sound(sim, each) for each in parked)
