"""The screens of a seat that has a fleet, plays in fog, or shares the world with another."""

from random import Random

import pytest

from components.body import Identity
from components.controls import Controls
from components.screens import Bindings, Screens, Shell, Viewer
from components.seat import Tally
from components.ship import Hull
from components.vec import distance
from engine.core.preferences import Settings
from engine.screens.compose import compose
from engine.screens.page import Blip, Glyph
from engine.screens.shell.dispatch import candidates
from engine.screens.shell.registry import CHEAT, COMMANDS, Call
from systems.orders.status import under_way
from systems.physics.damage import wound
from tests.screens.hands import Driver, staged, words
from tests.screens.monkey import nonsense
from tests.support import DRIVE, beacon, player, ship

FAR = (0.0, 0.0, -400_000.0)
SECRET = 'VariableSet((key: "ambush_at", expression: "7717"))'


def wingman(id, at):
    return ship(id, at=at, controller="Player(())")


def stranger(id, at):
    return ship(id, at=at, extra="allegiance: Some(Enemy)")


def duel(**flags):
    """A driver for each seat."""
    rival = ship("rival", at=(0, 0, -900), controller="Player((seat: 1))", extra='team: "red"')
    first = staged(player(), rival, SECRET, **flags)
    return first, Driver(first.game, 1)


def move(driver, id, to):
    driver.of(id).position = to
    return driver.run(40)


def fleet_in_fog():
    """Three ships, which sense one enemy and have lost another."""
    fleet = player(), wingman("two", (300, 0, 0)), wingman("three", (-300, 0, 0))
    driver = staged(*fleet, stranger("foe", (0, 0, -3000)), stranger("gone", (900, 0, -900)), fog=True)
    return move(driver.run(40), "gone", FAR)


def row_of(driver, label):
    [name] = (node.name for node in compose(driver.game, driver.seat).targets() if node.text == label)
    return name


def test_a_ship_can_be_sent_to_where_a_contact_was_lost_but_not_against_it():
    driver = fleet_in_fog().keys("Tab").tap("interface.viewer_prev").click("FleetAttack", "FleetMove")
    [order] = under_way(driver.seat)
    # A body's position is its centre of mass, some 9 m from where it was spawned.
    assert (order.do, order.order["point"]) == ("move", pytest.approx([900, 0, -900], abs=10.0))


def test_a_lone_ship_has_no_fleet_bar():
    assert "FleetBar" not in staged(player()).keys("Tab").targets()


def test_the_map_gives_each_standing_order_to_the_chosen_ship():
    def doing(id):
        return [each.do for each in under_way(driver.seat) if each.ship == id]

    fleet = player(), wingman("two", (300, 0, 0)), wingman("three", (-300, 0, 0))
    driver = staged(*fleet, stranger("foe", (0, 0, -3000)), beacon("mark", (300, 0, -1500))).keys("Tab")
    driver.click("FleetAttack")  # Nothing is selected yet.
    driver.click(row_of(driver, f"hostile #{driver.sim.find('foe')}"), "FleetNext", "FleetAttack")
    assert "attack" in doing("three") and "attack" not in doing("two")
    driver.click(row_of(driver, "two"), "FleetGuard")
    assert "guard" in doing("three")
    driver.click("FleetHold")
    assert "hold" in doing("three")
    driver.click("FleetPrevious", row_of(driver, "mark"), "FleetMove").keys("Tab").run(300)
    assert distance(driver.of("two").position, driver.of("mark").position) < 1450.0


def test_the_map_switches_the_ship_that_the_wires_fly():
    driver = staged(player(), wingman("two", (300, 0, 0))).keys("Tab").click("FleetFly")
    assert driver.seat.ship == driver.sim.find("two") and row_of(driver, "player")
    driver.keys("Tab").press(DRIVE).run(60)
    assert driver.of("two").velocity[2] < -1.0 < driver.of("player").velocity[2]


def test_the_map_shows_what_any_ship_of_the_fleet_senses():
    driver = staged(player(), wingman("scout", (0, 0, -399_000)), stranger("foe", FAR), fog=True)
    assert "hostile #" in words(driver.run().keys("Tab"))


def test_a_lost_contact_stays_on_the_map_where_it_was_last_sensed():
    def crosses():
        nodes = compose(driver.game, driver.seat).nodes
        return [node.at for node in nodes if isinstance(node, Blip) and node.glyph is Glyph.CROSS]

    driver = staged(player(), stranger("foe", (900, 0, -900)), fog=True).run(40).keys("Tab")
    [sensed] = driver.ui()["glass"]
    assert not crosses()
    move(driver.keys("Tab"), "foe", FAR).keys("Tab").tap("interface.viewer_next").tap("map.map_goto")
    assert driver.ui()["glass"] == [sensed] and len(crosses()) == 1 and "Last sensed" in words(driver)
    assert driver.seen()["autopilot"]["engaged"] is None


