"""Sets text in the frame's columns, and makes a scenario's words safe to print."""

import re
import textwrap
from collections.abc import Mapping
from unicodedata import east_asian_width

from components.text import printable

COLUMNS = 70
LABEL_COLUMNS = 9
# Neither can be in text that is printable. One fills a wide character's second column; one is a fixed space.
FILLER, GLUE = "\0", "\1"
COMMAND = re.compile(r"`[^`]{1,30}`")
ANCHOR_LIKE = re.compile(r"@(?=\w+\()")


def safe(text: str) -> str:
    """The text on one line, with nothing that a terminal would act on and nothing that reads as an anchor."""
    text = " ".join(text.split())
    return ANCHOR_LIKE.sub("@ ", text if text.isprintable() else printable(text))


def _widened(text: str) -> str:
    if text.isascii():
        return text
    return "".join(char + FILLER if east_asian_width(char) in "WF" else char for char in text)


def _narrowed(line: str) -> str:
    return line.replace(FILLER, "").replace(GLUE, " ")


def clip(text: str, columns: int = COLUMNS) -> str:
    """Cuts or pads safe text to this many columns."""
    wide = _widened(text)
    return _narrowed((wide if len(wide) <= columns else wide[: columns - 4] + "...").ljust(columns))


def wrap(lead: str, text: str, indent: int = LABEL_COLUMNS) -> list[str]:
    """Safe text after a lead. Every line starts with our own words or with spaces."""
    wide = _widened(text)
    if len(lead) + len(wide) <= COLUMNS:
        return [lead + text]
    # A wide character at the end of a line may lose its filler to the next one.
    width = COLUMNS - (FILLER in wide)
    wide = COMMAND.sub(lambda found: found[0].replace(" ", GLUE), wide)
    lines = textwrap.wrap(
        wide, width, initial_indent=lead, subsequent_indent=" " * indent, break_on_hyphens=False
    )
    return [_narrowed(line) for line in lines]


def row(label: str, text: str) -> list[str]:
    return wrap(f"  {label}".ljust(LABEL_COLUMNS - 1) + " ", text)


def heading(title: str, note: str = "") -> str:
    return f"== {title} {note + ' ' if note else ''}".ljust(COLUMNS, "=")


def only(words: Mapping[str, object]) -> list[str]:
    """Those words whose condition holds."""
    return [word for word, holds in words.items() if holds]
