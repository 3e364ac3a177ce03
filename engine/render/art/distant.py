"""Lighter versions of models for when they are far off: a software renderer pays for every triangle."""

from dataclasses import replace

import numpy as np

from engine.render.scene import Model, Vertex


def without_slivers(model: Model, least_m2: float) -> Model:
    """The model without its smallest triangles.

    For a hull, whose seams and fittings are most of its triangles and none of its outline.
    """
    a, b, c = (model.vertices[corner, Vertex.POSITION] for corner in model.triangles.T)
    areas = np.linalg.norm(np.cross(b - a, c - a), axis=1) / 2
    return replace(model, triangles=model.triangles[areas >= least_m2])


def clustered(model: Model, cell_m: float) -> Model:
    """A lighter model, for a rock: the vertices in each cell of a grid become one."""
    cells = np.floor(model.vertices[:, Vertex.POSITION] / cell_m).astype(np.int64)
    _, merged, counts = np.unique(cells @ (1 << 40, 1 << 20, 1), return_inverse=True, return_counts=True)
    sums = [np.bincount(merged, column, len(counts)) for column in model.vertices.T]
    triangles = merged[model.triangles]
    whole = (triangles != np.roll(triangles, 1, axis=1)).all(axis=1)
    vertices = (np.array(sums) / counts).T.astype(np.float32)
    return replace(model, vertices=vertices, triangles=triangles[whole].astype(np.uint32))
