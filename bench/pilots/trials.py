"""Which flight wins each seeded task."""

from bench.pilots import dock, park
from bench.pilots.pilot import Pilot


def _park(pilot: Pilot, target: str | None) -> str:
    report = park.fly(pilot, target)
    pilot.act(ticks=300)
    return report


FLIGHTS = {"park": _park, "dock": dock.fly}
