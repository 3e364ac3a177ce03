"""How things leave the world."""

from components.body import Body, Lifetime
from components.ship import Cockpit
from components.world import NOBODY
from systems.combat.locks import forget_target
from systems.flight.courses import forget_destination
from systems.flight.docking import undock
from systems.sim import Sim, System


def despawn(sim: Sim, serial: int) -> None:
    """Removes anything, after letting go of whatever holds on to it. This is no defeat and no kill."""
    body = sim.get(serial, Body)
    if body is not None and body.carrier:
        undock(sim, body.carrier)
    forget_target(sim, serial)
    forget_destination(sim, serial)
    cockpit = sim.one(Cockpit)
    if serial in cockpit.known:
        cockpit.known.remove(serial)
    if cockpit.ship == serial:
        cockpit.ship, cockpit.keys = NOBODY, {}
    sim.despawn(serial)


class Expiry(System):
    """What has a lifetime leaves the world when that ends."""

    def process(self, sim: Sim) -> None:
        for serial, lifetime in sim.query(Lifetime):
            if sim.now >= lifetime.ends_tick:
                despawn(sim, serial)
