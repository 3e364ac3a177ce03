"""The wording of `--trace-script`, which has to answer "why did my handler not fire?"."""

import json
from collections.abc import Iterator
from enum import Enum

from components.mission import Signal
from components.run import Clock
from content.defs.events import EntityFilter
from content.defs.expressions import Binary, Call, Literal, Name, Query, Unary, Value
from content.defs.node import Node, Positional
from content.defs.scenario import Handler
from systems.script.expressions import Variables
from systems.script.filters import Check, Payload, is_named
from systems.script.queries import reading
from systems.sim import Sim

LONGEST_QUOTE = 60


def note(sim: Sim, text: str) -> None:
    if sim.trace:
        sim.trace(f"tick {sim.one(Clock).tick}: {text}")


def line_of(node: Node) -> str:
    return f"{node.at.file}:{node.at.line}"


def show_value(value: Value) -> str:
    if isinstance(value, float):
        return f"{value:.10g}"
    if isinstance(value, str) and len(value) > LONGEST_QUOTE:
        value = value[:LONGEST_QUOTE] + "..."
    return json.dumps(value, ensure_ascii=False)


def _operand(node: Node) -> str:
    return f"({show(node)})" if isinstance(node, Binary) else show(node)


def show(node: Node) -> str:
    """An expression in infix; a filter or an action with the fields that tell it from others of its kind."""
    match node:
        case Literal(value):
            return show_value(value)
        case Name(name):
            return name
        case Query(field=str(field)):
            return f"event.{field}"
        case Query(kind, ids, item):
            return f"{kind}({', '.join([*ids, item] if item else ids)})" if ids else str(kind)
        case Unary(op, operand):
            return f"{op} {_operand(operand)}"
        case Binary(op, left, right):
            return f"{_operand(left)} {op} {_operand(right)}"
        case Call(function, arguments):
            return f"{function}({', '.join(map(show, arguments))})"
        case Positional():
            parts = (getattr(node, name) for name in node.__struct_fields__)
            return f"{node.spelling()}({', '.join(map(show, parts))})"
    fields = []
    for name in node.__struct_fields__:
        value = getattr(node, name)
        if name == "base":
            name, value = "id", value.id
        if isinstance(value, Enum):
            fields.append(f"{name}: {value.value}")
        elif isinstance(value, str | bool):
            fields.append(f"{name}: {show_value(value)}")
        elif isinstance(value, Literal | Name | Query | Unary | Binary | Call):
            fields.append(f"{name}: {show(value)}")
    return f"{node.spelling()}({', '.join(fields)})"


def show_event(signal: Signal) -> str:
    fields = ", ".join(f"{name}: {show_value(value)}" for name, value in signal.payload.items())
    return f"{signal.name}({fields})" if fields else signal.name


def show_handler(handler: Handler) -> str:
    label = f" {show_value(handler.label)}" if handler.label else ""
    return f"  {line_of(handler)}: {handler.name} handler{label}"


def _show_reading(sim: Sim, variables: Variables, read: Name | Query) -> str:
    value = variables.get(read.name) if isinstance(read, Name) else reading(sim, read)
    missing = "not set" if isinstance(read, Name) else "unavailable"
    return f"{show(read)} is {missing if value is None else show_value(value)}"


def _show_mismatches(sim: Sim, test: EntityFilter, payload: Payload) -> Iterator[str]:
    prefixes = {"id": test.id_prefix, "other_id": test.other_id_prefix}
    for name in (name for name in test.__struct_fields__ if not name.endswith("_prefix")):
        wanted, found = getattr(test, name), payload.get(name)
        if name in prefixes:
            matches = is_named(sim, found, wanted, prefixes[name])
        else:
            matches = wanted is None or str(wanted) == found
        if not matches:
            yield f"{name} is {show_value(payload[name]) if name in payload else 'not part of this event'}"


def show_refusal(sim: Sim, variables: Variables, check: Check, payload: Payload) -> str:
    values = ", ".join(_show_reading(sim, variables, read) for read in check.reads)
    if isinstance(check.part, EntityFilter):
        values = ", ".join(_show_mismatches(sim, check.part, payload))
    return f"refused by {show(check.part)} at line {check.filter.at.line}" + (f": {values}" if values else "")
