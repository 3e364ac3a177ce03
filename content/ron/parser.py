"""The RON grammar, and reading a file into it."""

import codecs
from pathlib import Path
from stat import S_ISREG

from content.errors import ContentError, Finding
from content.ron.diagnosis import explain
from content.ron.lexer import Value, syntax_error, tokens
from content.source import Position, Source

LARGEST_FILE_BYTES = 4 * 1024 * 1024
# Parsing costs by the value, not by the byte. These refuse at once what would take many seconds.
MOST_MARKS = 250_000
MOST_ENTRIES = 50_000

_LEAVES = ("NUMBER", "STRING", "VECTOR")
_BRACKETS = {
    "OPEN": ("TUPLE", "CLOSE"),
    "OPEN_LIST": ("LIST", "CLOSE_LIST"),
    "OPEN_MAP": ("MAP", "CLOSE_MAP"),
}


class _Parser:
    """Descends through this grammar, in which a comma may also follow the last entry:

        value = NUMBER | STRING | NAME | [NAME] group | "[" value, ... "]" | "{" value ":" value, ... "}"
        group = VECTOR | "(" value, ... ")" | "(" NAME ":" value, ... ")"

    A KEY is a NAME with its colon. A parser generator would take longer to load than most files to read.
    """

    def __init__(self, source: Source) -> None:
        self._source, self._tokens = source, tokens(source)
        self._ahead = next(self._tokens)

    def _take(self) -> Value:
        taken, self._ahead = self._ahead, next(self._tokens)
        return taken

    def _expect(self, kind: str) -> None:
        if self._ahead.type != kind:
            raise explain(self._source, self._ahead, kind)

    def file(self) -> Value:
        value = self._value()
        self._expect("END")
        return value

    def _value(self) -> Value:
        kind = self._ahead.type
        if kind in _LEAVES:
            return self._take()
        if kind in _BRACKETS:
            return self._bracketed(*_BRACKETS[kind])
        if kind != "NAME":
            raise explain(self._source, self._ahead, "VALUE")
        name = self._take()
        if self._ahead.type not in ("OPEN", "VECTOR"):
            return name
        group = self._value()
        return Value(group.type, name.offset, group.value, name.value)

    def _bracketed(self, kind: str, closer: str) -> Value:
        offset, entries = self._take().offset, list[Value | tuple[Value, Value]]()
        while self._ahead.type != closer:
            if len(entries) == MOST_ENTRIES:
                message = f"one pair of brackets may hold at most {MOST_ENTRIES} entries"
                raise _past_limit(self._source, self._ahead.offset, message)
            # The first entry tells a struct from a tuple.
            is_first = kind == "TUPLE" and not entries
            if is_first and self._ahead.type == "KEY":
                kind = "STRUCT"
            if kind == "STRUCT" or kind == "MAP":
                entries.append((self._key(kind), self._value()))
            elif (value := self._value()).type == "NAME" and is_first and self._ahead.type == "COLON":
                self._take()
                kind, entries = "STRUCT", [(value, self._value())]
            else:
                entries.append(value)
            if self._ahead.type != "COMMA":
                self._expect(closer)
                break
            self._take()
        self._take()
        return Value(kind, offset, entries)

    def _key(self, kind: str) -> Value:
        if self._ahead.type == "KEY":
            return self._take()
        if kind == "STRUCT":
            self._expect("NAME")
        key = self._take() if kind == "STRUCT" else self._value()
        self._expect("COLON")
        self._take()
        return key


def _past_limit(source: Source, offset: int, message: str) -> ContentError:
    return ContentError(Finding("error", "limit", Position(source, offset), message))


def parse(source: Source) -> Value:
    """The one value that the source holds."""
    if sum(map(source.text.count, (",", "(", "[", "{", "/*"))) > MOST_MARKS:
        message = f"a file may have at most {MOST_MARKS} commas, opening brackets and `/*` in all"
        raise _past_limit(source, 0, message)
    return _Parser(source).file()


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
