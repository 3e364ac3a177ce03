"""Trigger areas: tells the script when a solid scenario object first touches one, and when it has left."""

from components.body import Body, Identity
from components.events import Played
from components.scenery import Area, Crate
from components.ship import Hull
from components.vec import distance
from systems.hulls.measure import gap_m
from systems.physics.neighbours import solids_near
from systems.seats import seat_of
from systems.sim import Sim, System


class Areas(System):
    """A hull is inside once one of its live parts is."""

    needs = Area

    def process(self, sim: Sim) -> None:
        for serial, place, area in sim.query(Body, Area):
            inside, centre = [], place.position
            for other, body, _ in solids_near(sim, centre, centre, area.radius_m):
                range_m = distance(body.position, centre)
                if range_m > area.radius_m + body.radius_m or not sim.of(other, Identity).id:
                    continue
                hull = sim.get(other, Hull) if range_m > area.radius_m - body.radius_m else None
                if hull is None or gap_m(body, hull, sim.blueprint(hull.design), centre) <= area.radius_m:
                    inside.append(other)
            if inside == area.inside:
                continue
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
