"""Many environments in each of a few processes, whose observations land in arrays that all of them share.

The caller's own process runs the first share. Each further share has a worker, which is a fresh interpreter:
it inherits no threads and no OpenGL, and does not import the caller's script.
"""

import mmap
import os
import pickle
import subprocess
import sys
import tempfile
import weakref
from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import deepcopy
from functools import partial
from itertools import pairwise
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from typing import Any

import cloudpickle
import gymnasium
import numpy as np
from gymnasium.error import ClosedEnvironmentError
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from gymnasium.wrappers import TimeLimit

from bench.gym.share import Share, arrays_in, bytes_for
from engine.protocol.arguments import check_whole
from engine.protocol.machine import usable_cores

MOST_ENVS = 65_536
EXIT_S = 5.0
Infos = dict[str, Any]


class WorkerDied(RuntimeError):
    """The vector has been closed, and none of its processes is left."""


def _process_count(asked: int | None) -> int:
    count = usable_cores() if asked is None else check_whole("processes", asked, 1, MOST_ENVS)
    if sys.platform != "win32":
        return count
    # A worker inherits its pipe and its memory as descriptors, which Windows does not pass on.
    if asked not in (None, 1):
        raise ValueError('on Windows, processes must be 1. For more cores, use vectorization_mode="async"')
    return 1


def _limited(make: Callable[[], gymnasium.Env[Any, Any]], steps: int) -> gymnasium.Env[Any, Any]:
    return TimeLimit(make(), steps)


def _end(workers: list[tuple[subprocess.Popen[bytes], Connection]]) -> None:
    """A worker exits when its pipe closes, as it also does if this process is killed."""
    for _, pipe in workers:
        pipe.close()
    for process, _ in workers:
        with suppress(subprocess.TimeoutExpired):
            process.wait(EXIT_S)
        process.kill()
        process.wait()


def _joined(parts: Sequence[Infos], sizes: Sequence[int]) -> Infos:
    """The shares' infos as one. A share that lacks a key has zeros or None there, and a false mask."""
    joined: Infos = {}
    for key, sample in {key: value for part in parts for key, value in part.items()}.items():
        if isinstance(sample, dict):
            joined[key] = _joined([part.get(key, {}) for part in parts], sizes)
            continue
        blank = None if sample.dtype == object else 0
        joined[key] = np.concatenate(
            [
                part[key] if key in part else np.full((size, *sample.shape[1:]), blank, sample.dtype)
                for part, size in zip(parts, sizes, strict=True)
            ]
        )
    return joined


