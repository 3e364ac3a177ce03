"""Kills a command's processes and fills its disk, at random moments, and checks what is left.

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
from zipfile import ZipFile

from bench.runs.audit import read_events
from bench.support.errors import BenchError
from bench.sweep.index import read_index
from engine.protocol.files import DRAFTS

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
    if not view["over"]:
        ship.finish()
"""
TRADER = """
from bench.client import Client, order
with Client() as ship:
    if (view := ship.observe())["tick"] == 1:
        view = ship.act(order("approach", target="depot"), ticks=60)
    while "station" not in view:
        view = ship.act(ticks=60)
    while view["me"]["cargo"]["credits"] > 500 and not view["over"]:
        view = ship.act(order("buy", item="HullPlate"), order("add", part="light_hull_section"), ticks=1)
    ship.finish()
"""
PORT = {
    "port.bundle.ron": '(content: ["port.content.ron"])',
    "port.content.ron": """[Scenario((id: "port", events: [(name: OnStart, actions: [
        SpawnScenarioObject((base: (id: "depot", position: (0, 0, 0)),
            kind: Station((design: Prototype("block_waystation"), allegiance: Player)))),
        SpawnScenarioObject((base: (id: "player", position: (-250, 0, 0)),
            kind: Spaceship((design: Prototype(id: "mining_tug"), controller: Player(()), credits: 2500)))),
    ])]))]""",
}
"""A mod, which each trial has as a folder and as a zip."""
MARK = "chaos-agent"
PILOT, MERCHANT = ("cmd:" + shlex.join([sys.executable, "-c", code, MARK]) for code in (AGENT, TRADER))
DUEL, OUT = ("arena:duel", "--ticks", "150"), ("--out", "out")
PLAYS = {
    "play": ("play", "hunt", "--seed", "0", "--agent", PILOT, *OUT),
    "trade": ("play", "port.zip", "--seed", "0", "--agent", MERCHANT, *OUT),
    "match": ("match", *DUEL, "--seed", "0", "--seat", PILOT, "--seat", "rung:3", *OUT),
}
SWEEPS = {
    "sweep": ("run", "hunt", "--seeds", "0-1", "--jobs", "2", "--agent", PILOT, *OUT),
    "ladder": ("ladder", *DUEL, "--seeds", "0", "--jobs", "2", "--agent", PILOT, "--agent", "rung:3", *OUT),
}
REWRITES = {"pack": ("content", "pack", "port"), "fmt": ("content", "fmt", "port")}
REWRITTEN = {"pack": "port.zip", "fmt": "port/port.content.ron"}
COMMANDS = PLAYS | SWEEPS | REWRITES
# Each role by an argument of its command line. In a play, the command is the referee.
ROLES = {
    "keeper": "-I",
    "agent": MARK,
    "game": "--channel",
    "server": "fork-server",
    "referee": "bench.sweep.runner",
}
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
    """How far through an undisturbed run it falls: of its time, or of its file for a file size limit."""

    @classmethod
    def drawn(cls, seed: int) -> "Trial":
        dice = Random(seed)
        command = dice.choice((*PLAYS, "match", *SWEEPS, dice.choice([*REWRITES])))
        # A rewrite takes a millisecond, which no kill would find.
        if command in REWRITES or dice.random() < 1 / 3:
            return cls(command, dice.choice(DISK_FAULTS), "", dice.random())
        if dice.random() < 0.1:
            return cls(command, "SIGTERM", "all", dice.random())
        victims = ROLES if command in SWEEPS else ("game", "agent", "keeper")
        return cls(command, dice.choice(SIGNALS), dice.choice((*victims, "command")), dice.random())

    @property
    def may_forfeit(self) -> bool:
        """In a match, a seat whose agent is killed has lost, and that is a result."""
        return self.victim in ("agent", "keeper")


Steps = dict[int, list[str]]
"""By seat, the state's hash after each step."""


@dataclass
class Undisturbed:
    seconds: float
    written: bytes
    """An audit, or the file that is rewritten."""
    steps: dict[tuple[int, str], Steps]
    """By seed and agents."""


class Broken(Exception):
    """A promise of the bench's did not hold."""


class TooLate(Exception):
    """The command, or its victim, had ended before the fault."""


def _expect(holds: object, otherwise: str) -> None:
    if not holds:
        raise Broken(otherwise)


def _furnish(folder: Path) -> None:
    (folder / "port").mkdir()
    with ZipFile(folder / "port.zip", "w") as archive:
        for name, text in PORT.items():
            (folder / "port" / name).write_text(text)
            archive.writestr(name, text)


