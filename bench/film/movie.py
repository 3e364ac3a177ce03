"""Makes the movie of a run: the recorded frames, with the rail painted on, streamed into an MP4."""

import os
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import av

from bench.display.console import Console
from bench.film.footage import count_frames, find_sound
from bench.film.rail import Layer, Rail
from bench.film.timeline import Story, Timeline
from bench.support.errors import BenchError
from bench.support.interrupts import Interrupts
from engine.media.glyphs import FontError
from engine.media.mp4 import Mp4, SoundError, to_video_frame
from engine.media.png import read_png
from engine.protocol import disk
from engine.protocol.files import replacing
from engine.protocol.recording import frame_path, stopped_early
from engine.protocol.units import TICKS_PER_S

PAINTERS = min(4, os.cpu_count() or 1)
FRAMES_IN_FLIGHT = 2 * PAINTERS


def make_movie(
    audit: Path,
    frames: Path,
    out: Path,
    console: Console,
    interrupts: Interrupts,
    font: Path | None = None,
    plain: bool = False,
) -> str:
    """Paints the rail on the frames and encodes them.

    Returns the line that says where the movie is. `out` appears, or is replaced, only once it is whole.
    """
    if out.exists() and not (out.is_file() and out.suffix.lower() == ".mp4"):
        raise BenchError(f"{out} exists and is not an MP4, so it is not replaced")
    if stopped_early(frames):
        recorded = count_frames(frames, 1)
        story = Story(audit, until_tick=recorded)
    else:
        story = Story(audit)
        recorded = count_frames(frames, story.last_tick)
    sound = find_sound(frames)
    height, width, _ = shape = read_png(frame_path(frames, 0)).shape
    timeline = Timeline(story, recorded)
    rail = None if plain else _load_rail(timeline, width, font, console)
    total = recorded if rail is None else timeline.frames
    jobs = (
        (frame_path(frames, min(index, recorded - 1)), () if rail is None else rail.layers(index))
        for index in range(total)
    )
    console.show_step(f"the movie will take about {disk.in_words(disk.movie_bytes((width, height), total))}")
    _check_room(out)
    out.parent.mkdir(parents=True, exist_ok=True)
    console.start_progress("painting", total)
    try:
        with (
            replacing(out) as draft,
            ThreadPoolExecutor(PAINTERS) as painters,
            Mp4(draft, width, height, sound, recorded) as mp4,
        ):
            for frame in _painted(jobs, shape, painters):
                interrupts.check()
                _check_room(out)
                mp4.add(frame)
                console.advance_progress()
            mp4.finish()
    except SoundError as error:
        raise BenchError(str(error)) from None
    except av.FFmpegError as error:
        raise BenchError(f"cannot encode {out}: {error.strerror}") from None
    finally:
        console.stop_progress()
    part = f"; only {recorded} of {story.last_tick} ticks were filmed" if recorded < story.last_tick else ""
    return f"movie {out} ({total} frames, {total / TICKS_PER_S:.1f} s{part})"


def _check_room(out: Path) -> None:
    if disk.room_bytes(out.parent) < 0:
        raise BenchError(f"cannot write {out}: {disk.NO_ROOM}")


def _load_rail(timeline: Timeline, width_px: int, font: Path | None, console: Console) -> Rail | None:
    try:
        return Rail(timeline, width_px, font)
    except FontError as error:
        if font is not None:
            raise BenchError(str(error)) from None
        console.tell(f"warning: {error}; the movie has no rail")
        return None


def _painted(
    jobs: Iterator[tuple[Path, tuple[Layer, ...]]], shape: tuple[int, ...], painters: ThreadPoolExecutor
) -> Iterator[av.VideoFrame]:
    """Paints the frames on threads and yields them in order, keeping a few ahead of the encoder."""
    ahead: deque[Future[av.VideoFrame]] = deque()
    for path, layers in jobs:
        ahead.append(painters.submit(_paint, path, shape, layers))
        if len(ahead) > FRAMES_IN_FLIGHT:
            yield ahead.popleft().result()
    while ahead:
        yield ahead.popleft().result()


def _paint(path: Path, shape: tuple[int, ...], layers: tuple[Layer, ...]) -> av.VideoFrame:
    image = read_png(path)
    if image.shape != shape:
        raise BenchError(
            f"{path} is {image.shape[1]}x{image.shape[0]}; the first frame is {shape[1]}x{shape[0]}"
        )
    for layer in layers:
        layer.paint(image)
    return to_video_frame(image)
