"""The progress bar shown on a terminal while frames are filmed or painted."""

from collections.abc import Iterable
from pathlib import Path

from rich.console import Console, RenderableType
from rich.progress import (
    BarColumn,
    Progress,
    ProgressColumn,
    TextColumn,
    TimeElapsedColumn,
    TimeRemainingColumn,
)

from engine.protocol.recording import frame_path

REFRESHES_PER_S = 4


class Bar(Progress):
    """A progress bar.

    Counts in `done`, or follows the frames in a directory, which keeps it moving through one long step.
    """

    def __init__(self, label: str, total: int | None, frames: Path | None) -> None:
        self.done = 0
        self._frames = frames
        count = "{task.completed} frames" if total is None else "{task.completed}/{task.total} frames"
        clock: ProgressColumn = TimeElapsedColumn() if total is None else TimeRemainingColumn()
        console = Console(stderr=True, soft_wrap=True)
        super().__init__(
            TextColumn(label),
            BarColumn(),
            TextColumn(count),
            clock,
            console=console,
            transient=True,
            redirect_stdout=False,
            refresh_per_second=REFRESHES_PER_S,
            disable=not console.is_interactive,
        )
        self.add_task(label, total=total)
        self.start()

    def close(self) -> None:
        if not self.disable:
            self.stop()

    def get_renderables(self) -> Iterable[RenderableType]:
        while self._frames is not None and frame_path(self._frames, self.done).exists():
            self.done += 1
        for task in self.tasks:
            task.completed = self.done
        return super().get_renderables()
