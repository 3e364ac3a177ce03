"""One play as a parcel that needs nothing from the sender's disk, and the parcel that comes back."""

from pathlib import Path

from msgspec import Struct

from bench.agents.sandbox import Isolation
from bench.runs.audit import Copies, ViewKind
from bench.runs.target import Target
from bench.support.errors import BenchError
from bench.sweep.index import Failure, FailureKind, Key, Run, TargetEntry
from bench.tasks import is_task
from engine.protocol.release import VERSION, installed_rules

STOPPED = "stopped before its end"

Files = dict[str, bytes]
"""By relative path."""


class Content(Struct, frozen=True):
    """A target's loose files and mods as they were when the sweep began."""

    typed: str
    copies: Copies = Copies()
    files: Files = {}

    def unpack(self, folder: Path, seed: int) -> Target:
        write_files(folder, self.files)
        if not self.files:
            # Not `parse` for an id, which a folder of that name where the job lands would hide.
            return Target.parse(self.typed, [], seed) if is_task(self.typed) else Target(self.typed, None, ())
        return Target.kept_in(folder, self.typed, self.copies, None)


class Player(Struct, frozen=True):
    line: str
    """As typed, with any key."""
    program: str | None


class Job(Struct, frozen=True):
    target: TargetEntry
    content: Content
    agent_id: str
    players: tuple[Player, ...]
    """By seat."""
    secrets: tuple[str, ...]
    seed: int
    version: str
    rules: str
    trial: int = 1
    isolation: Isolation | None = None
    view: ViewKind | None = None

    @property
    def key(self) -> Key:
        return self.target.id, self.agent_id, self.seed, self.trial

    def run(self, failure: Failure | None = None, restarts: int = 0) -> Run:
        """Its entry in the index, before anything is known of how it went."""
        target, agent, seed, trial = self.key
        return Run(target=target, agent=agent, seed=seed, trial=trial, failure=failure, restarts=restarts)

    def check_rules(self) -> None:
        """Refuses to be played by a Voidhelm other than the sweep's."""
        # Read afresh: each run starts its game from the files as they are then.
        if (self.version, self.rules) != (VERSION, rules := installed_rules()):
            raise BenchError(
                f"the run fell to Voidhelm {VERSION} with rules {rules}, "
                f"and the sweep is of {self.version} with rules {self.rules}"
            )

    def failed(self, kind: FailureKind, message: str) -> "Result":
        return Result(self.run(Failure(kind, message)))


class Result(Struct):
    run: Run
    files: Files = {}
    """Empty if the try's folder has yet to be collected."""
    cannot_resume: bool = False
    """Nothing was played, because the earlier try's audit is of no use."""


def read_files(folder: Path) -> Files:
    paths = (path for path in sorted(folder.rglob("*")) if path.is_file() and not path.is_symlink())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def write_files(folder: Path, files: Files) -> None:
    for name, data in files.items():
        if Path(name).is_absolute() or ".." in Path(name).parts:
            raise BenchError(f"a run's file is named {name!r}, which is outside its folder")
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
