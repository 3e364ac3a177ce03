"""`content preview`: hands a ship, a station or a scenario to the renderer, once or at every save."""

import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from components.text import printable
from content.errors import ContentError, quote
from engine.fronts.content_tools.targets import DRAWN, find_target
from engine.protocol.files import write_atomically

if TYPE_CHECKING:
    from engine.media.png import Image


def preview(word: str, mods: list[Path], out: Path | None) -> None:
    _write(*_drawn(word, mods, out, strict=False))


def keep_previewing(word: str, mods: list[Path], out: Path | None, saves: Iterable[None]) -> None:
    """Draws it again after each save. A fault is written across the last good picture."""
    from engine.render.preview.faults import with_faults

    _check_name(out)
    good: Image | None = None
    for _ in saves:
        try:
            out, good = _drawn(word, mods, out, strict=True)
            _write(out, good)
        except ContentError as error:
            print(error, file=sys.stderr, flush=True)
            if out is not None:
                _write(out, with_faults(good, str(error)))


def _check_name(out: Path | None) -> None:
    if out is not None and out.suffix.lower() != ".png":
        raise ContentError(f"{out}: the picture's name must end in .png")


def _drawn(word: str, mods: list[Path], out: Path | None, *, strict: bool) -> tuple[Path, "Image"]:
    _check_name(out)
    catalog, target = find_target(word, mods, strict=strict)
    if not isinstance(target, DRAWN):
        raise ContentError(f"{quote(target.id)} is no ship, station or scenario, and only those are drawn")
    from engine.render.preview import preview_of

    # An id is a mod's text, so it may not steer where the picture goes.
    return out or Path(re.sub(r"[^\w-]", "_", target.id) + ".png"), preview_of(catalog, target.id)


def _write(out: Path, picture: "Image") -> None:
    """Whole or not at all, since a viewer may be reading it."""
    from engine.media.png import encode_png

    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(out, encode_png(picture), sync=False)
    except OSError as error:
        raise ContentError(f"{out}: cannot be written: {error.strerror}") from None
    print(printable(str(out)), flush=True)
