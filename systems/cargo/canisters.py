"""Putting canisters into the world, one at a time as their spot clears."""

from components.body import Body, Free, Identity, Solid
from components.cargo import CANISTER_DESIGN, CANISTER_HP, Canister, Outlet, Stacks
from components.sensors import Signature
from components.ship import Hull
from components.vec import Quat, along, distance
from systems.ship.refit import refit
from systems.sim import MOST_OBJECTS, Sim

CANISTER_SIGNATURE_M = 100.0
CLEAR_M = 12.5
"""No canister appears while the centre of another is this near to its spot."""
MOST_CANISTERS = 256
"""Loose in the scene. The oldest is lost, with its contents, to make room for another."""


def spot_is_free(sim: Sim, outlet: Outlet) -> bool:
    """Whether a canister can come out at an outlet now.

    A full scene has no free spot, so what waits to come out is kept rather than lost.
    """
    taken = any(distance(body.position, outlet.spot) < CLEAR_M for _, body, _ in sim.query(Body, Canister))
    return not taken and sim.population < MOST_OBJECTS


def launch_canister(sim: Sim, stacks: Stacks, outlet: Outlet, rotation: Quat, speed_mps: float) -> int:
    for oldest, _ in sim.query(Canister)[: 1 - MOST_CANISTERS]:
        sim.retire(oldest)
    body = Body(outlet.spot, rotation, along(outlet.velocity, outlet.outward, speed_mps))
    shell = Hull(CANISTER_DESIGN, [CANISTER_HP])
    serial = sim.spawn(body, shell, Canister(stacks), Solid(), Free(), Signature(CANISTER_SIGNATURE_M))
    sim.add(serial, Identity("", f"canister #{serial}", "canister"))
    refit(sim, serial)
    return serial
