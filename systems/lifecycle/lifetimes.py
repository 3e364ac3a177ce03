"""Things that leave the world when their time is up."""

from components.body import Lifetime
from systems.sim import Sim, System


class Expiry(System):
    """What has a lifetime leaves the world when that ends."""

    needs = Lifetime

    def process(self, sim: Sim) -> None:
        for serial, lifetime in sim.query(Lifetime):
            if sim.now >= lifetime.ends_tick:
                sim.retire(serial)
