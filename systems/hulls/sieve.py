"""Which of some boxes each of very many points or short paths may touch, in a few array operations."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Words = NDArray[np.uint64]
"""A row of bits for each point or path, one bit for each box."""

BINS = 256
WORD_BITS = 64
_BIN_NUMBERS = np.arange(BINS, dtype=np.int16).reshape(BINS, 1)
_TABLE_STARTS = BINS * np.arange(6).reshape(2, 3, 1)


class BoxSieve:
    """Finds the boxes that things may touch, from bins along each axis. It errs only by finding more."""

    def __init__(self, low: Floats, high: Floats) -> None:
        """Takes the boxes' low and high corners, one column for each box."""
        # The first and the last bin stay empty, for whatever lies outside.
        start = low.min(axis=1, keepdims=True)
        self._per_m = (BINS - 3) / (high.max(axis=1, keepdims=True) - start)
        self._shift = 1.5 - start * self._per_m
        self.bits = -(-low.shape[1] // WORD_BITS) * WORD_BITS
        first, last = self._bins(np.array((low, high))).astype(np.int16)[:, :, None]
        flags = np.zeros((2, 3, BINS, self.bits), np.bool_)
        flags[0, ..., : low.shape[1]], flags[1, ..., : low.shape[1]] = (
            last >= _BIN_NUMBERS,
            first <= _BIN_NUMBERS,
        )
        self._masks = np.packbits(flags).view(np.uint64).reshape(6 * BINS, -1)
        """By axis and bin, the boxes that have not ended before it; and then those that have begun by it."""
        unended, begun = self._masks.reshape(2, 3, BINS, -1)
        self._spanning = unended & begun

    def at_points(self, points: Floats) -> Words:
        bins = self._bins(points)
        x, y, z = (self._spanning[axis].take(bins[axis], axis=0) for axis in range(3))
        words: Words = x & y & z
        return words

    def in_boxes(self, corners: Floats) -> Words:
        """Takes the low corners of other boxes, and then their high ones."""
        rows = (self._bins(corners) + _TABLE_STARTS).reshape(6, -1)
        masks = self._masks.take(rows, axis=0)
        x, y, z = masks[:3] & masks[3:]
        words: Words = x & y & z
        return words

    def _bins(self, points: Floats) -> Indices:
        places: Floats = points * self._per_m
        places += self._shift
        return places.clip(0.0, BINS - 1.0, out=places).astype(np.intp)


def set_bits(words: Words) -> tuple[Indices, Indices]:
    """The row and the box of each bit that is set, in order."""
    flat = words.ravel()
    filled = (flat != 0).nonzero()[0]
    bits = np.unpackbits(flat[filled].view(np.uint8)).view(np.bool_).nonzero()[0]
    return np.divmod(filled[bits >> 6] * WORD_BITS + (bits & WORD_BITS - 1), words.shape[1] * WORD_BITS)
