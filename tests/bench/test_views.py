"""The brief view, the picture, and branches, against the real game."""

import base64
import copy
import io
import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from bench.agents.local import LocalAgent
from bench.client import order
from bench.commands.play import Entrant, play_seats
from bench.display.console import Console
from bench.referee.brief import brief
from bench.referee.process import Launch
from bench.runs.target import Target
from bench.support.budget import Budget
from engine import Game
from engine.render.stills import Stills
from tests.bench.harness import Run
from tests.bench.matches import Scripted, hashes, match, scenario
from tests.perception.fogged import fog_text
from tests.support import beacon, game_from_text, planet, player, rock, scenario_text, ship

STANDING = (
    "me",
    "fleet",
    "contacts",
    "lost_contacts",
    "ordnance",
    "objectives",
    "outcome",
    "inputs",
    "points",
)


def by_name(value):
    """A view with each list of records as an object, and without what is null or never brief."""
    if isinstance(value, list) and value and isinstance(value[0], dict):
        value = {str(each.get("id", each.get("item"))): each for each in value}
    if isinstance(value, dict):
        return {key: by_name(each) for key, each in value.items() if each is not None}
    return {} if value == [] else value


def patched(known, told):
    """What a reader knows who follows the manual."""
    if not (isinstance(told, dict) and isinstance(known, dict)):
        return by_name(told)
    merged = known | {key: patched(known.get(key), each) for key, each in told.items()}
    return {key: each for key, each in merged.items() if each not in (None, "gone")}


@pytest.mark.parametrize("name", ["hunt", "arena_duel"])
def test_a_reader_of_brief_views_knows_every_threat_lock_wound_and_objective(name):
    game = Game(name, seed=3)
    game.step()
    before = game.view()
    known, log, told_keys = by_name(before), [each["id"] for each in before["objective_log"]], set()
    for turn in range(60):
        for seat in range(game.seats):
            rivals = [each["id"] for each in game.view(seat)["contacts"]]
            for do in ("face", "lock") if rivals and turn % 4 == 0 else ():
                game.order(do, target=rivals[0], seat=seat, **({"slot": "combat"} if do == "lock" else {}))
            game.order("burn", on=4 < turn < 12, seat=seat)
            game.order("fire", seat=seat)
        game.step(30)
        now = game.view()
        told = json.loads(json.dumps(brief(before, now)))
        known = patched(known, told)
        assert {key: known.get(key) for key in STANDING} == {key: by_name(now).get(key) for key in STANDING}
        assert told.get("events", []) == now["events"]
        log += [each["id"] for each in told.get("objective_log", ())]
        told_keys |= {*(told.get("me") or ())}
        before = now
    assert log == [each["id"] for each in now["objective_log"]]
    assert {"combat_lock", "sections"} <= told_keys


def test_a_brief_view_leaves_out_what_stands_and_tells_of_a_rock_only_while_it_matters():
    game = Game(
        ron=scenario_text(player(), rock("near", 50.0, (0, 0, -1500)), rock("aside", 50.0, (1500, 0, 0)))
    )
    game.step()
    first = game.view()
    game.step(5)
    assert brief(first, game.view()) == {}
    game.press("flight.main_drive")
    game.step(90)
    burning = game.view()
    assert [*brief(first, burning)["bodies"]] == ["near"]
    assert brief(burning, burning) == {"inputs": {"held": ["flight.main_drive"]}}
    assert brief(burning, first)["bodies"] == {"near": "gone"}


def test_only_the_new_radio_lines_are_told_when_old_ones_have_scrolled_away():
    before = Game(ron=scenario_text(player())).view()
    now = copy.deepcopy(before)
    lines = [{"speaker": "Tower", "text": str(number)} for number in range(15)]
    before["comms"], now["comms"] = lines[:12], lines[3:]
    assert brief(before, now) == {"comms": lines[12:]}


class Asking(LocalAgent):
    name, is_scripted = "asking", False

    def __init__(self, *requests):
        self._requests = requests

    def fly(self, client, referee):
        self.replies = [client.ask(*request) for request in self._requests]
        client.finish()


def seat(path, *agents_and_views):
    entrants = [Entrant(agent, Budget(), view) for agent, view in agents_and_views]
    launch = Launch(Target.parse(str(path), []), 7)
    return Run(Path("run"), play_seats(launch, entrants, "Win.", Path("run"), Console("quiet")))


