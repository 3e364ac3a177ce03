"""The decorators that declare state. Whatever they declare is saved, under the tag that it gives.

It is hashed too, unless `hashed` lists the only fields that are: what is just shown stays out of the hash.

Saves know a component by its tag alone, so a class may be renamed or moved freely. Changing a tag, a field's
name or an enum's value takes a step in `engine/core/saves/migrations.py`.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")

COMPONENTS: dict[str, type[Any]] = {}
"""By tag."""
RUN_STATE: list[type[Any]] = []
SCENE_STATE: list[type[Any]] = []
SEAT_STATE: list[type[Any]] = []
SEAT_SCENE_STATE: list[type[Any]] = []
HASHED: dict[str, tuple[str, ...]] = {}
"""For each component that is partly or wholly no part of the simulation, the fields that are, by tag."""


def _declaring(
    tag: str, *groups: list[type[Any]], hashed: tuple[str, ...] | None = None
) -> Callable[[type[T]], type[T]]:
    if hashed is not None:
        HASHED[tag] = hashed

    def declare(cls: type[T]) -> type[T]:
        # Left without a docstring, `dataclass` works one out, which would slow every start.
        cls.__doc__ = cls.__doc__ or cls.__name__
        made = dataclass(slots=True, eq=False)(cls)
        if COMPONENTS.setdefault(tag, made) is not made:
            raise TypeError(f"two components have the tag {tag!r}")
        for group in groups:
            group.append(made)
        return made

    return declare


@dataclass_transform(field_specifiers=(field,))
def component(tag: str) -> Callable[[type[T]], type[T]]:
    """A slotted dataclass that entities carry. Its float fields must hold floats, never ints."""
    return _declaring(tag)


@dataclass_transform(field_specifiers=(field,))
def run_state(tag: str) -> Callable[[type[T]], type[T]]:
    """A component of which a world has exactly one, kept when another scenario loads."""
    return _declaring(tag, RUN_STATE)


@dataclass_transform(field_specifiers=(field,))
def scene_state(tag: str, hashed: tuple[str, ...] | None = None) -> Callable[[type[T]], type[T]]:
    """A component of which a world has exactly one, back at its defaults when a scenario loads."""
    return _declaring(tag, SCENE_STATE, hashed=hashed)


@dataclass_transform(field_specifiers=(field,))
def seat_state(tag: str, hashed: tuple[str, ...] | None = None) -> Callable[[type[T]], type[T]]:
    """A component of which each seat has one, kept when another scenario loads."""
    return _declaring(tag, SEAT_STATE, hashed=hashed)


@dataclass_transform(field_specifiers=(field,))
def seat_scene_state(tag: str, hashed: tuple[str, ...] | None = None) -> Callable[[type[T]], type[T]]:
    """A component of which each seat has one, back at its defaults when a scenario loads."""
    return _declaring(tag, SEAT_SCENE_STATE, hashed=hashed)
