"""Reads pictures back without waiting for the card: it copies one while the next is built."""

import ctypes
from collections import deque

import numpy as np
from numpy.typing import NDArray

from engine.render.gpu import Size, Target, generate, gl


class Reader:
    def __init__(self, *, buffered: bool) -> None:
        """A software renderer has no card to wait for, and pixel buffers would only cost it a copy."""
        self._buffered = buffered
        self._asked: deque[NDArray[np.uint8] | tuple[ctypes.c_uint, Size]] = deque()
        """Oldest first: a picture, or the pixel buffer that it is on its way to."""
        self._spare: list[tuple[ctypes.c_uint, Size]] = []

    def start(self, target: Target) -> None:
        if not self._buffered:
            self._asked.append(target.read())
            return
        buffer, size = self._spare.pop() if self._spare else (generate(gl.glGenBuffers), (0, 0))
        gl.glBindBuffer(gl.GL_PIXEL_PACK_BUFFER, buffer)
        if size != target.size:
            gl.glBufferData(
                gl.GL_PIXEL_PACK_BUFFER, 4 * target.size[0] * target.size[1], None, gl.GL_STREAM_READ
            )
        target.bind()
        gl.glReadPixels(0, 0, *target.size, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, None)
        gl.glBindBuffer(gl.GL_PIXEL_PACK_BUFFER, 0)
        # Or the driver may hold the whole frame back until something waits for it.
        gl.glFlush()
        self._asked.append((buffer, target.size))

    def finish(self) -> NDArray[np.uint8]:
        """The oldest picture that was started: RGBA, bottom row first."""
        asked = self._asked.popleft()
        if not isinstance(asked, tuple):
            return asked
        buffer, (width, height) = asked
        self._spare.append(asked)
        pixels = np.empty((height, width, 4), np.uint8)
        gl.glBindBuffer(gl.GL_PIXEL_PACK_BUFFER, buffer)
        mapped = gl.glMapBufferRange(gl.GL_PIXEL_PACK_BUFFER, 0, pixels.nbytes, gl.GL_MAP_READ_BIT)
        if mapped:
            ctypes.memmove(pixels.ctypes.data, mapped, pixels.nbytes)
            gl.glUnmapBuffer(gl.GL_PIXEL_PACK_BUFFER)
        gl.glBindBuffer(gl.GL_PIXEL_PACK_BUFFER, 0)
        if not mapped:
            raise MemoryError(f"the card cannot hand back a {width}x{height} picture")
        return pixels

    def release(self) -> None:
        for each in (*self._asked, *self._spare):
            if isinstance(each, tuple):
                gl.glDeleteBuffers(1, each[0])
