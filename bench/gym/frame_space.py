"""The space of text observations, and its way through an async vector's shared memory.

Gymnasium reads that memory once, before any worker has written, and copies what it read at each step. For
arrays that is a live view. For its own `Text` it is a tuple of strings, which never changes.
"""

import multiprocessing
from collections.abc import Sequence
from typing import Any

from gymnasium import spaces
from gymnasium.vector.utils import create_shared_memory, read_from_shared_memory, write_to_shared_memory

MOST_FRAME_CHARS = 16_384
FRAME_CHARS = "".join(map(chr, range(32, 127))) + "\n"


class FrameSpace(spaces.Text):
    def __init__(self) -> None:
        super().__init__(MOST_FRAME_CHARS, charset=FRAME_CHARS)


class _LiveFrames(Sequence[str]):
    """What each worker last wrote. A copy is a tuple, as a sync vector gives."""

    def __init__(self, buffers: Sequence[Any]) -> None:
        self._buffers = buffers

    def __len__(self) -> int:
        return len(self._buffers)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return tuple(self)[index]
        return self._buffers[index].value.decode()

    def __reduce__(self) -> tuple[object, ...]:
        return tuple, (list(self),)


@create_shared_memory.register(FrameSpace)
def _create(space: FrameSpace, n: int = 1, ctx: Any = multiprocessing) -> Any:
    return tuple(ctx.Array("c", space.max_length) for _ in range(n))


@read_from_shared_memory.register(FrameSpace)
def _read(space: FrameSpace, shared_memory: Any, n: int = 1) -> Any:
    return _LiveFrames(shared_memory)


@write_to_shared_memory.register(FrameSpace)
def _write(space: FrameSpace, index: int, value: str, shared_memory: Any) -> None:
    shared_memory[index].value = value.encode()
