"""Actions on the story: objectives, the radio, variables, timers, the outcome and what follows it."""

import sys

from components.mission import LogEntry, RadioLine, Switch, Verdict
from components.run import ticks_in
from components.text import printable
from components.vec import clamp
from content.defs.actions import (
    DebugMessage,
    NarrativeCue,
    NextScenario,
    Objective,
    ObjectiveComplete,
    Outcome,
    TimerCancel,
    TimerStart,
    VariableSet,
)
from content.lint.flow import DWELL_RANGE_S
from systems.lifecycle.spawn import colour_of
from systems.script import trace
from systems.script.dispatch import Dispatch, action
from systems.script.limits import LONGEST_WAIT_S, MOST_LINES_KEPT, ticks_within
from systems.script.queries import ScriptError, elapsed_s

DWELL_S = 8.0

LONGEST_SWITCH_WAIT_S = 300.0


def _log(run: Dispatch, kind: str, id: str, message: str) -> None:
    run.mission.log.append(LogEntry(kind, id, message, run.sim.now))
    del run.mission.log[:-MOST_LINES_KEPT]


@action(Objective)
def post_objective(run: Dispatch, objective: Objective) -> None:
    if objective.id not in run.mission.objectives:
        _log(run, "posted", objective.id, objective.message)
    run.mission.objectives[objective.id] = objective.message


@action(ObjectiveComplete)
def complete_objective(run: Dispatch, objective: ObjectiveComplete) -> None:
    if objective.id not in run.mission.objectives:
        raise ScriptError(f"the objective {objective.id!r} is not posted")
    _log(run, "completed", objective.id, run.mission.objectives.pop(objective.id))


@action(NarrativeCue)
def say(run: Dispatch, cue: NarrativeCue) -> None:
    ticks = ticks_within(DWELL_S if cue.dwell is None else cue.dwell)
    shown_ticks = int(clamp(ticks, *map(ticks_in, DWELL_RANGE_S)))
    now, comms = run.sim.now, run.mission.comms
    comms.append(RadioLine(cue.speaker, cue.text, now, now + shown_ticks, colour_of(cue.accent), cue.icon))
    del comms[:-MOST_LINES_KEPT]


@action(Outcome)
def declare_outcome(run: Dispatch, outcome: Outcome) -> None:
    run.mission.outcome = Verdict(outcome.outcome.value, outcome.message)
    wait_s = outcome.auto_advance_secs
    run.script.auto_advance_ticks = None if wait_s is None else ticks_within(wait_s, LONGEST_SWITCH_WAIT_S)


@action(NextScenario)
def ask_for_scenario(run: Dispatch, next: NextScenario) -> None:
    if next.scenario_id not in run.sim.catalog.scenarios:
        raise ScriptError(f"there is no scenario {next.scenario_id!r}")
    ticks = None if next.linger else ticks_within(next.delay or 0.0, LONGEST_SWITCH_WAIT_S)
    run.mission.switch = Switch(next.scenario_id, next.linger, ticks)


@action(VariableSet)
def set_variable(run: Dispatch, write: VariableSet) -> None:
    value = run.evaluate(write.expression)
    run.store(write.key, value)
    if run.sim.trace:
        trace.note(run.sim, f"      {write.key} is now {trace.show_value(value)}")


@action(TimerStart)
def start_timer(run: Dispatch, timer: TimerStart) -> None:
    seconds = run.evaluate(timer.seconds)
    if not isinstance(seconds, float) or seconds <= 0.0:
        raise ScriptError("`seconds` must come to a number above zero")
    run.script.timers[timer.key] = elapsed_s(run.sim) + min(seconds, LONGEST_WAIT_S)


@action(TimerCancel)
def cancel_timer(run: Dispatch, timer: TimerCancel) -> None:
    run.script.timers.pop(timer.key, None)


@action(DebugMessage)
def write_message(run: Dispatch, debug: DebugMessage) -> None:
    print("script:", printable(f"{trace.line_of(debug)}: {debug.message}"), file=sys.stderr)
