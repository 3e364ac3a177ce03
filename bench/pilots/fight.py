"""Fights: with turrets at close range, with torpedoes, or with the railgun down the nose."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import cycle

from bench.pilots.pilot import DRIVE, TICKS_PER_S, GaveUp, Pilot, swing
from bench.pilots.space import NOSE, STARBOARD, UP, Vec, place_of
from bench.pilots.travel import clear_path, course, set_course, stop
from bench.shapes import Contact

Standing = Callable[[], Contact | None]
"""The target as it is now, or None once it is beaten."""

GOTO_BEYOND_M = 6000.0
DUEL_RANGES_M = (1700.0, 900.0)
HULK_RANGES_M = (400.0, 220.0)
"""Where to open fire, and where to stay. Rounds still in flight when their section dies go through the hole,
so the nearer and thinner the stream, the less of it is wasted."""
CLOSING_MPS = 140.0
"""RCS alone can take this off again, so the nose never has to leave the target."""
BLAST_SAFE_M = 600.0
TORPEDO_MPS = 250.0
"""On average, with the launch and the weave."""
CHARGE_TICKS = 90
LAY_TICKS = 90
WALK_M = [Vec(), *(way * metres for metres in (20.0, 40.0) for way in (STARBOARD, -STARBOARD, UP, -UP))]
"""Where to put the next slug when the last found nothing, as when it goes down an old hole."""


def _engaged(pilot: Pilot, standing: Standing, kind: str) -> Contact | None:
    ship = standing()
    return ship if ship and pilot.locked(combat=True) == ship["id"] and pilot.can_fire(kind) else None


def turrets(pilot: Pilot, standing: Standing) -> None:
    """The turrets aim themselves at the lock. The pilot's part is the range, and not wasting rounds."""
    while ship := _engaged(pilot, standing, "turret"):
        place, closing_mps = place_of(ship), ship.get("closing_mps", 0.0)
        harmless = ship["controller"] == "None" or ship["neutralized"]
        open_fire_m, keep_off_m = HULK_RANGES_M if harmless else DUEL_RANGES_M
        if abs(place) > open_fire_m:
            pilot.say("Closing to turret range.")
            pilot.hold_triggers()
        else:
            pilot.say("It cannot shoot back, so one turret at a time." if harmless else "All turrets firing.")
            pilot.hold_triggers(*pilot.loaded("turret")[: 1 if harmless else None])
        wanted_mps = min((abs(place) - keep_off_m) / 3.0, CLOSING_MPS)
        off_deg = place.degrees_from(NOSE)
        pilot.hold(DRIVE, off_deg < 15.0 and closing_mps < wanted_mps - 50.0)
        if off_deg > 5.0 and pilot.me["turn_rate_dps"] < 3.0:
            pilot.act(swing(place))
        elif off_deg < 30.0 and closing_mps > wanted_mps + 25.0:
            pilot.nudge(NOSE * (wanted_mps - closing_mps))
        else:
            pilot.act(ticks=TICKS_PER_S if harmless and abs(place) < open_fire_m else 30)
    pilot.hold_triggers()
    pilot.hold(DRIVE, False)


def torpedoes(pilot: Pilot, standing: Standing) -> None:
    while ship := _engaged(pilot, standing, "torpedo_bay"):
        if ship["distance_m"] < BLAST_SAFE_M:
            pilot.say("Too close for the blast. Backing off.")
            pilot.face(partial(pilot.where, ship["id"]), 10.0)
            pilot.nudge(NOSE * -(50.0 + ship.get("closing_mps", 0.0)))
            pilot.act(ticks=2 * TICKS_PER_S)
        elif place_of(ship).degrees_from(NOSE) > 30.0:
            pilot.turn(place_of(ship))
        elif pilot.loaded("torpedo_bay"):
            pilot.say(f"Torpedoes away at {ship['distance_m']:.0f} m.")
            pilot.fire("torpedo_bay", ticks=TICKS_PER_S)
            for _ in range(round(ship["distance_m"] / TORPEDO_MPS) + 3):
                if pilot.view["ordnance"]["outbound"]:
                    pilot.act(ticks=TICKS_PER_S)
        else:
            pilot.act(ticks=2 * TICKS_PER_S)


