"""Films a game as a driver plays it. Drawing, reading back and encoding overlap."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

from engine.core.errors import UserError
from engine.core.game import CoreGame
from engine.fronts.record.soundtrack import Soundtrack
from engine.fronts.record.watching import Watcher, describe
from engine.fronts.record.writing import (
    Backlog,
    PictureWriter,
    make_folders,
    mark_stopped,
    named_failures,
    save_screenshot,
)
from engine.media import video
from engine.media.video import VideoFile
from engine.protocol import disk
from engine.protocol.files import draft_for
from engine.protocol.filming import Recording
from engine.protocol.machine import usable_cores
from engine.protocol.recording import AFTERMATH_FRAMES, WEBM
from engine.render.context import fallback_warning, open_headless

# Two frames are being drawn and read. Each of the others waits as two tasks: its picture and its sound.
MOST_WAITING_TASKS = 2 * (disk.UNWRITTEN_FRAMES - 2)
ENCODER_THREADS = min(max(usable_cores() // 4, 1), 4)


class Recorder:
    def __init__(self, recording: Recording) -> None:
        """Leaves nothing on disk if the recording is refused."""
        self._recording = recording
        frames, size = recording.frames, recording.size
        with named_failures(recording):
            recording.check()
            self._watcher = Watcher(recording, listens=True)
            self._picture = self._watcher.open_picture()
            make_folders(recording)
            encoder = partial(VideoFile, size=size, sound=True, threads=ENCODER_THREADS)
            self._draft = recording.movie and draft_for(recording.movie)
            self._webm = encoder(frames / WEBM, video.WEBM) if frames else None
            self._movie = encoder(self._draft, video.MP4) if self._draft else None
            self._pictures = PictureWriter(frames, self._webm, self._movie)
            self._soundtrack = Soundtrack(frames, self._webm, self._movie)
        self.frames = 0
        self._backlog = Backlog(MOST_WAITING_TASKS)
        self._reading: tuple[int, bool] | None = None
        """The frame that is being read back, and whether it is of the aftermath."""
        self._game: CoreGame | None = None
        self._closed = self._failed = False
        print(describe(self._picture), file=sys.stderr)
        if warning := fallback_warning():
            print(f"warning: {warning}", file=sys.stderr)
        print(recording.forecast(), file=sys.stderr)

    def capture(self, game: CoreGame) -> None:
        """Films the tick that has just run, if the clip has it.

        Call it after every tick. When the disk runs short the recording ends, and the game goes on.
        """
        self._game = game
        if self._closed or not self._recording.clip.reaches(self._watcher.tick + 1):
            self._game = None
            return
        with self._failures():
            if not self._watcher.take_tick(game):
                return
            if self.frames and self._recording.frames_that_fit(self.frames) < disk.UNWRITTEN_FRAMES:
                self._stop_early()
                return
            self._film(game, aftermath=False)
            if (names := self._watcher.pop_screenshots()) and (frames := self._recording.frames):
                self.flush()
                for name in names:
                    save_screenshot(frames, name, self.frames - 1, game.sim.warn)

    def capture_at_once(self, game: CoreGame) -> None:
        """`capture`, for a front that cannot tell whether another tick is about to follow."""
        self.capture(game)
        self.hand_over()

    def hand_over(self) -> None:
        """Starts writing the last frame. Call it before waiting for a driver, who may be waiting for that."""
        if self._reading is not None:
            (number, aftermath), self._reading = self._reading, None
            with self._failures():
                self._backlog.add(partial(self._pictures.add, number, self._picture.finish_read(), aftermath))

    def flush(self) -> None:
        """Returns once every frame so far is written."""
        self.hand_over()
        with self._failures():
            self._backlog.wait()

    def close(self) -> None:
        """Films a movie's aftermath, after which the game is spent, and returns once every file is whole."""
        if self._closed:
            return
        self._closed = True
        try:
            with self._failures():
                self._finish_files()
                if self._draft and self._recording.movie and not self._failed:
                    if not self.frames:
                        raise UserError(
                            f"there is no movie: tick {self._recording.clip.from_tick} never came"
                        )
                    self._recording.check_movie_is_new()
                    self._draft.rename(self._recording.movie)
        finally:
            if self._draft:
                self._draft.unlink(missing_ok=True)

    def _finish_files(self) -> None:
        with ExitStack() as at_last:
            for file in filter(None, (self._movie, self._webm)):
                at_last.callback(file.finish)
            for step in (self._soundtrack.finish, self._backlog.close, self._picture.release):
                at_last.callback(step)
            open_headless()
            if self._movie and self._game and self.frames and not self._failed:
                for _ in range(min(AFTERMATH_FRAMES, self._recording.frames_that_fit(self.frames))):
                    self._watcher.take_aftermath(self._game)
                    self._film(self._game, aftermath=True)
            self.flush()

    def _film(self, game: CoreGame, *, aftermath: bool) -> None:
        self._picture.draw(game)
        self._picture.start_read()
        self.hand_over()
        self._reading = self.frames, aftermath
        self.frames += 1
        self._backlog.add(partial(self._soundtrack.add, self._watcher.mix(), aftermath))

    def _stop_early(self) -> None:
        recording, self._game = self._recording, None
        if recording.frames is None:
            raise UserError(f"{recording.refusal}: {disk.NO_ROOM}")
        self.close()
        print(mark_stopped(recording.frames, recording.clip.tick_of(self.frames - 1)), file=sys.stderr)

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            with named_failures(self._recording):
                yield
        except Exception:
            self._failed = True
            raise
