"""Makes text from agents and scenarios safe to put on a terminal or in a picture."""

import unicodedata

REPLACEMENT = "\N{REPLACEMENT CHARACTER}"
ELLIPSIS = "\N{HORIZONTAL ELLIPSIS}"


def printable(text: str) -> str:
    """One line that only shows: blanks become spaces, controls a mark, and invisible formatting goes."""
    if text.isascii() and text.isprintable():
        return text
    return "".join(map(_shown, unicodedata.normalize("NFC", text)))


def _shown(char: str) -> str:
    if char.isprintable():
        return char
    if char.isspace():
        return " "
    return "" if unicodedata.category(char) == "Cf" else REPLACEMENT


def printable_lines(text: str) -> str:
    """As `printable`, but line breaks stay."""
    return "\n".join(printable(line.rstrip("\r")) for line in text.split("\n"))


def first_line(text: str) -> str:
    return text.partition("\n")[0]


def clip(text: str, most: int) -> str:
    """At most `most` characters, ending in an ellipsis if any were cut."""
    return text if len(text) <= most else text[: most - 1] + ELLIPSIS
