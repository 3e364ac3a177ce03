"""A frame of ten ships that are drawn from a mod's models, against the same ten in the stock art."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import trimesh
from PIL import Image

from engine.core.game import CoreGame
from tools.perf import drawing, ticks

FRAMES = 60
SIDES = ((1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1))
LINKS = ", ".join(
    f'(id: "{n}", position: {tuple(axis / 2 for axis in side)}, normal: {side})'
    for n, side in enumerate(SIDES)
)
HULL_CELLS = ((0, 0, -1), (0, 0, 0), (0, 0, 1), (-1, 0, 0), (1, 0, 0), (-1, 0, 1), (1, 0, 1))
SHIP = """SpawnScenarioObject((base: (id: "ship{0}", position: ({1}, {2}, {3})),
  kind: Spaceship((design: Prototype(id: "boat"), controller: {4})))),"""
PLAYER = 'Player((input_mapping: {"gun": [Mouse(Left)]}))'
CONTENT = """[
Section((base: (id: "cell", health: 100, link_points: [{links}]), kind: Hull(({hull})))),
Section((base: (id: "gun", health: 100, link_points: [{links}]), kind: Turret((
  root: (offset: (0, -0.3, 0), axis: Some((0, 1, 0)), {joint} children: [
    (offset: (0, 0.3, 0), axis: Some((1, 0, 0)), {joint} children: [
      (offset: (0, 0, -0.4), {joint} muzzle: Some((id: "only", fire_rate: 10)))])]),
  muzzle_speed: 1000, projectile_lifetime: 2, bullet_damage: 4, bullet_kind: Kinetic)))),
Ship((id: "boat", name: "Boat", design: (sections: [{cells}
  (id: "gun", position: (0, 1, 0), source: Prototype(id: "gun")),
  (id: "bridge", position: (0, -1, 0), source: Prototype(id: "basic_controller_section"))]))),
Scenario((id: "ten", events: [(name: OnStart, actions: [{ships}])])),
]"""


def _write_models(folder: Path) -> None:
    """As heavy as real ones: 80 triangles for a part of the hull, and 1,280 textured ones for a joint."""
    shapes: Any = trimesh
    shapes.creation.icosphere(1, 0.7).export(folder / "hull.glb", include_normals=True)
    joint = shapes.creation.icosphere(3, 0.25)
    picture = Image.fromarray(np.random.default_rng(0).integers(0, 255, (512, 512, 3), np.uint8))
    joint.visual = shapes.visual.TextureVisuals(uv=joint.vertices[:, :2] + 0.5, image=picture)
    joint.export(folder / "joint.glb", include_normals=True)


def _frames(file: Path) -> Iterator[CoreGame]:
    game = ticks.start(file)
    for _ in range(FRAMES):
        game.step()
        yield game


def frame_s(*, modelled: bool) -> float:
    """One is flown, and the other nine lie from 90 to 330 m ahead of it."""
    others = [SHIP.format(n, 70 * (n % 3 - 1), 45 * (n // 3 - 1), -60 - 30 * n, "None") for n in range(1, 10)]
    cells = (
        f'(id: "c{n}", position: {at}, source: Prototype(id: "cell")),' for n, at in enumerate(HULL_CELLS)
    )
    meshes = {
        name: f'render_mesh: Some("self://{name}.glb#Scene0"),' * modelled for name in ("hull", "joint")
    }
    ships = SHIP.format(0, 0, 0, 0, PLAYER) + "".join(others)
    with TemporaryDirectory() as folder:
        _write_models(Path(folder))
        file = Path(folder, "ten.content.ron")
        file.write_text(CONTENT.format(links=LINKS, cells="".join(cells), ships=ships, **meshes))
        return drawing.frame_s(_frames(file), drawn=True)
