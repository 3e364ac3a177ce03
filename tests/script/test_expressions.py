"""What expressions, queries and watches come to."""

import pytest

from tests.script.scene import Scene, beacon, on, put, ship, start, timer

WORLD = (
    ship("boat", extra="initial_velocity: (3, 0, 4), credits: 75, inventory: {IronOre: 6}"),
    beacon("here", (0, 0, -1000)),
    beacon("there", (300, 400, -1000)),
    put("hits", "10"),
    put("k", "3"),
    put("huge", "1e8 / 1e-300"),
)


def evaluated(written):
    scene = Scene(start(*WORLD), on("OnUpdate", f'VariableSet((key: "x", expression: {written}))')).run(1)
    return scene.variables.get("x")


@pytest.mark.parametrize(
    ("infix", "value"),
    [
        ("hits - 2 * k", 4.0),
        ("hits - 2 - k", 5.0),
        ("hits / 4 + -k", -0.5),
        ("'ab' + 'c'", "abc"),
        ("true + false", True),
        ("true * false", False),
        ("1 == 1.0000009", True),
        ("1 == 1.000002", False),
        ("1 != 1.0000009", False),
        ("'a' == 'a' and true != false", True),
        ("k <= 3 and k >= 3 and not (k < 3 or k > 3)", True),
        ("false and unset", False),
        ("true or unset", True),
        ("elapsed", 0.016667),
        ("speed(boat)", 5.0),
        ("distance(here, there)", 500.0),
        ("health(boat)", 4840.0),
        ("credits(boat)", 75.0),
        ("cargo(boat, IronOre)", 6.0),
        ("cargo(boat, Rations)", 0.0),
    ],
)
def test_an_expression_gives_its_value(infix, value):
    result = evaluated(f'"{infix}"')
    assert result == value and type(result) is type(value)


def test_a_tree_groups_to_the_right():
    two_less_k = 'Subtract(Factor(Literal(Number(2.0))), Term(Factor(Name("k"))))'
    assert evaluated(f'Subtract(Factor(Name("hits")), {two_less_k})') == 11.0


@pytest.mark.parametrize(
    "infix",
    [
        *("unset", "1 / 0", "1 + 'a'", "1 == true", "'a' < 'b'", "'a' * 'b'", "true - true", "1 and true"),
        *("not 1", "-true", "huge * 10", "huge + huge", "-huge - huge", "huge / 0.1"),
        *("speed(ghost)", "speed(here)", "health(here)", "credits(here)", "distance(here, ghost)"),
    ],
)
def test_an_expression_with_no_value_skips_the_write_and_warns(infix, capsys):
    assert evaluated(f'"{infix}"') is None
    assert "VariableSet did nothing" in capsys.readouterr().err


def test_a_watch_follows_its_query_and_is_unset_while_it_has_no_answer():
    scene = Scene(
        start(*WORLD, put("at_start", "clock"), timer("t", 0.5)),
        on("OnTimerEnd", 'DespawnScenarioObject((id: "boat"))'),
        watches='(variable: "clock", query: Scenario((property: Elapsed))),'
        '(variable: "pace", query: Entity((filter: (id: "boat"), property: Speed)))',
    )
    assert (scene["at_start"], scene["pace"]) == (0.0, 5.0)
    scene.run(31)
    assert scene["clock"] == pytest.approx(31 / 60, abs=1e-4) and "pace" not in scene.variables
