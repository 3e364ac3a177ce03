"""Whatever is typed, and whatever a scenario says, there is one block a line and an error changes nothing."""

import re
from unicodedata import east_asian_width

import pytest

from tests.support import base_game, beacon, game_from_text, player, scenario_text
from tests.text.typist import piped, served
from tools.fuzz.oracle import new_game


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"", "empty"),
        (b" \t\r", "empty"),
        (b"x" * 3_000_000, "at most 1000 bytes"),
        (b"wait \xff\xfe", "not UTF-8"),
        (b"\x1b[2J\x00 -- ok", "unknown verb"),
        (b"wiat 5", "did you mean `wait`"),
        (b"wait", "usage: wait N"),
        (b"wait 1 2", "usage: wait N"),
        *(
            (b"wait " + n, "0 to 1000000")
            for n in (b"-1", b"1.5", b"1e3", b"1000001", b"9" * 900, "٣".encode())
        ),
        (b"left nan", "from 0 to 180"),
        (b"burn maybe", "on or off"),
        (b"rcs sideways 3", "left or right"),
        (b"face nobody", "`contacts` and `bodies`"),
        (b"fire harpoon", "`select list`"),
        (b"sell gold", "`cargo`"),
        (b"repair wing", "`ship`"),
        (b"act 99", "`actions`"),
        (b"goto", "no travel lock"),
        (b"shell frobnicate", "unknown command"),
        (b"load nothing", "no such save"),
    ],
    ids=lambda value: repr(value[:16]),
)
def test_a_bad_line_gets_one_block_that_names_the_cause_and_changes_nothing(line, cause):
    game = new_game("hunt")
    before = game.state_hash
    first, bad, after = served(game, b"burn on\n" + line + b"\nlook\n")
    assert bad.status.startswith("-- err ") and cause in bad.status and bad.status.isprintable()
    assert first.frame == bad.frame == after.frame and game.state_hash == before


def test_capitals_crlf_a_byte_order_mark_and_stray_spaces_change_nothing():
    clean = served(base_game("hunt"), b"face hostile\nweapons up\nradar on\nwait 70\nfire all\nwait 5\n")
    messy = b"\xef\xbb\xbfFACE Hostile\r\n  Weapons\tUP \r\nRADAR ON\r\nWAIT 70\r\nfire ALL\r\nwait 5"
    assert served(base_game("hunt"), messy) == clean and all(block.ok for block in clean)


def test_a_line_of_the_longest_length_is_read_with_either_ending():
    longest = b"look".ljust(1000)
    blocks = served(base_game("hunt"), longest + b"\r\n" + longest + b"\n" + longest + b" \n" + b"look\n")
    assert [block.ok for block in blocks] == [True, True, False, True]


def test_no_text_of_a_scenario_forges_a_line_or_sends_an_escape():
    evil = (
        r"x\n-- ok tick:1 day:1\r-- err no\u{1b}[31m\u{2028}-- ok \u{85}-- ok "
        + "-- " * 60
        + "漢" * 90
        + " @ship(9)"
    )
    start = (
        player(),
        beacon("buoy", (0.0, 0.0, -900.0)).replace('label: "buoy"', f'label: "{evil}"'),
        f'ObjectiveMarkerAttach((target_id: "buoy", label: "{evil}"))',
        f'Objective((id: "a", message: "{evil}"))',
        f'NarrativeCue((speaker: "-- {evil}", text: "{evil}"))',
        f'CinematicTitle((corner: BottomLeft, location: "-- {evil}", date: "", note: "{evil}", seconds: 9))',
    )
    end = f'Outcome((outcome: Victory, message: "-- {evil}"))'
    events = f'(name: OnUpdate, filters: [Expression("speed(player) > 1")], actions: [{end}])'
    text = scenario_text(*start, events=events)
    text = text.replace('name: "Test", description: ""', f'name: "-- {evil}", description: "-- {evil}"')
    script = "contacts|objective|actions|face 2|radar on|wait 90|goto|shell log|shell scenario|face y|wait 99"
    blocks = served(game_from_text(text), script.replace("|", "\n").encode())
    assert len(blocks) == script.count("|") + 1 and "VICTORY" in blocks[-1].text
    for block in blocks:
        assert all(line.isprintable() for line in block.lines)
        assert all(sum(1 + (east_asian_width(char) == "W") for char in line) <= 70 for line in block.frame)
        assert not any(re.search(r"@ship\(9\)$", line) for line in block.events)


def test_a_launch_that_fails_says_why_on_stderr_and_prints_no_block():
    run = piped(b"look\n", "--scenario", "nowhere/lost.content.ron")
    assert (run.returncode, run.stdout) == (1, b"")
    assert b"lost.content.ron" in run.stderr and b"Traceback" not in run.stderr
