"""Fits an action that waits for the end of the tick to the event that called for it."""

from msgspec.structs import replace

from content.defs.actions import Action, CreateScenarioArea, ScatterObjects, SpawnScenarioObject
from content.defs.economy_actions import SpawnStartRole
from content.defs.events import Event
from content.defs.payloads import BINDINGS
from systems.script.queries import Hearing
from systems.sim import Sim


def for_this_event(sim: Sim, action: Action) -> list[Action]:
    """The action with its binding replaced, or nothing if it would spawn what a loaded save brought back."""
    signal = sim.cached(Hearing).signal
    if signal is None:
        return [action]
    if signal.name == Event.RESUME and sim.find(_spawned_id(action)):
        return []
    field = BINDINGS.get(getattr(action, action.BINDS)) if action.BINDS else None
    if field is None or field not in signal.payload:
        return [action]
    bound = replace(action, **{action.BINDS: signal.payload[field]})
    vars(bound).update(vars(action))  # Where it was written.
    return [bound]


def _spawned_id(action: Action) -> str:
    match action:
        case SpawnScenarioObject():
            return action.base.id
        case CreateScenarioArea() | SpawnStartRole():
            return action.id
        case ScatterObjects():
            return f"{action.id_prefix}0"
    return ""
