"""Text mode: words in on stdin, and for each line one block out on stdout."""

from collections.abc import Callable
from typing import BinaryIO

from engine.core.game import Game
from engine.fronts.text.console import Console

MOST_LINE_BYTES = 1000


def _read_line(source: BinaryIO) -> bytes:
    """Empty at the end of input. Of a line that is too long, only enough is kept to tell so."""
    line = rest = source.readline(MOST_LINE_BYTES + len(b"\r\n"))
    while rest and not rest.endswith(b"\n") and len(line) > MOST_LINE_BYTES:
        rest = source.readline(1 << 16)
    return line


def serve(
    game: Game, source: BinaryIO, output: BinaryIO, after_tick: Callable[[Game], None] | None = None
) -> None:
    """Returns after `quit`, or at the end of input."""
    console = Console(game, lambda line: output.write(line.encode() + b"\n"), after_tick)
    while not console.leaving and (line := _read_line(source)):
        text, fault = "", None
        try:
            text = line.decode("utf-8-sig")
        except UnicodeDecodeError:
            fault = "the line is not UTF-8"
        if len(line.removesuffix(b"\n").removesuffix(b"\r")) > MOST_LINE_BYTES:
            fault = f"a line may be at most {MOST_LINE_BYTES} bytes long"
        console.answer(text, fault)
        output.flush()
