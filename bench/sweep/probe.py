"""Loads a target once in the game, to learn that it loads, what its content is and whether it can be won."""

import msgspec

from bench.referee.process import GameProcess, Launch
from bench.runs.ledger import FIRST_STEP
from bench.runs.target import Target
from bench.support.errors import BenchError, GameError
from bench.support.interrupts import Interrupts
from bench.support.scratch import Scratch


class Probe(msgspec.Struct):
    content_hash: str
    winnable: bool = False
    warnings: list[str] = []


def probe(target: Target, seats: int = 1) -> Probe:
    with Scratch() as scratch, Interrupts() as interrupts:
        launch = Launch(target.written_in(scratch.path), 0, seats=seats)
        game = GameProcess(launch, scratch.path, interrupts)
        try:
            game.send(launch.asking(FIRST_STEP))
            report = game.receive().report
        except GameError as error:
            cause = str(error).partition("\nits log is ")[0]
            raise BenchError(f"cannot play {target.typed}: {cause}") from None
        finally:
            game.kill()
        if 1 < seats != report.seat_count:
            raise BenchError(
                f"a ladder is played in pairs, and the seats of {target.typed} are {report.seat_count}"
            )
        return Probe(report.content_hash, report.winnable, game.log.warnings())
