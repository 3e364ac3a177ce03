"""Reads the words after a verb: a number, a keyword, a target, a mount, a section or an item."""

import re
from collections.abc import Iterable, Sequence
from typing import TypeVar

from components.items import CORE_ITEMS
from components.vec import Vec
from content.errors import quote
from engine.fronts.text.anchors import NOUNS, named
from engine.fronts.text.cockpit import Cockpit, Refused
from engine.fronts.text.page import safe
from engine.perception.facts import Contact, LastKnown, Mount, Part
from engine.perception.vessel import Vessel
from systems.sensing.ids import number_for

T = TypeVar("T")
MOST_CANDIDATES, SHOWN_CONTACTS = 8, 4
MOST_WHOLE = 10**18 - 1
SWITCH = ("on", "off")
SYNONYMS = {"ahead": "forward", "aft": "back", "backward": "back", "port": "left", "starboard": "right"}
DECIMAL = re.compile(r"-?[0-9]{1,9}(\.[0-9]{1,9})?")
NUMBERED = re.compile(r"@?(?:([a-z]+) ?)?[#(]?([0-9]{1,18})\)?")
"""`2`, `#2`, `ship #2`, or an anchor as an event line prints it."""


def whole(word: str, what: str, least: int, most: int) -> int:
    if not re.fullmatch(r"[0-9]{1,18}", word) or not least <= int(word) <= most:
        raise Refused(f"{what} is a whole number from {least} to {most}, not {quote(word)}")
    return int(word)


def number(word: str, what: str) -> float:
    if not DECIMAL.fullmatch(word):
        raise Refused(f"{what} is a number, not {quote(word)}")
    return float(word)


def keyword(word: str, choices: Sequence[str]) -> str:
    for choice in choices:
        if choice.lower() in (word.lower(), SYNONYMS.get(word.lower())):
            return choice
    raise Refused(f"expected {' or '.join(choices)}, not {quote(word)}")


def _matching(word: str, things: Iterable[tuple[T, Sequence[str]]]) -> list[T]:
    """Those with a name that is the word; failing that, those with a name that starts with it."""
    folded = word.casefold()
    table = [(thing, [safe(name).casefold() for name in names]) for thing, names in things]
    exact = [thing for thing, names in table if folded in names]
    return exact or [thing for thing, names in table if any(name.startswith(folded) for name in names)]


def _ambiguous(word: str, names: Sequence[str]) -> Refused:
    more = f" and {len(names) - MOST_CANDIDATES} more" if names[MOST_CANDIDATES:] else ""
    return Refused(f"{quote(word)} could be {', '.join(names[:MOST_CANDIDATES])}{more}")


def _called(typed: str, contacts: Sequence[Contact]) -> list[Contact]:
    """By label; failing that, as a briefing might put it: by one word of it, or with a noun after it."""
    return (
        _matching(typed, ((each, (each.label, named(each), each.marker or "")) for each in contacts))
        or _matching(typed, ((each, (*each.label.split(), each.id or "")) for each in contacts))
        or [each for each in contacts if typed.casefold().startswith(f"{each.label.casefold()} ")]
    )


def target(cockpit: Cockpit, words: Sequence[str]) -> Contact:
    """The contact that the words name.

    Only the seat's contacts are searched, so no answer can tell of what has not been earned.
    """
    typed, contacts = " ".join(words), cockpit.vessel.contacts
    if numbered := NUMBERED.fullmatch(typed.lower()):
        for each in contacts:
            nouns = (None, NOUNS[each.kind], each.kind, each.relation)
            if each.number == int(numbered[2]) and numbered[1] in nouns:
                return each
    found = [] if typed.lstrip("#").isdecimal() else _called(typed, contacts)
    if not found:
        if lost := last_known(cockpit, words):
            raise Refused(f"{named(lost)} is off the radar; `face {lost.number}` turns to where it was")
        some = ", ".join(named(each) for each in cockpit.ranked[:SHOWN_CONTACTS]) or "nothing"
        raise Refused(f"nothing on the radar is {quote(typed)}; it shows {some}; see `contacts` and `bodies`")
    if found[1:]:
        raise _ambiguous(typed, [named(each) for each in found])
    return found[0]


