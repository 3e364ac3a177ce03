"""Actions that put objects into the world and take them out."""

from msgspec.structs import replace

from components.mission import Story
from components.run import Dice
from components.script import Distractible, Scattered
from components.vec import add
from components.world import NOBODY
from content.defs.actions import (
    CreateScenarioArea,
    DespawnScenarioObject,
    ScatterObjects,
    SpawnScenarioObject,
)
from content.defs.node import FARTHEST_M
from content.defs.objects import ObjectBase, ObjectKind
from content.defs.ships import AI, OrderInterruption, Player, Spaceship
from systems.lifecycle.spawn import spawn_area, spawn_object
from systems.script.dispatch import Dispatch, action
from systems.script.limits import MOST_SCATTERED_AT_ONCE, SCATTERED_REGAINED_PER_TICK
from systems.script.placing import on_side, point_in
from systems.script.queries import ScriptError, find
from systems.script.scatter import scatter
from systems.sim import Sim


def _place(sim: Sim, base: ObjectBase, kind: ObjectKind) -> int:
    pilot = kind.controller if isinstance(kind, Spaceship) else None
    if isinstance(pilot, Player) and pilot.seat not in sim.seat_numbers:
        return NOBODY
    serial = spawn_object(sim, base, kind)
    if serial and isinstance(pilot, AI):
        interruption = pilot.order_interruption
        if interruption is not OrderInterruption.NEVER:
            sim.add(serial, Distractible(by_damage=interruption is OrderInterruption.ON_DAMAGE))
    return serial


def _refuse_live(sim: Sim, id: str) -> None:
    if sim.find(id):
        raise ScriptError(f"there is already an object {id!r}")


@action(SpawnScenarioObject, deferred=True)
def spawn(run: Dispatch, spawned: SpawnScenarioObject) -> None:
    sim, position, side = run.sim, spawned.base.position, spawned.side or 0
    _refuse_live(sim, spawned.base.id)
    if side not in sim.seat_numbers:
        return
    if spawned.offset is not None:
        x, y, z = (run.number(each, "offset") for each in spawned.offset)
        position = add(position, (x, y, z))
    if spawned.within is not None:
        position = add(position, point_in(spawned.within, sim.one(Dice).rng))
    if max(map(abs, position)) > FARTHEST_M:
        raise ScriptError(f"it would be more than {FARTHEST_M:,.0f} m from the origin")
    _place(sim, *on_side(replace(spawned.base, position=position), spawned.kind, side, len(sim.seat_numbers)))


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
