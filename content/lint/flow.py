"""Checks a script's timing and story: timers, chains, radio lines, endings and backdrops."""

from content.defs.actions import (
    Action,
    BackdropDone,
    CancelCinematic,
    Cinematic,
    Gate,
    NarrativeCue,
    NextScenario,
    Outcome,
    Sequence,
    Step,
    TimerCancel,
    TimerStart,
    VariableSet,
)
from content.defs.events import EntityFilter, Event, ExpressionFilter, Filter, TimerFilter
from content.defs.expressions import Binary, Expr, Literal, Name, Query, QueryKind
from content.defs.node import Node
from content.defs.objects import Beacon
from content.defs.scenario import Handler, Role
from content.defs.view_actions import Screenshot, SetCamera
from content.errors import Finding, quote
from content.files import stays_inside
from content.lint.report import Report
from content.lint.script import ScriptIndex

DWELL_RANGE_S = (3.0, 30.0)
LONGEST_SENSIBLE_DELAY_S = 60.0
LONGEST_AUTO_ADVANCE_S = 300.0
_ABOUT_NO_OBJECT = (
    Event.START,
    Event.UPDATE,
    Event.RESUME,
    Event.STANCE_CHANGED,
    Event.SECTOR_ENTERED,
    Event.TIMER_END,
    Event.CINEMATIC_FINISHED,
    Event.CINEMATIC_SKIPPED,
)


def check_flow(report: Report, script: ScriptIndex) -> None:
    clocks = {watch.variable for watch in script.scenario.watches if watch.query.kind is QueryKind.ELAPSED}
    for handler, nodes in script.handlers:
        _check_chains(report, nodes)
        if handler.name is Event.UPDATE and _is_stopwatch(handler, clocks):
            hint = "use `TimerStart` with `OnTimerEnd`, or a `Sequence`"
            report.warn("stopwatch", handler.at, "`OnUpdate` is used only to tell the time", hint)
    listeners: list[Handler | Gate] = [*script.all(Handler), *script.all(Gate)]
    for listener in listeners:
        _check_filters(report, script, listener.name, listener.filters)
    for beat in script.beats():
        _check_timers(report, beat)
        _check_beat(report, beat)
    for node in script.nodes:
        _check_action(report, node)
    if script.scenario.role is Role.BACKDROP:
        _check_backdrop(report, script)


def _check_chains(report: Report, nodes: list[Node]) -> None:
    started: set[str] = set()
    for node in nodes:
        if isinstance(node, Sequence | Cinematic):
            if not node.steps:
                report.error("no-steps", node.at, f"a `{node.spelling()}` needs at least one step")
            if node.key in started:
                report.error(
                    "started-twice", node.at, f"the chain {quote(node.key)} is started twice in one handler"
                )
            started.add(node.key)
        elif isinstance(node, CancelCinematic):
            started.discard(node.key)
        elif isinstance(node, Step) and node.until is not None and node.deadline is None:
            hint = "add `deadline: Some(600)`: the seconds after which the chain gives up"
            report.error("gate-deadline", node.at, "a step with `until` needs a `deadline`", hint)
        elif isinstance(node, Step) and node.until is None and node.deadline is not None:
            report.warn("gate-deadline", node.where("deadline"), "`deadline` means nothing without `until`")


def _check_filters(report: Report, script: ScriptIndex, event: Event, filters: tuple[Filter, ...]) -> None:
    for test in filters:
        no_object = isinstance(test, EntityFilter) and event in _ABOUT_NO_OBJECT
        if no_object or (isinstance(test, TimerFilter) and event is not Event.TIMER_END):
            report.warn("never-passes", test.at, f"`{test.spelling()}` never passes on `{event}`")
        elif isinstance(test, EntityFilter) and event in (Event.ENTER, Event.EXIT):
            _check_area(report, script, event, test)


def _check_area(report: Report, script: ScriptIndex, event: Event, test: EntityFilter) -> None:
    if test.id is None or not script.knows(test.id) or script.may_be_area(test.id):
        return
    if any(isinstance(kind, Beacon) for kind in script.kinds_of(test.id)):
        hint = "give the beacon an `area_radius`"
    elif test.other_id is not None and script.may_be_area(test.other_id):
        hint = "swap them: `id` is the area, and `other_id` is what crosses its edge"
    else:
        hint = "`id` is the area, such as one from `CreateScenarioArea`, and `other_id` crosses its edge"
    message = f"{quote(test.id)} is not an area, so this never passes on `{event}`"
    report.add(Finding("warning", "never-passes", test.where("id"), message, hint, test.id))


