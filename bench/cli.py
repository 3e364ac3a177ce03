"""The `bench` command line: play, match, plays, run, ladder, climb, report, view, replay and movie."""

import argparse
import os
import re
import sys
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NoReturn, get_args

from bench import agents
from bench.agents.agent import THINKING_LEVELS, Agent
from bench.commands import deck
from bench.commands.filming import movie_path
from bench.commands.match import Terms, check_seating, terms_of
from bench.commands.play import Entrant, play_seats
from bench.display.console import UI_MODES, Console
from bench.referee.branch import Branch
from bench.referee.process import Launch
from bench.runs import newgame
from bench.runs.audit import MAX_SEED, ViewKind, read_start
from bench.runs.rundir import AUDIT
from bench.runs.target import Target
from bench.support import masking
from bench.support.budget import Budget
from bench.support.errors import BenchError, UsageError, explain
from bench.support.interrupts import Interrupted, Interrupts
from bench.support.system import prepare_system
from engine.protocol import filming

if TYPE_CHECKING:
    from bench.agents.sandbox import Isolation

MAX_BUDGET = 10**9
MAX_JOBS = 1024
# Small enough to survive tools that read every JSON number as a double.
DRAWN_SEED_BYTES = 4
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


def main(argv: list[str]) -> int:
    """Runs `bench ARGV...` and returns its exit status."""
    console = Console("quiet")
    masking.learn(" ".join(argv))
    try:
        args = _parser().parse_args(argv)
        prepare_system()
        console = Console(args.ui)
        command: Callable[[argparse.Namespace, Console], int] = args.run
        return command(args, console)
    except SystemExit as help_shown:
        return int(help_shown.code or 0)
    except BenchError as error:
        console.tell(f"error: {error}")
        if isinstance(error, UsageError) and argv[:1] == ["plays"]:
            return deck.BAD_USAGE
    except OSError as error:
        console.tell(f"error: {explain(error)}")
    except KeyboardInterrupt:
        return 130
    return 1


def _play(args: argparse.Namespace, console: Console) -> int:
    agent = agents.parse_agent(args.agent, args.model, args.thinking)
    branch = _branch(args, 1)
    seed = branch.seed if branch else _seed(args)
    target = branch.target() if branch else _target(args, seed)
    agent.check_seat(target)
    return _seat(args, console, Launch(target, seed, args.trace_script, args.audit_raw), [agent], branch)


def _match(args: argparse.Namespace, console: Console) -> int:
    seated = [agents.parse_agent(line) for line in args.seat]
    branch = _branch(args, len(seated))
    if not (branch or args.scenario):
        raise BenchError("give a scenario, such as arena:duel, or --from RUN@TICK")
    seed = branch.seed if branch else _seed(args)
    target = branch.target() if branch else Target.parse(args.scenario, args.mod, seed)
    check_seating(target, seated)
    return _seat(args, console, Launch(target, seed, args.trace_script, args.audit_raw), seated, branch)


def _seat(
    args: argparse.Namespace, console: Console, launch: Launch, seated: list[Agent], branch: Branch | None
) -> int:
    if isolation := _isolation(args, Path(branch.parent.run) if branch else None):
        from bench.agents.command import isolate

        isolate(seated, isolation)
    if branch:
        terms = Terms(branch.start.goal or "", branch.start.budget)
    else:
        terms = terms_of(launch.target, len(seated))
    budget = terms.budget.but(args.ticks, args.turns, args.deadline)
    if branch:
        branch.check_room(budget)
    entrants = [Entrant(agent, agent.budget(budget), agent.view(args.view)) for agent in seated]
    goal = terms.goal if args.goal is None else args.goal
    recording = _recording(args, len(seated))
    # An MCP client reads stdout as the protocol, so there the score goes to stderr.
    with redirect_stdout(sys.stderr if any(agent.owns_stdout for agent in seated) else sys.stdout):
        return play_seats(launch, entrants, goal, args.out, console, args.resume, recording, branch)


def _branch(args: argparse.Namespace, seats: int) -> Branch | None:
    if args.parent is None:
        return None
    if args.mod or any(vars(args).get(name) is not None for name in ("scenario", "seed", "session")):
        raise BenchError("--from brings its own scenario, seed and mods: leave those out")
    branch = Branch(args.parent)
    if (had := len(branch.acts)) != seats:
        advice = "`bench play`" if had == 1 else f"`bench match`, with --seat {had} times"
        raise BenchError(f"that run has {had} seat{'s' * (had > 1)}: branch from it with {advice}")
    return branch


