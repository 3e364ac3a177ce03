"""Splits any text into RON's pieces as they are written, comments included. It refuses nothing.

The lexer gives values and stops at the first fault. Tools that rewrite a file, or read one that is half
typed, need this instead.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

CLOSER_OF = {"(": ")", "[": "]", "{": "}"}

_PIECE = r"""\s*+(?:
      (?P<MARK>[,()\[\]{}:])
    | (?P<STRING>%s)
    | (?P<COMMENT>//[^\n]*+)
    | (?P<BLOCK>/\*)
    | (?P<HEADER>\#!\[[^\]]*+\])
    | (?P<WORD>[\w.+-]++(?:\#(?!!)[\w.+-]*+)*+)
    | (?P<STRAY>.))"""
_OVER_LINES = re.compile(_PIECE % r'"(?:[^"\\]++|\\.)*+"|r(?P<hashes>\#*+)".*?"(?P=hashes)', re.X | re.S)
_IN_A_LINE = re.compile(_PIECE % r'(?:r\#*+)?"(?:[^"\\\n]++|\\[^\n])*+"?', re.X | re.S)
_COMMENT_EDGE = re.compile(r"/\*|\*/")


class Piece(NamedTuple):
    kind: str
    """STRING, WORD, COMMENT, HEADER or STRAY; or the mark itself, such as `(`."""
    start: int
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def comment_end(text: str, start: int) -> int | None:
    """Where the block comment that starts here ends, if it does. They nest."""
    depth = 0
    for edge in _COMMENT_EDGE.finditer(text, start):
        depth += 1 if edge[0] == "/*" else -1
        if depth == 0:
            return edge.end()
    return None


def pieces(text: str, start: int = 0, *, short_strings: bool = False) -> Iterator[Piece]:
    """Splits text into pieces.

    With `short_strings` a string ends with its line, so that one missing quote upsets no other.
    """
    match = (_IN_A_LINE if short_strings else _OVER_LINES).match
    while found := match(text, start):
        kind = found.lastgroup or ""
        first, start = found.span(kind)
        if kind == "BLOCK":
            kind, start = "COMMENT", comment_end(text, first) or len(text)
        written = text[first:start]
        yield Piece(written if kind == "MARK" else kind, first, written)


def outer_brackets(text: str, start: int) -> tuple[int, int]:
    """The offsets of the first opening bracket from `start`, and of its closer. The text must parse."""
    opened: list[int] = []
    for piece in pieces(text, start):
        if piece.kind in CLOSER_OF:
            opened.append(piece.start)
        elif piece.kind in CLOSER_OF.values():
            if len(opened) == 1:
                return opened[0], piece.start
            opened.pop()
    raise ValueError("the brackets do not match")
