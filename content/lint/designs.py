"""Checks a ship's structure: that it can be built, holds together, and does not pass through itself."""

from collections.abc import Iterator
from typing import NamedTuple

from components.ship import CELL_M
from components.vec import Mat, Vec, cross, dot, matrix, scale, sub, transpose, unit
from content.defs.sections import Section
from content.defs.ships import STOCK_STYLES, Design, DesignSource, InlineSection
from content.design import Resolution, ResolvedDesign, ResolvedSection
from content.errors import ContentError, quote
from content.lint.report import Report
from content.lint.sections import check_magazine, check_section
from content.lint.values import check_values
from content.source import Position

OVERLAP_WITHIN_CELLS = 0.001


def check_prototype(report: Report, section: Section) -> None:
    if section.id not in report.prototypes:
        report.prototypes.add(section.id)
        check_values(report, section)
        check_section(report, section.base, section.kind)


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
    for earlier, later in _overlaps(design):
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


class _Box(NamedTuple):
    """A section's collider box: turned, and the upright bounds around that, less the tolerance."""

    low: Vec
    high: Vec
    section: int
    centre: Vec
    axes: Mat
    half: Vec

    def reach(self, direction: Vec) -> float:
        return _reach(self.axes, self.half, direction)


def _reach(axes: Mat, half: Vec, direction: Vec) -> float:
    x, y, z = axes
    return (
        half[0] * abs(dot(x, direction)) + half[1] * abs(dot(y, direction)) + half[2] * abs(dot(z, direction))
    )


def _box(index: int, section: ResolvedSection) -> _Box:
    rows, half = matrix(section.rotation), scale(section.base.collider.box, 0.5)
    x, y, z = (dot(half, (abs(a), abs(b), abs(c))) - OVERLAP_WITHIN_CELLS / 2 for a, b, c in rows)
    low, high = sub(section.position, (x, y, z)), sub(section.position, (-x, -y, -z))
    return _Box(low, high, index, section.position, transpose(rows), half)


def _overlaps(design: ResolvedDesign) -> Iterator[tuple[int, int]]:
    """Unmated pairs that interpenetrate, found in a sweep from bow to stern. Each section is blamed once."""
    mated = set(design.mates)
    crossing: list[_Box] = []
    for box in sorted(map(_box, range(len(design.sections)), design.sections), key=lambda box: box.low[2]):
        (x0, y0, z0), (x1, y1, _) = box.low, box.high
        crossing = [other for other in crossing if other.high[2] > z0]
        for other in crossing:
            if other.low[0] < x1 and x0 < other.high[0] and other.low[1] < y1 and y0 < other.high[1]:
                pair = (min(box.section, other.section), max(box.section, other.section))
                if pair not in mated and _interpenetrate(box, other):
                    yield pair
                    break
        crossing.append(box)


def _interpenetrate(a: _Box, b: _Box) -> bool:
    """Whether two boxes overlap.

    Two boxes are apart exactly when a face's normal or the cross of two edges separates them.
    """
    between = sub(b.centre, a.centre)
    for axis in (*a.axes, *b.axes, *(cross(p, q) for p in a.axes for q in b.axes)):
        if dot(axis, axis) > 1e-6:
            direction = unit(axis)
            if abs(dot(between, direction)) >= a.reach(direction) + b.reach(direction) - OVERLAP_WITHIN_CELLS:
                return False
    return True
