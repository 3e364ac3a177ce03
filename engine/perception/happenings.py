"""The view's `events`: what a seat has sensed happen since its last view, with repeats folded together."""

from components.events import BrokeUp, Cue, Event, Fired, Left, Notice, PartLost, Struck
from components.ship import Ship
from content.defs import sections as kinds
from engine.core.exchange import Happenings
from engine.perception import perceive
from engine.protocol.view import Happening, What
from systems.seats import Seat
from systems.sensing.ids import id_for
from systems.sensing.naming import is_known

MOST_OF_OTHERS = 50
MOST_HAPPENINGS = 200
"""Past the first count, only what befalls the seat's own ships is added."""
OWN_CUES: dict[Cue, What] = {
    Cue.LOCK_ON: "locked",
    Cue.LOCK_OFF: "lock_lost",
    Cue.HOSTILE_LOCK: "targeted",
    Cue.DOCKED: "docked",
    Cue.UNDOCKED: "undocked",
    Cue.HULL_LOW: "hull_low",
    Cue.MAGAZINE_EMPTY: "magazine_empty",
    Cue.CANISTER_TAKEN: "canister_taken",
}

Key = tuple[What, int, int, str]
"""What happened, to which ship, the other thing in it, and the section."""


def note_happenings(seat: Seat, noted: Happenings) -> None:
    """Adds those of the tick that has just run."""
    sim = seat.sim
    if not sim.events:
        return
    seen, ships = perceive(sim, seat.number), seat.ships
    left = [each for each in sim.events if type(each) is Left]
    ships = [*ships, *(each.ship for each in left if each.seat == seat.number)]
    last_ids = {each.ship: each.id for each in left if each.id and (each.ship in ships or not seen.fog)}
    for event in seen.events:
        if (key := _key(event, seat, seen.fog)) is None:
            continue
        what, ship, other, section = key
        if key in noted:
            noted[key]["count"] = noted[key].get("count", 1) + 1
        elif len(noted) < (MOST_HAPPENINGS if ship in ships else MOST_OF_OTHERS):
            new: Happening = {
                "tick": seen.tick,
                "what": what,
                "ship": last_ids.get(ship) or id_for(seat, ship),
            }
            if other:
                new["other"] = last_ids.get(other) or id_for(seat, other)
            if section:
                new["section"] = section
            noted[key] = new


def _key(event: Event, seat: Seat, fog: bool) -> Key | None:
    """Under fog, the harm done to another ship is told only once a lock has earned its health."""
    sim = seat.sim
    if isinstance(event, Fired):
        return "fired", event.ship, 0, ""
    if isinstance(event, Struck):
        is_ship = not event.on_rock and sim.get(event.body, Ship) is not None
        return ("hit", event.body, 0, "") if is_ship else None
    if isinstance(event, Notice):
        if event.cue is Cue.DEFEATED and (not fog or is_known(seat, event.ship)):
            return "defeated", event.ship, 0, ""
        if event.cue in OWN_CUES and event.ship in seat.ships:
            return OWN_CUES[event.cue], event.ship, event.other, ""
    elif isinstance(event, BrokeUp):
        return ("destroyed", event.body, 0, "") if event.design else None
    elif isinstance(event, PartLost) and (not fog or is_known(seat, event.body)):
        sections, ship = sim.blueprint(event.design).design.sections, sim.get(event.body, Ship)
        if ship and event.part < len(sections) and not isinstance(sections[event.part].kind, kinds.Hull):
            return "section_lost", event.body, 0, sections[event.part].id
    return None
