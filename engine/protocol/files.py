"""Writes and locks files so that a kill or a full disk never leaves half of one, and checks paths."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import FileIO
from pathlib import Path
from typing import IO

DRAFTS = ".*.part"


def draft_for(path: Path, drafts: Path | None = None) -> Path:
    """A new name for a file that is not yet whole, beside `path` or in the folder `drafts`."""
    return (drafts or path.parent) / DRAFTS.replace("*", os.urandom(4).hex())


@contextmanager
def replacing(path: Path, drafts: Path | None = None) -> Iterator[Path]:
    """Yields the name of a draft, which replaces `path` if the block ends well and is deleted if not.

    The draft is beside `path`, or in the folder `drafts`. A link at `path` is replaced, not followed.
    """
    draft = draft_for(path, drafts)
    try:
        yield draft
        draft.replace(path)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise


def write_atomically(
    path: Path, data: bytes | Iterable[bytes], *, sync: bool = True, drafts: Path | None = None
) -> None:
    """Writes a file so that a reader sees the old one or the new one, never a part.

    `sync` waits for the disk, so that this holds after a power cut too. It is too slow for every frame.
    """
    with replacing(path, drafts) as draft, draft.open("xb") as file:
        file.writelines([data] if isinstance(data, bytes) else data)
        if sync:
            file.flush()
            os.fsync(file.fileno())


def append_whole(file: FileIO, data: bytes) -> None:
    """Appends all of `data`, or none of it if the write fails."""
    written = 0
    try:
        while written < len(data):
            written += file.write(data[written:])
    except OSError:
        if written:
            file.truncate(file.seek(-written, os.SEEK_CUR))
        raise


def is_inside(path: Path, folder: Path) -> bool:
    """Whether it lies in the folder once every link is followed."""
    return "\0" not in str(path) and Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def lock(file: IO[bytes], *, wait: bool) -> bool:
    """Locks a file until it is closed or this process dies. False if another holds it, unless we `wait`."""
    import fcntl  # Only the referee locks, and the game must start where there is no such module.

    try:
        fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
    except BlockingIOError:
        return False
    return True
