"""A design resolved against the catalog: every prototype looked up, every patch applied, every mate found."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from math import floor
from typing import Any, NamedTuple

from msgspec import UNSET, Struct
from msgspec.structs import replace

from components.items import HOLD_PER_HULL_SECTION_G
from components.vec import Quat, Vec, add, distance, dot, rotate
from content.defs.node import Node
from content.defs.sections import Hull, Joint, Section, SectionBase, SectionKind, Turret
from content.defs.ships import (
    Design,
    DesignPrototype,
    DesignSource,
    Integrity,
    MuzzlePatch,
    Patch,
    PlacedSection,
    Presentation,
    SectionPatch,
    SectionPrototype,
    Ship,
    TurretPatch,
)
from content.errors import MOST_HINTS, ContentError, Finding, quote, suggest

MOST_SECTIONS = 2048
MOST_LINK_POINTS = 256
MATE_WITHIN_CELLS = 0.001
MATE_NORMALS_DOT = -0.999
# Link points are sorted into bins. The shift keeps round coordinates off the bins' edges.
_BINS_PER_CELL = 64.0
_BIN_SHIFT = 0.37
# No sound design has this many points in one bin, and comparing them all would take quadratic time.
_MOST_IN_BIN = 32


class ResolvedSection(Struct, frozen=True):
    """One section as it is built. `position` is its centre in the ship's frame, in cells."""

    id: str
    prototype: str | None
    position: Vec
    rotation: Quat
    base: SectionBase
    kind: SectionKind


class ResolvedDesign(Struct, frozen=True):
    """A ship as it is built. `mates` holds each joined pair of indices into `sections`, lower first."""

    sections: tuple[ResolvedSection, ...]
    mates: tuple[tuple[int, int], ...]
    integrity: Integrity
    presentation: Presentation

    @property
    def hold_g(self) -> int:
        return HOLD_PER_HULL_SECTION_G * sum(
            isinstance(each.kind, Hull) and each.kind.holds_cargo for each in self.sections
        )


class Resolution(NamedTuple):
    """A resolved design, with what lint needs to judge it."""

    design: ResolvedDesign
    crowded: list[tuple[int, str]]  # section index and id of each link point with more than one mate


def resolve(source: DesignSource, ships: Mapping[str, Ship], prototypes: Mapping[str, Section]) -> Resolution:
    """Looks up a design's prototypes and applies its patches.

    Raises `ContentError` if the design names something that is not there.
    """
    faults: list[Finding] = []
    design, patches = _find_design(source, ships, faults)
    if len(design.sections) > MOST_SECTIONS:
        message = f"a ship may have at most {MOST_SECTIONS} sections, not {len(design.sections)}"
        raise ContentError(Finding("error", "limit", design.at, message))
    built = [_build(placed, patches.get(placed.id), prototypes, faults) for placed in design.sections]
    if faults:
        raise ContentError(*faults)
    sections = tuple(section for section in built if section is not None)
    mates, crowded = find_mates(sections)
    resolved = ResolvedDesign(sections, mates, design.integrity, design.presentation)
    return Resolution(resolved, crowded)


def _hint(name: str, known: Iterable[str], faults: list[Finding]) -> str:
    return suggest(name, known) if len(faults) < MOST_HINTS else ""


def _find_design(
    source: DesignSource, ships: Mapping[str, Ship], faults: list[Finding]
) -> tuple[Design, Mapping[str, SectionPatch]]:
    if not isinstance(source, DesignPrototype):
        return source, {}
    if source.id not in ships:
        message = f"unknown ship design {quote(source.id)}"
        raise ContentError(
            Finding(
                "error", "unknown-design", source.where("id"), message, suggest(source.id, ships), source.id
            )
        )
    design = ships[source.id].design
    ids = dict.fromkeys(placed.id for placed in design.sections)
    for name, patch in source.section_patches.items():
        if name not in ids:
            message = f"{quote(source.id)} has no section {quote(name)} to patch"
            faults.append(Finding("error", "bad-patch", patch.at, message, _hint(name, ids, faults)))
    return design, source.section_patches


def _build(
    placed: PlacedSection,
    change: SectionPatch | None,
    prototypes: Mapping[str, Section],
    faults: list[Finding],
) -> ResolvedSection | None:
    source = placed.source
    if isinstance(source, SectionPrototype):
        if source.id not in prototypes:
            message, hint = (
                f"unknown section prototype {quote(source.id)}",
                _hint(source.id, prototypes, faults),
            )
            faults.append(Finding("error", "unknown-prototype", source.where("id"), message, hint, source.id))
            return None
        prototype = prototypes[source.id]
        name, (base, kind) = source.id, _patched(prototype.base, prototype.kind, source.patch, faults)
    else:
        name, base, kind = None, source.base, source.kind
    if len(base.link_points) > MOST_LINK_POINTS:
        message = f"a section may have at most {MOST_LINK_POINTS} link points"
        raise ContentError(Finding("error", "limit", base.where("link_points"), message))
    if change is None:
        return ResolvedSection(placed.id, name, placed.position, placed.rotation, base, kind)
    position, rotation = change.position or placed.position, change.rotation or placed.rotation
    return ResolvedSection(placed.id, name, position, rotation, *_patched(base, kind, change.config, faults))


