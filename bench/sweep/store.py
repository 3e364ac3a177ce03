"""A sweep's folder: who may write in it, which sweep it holds, and how a run enters it whole or not at all.

A run is finished once its folder has been renamed into place with `run.json` inside. The index may lag,
and catches up from the folders. A try is played under `PLAYING`, so its audit outlives a killed sweep.
"""

import itertools
import shlex
import shutil
import uuid
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from bench.support.errors import BenchError, cannot_write
from bench.sweep import compare, headline, standings
from bench.sweep.climb import crossing
from bench.sweep.collect import BEGUN, RECORD, RUN_DIR, collect, read_record
from bench.sweep.index import (
    INDEX,
    Failure,
    Index,
    Key,
    Run,
    count_restarts_of_format_1,
    read_index,
    read_run,
)
from bench.sweep.job import Files, Job, Result, write_files
from bench.sweep.results import summary
from bench.sweep.seeds import stored_seed
from bench.sweep.tries import beginning
from engine.protocol.files import lock, write_atomically
from engine.protocol.report import Json

RUNS_DIR = "runs"
FAILURES_DIR = "failures"
LOCK = ".lock"
INCOMING = ".incoming"
PLAYING = ".playing"
# Finder leaves this in any folder that it has shown.
CLUTTER = {LOCK, INCOMING, ".DS_Store"}
ISOLATIONS = {
    "none": "without --isolate",
    "files": "with --isolate --allow-network",
    "files and network": "with --isolate, and without --allow-network",
}
KILLED = Failure("interrupted", "the sweep was killed")
DELETED = Failure("lost", "its folder was deleted")


