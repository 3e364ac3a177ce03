"""A scenario's points, and the functions and queries that partial credit is made of."""

import pytest

from engine import Game
from engine.core.errors import UserError
from tests.support import beacon, player, scenario_text


def scoring(points, *on_start, events=""):
    text = scenario_text(player(), *on_start, events=events)
    return Game(ron=text.replace("events:", f'points: "{points}", level: 7, events:', 1), hold_outcome=True)


def test_the_functions():
    wanted = {
        "min(3, 1, 2) + 10 * max(1, 2)": 21,
        "clamp(5, 0, 2) + clamp(-5, 1, 2) + abs(-4) + floor(-1.5)": 5,
        "sqrt(2)": 1.41,
        "100 * sin(30) + cos(900)": 49,
        "if(level() > 5, level(), 1 / 0)": 7,
        "otherwise(sqrt(-1), 3) + otherwise(4, 1 / 0)": 7,
        "1 / 0": 0,
        "if(1, 2, 3)": 0,
    }
    assert {points: scoring(points).view()["points"] for points in wanted} == wanted


def test_a_scenario_without_points_shows_none():
    assert "points" not in Game(ron=scenario_text(player())).view()


def test_the_closest_approach_is_kept_between_views_past_a_save_and_after_the_object_has_gone():
    despawn = 'DespawnScenarioObject((id: "mark"))'
    gone = f'(name: OnUpdate, once: true, filters: [Expression("elapsed > 2")], actions: [{despawn}])'
    game = scoring("closest(player, mark)", beacon("mark", (50, 0, -30)), events=gone)
    assert game.view()["points"] == pytest.approx(58.3, abs=5)
    game.press("flight.main_drive")
    game.step(110)
    assert game.view()["beacons"][0]["distance_m"] > 60
    game.step(30)
    view = game.fork().view()
    assert not view["beacons"] and view["points"] == pytest.approx(50, abs=1)


@pytest.mark.parametrize(("outcome", "points"), [("Victory", 100), ("Defeat", 1)])
def test_only_a_victory_is_won(outcome, points):
    game = scoring("if(won(), 100, 1)", events=f"(name: OnUpdate, actions: [Outcome((outcome: {outcome}))])")
    assert game.view()["points"] == 1
    game.step()
    assert game.view()["points"] == points


@pytest.mark.parametrize(
    ("points", "told"),
    [
        ("100 * won()", "must come to a number"),
        ("event.count", "no event to read"),
        ("clamp(1, 2)", r"written `clamp\(x, low, high\)`"),
        ("mn(1, 2)", "`min`"),
        ("closest(player, nobody)", "nothing spawns"),
    ],
)
def test_lint_refuses_points_that_cannot_count(points, told):
    with pytest.raises(UserError, match=told):
        scoring(points)


def test_lint_warns_of_points_that_lapse_with_a_ship():
    def warned(points):
        return "whenever `player` is not in the world" in str(scoring(points).warnings)

    assert warned("max(health(player), 1)")
    assert not warned("otherwise(health(player), 0) + closest(player, player)")
