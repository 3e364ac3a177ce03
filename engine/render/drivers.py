"""The two ways to get OpenGL with nothing on screen: a card that EGL lists, or a hidden window."""

import ctypes
import os
import sys
import threading
import warnings
from typing import Any

from engine.core.errors import UserError
from engine.render.presets import is_software

INSTALL_HINT = "On Debian or Ubuntu: sudo apt-get install libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri"
CARD_VARIABLE = "PYGLET_HEADLESS_DEVICE"


class EglContext:
    """A context on one card. Any one thread at a time may have it."""

    def __init__(self, context: Any, card: int) -> None:
        self._context, self.card = context, card
        self.renderer = _renderer()

    def take(self) -> None:
        self._context.set_current()
        if not self.is_current():
            raise UserError("cannot draw: another thread holds the OpenGL context")

    def is_current(self) -> bool:
        from pyglet.libs.egl import egl

        return bool(egl.eglGetCurrentContext() == self._context.egl_context)

    def give_back(self) -> None:
        from pyglet.libs.egl import egl

        egl.eglMakeCurrent(self._context.display_connection, None, None, None)

    def close(self) -> None:
        from pyglet.libs.egl import egl

        display = self._context.canvas.display
        self._context.destroy()
        self.give_back()
        egl.eglTerminate(display._display_connection)
        # pyglet ends the connection when it collects the display, by which time another context may be on it.
        display._display_connection = None


class HiddenWindow:
    """The context of a window that is never shown. It stays with the thread that made it."""

    card = 0

    def __init__(self) -> None:
        from pyglet.window import Window

        from engine.render.gpu import gl

        config = gl.Config(major_version=3, minor_version=3, forward_compatible=True, double_buffer=True)
        self._window: Any = Window(16, 16, "Voidhelm", visible=False, config=config)
        self._thread = threading.get_ident()
        self.renderer = _renderer()

    def take(self) -> None:
        if not self.is_current():
            raise UserError("cannot draw: without EGL, only the thread that drew first can draw")
        self._window.switch_to()

    def is_current(self) -> bool:
        return threading.get_ident() == self._thread

    def give_back(self) -> None:
        """No other thread could take it."""

    def close(self) -> None:
        self._window.close()


Context = EglContext | HiddenWindow


def card_asked_for(gpu: int | None) -> int | None:
    """`gpu`, or else the environment's choice."""
    text = os.environ.get(CARD_VARIABLE)
    try:
        named = int(text) if text else None
    except ValueError:
        raise UserError(f"cannot draw: {CARD_VARIABLE} must be a card's number, not {text!r}") from None
    return named if gpu is None else gpu


def start_context(card: int | None) -> Context:
    """A current context on that card. By default on the first GPU that starts, and else in software."""
    import pyglet

    pyglet.options.shadow_window = False
    pyglet.options.debug_gl = False
    pyglet.options.headless = True
    if (lack := _lack_of_egl()) is None:
        return _best_card() if card is None else _that_card(card)
    if sys.platform == "darwin" and threading.current_thread() is not threading.main_thread():
        # A window that is opened on another thread ends the process.
        raise UserError("cannot draw: on macOS only the main thread can draw")
    pyglet.options.headless = False
    try:
        window = HiddenWindow()
    except Exception as error:
        # pyglet's back ends each have exceptions of their own, with no common base.
        cause = f"no hidden window opens ({error or type(error).__name__})"
        raise UserError(f"cannot draw: {lack}, and {cause}. {INSTALL_HINT}") from error
    if card:
        window.close()
        raise UserError(
            f"cannot draw: there is no card {card}. Without EGL the system chooses, and the only one is:\n"
            f"  0  {window.renderer}"
        )
    return window


def _lack_of_egl() -> str | None:
    """Why EGL cannot list cards. It imports nothing of pyglet that is tied to one way or the other."""
    if sys.platform in ("darwin", "win32"):
        return "this system has no EGL"
    try:
        from pyglet.libs.egl import egl
    except (ImportError, OSError) as error:
        return f"EGL or OpenGL is not installed ({error})"
    extensions = ctypes.cast(egl.eglQueryString(None, egl.EGL_EXTENSIONS), ctypes.c_char_p).value or b""
    return None if b"EGL_EXT_platform_device" in extensions else "EGL has no driver that gives OpenGL 3.3"


def _card_count() -> int:
    try:
        import pyglet.gl  # noqa: F401
        from pyglet.libs.egl import egl, eglext
    except (ImportError, OSError) as error:
        raise UserError(f"cannot draw: EGL or OpenGL is not installed ({error}). {INSTALL_HINT}") from error
    count = egl.EGLint()
    eglext.eglQueryDevicesEXT(0, None, ctypes.byref(count))
    return int(count.value)


def _best_card() -> EglContext:
    """A container often lists a GPU that it may not open, and Mesa stands in for one that it cannot drive."""
    count, software = _card_count(), None
    for card in range(count):
        if (context := _start_card(card)) is None:
            continue
        if not is_software(context.renderer) or card == count - 1:
            return context
        context.close()
        software = card
    if software is None:
        raise UserError(f"cannot draw: EGL has no driver that gives OpenGL 3.3. {INSTALL_HINT}")
    return _that_card(software)


def _that_card(card: int) -> EglContext:
    cards = range(_card_count())
    if card in cards and (context := _start_card(card)):
        return context
    fault = f"card {card} does not start" if card in cards else f"there is no card {card}"
    listed = "".join(f"\n  {each}  {_describe(each)}" for each in cards)
    raise UserError(f"cannot draw: {fault}. The cards are:{listed or ' none'}")


def _describe(card: int) -> str:
    if (context := _start_card(card)) is None:
        return "(does not start)"
    context.close()
    return context.renderer


def _renderer() -> str:
    from engine.render.gpu import renderer_name

    return renderer_name()


def _start_card(card: int) -> EglContext | None:
    """None if it does not start. pyglet itself checks none of EGL's answers."""
    import pyglet
    from pyglet.display.headless import HeadlessCanvas, HeadlessDisplay
    from pyglet.gl import ContextException
    from pyglet.gl.headless import HeadlessConfig
    from pyglet.libs.egl import egl

    pyglet.options.headless_device = card
    with warnings.catch_warnings(action="ignore"):
        display: Any = HeadlessDisplay()  # type: ignore[no-untyped-call]
    canvas: Any = HeadlessCanvas(display, None)  # type: ignore[no-untyped-call]
    configs: list[Any] = HeadlessConfig(major_version=3, minor_version=3).match(canvas)
    if not configs:
        return None
    try:
        context = configs[0].create_context(None)
    except ContextException:
        return None
    # Everything is drawn into framebuffers of our own, so the surface only has to exist.
    size = (egl.EGLint * 5)(egl.EGL_WIDTH, 1, egl.EGL_HEIGHT, 1, egl.EGL_NONE)
    canvas.egl_surface = egl.eglCreatePbufferSurface(
        display._display_connection, configs[0]._egl_config, size
    )
    if not canvas.egl_surface:
        return None
    context.attach(canvas)
    return EglContext(context, card)
