"""What a seat can read of its orders."""

from components.orders import Job, OrderLog, Orders, Progress, Receipt
from systems.orders.jobs import receipt_for
from systems.orders.order import Recipient
from systems.orders.registry import ORDERS
from systems.seats import Seat
from systems.sim import Sim


def active_orders(sim: Sim, ship: int) -> list[str]:
    """The names of the orders whose work is going on aboard a ship, whether a key or an order began it."""
    to = Recipient(sim, ship, Job())
    return [name for name, kind in ORDERS.items() if kind.is_active(to)]


def under_way(seat: Seat) -> list[Receipt]:
    """Of all the seat's ships."""
    sim = seat.sim
    return [
        receipt_for(Recipient(sim, ship, job), Progress.UNDER_WAY)
        for ship, orders in sim.query(Orders)
        if ship in seat.ships
        for job in orders.jobs
    ]


def ended(seat: Seat) -> list[Receipt]:
    """The latest orders to have ended after being under way, oldest first."""
    return seat.one(OrderLog).ended
