"""Expressions. Trees such as `Term(Factor(..))` and infix strings both decode to these six nodes."""

from __future__ import annotations

from enum import StrEnum

from content.defs.node import ItemId, Node

Value = float | str | bool

# Two numbers this close are equal.
EQUAL_WITHIN = 1e-6


class QueryKind(StrEnum):
    """A question about the world. The value is its name in infix."""

    ELAPSED = "elapsed"
    SPEED = "speed"
    DISTANCE = "distance"
    CLOSEST = "closest"
    RELATIVE_SPEED = "relative_speed"
    HEALTH = "health"
    FUEL = "fuel"
    CREDITS = "credits"
    CARGO = "cargo"
    NET_WORTH = "net_worth"
    SECTOR = "sector"
    SEATS = "seats"
    LEVEL = "level"
    WON = "won"
    EVENT = "event"


class Function(StrEnum):
    """The value is its name in infix. Angles are in degrees."""

    MIN = "min"
    MAX = "max"
    CLAMP = "clamp"
    ABS = "abs"
    FLOOR = "floor"
    SQRT = "sqrt"
    SIN = "sin"
    COS = "cos"
    IF = "if"
    OTHERWISE = "otherwise"


class UnaryOp(StrEnum):
    NEGATE = "-"
    NOT = "not"


class BinaryOp(StrEnum):
    """`+` also joins strings and is `or` on booleans; `*` is `and` on booleans."""

    ADD = "+"
    SUBTRACT = "-"
    MULTIPLY = "*"
    DIVIDE = "/"
    EQUAL = "=="
    NOT_EQUAL = "!="
    LESS = "<"
    LESS_OR_EQUAL = "<="
    GREATER = ">"
    GREATER_OR_EQUAL = ">="
    AND = "and"
    OR = "or"


class Literal(Node, frozen=True):
    """A constant."""

    value: Value


class Name(Node, frozen=True):
    """A variable."""

    name: str


class Query(Node, frozen=True):
    """A reading from the world: of no object, such as `elapsed`, of one, or of two."""

    kind: QueryKind
    ids: tuple[str, ...] = ()
    item: ItemId | None = None  # What `cargo` counts.
    field: str | None = None  # What `event` reads.


class Unary(Node, frozen=True):
    op: UnaryOp
    operand: Expr


class Binary(Node, frozen=True):
    op: BinaryOp
    left: Expr
    right: Expr


class Call(Node, frozen=True):
    function: Function
    arguments: tuple[Expr, ...]


Expr = Literal | Name | Query | Unary | Binary | Call
