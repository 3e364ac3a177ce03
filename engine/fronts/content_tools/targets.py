"""Finds what an `ID_OR_FILE` argument means, and lays out rows of text."""

import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from components.text import printable
from content.catalog import Catalog, load_catalog
from content.defs.items import Item
from content.defs.node import Node
from content.defs.scenario import Campaign, Scenario
from content.defs.sections import Section
from content.defs.ships import Ship
from content.defs.stations import Station
from content.errors import ContentError, quote, suggest
from content.lint import check_catalog_station, check_ship, check_start

Target = Scenario | Ship | Station | Section | Campaign | Item
DRAWN = (Scenario, Ship, Station)
"""The kinds that have a picture, in the order in which a file stands for them."""


def print_warnings(warnings: Iterable[str]) -> None:
    for warning in warnings:
        print(warning, file=sys.stderr)


def find_target(word: str, mods: Sequence[Path], *, strict: bool = False) -> tuple[Catalog, Target]:
    """The item with this id, or else the first scenario of this file or mod, or failing that its first item.

    A scenario, ship or station with lint errors is refused, since nothing true could be said of it. If
    `strict`, so is a named mod that is switched off.
    """
    catalog = load_catalog(None, mods)
    tables = (
        catalog.scenarios,
        catalog.ships,
        catalog.stations,
        catalog.sections,
        catalog.campaigns,
        catalog.items,
    )
    target: Target | None = next((table[word] for table in tables if word in table), None)
    if target is None and (os.path.exists(word) or word.endswith((".ron", ".zip"))):  # noqa: PTH110
        catalog = load_catalog(Path(word), mods)
        items = [item for item in catalog.bundles[-1].items if isinstance(item, Target)]
        target = min(items, key=lambda item: [not isinstance(item, kind) for kind in DRAWN], default=None)
        if target is None:
            raise ContentError(f"{word}: holds no scenario, ship, station, section, campaign or item")
    for mod in catalog.switched_off if strict else ():
        if any(mod.path.is_relative_to(path) for path in mods):
            raise ContentError(*mod.errors)
    print_warnings(catalog.warnings)
    if target is None:
        names = [name for table in tables for name in table]
        hint = suggest(word, names, "`voidhelm content list` gives the ids; for a mod's own, add --mod PATH")
        raise ContentError(f"no file or id {quote(word)}: {hint}")
    if isinstance(target, Scenario):
        print_warnings(check_start(catalog, target.id))
    elif isinstance(target, Ship):
        print_warnings(check_ship(catalog, target.id))
    elif isinstance(target, Station):
        print_warnings(check_catalog_station(catalog, target.id))
    return catalog, target


def origin(catalog: Catalog, item: Node) -> str:
    """The mod, or loose file, that an item comes from."""
    bundle = catalog.bundle_of(item)
    return "" if bundle is None else bundle.id if bundle.manifest else bundle.path.name


def print_rows(heading: str, rows: Iterable[Sequence[str]]) -> None:
    """A heading over aligned columns, or nothing when there are no rows."""
    cells = [[printable(cell) for cell in row] for row in rows]
    if not cells:
        return
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    print(printable(heading))
    for row in cells:
        print("  " + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
