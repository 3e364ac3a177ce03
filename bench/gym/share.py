"""The environments that one process of a `SharedVector` runs, and the worker's program that serves them."""

import mmap
import pickle
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from math import prod
from multiprocessing.connection import Connection
from typing import Any

import cloudpickle
import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from numpy.typing import NDArray

ALIGNMENT = 64
Arrays = NDArray[Any] | dict[str, NDArray[Any]] | None
"""Every environment's observation. Text has none, and goes through the pipe."""


def _boxes(space: spaces.Space[Any]) -> "dict[str, spaces.Box[Any]]":
    parts = space.spaces if isinstance(space, spaces.Dict) else {"": space}
    return {name: part for name, part in parts.items() if isinstance(part, spaces.Box)}


def _room(box: "spaces.Box[Any]", count: int) -> int:
    return (count * prod(box.shape) * np.dtype(box.dtype).itemsize // ALIGNMENT + 1) * ALIGNMENT


def bytes_for(space: spaces.Space[Any], count: int) -> int:
    return sum(_room(box, count) for box in _boxes(space).values()) or 1


def arrays_in(memory: mmap.mmap, space: spaces.Space[Any], count: int) -> Arrays:
    arrays: dict[str, NDArray[Any]] = {}
    offset = 0
    for name, box in _boxes(space).items():
        arrays[name] = np.ndarray((count, *box.shape), box.dtype, memory, offset)
        offset += _room(box, count)
    return arrays if isinstance(space, spaces.Dict) else arrays.get("")


class Share:
    def __init__(
        self, make: Callable[[], gymnasium.Env[Any, Any]], span: slice, autoreset_mode: str | AutoresetMode
    ) -> None:
        self.span = span
        self.envs = SyncVectorEnv(
            [make] * (span.stop - span.start), copy=False, autoreset_mode=autoreset_mode
        )
        self.arrays: Arrays = None
        self._texts: tuple[str, ...] = ()

    def answer(self, method: str, arguments: tuple[Any, ...]) -> Any:
        """What the method gives, or the exception that it raises."""
        try:
            return getattr(self, method)(*arguments)
        except Exception as error:
            return error

    def reset(
        self, seeds: list[int | None], options: dict[str, Any], mask: NDArray[np.bool_]
    ) -> tuple[Any, ...]:
        if not mask.any():
            return self._texts, {}
        return self._shown(*self.envs.reset(seed=seeds, options=options | {"reset_mask": mask}))

    def step(self, actions: NDArray[Any]) -> tuple[Any, ...]:
        return self._shown(*self.envs.step(actions))

    def _shown(self, seen: Any, *rest: Any) -> tuple[Any, ...]:
        if self.arrays is None:
            self._texts = seen
        elif isinstance(self.arrays, dict):
            for name, array in self.arrays.items():
                array[self.span] = seen[name]
        else:
            self.arrays[self.span] = seen
        return self._texts, *rest

    def call(self, name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Any, ...]:
        return self.envs.call(name, *args, **kwargs)

    def set_attr(self, name: str, values: list[Any]) -> None:
        self.envs.set_attr(name, values)


def _portable(error: Exception) -> bytes:
    """The error with its traceback as a note, or its text if it cannot be made again from a pickle."""
    text = "".join(traceback.format_exception(error)).rstrip()
    error.add_note(f"In a worker of the vector:\n{text}")
    try:
        pickle.loads(pickled := cloudpickle.dumps(error))
    except Exception:
        return pickle.dumps(RuntimeError(text))
    return bytes(pickled)


def serve(pipe: Connection, memory_fd: int) -> None:
    """Until the pipe is closed."""
    make, span, autoreset_mode, count = pipe.recv()
    share = Share(make, span, autoreset_mode)
    share.arrays = arrays_in(mmap.mmap(memory_fd, 0), share.envs.single_observation_space, count)
    with suppress(EOFError, ConnectionError):
        while True:
            answer = share.answer(*pipe.recv())
            pipe.send_bytes(_portable(answer) if isinstance(answer, Exception) else cloudpickle.dumps(answer))
    share.envs.close()


if __name__ == "__main__":
    serve(Connection(int(sys.argv[1])), int(sys.argv[2]))
