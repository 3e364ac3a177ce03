"""Reads the definitions' annotations, for the decoder, the lint and the reference."""

import sys
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, NamedTuple, Union, get_args, get_origin

from msgspec import UnsetType

from content.defs.node import Bounds, Mark, Node


class Shape(NamedTuple):
    """An annotation with its option and marks taken off. `choices` has one entry unless it is a union."""

    choices: tuple[Any, ...]
    marks: tuple[Mark | Bounds, ...]
    optional: bool
    clearable: bool  # an option of an option


@cache
def shape_of(annotation: Any) -> Shape:
    choices: list[Any] = []
    marks: list[Mark | Bounds] = []
    pending = [annotation]
    while pending:
        part = pending.pop()
        origin = get_origin(part)
        if origin is Annotated:
            marks += part.__metadata__
            pending.append(part.__origin__)
        elif origin is Union or origin is UnionType:
            pending += reversed(get_args(part))
        else:
            choices.append(part)
    return Shape(
        tuple(choice for choice in choices if choice not in (NoneType, UnsetType)),
        tuple(marks),
        optional=NoneType in choices or Mark.OPTION in marks,
        clearable=UnsetType in choices,
    )


@cache
def _evaluated(text: str, module: str) -> Any:
    return eval(text, vars(sys.modules[module]))  # our own annotations, never a file's text


@cache
def fields_of(cls: type[Node]) -> dict[str, Shape]:
    """Each field's shape, in order. Annotations stay text until a file first uses their class."""
    return {
        name: shape_of(_evaluated(text, owner.__module__))
        for owner in reversed(cls.__mro__)
        for name, text in vars(owner).get("__annotations__", {}).items()
        if name in cls.__struct_fields__
    }


@cache
def defaults_of(cls: type[Node]) -> dict[str, Any]:
    """What each field is when a file leaves it out."""
    given = zip(reversed(cls.__struct_fields__), reversed(cls.__struct_defaults__), strict=False)
    # A map's default is a factory, so that no two definitions share one.
    return {name: d.factory() if hasattr(d, "factory") else d for name, d in given} | dict(cls.IMPLIED)


@cache
def required_fields(cls: type[Node]) -> tuple[str, ...]:
    return tuple(name for name in cls.__struct_fields__ if name not in defaults_of(cls))
