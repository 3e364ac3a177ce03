"""Reads texts that differ only in their literals, such as one task's layouts, with one parse.

A text is cut into its literals and the skeleton between them. For a skeleton that has been seen, the literals
that differ are put into its tree, and only the list elements that hold them are decoded again.
"""

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from content.bundles import LOOSE_ID, Bundle, drop_repeats
from content.catalog import Catalog
from content.decode.decoder import decode
from content.decode.reader import Reader
from content.defs.scenario import ContentItem
from content.errors import ContentError
from content.ron.lexer import Value, tokens
from content.ron.parser import parse
from content.shelf import shelved_base
from content.source import Source

NAME = "text.content.ron"
MOST_SKELETONS = 64
_NUMBER = r"-?[0-9]++(?:\.[0-9]++)?"
# A first line's comment, a string, a vector, or a number or bare variant that follows a space.
_LITERAL = re.compile(
    rf"""( \A//[^\n]*+ | "(?:[^"\\\n]++|\\.)*+" | \((?:{_NUMBER},\ ){{2,3}}{_NUMBER}\)
         | (?<=\ )(?:{_NUMBER}|[A-Z]\w*+)(?=[,)}}]) )""",
    re.VERBOSE,
)


def _leaves(value: Value, elements: tuple[int, ...] = ()) -> Iterator[tuple[Value, tuple[int, ...]]]:
    """Each leaf, with the `id` of every list element that it lies in."""
    if not isinstance(value.value, list):
        yield value, elements
    else:
        for part in value.value:
            for each in part if isinstance(part, tuple) else (part,):
                yield from _leaves(each, (*elements, id(each)) if value.type == "LIST" else elements)


class _Template:
    """The tree of one text, which is then changed into that of each next one."""

    def __init__(self, text: str) -> None:
        self.source = Source(NAME, text)
        self._tree = parse(self.source)
        by_offset = {leaf.offset: (leaf, elements) for leaf, elements in _leaves(self._tree)}
        found = list(_LITERAL.finditer(text))
        self._literals = [each[0] for each in found]
        self._places = [by_offset.get(each.start()) for each in found]
        self._elements: dict[int, object] = {}

    def read(self, literals: list[str]) -> tuple[ContentItem, ...] | None:
        """The items of the text with these literals. None if it has a fault, or must be parsed after all."""
        for number, (new, old) in enumerate(zip(literals, self._literals, strict=True)):
            if new != old and not (new.startswith("//") and old.startswith("//")):
                place, token = self._places[number], next(tokens(Source(NAME, new)))
                if place is None or place[0].type != token.type:
                    return None
                place[0].value, self._literals[number] = token.value, new
                for element in place[1]:
                    self._elements.pop(element, None)
        reader = Reader(self.source, LOOSE_ID)
        reader.elements, self._elements = self._elements, {}
        items: tuple[ContentItem, ...] | None = decode(reader, self._tree, tuple[ContentItem, ...])
        if reader.findings:
            return None
        self._elements = reader.elements
        return items


@lru_cache(maxsize=MOST_SKELETONS)
def _kept_for(skeleton: tuple[str, ...]) -> list[_Template]:
    """Holds its template, once there is one."""
    return []


def text_catalog(text: str, folder: Path | None = None) -> Catalog:
    """The base content and a loose file with this text, as if it lay in `folder`. Raises `ContentError`.

    The definitions are this text's. Their places are those in the first with its skeleton, on the same lines.
    """
    pieces, loose = _LITERAL.split(text), Bundle(LOOSE_ID, Path(folder or os.devnull, NAME))
    kept = _kept_for(tuple(pieces[::2]))
    try:
        if not kept:
            kept.append(_Template(text))
        items = kept[0].read(pieces[1::2])
    except ContentError:
        items = None
    if items is None:
        items = loose.read(Source(NAME, text), tuple[ContentItem, ...]) or ()
    else:
        loose.sources.append(kept[0].source)
    loose.items += items
    drop_repeats(loose)
    if loose.errors:
        raise ContentError(*loose.errors)
    return Catalog([shelved_base(), loose], chosen=loose)
