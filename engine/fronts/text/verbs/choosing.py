"""The cursor, and the rows of what can be done with a thing."""

import re

from engine.fronts.text.anchors import OBJECTIVE, SECTION, anchor_of, anchor_text, named
from engine.fronts.text.rows import Row, refusal_of, row_text, rows_for
from engine.fronts.text.seat import Anchor
from engine.fronts.text.targets import section, target, whole
from engine.fronts.text.verbs.registry import MANY, Deed, Words, gate, in_turn, plan_line, verb
from engine.fronts.text.view import Refused, View

NAMED_ANCHOR = re.compile(rf"@?({SECTION}|{OBJECTIVE})(?:\((.+)\)| (.+))", re.IGNORECASE)


def _cursor(view: View) -> Anchor | None:
    if view.readout.vessel is None:
        return None
    if view.seat.cursor and rows_for(view, view.seat.cursor) is not None:
        return view.seat.cursor
    return anchor_of(view.cursor) if view.cursor else None


def _subject(view: View, words: Words) -> Anchor | None:
    if not words:
        return _cursor(view)
    if written := NAMED_ANCHOR.fullmatch(" ".join(words)):
        name = written[2] or written[3]
        return (SECTION, section(view, name).id) if written[1].lower() == SECTION else (OBJECTIVE, name)
    return anchor_of(target(view, words))


def _rows(view: View, anchor: Anchor | None) -> list[Row]:
    rows = rows_for(view, anchor)
    if rows is None:
        raise Refused(f"{anchor_text(anchor) if anchor else 'it'} is gone; `contacts` lists what is here")
    return rows


def _listing(view: View, anchor: Anchor | None, *, focused: bool = False) -> list[str]:
    rows, title = _rows(view, anchor), "your ship"
    if anchor is not None:
        contacts = (named(each) for each in view.vessel.contacts if anchor_of(each) == anchor)
        title = next(contacts, anchor_text(anchor))
    lines = [row_text(view, number, row) for number, row in enumerate(rows, 1)]
    elsewhere = "" if focused or anchor is None or anchor == _cursor(view) else f" {anchor_text(anchor)}"
    return [f"For {title}; `act N{elsewhere}` runs a row:", *lines]


@verb("actions [TARGET]", "Numbered rows for it, or for the cursor", most=MANY, queues=False)
def actions(view: View, words: Words) -> Deed:
    lines = _listing(view, _subject(view, words))
    return lambda console: console.say(*lines)


@verb("act N [TARGET]", "Run row N of that list", most=MANY, queues=False)
def act(view: View, words: Words) -> Deed:
    rows = _rows(view, _subject(view, words[1:]))
    gate(None if rows else "there are no rows now")
    try:
        row = rows[whole(words[0], "N", 1, len(rows)) - 1]
    except Refused as refusal:
        raise Refused(f"{refusal}; `actions` lists the rows") from None
    if refusal_text := refusal_of(view, row):
        raise Refused(f"`{row.line}` is disabled: {refusal_text}")
    return plan_line(view, row.line)


@verb("focus [TARGET|last]", "Move the cursor there, or to the newest * event", most=MANY, queues=False)
def focus(view: View, words: Words) -> Deed:
    if [word.lower() for word in words] in ([], ["last"]):
        anchor = view.seat.memory.newest_anchor
        gate(None if anchor else "no event has been about a thing yet", "`focus TARGET` takes a contact")
    else:
        anchor = _subject(view, words)
    lines = _listing(view, anchor, focused=True)

    def move(_: object) -> None:
        view.seat.cursor = anchor

    return in_turn(move, lambda console: console.say(*lines))
