"""A mod or a loose file as the editor has it: its faults, and where each of its ids is written."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from components.constants import MANIFEST_SUFFIX
from content.catalog import Catalog
from content.defs.node import Node
from content.defs.sections import Section
from content.errors import ContentError, Edit, Finding, Fix, quote
from content.files import Files
from content.ron.parser import check_size, decode_source
from content.ron.pieces import pieces
from content.shelf import shelved_base
from content.source import STRING_SEARCH_CHARACTERS, Position, Source
from engine.fronts.content_tools.lint import checked, manifest_listing, neighbours_of
from engine.fronts.content_tools.lsp.names import KEYWORDS, Kind, Mention, mentions, table_of
from engine.fronts.content_tools.lsp.places import Place, places


class Buffers(Files):
    """The disk, but for the files that are open in the editor."""

    def __init__(self) -> None:
        self.texts: dict[str, str] = {}
        """By real path."""

    def has(self, path: Path) -> bool:
        return os.path.realpath(path) in self.texts or super().has(path)

    def source(self, path: Path) -> Source:
        if (text := self.texts.get(os.path.realpath(path))) is None:
            return super().source(path)
        check_size(path, len(text))
        # The editor counts a byte-order mark among the columns.
        return decode_source(path, re.sub("^\ufeff", " ", text).encode(errors="replace"))


@lru_cache(maxsize=32)
def _read(name: str, text: str) -> tuple[list[Place], list[Mention]]:
    found = places(Source(name, text))
    return found, list(mentions(found))


def places_in(source: Source) -> list[Place]:
    return _read(source.name, source.text)[0]


def mentions_in(source: Source) -> list[Mention]:
    return _read(source.name, source.text)[1]


def mention_at(source: Source, offset: int) -> Mention | None:
    return next((each for each in mentions_in(source) if each.start <= offset <= each.end), None)


def target_of(file: Path, buffers: Buffers) -> Path:
    """The manifest that lists the file, or else the file."""
    return manifest_listing(file, buffers) or file


class Project:
    def __init__(self, target: Path, mods: list[Path], buffers: Buffers) -> None:
        """Lints it. A mod's dependencies may be installed, among `mods`, or in the folders beside it."""
        is_mod = target.name.endswith(MANIFEST_SUFFIX)
        manifests = [target, *neighbours_of(target.parent)] if is_mod else []
        self.faults, catalog, self.bundle = checked(target, mods, manifests, buffers)
        self.catalog = catalog or Catalog([shelved_base()])
        self._buffers = buffers

    def _others(self, source: Source) -> Iterator[Source]:
        for path in self.bundle.contents if self.bundle else ():
            if os.path.realpath(path) != os.path.realpath(source.name):
                with suppress(ContentError):
                    yield self._buffers.source(path)

    def in_reach(self, source: Source, kind: Kind, item: int) -> Iterator[tuple[Source, Mention]]:
        """The mentions of one kind in the whole mod; or in one scenario, if such ids are its own."""
        is_shared = table_of(self.catalog, kind) is not None
        for each in (source, *self._others(source)) if is_shared else (source,):
            for mention in mentions_in(each):
                if mention.kind is kind and (is_shared or mention.place.scope.item == item):
                    yield each, mention

    def alike(self, source: Source, mention: Mention) -> list[tuple[Source, Mention]]:
        found = self.in_reach(source, mention.kind, mention.place.scope.item)
        return [pair for pair in found if pair[1].name == mention.name]

    def definitions(self, source: Source, mention: Mention) -> list[Position]:
        """Where the id is given to something: in this mod, or else in what it stands on."""
        if own := [Position(file, each.start) for file, each in self.alike(source, mention) if each.defines]:
            return own
        if mention.kind is Kind.OBJECT:
            waves = self.in_reach(source, Kind.WAVE, mention.place.scope.item)
            return [
                Position(source, w.start) for _, w in waves if w.defines and mention.name.startswith(w.name)
            ]
        if mention.kind is Kind.PART:
            return [at for name, at in self.parts(source, mention.place.scope.item) if name == mention.name]
        item = self.catalog_item(mention)
        return [item.where("id")] if item else []

    def catalog_item(self, mention: Mention) -> Node | None:
        """What holds the id and the name of the loaded definition that it stands for, if any."""
        table = table_of(self.catalog, mention.kind)
        item: Node | None = table.get(mention.name) if table else None
        return item.base if isinstance(item, Section) else item

    def parts(self, source: Source, item: int) -> Iterator[tuple[str, Position]]:
        """The sections of each catalog ship that a scenario names."""
        named = (m.name for m in mentions_in(source) if m.kind is Kind.SHIP and m.place.scope.item == item)
        for name in dict.fromkeys(filter(self.catalog.ships.__contains__, named)):
            yield from ((each.id, each.where("id")) for each in self.catalog.ships[name].design.sections)

    def check_renamable(self, source: Source, mention: Mention) -> None:
        """Raises `ContentError` for an id that is not this mod's to change, or not known in all its uses."""
        if mention.kind in (Kind.PART, Kind.WAVE):
            raise ContentError(f"a {mention.kind} is not renamed, since not every use of its id can be told")
        if not any(each.defines for _, each in self.alike(source, mention)):
            raise ContentError(f"the {mention.kind} {quote(mention.name)} is not defined here")

    def renaming(self, source: Source, mention: Mention, name: str) -> list[tuple[Source, Edit]]:
        """The edits that rename an id. Raises `ContentError` if the id cannot take that name."""
        self.check_renamable(source, mention)
        if not re.fullmatch(r"[\w./-]+", name):
            raise ContentError("an id is made of letters, digits and `_ - . /`")
        if mention.kind is Kind.VARIABLE and (not name.isidentifier() or name in KEYWORDS):
            raise ContentError(f"an expression could not read a variable called {quote(name)}")
        others = self.in_reach(source, mention.kind, mention.place.scope.item)
        taken = {each.name for _, each in others if each.defines} | {
            *(table_of(self.catalog, mention.kind) or ())
        }
        if name in taken - {mention.name}:
            raise ContentError(f"another {mention.kind} is called {quote(name)}")
        is_plain = mention.kind is Kind.VARIABLE or is_word(name)
        return [
            (file, Edit(each.start, each.end, name if is_plain else f"{each.quote}{name}{each.quote}"))
            for file, each in self.alike(source, mention)
        ]


def is_word(name: str) -> bool:
    """Whether it can be written with no quotes, where a bare id may stand."""
    return name.isascii() and name.isidentifier() and name.lower() not in ("some", "none", "inf", "nan")


def edits_of(finding: Finding) -> tuple[Edit, ...]:
    """What would carry out its hint. Nothing, if that takes a person."""
    fix, (source, offset) = finding.hint, finding.at
    if not isinstance(fix, Fix):
        return ()
    if fix.swap is None:
        return fix.edits
    old, new = fix.swap
    word = re.compile(rf"(?<!\w){re.escape(old)}(?!\w)")
    if not (old and (found := word.search(source.text, offset, offset + STRING_SEARCH_CHARACTERS))):
        return ()
    mention = mention_at(source, found.start())
    if mention and mention.name == old and not (is_word(new) or new.startswith('"')):
        new = f"{mention.quote}{new}{mention.quote}"
    return (Edit(found.start(), found.end(), new),)


def end_of_word(at: Position) -> int:
    """Where the word or string that starts there ends, within its line."""
    piece = next(
        pieces(at.source.text[at.offset : at.source.line_starts[at.line] - 1], short_strings=True), None
    )
    return at.offset + (piece.end if piece else 0)
