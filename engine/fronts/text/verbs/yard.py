"""The verbs of a station's yard. A part, a hull or a lost section may be cut short."""

from engine.fronts.text import arguments
from engine.fronts.text.cockpit import Cockpit
from engine.fronts.text.stations import host_of
from engine.fronts.text.verbs.queueing import queue
from engine.fronts.text.verbs.registry import Deed, Words, verb
from systems.orders.stations import Add, BuyHull, Rebuild, Swap


def _part(cockpit: Cockpit, word: str) -> str:
    return arguments.completed(word, [offer.part or "" for offer in host_of(cockpit).add])


@verb("rebuild SECTION", Rebuild.summary(), gives=(Rebuild,))
def rebuild(cockpit: Cockpit, words: Words) -> Deed:
    lost = [offer.sections[0] for offer in host_of(cockpit).rebuild]
    return queue(cockpit, Rebuild(section=arguments.completed(words[0], lost)))


@verb("swap SECTION PART", Swap.summary(), gives=(Swap,))
def swap(cockpit: Cockpit, words: Words) -> Deed:
    part = _part(cockpit, words[1])
    return queue(cockpit, Swap(section=arguments.section(cockpit, words[0]).id, part=part))


@verb("add PART [SECTION] [SOCKET]", Add.summary(), gives=(Add,))
def add(cockpit: Cockpit, words: Words) -> Deed:
    part, at = _part(cockpit, words[0]), arguments.section(cockpit, words[1]).id if words[1:] else None
    return queue(cockpit, Add(part=part, at=at, socket=words[2] if words[2:] else None))


@verb("buy_hull HULL", BuyHull.summary(), gives=(BuyHull,))
def buy_hull(cockpit: Cockpit, words: Words) -> Deed:
    hulls = [offer.hull for offer in host_of(cockpit).hulls]
    return queue(cockpit, BuyHull(hull=arguments.completed(words[0], hulls)))
