"""The command line. It imports a front only once it knows which one is wanted."""

import argparse
import gc
import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from engine.fronts.pipes import standard_streams
from engine.protocol import filming
from engine.protocol.arguments import is_path
from engine.protocol.release import VERSION

if TYPE_CHECKING:
    from content.catalog import Catalog
    from engine.core.game import CoreGame
    from engine.fronts.record.recorder import Recorder

DEMO_SCENARIO = "hunt"
DEMO_TICKS = 1800
TEXT_SCENARIO = "tutorial"
INTERRUPTED = 130
ONE_GAME = ("play", "match", "replay")
"""The bench's commands that start one game."""
EPILOG = """subcommands, each with its own --help:
  bench    seat agents, score them, and replay and film their runs
  content  check, start and inspect scenarios and mods
  orders   list the orders that a ship can be given

examples:
  voidhelm
  voidhelm --scenario hunt --size 1920x1080
  voidhelm --agent --scenario hunt --seed 7
  voidhelm --movie hunt.mp4 --seed 7
  voidhelm --norender --channel step --scenario hunt --snapshot lean
  voidhelm bench play hunt --seed 7"""


def _seed(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,20}", text) or int(text) >= 1 << 64:
        raise argparse.ArgumentTypeError(f"a seed is a whole number from 0 to {(1 << 64) - 1}, not {text!r}")
    return int(text)


def _world_seed(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,10}", text) or int(text) >= 1 << 32:
        raise argparse.ArgumentTypeError(f"it is a whole number from 0 to {(1 << 32) - 1}, not {text!r}")
    return int(text)


@cache
def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="voidhelm",
        description="A 3D space game engine that programs can play. It opens a window, unless\n"
        "--agent, --channel, --movie or --record asks for another way to play.",
        epilog=EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {VERSION}")

    add = parser.add_argument_group("what to play").add_argument
    add(
        "--scenario",
        metavar="ID",
        help=f"start in this scenario (default: the main menu; with --agent, {TEXT_SCENARIO}; "
        f"with --movie or --record alone, {DEMO_SCENARIO})",
    )
    add(
        "--scenario-file",
        metavar="PATH",
        type=Path,
        help="load a .content.ron, or a mod's folder or zip, and start in its first scenario",
    )
    add("--world-seed", metavar="N", type=_world_seed, help="start in the open world that this seed makes")
    add("--role", metavar="ID", help="with --world-seed, start docked in this start role, such as industrial")
    add(
        "--mod", metavar="PATH", type=Path, action="append", default=[], help="also load this mod; repeatable"
    )
    add(
        "--seed",
        metavar="N",
        type=_seed,
        help="the gameplay seed (default: $NOVA_SEED, or else drawn and logged)",
    )
    add("--seats", metavar="N", type=int, help="how many play, where the scenario lets some seats stay empty")
    add("--hold-outcome", action="store_true", help="a Victory or Defeat stands, and no button exits")
    add("--stop-at-outcome", action="store_true", help="a channel's step ends at a Victory or Defeat")
    add("--one-attempt", action="store_true", help="as in a task: no retry, load, cheat or prying shell")
    add("--trace-script", action="store_true", help="log each script event, handler verdict and action")

    add = parser.add_argument_group("how to play").add_argument
    add("--agent", action="store_true", help="text mode: verbs on stdin, the cockpit as text on stdout")
    add(
        "--channel",
        choices=("step", "free"),
        help="JSON lines on stdin and stdout; time passes on request, or at 60 ticks a second",
    )
    add(
        "--watch",
        action="store_true",
        help="in the window, start again whenever the file or a --mod is saved",
    )
    add("--norender", action="store_true", help="open no window; --channel needs it")
    add(
        "--snapshot",
        choices=("full", "lean"),
        default="full",
        help="of the channel; lean leaves out bullets and skin plates (default: full)",
    )

    add = parser.add_argument_group("picture and sound").add_argument
    filming.add_flags(
        add,
        "film each tick into this new or empty directory. Alone, with no --agent or --channel, "
        "this and --movie film the baseline pilot, and this makes DIR.mp4 too",
    )
    add(
        "--ticks",
        metavar="N",
        help=f"with --movie or --record alone, film at most this many (default: {DEMO_TICKS})",
    )
    add("--seat", type=int, default=0, metavar="N", help="the seat to play, or to show in a channel's film")
    add("--mute", action="store_true", help="play no sound in the window; a film keeps its own")
    return parser


