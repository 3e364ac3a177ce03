"""What an objective asks and how far it has come, as values that a program can read."""

from typing import NamedTuple

from components.script import Script
from content.defs.expressions import Expr, Value
from systems.script.program import Program, current_program
from systems.script.queries import ScriptError
from systems.seats import Seat
from systems.sim import Sim


class Terms(NamedTuple):
    """A value is None while its expression has none."""

    target: str | None
    """The scenario id of the body that the objective is about."""
    figures: dict[str, Value | None]
    progress: dict[str, Value | None]


def _values(sim: Sim, program: Program, expressions: dict[str, Expr]) -> dict[str, Value | None]:
    values: dict[str, Value | None] = {}
    for name, expression in expressions.items():
        try:
            values[name] = program.evaluator(expression)(sim, sim.one(Script).variables)
        except ScriptError:
            values[name] = None
    return values


def terms_of(seat: Seat, id: str, message: str) -> Terms:
    """Those of one of the seat's objectives, open or completed, as they stand now. They are not state."""
    sim = seat.sim
    if program := current_program(sim):
        for named in (seat.number, None):
            if written := program.objectives.get((id, message, named)):
                figures = _values(sim, program, written.figures)
                return Terms(written.target, figures, _values(sim, program, written.progress))
    return Terms(None, {}, {})
