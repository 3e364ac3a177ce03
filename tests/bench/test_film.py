"""Filming a run from its audit, with the real game and real workers, at the smallest size."""

import json
import os
import signal
from pathlib import Path

import av
import numpy as np
import pytest

from bench.film import crew, shoot
from bench.film.timeline import Story, Timeline
from engine.media.png import read_png
from engine.protocol import disk, machine
from engine.protocol.recording import AFTERMATH_FRAMES, Clip, frame_path
from tests.audio.test_recording import audio_of, mix_of, rms
from tests.bench.harness import Bench, Run
from tests.bench.test_movie import answered, pictures, said, write_audit
from tests.support import GUNSHIP_PDCS, STANCE, block, player, scenario_text, ship

TICKS = 100
SMALL = ("--size", "128x72", "--graphics", "low")
GUNNER = f"""
game = Client()
game.act({{"order": {{"do": "lock", "target": "it", "slot": "combat"}}}}, {{"press": "{STANCE}"}}, ticks=59)
game.act(*({{"press": f"section.{{gun}}"}} for gun in {list(GUNSHIP_PDCS)}), ticks={TICKS - 60})
"""


def play(bench, *flags):
    shot = 'Screenshot((path: "opening"))'
    Path("it.content.ron").write_text(scenario_text(player(), ship("it", block(1, 1, 2), (0, 0, -200)), shot))
    return bench("play", "it.content.ron", "--seed", 1, "--agent", bench.agent(GUNNER), *flags)


@pytest.fixture(scope="module")
def first_film(tmp_path_factory):
    """Holds the folder of a play that one job has filmed, once a test has made it."""
    return tmp_path_factory.mktemp("film")


@pytest.fixture
def filmed(first_film, monkeypatch, capsys):
    """The bench, in a folder that has the run `run`, filmed into `whole` by one job."""
    monkeypatch.chdir(first_film)
    # Few frames show as much of the aftermath as many.
    monkeypatch.setattr(shoot, "AFTERMATH_FRAMES", 130)
    bench = Bench(capsys)
    if not Path("whole.mp4").exists():
        run = play(bench, "--out", "run", "--record", "whole", "--jobs", 1, *SMALL)
        assert (run.status, run.score["ticks"]) == (0, TICKS), run.err
        assert run.score["ammo_spent"] and run.out.endswith(f"({TICKS + 130} frames, 3.8 s)\n")
    return bench


def files_in(folder):
    """All but the WebM, whose keyframes fall where the stretches start."""
    paths = (path for path in Path(folder).rglob("*") if path.is_file() and path.name != "bench.webm")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def sound_in(path):
    with av.open(path) as file:
        return np.concatenate([block.to_ndarray() for block in file.decode(audio=0)], axis=1)


def times_in(path):
    with av.open(path) as file:
        times = np.array([frame.time for frame in file.decode(video=0)])
    return times - times[0]


def workers():
    children = Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()
    return [int(pid) for pid in children if b"bench.film.worker" in Path(f"/proc/{pid}/cmdline").read_bytes()]


@pytest.mark.parametrize("jobs", [2, 5])
def test_any_number_of_jobs_films_the_same_frames_and_sound(filmed, jobs):
    run = filmed("replay", "run", "--record", f"by{jobs}", "--jobs", jobs, *SMALL)
    assert (run.status, "replay_match" in run.out, workers()) == (0, True, []), run.err
    whole = files_in("whole")
    assert files_in(f"by{jobs}") == whole
    assert len({data for name, data in whole.items() if name.startswith("frame_")}) > 0.9 * TICKS
    assert whole["screenshots/opening.png"] == whole["frame_000000.png"]
    for name, frames in (("{}.mp4", TICKS + 130), ("{}/bench.webm", TICKS)):
        ours, theirs = name.format(f"by{jobs}"), name.format("whole")
        assert times_in(ours) == pytest.approx(np.arange(frames) / 60, abs=0.001)
        assert np.array_equal(sound_in(ours), sound_in(theirs)) and np.abs(sound_in(ours)).max() > 0.2
    joined, unbroken = (np.array(pictures(name))[:, 30:] for name in (f"by{jobs}.mp4", "whole.mp4"))
    assert np.abs(joined - unbroken).mean(axis=(1, 2, 3)).max() < 4.0


