"""Lets an agent on another thread, such as an event loop's, use the referee, which stays on its own."""

import queue
import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any, TypeVar

from bench.client import Refused
from bench.referee.referee import Referee

HEED_SIGNALS_EVERY_S = 0.1
# A sweep takes a play whose audit does not grow for one that hangs.
TELL_OF_WAIT_EVERY_S = 120.0

T = TypeVar("T")
_Job = tuple[Callable[[Referee], Any], Future[Any]]


class RefereeGone(Exception):
    """The play has stopped, and nothing more is answered."""


class ThreadBridge:
    """Hands an agent's calls to the seat's thread. The time between two is its provider's, and is free."""

    def __init__(self) -> None:
        self._jobs: queue.SimpleQueue[_Job | None] = queue.SimpleQueue()
        self._gone: Future[Any] = Future()

    def call(self, work: Callable[[Referee], T]) -> T:
        """Has the seat's thread do this, and waits for it. Raises `Refused` or `RefereeGone`."""
        done: Future[T] = Future()
        self._jobs.put((work, done))
        wait((done, self._gone), return_when=FIRST_COMPLETED)
        if not done.done():
            raise RefereeGone("the play has stopped")
        return done.result()

    def leave(self) -> None:
        """Says that the agent has gone, so that `serve` returns."""
        self._jobs.put(None)

    def shut(self) -> None:
        """Says that the referee has gone, so that `call` raises."""
        if not self._gone.done():
            self._gone.set_result(None)

    def serve(self, referee: Referee) -> None:
        """Does the agent's calls, on the seat's thread, until the agent leaves."""
        try:
            while job := self._next(referee):
                work, done = job
                try:
                    done.set_result(work(referee))
                except Refused as refusal:
                    done.set_exception(refusal)
        finally:
            self.shut()

    def _next(self, referee: Referee) -> _Job | None:
        since, told_s = time.monotonic(), 0.0
        with referee.off_the_clock():
            while True:
                referee.interrupts.check()
                try:
                    return self._jobs.get(timeout=HEED_SIGNALS_EVERY_S)
                except queue.Empty:
                    if (waited_s := time.monotonic() - since) > told_s + TELL_OF_WAIT_EVERY_S:
                        referee.audit.note(f"the provider has kept the seat waiting for {waited_s:.0f} s")
                        told_s = waited_s