def _start(folder: Path, *argv: str, **options: Any) -> "subprocess.Popen[str]":
    (folder / "tmp").mkdir(exist_ok=True)
    path = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(Path(__file__).parents[1])]))
    program = ("engine", *argv) if argv[0] == "content" else ("bench", *argv, "--ui", "quiet")
    return subprocess.Popen(
        [sys.executable, "-m", *program],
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
        most = int(trial.share * len(usual.written))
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


def _steps(audit: Path) -> tuple[tuple[int, str], Steps, bool]:
    """Its seed and agents, its steps, and whether it has its end."""
    events, steps = list(read_events(audit)), Steps()
    for event in events:
        if event["event"] == "channel_in":
            steps.setdefault(event.get("seat", 0), []).append(event["state_hash"])
    marks = [event["event"] for event in events if event["event"] in ("run_end", "run_resume")]
    return (events[0]["seed"], events[0]["agent"]) if events else (0, ""), steps, marks[-1:] == ["run_end"]


def _check_run(run: Path, trial: Trial, usual: Undisturbed, folder: Path) -> bool:
    """Whether the run's score stands as a result."""
    key, steps, ended = _steps(run / "audit.jsonl")
    score = json.loads((run / "score.json").read_bytes()) if (run / "score.json").exists() else {}
    result, forfeits = bool(score) and not score["unfinished"], score.get("forfeits", ())
    whole = usual.steps.get(key, {})
    for seat, hashes in steps.items():
        _expect(hashes == whole[seat][: len(hashes)], f"{run} has steps that were never played")
    _expect(not (result and forfeits) or trial.may_forfeit, f"{run} is forfeited for no fault of a seat's")
    is_played = all(steps.get(seat) == hashes for seat, hashes in whole.items() if seat not in forfeits)
    _expect(not result or (ended and is_played), f"{run} is scored, though its audit is cut short")
    if steps and (steps != whole or not ended):
        said = _finish(_start(folder, "replay", str(run)))
        verdict = "replay_match" if ended else "every step that it has matches"
        _expect(verdict in said, f"{run} does not replay as far as it goes:\n{said}")
    return result


def _check_play(trial: Trial, usual: Undisturbed, folder: Path) -> bool:
    """Whether it had a result. However it was stopped, it goes on to the run that it would have been."""
    if not (folder / "out/audit.jsonl").exists():
        return False
    if _check_run(folder / "out", trial, usual, folder):
        return True
    resumed = _start(folder, *COMMANDS[trial.command], "--resume")
    said = _finish(resumed)
    _expect(resumed.returncode == 0, f"the play does not resume:\n{said}")
    _expect(_check_run(folder / "out", trial, usual, folder), f"the resumed play has no result:\n{said}")
    said = _finish(_start(folder, "replay", "out"))
    _expect("replay_match" in said, f"the resumed play does not replay:\n{said}")
    return False


def _check_sweep(trial: Trial, usual: Undisturbed, folder: Path) -> bool:
    """Whether every run had been played. If not, the sweep is resumed, and then they must be."""
    out = folder / "out"
    counted = read_index(out / "index.json").runs if (out / "index.json").exists() else []
    if not (whole := len(counted) == len(usual.steps)):
        resumed = _start(folder, *COMMANDS[trial.command])
        said = _finish(resumed)
        _expect(resumed.returncode == 0, f"the sweep does not resume:\n{said}")
    index = read_index(out / "index.json")
    keys = sorted(_steps(out / run.dir / "audit.jsonl")[0] for run in index.runs)
    _expect(keys == sorted(usual.steps), "a run is missing, or counted twice")
    for run in index.runs:
        _expect(_check_run(out / run.dir, trial, usual, folder), f"{run.dir} is broken, and counts")
    for audit in out.glob("failures/*/*/*/audit.jsonl"):
        _check_run(audit.parent, trial, usual, folder)
    return whole


def _check_rewrite(file: Path, before: bytes, usual: Undisturbed) -> bool:
    """Whether the file is the new one. If not, it must be the old one."""
    _expect(file.read_bytes() in (before, usual.written), f"{file.name} is neither the old nor the new")
    _expect(not (drafts := [*file.parent.glob(DRAFTS)]), f"drafts are left: {drafts}")
    return file.read_bytes() == usual.written


def _check(trial: Trial, usual: Undisturbed, folder: Path) -> str:
    _furnish(folder)
    before = {command: (folder / name).read_bytes() for command, name in REWRITTEN.items()}
    status, said = _disturb(trial, usual, folder)
    give_up_at = time.monotonic() + PATIENCE_S
    while left := _family(folder):
        _expect(time.monotonic() < give_up_at, f"processes are left: {left}")
        time.sleep(POLL_S)
    _expect(not (litter := [*(folder / "tmp").iterdir()]), f"temporary files are left: {litter}")
    causes = ("error: ", "Unfinished", "cannot be ")
    _expect(status != 1 or any(cause in said for cause in causes), f"no cause is given:\n{said}")
    if trial.command in REWRITES:
        whole = _check_rewrite(folder / REWRITTEN[trial.command], before[trial.command], usual)
    else:
        whole = (_check_sweep if trial.command in SWEEPS else _check_play)(trial, usual, folder)
    _expect(whole or status, f"a broken run exits with status 0:\n{said}")
    return "whole" if whole else "stopped"


def run_trial(trial: Trial, usual: Undisturbed) -> str:
    """`whole` if every run has a result in spite of the fault, or else `stopped`. Raises `Broken`."""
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
        _furnish(Path(name))
        began = time.monotonic()
        started = _start(Path(name), *COMMANDS[command])
        said = _finish(started)
        seconds, audits = time.monotonic() - began, sorted(Path(name).rglob("audit.jsonl"))
        _expect(started.returncode == 0, f"the {command} fails by itself:\n{said}")
        written = Path(name, REWRITTEN[command]) if command in REWRITES else audits[0]
        return Undisturbed(
            seconds, written.read_bytes(), {key: steps for key, steps, _ in map(_steps, audits)}
        )


def _trials(seeds: range) -> Iterator[tuple[Trial, str]]:
    usual: dict[str, Undisturbed] = {}
    for number, seed in enumerate(seeds):
        if number % 25 == 0:  # The machine's load drifts, and the faults should fall all through a run.
            usual.clear()
        trial = Trial.drawn(seed)
        if trial.command not in usual:
            usual[trial.command] = undisturbed(trial.command)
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
