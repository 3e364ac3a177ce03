import pytest

from components.ship import Hull, Ship
from systems.combat.provocation import provoke
from systems.physics.damage import wound
from systems.ship.sides import allegiance, hostile, shuns
from tests.seats.tables import AMMO, RIVALS, at_tick, seated, ships, table, tallies
from tests.support import player, ship


def seen_by(game, seat):
    sim = game.core.sim
    return {id: allegiance(game.core.seat(seat), sim.of(sim.find(id), Ship).side) for id in ships(game)}


def destroy(game, id, by=None):
    sim = game.core.sim
    serial = sim.find(id)
    if by:
        provoke(sim, serial, sim.find(by))
    hull = sim.of(serial, Hull)
    for part, hp in enumerate(hull.hp):
        wound(sim, serial, hull, part, hp)


def test_allegiance_is_told_from_where_a_seat_looks():
    game = table(
        *RIVALS,
        ship("wing", at=(900, 0, 0), extra='team: "blue"'),
        ship("pirate", at=(1800, 0, 0), extra="allegiance: Enemy"),
        ship("trader", at=(2700, 0, 0), extra="allegiance: Neutral"),
        ship("hulk", at=(3600, 0, 0)),
    )
    alike = {"pirate": "Enemy", "trader": "Neutral", "hulk": None}
    assert seen_by(game, 0) == {"red": "Player", "blue": "Enemy", "wing": "Enemy", **alike}
    assert seen_by(game, 1) == {"red": "Enemy", "blue": "Player", "wing": "Player", **alike}
    assert {id: each["allegiance"] for id, each in ships(game).items()} == seen_by(game, 0)
    told = [(ships(game)[id]["seat"], ships(game)[id]["team"]) for id in ("blue", "wing", "trader")]
    assert told == [(1, "blue"), (None, "blue"), (None, None)]
    sim = game.core.sim
    assert [shuns(sim, sim.find("wing"), sim.find(guest)) for guest in ("red", "blue")] == [True, False]
    destroy(game, "blue")
    game.step(2)
    assert seen_by(game, 1) == {"red": "Enemy", "wing": "Player", **alike}


def test_seats_with_no_team_are_allies_until_a_script_parts_them():
    game = table(
        seated("a", 0), seated("b", 1, (900, 0, 0)), events=at_tick(1, 'SetTeam((id: "b", team: "mutiny"))')
    )
    sim = game.core.sim
    assert seen_by(game, 1) == {"a": "Player", "b": "Player"} and not hostile(
        sim, sim.find("a"), sim.find("b")
    )
    game.step()
    assert seen_by(game, 1) == {"a": "Enemy", "b": "Player"} and hostile(sim, sim.find("a"), sim.find("b"))


def test_a_lone_seat_on_the_enemys_side_is_told_so():
    assert seen_by(table(player(extra="allegiance: Enemy")), 0) == {"player": "Enemy"}


def test_ai_ships_fight_every_team_but_their_own():
    def pilot(id, at, team):
        return ship(id, "block_picket", at, controller="AI(())", extra=f'{AMMO}, team: "{team}"')

    game = table(
        pilot("red", (0, 0, 0), "red"),
        pilot("red_2", (300, 0, 0), "red"),
        pilot("green", (0, 0, -900), "green"),
        pilot("blue", (0, 0, -1500), "blue"),
    )
    game.step(120)
    targets = {id: each["ai_target"] for id, each in ships(game).items()}
    assert targets == {"red": "green", "red_2": "green", "green": "blue", "blue": "green"}
    rounds = game.snapshot(lean=False)["ordnance"]
    assert rounds and {each["allegiance"] for each in rounds} == {"Enemy"}
    game.load(game.save())
    assert game.snapshot(lean=False)["ordnance"] == rounds


@pytest.mark.parametrize(
    ("team", "by", "kills"),
    [("green", "blue", [[], ["prey"]]), ("green", None, [[], []]), ("blue", "blue", [[], []])],
)
def test_a_kill_goes_to_the_seat_that_brought_down_its_enemy(team, by, kills):
    game = table(*RIVALS, ship("prey", at=(2000, 0, 0), extra=f'team: "{team}"'))
    destroy(game, "prey", by)
    game.step(2)
    assert tallies(game, "kills") == kills


def test_a_seats_tally_is_final_once_it_has_an_outcome():
    game = table(*RIVALS, events=at_tick(1, "Outcome((outcome: Victory, seat: 1))"))
    game.step()
    destroy(game, "red", "blue")
    destroy(game, "blue", "red")
    game.step(2)
    assert tallies(game, "kills") == [["blue"], []]
    assert [bool(each) for each in tallies(game, "damage_taken")] == [True, False]


def test_two_seats_that_destroy_each_other_both_score():
    game = table(*RIVALS)
    destroy(game, "red", "blue")
    destroy(game, "blue", "red")
    game.step(2)
    assert tallies(game, "kills") == [["blue"], ["red"]]
