"""Scripts that read an event's fields, pay, and edit holds; and the events of cargo and credits."""

import pytest

from components.ship import Cargo, Hull
from content.catalog import load_catalog
from engine.core.saves import decode_save, encode_save
from engine.core.saves.envelope import SaveError
from engine.core.saves.slots import load_slot, save_slot
from systems.cargo.repair import repair
from systems.cargo.trade import Deal, make_deal
from tests.cargo.scenes import BEAM, adrift, drop, ore_rock, tender, warship
from tests.content.pieces import write, write_mod
from tests.script.scene import Scene, count, log, on, put, scenario, ship, start, when
from tests.support import game_from_file

GEM = """Item((id: "m/gem", name: "Gem", about: "A", category: Raw, mass_g: 300000,
    ask_cr: 10, bid_cr: 7, price_lot: 10))"""


def fields(scene, event):
    return [payload for name, payload in scene.signals if name == event]


def grant(amount, ship="a"):
    return f'GrantCredits((ship: "{ship}", amount: {amount}))'


def edit(action, count, ship="a", item="Torpedo"):
    return f'{action}((ship: "{ship}", item: "{item}", count: {count}))'


def after(*actions):
    told = put("told", "event.action + ' ' + event.id + ' ' + event.reason")
    holder = ship("a", extra="credits: 100, inventory: {Torpedo: 2}")
    scene = Scene(start(holder, put("told", "''"), *actions), on("OnActionRefused", told)).run(1)
    return scene.of("a", Cargo).credits, scene.of("a", Cargo).items, scene["told"]


def test_grants_and_edits_apply_in_order():
    actions = (
        grant(50),
        grant(-150),
        edit("GiveItems", 3),
        edit("TakeItems", 5),
        edit("GiveItems", 1, item="Medkit"),
    )
    assert after(*actions) == (0, {"Medkit": 1}, "")


@pytest.mark.parametrize(
    ("action", "told"),
    [
        (grant(-101), "GrantCredits a insufficient_credits"),
        (grant(2**32 - 100), "GrantCredits a credit_overflow"),
        (grant(1, "b"), "GrantCredits b unknown_ship"),
        (edit("GiveItems", 14), "GiveItems a hold_full"),
        (edit("TakeItems", 3), "TakeItems a short_items"),
        (edit("TakeItems", 1, "b"), "TakeItems b unknown_ship"),
    ],
)
def test_a_refused_action_changes_nothing_and_says_why(action, told):
    assert after(action) == (100, {"Torpedo": 2}, told)


def test_the_actions_that_are_not_played_load_and_change_nothing():
    held = (
        'Objective((id: "o", message: "M"))',
        'ObjectiveChipHold((id: "o"))',
        'SetTradeProfile((ship: "a"))',
    )
    scene = Scene(start(ship("a"), *held), on("OnEscortHired", log("hired"))).run(1000)
    assert (scene.story.objectives, scene.logged) == ({"o": "M"}, [])


def trading(*handlers, mine="credits: 100", others=""):
    scene = Scene(start(warship(mine), tender()), *handlers, others=others)
    return scene.lock("tender").tap("flight.dock")


def test_a_trade_is_told_before_its_two_purses_and_a_binding_rewards_the_buyer():
    bulk = when("event.trade == 'Buy' and event.count >= 5")
    scene = trading(on("OnTraded", put("paid", "event.price_cr / 2"), grant(7, "$other_id"), filters=bulk))
    scene.signals.clear()
    for units in (1, 5):
        assert make_deal(scene.sim, scene.sim.find("player"), Deal.BUY, "Rations", units) is None
    assert [name for name, _ in scene.signals[:3]] == ["OnTraded", "OnCreditsChanged", "OnCreditsChanged"]
    assert (scene.run(1)["paid"], scene.of("player", Cargo).credits) == (20.0, 100 - 48 + 7)
    changes = [(each["id"], each["delta_cr"], each["cause"]) for each in fields(scene, "OnCreditsChanged")]
    assert changes[2:] == [("player", -40, "Trade"), ("tender", 40, "Trade"), ("player", 7, "Scenario")]


def test_the_tree_spellings_read_the_event_the_purse_and_the_hold():
    def tree(key, factor):
        return f'VariableSet((key: "{key}", expression: Term(Factor({factor}))))'

    asked = 'Query(Entity((filter: (id: "a"), property: {})))'.format
    reads = (
        tree("now", 'Event("current_cr")'),
        tree("purse", asked("Credits")),
        tree("held", asked('Items("Medkit")')),
    )
    opening = start(ship("a", extra='inventory: {"Medkit": 3}'), grant(9))
    assert Scene(opening, on("OnCreditsChanged", *reads)).run(1).variables == {
        "now": 9,
        "purse": 9,
        "held": 3,
    }


