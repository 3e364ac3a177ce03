"""The pool on a Dask cluster. A job and its result travel as bytes, so no disk is shared."""

import atexit
import logging
import time
import uuid
import zlib
from queue import Empty, SimpleQueue
from typing import Any

import msgspec
from distributed import Client, get_worker
from distributed.comm.addressing import get_address_host_port

from bench.errors import BenchError
from bench.scratch import Scratch
from bench.sweep.job import STOPPED, Job, Result
from bench.sweep.pools import Seats
from bench.sweep.probe import probe
from engine.protocol.release import VERSION

CONNECT_S = 10
HEAD_COUNT_S = 2.0

_seats = Seats()
_same_content: set[str] = set()
atexit.register(_seats.close)


class ClusterPool:
    def __init__(self, address: str, jobs: int | None) -> None:
        # The sweep reports what fails in its own words.
        for name in ("distributed", "distributed.client"):
            logging.getLogger(name).setLevel(logging.CRITICAL + 1)
        try:
            # A client that is given a malformed address hangs as it closes.
            get_address_host_port(address)
            self._client: Any = Client(address, timeout=CONNECT_S, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError, RuntimeError) as error:
            raise BenchError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        self._address = address
        self._jobs = jobs
        self._out: dict[Any, Job] = {}
        self._done: SimpleQueue[Any] = SimpleQueue()
        self._threads = 0
        self._counted_at = -HEAD_COUNT_S
        self._interrupted = False

    def capacity(self) -> int:
        if time.monotonic() - self._counted_at >= HEAD_COUNT_S:
            try:
                self._threads = sum(self._client.nthreads(callback_timeout=CONNECT_S).values())
            except Exception:
                raise BenchError(f"lost the Dask scheduler at {self._address}") from None
            self._counted_at = time.monotonic()
        return min(self._threads, self._jobs or self._threads)

    def start(self, job: Job) -> None:
        key = f"voidhelm-{uuid.uuid4().hex}"
        future = self._client.submit(play_on_worker, _pack(job), key, key=key)
        self._out[future] = job
        future.add_done_callback(self._done.put)

    def finished(self, wait_s: float) -> Result | None:
        try:
            future = self._done.get(timeout=wait_s)
        except Empty:
            return None
        if (job := self._out.pop(future, None)) is None:
            return None
        try:
            return msgspec.msgpack.decode(zlib.decompress(future.result(CONNECT_S)), type=Result)
        except Exception as error:
            if self._interrupted:
                return job.failed("interrupted", STOPPED)
            self._counted_at = -HEAD_COUNT_S
            return job.failed("bench", f"the cluster lost the run: {type(error).__name__}")
        finally:
            future.release()

    def interrupt(self) -> None:
        self._interrupted = True
        for future in self._out:
            if not future.done():
                future.cancel()
                self._done.put(future)

    def close(self) -> None:
        self._client.close()


def play_on_worker(parcel: bytes, key: str) -> bytes:
    job = msgspec.msgpack.decode(zlib.decompress(parcel), type=Job)
    tasks = get_worker().state.tasks

    def unwanted() -> bool:
        # Dask cannot stop a thread. It marks the task when the sweep cancels it, or dies.
        return key not in tasks or tasks[key].state == "cancelled"

    try:
        _check_installation(job)
    except (BenchError, OSError) as error:
        return _pack(job.failed("bench", str(error)))
    return _pack(_seats.play(job, unwanted))


def _check_installation(job: Job) -> None:
    if job.version != VERSION:
        raise BenchError(f"a worker has Voidhelm {VERSION}, and the sweep {job.version}")
    # Any other target shows its content in every run. A task's differs with the seed.
    if job.target.task and job.target.content_hash not in _same_content:
        with Scratch() as scratch:
            if probe(job.content.unpack(scratch.path, 0)).content_hash != job.target.content_hash:
                raise BenchError(f"a worker has other content for {job.target.name} than the sweep")
        _same_content.add(job.target.content_hash)


def _pack(parcel: Job | Result) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(parcel), 1)
