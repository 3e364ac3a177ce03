"""Where jobs are played: the interface, and the pool of seats on this machine."""

import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Protocol

from bench.support.errors import explain
from bench.sweep.job import Job, Result
from bench.sweep.program import program_digest
from bench.sweep.seat import Overseer, Seat

NO_WORKER = "Waiting for a worker to join the scheduler"


class Pool(Protocol):
    def capacity(self) -> int:
        """How many jobs may be out at once."""

    def program(self, line: str) -> str | None:
        """The digest of an agent's program, where the jobs are played."""

    def start(self, job: Job, folder: Path) -> None:
        """Keeps the audit in the try's folder up to date, for the case that no result comes."""

    def finished(self, wait_s: float) -> Result | None:
        """Each job that was started gives exactly one result, a failure if need be."""

    def interrupt(self) -> None:
        """Makes the jobs that are out finish soon."""

    def close(self) -> None: ...


class Seats:
    """Lends seats to threads, and keeps them warm in between."""

    def __init__(self) -> None:
        self._free: SimpleQueue[Seat] = SimpleQueue()

    def play(self, job: Job, folder: Path, overseer: Overseer) -> Result:
        seat = None
        try:
            seat = self._take()
            result = seat.play(job, folder, overseer)
        except Exception as error:
            # Whatever went wrong costs this run alone, and the seat, which may be in any state.
            if seat is not None:
                seat.close()
            said = explain(error) if isinstance(error, OSError) else f"{type(error).__name__}: {error}"
            return job.failed("bench", said)
        self._free.put(seat)
        return result

    def close(self) -> None:
        while not self._free.empty():
            self._free.get().close()

    def _take(self) -> Seat:
        try:
            while not (seat := self._free.get_nowait()).usable:
                seat.close()
        except Empty:
            return Seat()
        return seat


class LocalPool:
    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._seats = Seats()
        self._threads = ThreadPoolExecutor(jobs)
        self._results: SimpleQueue[Result] = SimpleQueue()
        self._stop = threading.Event()

    def capacity(self) -> int:
        return self._jobs

    def program(self, line: str) -> str | None:
        return program_digest(line)

    def start(self, job: Job, folder: Path) -> None:
        overseer = Overseer(self._stop.is_set)
        self._threads.submit(lambda: self._results.put(self._seats.play(job, folder, overseer)))

    def finished(self, wait_s: float) -> Result | None:
        try:
            return self._results.get(timeout=wait_s)
        except Empty:
            return None

    def interrupt(self) -> None:
        self._stop.set()

    def close(self) -> None:
        self.interrupt()
        self._threads.shutdown()
        self._seats.close()
