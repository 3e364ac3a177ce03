"""The outside of a save: a line that says what it is, a length, a checksum and the compressed body.

    VOIDHELM-SAVE <format> <release>\\n | body length, 8 bytes big-endian | SHA-256 | zlib(body)

The first line is the same in every format. The checksum covers that line and the compressed body.
"""

import re
import zlib
from hashlib import sha256
from typing import NamedTuple

from engine.core.errors import UserError
from engine.protocol.release import VERSION

MAGIC = b"VOIDHELM-SAVE "
FORMAT = 2
"""Rises at most once in a release. `migrations` brings every earlier format up to it."""
MOST_BYTES = 256 << 20
LENGTH_BYTES, CHECKSUM_BYTES = 8, 32
FIRST_LINE = re.compile(re.escape(MAGIC) + rb"([1-9][0-9]{0,8}) ([!-~]{1,40})\n")
LONGEST_FIRST_LINE = 65


class SaveError(UserError):
    """A save cannot be made or loaded. The running game is as it was."""


class Unsealed(NamedTuple):
    body: bytes
    format: int
    release: str
    """The one that wrote it."""


def seal(body: bytes) -> bytes:
    if len(body) > MOST_BYTES:
        raise SaveError(f"a save may hold at most {MOST_BYTES >> 20} MiB, and this run is larger")
    line, packed = MAGIC + f"{FORMAT} {VERSION}\n".encode(), zlib.compress(body, 1)
    return line + len(packed).to_bytes(LENGTH_BYTES) + sha256(line + packed).digest() + packed


def unseal(data: bytes) -> Unsealed:
    """Checks a save and inflates its body."""
    if not data.startswith(MAGIC[: len(data)]):
        raise SaveError("it is not a Voidhelm save")
    if (line := FIRST_LINE.match(data)) is None:
        whole = len(data) > LONGEST_FIRST_LINE or b"\n" in data
        raise SaveError("it has been altered: its first line is broken" if whole else "it is cut short")
    number, release = int(line[1]), line[2].decode()
    if number > FORMAT:
        raise SaveError(
            f"it has a newer format ({number}, from Voidhelm {release}); "
            f"this is Voidhelm {VERSION}, which reads up to format {FORMAT}"
            + (", so it may have been altered" if release == VERSION else "")
        )
    checksum_at = line.end() + LENGTH_BYTES
    body_at = checksum_at + CHECKSUM_BYTES
    length, packed = int.from_bytes(data[line.end() : checksum_at]), data[body_at:]
    intact = sha256(line[0] + packed).digest() == data[checksum_at:body_at]
    if len(data) < body_at or (len(packed) < length and not intact):
        raise SaveError("it is cut short")
    if len(packed) != length or not intact:
        raise SaveError("it has been altered: its checksum does not match")
    inflater = zlib.decompressobj()
    try:
        body = inflater.decompress(packed, MOST_BYTES)
    except zlib.error as error:
        raise SaveError(f"it has been altered: {error}") from None
    if not inflater.eof:
        raise SaveError(f"it does not end within {MOST_BYTES >> 20} MiB")
    return Unsealed(body, number, release)
