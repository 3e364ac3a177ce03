"""The frame says what a player with no manual needs to know, and nothing that misleads one."""

import re

import pytest

from tests.support import base_game, beacon, player
from tests.text.typist import Typist


@pytest.fixture(scope="module")
def check_ride():
    """Every block of the tutorial, flown by the `now:` line."""
    typist = Typist(base_game("tutorial"))
    typist.follow("== VICTORY", 40)
    return typist.blocks


def test_progress_promises_no_total_while_more_objectives_may_follow(check_ride):
    shown = [re.search(r"OBJECTIVE: \[?(\d+ done(?:, \d+ open)?)", block.text)[1] for block in check_ride]
    assert list(dict.fromkeys(shown)) == [*(f"{done} done, 1 open" for done in range(8)), "8 done"]


def test_the_autopilots_phase_does_not_read_as_a_verb_to_type(check_ride):
    phases = {
        each for block in check_ride for each in re.findall(r"helm +autopilot [^,]+, (\w+)", block.text)
    }
    assert "burning" in phases and phases <= {"turning", "burning", "holding"}


def test_a_docking_gate_is_never_split_across_lines(check_ride):
    docking = [block.text for block in check_ride if "their port is" in block.text]
    verdict = r"(ok|\(max \d+\))"
    gates = (
        rf"\n +gap \S+ m {verdict}, facing \S+ deg {verdict}\n +speed \S+ m/s {verdict}, spin \S+ deg/s ok\n"
    )
    assert docking and all(re.search(gates, text) for text in docking)


def test_the_wait_after_face_port_covers_a_half_turn(check_ride):
    assert any("face port" in block.advice for block in check_ride)
    assert not any("for the turn to end" in block.words for block in check_ride)


def test_the_docking_advice_says_when_it_is_braking(check_ride):
    def reasons(step):
        advised = [block for block in check_ride if any(each.startswith(step) for each in block.advice)]
        return {re.search(r"` to (\w+ \w+) their port", block.words)[1] for block in advised}

    assert reasons("rcs forward") == {"close on"} and reasons("rcs back") == {"brake for"}


def test_what_is_off_or_low_says_why_or_what_mends_it(check_ride):
    assert "radar withheld by the scenario" in check_ride[0].text
    typist = Typist.at(player())
    assert "% charged; they refill while they rest" in typist.do("rcs up 20", "wait 21").words
    assert "charged" not in typist.do("wait 600").words


@pytest.mark.parametrize(
    ("place", "behind"),
    [((0.0, 0.0, -900.0), False), ((900.0, 0.0, 0.0), False), ((-500.0, 500.0, 600.0), True)],
)
def test_a_contact_behind_the_aim_is_said_to_be(place, behind):
    typist = Typist.at(player(), beacon("buoy", place))
    assert ("behind you" in typist.do("look").words) == behind
    assert "behind you" not in typist.do("freelook on", "face buoy", "wait 2").words


def test_an_aim_that_is_free_of_the_hull_names_the_verbs_that_join_them():
    typist = Typist(base_game("hunt"))
    assert "until `weapons down` nose right 30 " in typist.do("weapons up", "left 30", "wait 2").words
    assert "until `weapons down` and `freelook off`" in typist.do("freelook on", "wait 1").words
    assert "  aim " not in typist.do("weapons down", "freelook off", "wait 1").text


def test_working_one_mount_names_the_others_on_its_trigger():
    typist = Typist(base_game("tutorial"))
    assert typist.do("look", "fire gun_top").above == ["The same trigger also works gun_belly."]
    assert ", firing" in typist.do("weapons up", "wait 3").words
    assert typist.do("cease gun_belly").above == ["The same trigger also works gun_top."]
    assert "firing" not in typist.do("wait 1").text
    assert typist.do("fire").above == []
