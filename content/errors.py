"""What is wrong with content, and how that is said."""

from collections.abc import Iterable
from functools import lru_cache
from heapq import nlargest
from itertools import islice
from typing import Literal, NamedTuple, Self

from components.text import printable
from content.source import Position

Level = Literal["error", "warning"]

EXCERPT_WIDTH = 100
LONGEST_QUOTE = 60
# Looking for a near name is slow, so only this many names are tried, and for only this many faults.
MOST_CANDIDATES = 2000
MOST_HINTS = 100
SHORTLIST = 5


class Edit(NamedTuple):
    """Puts a text in place of what lies between two offsets."""

    start: int
    end: int
    text: str


class Fix(str):
    """A hint that an editor can carry out: it swaps a word at or after the finding, or makes the edits."""

    swap: tuple[str, str] | None
    edits: tuple[Edit, ...]

    def __new__(cls, words: str, *edits: Edit, swap: tuple[str, str] | None = None) -> Self:
        fix = super().__new__(cls, words)
        fix.swap, fix.edits = swap, edits
        return fix


def quote(text: str) -> str:
    """Puts an author's word in backticks for a message, cut short if it is long."""
    return f"`{text}`" if len(text) <= LONGEST_QUOTE else f"`{text[:LONGEST_QUOTE]}...`"


def nearest(word: str, names: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The name most like the word, ignoring letter case."""
    return _nearest(word.lower()[:LONGEST_QUOTE], tuple(islice(names, MOST_CANDIDATES)), cutoff)


@lru_cache(maxsize=2048)
def _nearest(word: str, names: tuple[str, ...], cutoff: float) -> str | None:
    """Finds the closest match among the names.

    An agent may send thousands of wrong names in one step, so only a shortlist is compared in full.
    """
    from difflib import get_close_matches

    by_fold, wanted = {name.lower(): name for name in names}, _pieces(word)

    def overlap(name: str) -> float:
        pieces = _pieces(name)
        return len(pieces & wanted) / (len(pieces) + len(wanted))

    matches = get_close_matches(word, nlargest(SHORTLIST, by_fold, key=overlap), n=1, cutoff=cutoff)
    return by_fold[matches[0]] if matches else None


@lru_cache(maxsize=2 * MOST_CANDIDATES)
def _pieces(word: str) -> frozenset[str]:
    """Its letters and its pairs of letters, the two ends included."""
    return frozenset((*word, *map(str.__add__, f" {word}", f"{word} ")))


def suggest(word: str, names: Iterable[str], otherwise: str = "") -> str:
    """A hint that offers the nearest name, or else lists a few names, or else says `otherwise`."""
    names = sorted(islice(names, MOST_CANDIDATES))
    match = nearest(word, names)
    if match is not None:
        case = " Letter case matters." if match.lower() == word.lower() else ""
        return Fix(f"did you mean {quote(match)}?{case}", swap=(word, match))
    if otherwise or not names:
        return otherwise
    if len(names) <= 14:
        return "expected one of " + ", ".join(map(quote, names))
    return f"the nearest valid name is {quote(nearest(word, names, 0.0) or names[0])}"


class Finding(NamedTuple):
    """One fault, at one place."""

    level: Level
    rule: str
    at: Position
    message: str
    hint: str = ""
    unknown: str | None = None  # the name that was not found, if that is the fault

    @property
    def headline(self) -> str:
        return printable(f"{self.at}: {self.level}: {self.message} [{self.rule}]")

    def excerpt(self) -> tuple[str, int]:
        """The source line, cut to a readable width, and how far along it the fault is."""
        source, offset = self.at
        line = self.at.line
        start = max(source.line_starts[line - 1], offset - EXCERPT_WIDTH * 2 // 3)
        end = min(source.line_starts[line] - 1, start + EXCERPT_WIDTH)
        before = printable(source.text[start:offset].replace("\t", " ").lstrip())
        return before + printable(source.text[offset:end].replace("\t", " ").rstrip()), len(before)

    def __str__(self) -> str:
        text, caret = self.excerpt()
        lines = [self.headline]
        if text:
            lines += [f"    {text}", f"    {' ' * caret}^"]
        if self.hint:
            lines.append(f"    hint: {printable(self.hint)}")
        return "\n".join(lines)


class ContentError(Exception):
    """Content that cannot be used. Its text is the whole message for the user."""

    def __init__(self, *faults: Finding | str) -> None:
        super().__init__(*faults)
        self.findings = [fault for fault in faults if isinstance(fault, Finding)]

    def __str__(self) -> str:
        return "\n".join(printable(fault) if isinstance(fault, str) else str(fault) for fault in self.args)
