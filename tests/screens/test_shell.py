"""The command shell, over the channel and at its prompt."""

import pytest

from components.screens import Shell
from components.weapons import Weapons
from engine.core.wires import WIRES
from engine.screens.shell.dispatch import COMMANDS, run_command
from tests.screens.hands import at_the_menu, playing, staged
from tests.support import GUNSHIP_PDCS, STANCE, player, ship

CATALOG = {
    "utility": ["help", "commands", "clear", "close", "scenario load hunt"],
    "readonly": [
        *(
            "status",
            "scenario",
            "ships",
            "ship raider",
            "sections raider",
            "section raider bridge",
            "objectives",
        ),
        *("log", "variables", "variable x", "settings", "bindings", "cheats status"),
    ],
    "setting": ["graphics", "window", "volume", "bind main_drive F1", "bind reset main_drive"],
    "cheat": [
        *("ammo infinite raider on", "ammo refill raider", "ammo refill section raider pdc_boom"),
        *("item give raider Rations 1", "credits give raider 1", "credits set raider 1", "cheats enable"),
    ],
}
LINES = [line for lines in CATALOG.values() for line in lines]


def rounds(driver):
    return [mount.magazine.rounds for mount in driver.of("player", Weapons).mounts]


def test_there_are_30_commands_and_only_arming_marks_the_run():
    driver, names = playing("hunt"), set()
    for kind, lines in CATALOG.items():
        for line in lines:
            assert not driver.tally()["cheated"]
            answer = driver.command(line)
            names.add(answer.command)
            refused = line in ("clear", "close") or (kind == "cheat" and line != "cheats enable")
            assert (answer.kind, answer.state) == (
                kind,
                "refused" if refused else "error" if line == "variable x" else "ok",
            )
            assert answer.detail and (kind != "cheat" or not refused or "cheats enable" in answer.detail)
    assert names == set(COMMANDS) and len(names) == len(driver.command("commands").rows) == 30
    assert (
        driver.snapshot()["mission"]["cheats"] == {"armed": True, "marked": True}
        and driver.tally()["cheated"]
    )
    assert driver.ui()["pause"] == "Unpaused"


def test_every_command_is_answered_at_the_menu():
    for line in LINES:
        assert at_the_menu().command(line).kind


