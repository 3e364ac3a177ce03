"""The two ends of a front that is driven over stdin and stdout."""

import codecs
import errno
import os
import select
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

SKIPPED_AT_ONCE_BYTES = 1 << 16


def read_lines(source: BinaryIO, most_bytes: int) -> Iterator[bytes]:
    """Each line without its ending or a byte-order mark. Of one too long, enough is kept to tell so."""
    while line := source.readline(len(codecs.BOM_UTF8) + most_bytes + len(b"\r\n")):
        rest = line
        while len(line) > most_bytes and rest and not rest.endswith(b"\n"):
            rest = source.readline(SKIPPED_AT_ONCE_BYTES)
        yield line.removeprefix(codecs.BOM_UTF8).removesuffix(b"\n").removesuffix(b"\r")


@contextmanager
def standard_streams() -> Iterator[tuple[BinaryIO, BinaryIO]]:
    """Stdin and stdout, on descriptors of their own, so that no stray print reaches the driver.

    The block ends quietly if the driver stops reading.
    """
    output = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    source = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    sys.stdout = sys.stderr
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with until_reader_leaves(), output:
        yield source, output


@contextmanager
def until_reader_leaves() -> Iterator[None]:
    """Ends the block quietly at a write to a pipe that has been closed, which on Windows is EINVAL."""
    try:
        yield
    except OSError as error:
        is_closed_on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
        if not (isinstance(error, BrokenPipeError) or is_closed_on_windows):
            raise


class Reader:
    """Whoever reads the output. A long wait asks after them, so that no game runs on for nobody.

    Windows cannot be asked, and there only the next write finds that they have gone.
    """

    def __init__(self, output: BinaryIO) -> None:
        self._hang_up = None
        # A file has no reader to lose, and macOS cannot poll a terminal.
        if sys.platform != "win32" and not (output.seekable() or output.isatty()):
            self._hang_up = select.poll()
            self._hang_up.register(output, select.POLLHUP)

    def check(self, wait_s: float = 0.0) -> None:
        """Waits that long. Raises `BrokenPipeError`, as a write would, if they have gone or go meanwhile."""
        if self._hang_up is not None:
            if self._hang_up.poll(wait_s * 1000.0):
                raise BrokenPipeError
        elif wait_s:
            time.sleep(wait_s)
