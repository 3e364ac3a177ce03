"""Text mode: words in on stdin, and for each line one block out on stdout."""

from collections.abc import Callable
from typing import BinaryIO

from engine.core.game import CoreGame
from engine.fronts.pipes import Reader, read_lines
from engine.fronts.text.console import Console

MOST_LINE_BYTES = 1000


def serve(
    game: CoreGame,
    source: BinaryIO,
    output: BinaryIO,
    after_tick: Callable[[CoreGame], None] | None = None,
    seat: int = 0,
) -> None:
    """Returns after `quit`, or at the end of input. The first block opens with the seed."""
    reader = Reader(output)

    def ticked(game: CoreGame) -> None:
        reader.check()
        if after_tick:
            after_tick(game)

    console = Console(game, lambda line: output.write(line.encode() + b"\n"), ticked, seat)
    for number, line in enumerate(read_lines(source, MOST_LINE_BYTES)):
        if number == 0:
            output.write(f"seed {game.seed}\n".encode())
        console.answer(*_decoded(line))
        output.flush()
        if console.leaving:
            return


def _decoded(line: bytes) -> tuple[str, str | None]:
    """The text, or why there is none."""
    if len(line) > MOST_LINE_BYTES:
        return "", f"a line may be at most {MOST_LINE_BYTES} bytes long"
    try:
        return line.decode(), None
    except UnicodeDecodeError:
        return "", "the line is not UTF-8"