def last_known(cockpit: Cockpit, words: Sequence[str]) -> LastKnown | None:
    """A contact that has been lost, by its number."""
    numbered = NUMBERED.fullmatch(" ".join(words).lower())
    return next((each for each in cockpit.vessel.lost if numbered and each.number == int(numbered[2])), None)


def place(cockpit: Cockpit, words: Sequence[str]) -> Vec:
    """Three coordinates in metres, or where a contact is or was last sensed."""
    if len(words) == 3 and all(map(DECIMAL.fullmatch, words)):
        return float(words[0]), float(words[1]), float(words[2])
    return (last_known(cockpit, words) or target(cockpit, words)).position


def own_ship(cockpit: Cockpit, words: Sequence[str]) -> Vessel:
    """One of the seat's ships, by its number, or the start of its name or id."""
    typed, numbers = (
        " ".join(words),
        {ship: number_for(cockpit.seat, ship.serial) for ship in cockpit.facts.fleet},
    )
    names = {ship: f"{safe(ship.flight.name)} #{each}" for ship, each in numbers.items()}
    found = [ship for ship, each in numbers.items() if typed in (f"{each}", f"#{each}", f"@ship({each})")]
    found = found or _matching(typed, ((ship, (ship.id, ship.flight.name, names[ship])) for ship in names))
    if not found:
        yours = ", ".join(list(names.values())[:MOST_CANDIDATES]) or "none"
        raise Refused(f"no ship of yours is {quote(typed)}; you have {yours}")
    if found[1:]:
        raise _ambiguous(typed, [names[ship] for ship in found])
    return found[0]


def mounts(cockpit: Cockpit, word: str) -> list[Mount]:
    """The mounts that a word names: by id, by number in `select list`, or by how their ids start."""
    aboard = cockpit.vessel.armament.mounts
    if not aboard:
        raise Refused("the ship has no weapon")
    numbered = [mount for at, mount in enumerate(aboard, 1) if word == str(at)]
    found = numbered or _matching(word, ((mount, (mount.id,)) for mount in aboard))
    if not found and word.lower() != "all":
        if any(beam.id == word for beam in cockpit.vessel.freight.beams):
            raise Refused(f"{quote(word)} is a mining beam; `mine on` works it")
        raise Refused(f"no mount is {quote(word)}; `select list` names them. They aim at the combat lock")
    return list(aboard) if word.lower() == "all" else found


def section(cockpit: Cockpit, word: str) -> Part:
    _ = cockpit.vessel
    found = _matching(word, ((part, (part.id,)) for part in cockpit.vessel.parts))
    if not found:
        raise Refused(f"no section of your ship is {quote(word)}; `ship` lists them")
    if found[1:]:
        raise _ambiguous(word, [safe(part.id) for part in found])
    return found[0]


def completed(word: str, ids: Sequence[str]) -> str:
    """The id that a word is or starts. A word that fits none is left for the order's gate to refuse."""
    found = _matching(word, ((id, (id,)) for id in ids))
    if found[1:]:
        raise _ambiguous(word, [safe(id) for id in found])
    return found[0] if found else word


def item(cockpit: Cockpit, words: Sequence[str]) -> str:
    typed, items = " ".join(words), cockpit.seat.sim.items
    found = _matching(typed, ((id, (id, each.name, f"{each.name}s", f"{id}s")) for id, each in items.items()))
    # `torp` means the torpedo, although a part's name starts so too.
    found = [id for id in found if id in CORE_ITEMS] or found
    if not found:
        raise Refused(f"no item is {quote(typed)}; `cargo` lists what is aboard")
    if found[1:]:
        raise _ambiguous(typed, [safe(id) for id in found])
    return found[0]
