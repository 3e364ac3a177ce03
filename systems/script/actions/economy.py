"""Actions on purses and holds. Each is done whole, or refused with an event."""

from components.ship import Cargo
from content.defs.actions import ObjectiveChipHold
from content.defs.economy_actions import GiveItems, GrantCredits, SetTradeProfile, TakeItems
from systems.script.dispatch import Dispatch, action
from systems.script.refusing import refuse
from systems.ship.hold import room_refusal, stow, take
from systems.ship.purse import MOST_CREDITS, Cause, change_credits


def _cargo(run: Dispatch, edit: GrantCredits | GiveItems | TakeItems) -> Cargo | None:
    """Refuses the action if it names nothing that has a hold."""
    holder = run.sim.find(edit.ship)
    cargo = run.sim.get(holder, Cargo) if holder else None
    if cargo is None:
        refuse(run.sim, edit, edit.ship, "unknown_ship")
    return cargo


@action(GrantCredits, deferred=True)
def grant_credits(run: Dispatch, grant: GrantCredits) -> None:
    if (cargo := _cargo(run, grant)) is None:
        return
    balance_cr = cargo.credits + grant.amount
    if balance_cr < 0:
        refuse(run.sim, grant, grant.ship, "insufficient_credits")
    elif grant.amount > 0 and balance_cr > MOST_CREDITS:
        refuse(run.sim, grant, grant.ship, "credit_overflow")
    else:
        change_credits(run.sim, run.sim.find(grant.ship), grant.amount, Cause.SCENARIO)


@action(GiveItems, deferred=True)
def give_items(run: Dispatch, gift: GiveItems) -> None:
    if (cargo := _cargo(run, gift)) is None:
        return
    if room_refusal(run.sim.items, cargo, {gift.item: gift.count}):
        refuse(run.sim, gift, gift.ship, "hold_full")
    else:
        stow(cargo, gift.item, gift.count)


@action(TakeItems, deferred=True)
def take_items(run: Dispatch, levy: TakeItems) -> None:
    if (cargo := _cargo(run, levy)) is None:
        return
    if cargo.items.get(levy.item, 0) < levy.count:
        refuse(run.sim, levy, levy.ship, "short_items")
    else:
        take(cargo, levy.item, levy.count)


@action(SetTradeProfile, ObjectiveChipHold)
def pass_over(run: Dispatch, _: SetTradeProfile | ObjectiveChipHold) -> None:
    """There are no visiting traders to set, and every posted objective is held on the HUD."""
