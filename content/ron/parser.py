"""The RON grammar, and reading a file into it."""

import codecs
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from stat import S_ISREG
from typing import Any

from lark import Lark, Token, UnexpectedToken
from lark.lexer import Lexer

from content.errors import ContentError, Finding
from content.ron.diagnosis import explain
from content.ron.lexer import Value, syntax_error, tokens
from content.source import Position, Source

LARGEST_FILE_BYTES = 4 * 1024 * 1024
# Parsing costs by the value, not by the byte. These refuse at once what would take many seconds.
MOST_MARKS = 250_000
MOST_ENTRIES = 50_000

_GRAMMAR = """
start: value END -> first
value: NUMBER -> first | STRING -> first | NAME -> first | group -> first | NAME group -> named
     | OPEN_LIST CLOSE_LIST -> empty
     | OPEN_LIST values CLOSE_LIST -> filled | OPEN_LIST values COMMA CLOSE_LIST -> filled
     | OPEN_MAP CLOSE_MAP -> empty
     | OPEN_MAP entries CLOSE_MAP -> filled | OPEN_MAP entries COMMA CLOSE_MAP -> filled
group: VECTOR -> first | OPEN CLOSE -> empty
     | OPEN values CLOSE -> filled | OPEN values COMMA CLOSE -> filled
     | OPEN fields CLOSE -> struct | OPEN fields COMMA CLOSE -> struct
values: value -> one | values COMMA value -> more
fields: KEY value -> one_pair | fields COMMA KEY value -> more_pairs
      | NAME COLON value -> one_pair | fields COMMA NAME COLON value -> more_pairs
entries: KEY value -> one_pair | entries COMMA KEY value -> more_pairs
       | value COLON value -> one_pair | entries COMMA value COLON value -> more_pairs
%declare NUMBER STRING NAME KEY VECTOR COMMA COLON END
%declare OPEN CLOSE OPEN_LIST CLOSE_LIST OPEN_MAP CLOSE_MAP
"""
_BRACKETED = {"OPEN": "TUPLE", "OPEN_LIST": "LIST", "OPEN_MAP": "MAP"}


class _TooLong(Exception):
    """One pair of brackets holds too much. The argument is the offset of the first entry too many."""


class _Builder:
    """What each rule makes of its parts. The parser calls these as it goes, so no other tree is built."""

    def first(self, parts: list[Value]) -> Value:
        return parts[0]

    def named(self, parts: list[Value]) -> Value:
        name, group = parts
        return Value(group.type, name.offset, group.value, name.value)

    def empty(self, parts: list[Value]) -> Value:
        return Value(_BRACKETED[parts[0].type], parts[0].offset, [])

    def filled(self, parts: list[Any]) -> Value:
        return Value(_BRACKETED[parts[0].type], parts[0].offset, parts[1])

    def struct(self, parts: list[Any]) -> Value:
        return Value("STRUCT", parts[0].offset, parts[1])

    def one(self, parts: list[Value]) -> list[Value]:
        return [parts[0]]

    def more(self, parts: list[Any]) -> Any:
        if len(parts[0]) == MOST_ENTRIES:
            raise _TooLong(parts[2].offset)
        parts[0].append(parts[2])
        return parts[0]

    def one_pair(self, parts: list[Value]) -> list[tuple[Value, Value]]:
        return [(parts[0], parts[-1])]

    def more_pairs(self, parts: list[Any]) -> Any:
        if len(parts[0]) == MOST_ENTRIES:
            raise _TooLong(parts[2].offset)
        parts[0].append((parts[2], parts[-1]))
        return parts[0]


class _Lexer(Lexer):
    """Hands our tokens to lark, whose own lexer cannot nest comments and is several times slower."""

    def __init__(self, _configuration: object) -> None:
        pass

    def lex(self, source: Source) -> Iterator[Any]:  # type: ignore[override]
        for token in tokens(source):
            # Lark copies the position of the last token, so that one must be of its own class.
            yield Token("END", "", token.offset) if token.type == "END" else token


@cache
def _parser() -> Lark:
    return Lark(
        _GRAMMAR,
        parser="lalr",
        lexer=_Lexer,
        transformer=_Builder(),
        keep_all_tokens=True,
        maybe_placeholders=False,
    )


def _past_limit(source: Source, offset: int, message: str) -> ContentError:
    return ContentError(Finding("error", "limit", Position(source, offset), message))


def parse(source: Source) -> Value:
    """The one value that the source holds."""
    if sum(map(source.text.count, (",", "(", "[", "{", "/*"))) > MOST_MARKS:
        message = f"a file may have at most {MOST_MARKS} commas, opening brackets and `/*` in all"
        raise _past_limit(source, 0, message)
    try:
        value: Any = _parser().parse(source)
    except _TooLong as error:
        message = f"one pair of brackets may hold at most {MOST_ENTRIES} entries"
        raise _past_limit(source, error.args[0], message) from None
    except UnexpectedToken as error:
        token: Any = error.token
        stop = Value("END", token.start_pos or 0) if isinstance(token, Token) else token
        raise explain(source, stop, set(error.expected)) from None
    assert isinstance(value, Value)
    return value


def read_source(path: Path) -> Source:
    """A file's text, without a byte-order mark and with `\\n` line ends."""
    try:
        status = path.stat()
        if not S_ISREG(status.st_mode):
            raise ContentError(f"{path}: not a regular file")
        check_size(path, status.st_size)
        return decode_source(path, path.read_bytes())
    except OSError as error:
        raise ContentError(f"{path}: cannot be read: {error.strerror}") from None


def check_size(path: Path, size_bytes: int) -> None:
    if size_bytes > LARGEST_FILE_BYTES:
        raise ContentError(f"{path}: larger than the limit of {LARGEST_FILE_BYTES >> 20} MiB for one file")


def decode_source(path: Path, data: bytes) -> Source:
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        return Source(str(path), _uniform(data.decode()))
    except UnicodeDecodeError as error:
        source = Source(str(path), _uniform(data.decode(errors="replace")))
        offset = len(_uniform(data[: error.start].decode()))
        wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        cause = "it is UTF-16" if wide else f"byte 0x{data[error.start]:02X} is from another encoding"
        raise syntax_error(source, offset, f"the file is not UTF-8: {cause}", "save it as UTF-8") from None


def _uniform(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
