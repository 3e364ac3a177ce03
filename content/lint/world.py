"""Checks a scenario against its world, generated or void, and the economy actions in it."""

import re

from content.defs.actions import CreateScenarioArea, Gate, SpawnScenarioObject
from content.defs.economy_actions import GrantCredits, PostJob, SetStance, SetTradeProfile, SpawnStartRole
from content.defs.events import EntityFilter, Event
from content.defs.expressions import Query, QueryKind
from content.defs.node import Node
from content.defs.payloads import GENERATED_ONLY
from content.defs.scenario import BOUNDS_ID, Generated, Handler, Role
from content.defs.ships import Player
from content.errors import quote
from content.lint.report import Report
from content.lint.script import ScriptIndex

_JOB_KEY = re.compile("[a-z][a-z0-9_]*")
_NEEDS_WORLD = "add `world: Generated((seed: Some(1)))` to the scenario"


def check_world(report: Report, script: ScriptIndex) -> None:
    world = script.scenario.generated
    if world is None:
        _check_void(report, script)
    else:
        _check_generated(report, script, world)
    for spawn in script.all(SpawnStartRole) if world is None or world.seed is not None else ():
        report.error("start-role", spawn.at, "`SpawnStartRole` needs `world: Generated((seed: None))`")
    _check_actions(report, script)
    for listener in _listeners(script):
        if listener.name is Event.ESCORT_HIRED:
            message = "hired escorts are not played, so `OnEscortHired` never fires"
            report.warn("not-played", listener.where("name"), message)


def _listeners(script: ScriptIndex) -> list[Handler | Gate]:
    return [*script.all(Handler), *script.all(Gate)]


def _check_void(report: Report, script: ScriptIndex) -> None:
    actions: list[Node] = [*script.all(PostJob), *script.all(SetStance)]
    needing = [(action.at, action.spelling()) for action in actions]
    needing += [(each.where("name"), each.name) for each in _listeners(script) if each.name in GENERATED_ONLY]
    needing += [(query.at, "sector()") for query in script.all(Query) if query.kind is QueryKind.SECTOR]
    for at, form in needing:
        report.error("void-world", at, f"`{form}` needs a generated world", _NEEDS_WORLD)


def _check_generated(report: Report, script: ScriptIndex, world: Generated) -> None:
    scenario = script.scenario
    at = scenario.where("role" if scenario.role is Role.OPEN_WORLD else "world")
    opening = [node for handler, nodes in script.handlers if handler.name is Event.START for node in nodes]
    players = [node for node in opening if isinstance(node, Player | SpawnStartRole)]
    # `role: OpenWorld` may spawn its player at any time.
    if not (players or (scenario.role is Role.OPEN_WORLD and script.all(Player))):
        report.error("open-world", at, "a generated world needs a player ship in `OnStart`")
    if world.seed is None and scenario.role not in (Role.CHAPTER, Role.OPEN_WORLD):
        report.error("open-world", scenario.where("role"), "a world with no `seed` must be a `Chapter`")
    if world.bounds is None:
        return
    made: list[tuple[str, Node]] = [(area.id, area) for area in script.all(CreateScenarioArea)]
    made += [(spawn.base.id, spawn.base) for spawn in script.all(SpawnScenarioObject)]
    for node in (node for id, node in made if id == BOUNDS_ID):
        report.error(
            "bounds", node.where("id"), f"the world's own area is called `{BOUNDS_ID}`", "rename this"
        )
    exits = (test for each in _listeners(script) if each.name is Event.EXIT for test in each.filters)
    if not any(isinstance(node, EntityFilter) and node.id == BOUNDS_ID for t in exits for node in t.walk()):
        hint = f'add an `OnExit` handler with the filter `Entity((id: "{BOUNDS_ID}"))`'
        report.warn("bounds", world.bounds.at, "nothing happens when the bounds are left", hint)


def _check_actions(report: Report, script: ScriptIndex) -> None:
    for grant in script.all(GrantCredits):
        if not grant.amount:
            report.error("zero-count", grant.where("amount"), "`amount` must not be zero")
    for job in script.all(PostJob):
        if not _JOB_KEY.fullmatch(job.key):
            message = f"{quote(job.key)} must be lower-case letters, digits and `_`, starting with a letter"
            report.error("job-key", job.where("key"), message)
    for action in script.all(SetTradeProfile):
        report.warn(
            "not-played", action.at, "visiting traders are not played, so `SetTradeProfile` does nothing"
        )