def test_each_seat_of_a_match_is_shown_its_own_kind_of_view_and_the_match_replays(real_bench):
    turn = ("act", {"gestures": [order("turn", up_deg=30)], "until": "done"})
    terse = Asking(turn, turn, ("observe", {"image": True}), turn)
    eyes = Asking(("observe", {"expand": ["all"]}), ("act", {"ticks": 25}), ("act", {"ticks": 900}))
    run = seat(scenario(), (terse, "brief"), (eyes, "pixels"))
    assert run.status == 0
    assert ["brief" in each for each in terse.replies] == [False, True, False, True]
    assert [each.get("until") for each in terse.replies] == ["done"] * 4
    assert ["image" in each for each in terse.replies] == [False, False, True, False]
    for reply in eyes.replies:
        assert {*reply} == {"tick", "game_seconds", "over", "ended_by", "budget_left", "goal", "image"}
    assert [each["tick"] for each in eyes.replies] == [1, 26, 926]
    png = base64.b64decode(eyes.replies[1]["image"]["data"])
    assert Image.open(io.BytesIO(png)).size == (768, 576)
    audited = [event["reply"]["ok"].get("image") for event in run.events("agent_reply") if event["seat"] == 1]
    assert audited[1] == {"media_type": "image/png", "file": "pictures/seat1-000026.png"}
    assert (run.dir / audited[1]["file"]).read_bytes() == png
    assert real_bench("replay", run.dir).out.endswith("replay_match\n")


def test_where_nothing_can_be_drawn_an_image_is_refused_and_the_run_goes_on(real_bench, monkeypatch):
    monkeypatch.setenv("PYGLET_HEADLESS_DEVICE", "99")
    agent = """
        try:
            Client().observe(image=True)
        except Refused as refusal:
            keep(str(refusal))
        keep(Client().act()["tick"])
    """
    run = real_bench.play(scenario="hunt", agent=agent)
    assert "99" in run.kept[0] and run.kept[1] == 31 and run.status == 0


def test_a_still_depends_on_its_tick_alone_and_shows_nothing_that_fog_hides():
    def still(text, *earlier_ticks):
        game = game_from_text(text)
        for tick in range(1, 31):
            game.step()
            if tick in earlier_ticks:
                stills.take(game)
        return np.array(Image.open(io.BytesIO(stills.take(game))))

    stills = Stills(0)
    cover = planet("cover", 300.0, (0, 500, -2500), mass=1.0)
    hidden = [rock("far", 400.0, (-30_000, 0, -90_000)), ship("lurker", at=(9000, 0, -40_000))]
    bare = still(fog_text(player(), cover))
    assert np.array_equal(bare, still(fog_text(player(), cover), 1, 20))
    assert np.array_equal(bare, still(fog_text(player(), cover, *hidden)))
    assert not np.array_equal(*(still(scenario_text(player(), cover, *each)) for each in ([], hidden)))


def test_a_still_points_to_a_beacon_that_is_astern():
    stills, pictures = Stills(0), []
    for things in ([], [beacon("mark", (100, 0, 900))]):
        game = game_from_text(scenario_text(player(), *things))
        game.step()
        pictures.append(stills.take(game))
    assert pictures[0] != pictures[1]


def test_a_branch_takes_over_in_mid_act_names_its_parent_and_replays_alone(real_bench):
    parent = real_bench(
        "play", "task:park:easy", "--seed", 3, "--agent", "random", "--ticks", 200, "--out", "a"
    )
    assert parent.score["turns"] > 20
    agent = real_bench.agent("keep(Client().observe()); Client().act(ticks=3)")
    run = real_bench("play", "--from", "a@94", "--agent", agent, "--out", "b")
    [view] = run.kept
    assert (view["tick"], view["budget_left"]["ticks"]) == (94, 106)
    assert run.score["parent"] == run.events("run_start")[0]["parent"] == {"run": "a", "tick": 94}
    own, inherited = (
        [(each["tick"], each["state_hash"]) for each in one.events("channel_in")] for one in (run, parent)
    )
    assert own[:-2] == inherited[: len(own) - 2] and own[-3][0] < 94 < inherited[len(own) - 2][0]
    for words, cause in (
        (["a@201"], "it ends at tick 200"),
        (["a@200"], "give more --ticks"),
        (["a"], "RUN@TICK"),
        (["a@5", "hunt"], "its own scenario"),
    ):
        refused = real_bench("play", "--from", *words, "--out", "c")
        assert (refused.status, cause in refused.err, Path("c").exists()) == (1, True, False), refused.err
    parent.dir.rename("gone")
    assert real_bench("replay", run.dir).out.endswith("replay_match\n")


def test_a_match_branches_with_a_new_agent_in_each_seat(real_bench):
    turning = order("turn", up_deg=20)
    parent = match("a", scenario(), Scripted(7, turning), Scripted(30, turning))
    assert real_bench("match", "--from", "a@45", "--seat", "idle", "--seat", "idle", "--out", "b").status == 0
    run = Run(Path("b"))
    early = [each for each in hashes(parent) if each[1] < 45]
    assert hashes(run)[: len(early)] == early
    assert [each[:2] for each in hashes(run)[len(early) :]] == [(0, 45), (1, 45), (0, 120), (1, 120)]
    assert real_bench("replay", run.dir).out.endswith("replay_match\n")
    assert "bench match" in real_bench("play", "--from", "a@45").err
