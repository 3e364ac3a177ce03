"""Moves a fault that shows in the base content, or in a dependency, to the replacement that causes it."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from components.text import counted
from content.catalog import Catalog
from content.defs.scenario import ContentItem
from content.errors import Finding, quote

MOST_TRIALS = 16
"""Each trial lints everything again without one replacement. The likeliest are tried first."""
_MOST_NAMED = 4


def replacements(catalog: Catalog) -> list[tuple[int, ContentItem]]:
    """Each part that takes an earlier one's place, with the number of its bundle."""
    tables = (catalog.sections, catalog.ships, catalog.stations, catalog.items)
    replaced = {id(table[name]) for table in tables for name in table.replaced}
    numbered = enumerate(catalog.bundles[1:], 1)
    return [(number, item) for number, bundle in numbered for item in bundle.items if id(item) in replaced]


def blamed(catalog: Catalog, check: Callable[[Catalog], list[Finding]]) -> list[Finding]:
    """The findings of `check`, where those that one replacement causes in earlier bundles become one."""
    findings = check(catalog)
    if not findings or not (suspects := replacements(catalog)):
        return findings
    homes = {source: number for number, bundle in enumerate(catalog.bundles) for source in bundle.sources}
    unblamed = [f for f in findings if homes.get(f.at.source, len(catalog.bundles)) < suspects[-1][0]]
    suspects.sort(key=lambda pair: not any(f'"{pair[1].id}"' in f.at.source.text for f in unblamed))
    caused: dict[int, list[Finding]] = {}
    is_plain = len(suspects) == 1 and not any(homes[f.at.source] for f in unblamed)
    for trial, (number, item) in enumerate(() if is_plain else suspects[:MOST_TRIALS]):
        if earlier := [f for f in unblamed if homes[f.at.source] < number]:
            staying = set(check(_without(catalog, number, item)))
            caused[trial] = [f for f in earlier if f not in staying]
            unblamed = [f for f in unblamed if f not in caused[trial]]
    # The base content is sound by itself, so the likeliest suspect answers for what is left there.
    caused.setdefault(0, []).extend(f for f in unblamed if not homes[f.at.source])
    moved = {f for each in caused.values() for f in each}
    kept = [f for f in findings if f not in moved]
    return kept + [_summary(suspects[trial][1], each) for trial, each in caused.items() if each]


def _without(catalog: Catalog, number: int, item: ContentItem) -> Catalog:
    bundles = list(catalog.bundles)
    bundles[number] = replace(
        bundles[number], items=[each for each in bundles[number].items if each is not item]
    )
    return Catalog(bundles)


def _summary(item: ContentItem, faults: list[Finding]) -> Finding:
    first = min(faults, key=lambda f: f.level != "error")
    names = list(dict.fromkeys(Path(f.at.file).name.partition(".")[0] for f in (first, *faults)))
    more = f" and {counted(len(names) - _MOST_NAMED, 'other')}" if names[_MOST_NAMED:] else ""
    message = (
        f"replacing {quote(item.id)} breaks {', '.join(map(quote, names[:_MOST_NAMED]))}{more}:"
        f" in the first, {first.message}"
    )
    hint = "a replacement is whole, so start from a copy of the old one, or else give this an id of its own"
    return Finding(first.level, first.rule, item.at, message, hint)
