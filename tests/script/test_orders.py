"""Helm orders, flown by the real autopilot, and the five events that report on them."""

import pytest

from components.ai import Mind
from components.body import Body
from components.flight import Autopilot
from components.script import Order
from components.ship import Hull
from components.trig import DEGREE, angle_between
from components.vec import FORWARD, distance, length, rotate, sub
from tests.script.scene import Scene, beacon, log, on, planet, ship, start, timer

REPORTS = "".join(
    on(event, log(event.removeprefix("OnShipOrder")))
    for event in (
        "OnShipOrderComplete",
        "OnShipOrderInterrupted",
        "OnShipOrderResumed",
        "OnShipOrderCanceled",
        "OnShipOrderFailed",
    )
)
MOVE = 'MoveShipTo((order: "go", ship: "boat", position: (0, 0, -1200)))'
CLEAR = 'ClearShipOrder((ship: "boat"))'
ALIGN = 'ForceAlign((order: "face", ship: "boat", look_at: (3000, 1000, 0), tolerance_degrees: 2))'


def ordered(*handlers):
    return Scene(*handlers, REPORTS)


@pytest.mark.parametrize(("standoff", "gap_m"), [("None", 500), ("100", 100)])
def test_a_move_parks_its_standoff_from_the_point_and_frees_the_helm(standoff, gap_m):
    move = f'MoveShipTo((order: "go", ship: "boat", position: (0, 0, -1200), arrival_standoff: {standoff}))'
    scene = ordered(start(ship("boat"), move)).wait_for("Complete")
    body = scene.of("boat", Body)
    assert distance(body.position, (0, 0, -1200)) - scene.of("boat", Hull).arm_m == pytest.approx(
        gap_m, abs=50
    )
    assert length(body.velocity) <= 2 and scene.of("boat", Autopilot).standoff_m == 500
    assert scene.run(30).logged == ["Complete"] and not scene.has("boat", Order)


def test_a_stop_brings_a_ship_to_rest():
    boat = ship("boat", extra="initial_velocity: (150, 0, 0)")
    scene = ordered(start(boat, 'StopShip((order: "halt", ship: "boat"))')).wait_for("Complete")
    assert length(scene.of("boat", Body).velocity) <= 2


def test_a_patrol_visits_each_point_and_returns_to_the_first():
    patrol = 'PatrolShip((order: "round", ship: "boat", waypoints: [(0, 0, -900), (1500, 0, -900)]))'
    scene = ordered(
        start(ship("boat"), patrol),
        start(
            beacon("a", (0, 0, -900), "area_radius: 600"), beacon("b", (1500, 0, -900), "area_radius: 600")
        ),
        *(on("OnEnter", log(id), filters=f'Entity((id: "{id}"))') for id in "ab"),
    ).wait_for("Complete", 4000)
    assert scene.logged == ["a", "b", "a", "Complete"]


def test_an_alignment_only_turns_and_goes_on_holding():
    scene = ordered(start(ship("boat", extra="initial_velocity: (0, 0, -30)"), ALIGN)).wait_for("Complete")
    body = scene.of("boat", Body)
    for ticks in (0, 600):
        scene.run(ticks)
        assert (
            angle_between(rotate(body.rotation, FORWARD), sub((3000, 1000, 0), body.position)) <= 2 * DEGREE
        )
    assert scene.logged == ["Complete"] and body.velocity == (0, 0, -30)


def test_an_alignment_with_no_tolerance_completes():
    exact = ALIGN.replace("tolerance_degrees: 2", "tolerance_degrees: 0")
    assert ordered(start(ship("boat"), exact)).wait_for("Complete").logged == ["Complete"]


@pytest.mark.parametrize("well", ['Authored("moon")', "NearestToShip"])
def test_an_orbit_completes_on_its_ring_and_holds_until_the_well_is_gone(well):
    scene = ordered(
        start(planet("far", (0, 0, 50000)), planet("moon", (0, 0, -1500)), ship("boat")),
        start(f'OrbitShip((order: "ring", ship: "boat", well: {well}))'),
        on("OnShipOrderComplete", timer("t", 2)),
        on("OnTimerEnd", 'DespawnScenarioObject((id: "moon"))'),
    ).wait_for("Complete")
    assert scene.run(100).seen("boat")["autopilot"]["engaged"] == {
        "action": "Orbit",
        "target": "moon",
        "phase": "Hold",
    }
    assert not scene.run(30).has("boat", Order) and scene.logged == ["Complete"]


def test_an_orbit_ordered_from_outside_the_well_flies_there():
    order = 'OrbitShip((order: "ring", ship: "boat", well: NearestToShip))'
    scene = ordered(start(planet("moon", (0, 0, -5000)), ship("boat"), order)).wait_for("Complete", 4000)
    assert scene.seen("boat")["gravity_well"] == "moon"


