"""Writes the ship designs that tasks make for themselves."""

from collections.abc import Iterable

from bench.tasks.scene import number, quoted, vector
from components.vec import IDENTITY, Quat, Vec

PUSH_PER_MAGNITUDE = 640.0
"""A thruster of magnitude 1 gives a hull of one cell this many m/s²."""
GIG = "task_gig"
GIG_MASS = 9.0
GIG_PORT_M = 25.0
"""From its centre of mass to the face of its collar."""


def section(id: str, prototype: str, cell: Vec, turn: Quat = IDENTITY, magnitude: float = 0.0) -> str:
    """One stock section. A thruster takes a `magnitude`."""
    patch = f", patch: (kind: Thruster((magnitude: {number(magnitude, 4)})))" if magnitude else ""
    source = f'Prototype(id: "{prototype}_section"{patch})'
    return f'(id: "{id}", position: {vector(cell, 5)}, rotation: {vector(turn, 6)}, source: {source})'


def plating(cells: Iterable[Vec], turn: Quat = IDENTITY) -> list[str]:
    return [section(f"plate_{index}", "reinforced_hull", cell, turn) for index, cell in enumerate(cells)]


def design(id: str, name: str, sections: Iterable[str]) -> str:
    """A catalog ship, for `Scene.items`. It has no skin, so its mass is the number of its sections."""
    listed = "".join(f"  {each},\n" for each in sections)
    return f'Ship((id: "{id}", name: {quoted(name)}, design: (sections: [\n{listed}])))'


def gig(drive_mps2: float) -> str:
    """A small unarmed boat with a collar on its bow, whose origin is its centre of mass."""
    magnitude = drive_mps2 * GIG_MASS / PUSH_PER_MAGNITUDE
    sections = [
        section("collar", "docking_port", (0, 0, -2)),
        section("bridge", "basic_controller", (0, 0, 0)),
        section("drive", "basic_thruster", (0, 0, 2), magnitude=magnitude),
        *plating([(0, 0, -1), (0, 0, 1), (-1, 0, 0), (1, 0, 0), (0, -1, 0), (0, 1, 0)]),
    ]
    return design(GIG, "Gig", sections)
