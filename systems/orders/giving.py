"""Checks an order from a seat, carries it out, and answers."""

from collections.abc import Callable, Collection

import msgspec

from components.orders import HOLDABLE, Control, Job, OrderLog, Orders, Progress, Receipt
from components.refusals import Reason, Refusal
from components.run import Clock
from components.text import clip, printable
from components.world import NOBODY
from content.errors import quote
from systems.orders.jobs import BY_ORDER, receipt_for, seat_refusal, take_controls
from systems.orders.order import MOST_ID_CHARACTERS, Order, Recipient
from systems.orders.registry import read_order
from systems.seats import Seat
from systems.sensing.ids import find_sensed, id_for

LetGo = Callable[[Collection[Control], Collection[int]], None]
"""Releases the keys that hold these controls and these sections of the flown ship."""


def _address(seat: Seat, order: Order) -> Recipient | Refusal:
    """Finds the ship and the target, and asks the gate. Words never tell a hidden thing from none."""
    if refusal := seat_refusal(seat):
        return refusal
    ship = seat.ship if order.ship is None else find_sensed(seat, order.ship)
    if ship not in seat.ships:
        yours = ", ".join(id_for(seat, each) for each in seat.ships[:8])
        named = f"you have no ship {quote(order.ship or '')}; yours are {yours}"
        return Refusal(Reason.NO_SHIP, named if yours else "you have no ship")
    target_id: str | None = getattr(order, "target", None)
    target = NOBODY if target_id is None else find_sensed(seat, target_id)
    if target_id is not None and not target:
        return Refusal(Reason.NOT_SENSED, f"nothing that you sense is {quote(target_id)}")
    if target == ship:
        return Refusal(Reason.WRONG_TARGET, "a ship cannot be its own target")
    to = Recipient(seat.sim, ship, Job(target=target))
    return order.refusal(to) or to


def order_refusal(seat: Seat, order: Order) -> Refusal | None:
    """Why the order would be refused now, or None. It changes nothing."""
    to = _address(seat, order)
    return to if isinstance(to, Refusal) else None


def _refused(seat: Seat, sent: object, refusal: Refusal) -> Receipt:
    def echo(name: str) -> str | None:
        value = sent.get(name) if isinstance(sent, dict) else None
        return clip(printable(value), MOST_ID_CHARACTERS) if isinstance(value, str) else None

    ship = echo("ship") or (id_for(seat, seat.ship) if seat.ship else None)
    tick = seat.sim.one(Clock).tick
    words = printable(refusal.words)
    return Receipt(echo("do") or "", ship, Progress.REFUSED, None, {}, refusal.reason, words, tick)


def give_order(seat: Seat, sent: object, let_go: LetGo | None = None) -> Receipt:
    """Carries out an `Order`, or one as JSON has it, at once. A refused order changes nothing."""
    if isinstance(sent, Order):
        sent = msgspec.to_builtins(sent)
    order = read_order(sent)
    if isinstance(order, Refusal):
        return _refused(seat, sent, order)
    to = _address(seat, order)
    if isinstance(to, Refusal):
        return _refused(seat, sent, to)
    sim, job, log, controls = to.sim, to.job, seat.one(OrderLog), order.controls()
    log.given += 1
    job.order = msgspec.json.decode(msgspec.json.encode(msgspec.structs.replace(order, ship=None)))
    job.number, job.do, job.uses, job.parts = log.given, job.order.pop("do"), [*order.uses], order.parts(to)
    if sim.get(to.ship, Orders) is None:
        sim.add(to.ship, Orders())
    take_controls(sim, to.ship, controls, job.parts, BY_ORDER)
    for control in controls:
        if control in HOLDABLE:
            to.release(control)
    to.release_parts(job.parts)
    if let_go and to.ship == seat.ship:
        let_go(controls, job.parts)
    words, state = order.begin(to), order.review(to)
    if state is Progress.UNDER_WAY:
        to.of(Orders).jobs.append(job)
    else:
        order.end(to)
    return receipt_for(to, state, words or "")
