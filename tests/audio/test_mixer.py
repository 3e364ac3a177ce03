import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.audio.hearing import Ear
from engine.audio.limiter import CEILING, STEP_FRAMES
from engine.audio.mixer import MOST_HELD, MOST_PLAYED, Mixer, Note
from engine.audio.samples import RATE_HZ, Sample, with_soft_ends
from engine.audio.stock import stock_sample
from tests.audio.listening import rms
from tests.support import ABOUT_FACE

HZ = 100
HUM = Sample("hum.wav", (0.5 * np.cos(2 * np.pi * HZ * np.arange(4410) / RATE_HZ)).astype(np.float32))
STEEPEST = 0.5 * 2 * np.pi * HZ / RATE_HZ


def mix(mixer, ticks):
    return np.concatenate([mixer.mix()[0] for _ in range(ticks)])


def test_a_quiet_voice_comes_out_as_it_went_in():
    mixer, sample = Mixer(), stock_sample("lock_on")
    mixer.play(Note(sample, (1.0, 0.25)))
    heard = mix(mixer, 40)[STEP_FRAMES:]
    assert np.allclose(heard[: len(sample.wave)], sample.wave[:, None] * [1.0, 0.25], atol=1e-6)
    assert not heard[len(sample.wave) :].any()
    assert mixer.mix()[1] == []


def test_a_loop_starts_repeats_changes_and_stops_without_a_click():
    mixer, blocks = Mixer(), []
    for gains, speed in [((1.0, 1.0), 1.0), ((0.2, 1.0), 0.77), ((1.0, 0.1), 1.0), (None, None)]:
        mixer.hold({"hum": Note(HUM, gains, speed, loops=True)} if gains else {})
        blocks.append(mix(mixer, 25))
    assert rms(blocks[0][-4410:]) == pytest.approx(0.5**1.5, rel=0.01)
    assert np.abs(np.diff(np.concatenate(blocks), axis=0)).max() < 1.1 * STEEPEST
    assert not blocks[-1][-735:].any() and mixer.mix()[1] == []


def test_speed_changes_pitch():
    mixer = Mixer()
    mixer.hold({"hum": Note(HUM, (1.0, 1.0), 1.5, loops=True)})
    assert np.abs(np.fft.rfft(mix(mixer, 60)[:, 0])).argmax() == 1.5 * HZ


def test_a_loud_mix_is_turned_down_smoothly_and_comes_back():
    mixer, loud = Mixer(), Sample("loud.wav", with_soft_ends(np.tile(np.roll(HUM.wave, 110), 3)))
    mixer.hold({"hum": Note(HUM, (0.2, 0.2), loops=True)})
    before = mix(mixer, 12)
    mixer.play(Note(loud, (8.0, 8.0)))
    during, after = mix(mixer, 20), mix(mixer, 180)
    assert 0.9 * CEILING < np.abs(during).max() <= CEILING + 1e-6
    power = np.abs(np.fft.rfft(during[4410:8820, 0])) ** 2
    assert power[HZ // 10] > 0.999 * power.sum(), "it is still one pure tone"
    assert rms(after[-4410:]) == pytest.approx(rms(before[-4410:]), rel=0.001)


@given(st.lists(st.tuples(st.integers(1, 40), st.floats(0.1, 5.0), st.floats(0.5, 2.0)), max_size=6))
def test_no_pile_of_blasts_clips(volleys):
    mixer = Mixer()
    for count, gain, speed in volleys:
        for _ in range(count):
            mixer.play(Note(stock_sample("torpedo_detonate"), (gain, 1.0), speed))
        assert np.abs(mix(mixer, 2)).max() <= CEILING + 1e-6


def test_in_a_crowd_the_loudest_voices_are_kept():
    mixer = Mixer()
    for number in range(200):
        mixer.play(Note(stock_sample("lock_on"), (0.3 if number == 7 else 0.01, 0.0)))
    mixer.hold({number: Note(HUM, (0.0, 0.3 if number == 70 else 0.01), loops=True) for number in range(200)})
    voices = mixer.mix()[1]
    assert len(voices) == MOST_PLAYED + MOST_HELD
    assert {(0.3, 0.0), (0.0, 0.3)} <= {voice.gains for voice in voices}


def test_a_sound_is_full_within_200_m_and_silent_from_3200_m():
    levels = [Ear().gains((0.0, 0.0, -range_m))[0] for range_m in (0, 200, 201, 800, 3199, 3200, 1e9)]
    assert levels[:2] == pytest.approx([1.0, 1.0])
    assert levels[1] > levels[2] > levels[3] > levels[4] > 0.0
    assert levels[5:] == [0.0, 0.0]


def test_left_and_right_are_the_cameras_and_range_is_from_the_ship_when_that_is_nearer():
    left, right = Ear().gains((-100.0, 0.0, 0.0))
    assert left == 1.0 > 3 * right > 0.0
    assert Ear(rotation=ABOUT_FACE).gains((-100.0, 0.0, 0.0)) == pytest.approx((right, left))
    assert Ear((0.0, 0.0, 900.0)).gains((0.0, 0.0, -150.0), (0.0, 0.0, 0.0)) == pytest.approx((1.0, 1.0))
