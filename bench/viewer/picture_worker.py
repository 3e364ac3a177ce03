"""The process that draws the viewer's pictures. While nothing is asked, it replays the open runs ahead."""

import io
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from bench.runs.story import opening_of
from bench.viewer.pictures import Answer, NotYet, Refused, Shot, Shown, Warm
from bench.viewer.replay import FAULTS, Playhead, SeekableReplay
from components.body import Identity
from components.ship import Ship
from engine.core.errors import UserError
from engine.media.png import encode_png
from engine.render.cameras.free import Look, free_camera
from engine.render.context import open_headless

if TYPE_CHECKING:
    from engine.render.picture import Picture

MOST_OPEN_RUNS = 3
MOST_SHIPS = 40
JPEG_QUALITY = 88
WORK_S = 0.2
"""The longest that a request works before it says how far it has got."""
IDLE_WORK_S = 0.004


@dataclass
class _Open:
    replay: SeekableReplay
    opening: bytes
    head: Playhead | None = None
    has_more: bool = False
    """Whether there is more of it to play ahead."""


class PictureWorker:
    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._open: dict[Path, _Open] = {}
        """Least recently shown first."""
        self._picture: Picture | None = None
        self._watched: Playhead | None = None
        self._has_own_preset = False
        self._clips: dict[Shot, Iterator[Answer]] = {}
        """Those that are being filmed."""

    def answer(self, shot: Shot) -> Answer:
        try:
            open_headless()
        except UserError as error:
            return Refused(f"There is no picture: {error}")
        try:
            run = self._open_run(shot.audit)
        except FAULTS as error:
            return Refused(f"This run cannot be replayed here: {error}")
        wanted = min(shot.to_tick or shot.tick, shot.last_tick or sys.maxsize)
        replay, run.has_more = run.replay, True
        goes_on = replay.play_ahead(WORK_S, wanted)
        if replay.reached < wanted and goes_on:
            return NotYet("Replaying", replay.reached / wanted)
        if replay.reached < wanted:
            return Refused(replay.flaw or "This run's audit is cut short.", replay.reached)
        if shot.to_tick is None:
            return self._still(run, shot)
        filming = self._clips.pop(shot, None) or self._film(replay, shot)
        if isinstance(answer := next(filming), NotYet):
            self._clips = dict([*self._clips.items(), (shot, filming)][-MOST_OPEN_RUNS:])
        return answer

    def warm(self, audit: Path) -> None:
        self.answer(Shot(audit))
        for run in self._open.values():
            run.has_more = False

    def play_ahead(self) -> bool:
        """Does a little for the latest run that needs it. False if none does."""
        run = next((run for run in reversed(self._open.values()) if run.has_more), None)
        if run:
            run.has_more = run.replay.play_ahead(IDLE_WORK_S)
        return run is not None

    def _open_run(self, audit: Path) -> _Open:
        run, opening = self._open.pop(audit, None), opening_of(audit)
        run = self._open[audit] = (
            run if run and run.opening == opening else _Open(SeekableReplay(audit), opening)
        )
        while len(self._open) > MOST_OPEN_RUNS:
            del self._open[next(iter(self._open))]
        return run

    def _still(self, run: _Open, shot: Shot) -> Shown:
        if shot.exact:
            # The inset of a recorded frame may be a tick or two old.
            self._watched, held = None, self._ready(shot.size).preset.inset_ticks
            for tick in range(max(shot.tick - shot.tick % held, 1), shot.tick):
                run.head = _moved(run.replay, run.head, shot, tick)
                if run.head.onlooker.hud_memory.target:
                    self._draw(run.head, shot)
        head = run.head = _moved(run.replay, run.head, shot, shot.tick)
        image, unseen = self._draw(head, shot), head.onlooker.perception(head.game).unseen
        ships = [
            own.id
            for serial, own, _ in head.game.sim.query(Identity, Ship)
            if own.id and serial not in unseen
        ]
        if shot.exact:
            return Shown(encode_png(image), "image/png", run.replay.reached, tuple(ships[:MOST_SHIPS]))
        jpeg = io.BytesIO()
        Image.fromarray(image).save(jpeg, "JPEG", quality=JPEG_QUALITY, subsampling=0)
        return Shown(jpeg.getvalue(), "image/jpeg", run.replay.reached, tuple(ships[:MOST_SHIPS]))

    def _film(self, replay: SeekableReplay, shot: Shot) -> Iterator[Answer]:
        from engine.media.video import MP4, EncodingError, VideoFile

        assert shot.to_tick is not None
        path, head, began = self._scratch / f"clip-{monotonic()}.mp4", None, monotonic()
        try:
            movie = VideoFile(path, MP4, shot.size, sound=False)
            for tick in range(shot.tick, shot.to_tick + 1):
                head = _moved(replay, head, shot, tick)
                movie.add_picture(self._draw(head, shot))
                if monotonic() - began > WORK_S:
                    yield NotYet("Filming", (tick - shot.tick) / (shot.to_tick + 1 - shot.tick))
                    began = monotonic()
            movie.finish()
            answer: Answer = Shown(path.read_bytes(), "video/mp4")
        except (EncodingError, OSError) as error:
            answer = Refused(f"The clip cannot be made: {error}")
        finally:
            path.unlink(missing_ok=True)
        yield answer

    def _ready(self, size: tuple[int, int]) -> "Picture":
        # Only now: importing it loads OpenGL, whose absence `open_headless` explains.
        from engine.render.picture import Picture

        self._picture = self._picture or Picture(size)
        self._picture.resize(size)
        return self._picture

    def _draw(self, head: Playhead, shot: Shot) -> NDArray[np.uint8]:
        game, onlooker = head.game, head.onlooker
        had_own_preset, self._has_own_preset = self._has_own_preset, "graphics" in game.preferences.changed
        if self._picture and had_own_preset and not self._has_own_preset:
            self._picture.release()
            self._picture = self._watched = None
        picture = self._ready(shot.size)
        if head is not self._watched:
            self._watched = head
            picture.watch(onlooker)
        star = onlooker.builder.star(game.sim)
        picture.draw(
            game, camera=free_camera(onlooker.perception(game), picture.camera(game), star, Look(*shot.look))
        )
        return picture.read()


def _moved(replay: SeekableReplay, head: Playhead | None, shot: Shot, tick: int) -> Playhead:
    if shot.last_tick is not None and tick > shot.last_tick:
        return replay.head_after(shot.last_tick, tick - shot.last_tick, shot.seat, head)
    return replay.head_at(tick, shot.seat, head)


def main() -> None:
    server: Connection = Connection(int(sys.argv[1]))
    with suppress(EOFError, ConnectionError):
        worker = PictureWorker(server.recv())
        while True:
            while not server.poll() and worker.play_ahead():
                pass
            if isinstance(asked := server.recv(), Warm):
                worker.warm(asked.audit)
            else:
                server.send(worker.answer(asked))


if __name__ == "__main__":
    main()
