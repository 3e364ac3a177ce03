"""Temporary folders that are the user's alone, and that go even if the process that made them is killed."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Self

# It waits for the end of its input, which the system gives it however we end.
JANITOR = 'trap "" HUP INT TERM; read -r _; command -p rm -rf -- "$0"'


class Scratch:
    """A temporary folder. A child that is passed `hold_fd` keeps the folder for as long as it outlives us."""

    def __init__(self, parent: str | None = None) -> None:
        self.path = Path(parent or tempfile.gettempdir(), f"voidhelm-{os.urandom(6).hex()}")
        # The janitor comes first, so that there is no moment at which a kill would leave the folder.
        self._janitor = subprocess.Popen(
            ["/bin/sh", "-c", JANITOR, self.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        assert self._janitor.stdin
        self.hold_fd = self._janitor.stdin.fileno()
        try:
            self.path.mkdir(mode=0o700)
        except OSError:
            self._dismiss_janitor()
            raise
        self.path.chmod(0o700)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        shutil.rmtree(self.path, ignore_errors=True)
        self._dismiss_janitor()

    def _dismiss_janitor(self) -> None:
        with self._janitor:
            self._janitor.kill()
