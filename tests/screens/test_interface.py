"""The Tab interface: Inventory, Map and Ship."""

import pytest

from components.ship import Cargo, Hull
from engine.core.inputs import Key, PointerMove, Wheel
from engine.screens.compose import compose
from systems.flight.docking import Approach, dock, free_ports
from tests.screens.hands import playing, staged, words
from tests.support import beacon, part_of, player, ship
from tests.view.looking import view_of

WARSHIP = "block_line_warship"
QUANTITY, CONFIRM = "InventoryDraftQuantity", "InventoryDraftConfirm"


def holds(driver, id="player"):
    cargo = driver.seen(id)["cargo"]
    return {stack["item"]: stack["count"] for stack in cargo["items"]}, cargo["credits"]


def docked(extra=""):
    driver = staged(
        player(WARSHIP, extra="inventory: {StoneOre: 9, Rations: 3}, credits: 20"),
        ship("other", WARSHIP, (200, 0, 0), extra=f"inventory: {{IronOre: 5}}, credits: 24, {extra}"),
    )
    sim = driver.sim
    join(sim, free_ports(sim, driver.seat.ship)[0], free_ports(sim, sim.find("other"))[0])
    return driver.keys("Tab").click("InterfaceTabInventory")


def join(sim, mine, theirs):
    fields = dict.fromkeys(Approach.__struct_fields__, 0.0) | {"mine": mine, "theirs": theirs}
    dock(sim, Approach(**fields))


def test_the_interface_opens_on_the_map_and_reopens_on_the_last_pane():
    driver = playing("hunt").tap("system.interface_toggle")
    assert driver.snapshot()["input"]["contexts"] == ["always", "viewer", "viewer:map"]
    driver.tap("interface.interface_next_tab").keys("Escape", "Tab")
    assert driver.snapshot()["input"]["contexts"][-1] == "viewer:ship"


def test_a_sale_that_the_buyer_cannot_pay_for_moves_nothing_until_it_is_made_smaller():
    driver = docked().click("InventoryRowOwnStoneOre", "InventoryDraftAll", "InventoryDraftSell", CONFIRM)
    assert holds(driver) == ({"StoneOre": 9, "Rations": 3}, 20) and "needs 27 credits" in words(driver)
    driver.send(PointerMove(QUANTITY), Wheel(-1.0)).click(CONFIRM)
    assert holds(driver) == ({"StoneOre": 1, "Rations": 3}, 44)
    assert holds(driver, "other") == ({"StoneOre": 8, "IronOre": 5}, 0) and CONFIRM not in driver.targets()


def test_a_row_drafts_a_gift_or_a_purchase_of_one():
    driver = docked().click("InventoryRowOwnRations", CONFIRM, "InventoryRowPartnerIronOre", CONFIRM)
    assert holds(driver) == ({"StoneOre": 9, "IronOre": 1, "Rations": 2}, 4)


def test_an_agent_sees_the_partners_hold_only_while_docked():
    def docking():
        return view_of(driver)["me"]["docking"]

    driver = docked()
    assert docking()["partner_cargo"] == driver.seen("other")["cargo"]
    driver.keys("Tab").tap("flight.dock")
    assert "partner_cargo" not in docking()


def test_a_lootable_partner_is_taken_from_and_not_sold_to():
    driver = docked("lootable: true").click("InventoryRowOwnRations")
    assert "InventoryDraftSell" not in driver.targets()
    driver.click("InventoryRowPartnerIronOre", "InventoryDraftAll", CONFIRM, "InventoryTakeCredits")
    assert holds(driver) == ({"StoneOre": 9, "IronOre": 5, "Rations": 3}, 44)


@pytest.mark.parametrize("typed", ["", "0", "-1", "x", "10", "1.5", "9999999"])
def test_a_bad_quantity_moves_nothing_and_leaves_the_draft_open(typed):
    driver = docked().click("InventoryRowOwnStoneOre").fill(QUANTITY, typed).keys("Enter").click(CONFIRM)
    assert holds(driver) == ({"StoneOre": 9, "Rations": 3}, 20) and CONFIRM in driver.targets()


def test_jettisoned_items_leave_at_once_and_their_canister_after_the_interface_closes():
    driver = staged(player(WARSHIP, extra="inventory: {StoneOre: 9, Rations: 3}")).keys("Tab")
    driver.click("InterfaceTabInventory", "InventoryFilterRaw")
    assert [name for name in driver.targets() if "Row" in name] == ["InventoryRowOwnStoneOre"]
    driver.click("InventoryRowOwnStoneOre").fill(QUANTITY, "4").click(CONFIRM).run(200)
    assert holds(driver)[0]["StoneOre"] == 5 and not driver.snapshot()["canisters"]
    [canister] = driver.keys("Tab").run(120).snapshot()["canisters"]
    assert canister["stacks"] == [{"item": "StoneOre", "count": 4}]


