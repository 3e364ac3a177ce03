"""Starts OpenGL without a display. Call `open_headless` before importing anything that draws."""

import ctypes
import os
import threading
import warnings
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

from engine.core.errors import UserError

INSTALL_HINT = "On Debian or Ubuntu: sudo apt-get install libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri"

_borrowed = threading.Lock()
_unwanted: deque[Callable[[], None]] = deque()
"""Each frees something in the context, and waits until that is current."""


def open_headless() -> None:
    """Makes the process's one EGL context current: on the GPU if there is one, else on Mesa's software."""
    context, owner = _headless_context()
    # Mesa's threads are not forked, and drawing would wait on them for ever.
    if owner != os.getpid():
        raise UserError(
            "cannot draw: this process was forked from one that was drawing. "
            "Start it with multiprocessing's 'spawn', or close the parent's pictures first"
        )
    context.set_current()
    if not _is_current():
        raise UserError("cannot draw: another thread holds the OpenGL context")


@contextmanager
def borrow_headless() -> Iterator[None]:
    """Makes the context current for a block. EGL lets one thread have it, so it is then given back."""
    with _borrowed, _current():
        yield


def release_soon(release: Callable[[], None]) -> None:
    """Calls `release` with the context current: now if it is free, and else when it is next given back.

    The collector may call this on any thread, and in the middle of a draw.
    """
    if not owns_headless():
        return
    _unwanted.append(release)
    if _borrowed.acquire(blocking=False):
        try:
            with suppress(UserError), _current():
                pass
        finally:
            _borrowed.release()


def owns_headless() -> bool:
    """Whether there is a context, and this process made it."""
    return bool(_headless_context.cache_info().currsize) and _headless_context()[1] == os.getpid()


@contextmanager
def _current() -> Iterator[None]:
    """Frees what is unwanted at the end, and leaves the thread with the context only if it had it."""
    had_it = owns_headless() and _is_current()
    open_headless()
    try:
        yield
    finally:
        from pyglet.libs.egl import egl

        while _unwanted:
            _unwanted.popleft()()
        if not had_it:
            egl.eglMakeCurrent(_headless_context()[0].display_connection, None, None, None)


def _is_current() -> bool:
    from pyglet.libs.egl import egl

    return bool(egl.eglGetCurrentContext() == _headless_context()[0].egl_context)


def close_headless() -> None:
    """Destroys the context, and whatever is still in it. `open_headless` makes another."""
    if _headless_context.cache_info().currsize:
        from pyglet.libs.egl import egl

        context, _ = _headless_context()
        _headless_context.cache_clear()
        _unwanted.clear()
        display = context.canvas.display
        context.destroy()
        egl.eglMakeCurrent(display._display_connection, None, None, None)
        egl.eglTerminate(display._display_connection)
        # pyglet ends the connection when it collects the display, by which time another context may be on it.
        display._display_connection = None


@cache
def _headless_context() -> tuple[Any, int]:
    """With the id of the process that made it."""
    import pyglet

    pyglet.options.headless = True
    pyglet.options.shadow_window = False
    pyglet.options.debug_gl = False
    try:
        from pyglet.gl.lib import MissingFunctionException
        from pyglet.libs.egl import egl, eglext
    except (ImportError, OSError) as error:
        raise UserError(f"cannot draw: EGL or OpenGL is not installed ({error}). {INSTALL_HINT}") from error

    count = egl.EGLint()
    try:
        eglext.eglQueryDevicesEXT(0, None, ctypes.byref(count))
        # A container often lists a GPU that it may not open, ahead of the software renderer.
        for device in range(max(count.value, 1)):
            pyglet.options.headless_device = device
            if (context := _start_device()) is not None:
                return context, os.getpid()
    except MissingFunctionException:
        pass
    raise UserError(f"cannot draw: EGL has no driver that gives OpenGL 3.3. {INSTALL_HINT}")


def _start_device() -> Any:
    """None if the chosen device does not start. pyglet itself checks none of EGL's answers."""
    from pyglet.display.headless import HeadlessCanvas, HeadlessDisplay
    from pyglet.gl import ContextException
    from pyglet.gl.headless import HeadlessConfig
    from pyglet.libs.egl import egl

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
    return context
