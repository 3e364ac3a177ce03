"""How an action that is done whole or not at all tells the script that it was not."""

from content.defs.events import Event
from content.defs.node import Node
from systems.sim import Sim


def refuse(sim: Sim, action: Node, target_id: str, reason: str) -> None:
    sim.signal(Event.ACTION_REFUSED, action=action.spelling(), id=target_id, reason=reason)
