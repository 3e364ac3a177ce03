"""A flight from start to finish: a function of a `Pilot`, whose ending becomes the run's report."""

from collections.abc import Callable

from bench.client import Client
from bench.pilots.pilot import GaveUp, Pilot, RunOver

Flight = Callable[[Pilot, str | None], str]
"""Takes the target, if one was named. Returns the report, or raises `GaveUp`."""


def run(client: Client, flight: Flight, target: str | None) -> None:
    """Flies, and reports. Giving up is a result like any other, so the run still ends cleanly."""
    pilot = Pilot(client)
    try:
        report = flight(pilot, target)
        pilot.say(report)
        client.finish("done", report)
    except GaveUp as reason:
        pilot.say(f"Giving up: {reason}.")
        client.finish("gave_up", str(reason))
    except RunOver as reason:
        outcome = pilot.view["outcome"]
        won = outcome is not None and outcome["kind"] == "Victory"
        client.finish("done" if won else "gave_up", outcome["kind"] if outcome else f"out of {reason}")
