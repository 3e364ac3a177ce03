"""The decorators that declare state. Whatever they declare is saved and hashed, under its class name."""

from dataclasses import dataclass, field
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")

COMPONENTS: dict[str, type[Any]] = {}
RUN_STATE: list[type[Any]] = []
SCENE_STATE: list[type[Any]] = []


@dataclass_transform(field_specifiers=(field,))
def component(cls: type[T]) -> type[T]:
    """A slotted dataclass that entities carry. Its float fields must hold floats, never ints."""
    # Left without a docstring, `dataclass` works one out, which would slow every start.
    cls.__doc__ = cls.__doc__ or cls.__name__
    made = dataclass(slots=True, eq=False)(cls)
    if COMPONENTS.setdefault(made.__name__, made) is not made:
        raise TypeError(f"two components are named {made.__name__}")
    return made


@dataclass_transform(field_specifiers=(field,))
def run_state(cls: type[T]) -> type[T]:
    """A component of which a world has exactly one, kept when another scenario loads."""
    made = component(cls)
    RUN_STATE.append(made)
    return made


@dataclass_transform(field_specifiers=(field,))
def scene_state(cls: type[T]) -> type[T]:
    """A component of which a world has exactly one, back at its defaults when a scenario loads."""
    made = component(cls)
    SCENE_STATE.append(made)
    return made
