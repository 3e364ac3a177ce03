"""Checks a verb's order at the game's own gate, and queues it for the next tick."""

from typing import Any

import msgspec

from components.refusals import Reason, Refusal
from engine.fronts.text.cockpit import Cockpit, Refused
from engine.fronts.text.run import TextRun
from engine.fronts.text.verbs.registry import Deed, gate
from systems.orders.aiming import Face, FreeLook, Roll, Turn
from systems.orders.board import AcceptJob, HandIn, Travel
from systems.orders.cargo import Buy, Give, Jettison, Sell, Take, TakeCredits
from systems.orders.courses import Approach, CourseOrder, Goto, Manual, Match, Orbit, Stop
from systems.orders.docking import TakeHelm, Undock
from systems.orders.driving import Burn, Jets
from systems.orders.fighting import Stance
from systems.orders.giving import order_refusal
from systems.orders.locking import Lock, Sweep
from systems.orders.order import Order, Switch
from systems.orders.stations import Add, Refine, Store, Withdraw

MOST_QUEUED = 100
STEERING = Refusal(Reason.AUTOPILOT_STEERING, "the autopilot is steering")
"""The game's gate will say so to a swing, once a queued order has joined the aim to the hull again."""
HINTS = {
    Reason.WITHHELD: "the scenario has it switched off for now",
    Reason.NO_TRAVEL_LOCK: "`lock TARGET` and `wait 90` with the weapons down make one",
    Reason.NO_PORT: "`lock TARGET` and `wait 90` make one",
    Reason.NO_FINE_LOCK: "it settles after 90 ticks of a combat lock on a ship",
    Reason.AUTOPILOT_STEERING: "`manual` takes over, and `freelook on` turns only the radar",
    Reason.NOT_AT_HELM: "`helm` takes it, and `undock` leaves",
    Reason.TOO_FAR: "the frame's `dock` rows say how far, and `rcs` closes",
    Reason.NOT_FACING: "`face port` squares up",
    Reason.TOO_FAST: "`rcs` slows you",
    Reason.NOT_DOCKED: "`dock` joins the ship that you have a travel lock on",
    Reason.FLOWN: "`order SHIP VERB...` gives it to another, and `weapons up`, a lock and `fire` attack",
    **dict.fromkeys((Reason.NO_STOCK, Reason.NO_ROOM, Reason.NO_CREDITS), "`cargo` shows the holds"),
}
LIFTED_BY: dict[Reason, tuple[type[Order], ...]] = {
    Reason.AUTOPILOT_STEERING: (Stance, FreeLook, Manual, Burn, Jets),
    Reason.NOT_AT_HELM: (Stance, FreeLook, TakeHelm, Undock),
    Reason.AUTOPILOT_OFF: (Stop, Match, Goto, Approach, Orbit, Travel),
    Reason.NO_ROOM: (Sell, Give, Jettison, Store, Refine, Add, HandIn),
    Reason.NO_CREDITS: (Sell, TakeCredits, HandIn),
    Reason.NO_STOCK: (Buy, Take, Withdraw, Refine),
    Reason.NO_JOB: (AcceptJob,),
}
"""The refusals that an order earlier in the queue would lift, unless it switches something off."""


def queued(cockpit: Cockpit, *kinds: type[Order]) -> list[dict[str, Any]]:
    """The orders of these kinds that wait for this ship."""
    names = [kind.name() for kind in kinds]
    return [
        each for each in cockpit.notes.orders if each.get("do") in names and each.get("ship") == cockpit.ref
    ]


def will_be_on(cockpit: Cockpit, kind: type[Switch]) -> bool:
    """Whether a switch will be on once the queued orders have been given."""
    switches = queued(cockpit, kind)
    return bool(switches[-1].get("on", True)) if switches else cockpit.is_active(kind)


def _check(cockpit: Cockpit, order: Order) -> None:
    refusal = order_refusal(cockpit.seat, order)
    if isinstance(order, Face | Turn | Roll) and cockpit.vessel.course and not refusal:
        refusal = STEERING.unless(will_be_on(cockpit, Stance) or will_be_on(cockpit, FreeLook))
    lifters = queued(cockpit, *LIFTED_BY.get(refusal.reason, ())) if refusal else []
    if refusal and not any(each.get("on", True) for each in lifters):
        gate(refusal, HINTS.get(refusal.reason, ""))
    if len(queued(cockpit, type(order))) >= MOST_QUEUED:
        raise Refused(f"{MOST_QUEUED} of those are queued already; `wait` carries them out")


def _has_idle_radar(cockpit: Cockpit) -> bool:
    search = cockpit.vessel.targeting.search
    is_wanted = queued(cockpit, Sweep, Lock) or any(job.do == Lock.name() for job in cockpit.jobs)
    return search is not None and search.dwell_share is None and not is_wanted


def queue(cockpit: Cockpit, order: Order) -> Deed:
    order = msgspec.structs.replace(order, ship=cockpit.ref)
    _check(cockpit, order)
    orders = [order]
    if isinstance(order, CourseOrder) and _has_idle_radar(cockpit):
        # Left on, it would lock whatever the nose swept across at the flip.
        orders.insert(0, Sweep(on=False, ship=order.ship))
    # The stance and free look decide what a swing moves, so they go before it however they were typed.
    swings = queued(cockpit, Face, Turn, Roll) if isinstance(order, Stance | FreeLook) else []

    def deed(run: TextRun) -> None:
        others = [each for each in run.notes.orders if each not in swings]
        run.notes.orders = [*others, *map(msgspec.to_builtins, orders), *swings]

    return deed
