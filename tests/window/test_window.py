import subprocess
import sys

import numpy as np
import pytest

from content.catalog import load_catalog
from content.defs.ships import Keyboard, Mouse
from content.lint.ships import BUTTON_NAMES
from tests.screens.hands import at_the_menu
from tests.support import GUNSHIP_PDCS, beacon, block, scenario_text, ship
from tests.window.desktop import PATIENCE_S, environment, game_command, seated, x_server

WAV_HEADER_BYTES = 68
GATE_SHAPE = "rotation: (0, 0, 0, 1), radius: 1600"


@pytest.fixture
def display():
    with x_server() as name:
        yield name


def tell(event, id, message, other=""):
    about = f'Entity((id: Some("{id}"), {other}))'
    return f'(name: {event}, filters: [{about}], actions: [DebugMessage((message: "{message}"))])'


def gunner():
    guns = ", ".join(f'"{gun}": [Mouse(Left)]' for gun in GUNSHIP_PDCS)
    return ship("player", controller=f"Player((input_mapping: {{{guns}}}))")


def scenario(folder, *on_start, events=()):
    path = folder / "test.content.ron"
    path.write_text(scenario_text(*on_start, events=", ".join(events)))
    return f"--scenario-file={path}"


def test_a_person_aims_locks_fires_and_flies_and_hears_it(tmp_path, display):
    # The target lies up and to starboard, outside the radar's cone, and the gate is beyond it.
    target = ship("target", block(1, 1, 1), (212, 173, -212), extra="allegiance: Some(Enemy)")
    gate = f'CreateScenarioArea((id: "gate", name: "Gate", position: (1060, 865, -1060), {GATE_SHAPE}))'
    events = [
        tell("OnCombatLockStart", "target", "locked on"),
        tell("OnDestroyed", "target", "target destroyed"),
        tell("OnEnter", "gate", "through the gate", 'other_id: Some("player")'),
    ]
    with seated(
        tmp_path, display, scenario(tmp_path, gunner(), target, gate, events=events), speaker="wave"
    ) as seat:
        at_first = seat.wait(lambda: (screen := seat.screen()).any() and [screen], "a picture")[0]
        # 26.2 pixels to the degree: 45 degrees to starboard, then 30 up.
        for step in [(131, 0)] * 9 + [(0, -79)] * 10:
            seat.wait(
                lambda: seat.xdo("getmouselocation").startswith("x:160 y:100 "), "the mouse to be caught"
            )
            seat.xdo("mousemove_relative", "--", *step)
        seat.xdo("mousedown", 3, "keydown", "Control_L")
        seat.wait_for_line("locked on")
        seat.xdo("keyup", "Control_L", "mousedown", 1)
        seat.wait_for_line("target destroyed")
        seat.xdo("mouseup", 1, "mouseup", 3)
        assert "through the gate" not in seat.log
        seat.xdo("keydown", "w")
        seat.wait_for_line("through the gate")
        assert np.abs(seat.screen() - at_first)[:200, :320].mean() > 3.0
        seat.xdo("keyup", "w", "key", "Escape")
        seat.wait_for_title("Paused")
        seat.xdo("mousemove", 500, 300)
        assert seat.pointer_x() == 500, "the mouse is free"
        seat.quit()
    assert "no audio device" not in seat.log, "this test needs OpenAL: sudo apt-get install libopenal1"
    heard = np.fromfile(tmp_path / "live.wav", np.int16, offset=WAV_HEADER_BYTES) / 32768
    assert 0.25 < np.abs(heard).max() < 0.99


def test_losing_focus_lets_go_of_the_keys_and_pauses(tmp_path, display):
    events = [
        tell("OnTravelLockStart", "mark", "locked on"),
        tell("OnTravelLockEnd", "mark", "lock cleared"),
    ]
    with seated(
        tmp_path, display, scenario(tmp_path, gunner(), beacon("mark", (0, 0, -500)), events=events)
    ) as seat:
        seat.xdo("keydown", "Control_L")
        seat.wait_for_line("locked on")
        root = seat.xdo("search", "--maxdepth", 0, "--name", "")
        seat.xdo("windowfocus", "--sync", root)
        seat.wait_for_title("Paused")
        seat.xdo("keyup", "Control_L", "windowfocus", "--sync", seat.window, "key", "Escape")
        seat.wait_for_title("Esc pauses")
        # Only a fresh tap clears a lock. It would be lost if the game or pyglet still thought the key down.
        seat.wait(lambda: seat.pointer_x() == 160, "the mouse to be caught")
        seat.xdo("key", "--delay", 0, "Control_L")
        seat.wait_for_line("lock cleared")


def test_with_no_scenario_and_no_audio_device_the_menu_leads_to_the_tutorial_and_the_window_resizes(
    tmp_path, display
):
    with seated(tmp_path, display) as seat:
        seat.wait_for_title("Main menu")
        menu = at_the_menu()
        for button in ("Scenarios Button", "Scenario Play Button"):
            x, y, width, height = menu.targets()[button]
            menu.click(button)
            # The window is a quarter of the page's width, and 10 pixels taller at each end.
            place = (round((x + width / 2) / 4), round((y + height / 2) / 4) + 10)
            seat.xdo("mousemove", "--window", seat.window, *place, "click", 1)
        title = load_catalog(installed=False).scenarios["tutorial"].name
        seat.wait_for_title(title)
        assert "no audio device" in seat.log
        seat.xdo("key", "q")
        assert not seat.screen()[250:, 400:].any()
        seat.xdo("windowsize", seat.window, 601, 377)
        seat.wait(lambda: seat.screen()[360:377, 580:601].any(axis=2).mean() > 0.9, "the larger picture")
        seat.xdo("key", "Escape")
        seat.wait_for_title("Paused")
        seat.quit()


def test_every_key_and_button_that_content_can_bind_can_be_pressed(tmp_path):
    # In a process of its own, since loading pyglet's window would choose this one's display for good.
    script = "from engine.fronts.window.keys import *; print(*KEY_NAMES.values(), *BUTTON_NAMES.values())"
    env = environment(tmp_path, "") | {"PYGLET_SHADOW_WINDOW": "0"}
    pressable = subprocess.check_output([sys.executable, "-c", script], env=env, text=True).split()
    assert set(pressable) == {*BUTTON_NAMES[Keyboard], *(f"Mouse{name}" for name in BUTTON_NAMES[Mouse])}


@pytest.mark.parametrize(
    ("changes", "arguments", "message"),
    [
        ({"DISPLAY": ""}, [], "DISPLAY is not set"),
        ({"MESA_GL_VERSION_OVERRIDE": "2.1"}, [], "does not give OpenGL 3.3"),
        ({}, ["--size=0x99999"], "each side must be from 64 to 8192"),
    ],
)
def test_a_window_that_cannot_open_says_why(tmp_path, display, changes, arguments, message):
    env = environment(tmp_path, display) | changes
    done = subprocess.run(
        game_command(*arguments), env=env, capture_output=True, text=True, timeout=PATIENCE_S
    )
    assert done.returncode == 1
    assert message in done.stderr and "Traceback" not in done.stderr
