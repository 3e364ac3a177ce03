"""Far rocks. Their shapes stay on the card, as rows of a texture, and all of one fineness are one draw."""

import numpy as np

from engine.render.gpu import Mesh, Program, Texture, gl
from engine.render.passes.common import Uniforms
from engine.render.passes.surfaces import pebble_program
from engine.render.scene import Model, Pebble, Scene, Vertex

MOST_SHAPES = 2048
MOST_VERTICES = 42
"""Each takes three texels: its position, its normal and its colour, with its outline's normal beside them."""


class PebblePass:
    def __init__(self, feathered: bool) -> None:
        self._feathered = feathered
        self._made: tuple[Program, Texture] | None = None
        self._rows: dict[Model, int] = {}
        self._meshes: dict[int, Mesh] = {}
        """By the number of vertices, which fixes the triangles."""

    def draw(self, scene: Scene, lights: Uniforms) -> None:
        models = scene.pebbles.models
        if not models:
            return
        if self._made is None:
            self._made = (
                pebble_program(self._feathered),
                Texture((3 * MOST_VERTICES, MOST_SHAPES), gl.GL_RGBA32F),
            )
        program, shapes = self._made
        instances = np.empty((len(models), 10), np.float32)
        instances[:, :8] = scene.pebbles.table[:, : Pebble.ROTATION.stop]
        instances[:, :3] = scene.pebbles.table[:, Pebble.POSITION] - scene.camera.position
        instances[:, 9] = [model.gloss for model in models]
        counts = np.array([len(model.vertices) for model in models])
        farthest_first = np.argsort(-np.einsum("ij,ij->i", instances[:, :3], instances[:, :3]), kind="stable")
        for count in sorted(set(counts.tolist())):
            alike = farthest_first[counts[farthest_first] == count]
            for start in range(0, len(alike), MOST_SHAPES):
                batch = alike[start : start + MOST_SHAPES]
                instances[batch, 8] = self._store([models[number] for number in batch.tolist()], shapes)
                if count not in self._meshes:
                    self._meshes[count] = Mesh([4, 4, 2], instanced=True).fill([], models[batch[0]].triangles)
                program.use(**lights, shapes=shapes)
                self._meshes[count].draw_instances(instances[batch])

    def _store(self, models: list[Model], shapes: Texture) -> list[int]:
        """The row of each. Shapes from earlier frames go when these need the room."""
        new = set(models).difference(self._rows)
        if len(self._rows) + len(new) > MOST_SHAPES:
            self._rows, new = {}, set(models)
        for model in new:
            texels = np.empty((len(model.vertices), 3, 4), np.float32)
            texels[:, :, 3] = model.vertices[:, Vertex.OUTLINE]
            texels[:, :, :3] = model.vertices[:, : Vertex.COLOUR.stop].reshape(-1, 3, 3)
            self._rows[model] = len(self._rows)
            shapes.write(texels.reshape(1, -1, 4), row=self._rows[model])
        return [self._rows[model] for model in models]

    def release(self) -> None:
        for each in (*(self._made or ()), *self._meshes.values()):
            each.release()
