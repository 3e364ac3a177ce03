"""One target under atheris, in this process, until its effort is spent. It goes on after a finding."""

import gc
import os
import resource
import signal
import sys
import tempfile
import time
import traceback
import warnings
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from hashlib import sha1
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import atheris
import msgspec

from tools.fuzz import PARSERS, WATCHED, Target, target

ROOT = Path(__file__).resolve().parents[2]
MOST_CPU_S_AN_INPUT = 20.0
MOST_MEMORY_BYTES = 2 << 30
MOST_INPUT_BYTES = 1 << 20
PARSER_GROWTH = 2
"""A parser's input may be so many times its longest seed. Longer ones are slow, and reach nothing new."""
BYTEWISE_SHARE = 0.15
FRESH_SHARE = 0.25
"""Of inputs that are one change from a seed. A corpus fills with what is refused at the first check."""


class Effort(NamedTuple):
    """The first that is reached ends the campaign."""

    seconds: float
    executions: float


class Hung(BaseException):
    """Not an `Exception`, so that no handler of the product's can take it for bad input."""


def _give_up(*_: object) -> None:
    raise Hung(f"one input took more than {MOST_CPU_S_AN_INPUT:g} s of CPU time")


class Campaign:
    def __init__(self, fuzzed: Target, effort: Effort, folder: Path, cleanup: ExitStack) -> None:
        self._target, self._effort, self._folder, self._cleanup = fuzzed, effort, folder, cleanup
        self._seeds = fuzzed.seeds()
        self._started_s = time.process_time()
        self._executions = self._accepted = 0
        self._findings: dict[str, Path] = {}

    def mutate(self, data: bytes, most_bytes: int, seed: int) -> bytes:
        rng = Random(seed)
        if rng.random() < FRESH_SHARE:
            return self._target.mutate(rng.choice(self._seeds), rng)[:most_bytes]
        if rng.random() < BYTEWISE_SHARE:
            return bytes(atheris.Mutate(data, min(most_bytes, len(data) + 64)))
        for _ in range(rng.choice((1, 1, 2, 4))):
            data = self._target.mutate(data, rng)
        return data[:most_bytes]

    def execute(self, data: bytes) -> None:
        self._executions += 1
        try:
            signal.setitimer(signal.ITIMER_PROF, MOST_CPU_S_AN_INPUT)
            self._accepted += self._target.run(data)
        except (Exception, Hung) as error:
            self._keep(data, error)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0.0)
        spent_s = time.process_time() - self._started_s
        if spent_s >= self._effort.seconds or self._executions >= self._effort.executions:
            self._finish()

    def _keep(self, data: bytes, error: BaseException) -> None:
        """One input for each kind of error at each place."""
        frames = traceback.extract_tb(error.__traceback__)
        ours = [each for each in frames if each.filename.startswith(str(ROOT)) and each.name != "_give_up"]
        place = [each for each in ours if "site-packages" not in each.filename][-1]
        kind = f"{type(error).__name__} at {Path(place.filename).relative_to(ROOT)}:{place.lineno}"
        if kind not in self._findings:
            path = self._findings[kind] = self._folder / f"finding-{sha1(data).hexdigest()[:8]}"
            path.write_bytes(data)
            path.with_suffix(".txt").write_text("".join(traceback.format_exception(error)), errors="replace")

    def _finish(self) -> None:
        """libFuzzer never returns, and counts only wall time."""
        self._cleanup.close()
        tally = {
            "cpu_s": round(time.process_time() - self._started_s),
            "executions": self._executions,
            "accepted": self._accepted,
            "findings": [f"{kind}: {path}" for kind, path in self._findings.items()],
        }
        print(msgspec.json.encode(tally).decode(), flush=True)
        os._exit(0)


def _watch(prefixes: tuple[str, ...]) -> Any:
    """atheris takes whole top-level packages, so the rest of each is left out by name."""
    packages = {prefix.partition(".")[0] for prefix in prefixes}
    files = (path.relative_to(ROOT) for package in packages for path in (ROOT / package).rglob("*.py"))
    modules = (".".join(path.with_suffix("").parts).removesuffix(".__init__") for path in files)
    others = [module for module in modules if not module.startswith(prefixes)]
    return atheris.instrument_imports(include=sorted(packages), exclude=others)


def main(name: str, effort: Effort, folder: Path) -> None:
    corpus, cleanup = folder / "corpus", ExitStack()
    corpus.mkdir(exist_ok=True)
    # The process ends with no finalizer run, so whatever a target keeps goes under this.
    tempfile.tempdir = cleanup.enter_context(tempfile.TemporaryDirectory())
    unwatched = cleanup.enter_context(Path(os.devnull).open("w"))  # noqa: SIM115
    cleanup.enter_context(redirect_stdout(unwatched))
    cleanup.enter_context(redirect_stderr(unwatched))
    # Left in force, for the modules that the product imports only when it needs them.
    cleanup.enter_context(_watch(WATCHED[name]))
    from tools.fuzz.oracle import own_profile

    cleanup.enter_context(own_profile())
    fuzzed = target(name)
    for number, seed in enumerate(seeds := fuzzed.seeds()):
        (corpus / f"seed-{number}").write_bytes(seed)
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY_BYTES, MOST_MEMORY_BYTES))
    # numpy only warns where plain floats would raise.
    warnings.simplefilter("error", RuntimeWarning)
    signal.signal(signal.SIGPROF, _give_up)
    gc.freeze()
    campaign = Campaign(fuzzed, effort, folder, cleanup)
    most_bytes = PARSER_GROWTH * max(map(len, seeds)) if name in PARSERS else MOST_INPUT_BYTES
    flags = [f"-max_len={most_bytes}", f"-artifact_prefix={folder}/", "-mutate_depth=2"]
    atheris.Setup([name, str(corpus), *flags], campaign.execute, custom_mutator=campaign.mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    main(sys.argv[1], Effort(float(sys.argv[2]), float(sys.argv[3])), Path(sys.argv[4]))
