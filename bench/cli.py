"""`voidhelm bench`: hands the parsed arguments to a command, and turns its faults into messages."""

import argparse
import os
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING

from bench import agents
from bench.agents.agent import Agent
from bench.commands import deck
from bench.commands.arguments import make_parser
from bench.commands.filming import movie_path
from bench.commands.match import Terms, check_seating, terms_of
from bench.commands.play import Entrant, play_seats
from bench.display.console import Console
from bench.referee.branch import Branch
from bench.referee.forking import ForkServer
from bench.referee.process import Launch
from bench.runs import newgame
from bench.runs.audit import read_start
from bench.runs.rundir import AUDIT
from bench.runs.target import Target
from bench.support import masking
from bench.support.errors import BenchError, UsageError, explain
from bench.support.interrupts import Interrupted, Interrupts
from bench.support.system import prepare_system
from components.text import counted
from engine.protocol import filming

if TYPE_CHECKING:
    from bench.agents.sandbox import Isolation

# Small enough to survive tools that read every JSON number as a double.
DRAWN_SEED_BYTES = 4


def main(argv: list[str], server: ForkServer | None = None) -> int:
    """Runs `bench ARGV...` and returns its exit status."""
    console = Console("quiet")
    masking.learn(" ".join(argv))
    try:
        args = make_parser().parse_args(argv)
        args.server = server
        prepare_system()
        console = Console(args.ui)
        return _COMMANDS[args.command](args, console)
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
    return _seat(args, console, target, seed, [agent], branch)


def _match(args: argparse.Namespace, console: Console) -> int:
    seated = [agents.parse_agent(line) for line in args.seat]
    branch = _branch(args, len(seated))
    if not (branch or args.scenario):
        raise BenchError("give a scenario, such as arena:duel, or --from RUN@TICK")
    seed = branch.seed if branch else _seed(args)
    target = branch.target() if branch else Target.parse(args.scenario, args.mod, seed)
    check_seating(target, seated)
    return _seat(args, console, target, seed, seated, branch)


def _seat(
    args: argparse.Namespace,
    console: Console,
    target: Target,
    seed: int,
    seated: list[Agent],
    branch: Branch | None,
) -> int:
    if isolation := _isolation(args, Path(branch.parent.run) if branch else None):
        from bench.agents.command import isolate

        isolate(seated, isolation)
    terms = Terms(branch.start.goal or "", branch.start.budget) if branch else terms_of(target, len(seated))
    budget = terms.budget.but(args.ticks, args.turns, args.deadline)
    if branch:
        branch.check_room(budget)
    entrants = [Entrant(agent, agent.budget(budget), agent.view(args.view)) for agent in seated]
    goal = terms.goal if args.goal is None else args.goal
    recording = _recording(args, len(seated))
    launch = Launch(target, seed, args.trace_script, args.audit_raw, server=args.server)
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
        raise BenchError(f"that run has {counted(had, 'seat')}: branch from it with {advice}")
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


def _sweep(args: argparse.Namespace, console: Console) -> int:
    from bench.sweep.plan import SweepSpec
    from bench.sweep.sweep import SweepOptions, sweep

    kind, lines = args.command, args.agent or ["baseline"]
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
    return replay(audit, args.out, _recording(args, len(read_start(audit).by_seat())), console, args.server)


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


_COMMANDS = {
    "play": _play,
    "match": _match,
    "run": _sweep,
    "ladder": _sweep,
    "climb": _sweep,
    "report": _report,
    "view": _view,
    "plays": _plays,
    "replay": _replay,
    "movie": _movie,
}
