"""The sensor camera shows what is there, and nothing of how it came to be."""

import gymnasium
import numpy as np
import pytest

from bench.tasks.situation import RANGE
from components.body import Body
from components.ship import Hull
from engine.render.sensor.shot import Segment
from tests.gym.harness import make, play
from tests.gym.policies import gunner, wishing
from tests.support import beacon, planet, player, rock, scenario_text, ship

CHANNELS = ["colour", "depth", "segmentation"]


def looking_at(tmp_path, *things, fog=False):
    text = scenario_text(player("block_cutter"), *things).replace(
        "events:", f"fog: {str(fog).lower()}, events:", 1
    )
    (file := tmp_path / "it.content.ron").write_text(text)
    return gymnasium.make("engine.env:Voidhelm/Scenario", target=file, obs_type=CHANNELS, size=(96, 64))


def test_each_thing_has_its_place_its_range_and_its_segment(tmp_path):
    env = looking_at(
        tmp_path,
        planet("globe", 1000, "(0, 0, -30000)", mass=1.0),
        planet("moon", 300, "(0, -1000, -2000)", mass=1.0),
        rock("stone", 20, "(-500, 0, -1000)"),
        ship("foe", at="(150, 0, -300)", extra="allegiance: Enemy"),
        ship("far", at="(-4500, 4500, -9000)", extra="allegiance: Neutral"),
        beacon("mark", "(0, 2500, -5000)"),
        ship("astern", at="(0, 0, 400)", extra="allegiance: Player"),
    )
    seen = env.reset(seed=0)[0]
    segments, depth = seen["segmentation"][:, :, 0], seen["depth"][:, :, 0]
    # With 90 degrees over 64 rows, a slope of one half is 16 pixels from the centre.
    places = {
        Segment.ROCK: (32, 32),
        Segment.HOSTILE: (32, 64),
        Segment.NEUTRAL: (16, 32),
        Segment.BEACON: (16, 48),
    }
    assert set(segments.flat) == {Segment.NOTHING, Segment.PLANET, *places}
    for segment, place in places.items():
        assert np.argwhere(segments == segment).mean(axis=0) + 0.5 == pytest.approx(place, abs=1.5)
    assert segments[32, 48] == segments[48, 48] == Segment.PLANET and depth[32, 48] == 255
    assert depth[segments == Segment.BEACON].tolist() == [round(255 * RANGE(np.hypot(2500, 5000)))]
    assert depth[48, 48] == pytest.approx(255 * RANGE(np.hypot(1000, 2000) - 300), abs=2)
    assert (depth[segments == Segment.NOTHING] == 255).all()
    assert seen["colour"][segments > 0].mean() > 2 * seen["colour"][segments == 0].mean()


@pytest.mark.parametrize("fog", [False, True])
def test_fog_hides_a_ship_and_a_lost_ship_sees_nothing(tmp_path, fog):
    env = looking_at(tmp_path, ship("foe", at="(0, 0, -150000)", extra="allegiance: Enemy"), fog=fog)
    assert (env.reset(seed=0)[0]["segmentation"] == Segment.HOSTILE).sum() == (not fog)
    sim = env.unwrapped.episode.core.sim
    sim.retire(sim.find("player"))
    assert not any(channel.any() for channel in env.step(wishing())[0].values())


def test_a_restored_state_gives_the_same_pixels_in_a_fight_and_beside_a_film():
    env, other = (
        make("duel", obs_type=["vector", *CHANNELS], render_mode="rgb_array", size=(48, 48), graphics="low")
        for _ in "ab"
    )
    env.reset(seed=0)
    sim = env.unwrapped.episode.core.sim
    sim.of(sim.find("raider"), Body).position = (0.0, 0.0, -200.0)
    seen = first = env.step(wishing())[0]
    while all(sim.of(sim.find("raider"), Hull).hp):
        seen, *_, info = env.step(gunner(seen["vector"]))
    assert "hit" in [event["what"] for event in info["events"]] and Segment.ROUND in seen["segmentation"]
    play(other, lambda _: wishing(yaw=1), 5, 2), other.render()
    state = {"state": env.unwrapped.save_state()}
    restored, _ = other.reset(options=state)[0], env.reset(options=state)
    assert all((restored[name] == seen[name]).all() and (first[name] != seen[name]).any() for name in seen)
    assert (other.render() == env.render()).all(), "a renderer that is kept must remember nothing"
