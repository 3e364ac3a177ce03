"""Escorts a friendly ship: keeps with it, and meets each hostile nose first."""

from bench.client import order, tap
from bench.pilots import fight
from bench.pilots.pilot import DRIVE, GaveUp, Missing, Pilot
from bench.pilots.space import NOSE, UP, miss_of, place_of
from bench.pilots.travel import course, engage, steer
from bench.shapes import Contact
from engine.protocol.units import TICKS_PER_S

KEEP_WITH_M = 700.0
CHASE_BEYOND_M = 1700.0
GUARDED_M, GUARD_MPS, GUARD_TICKS = 2600.0, 70.0, 45
"""How near the ward a hostile must come to be met, how fast it is met, and the length of an act."""
ROUND_REACH_M = 2000.0
LINE_OF_FIRE_M = 70.0
"""Fire is held while the ward is this near the line of the rounds."""
LIMP_MPS = 100.0
LIMP_TICKS = 150


def _threat(pilot: Pilot, ward: str) -> Contact | None:
    """The hostile to fight: the locked one until it is beaten, and then the nearest to the ward."""
    return min(
        pilot.hostiles(),
        key=lambda ship: (ship["id"] != pilot.locked(combat=True), abs(place_of(ship) - pilot.where(ward))),
        default=None,
    )


def _has_drive(pilot: Pilot) -> bool:
    return any(part["class"] == "Thruster" and part["alive"] for part in pilot.me["sections"])


def _keep_with(pilot: Pilot, ward: str) -> None:
    pilot.hold_triggers()
    pilot.hold(DRIVE, False)
    pilot.say(f"Nothing hostile about. Keeping with {pilot.name(ward)}.")
    astray = abs(pilot.where(ward)) > KEEP_WITH_M
    if _has_drive(pilot):
        if course(pilot) != "Goto" and astray and pilot.try_lock(ward):
            engage(pilot, "Goto")
        elif not course(pilot) and pilot.me["speed_mps"] > 0.5 * LIMP_MPS:
            engage(pilot, "Stop")
    elif astray:
        pilot.say("The drive is gone. Following on RCS.")
        # RCS is quick only in the level plane, so the nose goes along the change that is wanted.
        pilot.face(lambda: pilot.where(ward).unit() * LIMP_MPS - pilot.velocity, 20.0)
        steer(pilot, pilot.velocity.across(UP), pilot.where(ward).across(UP), LIMP_MPS)
        pilot.act(ticks=LIMP_TICKS)
    pilot.act(ticks=TICKS_PER_S)


def _meet(pilot: Pilot, threat: Contact, ward: str) -> None:
    id = threat["id"]
    # A raider that is after us comes by itself. Meeting one that is after the ward also draws its fire.
    distant = threat["ai_target"] != pilot.me["id"] and threat["distance_m"] > CHASE_BEYOND_M
    if distant and _has_drive(pilot) and pilot.locked(combat=True) == id:
        pilot.hold_triggers()
        pilot.hold(DRIVE, False)
        pilot.say(f"{pilot.name(id)} is after {pilot.name(ward)}. Going to meet it.")
        if pilot.locked() != id:
            # A new lock does not redirect a Goto that is already flying.
            engage(pilot, "Stop")
        if pilot.try_lock(id):
            engage(pilot, "Goto")
        pilot.act()
    elif course(pilot) and not distant:
        # Goto would brake with the drive toward the guns.
        pilot.act(tap("flight.autopilot_off"), ticks=2)
    elif pilot.locked(combat=True) != id:
        pilot.hold_triggers()
        pilot.hold(DRIVE, False)
        pilot.say(f"Locking {pilot.name(id)}.")
        if not pilot.try_lock(id, combat=True):
            fight.duel(pilot, threat, hold_fire=True)
    else:
        stream = place_of(threat).unit() * ROUND_REACH_M
        fight.duel(pilot, threat, hold_fire=abs(miss_of(pilot.where(ward), stream)) < LINE_OF_FIRE_M)


def fly(pilot: Pilot, target: str | None = None) -> str:
    """Escorts the ship for as long as the scenario has an objective."""
    friends = [ship for ship in pilot.view["contacts"] if ship["allegiance"] == "Player"]
    if target is None and not friends:
        raise GaveUp("there is no friendly ship; name one to escort")
    ward = target or min(friends, key=lambda ship: ship["distance_m"])["id"]
    name = pilot.name(ward)
    while pilot.view["objectives"]:
        try:
            if threat := _threat(pilot, ward):
                _meet(pilot, threat, ward)
            else:
                _keep_with(pilot, ward)
        except Missing:
            # A raider may break up in the middle of a lock.
            if not pilot.contact(ward):
                raise GaveUp(f"{name} is gone") from None
    return f"Escorted {name}."


def guard(pilot: Pilot, ward: str) -> str:
    """Escorts by orders, and lets hostiles come: going far to meet one leaves the ward to the rest."""
    while True:
        threat = _threat(pilot, ward)
        if threat is None or abs(place_of(threat) - pilot.where(ward)) > GUARDED_M:
            pilot.say(f"Keeping with {pilot.name(ward)}.")
            astray = abs(pilot.where(ward)) > KEEP_WITH_M and not course(pilot)
            orders = [order("cease"), order("goto", target=ward) if astray else order("burn", on=False)]
            if astray and not _has_drive(pilot):
                _keep_with(pilot, ward)
        else:
            pilot.say(f"Engaging {pilot.name(threat['id'])}.")
            place = place_of(threat)
            clear = abs(miss_of(pilot.where(ward), place.unit() * ROUND_REACH_M)) > LINE_OF_FIRE_M
            closing = abs(place) > fight.KEEP_OFF_M and threat.get("closing_mps", 0.0) < GUARD_MPS
            orders = [
                order("face", target=threat["id"], track=True),
                order("burn", on=closing and place.degrees_from(NOSE) < 20.0),
                order("fire" if clear and abs(place) < fight.OPEN_FIRE_M else "cease"),
            ]
        locking = any(each["do"] == "lock" for each in pilot.view["orders"]["under_way"])
        if threat and pilot.locked(combat=True) != threat["id"] and not locking:
            orders.append(order("lock", target=threat["id"], slot="combat"))
        pilot.act(*orders, ticks=GUARD_TICKS)
