"""`content reference`: the reference page, made from the definitions so that it cannot drift from them."""

import inspect
import re
from collections.abc import Iterator
from enum import StrEnum
from functools import cache
from importlib.resources import files
from string import Template
from typing import Any, get_args, get_origin

from msgspec import UNSET

from content.defs.bundle import Manifest, ModList
from content.defs.expressions import Binary, Query
from content.defs.node import Bounds, Fielded, Node, Positional, SameAs
from content.defs.payloads import PAYLOADS
from content.defs.shapes import Shape, defaults_of, fields_of, shape_of
from content.lint.values import marks_within, range_words
from engine.fronts.content_tools.spelling import UNIONS, type_text, value_text

_COMMENTED = re.compile(r"^    (\w+)(?::| =) (?:(?!^    \w).)*?  # ([^\n]*)", re.MULTILINE | re.DOTALL)


def reference_page() -> str:
    unions = [line for name, union in UNIONS.items() for line in _union(name, get_args(union))]
    named = sorted(_named_types(), key=lambda kind: kind.__name__)
    structs = [line for cls in named if issubclass(cls, Node) for line in _struct(cls, cls.__name__)]
    enums = [line for enum in named if issubclass(enum, StrEnum) for line in _enum(enum)]
    page = Template((files(__package__) / "reference.md.in").read_text(encoding="utf-8"))
    return page.substitute(
        payloads="\n".join(_payloads()),
        variants="\n".join(unions).strip(),
        structs="\n".join(structs).strip(),
        names="\n".join(enums).strip(),
    )


def _payloads() -> Iterator[str]:
    for fields in filter(None, dict.fromkeys(PAYLOADS.values())):
        events = (f"`{event}`" for event, each in PAYLOADS.items() if each == fields)
        yield f"| {', '.join(events)} | {', '.join(f'`{name}`' for name in fields)} |"


def _named_types() -> set[Any]:
    """The plain structs and the enums that some field has."""
    named: set[Any] = {Manifest, ModList}
    pending: list[Any] = [UNIONS["ContentItem"], Manifest, ModList]
    seen: set[Any] = set()
    while pending:
        shape = pending.pop()
        choices = (shape if isinstance(shape, Shape) else shape_of(shape)).choices
        if Binary in choices or Query in choices:
            continue
        for kind in choices:
            if get_origin(kind) is not None:
                pending += [part for part in get_args(kind) if part is not ...]
            elif issubclass(kind, Node | StrEnum):
                named |= {kind} if len(choices) == 1 else set()
                if kind not in seen and issubclass(kind, Node):
                    pending += fields_of(kind).values()
                seen.add(kind)
    return named


@cache
def comments(cls: type) -> dict[str, str]:
    """The trailing comment of each field or member, inherited ones too."""
    owners = [owner for owner in reversed(cls.__mro__) if owner.__module__.startswith("content.")]
    return {name: text for owner in owners for name, text in _COMMENTED.findall(inspect.getsource(owner))}


def summary(cls: type) -> str:
    return " ".join((cls.__doc__ or "").split())


def _union(name: str, variants: tuple[type[Node], ...]) -> Iterator[str]:
    yield from ("", f"### {name}")
    for cls in variants:
        yield from _struct(cls, f"`{variant_form(cls)}`", "####")


def _struct(cls: type[Node], title: str, level: str = "###") -> Iterator[str]:
    yield from ("", f"{level} {title}", "", summary(cls))
    if cls.__struct_fields__:
        yield from ("", "| Field | Type | Default | Meaning |", "| --- | --- | --- | --- |")
    for name, shape in fields_of(cls).items():
        yield f"| `{name}` | {type_text(shape)} | {default_text(cls, name)} | {field_meaning(cls, name)} |"


def default_text(cls: type[Node], name: str) -> str:
    if name not in defaults_of(cls):
        return "required"
    value = defaults_of(cls)[name]
    if isinstance(value, SameAs):
        return f"its `{value.field}`"
    return f"`{value_text(None if value is UNSET else value, fields_of(cls)[name])}`"


def field_meaning(cls: type[Node], name: str) -> str:
    marks = marks_within(fields_of(cls)[name])
    ranges = [f"Must be {range_words(mark)}." for mark in marks if isinstance(mark, Bounds)]
    others = [f"Also written `{alias}`." for alias, field in cls.ALIASES if field == name]
    return " ".join([comments(cls).get(name, ""), *ranges, *others]).strip()


def variant_form(cls: type[Node]) -> str:
    """How it is written, as in `Timer((..))`."""
    fields = ", ".join(cls.__struct_fields__)
    if issubclass(cls, Positional):
        return cls.spelling() + (f"({fields})" if fields else "")
    return cls.spelling() + ("(..)" if issubclass(cls, Fielded) else "((..))" if fields else "(())")


def _enum(enum: type[StrEnum]) -> Iterator[str]:
    yield from ("", f"### {enum.__name__}", "", summary(enum), "")
    if meanings := comments(enum):
        yield from ("| Name | Meaning |", "| --- | --- |")
        yield from (f"| `{member}` | {meanings[member.name]} |" for member in enum)
    else:
        yield ", ".join(f"`{member}`" for member in enum)
