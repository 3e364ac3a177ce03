import re
from pathlib import Path

import numpy as np
import pytest

import content
from engine.audio.limiter import CEILING
from engine.audio.samples import RATE_HZ
from engine.audio.stock import stock_sample
from engine.audio.studio import RECIPES
from tests.audio.listening import rms

BASE_SOUNDS = """
    destroy_rock destroy_ship lock_on lock_off radar_deny radar_retarget safety_on ammo_dry warn_lock
    warn_hull rcs_loop bay_door dry_fire explosion impact impact_explosive impact_pierce impact_rock
    mining_door_close mining_door_open mining_pulse pdc_stow_close pdc_stow_open pdc_twin_fire railgun_charge
    railgun_fire railgun_reload salvage_pickup thruster_capital_loop thruster_loop thruster_vector_loop
    torpedo_detonate torpedo_launch turret_fire
"""


def test_every_base_path_that_content_may_name_has_a_sound():
    base = "".join(path.read_text() for path in Path(content.__file__).parent.rglob("*.ron"))
    assert {*BASE_SOUNDS.split(), *re.findall(r"base/sounds/(\w+)\.wav", base)} <= set(RECIPES)


def test_the_manual_lists_every_stock_sound():
    manual = (Path(__file__).parents[2] / "docs" / "sound.md").read_text()
    assert set(RECIPES) <= set(re.findall(r"`(\w+)`", manual))


@pytest.mark.parametrize("name", RECIPES)
def test_a_stock_sound_is_audible_and_has_no_click_at_its_ends(name):
    for take in range(RECIPES[name].takes):
        wave = stock_sample(name, take).wave
        assert 0.02 < np.abs(wave).max() <= CEILING + 1e-6
        assert abs(wave.mean()) < 0.002
        if RECIPES[name].loops:
            assert abs(wave[0] - wave[-1]) < np.quantile(np.abs(np.diff(wave)), 0.999)
            assert 0.5 < rms(wave[-4410:]) / rms(wave[:4410]) < 2.0
        else:
            assert wave[0] == 0.0 and np.abs(wave[-50:]).max() < 1e-3
            assert np.abs(wave[: RATE_HZ // 100]).max() > 0.03 * np.abs(wave).max(), "it starts at once"


def test_the_takes_of_a_sound_differ_and_each_is_always_the_same():
    first, second = (stock_sample("impact", take).wave for take in (0, 1))
    assert abs(np.corrcoef(first, second)[0, 1]) < 0.9
    assert np.array_equal(RECIPES["impact"].make(1), second)
