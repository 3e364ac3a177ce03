"""Lets an `OnUpdate` handler that was refused sleep until its answer could be different.

All of this is a cache. Waking a handler too early costs only one more test of its filters.
"""

from dataclasses import dataclass, field
from math import inf

from content.defs.expressions import EQUAL_WITHIN, Binary, BinaryOp, Literal, Name, Query, Value
from content.defs.node import Node
from content.defs.scenario import Handler
from systems.script.expressions import Variables
from systems.script.filters import Check
from systems.script.queries import reading
from systems.sim import Sim

Span = tuple[float, float]
"""The numbers strictly between two."""
NO_SPAN: Span = (0.0, 0.0)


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

    def trips(self, value: Value | None) -> bool:
        if type(value) is type(self.value) and value == self.value:
            return False
        if type(value) is float and self.low < value < self.high:
            return False
        for listener in self.sleepers.values():
            listener.idle = listener.retired
        return True


def _false_within(part: Node) -> tuple[Span, Span] | None:
    """For a variable or a query that is compared with a number, two spans over which the answer is no."""
    match part:
        case Binary(op, Name() | Query(), Literal(float(bound))):
            below, above = (-inf, bound), (bound, inf)
        case Binary(op, Literal(float(bound)), Name() | Query()):
            below, above = (bound, inf), (-inf, bound)
        case _:
            return None
    if op in (BinaryOp.GREATER, BinaryOp.GREATER_OR_EQUAL):
        return below, NO_SPAN
    if op in (BinaryOp.LESS, BinaryOp.LESS_OR_EQUAL):
        return above, NO_SPAN
    margin = 2.0 * EQUAL_WITHIN
    return ((-inf, bound - margin), (bound + margin, inf)) if op is BinaryOp.EQUAL else None


class Tripwires:
    def __init__(self) -> None:
        self.on_variables: dict[str, Tripwire] = {}
        self.on_queries: dict[Query, Tripwire] = {}

    def put_to_sleep(self, sim: Sim, variables: Variables, listener: Listener, refusal: Check) -> None:
        spans = _false_within(refusal.part)
        if spans is None and any(isinstance(read, Query) for read in refusal.reads):
            return
        listener.idle = True
        for read in refusal.reads:
            if isinstance(read, Name):
                value = variables.get(read.name)
                wire = self.on_variables.setdefault(read.name, Tripwire(value))
            else:
                value = reading(sim, read)
                wire = self.on_queries.setdefault(read, Tripwire(value))
            low, high = NO_SPAN
            # The trace explains a handler again whenever a variable changes.
            if spans and type(value) is float and not (sim.trace and isinstance(read, Name)):
                low, high = next((span for span in spans if span[0] < value < span[1]), NO_SPAN)
            wire.value, wire.low, wire.high = value, max(wire.low, low), min(wire.high, high)
            wire.sleepers[listener.index] = listener

    def feel_variable(self, name: str, value: Value | None) -> None:
        wire = self.on_variables.get(name)
        if wire is not None and wire.trips(value):
            del self.on_variables[name]

    def feel_world(self, sim: Sim) -> None:
        """Asks each query once, however many handlers wait on it."""
        for query in [query for query, wire in self.on_queries.items() if wire.trips(reading(sim, query))]:
            del self.on_queries[query]
