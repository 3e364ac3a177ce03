"""Parks at a beacon, or 500 m off a ship or a rock."""

from bench.pilots.pilot import GaveUp, Pilot
from bench.pilots.travel import fly_to, goto, stop

ON_THE_MARK_M = 60.0


def fly(pilot: Pilot, target: str | None = None) -> str:
    beacons = {beacon["id"]: beacon["distance_m"] for beacon in pilot.view["beacons"]}
    if target is None and not beacons:
        raise GaveUp("there is no beacon; name a thing to park at")
    id = target or min(beacons, key=beacons.__getitem__)
    goto(pilot, id)
    if id in beacons and pilot.has("Rcs"):
        pilot.say("Goto stops short, and a beacon is not solid. The rest on RCS.")
        fly_to(pilot, lambda: pilot.where(id), ON_THE_MARK_M, top_mps=90.0)
        stop(pilot)
    return f"Parked {abs(pilot.where(id)):.0f} m from {pilot.name(id)}."
