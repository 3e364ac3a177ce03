"""Taking a docked wreck apart for its parts."""

from math import fsum

from components.body import Identity
from components.cargo import Stacks
from components.refusals import Reason, Refusal
from components.run import ticks_in
from components.seat import Crew
from components.ship import Cargo, Hull, Pilot, Ship
from content.defs.events import Event
from content.recipes import recipe_of, strip_parts
from systems.flight.docking import NOT_DOCKED, joint_of, partner_of
from systems.lifecycle.integrity import drop_lost_gear
from systems.ship.hold import room_refusal, stow
from systems.ship.purse import Cause, pay
from systems.ship.refit import refit
from systems.sim import Sim

SECONDS_A_PART = 1.0
LEAST_SECONDS = 3.0


def wreck_refusal(sim: Sim, ship: int) -> Refusal | None:
    """Why the ship is not docked with a hull that may be stripped."""
    if not (wreck := partner_of(sim, ship)):
        return NOT_DOCKED
    state = sim.of(wreck, Ship)
    is_derelict = state.neutralized or (sim.of(wreck, Cargo).lootable and state.pilot is Pilot.NONE)
    words = "only a derelict or neutralized hull with no crew can be stripped"
    return Refusal(Reason.UNWILLING, words).unless(is_derelict and sim.get(wreck, Crew) is None)


def sections_to_strip(sim: Sim, ship: int) -> list[int]:
    """The wreck's live sections, from the most joints away from the port down to the port itself."""
    joint = joint_of(sim, ship)
    assert joint is not None
    berth = joint.clamp_of(ship)[1]
    hp, links = sim.of(berth.ship, Hull).hp, sim.blueprint_of(berth.ship).links
    reached, order = {berth.port}, [berth.port]
    for part in order:
        order += (further := [mate for mate in links[part] if hp[mate] and mate not in reached])
        reached.update(further)
    return order[::-1]


def yield_of(sim: Sim, wreck: int, part: int) -> Stacks:
    section = sim.blueprint_of(wreck).design.sections[part]
    return strip_parts(
        recipe_of(section.base, section.kind), sim.of(wreck, Hull).hp[part] / section.base.health
    )


def ticks_to_strip(sim: Sim, wreck: int, part: int) -> int:
    section = sim.blueprint_of(wreck).design.sections[part]
    return ticks_in(
        max(SECONDS_A_PART * fsum(recipe_of(section.base, section.kind).parts.values()), LEAST_SECONDS)
    )


def strip_refusal(sim: Sim, ship: int) -> Refusal | None:
    """Why the wreck's hold, and then its next section, cannot be taken."""
    if refusal := wreck_refusal(sim, ship):
        return refusal
    wreck = partner_of(sim, ship)
    load = sim.of(wreck, Cargo).items
    lack = room_refusal(
        sim.items, sim.of(ship, Cargo), load or yield_of(sim, wreck, sections_to_strip(sim, ship)[0])
    )
    what = "the wreck's cargo" if load else "the next section"
    return Refusal(Reason.NO_ROOM, f"for {what}, your hold {lack}") if lack else None


def empty_wreck(sim: Sim, ship: int) -> None:
    wreck = partner_of(sim, ship)
    theirs = sim.of(wreck, Cargo)
    for item, count in theirs.items.items():
        stow(sim.of(ship, Cargo), item, count)
    theirs.items = {}
    pay(sim, wreck, ship, theirs.credits, Cause.TAKE)


def take_section(sim: Sim, ship: int, part: int) -> None:
    """With its port, the last section, the wreck leaves the world."""
    wreck = partner_of(sim, ship)
    hull, blueprint, parts = sim.of(wreck, Hull), sim.blueprint_of(wreck), yield_of(sim, wreck, part)
    for item, count in parts.items():
        stow(sim.of(ship, Cargo), item, count)
    id, section = sim.of(wreck, Identity).id, blueprint.design.sections[part].id
    sim.signal_about(Event.STRIPPED, ship, hull=id, section=section)
    is_last = sections_to_strip(sim, ship) == [part]
    for each in (part, *blueprint.plates[part]):
        hull.hp[each] = 0.0
    if is_last:
        sim.signal_about(Event.DESTROYED, wreck)
        sim.retire(wreck)
        return
    drop_lost_gear(sim, wreck, hull)
    refit(sim, wreck)
