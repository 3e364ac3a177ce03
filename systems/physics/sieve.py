"""Which of some boxes each of very many points may lie in, in a few array operations."""

import numpy as np
from numpy.typing import NDArray

from systems.hulls.blueprint import Floats

Indices = NDArray[np.intp]

BINS = 256
WORD_BITS = 64
_BIN_NUMBERS = np.arange(BINS, dtype=np.int16).reshape(BINS, 1)


class BoxSieve:
    """Finds the boxes that points may be in, from bins along each axis. It errs only by finding more."""

    def __init__(self, low: Floats, high: Floats) -> None:
        """Takes the boxes' low and high corners, one column for each box."""
        # The first and the last bin stay empty, for whatever lies outside.
        start = low.min(axis=1, keepdims=True)
        self._per_m = (BINS - 3) / (high.max(axis=1, keepdims=True) - start)
        self._shift = 1.5 - start * self._per_m
        self._bits = -(-low.shape[1] // WORD_BITS) * WORD_BITS
        first, last = self._bins(np.array((low, high))).astype(np.int16)[:, :, None]
        flags = np.zeros((3, BINS, self._bits), np.bool_)
        flags[..., : low.shape[1]] = (first <= _BIN_NUMBERS) & (last >= _BIN_NUMBERS)
        self._masks = np.packbits(flags).view(np.uint64).reshape(3, BINS, -1)

    def sift(self, points: Floats) -> tuple[Indices, Indices]:
        """The columns of each point and of a box that it may be in."""
        bins = self._bins(points)
        x, y, z = (self._masks[axis].take(bins[axis], axis=0) for axis in range(3))
        words = (x & y & z).ravel()
        filled = (words != 0).nonzero()[0]
        bits = np.unpackbits(words[filled].view(np.uint8)).view(np.bool_).nonzero()[0]
        return np.divmod(filled[bits // WORD_BITS] * WORD_BITS + bits % WORD_BITS, self._bits)

    def _bins(self, points: Floats) -> Indices:
        places: Floats = points * self._per_m
        places += self._shift
        return places.clip(0.0, BINS - 1.0, out=places).astype(np.intp)
