"""A content file's text, and places in it."""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

STRING_SEARCH_CHARACTERS = 20_000


class Source:
    """The text of one file, with line ends already made uniform, and the name that messages call it by."""

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.text = text

    @cached_property
    def line_starts(self) -> list[int]:
        """Offsets of each line's first character, and one past the end. Worked out only if asked for."""
        return list(accumulate((len(line) + 1 for line in self.text.split("\n")), initial=0))


class Position(NamedTuple):
    """One character of a source. Prints as `file:line:column`, both counted from 1."""

    source: Source
    offset: int

    @property
    def file(self) -> str:
        return self.source.name

    @property
    def line(self) -> int:
        return bisect_right(self.source.line_starts, self.offset)

    @property
    def column(self) -> int:
        return self.offset - self.source.line_starts[self.line - 1] + 1

    def of_string(self, text: str) -> "Position":
        """Where that string is next written, for pointing into a list or map that starts here."""
        found = self.source.text.find(f'"{text}"', self.offset, self.offset + STRING_SEARCH_CHARACTERS)
        return self if found < 0 else Position(self.source, found)

    def of_name(self, name: str) -> "Position":
        """As `of_string`, for a name that may also be written bare."""
        written = re.compile(rf'"?(?<!\w){re.escape(name)}(?!\w)')
        found = written.search(self.source.text, self.offset, self.offset + STRING_SEARCH_CHARACTERS)
        return Position(self.source, found.start()) if found else self

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


NOWHERE = Position(Source("<built in>", ""), 0)
