"""Finds each id that a file defines or refers to, in fields and inside expressions."""

import re
from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import cache
from typing import Any, NamedTuple

from content.catalog import Catalog
from content.defs import actions, economy, economy_actions, events, scenario, ship_actions, ships, stations
from content.defs.expressions import QueryKind
from content.defs.items import Item
from content.defs.node import Mark
from content.defs.objects import ObjectBase
from content.defs.sections import SectionBase
from content.shelf import Table
from engine.fronts.content_tools.lsp.places import Place, Slot


class Kind(StrEnum):
    """What an id names."""

    SCENARIO = "scenario"
    SHIP = "ship design"
    SECTION = "section"
    STATION = "station"
    ITEM = "item"
    PROFILE = "trade profile"
    STYLE = "style"
    OBJECT = "object"
    WAVE = "scatter"
    PART = "section of a ship"
    OBJECTIVE = "objective"
    TIMER = "timer"
    SCENE = "scene"
    ORDER = "order"
    VARIABLE = "variable"


def table_of(catalog: Catalog, kind: Kind) -> Table[Any] | None:
    """The catalog's table for this kind of id.

    None for an id that means something only within its scenario.
    """
    tables: dict[Kind, Table[Any]] = {
        Kind.SCENARIO: catalog.scenarios,
        Kind.SHIP: catalog.ships,
        Kind.SECTION: catalog.sections,
        Kind.STATION: catalog.stations,
        Kind.ITEM: catalog.items,
        Kind.PROFILE: catalog.trade_profiles,
        Kind.STYLE: catalog.styles,
    }
    return tables.get(kind)


_DEFINING = {
    (scenario.Scenario, "id"): Kind.SCENARIO,
    (ships.Ship, "id"): Kind.SHIP,
    (SectionBase, "id"): Kind.SECTION,
    (stations.Station, "id"): Kind.STATION,
    (Item, "id"): Kind.ITEM,
    (economy.TradeProfile, "id"): Kind.PROFILE,
    (scenario.Style, "id"): Kind.STYLE,
    (ObjectBase, "id"): Kind.OBJECT,
    (actions.CreateScenarioArea, "id"): Kind.OBJECT,
    (economy_actions.SpawnStartRole, "id"): Kind.OBJECT,
    (actions.ScatterObjects, "id_prefix"): Kind.WAVE,
    (ships.PlacedSection, "id"): Kind.PART,
    (actions.Objective, "id"): Kind.OBJECTIVE,
    (actions.TimerStart, "key"): Kind.TIMER,
    (actions.Cinematic, "key"): Kind.SCENE,
    (ship_actions.HelmOrder, "order"): Kind.ORDER,
    (actions.VariableSet, "key"): Kind.VARIABLE,
    (actions.VariableDraw, "key"): Kind.VARIABLE,
    (scenario.Watch, "variable"): Kind.VARIABLE,
}
# An object or an item needs no row: its field's annotation tells.
_REFERRING = {
    (actions.NextScenario, "scenario_id"): Kind.SCENARIO,
    (scenario.Campaign, "scenarios"): Kind.SCENARIO,
    (ships.DesignPrototype, "id"): Kind.SHIP,
    (economy.StartRole, "hull"): Kind.SHIP,
    (ships.SectionPrototype, "id"): Kind.SECTION,
    (stations.StationDesign, "builds"): Kind.SECTION,
    (stations.StationPrototype, "id"): Kind.STATION,
    (economy_actions.SetTradeProfile, "profile"): Kind.PROFILE,
    (ships.Presentation, "style"): Kind.STYLE,
    (events.EntityFilter, "id_prefix"): Kind.WAVE,
    (events.EntityFilter, "other_id_prefix"): Kind.WAVE,
    (ships.Player, "input_mapping"): Kind.PART,
    (ships.DesignPrototype, "section_patches"): Kind.PART,
    (object, "section"): Kind.PART,
    (actions.ObjectiveComplete, "id"): Kind.OBJECTIVE,
    (actions.ObjectiveChipHold, "id"): Kind.OBJECTIVE,
    (actions.TimerCancel, "key"): Kind.TIMER,
    (events.TimerFilter, "key"): Kind.TIMER,
    (actions.CancelCinematic, "key"): Kind.SCENE,
    (events.CinematicFilter, "key"): Kind.SCENE,
    (events.ShipOrderFilter, "order"): Kind.ORDER,
    (object, "variable"): Kind.VARIABLE,
}
_BY_MARK: dict[object, Kind] = {Mark.OBJECT_ID: Kind.OBJECT, Mark.BINDABLE: Kind.OBJECT, Mark.ITEM: Kind.ITEM}
_IN_TREES = {"Name": Kind.VARIABLE, "Items": Kind.ITEM}
# What a string is, when an expression compares it with this field of the event.
_IN_EVENTS = {
    **dict.fromkeys(("id", "other_id", "station"), Kind.OBJECT),
    **{"item": Kind.ITEM, "key": Kind.TIMER, "cinematic": Kind.SCENE, "order": Kind.ORDER},
}
KEYWORDS = ("and", "or", "not", "true", "false", QueryKind.ELAPSED.value, QueryKind.EVENT.value)
_QUERIES = frozenset(QueryKind)
_QUOTED = r"""'[^']*'?|\\"[^"\\]*\\"|"[^"]*\""""
_INFIX = re.compile(rf"{_QUOTED}|event\.\w*|[0-9][\w.]*|\w+|[=!]=|\\.|\S")


