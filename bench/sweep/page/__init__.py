"""The page that both `report.html` and the viewer are: its templates, its styles and its scripts."""

import re
from base64 import b64encode
from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from bench.sweep import wording
from bench.sweep.record import anchor
from components.text import displayable

FOLDER = Path(__file__).parent
STYLES = ("report.css", "player.css")
MODULES = ("dom.js", "clock.js", "map.js", "plots.js", "transcript.js", "pane.js", "player.js")
FILTERS = (
    *(wording.percent, wording.figure, wording.span, wording.seeds_compared, wording.tallies, wording.chance),
    *(wording.verdict, wording.rating, wording.ratings, wording.score_line, wording.counts_shown),
    *(wording.judgement, wording.scores, wording.headline, displayable, anchor),
)


def fill(template: str, more_modules: Sequence[Path] = (), **values: object) -> Iterator[bytes]:
    """A whole page, with its style and script inside it. Only the viewer has `more_modules`."""
    environment = Environment(
        loader=FileSystemLoader(FOLDER),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {each.__name__: each for each in FILTERS} | {"counted": wording.count}
    modules = [*(FOLDER / name for name in MODULES), *more_modules]
    # A page that is one file has one module, so the modules are joined, and no two may declare one name.
    script = re.sub(r"(?m)^import .*\n", "", _joined(modules)) + "startPlayer();\n"
    pieces = environment.get_template(template).generate(
        style=Markup(_joined([FOLDER / name for name in STYLES])),
        script=Markup(script),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        served=bool(more_modules),
        **values,
    )
    return (piece.encode() for piece in pieces)


def _joined(paths: Sequence[Path]) -> str:
    return "\n".join(path.read_text(encoding="utf-8") for path in paths)
