"""Plays an audit's inputs in this process, a tick at a time, for a film."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from bench.runs.audit import read_events, read_start
from bench.runs.target import Target
from bench.support.errors import BenchError
from engine.core.errors import InputError
from engine.core.game import CoreGame, FromSeat
from engine.core.launch import launch
from engine.fronts.channel.lines import parse_line
from engine.screens.entry import screens_of


def start_game(audit: Path) -> CoreGame:
    """The game as the referee started it, from the content that the run's directory keeps."""
    start = read_start(audit)
    target = Target.kept_in(audit.parent, start.scenario, start.content, start.world_seed)
    seats = len(start.by_seat())
    return launch(
        target.scenario_id,
        target.path,
        target.mods,
        start.seed,
        seats=None if target.arena is None else seats,
        hold_outcome=True,
        one_attempt=start.task is not None or seats > 1,
        screens=screens_of,
    )


def play_ticks(game: CoreGame, audit: Path) -> Iterator[None]:
    """Yields after each tick of each answered step. Raises `BenchError` if the run comes out otherwise."""
    acts: dict[int, dict[int, list[FromSeat]]] = {seat: defaultdict(list) for seat in game.sim.seat_numbers}
    """By seat and then by tick, the inputs of each act in flight."""
    audited_hash = None
    for event in read_events(audit):
        seat = event.get("seat", 0)
        if event["event"] == "channel_out":
            # A line that the game refused then did nothing.
            with suppress(InputError):
                line = parse_line(0, msgspec.json.encode(event["line"]))
                if line.input is not None and line.tick is not None:
                    acts[seat][line.tick].append(FromSeat(line.seat or seat, line.input))
        elif event["event"] == "channel_in":
            while game.tick < event["tick"]:
                game.step([sent for act in acts.values() for sent in act.get(game.tick + 1, ())])
                yield
            # A step that met an outcome dropped the rest of its lines.
            acts[seat].clear()
            audited_hash = event["state_hash"]
    if game.state_hash != audited_hash:
        raise BenchError(f"the film is not of the run: state_hash differs at tick {game.tick}")
