"""Checks what a script reads from the event being handled: `event.field`, and bindings such as `"$id"`."""

from collections.abc import Iterable

from content.defs.actions import Action, Cinematic, NarrativeCue, Sequence, TimerStart, VariableSet
from content.defs.events import Event
from content.defs.expressions import Query
from content.defs.node import Node
from content.defs.payloads import BINDINGS, PAYLOADS
from content.errors import quote
from content.lint.report import Report
from content.lint.script import ScriptIndex

_IN_A_STEP = "a step runs after its event has passed"


def check_payloads(report: Report, script: ScriptIndex) -> None:
    _check_reads(report, script.scenario.watches, None, "a watch has no event")
    for handler, _ in script.handlers:
        _check_reads(report, handler.filters, handler.name)
        _check_actions(report, handler.actions, handler.name)


def _check_actions(report: Report, actions: tuple[Action, ...], event: Event | None) -> None:
    for action in actions:
        if isinstance(action, Sequence | Cinematic):
            for step in action.steps:
                if step.until is not None:
                    _check_reads(report, step.until.filters, step.until.name)
                _check_actions(report, step.actions, None)
        elif isinstance(action, VariableSet | TimerStart | NarrativeCue):
            _check_reads(report, [action], event, _IN_A_STEP)
        elif action.BINDS:
            _check_binding(report, action, event)
        elif hasattr(action, "figures"):
            _check_reads(report, [action], None, "an objective's terms outlast the event")


def _check_reads(report: Report, roots: Iterable[Node], event: Event | None, why_none: str = "") -> None:
    for node in (node for root in roots for node in root.walk()):
        if not isinstance(node, Query) or node.field is None:
            continue
        if event is None:
            message = f"the event's {quote(node.field)} cannot be read here: {why_none}"
            report.error("event-field", node.at, message, "store it with `VariableSet` in the handler itself")
        else:
            fields = PAYLOADS[event]
            fix = f"it has {', '.join(map(quote, fields))}" if fields else ""
            report.unknown(
                "error", "event-field", node.at, f"`{event}` has no field {{}}", node.field, fields, fix
            )


def _check_binding(report: Report, action: Action, event: Event | None) -> None:
    written, at = getattr(action, action.BINDS), action.where(action.BINDS)
    if written not in BINDINGS:
        return
    if event is None:
        report.error("binding", at, f"{quote(written)} stands for nothing here: {_IN_A_STEP}")
    elif BINDINGS[written] not in PAYLOADS[event]:
        report.error(
            "binding", at, f"`{event}` has no `{BINDINGS[written]}` for {quote(written)} to stand for"
        )
