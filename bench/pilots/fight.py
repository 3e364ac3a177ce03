"""Fights: with turrets at close range, with torpedoes, or with the railgun down the nose."""

from collections.abc import Callable, Sequence
from functools import partial

from bench.pilots.pilot import DRIVE, GaveUp, Missing, Pilot, swing
from bench.pilots.space import NOSE, STARBOARD, UP, Vec, place_of
from bench.pilots.travel import clear_path, close_in, course, goto, set_course, stop
from bench.shapes import Contact
from engine.protocol.units import TICKS_PER_S

Standing = Callable[[], Contact | None]
"""The target as it is now, or None once it is beaten."""

GOTO_BEYOND_M = 6000.0
OPEN_FIRE_M = 1700.0
KEEP_OFF_M = 900.0
HULK_M = 250.0
HULK_GOTO_M = 900.0
CLOSING_MPS = 140.0
"""RCS alone can take this off again, so the nose never has to leave the target."""
JINK_MPS = 20.0
JINK_TICKS = 90
BLAST_SAFE_M = 600.0
TORPEDO_MPS = 250.0
"""On average, with the launch and the weave."""
CHARGE_TICKS = 90
LAY_TICKS = 90
WALK_M = [Vec(), *(way * metres for metres in (20.0, 40.0) for way in (STARBOARD, -STARBOARD, UP, -UP))]
"""Where to put the next slug when the last found nothing, as when it goes down an old hole."""


def still_standing(pilot: Pilot, id: str, break_up: bool = False) -> Contact | None:
    """With `break_up`, a defeated ship counts for as long as its hull holds together."""
    ship = pilot.contact(id)
    return ship if ship and (break_up or not ship["defeated"]) else None


def _engaged(pilot: Pilot, standing: Standing, kind: str) -> Contact | None:
    ship = standing()
    return ship if ship and pilot.locked(combat=True) == ship["id"] and pilot.can_fire(kind) else None


def turrets(pilot: Pilot, standing: Standing) -> None:
    """Fights with turrets.

    The turrets aim themselves at the lock. The pilot's part is the range, and not wasting rounds.
    """
    while ship := _engaged(pilot, standing, "turret"):
        if ship["controller"] == "None" or ship["neutralized"]:
            _pick_apart(pilot, ship)
        else:
            duel(pilot, ship)
    pilot.hold_triggers()
    pilot.hold(DRIVE, False)


def duel(pilot: Pilot, ship: Contact, *, hold_fire: bool = False) -> None:
    """One turn against a ship that fights back: nose on it, and every gun once it is in reach."""
    place, closing_mps = place_of(ship), ship.get("closing_mps", 0.0)
    in_reach, off_deg = abs(place) < OPEN_FIRE_M, place.degrees_from(NOSE)
    pilot.say("In reach. All turrets firing." if in_reach else "Closing to turret range.")
    pilot.hold_triggers(*(pilot.loaded("turret") if in_reach and not hold_fire else []))
    wanted_mps = min(max((abs(place) - KEEP_OFF_M) / 4.0, 0.0), CLOSING_MPS)
    burning = off_deg < 15.0 and closing_mps < wanted_mps - 50.0
    pilot.hold(DRIVE, burning)
    if off_deg > 5.0 and pilot.me["turn_rate_dps"] < 3.0:
        pilot.act(swing(place))
    elif off_deg < 30.0 and closing_mps > wanted_mps + 50.0 and pilot.has("Rcs"):
        pilot.nudge(NOSE * (wanted_mps - closing_mps))
    elif in_reach and ship["ai_target"] and not burning and pilot.has("Rcs"):
        # Their rounds are led for a steady course, and take over a second to arrive.
        way = 1.0 if pilot.view["tick"] // JINK_TICKS % 2 else -1.0
        pilot.nudge(STARBOARD * (way * JINK_MPS))
    else:
        pilot.act(ticks=30 if burning or abs(place) < 1.5 * OPEN_FIRE_M else 90)


