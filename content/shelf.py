"""Parses each file of the base content only when it is wanted, since a play uses a tenth of them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import SupportsIndex, TypeVar, cast

from components.constants import MANIFEST_SUFFIX
from content.bundles import BASE_FOLDER, BASE_ID, Bundle
from content.defs.bundle import Manifest
from content.defs.economy import PriceTable, StartRole
from content.defs.items import Item
from content.defs.scenario import ContentItem, Scenario
from content.defs.sections import Section
from content.defs.ships import Ship
from content.defs.stations import Station
from content.errors import ContentError
from content.files import CONTENT_SUFFIX
from content.ron.parser import read_source
from content.source import Source

_Item = TypeVar("_Item", bound=ContentItem)
_KIND_BY_FOLDER: dict[str, type] = {
    "sections": Section,
    "ships": Ship,
    "scenarios": Scenario,
    "items": Item,
    "stations": Station,
    "roles": StartRole,
    "economy": PriceTable,
}


@dataclass
class Shelved:
    """A base file that holds the one item it is named for."""

    bundle: Bundle
    kind: type
    id: str
    path: Path
    text: str | None = None
    """Stands in for the file: the item as another release had it."""
    _item: ContentItem | None = None

    def source(self) -> Source:
        return read_source(self.path) if self.text is None else Source(str(self.path), self.text)

    def item(self) -> ContentItem:
        if self._item is None:
            items = self.bundle.read(self.source(), tuple[ContentItem, ...])
            if self.bundle.errors:
                raise ContentError(*self.bundle.errors)
            if [(type(item), item.id) for item in items] != [(self.kind, self.id)]:
                raise ContentError(
                    f"{self.path}: must hold one `{self.kind.__name__}`, with the id `{self.id}`"
                )
            self._item = items[0]
        return self._item

    @cached_property
    def code(self) -> list[str]:
        """The file's lines, without indentation or comment lines."""
        lines = map(str.strip, self.source().text.split("\n"))
        return [line for line in lines if line and not line.startswith("//")]


@dataclass
class ShelvedBundle(Bundle):
    shelf: list[Shelved] = field(default_factory=list)

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[object, ...]:
        """Pickles only the item's name, since every process has the base content."""
        return (shelved_base, ()) if self is shelved_base() else super().__reduce_ex__(protocol)


@cache
def shelved_base() -> Bundle:
    base = ShelvedBundle(BASE_ID, BASE_FOLDER / f"{BASE_ID}{MANIFEST_SUFFIX}")
    base.manifest = base.read(base.path, Manifest)
    for relative in base.manifest.content if base.manifest else ():
        folder, _, name = relative.rpartition("/")
        path = BASE_FOLDER / relative
        if folder in _KIND_BY_FOLDER:
            base.shelf.append(Shelved(base, _KIND_BY_FOLDER[folder], name.removesuffix(CONTENT_SUFFIX), path))
        else:
            base.items += base.read(path, tuple[ContentItem, ...]) or ()
    return base


class Table(Mapping[str, _Item]):
    """One kind of item by id, in load order, later bundles replacing earlier ones."""

    def __init__(self, kind: type[_Item], bundles: Sequence[Bundle]) -> None:
        self._entries: dict[str, _Item | Shelved] = {}
        self.replaced: set[str] = set()
        for bundle in bundles:
            shelf = bundle.shelf if isinstance(bundle, ShelvedBundle) else []
            entries: list[_Item | Shelved] = [entry for entry in shelf if entry.kind is kind]
            entries += [item for item in bundle.items if isinstance(item, kind)]
            self.replaced.update(entry.id for entry in entries if entry.id in self._entries)
            self._entries.update((entry.id, entry) for entry in entries)

    def __getitem__(self, name: str) -> _Item:
        entry = self._entries[name]
        return cast(_Item, entry.item()) if isinstance(entry, Shelved) else entry

    def __contains__(self, name: object) -> bool:
        return name in self._entries

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def stock_text(self, name: str) -> str | None:
        """The RON of an item of the base content. None for one that a mod or a loose file gave."""
        entry = self._entries[name]
        return entry.source().text if isinstance(entry, Shelved) else None

    def fingerprint(self, name: str) -> object:
        """Plain data that changes whenever the item does, and needs no parsing."""
        entry = self._entries[name]
        return entry.code if isinstance(entry, Shelved) else entry


def stock_table(kind: type[_Item]) -> Table[_Item]:
    """The base content's definitions of one kind, whatever mods there are."""
    return Table(kind, [shelved_base()])
