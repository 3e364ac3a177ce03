"""What the pilot sees and hears of mining and cargo."""

import pytest

from components.items import RATIONS, TORPEDO
from engine.perception import perceive
from engine.perception.facts import Kind
from systems.cargo.trade import Deal, make_deal
from tests.audio.listening import listen
from tests.cargo.scenes import BEAM, DOOR, at_the_rock, drop, ore_rock, warship
from tests.support import scene


def test_the_readout_follows_the_beam_s_gate_and_changes_nothing():
    play = at_the_rock().press(BEAM).run(40)
    before, (beam,) = play.game.state_hash, perceive(play.sim, 0).vessel.freight.beams
    assert (beam.deployed, beam.refusal, play.game.state_hash) == (1.0, None, before)
    assert 30.0 < beam.range_m < 100.0
    assert (
        perceive(play.tap("targeting.radar_clear").sim, 0).vessel.freight.beams[0].refusal == "no travel lock"
    )


def test_a_canister_s_contents_are_known_only_from_close_by():
    play = scene(warship("inventory: {StoneOre: 1300}"))
    near = drop(play, {TORPEDO: 1}, (0.0, 115.0, 55.0))
    drop(play, {RATIONS: 1}, (0.0, 900.0, 0.0))
    vessel = perceive(play.sim, 0).vessel
    assert [contact.kind for contact in vessel.contacts] == [Kind.CANISTER] * 2
    (load,) = vessel.freight.loads
    assert (load.number, load.contents, load.fits) == (near, ((play.sim.items[TORPEDO], 1),), False)
    assert (*load.door, load.door_m) == pytest.approx((*DOOR, 100.0), abs=0.01)


def test_the_beam_and_the_intake_are_heard():
    play = listen(warship("inventory: {Rations: 1}"), ore_rock()).lock("rock").press(BEAM).run(40)
    assert make_deal(play.sim, play.sim.find("player"), Deal.JETTISON, RATIONS, 1) is None
    play.release(BEAM).run(80)
    drop(play, {RATIONS: 1}, (-6.0, 18.5, 55.0))
    heard = {"mining_door_open", "mining_pulse", "mining_door_close", "bay_door", "torpedo_launch"}
    assert play.run(2).names() >= heard | {"salvage_pickup"}
