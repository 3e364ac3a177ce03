"""A mod in a zip. Its content is read from memory; only a picture, sound or model needs it unpacked."""

import os
import stat
import tempfile
import zlib
from functools import lru_cache
from io import BytesIO
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from components.constants import MANIFEST_SUFFIX
from content.errors import ContentError, quote
from content.files import Files, is_file, stays_inside
from content.ron.parser import check_size, decode_source
from content.source import Source

LARGEST_ZIP_BYTES = 256 * 1024 * 1024
"""Packed, and also unpacked."""
MOST_ZIP_ENTRIES = 4096
_ENTRY_SIGNATURE = b"PK\x01\x02"
_ENCRYPTED = 0x1
_DAMAGE = (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError)


class Archive(Files):
    """The files of a zip, under paths that go on from the zip's own: `rescue.zip/rescue.bundle.ron`."""

    def __init__(self, path: Path, data: bytes) -> None:
        """Raises `ContentError` for a zip that is damaged, unsafe or past a limit."""
        self.path, self._data = path, data
        # Counted first, since reading the table of contents costs by the entry.
        if data.count(_ENTRY_SIGNATURE) > MOST_ZIP_ENTRIES:
            raise self._refusal(f"a zip may have at most {MOST_ZIP_ENTRIES} entries")
        try:
            self._zip = ZipFile(BytesIO(data))
        except _DAMAGE as error:
            raise self._refusal(f"not a zip, or a damaged one: {error}") from None
        self._entries: dict[Path, ZipInfo] = {}
        self._unpacked: tempfile.TemporaryDirectory[str] | None = None
        for entry in self._zip.infolist():
            self._admit(entry)
        if sum(entry.file_size for entry in self._entries.values()) > LARGEST_ZIP_BYTES:
            raise self._refusal(f"a zip may unpack to at most {LARGEST_ZIP_BYTES >> 20} MiB")

    def __reduce__(self) -> tuple[object, ...]:
        return _archive, (self.path, self._data)

    def _refusal(self, words: str) -> ContentError:
        return ContentError(f"{self.path}: {words}")

    def _admit(self, entry: ZipInfo) -> None:
        # Some of Windows' tools write a backslash between folders.
        name = entry.filename.replace("\\", "/")
        if not PurePosixPath(name).parts or name.endswith("/"):
            return
        shown, path = quote(name), self.path / name
        if not stays_inside(name) or any(":" in part for part in PurePosixPath(name).parts):
            raise self._refusal(f"the entry {shown} leads outside the mod")
        if stat.S_ISLNK(entry.external_attr >> 16):
            raise self._refusal(f"the entry {shown} is a link, and a zip may hold only files")
        if entry.flag_bits & _ENCRYPTED or entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise self._refusal(f"the entry {shown} has a password, or is packed otherwise than by deflate")
        if self._entries.setdefault(path, entry) is not entry:
            raise self._refusal(f"the entry {shown} is there twice")

    @property
    def manifest(self) -> Path:
        """At the top, or in a folder there, as when a mod's folder is zipped whole."""
        found = [p for p in self._entries if p.name.endswith(MANIFEST_SUFFIX) and not p.name.startswith(".")]
        nearest = [p for p in found if p.parent == self.path] or [
            p for p in found if p.parent.parent == self.path
        ]
        if len(nearest) != 1:
            raise self._refusal(
                f"a mod's zip needs exactly one `<mod id>{MANIFEST_SUFFIX}`; it has {len(nearest)}"
            )
        return nearest[0]

    def has(self, path: Path) -> bool:
        return path in self._entries

    def source(self, path: Path) -> Source:
        check_size(path, self._entries[path].file_size)
        return decode_source(path, self._read(path))

    def _read(self, path: Path) -> bytes:
        entry = self._entries[path]
        try:
            with self._zip.open(entry) as file:
                # With no size, an entry that understates its own would be inflated whole.
                return file.read(entry.file_size)
        except _DAMAGE as error:
            raise ContentError(f"{path}: damaged: {error}") from None

    def on_disk(self, path: Path) -> Path:
        """Unpacks the whole, once, into a folder that is deleted with this object."""
        if self._unpacked is None:
            self._unpacked = tempfile.TemporaryDirectory(prefix="voidhelm-mod-")
            for each in self._entries:
                copy = self._unpacked.name / each.relative_to(self.path)
                try:
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    copy.write_bytes(self._read(each))
                except (OSError, ContentError):
                    continue  # Whoever wants that file reports it as missing.
        return self._unpacked.name / path.relative_to(self.path)


@lru_cache(maxsize=4)
def _archive(path: Path, data: bytes) -> Archive:
    """An environment loads its mods at every reset, and should not unpack them each time."""
    return Archive(path, data)


def open_archive(path: Path) -> Archive:
    try:
        if not is_file(path):
            raise ContentError(f"{path}: no such file")
        if os.path.getsize(path) > LARGEST_ZIP_BYTES:  # noqa: PTH202
            raise ContentError(f"{path}: larger than the limit of {LARGEST_ZIP_BYTES >> 20} MiB for a zip")
        return _archive(path, path.read_bytes())
    except OSError as error:
        raise ContentError(f"{path}: cannot be read: {error.strerror}") from None
