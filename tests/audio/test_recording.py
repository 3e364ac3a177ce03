"""The sound of a recording, read back from its files."""

import json
import os
import subprocess
import sys
import wave
from contextlib import closing
from pathlib import Path

import av
import numpy as np
import pytest

from engine.audio.limiter import CEILING, STEP_FRAMES
from engine.audio.samples import RATE_HZ, TICK_FRAMES
from engine.core.errors import UserError
from engine.fronts.record.recorder import Recorder
from engine.fronts.record.soundtrack import FADED_TICKS
from engine.media import video
from engine.media.png import read_png
from engine.protocol.filming import Recording
from tests.audio.listening import rms
from tests.support import DRIVE, GUNSHIP_PDCS, STANCE, player, scenario_text, scene, ship

SHOT_TICK, TICKS = 64, 100
SMALL = (128, 72)


def engine(*arguments, lines=()):
    text = "".join(json.dumps(line) + "\n" for line in lines)
    done = subprocess.run(
        [sys.executable, "-m", "engine", *map(str, arguments)], input=text, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def record(folder, lines, *flags):
    (folder / "still.content.ron").write_text(scenario_text(player()))
    return engine(
        *("--norender", "--channel=step", "--seed=1", "--size=128x72", "--graphics=low", *flags),
        *("--scenario-file", folder / "still.content.ron", "--record", folder / "frames"),
        lines=lines,
    )


@pytest.fixture(scope="module")
def frames(tmp_path_factory):
    """Six guns open fire on `SHOT_TICK`."""
    folder = tmp_path_factory.mktemp("recording")
    lines = [{"tick": 1, "input": STANCE}]
    lines += [{"tick": SHOT_TICK, "input": f"section.{gun}"} for gun in GUNSHIP_PDCS]
    lines += [{"tick": tick} for tick in (SHOT_TICK - 1, SHOT_TICK, TICKS)]
    output = record(folder, sorted(lines, key=lambda line: line["tick"]))
    before, at, _ = (json.loads(line)["tally"]["ammo_spent"] for line in output.splitlines())
    assert before == 0 < at
    return folder / "frames"


def mix_of(frames):
    return np.fromfile(frames / "audio.f32le", "<f4").reshape(-1, 2)


def cues_of(frames):
    return [json.loads(line) for line in (frames / "bench.jsonl").read_text().splitlines()]


def audio_of(path):
    """At the mix's rate, with the first picture's moment as the first sample."""
    with av.open(str(path)) as file:
        picture_s = next(file.decode(video=0)).time
    with av.open(str(path)) as file:
        resampler, blocks = av.AudioResampler("fltp", "stereo", RATE_HZ), list(file.decode(audio=0))
        heard = np.hstack(
            [out.to_ndarray() for each in (*blocks, None) for out in resampler.resample(each)]
        ).T
    late = round((blocks[0].time - picture_s) * RATE_HZ)
    return np.pad(heard, ((max(late, 0), 0), (0, 0)))[max(-late, 0) :]


def onset(samples):
    """In ticks, after the turrets have risen and latched."""
    start = (SHOT_TICK - 10) * TICK_FRAMES
    return (start + np.argmax(np.abs(samples[start:, 0]) > 0.15)) / TICK_FRAMES


def assert_carries(path, mix):
    heard = audio_of(path)
    assert len(heard) == pytest.approx(len(mix), abs=2 * TICK_FRAMES)
    assert onset(heard) == pytest.approx(SHOT_TICK - 0.75, abs=0.25)
    assert np.abs(heard).max() < 1.0
    assert (rms(heard[: len(mix) - 100] - mix[:-100]) < 0.25 * rms(mix)).all()


def test_a_shot_is_heard_in_the_frame_that_shows_its_tick(frames):
    assert int(onset(mix_of(frames))) == SHOT_TICK - 1
    shots = [cue["frame"] for cue in cues_of(frames) if any("fire" in v["sample"] for v in cue["voices"])]
    assert shots[0] == SHOT_TICK - 1


def test_the_mix_has_735_frames_a_tick_never_clips_and_ends_at_rest(frames):
    mix = mix_of(frames)
    assert mix.shape == (TICKS * 735, 2)
    assert 0.4 < np.abs(mix).max() <= CEILING + 1e-6
    assert np.abs(mix[-20:]).max() < 1e-3


def test_the_mix_can_be_made_again_from_the_cues_and_the_samples(frames):
    cues, remade, gains = cues_of(frames), np.zeros((TICKS, 735, 2)), {}
    assert [cue["frame"] for cue in cues] == list(range(TICKS))
    for cue in cues:
        for voice in cue["voices"]:
            assert set(voice) == {"id", "sample", "offset_s", "gain_l", "gain_r", "speed"}
            with wave.open(str(frames / "samples" / voice["sample"])) as file:
                sample = np.frombuffer(file.readframes(file.getnframes()), np.int16) / 32767
            at = voice["offset_s"] * RATE_HZ + np.arange(735) * voice["speed"]
            at %= len(sample) if "loop" in voice["sample"] else np.inf
            now = (voice["gain_l"], voice["gain_r"])
            ramp, gains[voice["id"]] = np.linspace(gains.get(voice["id"], now), now, 735), now
            remade[cue["frame"]] += np.interp(at, np.arange(len(sample)), sample)[:, None] * ramp
    mix = mix_of(frames)[STEP_FRAMES : -10 * 735]
    assert (rms(remade.reshape(-1, 2)[: len(mix)] - mix) < 0.2 * rms(mix)).all()
    named = {voice["sample"] for cue in cues for voice in cue["voices"]}
    assert {path.name for path in (frames / "samples").iterdir()} == named


def test_mute_changes_nothing(frames, tmp_path):
    stance = [{"tick": 1, "input": STANCE}, {"tick": 20}]
    record(tmp_path, stance, "--mute")
    muted, unfaded = tmp_path / "frames", (20 - FADED_TICKS) * TICK_FRAMES
    assert cues_of(muted) == cues_of(frames)[:20]
    assert mix_of(muted).any() and np.array_equal(mix_of(muted)[:unfaded], mix_of(frames)[:unfaded])


def test_the_webm_has_every_frame_and_the_mix_in_step(frames):
    with av.open(str(frames / "bench.webm")) as file:
        assert [stream.codec_context.name for stream in file.streams] == ["vp8", "opus"]
        pictures = list(file.decode(video=0))
    times = np.array([picture.time for picture in pictures])
    assert times - times[0] == pytest.approx(np.arange(TICKS) / 60, abs=0.001)
    drawn = read_png(frames / f"frame_{TICKS - 1:06d}.png").astype(float)
    assert np.abs(pictures[-1].to_ndarray(format="rgb24") - drawn).mean() < 5.0
    assert_carries(frames / "bench.webm", mix_of(frames))


def test_the_mp4_carries_the_same_sound_in_step(frames, tmp_path):
    (tmp_path / "audit.jsonl").write_text('{"event": "run_start", "scenario": "still"}\n')
    engine(
        "bench", "movie", tmp_path / "audit.jsonl", "--frames", frames, "--plain", "--out", tmp_path / "m.mp4"
    )
    assert_carries(tmp_path / "m.mp4", mix_of(frames))


@pytest.mark.parametrize("colour", [(220, 30, 30), (20, 200, 60), (0, 0, 0), (255, 255, 255)])
def test_the_webms_colours_are_what_its_tags_say(tmp_path, colour):
    movie = video.VideoFile(tmp_path / "flat.webm", video.WEBM, (64, 64), sound=False)
    movie.add_picture(np.full((64, 64, 3), colour, np.uint8))
    movie.finish()
    with av.open(str(tmp_path / "flat.webm")) as file:
        codec = file.streams.video[0].codec_context
        assert (codec.color_range, codec.color_primaries, codec.color_trc) == (1, 1, 1)
        assert codec.colorspace in (5, 6), "both numbers mean BT.601"
        luma = next(file.decode(video=0)).to_ndarray()[32, 32]
    assert luma == pytest.approx(16 + 219 * np.dot(colour, (0.299, 0.587, 0.114)) / 255, abs=2)


def test_a_drive_to_port_is_louder_on_the_left_of_a_recording(tmp_path):
    patrol = "AI((patrol: [(-300, 0, -5000)]))"
    play = scene(player(), ship("tug", at=(-300, 0, 0), controller=patrol, extra="allegiance: Some(Neutral)"))
    with closing(Recorder(Recording(tmp_path, None, SMALL, "low"))) as recorder:
        for _ in range(30):
            recorder.capture(play.run().game)
    left, right = rms(mix_of(tmp_path))
    assert left > 2.0 * right


def test_a_recording_of_no_ticks_closes_cleanly(tmp_path):
    Recorder(Recording(tmp_path, None, SMALL, "low")).close()
    assert len(mix_of(tmp_path)) == len(cues_of(tmp_path)) == 0


def fill_disk_under(path):
    """From now on, the open file's writes meet a full device."""
    (opened,) = [int(fd.name) for fd in Path("/proc/self/fd").iterdir() if fd.resolve() == path.resolve()]
    with Path("/dev/full").open("wb") as full:
        os.dup2(full.fileno(), opened)


def film(directory, mishap):
    play = scene(player()).press(DRIVE)
    with closing(Recorder(Recording(directory, None, SMALL, "low"))) as recorder:
        for tick in range(12):
            recorder.capture(play.run().game)
            if tick == 7:
                recorder.flush()  # Else the mishap might befall an earlier frame.
                mishap()


@pytest.mark.parametrize("name", ["audio.f32le", "bench.jsonl", "bench.webm"])
def test_a_full_disk_is_named_and_the_frames_are_kept(tmp_path, name):
    with pytest.raises(UserError, match="the disk is full"):
        film(tmp_path, lambda: fill_disk_under(tmp_path / name))
    assert read_png(tmp_path / "frame_000007.png").shape == (72, 128, 3)


def test_an_encoder_that_cannot_start_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(video.WEBM.video_options, "crf", "63")
    monkeypatch.setitem(video.WEBM.video_options, "qmax", "20")
    with pytest.raises(UserError, match="cannot encode the WEBM"):
        Recorder(Recording(tmp_path, None, SMALL, "low"))
    assert not any(tmp_path.iterdir())


def test_a_failed_encode_is_named_and_the_frames_are_kept(tmp_path, monkeypatch):
    with pytest.raises(UserError, match="cannot encode the WEBM"):
        # Time now runs backwards for the muxer.
        film(tmp_path, lambda: monkeypatch.setattr(video, "FRAME_S", video.FRAME_S / 100))
    assert read_png(tmp_path / "frame_000007.png").shape == (72, 128, 3)
