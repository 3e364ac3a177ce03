"""Films a run from its audit: hands out stretches to the workers, and joins what they encode."""

from contextlib import suppress
from itertools import count
from pathlib import Path

from bench.display.console import Console
from bench.film.crew import Crew, WorkerProcess
from bench.film.messages import Done, Drawn, Plan, Stretch
from bench.film.timeline import Timeline, movie_line, stories
from bench.support.errors import BenchError
from bench.support.scratch import Scratch
from engine.fronts.record.writing import make_folders, mark_stopped, named_failures, save_screenshot
from engine.media import video
from engine.protocol import disk
from engine.protocol.files import DRAFTS, replacing
from engine.protocol.filming import SPECTATOR, Recording
from engine.protocol.recording import AFTERMATH_FRAMES, WEBM, frame_path

STRETCH_FRAMES = (20, video.KEYFRAME_EVERY)
"""The least and the most. Each starts with a keyframe, so short ones cost bytes."""


def shoot(audit: Path, recording: Recording, crew: Crew, console: Console) -> str:
    """Returns the line that says where the movie is. It has its name only once it is whole."""
    assert recording.movie is not None
    clip = recording.clip
    told = stories(audit, clip.to_tick, None if recording.camera == SPECTATOR else recording.seat)
    if not (run_frames := clip.frames(told[0].last_tick)):
        raise BenchError(f"the run ends at tick {told[0].last_tick}, before --from-tick {clip.from_tick}")
    timelines = [Timeline(story, run_frames, clip, AFTERMATH_FRAMES) for story in told]
    frames = max(timeline.frames for timeline in timelines)
    with named_failures(recording):
        make_folders(recording)
        with Scratch(str(recording.movie.parent.absolute())) as parts:
            plan = Plan(audit, parts.path, timelines, run_frames)
            schedule = _Schedule(recording, crew, frames)
            console.start_progress("filming", frames)
            try:
                screenshots = schedule.run(plan, console)
            except BaseException:
                crew.dismiss()
                _close_gaps(recording.frames)
                raise
            finally:
                console.stop_progress()
            if recording.frames:
                _finish_folder(recording.frames, plan, schedule.starts, screenshots, console)
                if schedule.handed_out < run_frames:
                    console.tell(mark_stopped(recording.frames, clip.tick_of(schedule.handed_out - 1)))
            with replacing(recording.movie, parts.path) as draft:
                _join(draft, video.MP4, plan, schedule.starts)
                recording.check_movie_is_new()
    return movie_line(recording.movie, schedule.handed_out, min(schedule.handed_out, run_frames), run_frames)


class _Schedule:
    """Gives each idle worker the next stretch. They shorten towards the end, so that all finish together."""

    def __init__(self, recording: Recording, crew: Crew, frames: int) -> None:
        self._recording, self._crew, self._frames = recording, crew, frames
        self.starts: list[int] = []
        self.handed_out = 0
        self._busy: dict[WorkerProcess, int] = {}
        """How many frames each has in hand."""
        self._heard: int | None = 0
        """The frame up to which the listener has been sent, or None once it has been told to end."""

    def run(self, plan: Plan, console: Console) -> dict[str, int]:
        """Returns the scenario's screenshots, once every part is on the disk."""
        screenshots: dict[str, int] = {}
        for worker in self._crew.workers:
            worker.send(plan)
        self._hand_out()
        while self._busy:
            worker, message = self._crew.receive()
            if isinstance(message, Drawn):
                console.advance_progress()
            elif isinstance(message, Done):
                screenshots |= message.screenshots
                del self._busy[worker]
                self._hand_out()
        return screenshots

    def _hand_out(self) -> None:
        for worker in self._crew.drawers:
            if worker not in self._busy and (length := self._next_length()) > 0:
                self.starts.append(self.handed_out)
                self.handed_out += length
                self._send(worker, Stretch(range(self.starts[-1], self.handed_out)))
        if self.handed_out < self._frames and not any(self._busy.values()):
            if self._recording.frames is None or not self.handed_out:
                raise BenchError(f"{self._recording.refusal}: {disk.NO_ROOM}")
            self._frames = self.handed_out
        listener, is_all = self._crew.listener, self.handed_out == self._frames
        if listener in self._busy or self._heard is None:
            return
        if is_all or (listener not in self._crew.drawers and self._heard < self.handed_out):
            self._heard = None if is_all else self.handed_out
            self._send(listener, Stretch(range(self.handed_out, self.handed_out), ends_sound=is_all))

    def _next_length(self) -> int:
        """No more than the disk is sure to hold, beside what is in hand."""
        (least, most), left = STRETCH_FRAMES, self._frames - self.handed_out
        jobs = len(self._crew.drawers)
        share = left if jobs == 1 else max(left // (2 * jobs), least)
        fitting = self._recording.frames_that_fit(self.handed_out) - sum(self._busy.values())
        return min(share, most, left, fitting)

    def _send(self, worker: WorkerProcess, stretch: Stretch) -> None:
        self._busy[worker] = len(stretch.frames)
        worker.send(stretch)


def _join(path: Path, form: video.Format, plan: Plan, starts: list[int]) -> None:
    """Each part is deleted once it has served."""
    sound, *pictures = parts = [plan.part(start, form.container) for start in (None, *starts)]
    video.join(path, form, pictures, sound)
    for part in parts:
        part.unlink()


def _finish_folder(
    frames: Path, plan: Plan, starts: list[int], screenshots: dict[str, int], console: Console
) -> None:
    with replacing(frames / WEBM) as draft:
        _join(draft, video.WEBM, plan, [start for start in starts if start < plan.run_frames])
    for name, number in screenshots.items():
        save_screenshot(frames, name, number, lambda text: console.tell(f"warning: {text}"))


def _close_gaps(frames: Path | None) -> None:
    """Of a film that failed, keeps the frames up to the first that is missing."""
    if frames is not None:
        with suppress(OSError):
            first_missing = next(number for number in count() if not frame_path(frames, number).exists())
            kept = {frame_path(frames, number) for number in range(first_missing)}
            for path in {*frames.glob("frame_*.png"), *frames.glob(DRAFTS)} - kept:
                path.unlink()