def test_the_aftermath_moves_and_sounds_and_is_only_in_the_movie(filmed):
    frames = np.array(pictures("whole.mp4"))[:, 30:]
    assert np.abs(frames[TICKS + 60] - frames[TICKS - 1]).max() > 40
    assert np.abs(sound_in("whole.mp4")[:, TICKS * 800 :]).max() > 0.05
    assert Path("whole/audio.f32le").stat().st_size == TICKS * 735 * 8
    assert Story(Path("run/audit.jsonl")).last_tick == TICKS


def test_the_movie_shows_each_frame_in_its_turn_under_the_rail(filmed):
    movie = np.array(pictures("whole.mp4")[:TICKS])
    drawn = np.array([read_png(frame_path(Path("whole"), number)) for number in range(TICKS)])
    errors = [np.abs(movie[2:-2] - drawn[2 + late :][: TICKS - 4])[:, 30:].mean() for late in (-1, 0, 1)]
    assert errors[1] == min(errors) < 4.0
    assert np.abs(movie - drawn)[:, 2:4, 3:40].mean() > 3 * errors[1], "the header is painted on"
    assert Run(Path("run")).events("note")[-1]["text"].startswith("movie whole.mp4")


def test_a_disk_that_is_short_already_is_refused(filmed, monkeypatch):
    monkeypatch.setattr(disk, "free_bytes", lambda _: disk.KEPT_FREE_BYTES)
    refused = filmed("replay", "run", "--record", "never", "--out", "no-run")
    assert refused.status == 1 and "less than 1 GB free" in refused.err
    assert not Path("never").exists() and not Path("no-run").exists()


def test_the_joined_sound_is_in_step_with_the_mix(filmed):
    mix = mix_of(Path("whole"))[: (TICKS - 10) * 735]
    for name in ("whole.mp4", "whole/bench.webm"):
        heard = audio_of(Path(name))[: len(mix)]
        error = min(rms(np.roll(heard, lag, axis=0) - mix).max() for lag in range(-45, 46))
        assert error < 0.25 * rms(mix).max()


def test_a_time_lapse_of_a_clip_has_those_frames_and_can_be_made_again(filmed):
    # On these ticks the whole film, too, drew its inset afresh.
    cut = ("--from-tick", 60, "--to-tick", 82, "--speed", 3)
    run = filmed("replay", "run", "--record", "clip", "--movie", "new/clip.mp4", *cut, *SMALL)
    assert run.out.endswith("movie new/clip.mp4 (8 frames, 0.1 s)\n"), run.err
    assert run.err.index("1 MB if it has all 8 frames") < run.err.index("recording 128x72, low, on ")
    clip, whole = files_in("clip"), files_in("whole")
    assert [clip[f"frame_{n:06d}.png"] for n in range(8)] == [
        whole[f"frame_{tick - 1:06d}.png"] for tick in range(60, 83, 3)
    ]
    assert json.loads(clip["clip.json"]) == {"from_tick": 60, "to_tick": 82, "speed": 3}
    assert filmed("movie", "run", "--frames", "clip").out == "movie clip.mp4 (8 frames, 0.1 s)\n"


def test_a_run_that_is_over_is_filmed_by_resuming_it_with_no_frames_on_disk(filmed):
    audit, before = Path("run/audit.jsonl").read_bytes(), set(Path().iterdir())
    run = play(filmed, "--out", "run", "--resume", "--movie", "again.mp4", "--to-tick", 5, *SMALL)
    assert (run.status, set(Path().iterdir()) - before) == (0, {Path("again.mp4")}), run.err
    assert (len(pictures("again.mp4")), Path("run/audit.jsonl").read_bytes()) == (5, audit)


