"""Works the Tab interface as a pilot would: opens it, clicks, and closes it again, all within one tick."""

from collections.abc import Callable, Iterator

from components.controls import Controls
from components.screens import Screens, Viewer
from components.ship import Capability, Hull
from engine.core.inputs import Button, Input, Key, KeyTap, PointerMove, Text
from engine.fronts.text.seat import Errand
from engine.perception.actions import controls_refusal
from engine.screens.panes.chart import Survey
from systems.cargo.repair import repair_refusal
from systems.cargo.trade import Deal, credits_refusal, deal_refusal, partner_of
from systems.flight.courses import helm_refusal
from systems.seats import Seat
from systems.seats import Seat as WorldSeat
from systems.sim import Sim

CREDITS, REPAIR, GOTO = "Credits", "Repair", "Goto"
CLICK, TOGGLE = "MouseLeft", "system.interface_toggle"
NEXT, PREVIOUS = "interface.viewer_next", "interface.viewer_prev"
NOWHERE = (0.0, 0.0)


def is_errand(sim: Sim, errand: Errand) -> bool:
    if errand.item is not None:
        return errand.kind in list(Deal)
    if errand.kind == REPAIR:
        hull = sim.get(sim.player, Hull)
        return hull is not None and 0 <= errand.subject < sim.blueprint(hull.design).section_count
    return errand.kind in (CREDITS, GOTO)


def errand_refusal(sim: Sim, errand: Errand) -> str | None:
    """From the gates that the panes' own buttons ask."""
    ship = sim.player
    if refusal := controls_refusal(WorldSeat(sim, 0)):
        return refusal
    if errand.item is not None:
        return deal_refusal(sim, ship, Deal(errand.kind), errand.item, errand.count)
    if errand.kind == REPAIR:
        return repair_refusal(sim, ship, errand.subject, errand.count)
    if errand.kind == CREDITS:
        return credits_refusal(sim, ship)
    if errand.subject == partner_of(sim, ship):
        return "docked to it"
    charted = errand.subject in list(Survey(Seat(sim, 0)).contacts)
    return helm_refusal(sim, ship, Capability.GOTO) or (None if charted else "the map does not chart it")


def _tap(wire: str) -> list[Input]:
    return [Button(wire), Button(wire, down=False)]


def _click(name: str) -> list[Input]:
    return [PointerMove(name), Key(CLICK), Key(CLICK, down=False)]


def _deal(errand: Errand) -> Iterator[Input]:
    yield from _click("InterfaceTabInventory")
    if errand.item is None:
        yield from _click("InventoryTakeCredits")
        return
    deal = Deal(errand.kind)
    yield from _click("InventoryFilterAll")
    yield from _click(f"InventoryRow{'Partner' if deal.incoming else 'Own'}{errand.item.value}")
    if deal is Deal.SELL:
        yield from _click("InventoryDraftSell")
    yield from _click("InventoryDraftQuantity")
    yield from (KeyTap("Backspace"), Text(str(errand.count)))
    yield from _click("InventoryDraftConfirm")


def _repair(sim: Sim, errand: Errand) -> Iterator[Input]:
    yield from _click("InterfaceTabShip")
    for _ in sim.of(sim.player, Hull).hp:
        if sim.one(Viewer).part != errand.subject:
            yield from _tap(NEXT)
    for _ in range(errand.count):
        yield from _tap("ship.ship_repair")


def _goto(sim: Sim, errand: Errand) -> Iterator[Input]:
    yield from _click("InterfaceTabMap")
    order, selected = list(Survey(Seat(sim, 0)).contacts), sim.one(Viewer).contact
    if selected not in order:
        yield from _tap(NEXT)
    steps = order.index(errand.subject) - order.index(sim.one(Viewer).contact)
    for _ in range(abs(steps)):
        yield from _tap(NEXT if steps > 0 else PREVIOUS)
    yield from _tap("map.map_goto")


def run_errand(sim: Sim, errand: Errand, tell: Callable[[str], None]) -> Iterator[Input]:
    # An earlier errand of the same tick may have used up what this one counted on.
    if refusal := errand_refusal(sim, errand):
        tell(f"{errand.kind.lower()} refused: {refusal}")
        return
    trigger_held = CLICK in sim.one(Controls).down
    yield Key(CLICK, down=False)
    yield from _tap(TOGGLE)
    if errand.kind == GOTO:
        yield from _goto(sim, errand)
    else:
        yield from _repair(sim, errand) if errand.kind == REPAIR else _deal(errand)
        tell(sim.one(Screens).message)
    if trigger_held:
        # Put down again while the interface takes the click, it goes on firing and starts no new shot.
        yield from (PointerMove(NOWHERE), Key(CLICK))
    yield from _tap(TOGGLE)
