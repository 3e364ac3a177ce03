"""Trigger areas: tells the script when a solid scenario object first touches one, and when it has left."""

from components.body import Body, Identity, Solid
from components.events import Played
from components.scenery import Area, Crate
from components.ship import Hull
from components.vec import Vec, distance
from systems.hulls.measure import gap_m
from systems.physics.neighbours import solids_near
from systems.seats import seat_of
from systems.sim import Sim, System
from systems.workload import work_through

MOST_BODIES_CHECKED = 50_000
"""In a tick, over all areas."""
SOLIDS_SEARCHED_AS_ONE = 10
"""Searching this many solids for those near an area counts as checking one."""


def _inside(sim: Sim, centre: Vec, radius_m: float) -> list[int]:
    inside = []
    for other, body, _ in solids_near(sim, centre, centre, radius_m):
        range_m = distance(body.position, centre)
        if range_m > radius_m + body.radius_m or not sim.of(other, Identity).id:
            continue
        hull = sim.get(other, Hull) if range_m > radius_m - body.radius_m else None
        if hull is None or gap_m(body, hull, sim.blueprint(hull.design), centre) <= radius_m:
            inside.append(other)
    return inside


def _watch(sim: Sim, row: tuple[int, Body, Area]) -> int:
    """Signals who has entered an area or left it, and returns how many bodies that counts for."""
    serial, place, area = row
    inside = _inside(sim, place.position, area.radius_m)
    if inside != area.inside:
        were_in, are_in = set(area.inside), set(inside)
        for other in area.inside:
            if other not in are_in and sim.exists(other):
                sim.signal_about("OnExit", serial, other)
        for other in inside:
            if other not in were_in:
                sim.signal_about("OnEnter", serial, other)
                if seat_of(sim, other) and (crate := sim.get(serial, Crate)) and crate.pickup_sound:
                    sim.events.append(Played(crate.pickup_sound, "Hull", 1.0))
        area.inside = inside
    return 1 + len(inside) + len(sim.holders[Solid]) // SOLIDS_SEARCHED_AS_ONE


class Areas(System):
    """A hull is inside once one of its live parts is."""

    needs = Area

    def process(self, sim: Sim) -> None:
        work_through(sim, sim.query(Body, Area), _watch, MOST_BODIES_CHECKED, "bodies in areas")
