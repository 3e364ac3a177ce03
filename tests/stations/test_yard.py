"""Rebuilding, swapping, adding and deleting sections, and buying hulls."""

import pytest
from msgspec import msgpack

from components.body import Identity
from components.cargo import CargoGear
from components.seat import Crew
from components.ship import Cargo, Hull, Ship
from components.stations import Station
from components.vec import IDENTITY, distance
from components.weapons import Weapons
from content.refits import Change, base_key, changed_key
from engine.core.saves import SaveError, decode_save, encode_save
from engine.core.saves.envelope import seal, unseal
from systems.flight.docking import rest_helms
from systems.hulls.measure import to_world
from systems.sim import MOST_REFITS_KEPT
from tests.cargo.scenes import adrift, ore_rock
from tests.stations.scenes import at_the_depot, at_the_emporium, do, payloads, refused, reloaded, view, worth
from tests.support import destroy, inline, part_of, section

TO_PORT = (0.0, 0.7071, 0.0, 0.7071)
STICK = inline(
    section("nose", "light_hull", (0, 0, -2)),
    section("neck", "light_hull", (0, 0, -1)),
    section("bridge", "basic_controller", (0, 0, 0)),
    section("drive", "basic_thruster", (0, 0, 1)),
    section("collar", "docking_port", (-1, 0, 0), TO_PORT),
    section("gun", "pdc_kinetic_turret", (0, 0.75, 0)),
)


def ids(play):
    return [each.id for each in play.sim.blueprint(play.of("player", Hull).design).design.sections]


def test_a_lost_section_is_rebuilt_from_the_hold_first_and_then_from_the_stock():
    play = destroy(at_the_depot(STICK, "credits: 1000, inventory: {SectionPanel: 1}"), "player", "drive")
    [offer] = view(play)["station"]["rebuild"]
    assert (offer["sections"], offer["price_cr"], offer["uses"]) == (
        ["drive"],
        60 + 160 + 20,
        {"SectionPanel": 1},
    )
    do(play, "rebuild", section="drive")
    mine, theirs = play.of("player", Cargo), play.of("depot", Cargo)
    assert (mine.credits, mine.items, theirs.credits) == (760, {}, 5240)
    assert (theirs.items["SectionPanel"], theirs.items["DriveBell"]) == (23, 1)
    assert view(play)["me"]["max_acceleration_mps2"] > 0.0
    assert [(each["section"], each["price_cr"]) for each in payloads(play, "OnRebuilt")] == [("drive", 240)]
    assert refused(play, "rebuild", section="drive").startswith("not_needed")


def test_rebuilding_needs_a_live_neighbour_and_revives_a_neutralized_ship():
    play = destroy(at_the_emporium(STICK), "player", "nose", "neck", "gun")
    assert play.of("player", Ship).neutralized
    assert refused(play, "rebuild", section="nose").startswith("unsound")
    for id in ("neck", "nose", "gun"):
        do(play, "rebuild", section=id)
    assert not play.of("player", Ship).neutralized
    assert play.of("player", Crew).keys == {part_of(play, "player", "gun"): ["section.gun"]}


def test_a_swap_keeps_the_id_the_key_and_the_rounds_and_undoing_it_undoes_the_design():
    play = at_the_emporium(STICK)
    built, keys = play.of("player", Hull).design, dict(play.of("player", Crew).keys)
    play.of("player", Weapons).turrets[0].magazine.rounds = 77
    do(play, "swap", section="gun", part="pdc_twin_kinetic_turret_section")
    [turret] = play.of("player", Weapons).turrets
    assert (len(turret.cooldowns_s), turret.magazine.rounds, play.of("player", Crew).keys) == (2, 77, keys)
    [event] = payloads(play, "OnSwapped")
    assert (event["from"], event["to"]) == ("pdc_kinetic_turret_section", "pdc_twin_kinetic_turret_section")
    do(play, "swap", section="gun", part="pdc_kinetic_turret_section")
    assert play.of("player", Hull).design == built


