"""A winding course of gates that are passed in order, of which the next three are in the world."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from bench.tasks.scene import Scene, Terms, holds, number, setting, spawning
from bench.tasks.space import Draws, direction, leaned, miss_m
from components.trig import DEGREE, turn
from components.vec import ZERO, Vec, along, distance, perpendicular, rotate, scale, unit

SHOWN = {"gate": (0.4, 1.0, 0.6), "gate_2": (1.0, 0.8, 0.3), "gate_3": (0.6, 0.6, 0.7)}
"""The id and colour of the next gate, and of the two after it."""
AUTOPILOTS = ("stop", "goto", "orbit")
EASING = 0.7
"""The share of a level's spare time that the next level keeps."""
LEG_SPREAD = 0.12
BEND_SPREAD_DEG = 12.0


class Rules(NamedTuple):
    within_m: int
    start_s: float
    """On the clock at first."""
    gate_s: float
    """What each gate adds to it."""


def any_side(draws: Draws, way: Vec) -> Vec:
    """Any unit vector square to a unit vector."""
    return rotate(turn(scale(way, draws.between(0.0, 360.0) * DEGREE)), unit(perpendicular(way)))


def wind(draws: Draws, count: int, way: Vec, leg_m: float, bend_deg: float) -> list[Vec]:
    """The start, and then each gate. The course sets out along `way`, and never comes back near itself."""
    places = [ZERO, scale(way, leg_m)]
    while len(places) <= count:
        way = direction(places[-2], places[-1])
        way = leaned(way, any_side(draws, way), bend_deg + draws.either_way(0.0, BEND_SPREAD_DEG))
        end = along(places[-1], way, leg_m * (1.0 + draws.either_way(0.0, LEG_SPREAD)))
        middles = [along(a, direction(a, b), leg_m / 2.0) for a, b in pairwise(places[:-1])]
        if all(miss_m(each, places[-1], end) > 0.7 * leg_m for each in places[:-1] + middles):
            places.append(end)
        elif len(places) > 2 and draws.whole(1, 8) == 1:
            places.pop()  # It may have wound itself into a corner.
    return places


def _showing(places: Sequence[Vec], passed: int) -> list[str]:
    actions = []
    for ahead, ((id, (red, green, blue)), at) in enumerate(
        zip(SHOWN.items(), places[passed + 1 :], strict=False)
    ):
        colour, name = (
            f"Srgba((red: {red}, green: {green}, blue: {blue}, alpha: 1))",
            f"Gate {passed + ahead + 1}",
        )
        actions.append(
            spawning(id, name, at, f'Beacon((label: "{name.upper()}", radius: 15, color: {colour}))')
        )
    return actions and [*actions, f'ObjectiveMarkerAttach((target_id: "gate", label: "GATE {passed + 1}"))']


def set_course(scene: Scene, places: Sequence[Vec], rules: Rules, words: str, figures: Terms) -> None:
    """Places the gates, and states the objective, the clock and the points."""
    count, (within_m, start_s, gate_s) = len(places) - 1, rules

    def starting_leg(passed: int) -> list[str]:
        leg = number(distance(*places[passed : passed + 2])) if passed < count else "leg"
        numbers = {"passed": str(passed), "leg": leg, "nearest": leg}
        return [*(setting(*each) for each in numbers.items()), *_showing(places, passed)]

    scene.at_start(*starting_leg(0))
    nearer = f"passed < {count} and distance(player, gate) < nearest"
    scene.on("OnUpdate", [holds(nearer)], setting("nearest", "distance(player, gate)"))
    # The last gate's handler comes first, so that one tick passes one gate.
    for passed in reversed(range(count)):
        gone = [f'DespawnScenarioObject((id: "{id}"))' for id in list(SHOWN)[: count - passed]]
        reached = f"passed == {passed} and distance(player, gate) < {within_m}"
        scene.when(reached, *gone, *starting_leg(passed + 1))
    closes = f"{number(start_s)} + {number(gate_s)} * passed"
    scene.at_start(setting("clock", number(start_s)))
    scene.on("OnUpdate", [], setting("clock", f"max({closes} - elapsed, 0)"))
    scene.lose_when("clock == 0", "the clock runs out", "Out of time.")
    scene.at_start(
        'HudReadout((slot: "gates", variable: "passed", format: Integer, label: "GATES"))',
        'HudReadout((slot: "clock", variable: "clock", format: Time, label: "CLOCK"))',
    )
    scene.objective(
        "course",
        "Fly through as many gates as you can, in order and at any speed. To pass one, come within "
        f"{within_m} m of the beacon `gate`, which is always the next; `gate_2` and `gate_3` follow it. "
        f"The clock starts at {number(start_s)} s, and each gate adds {number(gate_s)} s. {words}",
        "gate",
        {"within_m": within_m, "gate_s": round(gate_s, 1), **figures},
        {"passed": "passed", "clock_s": "floor(10 * clock) / 10"},
    )
    scene.points(
        f"(passed + 1) * (passed / 2 + min((leg - nearest) / (leg - {within_m}), 1))",
        "The first gate earns 1 point, the second 2, and so on. The next earns its share for how near "
        "you have come. You keep your points however the run ends.",
    )
    scene.win_when(f"passed == {count}", "That was the last gate.", "course")
