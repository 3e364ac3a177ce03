"""Turns filters into tests of an event: one builder for each form of filter."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from components.mission import Mission
from content.defs.events import (
    And,
    CinematicFilter,
    Conditional,
    EntityFilter,
    ExpressionFilter,
    Filter,
    Not,
    Or,
    ShipOrderFilter,
    TimerFilter,
)
from content.defs.expressions import Binary, BinaryOp, Expr, Name, Query
from content.defs.node import Node
from systems.script.expressions import KIND_NAMES, Variables, evaluator
from systems.script.queries import MissingObject, ScriptError
from systems.sim import Sim

Payload = dict[str, str]
Test = Callable[[Sim, Variables, Payload], bool]


class _Doubts(dict[str, str]):
    """Warnings that an object is missing, each with its id. They wait, as it may be about to be spawned."""


def settle_doubts(sim: Sim) -> None:
    """Gives the waiting warnings about the objects that are still missing."""
    doubts = sim.cached(_Doubts)
    for warning, id in doubts.items():
        if not sim.find(id):
            sim.warn(warning)
    doubts.clear()


def _matching(needs: str, **fields: str | None) -> Test:
    wanted = {name: value for name, value in fields.items() if value is not None}.items()
    return lambda sim, variables, payload: needs in payload and wanted <= payload.items()


def is_named(sim: Sim, found: str | None, id: str | None, prefix: str | None) -> bool:
    """Whether an event's id is one that a filter asks for."""
    if found is None:
        return id is None and prefix is None
    if prefix is not None and not found.startswith(prefix):
        return False
    if id is None or id == found:
        return True
    return found.startswith(id) and id in sim.catalog.scenarios[sim.one(Mission).scenario or ""].waves


def _entity(node: EntityFilter) -> Test:
    rest = _matching(
        "id",
        type_name=node.type_name,
        other_type_name=node.other_type_name,
        seat=None if node.seat is None else str(node.seat),
        other_seat=None if node.other_seat is None else str(node.other_seat),
    )
    return lambda sim, variables, payload: (
        is_named(sim, payload.get("id"), node.id, node.id_prefix)
        and is_named(sim, payload.get("other_id"), node.other_id, node.other_id_prefix)
        and rest(sim, variables, payload)
    )


def _condition(condition: Expr, owner: Node) -> Test:
    evaluate = evaluator(condition)

    def test(sim: Sim, variables: Variables, payload: Payload) -> bool:
        try:
            value = evaluate(sim, variables)
            if isinstance(value, bool):
                return value
            raise ScriptError(f"it gives {KIND_NAMES[type(value)]}, not true or false")
        except ScriptError as error:
            warning = f"{owner.at}: the condition counts as false: {error}"
            if isinstance(error, MissingObject):
                sim.cached(_Doubts)[warning] = error.id
            else:
                sim.warn(warning)
            return False

    return test


def _not(node: Not) -> Test:
    inner = _test(node.filter)
    return lambda *event: not inner(*event)


def _and(node: And) -> Test:
    left, right = _test(node.left), _test(node.right)
    return lambda *event: left(*event) and right(*event)


def _or(node: Or) -> Test:
    left, right = _test(node.left), _test(node.right)
    return lambda *event: left(*event) or right(*event)


FILTERS: dict[type, Callable[[Any], Test]] = {
    EntityFilter: _entity,
    TimerFilter: lambda node: _matching("key", key=node.key),
    CinematicFilter: lambda node: _matching("cinematic", cinematic=node.key),
    ShipOrderFilter: lambda node: _matching("order", order=node.order, id=node.ship, kind=node.kind),
    ExpressionFilter: lambda node: _condition(node.condition, node),
    Conditional: lambda node: _test(node.logic),
    Not: _not,
    And: _and,
    Or: _or,
}


def _test(node: Node) -> Test:
    return FILTERS[type(node)](node)


class Check(NamedTuple):
    """One of the things that must all hold for a handler to run or a gate to open."""

    test: Test
    filter: Filter
    part: Node
    """The filter, or one side of an `and` in its condition."""
    reads: tuple[Name | Query, ...]
    """What its answer depends on, apart from the event."""


def _conjuncts(condition: Expr) -> Iterator[Expr]:
    if isinstance(condition, Binary) and condition.op is BinaryOp.AND:
        yield from _conjuncts(condition.left)
        yield from _conjuncts(condition.right)
    else:
        yield condition


def checks(filters: tuple[Filter, ...]) -> tuple[Check, ...]:
    found: list[Check] = []
    for each in filters:
        parts: list[tuple[Node, Test]]
        if isinstance(each, ExpressionFilter):
            parts = [(part, _condition(part, each)) for part in _conjuncts(each.condition)]
        else:
            parts = [(each, _test(each))]
        for part, test in parts:
            reads = dict.fromkeys(node for node in part.walk() if isinstance(node, Name | Query))
            found.append(Check(test, each, part, tuple(reads)))
    return tuple(found)
