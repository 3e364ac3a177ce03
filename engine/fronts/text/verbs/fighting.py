"""The radar, the stance and the triggers."""

from components.sensors import Slot
from engine.fronts.text.arguments import SWITCH, keyword, mounts
from engine.fronts.text.cockpit import Cockpit, Refused
from engine.fronts.text.page import safe
from engine.fronts.text.verbs.queueing import queue, queued, will_be_on
from engine.fronts.text.verbs.registry import Deed, Words, gate, in_turn, saying, verb
from systems.orders.fighting import Cease, Fire, Section, Stance, TriggerOrder
from systems.orders.locking import Sweep, Unlock


@verb(
    "radar on|off|clear",
    "On locks what you face; off keeps it; clear drops it",
    gives=(Sweep, Unlock),
    works={"targeting.radar_hold": "on", "targeting.radar_clear": "clear"},
)
def radar(cockpit: Cockpit, words: Words) -> Deed:
    word = keyword(words[0], (*SWITCH, "clear"))
    if word != "clear":
        return queue(cockpit, Sweep(on=word == "on"))
    if cockpit.combat_lock or not cockpit.travel_lock:
        return queue(cockpit, Unlock())
    if will_be_on(cockpit, Stance):
        raise Refused("no lock to clear; `weapons down` first, for the travel lock")
    return queue(cockpit, Unlock(slot="travel"))


@verb(
    "weapons up|down",
    "Up, the radar makes combat locks; down, travel locks",
    gives=(Stance,),
    works={"targeting.combat_stance": "up"},
)
def weapons(cockpit: Cockpit, words: Words) -> Deed:
    up, search = keyword(words[0], ("up", "down")) == "up", cockpit.vessel.targeting.search
    deed, slot = queue(cockpit, Stance(on=up)), Slot.COMBAT if up else Slot.TRAVEL
    if search is None or search.slot is slot or queued(cockpit, Sweep):
        return deed
    note = f"The radar is still on for a {search.slot} lock; `radar on` again seeks a {slot} lock."
    return in_turn(deed, saying(note))


@verb(
    "component next|prev",
    "Aim at another section of the combat lock",
    gives=(Section,),
    works={"targeting.component_next": "next", "targeting.component_prev": "prev"},
)
def component(cockpit: Cockpit, words: Words) -> Deed:
    return queue(cockpit, Section(step=1 if keyword(words[0], ("next", "prev")) == "next" else -1))


def _triggers(kind: type[TriggerOrder], cockpit: Cockpit, words: Words) -> Deed:
    """Mounts on one key work together, and the answer names those that were left out."""
    aboard = mounts(cockpit, "all")
    chosen = mounts(cockpit, words[0]) if words else cockpit.selection
    gate(None if chosen else "no mount is selected", "`select all` chooses them")
    keys = {mount.key for mount in chosen if mount.key}
    others = [mount for mount in aboard if mount.key in keys and mount not in chosen]
    ids = [mount.id for mount in (*chosen, *others)]
    note = f"The same trigger also works {', '.join(safe(mount.id) for mount in others)}." if others else ""
    return in_turn(queue(cockpit, kind(mounts=ids if len(ids) < len(aboard) else None)), saying(note))


@verb("fire [MOUNT|all]", "Hold the triggers, once weapons are up or locked", gives=(Fire,))
def fire(cockpit: Cockpit, words: Words) -> Deed:
    return _triggers(Fire, cockpit, words)


@verb("cease [MOUNT|all]", "Let the triggers go. Without a mount, the selection", gives=(Cease,))
def cease(cockpit: Cockpit, words: Words) -> Deed:
    return _triggers(Cease, cockpit, words)
