"""The agent's wall time: what is left of its deadline, across every sitting of a run."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from msgspec import Struct

MAX_DEADLINES_GIVEN_BACK = 3
"""Only the agent says that it is calling its provider, so stalls must not buy time without end."""


class Reading(Struct, frozen=True):
    """The clock as the audit records it, and as a resumed run finds it."""

    seconds_left: float
    seconds_given_back: float = 0.0
    usual_call_s: float | None = None


class Clock:
    """Counts down the agent's wall time, once it has been started."""

    def __init__(self, deadline_s: float, reading: Reading) -> None:
        self.seconds_given_back = reading.seconds_given_back
        self._most_given_back_s = MAX_DEADLINES_GIVEN_BACK * deadline_s
        self._left_s = reading.seconds_left
        self._since: float | None = None

    @property
    def seconds_left(self) -> float:
        return max(0.0, self._left_s - self._running_s())

    def start(self) -> None:
        self._since = time.monotonic()

    @contextmanager
    def stopped(self) -> Iterator[None]:
        self._left_s, self._since = self._left_s - self._running_s(), None
        try:
            yield
        finally:
            self.start()

    def may_give_back(self, seconds: float) -> bool:
        return self.seconds_given_back + seconds <= self._most_given_back_s

    def give_back(self, seconds: float) -> None:
        self._left_s += seconds
        self.seconds_given_back = round(self.seconds_given_back + seconds, 3)

    def _running_s(self) -> float:
        return 0.0 if self._since is None else time.monotonic() - self._since
