"""The events that the simulation raises reach handlers, with their payloads and in their order."""

from tests.script.scene import Scene, beacon, log, on, planet, rock, ship, start

PLAYER = "Player(())"
ME = ship("me", design="block_gunship", pilot=PLAYER)
ABOUT_ME = 'other_id: "me", other_type_name: "spaceship"'


def reports(*events, about):
    return "".join(on(event, log(event), filters=f"Entity(({about}))") for event in events)


FATES = reports("OnDefeated", "OnNeutralized", "OnDestroyed", about='id: "boat", type_name: "spaceship"')


def lock(scene):
    return scene.press("targeting.radar_hold").run(75).release("targeting.radar_hold").run(1)


def test_a_ship_is_defeated_once_then_neutralized_and_its_wreck_is_only_destroyed():
    scene = Scene(start(ship("boat", design="block_picket")), FATES)
    scene.destroy("boat", "pdc")
    assert scene.run(2).logged == ["OnDefeated", "OnNeutralized"] and scene.exists("boat")
    scene.destroy("boat")
    assert scene.run(120).logged == ["OnDefeated", "OnNeutralized", "OnDestroyed"] and not scene.exists(
        "boat"
    )


def test_a_hulk_is_defeated_as_it_is_destroyed():
    scene = Scene(start(ship("boat", design="block_wreck_plate")), FATES)
    scene.destroy("boat")
    assert scene.run(120).logged == ["OnDefeated", "OnDestroyed"]


def test_a_rock_that_is_shot_away_is_destroyed():
    scene = Scene(
        start(ME, rock("r", (0, 60, -400), radius=2)),
        reports("OnDefeated", "OnDestroyed", about='id: "r", type_name: "asteroid"'),
    )
    lock(scene.press("targeting.combat_stance")).press("section.pdc_forward_port")
    assert scene.wait_for("OnDestroyed").logged == ["OnDestroyed"]


def test_the_players_locks_start_and_end():
    events = ["OnTravelLockStart", "OnCombatLockStart", "OnCombatLockEnd", "OnTravelLockEnd"]
    scene = Scene(start(ME, ship("boat", (0, 0, -900))), reports(*events, about=f'id: "boat", {ABOUT_ME}'))
    lock(lock(scene).press("targeting.combat_stance")).release("targeting.combat_stance").run(1)
    scene.tap("targeting.radar_clear").run(1).tap("targeting.radar_clear").run(1)
    assert scene.logged == events


def test_the_players_goto_and_stop_complete():
    scene = Scene(
        start(ME, beacon("b", (0, 0, -900))),
        reports("OnGotoComplete", about=f'id: "b", type_name: "beacon", {ABOUT_ME}'),
        reports("OnStopComplete", about='id: "me", type_name: "spaceship"'),
    )
    lock(scene).tap("flight.autopilot_goto").wait_for("OnGotoComplete")
    scene.press("flight.main_drive").run(30).release("flight.main_drive").run(1)
    assert scene.tap("flight.autopilot_stop").wait_for("OnStopComplete").logged == [
        "OnGotoComplete",
        "OnStopComplete",
    ]


def test_an_orbit_starts_settles_is_upset_recovers_laps_and_ends():
    events = "OnOrbitStart", "OnOrbitStable", "OnOrbitUnstable", "OnOrbitLap", "OnOrbitEnd"
    scene = Scene(
        start(ME, planet("moon", (0, 0, -700), radius=300, mass=9000)),
        reports(*events, about=f'id: "moon", type_name: "planet", {ABOUT_ME}'),
        on("OnOrbitStable", 'ZeroShipMotion((id: "me"))', once=True),
    )
    scene.run(1).tap("flight.autopilot_orbit").wait_for("OnOrbitLap", 4000).tap("flight.autopilot_off")
    assert scene.logged == [events[n] for n in (0, 1, 2, 1, 3, 4)]


def test_a_dock_closes_and_opens():
    scene = Scene(
        start(ship("me", design="wren_trainer", pilot=PLAYER)),
        start(ship("mate", (0, 0, -56), "wren_trainer", rotation=(0, 1, 0, 0))),
        reports("OnDocked", "OnUndocked", about=f'id: "mate", {ABOUT_ME}'),
    )
    assert lock(scene).tap("flight.dock").logged == ["OnDocked"]
    assert scene.run(1).tap("flight.dock").logged == ["OnDocked", "OnUndocked"]
