"""Kills a play's or a sweep's processes and fills its disk, at random moments, and checks what is left.

A trial's seed fixes the command, the fault and how far through it falls. The small disks are mounted, so
run this under `unshare -Urm`, which lets any user mount what nobody else sees. Linux only.
"""

import argparse
import itertools
import json
import os
import resource
import shlex
import signal
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from bench.runs.audit import read_events
from bench.support.errors import BenchError
from bench.sweep.index import read_index

AGENT = """
from bench.client import Client, press
with Client() as ship:
    # It goes by the tick, so that a resumed run takes the same steps.
    if (view := ship.observe())["tick"] == 1:
        wires = "flight.main_drive", "targeting.combat_stance", "targeting.radar_hold"
        view = ship.act(*map(press, wires), ticks=3)
    while view["tick"] < 200 and not view["over"]:
        view = ship.act(ticks=3)
        print(view["tick"], "." * 200, flush=True)
    ship.finish()
"""
SEAT = ("--agent", "cmd:" + shlex.join([sys.executable, "-c", AGENT]), "--out", "out")
COMMANDS = {
    "play": ("play", "hunt", "--seed", "0", *SEAT),
    "sweep": ("run", "hunt", "--seeds", "0-1", "--jobs", "2", *SEAT),
}
# Each role by an argument of its command line. In a play, the command is the referee.
ROLES = {
    "keeper": "-I",
    "agent": AGENT,
    "game": "--channel",
    "server": "fork-server",
    "referee": "bench.sweep.runner",
}
VICTIMS = {"play": ("game", "agent", "keeper", "command"), "sweep": (*ROLES, "command")}
SIGNALS = ("SIGKILL", "SIGTERM")
DISK_FAULTS = ("full disk", "briefly full disk", "no inodes", "file size limit")
SMALL_DISK = "size=4m,nr_inodes=200"
BRIEF_SHARE = 0.15
POLL_S = 0.005
PATIENCE_S = 60.0


class Trial(NamedTuple):
    command: str
    fault: str
    """A signal, or one of `DISK_FAULTS`."""
    victim: str
    share: float
    """How far through an undisturbed run it falls: of its time, or of its audit for a file size limit."""

    @classmethod
    def drawn(cls, seed: int) -> "Trial":
        dice = Random(seed)
        command = dice.choice(("play", "play", "sweep"))
        if dice.random() < 1 / 3:
            return cls(command, dice.choice(DISK_FAULTS), "", dice.random())
        if dice.random() < 0.1:
            return cls(command, "SIGTERM", "all", dice.random())
        return cls(command, dice.choice(SIGNALS), dice.choice(VICTIMS[command]), dice.random())


@dataclass
class Undisturbed:
    seconds: float
    audit_bytes: int
    hashes: dict[int, list[str]]
    """Of each step, by seed."""


class Broken(Exception):
    """A promise of the bench's did not hold."""


class TooLate(Exception):
    """The command, or its victim, had ended before the fault."""


def _expect(holds: object, otherwise: str) -> None:
    if not holds:
        raise Broken(otherwise)


def _start(folder: Path, *argv: str, **options: Any) -> "subprocess.Popen[str]":
    (folder / "tmp").mkdir(exist_ok=True)
    path = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(Path(__file__).parents[1])]))
    return subprocess.Popen(
        [sys.executable, "-m", "bench", *argv, "--ui", "quiet"],
        cwd=folder,
        env=os.environ | {"TMPDIR": str(folder / "tmp"), "PYTHONPATH": path, "PYTHONDONTWRITEBYTECODE": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        **options,
    )


def _finish(command: "subprocess.Popen[str]") -> str:
    try:
        said = command.communicate(timeout=PATIENCE_S)[0]
    except subprocess.TimeoutExpired:
        raise Broken("the command hangs") from None
    _expect("Traceback" not in said, f"a traceback:\n{said}")
    return said


def _family(folder: Path) -> dict[int, str]:
    """The role of each process that a command started, orphans too: they alone work in its folder."""
    family = {}
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if (process / "cwd").readlink() == folder:
                argv = (process / "cmdline").read_text().split("\0")
                role = next((role for role in ROLES if ROLES[role] in argv), "")
                # A forked game has its server's command line, and is in its session.
                is_forked = role == "server" and os.getsid(int(process.name)) != int(process.name)
                family[int(process.name)] = "game" if is_forked else role
    return family


def _signal(pids: list[int], name: str) -> None:
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.Signals[name])


