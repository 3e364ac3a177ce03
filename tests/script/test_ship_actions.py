"""Actions on a ship's state, its weapons and its AI pilot."""

import pytest

from components.ai import Mind, Mode
from components.body import Body
from components.flight import Autopilot
from components.vec import length
from components.weapons import Missile, Rounds, Weapons
from tests.script.scene import Scene, beacon, on, planet, ship, start, timer

PLAYER = "Player(())"
GUNNER = ship("me", design="block_gunship", pilot=PLAYER)
BATTERY = ship("battery", design="block_line_warship", extra="allegiance: Enemy, inventory: {RailSlug: 1}")


def later(seconds, *actions):
    key = f"at {seconds}"
    return start(timer(key, seconds)) + on("OnTimerEnd", *actions, filters=f'Timer((key: "{key}"))')


def rounds(scene, id="me"):
    return [mount.magazine.rounds for mount in scene.of(id, Weapons).mounts]


def open_fire(scene):
    scene.press("targeting.combat_stance").run(2)
    return scene.press("section.pdc_forward_port").press("section.pdc_forward_starboard")


@pytest.mark.parametrize(
    ("action", "capability"),
    [
        ("SetShipCapabilityStop", "stop"),
        ("SetShipCapabilityGoto", "goto"),
        ("SetShipCapabilityOrbit", "orbit"),
        ("SetShipCapabilityLock", "lock"),
        ("SetShipCapabilityRcs", "rcs"),
        ("SetShipCapabilityPointDefense", "point_defense"),
    ],
)
def test_each_capability_is_withheld_and_granted_alone(action, capability):
    withhold, grant = (f'{action}((id: "me", enabled: {enabled}))' for enabled in ("false", "true"))
    scene = Scene(start(GUNNER, withhold, withhold), on("OnUpdate", grant))
    assert [name for name, has in scene.seen("me")["capabilities"].items() if not has] == [capability]
    assert all(scene.run(1).seen("me")["capabilities"].values())


def test_a_withheld_key_does_nothing_until_it_is_granted():
    scene = Scene(
        start(ship("me", pilot=PLAYER, extra="initial_velocity: (0, 0, -300)")),
        start('SetShipCapabilityStop((id: "me", enabled: false))'),
        later(0.5, 'SetShipCapabilityStop((id: "me", enabled: true))'),
    )
    assert scene.tap("flight.autopilot_stop").of("me", Autopilot).course is None
    assert scene.run(30).tap("flight.autopilot_stop").of("me", Autopilot).course is not None


def test_a_ship_that_changes_side_is_attacked():
    scene = Scene(
        start(ship("guard", design="block_picket", pilot="AI(())"), ship("boat", (0, 0, -3000))),
        later(0.5, 'SetAllegiance((id: "boat", allegiance: Player))'),
    )
    assert scene.run(29).seen("guard")["ai_target"] is None
    assert scene.run(40).seen("guard")["ai_target"] == "boat" and scene.seen("boat")["allegiance"] == "Player"


def test_a_ship_that_joins_another_team_is_attacked():
    scene = Scene(
        start(ship("guard", design="block_picket", pilot="AI(())"), ship("boat", (0, 0, -3000))),
        later(0.5, 'SetTeam((id: "boat", team: "smugglers"))'),
    )
    assert scene.run(29).seen("guard")["ai_target"] is None
    assert scene.run(40).seen("guard")["ai_target"] == "boat" and scene.seen("boat")["team"] == "smugglers"


def test_zeroing_motion_stops_a_ship_and_cancels_nothing():
    scene = Scene(
        start(ship("boat"), 'MoveShipTo((order: "go", ship: "boat", position: (5000, 0, -5000)))'),
        later(2, 'ZeroShipMotion((id: "boat"))'),
    )
    body = scene.run(119).of("boat", Body)
    assert length(body.spin) > 0.0 and length(body.velocity) > 0.0
    assert scene.run(1) and body.spin == body.velocity == (0, 0, 0)
    assert length(scene.run(120).of("boat", Body).velocity) > 20.0


def test_infinite_ammunition_spends_nothing_and_ends_with_full_magazines():
    scene = Scene(
        start(GUNNER, 'SetInfiniteAmmo((id: "me", enabled: false))'),
        later(1.5, 'SetInfiniteAmmo((id: "me", enabled: true))'),
        later(2.5, 'SetInfiniteAmmo((id: "me", enabled: false))'),
    )
    open_fire(scene).run_to(89)
    assert min(rounds(scene)) < 450
    held, fired = rounds(scene.run_to(90)), scene.sim.one(Rounds).fired
    assert rounds(scene.run_to(149)) == held and scene.sim.one(Rounds).fired > fired + 150
    assert rounds(scene.run_to(150)) == [500] * 6 and min(rounds(scene.run(30))) < 500


