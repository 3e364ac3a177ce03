"""Actions that put objects into the world and take them out."""

from components.mission import Story
from components.script import Distractible, Scattered
from content.defs.actions import (
    CreateScenarioArea,
    DespawnScenarioObject,
    ScatterObjects,
    SpawnScenarioObject,
)
from content.defs.objects import ObjectBase, ObjectKind
from content.defs.ships import AI, OrderInterruption, Spaceship
from systems.lifecycle.spawn import spawn_area, spawn_object
from systems.script.dispatch import Dispatch, action
from systems.script.limits import MOST_SCATTERED_AT_ONCE, SCATTERED_REGAINED_PER_TICK
from systems.script.queries import ScriptError, find
from systems.script.scatter import scatter
from systems.sim import Sim


def _place(sim: Sim, base: ObjectBase, kind: ObjectKind) -> int:
    serial = spawn_object(sim, base, kind)
    if serial and isinstance(kind, Spaceship) and isinstance(kind.controller, AI):
        interruption = kind.controller.order_interruption
        if interruption is not OrderInterruption.NEVER:
            sim.add(serial, Distractible(by_damage=interruption is OrderInterruption.ON_DAMAGE))
    return serial


def _refuse_live(sim: Sim, id: str) -> None:
    if sim.find(id):
        raise ScriptError(f"there is already an object {id!r}")


@action(SpawnScenarioObject, deferred=True)
def spawn(run: Dispatch, spawned: SpawnScenarioObject) -> None:
    _refuse_live(run.sim, spawned.base.id)
    _place(run.sim, spawned.base, spawned.kind)


@action(DespawnScenarioObject, deferred=True)
def remove(run: Dispatch, removed: DespawnScenarioObject) -> None:
    serial = find(run.sim, removed.id)
    for _, story in run.sim.query(Story):
        story.markers.pop(serial, None)
    run.sim.retire(serial)


@action(CreateScenarioArea, deferred=True)
def create_area(run: Dispatch, area: CreateScenarioArea) -> None:
    _refuse_live(run.sim, area.id)
    spawn_area(run.sim, area.id, area.name, area.position, area.rotation, area.radius)


@action(ScatterObjects, deferred=True)
def scatter_copies(run: Dispatch, field: ScatterObjects) -> None:
    sim = run.sim
    regained = run.mission.elapsed_ticks * SCATTERED_REGAINED_PER_TICK
    spent = max(run.script.scatter_spent, regained) + field.count
    if spent - regained > MOST_SCATTERED_AT_ONCE:
        raise ScriptError(f"it would go past the limit of {MOST_SCATTERED_AT_ONCE} copies in a short time")
    run.script.scatter_spent = spent
    for base, kind, reach_m in scatter(sim, field):
        serial = _place(sim, base, kind)
        if not serial:
            return
        sim.add(serial, Scattered(reach_m))
