"""Starts games from a fork server, which spares each one Python's start-up and the loading of the content."""

import os
import select
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from typing import IO

from engine.protocol import forks

CAN_FORK = sys.platform == "linux"
"""On macOS a process may not fork once it has used the system's frameworks, as numpy does."""
ENGINE = [sys.executable, "-P", "-m", "engine"]
ANSWER_S = 120.0


class ForkedGame:
    """As much of `subprocess.Popen` as `GameProcess` uses, for a game that is the server's child."""

    def __init__(self, server: socket.socket, request: forks.Request, log: IO[bytes]) -> None:
        """Raises `OSError` if the server gives no game."""
        self.returncode: int | None = None
        self._server = server
        (its_input, to_game), (from_game, its_output) = os.pipe(), os.pipe()
        self.stdin, self.stdout = os.fdopen(to_game, "wb", 0), os.fdopen(from_game, "rb", 0)
        try:
            forks.send(server, request, [its_input, its_output, log.fileno()])
            self.pid = self._hear()
        except OSError:
            self.stdin.close()
            self.stdout.close()
            raise
        finally:
            os.close(its_input)
            os.close(its_output)

    def poll(self) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            self.wait(0.0)
        return self.returncode

    def wait(self, timeout: float | None = None) -> int:
        if self.returncode is None:
            waiting = select.poll()
            waiting.register(self._server, select.POLLIN)
            if not waiting.poll(None if timeout is None else timeout * 1000):
                raise subprocess.TimeoutExpired(ENGINE, timeout or 0.0)
            try:
                self.returncode = self._hear()
            except OSError:
                # The server was killed, and nobody else will tell us when its game has gone.
                with suppress(ProcessLookupError):
                    os.killpg(self.pid, signal.SIGKILL)
                self.returncode = -signal.SIGKILL
        return self.returncode

    def _hear(self) -> int:
        line = b""
        while not line.endswith(b"\n"):
            if not (byte := self._server.recv(1)):
                raise ConnectionResetError
            line += byte
        return int(line)


class ForkServer:
    """The referee's side of a fork server. It starts one for the first game, and again if that has died.

    The server ends by itself when we do.
    """

    def __init__(self, *, for_one_game: bool = False) -> None:
        """One that is `for_one_game` starts now, to import the game while we import the referee."""
        self._argv = [*ENGINE, "fork-server", *(["--no-stock"] if for_one_game else [])]
        self._process: subprocess.Popen[bytes] | None = None
        self._rules: str | None = None
        self._game: ForkedGame | None = None
        if for_one_game and CAN_FORK:
            self._launch()

    def expect(self, rules: str) -> None:
        """Takes the digest of the rules that are now installed, and drops a process that loaded others."""
        if rules != self._rules:
            self.close()
            self._rules = rules

    def start(self, arguments: list[str], environment: dict[str, str], log: IO[bytes]) -> ForkedGame | None:
        """Forks a game.

        None if the game must be started afresh, which also puts the cause of any fault in its own log.
        """
        if not CAN_FORK or (self._game and self._game.returncode is None):
            return None
        if self._process is None or self._process.poll() is not None:
            self._launch()
        try:
            self._game = ForkedGame(self._socket, forks.Request(arguments, environment, os.getcwd()), log)  # noqa: PTH109
        except OSError:
            self.close()
        return self._game

    def close(self) -> None:
        if self._process is not None:
            self._socket.close()
            self._process.kill()
            self._process.wait()
        self._process = self._game = None

    def _launch(self) -> None:
        self.close()
        ours, its = socket.socketpair()
        ours.settimeout(ANSWER_S)
        with its:
            self._process = subprocess.Popen(
                self._argv,
                stdin=its.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
        self._socket = ours
