"""The six laws, and the shape of a block. The third is in test_secrets, and the fourth in test_verbs."""

import re
import subprocess
import sys

import pytest

from components.body import Body
from components.ship import Hull
from engine.core.launch import launch
from engine.fronts.text.verbs.registry import ALIASES, VERBS
from engine.perception import perceive
from engine.perception.figures import distance_text, percent_text, speed_text
from engine.screens.entry import screens_of
from systems.physics.damage import wound
from tests.support import base_game, beacon, player, ship
from tests.text.typist import Typist, blocks_of, piped, served

SALVO = b"weapons up\nradar on\nwait 75\nfire bay\nwait 150\ncontacts\n"


def when(condition, *actions):
    return (
        f'(name: OnUpdate, once: true, filters: [Expression("{condition}")], actions: [{", ".join(actions)}])'
    )


@pytest.mark.parametrize("script", [b"wait 100\nquit\nwait 5\n", b"wait 100\nlook"])
def test_quit_and_the_end_of_input_exit_with_zero(script):
    run = piped(script)
    assert run.returncode == 0 and b"Traceback" not in run.stderr
    assert [block.status for block in blocks_of(run.stdout)] == ["-- ok tick:100 day:1"] * 2
    assert b"Check Ride" in run.stdout and b"\x1b" not in run.stdout


def test_a_driver_speaks_first_gets_each_block_at_once_and_may_hang_up():
    assert served(base_game("hunt"), b"") == []
    command = [sys.executable, "-m", "engine", "--agent", "--world-seed", "9"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, bufsize=0, **pipes) as game:
        game.stdin.write(b"look\n")
        lines = list(iter(game.stdout.readline, b"-- ok tick:0 day:1\n"))
        assert any(b"Open World, world 9" in line for line in lines)
        game.stdout.close()
        game.stdin.write(b"look\n")
        assert game.wait(60) == 0 and b"Traceback" not in game.stderr.read()


def test_only_wait_moves_the_clock_and_other_verbs_wait_for_it():
    typist = Typist(base_game("hunt"))
    before = typist.game.state_hash
    typist.do(
        "burn on",
        "left 20",
        "weapons up",
        "radar on",
        "fire",
        "contacts",
        "actions",
        "shell status",
        "wait 0",
    )
    assert (typist.game.tick, typist.game.state_hash) == (0, before)
    assert typist.do("wait 37").status == "-- ok tick:37 day:1"
    assert typist.of("player", Body).velocity[2] < -10.0


def test_a_wait_ends_with_the_run_and_then_only_four_verbs_answer():
    onward = 'NextScenario((scenario_id: "hunt", linger: true))'
    won = when("speed(player) > 50", 'Outcome((outcome: Victory, message: "Well flown."))', onward)
    typist = Typist.at(player(), events=won)
    block = typist.do("save", "burn on", "wait 5000")
    tick = typist.game.tick
    assert 0 < tick < 100 and block.events[-1] == f"{tick} run ended: Victory. Well flown."
    assert f"== VICTORY at tick {tick} " in block.text
    for name in {*VERBS, "nonsense"} - {"look", "load", "quit", "continue"}:
        assert typist.refused(f"{name} 1") == "run ended"
    assert typist.do("look").frame == block.frame
    assert "0 The Hunt begins" not in typist.told
    assert f"{tick} The Hunt begins" in typist.do("continue").events
    assert "drive off" in typist.do("wait 1").text
    assert typist.do("load").status == "-- ok tick:0 day:1"


def test_continue_is_refused_where_nothing_is_queued():
    typist = Typist.at(player(), events=when("speed(player) > 1", "Outcome((outcome: Defeat))"))
    assert "no scenario is queued" in typist.refused("continue")
    assert "== DEFEAT" in typist.do("burn on", "wait 60").text
    assert typist.refused("continue") == "run ended"


def lose_the_ship(typist):
    hull = typist.sim.of(typist.console.seat.ship, Hull)
    for part, hp in enumerate(hull.hp):
        wound(typist.sim, typist.console.seat.ship, hull, part, hp)
    return typist.do("wait 200")


def test_losing_the_ship_ends_the_open_world():
    typist = Typist(launch(None, None, (), 7, world_seed=2, screens=screens_of))
    block = lose_the_ship(typist)
    assert block.events[-1].endswith("run ended: the ship is lost") and "== SHIP LOST" in block.text
    assert typist.game.tick < 200 and typist.refused("wait 1") == "run ended"


def test_a_scenario_that_goes_on_without_the_ship_can_still_be_watched():
    typist = Typist.at(player(), ship("other", at=(900.0, 0.0, 0.0)))
    typist.do("weapons up", "fire", "burn on", "rcs up 50")
    assert "You have no ship." in lose_the_ship(typist).text and typist.game.tick == 200
    for name in VERBS:
        for words in ("", "on", "2", "up 1", "add 1"):
            assert typist.ask(f"{name} {words}").frame
    assert "you have no ship" in typist.refused("burn on")


