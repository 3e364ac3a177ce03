"""The window: a person flies with mouse and keyboard, and sees and hears the game live."""

import os
import signal
from contextlib import ExitStack, closing
from typing import Any

from components.text import printable
from engine.core.errors import UserError
from engine.core.game import CoreGame
from engine.fronts.window.sizes import SIDE_PX

GL_CONFIG = {"major_version": 3, "minor_version": 3, "double_buffer": True, "sample_buffers": 0}
WITHOUT_A_WINDOW = "To get a movie instead, which needs no display, add --record DIR."
INSTALL_HINT = "On Debian or Ubuntu: sudo apt-get install libgl1 libglx-mesa0 libgl1-mesa-dri"


def run_window(
    game: CoreGame, size: tuple[int, int], graphics: str | None, *, mute: bool, seat: int = 0
) -> None:
    """Returns when the person at it quits."""
    least, most = SIDE_PX
    if not all(least <= side <= most for side in size):
        raise UserError(f"cannot open a {size[0]}x{size[1]} window: each side must be from {least} to {most}")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as stack:
        window = stack.enter_context(closing(_open(size)))
        # Only now: importing these loads OpenGL, whose absence `_open` explains.
        from engine.fronts.window.flight import Flight

        soundscape = None
        if not mute:
            from engine.fronts.window.speaker import live_sound

            soundscape = stack.enter_context(live_sound(game, seat))
        Flight(game, seat, window, graphics, soundscape).run()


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
