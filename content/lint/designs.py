"""Checks a ship's structure: that it can be built, holds together, and does not pass through itself."""

from collections.abc import Iterator

from components.ship import CELL_M
from content.defs.objects import ObjectBase
from content.defs.sections import Section
from content.defs.ships import STOCK_STYLES, Design, DesignSource, InlineSection, PlacedSection
from content.design import Resolution, ResolvedDesign
from content.errors import ContentError, quote
from content.lint.report import Report
from content.lint.sections import check_magazine, check_section
from content.lint.values import check_values
from content.overlap import overlaps
from content.source import Position


def check_prototype(report: Report, section: Section) -> None:
    if section.id not in report.prototypes:
        report.prototypes.add(section.id)
        check_values(report, section)
        check_section(report, section.base, section.kind)


def check_slash(report: Report, named: ObjectBase | PlacedSection) -> None:
    if "/" in named.id:
        message = f"the id {quote(named.id)} has a `/`, which Nova Protocol refuses from format 0.16 on"
        report.warn("slash-in-id", named.where("id"), message)


def check_design(report: Report, source: DesignSource) -> ResolvedDesign | None:
    """The design, if it can be built. Each is checked once, however often it is spawned."""
    key = report.catalog.design_key(source)
    if key not in report.designs:
        report.designs[key] = _checked(report, source, key)
    return report.designs[key]


def _checked(report: Report, source: DesignSource, key: str) -> ResolvedDesign | None:
    catalog = report.catalog
    if not isinstance(source, Design) and source.id in catalog.ships:
        check_values(report, catalog.ships[source.id])
    try:
        resolution = catalog.resolution(key)
    except ContentError as error:
        for finding in error.findings:
            report.add(finding)
        return None
    design = resolution.design
    written = source if isinstance(source, Design) else catalog.ships[source.id].design
    patches = {} if isinstance(source, Design) else source.section_patches
    places = [patches.get(placed.id, placed).at for placed in written.sections]
    if not design.sections:
        report.error("empty-design", written.at, "a ship needs at least one section")
    seen: set[str] = set()
    for placed, section, at in zip(written.sections, design.sections, places, strict=True):
        if placed.id in seen:
            report.error("repeated-section", placed.at, f"the section id {quote(placed.id)} is used twice")
        seen.add(placed.id)
        check_slash(report, placed)
        if isinstance(placed.source, InlineSection):
            original = placed.source.kind
            check_section(report, placed.source.base, original)
        else:
            original = catalog.sections[placed.source.id].kind
            check_prototype(report, catalog.sections[placed.source.id])
        if section.kind is not original:
            check_magazine(report, section.kind, at)
    if (style := design.presentation.style) is not None:
        message = "unknown style {}, so the skin is drawn plain"
        at = design.presentation.where("style")
        report.unknown("warning", "unknown-style", at, message, style, [*STOCK_STYLES, *catalog.styles])
    _check_structure(report, resolution, places)
    return design


def _check_structure(report: Report, resolution: Resolution, places: list[Position]) -> None:
    design = resolution.design
    ids = [quote(section.id) for section in design.sections]
    for index, point in resolution.crowded:
        report.error(
            "two-mates", places[index], f"link point {quote(point)} of {ids[index]} has more than one mate"
        )
    for earlier, later in overlaps(design):
        hint = "positions are centres, in cells; only directly mated sections may pass into each other"
        report.error("overlap", places[later], f"{ids[later]} overlaps {ids[earlier]}", hint)
    for piece in sorted(_pieces(design), key=len, reverse=True)[1:]:
        first = min(piece)
        others = f", with the {len(piece) - 1} joined to it," if len(piece) > 1 else ""
        hint = (
            "a link point must meet a neighbour's face to face: a drive joins only by its -Z face, and a"
            " turret by its base, 0.75 from the centre of the cell under it"
        )
        if all(part % CELL_M == 0.0 for part in design.sections[first].position) and any(
            design.sections[first].position
        ):
            hint = f"a section's position is in cells of {CELL_M:g} m, not in metres"
        report.error(
            "split-design", places[first], f"{ids[first]}{others} is not joined to the rest of the ship", hint
        )


def _pieces(design: ResolvedDesign) -> Iterator[list[int]]:
    neighbours: list[list[int]] = [[] for _ in design.sections]
    for a, b in design.mates:
        neighbours[a].append(b)
        neighbours[b].append(a)
    reached = [False] * len(neighbours)
    for start in range(len(neighbours)):
        if reached[start]:
            continue
        piece, reached[start] = [start], True
        for index in piece:
            for neighbour in neighbours[index]:
                if not reached[neighbour]:
                    reached[neighbour] = True
                    piece.append(neighbour)
        yield piece
