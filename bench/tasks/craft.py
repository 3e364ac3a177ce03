"""Ships of a few sections, which cost a tick little, as the text of inline designs."""

from bench.tasks.scene import number, vector
from components.vec import IDENTITY, Quat, Vec

THRUST_PER_MAGNITUDE = 640.0
STURDY_HP = 5000
"""No bump between two such ships costs either a section."""


def section(id: str, prototype: str, at: Vec, hp: float, kind: str = "", turn: Quat = IDENTITY) -> str:
    """A stock section with this health. `kind` is a patch such as `Thruster((magnitude: 2))`."""
    patch = f"(health: {number(hp)}{kind and f', kind: {kind}'})"
    source = f'Prototype(id: "{prototype}_section", patch: {patch})'
    return f'(id: "{id}", position: {vector(at, 2)}, rotation: {vector(turn, 5)}, source: {source})'


def bridge(hp: float) -> str:
    return section("bridge", "basic_controller", (0, 0, 0), hp, "Controller((steering_lag: 0.2))")


def drive(hp: float, acceleration_mps2: float, mass: float, at: Vec = (0, 0, 1)) -> str:
    magnitude = number(acceleration_mps2 * mass / THRUST_PER_MAGNITUDE, 4)
    return section("drive", "basic_thruster", at, hp, f"Thruster((magnitude: {magnitude}))")


def design(id: str, style: str, *sections: str) -> str:
    """The item that defines a ship, for `Scene.items`."""
    parts = "".join(f"\n  {each}," for each in sections)
    build = f'integrity: (collapse_threshold: 0), presentation: (style: Some("{style}"))'
    return f'Ship((id: "{id}", design: ({build}, sections: [{parts}\n])))'


def launch(id: str, style: str, acceleration_mps2: float) -> str:
    """An unarmed ship of five cells."""
    cells = {"bow": (0, 0, -1), "port": (-1, 0, 0), "starboard": (1, 0, 0)}
    hull = (section(name, "reinforced_hull", at, STURDY_HP) for name, at in cells.items())
    return design(id, style, bridge(STURDY_HP), drive(STURDY_HP, acceleration_mps2, 5.0), *hull)
