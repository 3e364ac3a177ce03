"""Checks that whatever a script names is there: objects, objectives, variables, timers, scenes and orders."""

import re

from content.defs.actions import (
    HINT_VERBS,
    CancelCinematic,
    Cinematic,
    CreateScenarioArea,
    DespawnScenarioObject,
    Gate,
    HintEmphasisClear,
    HintEmphasisSet,
    HudReadout,
    NextScenario,
    Objective,
    ObjectiveChipHold,
    ObjectiveComplete,
    ScatterObjects,
    SpawnScenarioObject,
    TimerCancel,
    TimerStart,
    VariableDraw,
    VariableSet,
)
from content.defs.economy_actions import SetTradeProfile
from content.defs.events import CinematicFilter, EntityFilter, Event, ShipOrderFilter, TimerFilter
from content.defs.expressions import Name, Query
from content.defs.node import Mark, Node
from content.defs.objects import TYPE_NAMES, ObjectBase
from content.defs.payloads import BINDINGS, PAYLOADS
from content.defs.scenario import Handler
from content.defs.ship_actions import HelmOrder
from content.errors import Finding, Level, quote
from content.lint.designs import check_slash
from content.lint.report import Report
from content.lint.script import ScriptIndex
from content.lint.values import marked_fields
from content.source import Position

# Earlier formats supplied these variables unasked.
_ONCE_BUILT_IN = {"scenario_elapsed": "elapsed", "player_speed": "speed(player)"}
_COPY_NUMBER = re.compile("0|[1-9][0-9]{0,8}")


def check_names(report: Report, script: ScriptIndex) -> None:
    _check_object_ids(report, script)
    _check_spawns(report, script)
    for base in script.all(ObjectBase):
        check_slash(report, base)
    _check_variables(report, script)
    timers = {start.key for start in script.all(TimerStart)}
    scenes = {scene.key for scene in script.all(Cinematic)}
    orders = {order.order for order in script.all(HelmOrder)}
    objectives = {objective.id for objective in script.all(Objective)}
    scenarios, types, verbs = (
        set(report.catalog.scenarios),
        {*TYPE_NAMES.values(), "derelict_station"},
        set(HINT_VERBS),
    )
    profiles = set(report.catalog.trade_profiles)
    references: list[tuple[type[Node], str, set[str], Level, str, str]] = [
        (NextScenario, "scenario_id", scenarios, "error", "unknown-scenario", "unknown scenario {}"),
        (ObjectiveComplete, "id", objectives, "warning", "unknown-objective", "objective {} is never posted"),
        (ObjectiveChipHold, "id", objectives, "error", "unknown-objective", "objective {} is never posted"),
        (SetTradeProfile, "profile", profiles, "warning", "unknown-key", "unknown trade profile {}"),
        (TimerCancel, "key", timers, "warning", "unknown-key", "the timer {} is never started"),
        (TimerFilter, "key", timers, "warning", "unknown-key", "the timer {} is never started"),
        (CancelCinematic, "key", scenes, "warning", "unknown-key", "the scene {} is never started"),
        (CinematicFilter, "key", scenes, "error", "unknown-key", "the scene {} is never started"),
        (ShipOrderFilter, "order", orders, "error", "unknown-key", "the order {} is never given"),
        (EntityFilter, "type_name", types, "warning", "unknown-type", "no object has the type {}"),
        (EntityFilter, "other_type_name", types, "warning", "unknown-type", "no object has the type {}"),
        (HintEmphasisSet, "verb", verbs, "warning", "unknown-hint", "there is no key hint {}"),
        (HintEmphasisClear, "verb", verbs, "warning", "unknown-hint", "there is no key hint {}"),
    ]
    for cls, field, known, level, rule, message in references:
        for node in script.all(cls):
            if name := getattr(node, field):
                report.unknown(level, rule, node.where(field), message, name, known)