class SharedVector(VectorEnv[Any, Any, Any]):
    """It gives what a `SyncVectorEnv` of the same environments gives."""

    def __init__(
        self,
        kind: Callable[..., gymnasium.Env[Any, Any]],
        num_envs: int = 1,
        *,
        processes: int | None = None,
        autoreset_mode: str | AutoresetMode = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        **options: Any,
    ) -> None:
        """`processes` counts the caller's own. By default there is one for each core that it may use."""
        self.num_envs = check_whole("num_envs", num_envs, 1, MOST_ENVS)
        count = min(_process_count(processes), num_envs)
        self._spans = [slice(*ends) for ends in pairwise(num_envs * n // count for n in range(count + 1))]
        make: Callable[[], gymnasium.Env[Any, Any]] = partial(kind, **options)
        if max_episode_steps is not None:
            make = partial(_limited, make, max_episode_steps)
        self._own = Share(make, self._spans[0], autoreset_mode)
        envs = self._own.envs
        self.metadata, self.render_mode = envs.metadata, envs.render_mode
        self.single_action_space, self.single_observation_space = (
            envs.single_action_space,
            envs.single_observation_space,
        )
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self._workers: list[tuple[subprocess.Popen[bytes], Connection]] = []
        self._end_workers = weakref.finalize(self, _end, self._workers)
        with tempfile.TemporaryFile() as file:
            file.truncate(bytes_for(self.single_observation_space, num_envs))
            memory = mmap.mmap(file.fileno(), 0)
            self._arrays = self._own.arrays = arrays_in(memory, self.single_observation_space, num_envs)
            try:
                for span in self._spans[1:]:
                    self._start(file.fileno(), cloudpickle.dumps((make, span, autoreset_mode, num_envs)))
                self._ask("call", [("render_mode", (), {})] * count)
            except BaseException:
                self.close()
                raise

    def _start(self, memory_fd: int, share: bytes) -> None:
        ours, theirs = Pipe()
        with theirs:
            fds = (theirs.fileno(), memory_fd)
            command = [sys.executable, "-P", "-m", "bench.gym.share", *map(str, fds)]
            paths = {"PYTHONPATH": os.pathsep.join(os.path.abspath(path) for path in sys.path)}  # noqa: PTH100
            # In a session of its own, so that Ctrl-C is the caller's alone to handle.
            process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                pass_fds=fds,
                env=os.environ | paths,
                start_new_session=True,
            )
        self._workers.append((process, ours))
        ours.send_bytes(share)

    @property
    def worker_pids(self) -> list[int]:
        return [process.pid for process, _ in self._workers]

    def _ask(self, method: str, arguments: Sequence[tuple[Any, ...]]) -> list[Any]:
        """Each share's answer. The first error is raised once all have answered, so the vector goes on."""
        if self.closed:
            raise ClosedEnvironmentError("the vector is closed")
        pickler = cloudpickle if method != "step" else pickle
        orders = [pickler.dumps((method, each)) for each in arguments[1:]]
        try:
            for (_, pipe), order in zip(self._workers, orders, strict=True):
                pipe.send_bytes(order)
            answers = [self._own.answer(method, arguments[0])]
            answers += [pipe.recv() for _, pipe in self._workers]
        except (EOFError, OSError):
            self.close()
            statuses = ", ".join(str(process.returncode) for process, _ in self._workers)
            raise WorkerDied(f"a worker of the vector has died. Their exit statuses are {statuses}") from None
        except BaseException:  # An answer is left unread, and would be taken for the next one.
            self.close()
            raise
        for answer in answers:
            if isinstance(answer, Exception):
                raise answer
        return answers

    def _gathered(self, answers: list[Any]) -> tuple[Any, ...]:
        texts, *columns, infos = zip(*answers, strict=True)
        seen = sum(texts, ()) if self._arrays is None else deepcopy(self._arrays)
        sizes = [span.stop - span.start for span in self._spans]
        return seen, *map(np.concatenate, columns), _joined(infos, sizes)

    def _one_each(self, what: str, values: Any) -> Any:
        if not hasattr(values, "__len__") or len(values) != self.num_envs:
            raise ValueError(f"there must be {self.num_envs} {what}, one for each environment")
        return values

    def reset(
        self, *, seed: int | list[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, Infos]:
        if seed is None or isinstance(seed, int | np.integer):
            seed = [None if seed is None else int(seed) + number for number in range(self.num_envs)]
        seeds, options = self._one_each("seeds", seed), dict(options or {})
        mask = self._one_each("entries of reset_mask", options.pop("reset_mask", [True] * self.num_envs))
        mask = np.asarray(mask, np.bool_)
        return self._gathered(
            self._ask("reset", [(seeds[span], options, mask[span]) for span in self._spans])
        )

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, Infos]:
        actions = np.asarray(self._one_each("actions", actions))
        return self._gathered(self._ask("step", [(actions[span],) for span in self._spans]))

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """Each environment's attribute, or what its method gives."""
        return sum(self._ask("call", [(name, args, kwargs)] * len(self._spans)), ())

    def get_attr(self, name: str) -> tuple[Any, ...]:
        return self.call(name)

    def set_attr(self, name: str, values: Any) -> None:
        """One value for all, or a list with one for each."""
        values = (
            self._one_each("values", values) if isinstance(values, list | tuple) else [values] * self.num_envs
        )
        self._ask("set_attr", [(name, values[span]) for span in self._spans])

    def render(self) -> tuple[Any, ...]:
        return self.call("render")

    def close_extras(self, **_: Any) -> None:
        self._end_workers()
        self._own.envs.close()
