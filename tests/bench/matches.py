"""Small scenarios with several seats, and agents that sit in them without a process."""

import time
from pathlib import Path

from bench.agents.local import LocalAgent
from bench.client import order
from bench.commands.play import Entrant, play_seats
from bench.display.console import Console
from bench.referee.process import Launch
from bench.runs.target import Target
from bench.support.budget import Budget
from tests.bench.harness import Run
from tests.perception.fogged import fog_text, seated

TICKS = 120
APART_M = 500_000.0
"""Past any radar's range."""


def ending(tick, *verdicts):
    """An event that gives each of these seats its outcome."""
    actions = ", ".join(f"Outcome((outcome: {kind}, seat: {seat}))" for seat, kind in verdicts)
    return f'(name: OnTimerEnd, filters: [Timer((key: "at{tick}"))], actions: [{actions}]),'


def scenario(seats=2, endings=None):
    """A file whose seats cannot sense each other. By tick, `endings` has who then gets which outcome."""
    endings = endings or {}
    ships = [seated(f"ship{n}", n, f"team{n}", (n * APART_M, 0.0, 0.0)) for n in range(seats)]
    timers = [f'TimerStart((key: "at{tick}", seconds: "{tick / 60:.3f}"))' for tick in endings]
    events = "".join(ending(tick, *verdicts) for tick, verdicts in endings.items())
    path = Path("table.content.ron")
    path.write_text(fog_text(*ships, *timers, events=events))
    return path


class Scripted(LocalAgent):
    """Makes the same act until the run is over, and keeps each reply. At `fails_at` its provider fails."""

    def __init__(self, ticks, *gestures, pause_s=0.0, fails_at=None, finishes_at=None, is_scripted=False):
        self.name, self.is_scripted, self.views = f"every-{ticks}", is_scripted, []
        self._act, self._pause_s = (gestures, ticks), pause_s
        self._fails_at, self._finishes_at = fails_at, finishes_at

    def fly(self, client, referee):
        view = client.observe()
        while not view["over"]:
            time.sleep(self._pause_s)
            if view["tick"] == self._fails_at:
                referee.fail("agent_error", "the provider is down")
            if view["tick"] == self._finishes_at:
                client.finish("gave_up")
            self.views.append(view := client.act(*self.gestures(), ticks=self._act[1]))

    def gestures(self):
        return self._act[0]

    @property
    def replies(self):
        """Less the seat's own clock."""
        return [view | {"budget_left": view["budget_left"] | {"seconds": None}} for view in self.views]


class Winding(Scripted):
    """Turns further with each act, so it plays otherwise if it forgets how many it has made."""

    def gestures(self):
        return [order("turn", up_deg=len(self.views) + 1)]


def match(out, path, *agents, resume=False, deadline=1800):
    entrants = [Entrant(agent, Budget(TICKS, TICKS, deadline)) for agent in agents]
    launch = Launch(Target.parse(str(path), []), 7)
    return Run(Path(out), play_seats(launch, entrants, "Win.", Path(out), Console("quiet"), resume))


def hashes(run):
    return [(event["seat"], event["tick"], event["state_hash"]) for event in run.events("channel_in")]
