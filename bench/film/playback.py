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
from engine.protocol.report import Json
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


class Inputs:
    """What an audit's game was sent, by tick. Fed every event in order."""

    def __init__(self) -> None:
        self.by_tick: dict[int, list[FromSeat]] = {}
        self.last_tick = 0
        """That of the latest answer, up to which the inputs are known."""
        self.state_hash: str | None = None
        """As audited then."""
        self._acts: dict[int, list[tuple[int, FromSeat]]] = defaultdict(list)
        """By seat, the ticks and inputs of the act in flight."""

    def take(self, event: Json) -> None:
        seat = event.get("seat", 0)
        if event["event"] == "channel_out":
            # A line that the game refused then did nothing.
            with suppress(InputError):
                line = parse_line(0, msgspec.json.encode(event["line"]))
                if line.input is not None and line.tick is not None:
                    self._acts[seat].append((line.tick, FromSeat(line.seat or seat, line.input)))
        elif event["event"] == "channel_in":
            for number in sorted(self._acts):
                for tick, sent in self._acts[number]:
                    if self.last_tick < tick <= event["tick"]:
                        self.by_tick.setdefault(tick, []).append(sent)
            # A step that met an outcome dropped the rest of its lines.
            self._acts[seat].clear()
            self.last_tick, self.state_hash = max(self.last_tick, event["tick"]), event["state_hash"]


def play_ticks(game: CoreGame, audit: Path) -> Iterator[None]:
    """Yields after each tick of each answered step. Raises `BenchError` if the run comes out otherwise."""
    inputs = Inputs()
    for event in read_events(audit):
        inputs.take(event)
        while game.tick < inputs.last_tick:
            game.step(inputs.by_tick.pop(game.tick + 1, ()))
            yield
    if game.state_hash != inputs.state_hash:
        raise BenchError(f"the film is not of the run: state_hash differs at tick {game.tick}")