def test_a_gate_reads_the_event_that_it_waits_for():
    gate = f"(until: (name: OnCreditsChanged, filters: [{when('event.current_cr > 2')}]), deadline: 9"
    chain = f'Sequence((key: "k", steps: [{gate}, actions: [{put("rich", "credits(a)")}])]))'
    assert Scene(start(ship("a"), chain), on("OnUpdate", grant(1))).run(20)["rich"] == 4


def test_mining_pickup_jettison_and_repair_tell_their_stacks():
    tallies = [
        on(event, put("total", "total + event.count"))
        for event in ("OnMined", "OnPickedUp", "OnJettisoned", "OnRepaired")
    ]
    scene = Scene(start(warship("inventory: {HullPlate: 30}"), ore_rock(), put("total", "0")), *tallies)
    player = scene.sim.find("player")
    scene.lock("rock").press(BEAM).until(lambda: fields(scene, "OnMined"), 300)
    (mined,) = fields(scene.release(BEAM), "OnMined")
    assert (mined["id"], mined["other_id"], mined["item"]) == ("rock", "player", "IronOre")
    scene.of("player", Hull).hp[0] -= 40.0
    assert repair(scene.sim, player, 0, 2) is None
    assert fields(scene, "OnRepaired")[0]["section"] == "bridge"
    drop(scene, {"Rations": 3, "Medkit": 4}, (0.0, 18.5, 55.0))
    assert make_deal(scene.run(2).sim, player, Deal.JETTISON, "HullPlate", 5) is None
    assert scene.run(120)["total"] == mined["count"] + 2 + 3 + 4 + 5


def test_a_mods_item_trades_by_the_lot_and_an_overweight_one_has_a_canister_to_itself():
    scene = trading(mine='inventory: {"m/gem": 5}', others=GEM)
    player = scene.sim.find("player")
    assert make_deal(scene.sim, player, Deal.SELL, "m/gem", 1) == "so few would sell for nothing"
    assert "did you mean `m/gem`" in make_deal(scene.sim, player, Deal.SELL, "m/gems", 1)
    assert make_deal(scene.sim, player, Deal.SELL, "m/gem", 3) is None
    assert make_deal(scene.tap("flight.dock").run(2).sim, player, Deal.JETTISON, "m/gem", 2) is None
    assert (adrift(scene.run(420)), scene.of("player", Cargo).credits) == ([{"m/gem": 1}] * 2, 2)


def test_a_save_needs_the_mods_of_the_items_in_it_and_no_others(tmp_path):
    scene = Scene(start(warship()))
    mod = write_mod(tmp_path, "m", GEM)
    path = write(tmp_path, scenario("test", start(warship())).rstrip(","))
    without, modded = (load_catalog(path, mods, installed=False) for mods in ([], [mod]))
    scene = Scene.over(decode_save(encode_save(scene.game), modded)[0])
    decode_save(encode_save(scene.game), without)
    scene.of("player", Cargo).items["m/gem"] = 1
    assert decode_save(encode_save(scene.game), modded)[0].state_hash == scene.hash
    with pytest.raises(SaveError, match="the item `m/gem`, from the mod `m`, is not loaded"):
        decode_save(encode_save(scene.game), without)
    scene.of("player", Cargo).items = {"Unobtainium": 1}
    with pytest.raises(SaveError, match="an item that is not in the catalog"):
        decode_save(encode_save(scene.game), modded)


def test_loading_a_slot_fires_on_resume_which_spawns_nothing_twice(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    resume = on("OnResume", count("resumed"), warship(), ship("late", (900, 0, 0)))
    text = scenario("test", start(warship(), put("resumed", "0")), resume).rstrip(",")
    scene = Scene.over(game_from_file(write(tmp_path, text))).run(5)
    save_slot(scene.game, "here")
    assert Scene.over(decode_save(encode_save(scene.game), scene.sim.catalog)[0]).run(1)["resumed"] == 0
    capsys.readouterr()
    load_slot(scene.game, "here", rewind_clock=True)
    assert (scene.run(2)["resumed"], scene.exists("late"), capsys.readouterr().err) == (1, True, "")


def test_the_sector_query_follows_the_player(tmp_path):
    crossing = on("OnSectorEntered", put("trip", "event.from + ' ' + sector()"), put("x", "event.x"))
    text = scenario("test", start(warship()), crossing).replace(
        "watches:", "world: Generated((seed: 7)), watches:"
    )
    scene = Scene.over(game_from_file(write(tmp_path, text.rstrip(","))))
    scene.of("player").position = (-16_100.0, 0.0, 0.0)
    scene.until(lambda: scene.variables, 120)
    assert scene.variables == {"trip": "sector_0_0_0 sector_n1_0_0", "x": -1}
