"""Fines, which make peace with an enemy through one of its neighbours."""

from components.civilizations import Citizen
from components.noise import blend
from components.refusals import Reason, Refusal
from components.sectors import OpenWorld
from content.defs.economy_actions import Stance
from content.errors import quote
from systems.cargo.access import purse_refusal
from systems.flight.docking import partner_of
from systems.jobs.board import board_refusal
from systems.sectors.civilizations import Civilization, neighbours_of
from systems.sectors.stance import acting_stance, civilization_at, set_stance, standing_of
from systems.ship.purse import Cause, change_credits
from systems.sim import Sim

FINE_CR = (1000.0, 10_000.0)
"""At the least and at the most advancement."""


def fine_cr(civilization: Civilization) -> int:
    return round(blend(*FINE_CR, civilization.advancement))


def fines_taken(sim: Sim, ship: int) -> list[Civilization]:
    """The enemies whose fines the station at which a ship is docked takes: its owner's neighbours."""
    citizen = None if board_refusal(sim, ship) else sim.get(partner_of(sim, ship), Citizen)
    if citizen is None:
        return []
    neighbours = neighbours_of(sim.one(OpenWorld).seed or 0, civilization_at(sim, citizen.civilization))
    return [each for each in neighbours if acting_stance(sim, each) is Stance.ENEMY]


def find_fine(sim: Sim, ship: int, name: str) -> Civilization | Refusal:
    """The civilization of this id or name, if the ship can pay its fine now."""
    if refusal := board_refusal(sim, ship):
        return refusal
    enemies = fines_taken(sim, ship)
    enemy = next((each for each in enemies if name.lower() in (each.id, each.name.lower())), None)
    if enemy is None:
        names = ", ".join(each.name for each in enemies) or "none"
        return Refusal(Reason.UNWILLING, f"no fine to {quote(name)} is taken here; those that are: {names}")
    return purse_refusal(sim, ship, fine_cr(enemy)) or enemy


def pay_fine(sim: Sim, ship: int, enemy: Civilization) -> None:
    """One that was only angry goes back to its stance."""
    change_credits(sim, ship, -fine_cr(enemy), Cause.SETTLE)
    stance = Stance(standing_of(sim, enemy).stance)
    set_stance(sim, enemy, Stance.NEUTRAL if stance is Stance.ENEMY else stance)