def _isolation(args: argparse.Namespace, *hidden: Path | None) -> "Isolation | None":
    if not args.isolate:
        if args.allow_network or args.share:
            raise BenchError("--allow-network and --share go with --isolate")
        return None
    from bench.agents.sandbox import Isolation

    if missing := [path for path in args.share if not path.exists()]:
        raise BenchError(f"--share {missing[0]}: no such file or folder")
    shared, kept = (tuple(str(path.absolute()) for path in paths if path) for paths in (args.share, hidden))
    return Isolation(args.allow_network, shared, kept)


def _seed(args: argparse.Namespace) -> int:
    """The run's seed: the one that was given, or else the resumed run's own, or else a new one."""
    if args.resume and args.out is None:
        raise BenchError("--resume needs --out, the directory of the run to go on with")
    seed: int | None = args.seed
    if seed is None and args.resume and (args.out / AUDIT).is_file() and (args.out / AUDIT).stat().st_size:
        seed = read_start(args.out / AUDIT).seed
    return int.from_bytes(os.urandom(DRAWN_SEED_BYTES)) if seed is None else seed


def _plays(args: argparse.Namespace, console: Console) -> int:
    if args.list:
        return deck.list_plays(args.names, console)
    options = deck.PlayOptions(args.agent, args.model, args.thinking, args.seed, not args.no_record)
    return deck.run_plays(args.names, options, args.out, console)


def _target(args: argparse.Namespace, seed: int) -> Target:
    if (args.scenario is None) == (args.session is None):
        raise BenchError(f"give either a scenario or --session {newgame.SESSION}")
    if args.session is None:
        if args.world_seed is not None:
            raise BenchError(f"--world-seed goes with --session {newgame.SESSION}, not with a scenario")
        return Target.parse(args.scenario, args.mod, seed)
    if args.world_seed is None or args.seed is None:
        raise BenchError(f"--session {newgame.SESSION} needs both --world-seed and --seed")
    if args.agent == "baseline":
        raise BenchError("the baseline agent cannot work the menus: give another --agent")
    return Target.new_game(args.world_seed, args.mod)


def _run(args: argparse.Namespace, console: Console, kind: Literal["run", "ladder", "climb"] = "run") -> int:
    from bench.sweep.plan import SweepSpec
    from bench.sweep.sweep import SweepOptions, sweep

    lines = args.agent or ["baseline"]
    if kind == "climb" and len(lines) > 1:
        raise BenchError("a climb follows one agent: give --agent once")
    if args.out is None and not args.dry_run:
        raise UsageError("give --out, the sweep's folder, or else --dry-run")
    baseline = args.baseline if kind == "run" else None
    earlier = baseline.parent if baseline and baseline.name == "index.json" else baseline
    isolation = _isolation(args, args.out, earlier, *map(Path, args.targets + args.mod))
    budget = args.ticks, args.turns, args.deadline
    spec = SweepSpec(
        args.targets, lines, args.seeds, args.mod, args.goal, *budget, kind, args.trials, isolation, args.view
    )
    if kind == "run" and args.dry_run:
        from bench.sweep.estimate import estimate

        console.result(estimate(spec))
        return 0
    if args.max_cost is not None:
        from bench.sweep.estimate import check_priced

        check_priced(lines)
    quiet = args.ui == "quiet"
    options = SweepOptions(args.out, args.jobs, args.scheduler, args.max_cost, baseline, quiet, args.film)
    return sweep(spec, options, console)


def _report(args: argparse.Namespace, console: Console) -> int:
    from bench.sweep.sweep import rebuild_report

    return rebuild_report(args.sweep, args.baseline, console, args.film)


def _view(args: argparse.Namespace, console: Console) -> int:
    from bench.viewer.command import view

    return view(args.path, args.port, not args.no_browser, args.baseline, console)


def _replay(args: argparse.Namespace, console: Console) -> int:
    from bench.commands.replay import replay

    audit = _audit(args)
    return replay(audit, args.out, _recording(args, len(read_start(audit).by_seat())), console)


def _movie(args: argparse.Namespace, console: Console) -> int:
    from bench.film.movie import make_movie

    audit, out = _audit(args), args.out or movie_path(args.frames)
    if args.follow:
        _check_follow(args.follow, len(read_start(audit).by_seat()))
    with Interrupts() as interrupts:
        try:
            console.result(
                make_movie(audit, args.frames, out, console, interrupts, args.font, args.plain, args.follow)
            )
        except Interrupted:
            console.tell("error: interrupted; there is no new movie")
        return interrupts.exit_status(0)


def _audit(args: argparse.Namespace) -> Path:
    audit: Path = args.audit
    return audit / AUDIT if audit.is_dir() else audit


def _recording(args: argparse.Namespace, seats: int) -> filming.Recording | None:
    """A match is filmed for a spectator, unless a seat or another camera is asked for."""
    try:
        recording = filming.recording_from(args, args.follow or 0, also=("size", "graphics", "follow"))
    except filming.RecordingError as error:
        raise BenchError(str(error)) from None
    _check_follow(args.follow or 0, seats)
    if recording and seats > 1 and args.follow is None and args.camera is None:
        return recording._replace(camera=filming.SPECTATOR)
    return recording