def _is_stopwatch(handler: Handler, clocks: set[str]) -> bool:
    """Whether it waits for nothing but the clock, or counts every tick."""
    if not handler.filters:
        return any(isinstance(action, VariableSet) and _counts(action) for action in handler.actions)
    return all(
        isinstance(test, ExpressionFilter) and _reads_only(test.condition, clocks) for test in handler.filters
    )


def _counts(write: VariableSet) -> bool:
    step = write.expression
    return isinstance(step, Binary) and step.left == Name(write.key) and isinstance(step.right, Literal)


def _reads_only(condition: Expr, clocks: set[str]) -> bool:
    reads = [node for node in condition.walk() if isinstance(node, Name | Query)]
    return bool(reads) and all(
        r.name in clocks if isinstance(r, Name) else r.kind is QueryKind.ELAPSED for r in reads
    )


def _check_timers(report: Report, beat: tuple[Action, ...]) -> None:
    started: set[str] = set()
    for action in beat:
        if isinstance(action, TimerCancel):
            started.discard(action.key)
        elif isinstance(action, TimerStart):
            if action.key in started:
                report.error(
                    "started-twice", action.at, f"the timer {quote(action.key)} is started twice at once"
                )
            started.add(action.key)
            seconds = action.seconds
            if isinstance(seconds, Literal) and not (
                isinstance(seconds.value, float) and seconds.value > 0.0
            ):
                report.error("timer-duration", action.where("seconds"), "`seconds` must be a number above 0")


def _check_beat(report: Report, beat: tuple[Action, ...]) -> None:
    cues = [action for action in beat if isinstance(action, NarrativeCue)]
    # A line with figures is for programs, which hear every line.
    for cue in [cue for cue in cues if not cue.figures][1:]:
        hint = "space them out with a `Sequence`"
        report.warn("crowded-cues", cue.at, "two radio lines arrive in the same instant", hint)
    if not any(isinstance(action, Outcome) for action in beat):
        return
    if cues:
        hint = "put the words in the outcome's `message`, or end a few seconds later"
        report.warn("cue-with-outcome", cues[0].at, "the outcome's banner hides this radio line", hint)
    for action in beat:
        if isinstance(action, NextScenario) and not action.linger:
            message = "this switch takes the outcome away before it is seen"
            report.warn("outcome-with-switch", action.at, message, "set `linger: true`")


def _check_action(report: Report, node: Node) -> None:
    if isinstance(node, NarrativeCue):
        if node.accent.alpha <= 0.0:
            report.error(
                "transparent-accent", node.where("accent"), "`accent` is transparent", "set `alpha: 1`"
            )
        low, high = DWELL_RANGE_S
        if node.dwell is not None and not low <= node.dwell <= high:
            report.warn("dwell", node.where("dwell"), f"`dwell` is held within {low:g} to {high:g} seconds")
    elif isinstance(node, NextScenario) and node.delay is not None:
        if node.linger:
            report.warn("switch-delay", node.where("delay"), "`delay` means nothing with `linger: true`")
        elif not 0.0 < node.delay <= LONGEST_SENSIBLE_DELAY_S:
            message = f"`delay` should be above 0 and at most {LONGEST_SENSIBLE_DELAY_S:g} seconds"
            report.warn("switch-delay", node.where("delay"), message)
    elif isinstance(node, Outcome) and node.auto_advance_secs is not None:
        if not 0.0 < node.auto_advance_secs <= LONGEST_AUTO_ADVANCE_S:
            message = f"`auto_advance_secs` should be above 0 and at most {LONGEST_AUTO_ADVANCE_S:g}"
            report.warn("auto-advance", node.where("auto_advance_secs"), message)
    elif isinstance(node, Screenshot) and not stays_inside(node.path):
        message = "a screenshot's path must name a file inside the run's folder"
        report.error(
            "outside-folder", node.where("path"), message, 'use a plain name, such as `"arrival.png"`'
        )


def _check_backdrop(report: Report, script: ScriptIndex) -> None:
    at = script.scenario.where("role")
    if not script.all(SetCamera):
        report.error("backdrop", at, "a `Backdrop` needs a `SetCamera`")
    if not script.all(BackdropDone):
        report.warn("backdrop", at, "without `BackdropDone` the menu never moves on from this backdrop")
    for switch in script.all(NextScenario):
        report.warn("backdrop", switch.at, "a `Backdrop` should end with `BackdropDone`, not `NextScenario`")
