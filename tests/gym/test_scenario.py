"""`Voidhelm/Scenario`: its targets, levels, rewards and states; and the basic tasks' shaping."""

import copy
import json

import gymnasium
import msgspec
import pytest

from bench.cli import main
from bench.gym import states
from bench.gym.episode import Episode
from bench.runs.audit import read_events
from bench.tasks import BASICS, TASKS, make_task
from bench.tasks.situation import size_up
from components.body import Body
from engine import SaveError, UserError
from tests.gym.harness import POLICIES, make, play
from tests.gym.policies import restless, wishing
from tests.support import ORIGIN, beacon, player, scenario_text, section, ship

pytestmark = pytest.mark.filterwarnings("error")
IDLE = wishing()
SCORED = scenario_text(
    player("block_cutter"), beacon("mark", "(0, 0, -900)"), ship("other", "mine", "(300, 0, 0)")
).replace("events:", 'goal: "Go.", points: "10 * level() + otherwise(speed(player), 0)", events:', 1)
MOD = f"""[Ship((id: "mine", name: "Mine", design: (sections: [{section("a", "light_hull", ORIGIN)}])))]"""


def scenario(target, **options):
    return gymnasium.make("engine.env:Voidhelm/Scenario", target=target, **options)


@pytest.fixture
def files(tmp_path):
    (tmp_path / "it.content.ron").write_text(SCORED)
    (tmp_path / "mod.content.ron").write_text(MOD)
    (tmp_path / "task.content.ron").write_text(SCORED.replace('"mine"', '"block_cutter"'))
    return tmp_path


@pytest.mark.parametrize(
    ("target", "mods"), [("{}/it.content.ron", ["{}/mod.content.ron"]), ("task:{}/task.content.ron:3", [])]
)
def test_a_policy_reaches_the_same_state_and_points_under_the_referee(files, target, mods):
    target, mods = target.format(files), [mod.format(files) for mod in mods]
    env = scenario(target, mods=mods, ticks=121)
    first = env.reset(seed=2) and env.unwrapped.episode.points[0]
    results = play(env, restless, 2)
    flags = ["--seed", "2", "--ticks", "121", "--ui", "quiet", "--out", str(files / "run")]
    assert (
        main(
            [
                "play",
                target,
                "--agent",
                f"policy:{POLICIES}:restless",
                *flags,
                *(f"--mod={mod}" for mod in mods),
            ]
        )
        == 0
    )
    hashes = [each["state_hash"] for each in read_events(files / "run/audit.jsonl") if "state_hash" in each]
    points = json.loads((files / "run/score.json").read_text())["points"]
    assert hashes[-1] == env.unwrapped.state_hash and results[-1][4]["points"] == points != first
    assert sum(result[1] for result in results) == pytest.approx(points - first)


@pytest.mark.parametrize("target", ["hunt", *(f"task:{name}" for name in TASKS if name not in BASICS)])
def test_any_target_steps_within_its_spaces_and_restores(target):
    env = scenario(target)
    seen = play(env, restless, 60, 3)[-1][0]
    assert seen in env.observation_space and seen.any()
    before = env.unwrapped.state_hash
    assert (env.reset(options={"state": env.unwrapped.save_state()})[0] == seen).all()
    assert env.unwrapped.state_hash == before


def test_a_level_lasts_until_it_is_changed_and_a_state_keeps_its_own(files):
    env = scenario(f"task:{files}/task.content.ron")
    assert env.reset(options={"level": 4}) and env.step(IDLE)[4]["points"] == 40
    state = env.unwrapped.save_state()
    env.unwrapped.level = 7
    assert env.step(IDLE)[4]["points"] == 40
    assert env.reset(options={"state": state}) and env.step(IDLE)[4]["points"] == 40
    assert env.reset() and env.step(IDLE)[4]["points"] == 70
    with pytest.raises(ValueError, match=r"unknown level '21': use '1', .*'20'"):
        env.reset(options={"level": 21})


