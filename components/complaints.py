"""Says in plain words why a JSON value is not of a field's type."""

import msgspec
from msgspec import inspect

from components.text import clip

QUOTED_CHARS = 60


def json_excerpt(value: object) -> str:
    """A value as JSON, cut short enough to stand in a message."""
    try:
        return clip(msgspec.json.encode(value).decode(), QUOTED_CHARS)
    except (TypeError, ValueError, OverflowError, RecursionError):
        return "something that JSON cannot hold"


def complaint(key: str, value: object, wanted: inspect.Type) -> str:
    if isinstance(wanted, inspect.UnionType) and wanted.includes_none and len(wanted.types) == 2:
        wanted = next(each for each in wanted.types if each != inspect.NoneType())
    most = getattr(wanted, "max_length", None)
    if isinstance(wanted, inspect.StrType) and isinstance(value, str) and most and len(value) > most:
        return f"{key} has {len(value)} characters; the limit is {most}"
    if isinstance(wanted, inspect.ListType) and isinstance(value, list):
        if most and len(value) > most and wanted.min_length != most:
            return f"{key} has {len(value)} entries; the limit is {most}"
        if isinstance(wanted.item_type, inspect.StrType) and value:
            worst = max(value, key=lambda item: len(item) if isinstance(item, str) else float("inf"))
            return complaint(f"each of {key}", worst, wanted.item_type)
    return f"{key} must be {_described(wanted)}, not {json_excerpt(value)}"


def _described(wanted: inspect.Type) -> str:
    match wanted:
        case inspect.BoolType():
            return "true or false"
        case inspect.IntType(ge=low, le=high) | inspect.FloatType(ge=low, le=high):
            noun = "a whole number" if isinstance(wanted, inspect.IntType) else "a number"
            return noun if low is None or high is None else f"{noun} from {low:.15g} to {high:.15g}"
        case inspect.StrType(min_length=least, max_length=most):
            limit = f" of at most {most} characters" if most else ""
            return f"a {'non-empty ' if least else ''}string{limit}"
        case inspect.ListType(item_type=axis, min_length=2, max_length=2):
            return f"[x, y], each {_described(axis)}"
        case inspect.ListType():
            return "a list that is not empty" if wanted.min_length else "a list"
        case inspect.TupleType(item_types=parts):
            return f"a list of {len(parts)}, each {_described(parts[0])}"
        case inspect.LiteralType():
            return " or ".join(map(json_excerpt, wanted.values))
        case inspect.UnionType():
            return ", or ".join(_described(each) for each in wanted.types if each != inspect.NoneType())
        case _:
            return "an object"
