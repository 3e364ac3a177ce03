"""The pool on a Dask cluster. A job, its audit and its result travel as bytes, so no disk is shared."""

import logging
import time
import uuid
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

import msgspec
from distributed import Client, Event, Security
from distributed.comm.addressing import get_address_host_port

from bench.agents.program import program_digest, runs_a_program
from bench.display.console import Console
from bench.runs.rundir import AUDIT
from bench.support.errors import BenchError, cannot_write
from bench.sweep import worker
from bench.sweep.collect import BEGUN, RUN_DIR
from bench.sweep.job import STOPPED, Job, Result, read_files
from bench.sweep.pools import NO_WORKER
from bench.sweep.runner import LAST_WORDS_S
from bench.sweep.worker import TOPIC, WORKER_LOST, News

CONNECT_S = 10
HEAD_COUNT_S = 2.0
TLS_ADVICE = (
    "set DASK_DISTRIBUTED__COMM__TLS__CA_FILE, DASK_DISTRIBUTED__COMM__TLS__CLIENT__CERT and "
    "DASK_DISTRIBUTED__COMM__TLS__CLIENT__KEY, or distributed.comm.tls in Dask's configuration"
)


@dataclass
class _Task:
    job: Job
    folder: Path
    future: Any
    worker: str | None = None
    """Its address, once the play has begun."""


class ClusterPool:
    def __init__(self, address: str, jobs: int | None, console: Console) -> None:
        # The sweep reports what fails in its own words.
        for name in ("distributed", "distributed.client"):
            logging.getLogger(name).setLevel(logging.CRITICAL + 1)
        try:
            # A client that is given a malformed address hangs as it closes.
            get_address_host_port(address)
            _check_tls(address)
            client: Any = Client(address, timeout=CONNECT_S, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError, RuntimeError) as error:
            raise BenchError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        self._client = client
        self._address = address
        self._jobs = jobs
        self._console = console
        self._out: dict[str, _Task] = {}
        self._inbox: SimpleQueue[bytes | str] = SimpleQueue()
        """Packed news, and the keys of tasks that are over."""
        self._threads = 0
        self._counted_at = -HEAD_COUNT_S
        self._interrupted_at: float | None = None
        client.subscribe_topic(TOPIC, lambda event: self._inbox.put(event[1]))

    def capacity(self) -> int:
        if time.monotonic() - self._counted_at >= HEAD_COUNT_S:
            try:
                workers = self._client.nthreads(callback_timeout=CONNECT_S)
            except Exception:
                raise BenchError(f"lost the Dask scheduler at {self._address}") from None
            self._threads, self._counted_at = sum(workers.values()), time.monotonic()
            self._give_up([key for key, task in self._out.items() if task.worker not in (None, *workers)])
        return min(self._threads, self._jobs or self._threads)

    def program(self, line: str) -> str | None:
        if not runs_a_program(line):
            return None
        if not self.capacity():
            self._console.tell(NO_WORKER)
        try:
            digest: str = self._client.submit(program_digest, line, key=_new_key()).result()
        except Exception as error:
            raise BenchError(
                f"a worker cannot read an agent's program ({type(error).__name__}): has it this Voidhelm?"
            ) from None
        self._counted_at = -HEAD_COUNT_S
        return digest

    def start(self, job: Job, folder: Path) -> None:
        key = _new_key()
        future = self._client.submit(worker.play, worker.pack((job, read_files(folder))), key, key=key)
        self._out[key] = _Task(job, folder, future)
        future.add_done_callback(lambda _: self._inbox.put(key))

    def finished(self, wait_s: float) -> Result | None:
        if self._interrupted_at and time.monotonic() - self._interrupted_at > LAST_WORDS_S + HEAD_COUNT_S:
            self._give_up(list(self._out))
        try:
            message = self._inbox.get(timeout=wait_s)
        except Empty:
            return None
        if isinstance(message, bytes):
            self._keep(msgspec.msgpack.decode(zlib.decompress(message), type=News))
            return None
        return self._result(message) if message in self._out else None

    def interrupt(self) -> None:
        self._interrupted_at = time.monotonic()
        # A play that does not hear is cancelled in the end, and resumes from the audit that it sent.
        with suppress(Exception):
            self._client.run(worker.stop, list(self._out), callback_timeout=CONNECT_S)
        self._give_up([key for key, task in self._out.items() if task.worker is None])

    def close(self) -> None:
        self._client.close()

    def _keep(self, news: News) -> None:
        if (task := self._out.get(news.task)) is None:
            return
        task.worker, audit = news.worker, task.folder / RUN_DIR / AUDIT
        try:
            (task.folder / BEGUN).touch()
            if news.audit:
                audit.parent.mkdir(exist_ok=True)
                audit.touch()
                # Cut last, so that a kill meanwhile loses nothing that was there.
                with audit.open("r+b") as file:
                    file.seek(news.offset)
                    file.write(news.audit)
                    file.truncate()
        except OSError as error:
            raise BenchError(cannot_write(audit, error)) from None

    def _result(self, key: str) -> Result:
        task = self._out.pop(key)
        try:
            return msgspec.msgpack.decode(zlib.decompress(task.future.result(CONNECT_S)), type=Result)
        except Exception as error:
            if self._interrupted_at:
                return task.job.failed("interrupted", STOPPED)
            self._counted_at = -HEAD_COUNT_S
            lost = f"the cluster lost the run: {type(error).__name__}"
            return task.job.failed("bench", WORKER_LOST if task.future.cancelled() else lost)
        finally:
            task.future.release()
            # The mark that the task was taken is only litter on the scheduler, which may be gone.
            with suppress(Exception):
                Event(key, self._client).clear()  # type: ignore[no-untyped-call]

    def _give_up(self, keys: list[str]) -> None:
        for key in keys:
            if not (future := self._out[key].future).done():
                future.cancel()
                self._inbox.put(key)


def _new_key() -> str:
    return f"voidhelm-{uuid.uuid4().hex}"


def _check_tls(address: str) -> None:
    if address.startswith(("tls://", "wss://")):
        try:
            context = Security().get_connection_args("client")["ssl_context"]  # type: ignore[no-untyped-call]
        except OSError as error:
            raise BenchError(f"Dask's TLS files cannot be read ({error.strerror}): {TLS_ADVICE}") from None
        if context is None:
            raise BenchError(f"{address} needs TLS settings, and Dask has none: {TLS_ADVICE}")
