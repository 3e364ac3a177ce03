"""The film of a play or a replay: checked and made ready before the run, and shot from its audit after it."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from bench.display.console import Console
from bench.referee.stage import no_movie
from bench.runs.rundir import RUNS_DIR
from bench.support.errors import BenchError
from bench.support.interrupts import Interrupted, Interrupts
from engine.protocol.filming import Recording, RecordingError
from engine.protocol.recording import stopped_early

if TYPE_CHECKING:
    from bench.film.crew import Crew


def movie_path(frames: Path) -> Path:
    named = frames.resolve() if frames.name in ("", os.pardir) else frames
    return named.parent / f"{named.name}.mp4"


def checked(recording: Recording | None, run_dir: Path | None) -> Recording | None:
    """The recording with its movie named. Raises `BenchError` if it cannot be made."""
    if recording is None:
        return None
    if (frames := recording.frames) is not None:
        if (run_dir or Path(RUNS_DIR)).resolve().is_relative_to(frames.resolve()):
            raise BenchError(f"{recording.refusal}: the run directory would be inside it")
        recording = recording._replace(movie=recording.movie or movie_path(frames))
    try:
        recording.check()
    except RecordingError as error:
        raise BenchError(str(error)) from None
    return recording


@contextmanager
def filming(
    recording: Recording | None, most_ticks: int, console: Console, interrupts: Interrupts
) -> Iterator["Film | None"]:
    """Starts a film's workers, so that they load while the run is played, and leaves none behind."""
    if recording is None:
        yield None
        return
    # Imported late, here and below, so that a run with no film does not pay for it.
    from bench.film.crew import Crew, usual_jobs

    if not (frames := recording.clip.frames(most_ticks)):
        raise BenchError(
            f"the run has at most {most_ticks} ticks, and --from-tick is {recording.clip.from_tick}"
        )
    console.tell(recording.forecast(frames))
    with Crew(recording, recording.jobs or usual_jobs(frames), interrupts) as crew:
        yield Film(recording, crew, console)


class Film:
    def __init__(self, recording: Recording, crew: "Crew", console: Console) -> None:
        self._recording, self._crew, self._console = recording, crew, console

    def check_ready(self) -> None:
        """Waits until drawing is known to work. Raises `BenchError` if it does not."""
        try:
            self._crew.wait_until_ready()
        except Interrupted:
            raise KeyboardInterrupt from None

    def make(self, audit: Path, note: Callable[[str], None]) -> list[str]:
        """Films the run, says where the movie is, and returns whatever fails the command."""
        from bench.film.shoot import shoot
        from engine.core.errors import UserError

        recording, console = self._recording, self._console
        try:
            ready, jobs = self._crew.wait_until_ready(), len(self._crew.drawers)
            console.show_step(f"{ready.description}, in {jobs} {'job' if jobs == 1 else 'jobs'}")
            if ready.warning:
                console.tell(f"warning: {ready.warning}")
            console.mute_events()
            line = shoot(audit, recording, self._crew, console)
        except (BenchError, UserError, Interrupted) as error:
            note(f"no movie: {error}")
            return [str(error), no_movie(audit.parent)]
        note(line)
        console.result(line)
        if recording.frames and stopped_early(recording.frames):
            return ["the disk ran short, so the end of the run was not filmed"]
        return []

    def warnings(self) -> list[str]:
        """Those of the workers' games, but for findings in the content, which name its copy."""
        return [warning for warning in self._crew.warnings() if warning.startswith("warning: ")]
