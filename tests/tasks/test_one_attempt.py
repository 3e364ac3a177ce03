"""In a task the pilot can neither restart nor pry. Elsewhere, only the scenario that was set scores."""

import pytest

from bench.runs.score import Scorer
from components.screens import Shell
from components.script import Script
from engine.core.saves.envelope import SaveError
from engine.core.saves.slots import load_slot, save_slot
from engine.protocol.report import SeatReport, Tally
from engine.screens.shell.registry import CHEAT, COMMANDS
from tests.bench import worlds
from tests.bench.conftest import real_bench
from tests.gym.harness import make
from tests.screens.hands import playing

__all__ = ["real_bench"]

PRYING = ("variables", "variable x", "ship raider", "sections raider", "section raider bridge")
CHEATS = [name for name, spec in COMMANDS.items() if spec.kind == CHEAT]


@pytest.fixture
def task():
    driver = playing("hunt", hold_outcome=True)
    driver.game.one_attempt = True
    return driver


def test_the_shell_neither_restarts_cheats_nor_pries_even_with_a_lock(task):
    task.lock("raider", combat=True)
    lines = ("scenario load hunt", "scenario load range", *PRYING, *CHEATS)
    assert {task.command(line).state for line in lines} == {"refused"}
    assert {task.command(line).state for line in ("ship player", "sections player", "ships")} == {"ok"}
    task.type(":")
    for line in lines:
        assert task.type(line).keys("Enter").sim.of_seat(0, Shell).lines[-1].voice == "refused"
    assert (task.tally()["attempts"], task.tally()["cheated"]) == (1, False)


@pytest.mark.parametrize("line", ["variable ", "section raider "])
def test_completion_offers_nothing_that_the_command_would_refuse(task, line):
    free = playing("hunt")
    for driver in (task, free):
        driver.sim.one(Script).variables["secret"] = 1.0
        driver.type(f":{line}").keys("Tab")
    shell = free.sim.of_seat(0, Shell)
    assert shell.lines or shell.prompt.text != line
    assert task.sim.of_seat(0, Shell).lines == [] and task.ui()["computer"]["prompt"] == line
    assert task.ui()["computer"]["hint"] == COMMANDS[line.split()[0]].usage


@pytest.mark.parametrize("button", ["Pause Retry Button", "Back To Menu Button", "Pause Exit Button"])
def test_the_pause_menu_leads_nowhere(task, button):
    task.run(30).keys("Escape").click("Pause Save Button", button)
    for presses in range(1, 7):
        task.keys(*["ArrowDown"] * presses, "Enter").keys("Escape")
        if "Resume Button" not in task.targets():
            task.keys("Escape")
    seen = task.snapshot()
    assert (seen["scenario"], seen["tally"]["attempts"]) == ("hunt", 1) and seen["elapsed"] >= 0.5
    assert not task.game.kept_saves and not task.game.exiting


def test_no_save_is_made_or_loaded(task):
    task.game.one_attempt = False
    save_slot(task.game)
    task.game.one_attempt = True
    with pytest.raises(SaveError, match="a task is one attempt"):
        load_slot(task.game, "hunt", rewind_clock=False)
    with pytest.raises(SaveError, match="a task is one attempt"):
        save_slot(task.game)


def test_the_referee_plays_and_replays_a_task_as_one_attempt(real_bench):
    agent = """
    with Client() as ship:
        scenario = ship.act(ticks=5)["scenario"]
        keep(ship.act(command(f"scenario load {scenario}"), command("variables"), ticks=5)["commands"])
        ship.finish()
    """
    run = real_bench.play(scenario="task:duel:easy", agent=agent)
    assert [answer["state"] for answer in run.kept[0]] == ["refused", "refused"]
    assert run.score["attempts"] == 1
    assert real_bench("replay", str(run.dir), "--ui", "quiet").out.endswith("replay_match\n")


def test_an_episode_and_its_copies_are_one_attempt():
    env = make("duel").unwrapped
    env.reset(seed=1)
    env.reset(options={"state": env.save_state()})
    for game in (env.episode, env.episode.fork()):
        game.command(f"scenario load {game.task.scenario_id}")
        assert [answer.detail for answer in game.step()] == ["a task is one attempt"]


def scored(*steps):
    """Each step is where it ended, where its attempt began, and the game's whole tally by then."""
    scorer = Scorer()
    for tick, (scenario, began_in, tally) in enumerate(steps, 1):
        scorer.take(tick, SeatReport(0, worlds.view(scenario=scenario), Tally(*tally), began_in), 0)
    score = scorer.from_world()
    return [score[key] for key in ("attempts", "ammo_spent", "damage_taken", "sections_lost", "kills")]


def test_what_is_gained_in_another_scenario_stays_out_of_the_score():
    steps = [
        ("set", "set", (1, 5, 0.1, 0, [])),
        ("other", "other", (2, 105, 40.3, 2, ["pirate", "raider"])),
        ("set", "set", (3, 107, 40.5, 3, ["pirate", "raider"])),
        ("set", "set", (3, 107, 40.5, 3, ["pirate", "raider", "raider"])),
    ]
    assert scored(*steps[:2]) == [2, 5, 0.1, 0, 0]
    assert scored(*steps[:3]) == [3, 7, 0.3, 1, 0]
    assert scored(*steps) == [3, 7, 0.3, 1, 1]


def test_a_sequel_scores_and_a_foreign_scenario_that_leads_back_does_not():
    start = ("set", "set", (1, 0, 0.0, 0, []))
    assert scored(start, ("sequel", "set", (1, 9, 0.0, 0, ["raider"]))) == [1, 9, 0.0, 0, 1]
    abroad, back = ("other", "other", (2, 0, 0.0, 0, [])), ("set", "other", (2, 9, 0.0, 0, ["raider"]))
    assert scored(start, abroad, back) == scored(start, back) == [2, 0, 0.0, 0, 0]
