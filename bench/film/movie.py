"""`bench movie`: makes a run's movie again from its recorded frames, with the rail painted on."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import numpy as np

from bench.display.console import Console
from bench.film.footage import count_frames, find_sound, read_clip, sound_by_frame
from bench.film.rail import Layer, Rail
from bench.film.timeline import Timeline, movie_line, stories
from bench.support.errors import BenchError
from bench.support.interrupts import Interrupts
from engine.media.glyphs import FontError
from engine.media.png import Image, read_png
from engine.media.video import AUDIO_HZ, MP4, EncodingError, VideoFile
from engine.protocol import disk
from engine.protocol.files import replacing
from engine.protocol.machine import usable_cores
from engine.protocol.recording import frame_path, stopped_early

PAINTERS = min(4, usable_cores())
FRAMES_IN_FLIGHT = 2 * PAINTERS


def make_movie(
    audit: Path,
    frames: Path,
    out: Path,
    console: Console,
    interrupts: Interrupts,
    font: Path | None = None,
    plain: bool = False,
    seat: int | None = None,
) -> str:
    """Paints the rail on the frames and encodes them. A match has every seat's rail, or that of `seat`.

    Returns the line that says where the movie is. `out` appears, or is replaced, only once it is whole.
    """
    if out.exists() and not (out.is_file() and out.suffix.lower() == ".mp4"):
        raise BenchError(f"{out} exists and is not an MP4, so it is not replaced")
    clip = read_clip(frames)
    if stopped_early(frames):
        recorded = count_frames(frames, 1)
        told = stories(audit, clip.tick_of(recorded - 1), seat)
    else:
        told = stories(audit, clip.to_tick, seat)
        recorded = count_frames(frames, clip.frames(told[0].last_tick))
    sound = find_sound(frames)
    height, width, _ = shape = read_png(frame_path(frames, 0)).shape
    timelines = [Timeline(story, recorded, clip) for story in told]
    rails = [] if plain else _load_rails(timelines, width, font, console)
    total = max(timeline.frames for timeline in timelines) if rails else recorded
    jobs = (
        (
            frame_path(frames, min(index, recorded - 1)),
            [each for rail in rails for each in rail.layers(index)],
        )
        for index in range(total)
    )
    console.show_step(f"the movie will take about {disk.in_words(disk.movie_bytes((width, height), total))}")
    _check_room(out)
    out.parent.mkdir(parents=True, exist_ok=True)
    console.start_progress("painting", total)
    size = width + width % 2, height + height % 2
    sounds = sound and sound_by_frame(sound, recorded)
    try:
        with replacing(out) as draft, ThreadPoolExecutor(PAINTERS) as painters:
            mp4 = VideoFile(draft, MP4, size, sound=sound is not None, threads=PAINTERS)
            for image in _painted(jobs, shape, painters):
                interrupts.check()
                _check_room(out)
                mp4.add_picture(image)
                if sounds:
                    mp4.add_sound(next(sounds), AUDIO_HZ)
                console.advance_progress()
            mp4.finish()
    except EncodingError as error:
        raise BenchError(f"cannot write {out}: {error}") from None
    finally:
        console.stop_progress()
    return movie_line(out, total, recorded, clip.frames(told[0].last_tick))


def _check_room(out: Path) -> None:
    if disk.room_bytes(out.parent) < 0:
        raise BenchError(f"cannot write {out}: {disk.NO_ROOM}")


def _load_rails(timelines: list[Timeline], width_px: int, font: Path | None, console: Console) -> list[Rail]:
    try:
        return [Rail(timeline, width_px, font) for timeline in timelines]
    except FontError as error:
        if font is not None:
            raise BenchError(str(error)) from None
        console.tell(f"warning: {error}; the movie has no rail")
        return []


def _painted(
    jobs: Iterator[tuple[Path, list[Layer]]], shape: tuple[int, ...], painters: ThreadPoolExecutor
) -> Iterator[Image]:
    """Paints the frames on threads and yields them in order, keeping a few ahead of the encoder."""
    ahead: deque[Future[Image]] = deque()
    for path, layers in jobs:
        ahead.append(painters.submit(_paint, path, shape, layers))
        if len(ahead) > FRAMES_IN_FLIGHT:
            yield ahead.popleft().result()
    while ahead:
        yield ahead.popleft().result()


def _paint(path: Path, shape: tuple[int, ...], layers: list[Layer]) -> Image:
    image = read_png(path)
    if image.shape != shape:
        raise BenchError(
            f"{path} is {image.shape[1]}x{image.shape[0]}; the first frame is {shape[1]}x{shape[0]}"
        )
    for layer in layers:
        layer.paint(image)
    # An odd side gains one pixel, since 4:2:0 colour comes in pairs.
    return np.pad(image, ((0, shape[0] % 2), (0, shape[1] % 2), (0, 0)), mode="edge")