def test_a_killed_worker_leaves_no_movie_no_gap_and_no_process(filmed, monkeypatch):
    receive, before = crew.Crew.receive, set(Path().iterdir())

    def kill_one(self):
        if Path("killed/frame_000060.png").exists() and len(workers()) == 2:
            os.kill(workers()[0], signal.SIGKILL)
        return receive(self)

    monkeypatch.setattr(crew.Crew, "receive", kill_one)
    run = filmed("replay", "run", "--record", "killed", "--jobs", 2, *SMALL)
    assert (run.status, "killed by signal 9" in run.err, workers()) == (1, True, [])
    assert set(Path().iterdir()) - before == {Path("killed")}
    left = sorted(path.name for path in Path("killed").glob("*.p*"))
    assert left == [f"frame_{n:06d}.png" for n in range(len(left))]


@pytest.mark.parametrize(("flag", "name"), [("--record", "short"), ("--movie", "never.mp4")])
def test_a_short_disk_ends_the_frames_whole_and_leaves_no_half_movie(filmed, monkeypatch, flag, name):
    def frames_that_fit(folder, size, filmed, pngs):
        return 12 - filmed

    monkeypatch.setattr(disk, "frames_that_fit", frames_that_fit)
    run = filmed("replay", "run", flag, name, "--jobs", 1, *SMALL)
    assert (run.status, "less than 1 GB free" in run.err, workers()) == (1, True, [])
    assert not Path("never.mp4").exists() and not list(Path().glob("voidhelm-*"))
    if flag == "--record":
        assert "after tick 12:" in Path("short/stopped.txt").read_text()
        assert len(pictures("short.mp4")) == len(times_in("short/bench.webm")) == 12
        assert Path("short/audio.f32le").stat().st_size == 12 * 735 * 8


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--movie", "mine.mp4"), "mine.mp4 exists already"),
        (("--movie", "film.avi"), "ends in .mp4"),
        (("--movie", "mine.mp4/a.mp4"), "not a folder"),
        (("--movie", "a.mp4", "--size", "65x64"), "even number"),
        (("--movie", "a.mp4", "--from-tick", 9, "--to-tick", 8), "is before --from-tick"),
        (("--movie", "a.mp4", "--from-tick", 9, "--ticks", 8), "at most 8 ticks"),
        (("--movie", "a.mp4", "--speed", 0), "whole number from 1"),
        (("--movie", "a.mp4", "--jobs", 257), "from 1 to 256"),
        (("--speed", 2), "add --movie"),
    ],
)
def test_a_film_that_cannot_be_made_is_refused_before_the_run(real_bench, flags, cause):
    Path("mine.mp4").write_text("mine")
    run = real_bench("play", "hunt", *flags)
    assert (run.status, cause in run.err) == (1, True), run.err
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("mine.mp4", "mine")]


def test_a_card_that_is_not_there_is_named_before_an_agent_is_seated(real_bench):
    run = play(real_bench, "--movie", "a.mp4", "--gpu", 99, "--jobs", 1)
    assert (run.status, "99" in run.err, "Traceback" in run.err) == (1, True, False)
    assert [path.name for path in Path().iterdir() if path.suffix not in (".ron", ".py")] == []


def test_the_rail_of_a_clip_starts_with_its_history_and_keeps_the_runs_time(real_bench):
    audit = write_audit(said("early"), answered(50), said("due"), answered(90), said("late"), last_tick=100)
    clip = Clip(41, 80, 4)
    timeline = Timeline(Story(audit, clip.to_tick), clip.frames(100), clip, AFTERMATH_FRAMES)
    assert [timeline.lines(frame)[-1].text[9:] for frame in (0, 2, 3, 9)] == ["early", "early", "due", "due"]
    assert (timeline.frames, "tick 53 " in timeline.header(3)) == (10, True)
    assert Timeline(Story(audit), 100, Clip(), AFTERMATH_FRAMES).frames == 280


def test_the_usual_jobs_keep_within_a_containers_quota_and_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(machine, "CGROUP", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64))
    (tmp_path / "cpu.max").write_text("250000 100000\n")
    (tmp_path / "memory.max").write_text("max\n")
    assert (machine.usable_cores(), crew.usual_jobs(120), crew.usual_jobs(1)) == (3, 2, 1)
    (tmp_path / "memory.max").write_text(f"{2 * crew.WORKER_BYTES}\n")
    assert crew.usual_jobs(3600) == 1
