"""The `mining` and `cargo` pages, against the game."""

from components.events import Cue
from components.vec import sub
from content.catalog import load_catalog
from systems.cargo.faces import face_of
from tests.cargo.scenes import BEAM, adrift, at_the_rock, cues, gear, ore_rock, tender, warship
from tests.pilots.pages import examples, says
from tests.pilots.test_manual_examples import act, lock, send


def test_the_order_of_the_ores():
    ores = [item for item in load_catalog().items.values() if item.category == "Raw"]
    by_worth = [item.id for item in sorted(ores, key=lambda item: -item.bid_cr)]
    assert by_worth == ["IronOre", "WaterIce", "CarbonOre", "StoneOre"]


def test_the_places_and_times_of_mining():
    play = at_the_rock()
    sim, parts = play.sim, (gear(play).emitters[0].part, gear(play).intakes[0].part)
    origin = [10.0 * axis for axis in play.seen()["position"]]
    for part, phrase in zip(parts, ("`mining_beam` | [{}, {}, {}]", "long | [{}, {}, {}]"), strict=True):
        x, y, z = sub(face_of(sim, play.sim.find("player"), part).centre, origin)
        says("mining", phrase, x, y, -z, abs=0.01)
    out = play.press(BEAM).until(lambda: cues(play, Cue.BEAM_PULSE) == 1, 100)
    pause = play.until(lambda: cues(play, Cue.BEAM_PULSE) == 2, 100)
    says("mining", "out after {} ticks and then pulses every {} ticks", out, pause, rel=0)
    play.until(lambda: len(adrift(play)) == 2, 600)
    says("mining", "one every {} ticks", play.until(lambda: len(adrift(play)) == 3, 600), rel=0.1)


def test_the_mining_examples_fill_the_hold(real_bench):
    bore, scoop = examples("mining")
    _, bored, scooped = send(real_bench, [warship(), ore_rock(at=(0.0, 0.0, -242.0))], lock(), bore, scoop)
    assert (bored["me"]["cargo"]["items"], scooped["canisters"]) == ([], [])
    says("mining", "a bore gives about {} ore", scooped["me"]["cargo"]["items"][0]["count"], rel=0.2)
    assert scooped["me"]["health"] == bored["me"]["health"]


def test_the_selling_example(real_bench):
    (sale,) = examples("cargo")
    look = act({"aim": "camera.camera_rotate", "delta": [3000, 0]}, {"press": "camera.free_look"}, ticks=1)
    docking = look + lock("camera.free_look") + act({"tap": "flight.dock"}, ticks=2)
    before, after = send(real_bench, [warship("inventory: {IronOre: 25}"), tender()], docking, sale)
    assert before["me"]["docking"]["partner_cargo"]["credits"] == 500
    iron = {"category": "Raw", "mass_g": 10_000, "ask_cr": 16, "bid_cr": 12, "price_lot": 1}
    assert (before["me"]["listings"]["IronOre"], len(before["me"]["listings"])) == (iron, 4)
    cargo = after["me"]["cargo"]
    says(
        "cargo", "sells {} iron ore for {} credits", 25 - cargo["items"][0]["count"], cargo["credits"], rel=0
    )
    assert after["ui"]["pause"] == "Unpaused"
