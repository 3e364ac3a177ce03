"""A generated trader's stock and purse recover with game time, whether or not its sector is loaded."""

from components.civilizations import Restocking
from components.run import ticks_in
from components.ship import Cargo, Ship
from components.stations import Market, Station
from systems.ship.hold import free_g, stow, take
from systems.sim import Sim, System

EVERY_TICKS = 600


def restock(sim: Sim, serial: int) -> None:
    """Makes up for the time since it last did. Each stack moves by its target in `recovery_seconds`."""
    state, cargo, station = sim.of(serial, Restocking), sim.of(serial, Cargo), sim.get(serial, Station)
    then, state.tick = state.tick, sim.now
    if sim.of(serial, Ship).neutralized or (station and station.owner is not None):
        return
    recovery_ticks = max(ticks_in(sim.catalog.price_table.restock.recovery_seconds), 1)

    def due(target: int) -> int:
        """Counted from tick 0, so that no fraction of a unit is lost between two calls."""
        return target * state.tick // recovery_ticks - target * then // recovery_ticks

    if cargo.credits < state.credits:
        cargo.credits = min(cargo.credits + due(state.credits), state.credits)
    market = sim.get(serial, Market)
    for id, target in market.targets.items() if market else ():
        lacking = target - cargo.items.get(id, 0)
        count = min(abs(lacking), due(target))
        if lacking > 0:
            stow(cargo, id, min(count, max(free_g(sim.items, cargo), 0) // sim.items[id].mass_g))
        elif count:
            take(cargo, id, count)


class Restock(System):
    """Restocks each loaded trader every ten seconds."""

    needs = Restocking

    def process(self, sim: Sim) -> None:
        if sim.now % EVERY_TICKS == 0:
            for serial, _ in sim.query(Restocking):
                restock(sim, serial)
