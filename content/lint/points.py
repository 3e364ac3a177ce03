"""Checks a scenario's `points`."""

from collections.abc import Iterator

from content.defs.expressions import (
    Binary,
    BinaryOp,
    Call,
    Expr,
    Function,
    Literal,
    Query,
    QueryKind,
    Unary,
    UnaryOp,
)
from content.errors import quote
from content.lint.report import Report
from content.lint.script import ScriptIndex

_ARITHMETIC = (BinaryOp.ADD, BinaryOp.SUBTRACT, BinaryOp.MULTIPLY, BinaryOp.DIVIDE)


def check_points(report: Report, script: ScriptIndex) -> None:
    scenario = script.scenario
    if scenario.points is None:
        return
    at = scenario.where("points")
    if _is_no_number(scenario.points):
        report.error(
            "points", at, "`points` must come to a number", "turn a condition into one with `if(it, 1, 0)`"
        )
    for query in _unguarded(scenario.points):
        if query.kind is QueryKind.EVENT:
            report.error("points", at, "`points` has no event to read", "keep what it needs in a variable")
        elif query.ids and query.kind is not QueryKind.CLOSEST:
            message = f"`points` comes to 0 whenever {' or '.join(map(quote, query.ids))} is not in the world"
            report.warn("points", at, message, f"write `otherwise({query.kind}(..), N)`")


def _is_no_number(part: Expr) -> bool:
    """Whether it plainly gives a boolean or a string, or does arithmetic on one."""
    match part:
        case Literal(value):
            return not isinstance(value, float)
        case Query(kind):
            return kind in (QueryKind.WON, QueryKind.SECTOR)
        case Unary(op, operand):
            return op is UnaryOp.NOT or _is_no_number(operand)
        case Binary(op, left, right):
            return op not in _ARITHMETIC or _is_no_number(left) or _is_no_number(right)
        case Call(function, arguments):
            return any(map(_is_no_number, arguments[1:] if function is Function.IF else arguments))
    return False


def _unguarded(part: Expr) -> Iterator[Query]:
    """The queries that are always asked, with nothing to stand in for an answer."""
    match part:
        case Query():
            yield part
        case (
            Unary(_, first) | Binary(BinaryOp.AND | BinaryOp.OR, first, _) | Call(Function.IF, (first, _, _))
        ):
            yield from _unguarded(first)
        case Binary(_, left, right):
            yield from (*_unguarded(left), *_unguarded(right))
        case Call(function, arguments):
            for each in arguments[1:] if function is Function.OTHERWISE else arguments:
                yield from _unguarded(each)
