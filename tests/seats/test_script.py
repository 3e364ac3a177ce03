import pytest

from components.mission import Story
from engine import Game, UserError
from systems.script.objectives import terms_of
from tests.seats.tables import RIVALS, at_tick, missions, seated, ships, table, tallies
from tests.support import DRIVE, RADAR, beacon, player, scenario_text


def speed(game, id):
    return sum(map(abs, ships(game)[id]["linear_velocity"]))


def test_a_seat_is_told_what_names_it_or_nobody():
    game = table(
        *RIVALS,
        beacon("flag", (0, 900, 0)),
        'Objective((id: "live", message: "Live."))',
        'Objective((id: "win", message: "Beat blue.", seat: 0))',
        'Objective((id: "win", message: "Beat red.", seat: 1))',
        'NarrativeCue((speaker: "Base", text: "Psst.", seat: 1))',
        'ObjectiveMarkerAttach((target_id: "flag", label: "FLAG", seat: 1))',
        events=at_tick(1, 'ObjectiveComplete((id: "live", seat: 0))'),
    )
    game.step()
    first, second = missions(game)
    assert [each["message"] for each in first["objectives"]] == ["Beat blue."]
    assert [each["message"] for each in second["objectives"]] == ["Live.", "Beat red."]
    assert (first["comms"], second["comms"]) == ([], [{"speaker": "Base", "text": "Psst."}])
    assert first.items() <= game.snapshot()["mission"].items()
    assert [list(game.core.seat(n).one(Story).markers.values()) for n in (0, 1)] == [[], ["FLAG"]]


def test_an_outcome_ends_one_seats_play_and_the_world_stops_with_the_last():
    later = ("Outcome((outcome: Victory, seat: 1))", "ResumePlayerControl(())")
    events = at_tick(2, "Outcome((outcome: Defeat, seat: 1))") + at_tick(3, *later)
    game = table(*RIVALS, events=events + at_tick(30, "Outcome((outcome: Victory, seat: 0))"))
    game.step(5)
    assert (game.outcome, game.outcome_of(1)) == (None, "Defeat")
    for seat in (0, 1):
        game.press(DRIVE, seat=seat)
    game.step(40)
    assert speed(game, "red") > 0.0 == speed(game, "blue")
    assert (game.outcome, game.outcome_of(1)) == ("Victory", "Defeat")
    assert tallies(game, "outcome_tick") == [30, 2] and game.snapshot()["elapsed"] == pytest.approx(0.5)


def test_an_outcome_for_all_is_that_of_each_seat_without_its_own():
    game = table(
        *RIVALS, events=at_tick(2, "Outcome((outcome: Victory, seat: 1))", "Outcome((outcome: Defeat))")
    )
    game.step(5)
    assert (game.outcome, game.outcome_of(1), tallies(game, "outcome_tick")) == ("Defeat", "Victory", [2, 2])


def test_a_lone_seats_own_outcome_stops_the_world():
    game = table(player(), events=at_tick(30, "Outcome((outcome: Victory, seat: 0))"))
    game.step(40)
    assert (game.outcome, tallies(game, "outcome_tick")) == ("Victory", [30])
    assert game.snapshot()["elapsed"] == pytest.approx(0.5)


def test_a_scene_may_take_one_seats_controls():
    game = table(*RIVALS, "SuspendPlayerControl((seat: 0))")
    for seat in (0, 1):
        game.press(DRIVE, seat=seat)
    game.step(20)
    assert speed(game, "blue") > 0.0 == speed(game, "red")


def test_a_script_can_tell_whose_lock_it_was():
    events = "".join(
        f"(name: OnTravelLockStart, filters: [Entity((other_seat: {seat}, seat: {1 - seat}))],"
        f" actions: [Outcome((outcome: Victory, seat: {seat}))]),"
        for seat in (0, 1)
    )
    game = table(*RIVALS, events=events)
    game.press(RADAR, seat=1)
    game.step(90)
    assert (game.outcome, game.outcome_of(1)) == (None, "Victory")


def test_the_seats_are_those_of_the_scenario_even_before_their_ships_come():
    late = f'Sequence((key: "k", steps: [(after: 0.1, actions: [{seated("late", 1, (900, 0, 0))}])]))'
    onward = at_tick(20, 'NextScenario((scenario_id: "hunt", linger: false))')
    game = table(player(), late, events=onward)
    assert [seat["ship"] for seat in game.snapshot()["seats"]] == ["player", None]
    game.step(10)
    assert [seat["ship"] for seat in game.snapshot()["seats"]] == ["player", "late"]
    game.step(15)
    assert game.seats == 1
    game.load(game.save())


def test_an_objectives_terms_are_live_and_outlast_it():
    terms = (
        'target: "mark", figures: {"within_m": 50}, progress: {"range_m": "distance(player, mark)", "n": "n"}'
    )
    done = at_tick(60, 'VariableSet((key: "n", expression: 2))', 'ObjectiveComplete((id: "go"))')
    game = table(
        player(), beacon("mark", (0, 0, -900)), f'Objective((id: "go", message: "Go.", {terms}))', events=done
    )
    [posted] = game.snapshot()["mission"]["objectives"]
    assert (posted["target"], posted["figures"], posted["progress"]["n"]) == ("mark", {"within_m": 50}, None)
    game.press(DRIVE)
    game.step(60)
    game.load(game.save())
    progress = terms_of(game.core.seat(0), "go", "Go.").progress
    assert progress["n"] == 2 and progress["range_m"] < posted["progress"]["range_m"] - 1.0


def test_a_save_outlasts_a_change_of_terms():
    before, after = (
        scenario_text(player(), f'Objective((id: "go", message: "Go.", {terms}))')
        for terms in ("", 'figures: {"n": 1}')
    )
    game = Game.from_save(Game(ron=before).save(), ron=after)
    assert game.snapshot()["mission"]["objectives"][0]["figures"] == {"n": 1}


@pytest.mark.parametrize(
    ("actions", "says"),
    [
        ([seated("b", 2, (900, 0, 0))], "seat 2 has a ship, but seat 1 has none"),
        ([seated("b", 8, (900, 0, 0))], "`seat` must be at least 0 and at most 7"),
        (["Outcome((outcome: Victory, seat: 1))"], "`Outcome` names seat 1, which is not there"),
        (['Objective((id: "o", message: "", seat: 3))'], "`Objective` names seat 3"),
        (['NarrativeCue((speaker: "", text: "", seat: 1))'], "`NarrativeCue` names seat 1"),
        (['Objective((id: "o", message: "", target: "moon"))'], "nothing spawns an object with the id"),
        ([f'Objective((id: "o", message: "", figures: {{"n": {n}}}))' for n in (1, 2)], "with other terms"),
        (['SetTeam((id: "player", team: "Neutral"))'], "`Neutral` is not a team"),
        ([seated("b", 1, (900, 0, 0), "red").replace("team:", "allegiance: Enemy, team:")], "not both"),
    ],
)
def test_lint_refuses(actions, says):
    with pytest.raises(UserError, match=says):
        table(player(), *actions)
