"""`--film`: small movies of each agent's best and worst runs, for the report to play."""

from pathlib import Path

from bench.commands.filming import checked, filming
from bench.display.console import Console, SilentConsole
from bench.runs.rundir import AUDIT
from bench.support.errors import BenchError
from bench.support.interrupts import Interrupts
from bench.sweep.index import Index
from bench.sweep.overview import highlights
from bench.sweep.record import film_name
from engine.protocol.filming import CAMERAS, SPECTATOR, Recording
from engine.protocol.recording import Clip
from engine.protocol.units import TICKS_PER_S

SIZE = (640, 360)
MOST_FRAMES = 10 * TICKS_PER_S
"""A longer run is shown as a time-lapse."""


def film_highlights(index: Index, folder: Path, console: Console) -> int:
    """Makes those that the folder lacks. The first that fails ends it, and the exit status is returned."""
    quiet = SilentConsole()
    runs = {film_name(each.run): each.run for each in highlights(index) if each.run.audited_tick}
    lacking = {folder / name: run for name, run in runs.items() if not (folder / name).exists()}
    with Interrupts() as interrupts:
        for number, (movie, run) in enumerate(lacking.items(), 1):
            console.show_step(f"filming {number} of {len(lacking)}: {movie}")
            # Its last frame is the run's last tick.
            speed = -(-run.audited_tick // MOST_FRAMES)
            clip = Clip(1 + (run.audited_tick - 1) % speed, None, speed)
            recording = Recording(None, movie, SIZE, clip=clip, camera=SPECTATOR if run.match else CAMERAS[0])
            try:
                with filming(checked(recording, None), run.audited_tick, quiet, interrupts) as film:
                    failures = film.make(folder / run.dir / AUDIT, lambda _: None) if film else []
            except (BenchError, OSError) as error:
                failures = [str(error)]
            if failures:
                console.tell(f"error: there is no {movie}: {failures[0]}")
                return interrupts.exit_status(1)
    return 0