def _check_follow(seat: int, seats: int) -> None:
    if seat >= seats:
        there = f"seats 0 to {seats - 1}" if seats > 1 else "only seat 0"
        raise BenchError(f"there is no seat {seat} to follow: the run has {there}")


def _parser() -> argparse.ArgumentParser:
    def examples(lines: Iterable[tuple[str, str]]) -> str:
        return "\n  ".join(["examples:", *(f"voidhelm bench {name} {words}" for name, words in lines)])

    parser = _Parser(
        prog="voidhelm bench",
        description="Seat an agent, score its run, replay it and film it.\nEach command has its own --help.",
        epilog=examples((name, lines[0]) for name, lines in EXAMPLES.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    commands = parser.add_subparsers(required=True, metavar=f"{{{','.join(EXAMPLES)}}}")

    def command(name: str, run: object, summary: str, *, dashboard: bool = False) -> Callable[..., object]:
        sub = commands.add_parser(
            name,
            help=summary,
            description=summary,
            epilog=examples((name, words) for words in EXAMPLES[name]),
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        sub.set_defaults(run=run)
        sub.add_argument(
            "--ui",
            choices=[mode for mode in UI_MODES if dashboard or mode != "tui"],
            default="log",
            help=f"on stderr: progress{', a live dashboard' * dashboard} or only faults (default: log)",
        )
        return sub.add_argument

    add = command("play", _play, "Run one agent in one scenario, and score it.", dashboard=True)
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

    add = command("match", _match, "Seat several agents in one world, and say who wins.")
    add(
        "scenario",
        nargs="?",
        help="arena:NAME, or any scenario with several seats: an id, a .ron file or a mod's folder",
    )
    add("--seat", action="append", required=True, metavar="AGENT", help=f"once for each seat: {agents.USAGE}")
    _add_run(add, "arena")
    _add_recording(add)

    add = command("run", _run, "Play each target with each agent on many seeds, and report.")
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

    add = command(
        "ladder", partial(_run, kind="ladder"), "Match all pairs of agents on many seeds, and rate them."
    )
    add("targets", nargs="+", metavar="ARENA", help="arena:NAME, or any scenario with two seats")
    add("--agent", action="append", required=True, help="as a seat of `match`, but not mcp; give two or more")
    _add_sweep(add)

    add = command(
        "climb", partial(_run, kind="climb"), "Find the level where an agent falls to half the reference."
    )
    add("targets", nargs=1, metavar="TASK", help="task:NAME, with no level")
    add("--agent", action="append", required=True, help="as for `play`, but not mcp")
    _add_sweep(add)

    add = command("report", _report, "Write a sweep's report again, without playing anything.")
    add("sweep", type=filming.path, metavar="DIR", help="the sweep's folder, from this or an earlier release")
    _add_baseline(add)
    _add_film(add)

    add = command("view", _view, "Watch a run, a sweep or a ladder in the browser.")
    add("path", type=filming.path, metavar="PATH", help="its folder, or any folder that holds runs")
    add(
        "--port",
        type=_whole(0, 65535),
        metavar="N",
        help="on 127.0.0.1; 0 picks one (default: 8642, if free)",
    )
    add("--no-browser", action="store_true", help="only print the address")
    _add_baseline(add)

    add = command("plays", _plays, "Run named plays from the deck, and film each.")
    add("names", nargs="*", metavar="NAME", help=f"plays, or {deck.EVERY_PLAY}")
    add("--list", action="store_true", help="show the deck, or the goals of the named plays")
    add(
        "--out", type=filming.path, metavar="DIR", help="for the runs and movies (default: under bench-runs/)"
    )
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

    add = command(
        "replay", _replay, "Play an audit again, and check that the same run comes out.", dashboard=True
    )
    add("audit", type=filming.path, help="an audit.jsonl, or its run directory")
    add(
        "--out",
        type=filming.path,
        metavar="DIR",
        help="the replay's own directory (default: replay/ beside the audit)",
    )
    _add_recording(add)

    add = command("movie", _movie, "Make the movie again from recorded frames.")
    add("audit", type=filming.path, help="an audit.jsonl, or its run directory")
    add("--frames", type=filming.path, required=True, metavar="DIR", help="the directory that --record wrote")
    add("--out", type=filming.path, metavar="FILE", help="the MP4 to write (default: DIR.mp4)")
    add("--font", type=filming.path, metavar="FILE", help="a monospaced font for the rail")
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
    add(
        "--out", type=filming.path, metavar="DIR", help="run directory (default: a new one under bench-runs/)"
    )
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
        type=filming.path,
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
        type=filming.path,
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
        type=filming.path,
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
    return filming.whole(least, most)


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
