"""Turns an expression into a function of the world and the variables. Every number it gives is finite."""

import operator
from collections.abc import Callable
from math import floor, isfinite, sqrt
from typing import Any

from components.trig import DEGREE, sin_cos
from components.vec import clamp
from content.defs.expressions import (
    EQUAL_WITHIN,
    Binary,
    BinaryOp,
    Call,
    Expr,
    Function,
    Literal,
    Name,
    Query,
    Unary,
    UnaryOp,
    Value,
)
from systems.script.limits import LONGEST_STRING
from systems.script.queries import QUERIES, ScriptError
from systems.sim import Sim

Variables = dict[str, Value]
Evaluator = Callable[[Sim, Variables], Value]
Operation = Callable[[Any, Any], Value]

KIND_NAMES = {float: "a number", str: "a string", bool: "a boolean"}


def _finite(value: float) -> float:
    if not isfinite(value):
        raise ScriptError("the number is not finite")
    return value


def _divide(a: float, b: float) -> float:
    if b == 0.0:
        raise ScriptError("division by zero")
    return _finite(a / b)


def _join(a: str, b: str) -> str:
    if len(a) + len(b) > LONGEST_STRING:
        raise ScriptError(f"the string would be longer than the limit of {LONGEST_STRING} characters")
    return a + b


# Each operator's meaning, by the type that both of its sides must have.
OPERATIONS: dict[BinaryOp, dict[type, Operation]] = {
    BinaryOp.ADD: {float: lambda a, b: _finite(a + b), str: _join, bool: operator.or_},
    BinaryOp.SUBTRACT: {float: lambda a, b: _finite(a - b)},
    BinaryOp.MULTIPLY: {float: lambda a, b: _finite(a * b), bool: operator.and_},
    BinaryOp.DIVIDE: {float: _divide},
    BinaryOp.EQUAL: {float: lambda a, b: abs(a - b) <= EQUAL_WITHIN, str: operator.eq, bool: operator.eq},
    BinaryOp.NOT_EQUAL: {float: lambda a, b: abs(a - b) > EQUAL_WITHIN, str: operator.ne, bool: operator.ne},
    BinaryOp.LESS: {float: operator.lt},
    BinaryOp.LESS_OR_EQUAL: {float: operator.le},
    BinaryOp.GREATER: {float: operator.gt},
    BinaryOp.GREATER_OR_EQUAL: {float: operator.ge},
    BinaryOp.AND: {bool: operator.and_},
    BinaryOp.OR: {bool: operator.or_},
}
# A left side with this value settles the answer, so the right side may ask about something that is gone.
SETTLED_BY = {BinaryOp.AND: False, BinaryOp.OR: True}


def _sqrt(value: float) -> float:
    if value < 0.0:
        raise ScriptError("`sqrt` does not take a number below zero")
    return sqrt(value)


FUNCTIONS: dict[Function, Callable[..., float]] = {
    Function.MIN: min,
    Function.MAX: max,
    Function.CLAMP: clamp,
    Function.ABS: abs,
    Function.FLOOR: lambda value: float(floor(value)),
    Function.SQRT: _sqrt,
    Function.SIN: lambda degrees: sin_cos(degrees % 360.0 * DEGREE)[0],
    Function.COS: lambda degrees: sin_cos(degrees % 360.0 * DEGREE)[1],
}
"""Those of numbers alone."""


def _literal(node: Literal) -> Evaluator:
    value = node.value
    return lambda sim, variables: value


def _name(node: Name) -> Evaluator:
    name = node.name

    def read(sim: Sim, variables: Variables) -> Value:
        value = variables.get(name)
        if value is None:
            raise ScriptError(f"the variable {name!r} is not set")
        return value

    return read


def _query(node: Query) -> Evaluator:
    read = QUERIES[node.kind]
    return lambda sim, variables: read(sim, node)


def _unary(node: Unary) -> Evaluator:
    operand, op = evaluator(node.operand), node.op

    def apply(sim: Sim, variables: Variables) -> Value:
        value = operand(sim, variables)
        if op is UnaryOp.NEGATE and isinstance(value, float):
            return -value
        if op is UnaryOp.NOT and isinstance(value, bool):
            return not value
        raise ScriptError(f"`{op}` does not take {KIND_NAMES[type(value)]}")

    return apply


def _binary(node: Binary) -> Evaluator:
    left, right, op = evaluator(node.left), evaluator(node.right), node.op
    operations, settled_by = OPERATIONS[op], SETTLED_BY.get(op)

    def apply(sim: Sim, variables: Variables) -> Value:
        a = left(sim, variables)
        if a is settled_by:
            return a
        b = right(sim, variables)
        operation = operations.get(type(a))
        if operation is None or type(a) is not type(b):
            raise ScriptError(f"`{op}` does not take {KIND_NAMES[type(a)]} and {KIND_NAMES[type(b)]}")
        return operation(a, b)

    return apply


def _call(node: Call) -> Evaluator:
    function, given = node.function, [evaluator(each) for each in node.arguments]

    def choose(sim: Sim, variables: Variables) -> Value:
        condition = given[0](sim, variables)
        if not isinstance(condition, bool):
            raise ScriptError(f"`if` does not take {KIND_NAMES[type(condition)]} as its condition")
        return given[1 if condition else 2](sim, variables)

    def fall_back(sim: Sim, variables: Variables) -> Value:
        try:
            return given[0](sim, variables)
        except ScriptError:
            return given[1](sim, variables)

    def apply(sim: Sim, variables: Variables) -> Value:
        values = [each(sim, variables) for each in given]
        for value in values:
            if type(value) is not float:
                raise ScriptError(f"`{function}` does not take {KIND_NAMES[type(value)]}")
        return FUNCTIONS[function](*values)

    return {Function.IF: choose, Function.OTHERWISE: fall_back}.get(function, apply)


EXPRESSIONS: dict[type, Callable[[Any], Evaluator]] = {
    Literal: _literal,
    Name: _name,
    Query: _query,
    Unary: _unary,
    Binary: _binary,
    Call: _call,
}


def evaluator(expression: Expr) -> Evaluator:
    """The function raises `ScriptError` where the expression has no value."""
    return EXPRESSIONS[type(expression)](expression)
