"""The cursor, the rows of what can be done with a thing, and the selection of mounts."""

import re

from engine.fronts.text.anchors import OBJECTIVE, SECTION, anchor_of, anchor_text, named
from engine.fronts.text.arguments import keyword, mounts, section, target, whole
from engine.fronts.text.blocks import mounts_text
from engine.fronts.text.cockpit import Cockpit, Refused
from engine.fronts.text.notes import Anchor
from engine.fronts.text.page import safe
from engine.fronts.text.verbs.registry import MANY, Deed, Words, gate, in_turn, plan_line, saying, verb
from engine.fronts.text.verbs.rows import Row, refusal_of, row_text, rows_for

SELECT = "select add|toggle MOUNT, or select all|list|clear"
NAMED_ANCHOR = re.compile(rf"@?({SECTION}|{OBJECTIVE})(?:\((.+)\)| (.+))", re.IGNORECASE)


def _cursor(cockpit: Cockpit) -> Anchor | None:
    if cockpit.facts.vessel is None:
        return None
    if cockpit.notes.cursor and rows_for(cockpit, cockpit.notes.cursor) is not None:
        return cockpit.notes.cursor
    return anchor_of(cockpit.cursor) if cockpit.cursor else None


def _subject(cockpit: Cockpit, words: Words) -> Anchor | None:
    if not words:
        return _cursor(cockpit)
    if written := NAMED_ANCHOR.fullmatch(" ".join(words)):
        name = written[2] or written[3]
        return (SECTION, section(cockpit, name).id) if written[1].lower() == SECTION else (OBJECTIVE, name)
    return anchor_of(target(cockpit, words))


def _rows(cockpit: Cockpit, anchor: Anchor | None) -> list[Row]:
    rows = rows_for(cockpit, anchor)
    if rows is None:
        raise Refused(f"{anchor_text(anchor) if anchor else 'it'} is gone; `contacts` lists what is here")
    return rows


def _listing(cockpit: Cockpit, anchor: Anchor | None, *, focused: bool = False) -> list[str]:
    rows, title = _rows(cockpit, anchor), "your ship"
    if anchor is not None:
        contacts = (named(each) for each in cockpit.vessel.contacts if anchor_of(each) == anchor)
        title = next(contacts, anchor_text(anchor))
    lines = [row_text(cockpit, number, row) for number, row in enumerate(rows, 1)]
    elsewhere = "" if focused or anchor is None or anchor == _cursor(cockpit) else f" {anchor_text(anchor)}"
    return [f"For {title}; `act N{elsewhere}` runs a row:", *lines]


@verb("actions [TARGET]", "Numbered rows for it, or for the cursor", most=MANY, queues=False)
def actions(cockpit: Cockpit, words: Words) -> Deed:
    lines = _listing(cockpit, _subject(cockpit, words))
    return saying(*lines)


@verb("act N [TARGET]", "Run row N of that list", most=MANY, queues=False)
def act(cockpit: Cockpit, words: Words) -> Deed:
    rows = _rows(cockpit, _subject(cockpit, words[1:]))
    gate(None if rows else "there are no rows now")
    try:
        row = rows[whole(words[0], "N", 1, len(rows)) - 1]
    except Refused as refusal:
        raise Refused(f"{refusal}; `actions` lists the rows") from None
    if refusal_text := refusal_of(cockpit, row):
        raise Refused(f"`{row.line}` is disabled: {refusal_text}")
    return plan_line(cockpit, row.line)


@verb("focus [TARGET|last]", "Move the cursor there, or to the newest * event", most=MANY, queues=False)
def focus(cockpit: Cockpit, words: Words) -> Deed:
    if [word.lower() for word in words] in ([], ["last"]):
        anchor = cockpit.notes.log.newest_anchor
        gate(None if anchor else "no event has been about a thing yet", "`focus TARGET` takes a contact")
    else:
        anchor = _subject(cockpit, words)
    lines = _listing(cockpit, anchor, focused=True)

    def move(_: object) -> None:
        cockpit.notes.cursor = anchor

    return in_turn(move, saying(*lines))


def _mount_rows(cockpit: Cockpit) -> list[str]:
    chosen = {mount.id for mount in cockpit.selection}
    return [
        f"{number}. [{'x' if mount.id in chosen else ' '}] {safe(mount.id)}: {mounts_text([mount])}"
        for number, mount in enumerate(cockpit.vessel.armament.mounts, 1)
    ]


@verb("select WHAT [MOUNT]", "all, list, clear, add MOUNT or toggle MOUNT", queues=False)
def select(cockpit: Cockpit, words: Words) -> Deed:
    word = keyword(words[0], ("add", "toggle", "all", "list", "clear"))
    if (word in ("add", "toggle")) != (len(words) == 2):
        raise Refused(f"usage: {SELECT}")
    meant = {mount.id for mount in mounts(cockpit, words[1] if words[1:] else "all")}
    chosen = {mount.id for mount in cockpit.selection}
    after = {"add": chosen | meant, "toggle": chosen ^ meant, "all": meant, "list": chosen, "clear": set()}[
        word
    ]

    def deed(_: object) -> None:
        cockpit.notes.selection = None if len(after) == len(cockpit.vessel.armament.mounts) else sorted(after)

    return in_turn(deed, saying(*_mount_rows(cockpit)))