class Store:
    def __init__(self, folder: Path, index: Index) -> None:
        self.folder = folder
        self.index = index
        self._targets = {target.id: target for target in index.targets}
        self._playing: dict[Key, tuple[Job, Path]] = {}
        self._failures: dict[Key, list[Run]] = defaultdict(list)
        for run in index.failures:
            self._failures[run.key].append(run)

    def begin(self, job: Job) -> Path:
        """Makes the folder of a run's next try, with what it resumes from."""
        restarts, earlier = beginning(self.folder, self._failures[job.key])
        record = msgspec.json.encode(job.run(restarts=restarts).stored())
        files = {RECORD: record} | ({BEGUN: b""} if earlier else {})
        home = f"{PLAYING}/{uuid.uuid4().hex[:12]}"
        self._put(home, files | {f"{RUN_DIR}/{name}": data for name, data in earlier.items()})
        self._playing[job.key] = job, (self.folder / home).absolute()
        return self._playing[job.key][1]

    def finish(self, result: Result) -> Run:
        """Files a try that `begin` began."""
        job, folder = self._playing.pop(result.run.key)
        if result.run.failure and not result.files:
            with self._writing(PLAYING):
                result = collect(folder, job.target, result.run.failure, job.secrets)
        run = self._add(result)
        _discard(folder)
        return run

    def _add(self, result: Result) -> Run:
        target, agent, seed, trial = result.run.key
        place = f"{target}/{agent}/seed-{seed}" + (f"-trial-{trial}" if trial > 1 else "")
        home = f"{RUNS_DIR}/{place}"
        if result.run.failure is not None:
            taken = {run.dir for run in self._failures[result.run.key]}
            tries = (f"{FAILURES_DIR}/{place}-try-{n:03}" for n in itertools.count(1))
            home = next(name for name in tries if name not in taken and not (self.folder / name).exists())
        run = msgspec.structs.replace(result.run, dir=home)
        self._put(home, result.files | {RECORD: msgspec.json.encode(run.stored())})
        self._enter(run)
        return run

    def _put(self, home: str, files: Files) -> None:
        incoming = self.folder / INCOMING / "run"
        with self._writing(home):
            write_files(incoming, files)
            (self.folder / home).parent.mkdir(parents=True, exist_ok=True)
            incoming.rename(self.folder / home)

    def save_index(self, tables: Sequence[standings.Ladder] = ()) -> None:
        """A ladder's ratings take a second to work out, so it has them only once they are passed in."""
        self.index.runs.sort(key=lambda run: run.key)
        fields = msgspec.structs.asdict(self.index)
        fields["seeds"] = [*map(stored_seed, self.index.seeds)]
        runs = {name: [*map(Run.stored, fields.pop(name))] for name in ("runs", "failures")}
        figures = standings.summary(tables) if self.index.ladder else _figures(self.index)
        document = fields | figures | runs
        self.save(INDEX, [msgspec.json.format(msgspec.json.encode(document), indent=1), b"\n"])

    def save(self, name: str, pieces: Iterable[bytes]) -> None:
        """Replaces one of the sweep's own files, whole or not at all."""
        with self._writing(name):
            write_atomically(self.folder / name, pieces, drafts=self.folder / INCOMING)

    def catch_up(self) -> None:
        """Takes in the runs that were finished after the index was last written."""
        known = {run.dir for run in self.index.runs + self.index.failures}
        for kind in (RUNS_DIR, FAILURES_DIR):
            for record in sorted(self.folder.glob(f"{kind}/*/*/*/{RECORD}")):
                if (home := record.parent.relative_to(self.folder).as_posix()) in known:
                    continue
                try:
                    run = read_run(record)
                except msgspec.DecodeError as error:
                    raise BenchError(
                        f"{record} is damaged ({error}); remove its folder to play it again"
                    ) from None
                # A copy that the user made of a run's folder is not another run.
                if run.dir == home:
                    self._enter(run)
        if self.index.format == 1:
            count_restarts_of_format_1(self.index)

    def recover(self) -> None:
        """Files the tries that were under way when a sweep was killed."""
        finished = {run.key for run in self.index.runs}
        for record in sorted(self.folder.glob(f"{PLAYING}/*/{RECORD}")):
            folder = record.parent.absolute()
            with self._writing(PLAYING), record.open("rb") as file:
                # The killed sweep's runner may still be stopping.
                lock(file, wait=True)
                try:
                    if (run := read_record(folder)).key not in finished:
                        self._add(collect(folder, self._targets[run.target], KILLED))
                except msgspec.DecodeError as error:
                    raise BenchError(
                        f"{folder} is damaged ({error}); remove it to play its run again"
                    ) from None
            _discard(folder)
        shutil.rmtree(self.folder / PLAYING, ignore_errors=True)

    def notice_deleted(self) -> None:
        """Makes each finished run whose folder is gone an unfinished one, with no audit to resume from."""
        runs, self.index.runs = self.index.runs, []
        for run in runs:
            kept = any((self.folder / run.dir).glob("*"))
            self._enter(run if kept else msgspec.structs.replace(run, dir="", failure=DELETED))

    @contextmanager
    def _writing(self, name: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            advice = "The finished runs are kept: make room, and repeat the command to resume."
            raise BenchError(f"{cannot_write(self.folder / name, error)}\n{advice}") from None

    def _enter(self, run: Run) -> None:
        if run.failure is None:
            self.index.runs.append(run)
        else:
            self.index.failures.append(run)
            self._failures[run.key].append(run)


def _figures(index: Index) -> Json:
    return {
        "results": summary(index),
        "scaled": headline.scaled(index),
        "suites": headline.boards(index),
        "paired": compare.summary(compare.between(index)),
        "climb": crossing(index),
    }


def _discard(try_folder: Path) -> None:
    """Deletes a try's folder.

    The record goes first, so that a kill meanwhile leaves nothing that looks like a try.
    """
    (try_folder / RECORD).unlink()
    shutil.rmtree(try_folder, ignore_errors=True)


@contextmanager
def open_store(folder: Path, wanted: Index) -> Iterator[Store]:
    """Opens a folder to play the wanted sweep in it, with the runs that it has already."""
    if folder.exists() and not (folder / INDEX).exists() and {p.name for p in folder.iterdir()} - CLUTTER:
        raise BenchError(f"{folder} is not empty, and holds no sweep's {INDEX}: choose another --out")
    folder.mkdir(parents=True, exist_ok=True)
    with _holding(folder):
        if (folder / INDEX).exists():
            held = _read(folder)
            if differences := list(_differences(held, wanted)):
                lines = "".join(f"\n  {line}" for line in differences)
                raise BenchError(
                    f"{folder} holds another sweep:{lines}\n"
                    "A sweep resumes with all its targets, agents and seeds, and may gain more. "
                    "For anything else, choose another --out.\n"
                    f"To rebuild its report: voidhelm bench report {shlex.quote(str(folder))}"
                )
            wanted.runs, wanted.failures = held.runs, held.failures
        store = Store(folder, wanted)
        store.notice_deleted()
        store.save_index()
        yield store


@contextmanager
def open_as_it_is(folder: Path) -> Iterator[Store]:
    """Opens the sweep of any release, to report on it."""
    if not (folder / INDEX).is_file():
        raise BenchError(f"{folder} is not a sweep's folder: it has no {INDEX}")
    with _holding(folder):
        yield Store(folder, _read(folder))


@contextmanager
def _holding(folder: Path) -> Iterator[None]:
    """Holds the folder against other sweeps. The system lets go of it if this process dies."""
    with (folder / LOCK).open("ab") as file:
        if not lock(file, wait=False):
            raise BenchError(f"another sweep is running in {folder}: wait, or choose another --out")
        shutil.rmtree(folder / INCOMING, ignore_errors=True)
        (folder / INCOMING).mkdir()
        try:
            yield
        finally:
            shutil.rmtree(folder / INCOMING, ignore_errors=True)
            with suppress(OSError):
                (folder / PLAYING).rmdir()


def _read(folder: Path) -> Index:
    """The folder's index, with all that happened after it was written."""
    store = Store(folder, read_index(folder / INDEX))
    store.catch_up()
    store.recover()
    return store.index


def _differences(held: Index, wanted: Index) -> Iterator[str]:
    if (held.ladder, held.climbed) != (wanted.ladder, wanted.climbed):
        command = f"climb {held.climbed}" if held.climbed else "ladder" if held.ladder else "run"
        yield f"it was played by `bench {command}`"
    if held.version != wanted.version:
        yield f"it was played by Voidhelm {held.version}, and this is {wanted.version}"
    elif held.rules != wanted.rules:
        yield f"it was played under the rules {held.rules}, and these are {wanted.rules}"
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
    agents = {agent.id: agent for agent in wanted.agents}
    # An agent that never got to act, such as a mistyped one, may be dropped or mended.
    begun = held.runs + [run for run in held.failures if run.audited_tick > 1]
    played = {id for run in begun for id in run.seated}
    for agent in held.agents:
        if agent.id in played and agent.id not in agents:
            yield f"it has the agent {agent.line!r}"
        elif agent.id in played and agent.program not in (None, agents[agent.id].program):
            yield f"the program of the agent {agent.line!r} has changed since it played"
    lineups = wanted.lineups
    for id in {
        run.agent
        for run in begun
        if run.agent in lineups and not wanted.trials_of(run.target, lineups[run.agent])
    }:
        yield f"it has the agent {id!r} on targets outside its suites"
    for suite in held.suites:
        if suite.name not in {each.name for each in wanted.suites}:
            yield f"it has the suite {suite.name}"
    if not set(held.seeds) <= set(wanted.seeds) or held.secret != wanted.secret:
        yield f"it has the seeds {held.spelled_seeds}"
    if held.trials > wanted.trials:
        yield f"it has --trials {held.trials}"
    if begun and held.view != wanted.view:
        yield f"it was played with --view {held.view}" if held.view else "it was played without --view"
    if begun and held.isolation != wanted.isolation:
        yield f"it was played {ISOLATIONS[held.isolation]}"
