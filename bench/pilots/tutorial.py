"""Wins the tutorial, by doing what each objective asks as it is posted."""

from collections.abc import Callable

from bench.pilots import dock
from bench.pilots.pilot import GaveUp, Pilot
from bench.pilots.travel import accelerate, goto, stop

Task = Callable[[Pilot], object]


def follow_objectives(pilot: Pilot, tasks: dict[str, Task]) -> str:
    """Carries out the newest objective that it has a task for, until the run ends."""
    if not tasks.keys() & {entry["id"] for entry in pilot.view["objective_log"]}:
        raise GaveUp(f"it knows none of the objectives of {pilot.view['scenario']!r}")
    while True:
        for objective in reversed(pilot.view["objectives"]):
            if objective["id"] in tasks:
                tasks[objective["id"]](pilot)
                break
        pilot.act()


def _lock_buoy(pilot: Pilot) -> None:
    pilot.face(lambda: pilot.where("buoy"), 5.0)
    pilot.lock("buoy")


def _aim(pilot: Pilot) -> None:
    pilot.face(lambda: pilot.where("hulk"), 5.0)
    pilot.lock("hulk", combat=True)


def _fire(pilot: Pilot) -> None:
    pilot.lock("hulk", combat=True)
    pilot.hold_triggers(*pilot.loaded("turret"))


def _join(pilot: Pilot) -> None:
    pilot.hold_triggers()
    if pilot.locked(combat=True):
        pilot.clear_lock()
    goto(pilot, "instructor")


LESSONS: dict[str, Task] = {
    "burn": lambda pilot: accelerate(pilot, 120.0),
    "stop": stop,
    "lock": _lock_buoy,
    "goto": lambda pilot: goto(pilot, "buoy"),
    "aim": _aim,
    "fire": _fire,
    "join": _join,
    "dock": lambda pilot: dock.fly(pilot, "instructor"),
}


def fly(pilot: Pilot, target: str | None = None) -> str:
    return follow_objectives(pilot, LESSONS)
