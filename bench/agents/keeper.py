"""Runs as a script between the referee and an agent's program, and ends all that the program started.

Its arguments are the agent's stdin and stdout, as `FD,FD` or `-` for none and the log, and then the program.
It reports on stdout: `started PID` and then `exited STATUS`, or `failed REASON`. A byte on stdin asks the
agent to stop. EOF there kills it, so the agent does not outlive even a referee that was itself killed. So
does SIGTERM, after which there is no status to report.
"""

import os
import select
import signal
import sys
from contextlib import suppress

PR_SET_CHILD_SUBREAPER = 36


def main(given_streams: str, argv: list[str]) -> None:
    _adopt_orphans()
    signals, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
    for number in (signal.SIGCHLD, signal.SIGTERM):
        signal.signal(number, lambda *_: None)
    streams = [(os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0), (os.POSIX_SPAWN_DUP2, 2, 1)]
    given = [] if given_streams == "-" else list(map(int, given_streams.split(",")))
    for stream, fd in enumerate(given):
        streams[stream] = (os.POSIX_SPAWN_DUP2, fd, stream)
        os.set_inheritable(fd, False)
    try:
        agent = os.posix_spawnp(
            argv[0],
            argv,
            os.environ,
            file_actions=streams,
            setpgroup=0,
            setsigdef=(signal.SIGPIPE, signal.SIGXFSZ),
        )
    except OSError as error:
        _report(f"failed {error.strerror}")
        return
    for fd in given:
        os.close(fd)
    _report(f"started {agent}")
    status = _wait(agent, signals)
    _kill_the_rest(agent)
    if status is not None:
        _report(f"exited {status}")


def _adopt_orphans() -> None:
    """Makes this process a subreaper.

    On Linux a descendant whose parent dies then becomes our child, even if it left the process group.
    """
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0)))


def _wait(agent: int, signals: int) -> int | None:
    while True:
        pid, status = os.waitpid(-1, os.WNOHANG)
        if pid == agent:
            return os.waitstatus_to_exitcode(status)
        if pid:
            continue
        if signals in select.select([0, signals], [], [])[0]:
            if signal.SIGTERM in os.read(signals, 4096):
                return None
        elif os.read(0, 1):
            _signal_group(agent, signal.SIGTERM)
        else:
            return None


def _kill_the_rest(group: int) -> None:
    _signal_group(group, signal.SIGKILL)
    with suppress(ChildProcessError):
        while True:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                for child in _children():
                    os.kill(child, signal.SIGKILL)
                os.waitpid(-1, 0)


def _children() -> list[int]:
    from pathlib import Path

    children = []
    for stat in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            _state, parent, *_ = (stat / "stat").read_bytes().rpartition(b")")[2].split()
            if int(parent) == os.getpid():
                children.append(int(stat.name))
    return children


def _signal_group(group: int, number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, number)


def _report(line: str) -> None:
    with suppress(BrokenPipeError):
        os.write(1, f"{line}\n".encode())


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
