"""A process that films stretches of a run. It follows every tick, and so has the history of each."""

import gc
import os
import sys
from collections.abc import Iterator
from functools import partial
from multiprocessing.connection import Connection
from threading import Thread
from typing import TYPE_CHECKING, NoReturn

from bench.film.messages import Done, Drawn, Failed, Plan, Ready, Stretch
from bench.film.playback import play_ticks, start_game
from bench.film.rail import Rail
from bench.support.errors import BenchError
from engine.core.errors import InputError, UserError
from engine.fronts.record.soundtrack import Soundtrack
from engine.fronts.record.watching import Watcher, describe
from engine.fronts.record.writing import Backlog, PictureWriter, named_failures
from engine.media.video import MP4, WEBM, VideoFile
from engine.protocol import disk
from engine.protocol.filming import Recording
from engine.render.context import fallback_warning
from engine.render.presets import PRESETS

if TYPE_CHECKING:
    from engine.render.picture import Picture

MOST_WAITING_SOUNDS = 60
MOST_INSET_TICKS = max(preset.inset_ticks for preset in PRESETS.values())


class Worker:
    def __init__(self, recording: Recording, plan: Plan, watcher: Watcher, listens: bool) -> None:
        self._recording, self._plan, self._watcher = recording, plan, watcher
        self._game = start_game(plan.audit)
        self._game.seat(recording.seat)
        self._rails = [Rail(timeline, recording.size[0], None, channels=4) for timeline in plan.rails]
        self._backlog = Backlog(disk.UNWRITTEN_FRAMES - 2)
        self._moments = self._follow()
        self._frame = -1
        self._screenshots: dict[str, int] = {}
        self._sound_files = self._open_parts(None, None) if listens else None
        self._soundtrack = self._sound_files and Soundtrack(recording.frames, *self._sound_files)
        self._sound_backlog = Backlog(MOST_WAITING_SOUNDS)

    def film(self, frames: range, picture: "Picture") -> Iterator[Drawn]:
        """Encodes the frames into parts of their own."""
        files = self._open_parts(frames.start, self._recording.size)
        writer = PictureWriter(self._recording.frames, *files)

        def write(number: int) -> None:
            overlays = [layer.paint for rail in self._rails for layer in rail.layers(number)]
            aftermath = number >= self._plan.run_frames
            self._backlog.add(partial(writer.add, number, picture.finish_read(), aftermath, overlays))

        self._lead_in(frames.start, picture)
        for number in frames:
            self.go_to(number)
            picture.draw(self._game)
            picture.start_read()
            if number > frames.start:
                write(number - 1)
            yield Drawn()
        write(frames[-1])
        self._backlog.wait()
        for file in filter(None, files):
            file.finish()

    def go_to(self, frame: int) -> None:
        """Plays on until the game is at this frame."""
        while self._frame < frame:
            next(self._moments)
            self._frame += 1
            names, aftermath = self._watcher.pop_screenshots(), self._frame >= self._plan.run_frames
            if self._soundtrack:
                self._sound_backlog.add(partial(self._soundtrack.add, self._watcher.mix(), aftermath))
                self._screenshots |= dict.fromkeys(names, min(self._frame, self._plan.run_frames - 1))

    def end_sound(self) -> dict[str, int]:
        """Completes the files of sound, and returns the screenshots."""
        assert self._soundtrack and self._sound_files
        self._sound_backlog.wait()
        self._soundtrack.finish()
        for file in filter(None, self._sound_files):
            file.finish()
        return self._screenshots

    def _lead_in(self, start: int, picture: "Picture") -> None:
        """Draws, and throws away, the frames before a stretch whose inset its first frame may show."""
        for number in range(max(self._frame + 1, start - MOST_INSET_TICKS + 1), start):
            self.go_to(number)
            # The picture hears of a changed setting only when it draws.
            is_changed = "graphics" in self._game.preferences.changed
            kept_ticks = MOST_INSET_TICKS if is_changed else picture.preset.inset_ticks
            if self._game.tick % kept_ticks + start - number < kept_ticks:
                picture.draw(self._game)

    def _follow(self) -> Iterator[None]:
        """Yields at each frame of the film."""
        for _ in play_ticks(self._game, self._plan.audit):
            if self._watcher.take_tick(self._game):
                yield
        while True:
            self._watcher.take_aftermath(self._game)
            yield

    def _open_parts(
        self, first_frame: int | None, size: tuple[int, int] | None
    ) -> tuple[VideoFile | None, VideoFile]:
        """The WebM, if any of these frames belong in one, and the MP4."""
        plan, sound = self._plan, size is None
        movie = VideoFile(plan.part(first_frame, MP4.container), MP4, size, sound=sound)
        if self._recording.frames is None or (first_frame or 0) >= plan.run_frames:
            return None, movie
        return VideoFile(plan.part(first_frame, WEBM.container), WEBM, size, sound=sound), movie


def _serve(director: Connection, recording: Recording, draws: bool, listens: bool) -> NoReturn:
    watcher = Watcher(recording, listens=listens)
    picture = watcher.open_picture() if draws else None
    if picture:
        director.send(Ready(describe(picture), fallback_warning()))
    worker = Worker(recording, director.recv(), watcher, listens)
    gc.freeze()
    gc.enable()
    while True:
        stretch: Stretch = director.recv()
        if picture and stretch.frames:
            for drawn in worker.film(stretch.frames, picture):
                director.send(drawn)
        worker.go_to(stretch.frames.stop - 1)
        director.send(Done(worker.end_sound() if stretch.ends_sound else {}))


def _die_with_director() -> None:
    """Stdin ends when the directing process does, however it does."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main() -> None:
    gc.disable()
    Thread(target=_die_with_director, daemon=True).start()
    director: Connection = Connection(int(sys.argv[1]))
    recording, draws, listens = director.recv()
    try:
        with named_failures(recording):
            _serve(director, recording, draws, listens)
    except (UserError, InputError, BenchError) as error:
        director.send(Failed(str(error)))


if __name__ == "__main__":
    main()
