"""`--isolate`: runs an agent's program under bubblewrap, with its socket, its code and little else."""

import os
import shutil
import site
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from msgspec import Struct

from bench.support.errors import BenchError
from components.text import first_line
from engine.protocol.release import ROOT

SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64")
ETC = ("alternatives", "ld.so.cache", "localtime", "nsswitch.conf", "passwd", "group", "hosts")
ETC_FOR_NETWORK = ("resolv.conf", "ssl/certs", "ssl/openssl.cnf", "pki/tls/certs", "pki/ca-trust")
PACKAGES = ("assets", "bench", "components", "content", "engine", "systems")
INSTALLATION = ("lib", "lib64", "pyvenv.cfg")
"""What an interpreter needs from beside its own folder."""
MOST_LINKS = 40
BLANK: tuple[str, ...] = ("--tmpfs",)
# Root keeps its capabilities unless they are dropped, and with them could take a mount off what it hides.
CONFINED = ("--unshare-all", "--die-with-parent", "--cap-drop", "ALL")
OWN_SYSTEM = ("--proc", "/proc", "--dev", "/dev")
"""They are mounted last, so that no shared folder brings the real ones."""


class Isolation(Struct, frozen=True):
    network: bool = False
    shared: tuple[str, ...] = ()
    """Files and folders that the agent may read, besides its own."""
    hidden: tuple[str, ...] = ()
    """What it may not, even inside a folder that it can read."""


@cache
def bubblewrap() -> str:
    """The path of a bubblewrap that has been seen to work."""
    if (found := shutil.which("bwrap")) is None:
        raise BenchError("--isolate needs bubblewrap, which runs only on Linux: apt-get install bubblewrap")
    trial = [found, *CONFINED, *_mounts(map(Path, SYSTEM), [], []), *OWN_SYSTEM, "/bin/sh", "-c", ":"]
    done = subprocess.run(trial, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    if done.returncode:
        said = first_line(done.stderr.strip()) or f"it exited with status {done.returncode}"
        raise BenchError(f"--isolate cannot be used, because bubblewrap does not work here: {said}")
    return found


def confined(argv: list[str], isolation: Isolation, own: Iterable[Path], hidden: Iterable[Path]) -> list[str]:
    """The command that runs `argv` isolated. It can read the files in `own`, and none in `hidden`."""
    etc = [Path("/etc", name) for name in ETC + ETC_FOR_NETWORK * isolation.network]
    shared = [*map(Path, isolation.shared)]
    shown = [*map(Path, SYSTEM), *etc, *_python(), *own, *shared]
    # The referee's own scratch folders hold the seed, and the other seats' sockets.
    temporary = [Path("/tmp"), Path(tempfile.gettempdir())]
    private = [
        path
        for path in (Path.home(), Path.cwd())
        if not any(map(path.is_relative_to, map(_absolute, shared)))
    ]
    mounts = _mounts(shown, temporary + private, [*temporary, *hidden, *map(Path, isolation.hidden)])
    network = ["--share-net"] if isolation.network else []
    settings = ["--chdir", str(Path.cwd()), "--unsetenv", "NOVA_SEED"]
    return [bubblewrap(), *CONFINED, *network, *mounts, *OWN_SYSTEM, *settings, "--", *argv]


def installation(program: Path) -> Iterator[Path]:
    """An interpreter and its libraries, along each link that leads to it."""
    for _ in range(MOST_LINKS):
        yield program
        if program.parent.name == "bin":
            yield from (program.parent, *(program.parent.parent / name for name in INSTALLATION))
        if not program.is_symlink():
            return
        program = _absolute(program.parent / program.readlink())


def _python() -> Iterator[Path]:
    """This Python, its packages and Voidhelm's. Not the checkout, which may hold runs."""
    yield from installation(Path(sys.executable))
    yield from (Path(sys.base_prefix, name) for name in INSTALLATION)
    yield from (Path(entry) for entry in sys.path if entry.endswith(("site-packages", "dist-packages")))
    yield Path(site.getusersitepackages())
    yield from (ROOT / name for name in PACKAGES)


def _mounts(shown: Iterable[Path], blank: list[Path], hidden: list[Path]) -> list[str]:
    """Bubblewrap's flags for a file system of the `shown` paths, read-only.

    A `blank` folder is empty and writable, unless it is itself shown. The deeper of two paths decides.
    """
    sources = {_absolute(path): path.resolve() for path in shown if path.exists()}
    covers = {
        place / secret.relative_to(source): BLANK if secret.is_dir() else ("--ro-bind", os.devnull)
        for secret in (path.resolve() for path in hidden if path.exists())
        for place, source in [*sources.items(), *((source, source) for source in sources.values())]
        if secret.is_relative_to(source)
    }
    flags = {path: BLANK for path in map(_absolute, blank) if path.parent != path} | covers
    for place in sorted(sources.keys() - covers.keys(), key=lambda place: (len(place.parts), place)):
        holder = next((parent for parent in place.parents if parent in flags), None)
        bind = ("--ro-bind", str(sources[place]))
        if holder is None or flags[holder] == BLANK:
            flags[place] = bind
        else:
            # It is there already. If it is a link, on which nothing can be mounted, its target must be too.
            flags.setdefault(sources[place], bind)
    in_order = sorted(flags, key=lambda place: len(place.parts))
    return [word for place in in_order for word in (*flags[place], str(place))]


def _absolute(path: Path) -> Path:
    return Path(os.path.normpath(path.absolute()))