def test_ending_infinite_ammunition_that_was_never_on_fills_nothing():
    scene = Scene(start(GUNNER), on("OnUpdate", 'SetInfiniteAmmo((id: "me", enabled: false))'))
    assert min(rounds(open_fire(scene).run(90))) < 450


def test_a_refill_fills_one_magazine_or_all(capsys):
    scene = Scene(
        start(GUNNER, 'RefillAmmo((id: "me", section: "bridge"))'),
        later(1.5, 'RefillAmmo((id: "me", section: "pdc_forward_port"))'),
        later(2, 'RefillAmmo((id: "me"))'),
    )
    assert sum(count < 500 for count in rounds(open_fire(scene).run_to(89))) == 2
    assert sum(count < 500 for count in rounds(scene.run_to(90))) == 1
    assert rounds(scene.run_to(120)) == [500] * 6
    assert "no working weapon 'bridge'" in capsys.readouterr().err


def test_a_forced_railgun_fires_once_along_its_bore():
    fire = 'ForceRailgunFire((ship: "battery", section: "spinal_lance"))'
    scene = Scene(start(BATTERY, ship("mark", (0, 0, -3000), "block_hauler"), fire))
    assert scene.run(80).sim.one(Rounds).fired == 0
    health = scene.run(40).seen("mark")["health"]
    assert health["current"] < health["max"]
    assert scene.run(900).sim.one(Rounds).fired == 1


def test_a_forced_bay_launches_once_at_its_target_and_not_at_one_that_is_gone():
    fire = 'ForceTorpedoFire((ship: "battery", section: "torpedo_{}", target: "{}"))'
    scene = Scene(
        start(
            BATTERY,
            ship("mark", (0, 0, -9000)),
            fire.format("port", "mark"),
            fire.format("starboard", "ghost"),
        )
    )
    assert [missile.target for _, missile in scene.run(200).sim.query(Missile)] == [scene.sim.find("mark")]


@pytest.mark.parametrize(
    ("action", "problem"),
    [
        ('ForceRailgunFire((ship: "me", section: "spinal_lance"))', "controller is None"),
        ('ForceRailgunFire((ship: "battery", section: "bridge"))', "no working railgun"),
        ('SetAIEngageRange((ship: "battery"))', "controller is AI"),
        ('StopShip((order: "o", ship: "me"))', "takes no orders"),
        ('ZeroShipMotion((id: "buoy"))', "not a ship"),
    ],
)
def test_an_action_on_the_wrong_kind_of_thing_warns(action, problem, capsys):
    me = ship("me", (9000, 0, 0), "block_line_warship", PLAYER)
    Scene(start(me, BATTERY, beacon("buoy"), planet("world", (0, 90000, 0)), action))
    assert problem in capsys.readouterr().err


def standoff(range_m, *handlers):
    guard = ship("guard", design="block_picket", pilot="AI((engage_delay: 0.01))")
    return Scene(start(guard, ship("prey", (0, 0, -range_m), extra="allegiance: Player")), *handlers)


def fighting(scene):
    return scene.of("guard", Mind).mode is not Mode.ROUTINE


def test_engage_range_starts_a_fight_and_its_default_keeps_the_target():
    scene = standoff(
        7000,
        later(1, 'SetAIEngageRange((ship: "guard", range: 8000))'),
        later(2, 'SetAIEngageRange((ship: "guard"))'),
    )
    assert not fighting(scene.run(59)) and fighting(scene.run(60)) and fighting(scene.run(60))
    assert scene.of("guard", Mind).engage_range_m == 4000


def test_a_leash_breaks_off_a_fight_until_it_is_removed():
    scene = standoff(
        3500,
        later(1, 'SetAILeash((ship: "guard", leash: (center: (0, 0, 9000), radius: 100)))'),
        later(2, 'SetAILeash((ship: "guard"))'),
    )
    assert fighting(scene.run(59)) and not fighting(scene.run(60)) and fighting(scene.run(60))


@pytest.mark.parametrize(("range_m", "fires"), [("100", False), ("None", True)])
def test_point_defence_range_decides_when_a_torpedo_is_fired_on(range_m, fires):
    guard = ship(
        "guard",
        (0, 0, -1700),
        "block_gunship",
        "AI((sensor_range: 0, pd_range: 1))",
        extra="allegiance: Player",
    )
    scene = Scene(
        start(BATTERY, guard, f'SetAIPointDefenseRange((ship: "guard", range: {range_m}))'),
        start('ForceTorpedoFire((ship: "battery", section: "torpedo_port", target: "guard"))'),
    )
    assert (min(rounds(scene.run(240), "guard")) < 500) is fires
