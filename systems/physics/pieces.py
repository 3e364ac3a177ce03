"""Finds the separate pieces in a block of voxels."""

import numpy as np

from systems.physics.rocks import Bools, Ints


def label_pieces(solid: Bools) -> tuple[Ints, Ints]:
    """The flat indices of the solid voxels, and a number for each that only its own piece shares.

    Voxels are joined by their faces. Each run along the last axis is one node of a graph, whose components
    are found by hooking roots to their lowest neighbour and halving the paths.
    """
    starts = solid.copy()
    starts[:, :, 1:] &= ~solid[:, :, :-1]
    firsts = np.flatnonzero(starts)
    ends_a, ends_b = [], []
    for axis, stride in ((0, solid.shape[1] * solid.shape[2]), (1, solid.shape[2])):
        before = (slice(None),) * axis + (slice(None, -1),)
        after = (slice(None),) * axis + (slice(1, None),)
        # Two runs that lie side by side first meet where one of them starts.
        meets = np.zeros_like(solid)
        meets[before] = solid[before] & solid[after] & (starts[before] | starts[after])
        at = np.flatnonzero(meets)
        ends_a.append(np.searchsorted(firsts, at, side="right") - 1)
        ends_b.append(np.searchsorted(firsts, at + stride, side="right") - 1)
    a, b = np.concatenate(ends_a), np.concatenate(ends_b)
    roots = np.arange(len(firsts))
    while (apart := roots[a] != roots[b]).any():
        a, b = a[apart], b[apart]
        np.minimum.at(roots, np.maximum(roots[a], roots[b]), np.minimum(roots[a], roots[b]))
        while ((higher := roots[roots]) != roots).any():
            roots = higher
    voxels = np.flatnonzero(solid)
    return voxels, roots[np.cumsum(starts.ravel()[voxels]) - 1]
