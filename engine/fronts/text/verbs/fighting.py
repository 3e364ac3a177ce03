"""The radar, the stance, the selection, the triggers and the mining beam."""

from components.sensors import Slot
from engine.core.wires import RADAR_HOLD, SECTION_PREFIX
from engine.fronts.text.blocks import mounts_text
from engine.fronts.text.hands import DOWN, FLICK, STANCE, UP, hold, will_be_down
from engine.fronts.text.page import safe
from engine.fronts.text.targets import keyword, mounts
from engine.fronts.text.verbs.flying import SWITCH, allowed, room_in, switch, tap
from engine.fronts.text.verbs.registry import Deed, Words, gate, in_turn, verb
from engine.fronts.text.view import Refused, View
from engine.perception.actions import controls_refusal
from engine.perception.facts import Mount

SELECT = "select add|toggle MOUNT, or select all|list|clear"


@verb(
    "radar on|off|clear",
    "On locks what you face; off keeps it; clear drops it",
    works={"targeting.radar_hold": "on", "targeting.radar_clear": "clear"},
)
def radar(view: View, words: Words) -> Deed:
    word, sim, queue = keyword(words[0], (*SWITCH, "clear")), view.sim, view.queue
    if word == "off":
        return switch(view, RADAR_HOLD, False, None)
    allowed(view.action("RADAR").refusal)
    # The stance decides which lock a tap may clear, and it may be about to change.
    lowered = view.travel_lock and not will_be_down(sim, queue, STANCE)
    if word == "clear" and not (view.combat_lock or lowered):
        gate("no lock to clear", "`weapons down` first, for the travel lock" if view.travel_lock else "")
    room_in(queue.moves.get(RADAR_HOLD, []))

    def deed(_: object) -> None:
        # A search keeps the slot that it began with, so each `radar on` begins a new one.
        hold(sim, queue, RADAR_HOLD, False)
        queue.moves.setdefault(RADAR_HOLD, []).extend([DOWN] if word == "on" else [FLICK, UP])

    return deed


@verb(
    "weapons up|down",
    "Up, the radar makes combat locks; down, travel locks",
    works={"targeting.combat_stance": "up"},
)
def weapons(view: View, words: Words) -> Deed:
    up, search = keyword(words[0], ("up", "down")) == "up", view.vessel.targeting.search
    deed, slot = switch(view, STANCE, up, view.action("WEAPONS").refusal), Slot.COMBAT if up else Slot.TRAVEL
    if search is None or search.slot is slot or RADAR_HOLD in view.queue.moves:
        return deed
    note = f"The radar is still on for a {search.slot} lock; `radar on` again seeks a {slot} lock."
    return in_turn(deed, lambda console: console.say(note))


@verb(
    "component next|prev",
    "Aim at another section of the combat lock",
    works={"targeting.component_next": "next", "targeting.component_prev": "prev"},
)
def component(view: View, words: Words) -> Deed:
    wire = f"targeting.component_{keyword(words[0], ('next', 'prev'))}"
    return tap(view, wire, view.action("COMPONENT").refusal, once=False)


def _mount_rows(view: View) -> list[str]:
    chosen = {mount.id for mount in view.selection}
    return [
        f"{number}. [{'x' if mount.id in chosen else ' '}] {safe(mount.id)}: {mounts_text([mount])}"
        for number, mount in enumerate(view.vessel.armament.mounts, 1)
    ]


@verb("select WHAT [MOUNT]", "all, list, clear, add MOUNT or toggle MOUNT", queues=False)
def select(view: View, words: Words) -> Deed:
    word = keyword(words[0], ("add", "toggle", "all", "list", "clear"))
    if (word in ("add", "toggle")) != (len(words) == 2):
        raise Refused(f"usage: {SELECT}")
    named = {mount.id for mount in mounts(view, words[1] if words[1:] else "all")}
    chosen = {mount.id for mount in view.selection}
    after = {"add": chosen | named, "toggle": chosen ^ named, "all": named, "list": chosen, "clear": set()}[
        word
    ]

    def deed(_: object) -> None:
        view.seat.selection = None if len(after) == len(view.vessel.armament.mounts) else sorted(after)

    return in_turn(deed, lambda console: console.say(*_mount_rows(view)))


def _chosen(view: View, words: Words) -> list[Mount]:
    if words:
        return mounts(view, words[0])
    gate(
        None if mounts(view, "all") and view.selection else "no mount is selected",
        "`select all` chooses them",
    )
    return view.selection


def _sharing(view: View, ids: list[str]) -> Deed:
    """Names the other mounts that the triggers of these will work."""
    aboard = view.vessel.armament.mounts
    keys = {mount.key for mount in aboard if mount.id in ids and mount.key}
    others = [safe(mount.id) for mount in aboard if mount.key in keys and mount.id not in ids]
    notes = [f"The same trigger also works {', '.join(others)}."] if others else []
    return lambda console: console.say(*notes)


@verb("fire [MOUNT|all]", "Hold the triggers, once weapons are up or locked")
def fire(view: View, words: Words) -> Deed:
    ids, queue = [mount.id for mount in _chosen(view, words)], view.queue
    gate(controls_refusal(view.game.seat(0)))
    return in_turn(
        lambda _: queue.triggers.extend([id for id in ids if id not in queue.triggers]), _sharing(view, ids)
    )


@verb("cease [MOUNT|all]", "Let the triggers go. Without a mount, the selection")
def cease(view: View, words: Words) -> Deed:
    ids, queue = [mount.id for mount in _chosen(view, words)], view.queue

    def deed(_: object) -> None:
        queue.triggers = [id for id in queue.triggers if id not in ids]
        for id in ids:
            hold(view.sim, queue, SECTION_PREFIX + id, False)

    return in_turn(deed, _sharing(view, ids))


@verb("mine on|off", "The beam: it cuts the locked asteroid, close ahead")
def mine(view: View, words: Words) -> Deed:
    on, beams = keyword(words[0], SWITCH) == "on", view.vessel.freight.beams
    gate(None if beams else "the ship has no mining beam")
    deeds = [
        switch(view, SECTION_PREFIX + beam.id, on, controls_refusal(view.game.seat(0))) for beam in beams
    ]
    return in_turn(*deeds)
