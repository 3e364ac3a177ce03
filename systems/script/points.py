"""A scenario's `points`, as they stand now. They are read from the state, and are no part of it."""

from components.script import Script
from systems.script.program import current_program
from systems.script.queries import ScriptError
from systems.sim import Sim

DECIMALS = 2


def points_of(sim: Sim) -> int | float | None:
    """None if the scenario gives none, and 0 while its expression comes to no number."""
    program = current_program(sim)
    if program is None or program.scenario.points is None:
        return None
    try:
        value = program.evaluator(program.scenario.points)(sim, sim.one(Script).variables)
    except ScriptError:
        return 0
    points = round(value, DECIMALS) if isinstance(value, float) else 0.0
    return int(points) if points.is_integer() and abs(points) < 1e15 else points