def _strike(trial: Trial, command: "subprocess.Popen[str]", folder: Path) -> None:
    """A victim that has not started yet is waited for."""
    while command.poll() is None:
        roles = _family(folder) | {command.pid: "command"}
        if pids := [pid for pid, role in roles.items() if trial.victim in (role, "all")]:
            _signal(pids[::-1] if trial.victim == "all" else pids[:1], trial.fault)
            return
        time.sleep(POLL_S)
    raise TooLate


def _fill(fault: str, ballast: Path) -> None:
    with suppress(OSError):
        for number in itertools.count():
            (ballast / str(number)).write_bytes(b"" if fault == "no inodes" else bytes(1 << 20))


def _empty(ballast: Path) -> None:
    for file in ballast.iterdir():
        file.unlink()


def _disturb(trial: Trial, usual: Undisturbed, folder: Path) -> tuple[int, str]:
    """The command's exit status and output."""
    (ballast := folder / "ballast").mkdir()
    if trial.fault == "file size limit":
        most = int(trial.share * usual.audit_bytes)
        limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (most, most))
        command = _start(folder, *COMMANDS[trial.command], preexec_fn=limit)
    else:
        command = _start(folder, *COMMANDS[trial.command])
        time.sleep(trial.share * usual.seconds)
        if trial.fault in SIGNALS:
            _strike(trial, command, folder)
        elif command.poll() is not None:
            raise TooLate
        else:
            _fill(trial.fault, ballast)
        if trial.fault == "briefly full disk":
            time.sleep(BRIEF_SHARE * usual.seconds)
            _empty(ballast)
    said = _finish(command)
    _empty(ballast)
    return command.returncode, said


def _steps(audit: Path) -> tuple[int | None, list[str], bool]:
    """The seed, the state's hash after each step, and whether the audit has its end."""
    events = list(read_events(audit))
    hashes = [event["state_hash"] for event in events if event["event"] == "channel_in"]
    marks = [event["event"] for event in events if event["event"] in ("run_end", "run_resume")]
    return events[0]["seed"] if events else None, hashes, marks[-1:] == ["run_end"]


def _check_run(run: Path, usual: Undisturbed, folder: Path) -> bool:
    """Whether the run's score stands as a result."""
    seed, hashes, ended = _steps(run / "audit.jsonl")
    score = json.loads((run / "score.json").read_bytes()) if (run / "score.json").exists() else {}
    result = score.get("ended_by") == "finish"
    whole = usual.hashes[seed or 0]
    _expect(hashes == whole[: len(hashes)], f"{run} has steps that were never played")
    _expect(not result or (ended and hashes == whole), f"{run} is scored, though its audit is cut short")
    if hashes and (hashes != whole or not ended):
        said = _finish(_start(folder, "replay", str(run)))
        verdict = "replay_match" if ended else "every step that it has matches"
        _expect(verdict in said, f"{run} does not replay as far as it goes:\n{said}")
    return result


def _check_resume(usual: Undisturbed, folder: Path) -> None:
    """However a play was stopped, it goes on to the run that it would have been."""
    resumed = _start(folder, *COMMANDS["play"], "--resume")
    said = _finish(resumed)
    _expect(resumed.returncode == 0, f"the play does not resume:\n{said}")
    _expect(_check_run(folder / "out", usual, folder), f"the resumed play has no result:\n{said}")
    said = _finish(_start(folder, "replay", "out"))
    _expect("replay_match" in said, f"the resumed play does not replay:\n{said}")


def _check_sweep(usual: Undisturbed, folder: Path) -> bool:
    """Whether every run had been played. If not, the sweep is resumed, and then they must be."""
    out = folder / "out"
    counted = read_index(out / "index.json").runs if (out / "index.json").exists() else []
    if not (whole := len(counted) == len(usual.hashes)):
        resumed = _start(folder, *COMMANDS["sweep"])
        said = _finish(resumed)
        _expect(resumed.returncode == 0, f"the sweep does not resume:\n{said}")
    index = read_index(out / "index.json")
    _expect([run.seed for run in index.runs] == [*usual.hashes], "a run is missing, or counted twice")
    for run in index.runs:
        _expect(_check_run(out / run.dir, usual, folder), f"{run.dir} is broken, and counts")
    for audit in out.glob("failures/*/*/*/audit.jsonl"):
        _check_run(audit.parent, usual, folder)
    return whole


