"""The variables that a scenario keeps on the HUD, as text."""

from contextlib import suppress

from components.script import Script
from components.staging import Staging
from content.defs.actions import ReadoutFormat, VariableSet
from content.defs.events import Event, ExpressionFilter, Filter
from systems.script.expressions import Variables
from systems.script.program import current_program
from systems.script.queries import ScriptError
from systems.sim import Sim


def _time(seconds: float) -> str:
    minutes, tenths = divmod(round(min(max(seconds, 0.0), 1e9) * 10.0), 600)
    return f"{minutes:02d}:{tenths / 10.0:04.1f}"


FORMATS = {
    ReadoutFormat.NUMBER: lambda value: f"{value:z.1f}",
    ReadoutFormat.INTEGER: lambda value: f"{value:z.0f}",
    ReadoutFormat.TIME: _time,
}


def _foreseen(sim: Sim, variables: Variables) -> Variables:
    """The variables as `OnUpdate` is about to leave them, which it has not yet done in a first frame."""
    program, variables = current_program(sim), dict(variables)
    assert program is not None

    def passes(test: Filter) -> bool:
        return (
            isinstance(test, ExpressionFilter) and program.evaluator(test.condition)(sim, variables) is True
        )

    for listener in program.listeners.get(Event.UPDATE, ()):
        writes = [action for action in listener.handler.actions if isinstance(action, VariableSet)]
        with suppress(ScriptError):
            if writes and not listener.retired and all(map(passes, listener.handler.filters)):
                for write in writes:
                    variables[write.key] = program.evaluator(write.expression)(sim, variables)
    return variables


def gauge_rows(sim: Sim) -> list[tuple[str, str]]:
    """Each readout's label, which may be empty, and its value. What is not a number reads as zero."""
    variables = sim.one(Script).variables
    rows = []
    for gauge in sim.one(Staging).gauges.values():
        value = variables.get(gauge.variable)
        if value is None:
            value = _foreseen(sim, variables).get(gauge.variable)
        text = FORMATS[ReadoutFormat(gauge.format)](value if isinstance(value, float) else 0.0)
        rows.append((gauge.label or "", text))
    return rows
