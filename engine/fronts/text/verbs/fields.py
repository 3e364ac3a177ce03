"""Reads the words after a verb into the fields of its order."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

import msgspec
from msgspec import inspect

from engine.fronts.text import arguments
from engine.fronts.text.cockpit import Cockpit, Refused
from engine.fronts.text.verbs.queueing import queue
from engine.fronts.text.verbs.registry import Deed, Words
from systems.orders.order import Order

Reader = Callable[[Cockpit, Words], object]
NAMED: dict[str, tuple[str, Reader]] = {
    "target": ("TARGET", lambda cockpit, words: arguments.target(cockpit, words).ref),
    "point": ("PLACE", arguments.place),
    "item": ("ITEM", arguments.item),
    "text": ("TEXT", lambda _, words: " ".join(words)),
    "section": ("SECTION", lambda cockpit, words: arguments.section(cockpit, " ".join(words)).id),
}
"""The fields that are known by their names. Each may take several words."""
MOST_LISTED = 3
"""More keywords than this go by the field's name in a usage line."""


class Argument(NamedTuple):
    field: str
    usage: str
    required: bool
    read: Reader


def _one_word(name: str, kinds: tuple[inspect.Type, ...]) -> tuple[str, Callable[[str], object]]:
    """The usage of a field that is of one of these types, and what reads it."""
    words = [str(word) for kind in kinds if isinstance(kind, inspect.LiteralType) for word in kind.values]
    words += [each.value for kind in kinds if isinstance(kind, inspect.EnumType) for each in kind.cls]
    if any(isinstance(kind, inspect.BoolType) for kind in kinds):
        return "on|off", lambda word: arguments.keyword(word, arguments.SWITCH) == "on"
    if counts := next((kind for kind in kinds if isinstance(kind, inspect.IntType)), None):
        name, least, most = "COUNT" if words else name, counts.ge or 0, counts.le or arguments.MOST_WHOLE
        return (
            name,
            lambda word: word.lower() if word.lower() in words else arguments.whole(word, name, least, most),
        )
    if any(isinstance(kind, inspect.FloatType) for kind in kinds):
        return name, partial(arguments.number, what=name)
    if words:
        return name if words[MOST_LISTED:] else "|".join(words), partial(arguments.keyword, choices=words)
    return name, str


def _argument(field: inspect.Field) -> Argument:
    if field.name in NAMED:
        usage, read = NAMED[field.name]
        return Argument(field.name, usage, field.required, read)
    kinds = field.type.types if isinstance(field.type, inspect.UnionType) else (field.type,)
    usage, read_word = _one_word(field.name.upper(), kinds)
    return Argument(
        field.name, usage, field.required or field.name == "on", lambda _, words: read_word(words[0])
    )


def _read(wanted: list[Argument], cockpit: Cockpit, words: Words) -> dict[str, Any]:
    """Each argument takes one word, but a named one takes all that the others leave."""
    values, left = {}, list(words)
    for at, argument in enumerate(wanted):
        count = min(len(left), 1)
        if argument.field in NAMED:
            count = len(left)
            for later in reversed(wanted[at + 1 :]):
                count -= later.required or (count > 1 and _is_meant_for(later, left[count - 1]))
        if count > 0:
            values[argument.field], left = argument.read(cockpit, left[:count]), left[count:]
    return values


def _is_meant_for(argument: Argument, word: str) -> bool:
    if "|" in argument.usage:
        return word.lower() in argument.usage.split("|")
    return word.lower() in ("all", "max") or not word[0].isalpha()


@cache
def arguments_of(kind: type[Order]) -> list[Argument]:
    """Those that are required come first."""
    described = inspect.type_info(kind)
    assert isinstance(described, inspect.StructType)
    wanted = [_argument(field) for field in described.fields if field.name != "ship"]
    return sorted(wanted, key=lambda each: not each.required)


def plan_order(kind: type[Order], cockpit: Cockpit, words: Words) -> Deed:
    try:
        return queue(cockpit, msgspec.convert(_read(arguments_of(kind), cockpit, words), kind))
    except msgspec.ValidationError as error:
        raise Refused(str(error)) from None
