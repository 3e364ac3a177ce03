"""Lays RON text out afresh. Only spaces, line breaks and trailing commas change.

A pair of brackets stays on one line if it fits, unless a line break or a comment follows its opener.
Otherwise each entry starts a line, but for short ones that already share theirs.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from content.ron.pieces import CLOSER_OF, Piece, pieces

WIDTH = 110
INDENT = "  "


@dataclass
class _Token:
    piece: Piece
    breaks: int
    """The line breaks before it."""

    @property
    def is_line_comment(self) -> bool:
        return self.piece.text.startswith("//")


@dataclass
class _Entry:
    """What stands between two commas."""

    above: list[_Token] = field(default_factory=list)
    """The comments on lines of their own."""
    breaks: int = 0
    parts: list["str | _Group"] = field(default_factory=list)
    beside: list[str] = field(default_factory=list)
    """The comments that end its line."""

    @cached_property
    def flat(self) -> str | None:
        """On one line. None if something in it must break."""
        texts = [part if isinstance(part, str) else part.flat for part in self.parts]
        if any(text is None or text.startswith("//") for text in texts):
            return None
        return "".join(_gap(self.parts, index) + (text or "") for index, text in enumerate(texts))


@dataclass
class _Group:
    opener: str
    beside: list[str] = field(default_factory=list)
    entries: list[_Entry] = field(default_factory=list)
    below: list[_Token] = field(default_factory=list)
    """The comments after its last entry."""

    @cached_property
    def is_open(self) -> bool:
        """Whether its author has chosen several lines for it, or its comments need them."""
        commented = self.beside or self.below or any(each.above or each.beside for each in self.entries)
        return bool(commented or (self.entries and self.entries[0].breaks))

    @cached_property
    def flat(self) -> str | None:
        texts = [entry.flat for entry in self.entries]
        if self.is_open or None in texts:
            return None
        return f"{self.opener}{', '.join(filter(None, texts))}{CLOSER_OF[self.opener]}"

    @property
    def is_whole(self) -> bool:
        """Empty, or a vector: it stays on one line, however far along that it is."""
        parts = [part for entry in self.entries for part in entry.parts]
        numbers = all(isinstance(part, str) and part[0] in "+-.0123456789" for part in parts)
        return numbers and len(parts) <= 4 and self.flat is not None


def _gap(parts: list[str | _Group], index: int) -> str:
    """What goes before a part: nothing before a colon, or between a name and its parentheses."""
    part, last = parts[index], parts[index - 1]
    is_call = isinstance(part, _Group) and part.opener == "(" and isinstance(last, str) and last != ":"
    return "" if index == 0 or part == ":" or is_call else " "


def _tokens(text: str) -> Iterator[_Token]:
    end = 0
    for piece in pieces(text):
        yield _Token(piece, text.count("\n", end, piece.start) if end else 1)
        end = piece.end


def _read(tokens: Iterator[_Token], opener: str) -> _Group:
    """Takes tokens up to the closer of a bracket that has just opened, or up to the file's end."""
    group, entry = _Group(opener), _Entry()
    comments: list[_Token] = []
    for token in tokens:
        kind = token.piece.kind
        if kind in ("COMMENT", "HEADER"):
            if kind == "HEADER" or (comments and comments[-1].is_line_comment):
                token.breaks = token.breaks or 1
            comments.append(token)
        elif kind == "," or kind in CLOSER_OF.values():
            if entry.parts:
                if not any(each.breaks or each.is_line_comment for each in comments):
                    entry.parts += [each.piece.text for each in comments]
                    comments = []
                group.entries.append(entry)
                entry = _Entry()
            if kind != ",":
                break
        else:
            if not entry.parts:
                entry.breaks = token.breaks
                leading: list[_Token] = []
                while comments and not entry.breaks and comments[-1].piece.text.startswith("/*"):
                    leading.insert(0, comments.pop())
                    entry.breaks = leading[0].breaks
                entry.above, comments = _settle(group, comments), leading
            entry.parts += [each.piece.text.rstrip() for each in comments]
            entry.parts.append(_read(tokens, kind) if kind in CLOSER_OF else token.piece.text)
            comments = []
    group.entries += [entry] if entry.parts else []
    group.below = _settle(group, comments)
    return group