def test_a_click_on_the_map_and_its_key_fly_the_ship_there():
    driver = staged(player(), beacon("left", (-1500, 0, 0)), beacon("ahead", (0, 0, -2000))).keys("Tab")
    left, ahead = (contact["window_px"] for contact in driver.ui()["glass"])
    assert left[0] < ahead[0] - 100 and ahead[1] < left[1] - 100
    assert driver.tap("map.map_goto").seen()["autopilot"]["engaged"] is None
    driver.click(tuple(map(float, ahead))).tap("map.map_goto").keys("Tab").run(120)
    assert driver.seen()["autopilot"]["engaged"]["target"] == "ahead" and driver.seen()["position"][2] < -3


def test_the_map_gives_no_goto_that_is_withheld():
    driver = staged(player(extra="capabilities: (goto_enabled: false)"), beacon("mark", (0, 0, -2000))).keys(
        "Tab"
    )
    driver.tap("interface.viewer_next").tap("map.map_goto").click("MapGoto")
    assert driver.seen()["autopilot"]["engaged"] is None and "withheld" in words(driver)


@pytest.mark.parametrize(
    "wire",
    [
        *(f"orbit_{way}" for way in ("left", "right", "up", "down")),
        *(f"pan_{way}" for way in ("forward", "back", "left", "right")),
    ],
)
def test_each_viewer_wire_moves_the_map_and_reframe_puts_it_back(wire):
    driver = staged(player(), beacon("mark", (900, 0, -900))).keys("Tab")
    before = driver.ui()["glass"]
    assert driver.tap(f"interface.viewer_{wire}").ui()["glass"] != before
    assert driver.tap("interface.viewer_reframe").ui()["glass"] == before


def test_the_map_names_a_ship_only_once_it_has_been_locked():
    driver = playing("hunt").keys("Tab").tap("interface.viewer_next")
    assert "hostile #" in words(driver) and "raider" not in (words(driver) + str(driver.ui())).lower()
    assert "Raider" in words(driver.keys("Tab").lock("raider").keys("Tab"))


def test_a_repair_spends_one_plate_on_the_selected_section():
    driver = staged(player(extra="inventory: {HullPlate: 1}"))
    hull, part = driver.of("player", Hull), part_of(driver, "player", "pdc_aft_port")
    full, hull.hp[part] = hull.hp[part], hull.hp[part] - 50.0
    driver.keys("Tab").click("InterfaceTabShip").tap("interface.viewer_next").tap("ship.ship_repair").click(
        "ShipRepair"
    )
    assert hull.hp[part] == full - 30.0 and holds(driver)[0] == {}


def test_mates_are_drawn_on_request():
    driver = playing("hunt").keys("Tab").click("InterfaceTabShip")
    bare = len(compose(driver.game, driver.seat).nodes)
    assert len(compose(driver.tap("ship.ship_mates").game, driver.seat).nodes) > bare + 30


def test_a_rebound_section_answers_its_new_key_and_still_its_wire():
    def firing():
        return [
            each["id"]
            for each in driver.run(3).seen()["sections"]
            if each["weapon"] and each["weapon"]["firing"]
        ]

    driver = playing("hunt").keys("Tab").click("InterfaceTabShip", "ShipSection pdc_aft_port")
    driver.tap("ship.ship_rebind").send(Key("KeyW"), Key("KeyW", down=False))
    assert "taken by main_drive" in words(driver)
    driver.click("ShipRebind").send(Key("F5"), Key("F5", down=False)).keys("Tab").press(
        "targeting.combat_stance"
    ).run(2)
    driver.send(Key("KeyJ"))
    assert firing() == []
    driver.send(Key("F5"))
    assert firing() == ["pdc_aft_port"]
    driver.release("section.pdc_aft_port")
    assert firing() == []


def test_a_hold_of_many_stacks_is_listed_a_page_at_a_time():
    driver = docked()
    driver.of("other", Cargo).items = dict.fromkeys(driver.sim.items, 1)
    pages = []
    for _ in range(4):
        pages.append([name for name in driver.run().targets() if name.startswith("InventoryRowPartner")])
        driver.click("InventoryMorePartner")
    assert [len(rows) for rows in pages] == [9, 9, 5, 9] and pages[3] == pages[0]
    assert len({name for rows in pages for name in rows}) == 23 and "InventoryMoreOwn" not in driver.targets()
