"""What `--record` and `--movie` are asked to film, and the flags that say so on every command line."""

import argparse
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from engine.protocol import disk
from engine.protocol.arguments import path, whole
from engine.protocol.recording import WHOLE_RUN, Clip

CAMERAS = ("chase", "cinematic", "overhead")
SPECTATOR = "cinematic"
"""The camera that belongs to no seat, where there are several."""
SEAT_COLOURS = (
    *((1.0, 0.45, 0.4, 1.0), (0.45, 0.7, 1.0, 1.0), (0.4, 0.95, 0.6, 1.0), (1.0, 0.8, 0.3, 1.0)),
    *((0.76, 0.56, 1.0, 1.0), (0.32, 0.9, 0.96, 1.0), (1.0, 0.55, 0.85, 1.0), (0.93, 0.96, 1.0, 1.0)),
)
"""Of each seat's tags and rail: red, blue, green and gold, as the arenas name their sides; then four more."""
DEFAULT_SIZE = (1280, 720)
SIDE_PX = (64, 4096)
MOST_JOBS = 256
MOST_TICKS = 10**9
FILM_FLAGS = ("speed", "from_tick", "to_tick", "camera", "gpu", "jobs")
"""The options that mean nothing without a film."""


class RecordingError(Exception):
    """A recording is refused. The message is for the user."""


class Recording(NamedTuple):
    frames: Path | None = None
    movie: Path | None = None
    size: tuple[int, int] = DEFAULT_SIZE
    graphics: str | None = None
    clip: Clip = WHOLE_RUN
    seat: int = 0
    camera: str = CAMERAS[0]
    gpu: int | None = None
    jobs: int | None = None

    @property
    def refusal(self) -> str:
        """How a message that it cannot be made begins."""
        return f"cannot record into {self.frames}" if self.frames else f"cannot write {self.movie}"

    def check(self) -> None:
        """Raises `RecordingError` if it cannot be made, or would replace something. It writes nothing."""
        (width, height), (least, most) = self.size, SIDE_PX
        if not all(least <= side <= most and side % 2 == 0 for side in self.size):
            raise RecordingError(
                f"cannot record at {width}x{height}: each side must be an even number from {least} to {most}"
            )
        if not self.clip.reaches(self.clip.from_tick):
            raise RecordingError(f"--to-tick {self.clip.to_tick} is before --from-tick {self.clip.from_tick}")
        if self.frames and self.frames.exists() and (not self.frames.is_dir() or any(self.frames.iterdir())):
            raise RecordingError(f"{self.refusal}: it exists and is not an empty directory")
        self.check_movie_is_new()
        if self.frames and self.movie and self.frames.resolve().is_relative_to(self.movie.resolve()):
            raise RecordingError(f"{self.refusal}: the movie would take its place")
        for folder in self.folders:
            home = disk.nearest_existing(folder)
            if not (home.is_dir() and os.access(home, os.W_OK)):
                raise RecordingError(f"{self.refusal}: {home} is not a folder that may be written in")
        if self.frames_that_fit(0) < disk.UNWRITTEN_FRAMES:
            raise RecordingError(f"{self.refusal}: {disk.NO_ROOM}")

    def check_movie_is_new(self) -> None:
        if self.movie and os.path.lexists(self.movie):
            raise RecordingError(
                f"{self.movie} exists already, and is not replaced: delete it, or name another"
            )

    @property
    def folders(self) -> list[Path]:
        """Those that it writes in."""
        return [folder for folder in (self.frames, self.movie and self.movie.parent) if folder]

    def frames_that_fit(self, filmed: int) -> int:
        """How many more frames the disk is sure to have room for, after this many."""
        return min(
            disk.frames_that_fit(folder, self.size, filmed, pngs=folder is self.frames)
            for folder in self.folders
        )

    def forecast(self, most_frames: int | None = None) -> str:
        return disk.forecast(self.folders[0], self.size, most_frames, pngs=self.frames is not None)


def add_flags(add: Callable[..., object], record_help: str) -> None:
    """Adds the flags that ask for a film and describe it. `add` is a parser's `add_argument`."""
    ticks = whole(1, MOST_TICKS)
    add("--movie", metavar="FILE.mp4", type=_movie, help="film into this new MP4, with no frames on disk")
    add("--record", metavar="DIR", type=path, help=record_help)
    add("--size", metavar="WxH", type=size, help="of the picture (default: 1280x720)")
    add(
        "--graphics",
        choices=("low", "medium", "high"),
        help="the preset (default: the setting, or else by renderer)",
    )
    add("--camera", choices=CAMERAS, help=f"of a film (default: {CAMERAS[0]}; of a match, {SPECTATOR})")
    add("--speed", metavar="N", type=ticks, help="film one tick in every N (default: 1)")
    add("--from-tick", metavar="N", type=ticks, help="start the film at this tick (default: 1)")
    add("--to-tick", metavar="N", type=ticks, help="end the film at this tick (default: the last)")
    add("--gpu", metavar="N", type=whole(0, MOST_JOBS), help="film on this card (default: the first)")
    add(
        "--jobs",
        metavar="N",
        type=whole(1, MOST_JOBS),
        help="processes that film a refereed run (default: one for each core)",
    )


def recording_from(options: argparse.Namespace, seat: int, also: tuple[str, ...] = ()) -> Recording | None:
    """What the flags ask for. Raises `RecordingError` for a film's flag, or one of `also`, with no film."""
    if options.record is None and options.movie is None:
        for name in (*FILM_FLAGS, *also):
            if getattr(options, name) is not None:
                flag = f"--{name.replace('_', '-')}"
                raise RecordingError(f"{flag} describes a film: add --movie FILE.mp4 or --record DIR")
        return None
    return Recording(
        options.record,
        options.movie,
        options.size or DEFAULT_SIZE,
        options.graphics,
        Clip(options.from_tick or 1, options.to_tick, options.speed or 1),
        seat,
        options.camera or CAMERAS[0],
        options.gpu,
        options.jobs,
    )


def _movie(typed: str) -> Path:
    if Path(typed).suffix.lower() != ".mp4":
        raise argparse.ArgumentTypeError(f"a movie's name ends in .mp4, and {typed!r} does not")
    return Path(typed)


def size(typed: str) -> tuple[int, int]:
    if not (sides := re.fullmatch(r"([0-9]{1,6})[xX]([0-9]{1,6})", typed)):
        raise argparse.ArgumentTypeError(f"a size is written like 1280x720, not {typed!r}")
    return int(sides[1]), int(sides[2])
