"""A file that only grows, and that a full disk leaves as a whole beginning of what was meant for it."""

from contextlib import suppress
from pathlib import Path
from typing import Literal

from bench.support.errors import cannot_write


class Journal:
    """An append-only file. A failed write sets `failure` and does not raise, so a run can still end."""

    def __init__(self, path: Path, mode: Literal["wb", "ab"] = "wb") -> None:
        self.path = path
        self.bytes_written = 0
        self.failure: str | None = None
        self._file = path.open(mode, buffering=0)

    def append(self, data: bytes) -> None:
        """Appends bytes.

        All of it or none. Nothing follows a failure: room that comes back would only hide the gap.
        """
        if self.failure is not None:
            return
        try:
            done = self._file.write(data)
            while done < len(data):
                done += self._file.write(data[done:])
        except OSError as error:
            self.failure = cannot_write(self.path, error)
            with suppress(OSError):
                self._file.truncate(self.bytes_written)
        else:
            self.bytes_written += done

    def close(self) -> None:
        self._file.close()
