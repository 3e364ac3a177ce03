"""Cuts and wraps any text to a number of cells. The work is bounded by the box, however long the text."""

import textwrap
from functools import lru_cache

from components.text import ELLIPSIS
from engine.media.glyphs import cells

CHARACTERS_PER_CELL = 4
"""Accents and invisible characters take no cell, so this many are read for each."""


def fit(text: str, columns: int) -> str:
    """One line of at most `columns` cells, ending in an ellipsis if anything was cut."""
    if columns < 1:
        return ""
    if len(text) <= columns and text.isascii() and text.isprintable():
        return text
    read = text[: (columns + 1) * CHARACTERS_PER_CELL]
    shown = cells(read)
    return shown if len(shown) <= columns and len(read) == len(text) else shown[: columns - 1] + ELLIPSIS


def capitals(text: str, columns: int) -> str:
    return fit(fit(text, columns).upper(), columns)


@lru_cache(maxsize=256)
def wrap(text: str, columns: int, rows: int) -> tuple[str, ...]:
    """At most `rows` lines. The author's line breaks are kept."""
    if columns < 1 or rows < 1:
        return ()
    read = text[: (columns + 1) * (rows + 1) * CHARACTERS_PER_CELL]
    lines = [line for part in read.splitlines() for line in textwrap.wrap(cells(part), columns)]
    if len(lines) > rows or len(read) < len(text):
        lines = lines[:rows] or [""]
        lines[-1] = lines[-1][: columns - 1] + ELLIPSIS
    return tuple(lines)
