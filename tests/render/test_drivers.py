"""Choosing a card, drawing without EGL, and what is said of a GPU that goes unused."""

import os
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from engine import Game
from engine.core.errors import UserError
from engine.render import context, drivers, idle_gpu
from engine.render.context import fallback_warning, open_headless
from tests.window.desktop import x_server

SIZE = (160, 90)
DRAW = f"""
import sys
from engine import Game
from engine.core.errors import UserError
try:
    sys.stdout.buffer.write(Game("hunt").render({SIZE}, "low").tobytes())
except UserError as error:
    sys.exit(str(error))
"""
WITHOUT_EGL = """
import pyglet.lib
load = pyglet.lib.load_library
pyglet.lib.load_library = lambda *names, **more: load("absent") if "EGL" in names else load(*names, **more)
"""


def draw_elsewhere(prelude="", **variables):
    return subprocess.run(
        [sys.executable, "-c", prelude + DRAW], capture_output=True, env=os.environ | variables, timeout=120
    )


def test_without_egl_a_hidden_window_draws_the_same_picture():
    with x_server() as display:
        done = draw_elsewhere(WITHOUT_EGL, DISPLAY=display)
    assert done.returncode == 0, done.stderr
    through_window = np.frombuffer(done.stdout, np.uint8).reshape(90, 160, 3)
    assert np.abs(through_window.astype(int) - Game("hunt").render(SIZE, "low")).mean() < 1.0


def test_a_card_that_does_not_exist_lists_those_that_do():
    said = draw_elsewhere(PYGLET_HEADLESS_DEVICE="99").stderr.decode()
    ours = open_headless()
    assert "there is no card 99" in said and f"\n  {ours.card}  {ours.renderer}" in said
    with pytest.raises(UserError, match=f"already draws on card {ours.card}"):
        open_headless(99)


def test_the_flag_outranks_the_variable_which_must_be_a_number(monkeypatch):
    monkeypatch.setenv("PYGLET_HEADLESS_DEVICE", "2")
    assert (drivers.card_asked_for(None), drivers.card_asked_for(0)) == (2, 0)
    monkeypatch.setenv("PYGLET_HEADLESS_DEVICE", "cuda:0")
    with pytest.raises(UserError, match="must be a card's number, not 'cuda:0'"):
        drivers.card_asked_for(None)


@pytest.mark.parametrize(
    ("renderers", "best"),
    [([None, "llvmpipe"], 1), (["llvmpipe", "Radeon", "GeForce"], 1), (["llvmpipe", None], 0)],
)
def test_the_first_gpu_that_starts_is_chosen_and_else_software(monkeypatch, renderers, best):
    def start(card):
        return renderers[card] and SimpleNamespace(card=card, renderer=renderers[card], close=lambda: None)

    monkeypatch.setattr(drivers, "_card_count", lambda: len(renderers))
    monkeypatch.setattr(drivers, "_start_card", start)
    assert drivers._best_card().card == best


def test_an_idle_gpu_is_put_down_to_the_first_thing_that_it_lacks(tmp_path, monkeypatch):
    def cause_with(file):
        (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / file).touch()
        return idle_gpu.why_idle(tmp_path)

    for name in idle_gpu.FORCING_VARIABLES:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(idle_gpu, "find_library", lambda name: None)
    assert cause_with("dev/null") is None
    assert "Mesa has no driver" in cause_with("dev/dri/renderD128")
    assert "NVIDIA_DRIVER_CAPABILITIES" in cause_with("dev/nvidia0")
    monkeypatch.setattr(idle_gpu, "find_library", lambda name: name)
    assert "10_nvidia.json" in idle_gpu.why_idle(tmp_path)
    assert "nvidia-smi" in cause_with("etc/glvnd/egl_vendor.d/10_nvidia.json")
    with monkeypatch.context() as patch:
        patch.setattr(os, "access", lambda *_: False)
        assert "may not open" in idle_gpu.why_idle(tmp_path)
    monkeypatch.setenv("LIBGL_ALWAYS_SOFTWARE", "1")
    assert "LIBGL_ALWAYS_SOFTWARE is set" in idle_gpu.why_idle(tmp_path)


def test_falling_back_to_software_is_said_unless_it_was_asked_for(monkeypatch):
    monkeypatch.setattr(open_headless(), "renderer", "llvmpipe")
    monkeypatch.setattr(context, "why_idle", lambda: "no driver")
    monkeypatch.setattr(context, "_opened", context._opened._replace(chosen=False))
    with pytest.warns(RuntimeWarning, match="GPU IS NOT BEING USED.*no driver"):
        Game("hunt").render(SIZE, "low")
    monkeypatch.setattr(context, "_opened", context._opened._replace(chosen=True))
    assert fallback_warning() is None
