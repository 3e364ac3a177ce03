"""Whole missions in plain verbs: fixed scripts, and typing whatever the `now:` line says."""

import re

from components.body import Body
from components.sectors import Native
from components.vec import length
from engine.core.launch import launch
from engine.screens.entry import screens_of
from tests.support import base_game, game_from_file
from tests.text.typist import Typist, blocks_of, piped

HUNT = "face hostile|weapons up|radar on|wait 75|radar off|burn on|wait 120|burn off|wait 120|fire|wait 1500"
TUTORIAL = """
burn on | wait 90 | stop | wait 400
face range | radar on | wait 90 | radar off | goto | wait 1200
weapons up | face target | radar on | wait 75 | radar off | fire | wait 300
cease | weapons down | face wren | radar on | wait 90 | radar off | goto | wait 1200
"""


def lines_of(script):
    return [line.strip() for line in re.split(r"[|\n]", script) if line.strip()]


def test_a_fixed_script_wins_novas_hunt_through_a_pipe(corpus):
    run = piped("\n".join(lines_of(HUNT)).encode(), "--scenario", corpus / "hunt.content.ron", "--seed", 7)
    blocks = blocks_of(run.stdout)
    assert all(block.ok for block in blocks) and "== VICTORY" in blocks[-1].text


def test_a_script_and_the_docking_advice_win_the_tutorial():
    typist = Typist(base_game("tutorial"))
    assert "[7 done, 1 open]" in typist.do(*lines_of(TUTORIAL)).text
    typist.follow("== VICTORY", 20)
    assert not re.search(r"mouse|Shift|Ctrl|(flight|targeting|camera|section)\.\w", "\n".join(typist.told))


def test_the_advice_alone_wins_the_hunt():
    """It wins the tutorial in `test_wording.py`."""
    Typist(base_game("hunt")).follow("== VICTORY", 40)


def test_the_advice_docks_a_warship_by_its_side_collar(corpus):
    typist = Typist(game_from_file(corpus / "docking_warship_tender.content.ron"))
    typist.follow("docked with", 30)
    assert not any("being hit" in line for line in typist.told)


def keep_only_what_is_near(sim):
    """The rest of the world takes no part, and would be most of the cost of each tick."""
    for serial, body, _ in sim.query(Body, Native):
        if length(body.position) > 15_000.0:
            sim.retire(serial)


def test_ore_is_mined_scooped_and_sold_in_the_open_world():
    typist = Typist(launch(None, None, (), 7, world_seed=1, screens=screens_of))
    keep_only_what_is_near(typist.sim)
    rocks = re.findall(r"#(\d+) \w+ asteroid.*\n +radius (\d+) m", typist.do("bodies").text)
    rock = min(rocks, key=lambda each: int(each[1]))[0]
    typist.do(f"face {rock}", "radar on", "wait 90")
    typist.follow("taken aboard", 50)
    count, ore = re.search(r"(\w+Ore|WaterIce) +(\d+)", typist.do("cargo").text).group(2, 1)
    typist.do("face friendly", "radar on", "wait 90")
    typist.follow("docked with", 50)
    sold = typist.do(f"sell {ore} all", "wait 1")
    earned = int(re.search(rf"Sold {count} x .* for (\d+) credits", sold.text)[1])
    assert earned > 0 and f" {2000 + earned} credits" in sold.text
