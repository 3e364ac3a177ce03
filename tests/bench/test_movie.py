import json
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import pytest

from bench.film import rail
from bench.film.timeline import Story, Timeline
from bench.runs.rows import LANE_COLOURS
from engine.media import video
from engine.media.png import encode_png
from engine.protocol import disk

SKY = (40, 90, 160)
CLICK_FRAME = 12


def write_audit(*events, last_tick=30):
    start = {
        "event": "run_start",
        "scenario": "maps/duel.content.ron",
        "agent": "cmd-x",
        "goal": "Win.",
        "seed": 7,
    }
    lines = [start, answered(1), *events, answered(last_tick)]
    Path("audit.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    return Path("audit.jsonl")


def answered(tick, **observation):
    return {"event": "channel_in", "tick": tick, "observation": observation}


def said(text):
    return {"event": "agent_text", "text": text}


def asked(request, *between, reply=None):
    answer = {"event": "agent_reply", "reply": reply or {"ok": "observation@1"}}
    return [{"event": "agent_request", "request": request}, *between, answer]


def acted(*gestures, until, **rest):
    return asked({"act": {"gestures": gestures, **rest}}, {"event": "channel_out"}, answered(until))


def write_frames(count=30, size=(128, 72)):
    Path("out").mkdir()
    for index in range(count):
        Path(f"out/frame_{index:06d}.png").write_bytes(
            encode_png(np.full((size[1], size[0], 3), SKY, np.uint8))
        )


def write_sound(frames=30):
    samples = np.zeros((2, frames * 800), np.float32)
    samples[0, CLICK_FRAME * 800 :][:400] = 0.5 * np.sin(np.arange(400) / 5)
    with av.open("out/bench.webm", "w") as webm:
        stream = webm.add_stream("libopus", 48_000, layout="stereo")
        block = av.AudioFrame.from_ndarray(samples, format="fltp", layout="stereo")
        block.sample_rate, block.pts, block.time_base = 48_000, 0, Fraction(1, 48_000)
        webm.mux(stream.encode(block) + stream.encode(None))
    Path("out/samples").mkdir()
    for name in ("out/samples/click.wav", "out/audio.f32le"):
        Path(name).touch()
    Path("out/bench.jsonl").write_text('{"frame":0,"voices":[{"sample":"click.wav"}]}\n')


def pictures(path="out.mp4"):
    with av.open(path) as movie:
        return [
            frame.to_ndarray(format="rgb24", src_colorspace="ITU709").astype(int)
            for frame in movie.decode(video=0)
        ]


def sound():
    with av.open("out.mp4") as movie:
        return np.concatenate([block.to_ndarray() for block in movie.decode(audio=0)], axis=1)


def painted(timeline, frame, width=1280):
    image = np.full((width * 9 // 16, width, 3), SKY, np.uint8)
    for layer in rail.Rail(timeline, width, None).layers(frame):
        layer.paint(image)
    return image


def has_colour(image, colour):
    return (np.abs(image.astype(int) - colour).max(axis=2) <= 12).any()


@pytest.fixture
def movie(real_bench):
    return lambda *flags: real_bench("movie", "audit.jsonl", "--frames", "out", *flags)


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_each_event_goes_to_its_lane_once():
    refusal = {"event": "refusal", "detail": {"game": "unknown wire w", "line": 2}}
    audit = write_audit(
        {"event": "agent_thinking", "text": "**Plan**\n\n close in "},
        said("On my\nway."),
        *asked({"observe": {"expand": ["all"]}}),
        *asked({"page": {"name": "orbit"}}),
        *acted(
            {"press": "w"},
            {"aim": "cam", "delta": [-80.0, 0], "ticks": 21},
            {"command": "cheats enable"},
            until=9,
        ),
        refusal,
        refusal,
        *asked({"act": {"gestures": [{"press": "never run"}]}}, reply={"error": "split it"}),
        *acted(ticks=5, until=14),
        answered(15, cheats_marked=True),
        answered(16, cheats_marked=True),
        *asked({"finish": {}}),
        {"event": "run_end", "reason": "finish"},
    )
    assert Story(audit).rows == [
        (1, "goal", "Win."),
        (1, "think", "Plan"),
        (1, "think", "close in"),
        (1, "say", "On my way."),
        (1, "look", "observe [all]"),
        (1, "look", "page orbit"),
        (1, "act", "press w"),
        (1, "act", "aim cam [-80, 0] x21"),
        (1, "nova", "cheats enable"),
        (9, "err", "unknown wire w"),
        (9, "err", "split it"),
        (9, "act", "wait 5 ticks"),
        (15, "cheat", "CHEATS ARMED: this run is marked"),
        (16, "act", "finish done"),
        (16, "act", "run ended: finish"),
    ]


@pytest.mark.parametrize(
    ("rows", "recorded", "first_frames", "frames"),
    [
        (3, 100, [0, 21, 42], 100),
        (3, 21, [0, 10, 20], 21),
        (40, 30, [0, 1, 2], 160),
        (5000, 30, [0, 1, 2], 1830),
    ],
)
def test_rows_spread_out_crowd_up_and_then_hold_the_last_frame(rows, recorded, first_frames, frames):
    timeline = Timeline(Story(write_audit(*[said("a")] * (rows - 1), last_tick=recorded)), recorded)
    shown = [timeline.rows_shown(frame) for frame in range(timeline.frames)]
    assert ([shown.index(count) for count in (1, 2, 3)], timeline.frames, shown[-1]) == (
        first_frames,
        frames,
        rows,
    )
    assert timeline.header(frames - 1) == timeline.header(recorded - 1)


def test_a_finish_on_the_last_tick_does_not_rush_the_rows_before_it():
    audit = write_audit(said("a"), answered(100), said("bye"), said("ended"), last_tick=100)
    timeline = Timeline(Story(audit), 100)
    shown = [timeline.rows_shown(frame) for frame in range(timeline.frames)]
    assert ([shown.index(count) for count in (1, 2, 3, 4)], timeline.frames) == ([0, 21, 99, 100], 221)


def test_waits_in_a_row_update_one_line_and_leave_the_commentary_up():
    waits = [event for n in range(1, 11) for event in acted(until=1 + 30 * n)]
    audit = write_audit(said("Coasting."), *waits, said("Again."), *acted(until=331), last_tick=400)
    timeline = Timeline(Story(audit), 400)
    assert [line.text for line in timeline.lines(59)[1:]] == ["> say    Coasting.", "> act    wait 60 ticks"]
    assert [line.text[9:] for line in timeline.lines(399)] == [
        "Win.",
        "Coasting.",
        "wait 300 ticks",
        "Again.",
        "wait 30 ticks",
    ]
    drawn = rail.Rail(timeline, 1280, None)
    assert not np.array_equal(drawn.layers(59)[1].add, drawn.layers(60)[1].add)


def test_a_row_waits_for_its_tick_and_the_header_keeps_time():
    timeline = Timeline(Story(write_audit(*acted(until=100), said("late"), last_tick=4000)), 4000)
    assert [timeline.lines(frame)[-1].text for frame in (98, 99)] == [
        "> act    wait 30 ticks",
        "> say    late",
    ]
    assert timeline.header(3689) == "duel   cmd-x   seed 7   01:01.50   tick 3690   turn 1"


def test_text_wraps_under_itself_and_older_rows_fade():
    timeline = Timeline(Story(write_audit(said("word " * 20), said("M"), last_tick=100)), 100)
    assert timeline.lines(99) == [
        ("goal", "> goal   Win.", 2),
        ("say", "> say    " + " ".join(["word"] * 15), 1),
        ("say", " " * 9 + " ".join(["word"] * 5), 1),
        ("say", "> say    M", 0),
    ]
    image = painted(timeline, 99)
    older, newest = (image[53 + 22 * line :][:22, 33:100] for line in (1, 3))
    assert (has_colour(older, LANE_COLOURS["say"]), has_colour(newest, LANE_COLOURS["say"])) == (False, True)
    assert np.abs(image[149, 30] - (0.66 * np.array(rail.PANEL) + 0.34 * np.array(SKY))).max() <= 1
    assert (image[150:] == SKY).all(), "the panel takes only the rows that it has"


def test_the_header_turns_amber_on_the_marked_frame_and_not_for_command_text():
    audit = write_audit(*acted({"command": "cheats enable"}, until=10), answered(20, cheats_marked=True))
    timeline = Timeline(Story(audit), 30)
    before, after = (painted(timeline, frame)[20:44] for frame in (18, 19))
    assert (has_colour(before, LANE_COLOURS["act"]), has_colour(before, LANE_COLOURS["cheat"])) == (
        True,
        False,
    )
    assert (has_colour(after, LANE_COLOURS["act"]), has_colour(after, LANE_COLOURS["cheat"])) == (False, True)
    assert timeline.header(19).endswith("turn 1   CHEATED")


@pytest.mark.parametrize("width", [16, 640, 1280, 1920])
@pytest.mark.parametrize(
    "text", ["W" * 90_000, "漢字🚀\x1b[31m\x00\u202e" * 50, "a" + "\u0301" * 500, "\u200b"]
)
def test_any_text_stays_inside_the_panel(width, text):
    image = painted(Timeline(Story(write_audit(said(text), last_tick=100)), 100), 99, width)
    rows, columns = np.nonzero((image != SKY).any(axis=2))
    scale = width / 1280
    assert columns.min() == max(1, round(24 * scale))
    assert columns.max() <= 900 * scale + 8
    assert rows.max() <= 194 * scale + 8


def test_bare_frames_give_a_silent_movie_with_true_colours_at_any_size(movie):
    write_audit()
    with Path("audit.jsonl").open("a") as audit:
        audit.write('{"event":"run_e')
    write_frames(size=(127, 71))
    assert movie("--plain").status == 0
    with av.open("out.mp4") as made:
        (stream,) = made.streams
        codec = stream.codec_context
        assert (codec.name, codec.pix_fmt, stream.average_rate, stream.frames) == ("h264", "yuv420p", 60, 30)
        assert (codec.color_range, codec.colorspace, codec.color_primaries, codec.color_trc) == (1, 1, 1, 1)
        luma = next(made.decode(stream)).to_ndarray()[0, 0]
    assert abs(luma - (16 + 219 / 255 * np.dot(SKY, (0.2126, 0.7152, 0.0722)))) <= 1
    assert np.abs(pictures()[29] - SKY).max() <= 3


@pytest.mark.parametrize(("flags", "frames"), [((), 160), (("--plain",), 30)])
def test_sound_is_in_step_with_the_picture_and_as_long(movie, flags, frames):
    write_audit(*[said("a")] * 39)
    write_frames()
    write_sound()
    assert movie(*flags).status == 0
    left, right = np.abs(sound())
    assert abs(np.argmax(left > 0.2) - CLICK_FRAME * 800) < 40
    assert right.max() < 0.1
    assert (len(pictures()), 0 <= len(left) - frames * 800 < 1024) == (frames, True)


@pytest.mark.parametrize(
    ("name", "keep_bytes"),
    [
        ("frame_000007.png", None),
        ("frame_000029.png", None),
        ("frame_000007.png", 60),
        ("bench.webm", None),
        ("bench.webm", 0),
        ("audio.f32le", None),
        ("samples/click.wav", None),
        ("bench.jsonl", 9),
    ],
)
def test_a_missing_or_damaged_file_is_named_and_the_old_movie_stays(movie, name, keep_bytes):
    write_audit()
    write_frames()
    write_sound()
    Path("out.mp4").write_text("the old movie")
    spoilt = Path("out", name)
    if keep_bytes is None:
        spoilt.unlink()
    else:
        spoilt.write_bytes(spoilt.read_bytes()[:keep_bytes])
    run = movie()
    assert (run.status, name in run.err) == (1, True)
    assert [path.read_text() for path in Path().glob("*.mp4")] == ["the old movie"]


def test_sound_that_stops_early_is_an_error(movie):
    write_audit()
    write_frames()
    write_sound(frames=15)
    assert "cut off" in movie().err


def test_a_failed_encode_is_named_and_leaves_no_file(movie, monkeypatch):
    write_audit()
    write_frames()
    monkeypatch.setitem(video.MP4.video_options, "preset", "no such preset")
    run = movie()
    assert (run.status, "out.mp4: cannot encode" in run.err, list(Path().glob("*.mp4"))) == (1, True, [])


def test_a_font_and_an_output_that_will_not_do_are_refused(movie):
    audit = write_audit().read_text()
    write_frames()
    assert "cannot use the font audit.jsonl" in movie("--font", "audit.jsonl").err
    assert "not an MP4" in movie("--out", "audit.jsonl").err
    assert Path("audit.jsonl").read_text() == audit
    face = Path(__file__).resolve().parents[2] / "assets" / "fonts" / "FiraCode-Regular.ttf"
    assert movie("--font", face, "--out", "new/a.mp4").out == "movie new/a.mp4 (30 frames, 0.5 s)\n"


def test_a_recording_that_stopped_early_makes_a_movie_of_what_it_shows(movie):
    write_audit(said("seen"), answered(25), said("unseen"))
    write_frames(20)
    assert "frame_000020.png is missing" in movie().err
    Path("out/stopped.txt").touch()
    assert movie().out == "movie out.mp4 (20 frames, 0.3 s; only 20 of the run's 30 frames were filmed)\n"
    assert len(pictures()) == 20


@pytest.mark.parametrize("checks_with_room", [0, 10])
def test_a_movie_stops_before_the_disk_is_short_and_keeps_the_old_one(movie, monkeypatch, checks_with_room):
    write_audit()
    write_frames()
    Path("out.mp4").write_text("old")
    free = iter([1 << 40] * checks_with_room)
    monkeypatch.setattr(disk, "free_bytes", lambda _: next(free, disk.KEPT_FREE_BYTES))
    run = movie()
    assert run.status == 1 and run.err.index("will take about 1 MB") < run.err.index("less than 1 GB free")
    assert [path.read_text() for path in Path().glob("*.mp4")] == ["old"]
