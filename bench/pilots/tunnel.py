"""Shoots a hole through a rock, and proves it by locking what was hidden behind."""

from functools import partial

from bench.pilots.fight import CHARGE_TICKS
from bench.pilots.pilot import GaveUp, Pilot
from bench.pilots.space import STARBOARD, miss_of, place_of
from bench.pilots.travel import close_in, stop
from engine.protocol.units import TICKS_PER_S

APART_DEG = 0.4
"""The radar picks by angle, so the hidden thing must not lie exactly behind the rock's centre."""
SOLID_SHARE = 0.6
"""Of a rock's `radius_m`, which runs to its farthest point."""


def hidden_pair(pilot: Pilot, target: str | None) -> tuple[str, str]:
    """The nearest rock that has a ship or a beacon behind it, and that thing."""
    rocks = [pilot.body(target)] if target else sorted(pilot.bodies(), key=lambda body: body["distance_m"])
    for rock in rocks:
        for thing in pilot.view["contacts"] + pilot.view["beacons"]:
            miss_m = abs(miss_of(place_of(rock), place_of(thing)))
            if rock["kind"] == "Asteroid" and miss_m < SOLID_SHARE * rock["radius_m"]:
                return rock["id"], thing["id"]
    raise GaveUp("no rock has a ship or a beacon behind it to sight the hole on")


def fly(pilot: Pilot, target: str | None = None) -> str:
    stop(pilot)
    rock, mark = hidden_pair(pilot, target)
    pilot.say(f"{pilot.name(mark)} is behind {pilot.name(rock)}. Cutting through until the radar sees it.")
    pilot.face(lambda: pilot.where(mark))
    if pilot.where(rock).degrees_from(pilot.where(mark)) < APART_DEG:
        station = pilot.where(rock) - STARBOARD * (0.025 * abs(pilot.where(rock)))
        close_in(pilot, lambda: pilot.where(rock) - station, 4.0, 15.0)
        stop(pilot)
    shots, name, was_ship = 0, pilot.name(mark), pilot.contact(mark) is not None
    while not pilot.try_lock(mark):
        kind = next((kind for kind in ("railgun", "turret") if pilot.can_fire(kind)), None)
        if kind is None:
            raise GaveUp(f"out of ammunition, and {name} is still hidden")
        pilot.face(lambda: pilot.where(mark), 0.1)
        pilot.wait_for(partial(pilot.loaded, kind), "a reload", 30, ticks=2 * TICKS_PER_S)
        shots += 1
        pilot.say(f"Shot {shots}, with the {kind}.")
        pilot.raise_weapons()
        if kind == "railgun":
            pilot.fire(kind, ticks=CHARGE_TICKS + 30)
        else:
            pilot.hold_triggers(*pilot.loaded(kind))
            pilot.act(ticks=2 * TICKS_PER_S)
            pilot.hold_triggers()
        pilot.raise_weapons(False)
        stop(pilot)
        pilot.settle()
        if was_ship and not pilot.contact(mark):
            return f"Destroyed {name} through {pilot.name(rock)}, after {shots} shots."
    return f"Locked {name} through {pilot.name(rock)}, after {shots} shots."
