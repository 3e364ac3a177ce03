import errno
import os
import resource
import subprocess
import sys
import time
from itertools import count
from pathlib import Path
from threading import Event

import av
import numpy as np
import pytest

from bench.film.footage import count_frames, find_sound
from engine.core.errors import UserError
from engine.fronts.record import writing
from engine.fronts.record.recorder import Recorder
from engine.media.png import SIGNATURE, read_png
from engine.protocol import disk
from engine.protocol.files import append_whole
from engine.protocol.filming import Recording
from engine.protocol.recording import (
    AFTERMATH_FRAMES,
    CUES,
    MIX,
    SAMPLES_DIR,
    STOPPED,
    WEBM,
    Clip,
    frame_path,
)
from engine.render.presets import choose_preset
from tests.render.shoot import fixed_camera
from tests.support import DRIVE, GUNSHIP_PDCS, block, player, rock, scene, ship

SMALL = (128, 72)
SOUND_FILES = {CUES, MIX, SAMPLES_DIR, WEBM}


def film(play, folder, ticks):
    recorder = Recorder(Recording(folder, None, SMALL, "low"))
    try:
        for _ in range(ticks):
            recorder.capture(play.run().game)
    finally:
        recorder.close()


def test_each_frame_shows_the_tick_after_its_number(tmp_path, capsys):
    play = scene(ship("it", block(3, 3, 1)), fixed_camera((0, 0, 30), (0, 0, 0)))
    recorder = Recorder(Recording(tmp_path / "new" / "folder", None, SMALL, "low"))
    for tick in range(1, 9):
        # Only in tick 5 is the wall in front of the camera.
        play.of("it").position = (0.0, 0.0, 0.0 if tick == 5 else 500.0)
        recorder.capture(play.run().game)
    recorder.close()
    frames = sorted((tmp_path / "new" / "folder").glob("*.png"))
    assert [path.name for path in frames] == [f"frame_{n:06d}.png" for n in range(8)]
    assert read_png(frames[0]).shape == (72, 128, 3)
    assert [n for n, path in enumerate(frames) if (read_png(path) != read_png(frames[0])).any()] == [4]
    assert "recording 128x72, low, on " in capsys.readouterr().err


def test_recording_never_changes_the_state(tmp_path):
    def fight():
        play = scene(player(), ship("it", block(1, 1, 2), (0, 0, -200)), rock("rock", 8, (0, 0, -320)))
        return play.lock("it", combat=True).run(40).fire(*GUNSHIP_PDCS).press(DRIVE)

    filmed, unseen = fight(), fight().run(50)
    film(filmed, tmp_path, 50)
    assert not filmed.sim.find("it")
    assert filmed.game.state_hash == unseen.game.state_hash


def test_the_same_run_gives_the_same_frames(tmp_path):
    for name in "ab":
        film(scene(player()).press(DRIVE), tmp_path / name, 12)
    assert np.array_equal(*(read_png(tmp_path / name / "frame_000011.png") for name in "ab"))


def film_movie(folder, clip, ticks):
    play, recorder = (
        scene(player()).press(DRIVE),
        Recorder(Recording(None, folder / "a.mp4", (64, 64), "low", clip)),
    )
    for _ in range(ticks):
        recorder.capture(play.run().game)
    assert not (folder / "a.mp4").exists()
    recorder.close()


@pytest.mark.parametrize(("clip", "frames"), [(Clip(), 12 + AFTERMATH_FRAMES), (Clip(3, 9, 3), 3)])
def test_a_drivers_movie_has_its_frames_sound_and_aftermath_and_no_other_file(tmp_path, clip, frames):
    film_movie(tmp_path, clip, 12)
    with av.open(str(tmp_path / "a.mp4")) as movie:
        assert movie.streams.video[0].frames == frames
        assert abs(sum(block.samples for block in movie.decode(audio=0)) - frames * 800) < 1024
    assert len(list(tmp_path.iterdir())) == 1


def test_a_drivers_movie_that_fails_leaves_nothing(tmp_path, monkeypatch):
    with pytest.raises(UserError, match="tick 9 never came"):
        film_movie(tmp_path, Clip(9), 3)
    monkeypatch.setattr(disk, "frames_that_fit", lambda folder, size, filmed, pngs: 9 - filmed)
    recorder, play = Recorder(Recording(None, tmp_path / "a.mp4", SMALL, "low")), scene(player())
    with pytest.raises(UserError, match="less than 1 GB free"):
        for _ in range(9):
            recorder.capture(play.run().game)
    recorder.close()
    assert not any(tmp_path.iterdir())


