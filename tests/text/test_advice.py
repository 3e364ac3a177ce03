"""The `now:` line makes progress, whatever the scenario asks."""

import pytest

from components.body import Body
from components.ship import Hull
from components.vec import distance
from content.defs.sections import Controller
from systems.physics.damage import wound
from tests.support import game_from_text, scenario_text
from tests.text.typist import Typist

CUTTER = """SpawnScenarioObject((base: (id: "player", position: (0, 0, 0)),
    kind: Spaceship((design: Prototype(id: "block_picket"), controller: Player(())))))"""
BUOY = """SpawnScenarioObject((base: (id: "buoy", position: (0, 0, -1100)),
    kind: Beacon((label: "B", radius: 10, color: Srgba((red: 1, green: 1, blue: 1, alpha: 1))))))"""
WIN = "actions: [Outcome((outcome: Victory))]"


def test_an_objective_that_only_needs_time_is_waited_out():
    asked = 'Objective((id: "o", message: "Hold on.")), TimerStart((key: "t", seconds: 2))'
    Typist.at(CUTTER, asked, events=f"(name: OnTimerEnd, {WIN})").follow("== VICTORY", 4)


def test_a_hint_to_stop_is_heeded_at_the_marker_and_not_before():
    asked = 'ObjectiveMarkerAttach((target_id: "buoy", label: "B")), HintEmphasisSet((verb: "STOP"))'
    typist = Typist.at(CUTTER, BUOY, asked, events=f"(name: OnStopComplete, {WIN})")
    typist.follow("== VICTORY", 25)
    assert distance(typist.of("player", Body).position, (0.0, 0.0, -1100.0)) < 100.0


def test_a_hint_to_stop_that_stays_lit_is_heeded_once():
    typist = Typist.at(CUTTER, 'HintEmphasisSet((verb: "STOP"))')
    assert typist.do("look").advice == ["stop", "wait 300"]
    assert typist.do("stop", "wait 300").advice == ["objective", "wait 60"]


@pytest.mark.parametrize(
    ("world", "others", "step"),
    [
        ("world: Generated((seed: 3, reach: 1)),", [], "quit"),
        ("", [], "wait 600"),
        ("", [CUTTER.replace("player", "wing").replace("(0, 0, 0)", "(500, 0, 0)")], "fly 2"),
    ],
)
def test_a_neutralized_ship_that_cannot_fly_is_told_so(world, others, step):
    typist = Typist(game_from_text(scenario_text(CUTTER, *others).replace("events:", f"{world} events:")))
    hull = typist.of("player", Hull)
    for part, section in enumerate(typist.sim.blueprint(hull.design).design.sections):
        if isinstance(section.kind, Controller):
            wound(typist.sim, typist.number("player"), hull, part, 1e9)
    block = typist.do("wait 2")
    assert block.advice[0] == step and "neutralized and has no controller" in block.words