def _settle(group: _Group, comments: list[_Token]) -> list[_Token]:
    """Gives the line before those comments that are on it, and returns the rest."""
    own = next((index for index, each in enumerate(comments) if each.breaks), len(comments))
    (group.entries[-1] if group.entries else group).beside += [c.piece.text.rstrip() for c in comments[:own]]
    return comments[own:]


class _Writer:
    def __init__(self) -> None:
        self.texts: list[str] = []
        self.column = 0

    def write(self, text: str) -> None:
        self.texts += [text] if text else []
        self.column = len(text.rpartition("\n")[2]) if "\n" in text else self.column + len(text)

    def new_line(self, depth: int, *, blank: bool = False) -> None:
        if self.texts:
            self.write("\n" * (1 + blank) + INDENT * depth)

    def fits(self, text: str | None, tail: int) -> bool:
        return text is not None and self.column + len(text) + tail <= WIDTH

    def parts(self, entry: _Entry, depth: int, tail: int) -> None:
        """`tail` counts the characters that will follow on the line."""
        for index, part in enumerate(entry.parts):
            last = entry.parts[index - 1]
            if index and isinstance(last, str) and last.startswith("//"):
                self.new_line(depth + 1)
            else:
                self.write(_gap(entry.parts, index))
            if isinstance(part, str):
                self.write(part)
            else:
                self.group(part, depth, tail)

    def group(self, group: _Group, depth: int, tail: int) -> None:
        if group.is_whole or self.fits(group.flat, tail):
            self.write(group.flat or "")
            return
        self.write(group.opener)
        if (head := self.hugged(group)) is not None:
            self.write(head)
            self.parts(group.entries[-1], depth, tail + 1)
        else:
            self.lines(group, depth + 1, ",")
            self.new_line(depth)
        self.write(CLOSER_OF[group.opener])

    def hugged(self, group: _Group) -> str | None:
        """The entries before the last, if that one alone can break, as in `(name: OnStart, actions: [`."""
        *others, last = group.entries or [_Entry()]
        *names, inner = last.parts or [""]
        if group.is_open or isinstance(inner, str) or inner.is_whole:
            return None
        if others and (group.opener != "(" or (inner.opener == "(" and inner.flat is not None)):
            return None
        texts = [each.flat for each in (*others, _Entry(parts=names))]
        if None in texts or not self.fits(", ".join(filter(None, texts)), len(", (")):
            return None
        return "".join(f"{text}, " for text in texts[:-1])

    def lines(self, group: _Group, depth: int, comma: str) -> None:
        self.write("".join(f" {comment}" for comment in group.beside))
        may_share, started = False, False
        for entry in group.entries:
            started = self.comments(entry.above, depth, started)
            if may_share and not (entry.breaks or entry.above) and self.fits(entry.flat, len(" ,")):
                self.write(" ")
            else:
                self.new_line(depth, blank=started and entry.breaks > 1)
            may_share = group.is_open and not entry.beside and self.fits(entry.flat, len(comma))
            self.parts(entry, depth, len(comma))
            self.write(comma + "".join(f" {comment}" for comment in entry.beside))
            started = True
        self.comments(group.below, depth, started)

    def comments(self, comments: list[_Token], depth: int, started: bool) -> bool:
        """A blank line is kept, but not at the start of the brackets. Says whether that is past."""
        for each in comments:
            if each.breaks:
                self.new_line(depth, blank=started and each.breaks > 1)
            self.write(" " * (not each.breaks) + each.piece.text.rstrip())
            started = True
        return started


def laid_out(text: str) -> str:
    """The text, which must parse, in the standard layout."""
    writer = _Writer()
    writer.lines(_read(_tokens(text), "["), 0, "")
    return "".join(writer.texts) + "\n"