def railgun(pilot: Pilot, standing: Standing) -> None:
    """Lays the nose on where the target will be when the charge ends. Stop takes up the recoil."""
    walk = cycle(WALK_M)
    off_centre = next(walk)
    while ship := _engaged(pilot, standing, "railgun"):
        if not pilot.loaded("railgun"):
            pilot.act(ticks=2 * TICKS_PER_S)
            continue
        place = partial(pilot.where, ship["id"])
        pilot.face(place, 10.0)
        drift = pilot.drift(place)
        lead = drift * ((LAY_TICKS + CHARGE_TICKS) / TICKS_PER_S)
        pilot.say(f"Laying the railgun on it at {abs(place()):.0f} m.")
        pilot.act(swing(place() + lead + off_centre), ticks=LAY_TICKS)
        pilot.fire("railgun", ticks=CHARGE_TICKS + TICKS_PER_S)
        if after := standing():
            missed = after["health"] == ship["health"]
            pilot.say("No effect. Moving the aim." if missed else "Hit. Reloading.")
            off_centre = next(walk) if missed else off_centre
            stop(pilot)


WEAPONS = {"turret": turrets, "torpedo_bay": torpedoes, "railgun": railgun}


def attack(pilot: Pilot, id: str, kinds: Sequence[str] = tuple(WEAPONS), *, break_up: bool = False) -> str:
    """Uses the first of these kinds of weapon that has ammunition, until the ship is defeated or gone."""
    name = pilot.name(id)
    if not pilot.contact(id):
        raise GaveUp(f"{name} is not a ship")

    def standing() -> Contact | None:
        ship = pilot.contact(id)
        return ship if ship and (break_up or not ship["defeated"]) else None

    while ship := standing():
        kind = next((kind for kind in kinds if pilot.can_fire(kind)), None)
        if kind is None:
            raise GaveUp(f"no {' or '.join(kinds)} is left with anything to fire at {name}")
        if ship["distance_m"] > GOTO_BEYOND_M:
            set_course(pilot, id)
            while course(pilot) and abs(pilot.where(id)) > DUEL_RANGES_M[0]:
                pilot.act(ticks=TICKS_PER_S)
            stop(pilot)
        clear_path(pilot, id)
        pilot.say(f"Locking {name}.")
        pilot.lock(id, combat=True)
        WEAPONS[kind](pilot, standing)
    pilot.say(f"{name} is {'out of the fight' if pilot.contact(id) else 'gone'}.")
    stop(pilot)
    return f"{'Defeated' if pilot.contact(id) else 'Destroyed'} {name}."


def next_hostile(pilot: Pilot) -> str | None:
    """One that is after us, or else the nearest."""
    hostiles = [s for s in pilot.view["contacts"] if s["allegiance"] == "Enemy" and not s["defeated"]]
    hostiles.sort(key=lambda ship: (ship["ai_target"] != pilot.me["id"], ship["distance_m"]))
    return hostiles[0]["id"] if hostiles else None


def fly_at_one(
    pilot: Pilot, target: str | None = None, *, kinds: Sequence[str] = tuple(WEAPONS), break_up: bool = False
) -> str:
    if not (id := target or next_hostile(pilot)):
        raise GaveUp("there is no hostile ship")
    return attack(pilot, id, kinds, break_up=break_up)


def fly(pilot: Pilot, target: str | None = None) -> str:
    """With no target, every hostile in turn."""
    reports = [fly_at_one(pilot, target)]
    while target is None and (id := next_hostile(pilot)):
        reports.append(attack(pilot, id))
    return " ".join(reports)
