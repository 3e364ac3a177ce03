"""Times an agent's calls to its provider, to tell a provider that stalled from a model that is slow."""

import time
from statistics import median_low

# A model's deadline nearly always falls inside some call, so only one that is unusually long is a stall.
STALL_TIMES_USUAL = 2


class Calls:
    def __init__(self, usual_s: float | None = None) -> None:
        """`usual_s` is that of a resumed run's earlier sittings."""
        self._began_at: float | None = None
        self._heard_at = 0.0
        self._answered_s: list[float] = [] if usual_s is None else [usual_s]

    @property
    def usual_s(self) -> float | None:
        """The median length of the calls that were answered."""
        return round(median_low(self._answered_s), 3) if self._answered_s else None

    def begin(self) -> None:
        """A call starts. If one is under way already, this is its retry, and its clock runs on."""
        if self._began_at is None:
            self._began_at = self._heard_at = time.monotonic()

    def heard(self) -> None:
        """Notes that part of an answer has streamed in, so the call has not stalled, however long it is."""
        self._heard_at = time.monotonic()

    def end(self) -> None:
        if self._began_at is not None:
            self._answered_s.append(time.monotonic() - self._began_at)
            self._began_at = None

    def stalled_s(self) -> float | None:
        """How long the call under way has lasted, if it has been silent for twice as long as most take."""
        if self._began_at is None:
            return None
        now = time.monotonic()
        usual_s = median_low(self._answered_s or [self._heard_at - self._began_at])
        return now - self._began_at if now - self._heard_at > STALL_TIMES_USUAL * usual_s else None
