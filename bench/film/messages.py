"""What the process that directs a film and its workers tell each other."""

from pathlib import Path
from typing import NamedTuple

from bench.film.timeline import Timeline


class Ready(NamedTuple):
    """A worker's first answer: it can draw."""

    description: str
    warning: str | None


class Plan(NamedTuple):
    """What every worker is told once the run is over."""

    audit: Path
    parts: Path
    """The folder for what the workers encode."""
    rails: list[Timeline]
    """One for each seat whose rows are shown."""
    run_frames: int
    """How many frames show the run. Those after them show its aftermath."""

    def part(self, first_frame: int | None, suffix: str) -> Path:
        """The file of the stretch that starts at this frame or, with None, of all the sound."""
        return self.parts / f"{'sound' if first_frame is None else first_frame}.{suffix}"


class Stretch(NamedTuple):
    """Asks a worker to go on to these frames, which lie after any that it has had, and film them."""

    frames: range
    ends_sound: bool = False


class Drawn(NamedTuple):
    """One more frame of a stretch has been drawn."""


class Done(NamedTuple):
    """A stretch is on the disk."""

    screenshots: dict[str, int]
    """By name, the frame of each that the scenario asked for. Only the worker that listens gives them."""


class Failed(NamedTuple):
    message: str