def all_that_is_told(driver):
    """Every command's answer and completions, for right and wrong guesses, and then the map."""
    told, call = [], Call(driver.game, driver.seat)
    for spec in (spec for spec in COMMANDS.values() if spec.name != "scenario load"):
        guesses = ("lurker", "lurke", "near", "#1", "#2", "#3", "ambush_at", "ambush") * bool(spec.arguments)
        for guess in ("", *guesses):
            line = " ".join([spec.name, guess, *["bridge"] * (len(spec.arguments) - 1)])
            told += [driver.command(line), candidates(call, f"{spec.name} {guess}")]
            told.append(candidates(call, f"{spec.name} {guess} "))
    return told, words(driver.keys("Tab")), driver.ui()


def test_under_fog_nothing_hidden_or_unearned_changes_an_answer_a_completion_or_the_map():
    near = stranger("near", (0, 0, -900))
    objective = 'Objective((id: "{}", message: "Find it."))'
    plain = staged(player(), near, objective.format("find"), fog=True)
    haunted = staged(stranger("lurker", FAR), player(), near, objective.format("lurker"), SECRET, fog=True)
    haunted.of("near", Hull).hp[0] -= 5.0
    haunted.of("near", Identity).name = "Another"
    told = all_that_is_told(plain.run())
    assert told == all_that_is_told(haunted.run()) and "hostile #" in told[1]


def test_under_fog_a_lock_earns_id_and_health_only_while_the_ship_is_sensed():
    driver = staged(player(), stranger("foe", (0, 0, -900)), fog=True)
    assert "foe" not in str(driver.command("ships").rows)
    assert "Enemy, health" in driver.lock("foe").command("ships").rows[0]
    assert driver.command("sections foe").state == "refused"
    assert move(driver, "foe", FAR).command("ships").detail == "1 ship"


@pytest.mark.parametrize("opening", ["Escape", "Tab", ":"])
def test_one_seats_screen_stops_neither_the_world_nor_the_other_seat(opening):
    first, second = duel()
    first.type(":") if opening == ":" else first.keys(opening)
    second.press(DRIVE).run(60)
    assert first.of("rival").velocity[2] < -1.0 and not second.targets()
    place = second.keys("Escape").of("rival").position
    assert second.run(5).of("rival").position == place


def test_each_seat_sees_the_other_as_the_enemy():
    first, second = duel()
    assert [row.split()[1] for row in first.command("ships").rows] == ["Player,", "Enemy,"]
    assert [row.split()[1] for row in second.command("ships").rows] == ["Enemy,", "Player,"]
    assert "hostile #" in words(second.keys("Tab"))


@pytest.mark.parametrize("number", [0, 1])
def test_no_seat_can_save_restart_leave_cheat_or_pry(number):
    driver = duel()[number].run(5).keys("Escape")
    driver.click("Pause Save Button", "Pause Retry Button", "Back To Menu Button", "Pause Exit Button")
    assert driver.seat.one(Screens).clicks == 0 and not driver.game.exiting
    other = ("rival", "player")[number]
    cheats = [spec.name for spec in COMMANDS.values() if spec.kind == CHEAT]
    for line in ["scenario load hunt", "variables", f"ship {other}", f"sections {other}", *cheats]:
        assert driver.command(line).state == "refused", line
    assert not driver.seat.one(Tally).cheated and driver.seat.one(Tally).attempts == 1


def test_a_seat_binds_its_own_keys_and_leaves_the_users_settings_alone():
    first, second = duel()
    states = [
        second.command(line).state for line in ("bind main_drive F1", "volume master 0", "graphics low")
    ]
    assert states == ["ok", "refused", "refused"] and first.game.preferences.now == Settings()
    assert (first.seat.one(Bindings).keys, second.seat.one(Bindings).keys) == ({}, {DRIVE: "F1"})
    before = second.command("settings")
    assert first.command("volume master 0.5").state == "ok" and second.command("settings") == before


def test_nothing_that_a_seat_does_on_its_screens_reaches_another():
    first, second = duel(fog=True)
    rng, kinds = Random(1), (Controls, Screens, Shell, Viewer, Bindings)
    before = repr([first.seat.one(kind) for kind in kinds])
    for tick in range(300):
        if tick % 50 == 0:
            second.keys(rng.choice(("Escape", "Tab")))
        second.step(nonsense(rng, second.targets()))
    assert repr([first.seat.one(kind) for kind in kinds]) == before and first.seat.one(Tally).attempts == 1
    assert first.game.preferences.now == Settings() and not first.game.exiting
    assert first.snapshot()["elapsed"] >= 300 / 60


@pytest.mark.parametrize("pane", ["Map", "Ship", "Inventory"])
def test_a_pane_outlives_the_loss_of_the_seats_last_ship(pane):
    first, _ = duel()
    first.keys("Tab").click(f"InterfaceTab{pane}")
    hull = first.of("player", Hull)
    for part, hp in enumerate(hull.hp):
        wound(first.sim, first.seat.ship, hull, part, hp)
    for _ in range(300):
        if first.run().targets() == {}:
            break
    assert not first.seat.ship
    first.tap("interface.viewer_next", "interface.viewer_pan_left")
    assert not first.targets() and first.keys("Escape").ui()["pause"] == "Unpaused"
