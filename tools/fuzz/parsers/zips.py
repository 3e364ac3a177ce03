"""A mod's zip: its table of contents, its manifest's text, and where each entry would be unpacked."""

import os
from io import BytesIO
from pathlib import Path
from random import Random
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from content.archives import Archive
from content.errors import ContentError
from tools.fuzz.mutation import STRINGS
from tools.fuzz.oracle import check_message

HOME = Path("/mods/fuzzed.zip")
MANIFESTS = ("m.bundle.ron", "m/m.bundle.ron", "m\\m.bundle.ron")
PIECES = (*MANIFESTS, *STRINGS, "..", ".", "/", "/", "\\", "C:", "a", "A", "._m.bundle.ron", "__MACOSX")
NUMBERS = (
    b"\0",
    b"\1",
    b"\x08",
    b"\xff",
    b"\xff" * 2,
    b"\xff" * 4,
    b"\xff\xff\xff\x7f",
    b"\0" * 4,
    b"\0\x08",
)


def _zipped(names: list[str], packing: int, is_large: bool = False) -> bytes:
    with ZipFile(packed := BytesIO(), "w") as archive:
        for name in dict.fromkeys(each.partition("\0")[0] or "a" for each in names):
            entry = ZipInfo(name)
            entry.compress_type = packing
            with archive.open(entry, "w", force_zip64=is_large) as file:
                file.write(b"(content: [])")
    return packed.getvalue()


def seeds() -> list[bytes]:
    return [
        _zipped([name, "m/a.glb"], packing, is_large)
        for name in MANIFESTS
        for packing, is_large in ((ZIP_STORED, False), (ZIP_DEFLATED, False), (ZIP_DEFLATED, True))
    ]


def mutate(data: bytes, rng: Random) -> bytes:
    if rng.random() < 0.15:
        names = ["".join(rng.choices(PIECES, k=rng.randint(1, 4))) for _ in range(rng.randint(1, 2))]
        return _zipped([rng.choice(MANIFESTS), *names], ZIP_STORED)
    at, number = rng.randint(0, len(data)), rng.choice(NUMBERS)
    return data[:at] + number + data[at + len(number) :]


def run(data: bytes) -> bool:
    try:
        archive = Archive(HOME, data)
        for path in archive._entries:
            assert os.path.normpath(path).startswith(f"{HOME}/"), "an entry leads outside"
        archive.source(archive.manifest)
    except ContentError as error:
        check_message(str(error))
        return False
    return True