@pytest.mark.parametrize(
    ("line", "command", "said"),
    [
        ("shps", "shps", "did you mean `ships`"),
        ("ammo refil player", "ammo", "did you mean `ammo refill`"),
        ("scenario laod hunt", "scenario", "did you mean `scenario load`"),
        ("win", "win", "unknown command"),
        ("  ", "", "empty"),
        ("ship raidr", "ship", "`raidr`: did you mean `raider`"),
        ("section player nope", "section", "nope"),
        ("scenario load nope", "scenario load", "nope"),
        ("ships now", "ships", "usage"),
        ("graphics ultra", "graphics", "ultra"),
        ("volume master nan", "volume", "from 0 to 1"),
        ("volume master 1.5", "volume", "from 0 to 1"),
        ("bind section.pdc_aft_port F1", "bind", "unknown action"),
        ("bind dock Hyper", "bind", "unknown key"),
        ("ship \x1b[31m" + "x" * 60_000, "ship", "unknown ship"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_line_is_an_answer_that_changes_nothing(line, command, said):
    game = playing("hunt").game
    before, answer = game.encode(), run_command(game, game.seat(0), line)
    assert (answer.command, answer.state, game.encode()) == (command, "error", before)
    text = answer.detail + " ".join(answer.rows)
    assert said in text and text.isprintable() and len(text) < 600


def test_what_the_readers_print():
    driver = staged(
        player(),
        'VariableSet((key: "n", expression: "3"))',
        'NarrativeCue((speaker: "WHO", text: "hello"))',
        'Objective((id: "a", message: "Go"))',
        events='(name: OnUpdate, once: true, actions: [ObjectiveComplete((id: "a"))])',
    ).run()
    assert driver.command("log").rows == ("0001 COMMS WHO > hello", "0002 OBJ + Go", "0003 OBJ x Go")
    assert driver.command("variable n").detail == "n = 3" and "test" in driver.command("STATUS").detail
    assert [row[:9] for row in driver.command("ships").rows] == ["  player "]
    assert [row.split()[0] for row in driver.command("bindings").rows] == sorted(WIRES)
    assert "state held" in driver.press("flight.main_drive").run().command("bindings flight.main_drive").rows


def test_the_cheats_work_once_armed_and_no_new_attempt_clears_the_tally():
    driver = playing("hunt").press(STANCE).run(2).fire(*GUNSHIP_PDCS).run(90).release(STANCE).run()
    spent = rounds(driver)
    assert min(spent) < 500 and "clean" in driver.command("cheats status").detail
    assert "marked" in driver.command("cheats enable").detail
    driver.command("ammo refill section player pdc_forward_port")
    assert sum(now != before for now, before in zip(rounds(driver), spent, strict=True)) == 1
    driver.command("ammo infinite player on")
    driver.release(*(f"section.{gun}" for gun in GUNSHIP_PDCS)).press(STANCE).run(2).fire(*GUNSHIP_PDCS).run(
        30
    )
    assert set(rounds(driver)) == {500} and driver.tally()["ammo_spent"] > 3000 - sum(spent)
    lines = [f"item give player {rest}" for rest in ("Rations 2", "rations 2", "Rations 0", "Torpedo 9999")]
    assert [driver.command(line).state for line in lines] == ["ok", "error", "error", "refused"]
    assert driver.seen()["cargo"]["items"][1:] == [{"item": "Rations", "count": 2}]
    driver.keys("Escape").click("Back To Menu Button").run(3).command("scenario load hunt")
    assert (
        driver.snapshot()["mission"]["cheats"] == {"armed": False, "marked": False}
        and driver.tally()["cheated"]
    )
    assert driver.command("ammo refill player").state == "refused"
    assert not any(mount.magazine.suspended for mount in driver.of("player", Weapons).mounts)


def test_arming_at_the_menu_marks_the_run_too():
    driver = at_the_menu()
    driver.command("cheats enable")
    assert driver.run(3).new_world(1).tally()["cheated"]


def test_a_discreet_answer_tells_nothing_of_a_ship_until_it_is_locked():
    objective = 'Objective((id: "secret", message: "Find it."))'
    driver = staged(player(), ship("secret", "block_hauler", (0, 0, -900)), objective)
    number, health = driver.sim.find("secret"), f"{driver.seen('secret')['health']['max']:.0f}"
    driver.command("cheats enable")
    for typed in ("secre", f"#{number}"):
        for line in (line for line in LINES if "load" not in line):
            told = str(driver.command(line.replace("raider", typed), discreet=True))
            assert "secret" not in told and health not in told, line
    assert driver.command("ship secret", discreet=True).state == "error"
    assert f"  #{number}" in driver.command("ships", discreet=True).rows[0]
    assert health in driver.lock("secret").command("ship secret", discreet=True).detail


@pytest.mark.parametrize(
    ("opening", "beneath"), [((), "Unpaused"), (("Escape",), "Paused"), (("Tab",), "Interface")]
)
def test_the_prompt_opens_over_any_screen_and_returns_to_it(opening, beneath):
    driver = playing("hunt").keys(*opening).type(":")
    elapsed = driver.snapshot()["elapsed"]
    assert driver.ui()["pause"] == "Commands" and driver.run(5).snapshot()["elapsed"] == elapsed
    assert driver.keys("Escape").ui()["pause"] == beneath and driver.ui()["computer"] is None
    assert driver.type(":close").keys("Enter").ui()["pause"] == beneath


def test_the_prompt_completes_judges_recalls_and_clears():
    def prompt():
        return driver.ui()["computer"]

    driver = playing("hunt").type(":")
    assert prompt() == {"prompt": "", "cursor": 0, "parse": "Empty", "hint": None}
    driver.type("sectio")
    assert (prompt()["parse"], prompt()["hint"]) == ("ValidPrefix", "section")
    driver.keys("Tab", "Space").type("r").keys("Tab").type("br").keys("Tab")
    assert (prompt()["prompt"], prompt()["parse"]) == ("section raider bridge ", "Valid")
    assert "Controller" in driver.keys("Enter").seat.one(Shell).lines[1].text
    assert driver.type("warp").ui()["computer"]["parse"] == "Invalid"
    driver.keys("Enter", "ArrowUp", "ArrowUp", "ArrowUp", "ArrowDown", "ArrowLeft")
    assert (prompt()["prompt"], prompt()["cursor"]) == ("warp", 3)
    assert driver.keys("ArrowDown").type("clear").keys("Enter").seat.one(Shell).lines == []


def test_the_credits_cheats_move_a_purse_within_its_limits_and_tell_the_script():
    driver = playing("hunt")
    assert driver.command("credits give player 5").state == "refused"
    driver.command("cheats enable")
    lines = (
        "set player 100",
        "give player -30",
        "give player -71",
        "set player 4294967296",
        "give player 1.5",
    )
    states = [driver.command(f"credits {line}").state for line in lines]
    assert states == ["ok", "ok", "refused", "refused", "error"]
    assert driver.seen()["cargo"]["credits"] == 70
    changes = [
        (each["delta_cr"], each["cause"]) for name, each in driver.signals if name == "OnCreditsChanged"
    ]
    assert changes[-1] == (-30, "Cheat")
