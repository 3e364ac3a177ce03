"""Makes a verb for each order that has none written for it, from the order's name, help line and fields."""

from functools import partial

from engine.fronts.text.verbs.fields import NAMED, arguments_of, plan_order
from engine.fronts.text.verbs.registry import MANY, VERBS, verb
from engine.fronts.text.wording import VERB_OF_WIRE
from systems.orders.order import Order
from systems.orders.registry import ORDERS


def derive(kind: type[Order]) -> None:
    """Registers the order's verb, and words its keys' wires with it."""
    wanted = arguments_of(kind)
    usage = " ".join([kind.name(), *(each.usage if each.required else f"[{each.usage}]" for each in wanted)])
    typed = " ".join("on" if each.field == "on" else each.usage for each in wanted if each.required)
    most = MANY if any(each.field in NAMED for each in wanted) else None
    verb(usage, kind.summary(), gives=(kind,), works={key.wire: typed for key in kind.keys}, most=most)(
        partial(plan_order, kind)
    )


def _derive_all() -> None:
    """Leaves the verbs of orders in the orders' own sequence, for `help`."""
    for kind in ORDERS.values():
        if not any(kind in each.gives for each in VERBS.values()):
            derive(kind)
        for name in [name for name, each in VERBS.items() if each.gives[:1] == (kind,)]:
            VERBS[name] = VERBS.pop(name)


_derive_all()
VERB_OF_WIRE["ship.ship_repair"] = "repair SECTION"
