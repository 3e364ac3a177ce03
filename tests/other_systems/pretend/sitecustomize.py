"""With this folder on PYTHONPATH, Voidhelm's own code sees the system that PRETEND names, win32 or darwin.

It is given that `sys.platform`, and none of the names, modules or arguments that the system lacks. The
libraries still see Linux, since that is where they run.
"""

import builtins
import os
import re
import subprocess
from sys import _getframe
from types import ModuleType

SYSTEM = os.environ["PRETEND"]
OURS = ("assets", "bench", "components", "content", "engine", "systems")
LINUX_ONLY = {
    "os": r"sched_[gs]etaffinity|pidfd_\w+|pipe2|eventfd\w*|memfd_create|\w+xattr|splice|posix_fa\w+"
    r"|O_TMPFILE|O_PATH|fdatasync|waitid",
    "select": r"epoll|EPOLL\w+",
    "signal": r"pidfd_\w+|sigtimedwait|sigwaitinfo",
    "socket": r"SO_PEERCRED|SCM_CREDENTIALS|SOCK_CLOEXEC|SOCK_NONBLOCK",
}
UNIX_ONLY = {
    "os": r"fork\w*|register_at_fork|killpg|[gs]et(e?[ug]id|pgid|pgrp|sid|priority)|wait[34]?|W[A-Z]{4,}"
    r"|posix_spawnp?|POSIX_\w+|EX_(?!OK)\w+|O_(NONBLOCK|NOFOLLOW|CLOEXEC|DIRECTORY|SYNC)|sysconf|uname|nice"
    r"|[gs]et_blocking|f?statvfs|[fl]?chown|fchmod|mkfifo|openpty|p(read|write)v?|sendfile|sched_\w+|lockf"
    r"|getloadavg",
    "select": r"poll|POLL\w+|select|PIPE_BUF",
    "signal": r"SIG(?!(INT|TERM|ABRT|FPE|ILL|SEGV)$)[A-Z0-9]+|alarm|pause|[gs]etitimer|pthread_\w+"
    r"|sig[iwp]\w+",
    "socket": r"AF_UNIX|(send|recv)_fds|SCM_\w+|CMSG_\w+",
    "mmap": r"MAP_\w+|PROT_\w+|MADV_\w+",
    "time": r"clock_\w+|CLOCK_\w+|tzset",
}
UNIX_MODULES = ("fcntl", "grp", "posix", "pty", "pwd", "readline", "resource", "syslog", "termios", "tty")
LACKING = [LINUX_ONLY, UNIX_ONLY] if SYSTEM == "win32" else [LINUX_ONLY]


def asked_by_us():
    caller = _getframe(1).f_back
    spec = caller and caller.f_globals.get("__spec__")
    return spec is not None and spec.name.partition(".")[0] in OURS


class Foreign(ModuleType):
    def __getattribute__(self, name):
        module = super().__getattribute__("__name__")
        if asked_by_us():
            if (module, name) == ("sys", "platform"):
                return SYSTEM
            if any(re.fullmatch(table.get(module, ""), name) for table in LACKING):
                raise AttributeError(f"{SYSTEM} has no {module}.{name}")
        return super().__getattribute__(name)


def windows_import(name, *arguments, real=builtins.__import__, **options):
    if name in UNIX_MODULES and asked_by_us():
        raise ModuleNotFoundError(f"{SYSTEM} has no module {name}")
    return real(name, *arguments, **options)


def windows_popen(self, *arguments, real=subprocess.Popen.__init__, **options):
    assert not (asked_by_us() and options.keys() & {"pass_fds", "preexec_fn"}), options
    real(self, *arguments, **options)


for each in ("sys", *UNIX_ONLY):
    __import__(each).__class__ = Foreign
if SYSTEM == "win32":
    builtins.__import__, subprocess.Popen.__init__ = windows_import, windows_popen
