"""Wins whichever chapter of Dry Season is playing."""

from functools import partial

from bench.pilots import fight
from bench.pilots.pilot import GaveUp, Pilot
from bench.pilots.travel import course, set_course
from bench.pilots.tutorial import Task, follow_objectives
from bench.shapes import Contact
from engine.protocol.units import TICKS_PER_S

ESCORT_M = 800.0
GUNS_WITHIN_M = 2500.0


def _orbit_sill(pilot: Pilot) -> None:
    if course(pilot) is None:
        set_course(pilot, "sill")
    pilot.act(ticks=2 * TICKS_PER_S)


def _keep_with_marigold(pilot: Pilot) -> None:
    if pilot.contact("marigold") and course(pilot) != "Goto" and abs(pilot.where("marigold")) > ESCORT_M:
        set_course(pilot, "marigold")
    pilot.act(ticks=2 * TICKS_PER_S)


def _nearest_hostile(pilot: Pilot) -> Contact | None:
    return min(pilot.hostiles(), key=lambda ship: ship["distance_m"], default=None)


def _receive(pilot: Pilot) -> None:
    """Lets them come, with the turrets free to stop torpedoes, and takes on the nearest that is in reach."""
    ship = _nearest_hostile(pilot)
    if ship is None or ship["distance_m"] > GUNS_WITHIN_M:
        pilot.act(ticks=TICKS_PER_S)
        return
    id = ship["id"]
    pilot.say(f"Engaging {pilot.name(id)}.")
    if pilot.try_lock(id, combat=True):
        fight.turrets(pilot, partial(fight.still_standing, pilot, id))
    if pilot.locked(combat=True):
        pilot.clear_lock()


def _duel(pilot: Pilot) -> None:
    """Uses the long weapons while the flagship closes, dropping the lock between shots for point defence."""
    flagship = pilot.contact("tollkeeper")
    nearest = _nearest_hostile(pilot)
    if (
        flagship is None
        or nearest is None
        or nearest["distance_m"] < GUNS_WITHIN_M
        or not pilot.loaded("railgun")
    ):
        _receive(pilot)
        return
    pilot.say(f"Railgun and torpedoes, at {flagship['distance_m']:.0f} m.")
    pilot.face(lambda: pilot.where("tollkeeper"), 0.2)
    if pilot.try_lock("tollkeeper", combat=True):
        pilot.fire("railgun", ticks=2)
        pilot.fire("torpedo_bay", ticks=fight.CHARGE_TICKS + 10)
    if pilot.locked(combat=True):
        pilot.clear_lock()


def _screen(pilot: Pilot) -> None:
    pilot.say("Weapons down. The turrets have the torpedoes.")
    _keep_with_marigold(pilot)


CHAPTERS: dict[str, dict[str, Task]] = {
    "overdue": {"listen": _orbit_sill, "reach": _keep_with_marigold, "free": _receive},
    "right_of_way": {
        "escort": _keep_with_marigold,
        "ambush": _receive,
        "rejoin": _keep_with_marigold,
        "screen": _screen,
    },
    "the_toll": {"flagship": _duel, "pickets": _duel},
}


def fly(pilot: Pilot, target: str | None = None) -> str:
    scenario = pilot.view["scenario"]
    if scenario not in CHAPTERS:
        raise GaveUp(f"{scenario!r} is not one of {', '.join(CHAPTERS)}")
    pilot.wait_for(lambda: "cinematic" not in pilot.view, "the scene to end", 60, ticks=2 * TICKS_PER_S)
    return follow_objectives(pilot, CHAPTERS[scenario])
