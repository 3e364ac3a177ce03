"""Those parts of the view that a policy's observation is made of, at a fraction of the whole view's cost."""

from collections.abc import Collection

from components.body import Identity
from engine.core.snapshot.units import Record
from engine.perception.view import named_in, story_of, traffic
from engine.perception.view.bodies import closest_bodies
from engine.perception.view.lookout import Lookout
from engine.perception.view.own import essentials, motion
from systems.script.points import points_of
from systems.seats import Seat


def glance(seat: Seat, held: Collection[str], target: str | None) -> Record:
    """Of the bodies, it has those that the objectives name, `target`, and the nearest few."""
    sim, lookout = seat.sim, Lookout(seat)
    view: Record = {"me": None}
    if (points := points_of(sim)) is not None:
        view["points"] = points
    if (eye := lookout.eye) is None:
        return view
    ship, story = lookout.ship, story_of(seat)
    return view | {
        **story,
        "me": {"id": sim.of(ship, Identity).id, **essentials(lookout, ship, eye), **motion(sim, ship, eye)},
        "contacts": traffic.contacts(lookout),
        "beacons": traffic.beacons(lookout),
        "canisters": traffic.canisters(lookout),
        "bodies": closest_bodies(lookout, eye, named_in(sim, story), target),
        "ordnance": {
            "inbound": traffic.count_ordnance(lookout)[0],
            "torpedoes": traffic.inbound_torpedoes(lookout),
        },
        "inputs": {"held": sorted(held)},
    }
