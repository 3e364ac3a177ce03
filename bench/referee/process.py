"""The game as a child process: its launch, one step over the channel, and its end."""

import os
import select
import signal
import subprocess
import threading
import time
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from bench.referee.forking import ENGINE, ForkServer
from bench.referee.gamelog import GameLog
from bench.runs.rundir import GAME_LOG, PROFILE_DIR
from bench.runs.target import Target
from bench.support.errors import GameError, RequestError
from bench.support.interrupts import SIGNALLED, Interrupts
from components.text import clip
from engine.protocol.report import Ask, ErrorLine, Json, Report, decode_error_line, decode_report

FIRST_ANSWER_S = 300.0
STEP_S = 120.0
STEP_S_PER_TICK = 0.04
EXIT_S = 30.0
# A game that has closed its output, or whose user has pressed Ctrl-C, gets no longer than this to exit.
BRIEF_EXIT_S = 5.0
READ_BYTES = 1 << 16
MAX_LINE_BYTES = 64 << 20

_encode_lines = msgspec.json.Encoder().encode_lines


class Launch(NamedTuple):
    target: Target
    seed: int
    trace_script: bool = False
    full_snapshots: bool = False
    was_task: bool = False
    """The target is the kept copy of a task, and is played under a task's rules."""
    past_outcome: bool = False
    """A step runs on past a Victory or Defeat, as the steps in an audit of 0.1.0 did."""
    seats: int = 1
    server: ForkServer | None = None

    def asking(self, lines: list[Json], seats: Iterable[int] = (0,), survey: bool = True) -> list[Json]:
        """The lines of a step as the game gets them: the bare tick asks for a report on these seats."""
        ask = Ask([*seats], survey=survey, snapshot=self.full_snapshots, decided=self.seats > 1)
        return [*lines[:-1], lines[-1] | {"report": ask}]

    def program(self) -> list[str]:
        return ENGINE

    def arguments(self) -> list[str]:
        argv = ["--norender", "--mute", "--channel", "step"]
        if not self.past_outcome:
            argv.append("--stop-at-outcome")
        # An outcome that could dismiss itself would be seen by short acts and missed by a long one.
        argv += ["--hold-outcome", *self.target.game_flags()]
        if self.target.task is not None or self.was_task or self.seats > 1:
            argv.append("--one-attempt")
        if self.target.arena is not None:
            argv += ["--seats", str(self.seats)]
        if self.trace_script:
            argv.append("--trace-script")
        return argv


class Answer(NamedTuple):
    report: Report
    errors: list[ErrorLine]


