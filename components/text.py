"""Small pieces of wording, and making users' text safe to put on a terminal or in a picture."""

import unicodedata

REPLACEMENT = "\N{REPLACEMENT CHARACTER}"
ELLIPSIS = "\N{HORIZONTAL ELLIPSIS}"


def printable(text: str) -> str:
    """Escapes each invisible or control character, so that a message shows exactly what was typed."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def displayable(text: str) -> str:
    """Cleans prose for a reader: blanks become spaces, controls a mark, and invisible formatting goes."""
    if text.isascii() and text.isprintable():
        return text
    return "".join(map(_shown, unicodedata.normalize("NFC", text)))


def _shown(char: str) -> str:
    if char.isprintable():
        return char
    if char.isspace():
        return " "
    return "" if unicodedata.category(char) == "Cf" else REPLACEMENT


def displayable_lines(text: str) -> str:
    """As `displayable`, but line breaks stay."""
    return "\n".join(displayable(line.rstrip("\r")) for line in text.split("\n"))


def first_line(text: str) -> str:
    return text.partition("\n")[0]


def clip(text: str, most: int) -> str:
    """At most `most` characters, ending in an ellipsis if any were cut."""
    return text if len(text) <= most else text[: most - 1] + ELLIPSIS


def counted(count: int, noun: str) -> str:
    """A count with its noun, as in "1 ship" and "2 ships"."""
    return f"{count} {noun}{'' if count == 1 else 's'}"
