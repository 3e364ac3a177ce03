"""An environment and the referee show a policy the same bits, and send the game the same inputs."""

import json
from contextlib import suppress

import numpy as np
import pytest

from bench import agents
from bench.cli import main
from bench.client import Client, aim, order
from bench.gym.action import gestures, read_action
from bench.gym.episode import Episode
from bench.gym.observation import OBSERVATIONS, encode
from bench.pilots.flight import run
from bench.requests.parsing import act_in
from bench.runs.audit import read_events
from bench.support.errors import BenchError
from bench.tasks import BASICS, Task, make_task
from bench.tasks.scene import ship, spawning
from bench.tasks.situation import size_up
from components.vec import ZERO
from components.weapons import Weapons
from tests.gym import policies
from tests.gym.harness import POLICIES, ROOT, make, play


def seat(tmp_path, target, agent, *flags):
    """The exit status, the score, and the state's hash after each act."""
    out = tmp_path / "run"
    status = main(["play", target, "--agent", agent, "--out", str(out), "--ui", "quiet", *flags])
    steps = [event for event in read_events(out / "audit.jsonl") if event["event"] == "channel_in"]
    return status, json.loads((out / "score.json").read_text()), [step["state_hash"] for step in steps]


@pytest.mark.parametrize(
    ("task", "function", "ticks"),
    [("orbit", "choosy", 6), ("prospect", "restless", 6), ("duel", "twitchy", 1)],
)
def test_a_policy_reaches_the_same_state_in_both(tmp_path, task, function, ticks):
    policy = getattr(policies, function)
    options = {
        "ticks_per_step": ticks,
        "ticks": 1 + ticks * 50,
        "action_set": getattr(policy, "action_set", "full"),
    }
    steps = len(play(env := make(task, "normal", **options), policy, 2))
    flags = "--seed", "2", "--ticks", str(options["ticks"]), "--turns", "3"
    status, score, hashes = seat(tmp_path, f"task:{task}", f"policy:{POLICIES}:{function}", *flags)
    assert (status, score["turns"], score["bad_lines"]) == (0, steps, 0)
    assert hashes[-1] == env.unwrapped.state_hash


def test_a_win_has_the_same_score_in_both_and_replays(tmp_path, monkeypatch, capsys):
    info = play(make("dock"), policies.docker, 1)[-1][4]
    monkeypatch.chdir(POLICIES.parent)
    _, score, hashes = seat(tmp_path, "task:dock:easy", "policy:policies:docker", "--seed", "1")
    assert info.pop("is_success") and info.pop("state_hash") == hashes[-1]
    score["objectives_completed"] = len(score["objectives_completed"])
    assert {"what": "docked"}.items() <= info.pop("events")[-1].items()
    assert info == {key: score[key] for key in info}
    assert main(["replay", str(tmp_path / "run"), "--ui", "quiet"]) == 0
    assert "replay_match" in capsys.readouterr().out


@pytest.mark.parametrize(("name", "level"), [("park", "easy"), ("dock", "normal")])
def test_the_trained_policy_wins_in_a_sweep_and_is_charged_no_turns(tmp_path, name, level):
    agent = f"policy:{ROOT / 'examples' / name}_policy.py:act"
    flags = ["--seeds", "0", "--jobs", "1", "--turns", "1", "--out", str(tmp_path), "--ui", "quiet"]
    assert main(["run", f"task:{name}:{level}", "--agent", agent, *flags]) == 0
    scores = [json.loads(file.read_text()) for file in tmp_path.rglob("score.json")]
    assert [score["outcome"] for score in scores] == ["victory"]


def test_the_policy_of_self_play_beats_the_first_rung(tmp_path):
    seats = ["--seat", f"policy:{ROOT / 'examples/duel_policy.py'}:act", "--seat", "rung:1"]
    assert main(["match", "arena:duel", *seats, "--seed", "0", "--out", str(tmp_path), "--ui", "quiet"]) == 0
    score = json.loads((tmp_path / "score.json").read_text())
    assert (score["winner"], score["forfeits"]) == (0, [])


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("policy:", "must name a module and a function"),
        ("policy:my_policy", "must name a module and a function"),
        ("policy:no_such_module:act", "no such module"),
        ("policy:no/such.py:act", "no such file"),
    ],
)
def test_a_policy_that_is_not_there_is_refused_before_anything_starts(typed, words):
    with pytest.raises(BenchError, match=words):
        agents.parse_agent(typed)


@pytest.mark.parametrize(
    ("function", "words"), [("act", "has the shape (1,): [0.5]"), ("fly", "no function 'fly'")]
)
def test_a_faulty_policy_fails_the_play_and_its_log_says_why(tmp_path, function, words):
    (file := tmp_path / "mine.py").write_text("def act(observation): return [0.5]")
    status, score, _ = seat(tmp_path, "task:park:easy", f"policy:{file}:{function}")
    assert (status, score["turns"]) == (1, 0)
    assert words in (tmp_path / "run/agent.log").read_text()


