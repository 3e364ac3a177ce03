"""Reads the words after a verb: a number, a keyword, a target, a mount, a section or an item."""

import re
from collections.abc import Iterable, Sequence
from typing import TypeVar

from components.items import Item
from content.errors import quote
from engine.fronts.text.anchors import NOUNS, named
from engine.fronts.text.page import safe
from engine.fronts.text.view import Refused, View
from engine.perception.facts import Contact, Mount, Part

T = TypeVar("T")
MOST_CANDIDATES, SHOWN_CONTACTS = 8, 4
NUMBERED = re.compile(r"@?(?:([a-z]+) ?)?[#(]?([0-9]{1,18})\)?")
"""`2`, `#2`, `ship #2`, or an anchor as an event line prints it."""


def whole(word: str, what: str, least: int, most: int) -> int:
    if not re.fullmatch(r"[0-9]{1,18}", word) or not least <= int(word) <= most:
        raise Refused(f"{what} is a whole number from {least} to {most}, not {quote(word)}")
    return int(word)


def keyword(word: str, choices: Iterable[str]) -> str:
    if word.lower() not in (choices := list(choices)):
        raise Refused(f"expected {' or '.join(choices)}, not {quote(word)}")
    return word.lower()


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


def target(view: View, words: Sequence[str]) -> Contact:
    """Only the readout's contacts are searched, so no answer can tell of what has not been earned."""
    typed, contacts = " ".join(words), view.vessel.contacts
    if numbered := NUMBERED.fullmatch(typed.lower()):
        for each in contacts:
            nouns = (None, NOUNS[each.kind], each.kind, each.relation)
            if each.number == int(numbered[2]) and numbered[1] in nouns:
                return each
    found = [] if typed.lstrip("#").isdecimal() else _called(typed, contacts)
    if not found:
        some = ", ".join(named(each) for each in view.ranked[:SHOWN_CONTACTS]) or "nothing"
        raise Refused(f"nothing on the radar is {quote(typed)}; it shows {some}; see `contacts` and `bodies`")
    if found[1:]:
        raise _ambiguous(typed, [named(each) for each in found])
    return found[0]


def mounts(view: View, word: str) -> list[Mount]:
    """By id, by its number in `select list`, or all whose ids start alike."""
    aboard = view.vessel.armament.mounts
    if not aboard:
        raise Refused("the ship has no weapon")
    numbered = [mount for number, mount in enumerate(aboard, 1) if word == str(number)]
    found = numbered or _matching(word, ((mount, (mount.id,)) for mount in aboard))
    if not found and word.lower() != "all":
        if any(beam.id == word for beam in view.vessel.freight.beams):
            raise Refused(f"{quote(word)} is a mining beam; `mine on` works it")
        raise Refused(f"no mount is {quote(word)}; `select list` names them. They aim at the combat lock")
    return list(aboard) if word.lower() == "all" else found


def section(view: View, word: str) -> Part:
    _ = view.vessel
    found = _matching(word, ((part, (part.id,)) for part in view.vessel.parts))
    if not found:
        raise Refused(f"no section of your ship is {quote(word)}; `ship` lists them")
    if found[1:]:
        raise _ambiguous(word, [safe(part.id) for part in found])
    return found[0]


def item(words: Sequence[str]) -> Item:
    typed = " ".join(words)
    found = _matching(
        typed, ((each, (each.value, each.label, f"{each.label}s", f"{each}s")) for each in Item)
    )
    if not found:
        raise Refused(f"no item is {quote(typed)}; `cargo` lists what is aboard")
    if found[1:]:
        raise _ambiguous(typed, [each.value for each in found])
    return found[0]