def test_a_driver_gets_a_steps_last_frame_without_asking_for_another(tmp_path):
    flags = ["--scenario=hunt", "--norender", "--channel=step", "--size=64x64", "--graphics=low"]
    command = [sys.executable, "-m", "engine", *flags, "--record", tmp_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as game:
        game.stdin.write(b'{"tick": 3}\n')
        game.stdout.readline()
        for _ in range(3000):
            if not frame_path(tmp_path, 2).exists():
                time.sleep(0.01)
        assert frame_path(tmp_path, 2).exists()


def test_a_directory_that_is_not_empty_is_refused_untouched(tmp_path):
    (tmp_path / "mine.txt").write_text("keep")
    for taken in (tmp_path, tmp_path / "mine.txt"):
        with pytest.raises(UserError, match="not an empty directory"):
            Recorder(Recording(taken, None, SMALL, None))
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("mine.txt", "keep")]


@pytest.mark.parametrize(
    ("size", "graphics", "cause"),
    [
        ((641, 360), None, "even"),
        ((2, 2), None, "from 64"),
        ((10**6, 720), None, "to 4096"),
        (SMALL, "ultra", "low, medium"),
    ],
)
def test_a_bad_size_or_preset_is_refused_before_anything_is_made(tmp_path, size, graphics, cause):
    with pytest.raises(UserError, match=cause):
        Recorder(Recording(tmp_path / "out", None, size, graphics))
    assert not (tmp_path / "out").exists()


def test_the_default_preset_follows_the_renderer():
    assert choose_preset(None, "llvmpipe (LLVM 15.0.6, 256 bits)").name == "medium"
    assert choose_preset(None, "NVIDIA GeForce RTX 4070/PCIe/SSE2").name == "high"


def test_a_full_disk_is_named_and_leaves_whole_frames_with_no_gap(tmp_path, monkeypatch):
    replace, frames, later_frame_queued = Path.replace, count(), Event()
    recorder, play = Recorder(Recording(tmp_path, None, SMALL, "low")), scene(player())

    def fail_once(draft, path):
        if draft.read_bytes().startswith(SIGNATURE) and next(frames) == 3:
            os.truncate(draft, 9)
            later_frame_queued.wait()
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return replace(draft, path)

    monkeypatch.setattr(Path, "replace", fail_once)
    for _ in range(5):
        recorder.capture(play.run().game)
    later_frame_queued.set()
    with pytest.raises(UserError, match="the disk is full"):
        recorder.close()
    assert {path.name for path in tmp_path.iterdir()} - SOUND_FILES == {
        f"frame_00000{n}.png" for n in range(3)
    }


def readable_frames(folder):
    """Reads every file to its end. Returns how many frames there are as pictures, and in the WebM."""
    frames = count_frames(folder, 1)
    assert {read_png(frame_path(folder, n)).shape for n in range(frames)} == {(64, 64, 3)}
    assert find_sound(folder) and len((folder / CUES).read_text().splitlines()) >= frames
    assert (folder / MIX).stat().st_size % (735 * 2 * 4) == 0
    with av.open(str(folder / WEBM)) as file:
        return frames, sum(1 for _ in file.decode(video=0))


def test_a_killed_game_leaves_files_that_can_all_be_read(tmp_path):
    flags = ["--scenario=hunt", "--norender", "--channel=step", "--size=64x64", "--graphics=low"]
    command = [sys.executable, "-m", "engine", *flags, "--record", tmp_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, bufsize=0) as game:
        game.stdin.write(b'{"tick": 100000}\n')
        while game.poll() is None and not frame_path(tmp_path, 45).exists():
            time.sleep(0.005)
        game.kill()
    frames, in_webm = readable_frames(tmp_path)
    assert frames > 45 and in_webm >= frames - 30


def test_a_short_disk_ends_the_recording_whole_and_the_game_goes_on(tmp_path, monkeypatch, capsys):
    def free_bytes(_):
        return disk.KEPT_FREE_BYTES + disk.SLACK_BYTES + 400_000 - sum(map(size_of, tmp_path.glob("frame*")))

    def size_of(path):
        return path.stat().st_size

    monkeypatch.setattr(disk, "free_bytes", free_bytes)
    play, recorder = scene(player()).press(DRIVE), Recorder(Recording(tmp_path, None, (64, 64), "low"))
    assert "for each minute of film" in capsys.readouterr().err and not list(tmp_path.glob("frame*"))
    for _ in range(300):
        recorder.capture(play.run().game)
    recorder.close()
    frames, in_webm = readable_frames(tmp_path)
    assert 10 < frames == in_webm < 300 and disk.room_bytes(tmp_path) > 0
    assert capsys.readouterr().err == f"warning: {(tmp_path / STOPPED).read_text()}"
    assert f"after tick {frames}:" in (tmp_path / STOPPED).read_text()
    assert play.game.state_hash == scene(player()).press(DRIVE).run(300).game.state_hash