def _patched(
    base: SectionBase, kind: SectionKind, patch: Patch, faults: list[Finding]
) -> tuple[SectionBase, SectionKind]:
    if patch.health is not None:
        base = replace(base, health=patch.health)
    if patch.kind is None:
        return base, kind
    if patch.kind.spelling() != kind.spelling():
        message = f"a `{patch.kind.spelling()}` patch cannot apply to a `{kind.spelling()}` section"
        faults.append(Finding("error", "bad-patch", patch.kind.at, message))
        return base, kind
    changes = _given(patch.kind)
    if isinstance(patch.kind, TurretPatch) and isinstance(kind, Turret):
        muzzles = changes.pop("muzzles")
        known = [joint.muzzle.id for joint in joints(kind.root) if joint.muzzle]
        for name in muzzles:
            if name not in known:
                message = f"this turret has no muzzle {quote(name)} to patch"
                faults.append(
                    Finding("error", "bad-patch", muzzles[name].at, message, _hint(name, known, faults))
                )
        changes["root"] = _patched_joint(kind.root, muzzles)
    return base, replace(kind, **changes)


def _given(patch: Node) -> dict[str, Any]:
    """The fields that a patch sets. What leaves a field alone is `None`, or UNSET where `None` clears it."""
    return {
        name: getattr(patch, name)
        for name, default in zip(patch.__struct_fields__, patch.__struct_defaults__, strict=True)
        if getattr(patch, name) is not (UNSET if default is UNSET else None)
    }


def _patched_joint(joint: Joint, muzzles: Mapping[str, MuzzlePatch]) -> Joint:
    muzzle = joint.muzzle
    if muzzle is not None and muzzle.id in muzzles:
        muzzle = replace(muzzle, **_given(muzzles[muzzle.id]))
    return replace(
        joint, muzzle=muzzle, children=tuple(_patched_joint(child, muzzles) for child in joint.children)
    )


def joints(root: Joint) -> Iterator[Joint]:
    """A turret's joints, each before those that it carries."""
    yield root
    for child in root.children:
        yield from joints(child)


def find_mates(
    sections: tuple[ResolvedSection, ...],
) -> tuple[tuple[tuple[int, int], ...], list[tuple[int, str]]]:
    """Each joined pair of sections, and each link point that has more than one mate."""
    bins: dict[tuple[int, ...], list[tuple[int, str, Vec, Vec]]] = {}
    pairs: set[tuple[int, int]] = set()
    mate_counts: dict[tuple[int, str], int] = {}
    turned: dict[tuple[int, Quat], list[tuple[str, Vec, Vec]]] = {}
    for index, section in enumerate(sections):
        points, turn = section.base.link_points, section.rotation
        if (id(points), turn) not in turned:
            turned[id(points), turn] = [
                (p.id, rotate(turn, p.position), rotate(turn, p.normal)) for p in points
            ]
        for name, offset, normal in turned[id(points), turn]:
            place = add(section.position, offset)
            for nearby in _bins_near(place):
                for other, other_name, other_place, other_normal in bins.get(nearby, ()):
                    facing = other != index and dot(normal, other_normal) <= MATE_NORMALS_DOT
                    if facing and distance(place, other_place) <= MATE_WITHIN_CELLS:
                        pairs.add((other, index))
                        for point in ((other, other_name), (index, name)):
                            mate_counts[point] = mate_counts.get(point, 0) + 1
            own = bins.setdefault(_bin(place, 0.0), [])
            if len(own) < _MOST_IN_BIN:
                own.append((index, name, place, normal))
            else:
                mate_counts[index, name] = _MOST_IN_BIN
    return tuple(sorted(pairs)), [point for point, count in mate_counts.items() if count > 1]


def _bin(place: Vec, nudge_cells: float) -> tuple[int, int, int]:
    shift = _BIN_SHIFT + nudge_cells * _BINS_PER_CELL
    x, y, z = place
    return (
        floor(x * _BINS_PER_CELL + shift),
        floor(y * _BINS_PER_CELL + shift),
        floor(z * _BINS_PER_CELL + shift),
    )


def _bins_near(place: Vec) -> list[tuple[int, ...]]:
    low, high = _bin(place, -MATE_WITHIN_CELLS), _bin(place, MATE_WITHIN_CELLS)
    return [low] if low == high else list(product(*(range(a, b + 1) for a, b in zip(low, high, strict=True))))
