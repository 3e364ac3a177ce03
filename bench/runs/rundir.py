"""Where a run's files go. Nothing that is already there is overwritten."""

import itertools
import os
import re
import subprocess
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from bench.runs.target import CONTENT_DIR
from bench.support.errors import BenchError, cannot_write
from engine.protocol.files import lock, write_atomically

AUDIT = "audit.jsonl"
SCORE = "score.json"
GAME_LOG = "game.log"
AGENT_LOG = "agent.log"
PROFILE_DIR = "profile"
PICTURES_DIR = "pictures"
RUNS_DIR = "bench-runs"
MAX_NAME_CHARS = 60


def agent_log(seat: int | None) -> str:
    """The name of an agent's log. Only in a match is there a seat to name."""
    return AGENT_LOG if seat is None else f"{Path(AGENT_LOG).stem}.seat{seat}.log"


def claim(run_dir: Path) -> Path:
    """Takes the directory that the user named, even against another run that starts at the same moment."""
    for name in (AUDIT, SCORE, GAME_LOG, AGENT_LOG, PROFILE_DIR, CONTENT_DIR, PICTURES_DIR):
        if os.path.lexists(run_dir / name):
            raise BenchError(f"{run_dir} already holds a run ({name}); choose another --out")
    run_dir.mkdir(parents=True, exist_ok=True)
    (run_dir / AUDIT).touch(exist_ok=False)
    return run_dir


@contextmanager
def occupied(run_dir: Path) -> Iterator[None]:
    """Keeps any other referee from resuming this run. However this process ends, the lock goes with it."""
    with (run_dir / AUDIT).open("ab") as audit:
        if not lock(audit, wait=False):
            raise BenchError(f"the run in {run_dir} is still being played")
        yield


def claim_or_next(run_dir: Path) -> Path:
    """Takes `run_dir` or, if a run has it, the first free one of `run-2`, `run-3`, ... inside it."""
    try:
        return claim(run_dir)
    except (BenchError, FileExistsError):
        return _claim_first(run_dir, (f"run-{number}" for number in itertools.count(2)))


def claim_for_play(target: str, agent: str, under: Path = Path()) -> Path:
    parent = Path(under, RUNS_DIR, _commit(), _file_name(target))
    return _claim_first(parent, (f"{_file_name(agent)}-{number}" for number in itertools.count(1)))


def claim_for_plays(agent: str) -> Path:
    """A new folder for the run directories and movies of one `bench plays`."""
    parent = Path(RUNS_DIR, _commit(), "plays")
    parent.mkdir(parents=True, exist_ok=True)
    return next(filter(_made, (parent / f"{_file_name(agent)}-{number}" for number in itertools.count(1))))


def claim_for_replay(beside: Path) -> Path:
    return _claim_first(beside, ("replay" if n == 1 else f"replay-{n}" for n in itertools.count(1)))


def write_score(run_dir: Path, score: object) -> None:
    """Writes the score, whole or not at all."""
    try:
        write_atomically(
            run_dir / SCORE, [msgspec.json.format(msgspec.json.encode(score)), b"\n"], sync=False
        )
    except OSError as error:
        raise BenchError(cannot_write(run_dir / SCORE, error)) from None


def _claim_first(parent: Path, names: Iterable[str]) -> Path:
    parent.mkdir(parents=True, exist_ok=True)
    return claim(next(parent / name for name in names if _made(parent / name)))


def _made(directory: Path) -> bool:
    try:
        directory.mkdir()
    except FileExistsError:
        return False
    return True


def _file_name(name: str) -> str:
    return re.sub(r"[^\w.+-]", "_", name)[:MAX_NAME_CHARS].lstrip(".") or "_"


def _commit() -> str:
    """The git commit of the code that is playing, or "unknown" outside a checkout."""
    checkout = Path(__file__).resolve().parents[2]
    if not (checkout / ".git").exists():
        return "unknown"
    try:
        git = subprocess.run(
            ["git", "rev-parse", "--short", "HEAD"], cwd=checkout, capture_output=True, text=True
        )
    except OSError:
        return "unknown"
    return git.stdout.strip() or "unknown"