def test_a_disk_that_is_short_already_is_refused_untouched(tmp_path, monkeypatch):
    monkeypatch.setattr(disk, "free_bytes", lambda _: disk.KEPT_FREE_BYTES)
    with pytest.raises(UserError, match="less than 1 GB free"):
        Recorder(Recording(tmp_path / "out", None, SMALL, "low"))
    assert not any(tmp_path.iterdir())


def test_the_forecast_gives_the_size_and_says_when_it_will_not_fit(tmp_path, monkeypatch):
    monkeypatch.setattr(disk, "free_bytes", lambda _: 5_000_000_000)
    long, short = (disk.forecast(tmp_path, (1280, 720), ticks, pngs=True) for ticks in (18_000, 600))
    assert "12.8 GB if it has all 18000 frames; 5.0 GB is free" in long and "after about 5377 frames" in long
    assert "428 MB" in short and "stops" not in short


def test_a_write_that_is_cut_short_is_taken_back(tmp_path):
    with (tmp_path / "lines").open("xb", buffering=0) as file:
        append_whole(file, b"first\n")
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (9, limits[1]))
        try:
            with pytest.raises(OSError, match="too large"):
                append_whole(file, b"second\n")
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        append_whole(file, b"third\n")
    assert (tmp_path / "lines").read_text() == "first\nthird\n"


def test_drawing_waits_for_a_slow_disk_instead_of_piling_up_frames(tmp_path, monkeypatch):
    recorder, play = Recorder(Recording(tmp_path, None, SMALL, "low")), scene(player())
    recorder.capture(play.run().game)
    recorder.flush()
    leads = []

    def write_slowly(path, data, sync):
        time.sleep(0.04)
        leads.append(recorder.frames - int(path.stem.removeprefix("frame_")))

    monkeypatch.setattr(writing, "write_atomically", write_slowly)
    for _ in range(12):
        recorder.capture(play.run().game)
    recorder.close()
    assert len(leads) >= 12 and max(leads) <= disk.UNWRITTEN_FRAMES


def test_screenshots_stay_in_their_own_folder_and_never_replace_a_frame(tmp_path, capsys):
    names = ("frame_000000.png", "deep/shot", "frame_000000.png/under", "x" * 300, "../out.png")
    shots = ", ".join(f'Screenshot((path: "{name}"))' for name in names[:-1])
    play = scene(player(), events=f"(name: OnUpdate, once: true, actions: [{shots}])")
    recorder = Recorder(Recording(tmp_path / "run", None, SMALL, "low"))
    play.run().sim.screenshots.append(names[-1])
    recorder.capture(play.game)
    recorder.close()
    saved = sorted(str(path.relative_to(tmp_path)) for path in tmp_path.rglob("*.png"))
    assert saved == [
        "run/frame_000000.png",
        "run/screenshots/deep/shot.png",
        "run/screenshots/frame_000000.png",
    ]
    assert np.array_equal(read_png(tmp_path / saved[0]), read_png(tmp_path / saved[1]))
    assert capsys.readouterr().err.count("was not saved") == 3


def test_a_screenshot_asked_for_at_the_start_is_of_the_first_frame(tmp_path):
    play, recorder = (
        scene(player(), 'Screenshot((path: "opening.png"))'),
        Recorder(Recording(tmp_path, None, SMALL, "low")),
    )
    recorder.capture(play.run().game)
    recorder.close()
    assert np.array_equal(
        read_png(tmp_path / "screenshots" / "opening.png"), read_png(tmp_path / "frame_000000.png")
    )


NO_LIBRARY = """
import sys, pyglet.lib
load = pyglet.lib.load_library
pyglet.lib.load_library = lambda *names, **more: load("absent") if "EGL" in names else load(*names, **more)
"""


@pytest.mark.parametrize(
    ("prelude", "drivers"),
    [(NO_LIBRARY, {}), ("import sys", {"__EGL_VENDOR_LIBRARY_FILENAMES": ""})],
    ids=["library", "driver"],
)
def test_with_no_egl_the_message_says_what_to_install(tmp_path, prelude, drivers):
    flags = ["--scenario", "hunt", "--norender", "--channel", "step", "--record", str(tmp_path / "out")]
    program = f"{prelude}\nfrom engine.cli import main\nsys.exit(main())"
    done = subprocess.run(
        [sys.executable, "-c", program, *flags],
        input="",
        capture_output=True,
        text=True,
        env={name: value for name, value in os.environ.items() if name != "DISPLAY"} | drivers,
    )
    assert done.returncode != 0
    assert "apt-get install libegl1" in done.stderr and "Traceback" not in done.stderr
    assert not (tmp_path / "out").exists()