@pytest.mark.parametrize(
    "script",
    [
        start(ship("boat", design="block_frame_tender_damaged"), MOVE),
        start(ship("boat", design="block_wreck_plate"), ALIGN),
        start(ship("boat"), 'OrbitShip((order: "ring", ship: "boat", well: NearestToShip))'),
        start(ship("boat"), beacon("b"), 'OrbitShip((order: "ring", ship: "boat", well: "b"))'),
        start(ship("boat"), planet("p", (0, 0, -1500)), 'OrbitShip((order: "ring", ship: "boat", well: "p"))')
        + on("OnUpdate", 'DespawnScenarioObject((id: "p"))', once=True),
    ],
    ids=["no drive", "no controller", "no well", "not a well", "well gone"],
)
def test_an_order_that_cannot_be_flown_fails_once(script):
    assert ordered(script).run(10).logged == ["Failed"]


def test_an_order_fails_when_the_controller_is_shot_out_on_the_way():
    scene = ordered(start(ship("boat"), MOVE)).run(30)
    scene.destroy("boat", "bridge")
    assert scene.run(5).logged == ["Failed"]


def test_a_new_order_cancels_an_unfinished_one():
    scene = ordered(
        start(ship("boat"), MOVE, ALIGN),
        on("OnShipOrderCanceled", log("go"), filters='ShipOrder((order: "go"))'),
    )
    assert scene.wait_for("Complete").logged == ["go", "Canceled", "Complete"]


def test_clearing_leaves_an_unpiloted_ship_coasting():
    scene = ordered(start(ship("boat"), CLEAR, MOVE, timer("t", 1.5)), on("OnTimerEnd", CLEAR, CLEAR))
    speed = length(scene.run(150).of("boat", Body).velocity)
    assert speed > 30 and length(scene.run(60).of("boat", Body).velocity) == pytest.approx(speed, abs=0.1)
    assert scene.logged == ["Canceled"]


def test_clearing_a_finished_order_is_silent_and_an_ai_goes_back_to_its_patrol():
    scene = ordered(
        start(ship("boat", pilot="AI((patrol: [(0, 0, -5000), (0, 0, 5000)]))"), ALIGN),
        on("OnShipOrderComplete", CLEAR),
    ).wait_for("Complete")
    assert scene.of("boat", Body).velocity == (0, 0, 0)
    assert scene.run(400).of("boat", Body).velocity[2] < -30 and scene.logged == ["Complete"]


def test_the_players_ship_refuses_an_order_with_no_event():
    scene = ordered(start(ship("boat", pilot="Player(())"), MOVE, CLEAR)).run(30)
    assert scene.logged == [] and scene.of("boat", Body).velocity == (0, 0, 0)


def fighter(interruption):
    return ship("boat", design="block_picket", pilot=f"AI((order_interruption: {interruption}))")


PREY = ship("prey", (300, 0, -1500), "block_hauler", extra="allegiance: Player")


def test_an_ordered_ai_keeps_to_its_order_and_still_shoots():
    scene = ordered(start(fighter("Never"), PREY, MOVE)).wait_for("Complete")
    health = scene.seen("prey")["health"]
    assert scene.logged == ["Complete"] and health["current"] < health["max"]


def test_a_hostile_interrupts_an_order_which_resumes_when_it_is_gone():
    scene = ordered(
        start(fighter("OnHostileContact"), MOVE, timer("come", 0.5), timer("go", 3)),
        on("OnTimerEnd", PREY, filters='Timer((key: "come"))'),
        on("OnTimerEnd", 'DespawnScenarioObject((id: "prey"))', filters='Timer((key: "go"))'),
    )
    assert scene.run(120).logged == ["Interrupted"] and not scene.of("boat", Mind).ordered
    assert scene.wait_for("Complete").logged == ["Interrupted", "Resumed", "Complete"]


def test_damage_interrupts_an_order_for_as_long_as_it_lasts():
    gun = ship("gun", (0, 0, 1200), "block_picket", "AI((sensor_range: 3000))", extra="allegiance: Player")
    boat = ship("boat", design="block_gunship", pilot="AI((order_interruption: OnDamage, sensor_range: 0))")
    scene = ordered(
        start(boat, gun, MOVE), on("OnShipOrderInterrupted", 'DespawnScenarioObject((id: "gun"))')
    )
    assert scene.run(30).logged == []
    assert scene.wait_for("Interrupted").run(170).logged == ["Interrupted"]
    assert scene.wait_for("Complete").logged == ["Interrupted", "Resumed", "Complete"]
