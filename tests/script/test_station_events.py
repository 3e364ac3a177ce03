"""A script hears each of a station's services, and reads its fields."""

import pytest

from components.script import Script
from tests.stations.scenes import at_the_emporium, do
from tests.support import destroy


@pytest.mark.parametrize(
    ("event", "order", "fields", "field", "heard"),
    [
        ("name: OnStored", "store", {"item": "IronOre", "count": 2}, "count", 2.0),
        ("name: OnWithdrawn", "withdraw", {"item": "Rations"}, "item", "Rations"),
        ("name: OnRebuilt", "rebuild", {"section": "drive_port"}, "price_cr", 260.0),
        (
            "name: OnSwapped",
            "swap",
            {"section": "plate_0", "part": "tank_hull_section"},
            "to",
            "tank_hull_section",
        ),
        ("name: OnAdded", "add", {"part": "light_hull_section", "at": "bridge"}, "at", "bridge"),
        ("name: OnStripped", "delete", {"section": "mining_beam"}, "hull", "player"),
        ("name: OnShipBought", "buy_hull", {"hull": "interceptor"}, "hull", "Interceptor"),
        ("name: OnStationBought", "buy_station", {}, "station", "depot"),
    ],
)
def test_a_service_raises_its_event(event, order, fields, field, heard):
    handler = f'({event}, actions: [VariableSet((key: "heard", expression: "event.{field}"))])'
    play = at_the_emporium(
        "mining_tug", "credits: 900000, inventory: {IronOre: 2, Rations: 1}", events=handler
    )
    do(destroy(play, "player", "drive_port"), "store", item="Rations")
    do(play, order, **fields)
    assert play.run().sim.one(Script).variables["heard"] == heard
