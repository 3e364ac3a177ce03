import msgspec

from engine.perception import perceive
from engine.readout import read_out
from tests.support import DRIVE, player, scene, ship


def test_a_readout_holds_what_was_perceived_after_the_world_has_moved_on_and_is_json():
    play = scene(player("block_line_warship"), ship("tender", "block_frame_tender", (0, 0, -900)))
    play.lock("tender")
    readout, contacts = read_out(play.sim), perceive(play.sim, 0).vessel.contacts
    play.press(DRIVE).run(60)
    assert readout.vessel.contacts == contacts != perceive(play.sim, 0).vessel.contacts
    vessel = msgspec.json.decode(msgspec.json.encode(readout))["vessel"]
    assert vessel["contacts"][0]["label"] == "tender"
    assert vessel["ports"]["refusal"] == readout.vessel.ports.refusal is not None
    assert vessel["freight"]["beams"][0]["refusal"]
