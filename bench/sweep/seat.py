"""Plays one job at a time in a runner, outlives its crash or hang, and judges and scrubs what it left.

A play happens in a scratch folder, so nothing but the sweep itself ever writes under `--out`.
"""

import os
import select
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

import msgspec

from bench.agents.command import LINGER_S, STOP_S
from bench.audit import Budget, read_start
from bench.errors import BenchError
from bench.game import FIRST_ANSWER_S, STEP_S_PER_TICK, describe_exit
from bench.interrupts import SIGNALLED
from bench.rundir import AUDIT, SCORE
from bench.scratch import Scratch
from bench.secrets import Secrets
from bench.sweep.index import Failure, FailureKind, Run, Score
from bench.sweep.job import STOPPED, Files, Job, Result, read_files
from bench.sweep.runner import JOB, LAST_WORDS_S, RUN_DIR, SOURCE_DIR, Reply
from bench.sweep.story import STORY, Chart, Story, transcript
from bench.target import CONTENT_DIR
from bench.text import clip, first_line

RUNNER_LOG = "runner.log"
POLL_S = 0.2
SLACK_S = 30.0
MAX_MESSAGE_CHARS = 500
# The exit statuses that are not the agent's own doing.
EXCUSES = {os.EX_TEMPFAIL: "its provider failed"} | {
    status: "it was ended from outside"
    for number in (signal.SIGKILL, signal.SIGTERM)
    for status in (-number, SIGNALLED + number)
}
FAILED_ENDINGS: dict[str, FailureKind] = {
    "agent_error": "agent",
    "game_error": "game",
    "bench_error": "bench",
    "interrupted": "interrupted",
}


def longest_silence_s(budget: Budget) -> float:
    """Past this, with nothing added to its audit, a play has escaped every timeout of the referee's."""
    return max(FIRST_ANSWER_S, budget.deadline + LINGER_S + STOP_S, budget.ticks * STEP_S_PER_TICK) + SLACK_S


class Seat:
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

    def play(self, job: Job, unwanted: Callable[[], bool]) -> Result:
        """Interrupts the play once `unwanted` is true."""
        (self._folder / JOB).write_bytes(msgspec.msgpack.encode(job))
        with suppress(BrokenPipeError):
            self._orders.write(b"\n")
        try:
            return self._collect(job, self._await(longest_silence_s(job.target.budget), unwanted))
        finally:
            self._log.truncate(0)
            for name in (RUN_DIR, SOURCE_DIR):
                shutil.rmtree(self._folder / name, ignore_errors=True)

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

    def _await(self, patience_s: float, unwanted: Callable[[], bool]) -> Reply | Failure:
        audit, heard_bytes = self._folder / RUN_DIR / AUDIT, 0
        give_up_at, stopping, line = time.monotonic() + patience_s, False, b""
        waiting = select.poll()
        waiting.register(self._replies, select.POLLIN)
        while not line.endswith(b"\n"):
            if waiting.poll(POLL_S * 1000):
                if not (data := self._replies.read(1 << 20)):
                    return self._cause_of_death()
                line += data
            elif time.monotonic() > give_up_at:
                self._kill()
                if stopping:
                    return Failure("interrupted", STOPPED)
                return Failure("bench", f"the play hung for {patience_s:.0f} s, and was killed")
            elif not stopping and audit.exists():
                if unwanted():
                    self._runner.terminate()
                    give_up_at, stopping = time.monotonic() + LAST_WORDS_S, True
                elif (size := audit.stat().st_size) != heard_bytes:
                    give_up_at, heard_bytes = time.monotonic() + patience_s, size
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

    def _collect(self, job: Job, ending: Reply | Failure) -> Result:
        secrets, run_dir = Secrets.around(known=job.secrets), self._folder / RUN_DIR
        files = read_files(run_dir) | ({RUNNER_LOG: log} if (log := self._read_log()) else {})
        for name, data in files.items():
            if not name.startswith(f"{CONTENT_DIR}/"):
                files[name] = secrets.scrub(data.replace(os.fsencode(run_dir) + b"/", b""))
        score = msgspec.json.decode(files[SCORE], type=Score) if SCORE in files else None
        content_hash = _add_story(files, run_dir, ending.chart if isinstance(ending, Reply) else Chart())
        failure = ending if isinstance(ending, Failure) else _failure(job, ending, score, content_hash)
        if failure is not None:
            message = first_line(secrets.scrub_text(failure.message.replace(f"{run_dir}/", "")))
            failure = Failure(failure.kind, clip(message, MAX_MESSAGE_CHARS))
        target, agent, seed = job.key
        return Result(
            Run(
                target=target, agent=agent, seed=seed, content_hash=content_hash, score=score, failure=failure
            ),
            files,
        )


def _add_story(files: Files, run_dir: Path, chart: Chart) -> str | None:
    """Returns the hash of the content that was played, if the game got that far."""
    story, content_hash = Story(chart), None
    if SCORE in files:
        story.report = msgspec.json.decode(files[SCORE])["agent_report"]
    if files.get(AUDIT):
        scrubbed = run_dir / "scrubbed.jsonl"
        scrubbed.write_bytes(files[AUDIT])
        # A referee that was killed may have left less than one whole line.
        with suppress(BenchError):
            content_hash, story.rows = read_start(scrubbed).content_hash, transcript(scrubbed)
    files[STORY] = msgspec.json.encode(story)
    return content_hash


def _failure(job: Job, reply: Reply, score: Score | None, content_hash: str | None) -> Failure | None:
    """Why the run says nothing of how well the agent plays. A crash in mid-flight is the agent's own loss."""
    if reply.refusal is not None:
        return Failure("agent", reply.refusal)
    if score is None:
        return Failure("bench", reply.failure or "the play left no score")
    ending, _, detail = score.ended_by.partition(": ")
    if ending in FAILED_ENDINGS:
        return Failure(FAILED_ENDINGS[ending], detail or STOPPED)
    if ending == "agent_exit" and reply.failure:
        how = first_line(reply.failure)
        for status, excuse in EXCUSES.items():
            if how == f"the agent {describe_exit(status)}":
                return Failure("agent", f"{how}: {excuse}")
        if score.turns == 0:
            return Failure("agent", f"{how} before its first act")
    if job.target.task is None and content_hash != job.target.content_hash:
        return Failure("game", "the installed content is not what the sweep began with")
    return None
