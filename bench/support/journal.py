"""A file that only grows, and that a full disk leaves as a whole beginning of what was meant for it."""

from pathlib import Path
from typing import Literal

from bench.support.errors import cannot_write
from engine.protocol.files import append_whole


class Journal:
    """An append-only file. A failed write sets `failure` and does not raise, so a run can still end."""

    def __init__(self, path: Path, mode: Literal["wb", "ab"] = "wb") -> None:
        self.path = path
        self.failure: str | None = None
        self._file = path.open(mode, buffering=0)

    def append(self, data: bytes) -> None:
        """Appends bytes.

        All of it or none. Nothing follows a failure: room that comes back would only hide the gap.
        """
        if self.failure is not None:
            return
        try:
            append_whole(self._file, data)
        except OSError as error:
            self.failure = cannot_write(self.path, error)

    def close(self) -> None:
        self._file.close()