def _check(trial: Trial, usual: Undisturbed, folder: Path) -> str:
    status, said = _disturb(trial, usual, folder)
    give_up_at = time.monotonic() + PATIENCE_S
    while left := _family(folder):
        _expect(time.monotonic() < give_up_at, f"processes are left: {left}")
        time.sleep(POLL_S)
    _expect(not (litter := [*(folder / "tmp").iterdir()]), f"temporary files are left: {litter}")
    _expect(status != 1 or "error: " in said or "Unfinished" in said, f"no cause is given:\n{said}")
    if trial.command == "sweep":
        whole = _check_sweep(usual, folder)
    else:
        whole = (folder / "out/audit.jsonl").exists() and _check_run(folder / "out", usual, folder)
        if not whole and (folder / "out/audit.jsonl").exists():
            _check_resume(usual, folder)
    _expect(whole or status, f"a broken run exits with status 0:\n{said}")
    return "whole" if whole else "stopped"


def run_trial(trial: Trial, usual: Undisturbed) -> str:
    """`whole` if the fault changed no result, and `stopped` if it cost one. Raises `Broken`."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="chaos-"))).resolve()
        if trial.fault in DISK_FAULTS and trial.fault != "file size limit":
            subprocess.check_call(["mount", "-t", "tmpfs", "-o", SMALL_DISK, "tmpfs", folder])
            stack.callback(subprocess.check_call, ["umount", "--lazy", folder])
        stack.callback(lambda: _signal([*_family(folder)], "SIGKILL"))
        try:
            return _check(trial, usual, folder)
        except (BenchError, json.JSONDecodeError) as error:
            raise Broken(f"a file cannot be read: {error}") from None
        except TooLate:
            _expect(trial.share > POLL_S, "the fault never finds its moment")
    return run_trial(trial._replace(share=trial.share / 2), usual)


def undisturbed(command: str) -> Undisturbed:
    with TemporaryDirectory(prefix="chaos-") as name:
        began = time.monotonic()
        started = _start(Path(name), *COMMANDS[command])
        said = _finish(started)
        seconds, audits = time.monotonic() - began, sorted(Path(name).rglob("audit.jsonl"))
        _expect(started.returncode == 0, f"the {command} fails by itself:\n{said}")
        hashes = {seed or 0: steps for seed, steps, _ in map(_steps, audits)}
        return Undisturbed(seconds, audits[0].stat().st_size, hashes)


def _trials(seeds: range) -> Iterator[tuple[Trial, str]]:
    usual: dict[str, Undisturbed] = {}
    for number, seed in enumerate(seeds):
        if number % 25 == 0:  # The machine's load drifts, and the faults should fall all through a run.
            usual = {command: undisturbed(command) for command in COMMANDS}
        trial = Trial.drawn(seed)
        try:
            yield trial, run_trial(trial, usual[trial.command])
        except Broken as broken:
            print(f"seed {seed}, {trial}: {broken}", flush=True)
            yield trial, "BROKEN"


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m tools.chaos",
        description=__doc__,
        epilog="examples:\n  python -m tools.chaos\n  python -m tools.chaos --seed 17 --trials 1",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--trials", type=int, default=300, metavar="N", help="(default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="of the first trial")
    options = parser.parse_args()
    counts: dict[str, Counter[str]] = {}
    for trial, ending in _trials(range(options.seed, options.seed + options.trials)):
        for row in (f"{trial.command}: {trial.fault} {trial.victim}", "total"):
            counts.setdefault(row, Counter())[ending] += 1
    for row, endings in sorted(counts.items()):
        print(f"{row:<32}" + "".join(f"{endings[end]:>5} {end}" for end in ("whole", "stopped", "BROKEN")))
    return int(any(endings["BROKEN"] for endings in counts.values()))


if __name__ == "__main__":
    sys.exit(main())
