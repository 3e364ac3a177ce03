"""The two ends of a front that is driven over stdin and stdout."""

import codecs
import select
from collections.abc import Iterator
from typing import BinaryIO

SKIPPED_AT_ONCE_BYTES = 1 << 16


def read_lines(source: BinaryIO, most_bytes: int) -> Iterator[bytes]:
    """Each line without its ending or a byte-order mark. Of one too long, enough is kept to tell so."""
    while line := source.readline(len(codecs.BOM_UTF8) + most_bytes + len(b"\r\n")):
        rest = line
        while len(line) > most_bytes and rest and not rest.endswith(b"\n"):
            rest = source.readline(SKIPPED_AT_ONCE_BYTES)
        yield line.removeprefix(codecs.BOM_UTF8).removesuffix(b"\n").removesuffix(b"\r")


class Reader:
    """Whoever reads the output. A long wait asks after them, so that no game runs on for nobody."""

    def __init__(self, output: BinaryIO) -> None:
        self._hang_up = select.poll()
        # What can be sought is a file, which has no reader to lose.
        if not output.seekable():
            self._hang_up.register(output, 0)

    def check(self, wait_s: float = 0.0) -> None:
        """Raises `BrokenPipeError`, as a write would, if they have gone or go within that time."""
        if self._hang_up.poll(wait_s * 1000.0):
            raise BrokenPipeError
