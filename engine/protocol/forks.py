"""The fork server: a process that has imported and loaded the game once, and forks for each game to play.

It is `python -m engine fork-server`, with a Unix socket for its stdin. A request is one byte that carries the
new game's stdin, stdout and stderr, and then a `Request` as a line of JSON. The server answers with a line
for the game's pid and, when the game has ended, one for its exit status. So it has one game at a time.
It exits at the end of its input. With `--no-stock` it only imports, and each game loads the content it needs.
"""

import atexit
import json
import os
import socket
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple, NoReturn

STREAMS = 3


class Request(NamedTuple):
    arguments: list[str]
    environment: dict[str, str]
    folder: str
    """The working directory."""


def send(server: socket.socket, request: Request, streams: list[int]) -> None:
    socket.send_fds(server, [b"\n"], streams)
    server.sendall(json.dumps(request).encode() + b"\n")


def serve(main: Callable[[], int | None]) -> None:
    """Each game runs `main`, with its arguments in `sys.argv`. Nothing that a game does reaches the next."""
    with socket.socket(fileno=os.dup(0)) as client, suppress(ConnectionError):
        while streams := socket.recv_fds(client, 1, STREAMS)[1]:
            with client.makefile("rb") as lines:
                line = lines.readline()
            if not line.endswith(b"\n"):
                return
            if not (pid := os.fork()):
                client.close()
                _run(main, Request(*json.loads(line)), streams)
            # A group of its own, before the client hears of it, so that a kill reaches all that it starts.
            os.setpgid(pid, pid)
            for fd in streams:
                os.close(fd)
            client.sendall(b"%d\n" % pid)
            client.sendall(b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))


def _run(main: Callable[[], int | None], request: Request, streams: list[int]) -> NoReturn:
    """Becomes the game, and ends as Python would, but without taking apart all that the server has loaded."""
    status: object = 1
    try:
        for number, fd in enumerate(streams):
            os.dup2(fd, number)
            os.close(fd)
        os.chdir(request.folder)
        for name in os.environ.keys() - request.environment.keys():
            del os.environ[name]
        os.environ.update(request.environment.items() - os.environ.items())
        sys.argv[1:] = request.arguments
        status = main()
    except SystemExit as stop:
        status = stop.code
    except BaseException:
        traceback.print_exc()
    finally:
        try:
            if not isinstance(status, int | None):
                print(status, file=sys.stderr)
            atexit._run_exitfuncs()
            sys.stdout.flush()
            sys.stderr.flush()
        finally:
            os._exit(status if isinstance(status, int) else int(status is not None))
