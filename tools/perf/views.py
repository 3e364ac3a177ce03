"""What a brief view, a picture and a branch cost. Run as a program, this is an agent that looks."""

import json
import shlex
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from bench.client import Client

PICTURES = 30
BRANCH_TICK = 100_000
TRUNK_TICKS = 115_000
"""The reference stops once no more trips fit its budget."""


def _bench(*words: object) -> float:
    from tools.perf import commands

    return commands.python("-m", "engine", "bench", *map(str, words), "--ui", "quiet").seconds


def brief_adds_s(run: Path) -> float:
    """The mean, over the acts of a run, of what making the reply takes more when it is brief."""
    from bench.referee.showing import Showing
    from bench.sweep.estimate import views

    told, spent_s = [*views(run / "audit.jsonl")], []
    for kind in ("full", "brief"):
        showing, began = Showing(kind, run, None, bytes), perf_counter()
        for shown, status in told:
            showing.after_act(shown, status, "")
        spent_s.append(perf_counter() - began)
    return (spent_s[1] - spent_s[0]) / len(told)


def reference_run(task: str, out: Path, *flags: object) -> Path:
    _bench("play", f"task:{task}", "--agent", "reference", "--seed", 7, "--out", out, *flags)
    return out


def picture_s(target: str) -> float:
    """The median, from asking to holding the decoded reply, with half a second of play between two."""
    agent = "cmd:" + shlex.join([sys.executable, __file__])
    with TemporaryDirectory() as folder:
        _bench("play", target, "--agent", agent, "--seed", 7, "--out", folder)
        return float(json.loads(Path(folder, "score.json").read_bytes())["agent_report"])


def branch_over_replay(run: Path) -> float:
    """The branch plays one tick past `BRANCH_TICK`, and is then replayed."""
    limits = "--ticks", BRANCH_TICK + 1, "--out", run / "branch"
    branch_s = _bench("play", "--from", f"{run}@{BRANCH_TICK}", "--agent", "idle", *limits)
    return branch_s / _bench("replay", run / "branch")


def _look() -> None:
    with Client() as ship:
        times: list[float] = []
        while len(times) < PICTURES and not ship.act()["over"]:
            began = perf_counter()
            assert ship.observe(image=True)["image"]
            times.append(perf_counter() - began)
        ship.finish(report=repr(median(times)))


if __name__ == "__main__":
    _look()
