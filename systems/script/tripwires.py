"""Lets an `OnUpdate` handler that was refused sleep until its answer could be different.

All of this is a cache. Waking a handler too early costs only one more test of its filters.
"""

from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple

from components.body import Body, Identity
from components.vec import distance
from content.defs.expressions import EQUAL_WITHIN, Binary, BinaryOp, Name, Query, QueryKind, Value
from content.defs.node import Node
from content.defs.scenario import Handler
from systems.script.expressions import Evaluator, Variables, evaluator
from systems.script.filters import Check
from systems.script.queries import ScriptError, reading
from systems.sim import Sim

Span = tuple[float, float]
"""The numbers strictly between two."""
NO_SPAN: Span = (0.0, 0.0)
MIRRORED = {
    BinaryOp.LESS: BinaryOp.GREATER,
    BinaryOp.LESS_OR_EQUAL: BinaryOp.GREATER_OR_EQUAL,
    BinaryOp.GREATER: BinaryOp.LESS,
    BinaryOp.GREATER_OR_EQUAL: BinaryOp.LESS_OR_EQUAL,
    BinaryOp.EQUAL: BinaryOp.EQUAL,
}
"""Each comparison that can be slept on, with its sides exchanged."""


@dataclass(slots=True, eq=False)
class Listener:
    index: int
    handler: Handler
    checks: tuple[Check, ...]
    retired: bool
    idle: bool
    """It is retired or asleep."""
    traced: str = ""
    """The last verdict that the trace gave for it."""


@dataclass(slots=True)
class Tripwire:
    """Wakes its sleepers when a variable or a query changes to anything outside a span."""

    value: Value | None
    low: float = -inf
    high: float = inf
    sleepers: dict[int, Listener] = field(default_factory=dict)
    ends: list[Body] | None = None
    """A distance's two bodies, dearer to find than to measure. Kept until an object comes or goes."""

    def trips(self, value: Value | None) -> bool:
        if type(value) is type(self.value) and value == self.value:
            return False
        if type(value) is float and self.low < value < self.high:
            return False
        for listener in self.sleepers.values():
            listener.idle = listener.retired
        return True


class Strand(NamedTuple):
    """A variable or a query that a refusal rests on, and what it is compared with, if that is all."""

    read: Name | Query
    op: BinaryOp | None = None
    bound: Evaluator | None = None

    def span(self, sim: Sim, variables: Variables, value: Value | None) -> Span:
        """The numbers around this one for which the comparison is false."""
        try:
            bound = self.bound(sim, variables) if self.bound else None
        except ScriptError:
            return NO_SPAN
        if type(value) is not float or type(bound) is not float:
            return NO_SPAN
        margin = 2.0 * EQUAL_WITHIN if self.op is BinaryOp.EQUAL else 0.0
        if value < bound - margin and self.op not in (BinaryOp.LESS, BinaryOp.LESS_OR_EQUAL):
            return -inf, bound - margin
        if value > bound + margin and self.op not in (BinaryOp.GREATER, BinaryOp.GREATER_OR_EQUAL):
            return bound + margin, inf
        return NO_SPAN


def _on_variables(part: Node) -> list[Strand] | None:
    """A strand for each variable that it reads, or None if it asks the world too."""
    nodes = list(part.walk())
    asks = any(isinstance(node, Query) for node in nodes)
    return None if asks else [Strand(node) for node in nodes if isinstance(node, Name)]


def _strands(part: Node) -> list[Strand] | None:
    """What keeps a condition false, or None if it has to be tested on every tick."""
    if isinstance(part, Binary) and part.op is BinaryOp.OR:
        left, right = _strands(part.left), _strands(part.right)
        return None if left is None or right is None else left + right
    if isinstance(part, Binary) and part.op in MIRRORED:
        for read, op, bound in ((part.left, part.op, part.right), (part.right, MIRRORED[part.op], part.left)):
            if isinstance(read, Name | Query) and (others := _on_variables(bound)) is not None:
                return [Strand(read, op, evaluator(bound)), *others]
    return _on_variables(part)


class Tripwires:
    def __init__(self) -> None:
        self.on_variables: dict[str, Tripwire] = {}
        self.on_queries: dict[Query, Tripwire] = {}
        self._strands: dict[int, list[Strand] | None] = {}
        self._objects: object = None

    def put_to_sleep(self, sim: Sim, variables: Variables, listener: Listener, refusal: Check) -> None:
        if id(refusal) not in self._strands:
            self._strands[id(refusal)] = _strands(refusal.part)
        strands = self._strands[id(refusal)]
        if strands is None:
            return
        listener.idle = True
        for strand in strands:
            read = strand.read
            if isinstance(read, Name):
                value = variables.get(read.name)
                wire = self.on_variables.setdefault(read.name, Tripwire(value))
            else:
                value = reading(sim, read)
                wire = self.on_queries.setdefault(read, Tripwire(value))
            # The trace explains a handler again whenever a variable changes.
            retold = sim.trace and isinstance(read, Name)
            low, high = NO_SPAN if retold else strand.span(sim, variables, value)
            wire.value, wire.low, wire.high = value, max(wire.low, low), min(wire.high, high)
            wire.sleepers[listener.index] = listener

    def feel_variable(self, name: str, value: Value | None) -> None:
        wire = self.on_variables.get(name)
        if wire is not None and wire.trips(value):
            del self.on_variables[name]

    def feel_world(self, sim: Sim) -> None:
        """Asks each query once, however many handlers wait on it."""
        objects = sim.query(Body, Identity)
        if objects is not self._objects:
            self._objects = objects
            for wire in self.on_queries.values():
                wire.ends = None
        tripped = []
        for query, wire in self.on_queries.items():
            ends = wire.ends
            if ends and wire.low < distance(ends[0].position, ends[1].position) < wire.high:
                continue
            value = reading(sim, query)
            if wire.trips(value):
                tripped.append(query)
            elif value is not None and query.kind is QueryKind.DISTANCE:
                wire.ends = [sim.of(sim.find(id), Body) for id in query.ids]
        for query in tripped:
            del self.on_queries[query]
