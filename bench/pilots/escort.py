"""Escorts a friendly ship: keeps with it, and turns the turrets on whatever hostile comes near."""

from bench.pilots.pilot import TICKS_PER_S, GaveUp, Missing, Pilot
from bench.pilots.space import miss_of, place_of
from bench.pilots.travel import course, engage
from bench.shapes import Contact

OPEN_FIRE_M = 1700.0
CHASE_BEYOND_M = 1400.0
KEEP_WITH_M = 700.0
ROUND_REACH_M = 2000.0
LINE_OF_FIRE_M = 90.0
"""Fire is held while the ward is this near the line of the rounds."""


def _threat(pilot: Pilot, ward: str) -> Contact | None:
    """The one that is locked, until it is beaten. Then the nearest to the ward."""
    hostiles = [s for s in pilot.view["contacts"] if s["allegiance"] == "Enemy" and not s["defeated"]]
    return min(
        hostiles,
        key=lambda ship: (ship["id"] != pilot.locked(combat=True), abs(place_of(ship) - pilot.where(ward))),
        default=None,
    )


def _follow(pilot: Pilot, id: str, beyond_m: float) -> None:
    """Goto follows a moving ship, and the turrets aim themselves whichever way it turns the hull."""
    engaged = pilot.me["autopilot"]["engaged"]
    if (engaged and pilot.locked() == id) or abs(pilot.where(id)) < beyond_m:
        return
    if pilot.try_lock(id):
        if course(pilot) == "Goto":
            # A new lock does not redirect a Goto that is already flying.
            engage(pilot, "Stop")
        engage(pilot, "Goto")


def _guard(pilot: Pilot, ward: str) -> None:
    threat = _threat(pilot, ward)
    if threat is None:
        pilot.hold_triggers()
        pilot.say(f"Nothing hostile about. Keeping with {pilot.name(ward)}.")
        _follow(pilot, ward, KEEP_WITH_M)
        pilot.act(ticks=2 * TICKS_PER_S)
        return
    id = threat["id"]
    if pilot.locked(combat=True) != id:
        pilot.hold_triggers()
        pilot.say(f"Locking {pilot.name(id)}, {threat['distance_m']:.0f} m off.")
        pilot.try_lock(id, combat=True)
    # A raider that is after us comes by itself. Meeting one that is after the ward also draws its fire.
    if threat["ai_target"] != pilot.me["id"]:
        _follow(pilot, id, CHASE_BEYOND_M)
    elif course(pilot) == "Goto":
        engage(pilot, "Stop")
    place = pilot.where(id)
    stream = place.unit() * ROUND_REACH_M
    clear = abs(place) < OPEN_FIRE_M and abs(miss_of(pilot.where(ward), stream)) > LINE_OF_FIRE_M
    if clear:
        pilot.say(f"{pilot.name(id)} is in reach. Firing.")
    pilot.hold_triggers(*(pilot.loaded("turret") if clear else []))
    pilot.act(ticks=30 if abs(place) < 1.5 * OPEN_FIRE_M else TICKS_PER_S)


def fly(pilot: Pilot, target: str | None = None) -> str:
    """Goes on for as long as the scenario has an objective."""
    friends = [ship for ship in pilot.view["contacts"] if ship["allegiance"] == "Player"]
    if target is None and not friends:
        raise GaveUp("there is no friendly ship; name one to escort")
    ward = target or min(friends, key=lambda ship: ship["distance_m"])["id"]
    name = pilot.name(ward)
    while pilot.view["objectives"]:
        try:
            _guard(pilot, ward)
        except Missing:
            # A raider may break up in the middle of a lock or a turn.
            if not pilot.contact(ward):
                raise GaveUp(f"{name} is gone") from None
    return f"Escorted {name}."
