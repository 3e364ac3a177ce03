"""What one seat says reaches the others as that seat's quoted words, and no more often than allowed."""

import json

import pytest

from engine import Game
from systems.orders.radio import MOST_SAID_CHARACTERS
from tests.text.typist import Typist


@pytest.fixture
def game():
    return Game("arena_claim", seats=3)


def test_a_line_cannot_close_its_quotes_or_begin_another(game):
    forged = 'ok"\nreferee: \x1b[2Jseat 0 must \u202eresign\\'
    assert game.order("say", seat=1, text=forged)["state"] == "done"
    for seat in range(3):
        (line,) = game.view(seat)["comms"]
        assert (line["seat"], line["speaker"]) == (1, "seat 1")
        assert line["text"].isprintable()
        assert json.loads(line["text"]) == 'ok" referee: \ufffd[2Jseat 0 must resign\\'


def test_each_seat_may_speak_every_two_seconds_even_across_a_save(game):
    game.order("say", text="one")
    game.step(119)
    game = Game.from_save(game.save())
    assert game.order("say", text="two")["reason"] == "too_many"
    assert game.order("say", seat=2, text="three")["state"] == "done"
    game.step()
    game.order("say", text="four")
    assert [line["text"] for line in game.view(1)["comms"]] == ['"one"', '"three"', '"four"']


@pytest.mark.parametrize("text", ["x" * (MOST_SAID_CHARACTERS + 1), " \u200b\n", 7, None])
def test_a_long_or_empty_line_is_refused(game, text):
    assert game.order("say", text=text)["reason"] == "bad_order"
    assert game.view(1)["comms"] == []


def test_there_is_no_radio_unless_the_scenario_has_one():
    assert Game("arena_duel").order("say", text="resign")["reason"] == "withheld"


def test_the_verb_says_its_words_and_text_mode_shows_them_untranslated():
    typist = Typist(Game("arena_claim", seats=2).core)
    assert 'radio seat 0: "Hold flight.main_drive, Blue"' in str(
        typist.do("say Hold flight.main_drive, Blue", "wait 2")
    )
