"""What a Dask worker does for a sweep: it plays a job once, and sends its audit home as it grows."""

import atexit
import zlib
from pathlib import Path
from typing import Any

import msgspec
from distributed import Event, get_worker

from bench.support.errors import BenchError
from bench.support.scratch import Scratch
from bench.sweep.job import Files, Job, Result, write_files
from bench.sweep.pools import Runners
from bench.sweep.probe import probe
from bench.sweep.runner_process import Overseer

TOPIC = "voidhelm"
"""One for all sweeps, since a scheduler keeps the latest events of each topic for good."""
WORKER_LOST = "the cluster lost the run's worker"

_runners = Runners()
_same_content: set[str] = set()
_stopped: set[str] = set()
atexit.register(_runners.close)


class News(msgspec.Struct):
    """A play has begun on a worker. If there is `audit`, it replaces all from `offset` on."""

    task: str
    worker: str
    offset: int = 0
    audit: bytes = b""


def pack(parcel: object) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(parcel), 1)


def play(parcel: bytes, task: str) -> bytes:
    """Plays one job on a worker. The parcel holds the job and the files of its try's folder."""
    job, files = msgspec.msgpack.decode(zlib.decompress(parcel), type=tuple[Job, Files])
    # Dask hands a lost worker's task to another, which would be a fresh try that nobody knew of.
    taken: Any = Event(task)  # type: ignore[no-untyped-call]
    if taken.is_set():
        return pack(job.failed("bench", WORKER_LOST))
    taken.set()
    try:
        _check_installation(job)
        with Scratch() as scratch:
            write_files(scratch.path, files)
            return pack(_play_in(scratch.path, job, task))
    except (BenchError, OSError) as error:
        return pack(job.failed("bench", str(error)))


def stop(tasks: list[str]) -> None:
    """Interrupts these plays. Unlike cancelled ones, they still send their results."""
    _stopped.update(tasks)


def _play_in(folder: Path, job: Job, task: str) -> Result:
    worker = get_worker()
    tasks, last_line, sent = worker.state.tasks, b"", 0

    def unwanted() -> bool:
        # Dask cannot stop a thread. It marks the task when the sweep cancels it, or dies.
        return task in _stopped or task not in tasks or tasks[task].state == "cancelled"

    def send_home(audit: Path) -> None:
        nonlocal last_line, sent
        with audit.open("rb") as file:
            file.seek(sent - len(last_line))
            # Resuming may have cut back what was sent.
            if file.read(len(last_line)) != last_line:
                sent = file.seek(0)
            lines = [line for line in file if line.endswith(b"\n")]
        if lines:
            data = b"".join(lines)
            worker.log_event(TOPIC, pack(News(task, worker.address, sent, data)))
            last_line, sent = lines[-1], sent + len(data)

    worker.log_event(TOPIC, pack(News(task, worker.address)))
    return _runners.play(job, folder, Overseer(unwanted, send_home))


def _check_installation(job: Job) -> None:
    job.check_rules()
    # Any other target shows its content in every run. A task's differs with the seed.
    if job.target.task and job.target.content_hash not in _same_content:
        with Scratch() as scratch:
            if probe(job.content.unpack(scratch.path, 0)).content_hash != job.target.content_hash:
                raise BenchError(f"a worker has other content for {job.target.name} than the sweep")
        _same_content.add(job.target.content_hash)