@pytest.mark.parametrize(
    ("name", "fields", "why"),
    [
        (
            "swap",
            {"section": "gun", "part": "light_hull_section"},
            "unsound: light_hull_section is not of the kind",
        ),
        ("swap", {"section": "nose", "part": "light_hull_section"}, "not_needed"),
        ("swap", {"section": "nosey", "part": "tank_hull_section"}, "not_fitted"),
        ("add", {"part": "light_hul_section"}, "no_service: the station does not build"),
        ("add", {"part": "light_hull_section", "at": "gun"}, "no_place: it does not fit on gun: no socket"),
        (
            "add",
            {"part": "light_hull_section", "at": "neck", "socket": "aft"},
            "no_place: it does not fit on neck: the",
        ),
        ("add", {"part": "light_hull_section", "socket": "top"}, "bad_order"),
        ("add", {"part": "mining_beam_section", "at": "collar", "socket": "aft"}, "no_place"),
        ("add", {"part": "capital_thruster_section", "at": "neck", "socket": "port"}, "no_place"),
        ("delete", {"section": "neck"}, "unsound: it would split the ship"),
        ("delete", {"section": "gun"}, "unsound: it is the ship's last gun"),
        ("delete", {"section": "drive"}, "unsound: it would leave too little thrust"),
        ("delete", {"section": "collar"}, "unsound: the ship is docked by that port"),
        ("delete", {"section": "nose"}, "no_room"),
        ("buy_hull", {"hull": "raider"}, "no_stock"),
        ("board", {}, "no_ship"),
    ],
)
def test_a_refused_refit_changes_nothing_and_says_why(name, fields, why):
    assert refused(
        at_the_emporium(STICK, "credits: 9000, inventory: {IronOre: 15}"), name, **fields
    ).startswith(why)


def test_a_yard_needs_its_credits_its_parts_and_a_dock():
    play = at_the_depot(STICK, "credits: 119")
    assert (
        refused(play, "add", part="light_hull_section") == "no_credits: your purse needs 120 credits, has 119"
    )
    assert "1 more TorpedoTube" in refused(play, "add", part="torpedo_section")
    assert refused(play, "add", part="tank_hull_section").startswith("no_service")
    do(play, "undock")
    assert refused(play, "add", part="light_hull_section").startswith("not_docked")


def test_nothing_is_added_in_front_of_a_beam_or_behind_a_drive():
    play = at_the_emporium(STICK)
    do(play, "add", part="mining_beam_section", at="neck", socket="starboard")
    why = refused(play, "add", part="light_hull_section", at="nose", socket="starboard")
    assert why.endswith("it would block mining_beam_1")
    do(play, "add", part="light_hull_section", at="bridge", socket="bottom")
    do(play, "add", part="basic_thruster_section", at="light_hull_1")
    assert play.sim.blueprint_of(play.sim.find("player")).design.sections[-1].position == (0.0, -1.0, 1.0)


def test_an_added_cell_adds_hold_until_the_drive_can_bear_no_more():
    play = at_the_emporium(STICK)
    play.of("depot", Cargo).items["SectionPanel"] = 200
    for _ in range(58):
        do(play, "add", part="light_hull_section")
    assert play.of("player", Cargo).capacity_g == 6_000_000
    assert "too little thrust" in refused(play, "add", part="light_hull_section")
    do(play, "add", part="basic_thruster_section")
    do(play, "add", part="light_hull_section")


def test_a_new_gun_starts_empty_and_loads_from_the_hold():
    play = at_the_emporium(STICK, "credits: 9000, inventory: {PdcRound: 150}")
    do(play, "add", part="pdc_kinetic_turret_section")
    assert [each.magazine.rounds for each in play.of("player", Weapons).turrets] == [500, 0]
    assert [each.magazine.rounds for each in play.run(200).of("player", Weapons).turrets] == [500, 150]
    assert play.of("player", Crew).keys[len(ids(play)) - 1] == ["MouseLeft"]


def test_a_deletion_renumbers_the_parts_and_moves_and_mends_nothing():
    play = at_the_emporium(STICK)
    do(play, "add", part="mining_beam_section", at="neck")
    do(play, "mine")
    hull = play.run(30).of("player", Hull)
    hull.hp[part_of(play, "player", "drive")], origin = (
        11.0,
        to_world(play.of("player"), hull, (0.0, 0.0, 0.0)),
    )
    assert do(play, "delete", section="nose").words == "Deleted nose, which left 1 SectionPanel."
    assert distance(to_world(play.of("player"), hull, (0.0, 0.0, 0.0)), origin) < 1e-6
    assert hull.hp[part_of(play, "player", "drive")] == 11.0
    assert [each.part for each in play.run(3).of("player", CargoGear).emitters] == [len(ids(play)) - 1]
    assert view(play)["me"]["docking"]["connection"]["my_port"] == "collar"
    assert [(each["hull"], each["section"]) for each in payloads(play, "OnStripped")] == [("player", "nose")]


