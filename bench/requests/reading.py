"""Reads JSON, spelled as models spell it, into msgspec types. What is ambiguous is refused, with the cause.

A value that fits its type costs one `msgspec.convert`. Only one that does not is tidied, field by field.
"""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from difflib import get_close_matches
from functools import cache, lru_cache
from typing import Any, TypeVar

import msgspec
from msgspec import Struct, inspect

from bench.support.errors import RequestError
from components.complaints import QUOTED_CHARS, complaint
from components.complaints import json_excerpt as json_excerpt
from components.text import clip
from engine.protocol.report import Json

MAX_NESTING = 16
MAX_UNKNOWN_KEYS = 64
REMARKS_SHOWN = 10
MISSPELT_LIKENESS = 0.8
# An escaped backslash and a whole pair are matched too, so that neither is taken for a lone half.
SURROGATES = re.compile(
    rb"\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2}|\xed[\xa0-\xbf][\x80-\xbf])",
    re.IGNORECASE,
)

S = TypeVar("S", bound=Struct)


class Form(Struct, forbid_unknown_fields=True, omit_defaults=True, frozen=True):
    """An object in a request. Its fields' types and constraints are its checks, and word its refusals."""


class Reader:
    """Reads the parts of one request, and remembers what it left out."""

    def __init__(self) -> None:
        self._remarks: dict[str, None] = {}
        self._empty_keys: dict[str, None] = {}
        self._unknown_keys: set[str] = set()

    @property
    def ignored(self) -> list[str]:
        """One phrase for each thing that was left out, for the reply."""
        remarks = list(self._remarks)
        if len(remarks) > REMARKS_SHOWN:
            remarks[REMARKS_SHOWN:] = [f"and {len(remarks) - REMARKS_SHOWN} more"]
        if self._empty_keys:
            remarks.append(f"empty values of {', '.join(self._empty_keys)}")
        return remarks

    def ignore(self, remark: str) -> None:
        self._remarks[remark] = None

    def read(self, form: type[S], given: object, what: str, elsewhere: Collection[str] = ()) -> S:
        """`given` as a `form`. Keys in `elsewhere` belong to another object, and are refused here."""
        try:
            return msgspec.convert(given, form)
        except msgspec.ValidationError:
            given = as_object(given, what)
        fields = _fields(form)
        tidy = {}
        for key, (annotation, required) in fields.items():
            value = given.get(key)
            if value is None and not required:
                continue
            fitting = _fitting(value, annotation)
            if fitting is not None:
                tidy[key] = fitting
            elif is_blank(value) and not required:
                self._empty_keys[key] = None
            else:
                listed = from_text(value)
                shown = listed if isinstance(listed, list) else value
                raise RequestError(complaint(key, shown, inspect.type_info(annotation)))
        missing = tuple(key for key in fields if is_blank(tidy.get(key)))
        for key, value in given.items():
            if key not in fields:
                self.pass_over(key, value, what, fields, missing, elsewhere)
        return msgspec.convert(tidy, form)

    def pass_over(
        self,
        key: str,
        value: object,
        what: str,
        known: Collection[str],
        missing: tuple[str, ...],
        elsewhere: Collection[str],
    ) -> None:
        """Ignores a key that `what` does not take, unless it may be a misplaced or misspelt one."""
        if value is None:
            return
        self._unknown_keys.add(key)
        if len(self._unknown_keys) > MAX_UNKNOWN_KEYS:
            raise RequestError(f"a request may have at most {MAX_UNKNOWN_KEYS} unknown keys")
        if is_blank(value):
            self._empty_keys[clip(key, QUOTED_CHARS)] = None
        elif key in elsewhere or _holds_any(value, elsewhere) or _is_misspelt(key[:QUOTED_CHARS], missing):
            raise RequestError(f"{what} has no key {json_excerpt(key)}; it takes {', '.join(known)}")
        else:
            self.ignore(f"{json_excerpt(key)}, which {what} does not take")


def without_lone_surrogates(line: bytes) -> bytes:
    """JSON text with U+FFFD for each half of a surrogate pair, as is left where a model's text was cut."""
    return SURROGATES.sub(lambda found: rb"\ufffd" if found[1] else found[0], line)


def is_blank(value: object) -> bool:
    """Whether this is what a model writes for a field that it must fill and does not want."""
    if isinstance(value, list | dict):
        return all(map(is_blank, value.values() if isinstance(value, dict) else value))
    return not value


def filled_in(given: Json, keys: Collection[str]) -> list[str]:
    """Those of `keys` that have a value. An empty value counts only where it stands alone."""
    present = [key for key in given if key in keys and given[key] is not None]
    return present if len(present) == 1 else [key for key in present if not is_blank(given[key])]


def as_object(value: object, what: str) -> Json:
    """An object, which may have come as JSON text, or as nothing at all."""
    found = {} if value in (None, "", []) else from_text(value)
    if not isinstance(found, dict):
        raise RequestError(f"{what} must be an object, not {json_excerpt(value)}")
    return found


def from_text(value: object) -> object:
    """What a string of JSON holds. Anything else comes back as it is."""
    if isinstance(value, str):
        with suppress(msgspec.DecodeError, RecursionError):
            decoded = msgspec.json.decode(without_lone_surrogates(value.encode()))
            return value if nests_too_deep(decoded) else decoded
    return value


def nests_too_deep(value: object, levels: int = MAX_NESTING) -> bool:
    if not isinstance(value, dict | list):
        return False
    inner = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(nests_too_deep(item, levels - 1) for item in inner)


@cache
def _fields(form: type[Struct]) -> dict[str, tuple[Any, bool]]:
    """By key: its annotation, and whether it is required."""
    return {field.name: (field.type, field.required) for field in msgspec.structs.fields(form)}


@cache
def _holder(annotation: Any) -> Any:
    """A struct of one field, since msgspec prepares its checks once for a struct and anew for other types."""
    return msgspec.defstruct("Holder", [("value", annotation)])


def _fitting(value: object, annotation: Any) -> object:
    """The first reading of `value` that is of this type, or None."""
    for reading in _readings(value):
        with suppress(msgspec.ValidationError):
            return msgspec.convert({"value": reading}, _holder(annotation)).value
    return None


def _readings(value: object) -> Iterator[object]:
    """What `value` may stand for, the most literal first."""
    yield value
    if is_blank(value) and not isinstance(value, float):
        return
    held = from_text(value)
    yield _number(held)
    if isinstance(held, list):
        yield [_number(from_text(item)) for item in held]
        yield [item for item in held if item not in (None, "")]
    elif isinstance(held, dict | str):
        yield [held]
    elif type(value) is int:
        yield str(value)


def _number(value: object) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _holds_any(value: object, keys: Collection[str]) -> bool:
    objects = value if isinstance(value, list) else [value]
    return any(key in keys for each in objects if isinstance(each, dict) for key in each)


@lru_cache(maxsize=4 * MAX_UNKNOWN_KEYS)
def _is_misspelt(key: str, names: tuple[str, ...]) -> bool:
    return bool(get_close_matches(key.lower(), names, 1, MISSPELT_LIKENESS))