class GameProcess:
    """The game, as a child process. A step is `send` and then `receive`; the game works in between."""

    def __init__(self, launch: Launch, run_dir: Path, interrupts: Interrupts) -> None:
        self.lines_sent = 0
        self.log = GameLog(run_dir / GAME_LOG)
        self._interrupts = interrupts
        self._tick = 0
        self._patience_s = FIRST_ANSWER_S
        self._stepping = False
        self._drawing = threading.Lock()
        """A seat asks for a picture while the others are watching for the game to die."""
        self._unsent = memoryview(b"")
        self._unread = bytearray()
        self._lines: deque[bytes] = deque()
        profile = (run_dir / PROFILE_DIR).absolute()
        profile.mkdir()
        environment = os.environ | {"NOVA_SEED": str(launch.seed)} | profile_environment(profile)
        with self.log.path.open("wb") as log:
            forked = launch.server and launch.server.start(launch.arguments(), environment, log)
            # In its own session, so that Ctrl-C reaches only the referee, which ends things in order.
            self._process = forked or subprocess.Popen(
                [*launch.program(), *launch.arguments()],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                env=environment,
                start_new_session=True,
            )
        assert self._process.stdin is not None and self._process.stdout is not None
        self._stdin, self._stdout = self._process.stdin, self._process.stdout
        self.pid = self._process.pid
        self.output_fd = self._stdout.fileno()
        os.set_blocking(self._stdin.fileno(), False)

    def send(self, lines: list[Json]) -> None:
        """Starts a step. The last line is its bare tick."""
        if self._tick:
            self._patience_s = max(STEP_S, (lines[-1]["tick"] - self._tick) * STEP_S_PER_TICK)
        self._tick = lines[-1]["tick"]
        self.lines_sent += len(lines)
        self._stepping = True
        self._unsent = memoryview(_encode_lines(lines))
        self._write()

    def receive(self) -> Answer:
        errors: list[ErrorLine] = []
        give_up_at = time.monotonic() + self._patience_s
        while True:
            decoded = self._next(give_up_at)
            if isinstance(decoded, Report):
                self._stepping = False
                return Answer(decoded, errors)
            if decoded.line == 0:
                raise GameError(decoded.error)
            if decoded.line == self.lines_sent:
                raise GameError(f"the game refused to step to tick {self._tick}: {decoded.error}")
            errors.append(decoded)

    def picture(self, seat: int) -> bytes:
        """A seat's picture as a PNG. Raises `RequestError` if the game cannot draw."""
        with self._drawing:
            self.lines_sent += 1
            self._unsent = memoryview(_encode_lines([{"report": Ask([], picture=seat)}]))
            self._write()
            decoded = self._next(time.monotonic() + self._patience_s)
        if isinstance(decoded, ErrorLine):
            raise RequestError(decoded.error)
        return decoded.picture

    def check_idle(self) -> None:
        """Checks whether the game has died, when `output_fd` was readable between steps."""
        with self._drawing:
            waiting = select.poll()
            waiting.register(self.output_fd, select.POLLIN)
            if waiting.poll(0):
                self._read()
            if self._lines:
                raise GameError(f"the game spoke out of turn: {_excerpt(self._lines[0])}")

    @property
    def has_hung_up(self) -> bool:
        return self._stdin.closed

    def hang_up(self) -> None:
        """Closes the game's stdin, which tells it to exit."""
        self._stdin.close()

    def wait(self) -> None:
        """Lets a game that is between steps exit by itself. Raises `GameError` unless it does so cleanly."""
        self.hang_up()
        if self._stepping:
            return
        patience_s = EXIT_S if self._interrupts.first is None else BRIEF_EXIT_S
        give_up_at = time.monotonic() + patience_s
        self._unsent = memoryview(b"")
        while self._ready(give_up_at) and os.read(self.output_fd, READ_BYTES):
            pass
        try:
            status = self._process.wait(max(0.0, give_up_at - time.monotonic()))
        except subprocess.TimeoutExpired:
            raise GameError(f"the game did not exit within {patience_s:g} s") from None
        if status != 0:
            raise GameError(self._cause_of_death())

    def kill(self) -> None:
        if self._process.poll() is None:
            # macOS gives the second for a group that has just died.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.pid, signal.SIGKILL)
            self._process.wait()
        self._stdin.close()
        self._stdout.close()

    def _next(self, give_up_at: float) -> Report | ErrorLine:
        while not self._lines:
            if not self._ready(give_up_at):
                raise GameError(f"the game gave no answer for tick {self._tick} in {self._patience_s:g} s")
            self._read()
        return _decode(self._lines.popleft())

    def _ready(self, give_up_at: float) -> bool:
        """Waits for output, feeding the game meanwhile: it may not read on until its error lines are read."""
        while (left_s := give_up_at - time.monotonic()) > 0:
            waiting = select.poll()
            waiting.register(self.output_fd, select.POLLIN)
            waiting.register(self._interrupts.fd, select.POLLIN)
            if self._unsent:
                waiting.register(self._stdin, select.POLLOUT)
            ready = dict(waiting.poll(min(left_s, STEP_S) * 1000))
            if self._interrupts.fd in ready:
                self._interrupts.check()
            if self._unsent:
                self._write()
            if self.output_fd in ready:
                return True
        return False

    def _write(self) -> None:
        try:
            self._unsent = self._unsent[self._stdin.write(self._unsent) or 0 :]
        except BrokenPipeError:
            # The game is gone, and its output will say why.
            self._unsent = memoryview(b"")

    def _read(self) -> None:
        data = os.read(self.output_fd, READ_BYTES)
        if not data:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(BRIEF_EXIT_S)
            raise GameError(self._cause_of_death())
        # `split` would look at each byte in turn, and take longer than decoding them.
        start = 0
        while (end := data.find(b"\n", start)) >= 0:
            if line := bytes(self._unread) + data[start:end]:
                self._lines.append(line)
            self._unread.clear()
            start = end + 1
        self._unread += data[start:]
        if len(self._unread) > MAX_LINE_BYTES:
            raise GameError(f"the game wrote a line of more than {MAX_LINE_BYTES >> 20} MiB")

    def _cause_of_death(self) -> str:
        status = self._process.returncode
        if status in (-signal.SIGKILL, -signal.SIGTERM, SIGNALLED + signal.SIGINT):
            # What it happened to log last is no cause. It takes SIGTERM for Ctrl-C.
            return f"the game {describe_exit(status)}: it was ended from outside"
        how = "closed its output" if status is None else describe_exit(status)
        said = self.log.last_words()
        return f"the game {how}{': ' if said else ''}{said}\nits log is {self.log.path}"


def profile_environment(profile: Path) -> dict[str, str]:
    """Keeps a game from the user's own settings, saves and mods."""
    config, data = str(profile / "config"), str(profile / "data")
    return {"NOVA_CONFIG_ROOT": config, "XDG_CONFIG_HOME": config, "XDG_DATA_HOME": data}


def describe_exit(status: int) -> str:
    return f"exited with status {status}" if status >= 0 else f"was killed by signal {-status}"


def _decode(line: bytes) -> Report | ErrorLine:
    try:
        return decode_report(line)
    except (msgspec.DecodeError, UnicodeError) as fault:
        with suppress(msgspec.DecodeError, UnicodeError):
            return decode_error_line(line)
        raise GameError(f"the game's answer is not a report ({fault}): {_excerpt(line)}") from None


def _excerpt(line: bytes) -> str:
    return clip(line[:1000].decode(errors="replace"), 120)
