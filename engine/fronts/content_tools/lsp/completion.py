"""What may be written at the cursor."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Literal, NamedTuple

from content.defs.actions import HINT_VERBS
from content.defs.expressions import Function, QueryKind
from content.defs.node import Fielded, Mark, Node, Positional
from content.defs.objects import ORE_BY_ASTEROID_KIND, TYPE_NAMES
from content.defs.payloads import BINDINGS, PAYLOADS
from content.defs.shapes import Shape, fields_of, required_fields
from content.defs.ships import STOCK_STYLES
from content.lint.ships import BUTTON_NAMES
from content.ron.pieces import Piece
from content.source import Source
from engine.fronts.content_tools.lsp.hover import about_field, about_member, about_variant, members
from engine.fronts.content_tools.lsp.names import Kind, Mention, inside_quotes, is_infix, mentions, table_of
from engine.fronts.content_tools.lsp.places import Place
from engine.fronts.content_tools.lsp.projects import Project, is_word, mentions_in, places_in

_CURSOR = "\u01c2"
"""A letter that is put at the cursor, so that there is a word there to find the place of."""
_STOCK_WORDS: dict[str, Iterable[str]] = {
    "type_name": TYPE_NAMES.values(),
    "other_type_name": TYPE_NAMES.values(),
    "kind": ORE_BY_ASTEROID_KIND,
    "asteroid_kinds": ORE_BY_ASTEROID_KIND,
    "verb": HINT_VERBS,
    "style": STOCK_STYLES,
}


class Offer(NamedTuple):
    label: str
    sort: Literal["field", "variant", "value", "id", "function"]
    text: str
    about: str = ""
    snippet: str = ""
    """In place of `text`, for an editor that takes snippets."""


class Completion(NamedTuple):
    """The offers, and the offsets between which one of them goes."""

    start: int
    end: int
    offers: list[Offer]


def complete(project: Project, source: Source, offset: int) -> Completion:
    marked = Source(source.name, f"{source.text[:offset]}{_CURSOR}{source.text[offset:]}")
    place = next((each for each in places_in(marked) if each.piece.start <= offset < each.piece.end), None)
    if place is None:
        return Completion(offset, offset, [])
    mention, piece = next((m for m in mentions([place]) if m.start <= offset <= m.end), None), place.piece
    skipped, written = inside_quotes(piece.text)
    start, end = piece.start + skipped, piece.start + skipped + len(written)
    offers = [*_ids(project, marked, mention)] if mention else []
    if mention:
        start, end = mention.start, mention.end
    if is_infix(place):
        if mention is None:
            words = re.finditer(r"\w+", written)
            start, end = next(
                ((start + w.start(), start + w.end()) for w in words if _CURSOR in w[0]), (end, end)
            )
        offers += _in_expression(mention, marked.text.endswith("event.", 0, start))
    elif _wants_field(place, marked):
        offers = [*_fields(place)]
    else:
        offers += _values(project, place)
    if not start <= offset < end:
        return Completion(offset, offset, [])
    # A string that has no closing quote yet runs on over what follows it.
    return Completion(start, offset if _is_open(piece) else end - len(_CURSOR), offers)


def _is_open(piece: Piece) -> bool:
    return piece.kind == "STRING" and not piece.text.rstrip("#").endswith('"')


def _wants_field(place: Place, source: Source) -> bool:
    scope = place.scope
    if scope.cls is None or place.key is not None or place.piece.kind != "WORD":
        return False
    return place.is_field or not scope.elements or "unwrap_variant_newtypes" in source.text


def _fields(place: Place) -> Iterator[Offer]:
    cls = place.scope.cls
    assert cls is not None
    for name in (name for name in cls.__struct_fields__ if name not in place.scope.given):
        yield Offer(name, "field", name if place.is_field else f"{name}: ", about_field(cls, name))


def _ids(project: Project, source: Source, mention: Mention) -> Iterator[Offer]:
    kind, item = mention.kind, mention.place.scope.item
    if mention.defines and kind is not Kind.VARIABLE:
        return
    names = [each.name for _, each in project.in_reach(source, kind, item) if each.defines]
    names += table_of(project.catalog, kind) or ()
    if kind is Kind.PART:
        names += [name for name, _ in project.parts(source, item)]
    if kind is Kind.OBJECT and mention.place.slot.field in ("id", "other_id"):
        waves = (each for each in mentions_in(source) if each.kind is Kind.WAVE and each.defines)
        names += [each.name for each in waves if each.place.scope.item == item]
    if (shape := mention.place.slot.shape) and Mark.BINDABLE in shape.marks:
        names += BINDINGS
    may_be_bare = kind is Kind.ITEM or mention.quote == "'"
    for name in dict.fromkeys(name for name in names if _CURSOR not in name):
        quote = "" if may_be_bare and is_word(name) else mention.quote
        yield Offer(name, "id", f"{quote}{name}{quote}")


def _in_expression(mention: Mention | None, is_event_field: bool) -> Iterator[Offer]:
    if is_event_field:
        fields = dict.fromkeys(field for each in PAYLOADS.values() for field in each)
        yield from (Offer(field, "field", field) for field in fields)
    elif mention is None or mention.kind is Kind.VARIABLE:
        yield from (Offer(each.value, "function", each.value) for each in (*QueryKind, *Function))


def _values(project: Project, place: Place) -> Iterator[Offer]:
    slot = place.slot
    if slot.shape is None:
        return
    if place.piece.kind == "WORD":
        for name, cls in slot.variants.items():
            text, snippet = (name, "") if place.following == "(" else (_form(cls, False), _form(cls, True))
            yield Offer(name, "variant", text, about_variant(cls), snippet)
        yield from (Offer(name, "value", name, about_member(each)) for name, each in members(slot).items())
        bare = ("true", "false") if bool in slot.shape.choices else ()
        buttons = next((names for cls, names in BUTTON_NAMES.items() if cls is slot.owner), ())
        yield from (Offer(name, "value", name) for name in (*bare, *buttons))
    if str in slot.shape.choices:
        words = [*_STOCK_WORDS.get(slot.field, ())]
        if Mark.ASSET in slot.shape.marks and project.bundle and project.bundle.manifest:
            words += [f"self://{each}" for each in project.bundle.manifest.resources]
        quote = '"' * (place.piece.kind == "WORD")
        yield from (Offer(word, "value", f"{quote}{word}{quote}") for word in words)


@cache
def _form(cls: type[Node], as_snippet: bool) -> str:
    """A variant with its brackets; as a snippet, also with a stop at each field that it needs."""
    needed = required_fields(cls) if as_snippet else ()
    stops = [_stop(fields_of(cls)[name], number) for number, name in enumerate(needed, 1)]
    if issubclass(cls, Positional):
        return cls.spelling() + (f"({', '.join(stops)})" if cls.__struct_fields__ else "")
    inside = ", ".join(f"{name}: {stop}" for name, stop in zip(needed, stops, strict=True))
    inside = inside or ("$1" if as_snippet and cls.__struct_fields__ else "")
    return cls.spelling() + (f"({inside})" if issubclass(cls, Fielded) else f"(({inside}))")


def _stop(shape: Shape, number: int) -> str:
    is_string = str in shape.choices and Mark.IDENTIFIER not in shape.marks
    return f'"${number}"' if is_string or Mark.CONDITION in shape.marks else f"${number}"
