"""Editing one line of text."""

from components.screens import Entry

EDITING_KEYS = ("Backspace", "Delete", "ArrowLeft", "ArrowRight", "Home", "End")


def filled(text: str) -> Entry:
    return Entry(text, len(text))


def insert(entry: Entry, text: str, limit: int) -> None:
    typed = "".join(filter(str.isprintable, text))[: max(limit - len(entry.text), 0)]
    entry.text = entry.text[: entry.caret] + typed + entry.text[entry.caret :]
    entry.caret += len(typed)


def edit(entry: Entry, key: str) -> None:
    text, caret = entry.text, entry.caret
    before, after = max(caret - 1, 0), min(caret + 1, len(text))
    if key == "Backspace":
        entry.text, entry.caret = text[:before] + text[caret:], before
    elif key == "Delete":
        entry.text = text[:caret] + text[after:]
    else:
        entry.caret = {"ArrowLeft": before, "ArrowRight": after, "Home": 0, "End": len(text)}[key]


def whole_number(text: str) -> int | None:
    """Reads a whole number.

    Only decimal digits: `int` would also take signs, spaces, underscores and other scripts' digits.
    """
    return int(text) if text.isascii() and text.isdigit() else None
