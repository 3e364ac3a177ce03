"""Where jobs are played: the interface, and the pool of runners on this machine."""

import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Protocol

from bench.agents.program import program_digest
from bench.support.errors import explain
from bench.sweep.job import Job, Result
from bench.sweep.runner_process import Overseer, RunnerProcess

NO_WORKER = "Waiting for a worker to join the scheduler"


class Pool(Protocol):
    def capacity(self) -> int:
        """How many jobs may be out at once."""

    def program(self, line: str) -> str | None:
        """The digest of an agent's program, where the jobs are played."""

    def start(self, job: Job, folder: Path) -> None:
        """Starts a job. Keeps the audit in the try's folder up to date, for the case that no result comes."""

    def finished(self, wait_s: float) -> Result | None:
        """Waits for a job to finish.

        Each job that was started gives exactly one result, a failure if need be.
        """

    def interrupt(self) -> None:
        """Makes the jobs that are out finish soon."""

    def close(self) -> None: ...


class Runners:
    """Lends runners to threads, and keeps them warm in between."""

    def __init__(self) -> None:
        self._free: SimpleQueue[RunnerProcess] = SimpleQueue()

    def play(self, job: Job, folder: Path, overseer: Overseer) -> Result:
        runner = None
        try:
            runner = self._take()
            result = runner.play(job, folder, overseer)
        except Exception as error:
            # Whatever went wrong costs this run alone, and the runner, which may be in any state.
            if runner is not None:
                runner.close()
            said = explain(error) if isinstance(error, OSError) else f"{type(error).__name__}: {error}"
            return job.failed("bench", said)
        self._free.put(runner)
        return result

    def close(self) -> None:
        while not self._free.empty():
            self._free.get().close()

    def _take(self) -> RunnerProcess:
        try:
            while not (runner := self._free.get_nowait()).usable:
                runner.close()
        except Empty:
            return RunnerProcess()
        return runner


class LocalPool:
    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._runners = Runners()
        self._threads = ThreadPoolExecutor(jobs)
        self._results: SimpleQueue[Result] = SimpleQueue()
        self._stop = threading.Event()

    def capacity(self) -> int:
        return self._jobs

    def program(self, line: str) -> str | None:
        return program_digest(line)

    def start(self, job: Job, folder: Path) -> None:
        overseer = Overseer(self._stop.is_set)
        self._threads.submit(lambda: self._results.put(self._runners.play(job, folder, overseer)))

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
        self._runners.close()
