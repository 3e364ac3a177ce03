"""Where a new section may stand on a design. Lengths are in cells."""

from collections.abc import Iterable, Iterator, Sequence
from math import sqrt
from typing import NamedTuple

from msgspec.structs import replace

from components.vec import (
    FORWARD,
    IDENTITY,
    UP,
    Quat,
    Vec,
    add,
    along,
    compose,
    distance,
    dot,
    length,
    rotate,
    scale,
    sub,
    unit,
)
from content.defs import sections as kinds
from content.design import MATE_NORMALS_DOT, ResolvedSection
from content.overlap import OVERLAP_WITHIN_CELLS, Box, box_of, meet, turned_box

LANE_CELLS = 1000.0
ROOT_HALF = sqrt(0.5)
FACINGS: tuple[Quat, ...] = (
    IDENTITY,
    (ROOT_HALF, 0.0, 0.0, ROOT_HALF),
    (-ROOT_HALF, 0.0, 0.0, ROOT_HALF),
    (0.0, ROOT_HALF, 0.0, ROOT_HALF),
    (0.0, -ROOT_HALF, 0.0, ROOT_HALF),
    (0.0, 1.0, 0.0, 0.0),
)
ROLLS: tuple[Quat, ...] = (
    IDENTITY,
    (0.0, 0.0, 1.0, 0.0),
    (0.0, 0.0, ROOT_HALF, ROOT_HALF),
    (0.0, 0.0, -ROOT_HALF, ROOT_HALF),
)
TURNS = tuple(compose(facing, roll) for facing in FACINGS for roll in ROLLS)
"""The 24 ways to stand square to a section. The first four look ahead."""


class Socket(NamedTuple):
    host: ResolvedSection
    id: str
    point: Vec
    normal: Vec


class Place(NamedTuple):
    section: ResolvedSection
    host: str
    socket: str


def _working_way(kind: kinds.SectionKind) -> Vec | None:
    """The way, in its own frame, that a section needs kept clear."""
    if isinstance(kind, kinds.Hull | kinds.Controller):
        return None
    if isinstance(kind, kinds.Torpedo):
        return rotate(kind.spawn_rotation, UP)
    return (
        UP
        if isinstance(kind, kinds.Turret)
        else scale(FORWARD, -1.0)
        if isinstance(kind, kinds.Thruster)
        else FORWARD
    )


def _lane(index: int, section: ResolvedSection) -> Box | None:
    """The space in front of its muzzle, exhaust, door or collar."""
    if (way := _working_way(section.kind)) is None:
        return None
    axis = max(range(3), key=lambda each: abs(way[each]))
    half, offset = list(scale(section.base.collider.box, 0.5)), [0.0, 0.0, 0.0]
    offset[axis] = (half[axis] + LANE_CELLS / 2.0) * (1.0 if way[axis] > 0.0 else -1.0)
    half[axis] = LANE_CELLS / 2.0
    centre = add(section.position, rotate(section.rotation, (offset[0], offset[1], offset[2])))
    return turned_box(index, centre, section.rotation, (half[0], half[1], half[2]))


def _juts(box: Box, port: ResolvedSection) -> bool:
    """Whether a box reaches past the plane of a port's face, where it would strike the ship's partner."""
    outward = unit(rotate(port.rotation, FORWARD))
    face = along(port.position, outward, port.base.collider.box[2] / 2.0)
    return dot(sub(box.centre, face), outward) + box.reach(outward) > 10.0 * OVERLAP_WITHIN_CELLS


class Layout:
    """The sections of a design, lost ones too, and the space that they take and need."""

    def __init__(self, sections: Sequence[ResolvedSection]) -> None:
        self.sections = sections
        self._boxes = [box_of(index, section) for index, section in enumerate(sections)]
        self._lanes = [lane for index, section in enumerate(sections) if (lane := _lane(index, section))]
        self._ports = [section for section in sections if isinstance(section.kind, kinds.Docking)]

    def fault(self, new: ResolvedSection) -> str | None:
        """Why a section cannot stand where it is placed."""
        box = box_of(len(self.sections), new)
        if hit := next((each for each in self._boxes if meet(box, each)), None):
            return f"it would overlap {self.sections[hit.section].id}"
        if hit := next((each for each in self._lanes if meet(box, each)), None):
            return f"it would block {self.sections[hit.section].id}"
        if port := next((each for each in self._ports if _juts(box, each)), None):
            return f"it would stand out past the face of {port.id}"
        lane = _lane(box.section, new)
        if lane and (hit := next((each for each in self._boxes if meet(lane, each)), None)):
            return f"it would be blocked by {self.sections[hit.section].id}"
        if isinstance(new.kind, kinds.Docking) and (
            hit := next((b for b in self._boxes if _juts(b, new)), None)
        ):
            return f"{self.sections[hit.section].id} would stand out past its face"
        return None

    def _is_open(self, point: Vec, normal: Vec) -> bool:
        x, y, z = along(point, normal, 0.05)
        return not any(
            low[0] < x < high[0] and low[1] < y < high[1] and low[2] < z < high[2]
            for low, high, *_ in self._boxes
        )

    def sockets(self, hosts: Sequence[int]) -> list[Socket]:
        """The open link points of these sections: those of hull cells first, from the middle out."""
        found = []
        for host in (self.sections[index] for index in hosts):
            for link in host.base.link_points:
                point = add(host.position, rotate(host.rotation, link.position))
                if self._is_open(point, normal := rotate(host.rotation, link.normal)):
                    found.append(Socket(host, link.id, point, normal))
        return sorted(
            found, key=lambda each: (not isinstance(each.host.kind, kinds.Hull), length(each.point))
        )


def _tidy(place: Vec) -> Vec:
    x, y, z = (round(axis * 10_000.0) / 10_000.0 + 0.0 for axis in place)
    return x, y, z


def places(part: ResolvedSection, sockets: list[Socket]) -> Iterable[Place]:
    """The places to try, best first. A beam's reach is short, so it goes as far forward as it can."""
    found = _matings(part, sockets)
    if isinstance(part.kind, kinds.Mining):
        return sorted(found, key=lambda place: (place.section.position[2], length(place.section.position)))
    return found


def _matings(part: ResolvedSection, sockets: list[Socket]) -> Iterator[Place]:
    """Each way in which a part mates with these sockets. Drives, beams and railguns only ever look ahead."""
    looks_ahead = isinstance(part.kind, kinds.Thruster | kinds.Mining | kinds.Railgun)
    ways = [
        (turn, rotate(turn, link.position), rotate(turn, link.normal))
        for turn in (TURNS[: len(ROLLS)] if looks_ahead else TURNS)
        for link in part.base.link_points
    ]
    for host, socket, point, normal in sockets:
        for turn, offset, facing in ways:
            if dot(normal, facing) <= MATE_NORMALS_DOT:
                yield Place(replace(part, position=_tidy(sub(point, offset)), rotation=turn), host.id, socket)


def same_footprint(a: ResolvedSection, b: ResolvedSection) -> bool:
    return (
        type(a.kind) is type(b.kind)
        and distance(a.base.collider.box, b.base.collider.box) < OVERLAP_WITHIN_CELLS
    )


def stands_in_for(new: ResolvedSection, old: ResolvedSection) -> bool:
    """Whether a swap keeps every joint, wherever the old section is."""
    points = [link.position for link in new.base.link_points]
    return same_footprint(old, new) and all(link.position in points for link in old.base.link_points)
