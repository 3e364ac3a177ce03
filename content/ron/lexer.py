"""Splits RON text into tokens, which are already the leaves of the value tree."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from content.errors import ContentError, Edit, Finding, Fix, quote
from content.ron.pieces import comment_end
from content.source import Position, Source

DEEPEST_NESTING = 128


class Value(Struct, gc=False):
    """A token, or a value built from tokens.

    | type | value |
    | NUMBER, STRING, NAME, KEY | the number or text |
    | VECTOR | a tuple of three or four floats |
    | LIST, TUPLE | a list of values |
    | STRUCT, MAP | a list of (key, value) pairs |

    A VECTOR, TUPLE or STRUCT that follows an identifier has it as `name`.
    """

    type: str
    offset: int
    value: Any = None
    name: str = ""


# `float` strips fewer characters than `\s` matches.
_DECIMAL = r"[ \t\r\n]*+-?[0-9]++(?:\.[0-9]++)?[ \t\r\n]*+"
_NAME = r"[A-Za-z_][A-Za-z0-9_]*+"
# Ship designs are most of any large file. Taking `name:` and `(x, y, z)` whole halves their tokens.
_TOKEN = re.compile(
    rf"""(?:\s++|//[^\n]*+)*+(?:
      (?P<VECTOR>\((?:{_DECIMAL},){{2,3}}{_DECIMAL}\))
    | (?P<MARK>[,()\[\]{{}}:])
    | (?P<STRING>"(?:[^"\\]++|\\.)*+")
    | (?P<RAW>r\#*+")
    | (?:r\#)?(?P<KEY>{_NAME})\s*+:
    | (?P<NUMBER>[-+]?(?:(?:inf|NaN)\b|\.?[0-9](?:[eE][-+]|[\w.])*+))
    | (?:r\#)?(?P<NAME>{_NAME})
    | (?P<COMMENT>/\*)
    | (?P<HEADER>\#!\[[^\]]*+\])
    | (?P<END>\Z)
    | (?P<STRAY>.))""",
    re.VERBOSE | re.DOTALL,
)
_MARKS = {
    ",": ("COMMA", 0), ":": ("COLON", 0),
    "(": ("OPEN", 1), ")": ("CLOSE", -1),
    "[": ("OPEN_LIST", 1), "]": ("CLOSE_LIST", -1),
    "{": ("OPEN_MAP", 1), "}": ("CLOSE_MAP", -1),
}  # fmt: skip
_SUFFIX = re.compile(r"(?:[iu](?:8|16|32|64|128)|f32|f64)$")
_ESCAPE = re.compile(r"\\(?:x([0-9A-Fa-f]{2})|u\{([0-9A-Fa-f]{1,6})\}|(.))", re.DOTALL)
_ESCAPED = {'"': '"', "'": "'", "\\": "\\", "n": "\n", "r": "\r", "t": "\t", "0": "\0"}
CURLY_QUOTES = "\u201c\u201d\u201e\u2018\u2019\u00ab\u00bb"


def syntax_error(source: Source, offset: int, message: str, hint: str = "") -> ContentError:
    return ContentError(Finding("error", "syntax", Position(source, offset), message, hint))


def tokens(source: Source) -> Iterator[Value]:
    """Every token of the source, the last of them END."""
    text, match, position, depth = source.text, _TOKEN.match, 0, 0
    while True:
        found = match(text, position)
        assert found is not None and found.lastgroup is not None  # END or STRAY always matches
        kind = found.lastgroup
        word, start, position = found[kind], found.start(kind), found.end()
        if kind == "MARK":
            kind, step = _MARKS[word]
            depth += step
            if depth > DEEPEST_NESTING:
                raise syntax_error(source, start, f"brackets are nested more than {DEEPEST_NESTING} deep")
            yield Value(kind, start, word)
        elif kind == "KEY" or kind == "NAME":
            yield Value(kind, start, word)
        elif kind == "STRING":
            yield Value(kind, start, _unescape(source, start + 1, word[1:-1]) if "\\" in word else word[1:-1])
        elif kind == "VECTOR":
            yield Value(kind, start, tuple([float(part) + 0.0 for part in word[1:-1].split(",")]))
        elif kind == "NUMBER":
            yield Value(kind, start, _number(source, start, word))
        elif kind == "RAW":
            closer = '"' + word[1:-1]
            end = text.find(closer, position)
            if end < 0:
                raise syntax_error(source, start, f"this raw string has no closing {quote(closer)}")
            yield Value("STRING", start, text[position:end])
            position = end + len(closer)
        elif kind == "COMMENT":
            position = _comment_end(source, start)
        elif kind == "END":
            yield Value(kind, len(text.rstrip()))
            return
        elif kind == "STRAY":
            raise syntax_error(source, start, *_about_stray(word, start))
        elif depth:
            raise syntax_error(source, start, "a `#![..]` header belongs at the top of the file")


def _number(source: Source, start: int, word: str) -> int | float:
    digits = word.replace("_", "")
    # A type may follow, as in `5u8` or `5.0f32`. In hexadecimal, `f32` is three digits.
    suffix = _SUFFIX.search(digits)
    is_float = suffix is not None and suffix[0][0] == "f"
    if suffix and not (is_float and "x" in digits):
        digits = digits[: suffix.start()]
    body = digits.lstrip("+-")
    try:
        if body[:2] in ("0x", "0o", "0b"):
            return int(digits, 0)
        if suffix:
            return float(digits) if is_float else int(digits)
        # Longer than any seed, a run of digits is only a very large float.
        return int(digits) if body.isdigit() and len(body) < 30 else float(digits)
    except ValueError:
        hint = "write digits alone, as in `1500` or `1.5`, with no unit"
        raise syntax_error(source, start, f"{quote(word)} is not a number", hint) from None


def _unescape(source: Source, start: int, body: str) -> str:
    def meaning(escape: re.Match[str]) -> str:
        if escape[3] in _ESCAPED:
            return _ESCAPED[escape[3]]
        if escape[3] is None:
            code = int(escape[1] or escape[2], 16)
            if code < 0xD800 or 0xDFFF < code <= 0x10FFFF:
                return chr(code)
        hint = "write `\\\\` for a backslash, and `/` between folders"
        raise syntax_error(source, start + escape.start(), f"{quote(escape[0])} is not a valid escape", hint)

    return _ESCAPE.sub(meaning, body)


def _comment_end(source: Source, start: int) -> int:
    if (end := comment_end(source.text, start)) is None:
        raise syntax_error(source, start, "this comment is never closed", "end it with `*/`")
    return end


def _about_stray(char: str, at: int) -> tuple[str, str]:
    def typing(words: str, text: str) -> Fix:
        return Fix(words, Edit(at, at + 1, text))

    if char in CURLY_QUOTES:
        return f"curly quote {char} where a straight quote is needed", typing(
            'type `"`, and turn off smart quotes', '"'
        )
    if char in "\u2212\u2013\u2014":
        return f"dash {char} where a minus sign is needed", typing("type `-`", "-")
    known = {
        '"': ("this string has no closing quote", 'end it with `"`'),
        "'": ("a string needs double quotes, not single ones", 'type `"`'),
        "=": ("unexpected `=`", typing("a field is written `name: value`", ":")),
        ";": ("unexpected `;`", typing("values are separated by commas", ",")),
        "#": ("unexpected `#`", typing("a comment starts with `//`", "//")),
        "\0": ("the file is not UTF-8 text: it holds a zero byte", "save it as UTF-8"),
    }
    return known.get(char, (f"unexpected character {quote(char)} (U+{ord(char):04X})", ""))
