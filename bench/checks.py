"""Checks on the values in an agent's request. Each returns the value, or refuses and quotes it."""

from collections.abc import Collection

import msgspec

from bench.errors import RequestError
from bench.snapshot import Json
from bench.text import clip

QUOTED_CHARS = 60


def quote(value: object) -> str:
    return clip(msgspec.json.encode(value).decode(), QUOTED_CHARS)


def fields(value: object, what: str, known: Collection[str]) -> Json:
    """An object with only these keys. A null counts as absent."""
    if not isinstance(value, dict):
        raise RequestError(f"{what} must be an object, not {quote(value)}")
    for key in value:
        if key not in known:
            raise RequestError(f"{what} has no key {quote(key)}; it takes {', '.join(known)}")
    return without_nulls(value)


def without_nulls(value: Json) -> Json:
    return {key: item for key, item in value.items() if item is not None}


def whole(value: object, what: str, least: int, most: int) -> int:
    if (
        isinstance(value, int | float)
        and not isinstance(value, bool)
        and least <= value <= most
        and value % 1 == 0
    ):
        return int(value)
    raise RequestError(f"{what} must be a whole number from {least} to {most}, not {quote(value)}")


def number(value: object, what: str, least: float, most: float) -> float:
    if isinstance(value, int | float) and not isinstance(value, bool) and least <= value <= most:
        return value
    raise RequestError(f"{what} must be a number from {least:.0f} to {most:.0f}, not {quote(value)}")


def string(value: object, what: str, most_chars: int, *, may_be_empty: bool = False) -> str:
    if not isinstance(value, str) or not (value or may_be_empty):
        raise RequestError(
            f"{what} must be a {'' if may_be_empty else 'non-empty '}string, not {quote(value)}"
        )
    if len(value) > most_chars:
        raise RequestError(f"{what} has {len(value)} characters; the limit is {most_chars}")
    return value


def array(value: object, what: str, most: int) -> list[object]:
    if not isinstance(value, list):
        raise RequestError(f"{what} must be a list, not {quote(value)}")
    if len(value) > most:
        raise RequestError(f"{what} has {len(value)} entries; the limit is {most}")
    return value
