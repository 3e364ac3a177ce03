"""Designs that were changed in play.

Such a design's key is that of the one that it was built to, a `+`, and the changes as JSON. So state needs
nothing more to name a refitted design, and ships that were changed alike share a blueprint.
"""

from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from components.vec import IDENTITY, ZERO
from content.catalog import Catalog
from content.design import MOST_SECTIONS, ResolvedDesign, ResolvedSection, find_mates
from content.errors import ContentError, quote

Cells = Annotated[float, Meta(ge=-1e6, le=1e6)]
Share = Annotated[float, Meta(ge=-1.01, le=1.01)]


class Change(NamedTuple):
    """What stands under a section id, in place of what the design has there."""

    section: str
    prototype: str | None
    """None for nothing."""
    position: tuple[Cells, Cells, Cells] = ZERO
    rotation: tuple[Share, Share, Share, Share] = IDENTITY


def base_key(key: str) -> str:
    """The key of the design as it was before any change."""
    return key.partition("+")[0]


def changes_of(key: str) -> list[Change]:
    written = key.partition("+")[2]
    return msgspec.json.decode(written, type=list[Change]) if written else []


def changed_key(catalog: Catalog, key: str, change: Change) -> str:
    """The key after one more change. It lists only what differs, so undoing a change undoes the key."""
    base = base_key(key)
    changes = {each.section: each for each in changes_of(key)} | {change.section: change}
    built = next((each for each in catalog.design(base).sections if each.id == change.section), None)
    if built == (placed(catalog, change) if change.prototype else None):
        del changes[change.section]
    return f"{base}+{msgspec.json.encode(list(changes.values())).decode()}" if changes else base


def placed(catalog: Catalog, change: Change) -> ResolvedSection:
    """The section that a change puts in."""
    if change.prototype is None or change.prototype not in catalog.sections:
        raise ContentError(f"no section in the loaded content has the id {quote(change.prototype or '')}")
    made = catalog.sections[change.prototype]
    return ResolvedSection(change.section, made.id, change.position, change.rotation, made.base, made.kind)


def design_of(catalog: Catalog, key: str) -> ResolvedDesign:
    """The design under any key. A swapped section keeps its place in the order, and added ones come last."""
    design = catalog.design(base_key(key))
    if not (changes := changes_of(key)):
        return design
    by_id = {section.id: section for section in design.sections}
    for change in changes:
        if change.prototype is None:
            del by_id[change.section]
        else:
            by_id[change.section] = placed(catalog, change)
    if not 0 < len(by_id) <= MOST_SECTIONS:
        raise ContentError(f"a ship has from 1 to {MOST_SECTIONS} sections, not {len(by_id)}")
    sections = tuple(by_id.values())
    return replace(design, sections=sections, mates=find_mates(sections)[0])