class Mention(NamedTuple):
    kind: Kind
    name: str
    start: int
    """Of the name itself, inside any quotes."""
    place: Place
    defines: bool = False
    quote: str = ""
    """What it must be put in, if it is to be more than a plain word. Empty if it is in quotes already."""

    @property
    def end(self) -> int:
        return self.start + len(self.name)


def inside_quotes(text: str) -> tuple[int, str]:
    """How far into a piece its content starts, and that content as it is written."""
    if opening := re.match(r"""(?:r#*|\\)?"|'""", text):
        closing = opening[0] if text[0] != "r" else opening[0][:0:-1]
        return opening.end(), text[opening.end() :].removesuffix(closing)
    return 0, text


@cache
def _meaning(slot: Slot) -> tuple[Kind, bool] | None:
    """What a plain string there names, and whether it defines that."""
    if slot.shape is None or slot.owner is None or str not in slot.shape.choices:
        return None
    for table in (_DEFINING, _REFERRING):
        for (cls, field), kind in table.items():
            if field == slot.field and issubclass(slot.owner, cls):
                return kind, table is _DEFINING
    return next(((_BY_MARK[mark], False) for mark in slot.shape.marks if mark in _BY_MARK), None)


def meaning_of(place: Place) -> tuple[Kind, bool] | None:
    scope, slot = place.scope, place.slot
    if slot.is_expression:
        kind = Kind.OBJECT if place.key == "id" else _IN_TREES.get(scope.name)
        return (kind, False) if kind else None
    if place.piece.kind == "STRING" and "Authored" in slot.variants:
        return Kind.OBJECT, False
    is_inline = scope.parent is not None and scope.parent.cls is ships.InlineSection
    return None if is_inline and slot.owner is SectionBase else _meaning(slot)


def is_infix(place: Place) -> bool:
    plain = place.scope.name in ("String", "Event") or meaning_of(place)
    return place.piece.kind == "STRING" and place.slot.is_expression and not plain


def mentions(places: Iterable[Place]) -> Iterator[Mention]:
    for place in places:
        piece = place.piece
        if place.is_field or (piece.kind == "WORD" and piece.text in ("Some", "None")):
            continue
        if meaning := meaning_of(place):
            skipped, name = inside_quotes(piece.text)
            yield Mention(meaning[0], name, piece.start + skipped, place, meaning[1], "" if skipped else '"')
        elif is_infix(place):
            yield from _in_infix(place)


def _in_infix(place: Place) -> Iterator[Mention]:
    skipped, text = inside_quotes(place.piece.text)
    found = list(_INFIX.finditer(text))
    words = ["", "", *(each[0] for each in found), "", ""]
    query, argument = "", 0
    for index, each in enumerate(found):
        second_last, last, word, following, second_next = words[index : index + 5]
        quotes, name = inside_quotes(word)
        kind = None
        if word in ("(", ")", ","):
            argument = argument + 1 if word == "," else 0
            query = query if word == "," else last if word == "(" and last in _QUERIES else ""
        elif query and (quotes or re.match(r"\w", word)):
            kind = Kind.ITEM if query == QueryKind.CARGO and argument else Kind.OBJECT
        elif quotes:
            sides = (
                other for sign, other in ((last, second_last), (following, second_next)) if sign[1:] == "="
            )
            fields = (side.removeprefix("event.") for side in sides if side.startswith("event."))
            kind = _IN_EVENTS.get(next(fields, ""))
        elif word.isidentifier() and word not in KEYWORDS and following != "(":
            kind = Kind.VARIABLE
        if kind:
            start = place.piece.start + skipped + each.start() + quotes
            yield Mention(kind, name, start, place, quote="" if quotes else "'")
