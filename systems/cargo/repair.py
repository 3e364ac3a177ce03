"""Mending a surviving section with hull plates from the hold."""

from math import ceil

from components.items import HULL_PLATE
from components.refusals import Reason, Refusal
from components.ship import Cargo, Hull
from content.defs.events import Event
from systems.physics.damage import mend
from systems.ship.hold import take
from systems.sim import Sim

HP_PER_PLATE = 20.0


def plates_needed(sim: Sim, ship: int, part: int) -> int:
    """How many would bring the section back to full health."""
    hull = sim.of(ship, Hull)
    return ceil((sim.blueprint(hull.design).parts[part].full_hp - hull.hp[part]) / HP_PER_PLATE)


def repair_refusal(sim: Sim, ship: int, part: int, plates: int = 1) -> Refusal | None:
    """Why that many plates cannot be spent on the section, or None if they can."""
    hull = sim.of(ship, Hull)
    if hull.collapse_tick is not None:
        return Refusal(Reason.DESTROYED, "the ship is breaking up")
    if hull.hp[part] <= 0.0:
        return Refusal(Reason.DESTROYED, "the section is gone")
    needed, stock = plates_needed(sim, ship, part), sim.of(ship, Cargo).items.get(HULL_PLATE, 0)
    if not needed:
        return Refusal(Reason.NOT_NEEDED, "the section is not damaged")
    if not 1 <= plates <= needed:
        return Refusal(Reason.BAD_COUNT, f"the section takes from 1 to {needed} hull plates")
    if stock < plates:
        return Refusal(Reason.NO_STOCK, f"your hold has {f'only {stock}' if stock else 'no'} hull plates")
    return None


def repair(sim: Sim, ship: int, part: int, plates: int = 1) -> Refusal | None:
    """Spends the plates, or changes nothing and says why."""
    if refusal := repair_refusal(sim, ship, part, plates):
        return refusal
    take(sim.of(ship, Cargo), HULL_PLATE, plates)
    mend(sim, ship, sim.of(ship, Hull), part, plates * HP_PER_PLATE)
    section = sim.blueprint_of(ship).design.sections[part].id
    sim.signal_about(Event.REPAIRED, ship, section=section, item=HULL_PLATE, count=plates)
    return None
