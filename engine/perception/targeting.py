"""The radar's search, its two locks and the fine lock."""

from components import sensors
from components.body import Body
from components.events import BrokeUp, Cue, Detonated, Notice, PartLost
from components.run import TICK_S
from components.sensors import Radar
from components.ship import Hull
from components.vec import ZERO, matrix
from content.defs import sections as kinds
from engine.perception.contacts import Contacts, has_lock_on
from engine.perception.events import read_events
from engine.perception.facts import Lock, Search, Section, Targeting
from systems.hulls.measure import live_sections, to_world, transform
from systems.seats import Seat
from systems.sensing.ids import number_for
from systems.sim import Sim


def _lock(sim: Sim, lock: sensors.Lock | None, contacts: Contacts) -> Lock | None:
    if lock is None or (contact := contacts.get(lock.target)) is None:
        return None
    return Lock(contact, (sim.now - lock.since_tick) * TICK_S)


def _search(search: sensors.Search | None, contacts: Contacts) -> Search | None:
    if search is None or search.slot is None:
        return None
    share = min(search.dwell_s / search.needed_s, 1.0) if search.needed_s else None
    return Search(search.slot, contacts.get(search.candidate), share)


def _sections(sim: Sim, radar: Radar) -> tuple[Section, ...]:
    if radar.combat is None or radar.fine_part is None:
        return ()
    body, hull = sim.of(radar.combat.target, Body), sim.of(radar.combat.target, Hull)
    blueprint = sim.blueprint(hull.design)
    sections, parts = blueprint.design.sections, blueprint.parts
    centres = transform(
        matrix(body.rotation), to_world(body, hull, ZERO), blueprint.centres[:, : len(sections)]
    )
    xs, ys, zs = centres.tolist()
    return tuple(
        Section(
            sections[part].base.name,
            (xs[part], ys[part], zs[part]),
            hull.hp[part] / parts[part].full_hp,
            not isinstance(sections[part].kind, kinds.Hull),
            part == radar.fine_part,
        )
        for part in live_sections(hull, blueprint)
    )


def _killed(seat: Seat, ship: int) -> tuple[int, ...]:
    """A lock also ends when a script removes its target, which is no kill."""
    sim, events = seat.sim, read_events(seat)
    gone = [
        event.other
        for event in events
        if isinstance(event, Notice) and event.cue is Cue.LOCK_OFF and event.ship == ship
        if not sim.exists(event.other)
    ]
    return tuple(
        number_for(seat, serial)
        for serial in dict.fromkeys(gone)
        if any(
            isinstance(event, Detonated) or (isinstance(event, BrokeUp | PartLost) and event.body == serial)
            for event in events
        )
    )


def read_targeting(seat: Seat, ship: int, contacts: Contacts) -> Targeting:
    sim = seat.sim
    radar = sim.of(ship, Radar)
    return Targeting(
        travel=_lock(sim, radar.travel, contacts),
        combat=_lock(sim, radar.combat, contacts),
        search=_search(radar.search, contacts),
        sections=_sections(sim, radar),
        killed=_killed(seat, ship),
        locked_on=any(
            contacts.get(serial) or not contacts.fog
            for serial, other in sim.query(Radar)
            if has_lock_on(other, ship)
        ),
    )
