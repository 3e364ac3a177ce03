"""The flags and the help of each `voidhelm bench` command."""

import argparse
import re
from collections.abc import Callable, Iterable
from typing import NoReturn, get_args

from bench import agents
from bench.agents.agent import THINKING_LEVELS
from bench.commands import deck
from bench.display.console import UI_MODES
from bench.runs import newgame
from bench.runs.audit import MAX_SEED, ViewKind
from bench.support.budget import Budget
from bench.support.errors import UsageError
from engine.protocol import filming
from engine.protocol.arguments import path, whole

MAX_BUDGET = 10**9
MAX_JOBS = 1024
EXAMPLES = {
    "play": (
        "hunt --seed 7",
        "task:dock:hard --agent 'cmd:python my_agent.py' --out first",
        "--session new-game --world-seed 42 --seed 7 --agent 'cmd:python -m bench.pilots prospect'",
    ),
    "match": (
        "arena:duel --seat rung:3 --seat 'cmd:python my_agent.py' --seed 7",
        "arena:claim --seat rung:5 --seat rung:2 --seat random --out claim",
    ),
    "run": (
        "task:park task:dock --agent reference --agent random --out sweep",
        "task:dock --agent 'cmd:python my_agent.py' --jobs 4 --out mine --baseline sweep",
        "suite:frontier --agent 'cmd:python my_agent.py' --seeds secret:20 --isolate --out frontier",
    ),
    "ladder": (
        "arena:duel --agent random --agent rung:1 --agent rung:2 --out ladder",
        "arena:duel --agent 'cmd:python my_agent.py' --agent rung:3 --seeds 0-19 --jobs 2 --out mine",
    ),
    "climb": ("task:race --agent 'cmd:python my_agent.py' --out climb",),
    "report": ("sweep", "mine --baseline sweep", "sweep --film"),
    "view": ("sweep", "first --no-browser --port 0"),
    "plays": ("--list", "dock carve --model PROVIDER/MODEL"),
    "replay": ("first", "first --movie first.mp4", "first --record film --from-tick 600 --to-tick 900"),
    "movie": ("first --frames film --plain --out plain.mp4",),
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}\n{self.format_usage().rstrip()}")