@contextmanager
def _starting_up() -> Iterator[None]:
    # The simulation uses no BLAS, whose thread pool would only slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Start-up makes much that lives for good and little garbage, so the collector is spared walking it.
    gc.disable()
    yield
    gc.freeze()
    gc.enable()


def _launch(options: argparse.Namespace) -> "CoreGame":
    with _starting_up():
        return _new_game(options)


def _new_game(options: argparse.Namespace) -> "CoreGame":
    from engine.core.errors import InputError, UserError
    from engine.core.launch import launch
    from engine.screens.entry import screens_of

    flags = {"trace": options.trace_script, "hold_outcome": options.hold_outcome}
    flags |= {"world_seed": options.world_seed, "one_attempt": options.one_attempt, "seats": options.seats}
    flags |= {"role": options.role, "stock": options.stock}
    game = launch(
        options.scenario, options.scenario_file, options.mod, options.seed, screens=screens_of, **flags
    )
    try:
        game.seat(options.seat)
    except InputError as error:
        raise UserError(str(error)) from None
    if options.graphics:
        game.preferences.now.graphics = options.graphics
    return game


@contextmanager
def _recorder(options: argparse.Namespace, game: "CoreGame") -> Iterator["Recorder | None"]:
    if options.recording is None:
        yield None
        return
    from engine.fronts.record.recorder import Recorder

    with closing(Recorder(options.recording._replace(graphics=game.preferences.preset))) as recorder:
        yield recorder


def _serve_channel(options: argparse.Namespace) -> None:
    from engine.core.errors import UserError

    failure = None
    with standard_streams() as (source, output):
        try:
            game = _launch(options)
            from engine.fronts.channel import Channel

            with _recorder(options, game) as recorder:
                channel = Channel(
                    game,
                    output,
                    lean=options.snapshot == "lean",
                    after_tick=recorder.capture if recorder else None,
                    after_step=recorder.hand_over if recorder else None,
                    stop_at_outcome=options.stop_at_outcome,
                )
                (channel.serve_steps if options.channel == "step" else channel.serve_freely)(source)
        except UserError as error:
            from engine.fronts.channel import write_error

            failure = error
            write_error(output, str(error), 0)
    if failure:
        raise failure


def _serve_text(options: argparse.Namespace) -> None:
    if options.scenario and not options.scenario_file and is_path(options.scenario):
        options.scenario, options.scenario_file = None, Path(options.scenario)
    elif not (options.scenario or options.scenario_file or options.world_seed is not None):
        options.scenario = TEXT_SCENARIO
    with standard_streams() as (source, output):
        game = _launch(options)
        from engine.fronts.text import serve

        if source.isatty():
            print("Type `look` to see, `help` for the verbs, `quit` to leave.", file=sys.stderr)
        with _recorder(options, game) as recorder:
            serve(game, source, output, recorder.capture_at_once if recorder else None, options.seat)


def _open_window(options: argparse.Namespace) -> None:
    game = _launch(options)
    from engine.fronts.window import run_window
    from engine.fronts.window.reloading import Reloader

    options.seed = game.seed
    watched = list(filter(None, [options.scenario_file, *options.mod]))
    reloader = Reloader(watched, lambda: _new_game(options)) if options.watch else None
    size, preset = options.size or filming.DEFAULT_SIZE, game.preferences.preset
    run_window(game, size, preset, mute=options.mute, seat=options.seat, reloader=reloader)


