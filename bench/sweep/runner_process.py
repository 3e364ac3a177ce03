"""Plays one job at a time in a runner, and outlives its crash or hang."""

import os
import select
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from bench.agents.command import LINGER_S, STOP_S
from bench.referee.process import FIRST_ANSWER_S, STEP_S_PER_TICK, describe_exit
from bench.runs.rundir import AUDIT
from bench.support.budget import Budget
from bench.support.scratch import Scratch
from bench.sweep.collect import RUN_DIR, RUNNER_LOG, collect
from bench.sweep.index import Failure
from bench.sweep.job import STOPPED, Job, Result, write_files
from bench.sweep.runner import JOB, LAST_WORDS_S, SOURCE_DIR, Reply

POLL_S = 0.05
SLACK_S = 30.0


class Overseer(NamedTuple):
    """Whoever waits for a play. Both are called every `POLL_S` at most."""

    unwanted: Callable[[], bool]
    """Once it is true, the play is interrupted."""
    audit_grew: Callable[[Path], None] = lambda audit: None


def longest_silence_s(budget: Budget) -> float:
    """Past this, with nothing added to its audit, a play has escaped every timeout of the referee's."""
    return max(FIRST_ANSWER_S, budget.deadline + LINGER_S + STOP_S, budget.ticks * STEP_S_PER_TICK) + SLACK_S


class RunnerProcess:
    def __init__(self) -> None:
        with ExitStack() as held:
            scratch = held.enter_context(Scratch())
            self._folder = scratch.path
            self._log = held.enter_context((self._folder / RUNNER_LOG).open("a+b", buffering=0))
            # In its own session, so that Ctrl-C reaches only the sweep, which ends things in order.
            self._runner = subprocess.Popen(
                [sys.executable, "-P", "-m", "bench.sweep.runner", str(self._folder)],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
                pass_fds=(scratch.hold_fd,),
                start_new_session=True,
            )
            self._held = held.pop_all()
        assert self._runner.stdin and self._runner.stdout
        self._orders, self._replies = self._runner.stdin, self._runner.stdout

    @property
    def usable(self) -> bool:
        return self._runner.poll() is None

    def play(self, job: Job, folder: Path, overseer: Overseer) -> Result:
        """Plays in the try's folder, which may hold the audit to resume from."""
        (self._folder / JOB).write_bytes(msgspec.msgpack.encode((job, os.fsencode(folder))))
        with suppress(BrokenPipeError):
            self._orders.write(b"\n")
        try:
            reply = self._await(folder / RUN_DIR / AUDIT, longest_silence_s(job.target.budget), overseer)
            if log := self._read_log():
                write_files(folder / RUN_DIR, {RUNNER_LOG: log})
            result = collect(folder, job.target, reply.cause, job.secrets)
            return Result(result.run, result.files, reply.cannot_resume)
        finally:
            self._log.truncate(0)
            shutil.rmtree(self._folder / SOURCE_DIR, ignore_errors=True)

    def close(self) -> None:
        self._orders.close()
        with suppress(subprocess.TimeoutExpired):
            self._runner.wait(LAST_WORDS_S)
        self._kill()
        self._replies.close()
        self._held.close()

    def _kill(self) -> None:
        self._runner.kill()
        self._runner.wait()

    def _await(self, audit: Path, patience_s: float, overseer: Overseer) -> Reply:
        heard_bytes = 0
        give_up_at, stopping, line = time.monotonic() + patience_s, False, b""
        waiting = select.poll()
        waiting.register(self._replies, select.POLLIN)
        while not line.endswith(b"\n"):
            if waiting.poll(POLL_S * 1000):
                if not (data := self._replies.read(1 << 20)):
                    return Reply(Failure("interrupted", STOPPED) if stopping else self._cause_of_death())
                line += data
            elif time.monotonic() > give_up_at:
                self._kill()
                if stopping:
                    return Reply(Failure("interrupted", STOPPED))
                return Reply(Failure("bench", f"the play hung for {patience_s:.0f} s, and was killed"))
            elif audit.exists():
                if (size := audit.stat().st_size) != heard_bytes:
                    heard_bytes = size
                    overseer.audit_grew(audit)
                    if not stopping:
                        give_up_at = time.monotonic() + patience_s
                if overseer.unwanted():
                    # Again and again, since a play that is only just starting does not hear yet.
                    self._runner.terminate()
                    if not stopping:
                        give_up_at, stopping = time.monotonic() + LAST_WORDS_S, True
        return msgspec.json.decode(line, type=Reply)

    def _cause_of_death(self) -> Failure:
        with suppress(subprocess.TimeoutExpired):
            self._runner.wait(STOP_S)
        self._kill()
        last_words = self._read_log().decode(errors="replace").strip().splitlines()[-1:]
        return Failure("bench", ": ".join([f"the referee {describe_exit(self._runner.wait())}", *last_words]))

    def _read_log(self) -> bytes:
        self._log.seek(0)
        return self._log.readall()