def make_parser() -> argparse.ArgumentParser:
    def examples(lines: Iterable[tuple[str, str]]) -> str:
        return "\n  ".join(["examples:", *(f"voidhelm bench {name} {words}" for name, words in lines)])

    parser = _Parser(
        prog="voidhelm bench",
        description="Seat an agent, score its run, replay it and film it.\nEach command has its own --help.",
        epilog=examples((name, lines[0]) for name, lines in EXAMPLES.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    commands = parser.add_subparsers(required=True, metavar=f"{{{','.join(EXAMPLES)}}}")

    def command(name: str, summary: str, *, dashboard: bool = False) -> Callable[..., object]:
        sub = commands.add_parser(
            name,
            help=summary,
            description=summary,
            epilog=examples((name, words) for words in EXAMPLES[name]),
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        sub.set_defaults(command=name)
        sub.add_argument(
            "--ui",
            choices=[mode for mode in UI_MODES if dashboard or mode != "tui"],
            default="log",
            help=f"on stderr: progress{', a live dashboard' * dashboard} or only faults (default: log)",
        )
        return sub.add_argument

    add = command("play", "Run one agent in one scenario, and score it.", dashboard=True)
    add("scenario", nargs="?", help="an installed id, a .ron file, a mod's folder or task:NAME[:DIFFICULTY]")
    add("--session", choices=(newgame.SESSION,), help="in place of a scenario: start at the main menu")
    add(
        "--world-seed",
        type=_whole(0, newgame.MAX_WORLD_SEED),
        metavar="N",
        help="with --session: the world that the agent must make",
    )
    add("--agent", default="baseline", help=f"{agents.USAGE} (default: baseline)")
    _add_model(add)
    _add_run(add, "task")
    _add_recording(add)

    add = command("match", "Seat several agents in one world, and say who wins.")
    add(
        "scenario",
        nargs="?",
        help="arena:NAME, or any scenario with several seats: an id, a .ron file or a mod's folder",
    )
    add("--seat", action="append", required=True, metavar="AGENT", help=f"once for each seat: {agents.USAGE}")
    _add_run(add, "arena")
    _add_recording(add)

    add = command("run", "Play each target with each agent on many seeds, and report.")
    add(
        "targets",
        nargs="+",
        metavar="TARGET",
        help="as for `play`, or suite:frontier, suite:basics or suite:PATH",
    )
    add("--agent", action="append", help="as for `play`, but not mcp; repeatable (default: baseline)")
    add("--dry-run", action="store_true", help="call no model, and estimate the sweep's tokens and cost")
    _add_sweep(add, needs_out=False)
    _add_baseline(add)

    add = command("ladder", "Match all pairs of agents on many seeds, and rate them.")
    add("targets", nargs="+", metavar="ARENA", help="arena:NAME, or any scenario with two seats")
    add("--agent", action="append", required=True, help="as a seat of `match`, but not mcp; give two or more")
    _add_sweep(add)

    add = command("climb", "Find the level where an agent falls to half the reference.")
    add("targets", nargs=1, metavar="TASK", help="task:NAME, with no level")
    add("--agent", action="append", required=True, help="as for `play`, but not mcp")
    _add_sweep(add)

    add = command("report", "Write a sweep's report again, without playing anything.")
    add("sweep", type=path, metavar="DIR", help="the sweep's folder, from this or an earlier release")
    _add_baseline(add)
    _add_film(add)

    add = command("view", "Watch a run, a sweep or a ladder in the browser.")
    add("path", type=path, metavar="PATH", help="its folder, or any folder that holds runs")
    add(
        "--port",
        type=_whole(0, 65535),
        metavar="N",
        help="on 127.0.0.1; 0 picks one (default: 8642, if free)",
    )
    add("--no-browser", action="store_true", help="only print the address")
    _add_baseline(add)

    add = command("plays", "Run named plays from the deck, and film each.")
    add("names", nargs="*", metavar="NAME", help=f"plays, or {deck.EVERY_PLAY}")
    add("--list", action="store_true", help="show the deck, or the goals of the named plays")
    add("--out", type=path, metavar="DIR", help="for the runs and movies (default: under bench-runs/)")
    add("--agent", default=deck.DEFAULT_AGENT, help="as for `play`, but not mcp (default: %(default)s)")
    _add_model(add)
    add(
        "--seed",
        type=_whole(0, MAX_SEED),
        default=deck.DEFAULT_SEED,
        metavar="N",
        help="gameplay seed (default: %(default)s)",
    )
    add("--no-record", action="store_true", help="film nothing; a replay can film a run later")

    add = command("replay", "Play an audit again, and check that the same run comes out.", dashboard=True)
    add("audit", type=path, help="an audit.jsonl, or its run directory")
    add(
        "--out",
        type=path,
        metavar="DIR",
        help="the replay's own directory (default: replay/ beside the audit)",
    )
    _add_recording(add)

    add = command("movie", "Make the movie again from recorded frames.")
    add("audit", type=path, help="an audit.jsonl, or its run directory")
    add("--frames", type=path, required=True, metavar="DIR", help="the directory that --record wrote")
    add("--out", type=path, metavar="FILE", help="the MP4 to write (default: DIR.mp4)")
    add("--font", type=path, metavar="FILE", help="a monospaced font for the rail")
    add("--follow", type=_whole(0), metavar="SEAT", help="of a match, the one rail to paint (default: all)")
    add("--plain", action="store_true", help="leave out the rail")
    return parser


def _add_run(add: Callable[..., object], owner: str) -> None:
    """The options of one run. `owner` is the kind of target that brings its own goal and budgets."""
    budget = Budget()
    add(
        "--goal",
        metavar="TEXT",
        help=f"what the agent is asked to do (default: to win, or the {owner}'s own)",
    )
    add("--seed", type=_whole(0, MAX_SEED), metavar="N", help="gameplay seed (default: drawn, and recorded)")
    add(
        "--ticks",
        type=_whole(1),
        metavar="N",
        help=f"game ticks, 60 a second (default: {budget.ticks}, or the {owner}'s own)",
    )
    add("--turns", type=_whole(0), metavar="N", help=f"acts (default: {budget.turns}, or the {owner}'s own)")
    add(
        "--deadline",
        type=_seconds,
        metavar="S",
        help=f"the agent's own wall seconds (default: {budget.deadline})",
    )
    add("--out", type=path, metavar="DIR", help="run directory (default: a new one under bench-runs/)")
    add(
        "--from",
        dest="parent",
        metavar="RUN@TICK",
        help="in place of a scenario: take over from an earlier run at this tick, in a new run",
    )
    _add_view(add)
    add("--resume", action="store_true", help="go on with the unfinished run in --out, from where it stopped")
    add("--mod", action="append", default=[], metavar="PATH", help="also load this mod; repeatable")
    add("--trace-script", action="store_true", help="print each script event, verdict and action")
    add("--audit-raw", action="store_true", help="keep the game's full snapshots in the audit")
    _add_isolation(add)


def _add_isolation(add: Callable[..., object]) -> None:
    add("--isolate", action="store_true", help="keep cmd: and policy: agents from all but their own files")
    add("--allow-network", action="store_true", help="with --isolate: let them use the network")
    add(
        "--share",
        action="append",
        type=path,
        default=[],
        metavar="PATH",
        help="with --isolate: let them read this too; repeatable",
    )


def _add_sweep(add: Callable[..., object], needs_out: bool = True) -> None:
    add(
        "--seeds",
        default="0-9",
        metavar="LIST",
        help="such as 7, 0-49, 1,5,20-29 or secret:20 (default: 0-9)",
    )
    add("--trials", type=_whole(1), default=1, metavar="N", help="runs of each seed (default: 1)")
    add(
        "--out",
        type=path,
        required=needs_out,
        metavar="DIR",
        help="a new folder, or that of a sweep to resume",
    )
    add(
        "--jobs",
        type=_whole(1, MAX_JOBS),
        metavar="N",
        help="runs at once (default: 1; on a cluster, its threads)",
    )
    _add_film(add)
    add("--scheduler", metavar="ADDRESS", help="play on the Dask cluster at this address")
    add("--max-cost", type=_dollars, metavar="USD", help="start no run once the sweep has cost this much")
    add("--goal", metavar="TEXT", help="what the agents are asked to do (default: as for `play`)")
    add("--ticks", type=_whole(1), metavar="N", help="game ticks in a run (default: as for `play`)")
    add("--turns", type=_whole(0), metavar="N", help="acts in a run (default: as for `play`)")
    add(
        "--deadline",
        type=_seconds,
        metavar="S",
        help="an agent's wall seconds in a run (default: as for `play`)",
    )
    add("--mod", action="append", default=[], metavar="PATH", help="also load this mod; repeatable")
    _add_view(add)
    _add_isolation(add)


def _add_view(add: Callable[..., object]) -> None:
    add(
        "--view",
        choices=get_args(ViewKind),
        help="what an act is answered with: the whole view, its changes, or only the picture "
        "(default: brief for model:, and else full)",
    )


def _add_film(add: Callable[..., object]) -> None:
    add("--film", action="store_true", help="film each agent's best and worst run, for the report")


def _add_baseline(add: Callable[..., object]) -> None:
    add(
        "--baseline",
        type=path,
        metavar="INDEX",
        help="an earlier sweep's index.json or folder, to compare with",
    )


def _add_model(add: Callable[..., object]) -> None:
    add("--model", metavar="MODEL", help="for model and pi, as PROVIDER/MODEL (default: pi's own)")
    add("--thinking", choices=THINKING_LEVELS, help="for model and pi (default: the model's own, or pi's)")


def _add_recording(add: Callable[..., object]) -> None:
    filming.add_flags(add, "film into this new or empty directory, and make DIR.mp4")
    add("--follow", type=_whole(0), metavar="SEAT", help="of a match, film what this seat sees")


def _whole(least: int, most: int = MAX_BUDGET) -> Callable[[str], int]:
    return whole(least, most)


def _seconds(typed: str) -> float:
    if not re.fullmatch(r"[0-9]*\.?[0-9]+", typed) or not 0 < float(typed) <= MAX_BUDGET:
        raise argparse.ArgumentTypeError(
            f"{typed!r} is not a number of seconds above 0 and at most {MAX_BUDGET}"
        )
    return float(typed) if "." in typed else int(typed)


def _dollars(typed: str) -> float:
    if not re.fullmatch(r"\$?[0-9]*\.?[0-9]+", typed):
        raise argparse.ArgumentTypeError(f"{typed!r} is not an amount such as 5 or 0.50")
    return float(typed.removeprefix("$"))
