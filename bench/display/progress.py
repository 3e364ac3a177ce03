"""The progress bar shown on a terminal while frames are filmed or painted."""

from collections.abc import Iterable

from rich.console import Console, RenderableType
from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

REFRESHES_PER_S = 4


class Bar(Progress):
    """A progress bar, which counts in `done`."""

    def __init__(self, label: str, total: int) -> None:
        self.done = 0
        console = Console(stderr=True, soft_wrap=True)
        super().__init__(
            TextColumn(label),
            BarColumn(),
            TextColumn("{task.completed}/{task.total} frames"),
            TimeRemainingColumn(),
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
        for task in self.tasks:
            task.completed = self.done
        return super().get_renderables()
