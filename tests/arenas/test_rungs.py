"""The rungs play whole matches from the view. `python -m tools.arenas` measures how well."""

from bench.rungs import Rung
from components.ship import Cargo
from engine import Game
from tools.arenas import play_out


def test_a_rung_beats_the_one_below_and_plays_a_seed_the_same_way():
    games = [Game("arena_duel", seed=1) for _ in range(2)]
    assert [play_out(game, (1, 2)) for game in games] == [1, 1]
    assert games[0].state_hash == games[1].state_hash


def test_a_rung_mines_docks_and_sells():
    game = Game("arena_claim", seed=0, seats=2)
    assert play_out(game, (2, 2)) is not None
    sim = game.core.sim
    assert all(sim.of(sim.find(id), Cargo).credits > 0 for id in ("red", "blue"))


def test_a_rung_orders_every_fighting_ship_and_is_refused_nothing():
    for arena, ships in (
        ("fleet", {"red_lancer", "red_archer", "red_warden"}),
        ("convoy", {"red_lancer", "red_warden"}),
    ):
        game = Game(f"arena_{arena}", seed=1)
        gestures, _ = Rung(5).act(game.view(0))
        answers = [game.order(**gesture["order"]) for gesture in gestures]
        assert {answer["ship"] for answer in answers} == ships
        assert "refused" not in [answer["state"] for answer in answers]