def test_ships_that_were_changed_alike_share_a_blueprint_and_a_save_keeps_the_changes():
    play = at_the_emporium()
    built = play.of("player", Hull).design
    do(play, "add", part="light_hull_section")
    do(play, "swap", section="mining_beam", part="long_mining_beam_section")
    key, again = play.of("player", Hull).design, reloaded(play)
    assert base_key(key) == built != key and play.sim.blueprint(key) is play.sim.blueprint(key[:-1] + "]")
    assert ids(again) == ids(play) and again.run(20).game.encode() == play.run(20).game.encode()


@pytest.mark.parametrize(
    "changes", ["[", '[["x","no_such_section"]]', '[["x",null]]', '[["x","light_hull_section"]]']
)
def test_a_save_whose_changes_make_no_sense_is_refused(changes):
    play = at_the_depot(STICK)
    body = msgpack.decode(unseal(encode_save(play.game))[0])
    play.of("player", Hull).design += "+" + changes
    with pytest.raises(SaveError):
        decode_save(seal(msgpack.encode(body | {"state": play.game.encode()})), play.sim.catalog)


def test_a_bought_hull_is_boarded_and_the_old_one_waits_with_its_cargo():
    play = destroy(at_the_emporium(STICK, "credits: 50000, inventory: {IronOre: 15}"), "player", "nose")
    offer, old_hp = view(play)["station"]["hulls"][0], list(play.of("player", Hull).hp)
    do(play, "buy_hull", hull="salvage_hauler")
    cargo = play.of("player", Cargo)
    assert (cargo.credits, cargo.items) == (50000 - offer["price_cr"], {}) and cargo.capacity_g > 5_000_000
    assert play.of("player", Identity).name == offer["name"] == payloads(play, "OnShipBought")[0]["hull"]
    assert play.of("depot", Station).hulls == ["interceptor"]
    assert view(play)["station"]["parked"][0]["items"] == {"IronOre": 15}
    play, rich = reloaded(play.run(2)), worth(play)
    do(play, "board")
    assert (play.of("player", Hull).hp, play.of("player", Cargo).items, worth(play)) == (
        old_hp,
        {"IronOre": 15},
        rich,
    )
    do(play, "board")
    do(play, "undock")
    do(play, "lock", target="depot", slot="travel")
    hp = list(play.of("player", Hull).hp)
    do(play.run(120), "dock")
    assert play.of("player", Hull).hp == hp


def ore_out_in_twenty_seconds(*refits):
    play = at_the_emporium("mining_tug", "credits: 9000", ore_rock(at=(0.0, 5000.0, -275.0), radius=40.0))
    for name, fields in refits:
        do(play, name, **fields)
    do(play, "undock")
    body = play.of("player")
    body.position, body.rotation = (0.0, 5000.0, 0.0), IDENTITY
    rest_helms(play.sim, [play.sim.find("player")])
    do(play, "lock", target="rock", slot="travel")
    do(play.run(100), "mine")
    return sum(stacks["IronOre"] for stacks in adrift(play.run(1200)))


def test_a_better_beam_and_a_second_one_send_out_more_ore():
    stock = ore_out_in_twenty_seconds()
    longer = ore_out_in_twenty_seconds(
        ("swap", {"section": "mining_beam", "part": "long_mining_beam_section"})
    )
    doubled = ore_out_in_twenty_seconds(("add", {"part": "mining_beam_section"}))
    assert stock > 0 and longer >= 1.15 * stock and doubled >= 1.4 * stock


def test_only_the_latest_refitted_designs_stay_compiled():
    sim = at_the_depot(STICK).sim
    built = sim.blueprint_of(sim.find("player"))
    changes = (
        Change(f"cell_{n}", "light_hull_section", (1.0, 0.0, 0.0)) for n in range(MOST_REFITS_KEPT + 2)
    )
    first, *_, last = [sim.blueprint(changed_key(sim.catalog, built.key, each)) for each in changes]
    assert [sim.blueprint(each.key) is each for each in (built, last, first)] == [True, True, False]


def test_a_solar_panel_holds_nothing():
    play = at_the_emporium("mining_tug", "credits: 1000")
    hold_g = play.of("player", Cargo).capacity_g
    [offer] = (each for each in view(play)["station"]["add"] if each["part"] == "solar_panel_section")
    do(play, "add", part="solar_panel_section")
    assert "solar_panel_1" in ids(play) and offer["gives"].startswith("no hold")
    assert play.of("player", Cargo).capacity_g == hold_g
