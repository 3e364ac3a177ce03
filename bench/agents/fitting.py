"""Cuts a reply down to a number of characters of JSON, and says in it what was left out."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

from components.text import clip
from engine.protocol.report import Json

MAX_REPLY_CHARS = 49_000
"""MCP clients drop a longer result, or show the model only its start."""
# Of these the end is the news. Any other list keeps its start, or its nearest if it has distances.
LOGS = ("objective_log", "comms")
KEPT_EACH_CUT = 0.75


class _Part(NamedTuple):
    """A list or a string, somewhere in the reply."""

    chars: int
    path: str
    holder: Any
    key: str | int


def fitted(reply: Json, most_chars: int = MAX_REPLY_CHARS) -> str:
    """The reply as JSON text. While it is too long, its largest list or string is cut, in place."""
    whole: dict[tuple[int, str | int], tuple[_Part, int]] = {}
    while len(text := _json(reply)) > most_chars:
        parts = [part for key in reply if key != "left_out" for part in _parts(reply, key, key)]
        largest = max((part.chars for part in parts), default=0)
        if not largest:
            break
        for part in parts:
            if part.chars >= largest * KEPT_EACH_CUT:
                whole.setdefault((id(part.holder), part.key), (part, len(part.holder[part.key])))
                _cut(part)
        reply["left_out"] = _left_out(list(whole.values()))
    return text


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _parts(holder: Any, key: str | int, path: str) -> Iterator[_Part]:
    """What can be cut here. A list that is mostly one entry is spared, and that entry is cut."""
    value = holder[key]
    if isinstance(value, dict):
        for inner in value:
            yield from _parts(value, inner, f"{path}.{inner}")
    elif isinstance(value, str) and len(value) > 1:
        yield _Part(len(_json(value)), path, holder, key)
    elif isinstance(value, list) and value:
        sizes = [len(_json(item)) for item in value]
        if 2 * max(sizes) > sum(sizes):
            yield from _parts(value, sizes.index(max(sizes)), f"{path}[]")
        else:
            yield _Part(sum(sizes), path, holder, key)


def _cut(part: _Part) -> None:
    value = part.holder[part.key]
    kept = max(1, int(len(value) * KEPT_EACH_CUT))
    if isinstance(value, str):
        value = clip(value, kept)
    elif part.key in LOGS:
        value = value[-kept:]
    elif all(isinstance(item, dict) and "distance_m" in item for item in value):
        value = sorted(value, key=lambda item: item["distance_m"])[:kept]
    else:
        value = value[:kept]
    part.holder[part.key] = value


def _left_out(cut: list[tuple[_Part, int]]) -> Json:
    """By path: how much is missing there."""
    missing: dict[tuple[str, str], int] = {}
    for part, length in cut:
        value = part.holder[part.key]
        place = part.path, "characters" if isinstance(value, str) else "entries"
        missing[place] = missing.get(place, 0) + length - len(value)
    return {path: f"{count} {unit}" for (path, unit), count in missing.items()}
