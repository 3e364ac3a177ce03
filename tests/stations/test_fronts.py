"""The Station pane and text mode, worked as a player works them."""

from components.controls import Controls
from components.ship import Cargo, Hull
from components.stations import Station
from engine.core.wires import PANES
from tests.screens.hands import Driver, words
from tests.stations.scenes import at_the_emporium, do
from tests.stations.test_salvage import at_the_hulk
from tests.support import destroy
from tests.text.typist import Typist

ORE = "credits: 900000, inventory: {IronOre: 15, CarbonOre: 5}"


def shopper():
    return destroy(at_the_emporium("mining_tug", ORE, market=("PlanetHeavy", {})), "player", "drive_port")


def section_ids(play):
    hull = play.of("player", Hull)
    sections = play.sim.blueprint(hull.design).design.sections
    return {each.id: each.prototype for each, hp in zip(sections, hull.hp, strict=False) if hp}


def test_every_service_can_be_had_in_the_pane():
    driver = Driver(shopper().game).keys("Tab").click("InterfaceTabStation")
    cargo = driver.of("player", Cargo)
    driver.click("StationRow IronOre", "StationSell10", "StationBuy1")
    assert cargo.items["IronOre"] == 6 and "Bought 1 x Iron ore for 24 credits." in words(driver)
    driver.click("StationTabStorage", "StationRow CarbonOre", "StationStoreMax", "StationTake1")
    driver.click("StationTabRefine", "StationMakeMax")
    assert cargo.items == {"IronOre": 4, "AlloyPlate": 1}
    driver.click("StationTabRebuild", "StationRebuild")
    driver.click("StationTabAdd", "StationRow basic_controller_section", "StationAdd")
    driver.click("StationTabSwap", "StationRow mining_beam long_mining_beam_section", "StationSwap")
    driver.click("StationTabDelete", "StationRow drive_centre", "StationDelete")
    ids = section_ids(driver)
    assert {"drive_port", "basic_controller_1"} <= ids.keys() and "drive_centre" not in ids
    assert ids["mining_beam"] == "long_mining_beam_section"
    driver.click("StationTabHulls", "StationRow interceptor", "StationBuy")
    assert "pdc_port" in section_ids(driver)
    driver.click("StationRow Berth1", "StationBoard", "StationRow Station", "StationBuy")
    assert section_ids(driver) == ids and driver.of("depot", Station).owner == 0


def test_the_station_pane_is_among_the_tabs_only_at_a_station():
    def panes_reached(driver):
        taps = (driver.tap("interface.interface_next_tab") for _ in PANES)
        return {PANES[each.seat.one(Controls).pane] for each in taps}

    driver = Driver(shopper().game).keys("Tab")
    assert "station" in panes_reached(driver)
    do(driver, "undock")
    assert "station" not in panes_reached(driver) and "InterfaceTabStation" not in driver.targets()


def test_the_inventory_pane_strips_a_wreck():
    driver = Driver(at_the_hulk().game).keys("Tab").click("InterfaceTabInventory", "InventoryStrip")
    assert driver.keys("Tab").run(490).of("player", Cargo).items["FrameSpar"] == 1


def test_every_service_can_be_had_in_words():
    typist = Typist(shopper().game)
    frame = typist.do("look").words
    assert "IronOre 40 24 18" in frame and "1 to `rebuild`, such as drive_port" in frame and "worth" in frame
    assert "add light_hull 120 cr hold 100 kg" in typist.do("yard").words
    typist.do("sell iron 5", "store carbon 2", "wait 1", "withdraw carbon max")
    typist.do("refine alloy max", "rebuild drive", "add light", "swap mining_beam long", "wait 1")
    assert typist.of("player", Cargo).items == {"AlloyPlate": 4}
    assert {"drive_port", "light_hull_1"} <= section_ids(typist).keys()
    assert "could be" in typist.refused("add pdc") and "does not build" in typist.refused("add moon")
    typist.do(
        "delete light_hull_1",
        "buy_hull inter",
        "wait 1",
        "board 1",
        "buy_station",
        "wait 1",
        "undock",
        "wait 60",
    )
    assert "not docked at a station" in typist.refused("add light")
    known = typist.do("stations").words
    assert "yours" in known and "IronOre=18/17" in known and "Interceptor" in known


def test_text_mode_follows_a_stripping_to_its_end():
    typist = Typist(at_the_hulk().game)
    block = typist.do("strip on", "wait 1")
    assert "stripping it, 3 sections left" in block.words and block.advice == ["wait 600"]
    assert typist.follow("strip done", 3) and not typist.number("hulk")
