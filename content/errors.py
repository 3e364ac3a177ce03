"""What is wrong with content, and how that is said."""

from collections.abc import Iterable
from itertools import islice
from typing import Literal, NamedTuple

from content.source import Position

Level = Literal["error", "warning"]

EXCERPT_WIDTH = 100
LONGEST_QUOTE = 60
# Looking for a near name is slow, so only this many names are tried, and for only this many faults.
MOST_CANDIDATES = 2000
MOST_HINTS = 100


def printable(text: str) -> str:
    """The text with anything that a terminal would act on written as an escape."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def quote(text: str) -> str:
    """An author's own word, fit to stand in a message."""
    return f"`{text}`" if len(text) <= LONGEST_QUOTE else f"`{text[:LONGEST_QUOTE]}...`"


def nearest(word: str, names: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The name most like the word, ignoring letter case."""
    from difflib import get_close_matches

    by_fold = {name.lower(): name for name in islice(names, MOST_CANDIDATES)}
    matches = get_close_matches(word.lower()[:LONGEST_QUOTE], by_fold, n=1, cutoff=cutoff)
    return by_fold[matches[0]] if matches else None


def suggest(word: str, names: Iterable[str], otherwise: str = "") -> str:
    """A hint that offers the nearest name, or else lists a few names, or else says `otherwise`."""
    names = sorted(islice(names, MOST_CANDIDATES))
    match = nearest(word, names)
    if match is not None:
        case = " Letter case matters." if match.lower() == word.lower() else ""
        return f"did you mean {quote(match)}?{case}"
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
