"""What a run plays (an id, a file, a mod's folder, a task or an arena), and the copy that replays it."""

import os
import shutil
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

from bench.runs.audit import Copies, TaskPlayed
from bench.runs.newgame import SESSION
from bench.support.errors import BenchError
from components.constants import MANIFEST_SUFFIX
from engine.protocol.arguments import is_path
from engine.protocol.files import is_inside

if TYPE_CHECKING:
    from bench.tasks import Task

CONTENT_DIR = "content"
OWN_FILE_PREFIX = "self://"
ARENA_PREFIX = "arena:"


class Target(NamedTuple):
    typed: str
    path: Path | None
    """None for an installed id, and for a task until `written_in` has made its file."""
    mods: tuple[Path, ...]
    world_seed: int | None = None
    """Only for New Game, which starts at the main menu."""
    task: "Task | None" = None

    @classmethod
    def new_game(cls, world_seed: int, mods: list[str]) -> Self:
        return cls(SESSION, None, tuple(map(_existing, mods)), world_seed)

    @classmethod
    def parse(cls, typed: str, mods: list[str], seed: int = 0) -> Self:
        """The target that the user typed. `seed` lays it out, if it is a task."""
        if not typed:
            raise BenchError("the scenario's name is empty")
        if task := _task(typed, seed):
            if mods:
                raise BenchError("a task is played unmodded, so that its scores compare: leave out --mod")
            return cls(typed if typed == f"task:{task.name}" else task.typed, None, (), task=task)
        return cls(typed, _existing(typed) if is_path(typed) else None, tuple(map(_existing, mods)))

    @classmethod
    def kept_in(cls, run_dir: Path, typed: str, copies: Copies, world_seed: int | None) -> Self:
        """The target of an earlier run, from what `keep_copy` returned."""

        def found(copy: str) -> Path:
            # An audit may come from anyone, and what it names is played and copied.
            if "\0" in copy or not _real(run_dir / copy).is_relative_to(_real(run_dir) / CONTENT_DIR):
                raise BenchError(f"the audit names {copy!r}, which is outside {run_dir / CONTENT_DIR}")
            if not (run_dir / copy).exists():
                raise BenchError(f"{run_dir / copy} is missing: keep an audit in its run directory")
            return run_dir / copy

        scenario = copies.scenario
        return cls(
            typed, None if scenario is None else found(scenario), tuple(map(found, copies.mods)), world_seed
        )

    @property
    def arena(self) -> str | None:
        """The NAME of `arena:NAME`."""
        is_arena = self.path is None and self.typed.startswith(ARENA_PREFIX)
        return self.typed.removeprefix(ARENA_PREFIX) if is_arena else None

    @property
    def task_played(self) -> TaskPlayed | None:
        task = self.task
        return TaskPlayed(task.name, task.difficulty, task.version) if task else None

    @property
    def has_points(self) -> bool:
        return self.task is not None and self.task.has_points

    def written_in(self, run_dir: Path) -> Self:
        """Makes a task's file where the run keeps it, and plays that. Any other target is unchanged."""
        if self.task is None:
            return self
        path = run_dir / CONTENT_DIR / self.task.file_name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(self.task.text.encode())
        if folder := self.task.folder:
            for named in _files_named_in(path, folder):
                _copy(named, path.parent / named.relative_to(folder))
        return self._replace(path=path)

    @property
    def scenario_id(self) -> str | None:
        """The installed scenario that it starts in. None for a file, and for New Game."""
        if self.path is not None or self.world_seed is not None:
            return None
        return self.typed if self.arena is None else f"arena_{self.arena}"

    def game_flags(self) -> list[str]:
        flags = [] if self.scenario_id is None else ["--scenario", self.scenario_id]
        if self.path is not None:
            flags = ["--scenario-file", _as_argument(self.path)]
        for mod in self.mods:
            flags += ["--mod", _as_argument(mod)]
        return flags

    def keep_copy(self, run_dir: Path) -> Copies:
        """Copies every file that is not installed into the run directory, and says where each went."""

        def keep(source: Path, home: Path) -> str:
            _copy_bundle(source, run_dir / home)
            return (home / _own_name(source)).as_posix()

        home = Path(CONTENT_DIR)
        if self.task is not None:
            return Copies(scenario=(home / self.task.file_name).as_posix())
        return Copies(
            scenario=None if self.path is None else keep(self.path, home),
            mods=tuple(keep(mod, home / f"mod-{number}") for number, mod in enumerate(self.mods, start=1)),
        )


def short_name(typed: str) -> str:
    """A scenario's id, or the bare name of its file or folder."""
    name = _own_name(Path(typed))
    for suffix in (".content.ron", MANIFEST_SUFFIX, ".ron", ".zip"):
        name = name.removesuffix(suffix)
    return name or "scenario"


def _task(typed: str, seed: int) -> "Task | None":
    """The task that a name stands for, if any. The tasks are imported only then.

    The tasks are a tenth of the referee's start-up, and only a name with a colon can be one.
    """
    if ":" not in typed:
        return None
    from bench import tasks

    return tasks.find_task(typed, seed) if tasks.is_task(typed) else None


def _existing(typed: str) -> Path:
    if not Path(typed).exists():
        raise BenchError(f"{typed}: no such file or folder")
    return Path(typed)


def _real(path: Path) -> Path:
    """The path with its links resolved, without raising on a loop of links as `Path.resolve` does."""
    return Path(os.path.realpath(path))


def _as_argument(path: Path) -> str:
    return str(path.absolute() if str(path).startswith("-") else path)


def _own_name(path: Path) -> str:
    return path.resolve().name if path.name in ("", os.pardir) else path.name


def _copy_bundle(source: Path, home: Path) -> None:
    """Copies a mod or a loose file.

    Takes only the files that the content names: its folder may hold recordings, or be a home folder.
    """
    if source.is_dir():
        root, home = source, home / _own_name(source)
        waiting = [path for path in source.glob("*.ron") if path.is_file()]
    else:
        root, waiting = source.parent, [source]
    seen = set(waiting)
    while waiting:
        path = waiting.pop()
        _copy(path, home / path.relative_to(root))
        named = _files_named_in(path, root) - seen if path.suffix == ".ron" else set()
        seen |= named
        waiting += named


def _copy(source: Path, copy: Path) -> None:
    copy.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, copy)


def _files_named_in(path: Path, root: Path) -> set[Path]:
    # Whatever lies between two quotes is tried as a name, which needs no grammar and survives any comment.
    pieces = set(path.read_text(encoding="utf-8", errors="replace").split('"'))
    names = {
        piece.removeprefix(OWN_FILE_PREFIX).partition("#Scene")[0]
        for piece in pieces
        if piece.startswith(OWN_FILE_PREFIX) or path.name.endswith(MANIFEST_SUFFIX)
    }
    inside = {Path(os.path.normpath(name)) for name in names}
    return {
        root / name
        for name in inside
        if not name.is_absolute()
        and os.pardir not in name.parts
        and os.path.isfile(root / name)  # noqa: PTH113 (Path.is_file raises on a name that is too long)
        and is_inside(root / name, root)
    }
