"""Writes the ship designs that tasks make for themselves."""

from collections.abc import Iterable

from bench.tasks.scene import number, quoted, vector
from components.vec import IDENTITY, Quat, Vec

CELL_M = 10.0
PUSH_PER_MAGNITUDE = 640.0
"""A thruster of magnitude 1 gives a hull of one cell this many m/s²."""
GIG = "task_gig"
GIG_MASS = 9.0
GIG_PORT_M = 25.0
"""From its centre of mass to the face of its collar."""
LAUNCH_MASS, STURDY_HP = 5.0, 5000


def section(
    id: str,
    prototype: str,
    cell: Vec,
    turn: Quat = IDENTITY,
    magnitude: float = 0.0,
    hp: int = 0,
    kind: str = "",
) -> str:
    """One stock section. A thruster takes a `magnitude`, and any other a `kind` such as `Turret((..))`."""
    kind = f"Thruster((magnitude: {number(magnitude, 4)}))" if magnitude else kind
    changes = ", ".join(f"{name}: {value}" for name, value in (("health", hp), ("kind", kind)) if value)
    source = f'Prototype(id: "{prototype}_section"{changes and f", patch: ({changes})"})'
    return f'(id: "{id}", position: {vector(cell, 5)}, rotation: {vector(turn, 6)}, source: {source})'


def quick_bridge(cell: Vec, hp: int) -> str:
    return section("bridge", "basic_controller", cell, hp=hp, kind="Controller((steering_lag: 0.2))")


def plating(cells: Iterable[Vec], turn: Quat = IDENTITY) -> list[str]:
    return [section(f"plate_{index}", "reinforced_hull", cell, turn) for index, cell in enumerate(cells)]


def design(id: str, name: str, sections: Iterable[str], fields: str = "") -> str:
    """A catalog ship, for `Scene.items`. It has no skin, so its mass is the number of its sections."""
    listed = "".join(f"  {each},\n" for each in sections)
    return f'Ship((id: "{id}", name: {quoted(name)}, design: ({fields}sections: [\n{listed}])))'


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


def launch(id: str, drive_mps2: float, style: str = "civilian") -> str:
    """An unarmed boat of five cells, which no bump harms."""
    cells = {"bow": (0, 0, -1), "port": (-1, 0, 0), "starboard": (1, 0, 0)}
    magnitude = drive_mps2 * LAUNCH_MASS / PUSH_PER_MAGNITUDE
    sections = [
        quick_bridge((0, 0, 0), STURDY_HP),
        section("drive", "basic_thruster", (0, 0, 1), magnitude=magnitude, hp=STURDY_HP),
        *(section(name, "reinforced_hull", cell, hp=STURDY_HP) for name, cell in cells.items()),
    ]
    return design(id, "Launch", sections, f'presentation: (style: Some("{style}")), ')
