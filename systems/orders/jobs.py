"""Carries on the orders that are under way, and ends them."""

from collections.abc import Collection

from components.flight import Intent
from components.orders import HOLDABLE, Control, Job, OrderLog, Orders, Progress, Receipt
from components.refusals import Reason, Refusal
from components.run import Clock
from components.seat import Crew, Fleet
from components.ship import Hull
from components.weapons import Weapons
from systems.orders.order import Recipient
from systems.orders.registry import order_of
from systems.seats import Seat
from systems.sensing.ids import id_for
from systems.sim import Sim, System

MOST_ENDS_KEPT = 32
BY_ORDER = Refusal(Reason.REPLACED, "a later order took its place")
BY_KEY = Refusal(Reason.TAKEN_OVER, "a key took over")
OVER = Refusal(Reason.OVER, "the scenario is over")
SUSPENDED = Refusal(Reason.SUSPENDED, "a scene has the controls")
SHIP_LOST = Refusal(Reason.NO_SHIP, "the ship is lost")
ALL_BUT_COURSE = [control for control in Control if control is not Control.COURSE]


def seat_refusal(seat: Seat) -> Refusal | None:
    """Why no key or order of the seat reaches its ships."""
    if seat.outcome:
        return OVER
    return SUSPENDED if seat.one(Fleet).suspended else None


def receipt_for(to: Recipient, state: Progress | Refusal, words: str = "") -> Receipt:
    job, tick = to.job, to.sim.one(Clock).tick
    receipt = Receipt(job.do, id_for(to.seat, to.ship), Progress.BROKEN_OFF, job.number, job.order, tick=tick)
    if isinstance(state, Refusal):
        receipt.reason, receipt.words = state.reason, state.words
    else:
        receipt.state, receipt.words = state, words
    return receipt


def _end(to: Recipient, state: Progress | Refusal) -> None:
    orders = to.of(Orders)
    orders.jobs = [job for job in orders.jobs if job is not to.job]
    order_of(to.job).end(to)
    _report(to, state)


def _report(to: Recipient, state: Progress | Refusal) -> None:
    log = to.seat.one(OrderLog)
    log.ends += 1
    log.ended = [*log.ended[1 - MOST_ENDS_KEPT :], receipt_for(to, state)]


def take_controls(
    sim: Sim, ship: int, controls: Collection[Control], parts: Collection[int], cause: Refusal
) -> None:
    """Takes controls and sections' buttons from the orders that have them."""
    if (orders := sim.get(ship, Orders)) is None:
        return
    for job in orders.jobs:
        waiting = [part for part in job.parts if part not in parts]
        if any(control in controls for control in job.uses) or (not job.uses and not waiting):
            _end(Recipient(sim, ship, job), cause)
        elif not job.uses:
            job.parts = waiting
    to = Recipient(sim, ship, Job())
    for control in [control for control in orders.held if control in controls]:
        to.release(control)
    orders.parts = [part for part in orders.parts if part not in parts]


def forget_orders(sim: Sim, gone: int) -> None:
    """Reports the end of the orders of a ship that is about to leave the world."""
    orders = sim.get(gone, Orders)
    for job in orders.jobs if orders and sim.get(gone, Crew) else ():
        _report(Recipient(sim, gone, job), SHIP_LOST)


class CarryOutOrders(System):
    """Adds what orders hold to what the keys do, and works each order that is not waiting for a control."""

    needs = Orders

    def process(self, sim: Sim) -> None:
        for ship, orders, intent, crew in sim.query(Orders, Intent, Crew):
            seat = Seat(sim, crew.seat)
            if refusal := seat_refusal(seat):
                # As after a key, the autopilot flies on.
                take_controls(sim, ship, ALL_BUT_COURSE, range(len(sim.of(ship, Hull).hp)), refusal)
            if ship != seat.ship:  # No keys have set its intent anew.
                intent.held = []
                for control in HOLDABLE:
                    setattr(intent, control, False)
            if orders.held or orders.parts:
                Recipient(sim, ship, Job()).add_holds()
            busy: set[Control] = set()
            for job in orders.jobs:
                if busy.isdisjoint(job.uses):
                    busy.update(job.uses)
                    order_of(job).work(Recipient(sim, ship, job))


class ReviewOrders(System):
    """Ends each order that is done or cannot go on. Weapons that are cold let their triggers go."""

    needs = Orders

    def process(self, sim: Sim) -> None:
        for ship, orders, weapons, _ in sim.query(Orders, Weapons, Crew):
            if orders.parts and not weapons.hot:
                Recipient(sim, ship, Job()).release_parts([mount.part for mount in weapons.mounts])
            busy: set[Control] = set()
            for job in orders.jobs:
                if busy.isdisjoint(job.uses):
                    to, order = Recipient(sim, ship, job), order_of(job)
                    if (state := order.review(to)) is Progress.UNDER_WAY:
                        busy.update(job.uses)
                    else:
                        _end(to, state)
                        order.wind_down(to)
