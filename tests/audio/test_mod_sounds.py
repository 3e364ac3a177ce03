import wave

import av
import numpy as np
import pytest

from engine.audio import library
from engine.audio.samples import RATE_HZ
from tests.audio.listening import Listening, first_tick, play_sound, rms
from tests.support import DRIVE, PLAIN, STANCE, game_from_file, inline, player, scenario_text, section

HZ = 440
REF = "self://horn.wav"


def tone(seconds, rate):
    return 0.4 * np.cos(2 * np.pi * HZ * np.arange(round(seconds * rate)) / rate)


def write_wav(path, seconds=0.5, rate=RATE_HZ, channels=1):
    with wave.open(str(path), "wb") as file:
        file.setparams((channels, 2, rate, 0, "NONE", ""))
        file.writeframes((np.repeat(tone(seconds, rate), channels) * 32767).astype(np.int16).tobytes())


def encode(path, container, codec, samples):
    with av.open(str(path), "w", container) as file:
        stream = file.add_stream(codec, 48_000, layout="mono")
        frame = av.AudioFrame.from_ndarray(samples.astype(np.float32)[None], format="flt", layout="mono")
        frame.sample_rate, frame.pts = 48_000, 0
        file.mux(stream.encode(frame))
        file.mux(stream.encode(None))


def mod(folder, *on_start, events=None):
    events = first_tick(play_sound(REF)) if events is None else events
    (folder / "horns.bundle.ron").write_text('(content: ["horns.content.ron"], resources: ["horn.wav"])')
    (folder / "horns.content.ron").write_text(
        scenario_text(*on_start, events=events).replace('"base/', '"dep://base/')
    )
    return Listening(game_from_file(folder))


def pitch_hz(samples):
    return np.abs(np.fft.rfft(samples, RATE_HZ)).argmax()


def cockpit_with(kind, at):
    """A one-cell ship with one section of the mod's own, joined to it by the face that is towards it."""
    normal = tuple(-axis for axis in at)
    link = f'(id: "foot", position: {tuple(axis / 2 for axis in normal)}, normal: {normal})'
    source = f'Inline((base: (id: "own", health: 10, link_points: [{link}]), kind: {kind}))'
    own = f'(id: "own", position: {at}, rotation: {PLAIN}, source: {source})'
    return player(inline(section("bridge", "basic_controller", (0, 0, 0)), own))


def tug():
    return cockpit_with(f'Thruster((magnitude: 1, loop_sound: Some("{REF}")))', (0, 0, 1))


@pytest.mark.parametrize(
    "write",
    [
        write_wav,
        lambda path: write_wav(path, rate=22_050, channels=2),
        lambda path: write_wav(path, rate=96_000, channels=6),
        lambda path: encode(path, "wav", "pcm_s24le", tone(0.5, 48_000)),
        lambda path: encode(path, "flac", "flac", tone(0.5, 48_000)),
        lambda path: encode(path, "ogg", "libopus", tone(0.5, 48_000)),
        lambda path: encode(path, "mp3", "libmp3lame", tone(0.5, 48_000)),
    ],
)
def test_a_mods_sound_plays_at_its_pitch_level_and_length_however_it_was_saved(tmp_path, write, capsys):
    write(tmp_path / "horn.wav")
    play = mod(tmp_path).run(40)
    heard = play.mix()[:, 0]
    assert play.names() == {"horn"} and "horn" not in capsys.readouterr().err
    assert pitch_hz(heard) == HZ
    assert rms(heard[2000:20000]) == pytest.approx(0.4 / 2**0.5, rel=0.07)
    assert play.starts()[0].sample.seconds == pytest.approx(0.5, abs=0.002)
    assert np.abs(np.diff(heard)).max() < 0.06, "its abrupt ends do not click"


def test_numbers_that_are_no_sound_cannot_reach_the_mix(tmp_path):
    encode(tmp_path / "horn.wav", "wav", "pcm_f32le", np.tile([np.nan, np.inf, 1e30, 0.1, -np.inf], 2000))
    assert np.abs(mod(tmp_path).run(20).mix()).max() < 1.0


def cut_short(path):
    write_wav(path)
    path.write_bytes(path.read_bytes()[:30])


@pytest.mark.parametrize(
    ("write", "reason"),
    [
        (lambda path: path.write_text("not a sound"), "not a whole WAV"),
        (lambda path: path.write_bytes(b""), "not a whole WAV"),
        (lambda path: path.write_text("ffconcat version 1.0\nfile other.wav\n"), "not a whole WAV"),
        (cut_short, "not a whole WAV"),
        (lambda path: write_wav(path, 0.0), "holds no sound"),
        (lambda path: write_wav(path, 121.0, rate=2000), "longer than 120 s"),
        (lambda path: path.unlink(), "no such file"),
    ],
)
def test_an_unplayable_sound_warns_once_and_is_replaced(tmp_path, write, reason, capsys):
    write_wav(tmp_path / "horn.wav")
    write_wav(tmp_path / "other.wav")
    play = mod(tmp_path, tug(), events="")
    write(tmp_path / "horn.wav")
    assert play.press(DRIVE).run(10).sounding() == {"thruster_loop"}
    (warning,) = [line for line in capsys.readouterr().err.splitlines() if "horn.wav" in line]
    assert reason in warning and "replaced" in warning


def test_sounds_past_the_limit_for_all_together_are_replaced(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(library, "LONGEST_TOGETHER_S", 0.7)
    write_wav(tmp_path / "horn.wav")
    assert mod(tmp_path, tug()).press(DRIVE).run(3).sounding() == {"horn", "thruster_loop"}
    assert "together" in capsys.readouterr().err


def test_a_mods_loop_repeats_without_a_click_though_its_ends_do_not_meet(tmp_path):
    write_wav(tmp_path / "horn.wav", 0.2011)
    play = mod(tmp_path, tug(), events="").press(DRIVE).run(120)
    assert play.sounding() == {"horn"}
    assert np.abs(np.diff(play.mix()[:, 0])).max() < 0.035


def test_a_rapid_gun_with_a_mods_sound_repeats_it_at_a_pace_that_can_be_heard(tmp_path):
    write_wav(tmp_path / "horn.wav", 0.1)
    root = '(offset: (0, 0, 0), muzzle: Some((id: "m", fire_rate: 100)))'
    rounds = "muzzle_speed: 1000, projectile_lifetime: 1, bullet_damage: 1, bullet_kind: Kinetic"
    gun = f'Turret((root: {root}, {rounds}, fire_sound: Some("{REF}")))'
    play = mod(tmp_path, cockpit_with(gun, (0, 0, -1)), events="")
    play.press(STANCE).run(70).fire("own").run(60)
    assert 10 <= len(play.starts("horn")) <= 20
    assert "turret_loop" not in play.names()
