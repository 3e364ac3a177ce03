"""Saved settings and bindings."""

import json
from pathlib import Path

import numpy as np
import pytest

from engine.audio.hearing import Ear
from engine.audio.soundscape import Soundscape
from engine.core.inputs import Key, PointerMove
from engine.core.launch import launch
from engine.perception import perceive
from engine.screens.entry import screens_of
from tests.screens.hands import Driver, playing, staged
from tests.support import DRIVE, RADAR, beacon, player


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setenv("NOVA_CONFIG_ROOT", str(tmp_path / "config"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    (tmp_path / "config").mkdir()
    return tmp_path / "config" / "settings.json"


def launched():
    return Driver(launch("range", None, [], 7, screens=screens_of))


def moves(driver, *inputs):
    return any(driver.send(*inputs).run(10).seen()["linear_velocity"])


def test_settings_and_bindings_outlast_the_run(file):
    first = launched()
    assert not file.exists()
    for line in ("graphics low", "window borderless", "volume world .25", "bind main_drive f1"):
        assert first.command(line).state == "ok"
    second = launched()
    assert [second.command(line).detail for line in ("graphics", "window", "volume world")] == [
        *("graphics low", "window borderless", "volume world 0.25")
    ]
    assert not moves(second, Key("KeyW")) and moves(second, Key("F1"))
    assert perceive(second.sim, 0).vessel.actions[0].key == "F1"
    second.command("bind reset main_drive")
    assert moves(launched(), Key("KeyW")) and list(file.parent.iterdir()) == [file]


def test_the_settings_screen_sets_and_saves_the_same_things(file):
    driver = launched().keys("Escape").click("Pause Settings Button", "Settings Graphics High")
    x, y, w, _ = driver.targets()["Settings Volume Master"]
    driver.send(PointerMove("Settings Volume Master"), Key("MouseLeft"), PointerMove((x + w / 4, y - 50.0)))
    driver.send(Key("MouseLeft", down=False)).click("Settings Bind dock").send(Key("KeyL"))
    saved = json.loads(file.read_text())
    assert (saved["graphics"], saved["master"], saved["bindings"]) == ("high", 0.25, {"flight.dock": "KeyL"})
    driver.click("Settings Reset Keys Button")
    assert json.loads(file.read_text())["bindings"] == {}


@pytest.mark.parametrize(
    "damage",
    [
        b"{",
        b"",
        b"\xff\xfe",
        b'{"master": 7}',
        b'{"grafics": "low"}',
        b'{"bindings": {"flight.dock": "KeyW"}}',
        b'{"bindings": {"warp": "F1"}}',
        b'{"bindings": {"flight.dock": ""}}',
    ],
)
def test_a_damaged_file_is_named_and_left_as_it_is(file, damage, capsys):
    file.write_bytes(damage)
    driver = launched()
    assert (
        str(file) in capsys.readouterr().err and driver.command("volume master").detail == "volume master 1"
    )
    answer = driver.command("graphics low")
    assert answer.detail == "graphics low" and str(file) in answer.rows[-1] and file.read_bytes() == damage


def test_a_file_with_a_byte_order_mark_and_only_some_keys_is_read(file):
    file.write_bytes(b'\xef\xbb\xbf{"master": 0}\r\n')
    assert launched().command("volume master").detail == "volume master 0"


def test_a_failed_write_keeps_the_old_file_and_says_so(file, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    driver = launched()
    driver.command("graphics low")
    before = file.read_bytes()
    monkeypatch.setattr(Path, "replace", full)
    assert "No space" in driver.command("graphics high").rows[-1]
    assert file.read_bytes() == before and list(file.parent.iterdir()) == [file]


def test_the_state_does_not_depend_on_volume_graphics_or_a_damaged_file(file):
    def hash_with(text):
        file.write_text(text)
        driver = launched().keys("Escape").click("Pause Settings Button", "Settings Volume World").type(":")
        for line in ("settings", "volume", "graphics", "window", "volume music 0.5"):
            driver.type(line).keys("Enter")
        return driver.game.encode()

    assert len(set(map(hash_with, ("{}", '{"master": 0.125, "graphics": "high"}', "{")))) == 1


@pytest.mark.parametrize(
    "line",
    [
        "bind dock W",
        "bind dock Escape",
        "bind radar_clear F1",
        "bind camera_rotate F1",
        "bind map_goto MouseLeft",
    ],
)
def test_a_binding_that_would_break_another_control_is_refused(line):
    assert playing("hunt").command(line).state == "refused"


def test_a_wire_and_its_follower_move_together_and_a_held_key_is_let_go():

    driver = staged(player(), beacon("mark", (0, 0, -500)))
    driver.command("bind radar_hold F2")
    assert driver.lock("mark").tap("targeting.radar_clear").seen()["travel_lock"] is None
    assert (
        "F2" in driver.command("bindings radar_clear").detail
        and "F2" in driver.command(f"bindings {RADAR}").detail
    )
    driver.press(DRIVE).run().command("bind main_drive F1")
    speed = driver.release(DRIVE).run(120).seen()["linear_velocity"]
    assert driver.run(30).seen()["linear_velocity"] == speed


def test_each_volume_scales_its_own_sounds():
    def loudness(setting, act):
        driver = playing("hunt")
        sound, peak = Soundscape(driver.game, 0), 0.0
        for tick in range(200):
            sound.advance(Ear())
            block = sound.mixer.mix()[0]
            peak = max(peak, float(np.abs(block).max())) if tick > 170 else 0.0
            if tick == 0:
                driver.command(f"volume {setting}")
            (act(driver) if tick == 170 else driver).run()
        return peak

    def burn(driver):
        return driver.press(DRIVE)

    def pause(driver):
        return driver.keys("Escape")

    assert loudness("world 0", burn) == 0.0 < loudness("interface 0", burn)
    # The cabin hums on for a moment, as part of the world.
    assert loudness("interface 0", pause) < loudness("world 0", pause) / 4
    assert loudness("master 0.5", pause) == pytest.approx(loudness("master 1", pause) / 2, rel=0.05)
