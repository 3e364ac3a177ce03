"""What every definition is built from: the four spellings, and the kinds of plain value."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from enum import Enum
from typing import Annotated, ClassVar, NamedTuple, Self, TypeVar

from msgspec import Struct
from msgspec.structs import astuple

from components.constants import MOST_SEATS
from content.source import NOWHERE, Position

_LEAVES = frozenset({str, float, int, bool, type(None)})


class SameAs(NamedTuple):
    """Stands for the value of another field."""

    field: str


NAMED_BY_ID = ("name", SameAs("id"))


class Node(Struct, frozen=True, dict=True, tag=True, tag_field="$"):
    """A definition, written `(field: value)`.

    Where it was written is kept beside the fields, so it enters neither equality nor any encoding.
    """

    STRICT: ClassVar[bool] = False  # an unknown field is an error, not a warning
    ALIASES: ClassVar[tuple[tuple[str, str], ...]] = ()  # (another spelling, the field it means)
    IGNORED: ClassVar[tuple[str, ...]] = ()  # fields that are accepted and mean nothing
    # (a field, its value when a file leaves it out). Unlike a default, it may precede a required field.
    IMPLIED: ClassVar[tuple[tuple[str, object], ...]] = ()
    BINDS: ClassVar[str] = ""  # the field that may be a binding, such as "$id"

    def __reduce__(self) -> tuple[object, ...]:
        """Pickles where it was written, as well as the fields."""
        return *super().__reduce__(), {name: note for name, note in self.__dict__.items() if name != "made"}

    def compiled(self, make: Callable[[Self], _T]) -> _T:
        """What `make` gives for this definition, kept for all games. A class has only one `make`."""
        notes = self.__dict__
        if "made" not in notes:
            notes["made"] = make(self)
        return notes["made"]  # type: ignore[no-any-return]

    @classmethod
    def spelling(cls) -> str:
        """The name under which a file writes this variant."""
        return str(cls.__struct_config__.tag)

    @property
    def at(self) -> Position:
        """Where this definition starts."""
        at: Position = self.__dict__.get("at", NOWHERE)
        return at

    def where(self, field: str) -> Position:
        """Where a field's value is written, or where the definition starts if it was left out."""
        offset = self.__dict__.get("offsets", {}).get(field)
        return self.at if offset is None else Position(self.at.source, offset)

    def walk(self) -> Iterator[Node]:
        """This definition and every one inside it, each before its own parts."""
        pending: list[object] = [self]
        while pending:
            value = pending.pop()
            if type(value) in _LEAVES:
                continue
            if isinstance(value, Node):
                yield value
                pending += astuple(value)[::-1]
            elif isinstance(value, dict):
                pending.extend(reversed(value.values()))
            elif isinstance(value, tuple) and value and not isinstance(value[0], float):
                pending.extend(reversed(value))


class Wrapped(Node, frozen=True):
    """A variant around a struct, written `Name((field: value))`."""


class Fielded(Node, frozen=True):
    """A variant with fields of its own, written `Name(field: value)`."""


class Positional(Node, frozen=True):
    """A variant written `Name(a, b)`, or just `Name` when it holds nothing."""


class Mark(Enum):
    """What a plain value stands for, where its Python type does not say. The value is its reference name."""

    QUATERNION = "Q"
    ASSET = "Ref"
    OBJECT_ID = "object id"
    BINDABLE = "object id or binding"
    ITEM = "item id"
    SIGNED = "whole number"
    KEY = "key"
    IDENTIFIER = "name"
    SEED = "seed"
    CONDITION = "Condition"
    OPTION = "?"


class Bounds(NamedTuple):
    """The range, ends included, outside which lint refuses a number or any part of a vector."""

    low: float
    high: float


# Far enough from zero that dividing by it cannot overflow.
SMALLEST = 1e-6
LARGEST = 1e12
FARTHEST_M = 1e9
FASTEST_M_S = 1e6
FARTHEST_CELLS = 256.0

_T = TypeVar("_T")
# Written as an option, but `None` stands for the field's default, so that no reader has to apply it.
Opt = Annotated[_T, Mark.OPTION]

V3 = tuple[float, float, float]
Q = Annotated[tuple[float, float, float, float], Mark.QUATERNION]
Ref = Annotated[str, Mark.ASSET]
ObjectId = Annotated[str, Mark.OBJECT_ID]
Bindable = Annotated[str, Mark.BINDABLE]
ItemId = Annotated[str, Mark.ITEM]
Key = Annotated[str, Mark.KEY]
Identifier = Annotated[str, Mark.IDENTIFIER]
Seed = Annotated[int, Mark.SEED]
Signed = Annotated[int, Mark.SIGNED]
Count = Annotated[int, Bounds(1, LARGEST)]
SeatNumber = Annotated[int, Bounds(0, MOST_SEATS - 1)]
Positive = Annotated[float, Bounds(SMALLEST, LARGEST)]
NonNegative = Annotated[float, Bounds(0.0, LARGEST)]
Fraction = Annotated[float, Bounds(0.0, 1.0)]
Speed = Annotated[float, Bounds(SMALLEST, FASTEST_M_S)]
Point = Annotated[V3, Bounds(-FARTHEST_M, FARTHEST_M)]
Velocity = Annotated[V3, Bounds(-FASTEST_M_S, FASTEST_M_S)]
Spin = Annotated[V3, Bounds(-360.0, 360.0)]
Cells = Annotated[V3, Bounds(-FARTHEST_CELLS, FARTHEST_CELLS)]

ZERO: V3 = (0.0, 0.0, 0.0)
ONES: V3 = (1.0, 1.0, 1.0)
IDENTITY: Q = (0.0, 0.0, 0.0, 1.0)
UNTURNED = ("rotation", IDENTITY)


class Rgba(Wrapped, frozen=True):
    """The four channels of a colour, each normally from 0 to 1."""

    red: float
    green: float
    blue: float
    alpha: float


class Srgba(Rgba, frozen=True):
    """A colour as a paint program gives it."""


class LinearRgba(Rgba, frozen=True):
    """A colour in linear light."""


Color = Srgba | LinearRgba
