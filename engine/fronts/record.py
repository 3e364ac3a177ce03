"""`--record`: draws every tick without a display, and writes the frames from another thread."""

import errno
import sys
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

from content.bundles import inside
from engine.audio.hearing import Ear
from engine.audio.samples import Wave
from engine.core.errors import UserError
from engine.core.game import CoreGame
from engine.fronts.soundtrack import Soundtrack
from engine.fronts.webm import Webm
from engine.media.png import encode_png
from engine.protocol import disk
from engine.protocol.files import write_atomically
from engine.protocol.recording import STOPPED, WEBM, frame_path
from engine.render.context import open_headless

SIDE_PX = (64, 4096)
QUEUED_FRAMES = disk.UNWRITTEN_FRAMES - 1
SCREENSHOTS = "screenshots"
"""A scenario's screenshots have a folder of their own, so that none can overwrite the recording."""
DISK_FULL = (errno.ENOSPC, errno.EDQUOT)


def check_size(size: tuple[int, int]) -> None:
    least, most = SIDE_PX
    if not all(least <= side <= most and side % 2 == 0 for side in size):
        raise UserError(
            f"cannot record at {size[0]}x{size[1]}: each side must be an even number from {least} to {most}"
        )


class Recorder:
    def __init__(self, directory: Path, size: tuple[int, int], graphics: str | None, seat: int = 0) -> None:
        """Leaves nothing on disk unless it succeeds."""
        check_size(size)
        self.directory = directory
        with self._named_failures():
            if directory.exists() and (not directory.is_dir() or any(directory.iterdir())):
                raise UserError(f"cannot record into {directory}: it is not an empty directory")
            if disk.room_to_film_bytes(directory, size, 0) < 0:
                raise UserError(f"cannot record into {directory}: {disk.NO_ROOM}")
            open_headless()
            # Only now: importing it loads OpenGL, whose absence `open_headless` explains.
            from engine.render.picture import Picture

            self._picture = Picture(size, graphics, seat=seat)
            directory.mkdir(parents=True, exist_ok=True)
            self._webm = Webm(directory / WEBM, size)
            self._soundtrack = Soundtrack(directory, seat)
        self.frames = self._frames_written = 0
        self._to_rgb = VideoReformatter()
        self._closed = False
        self._writer = ThreadPoolExecutor(1, "recorder")
        self._pending: deque[Future[None]] = deque()
        picture = self._picture
        print(
            f"recording {size[0]}x{size[1]}, {picture.preset.name}, on {picture.renderer_name}",
            file=sys.stderr,
        )
        print(disk.forecast(directory, size), file=sys.stderr)

    def capture(self, game: CoreGame) -> None:
        """Call it after every tick. When the disk runs short the recording ends, and the game goes on."""
        if self._closed:
            return
        with self._named_failures():
            if self.frames and not self._has_room():
                self._stop_early()
                return
            self._picture.advance(game)
            camera = self._picture.draw(game).camera
            sound = self._soundtrack.capture(game, Ear(camera.position, camera.rotation))
            pixels = self._picture.read_raw()
            self._pending.append(self._writer.submit(self._write_frame, self.frames, pixels, sound))
            self.frames += 1
            for name in game.sim.screenshots:
                self._write_screenshot(game, name)
            self._wait_until(QUEUED_FRAMES)

    def flush(self) -> None:
        """Returns once every frame so far is written."""
        with self._named_failures():
            self._wait_until(0)

    def close(self) -> None:
        """Returns once every file is whole."""
        if self._closed:
            return
        self._closed = True
        with self._named_failures(), self._writer:
            self._pending.append(self._writer.submit(self._finish_sound))
            open_headless()
            self._picture.release()
            self._wait_until(0)

    def _has_room(self) -> bool:
        return disk.room_to_film_bytes(self.directory, self._picture.size, self.frames) >= 0

    def _stop_early(self) -> None:
        self.close()
        why = f"filming stopped after tick {self.frames}: {disk.NO_ROOM}"
        print(f"warning: {why}", file=sys.stderr)
        write_atomically(self.directory / STOPPED, f"{why}\n".encode(), sync=False)

    def _finish_sound(self) -> None:
        """Runs on the writer's thread, after the last frame."""
        rest: list[Wave] = []
        try:
            rest = self._soundtrack.close()
        finally:
            self._webm.close(rest)

    def _write_frame(self, number: int, pixels: NDArray[np.uint8], sound: list[Wave]) -> None:
        """Runs on the writer's thread, in the order of the frames."""
        # After a failure, a later frame that found room would leave a gap.
        if number > self._frames_written:
            return
        frame = av.VideoFrame.from_numpy_buffer(np.ascontiguousarray(pixels[::-1]), format="rgba")
        image = np.asarray(self._to_rgb.reformat(frame, format="rgb24").to_ndarray(), np.uint8)
        write_atomically(frame_path(self.directory, number), encode_png(image), sync=False)
        self._webm.add(frame, sound)
        self._frames_written += 1

    def _write_screenshot(self, game: CoreGame, name: str) -> None:
        path = inside(self.directory / SCREENSHOTS, name if name.lower().endswith(".png") else f"{name}.png")
        try:
            if path is None:
                raise OSError(errno.EINVAL, "it leads outside the recording's folder")
            if not self._has_room():
                game.sim.warn(f"the screenshot {name!r} was not saved: {disk.NO_ROOM}")
                return
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, encode_png(self._picture.read()), sync=False)
        except OSError as error:
            if error.errno in DISK_FULL:
                raise
            game.sim.warn(f"the screenshot {name!r} was not saved: {error.strerror}")

    def _wait_until(self, most_pending: int) -> None:
        while self._pending and (len(self._pending) > most_pending or self._pending[0].done()):
            self._pending.popleft().result()

    @contextmanager
    def _named_failures(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            cause = "the disk is full" if error.errno in DISK_FULL else error.strerror or error
            raise UserError(f"cannot record into {self.directory}: {cause}") from error
        except MemoryError as error:
            raise UserError(f"cannot record: {error or 'out of memory'}; try a smaller --size") from error
