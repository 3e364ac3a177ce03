"""Makes the movie that ends a recorded play or replay."""

from pathlib import Path

from bench.display.console import Console
from bench.support.interrupts import Interrupts


def film(audit: Path, frames: Path, out: Path, console: Console, interrupts: Interrupts) -> str:
    """Calls `make_movie`, which is imported late because PyAV and numpy are slow to load."""
    from bench.film.movie import make_movie

    return make_movie(audit, frames, out, console, interrupts)
