"""Puts a film's pictures on the disk, from a thread that works while the next one is drawn."""

import errno
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import av
import msgspec
import numpy as np
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

from content.bundles import inside
from engine.core.errors import UserError
from engine.media.png import encode_png
from engine.media.video import EncodingError, VideoFile
from engine.protocol import disk
from engine.protocol.files import write_atomically
from engine.protocol.filming import Recording, RecordingError
from engine.protocol.recording import CLIP, SCREENSHOTS_DIR, STOPPED, WHOLE_RUN, frame_path

DISK_FULL = (errno.ENOSPC, errno.EDQUOT)

Pixels = NDArray[np.uint8]
Overlay = Callable[[Pixels], None]
"""Paints on an RGBA picture whose top row is first."""


class Backlog:
    """Runs tasks in order on one other thread. After a failure it runs no more, so that none leaves a gap."""

    def __init__(self, most_waiting: int) -> None:
        self._most_waiting = most_waiting
        self._thread = ThreadPoolExecutor(1, "recorder")
        self._waiting: deque[Future[None]] = deque()
        self._failed = False

    def add(self, task: Callable[[], None]) -> None:
        """Waits if too many are waiting. Raises what an earlier task raised."""
        self._waiting.append(self._thread.submit(self._run, task))
        self.wait(self._most_waiting)

    def wait(self, most_waiting: int = 0) -> None:
        while self._waiting and (len(self._waiting) > most_waiting or self._waiting[0].done()):
            self._waiting.popleft().result()

    def close(self) -> None:
        self._thread.shutdown()

    def _run(self, task: Callable[[], None]) -> None:
        if not self._failed:
            self._failed = True
            task()
            self._failed = False


class PictureWriter:
    """Gives each picture to the files that want it."""

    def __init__(self, frames: Path | None, webm: VideoFile | None, movie: VideoFile | None) -> None:
        self._frames, self._webm, self._movie = frames, webm, movie
        self._to_rgb = VideoReformatter()

    def add(self, number: int, pixels: Pixels, aftermath: bool, overlays: Sequence[Overlay] = ()) -> None:
        """Takes RGBA with the bottom row first. The aftermath and the overlays are only in the movie."""
        image = np.ascontiguousarray(pixels[::-1])
        if self._frames and self._webm and not aftermath:
            rgb = self._to_rgb.reformat(av.VideoFrame.from_numpy_buffer(image, format="rgba"), format="rgb24")
            png = encode_png(np.asarray(rgb.to_ndarray(), np.uint8))
            write_atomically(frame_path(self._frames, number), png, sync=False)
            self._webm.add_picture(image)
        if self._movie:
            for paint in overlays:
                paint(image)
            self._movie.add_picture(image)


def make_folders(recording: Recording) -> None:
    for folder in recording.folders:
        folder.mkdir(parents=True, exist_ok=True)
    if recording.frames and recording.clip != WHOLE_RUN:
        write_atomically(recording.frames / CLIP, msgspec.json.encode(recording.clip._asdict()), sync=False)


def mark_stopped(frames: Path, last_tick: int) -> str:
    """Notes that the disk ran short, and returns the warning."""
    why = f"filming stopped after tick {last_tick}: {disk.NO_ROOM}"
    write_atomically(frames / STOPPED, f"{why}\n".encode(), sync=False)
    return f"warning: {why}"


def save_screenshot(frames: Path, name: str, number: int, warn: Callable[[str], None]) -> None:
    """Copies a frame that is on the disk to the name that a scenario gave it."""
    path = inside(frames / SCREENSHOTS_DIR, name if name.lower().endswith(".png") else f"{name}.png")
    try:
        if path is None:
            raise OSError(errno.EINVAL, "it leads outside the recording's folder")
        picture = frame_path(frames, number).read_bytes()
        if disk.room_bytes(frames) < len(picture):
            raise OSError(errno.EFBIG, disk.NO_ROOM)
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, picture, sync=False)
    except OSError as error:
        if error.errno in DISK_FULL:
            raise
        warn(f"the screenshot {name!r} was not saved: {error.strerror}")


@contextmanager
def named_failures(recording: Recording) -> Iterator[None]:
    """Turns whatever may go wrong in filming into a `UserError`."""
    try:
        yield
    except OSError as error:
        cause = "the disk is full" if error.errno in DISK_FULL else error.strerror or error
        raise UserError(f"{recording.refusal}: {cause}") from error
    except RecordingError as error:
        raise UserError(str(error)) from None
    except EncodingError as error:
        raise UserError(f"{recording.refusal}: {error}") from error
    except MemoryError as error:
        raise UserError(f"cannot record: {error or 'out of memory'}; try a smaller --size") from error
