import pytest

from components.cargo import Spoil
from components.events import Cue, Cut
from components.items import CARBON_ORE, IRON_ORE, STONE_ORE, WATER_ICE
from components.scenery import Rock
from components.vec import distance, sub
from components.weapons import Damage
from engine.core.game import CoreGame
from engine.screens.entry import screens_of
from systems.cargo.mining import sight_beam
from tests.cargo.scenes import (
    BEAM,
    adrift,
    all_items,
    at_the_rock,
    canister_bodies,
    cues,
    gear,
    ore_rock,
    warship,
)
from tests.support import Play, beacon, destroy, loose_round, part_of, scene, ship


def refusal(play):
    return sight_beam(play.sim, play.sim.find("player"), part_of(play, "player", "mining_beam")).refusal


def pulses(play):
    return cues(play, Cue.BEAM_PULSE)


def test_the_beam_pulses_once_deployed_and_then_each_second_with_weapons_cold():
    play = at_the_rock().press(BEAM)
    assert play.until(lambda: pulses(play) == 1, 60) == 36
    assert play.until(lambda: pulses(play) == 2, 90) == 60
    assert not play.seen()["weapons_hot"]


def test_release_reverses_the_deployment_from_wherever_it_is():
    play = at_the_rock().press(BEAM).run(20).release(BEAM).run(5)
    assert gear(play).emitters[0].deployed == pytest.approx(15 / 36, abs=1e-3)
    assert play.press(BEAM).until(lambda: pulses(play), 60) == 21
    assert (cues(play, Cue.BEAM_DEPLOY), cues(play, Cue.BEAM_STOW)) == (2, 1)


def test_tapping_the_key_pulses_no_faster_than_holding_it():
    play = at_the_rock().press(BEAM).run(36)
    for _ in range(20):
        play.release(BEAM).run().press(BEAM).run(2)
    assert pulses(play) == 2


@pytest.mark.parametrize(
    ("rock", "target", "reason"),
    [
        ({}, None, "no travel lock"),
        ({}, "mark", "the travel lock is not an asteroid"),
        ({"kind": "plain"}, "rock", "the rock has no ore"),
        ({"extra": "invulnerable: true"}, "rock", "the rock cannot be cut"),
        ({"at": (10.0, 10.0, -330.0)}, "rock", "the rock is out of reach"),
        ({"at": (190.0, 10.0, -75.0)}, "rock", "the beam misses the rock"),
    ],
)
def test_a_pulse_that_lacks_something_is_silent_and_the_gate_says_what(rock, target, reason):
    play = scene(warship(), ore_rock(**rock), beacon("mark", (0.0, 900.0, 0.0)))
    (play.lock(target) if target else play).press(BEAM).run(100)
    assert refusal(play) == reason
    assert not pulses(play)
    assert not play.of("rock", Rock).revision


def test_the_first_pulse_takes_nothing_and_each_later_one_an_item_for_each_voxel():
    play = at_the_rock()
    whole = play.of("rock", Rock).voxels
    play.press(BEAM).run(37)
    assert (pulses(play), all_items(play), play.of("rock", Rock).voxels) == (1, {}, whole)
    play.run(60)
    assert 5 <= all_items(play)[IRON_ORE] == whole - play.of("rock", Rock).voxels <= 11


@pytest.mark.parametrize(("kind", "ore"), [("rock", STONE_ORE), ("ice", WATER_ICE), ("carbon", CARBON_ORE)])
def test_each_kind_of_rock_gives_its_own_ore(kind, ore):
    assert list(all_items(at_the_rock(kind=kind).press(BEAM).run(100))) == [ore]


def test_only_the_locked_rock_stops_the_beam():
    play = at_the_rock(ship("screen", "block_wreck_plate", (10.0, 30.0, -400.0)))
    play.of("screen").position = (22.0, 10.0, -105.0)
    assert refusal(play) is None


def test_a_weapon_crater_yields_nothing():
    play = at_the_rock()
    loose_round(play, (10.0, 10.0, -120.0), (0.0, 0.0, -1000.0), 1.0, Damage.KINETIC, 40.0)
    assert play.run(60).of("rock", Rock).revision
    assert not all_items(play)


def test_ore_leaves_back_along_the_beam_with_the_rock_s_motion():
    play = at_the_rock(extra="initial_velocity: (0.5, 0, 0)").press(BEAM)
    play.until(lambda: adrift(play), 100)
    cut, body = [event for event in play.events if isinstance(event, Cut)][-1], canister_bodies(play)[0]
    assert body.velocity == pytest.approx((0.5, 0.0, 2.0), abs=1e-3)
    assert sub(body.position, cut.position) == pytest.approx((0.0, 0.0, 10.0), abs=0.1)


def test_a_bore_s_ore_all_comes_out_one_full_canister_at_a_time():
    play = at_the_rock().press(BEAM).run(37 + 8 * 60).release(BEAM).run()
    mined = all_items(play)
    play.of("player").position = (0.0, 300.0, 0.0)
    play.until(lambda: not play.sim.query(Spoil), 3000)
    counts, bodies = [stacks[IRON_ORE] for stacks in adrift(play)], canister_bodies(play)
    assert sum(counts) == mined[IRON_ORE] > 60
    assert max(counts) == 20
    assert min(distance(a.position, b.position) for a in bodies for b in bodies if a is not b) >= 12.4
    assert all(body.velocity == pytest.approx((0.0, 0.0, 2.0), abs=0.01) for body in bodies)


def test_ore_outlasts_a_rock_that_is_destroyed():
    play = at_the_rock(radius=8.0, at=(10.0, 10.0, -150.0)).press(BEAM).run(340).release(BEAM)
    loose_round(play, (10.0, 10.0, -210.0), (0.0, 0.0, 1000.0), 1.0, Damage.KINETIC, 5000.0)
    play.until(lambda: not play.sim.find("rock"), 400)
    mined = all_items(play)
    assert play.sim.query(Spoil)
    play.of("player").position = (0.0, 300.0, 0.0)
    play.until(lambda: not play.sim.query(Spoil), 1200)
    assert sum(stacks[IRON_ORE] for stacks in adrift(play)) == mined[IRON_ORE]


def test_a_beam_that_is_shot_away_stops():
    play = at_the_rock().press(BEAM).run(40)
    assert pulses(destroy(play, "player", "mining_beam").run(120)) == 1


def test_a_state_encoded_while_mining_goes_on_to_the_same_hashes():
    play = at_the_rock().press(BEAM).run(230)
    assert adrift(play)
    assert play.sim.query(Spoil)
    copy = Play(CoreGame.decode(play.sim.catalog, play.game.encode(), screens=screens_of))
    for _ in range(8):
        assert copy.run(50).game.state_hash == play.run(50).game.state_hash
    assert len(adrift(copy)) > 1
