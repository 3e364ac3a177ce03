"""A private X server, the real game in a window on it, and xdotool for hands."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

import numpy as np
from PIL import ImageGrab

PATIENCE_S = 120


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(10)
            except subprocess.TimeoutExpired:
                process.kill()


@contextmanager
def x_server():
    for tool in ("Xvfb", "xdotool"):
        assert shutil.which(tool), f"{tool} is missing: sudo apt-get install xvfb xdotool"
    # Xvfb picks a free display, and prints its number once it is ready.
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "640x400x24", "-nolisten", "tcp", "-noreset"]
    with running(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield f":{int(server.stdout.readline())}"


def environment(folder, display, speaker="none"):
    """Sound goes to OpenAL's file back end or nowhere, never to the machine's own device."""
    (folder / "alsoft.conf").write_text(f"[general]\nsample-type=int16\n[wave]\nfile={folder / 'live.wav'}\n")
    return os.environ | {
        "DISPLAY": display,
        "XDG_DATA_HOME": str(folder),
        "NOVA_CONFIG_ROOT": str(folder),
        "PYGLET_AUDIO": "openal,silent",
        "ALSOFT_CONF": str(folder / "alsoft.conf"),
        "ALSOFT_DRIVERS": speaker,
    }


def game_command(*arguments):
    return [sys.executable, "-m", "engine", "--seed=1", "--size=320x200", "--graphics=low", *arguments]


class Seat:
    """Every wait is for something seen, never for a time, so a slow machine only makes it slower."""

    def __init__(self, process, log, display):
        self.process, self._log, self._display = process, log, display
        self.window = self.wait(lambda: self.xdo("search", "--name", "Voidhelm - "), "the window")
        self.xdo("windowfocus", "--sync", self.window)

    def xdo(self, *arguments):
        command, env = ["xdotool", *map(str, arguments)], os.environ | {"DISPLAY": self._display}
        return subprocess.run(
            command, env=env, capture_output=True, text=True, timeout=PATIENCE_S
        ).stdout.strip()

    @property
    def log(self):
        return self._log.read_text()

    def wait(self, seen, what):
        deadline = time.monotonic() + PATIENCE_S
        while not (result := seen()):
            assert self.process.poll() is None, f"the game ended before {what}:\n{self.log}"
            assert time.monotonic() < deadline, f"gave up waiting for {what}:\n{self.log}"
            time.sleep(0.05)
        return result

    def wait_for_line(self, text):
        self.wait(lambda: text in self.log, text)

    def wait_for_title(self, text):
        self.wait(lambda: text in self.xdo("getwindowname", self.window), f"the title {text!r}")

    def pointer_x(self):
        return int(self.xdo("getmouselocation").split()[0].removeprefix("x:"))

    def screen(self):
        return np.array(ImageGrab.grab(xdisplay=self._display).convert("RGB"), int)

    def quit(self):
        """From the pause."""
        self.xdo("key", "q")
        assert self.process.wait(PATIENCE_S) == 0
        assert "Traceback" not in self.log


@contextmanager
def seated(folder, display, *arguments, speaker="none"):
    log, env = folder / "log.txt", environment(folder, display, speaker)
    with log.open("w") as errors, running(game_command(*arguments), env=env, stderr=errors) as process:
        yield Seat(process, log, display)
