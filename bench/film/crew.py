"""The processes that film a run: how many there are, their start, their messages and their end."""

import os
import subprocess
import sys
from contextlib import ExitStack, suppress
from multiprocessing import Pipe
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any, Self

from bench.film.messages import Done, Drawn, Failed, Ready
from bench.referee.gamelog import GameLog
from bench.referee.process import describe_exit, profile_environment
from bench.support.errors import BenchError
from bench.support.interrupts import Interrupts
from bench.support.scratch import Scratch
from engine.protocol.filming import Recording
from engine.protocol.machine import usable_cores, usable_memory_bytes

WORKER_BYTES = 600_000_000
MOST_USUAL_JOBS = 32
LEAST_FRAMES_A_JOB = 60
"""A process takes about as long to start as to film this many."""
MOST_JOBS_WITHOUT_A_LISTENER = 4
"""With more, the sound would hold up whichever worker made it, so it gets one of its own."""


def usual_jobs(most_frames: int) -> int:
    """One for each core, as far as the memory and the film's length go."""
    limits = usable_cores(), usable_memory_bytes() // WORKER_BYTES - 1, most_frames // LEAST_FRAMES_A_JOB
    return max(1, min(*limits, MOST_USUAL_JOBS))


class WorkerProcess:
    def __init__(
        self, home: Path, environment: dict[str, str], hold_fd: int, module: str = "bench.film.worker"
    ) -> None:
        """`home` is a new folder, for its log, its game's profile and its temporary files."""
        home.mkdir()
        self.log = GameLog(home / "log")
        self.connection, theirs = Pipe()
        with theirs, self.log.path.open("wb") as log:
            # In its own session, so that Ctrl-C reaches only the bench, which ends things in order.
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", module, str(theirs.fileno())],
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                env=environment | profile_environment(home) | {"TMPDIR": str(home)},
                pass_fds=(theirs.fileno(), hold_fd),
                start_new_session=True,
            )

    def send(self, message: object) -> None:
        # If it has gone, `receive` says why.
        with suppress(ConnectionError):
            self.connection.send(message)

    def receive(self) -> Ready | Drawn | Done:
        message: Ready | Drawn | Done = self.receive_any()
        return message

    def receive_any(self) -> Any:
        try:
            message = self.connection.recv()
        except (EOFError, ConnectionError):
            status = self._process.wait()
            said = f": {self.log.last_words()}" if status > 0 else ""
            raise BenchError(f"a process that was filming {describe_exit(status)}{said}") from None
        if isinstance(message, Failed):
            raise BenchError(message.message)
        return message

    def kill(self) -> None:
        self._process.kill()

    def reap(self) -> None:
        self._process.communicate()
        self.connection.close()


class Crew:
    """Starts the workers when made, so that they load while the run is played. None is left after it."""

    def __init__(self, recording: Recording, jobs: int, interrupts: Interrupts) -> None:
        self._interrupts = interrupts
        self._ready: Ready | None = None
        self.workers: list[WorkerProcess] = []
        # Mesa's software renderer would start a thread for each core, in each of them.
        threads = usable_cores() // jobs
        environment = {"OPENBLAS_NUM_THREADS": "1", "LP_NUM_THREADS": str(threads if threads > 1 else 0)}
        count = jobs + (jobs > MOST_JOBS_WITHOUT_A_LISTENER)
        with ExitStack() as stack:
            scratch = stack.enter_context(Scratch())
            stack.callback(self.dismiss)
            for number in range(count):
                home = scratch.path / str(number)
                self.workers.append(WorkerProcess(home, environment | os.environ, scratch.hold_fd))
                self.workers[-1].send((recording, number < jobs, number == count - 1))
            self._end = stack.pop_all()
        self.drawers, self.listener = self.workers[:jobs], self.workers[-1]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._end.close()

    def wait_until_ready(self) -> Ready:
        """Returns once one of them can draw. Raises `BenchError` if it cannot."""
        while self._ready is None:
            self.receive()
        return self._ready

    def receive(self) -> tuple[WorkerProcess, Ready | Drawn | Done]:
        """Waits for the next message from any of them."""
        while True:
            self._interrupts.check()
            readable = wait([self._interrupts.fd, *(worker.connection for worker in self.workers)])
            for worker in self.workers:
                if worker.connection in readable:
                    if isinstance(message := worker.receive(), Ready):
                        self._ready = message
                    return worker, message

    def warnings(self) -> list[str]:
        return list(dict.fromkeys(text for worker in self.workers for text in worker.log.warnings()))

    def dismiss(self) -> None:
        """Ends them all, whatever they are doing."""
        for worker in self.workers:
            worker.kill()
        for worker in self.workers:
            if not worker.connection.closed:
                worker.reap()
