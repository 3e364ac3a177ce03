"""How the server gets pictures: what it asks the worker, what it is answered, and the worker's process."""

import os
import threading
from pathlib import Path
from typing import NamedTuple, Self

from bench.film.crew import WorkerProcess
from bench.support.errors import BenchError
from bench.support.scratch import Scratch


class Shot(NamedTuple):
    """Asks for one picture or, with `to_tick`, for a movie from `tick` to there."""

    audit: Path
    tick: int = 1
    size: tuple[int, int] = (640, 360)
    seat: int | None = 0
    """None for the truth."""
    look: tuple[str, float, float, float] = ("", 0.0, 0.0, 1.0)
    """The fields of a `Look`."""
    exact: bool = False
    """The PNG that `--record` makes, in place of a quick JPEG."""
    last_tick: int | None = None
    """Of a run that is over. Later ticks are its aftermath."""
    to_tick: int | None = None


class Warm(NamedTuple):
    """Has the worker draw a run once, so that its shaders and sky are made before they are waited for."""

    audit: Path


class Shown(NamedTuple):
    data: bytes
    media_type: str
    reached: int = 0
    """How far the run has been replayed."""
    ships: tuple[str, ...] = ()
    """Those that can be followed."""


class NotYet(NamedTuple):
    """Asking again does more of the work."""

    doing: str
    share: float


class Refused(NamedTuple):
    why: str
    reached: int = 0
    """The last tick that does have a picture."""


Answer = Shown | NotYet | Refused


class PictureClient:
    """Starts the worker when made, and again if it dies. Any thread may ask."""

    def __init__(self) -> None:
        self._scratch, self._lock, self._starts = Scratch(), threading.Lock(), 0
        self._process = self._start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._process.kill()
        with self._lock:
            self._process.reap()
        self._scratch.close()

    def _start(self) -> WorkerProcess:
        self._starts += 1
        home, environment = self._scratch.path / str(self._starts), {"OPENBLAS_NUM_THREADS": "1"} | os.environ
        process = WorkerProcess(home, environment, self._scratch.hold_fd, "bench.viewer.picture_worker")
        process.send(home)
        return process

    def warm(self, audit: Path) -> None:
        with self._lock:
            self._process.send(Warm(audit))

    def ask(self, shot: Shot) -> Answer:
        with self._lock:
            self._process.send(shot)
            try:
                answer: Answer = self._process.receive_any()
            except BenchError as error:
                self._process.reap()
                self._process = self._start()
                return Refused(f"There is no picture: {error}.")
            return answer
