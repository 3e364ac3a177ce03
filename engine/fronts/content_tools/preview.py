"""`content preview`: hands a ship or a scenario to the renderer."""

import re
from pathlib import Path

from components.text import printable
from content.defs.scenario import Scenario
from content.defs.ships import Ship
from content.errors import ContentError, quote
from engine.fronts.content_tools.targets import find_target


def preview(word: str, mods: list[Path], out: Path | None) -> None:
    catalog, target = find_target(word, mods)
    if not isinstance(target, Scenario | Ship):
        raise ContentError(
            f"{quote(target.id)} is a `{target.spelling()}`: only ships and scenarios are drawn"
        )
    # An id is a mod's text, so it may not steer where the picture goes.
    out = out or Path(re.sub(r"[^\w-]", "_", target.id) + ".png")
    if out.suffix.lower() != ".png":
        raise ContentError(f"{out}: the picture's name must end in .png")

    from engine.render.preview import write_preview

    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        write_preview(catalog, target.id, out)
    except OSError as error:
        raise ContentError(f"{out}: cannot be written: {error.strerror}") from None
    print(printable(str(out)))