class Sold(Exception):
    pass


class Comparing(Client):
    """Lets a reference pilot fly an episode, and checks each observation against the whole view."""

    def __init__(self, task):
        self.episode = Episode(task)
        self.used = np.zeros(len(OBSERVATIONS), bool)

    def _act(self, lines):
        episode = self.episode
        for line in sorted(lines, key=lambda line: line["tick"]):
            episode.step(line["tick"] - 1 - episode.tick)
            if payload := {key: value for key, value in line.items() if key != "tick"}:
                episode.send(payload)
        episode.step()
        episode.size_up()

    def ask(self, verb, arguments):
        episode, task = self.episode, self.episode.task
        if verb == "act":
            self._act(
                act_in(json.loads(json.dumps({verb: arguments}))).lines(episode.tick, task.budget.ticks)
            )
        elif verb != "observe":
            return {"ended_by": "finish"}
        view = episode.view(expand=arguments.get("expand", ()))
        observation = encode(episode.situation)
        seated = size_up(episode.view(), task.target, task.budget.ticks - episode.tick)
        assert observation.tobytes() == encode(seated).tobytes()
        wishes = read_action(policies.restless(observation))
        assert gestures(wishes, episode.situation, 6) == gestures(wishes, seated, 6)
        assert np.abs(observation).max() <= 1.0
        assert not seated or -1.0 <= task.potential(episode.situation) == task.potential(seated) <= 0.0
        self.used |= observation != 0.0
        if seated and seated.me["docking"]["docked"] and episode.situation.ore_aboard:
            episode.act({0: read_action(policies.wishing(dock=1, sell=1))}, 6)
            raise Sold
        over = bool(episode.outcome) or episode.out_of_ticks
        left = {"ticks": task.budget.ticks - episode.tick, "turns": 1000, "seconds": 1000}
        lead = {"tick": episode.tick, "over": over, "ended_by": None, "budget_left": left, "game_errors": []}
        return view | lead


def test_every_entry_is_the_views_own_from_start_to_victory_on_every_task():
    used = np.zeros(len(OBSERVATIONS), bool)
    for name, difficulty in [*((name, "easy") for name in BASICS), ("orbit", "hard"), ("park", "normal")]:
        client = Comparing(task := make_task(name, difficulty, 0))
        with suppress(Sold):
            run(client, lambda pilot, _, task=task: task.reference(pilot), None)
        assert client.episode.outcome == "Victory", name
        used |= client.used
    assert [
        name for name, was in zip(OBSERVATIONS, used, strict=True) if not was and name in OBSERVATIONS[:83]
    ] == []


class Crowded(Task):
    """Several of everything, a little off every axis."""

    def lay_out(self, scene):
        scene.allow(900, 900)
        scene.at_start(
            spawning("player", "Me", ZERO, ship("arena_fencer", "Player(())", "initial_velocity: (1, 1, 1)"))
        )
        for number, controller in enumerate(["AI(())"] * 3 + ["None"] * 2):
            side = "allegiance: Neutral" if controller == "None" else "inventory: {RailSlug: 4}"
            kind = ship("arena_fencer", controller, side, "initial_velocity: (3, 4, 5)")
            scene.at_start(
                spawning(
                    f"ship_{number}", "Ship", (400.0 * number - 700.0, 90.0, -1500.0), kind, (0, 1, 0, 0)
                )
            )
        for number in (1, 2):
            scene.beacon(f"mark_{number}", (50.0, 60.0, 900.0 * number), 0.0)
            scene.rock((700.0 * number, 300.0, 400.0), 15.0)
        six = dict(zip("abcdef", range(1, 7), strict=True))
        scene.objective("all", "Look.", "mark_2", {"words": "'skipped'"} | six, six | {"a": "elapsed"})
        scene.lose_ship("player", "it is lost", "Lost.")
        scene.points("elapsed")


def test_so_is_every_later_entry_in_a_crowd():
    client = Comparing(Crowded())
    client.act(order("roll", right_deg=20), aim("camera.camera_rotate", 9, 9), ticks=15)
    for _, weapons in client.episode.core.sim.query(Weapons):
        for gun in weapons.railguns:
            weapons.hot, gun.charge_s = True, 0.5
    client.episode.size_up()
    client.observe()
    for number in range(5):
        client.act(
            order("lock", target=f"ship_{number}", slot="combat" if number < 3 else "travel"), ticks=70
        )
    assert [name for name, was in zip(OBSERVATIONS[83:], client.used[83:], strict=True) if not was] == []


def test_so_is_every_entry_while_the_ship_is_shot_to_pieces():
    client = Comparing(make_task("duel", "hard", 0))
    while not client.act(ticks=45)["over"]:
        pass
    score = client.episode.score()
    assert score["outcome"] == "defeat" and score["sections_lost"] > 0
