"""How much room a recording is likely to take, and whether the disk has it."""

import math
import shutil
from pathlib import Path

from engine.protocol.units import TICKS_PER_S

KEPT_FREE_BYTES = 1 << 30
SLACK_BYTES = 16 << 20
"""For what is written after the last check: a container's index, the encoders' last frames, a run's score."""
UNWRITTEN_FRAMES = 5
"""The most that a recorder has drawn and not yet written."""
USUAL_PIXELS = 1280 * 720
USUAL_FRAME_BYTES = 691_200
USUAL_MOVIE_FRAME_BYTES = 14_000
WORST_MOVIE_TIMES = 8
PIXELS_EXPONENT = 0.7
"""A larger picture has less detail to a pixel, and packs better. Fitted at 320x180 and 1280x720."""
FRAME_SOUND_BYTES = 7000
MOVIE_SOUND_BYTES = 400
NO_ROOM = f"it would leave less than {KEPT_FREE_BYTES >> 30} GB free on the disk"


def nearest_existing(path: Path) -> Path:
    path = path.resolve()
    return next(each for each in (path, *path.parents) if each.exists())


def free_bytes(path: Path) -> int:
    """The free space on the disk that holds `path`, or that will once it is made."""
    return shutil.disk_usage(nearest_existing(path)).free


def room_bytes(path: Path) -> int:
    """What may still be written there. It is negative on a disk that is already too full."""
    return free_bytes(path) - KEPT_FREE_BYTES - SLACK_BYTES


def frames_that_fit(folder: Path, size: tuple[int, int], filmed: int, *, pngs: bool) -> int:
    """How many more frames are sure to fit, even if they pack badly, after this many have been filmed.

    Twice their likely movie is kept in hand, since its parts are copied when they are joined.
    """
    worst_bytes = WORST_MOVIE_TIMES * movie_bytes(size, 1) + pngs * (
        size[0] * size[1] * 3 + FRAME_SOUND_BYTES
    )
    return max(room_bytes(folder) - 2 * movie_bytes(size, filmed), 0) // worst_bytes


def frames_bytes(size: tuple[int, int], frames: int) -> int:
    """The likely size of a recording's directory."""
    return round(frames * (USUAL_FRAME_BYTES * _scale(size) + FRAME_SOUND_BYTES))


def movie_bytes(size: tuple[int, int], frames: int) -> int:
    """The likely size of an MP4."""
    return round(frames * (USUAL_MOVIE_FRAME_BYTES * _scale(size) + MOVIE_SOUND_BYTES))


def _scale(size: tuple[int, int]) -> float:
    return math.pow(size[0] * size[1] / USUAL_PIXELS, PIXELS_EXPONENT)


def in_words(size_bytes: int) -> str:
    return f"{size_bytes / 1e9:.1f} GB" if size_bytes >= 1e9 else f"{max(size_bytes / 1e6, 1):.0f} MB"


def forecast(directory: Path, size: tuple[int, int], most_frames: int | None, *, pngs: bool) -> str:
    """What a recording says before its first frame."""
    per_frame = pngs * frames_bytes(size, 1) + movie_bytes(size, 1)
    text = f"the recording will take about {in_words(per_frame * 60 * TICKS_PER_S)} for each minute of film"
    if most_frames is not None:
        text += f", so {in_words(per_frame * most_frames)} if it has all {most_frames} frames"
    text += f"; {in_words(free_bytes(directory))} is free"
    fitting = max(room_bytes(directory), 0) // (per_frame + movie_bytes(size, 1))
    if most_frames is None or fitting < most_frames:
        text += f", and filming stops with {KEPT_FREE_BYTES >> 30} GB left, after about {fitting} frames"
    return text