def test_the_frame_gives_the_figures_that_the_hud_is_drawn_from():
    typist = Typist(base_game("hunt"))
    typist.lock("raider", combat=True)
    words = typist.do("burn on", "fire", "wait 330").words
    vessel = perceive(typist.sim, 0).vessel
    raider, rounds = vessel.targeting.combat.contact, sum(mount.rounds for mount in vessel.armament.mounts)
    assert raider.health.share < 1.0 and rounds < 3000
    assert f"speed {speed_text(vessel.flight.speed_mps)} m/s" in words
    assert f"#{raider.number} {raider.label} {distance_text(raider.range_m)}" in words
    assert f"hostile, hull {percent_text(raider.health.share)}" in words
    assert f": {rounds}/3000" in words and "HOT" in words


def test_a_frame_has_its_blocks_in_order_within_seventy_columns():
    typist = Typist(base_game("arsenal"))
    frame = typist.do("look").frame
    leads = ["VOIDHELM", "OBJECTIVE:", "threat:", "now:", "more:"]
    leads += [f"== {name}" for name in ("FLIGHT", "SCOPE", "CONTACTS", "WEAPONS", "HULL", "LOG")]
    assert [lead for line in frame for lead in leads if line.startswith(lead)] == leads
    for panel in ("contacts", "bodies", "ship", "cargo", "objective"):
        shown = typist.do(panel).frame
        assert shown[:6] == frame[:6] and not any(line.startswith("== SCOPE") for line in shown)
    assert all(len(block.frame) >= 22 and max(map(len, block.frame)) == 70 for block in typist.blocks)


def test_the_same_seed_and_script_give_the_same_bytes_and_another_seed_does_not():
    first = piped(SALVO, "--scenario", "arsenal", "--seed", 7).stdout
    assert blocks_of(first) == served(base_game("arsenal", 7), SALVO)
    assert blocks_of(first)[1:] != served(base_game("arsenal", 8), SALVO)[1:]


def test_no_event_is_dropped_however_a_wait_is_cut():
    whole, cut = Typist(base_game("hunt")), Typist(base_game("hunt"))
    for typist, waits in ((whole, ["wait 420"]), (cut, ["wait 7"] * 60)):
        typist.lock("raider", combat=True)
        typist.do("fire", *waits)
    assert whole.told == cut.told and len(whole.told) > 6
    assert sum("your turrets open fire" in line for line in whole.told) == 1
    log = whole.blocks[-1].frame[-7:-1]
    for line, event in zip(log, whole.told[-6:], strict=True):
        assert line[1:].split()[:2] == event.split()[:2]
        assert (line[0] == "*") == bool(re.search(r" @\w+\(.+\)$", event))


def test_an_event_about_a_thing_ends_with_an_anchor_that_focus_takes():
    gone = when("speed(player) > 5", 'DespawnScenarioObject((id: "buoy"))')
    typist = Typist.at(
        player(), ship("other", at=(900.0, 0.0, 0.0)), beacon("buoy", (0.0, 0.0, -2000.0)), events=gone
    )
    buoy, other = typist.number("buoy"), typist.number("other")
    assert typist.do("look").events[-1].endswith(f" @beacon({buoy})")
    assert typist.do("focus last").rows[0][2] == f"face {buoy}"
    assert f"\n> #{buoy} buoy" in typist.do("look").text
    assert typist.do(f"focus @ship({other})", "actions").rows[0][2] == f"face {other}"
    assert typist.do("burn on", "wait 60").events[-1].endswith(f"is off the radar @beacon({buoy})")
    assert "is gone" in typist.refused("focus") and "nothing on the radar" in typist.refused(f"focus {buoy}")


def test_objective_says_what_wins_and_when_each_step_was_done():
    assert "has no Victory" in Typist.at(player()).do("objective").words
    typist = Typist(base_game("tutorial"))
    done = next(line for line in typist.do("burn on", "wait 120").events if "objective done" in line)
    words = typist.do("objective").words
    assert (
        f"done at tick {done.split()[0]}: Hold the main drive" in words and "To win, do what is open" in words
    )


def test_help_has_one_line_for_each_verb_and_no_alias():
    listed = [
        line.split()[0] for line in Typist(base_game("hunt")).do("look", "help").above if line[0] == " "
    ]
    assert listed == list(VERBS) and not {*listed} & {*ALIASES}


def test_a_scenario_that_names_a_wire_is_told_in_verbs():
    typist = Typist(base_game("tutorial"))
    assert "Hold the main drive (`burn on`) until" in typist.do("look").words
    assert "flight." not in typist.do("shell objectives").text


def test_record_films_each_tick_of_the_script(tmp_path):
    flags = ("--record", tmp_path / "film", "--size", "128x72", "--graphics", "low")
    run = piped(b"burn on\nwait 3\nlook\nwait 2\n", "--scenario", "hunt", "--seed", 7, *flags)
    assert run.returncode == 0, run.stderr
    assert len(list((tmp_path / "film").glob("frame_*.png"))) == 5
    assert (tmp_path / "film" / "bench.webm").stat().st_size
    assert blocks_of(run.stdout) == served(base_game("hunt"), b"burn on\nwait 3\nlook\nwait 2\n")


@pytest.mark.parametrize("line", [b"look", b"nonsense", b"\xff"])
def test_the_first_block_alone_states_the_seed_so_two_seeds_never_give_the_same_bytes(line):
    for seed in (7, (1 << 64) - 1):
        first, second = served(base_game("docking", seed), line + b"\n" + line + b"\n")
        assert first.lines[0] == f"seed {seed}" and f"seed {seed}" not in second.text
