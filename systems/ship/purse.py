"""The one way in which credits move."""

from enum import StrEnum

from components.ship import Cargo
from content.defs.events import Event
from systems.sim import Sim

MOST_CREDITS = (1 << 32) - 1
"""Neither a script nor a cheat may fill a purse past this."""


class Cause(StrEnum):
    """Why a purse changed, as `OnCreditsChanged` gives it."""

    TRADE = "Trade"
    TAKE = "Take"
    REBUILD = "Rebuild"
    SWAP = "Swap"
    ADD = "Add"
    SHIP_BUY = "ShipBuy"
    STATION_BUY = "StationBuy"
    JOB_REWARD = "JobReward"
    SETTLE = "Settle"
    CHEAT = "Cheat"
    REFINE = "Refine"
    SCENARIO = "Scenario"


def change_credits(sim: Sim, holder: int, delta_cr: int, cause: Cause) -> None:
    """Adds to a purse, or takes what is there, and tells the script."""
    if not delta_cr:
        return
    cargo = sim.of(holder, Cargo)
    previous_cr, cargo.credits = cargo.credits, cargo.credits + delta_cr
    sim.signal_about(
        Event.CREDITS_CHANGED,
        holder,
        previous_cr=previous_cr,
        current_cr=cargo.credits,
        delta_cr=delta_cr,
        cause=cause,
    )


def pay(sim: Sim, payer: int, payee: int, amount_cr: int, cause: Cause) -> None:
    """Moves credits that the payer has."""
    change_credits(sim, payer, -amount_cr, cause)
    change_credits(sim, payee, amount_cr, cause)
