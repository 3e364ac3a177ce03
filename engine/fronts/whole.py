"""Writes a recording's files so that a kill or a full disk leaves no half of a frame, a sample or a line.

Nothing waits for the disk, as `engine.core.files` does: sixty times a second, that would set the pace.
"""

import os
from io import FileIO
from pathlib import Path

DRAFT = ".part"


def write_whole(path: Path, data: bytes) -> None:
    """For one thread at a time in each folder."""
    draft = path.with_name(DRAFT)
    try:
        draft.write_bytes(data)
        draft.replace(path)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise


def append_whole(file: FileIO, data: bytes) -> None:
    written = 0
    try:
        while written < len(data):
            written += file.write(data[written:])
    except OSError:
        if written:
            file.truncate(file.seek(-written, os.SEEK_CUR))
        raise