def _film_baseline(options: argparse.Namespace) -> int:
    target = options.scenario_file or options.scenario or DEMO_SCENARIO
    flags = {
        "--ticks": options.ticks or DEMO_TICKS,
        "--seed": options.seed,
        "--size": options.size and "x".join(map(str, options.size)),
    }
    passed_on = ("record", "movie", "graphics", *filming.FILM_FLAGS)
    flags |= {f"--{name.replace('_', '-')}": getattr(options, name) for name in passed_on}
    arguments = [f"{flag}={value}" for flag, value in flags.items() if value is not None]
    arguments += [f"--mod={mod}" for mod in options.mod] + ["--trace-script"] * options.trace_script
    return _bench(["play", "--agent=baseline", *arguments, "--", str(target)])


def _bench(arguments: list[str]) -> int:
    from bench.referee.forking import ForkServer

    with closing(ForkServer(for_one_game=any(each in ONE_GAME for each in arguments[:1]))) as server:
        from bench.cli import main as bench

        return bench(arguments, server)


def _serve_forks(with_stock: bool) -> None:
    from engine.protocol import forks

    with _starting_up():
        from engine.fronts.channel.stock import import_game, load_stock

        import_game()
        stock = load_stock() if with_stock else None
        _parser().parse_args([])
    forks.serve(lambda: main(stock=stock))


def _play(arguments: Sequence[str], stock: "Catalog | None") -> int:
    from engine.core.errors import UserError

    parser = _parser()
    parser.set_defaults(seed=os.environ.get("NOVA_SEED") or None)
    options = parser.parse_args(arguments, argparse.Namespace(stock=stock))
    if options.channel and not options.norender:
        parser.error("--channel needs --norender")
    if options.agent and options.channel:
        parser.error("give --agent or --channel, not both")
    try:
        options.recording = filming.recording_from(options, options.seat)
    except filming.RecordingError as error:
        parser.error(str(error))
    films_baseline = options.recording is not None and not (options.channel or options.agent)
    if options.watch and (options.agent or options.channel or films_baseline):
        parser.error("--watch goes with the window")
    if options.watch and not (options.scenario_file or options.mod):
        parser.error("--watch needs --scenario-file or --mod")
    if options.jobs is not None and not films_baseline:
        parser.error("--jobs goes with --movie or --record alone: a driver's game is filmed as it is played")
    if options.world_seed is not None and (options.scenario or films_baseline):
        parser.error("--world-seed goes with neither --scenario nor --movie or --record alone")
    if options.role is not None and options.world_seed is None:
        parser.error("--role goes with --world-seed")
    if options.seats is not None and (films_baseline or not (options.scenario or options.scenario_file)):
        parser.error("--seats goes with --scenario or --scenario-file, and not with a film alone")
    if options.ticks is not None and not films_baseline:
        parser.error("--ticks goes with --movie or --record alone")
    if films_baseline and options.scenario and options.scenario_file:
        parser.error("with --movie or --record alone, give --scenario or --scenario-file, not both")
    if options.seat and (films_baseline or (options.channel and not options.recording)):
        parser.error("--seat goes with the window, with --agent, or with --channel and a film")
    if films_baseline:
        return _film_baseline(options)
    if options.norender and not (options.channel or options.agent):
        parser.error("--norender needs --channel, --agent, --movie or --record")
    try:
        if options.channel:
            _serve_channel(options)
        elif options.agent:
            _serve_text(options)
        else:
            _open_window(options)
    except UserError as error:
        print(error, file=sys.stderr)
        return 1
    return 0


def main(argv: Sequence[str] | None = None, stock: "Catalog | None" = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    try:
        if arguments[:1] == ["bench"]:
            return _bench(arguments[1:])
        if arguments[:1] == ["content"]:
            from engine.fronts.content_tools import main as content_tools

            return content_tools(arguments[1:])
        if arguments[:1] == ["orders"]:
            from engine.fronts.order_list import main as order_list

            return order_list(arguments[1:])
        if arguments[:1] == ["fork-server"]:
            _serve_forks(with_stock="--no-stock" not in arguments)
            return 0
        return _play(arguments, stock)
    except KeyboardInterrupt:
        return INTERRUPTED
