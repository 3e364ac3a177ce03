"""Whether the orders in a loaded save can be carried on."""

import msgspec

from components.body import Body
from components.flight import Intent
from components.orders import HOLDABLE, Job, Orders
from components.sensors import Radar, Signature
from components.ship import Hull, Ship
from systems.orders.registry import KEYS, order_of
from systems.orders.standing import Attack, StandingOrder
from systems.sim import Sim


def _is_gone_or_has(sim: Sim, serial: int, kind: type) -> bool:
    return not sim.exists(serial) or sim.get(serial, kind) is not None


def _job_is_sound(sim: Sim, job: Job) -> bool:
    try:
        order = order_of(job)
    except (KeyError, msgspec.ValidationError):
        return False
    return (
        job.uses == list(order.uses)
        and (job.mind is not None) == isinstance(order, StandingOrder)
        and (job.mind is None or _is_gone_or_has(sim, job.mind.target, Ship))
        and (job.target > 0 or job.order.get("target") is None)
        and _is_gone_or_has(sim, job.target, Ship if isinstance(order, Attack) else Body)
    )


def orders_are_sound(sim: Sim, ship: int) -> bool:
    orders, search = sim.get(ship, Orders) or Orders(), sim.of(ship, Radar).search
    parts = [*orders.parts, *(part for job in orders.jobs for part in job.parts)]
    return (
        all(wire in KEYS and KEYS[wire][1].is_tapped for wire in sim.of(ship, Intent).taps)
        and (search is None or _is_gone_or_has(sim, search.wanted, Signature))
        and all(control in HOLDABLE for control in orders.held)
        and all(0 <= part < len(sim.of(ship, Hull).hp) for part in parts)
        and all(_job_is_sound(sim, job) for job in orders.jobs)
    )
