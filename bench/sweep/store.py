"""A sweep's folder: who may write in it, which sweep it holds, and how a run enters it whole or not at all.

A run is finished once its folder has been renamed into place with `run.json` inside. The index may lag,
and catches up from the folders.
"""

import fcntl
import itertools
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from bench.errors import BenchError, cannot_write
from bench.sweep.index import INDEX, Index, Run, read_index
from bench.sweep.job import Result, write_files
from bench.sweep.plan import spell_seeds
from bench.sweep.results import summary

REPORT = "report.html"
RECORD = "run.json"
RUNS_DIR = "runs"
FAILURES_DIR = "failures"
LOCK = ".lock"
INCOMING = ".incoming"
# Finder leaves this in any folder that it has shown.
CLUTTER = {LOCK, INCOMING, ".DS_Store"}


class Store:
    def __init__(self, folder: Path, index: Index) -> None:
        self.folder = folder
        self.index = index

    def add(self, result: Result) -> Run:
        target, agent, seed = result.run.key
        home = f"{RUNS_DIR}/{target}/{agent}/seed-{seed}"
        if result.run.failure is not None:
            taken = {run.dir for run in self.index.failures}
            tries = (f"{FAILURES_DIR}/{target}/{agent}/seed-{seed}-try-{n:03}" for n in itertools.count(1))
            home = next(name for name in tries if name not in taken and not (self.folder / name).exists())
        run = msgspec.structs.replace(result.run, dir=home)
        incoming = self.folder / INCOMING / "run"
        with self._writing(home):
            write_files(incoming, result.files | {RECORD: msgspec.json.encode(run)})
            (self.folder / home).parent.mkdir(parents=True, exist_ok=True)
            incoming.rename(self.folder / home)
        self._enter(run)
        return run

    def save_index(self) -> None:
        self.index.runs.sort(key=lambda run: run.key)
        fields = msgspec.structs.asdict(self.index)
        runs = {name: fields.pop(name) for name in ("runs", "failures")}
        document = fields | {"results": summary(self.index)} | runs
        self.save(INDEX, [msgspec.json.format(msgspec.json.encode(document), indent=1), b"\n"])

    def save(self, name: str, pieces: Iterable[bytes]) -> None:
        """A reader finds the old file or the new one, whole."""
        unfinished = self.folder / INCOMING / name
        with self._writing(name):
            with unfinished.open("wb") as file:
                file.writelines(pieces)
                file.flush()
                os.fsync(file.fileno())
            unfinished.replace(self.folder / name)

    def catch_up(self) -> None:
        """Takes in the runs that were finished after the index was last written."""
        known = {run.dir for run in self.index.runs + self.index.failures}
        for kind in (RUNS_DIR, FAILURES_DIR):
            for record in sorted(self.folder.glob(f"{kind}/*/*/*/{RECORD}")):
                if (home := record.parent.relative_to(self.folder).as_posix()) in known:
                    continue
                try:
                    run = msgspec.json.decode(record.read_bytes(), type=Run)
                except msgspec.DecodeError as error:
                    raise BenchError(
                        f"{record} is damaged ({error}); remove its folder to play it again"
                    ) from None
                # A copy that the user made of a run's folder is not another run.
                if run.dir == home:
                    self._enter(run)

    @contextmanager
    def _writing(self, name: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            advice = "The finished runs are kept: make room, and repeat the command to resume."
            raise BenchError(f"{cannot_write(self.folder / name, error)}\n{advice}") from None

    def _enter(self, run: Run) -> None:
        (self.index.runs if run.failure is None else self.index.failures).append(run)


@contextmanager
def open_store(folder: Path, wanted: Index) -> Iterator[Store]:
    """Holds the folder against other sweeps. The system lets go of it if this process dies."""
    if folder.exists() and not (folder / INDEX).exists() and {p.name for p in folder.iterdir()} - CLUTTER:
        raise BenchError(f"{folder} is not empty, and holds no sweep's {INDEX}: choose another --out")
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / LOCK).open("ab") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise BenchError(f"another sweep is running in {folder}: wait, or choose another --out") from None
        store = Store(folder, wanted)
        if (folder / INDEX).exists():
            held = read_index(folder / INDEX)
            Store(folder, held).catch_up()
            if differences := list(_differences(held, wanted)):
                lines = "".join(f"\n  {line}" for line in differences)
                raise BenchError(
                    f"{folder} holds another sweep:{lines}\n"
                    "A sweep resumes with all its targets, agents and seeds, and may gain more. "
                    "For anything else, choose another --out."
                )
            wanted.runs, wanted.failures = held.runs, held.failures
        shutil.rmtree(folder / INCOMING, ignore_errors=True)
        (folder / INCOMING).mkdir()
        try:
            store.save_index()
            yield store
        finally:
            shutil.rmtree(folder / INCOMING, ignore_errors=True)


def _differences(held: Index, wanted: Index) -> Iterator[str]:
    if held.version != wanted.version:
        yield f"it was played by Voidhelm {held.version}, and this is {wanted.version}"
    targets = {target.id: target for target in wanted.targets}
    for old in held.targets:
        if (new := targets.get(old.id)) is None:
            yield f"it has the target {old.name}"
            continue
        if old.task and old.task != new.task:
            yield f"it played version {old.task.version} of {old.name}"
        elif old.content_hash != new.content_hash:
            yield f"it played {old.name} with other content"
        if old.budget != new.budget:
            ticks, turns, deadline = msgspec.structs.astuple(old.budget)
            yield f"it played {old.name} with --ticks {ticks} --turns {turns} --deadline {deadline}"
        if old.goal != new.goal:
            yield f"it played {old.name} with another --goal"
    agents = {agent.id for agent in wanted.agents}
    # An agent that never got to play, such as a mistyped one, may be dropped.
    played = {run.agent for run in held.runs}
    for agent in held.agents:
        if agent.id not in agents and agent.id in played:
            yield f"it has the agent {agent.line!r}"
    if not set(held.seeds) <= set(wanted.seeds):
        yield f"it has the seeds {spell_seeds(held.seeds)}"
