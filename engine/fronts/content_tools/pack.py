"""`content pack`: a mod as one zip, which loads wherever its folder does."""

import os
import re
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from components.text import counted, printable
from content.archives import LARGEST_ZIP_BYTES, Archive
from content.bundles import Bundle, is_zip, manifests_in
from content.errors import ContentError, quote
from content.files import ZIP_SUFFIX
from engine.fronts.content_tools.lint import checked, neighbours_of
from engine.fronts.content_tools.targets import print_warnings
from engine.protocol.files import write_atomically

_NOTICES = re.compile(r"(README|LICEN[CS]E|COPYING|CREDITS|CHANGELOG)(\.(md|txt))?", re.IGNORECASE)
_UNIX = 3
_READABLE_FILE = 0o100644 << 16


def pack(folder: Path, mods: list[Path], out: Path | None) -> None:
    manifests = manifests_in(folder)
    target = manifests[0] if len(manifests) == 1 else folder
    faults, _, bundle = checked(target, mods, [*manifests, *neighbours_of(folder)])
    if errors := [fault for fault in faults if isinstance(fault, str) or fault.level == "error"]:
        raise ContentError(*errors, "nothing was packed")
    if bundle is None or bundle.manifest is None or is_zip(folder):
        raise ContentError(f"{folder}: only a mod's folder is packed; `voidhelm content new` makes one")
    out = out or Path(bundle.id + ZIP_SUFFIX)
    if out.suffix.lower() != ZIP_SUFFIX:
        raise ContentError(f"{out}: the name must end in {ZIP_SUFFIX}")
    files = _files(bundle)
    print_warnings(map(str, faults))
    try:
        if sum(path.stat().st_size for path in files.values()) > LARGEST_ZIP_BYTES:
            raise ContentError(f"{folder}: a zip may unpack to at most {LARGEST_ZIP_BYTES >> 20} MiB")
        data = _zipped(files)
        Archive(out, data)  # Refuses now what would be refused when it is loaded.
        out.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(out, data)
    except OSError as error:
        raise ContentError(f"{out}: cannot be made: {error.strerror}") from None
    print(printable(f"{out}: {counted(len(files), 'file')}, {len(data) / 1000:,.0f} KB"))


def _files(bundle: Bundle) -> dict[str, Path]:
    """By name in the zip: only what the manifest lists, since the folder may hold anything."""
    notices = [path.name for path in bundle.folder.iterdir() if _NOTICES.fullmatch(path.name)]
    files = {}
    for relative in (bundle.path.name, *bundle.listed, *notices):
        if path := bundle.asset(relative):
            files[Path(os.path.normpath(relative)).as_posix()] = path
        elif relative not in notices:
            raise ContentError(f"{bundle.path}: lists {quote(relative)}, which is not there")
    return files


def _zipped(files: dict[str, Path]) -> bytes:
    """The same files give the same bytes: no entry tells of a date, an owner or the system that made it."""
    packed = BytesIO()
    with ZipFile(packed, "w") as archive:
        for name in sorted(files):
            entry = ZipInfo(name)
            entry.create_system, entry.external_attr = _UNIX, _READABLE_FILE
            archive.writestr(entry, files[name].read_bytes(), ZIP_DEFLATED)
    return packed.getvalue()
