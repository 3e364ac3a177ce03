"""Actions on the story: objectives, the radio, variables, timers, the outcome and what follows it."""

import re
import sys
from math import ceil, floor, isfinite

from components.mission import MOST_LINES_KEPT, LogEntry, RadioLine, Story, Switch, Verdict
from components.run import Dice, ticks_in
from components.seat import Fleet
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
    VariableDraw,
    VariableSet,
)
from content.defs.expressions import Value
from content.lint.flow import DWELL_RANGE_S
from systems.lifecycle.spawn import colour_of
from systems.script import trace
from systems.script.dispatch import Dispatch, action
from systems.script.limits import LONGEST_STRING, LONGEST_WAIT_S, ticks_within
from systems.script.queries import ScriptError, elapsed_s
from systems.seats import seats_named

DWELL_S = 8.0
PLACEHOLDER = re.compile(r"\{(\w+)\}")

LONGEST_SWITCH_WAIT_S = 300.0


def _stories(run: Dispatch, seat: int | None) -> list[Story]:
    """Of the seats that an action is for, but those whose play has ended."""
    return [each.one(Story) for each in seats_named(run.sim, seat) if not each.one(Fleet).ended]


def _log(story: Story, entry: LogEntry) -> None:
    story.log.append(entry)
    del story.log[:-MOST_LINES_KEPT]


@action(Objective)
def post_objective(run: Dispatch, objective: Objective) -> None:
    for story in _stories(run, objective.seat):
        if objective.id not in story.objectives:
            _log(story, LogEntry("posted", objective.id, objective.message, run.sim.now))
        story.objectives[objective.id] = objective.message


@action(ObjectiveComplete)
def complete_objective(run: Dispatch, objective: ObjectiveComplete) -> None:
    stories = _stories(run, objective.seat)
    posted = [story for story in stories if objective.id in story.objectives]
    if stories and not posted:
        raise ScriptError(f"the objective {objective.id!r} is not posted")
    for story in posted:
        _log(story, LogEntry("completed", objective.id, story.objectives.pop(objective.id), run.sim.now))


@action(NarrativeCue)
def say(run: Dispatch, cue: NarrativeCue) -> None:
    ticks = ticks_within(DWELL_S if cue.dwell is None else cue.dwell)
    shown_ticks = int(clamp(ticks, *map(ticks_in, DWELL_RANGE_S)))
    now, accent = run.sim.now, colour_of(cue.accent)
    figures = {name: run.evaluate(expression) for name, expression in cue.figures.items()}
    text = PLACEHOLDER.sub(lambda found: _spoken(figures.get(found[1], found[0])), cue.text)[:LONGEST_STRING]
    for story in _stories(run, cue.seat):
        story.hear(RadioLine(cue.speaker, text, now, now + shown_ticks, accent, cue.icon, figures=figures))


def _spoken(value: Value) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return value if isinstance(value, str) else f"{value:z.1f}".removesuffix(".0")


@action(Outcome)
def declare_outcome(run: Dispatch, outcome: Outcome) -> None:
    if outcome.seat is not None and outcome.seat not in run.sim.seat_numbers:
        return
    verdict = Verdict(outcome.outcome.value, outcome.message)
    if outcome.seat is None or not run.sim.shared:
        run.mission.outcome = verdict
    if outcome.seat is not None and not (fleet := run.sim.of_seat(outcome.seat, Fleet)).ended:
        fleet.outcome = verdict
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
    _write(run, write.key, run.evaluate(write.expression))


@action(VariableDraw)
def draw_variable(run: Dispatch, draw: VariableDraw) -> None:
    low, high, rng = run.number(draw.low, "low"), run.number(draw.high, "high"), run.sim.one(Dice).rng
    if not isfinite(high - low) or (ceil(low) > floor(high) if draw.whole else low > high):
        raise ScriptError("no number can be drawn from `low` up to `high`")
    if draw.whole:
        _write(run, draw.key, float(ceil(low) + rng.below(floor(high) - ceil(low) + 1)))
    else:
        _write(run, draw.key, rng.uniform(low, high))


def _write(run: Dispatch, key: str, value: Value) -> None:
    run.store(key, value)
    if run.sim.trace:
        trace.note(run.sim, f"      {key} is now {trace.show_value(value)}")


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