def _check_object_ids(report: Report, script: ScriptIndex) -> None:
    # The `id` of a job, or of a refused action's target, need not be an object's.
    free = {
        id(node)
        for listener in (*script.all(Handler), *script.all(Gate))
        if isinstance(listener, Handler | Gate)
        and "type_name" not in PAYLOADS[listener.name]
        and "id" in PAYLOADS[listener.name]
        for test in listener.filters
        for node in test.walk()
        if isinstance(node, EntityFilter)
    }
    for node in (node for node in script.nodes if id(node) not in free):
        named = [(getattr(node, f), f) for f, mark in marked_fields(type(node)) if mark is Mark.OBJECT_ID]
        named += [(name, "ids") for name in node.ids] if isinstance(node, Query) else []
        if node.BINDS and getattr(node, node.BINDS) not in BINDINGS:
            named.append((getattr(node, node.BINDS), node.BINDS))
        for name, field in named:
            if name is not None and not script.knows(name):
                message, fix = "nothing spawns an object with the id {}", "spawn it, or correct the id"
                report.unknown(
                    "error", "unknown-object", node.where(field), message, name, script.spawned, fix
                )
            elif name is not None and name not in script.spawned and not _is_wave(script, node, name):
                _check_copy(report, script.scatters_of(name), name, node.where(field))
        if isinstance(node, EntityFilter) and script.scenario.generated is None:
            _check_prefixes(report, script, node)


def _is_wave(script: ScriptIndex, node: Node, name: str) -> bool:
    return isinstance(node, EntityFilter) and name in script.scenario.waves


def _check_prefixes(report: Report, script: ScriptIndex, test: EntityFilter) -> None:
    for field, prefix in (("id_prefix", test.id_prefix), ("other_id_prefix", test.other_id_prefix)):
        ids = (*script.spawned, *script.scenario.waves) if prefix else ()
        if prefix and not (script.knows(prefix) or any(id.startswith(prefix) for id in ids)):
            message = "no object's id starts with {}"
            report.unknown("warning", "unknown-object", test.where(field), message, prefix, ids)


def _check_copy(report: Report, scatters: list[ScatterObjects], name: str, at: Position) -> None:
    for scatter in scatters:
        number = name.removeprefix(scatter.id_prefix)
        if _COPY_NUMBER.fullmatch(number) and int(number) < scatter.count:
            return
    prefix, count = max(((each.id_prefix, each.count) for each in scatters), key=lambda pair: pair[1])
    hint = f"the copies are {quote(prefix + '0')} to {quote(f'{prefix}{count - 1}')}" if count else ""
    report.add(Finding("warning", "unknown-object", at, f"no scatter makes {quote(name)}", hint, name))


def _check_spawns(report: Report, script: ScriptIndex) -> None:
    elsewhere: dict[str, Position] = {}
    for handler, nodes in script.handlers:
        resuming = handler.name is Event.RESUME
        live: dict[str, Position] = {}
        cleared: set[str] = set()
        for node in nodes:
            if isinstance(node, DespawnScenarioObject):
                live.pop(node.id, None)
                cleared.add(node.id)
            elif isinstance(node, SpawnScenarioObject | CreateScenarioArea):
                holder = node.base if isinstance(node, SpawnScenarioObject) else node
                name, at = holder.id, holder.where("id")
                if name in live:
                    message = f"{quote(name)} is spawned twice in one handler"
                    report.error("spawned-twice", at, message, f"the first is on line {live[name].line}")
                elif name in elsewhere and not resuming and name not in cleared:
                    message = f"{quote(name)} is also spawned by the handler on line {elsewhere[name].line}"
                    report.warn("spawned-twice", at, message, "only one of them can be alive at a time")
                live[name] = at
        elsewhere |= {} if resuming else live


def _check_variables(report: Report, script: ScriptIndex) -> None:
    watched: set[str] = set()
    for watch in script.scenario.watches:
        if watch.variable in watched:
            report.error("repeated-watch", watch.at, f"{quote(watch.variable)} is watched twice")
        watched.add(watch.variable)
    writes: list[VariableSet | VariableDraw] = [*script.all(VariableSet), *script.all(VariableDraw)]
    for write in writes:
        if write.key in watched:
            report.error(
                "writes-watch", write.where("key"), f"{quote(write.key)} is a watch, so it is read-only"
            )
    known = watched | {write.key for write in writes}
    reads = [(read.name, read.at) for read in script.all(Name)]
    reads += [(shown.variable, shown.where("variable")) for shown in script.all(HudReadout) if shown.visible]
    for name, at in reads:
        if not name.strip():
            report.error("empty-name", at, "`variable` must not be empty")
        elif name in _ONCE_BUILT_IN and name not in known:
            hint = f'add `watches: [(variable: "{name}", query: "{_ONCE_BUILT_IN[name]}")]` to the scenario'
            report.error("missing-watch", at, f"`{name}` is not built in", hint)
        else:
            fix = "set it with `VariableSet` before it is read"
            report.unknown("warning", "unset-variable", at, "the variable {} is never set", name, known, fix)