def test_the_step_limit_follows_the_level_and_serves_gymnasiums_wrappers():
    env = make("dock", ticks_per_step=7)
    assert env.spec.max_episode_steps == -(-(make_task("dock", "easy").budget.ticks - 1) // 7)
    env.reset(options={"level": "hard"})
    assert env.unwrapped.spec.max_episode_steps == -(-(make_task("dock", "hard").budget.ticks - 1) // 7)
    timed = gymnasium.wrappers.TimeAwareObservation(make("dock", ticks=25), normalize_time=True)
    assert [result[0][-1] for result in play(timed, lambda _: IDLE, 0)] == [0.25, 0.5, 0.75, 1.0]


def test_a_reward_function_is_given_the_view_and_its_faults_stop_the_step():
    env = make("dock", reward=lambda view: view["tick"] + len(view["contacts"]))
    assert [result[1] for result in play(env, lambda _: wishing(drive=1), 0, 2)] == [8.0, 14.0]
    for function, error, words in [
        (lambda view: view["score"], KeyError, "score"),
        (lambda _: float("nan"), ValueError, "gave nan at tick 7"),
        (lambda _: None, ValueError, "gave None"),
    ]:
        with pytest.raises(error, match=words):
            play(make("dock", reward=function), lambda _: IDLE, 0, 1)


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({}, ValueError, "target is what `bench play` takes"),
        ({"target": "hnut"}, UserError, "hunt"),
        ({"target": "task:dok"}, UserError, "park, orbit"),
        ({"target": "no/such.ron"}, UserError, "no such file"),
        ({"target": "arena:duel"}, UserError, "parallel_env"),
        ({"target": "hunt", "reward": "points"}, ValueError, "has no points"),
        ({"target": "hunt", "level": 3}, ValueError, "unknown option 'level': use 'target', 'mods'"),
    ],
)
def test_a_bad_target_is_named(options, error, words):
    with pytest.raises(error, match=words):
        gymnasium.make("engine.env:Voidhelm/Scenario", **options)


def test_a_state_outlasts_its_tasks_version_and_one_from_elsewhere_is_checked(monkeypatch):
    env = make("park").unwrapped
    play(env, restless, 3, 2)
    state, before = env.save_state(), env.state_hash
    sim = env.episode.core.sim
    sim.of(sim.find("player"), Body).mass = -1.0
    unsound = env.save_state()
    changed = msgspec.msgpack.decode(state)
    changed["text"] = changed["text"].replace('"wren_trainer"', '"nothing"')
    states._vouched.clear()
    monkeypatch.setattr(TASKS["park"], "version", 99)
    monkeypatch.setattr(TASKS["park"], "lay_out", None)
    for bad, words in ((unsound, "out of range"), (msgspec.msgpack.encode(changed), "nothing")):
        with pytest.raises(SaveError, match=words):
            env.reset(options={"state": bad})
    assert env.reset(options={"state": state}) and env.state_hash == before


def potential_with(episode, change):
    view = copy.deepcopy(episode.view())
    change(view)
    return episode.task.potential(size_up(view, episode.task.target, 1))


def test_escort_pays_for_each_raider_that_is_beaten_and_charges_nothing_for_one_that_comes():
    episode, before = Episode(make_task("escort", "hard", 0)), None
    while not episode.situation.hostiles:
        before = episode.task.potential(episode.situation)
        episode.step(30), episode.size_up()
    now = episode.task.potential(episode.situation)
    assert now > before and len(episode.situation.hostiles) < episode.situation.figure("raiders")
    for foe in episode.situation.hostiles:

        def beat(view, id=foe["id"]):
            next(ship for ship in view["contacts"] if ship["id"] == id)["defeated"] = True
            view["objectives"][0]["progress"]["raiders"] += 1

        assert potential_with(episode, beat) > now + 0.03


def test_prospect_pays_for_every_unit_of_ore_up_to_the_quota():
    episode = Episode(make_task("prospect", "hard", 0))
    ore, quota = episode.situation.ore, int(episode.situation.figure("quota"))

    def holding(aboard, adrift=0):
        def change(view):
            view["me"]["cargo"]["items"] = [{"item": ore, "count": aboard}]
            near = {
                "id": 1,
                "distance_m": 5.0,
                "bearing_deg": [0, 0],
                "stacks": [{"item": ore, "count": adrift}],
            }
            view["canisters"] = [near] if adrift else []

        return potential_with(episode, change)

    rising = [holding(count) for count in range(quota + 1)]
    assert rising == sorted(set(rising)) and holding(quota + 5) == rising[-1]
    assert all(holding(count) < holding(count, 1) < holding(count + 1) for count in range(quota))