def _pick_apart(pilot: Pilot, ship: Contact) -> None:
    """One turn against a hulk. Rounds still in flight when their section dies go through the hole,
    so the nearer and thinner the stream, the less of it is wasted."""
    place = partial(pilot.where, ship["id"])
    pilot.hold(DRIVE, False)
    pilot.hold_triggers()
    if abs(place()) > HULK_GOTO_M:
        goto(pilot, ship["id"])
    elif pilot.has("Rcs") and not 0.6 * HULK_M < abs(place()) < 1.4 * HULK_M:
        pilot.say(f"It cannot shoot back. Moving to {HULK_M:.0f} m, where few rounds miss.")
        pilot.face(place, 2.0)
        close_in(pilot, lambda: place() - place().unit() * HULK_M, 40.0, 90.0)
    else:
        pilot.say("Firing one turret at a time.")
        pilot.hold_triggers(*pilot.loaded("turret")[:1])
        # The nose picks the section that the lock settles on, and a turret bears best straight ahead.
        off_nose = place().degrees_from(NOSE) > 5.0 and pilot.me["turn_rate_dps"] < 3.0
        pilot.act(*([swing(place())] if off_nose else []), ticks=TICKS_PER_S)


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
    misses = 0
    while ship := _engaged(pilot, standing, "railgun"):
        if not pilot.loaded("railgun"):
            pilot.act(ticks=2 * TICKS_PER_S)
            continue
        place = partial(pilot.where, ship["id"])
        pilot.face(place, 10.0)
        drift = pilot.drift(place)
        lead = drift * ((LAY_TICKS + CHARGE_TICKS) / TICKS_PER_S)
        pilot.say(f"Laying the railgun on it at {abs(place()):.0f} m.")
        pilot.act(swing(place() + lead + WALK_M[misses]), ticks=LAY_TICKS)
        pilot.fire("railgun", ticks=CHARGE_TICKS + TICKS_PER_S)
        if after := standing():
            missed = after["health"] == ship["health"]
            pilot.say("No effect. Moving the aim." if missed else "Hit. Reloading.")
            misses += missed
            if misses == len(WALK_M):
                raise GaveUp(f"{misses} slugs have had no effect")
            stop(pilot)


WEAPONS = {"turret": turrets, "torpedo_bay": torpedoes, "railgun": railgun}


def attack(pilot: Pilot, id: str, kinds: Sequence[str] = tuple(WEAPONS), *, break_up: bool = False) -> str:
    """Uses the first of these kinds of weapon that has ammunition, until the ship is defeated or gone."""
    name = pilot.name(id)
    if not pilot.contact(id):
        raise GaveUp(f"{name} is not a ship")
    standing = partial(still_standing, pilot, id, break_up)
    while ship := standing():
        kind = next((kind for kind in kinds if pilot.can_fire(kind)), None)
        if kind is None:
            raise GaveUp(f"no {' or '.join(kinds)} is left with anything to fire at {name}")
        if ship["distance_m"] > GOTO_BEYOND_M and ship["ai_target"] != pilot.me["id"]:
            set_course(pilot, id)
            while course(pilot) and abs(pilot.where(id)) > OPEN_FIRE_M:
                pilot.act(ticks=TICKS_PER_S)
            stop(pilot)
        try:
            clear_path(pilot, id)
            pilot.say(f"Locking {name}.")
            pilot.lock(id, combat=True)
            WEAPONS[kind](pilot, standing)
        except Missing:
            # Fire that was already on its way can finish a ship in the middle of any manoeuvre.
            if pilot.contact(id):
                raise
            pilot.hold_triggers()
    pilot.say(f"{name} is {'out of the fight' if pilot.contact(id) else 'gone'}.")
    stop(pilot)
    return f"{'Defeated' if pilot.contact(id) else 'Destroyed'} {name}."


def next_hostile(pilot: Pilot) -> str | None:
    """The hostile to fight next: one that is after us, or else the nearest."""
    hostiles = pilot.hostiles()
    hostiles.sort(key=lambda ship: (ship["ai_target"] != pilot.me["id"], ship["distance_m"]))
    return hostiles[0]["id"] if hostiles else None


def fly_at_one(
    pilot: Pilot, target: str | None = None, *, kinds: Sequence[str] = tuple(WEAPONS), break_up: bool = False
) -> str:
    if not (id := target or next_hostile(pilot)):
        raise GaveUp("there is no hostile ship")
    report = attack(pilot, id, kinds, break_up=break_up)
    if not any(ship["ai_target"] == pilot.me["id"] for ship in pilot.view["contacts"]):
        # Otherwise the movie would end on the frame of the kill.
        pilot.act(ticks=2 * TICKS_PER_S)
    return report


def fly(pilot: Pilot, target: str | None = None) -> str:
    """Fights the target or, with none, every hostile in turn."""
    reports = [fly_at_one(pilot, target)]
    while target is None and (id := next_hostile(pilot)):
        reports.append(attack(pilot, id))
    return " ".join(reports)
