"""`idle` and `random`: the agents that do nothing and act at random, whose scores are a task's floor."""

from math import ceil

from bench.agents.local import LocalAgent
from bench.client import Client, Gesture, View, aim, press, release, tap
from bench.referee.referee import Referee
from bench.tasks.space import Draws

IDLE_TICKS = 600
RANDOM_TICKS = 6
AXES = {"camera.camera_rotate": 1200.0, "flight.rcs_aim": 33.0}
"""The most pixels: in a whole act for the aim, and on each tick for RCS."""
MOST_AIM_TICKS = 60
FLYING = ("flight.", "targeting.", "section.")
"""Menus and the pause key would only stop the world."""


def _pace(view: View, least_ticks: int) -> int:
    """The ticks that each act must last for the run's turns to cover all its ticks."""
    left = view["budget_left"]
    return max(least_ticks, ceil(left["ticks"] / max(left["turns"], 1)))


class Idle(LocalAgent):
    name = "idle"

    def fly(self, client: Client, referee: Referee) -> None:
        view = client.observe()
        while not view["over"]:
            view = client.act(ticks=_pace(view, IDLE_TICKS))


class Random(LocalAgent):
    """Each act moves one axis and works one button, drawn from the run's seed and its seat."""

    name = "random"

    def fly(self, client: Client, referee: Referee) -> None:
        draws = Draws(f"random/{referee.stage.launch.seed}" + "/" * referee.number)
        view = client.observe()
        while not view["over"]:
            ticks = _pace(view, RANDOM_TICKS)
            view = client.act(*_axis(view, draws, ticks), *_button(view, draws), ticks=ticks)


def _axis(view: View, draws: Draws, ticks: int) -> list[Gesture]:
    steering = "flight.rcs_modifier" not in view["inputs"]["held"]
    wire = "camera.camera_rotate" if steering else "flight.rcs_aim"
    x, y = (round(draws.either_way(0.0, AXES[wire]), 1) for _ in range(2))
    lasting = 1 if steering else min(ticks, MOST_AIM_TICKS)
    return [aim(wire, x, y, lasting)] if wire in view["inputs"]["live"] else []


def _button(view: View, draws: Draws) -> list[Gesture]:
    inputs, me = view["inputs"], view["me"]
    held = inputs["held"]
    parts = [part for part in me["sections"] if part["alive"]] if me else []
    triggers = [f"section.{part['id']}" for part in parts if "weapon" in part or part["class"] == "Mining"]
    # The referee refuses a wire whose key another wire is holding down.
    barred = {wire for pair in inputs["shared"] if {*pair} & {*held} for wire in pair} - {*held} | {*AXES}
    wires = sorted(wire for wire in {*inputs["live"], *triggers} - barred if wire.startswith(FLYING))
    if not wires:
        return []
    wire = draws.one_of(wires)
    return [release(wire) if wire in held else draws.one_of((press, tap))(wire)]
