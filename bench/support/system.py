"""What the referee needs of the operating system."""

import sys
from contextlib import suppress

from bench.support.errors import BenchError

OPEN_FILES = 10_240
"""The most that every macOS grants. It starts a process with 256, and a sweep holds several for each job."""
NEEDS_WSL = (
    "the referee needs Unix sockets and process groups, so on Windows run it under WSL (`wsl --install`). "
    "The window, --agent, --channel, the content tools, the library and the environments need no referee"
)


def prepare_system() -> None:
    """Raises this process's limit on open files. On Windows it raises `BenchError` instead."""
    if sys.platform == "win32":
        raise BenchError(NEEDS_WSL)
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft < OPEN_FILES:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (min(OPEN_FILES, hard), hard))
