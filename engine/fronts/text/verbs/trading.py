"""The buttons of the Inventory and Ship panes."""

from functools import partial

from components.items import Item
from engine.fronts.text.errands import CREDITS, REPAIR, errand_refusal
from engine.fronts.text.seat import Errand
from engine.fronts.text.targets import item, section, whole
from engine.fronts.text.verbs.flying import HINTS, room_in
from engine.fronts.text.verbs.registry import Deed, Words, gate, verb
from engine.fronts.text.view import View
from engine.screens.panes.inventory import QUANTITY_CHARACTERS
from systems.cargo.repair import plates_needed
from systems.cargo.trade import Deal

MOST_COUNT = 10**QUANTITY_CHARACTERS - 1
SUMMARIES = {
    Deal.BUY: "Buy from a docked trader. COUNT is 1, a number or all",
    Deal.SELL: "Sell to a docked trader",
    Deal.GIVE: "Give to the docked ship",
    Deal.TAKE: "Take from a docked wreck; also `take credits`",
    Deal.JETTISON: "Drop cargo in canisters",
}


def _run(view: View, errand: Errand, hint: str) -> Deed:
    refusal = errand_refusal(view.sim, errand)
    gate(refusal, HINTS.get(refusal or "", hint))
    room_in(view.queue.errands)
    return lambda _: view.queue.errands.append(errand)


def _deal(deal: Deal, view: View, words: Words) -> Deed:
    freight, last = view.vessel.freight, words[-1].lower()
    if deal is Deal.TAKE and [word.lower() for word in words] == [CREDITS.lower()]:
        return _run(view, Errand(CREDITS), "`cargo` shows both holds")
    counted = len(words) > 1 and (last == "all" or not last.isalpha())
    chosen, count = item(words[:-1] if counted else words), 1
    if counted and last == "all":
        giver = view.vessel.stall if deal.incoming else freight
        count = min(max(dict(giver.contents if giver else ()).get(chosen, 0), 1), MOST_COUNT)
    elif counted:
        count = whole(last, "COUNT", 1, MOST_COUNT)
    return _run(view, Errand(deal.value, chosen, count), "`cargo` shows the holds")


for _each, _summary in SUMMARIES.items():
    verb(f"{_each.lower()} ITEM [COUNT]", _summary, most=3)(partial(_deal, _each))


@verb(
    "repair SECTION [COUNT]",
    "Spend hull plates on it: 1, a number or all",
    works={"ship.ship_repair": "SECTION"},
)
def repair(view: View, words: Words) -> Deed:
    part, plates = section(view, words[0]), 1
    if words[1:] and words[1].lower() == "all":
        stock = dict(view.vessel.freight.contents).get(Item.HULL_PLATE, 0)
        plates = max(min(plates_needed(view.sim, view.sim.player, part.index), stock), 1)
    elif words[1:]:
        plates = whole(words[1], "COUNT", 1, MOST_COUNT)
    return _run(view, Errand(REPAIR, count=plates, subject=part.index), "`ship` lists the sections")
