"""The window: a person flies with mouse and keyboard, and sees and hears the game live."""

import os
import signal
from contextlib import AbstractContextManager, ExitStack, closing, nullcontext
from typing import TYPE_CHECKING, Any

from components.text import printable
from engine.core.errors import UserError
from engine.core.game import CoreGame
from engine.fronts.window.sizes import check_size

if TYPE_CHECKING:
    from engine.audio.soundscape import Soundscape
    from engine.fronts.window.linked import Link
    from engine.fronts.window.reloading import Reloader

GL_CONFIG = {"major_version": 3, "minor_version": 3, "double_buffer": True, "sample_buffers": 0}
WITHOUT_A_WINDOW = "To get a movie instead, which needs no display, add --record DIR."
INSTALL_HINT = "On Debian or Ubuntu: sudo apt-get install libgl1 libglx-mesa0 libgl1-mesa-dri"


def run_window(
    game: CoreGame,
    size: tuple[int, int],
    graphics: str | None,
    *,
    mute: bool,
    seat: int = 0,
    link: "Link | None" = None,
    reloader: "Reloader | None" = None,
) -> None:
    """Returns when the person at it quits. With a `link`, the game is a copy of one that runs elsewhere."""
    check_size(size)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as stack:
        window = stack.enter_context(closing(_open(size)))
        # Only now: importing these loads OpenGL, whose absence `_open` explains.
        from engine.fronts.window.flight import Flight
        from engine.fronts.window.linked import LinkedFlight

        if reloader:
            stack.enter_context(reloader.watching())
        playing: CoreGame | None = game
        while playing:
            with _sound(playing, seat, mute=mute) as soundscape:
                fittings = playing, seat, window, graphics, soundscape
                playing = (LinkedFlight(link, *fittings) if link else Flight(*fittings)).run(reloader)


def _sound(game: CoreGame, seat: int, *, mute: bool) -> "AbstractContextManager[Soundscape | None]":
    if mute:
        return nullcontext()
    from engine.fronts.window.speaker import live_sound

    return live_sound(game, seat)


def _open(size: tuple[int, int]) -> Any:
    try:
        from engine.render.gpu import gl
    except (ImportError, OSError) as error:
        raise UserError(f"cannot open a window: {error} {INSTALL_HINT}. {WITHOUT_A_WINDOW}") from error
    # Only now: the import above sets the options that pyglet's window reads as it loads.
    from engine.fronts.window.keys import LabelledKeysWindow

    try:
        return LabelledKeysWindow(*size, "Voidhelm", resizable=True, config=gl.Config(**GL_CONFIG))
    except Exception as error:
        # pyglet's back ends each have exceptions of their own, with no common base.
        if type(error).__name__ == "NoSuchDisplayException":
            display = os.environ.get("DISPLAY")
            cause = f"there is no display at {printable(display)}" if display else "DISPLAY is not set"
            raise UserError(
                f"cannot open a window: {cause}. Run it on a desktop. {WITHOUT_A_WINDOW}"
            ) from None
        raise UserError(
            f"cannot open a window: the display does not give OpenGL 3.3 ({error or type(error).__name__}). "
            f"{INSTALL_HINT}. {WITHOUT_A_WINDOW}"
        ) from error
