"""An agent's program as the referee holds it: under a keeper, with its output in a log of bounded size."""

import os
import signal
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

from bench.support.journal import Journal
from bench.support.masking import MaskedStream

LOG_HEAD_BYTES = 16 << 20
LOG_TAIL_BYTES = 64 << 10
READ_BYTES = 1 << 16
KEEPER_EXIT_S = 5.0


class AgentProcess:
    def __init__(
        self, argv: list[str], environment: dict[str, str], log_path: Path, streams: tuple[int, ...] = ()
    ) -> None:
        """`streams`, if given, become the agent's stdin and stdout, and are closed here."""
        self.pid: int | None = None
        self.status: int | None = None
        self.start_error: str | None = None
        self.gone = False
        self.log = Journal(log_path)
        self._logged_bytes = 0
        self._tail = b""
        self._masking = MaskedStream()
        keeper = str(Path(__file__).with_name("keeper.py"))
        self._keeper = subprocess.Popen(
            [sys.executable, "-I", "-S", keeper, ",".join(map(str, streams)) or "-", *argv],
            pass_fds=streams,
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=os.environ | environment,
            start_new_session=True,
        )
        for fd in streams:
            os.close(fd)
        assert self._keeper.stdin and self._keeper.stdout and self._keeper.stderr
        self._orders, self._reports, self._output = (
            self._keeper.stdin,
            self._keeper.stdout,
            self._keeper.stderr,
        )
        self.report_fd, self.output_fd = self._reports.fileno(), self._output.fileno()
        os.set_blocking(self.output_fd, False)

    def read_report(self) -> None:
        """Reads the keeper's report. Call it when `report_fd` is readable."""
        word, _, value = self._reports.readline().decode().strip().partition(" ")
        if word == "started":
            self.pid = int(value)
            return
        self.gone = True
        if word == "exited":
            self.status = int(value)
        elif word == "failed":
            self.start_error = value

    def read_output(self) -> bool:
        """Logs what the agent has printed. Returns False once there is nothing to read."""
        data = self._output.read(READ_BYTES)
        if data:
            self._write_log(self._masking.feed(data))
        return bool(data)

    def _write_log(self, data: bytes) -> None:
        """Keeps the start and the very end of what the agent prints."""
        room = max(0, LOG_HEAD_BYTES - self._logged_bytes)
        self.log.append(data[:room])
        self._tail = (self._tail + data[room:])[-LOG_TAIL_BYTES:]
        self._logged_bytes += len(data)

    def ask_to_stop(self) -> None:
        with suppress(BrokenPipeError):
            self._orders.write(b"\n")

    def kill(self) -> None:
        """Ends the agent and all that it started, and completes the log."""
        self._orders.close()
        try:
            self._keeper.wait(KEEPER_EXIT_S)
        except subprocess.TimeoutExpired:
            self._keeper.kill()
        if self._keeper.wait() != 0 and self.pid is not None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.pid, signal.SIGKILL)
        with self._reports, self._output, closing(self.log):
            for _ in range(LOG_HEAD_BYTES // READ_BYTES):
                if not self.read_output():
                    break
            self._write_log(self._masking.rest())
            left_out = self._logged_bytes - LOG_HEAD_BYTES - len(self._tail)
            self.log.append((b"\n[%d bytes left out]\n" % left_out if left_out > 0 else b"") + self._tail)
